"""What all parts of the window share: the papers, the selection, the filter and the page in view."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, Signal

from rxnlens.engine.document import Figure, Item
from rxnlens.engine.editing.filters import Filter
from rxnlens.engine.editing.listing import Entry, Listing
from rxnlens.engine.editing.refs import FigureRef, PageRef
from rxnlens.engine.editing.selection import Selection
from rxnlens.engine.editing.workspace import Change, Workspace
from rxnlens.engine.errors import RxnlensError


class Desk(QObject):
    changed = Signal(object)  # the workspace's `Change`
    selected = Signal()
    revealed = Signal()  # the selection was made away from the page, which should now show it
    filtered = Signal()
    viewed = Signal()  # another page is in view
    turned = Signal()  # and it was not reached by scrolling
    said = Signal(str)  # a passing remark
    failed = Signal(str)  # something that the user must not miss

    def __init__(self) -> None:
        super().__init__()
        self.workspace = Workspace()
        self.listing = Listing(self.workspace)
        self.selection = Selection()
        self.filter = Filter()
        self.page: PageRef | None = None
        self.workspace.listeners.append(self._follow)

    @property
    def figure(self) -> Figure | None:
        return self.workspace.figure(self.selection.figure) if self.selection.figure else None

    @property
    def entry(self) -> Entry | None:
        return self.listing.entry(self.selection.reaction) if self.selection.reaction else None

    @property
    def item(self) -> Item | None:
        """The selected box, if there is just one."""
        figure, items = self.figure, self.selection.items
        return figure.item(items[0]) if figure and len(items) == 1 else None

    def shown_entries(self) -> list[Entry]:
        return [entry for entry in self.listing.entries() if self.filter.passes(entry)]

    def select(self, selection: Selection, *, reveal: bool = False) -> None:
        if selection != self.selection:
            self.selection = selection
            self.selected.emit()
        if reveal and selection.figure:
            if not self.page or self.page.paper != selection.figure.paper:
                self.turn_to(selection.figure.page_ref)
            self.revealed.emit()

    def set_filter(self, wanted: Filter) -> None:
        if wanted != self.filter:
            self.filter = wanted
            self.filtered.emit()

    def view(self, page: PageRef | None) -> None:
        if page != self.page:
            self.page = page
            self.viewed.emit()

    def turn_to(self, page: PageRef | None) -> None:
        self.view(page)
        self.turned.emit()

    def edit(self, name: str, change: Callable[[Figure], Figure], ref: FigureRef | None = None) -> None:
        """Corrects a figure, by default the selected one."""
        ref = ref or self.selection.figure
        if ref and self.workspace.has(ref):
            with self.refusals_told():
                self.workspace.edit_figures(name, {ref: change(self.workspace.figure(ref))})

    @contextmanager
    def refusals_told(self) -> Iterator[None]:
        try:
            yield
        except RxnlensError as refusal:
            self.said.emit(str(refusal))

    def _follow(self, change: Change) -> None:
        before, self.selection = self.selection, self.selection.surviving(self.workspace)
        if not self.page or self.page.paper not in self.workspace.papers:
            self.turn_to(next((PageRef(paper, 1) for paper in self.workspace.papers), None))
        self.changed.emit(change)
        if self.selection != before:
            self.selected.emit()
