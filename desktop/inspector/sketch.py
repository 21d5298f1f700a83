"""Correcting a molecule on its drawing."""

from functools import partial

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu

from rxnlens.desktop.inspector.drawing_pane import DrawingPane, Target
from rxnlens.desktop.look.widgets import pen
from rxnlens.desktop.page.scroller import point_of
from rxnlens.desktop.state.pictures import Pictures
from rxnlens.engine.drawing import BondKind
from rxnlens.engine.editing import sketching
from rxnlens.engine.geometry import Point

_BOND_KEYS = {"1": BondKind.SINGLE, "2": BondKind.DOUBLE, "3": BondKind.TRIPLE, "w": BondKind.WEDGE, "h": BondKind.HASH}
_DELETE = Qt.Key.Key_Delete, Qt.Key.Key_Backspace
_ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter
_COMMAND = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier


class LabelField(QLineEdit):
    """Opens over an atom. Enter or a click elsewhere takes the label, and Escape drops it."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            if event.type() == QEvent.Type.KeyPress:
                self.setModified(False)
                self.editingFinished.emit()
            event.accept()
            return True
        return super().event(event)


class Sketch(DrawingPane):
    edited = Signal(str, object)  # the edit's name, and the new drawing

    def __init__(self, pictures: Pictures, caption: str, *, shows_crop: bool) -> None:
        super().__init__(pictures, caption, shows_crop=shows_crop)
        self.field = LabelField(self)
        self.field.hide()
        self.field.editingFinished.connect(self.take_label)
        self._labelled: int | Point | None = None
        self._stroke: tuple[QPointF, QPointF] | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def paint_content(self, painter: QPainter) -> None:
        super().paint_content(painter)
        if self._stroke and self._is_drag():
            painter.setPen(pen(self.look().accent, 2))
            painter.drawLine(*self._stroke)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._stroke = event.position(), event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._stroke = self._stroke and (self._stroke[0], event.position())
        self.hovered = self.target_at(event.position())
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._stroke:
            return
        (start, end), is_drag, self._stroke = self._stroke, self._is_drag(), None
        self.chosen = target = Target() if is_drag else self.target_at(start)
        if is_drag and self.room.contains(end):
            self.edited.emit("Add Bond", sketching.add_bond(self.drawing, self._place(start), self._place(end)))
        elif target.bond is not None:
            is_shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            cycle = sketching.cycle_wedge if is_shifted else sketching.cycle_order
            self.edited.emit("Change Bond", cycle(self.drawing, target.bond))
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.target_at(event.position()).bond is None:
            self._ask_label(self._place(event.position()))
        else:
            self.mousePressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered = Target()
        self.update()

    def event(self, event: QEvent) -> bool:
        """While an atom or a bond is chosen, its keys go ahead of the window's one-letter shortcuts."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and self._takes(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        (atom, bond), text = self.chosen, event.text()
        if not self._takes(event):
            super().keyPressEvent(event)
        elif event.key() in _DELETE:
            self._delete(self.chosen)
        elif event.key() == Qt.Key.Key_Escape:
            self.chosen = Target()
            self.update()
        elif bond is not None:
            self._set_bond(bond, _BOND_KEYS[text.lower()])
        elif atom is not None and text in ("+", "-"):
            self._set_charge(atom, self.drawing.atoms[atom].charge + int(f"{text}1"))
        elif atom is not None:
            self._ask_label(atom, "" if event.key() in _ENTER else text)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.chosen = atom, bond = self.target_at(QPointF(event.pos()))
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if bond is not None:
            for kind in BondKind:
                menu.addAction(kind.title(), partial(self._set_bond, bond, kind))
        else:
            text = "Add Atom or Group…" if atom is None else "Change Label…"
            menu.addAction(text, partial(self._ask_label, self._place(QPointF(event.pos()))))
        if atom is not None:
            for name, charge in (("Positive", 1), ("Neutral", 0), ("Negative", -1)):
                menu.addAction(name, partial(self._set_charge, atom, charge))
        if self.chosen != Target():
            menu.addSeparator()
            menu.addAction("Delete", partial(self._delete, self.chosen))
        menu.popup(event.globalPos())

    def take_label(self) -> None:
        place, self._labelled, label = self._labelled, None, self.field.text().strip()
        if place is None:
            return
        if self.field.hasFocus():
            self.setFocus()
        self.field.hide()
        self.chosen = Target()
        if not self.field.isModified():
            return
        if not isinstance(place, int):
            self.edited.emit("Add Atom", sketching.add_atom(self.drawing, place, label) if label else self.drawing)
        elif place < len(self.drawing.atoms):
            self.edited.emit("Change Atom", sketching.set_label(self.drawing, place, label))

    def _takes(self, event: QKeyEvent) -> bool:
        (atom, bond), text = self.chosen, event.text()
        if self.chosen == Target() or event.modifiers() & _COMMAND or self._labelled is not None:
            return False
        if event.key() in (*_DELETE, Qt.Key.Key_Escape):
            return True
        is_letter = bool(text.strip()) and text.isprintable()
        return (atom is not None and (is_letter or event.key() in _ENTER)) or (
            bond is not None and text.lower() in _BOND_KEYS
        )

    def _is_drag(self) -> bool:
        stroke = self._stroke
        return bool(stroke and (stroke[1] - stroke[0]).manhattanLength() >= QApplication.startDragDistance())

    def _place(self, position: QPointF) -> int | Point:
        atom = self.target_at(position).atom
        return self.sheet.on_page(point_of(position)) if atom is None else atom

    def _ask_label(self, place: int | Point, first: str = "") -> None:
        atom = self.drawing.atoms[place] if isinstance(place, int) else None
        x, y = self.sheet.shown_point((atom.x, atom.y) if atom else place)  # type: ignore[arg-type]
        self._labelled = place
        self.field.setText(sketching.printed(atom) if atom else "")
        self.field.selectAll()
        if first:
            self.field.insert(first)
        self.field.setGeometry(
            min(max(int(x) - 16, 0), self.width() - 96), min(max(int(y) - 13, 0), self.height() - 26), 96, 26
        )
        self.field.show()
        self.field.setFocus()

    def _set_bond(self, index: int, kind: BondKind) -> None:
        """Choosing a bond's own kind again turns it round."""
        changed = sketching.set_bond(self.drawing, index, kind, turn=self.drawing.bonds[index].kind is kind)
        self.edited.emit("Change Bond", changed)

    def _set_charge(self, index: int, charge: int) -> None:
        self.edited.emit("Change Charge", sketching.set_charge(self.drawing, index, charge))

    def _delete(self, target: Target) -> None:
        drawing = self.drawing
        if target.atom is not None:
            self.edited.emit("Delete Atom", sketching.delete_atom(drawing, target.atom))
        elif target.bond is not None:
            self.edited.emit("Delete Bond", sketching.delete_bond(drawing, target.bond))
