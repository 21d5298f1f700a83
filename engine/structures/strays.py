"""Telling the molecule from what else lies in its picture: compound labels, conditions, a neighbour's edge."""

import re
from dataclasses import replace

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from rxnlens.engine.chemistry.labels import is_known
from rxnlens.engine.drawing import Atom, Drawing
from rxnlens.engine.geometry import Box

# What stands beside a molecule as a salt or a solvate, though it is drawn with no charge.
ADDUCT = re.compile(r"·.+|\d?(HCl|HBr|HI|H2O|TFA|H2SO4|CF3CO(2|O)H|HClO4|HBF4|HNO3|TsOH|MsOH|H3PO4|ClH|BrH)")
ION = re.compile(r".*[A-Za-z].*[+-]|Cl|Br|I|Li|Na|K|BF4|PF6|SbF6|ClO4|OTf|TfO")


def _subdrawing(drawing: Drawing, kept: list[int]) -> Drawing:
    index = {old: new for new, old in enumerate(kept)}
    bonds = (replace(b, begin=index[b.begin], end=index[b.end]) for b in drawing.bonds if b.begin in index)
    return Drawing(tuple(drawing.atoms[old] for old in kept), tuple(bonds))


def _charge(atom: Atom) -> int:
    return atom.charge or ("+" in atom.label) - atom.label.endswith("-")


def _extent(atoms: list[Atom]) -> Box:
    return Box.around(atom.box or Box(atom.x, atom.y, atom.x, atom.y) for atom in atoms)


def _fragments(drawing: Drawing) -> list[list[int]]:
    """The connected parts, largest first."""
    first_with_box: dict[Box, int] = {}
    joins = [(bond.begin, bond.end) for bond in drawing.bonds]
    joins += [(i, first_with_box.setdefault(atom.box, i) if atom.box else i) for i, atom in enumerate(drawing.atoms)]
    size = len(drawing.atoms)
    count, parts = connected_components(coo_matrix((np.ones(len(joins)), np.transpose(joins)), (size, size)), False)
    return sorted((np.flatnonzero(parts == part).tolist() for part in range(count)), key=len, reverse=True)


def without_strays(drawing: Drawing, picture: Box, bond: float) -> tuple[Drawing, float]:
    """The drawing without what does not belong, and the chance that nothing that belongs was dropped."""
    main, *others = _fragments(drawing)
    bonded = {end for link in drawing.bonds for end in (link.begin, link.end)}
    kept, certainty = list(main), 1.0
    body = _extent([drawing.atoms[index] for index in main])
    net = int(np.sign(sum(_charge(drawing.atoms[index]) for index in main)))
    for fragment in others:
        atoms = [drawing.atoms[index] for index in fragment]
        box = _extent(atoms)
        at_edge = picture.grown(-0.12 * bond).shared_area(box.grown(1)) < 0.999 * box.grown(1).area
        if any(atom.label == "@" for atom in atoms):
            belongs = True
        elif bonded.isdisjoint(fragment):
            label, charge = atoms[0].label, atoms[0].charge
            is_ion = bool(charge or ION.fullmatch(label)) and is_known(
                label, 0, charge or (0 if label[-1] in "+-" else -net)
            )
            belongs = (bool(ADDUCT.fullmatch(label)) and is_known(label, 0)) or (bool(net) and is_ion)
        else:
            outside = box.grown(1).shared_area(body.grown(0.3 * bond)) < 0.5 * box.grown(1).area
            substantial = len(fragment) >= 4 or (len(fragment) >= 2 and any(atom.charge for atom in atoms))
            belongs = substantial and not (at_edge and outside and len(fragment) < 7)
            certainty *= 0.6 if belongs or not outside else 0.95
        if belongs:
            kept += fragment
    lone = drawing.atoms[kept[0]]
    if bonded.isdisjoint(main) and not (
        lone.label and is_known(lone.label, 0, lone.charge) and (lone.charge or lone.label[1:])
    ):
        return Drawing(), 0.0
    return _subdrawing(drawing, sorted(kept)), certainty
