"""Arrows grouped into steps: a step is all the strokes that draw one reaction."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from rxnlens.engine.arrows.paths import distances, length, resampled, unit
from rxnlens.engine.document import Arrow, ArrowKind, Item
from rxnlens.engine.geometry import Box
from rxnlens.engine.nearby import Nearby
from rxnlens.engine.ordering import in_rows

_SPACING = 0.15  # bonds between the points of a path


@dataclass(eq=False)
class End:
    point: np.ndarray
    outward: np.ndarray
    is_side: bool = False  # of a branch by which a species joins or leaves
    items: list[Item] = field(default_factory=list)
    aimed_at: list[Item] = field(default_factory=list)  # those of the items that need no plus sign to be there
    lead: float = 9.0  # in bonds, of those over their nearest rival
    is_wrapped: bool = False  # its items are in another row

    @property
    def spot(self) -> Box:
        return Box(*self.point, *self.point)


@dataclass(eq=False)
class Step:
    arrow: Arrow
    paths: list[np.ndarray]  # in bonds; the main one first
    tails: list[End]
    heads: list[End]
    conditions: list[Item] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.add_paths([])

    @classmethod
    def of(cls, arrow: Arrow, bond: float) -> "Step":
        path = resampled(np.array(arrow.path) / bond, _SPACING)
        back = min(5, len(path) - 1)
        tail, head = End(path[0], unit(path[0] - path[back])), End(path[-1], unit(path[-1] - path[-1 - back]))
        return cls(arrow, [path], [tail], [head])

    @property
    def ends(self) -> list[End]:
        return self.tails + self.heads

    @property
    def is_curved(self) -> bool:
        return len(self.paths) > 1 or self.tails[0].outward @ self.heads[0].outward > -0.95

    @property
    def is_a_hook(self) -> bool:
        """Small, and bent back on itself, as from one line of a legend to the next."""
        path = self.paths[0]
        return length(path) > 1.25 * math.dist(path[0], path[-1]) and self.box.height < 3.2 and self.box.width < 2

    def add_paths(self, paths: list[np.ndarray]) -> None:
        self.paths = self.paths + paths
        self.points = np.concatenate(self.paths)
        self.box = Box(*self.points.min(axis=0).tolist(), *self.points.max(axis=0).tolist())

    def gap_to(self, box: Box) -> float:
        return float(distances(self.points, box).min())

    def shares_a_tail(self, other: "Step") -> bool:
        return any(_same(ours, theirs) for ours in self.tails for theirs in other.tails)

    def absorb(self, other: "Step", *, as_side: bool) -> None:
        self.add_paths(other.paths)
        for ours, theirs, same in ((self.tails, other.tails, _same), (self.heads, other.heads, _abreast)):
            for end in theirs:
                if not any(same(end, own) for own in ours):
                    end.is_side = as_side
                    ours.append(end)

    def continue_with(self, other: "Step") -> None:
        self.add_paths(other.paths)
        self.conditions += other.conditions
        self.heads = other.heads


def species_at(ends: list[End]) -> list[Item]:
    return list({item.id: item for end in ends for item in in_rows(end.items)}.values())


def steps_of(arrows: Sequence[Arrow], bond: float) -> list[Step]:
    """Ways that share a head are one step. Ways that share a tail are separate, unless one is a side branch."""
    ways = sorted((Step.of(arrow, bond) for arrow in arrows if len(arrow.path) > 1), key=_rank)
    nearby, hosts = Nearby(ways), dict[Step, Step]()
    for way in ways:
        steps = list(dict.fromkeys(hosts[other] for other in nearby(way.box, 1) if other in hosts))
        hosts[way] = _host(way, steps)
    # A way may have come before the merge that it turns out to leave.
    for way in ways:
        others = (other for other in nearby(way.box, 0.1) if hosts[other] is other and other is not way)
        if hosts[way] is way and (host := next((step for step in others if _is_tangled(way, step)), None)):
            host.absorb(way, as_side=True)
            hosts[way] = host
    return [way for way in ways if hosts[way] is way]


def _host(way: Step, steps: list[Step]) -> Step:
    """The step that the way has become a part of, or else the way itself."""
    doubled = next((step for step in steps if _doubles(way, step)), None)
    if doubled and length(way.paths[0]) < 2.2:  # a second head on a limb, though it was traced as a merge
        return doubled
    if host := next((step for step in steps if _merges(way, step)), None):
        host.absorb(way, as_side=_is_side_branch(way.paths[0][::-1], host.paths[0][::-1]))
    elif host := next((step for step in steps if _leaves(way, step)), None):
        host.absorb(way, as_side=True)
    return host or doubled or way


def join_touching(steps: list[Step]) -> list[Step]:
    """Where no species stands between them, an arrow goes on in the next, or runs into or out of another's shaft."""
    nearby, gone = Nearby(steps), set[Step]()

    def pairs() -> Iterator[tuple[Step, Step]]:
        for first in steps:
            if not (first.heads[0].items and first.tails[0].items):
                others = (second for second in nearby(first.box, 8) if second is not first)
                yield from ((first, second) for second in others if gone.isdisjoint((first, second)))

    for first, second in pairs():
        head, tail = first.heads[0], second.tails[0]
        if not head.items and not tail.items and (gap := math.dist(head.point, tail.point)) < 5:
            in_line = head.outward @ tail.outward < -0.8 and unit(tail.point - head.point) @ head.outward > 0.8
            if gap < 1.2 or in_line:
                first.continue_with(second)
                gone.add(second)
    for first, second in pairs():
        if _touches(first.heads[0], second):
            first.heads = []
            second.absorb(first, as_side=True)
            gone.add(first)
        elif _touches(first.tails[0], second):
            first.tails = second.tails
    return [step for step in steps if step not in gone]


