"""Telling the molecule from what else lies in its picture: compound labels, conditions, a neighbour's edge."""

import re
from dataclasses import replace

from rxnlens.engine.chemistry.build import structure_from_drawing
from rxnlens.engine.chemistry.labels import is_known
from rxnlens.engine.drawing import IN_RING, Atom, Drawing
from rxnlens.engine.geometry import Box
from rxnlens.engine.structures.pieces import Pieces

# What stands beside a molecule as a salt or a solvate, though it is drawn with no charge.
ADDUCT = re.compile(r"·.+|\d?(HCl|HBr|HI|H2O|TFA|H2SO4|CF3CO(2|O)H|HClO4|HBF4|HNO3|TsOH|MsOH|H3PO4|ClH|BrH)")
ION = re.compile(r".*[A-Z].*[+-]|[+-].*[A-Z].*|Cl|Br|I|Li|Na|K|BF4|PF6|SbF6|ClO4|OTf|TfO")


def _extent(atoms: list[Atom]) -> Box:
    return Box.around(atom.box or Box(atom.x, atom.y, atom.x, atom.y) for atom in atoms)


def fragments_of(drawing: Drawing) -> list[list[int]]:
    """The connected parts, largest first."""
    parts, first_with_box = Pieces(len(drawing.atoms)), dict[Box, int]()
    for bond in drawing.bonds:
        parts.join(bond.begin, bond.end)
    for index, atom in enumerate(drawing.atoms):
        if atom.box:
            parts.join(index, first_with_box.setdefault(atom.box, index))
    return parts.largest_first()


def _may_be_ion(word: Atom) -> bool:
    if word.charge or ION.fullmatch(word.label):
        return True
    return len(word.label) > 2 and not is_known(word.label, 0) and any(is_known(word.label, 0, c) for c in (-1, 1))


def _with_counter_ions(drawing: Drawing, kept: list[int], words: list[int]) -> Drawing:
    """A word beside a molecule is a part of it if it names an adduct, or an ion that balances its charge."""
    atoms = drawing.atoms
    adducts = [index for index in words if ADDUCT.fullmatch(atoms[index].label) and is_known(atoms[index].label, 0)]
    salt = drawing.only(sorted(kept + adducts))
    others = [atoms[index] for index in words if index not in adducts and _may_be_ion(atoms[index])]
    # Of several that would do, a lone letter is the likeliest to be something else.
    others.sort(key=lambda atom: (not atom.charge, len(atom.label) == 1, -atom.confidence))
    smiles = structure_from_drawing(salt).smiles if others else ""
    for ion in others:
        if not (net := net_charge(smiles)):
            break
        needed = 0 if "+" in ion.label or "-" in ion.label else -1 if net > 0 else 1
        if is_known(ion.label, 0, ion.charge or needed):
            # A bare I or K may as well be the name of the compound.
            confidence = ion.confidence * (1 if ion.charge or len(ion.label) > 1 else 0.3)
            larger = Drawing(
                (*salt.atoms, replace(ion, charge=ion.charge or needed, confidence=confidence)), salt.bonds
            )
            with_it = structure_from_drawing(larger).smiles
            if with_it and abs(net_charge(with_it)) < abs(net):
                salt, smiles = larger, with_it
    return salt


def net_charge(smiles: str) -> int:
    return sum(int(sign + (size or "1")) for sign, size in re.findall(r"([+-])(\d?)\]", smiles))


def _is_clear_of_edge(box: Box, picture: Box, bond: float) -> bool:
    inner = picture.grown(-0.1 * bond)
    return inner.contains(box[:2]) and inner.contains(box[2:])


def without_strays(drawing: Drawing, picture: Box, bond: float) -> tuple[Drawing, float]:
    """The drawing without what does not belong, and the chance that the right fragments were kept."""
    bonded = {end for link in drawing.bonds for end in (link.begin, link.end)}
    fragments = fragments_of(drawing)
    words = [part[0] for part in fragments if bonded.isdisjoint(part) and drawing.atoms[part[0]].label]
    drawn = [part for part in fragments if not bonded.isdisjoint(part)]
    if not drawn:
        ions = [
            index for index in words if (atom := drawing.atoms[index]).charge and is_known(atom.label, 0, atom.charge)
        ]
        return drawing.only(ions), 1.0
    kept, certainty = drawn[0], 1.0
    body = _extent([drawing.atoms[index] for index in kept]).grown(0.3 * bond)
    # In a picture that is cropped tight, touching the edge is no sign of being cut off.
    is_tight = not _is_clear_of_edge(body.grown(-0.3 * bond), picture, bond)
    for fragment in drawn[1:]:
        atoms = [drawing.atoms[index] for index in fragment]
        box = _extent(atoms).grown(1)
        at_edge = not is_tight and not _is_clear_of_edge(box, picture, bond)
        outside = box.shared_area(body) < 0.5 * box.area
        substantial = len(fragment) >= 4 or any(atom.charge for atom in atoms)
        if any(atom.label == IN_RING for atom in atoms):
            kept = kept + fragment
        elif substantial and not (at_edge and outside and len(fragment) < 7):
            kept, certainty = kept + fragment, certainty * 0.6
        else:
            certainty *= 0.95 if outside else 0.6
    salt = _with_counter_ions(drawing, kept, words)
    taken = {atom.box for atom in salt.atoms}
    for word in (drawing.atoms[index] for index in words):
        is_signed = word.charge or word.label[-1] in "+-"
        # An ion that balances nothing suggests a sign that was missed.
        if word.box not in taken and is_signed and len(word.label) < 9 and is_known(word.label, 0, word.charge):
            certainty *= 1 - 0.9 * word.confidence
    return salt, certainty
