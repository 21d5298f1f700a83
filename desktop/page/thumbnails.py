"""Small pictures of every page of every paper, with the number of reactions on each."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip

from rxnlens.desktop.look import theme
from rxnlens.desktop.look.column import Column
from rxnlens.desktop.look.widgets import CENTRE, badge, pen, rounded, sized, tooltip, write
from rxnlens.desktop.state.pictures import THUMBNAIL, Tile
from rxnlens.desktop.state.session import Session
from rxnlens.engine.editing import queue
from rxnlens.engine.editing.refs import PageRef
from rxnlens.engine.editing.workspace import Change
from rxnlens.engine.geometry import Box
from rxnlens.export.text import name_of

WIDTH, MOST_HEIGHT, CAPTION, HEADING = 92, 130, 26, 28


class Thumbnails(Column):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.desk = session, session.desk
        self.rows: list[PageRef] = []  # page 0 is a paper's heading
        self.setAccessibleName("Page thumbnails")
        self.setFixedWidth(WIDTH + 44)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.desk.changed.connect(self._follow)
        self.desk.viewed.connect(self._show_current)
        session.pictures.arrived.connect(self.refresh)
        session.reader.progressed.connect(self.refresh)

    def counts(self, page: PageRef) -> tuple[int, int]:
        """Its reactions, and those of them still to review."""
        entries = [entry for section in self.desk.listing.on_page(page) for entry in section.entries]
        return len(entries), len(queue.waiting(entries))

    def paint_rows(self, painter: QPainter, rows: range) -> None:
        wanted = []
        for index in rows:
            page, place = self.rows[index], self.place_of(index)
            if page.page:
                wanted.append(self._paint_page(painter, page, place))
            else:
                painter.setFont(sized(self.font(), 12, bold=True))
                name = name_of(self.desk.workspace.papers[page.paper].source)
                write(painter, place.adjusted(10, 4, -2, 0), name, theme.current().text)
        self.session.pictures.want(THUMBNAIL, wanted)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self.index_at(event.position().y())) is not None:
            self.desk.turn_to(PageRef(self.rows[index].paper, max(self.rows[index].page, 1)))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (index := self.index_at(event.pos().y())) is not None:
            document = self.desk.workspace.papers[self.rows[index].paper]
            lines = filter(None, (name_of(document.source), document.title, document.doi))
            QToolTip.showText(event.globalPos(), tooltip("\n".join(lines)), self)
            return True
        return super().viewportEvent(event)

    def _paint_page(self, painter: QPainter, page: PageRef, place: QRectF) -> Tile:
        look, (scale, whole) = theme.current(), self._fit(page)
        width, height = whole.width * scale, whole.height * scale
        sheet = QRectF(round(place.center().x() - width / 2 + 3), place.top() + 4, width, height)
        is_current = page == self.desk.page
        painter.fillRect(sheet, Qt.GlobalColor.white)
        tile = Tile(page, scale * self.devicePixelRatioF(), whole)
        painter.save()
        painter.translate(sheet.topLeft())
        painter.scale(scale, scale)
        self.session.pictures.paint(painter, tile)
        painter.restore()
        edge = pen(look.accent, 2) if is_current else pen(look.line)
        rounded(painter, sheet.adjusted(-0.5, -0.5, 0.5, 0.5), None, edge, 2)

        is_unread = page.page in self.desk.workspace.papers[page.paper].unread_pages
        state = " · reading…" if page == self.session.reader.reading else " · not read" if is_unread else ""
        painter.setFont(sized(self.font(), 11, bold=is_current))
        caption = QRectF(place.left() + 6, sheet.bottom() + 2, place.width() - 6, 17)
        write(painter, caption, f"{page.page}{state}", look.text if is_current else look.faint, CENTRE)
        total, waiting = self.counts(page)
        if total:
            painter.setFont(sized(self.font(), 11, bold=True))
            text = str(total) if waiting else f"✓ {total}"
            corner = QPointF(
                sheet.right() - max(painter.fontMetrics().horizontalAdvance(text) + 7, 14) + 4, sheet.top() + 4
            )
            badge(painter, corner, text, theme.PAPER.accent if waiting else theme.PAPER.good, "white")
        return tile

    def _fit(self, page: PageRef) -> tuple[float, Box]:
        width, height = self.session.library.papers[page.paper].sizes[page.page - 1]
        return min(WIDTH / width, MOST_HEIGHT / height), Box(0, 0, width, height)

    def _height(self, page: PageRef) -> int:
        if not page.page:
            return HEADING
        scale, whole = self._fit(page)
        return round(whole.height * scale) + CAPTION

    def _follow(self, change: Change) -> None:
        if change.papers:
            papers = self.session.library.papers
            self.rows = [
                PageRef(paper, page)
                for paper in self.desk.workspace.papers
                for page in range(len(papers[paper].sizes) + 1)
            ]
            self.set_heights(map(self._height, self.rows))
        self.refresh()

    def _show_current(self) -> None:
        if self.desk.page in self.rows:
            self.bring_into_view(self.rows.index(self.desk.page), above=HEADING)
        self.refresh()
