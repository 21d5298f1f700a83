"""Where the pages of a paper lie, one under another. `Sheet` converts between page space and the view's pixels."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from rxnlens.desktop.work.pages import Size
from rxnlens.engine.geometry import Box, Point

GAP = 14  # pixels around each page
TILE = 1600  # device pixels; MuPDF goes through the whole page for each tile, so they are large


class Sheet(NamedTuple):
    page: int
    size: Size
    zoom: float
    origin: Point  # of the page, in the view

    @property
    def whole(self) -> Box:
        return Box(0, 0, *self.size)

    def shown(self, box: Box) -> Box:
        return box.mapped(self.zoom, self.origin)

    def shown_point(self, point: Point) -> Point:
        return point[0] * self.zoom + self.origin[0], point[1] * self.zoom + self.origin[1]

    def on_page(self, point: Point) -> Point:
        return (point[0] - self.origin[0]) / self.zoom, (point[1] - self.origin[1]) / self.zoom

    def nearest_on_page(self, point: Point) -> Point:
        x, y = self.on_page(point)
        return min(max(x, 0), self.size[0]), min(max(y, 0), self.size[1])

    def tiles(self, view: Box, scale: float) -> Iterator[Box]:
        """Those that the view shows, in page space."""
        side = TILE / scale
        (x0, y0), (x1, y1) = self.nearest_on_page(view[:2]), self.nearest_on_page(view[2:])
        for row in range(int(y0 / side), math.ceil(y1 / side)):
            for column in range(int(x0 / side), math.ceil(x1 / side)):
                right, bottom = min((column + 1) * side, self.size[0]), min((row + 1) * side, self.size[1])
                yield Box(column * side, row * side, right, bottom)


class Layout:
    def __init__(self, sizes: Sequence[Size] = (), zoom: float = 1.0) -> None:
        self.sizes, self.zoom = sizes, zoom
        self._tops = list(accumulate((round(height * zoom) + GAP for _, height in sizes), initial=GAP))
        self.width = round(max((width for width, _ in sizes), default=0) * zoom) + 2 * GAP
        self.height = self._tops[-1]

    def page_at(self, y: float) -> int:
        return min(max(bisect_right(self._tops, y + GAP / 2), 1), len(self.sizes))

    def sheet(self, page: int, corner: Point) -> Sheet:
        """`corner` is where the layout's top left lies in the view."""
        size = self.sizes[page - 1]
        left = round((self.width - size[0] * self.zoom) / 2)
        return Sheet(page, size, self.zoom, (corner[0] + left, corner[1] + self._tops[page - 1]))
