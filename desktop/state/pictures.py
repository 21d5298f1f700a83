"""Pictures of pages: drawn in the background, kept for a while, and painted as soon as there is anything to show."""

from collections import OrderedDict
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtGui import QImage, QPainter

from rxnlens.desktop.state.library import Library
from rxnlens.desktop.work.host import Host
from rxnlens.desktop.work.lane import Lane
from rxnlens.desktop.work.pages import File, PageService
from rxnlens.engine.editing.refs import PageRef
from rxnlens.engine.errors import RxnlensError
from rxnlens.engine.geometry import Box

MOST_BYTES = 100_000_000
CROP, PAGE, THUMBNAIL = range(3)  # who asks, the most urgent first


class Tile(NamedTuple):
    page: PageRef
    scale: float  # device pixels to a unit of page space
    box: Box


class Pictures(QObject):
    arrived = Signal()

    def __init__(self, library: Library, host: Host[PageService]) -> None:
        super().__init__()
        self.lane = Lane()
        self._library, self._host = library, host
        self._kept: OrderedDict[Tile, QImage] = OrderedDict()
        self._wanted: dict[int, list[Tile]] = {}
        self._is_drawing = False

    def start(self) -> None:
        self.lane.submit(partial(self._host.call, PageService.warm_up), lambda _: None, lambda _: None)

    def close(self) -> None:
        self.lane.close()
        self._host.close()

    def want(self, who: int, tiles: Iterable[Tile]) -> None:
        """Replaces that asker's earlier wishes, so pages that were scrolled past are never drawn."""
        self._wanted[who] = [tile for tile in tiles if tile not in self._kept]
        self._draw_next()

    def paint(self, painter: QPainter, tile: Tile) -> None:
        """With a painter in page space. Until the tile is there, pictures at other scales stand in."""
        if tile in self._kept:
            self._kept.move_to_end(tile)
            shown = [tile]
        else:
            others = (other for other in self._kept if other.page == tile.page and other.box.shared_area(tile.box))
            shown = sorted(others, key=lambda other: other.box.shared_area(tile.box) + other.scale)[-3:]
            shown.sort(key=lambda other: other.scale)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if shown != [tile]:
            painter.setClipRect(QRectF(tile.box.x0, tile.box.y0, tile.box.width, tile.box.height))
        for each in shown:
            image = self._kept[each]
            place = QRectF(each.box.x0, each.box.y0, image.width() / each.scale, image.height() / each.scale)
            painter.drawImage(place, image)
        painter.restore()

    def _draw_next(self) -> None:
        for who in sorted(self._wanted):
            wishes = self._wanted[who]
            while wishes and not self._is_drawing:
                tile = wishes.pop(0)
                paper = self._library.papers.get(tile.page.paper)
                if paper and paper.is_readable and tile not in self._kept:
                    self._is_drawing = True
                    work = partial(self._draw, paper.file, tile)
                    self.lane.submit(work, partial(self._keep, tile), partial(self._leave_blank, tile))

    def _draw(self, file: File, tile: Tile) -> QImage:
        width, height, rgb = self._host.call(PageService.render, file, tile.page.page, tile.scale, tile.box)
        image = QImage(rgb, width, height, 3 * width, QImage.Format.Format_RGB888)
        return image.convertToFormat(QImage.Format.Format_RGB32)

    def _keep(self, tile: Tile, image: QImage) -> None:
        self._kept[tile] = image
        size = sum(kept.sizeInBytes() for kept in self._kept.values())
        while size > MOST_BYTES:
            size -= self._kept.popitem(last=False)[1].sizeInBytes()
        self._is_drawing = False
        self.arrived.emit()
        self._draw_next()

    def _leave_blank(self, tile: Tile, _: RxnlensError) -> None:
        """The reader meets the same damage, and says so."""
        self._keep(tile, QImage())
