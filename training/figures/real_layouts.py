"""Where real schemes had their parts."""

import math
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean, median

from rxnlens.engine.document import Figure, Kind
from rxnlens.engine.geometry import Box
from rxnlens.training.datasets.rxnscribe import read_schemes


def read_layouts(path: Path) -> list[Figure]:
    """In bond lengths. An item's id is its place among the items."""
    return [_in_bonds(figure) for _, figure in read_schemes(path) if any(item.box.area for item in figure.items)]


def _in_bonds(figure: Figure) -> Figure:
    """A molecule is about five bonds across, and a line of text with its margin a little under one bond high."""
    boxes = [Box(*(pick(item.box[axis::2]) for pick in (min, max) for axis in (0, 1))) for item in figure.items]
    kinds = [(item.kind is Kind.MOLECULE, box) for item, box in zip(figure.items, boxes, strict=True) if box.area]
    sizes = [math.sqrt(box.area) / 5 for is_molecule, box in kinds if is_molecule]
    heights = [box.height / 0.85 for is_molecule, box in kinds if not is_molecule]
    usual = median(sizes or heights)
    bond = geometric_mean((usual, min(max(min(heights, default=usual), 0.6 * usual), 1.6 * usual)))
    items = tuple(replace(item, box=box.mapped(1 / bond)) for item, box in zip(figure.items, boxes, strict=True))
    return replace(figure, box=Box.around(item.box for item in items), items=items)
