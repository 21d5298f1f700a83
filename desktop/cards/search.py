"""The bar that filters the list."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from rxnlens.desktop.look.widgets import Label, column, row
from rxnlens.desktop.state.session import Session
from rxnlens.engine.editing.filters import Filter, Show
from rxnlens.engine.errors import RxnlensError

_PROMPTS = {"Text": "Find a reagent, label or caption", "Substructure": "SMILES or SMARTS"}


class SearchBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._desk = session, session.desk
        self.status, self.mode, self.field = QComboBox(), QComboBox(), QLineEdit()
        self.complaint = Label(kind="error", wrap=True)
        self.status.addItems(list(Show))
        self.status.setAccessibleName("Status")
        self.mode.addItems(list(_PROMPTS))
        self.mode.setAccessibleName("Search by")
        self.field.setClearButtonEnabled(True)
        self.field.setAccessibleName("Search")
        self.setLayout(column(row(self.status, self.field, self.mode), self.complaint, margin=8))
        self._query = ""  # the substructure that `_searched` and `_hits` are about
        self._searched = self._hits = frozenset[str]()
        self._pause = QTimer(self, singleShot=True, interval=150)
        self._pause.timeout.connect(self._apply)
        self.field.textChanged.connect(lambda: self._pause.start())
        self.field.returnPressed.connect(self._apply)
        self.status.currentIndexChanged.connect(self._apply)
        self.mode.currentIndexChanged.connect(self._apply)
        self._desk.changed.connect(self._search_new)
        self._apply()

    def begin(self) -> None:
        self.field.setFocus()
        self.field.selectAll()

    def _apply(self) -> None:
        self._pause.stop()
        self.field.setPlaceholderText(_PROMPTS[self.mode.currentText()])
        text, show = self.field.text().strip(), Show(self.status.currentText())
        query = text if self.mode.currentText() == "Substructure" else ""
        if query != self._query or not query:
            self._query, self._searched, self._hits = query, frozenset(), frozenset()
            self.complaint.hide()
        self._desk.set_filter(replace(self._desk.filter, show=show, words="") if query else Filter(show, text))
        self._search_new()

    def _search_new(self) -> None:
        """Each structure is searched once, so an edit costs only its own molecule."""
        if not (query := self._query):
            return
        every: set[str] = set()
        for section in self._desk.listing.sections():
            every.update(*(entry.smiles for entry in section.entries))
            every.update(item.structure.smiles for item in section.loose if item.structure)
        new = frozenset(every - self._searched)
        self._searched |= new

        def done(hits: frozenset[str]) -> None:
            if query == self._query:
                self._hits |= hits
                self._desk.set_filter(replace(self._desk.filter, hits=self._hits))

        def failed(error: RxnlensError) -> None:
            done(frozenset())
            if query == self._query:
                self.complaint.say(str(error), "error")
                self.complaint.show()

        if new:
            self._session.interpreter.search(query, new, done, failed)
