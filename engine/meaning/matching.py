"""Finding a generic molecule in a concrete one, and cutting out the groups."""

from collections.abc import Collection
from itertools import permutations
from typing import NamedTuple

import numpy as np
from rdkit import Chem

from rxnlens.engine.chemistry.molfile import generic_atoms, generic_name
from rxnlens.engine.meaning.grafting import Piece, bare, hydrogen
from rxnlens.engine.meaning.templates import Template

UNEXPLAINED = 2.0  # the cost of a substituent where the generic molecule has no group
_SMALL_CORE = 4
_MOST_MATCHES = 3000


class Site(NamedTuple):
    """A substituent at an atom that has no generic group of its own."""

    name: str
    atom: int  # of the generic molecule
    kind: Chem.BondType
    is_expected: bool  # its ring has a generic group


class Fit(NamedTuple):
    cost: float
    pieces: list[Piece]
    sites: list[Site]
    is_ambiguous: bool = False  # the core is small, and is found as well in another place


class Pattern:
    """The core of a generic molecule: all but the generic groups at its ends, and its counter-ions."""

    def __init__(self, template: Template, floating: Collection[str]) -> None:
        self.template = template
        mol = template.mol
        ends = [atom for atom in generic_atoms(mol) if atom.GetDegree() <= 1]
        body = max(Chem.GetMolFrags(mol), key=len, default=())
        self.atoms = sorted(set(body) - {atom.GetIdx() for atom in ends})
        self._floating = [generic_name(atom) for atom in ends if generic_name(atom) in floating]
        self._slots = [
            [end for end in ends if generic_name(end) not in floating and mol.GetBondBetweenAtoms(atom, end.GetIdx())]
            for atom in self.atoms
        ]
        core = bare(mol)
        for index in sorted(set(range(mol.GetNumAtoms())) - set(self.atoms), reverse=True):
            core.RemoveAtom(index)
        core.UpdatePropertyCache(strict=False)
        rules = Chem.AdjustQueryParameters.NoAdjustments()
        rules.makeDummiesQueries = True
        self._query = Chem.AdjustQueryProperties(core, rules)
        self._degrees = np.array([atom.GetDegree() for atom in core.GetAtoms()])
        self._room = np.array([len(slots) for slots in self._slots])
        self._in_ring = np.array([mol.GetAtomWithIdx(atom).IsInRing() for atom in self.atoms])
        aryls = [sum(_is_aryl(end) for end in slots) for slots in self._slots]
        self._aromatic = _aromatic_neighbours(core) + aryls if self.atoms else np.zeros(0)
        self._prices = self._price_list(floating)

    def _price_list(self, floating: Collection[str]) -> np.ndarray:
        """What a substituent costs at each atom of the core, beyond those that its generic groups stand for."""
        mol = self.template.mol
        prices = {atom: UNEXPLAINED * bool(mol.GetAtomWithIdx(atom).GetAtomicNum()) for atom in self.atoms}
        for name, ring in self.template.ring_groups():
            for atom in prices.keys() & ring:
                is_arene = mol.GetAtomWithIdx(atom).GetIsAromatic() and len(ring) == 6
                prices[atom] = min(prices[atom], 0.05 if name in floating else 0.5 if is_arene else UNEXPLAINED)
        return np.array(list(prices.values()))

    def fit(self, concrete: Template) -> Fit | None:
        if self.template.is_link:
            return _link_fit(self.template, concrete)
        mol = concrete.mol
        found = mol.GetSubstructMatches(self._query, uniquify=False, maxMatches=_MOST_MATCHES) if self.atoms else ()
        if not found:
            return None
        matches = np.array(found)
        extra = np.array([atom.GetDegree() for atom in mol.GetAtoms()])[matches] - self._degrees
        in_ring = np.array([atom.IsInRing() for atom in mol.GetAtoms()])[matches]
        costs = np.maximum(extra - self._room, 0) @ self._prices + 0.1 * np.maximum(self._room - extra, 0).sum(axis=1)
        costs += 0.6 * np.maximum(self._aromatic - _aromatic_neighbours(mol)[matches], 0).sum(axis=1)
        costs += 0.2 * (in_ring != self._in_ring).sum(axis=1)
        # A gallery repeats the layout of its scheme, which settles what symmetry leaves open.
        shifts = concrete.points[matches] - self.template.points[self.atoms]
        costs += 0.1 * np.tanh(np.abs(shifts - shifts.mean(axis=1, keepdims=True)).mean(axis=1) / 2)
        for best in np.argsort(costs, kind="stable")[:8]:
            if fit := self._cut(concrete, found[best], float(costs[best])):
                rivals = {frozenset(found[index]) for index in np.flatnonzero(costs < costs[best] + 0.15)}
                return fit._replace(is_ambiguous=len(rivals) > 1 and len(self.atoms) <= _SMALL_CORE)
        return None

    def _cut(self, concrete: Template, match: tuple[int, ...], cost: float) -> Fit | None:
        mol = concrete.mol
        inner = sum(bond.GetBeginAtomIdx() in match and bond.GetEndAtomIdx() in match for bond in mol.GetBonds())
        if inner != self._query.GetNumBonds():
            return None
        cuts: dict[int, str] = {}
        sites, pieces = [], [hydrogen(name) for name in self._floating]
        for place, atom in enumerate(match):
            generic = self.template.mol.GetAtomWithIdx(self.atoms[place])
            bonds = list(mol.GetAtomWithIdx(atom).GetBonds())
            if not generic.GetAtomicNum():
                pieces.append(_inner_piece(mol, atom, match, generic_name(generic)))
                continue
            outward = [bond for bond in bonds if bond.GetOtherAtomIdx(atom) not in match]
            named = self._share_out(concrete, atom, place, outward)
            cuts |= {bond: name for name, bond in named if bond is not None}
            pieces += [hydrogen(name) for name, bond in named if bond is None]
            for bond in (bond for bond in outward if bond.GetIdx() not in cuts):
                cuts[bond.GetIdx()] = name = f"@{bond.GetIdx()}"
                sites.append(Site(name, self.atoms[place], bond.GetBondType(), self._prices[place] < UNEXPLAINED))
        return Fit(cost, _outer_pieces(mol, cuts, match) + pieces, sites)

    def _share_out(
        self, concrete: Template, atom: int, place: int, bonds: list[Chem.Bond]
    ) -> list[tuple[str, int | None]]:
        """Which bond each generic group of an atom stands for; None for a hydrogen."""
        slots = self._slots[place]
        points = self.template.points

        def cost(slot: Chem.Atom, bond: Chem.Bond | None) -> float:
            if bond is None:
                return 3.0
            if bond.GetBondType() != slot.GetBonds()[0].GetBondType():
                return 9.0
            other = bond.GetOtherAtomIdx(atom)
            drawn, wanted = (
                concrete.points[other] - concrete.points[atom],
                points[slot.GetIdx()] - points[self.atoms[place]],
            )
            is_no_aryl = _is_aryl(slot) and not concrete.mol.GetAtomWithIdx(other).GetIsAromatic()
            return abs(np.angle(drawn * np.conj(wanted))) / np.pi + 1.5 * is_no_aryl

        choices = permutations([*bonds, *[None] * len(slots)], len(slots)) if 0 < len(slots) <= 4 else [()]
        best = min(choices, key=lambda chosen: sum(map(cost, slots, chosen)))
        return [(generic_name(slot), bond and bond.GetIdx()) for slot, bond in zip(slots, best, strict=False)]


