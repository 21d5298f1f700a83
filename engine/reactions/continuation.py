"""Schemes that go on in the next column or on the next page."""

from collections.abc import Sequence
from dataclasses import replace

from rxnlens.engine.document import Figure, Item, Kind, Problem
from rxnlens.engine.geometry import Box, Point
from rxnlens.engine.reactions.judge import Judge
from rxnlens.engine.reactions.layout import parse_layout
from rxnlens.engine.reactions.rules import read_steps
from rxnlens.engine.reactions.scene import Scene


def continued(figures: Sequence[Figure], judge: Judge | None = None) -> tuple[Figure, ...]:
    """`figures` are in reading order. An arrow or a plus sign at a break gets copies of the molecules beyond it.

    A reaction's items are all in one figure, so each copy has a small box at the loose end and says where it is drawn.
    """
    joined = list(figures)
    for n in range(1, len(joined)):
        before, after = joined[n - 1 : n + 1]
        is_one_scheme = not before.name or not after.name or before.name == after.name
        is_break = after.page == before.page + 1 or (after.page == before.page and after.box.x0 > before.box.centre[0])
        if is_one_scheme and is_break and not before.turns and not after.turns:
            for place, figure in enumerate(_across(before, after), n - 1):
                if figure is not joined[place]:
                    joined[place] = replace(figure, reactions=parse_layout(figure, judge))
    return tuple(joined)


def _across(before: Figure, after: Figure) -> tuple[Figure, Figure]:
    early, late = Scene(before), Scene(after)
    ends, later_ends = read_steps(early, before), read_steps(late, after)
    steps, later_steps = ends.steps, later_ends.steps
    last_row, first_row = ends.outer_row(last=True), later_ends.outer_row(last=False)
    if not last_row or not first_row:
        return before, after
    last, first = ends.summed(last_row[-1:]), later_ends.summed(first_row[:1])
    for step in steps:
        head = step.heads[0]
        if not head.items and head.outward[0] > 0.9 and head.point[1] > last_row[-1].box.y0:
            return _with_copies(before, early.bond, tuple(head.point), 1, after, first), after
    for step in later_steps:
        tail = step.tails[0]
        if not tail.items and tail.outward[0] < -0.9 and tail.point[1] < first_row[0].box.y1:
            return before, _with_copies(after, late.bond, tuple(tail.point), -1, before, last)
    end, start = last_row[-1].box, first_row[0].box
    ends_in_plus = any(not pair and plus.x0 > end.centre[0] and plus.y0 > end.y0 for plus, pair in ends.sums.items())
    if ends_in_plus and not any(item.structure and item.structure.drawing is None for item in first):
        plus = Box(start.x0 - 0.5, start.centre[1] - 0.2, start.x0 - 0.1, start.centre[1] + 0.2)
        after = replace(after, pluses=(*after.pluses, plus.mapped(late.bond)))
        return before, _with_copies(after, late.bond, (plus.x0, start.centre[1]), -1, before, last)
    return before, after


def _with_copies(figure: Figure, bond: float, at: Point, way: int, origin: Figure, species: list[Item]) -> Figure:
    items, pluses = list(figure.items), list(figure.pluses)
    note = Problem(f"The scheme is broken here: this molecule is drawn on page {origin.page}.")
    for n, structure in enumerate(item.structure for item in species if item.structure):
        x, y = at[0] + way * (0.8 + 1.7 * n), at[1]
        if n:
            pluses.append(Box(x - way * 0.85, y, x - way * 0.85, y).grown(0.2).mapped(bond))
        copy = replace(structure, drawing=None, alternatives=(), problems=(*structure.problems, note))
        number = max((item.id for item in items), default=0) + 1
        items.append(Item(number, Kind.MOLECULE, Box(x, y, x, y).grown(0.6).mapped(bond), structure=copy))
    box = Box.around([figure.box, *(item.box for item in items)])
    return replace(figure, box=box, items=tuple(items), pluses=tuple(pluses))
