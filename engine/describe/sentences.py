"""A description in words. It states what the structure shows, and nothing about uses or origins."""

from collections import Counter
from collections.abc import Sequence

from rdkit import Chem

from rxnlens.engine.chemistry import molfile
from rxnlens.engine.describe.groups import Family, Group

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_MACROCYCLE = 12


def sentences(mol: Chem.Mol, groups: Sequence[Group]) -> str:
    parts = (_make_up(mol), _rings(mol, groups), _groups(groups), _stereo(mol), _generics(mol))
    return " ".join(filter(None, parts))


def counted(count: int, noun: str) -> str:
    return f"{_NUMBERS[count] if count < len(_NUMBERS) else count} {noun}{'s' * (count > 1)}"


def listed(phrases: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(phrases[:-1]), *phrases[-1:])))


def _make_up(mol: Chem.Mol) -> str:
    charges = [atom.GetFormalCharge() for atom in mol.GetAtoms()]
    parts = [sum(charges[index] for index in part) for part in Chem.GetMolFrags(mol)]
    if sum(parts):
        kind = "a cation" if sum(parts) > 0 else "an anion"
        kind = f"{kind if len(parts) == 1 else 'a set of ' + counted(len(parts), 'part')} of charge {sum(parts):+}"
    elif len(parts) > 1:
        kind = f"{'a salt' if any(parts) else 'an adduct or mixture'} of {counted(len(parts), 'part')}"
    else:
        # The charges of a nitro group or an azide sit side by side, and make no zwitterion.
        is_split = any(
            a.GetFormalCharge() and not any(b.GetFormalCharge() for b in a.GetNeighbors()) for a in mol.GetAtoms()
        )
        kind = "a zwitterion" if is_split else "a neutral molecule"
    elements = Counter(atom.GetAtomicNum() for atom in mol.GetAtoms())
    if carbons := elements[6]:
        return f"This is {kind} with {counted(carbons, 'carbon atom')}{' drawn out' * bool(elements[0])}."
    return f"This is {kind} with no carbon{' drawn out' * bool(elements[0])}."


def _rings(mol: Chem.Mol, groups: Sequence[Group]) -> str:
    rings = [list(ring) for ring in Chem.GetSSSR(Chem.Mol(mol))]
    if not rings:
        return "It has no ring."
    named = [group.title for group in groups if group.family is Family.RING]
    named += [f"a {size}-membered macrocycle" for size in sorted(set(map(len, rings))) if size >= _MACROCYCLE]
    covered = [set(place) for group in groups if group.family is Family.RING for place in group.places]
    are_all = all(len(ring) >= _MACROCYCLE or any(place.issuperset(ring) for place in covered) for ring in rings)
    detail = f"{':' if are_all else ', among them'} {listed(named)}" if named else ""
    return f"It has {counted(len(rings), 'ring')}{detail}."


def _groups(groups: Sequence[Group]) -> str:
    functions = [counted(len(g.places), f"{g.name} group") for g in groups if g.family is Family.FUNCTION]
    motifs = [group.title for group in groups if group.family is Family.MOTIF]
    said = [f"It carries {listed(functions)}."] if functions else []
    said += [f"It contains the {listed(motifs)} motif{'s' * (len(motifs) > 1)}."] if motifs else []
    return " ".join(said)


def _stereo(mol: Chem.Mol) -> str:
    mol = Chem.Mol(mol)
    molfile.tell_generics_apart(mol)
    elements = list(Chem.FindPotentialStereo(mol))
    said = []
    for kind, noun in (
        (Chem.StereoType.Atom_Tetrahedral, "stereocentre"),
        (Chem.StereoType.Bond_Double, "stereogenic double bond"),
    ):
        given = [e.specified == Chem.StereoSpecified.Specified for e in elements if e.type == kind and _counts(mol, e)]
        if given:
            share = "configuration given" if all(given) else f"configuration given for {sum(given)}"
            said.append(f"{counted(len(given), noun)} ({share if any(given) else 'configuration not given'})")
    return f"It has {listed(said)}." if said else ""


def _counts(mol: Chem.Mol, element: Chem.StereoInfo) -> bool:
    """RDKit also offers a phosphate's phosphorus and the C=NH of an amidine, whose isomers a proton's move undoes."""
    if element.specified == Chem.StereoSpecified.Specified:
        return True
    if element.type == Chem.StereoType.Atom_Tetrahedral:
        return mol.GetAtomWithIdx(element.centeredOn).GetAtomicNum() == 6
    bond = mol.GetBondWithIdx(element.centeredOn)
    return bond.GetBeginAtom().GetDegree() > 1 and bond.GetEndAtom().GetDegree() > 1


def _generics(mol: Chem.Mol) -> str:
    names = sorted({molfile.generic_name(atom) for atom in molfile.generic_atoms(mol)})
    return f"The drawing leaves {listed(names)} open." if names else ""
