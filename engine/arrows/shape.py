"""Following the network's map of shafts from each tail to each head."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from rxnlens.engine.arrows.paths import forwards, length, resampled, unit
from rxnlens.engine.boxes.detector import Sight
from rxnlens.engine.boxes.vocabulary import Area, Mark
from rxnlens.engine.document import Arrow, ArrowKind

_STEPS = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
_MOST_ENDS = 8  # a tangle with more heads or tails than this is no arrow


@dataclass(frozen=True)
class _Way:
    tail: int
    head: int
    cells: np.ndarray


class Shape:
    """One connected patch of shaft, as a graph of its cells."""

    def __init__(
        self, sight: Sight, window: tuple[slice, slice], own: np.ndarray, inked: np.ndarray, bulk: np.ndarray
    ) -> None:
        self.sight, self.inked = sight, inked
        self.bulk = bulk / max(np.median(bulk[inked]), 1)  # 1 along a plain shaft
        self.bond = sight.bond / sight.cell
        rows, columns = np.nonzero(own)
        self.points = np.stack((columns + window[1].start, rows + window[0].start), axis=1)
        self.areas = sight.areas[(slice(None), *window)][:, own]
        self.marks, self.flow = sight.marks[window][own], sight.flow[window][own]
        index = np.full((own.shape[0] + 2, own.shape[1] + 2), -1)
        index[1:-1, 1:-1][own] = np.arange(len(rows))
        starts, ends, costs = [], [], []
        for x, y in _STEPS:
            start = np.flatnonzero(index[rows + 1 + y, columns + 1 + x] >= 0)
            end = index[rows[start] + 1 + y, columns[start] + 1 + x]
            starts.append(start)
            ends.append(end)
            # Dearer off the ink and the middle of the shaft, so that ways do not cut corners.
            costs.append(np.hypot(x, y) * (2 - self.areas[Area.SHAFT, end] + 0.8 * ~inked[end]))
        edges = np.concatenate(starts), np.concatenate(ends)
        self.graph = sparse.csr_array((np.concatenate(costs), edges), shape=(len(rows),) * 2)

    def arrows(self) -> Iterator[Arrow]:
        heads, tails = self._peaks(Area.HEAD, 0.25), self._peaks(Area.TAIL, 0.25)
        if max(len(heads), len(tails)) > _MOST_ENDS:
            return
        if self._share(np.arange(len(self.points)), Mark.EQUILIBRIUM) > 0.45:
            one = self._farthest([0])
            path = self._path(self._way(self._farthest([one]), one).cells)
            if self.areas[Area.HEAD].max() > 0.15:  # or it is a rule beside a panel's edge
                yield Arrow(forwards(path), ArrowKind.EQUILIBRIUM)
            return
        # The ink has the last word on a head that the network is unsure of.
        heads = [head for head in self._peaks(Area.HEAD, 0.06) if self._is_head(head)]
        tails = [tail for tail in tails if all(self._apart(tail, head) > 0.5 * self.bond for head in heads)]
        if not heads:
            return
        # A free end of ink that is no head is a tail, whatever the network says.
        for _ in range(3):
            beyond = self._apart_along([*heads, *tails]) * self.inked
            is_on_a_shaft = self.areas[Area.SHAFT, beyond.argmax()] > 0.6
            if not tails or beyond.max() > (0.8 if is_on_a_shaft else 1.1) * self.bond:
                tails.append(int(beyond.argmax()))
        ways = [way for tail in tails for head in heads if self._runs_forward(way := self._way(tail, head), heads)]
        # A head that another way runs through is in mid-shaft, or on a branch that joins there.
        ways = [way for way in ways if not any(self._runs_through(other, way.head) for other in ways)]
        ways = [way for way in ways if not any(self._passes(other, way.tail) for other in ways)]
        ways = self._uncrossed(ways)
        ways = [way for way in ways if not self._is_a_cross(way, ways)] or ways
        found = [Arrow(self._path(way.cells), self._kind(way, ways)) for way in ways]
        if len({way.head for way in ways}) == 1 and all(each.kind is ArrowKind.RETROSYNTHESIS for each in found):
            # Each of its two lines and two barbs may have been taken for a tail.
            tail = tuple(np.mean([each.path[0] for each in found], axis=0).tolist())
            found = found if len(found) == 1 else [replace(found[0], path=(tail, found[0].path[-1]))]
        yield from found

    def _is_a_cross(self, way: _Way, ways: list[_Way]) -> bool:
        """What it adds to the longer ways is a stroke that strikes them out."""
        longer = [other.cells for other in ways if len(other.cells) > len(way.cells)]
        own = np.setdiff1d(way.cells, np.concatenate(longer or [way.cells]))
        return 0 < len(own) < 1.5 * self.bond and self._share(own, Mark.CROSS) > 0.2

    def _peaks(self, area: Area, least: float) -> list[int]:
        peaks: list[int] = []
        for cell in sorted(np.flatnonzero(self.areas[area] > least).tolist(), key=lambda cell: -self.areas[area, cell]):
            if all(self._apart(cell, peak) > 0.75 * self.bond for peak in peaks):
                peaks.append(cell)
        return peaks

    def _is_head(self, cell: int) -> bool:
        chance = self.areas[Area.HEAD, cell] * (1 - self.areas[Area.TAIL, cell])
        bulk = self.bulk[np.hypot(*(self.points - self.points[cell]).T) < 0.4 * self.bond].max()
        has_tail = self.areas[Area.TAIL].max() > 0.7 and self.areas[Area.HEAD, cell] == self.areas[Area.HEAD].max()
        return bulk > (0 if chance > (0.35 if has_tail else 0.8) else 1.2 if chance > 0.25 else 1.9)

    def _apart(self, one: int, other: int) -> float:
        return float(np.hypot(*(self.points[one] - self.points[other])))

    def _apart_along(self, ends: list[int]) -> np.ndarray:
        """How far each cell is from the ways that join `ends`."""
        covered = np.concatenate([self._way(ends[0], end).cells for end in ends])
        return dijkstra(self.graph, indices=covered, min_only=True) / (2 - self.areas[Area.SHAFT].mean())

    def _farthest(self, ends: list[int]) -> int:
        return int(self._apart_along(ends).argmax())

    def _way(self, tail: int, head: int) -> _Way:
        before = dijkstra(self.graph, indices=tail, return_predecessors=True)[1]
        cells = [head]
        while cells[-1] != tail:
            cells.append(before[cells[-1]])
        return _Way(tail, head, np.array(cells[::-1]))

    def _runs_forward(self, way: _Way, heads: list[int]) -> bool:
        points = self.points[way.cells]
        is_doubtful = length(points) < 1.4 * self.bond and self.areas[Area.HEAD, way.head] < 0.5
        if len(points) < 5 or length(points) < 0.55 * self.bond or is_doubtful or self.inked[way.cells].mean() < 0.4:
            return False
        steps = points[4:] - points[:-4]
        steps = steps / np.hypot(*steps.T)[:, None]
        against = (steps * self.flow[way.cells[2:-2]]).sum(axis=1) < -0.4
        if len(heads) == 1:
            return against.mean() < 0.6
        turns_back = len(steps) > 5 and (steps[5:] * steps[:-5]).sum(axis=1).min() < -0.45
        is_resonance = any(self._apart(way.tail, head) < 2 for head in heads)
        return against.sum() < max(0.7 * self.bond, 0.15 * len(steps)) and not turns_back and not is_resonance

    def _runs_through(self, way: _Way, head: int) -> bool:
        before_end = self.points[way.cells[: -round(self.bond)]]
        return head != way.head and np.hypot(*(before_end - self.points[head]).T).min(initial=99) < 2

    def _passes(self, way: _Way, tail: int) -> bool:
        """A corner can look like a tail."""
        beyond_start = self.points[way.cells[round(0.9 * self.bond) :]]
        return tail != way.tail and np.hypot(*(beyond_start - self.points[tail]).T).min(initial=99) < 0.55 * self.bond

    def _uncrossed(self, ways: list[_Way]) -> list[_Way]:
        """Where two straight arrows cross, neither turns into the other."""
        chords = [self.points[way.head] - self.points[way.tail] for way in ways]
        straight = [
            (way, unit(chord))
            for way, chord in zip(ways, chords, strict=True)
            if len(self._path(way.cells, tolerance=0.3 * self.bond)) == 2
        ]
        for one, first in straight:
            for other, second in straight:
                if one.tail != other.tail and one.head != other.head and abs(first @ second) < 0.75:
                    return [way for way, _ in straight]
        return ways

    def _share(self, cells: np.ndarray, mark: Mark) -> float:
        marks = self.marks[cells[self.inked[cells]]]
        return float(marks[:, mark].sum() / max(marks[:, Mark.ARROW :].sum(), 1e-6))

    def _is_struck_out(self, way: _Way, ways: list[_Way]) -> bool:
        """By ink that is no part of any way, and stands out on both sides of this one's middle."""
        path = self.points[way.cells]
        covered = KDTree(np.concatenate([self.points[each.cells] for each in ways]))
        spare = np.flatnonzero(self.inked & (covered.query(self.points)[0] > 1.2))
        gap, at = KDTree(path).query(self.points[spare])
        is_midway = (gap < self.bond) & (at > 0.2 * len(path)) & (at < 0.8 * len(path))
        spare, at = spare[is_midway], at[is_midway]
        along, off = (
            path[np.minimum(at + 2, len(path) - 1)] - path[np.maximum(at - 2, 0)],
            self.points[spare] - path[at],
        )
        is_left = along[:, 0] * off[:, 1] < along[:, 1] * off[:, 0]
        return min(is_left.sum(), (~is_left).sum()) >= 1 and self.marks[spare, Mark.CROSS].sum() > max(
            1.5, 0.12 * len(spare)
        )

    def _kind(self, way: _Way, ways: list[_Way]) -> ArrowKind:
        nearby = np.flatnonzero(dijkstra(self.graph, indices=way.cells, min_only=True) < self.bond)
        is_marked = ((self.marks[nearby, Mark.CROSS] > 0.5) & self.inked[nearby]).sum() >= 5
        if (is_marked and len(ways) == 1) or self._is_struck_out(way, ways):
            return ArrowKind.CROSSED
        if self._share(nearby, Mark.RETROSYNTHESIS) > 0.5:
            return ArrowKind.RETROSYNTHESIS
        return ArrowKind.EQUILIBRIUM if self._share(nearby, Mark.EQUILIBRIUM) > 0.5 else ArrowKind.FORWARD

    def _path(self, cells: np.ndarray, tolerance: float = 1.3) -> tuple[tuple[float, float], ...]:
        points = self.points[cells].astype(np.float32)
        corners = cv2.approxPolyDP(resampled(points, 1).astype(np.float32), tolerance, closed=False)[:, 0]
        corners = np.array([points[0], *corners[1:-1], points[-1]])
        return tuple((float(x), float(y)) for x, y in (corners + 0.5) * self.sight.cell)
