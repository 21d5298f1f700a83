"""A scrolling column of rows that are painted on demand, so that its cost does not grow with its length."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from rxnlens.desktop.look import theme


class Column(QAbstractScrollArea):
    """Qt's item views ask Python for every row's height after each change, which takes too long with thousands."""

    def __init__(self) -> None:
        super().__init__()
        self._tops = [0]
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(36)

    def set_heights(self, heights: Iterable[int]) -> None:
        self._tops = list(accumulate(heights, initial=0))
        self._set_range()
        self.refresh()

    def refresh(self) -> None:
        self.viewport().update()

    def place_of(self, index: int) -> QRectF:
        top, bottom = self._tops[index : index + 2]
        return QRectF(0, top - self.verticalScrollBar().value(), self.viewport().width(), bottom - top)

    def index_at(self, y: float) -> int | None:
        index = bisect_right(self._tops, y + self.verticalScrollBar().value()) - 1
        return index if 0 <= index < len(self._tops) - 1 else None

    def visible(self) -> range:
        first, last = self.index_at(0), self.index_at(self.viewport().height())
        return range(first or 0, len(self._tops) - 1 if last is None else last + 1)

    def put_at(self, index: int, y: float) -> None:
        self.verticalScrollBar().setValue(round(self._tops[index] - y))

    def bring_into_view(self, index: int, above: int = 0) -> None:
        """With `above` pixels to spare over it."""
        place, height = self.place_of(index), self.viewport().height()
        if place.top() < above or place.top() > height + place.height():
            self.put_at(index, above)
        elif place.bottom() > height:
            self.put_at(index, max(height - place.height(), 0))

    def paint_rows(self, painter: QPainter, rows: range) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme.current().window))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_rows(painter, self.visible())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._set_range()

    def _set_range(self) -> None:
        height = self.viewport().height()
        self.verticalScrollBar().setRange(0, max(self._tops[-1] + 8 - height, 0))
        self.verticalScrollBar().setPageStep(height)
        self.verticalScrollBar().setEnabled(self.verticalScrollBar().maximum() > 0)