def _rank(way: Step) -> float:
    """Of the ways through one shape, the main one is long and turns least."""
    return -length(way.paths[0]) * (1.5 - float(way.tails[0].outward @ way.heads[0].outward))


def _same(one: End, other: End) -> bool:
    return math.dist(one.point, other.point) < 0.05


def _abreast(one: End, other: End) -> bool:
    """The same head, or two that stand for several steps."""
    return _same(one, other) or (math.dist(one.point, other.point) < 1.2 and one.outward @ other.outward > 0.9)


def _merges(way: Step, step: Step) -> bool:
    same = _abreast if way.shares_a_tail(step) else _same
    return any(same(way.heads[0], head) for head in step.heads)


def _touches(end: End, step: Step) -> bool:
    return not end.items and step.box.distance(end.spot) < 0.9 and np.hypot(*(step.points - end.point).T).min() < 0.9


def _is_tangled(way: Step, step: Step) -> bool:
    return len(step.tails) >= max(len(way.tails), 2) and way.shares_a_tail(step)


def _leaves(way: Step, step: Step) -> bool:
    return way.shares_a_tail(step) and (len(step.tails) > 1 or _is_side_branch(way.paths[0], step.paths[0]))


def _is_side_branch(path: np.ndarray, main: np.ndarray) -> bool:
    """Both start at one point. A side branch peels off in a short curve, while a fork's limbs are alike or square."""
    apart = np.hypot(*(path[:, None] - main).T)
    limb, rest = path[apart.min(axis=0) > 0.25], main[apart.min(axis=1) > 0.25]
    if len(limb) < 4 or len(rest) < 4:
        return True
    joint = max(len(path) - len(limb), 1)
    before = unit(path[joint] - path[max(joint - 8, 0)])
    turn, main_turn = (math.acos(np.clip(unit(part[-1] - part[0]) @ before, -1, 1)) for part in (limb, rest))
    is_square = unit(limb[3] - limb[0]) @ before < 0.3
    is_a_cycle = _is_an_arc(main) and _is_an_arc(path)
    is_short = length(limb) < (9 if is_a_cycle else 5)
    return not is_square and is_short and (turn > main_turn + 0.25 or length(limb) < 0.6 * length(rest))


def _is_an_arc(path: np.ndarray) -> bool:
    """It bends all along, and not at a corner or two."""
    chords = np.diff(resampled(path, length(path) / 6), axis=0)
    turns = np.diff(np.unwrap(np.arctan2(chords[:, 1], chords[:, 0])))
    return bool(abs(turns.sum()) > 0.5 and (turns / turns.sum() > 0.07).sum() >= 4)


def _doubles(way: Step, step: Step) -> bool:
    """Arrows stacked on each other stand for several steps that are not drawn."""
    is_parallel = way.heads[0].outward @ step.heads[0].outward > 0.95 and not _same(way.tails[0], step.tails[0])
    if not (is_parallel and way.arrow.kind is step.arrow.kind is ArrowKind.FORWARD):
        return False
    return (np.hypot(*(way.paths[0][:, None] - step.paths[0]).T).min(axis=0) < 0.9).mean() > 0.5
