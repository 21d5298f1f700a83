"""Everything that is said about a molecule, and what a reaction does to the groups."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rdkit import Chem, rdBase
from rdkit.Chem import Descriptors, rdMolDescriptors

from rxnlens.engine.chemistry.build import molecule_of
from rxnlens.engine.chemistry.molfile import generic_atoms
from rxnlens.engine.describe.groups import Group, find_groups, tallied
from rxnlens.engine.describe.names import MOST_ATOMS, is_nameable, iupac_names, opsin_command
from rxnlens.engine.describe.sentences import sentences
from rxnlens.engine.document import Structure


@dataclass(frozen=True)
class Description:
    """What cannot be known, such as the mass of a molecule with a generic group, is None."""

    structure: Structure
    groups: tuple[Group, ...] = ()  # their atoms are those of `molecule_of(structure)`
    text: str = ""
    iupac_name: str | None = None
    why_no_name: str = ""
    formula: str | None = None
    mass: float | None = None  # g/mol
    exact_mass: float | None = None
    inchikey: str | None = None

    def atoms_in_smiles(self) -> dict[str, list[list[int]]]:
        """The atoms of each group's occurrences, counted from 0 along the SMILES."""
        groups = find_groups(molecule_of(Structure(self.structure.smiles))) if self.groups else ()
        return {group.name: list(map(list, group.places)) for group in groups}


@dataclass(frozen=True)
class Change:
    """How many of each group."""

    lost: dict[str, int]
    gained: dict[str, int]

    @property
    def text(self) -> str:
        said = [
            f"{verb}: {tallied(groups)}." for verb, groups in (("Lost", self.lost), ("Gained", self.gained)) if groups
        ]
        return " ".join(said) or "No listed group is lost or gained."


def describe_all(structures: Sequence[Structure]) -> list[Description]:
    molecules = [molecule_of(structure) for structure in structures]
    return list(map(_description, structures, molecules, iupac_names(molecules)))


def describe(structure: Structure) -> Description:
    return describe_all([structure])[0]


def change_between(
    reactants: Iterable[Structure], agents: Iterable[Structure], products: Iterable[Structure]
) -> Change:
    """Authors draw reactants over the arrow too. An agent counts as one if most of its groups are in the products."""
    before, after = _census(reactants), _census(products)
    for groups in (_census([agent]) for agent in agents):
        if 2 * (groups & (after - before)).total() > groups.total():
            before += groups
    return Change(dict(before - after), dict(after - before))


def _census(structures: Iterable[Structure]) -> Counter[str]:
    return Counter(group.name for each in structures for group in find_groups(molecule_of(each)) for _ in group.places)


def _description(structure: Structure, mol: Chem.Mol, name: str | None) -> Description:
    if not mol.GetNumAtoms():
        return Description(structure, why_no_name="there is no molecule")
    groups = find_groups(mol)
    if generic_atoms(mol):
        return Description(structure, groups, sentences(mol, groups), why_no_name="it has a generic group")
    with rdBase.BlockLogs():
        # From the SMILES: InChI would take a geometry from coordinates that were only made up for the drawing.
        inchikey = Chem.MolToInchiKey(Chem.MolFromSmiles(structure.smiles) or mol)
    return Description(
        structure,
        groups,
        sentences(mol, groups),
        name,
        "" if name else _why_no_name(mol),
        rdMolDescriptors.CalcMolFormula(mol, separateIsotopes=True),
        round(Descriptors.MolWt(mol), 2),
        round(rdMolDescriptors.CalcExactMolWt(mol), 4),
        inchikey or None,
    )


def _why_no_name(mol: Chem.Mol) -> str:
    if not is_nameable(mol):
        return f"it has an isotope or more than {MOST_ATOMS} atoms"
    return "no name was found that gives this structure back" + (
        "" if opsin_command() else "; Java lets more be checked"
    )
