"""Where a reaction's arrow may have been drawn, for a layout that has boxes only. Lengths are in bonds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from random import Random

import numpy as np

from rxnlens.engine.arrows.paths import depths, length, normal, resampled
from rxnlens.engine.geometry import Box
from rxnlens.training.figures.sheet import curve

_SPACING = 0.25
_WORST = 5.0  # the cost beyond which no arrow that we can think of explains a reaction


@dataclass(frozen=True)
class Route:
    path: np.ndarray
    start: int  # the boxes that it leads from and to
    goal: int
    cost: float
    sequel: np.ndarray | None = None  # an arrow that ends a row may be drawn again where the next one starts


class Router:
    def __init__(self, boxes: Sequence[Box], is_molecule: Sequence[bool], rng: Random) -> None:
        self.boxes, self.rng = boxes, rng
        self.corners, self.is_molecule = np.array(boxes), np.array(is_molecule)
        # A molecule leaves its box's corners empty, and arrows run through those.
        self.slack = np.where(self.is_molecule, 0.5, 0.08)

    def best(self, reactants: Sequence[int], conditions: Sequence[int], products: Sequence[int]) -> Route | None:
        """The shortest and simplest one that runs through nothing and passes the conditions."""
        pairs = sorted(product(reactants, products), key=lambda pair: self.boxes[pair[0]].distance(self.boxes[pair[1]]))
        found = [
            Route(path, start, goal, cost + self._cost(path, conditions) + 0.1 * self.rng.random())
            for start, goal in pairs[:4]
            for path, cost in self._routes(start, conditions, goal, reactants, products)
        ]
        best = min(found, key=lambda route: route.cost, default=None)
        if not best or best.cost > _WORST:
            return None
        (x, y), goal = best.path[-1], self.boxes[best.goal]
        if len(best.path) == 2 and y < goal.y0 and x > goal.x1:
            return replace(best, sequel=np.array(((goal.x0 - 2.5, goal.centre[1]), (goal.x0 - 0.5, goal.centre[1]))))
        return best

    def branch(self, box: int, joint: np.ndarray, along: np.ndarray) -> np.ndarray | None:
        """A curve that leaves a shaft at `joint`, in the direction `along`, for a box."""
        centre = np.array(self.boxes[box].centre)
        pull = joint + along * max((centre - joint) @ along * self.rng.uniform(0.6, 1), 0.7)
        return self._trimmed(curve(joint, pull, centre), None, box)

    def _routes(
        self, start: int, conditions: Sequence[int], goal: int, reactants: Sequence[int], products: Sequence[int]
    ) -> Iterator[tuple[np.ndarray, float]]:
        one, other = self.boxes[start], self.boxes[goal]
        a, b, beside = np.array(one.centre), np.array(other.centre), [self.boxes[n] for n in conditions]
        lines = [(np.array((a, b)), 0.6)]
        for axis in (0, 1):
            before, after = (Box.around(self.boxes[n] for n in side) for side in (reactants, products))
            low, high = max(before[1 - axis], after[1 - axis]) - 0.3, min(before[3 - axis], after[3 - axis]) + 0.3
            levels = [(a[1 - axis] + b[1 - axis]) / 2, a[1 - axis], b[1 - axis], (low + high) / 2]
            for level in levels + self._levels(beside, axis):
                if low < level < high:
                    line = np.array((a, b))
                    line[:, 1 - axis] = level
                    lines.append((line, 0.04 * np.abs(line - (a, b)).sum()))
        for knee in np.array(((b[0], a[1]), (a[0], b[1]))):
            lines += [(np.array((a, knee, b)), 0.9), (curve(a, knee, b), 1.0)]
        for bulge in (-0.6, -0.3, 0.3, 0.6) if beside else ():
            lines.append((curve(a, (a + b) / 2 + normal(b - a) * bulge * np.hypot(*(b - a)), b), 1.2))
        for line, cost in lines:
            if (path := self._trimmed(line, start, goal, conditions)) is not None:
                yield path, cost
        if other.centre[1] > one.y1 and other.x0 < one.x1:
            yield from self._wrapped(one, beside, other)

    def _wrapped(self, one: Box, beside: list[Box], other: Box) -> Iterator[tuple[np.ndarray, float]]:
        """Out of the end of one row, or into the start of the next."""
        reach = max([self.rng.uniform(2, 3.5), *(box.width + 0.3 for box in beside)])
        for box, x, edge in ((one, one.x1 + 0.5, one.x1), (other, other.x0 - 0.5 - reach, other.x0)):
            level = (self.corners[:, 1] < box.centre[1]) & (self.corners[:, 3] > box.centre[1]) & self.is_molecule
            is_outermost = not (
                level & ((self.corners[:, 0] - edge) * (x - edge) > 0) & (self.corners[:, 2] != edge)
            ).any()
            is_on_the_page = x > self.corners[:, 0].min() - 1 and x + reach < self.corners[:, 2].max() + 1
            if is_outermost and is_on_the_page:
                for y in (box.centre[1], *self._levels(beside, 0)):
                    if box.y0 < y < box.y1:
                        yield np.array(((x, y), (x + reach, y))), 0.7 if beside else 1.3

    def _levels(self, beside: list[Box], axis: int) -> list[float]:
        gap = self.rng.uniform(0.1, 0.4)
        return [level for box in beside[:4] for level in (box[3 - axis] + gap, box[1 - axis] - gap)]

    def _trimmed(
        self, line: np.ndarray, start: int | None, goal: int, conditions: Sequence[int] = ()
    ) -> np.ndarray | None:
        """What is left of a line between two centres, clear of both boxes and of the labels next to them."""
        points = resampled(line, _SPACING)
        ends, way = [n for n in (start, goal) if n is not None], np.sign(np.round(line[-1] - line[0], 3))
        inward = depths(points, self.corners)
        inside = inward > -self.rng.uniform(0.15, 0.6)
        if len(line) == 2 and not way.all():  # a level or upright arrow keeps clear even of a box that it misses
            axis = int(way[0] == 0)
            for box in ends:
                low, high = self.corners[box, axis::2] + (-0.3, 0.3)
                inside[:, box] |= (points[:, axis] > low) & (points[:, axis] < high)
        blocked = inside[:, ends].any(axis=1)
        is_label = ~self.is_molecule
        is_label[conditions,] = False
        free = np.flatnonzero(~blocked & ~(inward[:, is_label] > -0.1).any(axis=1))
        if len(free) < 4:
            return None
        first, last = 0 if start is None else free[0], free[-1]
        if start is not None and last - first > 28 and self.rng.random() < 0.5:
            first, last = first + self.rng.randrange(6), last - self.rng.randrange(6)
        return points[first : last + 1]

    def _cost(self, path: np.ndarray, conditions: Sequence[int]) -> float:
        points = path if len(path) > 2 else resampled(path, _SPACING)
        inward = depths(points, self.corners)
        cost = 0.04 * length(path) + min(0.3 * (inward > self.slack).any(axis=1).sum(), 3.5)
        if conditions:
            gaps = (-inward[:, conditions].max(axis=0) - 0.4).clip(0)
            off_middle = np.hypot(
                *(self.corners[conditions,].reshape(-1, 2, 2).mean(axis=1) - points[len(points) // 2]).T
            )
            cost += 0.9 * gaps.min() + 0.25 * gaps.mean() + 0.08 * off_middle.min()
        return float(cost)
