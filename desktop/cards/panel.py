"""The right-hand side: the filter, the list, and the buttons of the review."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QWidget

from rxnlens.desktop.cards.mouse import ReactionList
from rxnlens.desktop.cards.search import SearchBar
from rxnlens.desktop.look.depictions import Depictions
from rxnlens.desktop.look.widgets import STRETCH, Line, button, column, panel, row
from rxnlens.desktop.state.session import Session
from rxnlens.engine.document import Status
from rxnlens.engine.editing import queue
from rxnlens.export.text import counted


class ReviewPanel(QWidget):
    def __init__(self, session: Session, depictions: Depictions) -> None:
        super().__init__()
        self._desk, review = session.desk, session.review
        self.search, self.list = SearchBar(session), ReactionList(session, depictions)
        self.tally, self.progress = Line(), QProgressBar(textVisible=False)
        self.accept = button("Accept  (A)", lambda: review.judge(Status.ACCEPTED), "primary")
        self.reject = button("Reject  (X)", lambda: review.judge(Status.REJECTED))
        self.next = button("Next  (N)", review.step)
        self.accept_sure = button("", review.accept_sure, "link")
        self.accept_sure.setToolTip("Accept every listed reaction that has no finding")
        self.progress.setFixedWidth(90)
        buttons = row(self.accept, self.reject, self.next, STRETCH, self.accept_sure)
        footer = panel(column(row(self.tally, self.progress), buttons, margin=8), "footer")
        footer.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setLayout(column(self.search, self.list, footer, spacing=0))
        self.search.field.returnPressed.connect(self.list.setFocus)
        self.search.status.activated.connect(lambda: self.list.setFocus())
        self._desk.revealed.connect(self.list.setFocus)  # so that the arrow keys go on from there
        self._desk.changed.connect(self._count)
        self._desk.filtered.connect(self._count)
        self._desk.selected.connect(self._enable)
        self._count()

    def _count(self) -> None:
        every = self._desk.listing.entries()
        shown = list(filter(self._desk.filter.passes, every))
        waiting, sure = len(queue.waiting(every)), len(queue.sure(shown))
        parts = [counted(len(every), "reaction")]
        parts += [f"{len(shown):,} shown"] if len(shown) != len(every) else []
        parts += [f"{waiting:,} to review" if waiting else "all reviewed"] if every else []
        self.tally.say(" · ".join(parts), "good" if every and not waiting else "faint")
        self.progress.setRange(0, len(every) or 1)
        self.progress.setValue(len(every) - waiting)
        self.next.setEnabled(bool(queue.waiting(shown)))
        self.accept_sure.setText(f"Accept {sure:,} sure")
        self.accept_sure.setVisible(sure > 0)
        self._enable()

    def _enable(self) -> None:
        for each in (self.accept, self.reject):
            each.setEnabled(bool(self._desk.selection.reactions))
