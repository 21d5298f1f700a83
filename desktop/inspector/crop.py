"""A box's part of the page, enlarged to fill the widget."""

from PySide6.QtCore import QRectF, QSize, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from rxnlens.desktop.look import theme
from rxnlens.desktop.look.widgets import pen, rect_of, rounded, sized, write
from rxnlens.desktop.page.layout import Sheet
from rxnlens.desktop.state.pictures import CROP, Pictures, Tile
from rxnlens.engine.editing.refs import PageRef
from rxnlens.engine.geometry import Box, Point
from rxnlens.engine.pages.frame import Frame

CAPTION = 18
MOST_ZOOM, MOST_MAGNIFIED = 5.0, 4.0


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
    magnified = Signal(float, object)  # by the wheel: the arguments for `magnify`

    def __init__(self, pictures: Pictures, caption: str) -> None:
        super().__init__(caption)
        self._pictures = pictures
        self.page = PageRef(0, 1)
        self.box = self.frame = Box(0, 0, 1, 1)  # the frame is what must fit
        self.turns = 0
        self._factor, self._shift = 1.0, (0.0, 0.0)
        pictures.arrived.connect(self.update)

    def show_box(self, page: PageRef, turns: int, box: Box, frame: Box) -> None:
        """The boxes are in page space turned upright."""
        self.page, self.turns, self.box, self.frame = page, turns, box, frame
        self.update()

    def magnify(self, factor: float = 1.0, shift: Point = (0.0, 0.0)) -> None:
        """`shift` leads from the frame's centre to what is in the middle."""
        self._factor, self._shift = factor, shift
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        factor = min(max(self._factor * 1.25 ** (event.angleDelta().y() / 120), 1), MOST_MAGNIFIED)
        x, y = self.sheet.on_page((event.position().x(), event.position().y()))
        spot, kept = complex(x, y) - complex(*self.frame.centre), self._factor / factor
        shift = spot + (complex(*self._shift) - spot) * kept if factor > 1 else 0j
        self.magnify(factor, (shift.real, shift.imag))
        self.magnified.emit(factor, self._shift)

    @property
    def sheet(self) -> Sheet:
        room, (x, y) = self.room, self.frame.mapped(origin=self._shift).centre
        zoom = min(room.width() / max(self.frame.width, 1), room.height() / max(self.frame.height, 1), MOST_ZOOM) * 0.96
        zoom, ratio = zoom * self._factor, self.devicePixelRatioF()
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
