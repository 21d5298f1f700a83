"""Molecules redrawn as the paper drew them: the same orientation, wedges and abbreviations."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rdkit import Chem, rdBase

from rxnlens.engine.chemistry import molfile


class EndGroup(NamedTuple):
    """An abbreviation on one single bond, which runs from the atom `inner` to the atom `outer`."""

    label: str
    atoms: list[int]
    inner: int
    outer: int


def drawn_molecule(molblock: str) -> Chem.Mol:
    """With the molfile's own bond orders, hydrogens and wedges, and its generic atoms named."""
    with rdBase.BlockLogs():
        molecule = molfile.read(molblock)
    assert molecule is not None
    molecule.UpdatePropertyCache(strict=False)
    Chem.ReapplyMolBlockWedging(molecule)
    return molecule


def end_groups(molecule: Chem.Mol) -> Iterator[EndGroup]:
    """Other abbreviations are shown in full: RDKit fails to contract them, and readers of CDXML garble them."""
    for group in Chem.GetMolSubstanceGroups(molecule):
        atoms, bonds = list(group.GetAtoms()), [molecule.GetBondWithIdx(index) for index in group.GetBonds()]
        if group.GetProp("TYPE") != "SUP" or not group.HasProp("LABEL") or len(atoms) < 2 or len(bonds) != 1:
            continue
        inner, outer = sorted((bonds[0].GetBeginAtomIdx(), bonds[0].GetEndAtomIdx()), key=lambda n: n not in atoms)
        if bonds[0].GetBondType() == Chem.BondType.SINGLE:
            yield EndGroup(group.GetProp("LABEL"), atoms, inner, outer)


def contracted(molblock: str) -> Chem.Mol:
    """For drawing only: each end group is one labelled atom."""
    molecule = Chem.RWMol(drawn_molecule(molblock))
    for atom in molfile.generic_atoms(molecule):
        atom.SetProp(molfile.NAME, html.escape(molfile.generic_name(atom), quote=False))
    groups = list(end_groups(molecule))
    Chem.ClearMolSubstanceGroups(molecule)
    molecule.BeginBatchEdit()
    for group in groups:
        label = Chem.Atom(0)
        # RDKit turns a label round on the left of a bond unless it is one literal, and ours is already as printed.
        label.SetProp(molfile.NAME, re.sub(r"(?<=[A-Za-z)])\d+", r"<sub>\g<0></sub>", html.escape(group.label, False)))
        molecule.ReplaceAtom(group.inner, label)
        for index in set(group.atoms) - {group.inner}:
            molecule.RemoveAtom(index)
    molecule.CommitBatchEdit()
    molecule.UpdatePropertyCache(strict=False)
    Chem.FastFindRings(molecule)
    return molecule.GetMol()


@lru_cache(maxsize=256)
def svg_of(molblock: str) -> bytes:
    from rdkit.Chem.Draw import rdMolDraw2D  # needs X11's libraries, which the other formats do without

    drawer = rdMolDraw2D.MolDraw2DSVG(-1, -1)  # sized to fit, so that every molecule has the same bond length
    options = drawer.drawOptions()
    options.prepareMolsBeforeDrawing = False
    options.scalingFactor = 20
    options.bondLineWidth = 1.2
    options.baseFontSize = 0.8
    options.useBWAtomPalette()
    with rdBase.BlockLogs():
        drawer.DrawMolecule(contracted(molblock))
    drawer.FinishDrawing()
    return drawer.GetDrawingText().encode()
