"""Putting groups in the place of generic atoms, with the stereochemistry of both kept."""

from collections.abc import Sequence
from typing import NamedTuple

from rdkit import Chem, rdBase

from rxnlens.engine.chemistry.molfile import generic_atoms, generic_name, set_generic_name, without_hydrogens

_OPEN = "open"  # marks the generic atoms still to be filled, as a group may bring its own
_BY_ISOTOPE = Chem.MolzipParams()
_BY_ISOTOPE.label = Chem.MolzipLabel.Isotope


class MisfitError(ValueError):
    pass


class Piece(NamedTuple):
    """A group. Its `*` with isotope 1, 2, ... stand for the bonds of the generic atoms named; or it is empty."""

    names: tuple[str, ...]
    mol: Chem.Mol


def hydrogen(name: str) -> Piece:
    return Piece((name,), _HYDROGEN)


def bare(mol: Chem.Mol) -> Chem.RWMol:
    """A copy without what would be wrong once atoms come and go: coordinates, superatoms and wedges."""
    copy = Chem.RWMol(mol)
    copy.RemoveAllConformers()
    Chem.ClearMolSubstanceGroups(copy)
    return copy


def with_site(mol: Chem.Mol, atom: int, name: str, kind: Chem.BondType = Chem.BondType.SINGLE) -> Chem.RWMol:
    """A generic atom in the place of one of that atom's hydrogens."""
    mol = Chem.RWMol(mol)
    site = mol.AddAtom(Chem.Atom(0))
    set_generic_name(mol.GetAtomWithIdx(site), name)
    mol.AddBond(atom, site, kind)
    host = mol.GetAtomWithIdx(atom)
    host.SetNumExplicitHs(max(host.GetNumExplicitHs() - 1, 0))
    return mol


def fill(template: Chem.Mol, pieces: Sequence[Piece]) -> Chem.Mol:
    """Sanitised. Pieces for names that the template lacks are passed over; several for one name are used in turn."""
    mol = bare(template)
    if any(atom.GetIsAromatic() and atom.GetDegree() > 1 for atom in generic_atoms(mol)):
        Chem.Kekulize(mol, clearAromaticFlags=True)
    for atom in generic_atoms(mol):
        atom.SetBoolProp(_OPEN, True)
    try:
        is_filling = True
        while is_filling:
            is_filling = False
            for piece in pieces:
                if slots := _slots(mol, piece.names):
                    mol, is_filling = _put(mol, slots, piece.mol), True
        with rdBase.BlockLogs():
            Chem.SanitizeMol(mol)
    except (Chem.MolSanitizeException, RuntimeError) as error:
        raise MisfitError("the groups give an impossible molecule") from error
    for atom in generic_atoms(mol):
        atom.ClearProp(_OPEN)
    filled = without_hydrogens(mol)
    for bond in filled.GetBonds():
        bond.SetBondDir(Chem.BondDir.NONE)
    Chem.SetDoubleBondNeighborDirections(filled)
    return filled


def _slots(mol: Chem.Mol, names: tuple[str, ...]) -> list[int]:
    free = [(generic_name(atom), atom.GetIdx()) for atom in generic_atoms(mol) if atom.HasProp(_OPEN)]
    slots: list[int] = []
    for name in names:
        slots += [index for other, index in free if other == name and index not in slots][:1]
    if slots and len(slots) < len(names):
        raise MisfitError(f"{' and '.join(names)} form a ring, but are not in one molecule")
    return slots


def _put(mol: Chem.Mol, slots: list[int], group: Chem.Mol) -> Chem.RWMol:
    mol, group = Chem.RWMol(mol), Chem.RWMol(group)
    if not group.GetNumAtoms():
        return _closed(mol, slots[0])
    bonds = [bond.GetIdx() for slot in slots for bond in mol.GetAtomWithIdx(slot).GetBonds()]
    ports = [atom for atom in generic_atoms(group) if atom.GetIsotope()]
    if len(ports) < len(bonds) or len(set(bonds)) < len(bonds):
        raise MisfitError("a group has fewer bonds than the place that it is to fill")
    for port in ports:
        if port.GetIsotope() > len(bonds):  # the X of XH, or the Ar of ArH
            group.ReplaceAtom(port.GetIdx(), Chem.Atom(1))
    if all(mol.GetAtomWithIdx(slot).GetDegree() == 1 for slot in slots):
        for number, slot in enumerate(slots, start=1):
            mol.GetAtomWithIdx(slot).SetIsotope(number)
    else:
        if bonds:
            numbers = [(number, number) for number in range(1, len(bonds) + 1)]
            mol = Chem.RWMol(Chem.FragmentOnBonds(mol, bonds, dummyLabels=numbers))
        stubs = [other.GetIdx() for slot in slots for other in mol.GetAtomWithIdx(slot).GetNeighbors()]
        for index in sorted(slots + stubs, reverse=True):
            mol.RemoveAtom(index)
    return Chem.RWMol(Chem.molzip(mol, group, _BY_ISOTOPE))


def _closed(mol: Chem.RWMol, slot: int) -> Chem.RWMol:
    """A link that repeats zero times: its two neighbours are bonded."""
    ends = [atom.GetIdx() for atom in mol.GetAtomWithIdx(slot).GetNeighbors()]
    if len(ends) != 2 or mol.GetBondBetweenAtoms(*ends):
        raise MisfitError("a link cannot be left out there")
    for end in ends:
        # The new bond comes last at each end, and every swap on the way there turns a stereocentre over.
        others = [bond.GetOtherAtomIdx(end) for bond in mol.GetAtomWithIdx(end).GetBonds()]
        if (len(others) - 1 - others.index(slot)) % 2:
            mol.GetAtomWithIdx(end).InvertChirality()
    mol.AddBond(*ends, Chem.BondType.SINGLE)
    mol.RemoveAtom(slot)
    return mol


_HYDROGEN = Chem.MolFromSmiles("[1*][H]", sanitize=False)