def _link_fit(link: Template, concrete: Template) -> Fit | None:
    """Ar-Ar' or Ar-R has no core to look for: the compound is cut at the bond that lies most like the scheme's."""
    kinds = [
        "a" if _is_aryl(group) else "[#6]" if generic_name(group)[0] == "R" else "*" for group in link.mol.GetAtoms()
    ]
    if "a" not in kinds:
        return None
    ends = Chem.MolFromSmarts("-&!@".join(kinds))
    wanted = link.points[1] - link.points[0]

    def turn(match: tuple[int, int]) -> float:
        return abs(np.angle((concrete.points[match[1]] - concrete.points[match[0]]) * np.conj(wanted))) / np.pi

    def cost(match: tuple[int, int]) -> float:
        """A methyl or a halogen is more often a substituent than a partner."""
        return 0.2 * turn(match) + 0.3 * sum(concrete.mol.GetAtomWithIdx(atom).GetDegree() == 1 for atom in match)

    matches = sorted(concrete.mol.GetSubstructMatches(ends, uniquify=False), key=cost)
    if not matches:
        return None
    best = matches[0]
    fragments = _fragments(concrete.mol, [concrete.mol.GetBondBetweenAtoms(*best).GetIdx()])
    pieces = [
        Piece((name,), fragment)
        for name, atom in zip(link.names, best, strict=True)
        for fragment, members in fragments
        if atom in members
    ]
    return Fit(0.5 + cost(best), pieces, [], is_ambiguous=turn(best) > 0.3 or len(set(map(frozenset, matches))) > 1)


def _is_aryl(group: Chem.Atom) -> bool:
    return generic_name(group).lstrip("(").lower().startswith(("ar", "het"))


def _aromatic_neighbours(mol: Chem.Mol) -> np.ndarray:
    return Chem.GetAdjacencyMatrix(mol) @ np.array([atom.GetIsAromatic() for atom in mol.GetAtoms()], int)


def _fragments(mol: Chem.Mol, bonds: list[int]) -> list[tuple[Chem.Mol, tuple[int, ...]]]:
    """Cut at the bonds, whose ends become `*` with isotopes from 1; each with the atoms that it had."""
    cut = Chem.FragmentOnBonds(bare(mol), bonds, dummyLabels=[(n, n) for n in range(1, len(bonds) + 1)])
    members: list[tuple[int, ...]] = []
    fragments = Chem.GetMolFrags(cut, asMols=True, sanitizeFrags=False, fragsMolAtomMapping=members)
    return list(zip(fragments, members, strict=True))


def _outer_pieces(mol: Chem.Mol, cuts: dict[int, str], core: tuple[int, ...]) -> list[Piece]:
    names = list(cuts.values())
    pieces = []
    for fragment, members in _fragments(mol, list(cuts)) if cuts else ():
        ports = [atom for atom in generic_atoms(fragment) if atom.GetIsotope()]
        if ports and set(members).isdisjoint(core):
            pieces.append(Piece(tuple(names[port.GetIsotope() - 1] for port in ports), fragment))
            for number, port in enumerate(ports, start=1):
                port.SetIsotope(number)
    return pieces


def _inner_piece(mol: Chem.Mol, atom: int, core: tuple[int, ...], name: str) -> Piece:
    """The X in a ring or a chain, with whatever hangs on it."""
    bonds = [bond.GetIdx() for bond in mol.GetAtomWithIdx(atom).GetBonds() if bond.GetOtherAtomIdx(atom) in core]
    kekule = Chem.RWMol(mol)
    Chem.Kekulize(kekule, clearAromaticFlags=True)
    fragment = next(fragment for fragment, members in _fragments(kekule, bonds) if atom in members)
    for port in generic_atoms(fragment):
        if port.GetIsotope():
            port.GetBonds()[0].SetBondType(Chem.BondType.SINGLE)  # the molecule that it goes into sets the order
    return Piece((name,), fragment)
