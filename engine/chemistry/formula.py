"""Condensed formulas, read by valence.

A formula is a chain of heads, each with leaves before or after it: in `MeO2CCH2` the heads are O, C and C. Every way
to cut the text into units and to give the drawn bonds to heads has a cost, and the cheapest wins. So a formula needs no
direction: it reads backwards if that is what fills its valences.
"""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from rxnlens.engine.chemistry.elements import (
    GENERIC,
    HALOGENS,
    METAL_VALENCES,
    METALS,
    implied_charge,
    valences,
)
from rxnlens.engine.chemistry.fragment import DATIVE, Fragment, Joiner, Link
from rxnlens.engine.chemistry.groups import Side

_STRAINED = 3.0  # a head that costs this much does not fit its bonds
_RARE_BONDS = {("O", "O"): 1.5, ("O", "S"): 1.0, ("S", "O"): 1.0, ("O", "P"): 0.3, ("P", "O"): 0.3}
_MOST_BONDS = 8


class Role(Enum):
    ATOM = auto()  # a head
    LINK = auto()  # a head of several atoms, with a bond to the left and one to the right
    LEAF = auto()
    BOND = auto()  # a written = or ≡


class Unit(NamedTuple):
    role: Role
    to: int  # the node of the lattice that follows it
    fragment: Fragment = Fragment(())
    order: int = 1
    times: int = 1
    cost: float = 0.0
    side: Side = Side.EITHER
    place: float = 0.0  # of its letter, in letters from the left of the label
    port_cost: float = 0.0  # what a drawn bond to it costs


class Port(NamedTuple):
    """Where drawn bonds meet a label."""

    order: int = 1
    place: float | None = None  # in letters from the left; None if it may be anywhere


class Reading(NamedTuple):
    cost: float
    fragment: Fragment  # with an anchor for each port


Lattice = Mapping[int, Sequence[Unit]]  # the units that start at each node; 0 is the first


class _Run(NamedTuple):
    to: int
    leaves: tuple[Unit, ...] = ()
    used: int = 0
    cost: float = 0.0


class _Step(NamedTuple):
    cost: float  # of this step and all that follow
    head: Unit
    before: tuple[Unit, ...]
    after: tuple[Unit, ...]
    ports: int
    charge: int
    strained: bool
    order: int  # of the bond to the next head
    next: "_Step | None"


def read_formula(lattice: Lattice, end: int, ports: Sequence[Port], charge: int, oxo_first: float) -> Reading | None:
    """`ports` are in order from the left. `oxo_first` is the cost of an O= written before its atom."""
    first = _Search(lattice, end, ports, oxo_first).best(0, 0, "", 0, charge)
    return first and Reading(first.cost, _assemble(first))


class _Search:
    def __init__(self, lattice: Lattice, end: int, ports: Sequence[Port], oxo_first: float) -> None:
        self.lattice, self.end, self.ports, self.oxo_first = lattice, end, ports, oxo_first
        self.best = cache(self._best)
        self.runs = cache(self._runs)

    def _runs(self, node: int, side: Side) -> list[_Run]:
        """Every row of leaves from a node, whose bonds are on that side."""
        runs = [_Run(node)]
        for unit in self.lattice.get(node, ()):
            if unit.role is Role.LEAF and unit.side in (side, Side.EITHER):
                used = unit.order * unit.times
                cost = unit.cost + (0 if side is Side.LEFT else self.oxo_first if unit.order == 2 else 0.05)
                runs += [
                    _Run(rest.to, (unit, *rest.leaves), rest.used + used, rest.cost + cost)
                    for rest in self.runs(unit.to, side)
                    if rest.used + used <= _MOST_BONDS and len(rest.leaves) < 5
                ]
        return sorted(runs, key=lambda run: run.cost)[:24]

    def _best(self, node: int, incoming: int, previous: str, port: int, charge: int) -> _Step | None:
        steps = (
            step
            for before in self.runs(node, Side.RIGHT)
            for head in self.lattice.get(before.to, ())
            if head.role is not Role.BOND and _may_head(head, before, incoming)
            for after in self.runs(head.to, Side.LEFT)
            for step in self._steps(head, before, after, incoming, previous, port, charge)
        )
        return min(steps, key=lambda step: step.cost, default=None)

    def _steps(
        self, head: Unit, before: _Run, after: _Run, incoming: int, previous: str, port: int, charge: int
    ) -> Iterator[_Step]:
        symbol = head.fragment.parts[0].symbol if head.role is Role.ATOM else ""
        if (previous in METALS and symbol in METALS) or (previous == GENERIC and symbol == "H" and self.ports):
            return
        leaves = before.leaves + after.leaves
        cost = head.cost + before.cost + after.cost + _RARE_BONDS.get((previous, symbol), 0)
        is_last = after.to == self.end
        for count in [len(self.ports) - port] if is_last else range(len(self.ports) - port + 1):
            taken = self.ports[port : port + count]
            drawn = sum(each.order for each in taken)
            misplaced = sum(head.port_cost + _distance_cost(head, each) for each in taken)
            for order, to, bond_cost in self._onward(after.to):
                total = incoming + before.used + after.used + drawn + order
                for own in {charge} if is_last else {0, charge}:
                    if symbol:
                        fit = _atom_cost(symbol, total, own, leaves, drawn, bool(incoming or order))
                    else:
                        fits = not own and _group_fits(head, total, incoming + before.used, after.used + order)
                        are_single = drawn == count or head.role is Role.LEAF
                        fit = 0.0 if fits and are_single and all(leaf.order == 1 for leaf in leaves) else None
                    if fit is None:
                        continue
                    rest = None if is_last else self.best(to, order, symbol, port + count, charge - own)
                    if is_last or rest:
                        whole = cost + misplaced + bond_cost + fit + (rest.cost if rest else 0)
                        yield _Step(whole, head, before.leaves, after.leaves, count, own, fit >= _STRAINED, order, rest)

    def _onward(self, node: int) -> list[tuple[int, int, float]]:
        """The order, next node and cost of each bond that may lead on."""
        if node == self.end:
            return [(0, node, 0.0)]
        written = [(unit.order, unit.to, 0.0) for unit in self.lattice.get(node, ()) if unit.role is Role.BOND]
        return written or [(1, node, 0.0), (2, node, 0.6), (3, node, 0.65)]


