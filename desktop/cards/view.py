"""The list of reactions: which rows it has, and what is selected in it."""

from dataclasses import replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter

from rxnlens.desktop.cards.paint import RowPainter
from rxnlens.desktop.cards.rows import Card, Heading, Molecules, Row, VariantRow, rows_of
from rxnlens.desktop.cards.spots import Spot
from rxnlens.desktop.look import theme
from rxnlens.desktop.look.column import Column
from rxnlens.desktop.look.depictions import Depictions
from rxnlens.desktop.look.widgets import write_wrapped
from rxnlens.desktop.state.session import Session
from rxnlens.engine.editing.filters import Filter
from rxnlens.engine.editing.listing import Entry, Section
from rxnlens.engine.editing.refs import ReactionRef
from rxnlens.engine.editing.selection import Selection

ABOVE = 30  # pixels kept over a row that is brought into view, where its heading may be


class CardList(Column):
    def __init__(self, session: Session, depictions: Depictions) -> None:
        super().__init__()
        self.session, self.desk, self.depictions = session, session.desk, depictions
        self.rows: list[Row] = []
        self.lit: Spot | None = None
        self.is_pressed = False  # rows must not move under a mouse button that is down
        self._by_section: dict[Section, list[Row]] = {}
        self._folded: set[ReactionRef] = set()
        self.setAccessibleName("Reactions")
        self.desk.changed.connect(self._rebuild)
        self.desk.filtered.connect(self._start_over)
        self.desk.selected.connect(self._show_selection)
        self.desk.viewed.connect(self._follow_page)
        session.reader.progressed.connect(self._refresh_if_empty)
        depictions.ready.connect(self.refresh)

    def fold(self, entry: Entry) -> None:
        self._folded ^= {entry.ref}
        self._start_over()

    def extend_to(self, entry: Entry, *, through: bool) -> None:
        """Adds or removes one reaction, or adds all the way `through` to it."""
        chosen = self.desk.selection.reactions
        refs = [row.entry.ref for row in self.rows if isinstance(row, Card)]
        if through and chosen and chosen[0] in refs:
            start, end = refs.index(chosen[0]), refs.index(entry.ref)
            chosen = tuple(refs[start : end + 1] if start <= end else refs[end : start + 1][::-1])
        else:
            chosen = tuple(ref for ref in (*chosen, entry.ref) if ref != entry.ref or ref not in chosen)
        self.desk.select(Selection(chosen[-1].figure, chosen) if chosen else Selection(), reveal=True)

    def select_all(self) -> None:
        if refs := tuple(row.entry.ref for row in self.rows if isinstance(row, Card))[::-1]:
            self.desk.select(Selection(refs[-1].figure, refs))

    def index_of_selection(self) -> int | None:
        selection = self.desk.selection
        variant = None if selection.reaction in self._folded else selection.variant
        key = selection.reaction if variant is None else (selection.reaction, variant)
        found = None
        for index, row in enumerate(self.rows):
            if isinstance(row, Molecules):
                if row.section.ref == selection.figure and any(item.id in selection.items for item in row.items):
                    return index if found is None else found
            elif row.key == key:
                found = index
        return found

    def paint_rows(self, painter: QPainter, rows: range) -> None:
        row_painter = RowPainter(painter, self.font(), self.desk, self.depictions)
        for index in rows:
            row_painter.paint(self.rows[index], self.place_of(index), self.lit)
        if not self.rows:
            place = QRectF(self.viewport().rect()).adjusted(40, 0, -40, -80)
            write_wrapped(painter, place, self.why_empty(), theme.current().faint)

    def why_empty(self) -> str:
        if self.desk.filter != Filter():
            return "No reaction passes the filter."
        if self.session.reader.reading or self.session.library.opening:
            return "Reading…\nReactions appear here as they are found."
        return "No reaction was found.\nDrag over a scheme on the page to read just that region."

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}.get(Qt.Key(event.key()))
        side = {Qt.Key.Key_Right: 1, Qt.Key.Key_Left: -1}.get(Qt.Key(event.key()))
        if step:
            self._step(step)
        elif side:
            self.session.review.step_box(side)
        else:
            super().keyPressEvent(event)

    def _step(self, step: int) -> None:
        here = self.index_of_selection()
        index = self.visible().start if here is None else here + step
        while 0 <= index < len(self.rows) and isinstance(self.rows[index], Heading):
            index += step if here is not None else 1
        if 0 <= index < len(self.rows):
            self.desk.select(selection_of(self.rows[index]), reveal=True)

    def _start_over(self) -> None:
        self._by_section = {}
        self._rebuild()

    def _rebuild(self) -> None:
        """The row at the top stays in place while results stream in above it."""
        anchors = [(self.rows[index].key, self.place_of(index).top()) for index in self.visible()]
        was_at_top = self.verticalScrollBar().value() == 0 and not self.desk.selection.figure
        known, wanted = self._by_section, self.desk.filter
        self._by_section = {
            section: known[section] if section in known else rows_of(section, wanted, self._folded)
            for section in self.desk.listing.sections()
        }
        self.rows, self.lit = [row for rows in self._by_section.values() for row in rows], None
        self.set_heights(row.height for row in self.rows)
        if anchors and not was_at_top:
            places = {row.key: index for index, row in enumerate(self.rows)}
            if anchor := next((anchor for anchor in anchors if anchor[0] in places), None):
                self.put_at(places[anchor[0]], anchor[1])

    def _show_selection(self) -> None:
        index = self.index_of_selection()
        if index is not None and not self.is_pressed:
            self.bring_into_view(index, ABOVE)
        self.refresh()

    def _follow_page(self) -> None:
        """Scrolling the paper scrolls the list too, unless it shows something of that page already."""
        page, selection = self.desk.page, self.desk.selection
        if selection.figure and selection.figure.page_ref == page:
            return
        pages = [selection_of(self.rows[index]).figure for index in self.visible()]
        if not any(ref and ref.page_ref == page for ref in pages[:2]):
            headings = (
                i for i, row in enumerate(self.rows) if isinstance(row, Heading) and row.section.ref.page_ref == page
            )
            if (index := next(headings, None)) is not None:
                self.put_at(index, 0)

    def _refresh_if_empty(self) -> None:
        if not self.rows:
            self.refresh()


def selection_of(row: Row, spot: Spot | None = None) -> Selection:
    """What a click on that spot of the row selects."""
    items = (spot.item.id,) if spot and spot.item else ()
    if isinstance(row, Heading):
        return Selection(row.section.ref)
    if isinstance(row, Molecules):
        return Selection(row.section.ref, items=items or (row.items[0].id,))
    if isinstance(row, VariantRow):
        return Selection.of_variant(row.entry, row.index)
    chosen = Selection.of(row.entry, spot.finding if spot else None)
    return replace(chosen, items=items) if items else chosen
