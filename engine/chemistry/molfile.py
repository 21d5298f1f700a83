"""Between an RDKit molecule and a `Structure`'s two texts, keeping the names of generic groups."""

import re

from rdkit import Chem, rdBase
from rdkit.Chem import rdDepictor

from rxnlens.engine.document import Structure

NAME = "atomLabel"  # the property of a generic atom that holds its name; RDKit draws it, and writes it to CXSMILES
_DUMMY = Chem.MolFromSmarts("[#0]")
_HYDROGEN = Chem.MolFromSmarts("[#1]")
_DATIVE = Chem.MolFromSmarts("*->*")


def generic_atoms(mol: Chem.Mol) -> list[Chem.Atom]:
    return [mol.GetAtomWithIdx(index) for (index,) in mol.GetSubstructMatches(_DUMMY, maxMatches=100_000)]


def generic_name(atom: Chem.Atom) -> str:
    return atom.GetProp(NAME) if atom.HasProp(NAME) else "*"


def set_generic_name(atom: Chem.Atom, name: str) -> None:
    atom.SetProp(NAME, name)
    if numbered := re.fullmatch(r"R([1-9]\d?)", name):
        atom.SetUnsignedProp("_MolFileRLabel", int(numbered[1]))
    elif name != "*":
        Chem.SetAtomAlias(atom, name[:70])


def tell_generics_apart(mol: Chem.Mol) -> list[str]:
    """Gives each name an isotope, its place in the list returned plus one, so that C(R1)(R2) can be a stereocentre."""
    atoms = generic_atoms(mol)
    names = sorted({generic_name(atom) for atom in atoms})
    for atom in atoms:
        atom.SetIsotope(names.index(generic_name(atom)) + 1)
    return names


def add_superatom(mol: Chem.Mol, label: str, atoms: list[int], crossings: list[tuple[int, int, int]]) -> None:
    """`crossings` holds the bond, the atom inside and the atom outside."""
    group = Chem.CreateMolSubstanceGroup(mol, "SUP")
    group.SetProp("LABEL", "".join(label.split())[:60])
    group.SetAtoms(atoms)
    for number, (bond, inner, outer) in enumerate(crossings, start=1):
        group.AddBondWithIdx(bond)
        group.AddAttachPoint(inner, outer, f"{number:2}")  # an id of one character makes the file unreadable


def write(mol: Chem.Mol) -> Structure:
    """Of a sanitised molecule with its stereochemistry assigned, which this changes."""
    names = tell_generics_apart(mol)
    smiles = Chem.MolToSmiles(without_hydrogens(mol))
    with rdBase.BlockLogs():
        # With a generic atom in an aromatic ring, a reader cannot always tell where the double bonds were.
        if any(atom.IsInRing() for atom in generic_atoms(mol) if names) and not Chem.MolFromSmiles(smiles):
            smiles = Chem.MolToSmiles(without_hydrogens(mol), kekuleSmiles=True)
    in_order = tuple(names[int(number) - 1] for number in re.findall(r"\[(\d+)\*", smiles))
    smiles = re.sub(r"\[\d+\*", "[*", smiles).replace("[*]", "*")
    if not mol.GetNumConformers():
        rdDepictor.Compute2DCoords(mol)
    loses_aliases = bool(names) and (mol.GetNumAtoms() > 999 or mol.HasSubstructMatch(_DATIVE))  # it becomes V3000
    grouped = {index for group in Chem.GetMolSubstanceGroups(mol) for index in group.GetAtoms()} if names else set()
    for atom in generic_atoms(mol) if names else ():
        atom.SetIsotope(0)
        if loses_aliases and atom.GetIdx() not in grouped:
            crossings = [(b.GetIdx(), atom.GetIdx(), b.GetOtherAtomIdx(atom.GetIdx())) for b in atom.GetBonds()]
            add_superatom(mol, generic_name(atom), [atom.GetIdx()], crossings)
    if "@" in smiles:
        mol.SetIntProp("_MolFileChiralFlag", 1)  # without it, other programs read a racemate
    return Structure(smiles, Chem.MolToMolBlock(mol), 1.0, in_order)


def read(molblock: str) -> Chem.Mol | None:
    """Unsanitised, with the drawn hydrogens, and each generic atom named."""
    mol = Chem.MolFromMolBlock(molblock, sanitize=False, removeHs=False, strictParsing=False)
    if mol is None:
        return None
    alone = {
        group.GetAtoms()[0]: group.GetProp("LABEL")
        for group in Chem.GetMolSubstanceGroups(mol)
        if len(group.GetAtoms()) == 1 and group.HasProp("LABEL")
    }
    mol = Chem.RWMol(mol)
    for index in [atom.GetIdx() for atom in generic_atoms(mol)]:
        old = mol.GetAtomWithIdx(index)
        number = old.GetUnsignedProp("_MolFileRLabel") if old.HasProp("_MolFileRLabel") else 0
        symbol = old.GetProp("dummyLabel") if old.HasProp("dummyLabel") else "R"
        name = Chem.GetAtomAlias(old) or alone.get(index) or (f"R{number}" if number else symbol)
        # RDKit reads R# as a query, which would be written back as one.
        atom = Chem.Atom(0)
        atom.SetFormalCharge(old.GetFormalCharge())
        set_generic_name(
            atom, "*" if name in ("R", "R#") and not Chem.GetAtomAlias(old) and index not in alone else name
        )
        mol.ReplaceAtom(index, atom)
    return mol.GetMol()


def perceive(mol: Chem.Mol) -> None:
    """Sanitises a molecule that was read, and assigns its stereochemistry. Raises RDKit's error if it is impossible."""
    with rdBase.BlockLogs():
        Chem.SanitizeMol(mol)
    tell_generics_apart(mol)
    if mol.GetNumConformers():
        Chem.SetDoubleBondNeighborDirections(mol, mol.GetConformer())
    Chem.AssignStereochemistry(mol, cleanIt=True, force=True)
    for atom in generic_atoms(mol):
        atom.SetIsotope(0)


def without_hydrogens(mol: Chem.Mol) -> Chem.Mol:
    """Those that are isotopes, or that alone fix a geometry, stay."""
    if not mol.HasSubstructMatch(_HYDROGEN):
        return mol
    rules = Chem.RemoveHsParameters()
    rules.showWarnings = False
    return Chem.RemoveHs(mol, rules)
