"""Which lines of text belong to which molecule."""

import heapq
import re
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from rxnlens.engine.chemistry.lists import plain
from rxnlens.engine.document import Item
from rxnlens.engine.geometry import Box
from rxnlens.engine.meaning.identifiers import leading_label
from rxnlens.engine.meaning.outcomes import take_outcome

_FARTHEST = 4.5  # in line heights, as are all costs here
_PROSE_WORDS = 5


class Line(NamedTuple):
    text: str
    box: Box


def lines_of(items: Iterable[Item]) -> Iterator[Line]:
    for item in items:
        texts = plain(item.text).split("\n")
        step = item.box.height / len(texts)
        for number, text in enumerate(texts):
            if text.strip():
                top = item.box.y0 + number * step
                yield Line(" ".join(text.split()), item.box._replace(y0=top, y1=top + step))


def line_height(lines: Sequence[Line]) -> float:
    return max(statistics.median([line.box.height for line in lines] or [1.0]), 1e-6)


def is_prose(text: str) -> bool:
    return sum(word.isalpha() and word.islower() and len(word) > 2 for word in text.split()) >= _PROSE_WORDS


def on_one_row(first: Box, second: Box) -> bool:
    return -first.gaps(second)[1] > 0.5 * min(first.height, second.height)


def rows_of(lines: Iterable[Line], between: str = ", ") -> list[Line]:
    """From the top, with those that stand side by side joined."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box.centre[1]):
        if not rows or not on_one_row(rows[-1][0].box, line.box):
            rows.append([])
        rows[-1].append(line)
    return [
        Line(
            between.join(line.text for line in sorted(row, key=lambda line: line.box.x0)), Box.around(b for _, b in row)
        )
        for row in rows
    ]


class _Grid:
    """Finds the boxes near a box, at a cost that does not grow with their number."""

    def __init__(self, unit: float, everything: Iterable[Box]) -> None:
        largest = max((max(box.width, box.height) for box in everything), default=0.0)
        self._side = max(8 * unit, largest / 16)
        self._cells: dict[tuple[int, int], set[int]] = defaultdict(set)

    def add(self, key: int, box: Box) -> None:
        for cell in self._covered(box):
            self._cells[cell].add(key)

    def near(self, box: Box) -> list[int]:
        """All within eight line heights, which is further than any link reaches, and some others."""
        return sorted({key for cell in self._covered(box.grown(self._side)) for key in self._cells.get(cell, ())})

    def _covered(self, box: Box) -> Iterable[tuple[int, int]]:
        x0, y0, x1, y1 = (int(edge // self._side) for edge in box)
        return product(range(x0, x1 + 1), range(y0, y1 + 1))


def _grid_of(boxes: Sequence[Box], unit: float, others: Sequence[Box]) -> _Grid:
    grid = _Grid(unit, [*boxes, *others])
    for index, box in enumerate(boxes):
        grid.add(index, box)
    return grid


def _holds(text: str) -> set[str]:
    label, rest = leading_label(text)
    outcome, _ = take_outcome(rest)
    found = {"label": label, "value": "=" in rest, "yield": outcome.failed or outcome.yield_percent is not None}
    return {kind for kind, is_there in found.items() if is_there}


def _tabs_closed(lines: list[Line], molecules: Sequence[Item], unit: float) -> list[Line]:
    """Joins the columns of a legend that is set with tabs: `R = Me    3a    85%`. The result runs from the top."""
    joined: list[tuple[Line, set[str]]] = []
    grid = _Grid(unit, (line.box for line in lines))
    for line in sorted(lines, key=lambda line: line.box.x0):
        holds = _holds(line.text)
        on_the_left = [index for index in grid.near(line.box) if on_one_row(joined[index][0].box, line.box)]
        if on_the_left:
            index = max(on_the_left, key=lambda index: joined[index][0].box.x1)
            left, held = joined[index]
            gap = line.box._replace(x0=left.box.x1, x1=line.box.x0)
            is_near = gap.width < unit * (5 if "value" in held else 2.5 if "value" in holds else 1.5)
            goes_on = is_near and holds and held - {"yield"} and not holds & held
            if goes_on and not any(each.box.shared_area(gap) for each in molecules):
                joined[index] = Line(f"{left.text}, {line.text}", Box.around([left.box, line.box])), held | holds
                grid.add(index, line.box)
                continue
        grid.add(len(joined), line.box)
        joined.append((line, holds))
    return sorted((line for line, _ in joined), key=lambda line: (line.box.y0, line.box.x0))


def _kinship(line: Line, molecule: Item) -> float:
    """A legend goes with a molecule that has generic groups."""
    if not re.search(r"\b[RXYA]\w?'* ?=", line.text) or not molecule.structure:
        return 0.0
    return -0.8 if set(molecule.structure.generic_names) - {"*"} else 0.8


def gather(molecules: Sequence[Item], lines: Sequence[Line]) -> tuple[dict[int, list[Line]], list[list[Line]]]:
    """The rows that go with each molecule, by its id, and the blocks of rows that go with none.

    The cheapest link is always made next, from a line to a molecule or to a line that has one.
    """
    unit = line_height(lines)
    lines = _tabs_closed([line for line in lines if not is_prose(line.text)], molecules, unit)
    has_label = [bool(leading_label(line.text)[0]) for line in lines]
    boxes = [line.box for line in lines]
    line_grid, molecule_grid = _grid_of(boxes, unit, ()), _grid_of([each.box for each in molecules], unit, boxes)
    owners: dict[int, int] = {}
    labelled: set[int] = set()

    def spread(links: list[tuple[float, int, int, bool]]) -> None:
        heapq.heapify(links)
        while links:
            cost, index, owner, is_final = heapq.heappop(links)
            if index in owners or cost > _FARTHEST:
                continue
            if not is_final and owner in labelled and has_label[index] and "=" not in lines[index].text:
                heapq.heappush(links, (cost + 1.0, index, owner, True))  # most molecules have one label
                continue
            owners[index] = owner
            labelled.update([owner] * has_label[index])
            for other in line_grid.near(boxes[index]):
                if other not in owners and (step := _to_line(boxes[other], boxes[index], unit, has_label[other])) < 3:
                    heapq.heappush(links, (step, other, owner, False))

    spread(
        [
            (_to_molecule(line.box, each.box, unit) + _kinship(line, each), index, each.id, False)
            for index, line in enumerate(lines)
            for each in (molecules[near] for near in molecule_grid.near(line.box))
        ]
    )
    for index in range(len(lines)):
        spread([(0.0, index, -1 - index, True)])
    grouped: dict[int, list[Line]] = {}
    for index, owner in owners.items():
        grouped.setdefault(owner, []).append(lines[index])
    rows = {owner: rows_of(members) for owner, members in grouped.items()}
    return {each.id: rows.get(each.id, []) for each in molecules}, [row for owner, row in rows.items() if owner < 0]


def _to_molecule(line: Box, molecule: Box, unit: float) -> float:
    across, down = (max(gap, 0) / unit for gap in line.gaps(molecule))
    x, y = line.centre
    if across and y < molecule.y1:
        return 1.2 + across + 3 * down + 0.6 * (x < molecule.x0)
    off_centre = abs(x - molecule.centre[0]) / max(molecule.width, line.width, 3 * unit)
    above = 2.5 if y < molecule.y0 else 1.0 if y < molecule.centre[1] else 0.0
    return 0.2 + 0.7 * down + 2 * across + 1.5 * off_centre + above


def _to_line(line: Box, other: Box, unit: float, has_label: bool) -> float:
    across, down = (gap / unit for gap in line.gaps(other))
    if on_one_row(line, other):
        return 0.2 + 0.9 * max(across, 0) + 2.0 * (has_label or line.x0 < other.x0)
    if across > 0 or down > 1.3:
        return _FARTHEST
    shift = min(abs(line.x0 - other.x0), abs(line.centre[0] - other.centre[0])) / unit
    return 0.1 + max(down, 0) + 0.15 * shift + 0.8 * (line.y0 < other.y0)
