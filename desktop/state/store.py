"""The project file behind the window. Every change is written as it is made, on a thread of its own."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from rxnlens.desktop.state.desk import Desk
from rxnlens.desktop.work.lane import Lane
from rxnlens.engine.document import Document
from rxnlens.engine.editing.workspace import Change
from rxnlens.engine.errors import RxnlensError

if TYPE_CHECKING:
    from rxnlens.export.project import Project


class Store(QObject):
    """`project`, `_copies` and `_owed` belong to the lane's thread, except after `lane.wait()`."""

    renamed = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.lane = Lane()
        self.project: Project | None = None
        self._desk = desk
        self._sources: dict[int, str] = {}
        self._copies: dict[str, Path] = {}  # of removed papers' files, for undo
        self._owed: dict[str, Document | None] = {}  # what is still to be written; `None` is a removal
        self._has_complained = False
        desk.changed.connect(self._save)

    @property
    def path(self) -> Path | None:
        """Where the user saved the project, if they have."""
        project = self.project
        return project.path if project and not project.is_unnamed else None

    def is_safe(self) -> bool:
        """Whether everything is in a file that the user has named."""
        self.lane.submit(self._write, self._written, self._not_written)
        self.lane.wait()
        return self.path is not None and not self._owed

    def take_in(self, file: Path, document: Document) -> tuple[Document, Path]:
        """On the lane: stores a file, and gives the document to work on and a copy that will not move or change."""
        from rxnlens.export.project import Project

        self.project = self.project or Project.unnamed()
        document = self.project.add(file, document)
        return document, self.project.source_file(document.source)

    def save_as(self, path: Path) -> None:
        """Raises `RxnlensError`. Waits, because the caller may be about to close the window."""
        errors = []

        def work() -> None:
            try:
                if self.project:
                    self.project.save_as(path)
                self._write()
            except RxnlensError as error:
                errors.append(error)

        self.lane.submit(work, self._written, self._not_written)
        self.lane.wait()
        self.renamed.emit()
        if errors:
            raise errors[0]

    def switch(self, project: "Project | None", *, discard: bool) -> None:
        """Lets go of the present project. Only with `discard` is an unnamed one deleted."""

        def work() -> None:
            old, self.project = self.project, project
            self._owed.clear()
            if old:
                old.discard() if discard else old.close()

        self._sources.clear()
        self.lane.submit(work, lambda _: None, self._not_written)
        self.lane.wait()
        self._desk.workspace.clear()
        self.renamed.emit()

    def _save(self, change: Change) -> None:
        papers = self._desk.workspace.papers
        owed: dict[str, Document | None] = {}
        for paper in {*change.papers, *(ref.paper for ref in change.pages)}:
            if paper in papers:
                self._sources[paper] = papers[paper].source
            if paper in self._sources:
                owed[self._sources[paper]] = papers.get(paper)
        if owed:
            self.lane.submit(partial(self._write, owed), self._written, self._not_written)

    def _write(self, owed: dict[str, Document | None] | None = None) -> None:
        self._owed |= owed or {}
        project = self.project
        while project and self._owed:
            source, document = next(iter(self._owed.items()))
            is_stored = source in project.sources()
            if document is None and is_stored:
                self._copies[source] = project.source_file(source)
                project.remove(source)
            elif document and is_stored:
                project.save(document)
            elif document:
                project.add(self._copies[source], document)
            del self._owed[source]

    def _written(self, _: None) -> None:
        self._has_complained = False

    def _not_written(self, error: RxnlensError) -> None:
        if not self._has_complained:
            self._desk.failed.emit(f"{error}. Your changes are still here: use File ▸ Save Project As.")
        self._has_complained = True
