"""A generic molecule, ready to be filled in or to be found in a concrete one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from rdkit import Chem

from rxnlens.engine.chemistry.build import molecule_of, structure_from_drawing, structure_from_molecule
from rxnlens.engine.chemistry.molfile import generic_atoms, generic_name, set_generic_name
from rxnlens.engine.document import Problem, Structure
from rxnlens.engine.drawing import IN_RING, Drawing
from rxnlens.engine.meaning.grafting import bare
from rxnlens.engine.meaning.values import Values, counted_by


def variables_of(structure: Structure | None) -> set[str]:
    """What a legend can give values to: generic groups, and the n of a repeat."""
    if structure is None:
        return set()
    brackets = {bond.bracket or "" for bond in (structure.drawing or Drawing()).bonds}
    names = {counted_by(name) or name for name in structure.generic_names}
    return (names | {letter for letter in brackets if letter.isalpha()}) - {"*"}


@dataclass(frozen=True)
class Template:
    structure: Structure
    mol: Chem.Mol

    @classmethod
    def of(cls, structure: Structure) -> "Template":
        return cls(structure, molecule_of(structure))

    @cached_property
    def names(self) -> list[str]:
        return [generic_name(atom) for atom in generic_atoms(self.mol)]

    @cached_property
    def points(self) -> np.ndarray:
        """As complex numbers."""
        if not self.mol.GetNumConformers():
            return np.zeros(self.mol.GetNumAtoms(), complex)
        return self.mol.GetConformer().GetPositions() @ np.array([1, 1j, 0])

    @cached_property
    def floating(self) -> set[str]:
        """The groups whose bond is drawn into a ring."""
        drawing = self.structure.drawing or Drawing()
        labels = [{drawing.atoms[bond.begin].label, drawing.atoms[bond.end].label} for bond in drawing.bonds]
        return {label for pair in labels if IN_RING in pair for label in pair if label in self.names}

    @property
    def is_link(self) -> bool:
        """Two generic groups and no more, such as Ar-Ar'."""
        return len(self.names) == self.mol.GetNumAtoms() == 2 and self.mol.GetNumBonds() == 1

    def starting_with(self, name: str) -> "Template":
        """A link that lies level, with this group on the left."""
        mol = Chem.Mol(self.mol)
        for index, other in enumerate(self.names):
            mol.GetConformer().SetAtomPosition(index, (0.0 if other == name else 1.5, 0.0, 0.0))
        return Template(self.structure, mol)

    def ring_of(self, atom: int) -> tuple[int, ...]:
        return min((ring for ring in self.mol.GetRingInfo().AtomRings() if atom in ring), key=len, default=())

    def ring_groups(self) -> Iterator[tuple[str, tuple[int, ...]]]:
        """Each generic group that hangs on a ring, and the ring."""
        for atom in generic_atoms(self.mol):
            if atom.GetDegree() == 1 and (ring := self.ring_of(atom.GetNeighbors()[0].GetIdx())):
                yield generic_name(atom), ring

    def with_counts(self, values: Values) -> "Template":
        """With the repeat brackets written out whose count is among the values."""
        counts = {name: text for names, text in values.items() for name in names if text.isdecimal()}
        drawing = self.structure.drawing or Drawing()
        if not any(bond.bracket in counts for bond in drawing.bonds):
            return self
        bonds = tuple(replace(bond, bracket=counts.get(bond.bracket or "", bond.bracket)) for bond in drawing.bonds)
        structure = structure_from_drawing(replace(drawing, bonds=bonds))
        return Template.of(replace(structure, confidence=self.structure.confidence)) if structure.smiles else self

    def renamed(self, names: dict[str, str]) -> "Template":
        mol = Chem.Mol(self.mol)
        for atom in generic_atoms(mol):
            set_generic_name(atom, names.get(generic_name(atom), generic_name(atom)))
        return Template(self.structure, mol)

    def collapsed(self, ring: tuple[int, ...], name: str) -> "Template | None":
        """With one generic group for a ring that has at most one bond besides those to generic groups."""
        outer = [(a, b) for a in ring for b in self.mol.GetAtomWithIdx(a).GetNeighbors() if b.GetIdx() not in ring]
        groups = [b.GetIdx() for _, b in outer if not b.GetAtomicNum() and b.GetDegree() == 1]
        stems = [a for a, b in outer if b.GetIdx() not in groups]
        if len(stems) > 1 or not all(self.mol.GetAtomWithIdx(atom).GetIsAromatic() for atom in ring):
            return None
        kept = stems[0] if stems else ring[0]
        mol = Chem.RWMol(self.mol)
        Chem.ClearMolSubstanceGroups(mol)
        mol.ReplaceAtom(kept, Chem.Atom(0))
        set_generic_name(mol.GetAtomWithIdx(kept), name)
        for index in sorted({*ring, *groups} - {kept}, reverse=True):
            mol.RemoveAtom(index)
        Chem.SanitizeMol(mol)
        return Template(self.structure, mol.GetMol())

    def unfused(self, ring: tuple[int, ...]) -> "tuple[Template, int] | None":
        """With a double bond for a bare benzene ring on a ring that is not aromatic; and one of the atoms taken out."""
        atoms = [self.mol.GetAtomWithIdx(index) for index in ring]
        outer = [atom.GetIdx() for atom in atoms if atom.GetDegree() == 2 and atom.GetIsAromatic()]
        shared = [atom for atom in atoms if self.mol.GetRingInfo().NumAtomRings(atom.GetIdx()) == 2]
        beside = [other for atom in shared for other in atom.GetNeighbors() if other.GetIdx() not in ring]
        if (len(ring), len(outer), len(shared)) != (6, 4, 2) or any(other.GetIsAromatic() for other in beside):
            return None
        mol = Chem.RWMol(self.mol)
        Chem.ClearMolSubstanceGroups(mol)
        Chem.Kekulize(mol, clearAromaticFlags=True)
        mol.GetBondBetweenAtoms(*(atom.GetIdx() for atom in shared)).SetBondType(Chem.BondType.DOUBLE)
        for index in sorted(outer, reverse=True):
            mol.RemoveAtom(index)
        Chem.SanitizeMol(mol)
        return Template(self.structure, mol.GetMol()), outer[0]

    def made(self, filled: Chem.Mol, confidence: float = 1.0) -> Structure:
        """The structure of this template once it is filled in, with the doubts about its reading that still hold."""
        structure = structure_from_molecule(bare(filled))
        atoms = self.structure.drawing.atoms if self.structure.drawing else ()
        settled = {IN_RING, *self.structure.generic_names} - set(structure.generic_names)
        problems = [
            Problem(problem.message)
            for problem in self.structure.problems
            if problem.atom is None or not atoms or atoms[problem.atom].label not in settled
        ]
        return replace(structure, confidence=min(self.structure.confidence, confidence), problems=tuple(problems))
