"""Which ring or atom of one molecule of a reaction is which of another, judged by their surroundings."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rdkit import Chem

from rxnlens.engine.chemistry.molfile import generic_name
from rxnlens.engine.meaning.locants import walks
from rxnlens.engine.meaning.templates import Template

_DEPTH = 6


class Counterpart(NamedTuple):
    score: float
    member: int  # which of the other molecules
    atoms: dict[int, int]


def counterparts(
    source: Template, atom: int, others: Sequence[Template], floating: Collection[str]
) -> list[Counterpart]:
    """For the ring of an atom, or for the atom if it is in none; the likeliest first."""
    group = source.ring_of(atom) or (atom,)
    ours = [_surroundings(source.mol, index, group, floating) for index in group]
    names = {name for name, ring in source.ring_groups() if ring == group}
    found = []
    for member, other in enumerate(others):
        for candidate in _like(source.mol, group, other.mol):
            theirs = {index: _surroundings(other.mol, index, candidate, floating) for index in candidate}
            bonus = 10.0 * any(name in names and ring == candidate for name, ring in other.ring_groups())
            # A ring may lose its aromaticity, but without an R on both nothing says that it is the same ring.
            if not bonus and _is_aromatic(source.mol, group) != _is_aromatic(other.mol, candidate):
                continue
            for walk in walks(candidate) if len(group) > 1 else [candidate]:
                if all(_kind(source.mol, a) == _kind(other.mol, b) for a, b in zip(group, walk, strict=True)):
                    shifts = other.points[list(walk)] - source.points[list(group)]
                    score = sum(_likeness(mine, theirs[index]) for mine, index in zip(ours, walk, strict=True))
                    score += bonus - 0.1 * float(np.abs(shifts - shifts.mean()).mean())
                    found.append(Counterpart(score, member, dict(zip(group, walk, strict=True))))
    return sorted(found, key=lambda each: -each.score)


def _kind(mol: Chem.Mol, index: int) -> int:
    return mol.GetAtomWithIdx(index).GetAtomicNum()


def _is_aromatic(mol: Chem.Mol, ring: tuple[int, ...]) -> bool:
    return all(mol.GetAtomWithIdx(index).GetIsAromatic() for index in ring)


def _like(source: Chem.Mol, group: tuple[int, ...], other: Chem.Mol) -> Iterator[tuple[int, ...]]:
    """Rings of the same size; or atoms with the same bonds, which the reaction has not touched, or the only N or O."""
    if len(group) > 1:
        yield from (ring for ring in other.GetRingInfo().AtomRings() if len(ring) == len(group))
        return

    def bonds(atom: Chem.Atom) -> list[tuple[float, int]]:
        return sorted((bond.GetBondTypeAsDouble(), bond.GetOtherAtom(atom).GetAtomicNum()) for bond in atom.GetBonds())

    wanted = source.GetAtomWithIdx(group[0])
    alike = [atom for atom in other.GetAtoms() if atom.GetAtomicNum() == wanted.GetAtomicNum()]
    is_alone = len(alike) == 1 and wanted.GetAtomicNum() != 6
    yield from ((atom.GetIdx(),) for atom in alike if is_alone or bonds(atom) == bonds(wanted))


def _surroundings(
    mol: Chem.Mol, start: int, ring: tuple[int, ...], floating: Collection[str]
) -> Counter[tuple[int, str]]:
    """The elements at each distance from an atom, away from its ring."""
    found: Counter[tuple[int, str]] = Counter()
    seen, shell = set(ring), [mol.GetAtomWithIdx(start)]
    for depth in range(1, _DEPTH + 1):
        reached = {
            other.GetIdx(): other for atom in shell for other in atom.GetNeighbors() if other.GetIdx() not in seen
        }
        seen |= reached.keys()
        shell = [atom for atom in reached.values() if atom.GetAtomicNum() or generic_name(atom) not in floating]
        found.update((depth, atom.GetSymbol() if atom.GetAtomicNum() else generic_name(atom)) for atom in shell)
    return found


def _likeness(ours: Counter[tuple[int, str]], theirs: Counter[tuple[int, str]]) -> float:
    """That both are substituted counts too: a bromine marks the place of the bond that replaces it."""
    return (bool(ours) == bool(theirs)) + sum(count / depth for (depth, _), count in (ours & theirs).items())
