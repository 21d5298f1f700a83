"""Someone at the window, with a mouse and a keyboard."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QPushButton

from rxnlens.desktop.cards.rows import Card, Heading
from rxnlens.desktop.cards.spots import Part, spots_of
from rxnlens.engine.editing.refs import PageRef
from rxnlens.engine.editing.sketching import ends

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


class User:
    """A place is a widget and a point in it."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.desk = qtbot, window, window.session.desk
        self.cards, self.inspector = window.review.list, window.inspector
        self._answers = []
        self._watch = QTimer(window, interval=5)
        self._watch.timeout.connect(self._answer_dialog)

    def wait(self, until=None):
        self.qtbot.waitUntil(lambda: bool(until()) if until else self.window.session.is_idle, timeout=60_000)
        QApplication.processEvents()

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self._focus(), combination.key(), combination.keyboardModifiers())
            QApplication.processEvents()

    def type(self, text):
        for letter in text:
            QTest.keyClick(self._focus(), letter)

    def click(self, place, modifier=PLAIN):
        widget, point = place if isinstance(place, tuple) else (place, QPoint(10, place.height() // 2))
        assert widget.isVisible() and widget.rect().contains(point)
        QTest.mouseClick(widget, LEFT, modifier, point)
        QApplication.processEvents()

    def drag(self, start, end, modifier=PLAIN):
        (widget, first), (_, last) = start, end
        QTest.mousePress(widget, LEFT, modifier, first)
        for point in ((first + last) / 2, last):
            QTest.mouseMove(widget, point)
            widget.repaint()
        QTest.mouseRelease(widget, LEFT, modifier, last)
        QApplication.processEvents()

    def wheel(self, place, notches, modifier=PLAIN):
        widget, point = place
        turn = QPoint(0, 120 * notches), Qt.MouseButton.NoButton, modifier, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(widget, QWheelEvent(QPointF(point), QPointF(point), QPoint(), *turn))

    def drop(self, *paths):
        content = QMimeData()
        content.setUrls([QUrl.fromLocalFile(path) for path in paths])
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(QPointF(400, 300), Qt.DropAction.CopyAction, content, LEFT, PLAIN)
            QApplication.sendEvent(self.window, event)
            assert event.isAccepted()

    def choose(self, name):
        """From a menu, for a command that has no key."""
        action = self.window.menus.actions[name]
        assert action.isEnabled()
        action.trigger()

    def will_answer(self, *answers):
        """The next dialogs, in turn: a button's text, a path for a file dialog, or a function of the dialog."""
        self._answers += answers
        self._watch.start()

    def button(self, text, within=None):
        buttons = (within or self.window).findChildren(QPushButton)
        return next(each for each in buttons if each.text().startswith(text) and each.isVisible())

    def figure(self, page=1):
        return self.desk.workspace.figures(PageRef(self.desk.page.paper, page))[0]

    def roles(self, page=1):
        return [(each.reactants, each.conditions, each.products) for each in self.figure(page).reactions]

    def listed(self):
        return [(row.entry.figure.page, row.entry.reaction.id) for row in self.cards.rows if isinstance(row, Card)]

    def current(self):
        return self.desk.entry and (self.desk.entry.figure.page, self.desk.entry.reaction.id)

    def on_page(self, x, y, page=1):
        pages = self.window.pages
        return pages.viewport(), QPointF(*pages.sheet(page).shown_point((x, y))).toPoint()

    def on_box(self, item_id, page=1):
        return self.on_page(*self.figure(page).item(item_id).box.centre, page)

    def on_thumbnail(self, page):
        strip = self.window.thumbnails
        return strip.viewport(), strip.place_of(
            strip.rows.index(PageRef(self.desk.page.paper, page))
        ).center().toPoint()

    def on_row(self, row, part=Part.FRAME, item=None, role=None):
        """`row` counts the rows that are not headings."""
        index = [index for index, each in enumerate(self.cards.rows) if not isinstance(each, Heading)][row]
        self.cards.bring_into_view(index)
        spots = spots_of(self.cards.rows[index], self.cards.place_of(index))
        spot = next(
            s for s in spots if s.part is part and item in (None, s.item and s.item.id) and role in (None, s.role)
        )
        point = spot.place.topLeft() + QPointF(220, 10) if part is Part.FRAME else spot.place.center()
        return self.cards.viewport(), point.toPoint()

    def on_atom(self, index):
        atom = self._sketch().strokes().drawing.atoms[index]
        return self._sketch(), QPointF(atom.x, atom.y).toPoint()

    def on_bond(self, index):
        drawing = self._sketch().strokes().drawing
        begin, end = ends(drawing, drawing.bonds[index])
        return self._sketch(), ((QPointF(*begin) + QPointF(*end)) / 2).toPoint()

    def _sketch(self):
        return self.inspector.reading if self.inspector.reading.isVisible() else self.inspector.printed

    def _focus(self):
        if not QApplication.activeModalWidget() and not self.window.isActiveWindow():
            self.window.activateWindow()  # offscreen, no window manager does this after a dialog
            QApplication.processEvents()
        return QApplication.focusWidget() or self.window

    def _answer_dialog(self):
        dialog = QApplication.activeModalWidget()
        if dialog is None or not self._answers:
            return
        answer = self._answers.pop(0)
        try:
            if isinstance(dialog, QFileDialog):
                dialog.findChild(object, "fileNameEdit").setText(str(answer))
                dialog.accept()
            elif text := answer(dialog) if callable(answer) else answer:
                QTest.mouseClick(self.button(text, dialog), LEFT)
        except Exception:
            dialog.reject()  # or the test would wait on it for ever
            raise