def _may_head(unit: Unit, before: _Run, incoming: int) -> bool:
    """A whole group heads a formula only if no atom can: `Ph`, `TMSN3`."""
    if unit.role is not Role.LEAF:
        return unit.role is Role.ATOM or incoming <= 1
    is_group = len(unit.fragment.parts) > 1 or unit.fragment.parts[0].symbol == GENERIC
    return is_group and unit.times == 1 and not incoming and not (before.leaves and unit.side is Side.RIGHT)


def _group_fits(head: Unit, total: int, left: int, right: int) -> bool:
    if head.role is Role.LINK:
        return total == 2 and left <= 1 and right <= 1
    return total == head.order and not right


def _distance_cost(head: Unit, port: Port) -> float:
    if port.place is None or head.role is not Role.ATOM:
        return 0.0
    return min(0.5 * abs(port.place - head.place), 1.0)


def _atom_cost(
    symbol: str, total: int, charge: int, leaves: Sequence[Unit], drawn: int, in_chain: bool
) -> float | None:
    """How unusual an atom with this sum of bond orders is, or None if it cannot be."""
    if symbol in METALS:
        usual = METAL_VALENCES.get(symbol, total + abs(charge))
        return 0.2 if total + abs(charge) == usual else 2.5 if total < usual else None
    if any(leaf.order == DATIVE for leaf in leaves):
        return None
    if symbol == GENERIC:
        return 0.3 * total if total <= 4 else None
    kinds = [leaf.fragment.parts[0].symbol if len(leaf.fragment.parts) == 1 else "" for leaf in leaves]
    has_double = any(leaf.order == 2 for leaf in leaves)
    allowed = valences(symbol, charge)
    if total == allowed[0]:
        return 1.5 if symbol == "P" and has_double else 0.0
    if total in allowed:
        if symbol in HALOGENS:
            return 1.5 if symbol == "I" and kinds and "H" not in kinds else 2.5 if has_double else None
        is_ordinary = (
            (has_double and not charge) or (drawn >= 2 and symbol == "P") or (kinds and set(kinds) <= HALOGENS)
        )
        return 0.2 if is_ordinary else None if "H" in kinds else 1.8
    if total > allowed[0]:
        if symbol == "N" and total == 5 and not charge and any(leaf.order == 2 for leaf in leaves) and "O" in kinds:
            return 0.8
        if charge or not drawn or not implied_charge(symbol, total):
            return None
        return 1.4 if symbol in ("N", "P", "B") else 2.0 if symbol != "O" and "H" not in kinds else _STRAINED
    if symbol in ("Sn", "Pb") and total == 2:
        return 0.5
    if not drawn:
        return None
    # Hydrogens printed above or below the letter are not in the label.
    missing = allowed[0] - total
    if "H" in kinds or (missing > 1 and (leaves or in_chain)):
        return _STRAINED + missing
    return 1.0 if symbol == "N" else 1.6


def _assemble(first: _Step) -> Fragment:
    joiner = Joiner()
    anchors: list[int] = []
    step: _Step | None = first
    last, order = 0, 0
    while step:
        ends = joiner.add(step.head.fragment)
        left, right = ends[0], ends[-1]
        if step.charge:
            joiner.change(left, charge=step.charge)
        if order:
            joiner.links.append(Link(last, left, order))
        for at, leaves in ((left, step.before), (right, step.after)):
            for leaf in leaves:
                for _ in range(leaf.times):
                    joiner.attach(at, leaf.fragment, leaf.order)
        anchors += ([right] * step.ports if order or step.before else [left] + [right] * step.ports)[: step.ports]
        joiner.strained |= step.strained
        last, order, step = right, step.order, step.next
    return joiner.fragment(anchors)
