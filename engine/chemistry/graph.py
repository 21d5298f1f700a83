"""A drawing with its labels expanded: every atom of the molecule, before charges and hydrogens are settled."""

import math
import statistics
from typing import NamedTuple

from rxnlens.engine.chemistry.elements import GENERIC, METALS
from rxnlens.engine.chemistry.formula import Port
from rxnlens.engine.chemistry.fragment import Fragment, Joiner, Link, Part, single
from rxnlens.engine.chemistry.labels import expand
from rxnlens.engine.chemistry.layout import lay_out
from rxnlens.engine.chemistry.units import letters
from rxnlens.engine.document import Problem
from rxnlens.engine.drawing import CUT, IN_RING, Bond, BondKind, Drawing

BOND_LENGTH = 1.5
_ORDERS = {BondKind.DOUBLE: 2, BondKind.TRIPLE: 3}
_CARBON = single(Part())


class Superatom(NamedTuple):
    label: str
    atoms: range


class _Place(NamedTuple):
    """A port, the drawn atom that it belongs to, and the bonds that meet there."""

    port: Port
    atom: int
    bonds: tuple[int, ...]


class Graph(Joiner):
    """Positions are complex numbers with y up, scaled to the usual length of a bond."""

    def __init__(self, drawing: Drawing) -> None:
        super().__init__()
        self.positions: list[complex] = []
        self.origins: list[int] = []  # the drawn atom that each atom comes from
        self.drawn: dict[int, Bond] = {}  # for each link that was drawn, its bond
        self.superatoms: list[Superatom] = []
        self.in_ring: list[int] = []
        self.problems: list[Problem] = []
        self._atoms = drawing.atoms
        self._bonds = _real_bonds(drawing)
        self._at: list[list[int]] = [[] for _ in drawing.atoms]
        for index, bond in enumerate(self._bonds):
            self._at[bond.begin].append(index)
            self._at[bond.end].append(index)
        self._points = _points(drawing, self._bonds)
        self._ends: dict[tuple[int, int], int] = {}  # drawn bond and drawn atom to atom
        for members in self._labels():
            self._add_label(members)
        self._add_bonds()

    def note(self, atom: int, message: str) -> None:
        problem = Problem(message, self.origins[atom])
        if problem not in self.problems:
            self.problems.append(problem)

    def neighbours(self) -> list[list[tuple[int, int]]]:
        """For each atom, its neighbours and the links to them."""
        found: list[list[tuple[int, int]]] = [[] for _ in self.parts]
        for index, (begin, end, _) in enumerate(self.links):
            found[begin].append((end, index))
            found[end].append((begin, index))
        return found

    def kind(self, link: int) -> BondKind | None:
        return self.drawn[link].kind if link in self.drawn else None

    def set_order(self, link: int, order: int) -> None:
        self.links[link] = self.links[link]._replace(order=order)

    def cut(self, doomed: set[int]) -> None:
        kept = [index for index in range(len(self.links)) if index not in doomed]
        self.drawn = {new: self.drawn[old] for new, old in enumerate(kept) if old in self.drawn}
        self.links = [self.links[index] for index in kept]

    def remove_lone(self, atoms: list[int]) -> None:
        """Takes out atoms that have no bond and are in no superatom."""
        kept = [index for index in range(len(self.parts)) if index not in atoms]
        new = {old: index for index, old in enumerate(kept)}
        self.parts = [self.parts[index] for index in kept]
        self.positions = [self.positions[index] for index in kept]
        self.origins = [self.origins[index] for index in kept]
        self.links = [Link(new[begin], new[end], order) for begin, end, order in self.links]
        self.geometries = [each._replace(atoms=tuple(new[a] for a in each.atoms)) for each in self.geometries]
        self.superatoms = [Superatom(label, range(new[a[0]], new[a[-1]] + 1)) for label, a in self.superatoms]

    def _labels(self) -> list[list[int]]:
        """The drawn atoms that share a label, from the left. Those without bonds come last, to be counter-ions."""
        shared: dict[object, list[int]] = {}
        for index, atom in enumerate(self._atoms):
            shared.setdefault((atom.label, atom.box) if atom.label and atom.box else index, []).append(index)
        labels = [sorted(members, key=lambda index: self._atoms[index].x) for members in shared.values()]
        return sorted(labels, key=lambda members: not any(self._at[index] for index in members))

    def _add_label(self, members: list[int]) -> None:
        atom = self._atoms[members[0]]
        if not atom.label:
            self._add_fragment(single(Part(charge=atom.charge)) if atom.charge else _CARBON, members[0])
            self._ends.update({(bond, members[0]): len(self.parts) - 1 for bond in self._at[members[0]]})
            return
        places, fragment = self._read(members)
        base = len(self.parts)
        anchors = self._add_fragment(fragment, members[0], places)
        for place, anchor in zip(places, anchors, strict=True):
            self.origins[anchor] = place.atom
            self._ends.update({(bond, member): anchor for bond in place.bonds for member in members})
        for doubt in fragment.doubts:
            self.note(base, f"The label {atom.label} {doubt}.")
        if atom.label == IN_RING:
            self.in_ring.append(base)
        elif len(fragment.parts) > 1:
            self.superatoms.append(Superatom(atom.label, range(base, len(self.parts))))

    def _add_fragment(self, fragment: Fragment, origin: int, places: list[_Place] | None = None) -> list[int]:
        anchors = self.add(fragment)
        self.origins += [origin] * len(fragment.parts)
        if len(fragment.parts) == 1:
            self.positions.append(self._points[origin])
        else:
            stems = [
                (port, self._points[place.atom], self._points[self._other(bond, place.atom)])
                for port, place in enumerate(places or ())
                for bond in place.bonds
            ]
            self.positions += lay_out(fragment, stems, self._points[origin])
        return anchors

    def _other(self, bond: int, atom: int) -> int:
        return self._bonds[bond].begin + self._bonds[bond].end - atom

    def _read(self, members: list[int]) -> tuple[list[_Place], Fragment]:
        label = self._atoms[members[0]].label
        charge = next((self._atoms[index].charge for index in members if self._atoms[index].charge), 0)
        ways = self._ways(members)
        if not ways[0]:
            charge = charge or self._counter_charge(label)
        fallback = None
        for places in ways:
            fragment = expand(label, tuple(place.port for place in places), charge)
            if fragment and not fragment.strained:
                return places, fragment
            fallback = fallback or (fragment and (places, fragment))
        unknown = Part(GENERIC, charge, name=" ".join(label.split()))
        doubt = "is not known, and is kept as a named group"
        return fallback or (ways[0], Fragment((unknown,), anchors=(0,) * len(ways[0]), doubts=(doubt,)))

    def _counter_charge(self, label: str) -> int:
        """The sign that was left off a lone `Cl`, `OTf` or `Na` beside an ion of the other sign."""
        net = sum(part.charge for part in self.parts)
        if net < 0 and label in ("Li", "Na", "K", "Cs"):
            return 1
        is_radical = label in ("F", "Cl", "Br", "I") or (not expand(label, ()) and expand(label, (), -1))
        has_onium = net > 0 or any(
            atom.label == "N" and sum(_ORDERS.get(self._bonds[bond].kind, 1) for bond in bonds) == 4
            for atom, bonds in zip(self._atoms, self._at, strict=True)
        )
        return -1 if is_radical and has_onium and "-" not in label else 0

    def _ways(self, members: list[int]) -> list[list[_Place]]:
        """The ways in which the bonds may meet a label, the likeliest first."""
        inner = {bond for index in members for bond in self._at[index] if self._other(bond, index) in members}
        stems = [(index, bond) for index in members for bond in self._at[index] if bond not in inner]
        as_drawn = []
        for index in members:
            if bonds := tuple(bond for atom, bond in stems if atom == index):
                as_drawn.append(_Place(Port(self._order(index, bonds), self._place(index, bonds)), index, bonds))
        ways = [as_drawn]
        if len(stems) > len(as_drawn):
            # One atom was found on a chain such as CONH, whose bonds meet its two ends.
            width = letters(self._atoms[members[0]].label)
            stems.sort(key=lambda stem: self._atoms[self._other(stem[1], stem[0])].x)
            step = width / (len(stems) - 1)
            ways.append(
                [_Place(Port(self._order(atom, (b,)), i * step), atom, (b,)) for i, (atom, b) in enumerate(stems)]
            )
        # A bond to a metal or a broken line may take none of the label's valence: H2O–Mg, OH···O.
        if any(self._is_loose(bond, atom) for atom, bond in stems) and len(as_drawn) == 1:
            firm = self._order(members[0], tuple(bond for atom, bond in stems if not self._is_loose(bond, atom)))
            ways.append([as_drawn[0]._replace(port=as_drawn[0].port._replace(order=firm))])
        return ways

    def _is_loose(self, bond: int, atom: int) -> bool:
        is_partial = self._bonds[bond].kind in (BondKind.DASHED, BondKind.DATIVE)
        other = self._atoms[self._other(bond, atom)].label
        return is_partial or other.strip("[]")[:2] in METALS or other in ("M", "[M]")

    def _order(self, atom: int, bonds: tuple[int, ...]) -> int:
        kinds = [self._bonds[bond].kind for bond in bonds]
        # A carbon of a ring with a circle has a double bond that is not drawn.
        has_circle = BondKind.AROMATIC in kinds and "C" in self._atoms[atom].label and len(self._atoms[atom].label) > 1
        return sum(_ORDERS.get(kind, 1) for kind in kinds) + has_circle

    def _place(self, index: int, bonds: tuple[int, ...]) -> float | None:
        atom = self._atoms[index]
        width = letters(atom.label)
        if width <= 1:
            return None
        if atom.box and atom.box.width > 0:
            share = min(max((atom.x - atom.box.x0) / atom.box.width, 0.0), 1.0)
            return round(4 * share * width) / 4 if math.isfinite(share) else None
        towards = self._points[self._other(bonds[0], index)] - self._points[index]
        return width if len(bonds) == 1 and towards.real > 0.3 * abs(towards) else 0.0

    def _add_bonds(self) -> None:
        seen = {frozenset(link[:2]) for link in self.links}
        for index, bond in enumerate(self._bonds):
            if (index, bond.begin) not in self._ends:
                continue
            begin, end = self._ends[index, bond.begin], self._ends[index, bond.end]
            if (pair := frozenset((begin, end))) not in seen:
                seen.add(pair)
                self.drawn[len(self.links)] = bond
                self.links.append(Link(begin, end, _ORDERS.get(bond.kind, 1)))


def _real_bonds(drawing: Drawing) -> list[Bond]:
    count = len(drawing.atoms)
    return [b for b in drawing.bonds if b.begin != b.end and 0 <= b.begin < count and 0 <= b.end < count]


def _points(drawing: Drawing, bonds: list[Bond]) -> list[complex]:
    points = [complex(atom.x, -atom.y) if math.isfinite(atom.x + atom.y) else 0j for atom in drawing.atoms]
    whole = [bond for bond in bonds if drawing.atoms[bond.end].label not in (CUT, IN_RING)] or bonds
    length = statistics.median([abs(points[bond.begin] - points[bond.end]) for bond in whole] or [0.0])
    # With no bond to go by, a line of text is about two thirds of one high.
    length = length or 1.5 * max((atom.box.height for atom in drawing.atoms if atom.box), default=0.0)
    middle = sum(points) / len(points)
    return [(point - middle) * BOND_LENGTH / (length if length > 1e-6 else 25.0) for point in points]
