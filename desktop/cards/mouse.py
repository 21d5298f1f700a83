"""The mouse on the list: clicks, dragging a box to another role, and dragging out of the window."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent, QPainter, QPixmap
from PySide6.QtWidgets import QApplication, QToolTip

from rxnlens.desktop.cards.rows import Card, Row, VariantRow
from rxnlens.desktop.cards.spots import Part, Spot, spots_of
from rxnlens.desktop.cards.view import CardList, selection_of
from rxnlens.desktop.look.depictions import Depictions
from rxnlens.desktop.look.widgets import tooltip
from rxnlens.desktop.state.session import Session
from rxnlens.engine.document import Status

_VERDICTS = {Part.ACCEPT: Status.ACCEPTED, Part.REJECT: Status.REJECTED}
_TIPS = {Part.ACCEPT: "Accept (A)", Part.REJECT: "Reject (X)", Part.DELETE: "Delete this variant and its boxes"}


def _toggled(status: Status | None, button: Part) -> Status:
    """A second click takes a verdict back."""
    return Status.UNREVIEWED if status is _VERDICTS[button] else _VERDICTS[button]


@dataclass
class _Grip:
    row: Row
    spot: Spot
    start: QPointF
    now: QPointF
    picture: QPixmap | None = None  # once it is a drag


class ReactionList(CardList):
    menu_wanted = Signal(QPoint)
    dragged_out = Signal(QPixmap)  # the selection has left the list
    activated = Signal()

    def __init__(self, session: Session, depictions: Depictions) -> None:
        super().__init__(session, depictions)
        self._grip: _Grip | None = None
        self.viewport().setMouseTracking(True)

    def under(self, point: QPointF, *, zones: bool = False) -> tuple[Row | None, Spot | None]:
        index = self.index_at(point.y())
        if index is None:
            return None, None
        spots = spots_of(self.rows[index], self.place_of(index))
        fitting = (spot for spot in reversed(spots) if (spot.part is Part.ZONE) == zones and spot.place.contains(point))
        return self.rows[index], next(fitting, None)

    def paint_rows(self, painter: QPainter, rows: range) -> None:
        super().paint_rows(painter, rows)
        if (grip := self._grip) and grip.picture:
            painter.setOpacity(0.6)
            painter.drawPixmap(grip.spot.place.topLeft() + grip.now - grip.start, grip.picture)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row, spot = self.under(event.position())
        if row is None or event.button() != Qt.MouseButton.LeftButton:
            return
        self.is_pressed = True
        is_shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if isinstance(row, Card) and spot and spot.part in _VERDICTS:
            self.session.review.set_status([row.entry.ref], _toggled(row.status, spot.part))
        elif isinstance(row, VariantRow) and spot and spot.part in _VERDICTS:
            status = _toggled(row.entry.judged.get(row.index), spot.part)
            self.session.review.set_variant_status(row.entry.ref, row.index, status)
        elif isinstance(row, VariantRow) and spot and spot.part is Part.DELETE:
            self.session.corrections.delete_variant(row.entry.ref, row.index)
        elif isinstance(row, Card) and spot and spot.part is Part.FOLD:
            self.fold(row.entry)
        elif isinstance(row, Card) and (is_shifted or event.modifiers() & Qt.KeyboardModifier.ControlModifier):
            self.extend_to(row.entry, through=is_shifted)
        else:
            self.desk.select(selection_of(row, spot), reveal=True)
            self._grip = _Grip(row, spot, event.position(), event.position()) if spot else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        grip, point = self._grip, event.position()
        if grip is None:
            spot = self.under(point)[1]
            self._light(spot if spot and (spot.item or spot.finding or spot.part in (*_TIPS, Part.FOLD)) else None)
            return
        grip.now = point
        if not grip.picture and (point - grip.start).manhattanLength() >= QApplication.startDragDistance():
            place = grip.spot.place if grip.spot.item else spots_of(grip.row, self._place_at(grip.start))[0].place
            grip.spot = Spot(grip.spot.part, place, grip.spot.item)
            grip.picture = self.viewport().grab(place.toRect())
        if grip.picture and not QRectF(self.rect()).adjusted(-20, -40, 0, 40).contains(point):
            self._let_go()
            self.dragged_out.emit(grip.picture)
        elif grip.picture:
            self._light(self._target(grip)[1])
            self.refresh()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        grip = self._grip
        self._let_go()
        if grip and grip.picture and grip.spot.item and grip.spot.item.id in self.desk.selection.items:
            card, zone = self._target(grip)
            if card and zone and zone.role:
                source = grip.row.entry.ref if isinstance(grip.row, Card) else None
                self.session.corrections.drop(grip.spot.item.id, source, card.entry.ref, zone.role)
            else:
                self.desk.said.emit("Drop it on the reactants, the arrow or the products of a reaction in its figure.")

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        spot = self.under(event.position())[1]
        if spot and spot.item and self.desk.item:
            self.activated.emit()
        else:
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        row, spot = self.under(QPointF(event.pos()))
        chosen = self.desk.selection.reactions
        if row and not (isinstance(row, Card) and row.entry.ref in chosen and len(chosen) > 1):
            self.desk.select(selection_of(row, spot), reveal=True)
        self.menu_wanted.emit(event.globalPos())

    def leaveEvent(self, event: QEvent) -> None:
        self._light(None)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self._tip(QPointF(event.pos()))), self)
            return True
        return super().viewportEvent(event)

    def _tip(self, point: QPointF) -> str:
        row, spot = self.under(point)
        if spot is None:
            return ""
        if spot.finding and isinstance(row, Card):
            return "\n".join(finding.message for finding in row.entry.open_findings[:12])
        lines = [spot.item.text if spot.item else "", spot.structure.smiles if spot.structure else ""]
        if isinstance(row, VariantRow):
            variant = row.entry.reaction.variants[row.index]
            lines += [variant.conditions, *(problem.message for problem in variant.problems)]
        return _TIPS.get(spot.part) or "\n".join(filter(None, lines))

    def _place_at(self, point: QPointF) -> QRectF:
        return self.place_of(self.index_at(point.y()) or 0)

    def _target(self, grip: _Grip) -> tuple[Card | None, Spot | None]:
        row, zone = self.under(grip.now, zones=True)
        if grip.spot.item and isinstance(row, Card) and row.entry.ref.figure == selection_of(grip.row).figure:
            return row, zone
        return None, None

    def _let_go(self) -> None:
        self._grip, self.is_pressed, self.lit = None, False, None
        self.refresh()

    def _light(self, spot: Spot | None) -> None:
        if spot != self.lit:
            self.lit = spot
            self.refresh()
