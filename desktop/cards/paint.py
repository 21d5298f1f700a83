"""Painting the rows of the list."""

import re

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter

from rxnlens.desktop.cards import rows
from rxnlens.desktop.cards.rows import Card, Heading, Row, VariantRow
from rxnlens.desktop.cards.spots import Part, Spot, spots_of
from rxnlens.desktop.look import theme
from rxnlens.desktop.look.depictions import Depictions
from rxnlens.desktop.look.icons import paint_icon
from rxnlens.desktop.look.widgets import CENTRE, RIGHT, badge, pen, rounded, sized, write, write_wrapped
from rxnlens.desktop.page.overlay import paint_arrow
from rxnlens.desktop.state.desk import Desk
from rxnlens.engine.document import Item, Kind, Role, Status, Variant
from rxnlens.engine.editing.findings import Finding, Severity, check_item
from rxnlens.engine.editing.listing import Entry
from rxnlens.export.text import counted, name_of


class RowPainter:
    def __init__(self, painter: QPainter, font: QFont, desk: Desk, depictions: Depictions) -> None:
        self.painter, self.font, self.desk, self.depictions = painter, font, desk, depictions
        self.look = theme.current()

    def paint(self, row: Row, place: QRectF, lit: Spot | None) -> None:
        """`lit` is under the pointer, or is where a dragged box would land."""
        if isinstance(row, Heading):
            self._heading(row, place.adjusted(12, 8, -6, 0))
            return
        is_rejected = isinstance(row, Card | VariantRow) and row.status is Status.REJECTED
        for spot in spots_of(row, place):
            self.painter.setOpacity(0.4 if is_rejected and spot.part not in (Part.FRAME, Part.REJECT) else 1)
            if spot == lit and spot.part is not Part.FRAME:
                colour = theme.tint(self.look.role(spot.role), 0.2) if spot.part is Part.ZONE else self.look.hover
                rounded(self.painter, spot.place, colour, None, 5)
            self._spot(row, spot)
        self.painter.setOpacity(1)

    def _spot(self, row: Card | VariantRow | rows.Molecules, spot: Spot) -> None:
        painter, place = self.painter, spot.place
        ref = row.section.ref if isinstance(row, rows.Molecules) else row.entry.ref.figure
        selection = self.desk.selection
        is_chosen = bool(spot.item and selection.figure == ref and spot.item.id in selection.items)
        if spot.part is Part.FRAME:
            if not isinstance(row, rows.Molecules):
                index = row.index if isinstance(row, VariantRow) else None
                is_chosen = row.entry.ref in selection.reactions and selection.variant == index
            rounded(painter, place, self.look.card, pen(self.look.accent, 2) if is_chosen else pen(self.look.line), 8)
            if isinstance(row, Card):
                self._header(row.entry, QRectF(place.left() + 12, place.top() + 2, place.width() - 76, rows.HEADER - 3))
            elif isinstance(row, VariantRow):
                self._variant(row, QRectF(place.left() + 10, place.top() + 3, place.width() - 100, rows.LINE))
        elif spot.part in (Part.COMPOUND, Part.TEXT):
            if is_chosen and spot.role:
                rounded(painter, place, self.look.chosen, None, 5)
            self._compound(spot) if spot.part is Part.COMPOUND else self._text(spot)
        elif spot.part is Part.PLUS:
            self._set_font(14)
            write(painter, place, "+", self.look.faint, CENTRE)
        elif spot.part is Part.ARROW:
            y = place.center().y()
            paint_arrow(painter, [(place.left(), y), (place.right(), y)], QColor(self.look.faint), 1.7)
            if isinstance(row, Card) and row.entry.reaction.failed:
                paint_icon(painter, "reject", self.look.error, QRectF(place.center().x() - 12, y - 10, 20, 20))
        elif spot.part is Part.DELETE:
            paint_icon(painter, "delete", self.look.faint, place.adjusted(4, 3, -4, -3))
        elif spot.part in (Part.ACCEPT, Part.REJECT) and not isinstance(row, rows.Molecules):
            self._verdict(row.status, spot)
        elif isinstance(row, Card):
            self._control(row, spot)

    def _verdict(self, status: Status, spot: Spot) -> None:
        is_accept = spot.part is Part.ACCEPT
        is_on = status is (Status.ACCEPTED if is_accept else Status.REJECTED)
        if is_on:
            rounded(self.painter, spot.place, self.look.good if is_accept else self.look.error, None, 5)
        colour = self.look.card if is_on else self.look.faint
        paint_icon(self.painter, spot.part.name.lower(), colour, spot.place.adjusted(4, 3, -4, -3))

    def _control(self, row: Card, spot: Spot) -> None:
        painter, place, reaction = self.painter, spot.place, row.entry.reaction
        if spot.finding:
            hidden = len(row.entry.open_findings) - rows.MOST_FINDINGS
            is_last = hidden > 0 and spot.finding is row.entry.open_findings[rows.MOST_FINDINGS - 1]
            self._line(place, "finding", spot.finding.message, self._colour(spot.finding), f"+{hidden}" * is_last)
        elif spot.part is Part.FOLD:
            text = counted(len(reaction.variants), "variant")
            self._line(place, "closed_list" if row.is_folded else "open_list", text, self.look.accent)
        elif spot.role and spot.role is not Role.CONDITION and not reaction.ids(spot.role):
            empty = place.adjusted(4, 14, -4, -14)
            rounded(painter, empty, None, pen(self.look.role(spot.role), 1, Qt.PenStyle.DashLine))
            self._set_font(11)
            hint = f"Click a box on the page and press {spot.role.name[0]}"
            write_wrapped(painter, empty.adjusted(6, 0, -6, 0), hint, self.look.faint)

    def _heading(self, row: Heading, place: QRectF) -> None:
        figure, papers = row.section.figure, self.desk.workspace.papers
        self._set_font(13, bold=True)
        used = write(self.painter, place, figure.name or f"Page {figure.page}", self.look.text)
        parts = [f"page {figure.page}"] if figure.name else []
        parts += [name_of(papers[row.section.ref.paper].source)] if len(papers) > 1 else []
        self._set_font(12)
        write(self.painter, place.adjusted(used + 8, 1, 0, 0), " · ".join(parts), self.look.faint)

    def _header(self, entry: Entry, place: QRectF) -> None:
        reaction, look = entry.reaction, self.look
        self._set_font(12, bold=True)
        used = write(self.painter, place, f"Reaction {reaction.id}", look.text)
        if reaction.status is not Status.UNREVIEWED:
            text, colour = reaction.status.title(), look.good if reaction.status is Status.ACCEPTED else look.error
        elif entry.findings:
            gravest = entry.findings[0]
            text, colour = "Incomplete" if gravest.severity is Severity.ERROR else "Check", self._colour(gravest)
        else:
            text, colour = "Sure", look.faint
        self._set_font(11)
        chip = QRectF(place.left() + used + 8, place.center().y() - 9, 0, 18)
        chip.setWidth(self.painter.fontMetrics().horizontalAdvance(text) + 14)
        rounded(self.painter, chip, theme.tint(colour, 0.14), None, 9)
        write(self.painter, chip, text, colour, CENTRE)
        is_edited = reaction.corrected or any(item.corrected or item.placed for item in entry.items)
        notes = " · ".join(filter(None, (reaction.result, "did not work" * reaction.failed, "edited" * is_edited)))
        write(self.painter, place.adjusted(chip.right() - place.left() + 8, 0, 0, 0), notes, look.faint)

    def _variant(self, row: VariantRow, place: QRectF) -> None:
        variant = row.entry.reaction.variants[row.index]
        self._set_font(12, bold=True)
        used = write(self.painter, place.adjusted(0, 0, -160, 0), variant.label or f"#{row.index + 1}", self.look.text)
        self._set_font(12)
        taken = write(
            self.painter, place, outcome(variant), self.look.error if variant.failed else self.look.text, RIGHT
        )
        rest = place.adjusted(used + 8, 0, -taken - 8, 0)
        if finding := next((each for each in row.entry.open_findings if each.variant == row.index), None):
            self._line(rest, "finding", finding.message.partition(": ")[2], self.look.warning)
        else:
            write(self.painter, rest, variant.conditions, self.look.faint)

    def _compound(self, spot: Spot) -> None:
        item, place = spot.item, spot.place
        if spot.structure and spot.structure.smiles:
            self.depictions.paint(self.painter, place.adjusted(1, 1, -1, -14 if item else -1), spot.structure)
        else:
            is_text = item and item.kind is not Kind.MOLECULE and not item.unread
            words = item.text if item and is_text else "reading…" if item and item.unread else "not readable"
            self._set_font(12)
            write_wrapped(
                self.painter, place.adjusted(2, 2, -2, -14), words, self.look.text if is_text else self.look.faint
            )
        if item:
            name = f"({item.label})" if item.label else item.text if spot.structure and spot.structure.smiles else ""
            self._set_font(11, bold=True)
            width = min(self.painter.fontMetrics().horizontalAdvance(name) + 20, place.width())
            number = self._number(item, spot.role, QPointF(place.center().x() - width / 2, place.bottom() - 15))
            self._set_font(11, bold=True)
            write(self.painter, QRectF(number.topRight() + QPointF(3, 0), place.bottomRight()), name, self.look.text)

    def _text(self, spot: Spot) -> None:
        if item := spot.item:
            number = self._number(item, spot.role, spot.place.topLeft() + QPointF(6, 2.5))
            self._set_font(12)
            rest = spot.place.adjusted(number.width() + 12, 0, -4, 0)
            write(
                self.painter,
                rest,
                "reading…" if item.unread else re.sub(r"(?<![,;])\n", " · ", item.text),
                self.look.text,
            )

    def _number(self, item: Item, role: Role | None, corner: QPointF) -> QRectF:
        self._set_font(10, bold=True)
        is_doubtful = role is None and next(check_item(item), None)
        text = f"{item.id} ?" if is_doubtful else str(item.id)
        return badge(
            self.painter, corner, text, self.look.warning if is_doubtful else self.look.role(role), self.look.card
        )

    def _line(self, place: QRectF, icon: str, text: str, colour: str, note: str = "") -> None:
        paint_icon(self.painter, icon, colour, QRectF(place.left() + 6, place.center().y() - 7, 14, 14))
        self._set_font(12)
        taken = write(self.painter, place.adjusted(0, 0, -4, 0), note, self.look.faint, RIGHT)
        write(self.painter, place.adjusted(26, 0, -taken - 8, 0), text, colour)

    def _colour(self, finding: Finding) -> str:
        return self.look.error if finding.severity is Severity.ERROR else self.look.warning

    def _set_font(self, pixels: int, *, bold: bool = False) -> None:
        self.painter.setFont(sized(self.font, pixels, bold=bold))


def outcome(variant: Variant) -> str:
    parts = ["did not work"] if variant.failed else []
    parts += [f"{variant.yield_percent:g} %"] if variant.yield_percent is not None else []
    parts += [f"{variant.ee_percent:g} % ee"] if variant.ee_percent is not None else []
    parts += [f"{variant.dr} dr"] if variant.dr else []
    return " · ".join(parts)
