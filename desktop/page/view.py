"""The pages with what was read laid over them, and the mouse on them."""

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPainter

from rxnlens.desktop.page import gestures
from rxnlens.desktop.page.gestures import Gesture, Tool
from rxnlens.desktop.page.hits import Hit, hit_test
from rxnlens.desktop.page.layout import Sheet
from rxnlens.desktop.page.overlay import paint_figure, paint_outline
from rxnlens.desktop.page.scroller import PageScroller, point_of
from rxnlens.desktop.state.session import Session
from rxnlens.engine.document import Figure
from rxnlens.engine.editing.refs import FigureRef, PageRef
from rxnlens.engine.editing.selection import Selection
from rxnlens.engine.editing.sketching import bond_length
from rxnlens.engine.geometry import Box, Point

EASY_BOND = 22  # pixels: a drawing of this size is read at a glance
EXTEND = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
_RESIZE_CURSORS = {
    ("x0",): Qt.CursorShape.SizeHorCursor,
    ("x1",): Qt.CursorShape.SizeHorCursor,
    ("y0",): Qt.CursorShape.SizeVerCursor,
    ("y1",): Qt.CursorShape.SizeVerCursor,
    ("x0", "y0"): Qt.CursorShape.SizeFDiagCursor,
    ("x1", "y1"): Qt.CursorShape.SizeFDiagCursor,
    ("x0", "y1"): Qt.CursorShape.SizeBDiagCursor,
    ("x1", "y0"): Qt.CursorShape.SizeBDiagCursor,
}


