"""Keeping labels and variants up to date with the edits, and the other work on whole papers."""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer

from rxnlens.desktop.state.desk import Desk
from rxnlens.desktop.state.library import Library, explain
from rxnlens.desktop.work.host import Host
from rxnlens.desktop.work.lane import Lane
from rxnlens.desktop.work.meaning import Fact, MeaningService
from rxnlens.engine.document import Document
from rxnlens.engine.editing.listing import Entry
from rxnlens.engine.editing.refs import PageRef
from rxnlens.engine.editing.workspace import Change, Figures
from rxnlens.engine.errors import RxnlensError
from rxnlens.export.formats import Written
from rxnlens.export.options import Options
from rxnlens.export.text import name_of

HEAD_START = 60  # ms in which the window paints an edit, before sending it away competes for Python's lock
Pages = Mapping[int, Figures]
Failed = Callable[[RxnlensError], object]


class Interpreter(QObject):
    def __init__(self, desk: Desk, library: Library, host: Host[MeaningService]) -> None:
        super().__init__()
        self.lane = Lane()
        self.exports = 0  # in progress
        self._desk, self._library, self._host = desk, library, host
        self._theirs: dict[int, dict[int, Figures]] = defaultdict(dict)  # what the service has; the lane's alone
        self._uninterpreted: set[int] = set()  # the papers of which it has new pages; the lane's alone
        self._stale: set[int] = set()
        self._edited: set[int] = set()
        self.is_working = False
        self._began = 0.0
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._go_on)
        desk.changed.connect(self._follow)

    def start(self) -> None:
        def tell(faults: list[str]) -> None:
            for fault in faults:
                self._desk.failed.emit(fault)

        self._submit(partial(self._host.call, MeaningService.list_faults), tell, lambda error: tell([str(error)]))

    def close(self) -> None:
        self._rest.stop()
        self.lane.close()
        self._host.close()

    def catch_up(self) -> None:
        """Waits, so that a project that is being left does not keep the variants from before its last edits."""
        workspace, derived = self._desk.workspace, dict[PageRef, Figures]()

        def work(paper: int, header: Document, pages: Pages) -> None:
            derived.update({PageRef(paper, page): new for page, new in self._interpret(paper, header, pages).items()})

        for paper in self._edited & workspace.papers.keys():
            self._submit(partial(work, paper, *self._snapshot(paper)), lambda _: None, lambda _: None)
            self.lane.wait()
        workspace.derive(derived)

    def search(
        self, query: str, among: frozenset[str], done: Callable[[frozenset[str]], object], failed: Failed
    ) -> None:
        self._submit(partial(self._host.call, MeaningService.search, query, among), done, failed)

    def conditions(self, entry: Entry, done: Callable[[list[Fact]], object], failed: Failed) -> None:
        texts = tuple(replace(item, structure=None) for item in entry.figure.items)  # light to send
        reaction = replace(entry.reaction, variants=())
        figure = replace(entry.figure, items=texts, reactions=())
        self._submit(partial(self._host.call, MeaningService.conditions, figure, reaction), done, failed)

    def export(self, path: Path, options: Options, done: Callable[[Written], object], failed: Failed) -> None:
        """Writes what the window shows now, even if the project could not be saved."""
        snapshots = {paper: self._snapshot(paper) for paper in self._desk.workspace.papers}
        headers = {paper: header for paper, (header, _) in snapshots.items()}
        files = {header.source: self._library.papers[paper].file for paper, header in headers.items()}

        def work() -> Written:
            for paper, (_, pages) in snapshots.items():
                self._send(paper, pages)
            return self._host.call(MeaningService.export, headers, files, path, options)

        def ended(tell: Callable[[Any], object], outcome: object) -> None:
            self.exports -= 1
            tell(outcome)

        self.exports += 1
        self._submit(work, partial(ended, done), partial(ended, failed))

    def _submit(self, work: Callable[[], Any], done: Callable[[Any], object], failed: Failed) -> None:
        def guarded() -> Any:
            try:
                return work()
            except RxnlensError:
                self._theirs.clear()  # the service may have crashed, and lost its copies
                raise

        self.lane.submit(guarded, done, failed)

    def _snapshot(self, paper: int) -> tuple[Document, Pages]:
        workspace = self._desk.workspace
        return replace(workspace.papers[paper], figures=()), dict(workspace.pages(paper))

    def _follow(self, change: Change) -> None:
        edited = {ref.paper for ref in change.pages}
        self._edited |= edited
        self._stale |= {*change.papers, *edited}
        if not self.is_working:
            self.is_working = True
            self._rest.start(HEAD_START)

    def _go_on(self, _: object = None) -> None:
        self.is_working, self._began = bool(self._stale), time.monotonic()
        if not self._stale:
            return
        paper = self._stale.pop()
        if paper not in self._desk.workspace.papers:
            self._submit(partial(self._forget, paper), self._go_on, self._go_on)
            return
        header, pages = self._snapshot(paper)

        def done(changed: Pages) -> None:
            workspace = self._desk.workspace
            # A page that was edited meanwhile is stale again, and gets its turn.
            current = [page for page in changed if workspace.pages(paper).get(page) is pages[page]]
            workspace.derive({PageRef(paper, page): changed[page] for page in current})
            # While a long paper streams in, going over it again after every page would take a core from the reading.
            is_streaming = paper in workspace.papers and workspace.papers[paper].unread_pages
            self._rest.start(round(min(3 * (time.monotonic() - self._began), 10) * 1000) if is_streaming else 0)

        def failed(error: RxnlensError) -> None:
            self._desk.failed.emit(explain(f"{name_of(header.source)}, labels and variants", error))
            self._go_on()

        self._submit(partial(self._interpret, paper, header, pages), done, failed)

    def _send(self, paper: int, pages: Pages) -> None:
        """A page at a time, since pickling holds up the window's thread too."""
        theirs = self._theirs[paper]
        fresh = {page: figures for page, figures in pages.items() if theirs.get(page, ()) is not figures}
        for page, figures in fresh.items():
            self._host.call(MeaningService.store, paper, page, figures)
            self._uninterpreted.add(paper)
        theirs |= fresh

    def _interpret(self, paper: int, header: Document, pages: Pages) -> Pages:
        self._send(paper, pages)
        if paper not in self._uninterpreted:
            return {}
        self._uninterpreted.remove(paper)
        changed = self._host.call(MeaningService.interpret, paper, header)
        fetched = {page: self._host.call(MeaningService.fetch, paper, page) for page in changed}
        self._theirs[paper] |= fetched
        return fetched

    def _forget(self, paper: int) -> None:
        self._theirs.pop(paper, None)
        self._host.call(MeaningService.forget, paper)
