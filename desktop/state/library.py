"""Opening files and projects, one after another, without holding up the window."""

import os
import tempfile
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from rxnlens.desktop.state.desk import Desk
from rxnlens.desktop.state.store import Store
from rxnlens.desktop.work.host import Host
from rxnlens.desktop.work.lane import LATER
from rxnlens.desktop.work.pages import A4, File, PageService, Size
from rxnlens.engine.document import Document
from rxnlens.engine.editing.refs import PageRef
from rxnlens.engine.errors import InputError, LockedError, RxnlensError
from rxnlens.export.text import name_of

if TYPE_CHECKING:
    from rxnlens.export.project import Project


@dataclass(frozen=True)
class Paper:
    file: File
    sizes: tuple[Size, ...]
    is_readable: bool = True  # a project's PDF may stay locked; its reactions still show


def explain(name: str, error: RxnlensError) -> str:
    """By the name that the user knows, not that of our copy."""
    return f"{name}: {error.cause if isinstance(error, InputError) else error}"


@dataclass(frozen=True)
class _Request:
    name: str
    work: Callable[[str | None], tuple[Document, Paper]]  # takes the password
    stored: Document | None = None  # if it comes from a project
    turn_to: bool = False


class Library(QObject):
    busy = Signal()
    opened = Signal(object)  # a path for the list of recent files

    def __init__(self, desk: Desk, store: Store, pages: Host[PageService]) -> None:
        super().__init__()
        self.papers: dict[int, Paper] = {}
        self.ask_password: Callable[[str], str | None] = lambda _: None
        self._desk, self._store, self._pages = desk, store, pages
        self._waiting: deque[_Request] = deque()
        self._current: _Request | None = None
        self._pasted = tempfile.TemporaryDirectory(prefix="rxnlens-", ignore_cleanup_errors=True)

    @property
    def opening(self) -> str:
        return self._current.name if self._current else ""

    @property
    def is_unpacking(self) -> bool:
        """Whether some of the project's own papers are not in the workspace yet."""
        return any(request and request.stored for request in (self._current, *self._waiting))

    def open_files(self, paths: list[Path]) -> None:
        def found(files: list[Path]) -> None:
            if not files:
                self._desk.failed.emit(f"{', '.join(map(name_of, paths))}: holds no PDF or picture")
            for file in files:
                self._enqueue(_Request(file.name, partial(self._take_in, file, str(file)), turn_to=file is files[0]))

        paths = [path.absolute() for path in paths]
        self._store.lane.submit(partial(self._pages.call, PageService.expand, paths), found, self._report)
        for path in filter(Path.exists, paths):
            self.opened.emit(path)

    def open_picture(self, image: QImage, kind: str) -> None:
        name = f"{kind} {time.strftime('%Y-%m-%d %H.%M.%S')}.png"

        def work(password: str | None) -> tuple[Document, Paper]:
            path = Path(self._pasted.name, name)
            image.save(str(path))
            return self._take_in(path, name, password)

        self._enqueue(_Request(name, work, turn_to=True))

    def open_project(self, path: Path, then: Callable[[], object], *, discard: bool) -> None:
        """The present project is let go only once the new one has proved sound."""

        def load() -> tuple["Project", list[Document]]:
            from rxnlens.export.project import Project

            project = Project.open(path)
            try:
                return project, project.documents()
            except RxnlensError:
                project.close()
                raise

        def loaded(result: tuple["Project", list[Document]]) -> None:
            project, documents = result
            self.close_project(project, discard=discard)
            if not project.is_unnamed:
                self.opened.emit(path.absolute())
            for document in documents:
                self._enqueue(_Request(name_of(document.source), partial(self._unpack, project, document), document))
            then()

        self._store.lane.submit(load, loaded, self._report)

    def close_project(self, successor: "Project | None" = None, *, discard: bool) -> None:
        self._waiting.clear()
        self._current = None
        self._store.switch(successor, discard=discard)
        self.papers.clear()
        self.busy.emit()

    def cancel(self) -> None:
        """A project's own papers are still opened: an export would silently lack them."""
        self._waiting = deque(request for request in self._waiting if request.stored)

    def _take_in(self, path: Path, source: str, password: str | None) -> tuple[Document, Paper]:
        document, sizes = self._pages.call(PageService.describe, File(path, password))
        document, copy = self._store.take_in(path, replace(document, source=source))
        return document, Paper(File(copy, password), sizes)

    def _unpack(self, project: "Project", document: Document, password: str | None) -> tuple[Document, Paper]:
        file = File(project.source_file(document.source), password)
        return document, Paper(file, self._pages.call(PageService.describe, file)[1])

    def _enqueue(self, request: _Request) -> None:
        self._waiting.append(request)
        if self._current is None:
            self._next()

    def _next(self) -> None:
        self._current = self._waiting.popleft() if self._waiting else None
        if self._current:
            self._try(self._current, None)
        self.busy.emit()

    def _try(self, request: _Request, password: str | None) -> None:
        def work() -> tuple[Document, Paper]:
            if request is not self._current:
                raise RxnlensError("its project was closed")
            return request.work(password)

        self._store.lane.submit(work, partial(self._show, request), partial(self._refused, request), LATER)

    def _show(self, request: _Request, result: tuple[Document, Paper]) -> None:
        if request is not self._current:
            return
        document, paper = result
        workspace = self._desk.workspace
        key = next((key for key, known in workspace.papers.items() if known.source == document.source), None)
        if key is None:
            self.papers[workspace.next_key] = paper
            key = workspace.add(document)
        else:
            self.papers[key] = paper
            self._desk.said.emit(f"{request.name} is open already.")
        if request.turn_to:
            self._desk.turn_to(PageRef(key, 1))
        self._next()

    def _refused(self, request: _Request, error: RxnlensError) -> None:
        if request is not self._current:
            return
        if isinstance(error, LockedError) and (password := self.ask_password(explain(request.name, error))) is not None:
            self._try(request, password)
            return
        self._desk.failed.emit(explain(request.name, error))
        if request.stored:
            copy = File(Path(error.source if isinstance(error, LockedError) else os.devnull))
            self._show(request, (request.stored, Paper(copy, (A4,) * request.stored.page_count, False)))
        else:
            self._next()

    def _report(self, error: RxnlensError) -> None:
        self._desk.failed.emit(str(error))