class PageView(PageScroller):
    tool_changed = Signal()
    menu_wanted = Signal(QPoint)
    activated = Signal()  # a box was double-clicked

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tool = Tool.SELECT
        self.shows_boxes = True
        self._gesture: Gesture | None = None
        self._hovered: tuple[int, Hit] | None = None  # with its page
        self._panned_from: Point | None = None
        self.setAccessibleName("Pages")
        self.viewport().setMouseTracking(True)
        for signal in (self.desk.changed, self.desk.selected, session.reader.progressed):
            signal.connect(self.refresh)
        # Later, because the inspector that opens with a selection takes some of the room.
        self.desk.revealed.connect(lambda: QTimer.singleShot(0, self, self.show_selection))

    def set_tool(self, tool: Tool) -> None:
        self.tool, self._gesture = tool, None
        self._point_at(None)
        self.tool_changed.emit()
        self.refresh()

    def show_boxes(self, shown: bool) -> None:
        self.shows_boxes = shown
        self.refresh()

    def escape(self) -> None:
        """Backs out of one thing: the drag or tool, then the selected boxes or variant, then the reaction."""
        selection = self.desk.selection
        if self._gesture or self.tool is not Tool.SELECT:
            self.set_tool(Tool.SELECT)
        else:
            has_both = selection.reactions and (selection.items or selection.variant is not None)
            self.desk.select(Selection(selection.figure, selection.reactions) if has_both else Selection())

    def show_selection(self, *, zoom: bool = False) -> None:
        figure, entry, selection = self.desk.figure, self.desk.entry, self.desk.selection
        if not (figure and selection.figure and selection.figure.paper == self.paper):
            return
        picked = [figure.item(item_id).box for item_id in selection.items]
        whole = [item.box for item in entry.items] if entry else []
        if entry and selection.variant is not None and (row := entry.reaction.variants[selection.variant].box):
            whole = [row]
        box = Box.around(whole + picked or [figure.box])
        bond = _bond_length(figure)
        is_small_print = bond * self.fitted_zoom() < 0.7 * EASY_BOND
        if zoom or (is_small_print and self.session.preferences.flag("zoom_follows", True)):
            self.zoom_for(box, (2 if zoom else 1) * EASY_BOND / bond)
        self.show_box(figure.page, box)
        if picked:
            self.show_box(figure.page, Box.around(picked))

    def paint_over(self, painter: QPainter, sheet: Sheet) -> None:
        page, selection = PageRef(self.paper, sheet.page), self.desk.selection
        hit = self._hovered[1] if self._hovered and self._hovered[0] == sheet.page else None
        for number, figure in enumerate(self.desk.workspace.figures(page) if self.shows_boxes else ()):
            if sheet.shown(figure.box).grown(20).shared_area(self.view):
                within = selection if selection.figure == FigureRef(*page, number) else Selection()
                paint_figure(painter, sheet, figure, within, hit.item if hit and hit.figure == number else None)
        for place, box in self.session.reader.regions:
            if place == page:
                paint_outline(painter, sheet.shown(box), "Reading…")
        if self._gesture and self._gesture.page == page:
            self._gesture.paint(painter, sheet)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = point_of(event.position())
        if event.button() == Qt.MouseButton.MiddleButton:
            self._panned_from = point
        elif event.button() == Qt.MouseButton.LeftButton and self.pages.sizes:
            self._gesture = self._begin(point, self.tool, extend=bool(event.modifiers() & EXTEND))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, y = point = point_of(event.position())
        if self._panned_from:
            self.scroll_by(self._panned_from[0] - x, self._panned_from[1] - y)
            self._panned_from = point
        elif self._gesture and self._gesture.page.paper == self.paper:
            self.scroll_by((x - min(max(x, 0), self.view.x1)) / 3, (y - min(max(y, 0), self.view.y1)) / 3)
            self._gesture.move(self.sheet(self._gesture.page.page).nearest_on_page(point))
            self.refresh()
        elif self.pages.sizes:
            self._point_at(point)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, self._panned_from = self._gesture, None
        if gesture and event.button() == Qt.MouseButton.LeftButton:
            self.set_tool(Tool.SELECT)
            if gesture.page.paper == self.paper:
                gesture.finish()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.desk.item and not event.modifiers() & EXTEND and self._hit(point_of(event.position())):
            self.activated.emit()
        else:
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        point = event.pos().x(), event.pos().y()
        if self.pages.sizes and (hit := self._hit(point)):
            selection, ref = self.desk.selection, FigureRef(self.paper, self.sheet_at(point[1]).page, hit.figure)
            if selection.figure != ref or hit.item not in selection.items:
                self._begin(point, Tool.SELECT, extend=False)
        self.menu_wanted.emit(event.globalPos())

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def _begin(self, point: Point, tool: Tool, *, extend: bool) -> Gesture | None:
        sheet, hit = self.sheet_at(point[1]), self._hit(point)
        page, start = PageRef(self.paper, sheet.page), sheet.nearest_on_page(point)
        return gestures.begin(self.session, tool, page, sheet.zoom, start, hit, extend=extend)

    def _hit(self, point: Point) -> Hit | None:
        sheet, selection = self.sheet_at(point[1]), self.desk.selection
        page, chosen = PageRef(self.paper, sheet.page), None
        if selection.figure and selection.figure.page_ref == page and len(selection.items) == 1:
            chosen = selection.figure.number, selection.items[0]
        figures = self.desk.workspace.figures(page)
        return hit_test(figures, sheet.on_page(point), sheet.zoom, chosen) if self.shows_boxes else None

    def _point_at(self, point: Point | None) -> None:
        hit = self._hit(point) if point and self.tool is Tool.SELECT else None
        usual = Qt.CursorShape.ArrowCursor if hit else Qt.CursorShape.CrossCursor
        self.viewport().setCursor(_RESIZE_CURSORS.get(hit.edges if hit else (), usual))
        hovered = (self.sheet_at(point[1]).page, hit) if point and hit else None
        if hovered != self._hovered:
            self._hovered = hovered
            self.refresh()


def _bond_length(figure: Figure) -> float:
    drawings = (item.structure.drawing for item in figure.items if item.structure and item.structure.drawing)
    return next((bond_length(drawing, 1) for drawing in drawings if drawing.bonds), 10.0)
