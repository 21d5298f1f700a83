"""A box's part of the page, enlarged to fill the widget."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from rxnlens.desktop.look import theme
from rxnlens.desktop.look.widgets import pen, rect_of, rounded, sized, write
from rxnlens.desktop.page.layout import Sheet
from rxnlens.desktop.state.pictures import CROP, Pictures, Tile
from rxnlens.engine.editing.refs import PageRef
from rxnlens.engine.geometry import Box
from rxnlens.engine.pages.frame import Frame

CAPTION = 18
MOST_ZOOM = 5.0


def turned(turns: int) -> Frame:
    """Turns places to the right, about the page's corner."""
    return Frame(Box(0, 0, 0, 0), 1, -turns % 4)


class Pane(QWidget):
    """A framed area with a caption."""

    def __init__(self, caption: str) -> None:
        super().__init__()
        self.caption = caption
        self.setAccessibleName(caption)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)

    def sizeHint(self) -> QSize:
        return QSize(240, 170)

    def minimumSizeHint(self) -> QSize:
        return QSize(80, 80)

    @property
    def room(self) -> QRectF:
        return QRectF(self.rect()).adjusted(4, CAPTION, -4, -4)

    def look(self) -> theme.Theme:
        return theme.current()

    def paint_content(self, painter: QPainter) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            edge = theme.current().accent if self.hasFocus() else theme.current().line
            rounded(painter, QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), self.look().card, pen(edge), 7)
            painter.setFont(sized(self.font(), 11))
            write(painter, QRectF(8, 2, self.width() - 16, CAPTION - 2), self.caption, self.look().faint)
            painter.setClipRect(self.room)
            self.paint_content(painter)


class CropPane(Pane):
    def __init__(self, pictures: Pictures, caption: str) -> None:
        super().__init__(caption)
        self._pictures = pictures
        self.page = PageRef(0, 1)
        self.box = self.frame = Box(0, 0, 1, 1)  # the frame is what must fit
        self.turns = 0
        pictures.arrived.connect(self.update)

    def show_box(self, page: PageRef, turns: int, box: Box, frame: Box) -> None:
        """The boxes are in page space turned upright."""
        self.page, self.turns, self.box, self.frame = page, turns, box, frame
        self.update()

    @property
    def sheet(self) -> Sheet:
        room, (x, y) = self.room, self.frame.centre
        zoom = min(room.width() / max(self.frame.width, 1), room.height() / max(self.frame.height, 1), MOST_ZOOM) * 0.96
        ratio = self.devicePixelRatioF()
        # The crop's corner goes on a whole pixel, which keeps it sharp.
        left = round((room.center().x() + (self.box.x0 - x) * zoom) * ratio) / ratio
        top = round((room.center().y() + (self.box.y0 - y) * zoom) * ratio) / ratio
        return Sheet(self.page.page, (0, 0), zoom, (left - self.box.x0 * zoom, top - self.box.y0 * zoom))

    def look(self) -> theme.Theme:
        return theme.PAPER

    def paint_content(self, painter: QPainter) -> None:
        sheet = self.sheet
        tile = Tile(self.page, sheet.zoom * self.devicePixelRatioF(), turned(-self.turns).placed(self.box))
        painter.save()
        painter.setClipRect(rect_of(sheet.shown(self.box)).intersected(self.room))
        painter.translate(*sheet.origin)
        painter.scale(sheet.zoom, sheet.zoom)
        painter.rotate(90 * self.turns)
        self._pictures.paint(painter, tile)
        painter.restore()
        self._pictures.want(CROP, [tile])
