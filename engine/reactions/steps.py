"""Arrows grouped into steps: a step is all the strokes that draw one reaction."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import permutations

import numpy as np

from rxnlens.engine.arrows.paths import length, resampled, unit
from rxnlens.engine.document import Arrow, ArrowKind, Item

_SPACING = 0.15  # bonds between the points of a path


@dataclass(eq=False)
class End:
    point: np.ndarray
    outward: np.ndarray
    is_side: bool = False  # of a branch by which a species joins or leaves
    items: list[Item] = field(default_factory=list)
    sureness: float = 1.0


@dataclass(eq=False)
class Step:
    arrow: Arrow
    paths: list[np.ndarray]  # in bonds; the main one first
    tails: list[End]
    heads: list[End]
    conditions: list[Item] = field(default_factory=list)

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
    def points(self) -> np.ndarray:
        return np.concatenate(self.paths)

    @property
    def is_curved(self) -> bool:
        return len(self.paths) > 1 or self.tails[0].outward @ self.heads[0].outward > -0.95

    def shares_a_tail(self, other: "Step") -> bool:
        return any(_same(ours, theirs) for ours in self.tails for theirs in other.tails)

    def absorb(self, other: "Step", *, as_side: bool) -> None:
        self.paths += other.paths
        for ours, theirs in ((self.tails, other.tails), (self.heads, other.heads)):
            for end in theirs:
                if not any(_same(end, own) for own in ours):
                    end.is_side = as_side
                    ours.append(end)

    def continue_with(self, other: "Step") -> None:
        self.paths += other.paths
        self.conditions += other.conditions
        self.heads = other.heads


def steps_of(arrows: Sequence[Arrow], bond: float) -> list[Step]:
    """Ways that share a head are one step. Ways that share a tail are separate, unless one is a side branch."""
    ways = [Step.of(arrow, bond) for arrow in arrows if len(arrow.path) > 1]
    steps: list[Step] = []
    for way in sorted(ways, key=_rank):
        if host := next((step for step in steps if any(_same(way.heads[0], head) for head in step.heads)), None):
            host.absorb(way, as_side=_is_side_branch(way.paths[0][::-1], host.paths[0][::-1]))
        elif host := next((step for step in steps if _leaves(way, step)), None):
            host.absorb(way, as_side=True)
        elif not any(_doubles(way, step) for step in steps):
            steps.append(way)
    return steps


def join_touching(steps: list[Step]) -> list[Step]:
    """Where no species stands between them, an arrow goes on in the next, or runs into or out of another's shaft."""
    steps = list(steps)
    for first, second in permutations(list(steps), 2):
        if first not in steps or second not in steps:
            continue
        head, tail = first.heads[0], second.tails[0]
        gap = math.dist(head.point, tail.point)
        in_line = head.outward @ tail.outward < -0.8 and unit(tail.point - head.point) @ head.outward > 0.8
        if not head.items and not tail.items and (gap < 1.2 or (in_line and gap < 5)):
            first.continue_with(second)
            steps.remove(second)
    for first, second in permutations(list(steps), 2):
        if first not in steps or second not in steps:
            continue
        if _touches(first.heads[0], second):
            first.heads = []
            second.absorb(first, as_side=True)
            steps.remove(first)
        elif _touches(first.tails[0], second):
            first.tails = second.tails
    return steps


def _rank(way: Step) -> float:
    """Of the ways through one shape, the main one is long and turns least."""
    return -length(way.paths[0]) * (1.5 - float(way.tails[0].outward @ way.heads[0].outward))


def _same(one: End, other: End) -> bool:
    return math.dist(one.point, other.point) < 0.05


def _touches(end: End, step: Step) -> bool:
    return not end.items and np.hypot(*(step.points - end.point).T).min() < 0.9


def _leaves(way: Step, step: Step) -> bool:
    shared = next((tail for tail in step.tails if _same(way.tails[0], tail)), None)
    return shared is not None and (len(step.tails) > 1 or _is_side_branch(way.paths[0], step.paths[0]))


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
    return not is_square and length(limb) < 5 and (turn > main_turn + 0.25 or length(limb) < 0.6 * length(rest))


def _doubles(way: Step, step: Step) -> bool:
    """Arrows stacked on each other stand for several steps that are not drawn."""
    near = np.hypot(*(way.paths[0][:, None] - step.paths[0]).T).min(axis=0) < 0.9
    is_parallel = way.heads[0].outward @ step.heads[0].outward > 0.95 and not _same(way.tails[0], step.tails[0])
    return is_parallel and near.mean() > 0.5 and way.arrow.kind is step.arrow.kind is ArrowKind.FORWARD
