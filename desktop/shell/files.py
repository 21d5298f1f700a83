"""The ways in, and looking after the project."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, QStandardPaths, Signal
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog, QWidget

from rxnlens.desktop import SAMPLE
from rxnlens.desktop.dialogs import base
from rxnlens.desktop.dialogs.snip import Snipper
from rxnlens.desktop.state.session import Session
from rxnlens.engine.document import Document, Kind
from rxnlens.engine.editing.readings import is_settled
from rxnlens.engine.errors import RxnlensError
from rxnlens.export.project import SUFFIX
from rxnlens.export.text import name_of


class Files(QObject):
    structure_pasted = Signal(str)

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session, self._desk = window, session, session.desk
        self.snipper = Snipper(window)
        self.snipper.snipped.connect(lambda image: session.library.open_picture(image, "Snip"))
        self.snipper.refused.connect(self._desk.failed)
        session.library.ask_password = lambda reason: base.ask_password(window, reason)

    def open(self, paths: list[Path]) -> None:
        """The other files join the project, if there is one among them."""
        library, current = self._session.library, self._session.store.path
        projects = [path for path in paths if path.suffix.lower() == SUFFIX]
        others = [path for path in paths if path not in projects]

        def open_others() -> None:
            if others:
                library.open_files(others)

        for extra in projects[1:]:
            self._desk.failed.emit(f"{extra.name}: not opened, because a window holds one project at a time")
        if not projects or (current and current.resolve() == projects[0].resolve()):
            open_others()
        elif self.may_leave():
            library.open_project(projects[0], open_others, discard=True)

    def open_sample(self) -> None:
        self.open([SAMPLE])

    def choose_files(self) -> None:
        from rxnlens.engine.pages.source import SUFFIXES  # loads Pillow and NumPy

        kinds = f"Papers, pictures and projects ({' '.join(f'*{each}' for each in (*SUFFIXES, SUFFIX))});;All files (*)"
        names, _ = QFileDialog.getOpenFileNames(self._window, "Open", str(self.folder()), kinds)
        self.open([Path(name) for name in names])

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._window, "Open every paper in a folder", str(self.folder())):
            self.open([Path(name)])

    def paste(self) -> None:
        content, item = QGuiApplication.clipboard().mimeData(), self._desk.item
        is_structure = content and content.hasText() and not local_paths(content)
        if (
            is_structure
            and item
            and item.kind is Kind.MOLECULE
            and (not content.hasImage() or "M  END" in content.text())
        ):
            self.structure_pasted.emit(content.text())
        elif not (content and self.take(content)):
            self._desk.said.emit("The clipboard holds no picture or file.")

    def take(self, content: QMimeData) -> bool:
        """What was pasted or dropped."""
        if paths := local_paths(content):
            self.open(paths)
        elif content.hasImage() and not (image := QImage(content.imageData())).isNull():
            self._session.library.open_picture(image, "Pasted")
        else:
            return False
        return True

    def folder(self) -> Path:
        recent = (path.parent for path in self._session.preferences.recent if path.parent.is_dir())
        return next(recent, Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)))

    def suggestion(self, suffix: str) -> Path:
        if project := self._session.store.path:
            return project.with_suffix(suffix)
        names = [Path(name_of(document.source)).stem for document in self._desk.workspace.papers.values()]
        return self.folder() / f"{names[0] if len(names) == 1 else 'reactions'}{suffix}"

    def save(self) -> None:
        if self._session.store.is_safe():
            self._desk.said.emit("Saved. Every change is saved as you make it.")
        else:
            self.save_as()

    def save_as(self) -> bool:
        path = base.ask_where(self._window, "Save Project", self.suggestion(SUFFIX), "rxnlens project")
        if path is None:
            return False
        try:
            self._session.store.save_as(path)
        except RxnlensError as error:
            self._desk.failed.emit(str(error))
            return False
        self._session.preferences.remember(path)
        self._desk.said.emit(f"Saved as {path.name}. From now on every change is saved there as you make it.")
        return True

    def close_project(self) -> None:
        if self.may_leave():
            self._session.library.close_project(discard=True)

    def may_leave(self) -> bool:
        """Whether the work is saved, or is worth nothing, or the user lets it go."""
        self._session.interpreter.catch_up()
        is_worthless = all(map(_is_untouched_sample, self._desk.workspace.papers.values()))
        # A recovered project has no papers in the workspace until they are opened.
        if (is_worthless and not self._session.library.is_unpacking) or self._session.store.is_safe():
            return True
        answer = base.ask_to_save(self._window)
        return answer == base.DISCARD or (answer == base.SAVE and self.save_as())


def local_paths(content: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]


def _is_untouched_sample(document: Document) -> bool:
    return document.source == str(SAMPLE) and not any(
        any(map(is_settled, figure.reactions)) or any(item.corrected or item.placed for item in figure.items)
        for figure in document.figures
    )
