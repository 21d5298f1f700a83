"""A paper's pages, to scroll and zoom as in a PDF reader."""

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QNativeGestureEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from rxnlens.desktop.look import theme
from rxnlens.desktop.look.widgets import rect_of
from rxnlens.desktop.page.layout import GAP, Layout, Sheet
from rxnlens.desktop.state.pictures import PAGE, Tile
from rxnlens.desktop.state.session import Session
from rxnlens.engine.editing.refs import PageRef
from rxnlens.engine.geometry import Box, Point

LEAST_ZOOM, MOST_ZOOM, MOST_FITTED = 0.05, 12.0, 2.0


class PageScroller(QAbstractScrollArea):
    zoomed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.desk = session, session.desk
        self.paper = 0
        self.pages = Layout()
        self._fits = True
        self._is_placing = False
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # or fitting the width would flicker
        self.verticalScrollBar().setSingleStep(40)
        self.horizontalScrollBar().setSingleStep(40)
        self.desk.turned.connect(self._turn)
        session.pictures.arrived.connect(self.refresh)

    @property
    def view(self) -> Box:
        return Box(0, 0, self.viewport().width(), self.viewport().height())

    def refresh(self) -> None:
        self.viewport().update()

    def sheet(self, page: int) -> Sheet:
        left = max((self.viewport().width() - self.pages.width) // 2, 0) - self.horizontalScrollBar().value()
        return self.pages.sheet(page, (left, -self.verticalScrollBar().value()))

    def sheet_at(self, y: float) -> Sheet:
        return self.sheet(self.pages.page_at(y + self.verticalScrollBar().value()))

    def zoom_by(self, factor: float, around: Point | None = None) -> None:
        self._fits = False
        self._zoom_to(self.pages.zoom * factor, around or self.view.centre)

    def fit_width(self) -> None:
        self._fits = True
        self._zoom_to(self.fitted_zoom(), (self.view.centre[0], 0))

    def zoom_for(self, box: Box, most: float) -> None:
        """Makes the box large but whole. A zoom that is nearly right stays, since a restless page is tiring."""
        room = self.view.grown(-24)
        wanted = max(
            min(room.width / max(box.width, 1), room.height / max(box.height, 1), most), self.fitted_zoom() / 1.5
        )
        if not 0.75 * wanted <= self.pages.zoom <= 1.05 * wanted:
            self.zoom_by(wanted / self.pages.zoom)

    def show_box(self, page: int, box: Box) -> None:
        """Centres the box unless it is in view already."""
        shown = self.sheet(page).shown(box).grown(18)
        self._is_placing = True
        if shown.x0 < 0 or shown.x1 > self.view.x1:
            self.scroll_by(shown.centre[0] - self.view.centre[0], 0)
        if shown.y0 < 0 or shown.y1 > self.view.y1:
            self.scroll_by(0, shown.centre[1] - self.view.centre[1])
        self._is_placing = False
        self.desk.view(PageRef(self.paper, page))

    def scroll_by(self, right: float, down: float) -> None:
        for bar, shift in ((self.horizontalScrollBar(), right), (self.verticalScrollBar(), down)):
            bar.setValue(bar.value() + round(shift))

    def paint_over(self, painter: QPainter, sheet: Sheet) -> None:
        """For a subclass."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme.current().canvas))
            if not self.pages.sizes:
                return
            first, last = self.sheet_at(0).page, self.sheet_at(self.view.y1).page
            sheets = [self.sheet(page) for page in range(first, last + 1)]
            for sheet in sheets:
                self._paint_page(painter, sheet)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for sheet in sheets:
                self.paint_over(painter, sheet)
        ahead = self.view._replace(y1=2 * self.view.y1)
        coming = [self.sheet(page) for page in range(first, self.sheet_at(ahead.y1).page + 1)]
        self.session.pictures.want(PAGE, [tile for sheet in coming for tile in self._tiles(sheet, ahead)])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._zoom_to(self.fitted_zoom() if self._fits else self.pages.zoom, (self.view.centre[0], 0))

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        if self.pages.sizes and not self._is_placing:
            self.desk.view(PageRef(self.paper, self.sheet_at(self.view.y1 * 0.4).page))
        self.refresh()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(1.2 ** (event.angleDelta().y() / 120), point_of(event.position()))
        else:
            super().wheelEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom_by(1 + event.value(), point_of(event.position()))
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End) and self.pages.sizes:
            self.desk.turn_to(PageRef(self.paper, 1 if event.key() == Qt.Key.Key_Home else len(self.pages.sizes)))
        else:
            super().keyPressEvent(event)

    def _paint_page(self, painter: QPainter, sheet: Sheet) -> None:
        place = rect_of(sheet.shown(sheet.whole))
        painter.fillRect(place.adjusted(-1, -1, 1, 2), theme.tint("black", 0.1))
        painter.fillRect(place, Qt.GlobalColor.white)
        painter.save()
        painter.translate(*sheet.origin)
        painter.scale(sheet.zoom, sheet.zoom)
        for tile in self._tiles(sheet, self.view):
            self.session.pictures.paint(painter, tile)
        painter.restore()

    def _tiles(self, sheet: Sheet, view: Box) -> list[Tile]:
        scale = sheet.zoom * self.devicePixelRatioF()
        return [Tile(PageRef(self.paper, sheet.page), scale, box) for box in sheet.tiles(view, scale)]

    def fitted_zoom(self) -> float:
        sizes = self.pages.sizes or ((1, 1),)
        widest = max(width for width, _ in sizes)
        zoom = min((self.view.width - 2 * GAP - 1) / widest, MOST_FITTED)
        if len(sizes) == 1:  # a picture is best seen whole, but not blown up
            zoom = min(zoom, max((self.view.height - 2 * GAP - 1) / sizes[0][1], zoom / 1.5), 1.5)
        return zoom

    def _zoom_to(self, zoom: float, around: Point) -> None:
        """The spot of the paper at `around` stays there."""
        if not self.pages.sizes:
            return
        before = self.sheet_at(around[1])
        self._is_placing = True
        self.pages = Layout(self.pages.sizes, min(max(zoom, LEAST_ZOOM), MOST_ZOOM))
        for bar, length, room in (
            (self.horizontalScrollBar(), self.pages.width, self.viewport().width()),
            (self.verticalScrollBar(), self.pages.height, self.viewport().height()),
        ):
            bar.setRange(0, max(length - room, 0))
            bar.setPageStep(room)
            bar.setEnabled(length > room)
        x, y = self.sheet(before.page).shown_point(before.on_page(around))
        self.scroll_by(x - around[0], y - around[1])
        self._is_placing = False
        self.refresh()
        self.zoomed.emit()

    def _turn(self) -> None:
        page = self.desk.page
        if page is None:
            self.paper, self.pages = 0, Layout()
            return
        sizes = self.session.library.papers[page.paper].sizes
        if page.paper != self.paper or sizes != self.pages.sizes:
            self.paper, self.pages = page.paper, Layout(sizes)
            self.fit_width()
        self._is_placing = True
        self.scroll_by(0, self.sheet(page.page).origin[1] - GAP)
        self._is_placing = False
        self.refresh()


def point_of(position: QPointF) -> Point:
    return position.x(), position.y()
