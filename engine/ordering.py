"""The order in which a figure's items are read."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rxnlens.engine.document import Item, Kind


def in_rows(items: Iterable[Item]) -> list[Item]:
    """Row by row, from the left. A box joins a row if its top is above the last quarter of the row's first box."""
    rows: list[list[Item]] = []
    for item in sorted(items, key=lambda item: item.box.y0):
        if not rows or item.box.y0 > rows[-1][0].box.centre[1] + 0.25 * rows[-1][0].box.height:
            rows.append([])
        rows[-1].append(item)
    return [item for row in rows for item in sorted(row, key=lambda item: item.box.x0)]


def numbered(items: Sequence[Item]) -> tuple[Item, ...]:
    """The molecules get the first numbers."""
    molecules = in_rows(item for item in items if item.kind is Kind.MOLECULE)
    texts = in_rows(item for item in items if item.kind is not Kind.MOLECULE)
    return tuple(replace(item, id=number) for number, item in enumerate(molecules + texts, 1))
