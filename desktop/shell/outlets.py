"""The ways out: an export, the clipboard, and a file dragged to another program."""

import tempfile
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QDrag, QGuiApplication, QPixmap
from PySide6.QtWidgets import QWidget

from rxnlens.desktop.dialogs import base
from rxnlens.desktop.dialogs.export import ExportDialog
from rxnlens.desktop.shell.files import Files
from rxnlens.desktop.state.session import Session
from rxnlens.engine.document import Item, Variant
from rxnlens.engine.editing.findings import Severity
from rxnlens.engine.editing.listing import Entry
from rxnlens.engine.errors import RxnlensError
from rxnlens.export.formats import Written
from rxnlens.export.text import counted

MOST_WARNINGS = 8


class Outlets(QObject):
    def __init__(self, window: QWidget, session: Session, files: Files) -> None:
        super().__init__(window)
        self._window, self._session, self._desk, self._files = window, session, session.desk, files
        self._dragged = tempfile.TemporaryDirectory(prefix="rxnlens-", ignore_cleanup_errors=True)

    def export(self) -> None:
        if self._session.library.opening:
            self._desk.said.emit(
                "Papers are still being opened, and the export would lack them. Try again in a moment."
            )
            return
        dialog = ExportDialog(self._window, self._desk, self._session.preferences)
        if not dialog.run():
            return
        chosen, options = dialog.format, dialog.options()
        if path := base.ask_where(self._window, "Export", self._files.suggestion(chosen.suffix), chosen.name):
            self._session.interpreter.export(path, options, self._exported, self._not_exported)
            self._desk.said.emit(f"Exporting to {path.name}…")

    def copy(self) -> None:
        with self._desk.refusals_told():
            name, content = self._offer()
            QGuiApplication.clipboard().setMimeData(_mime_data(content))
            what = "the molecule as a molfile" if name.endswith(".mol") else "the reaction as an RXN file"
            self._desk.said.emit(f"Copied {what}, for ChemDraw, Marvin or Ketcher.{self._caution()}")

    def copy_smiles(self) -> None:
        from rxnlens.export.clipboard import copy_reaction_smiles

        with self._desk.refusals_told():
            if (item := self._molecule()) and item.structure:
                text = item.structure.smiles
            else:
                entry, variant = self._reaction()
                text = copy_reaction_smiles(entry.figure, entry.reaction, variant)
            QGuiApplication.clipboard().setText(text)
            self._desk.said.emit(f"Copied the SMILES.{self._caution()}")

    def drag(self, picture: QPixmap) -> None:
        with self._desk.refusals_told():
            name, content = self._offer()
            path = Path(tempfile.mkdtemp(dir=self._dragged.name), name)
            path.write_bytes(content["text/plain"])
            data = _mime_data(content)
            data.setUrls([QUrl.fromLocalFile(path)])
            drag = QDrag(self._window)
            drag.setMimeData(data)
            drag.setPixmap(picture)
            drag.exec(Qt.DropAction.CopyAction)

    def _offer(self) -> tuple[str, dict[str, bytes]]:
        """A file's name, and the content in each of its forms."""
        from rxnlens.export.clipboard import copy_molecule, copy_reaction  # loads RDKit

        if (item := self._molecule()) and item.structure:
            return f"molecule-{item.id}.mol", copy_molecule(item.structure)
        entry, variant = self._reaction()
        document = self._desk.workspace.papers[entry.ref.figure.paper]
        name = f"page-{entry.figure.page}-reaction-{entry.reaction.id}.rxn"
        return name, copy_reaction(document, entry.figure, entry.reaction, variant)

    def _molecule(self) -> Item | None:
        item = self._desk.item
        is_wanted = item and item.structure and item.structure.smiles and self._desk.selection.variant is None
        return item if is_wanted else None

    def _reaction(self) -> tuple[Entry, Variant | None]:
        entry, index = self._desk.entry, self._desk.selection.variant
        if entry is None:
            raise RxnlensError("Select a molecule or a reaction first.")
        return entry, None if index is None else entry.reaction.variants[index]

    def _caution(self) -> str:
        entry = None if self._molecule() else self._desk.entry
        is_incomplete = entry and any(finding.severity is Severity.ERROR for finding in entry.findings)
        return " It is incomplete." if is_incomplete else ""

    def _exported(self, written: Written) -> None:
        paths, warnings = written.paths, list(written.warnings)
        where = paths[0].name if len(paths) == 1 else f"{len(paths)} files"
        summary = f"Exported {counted(written.reactions, 'reaction')} to {where}." if paths else "Nothing was exported."
        self._desk.said.emit(summary)
        if len(warnings) > MOST_WARNINGS:
            warnings[MOST_WARNINGS:] = [f"And {len(warnings) - MOST_WARNINGS} more."]
        folder = QUrl.fromLocalFile(paths[0].parent if paths else self._files.folder())
        base.tell(
            self._window, "Export", [summary, *warnings], ("Show Folder", lambda: QDesktopServices.openUrl(folder))
        )

    def _not_exported(self, error: RxnlensError) -> None:
        self._desk.said.emit("")
        self._desk.failed.emit(f"Not exported: {error}")


def _mime_data(content: dict[str, bytes]) -> QMimeData:
    data = QMimeData()
    for kind, value in content.items():
        data.setData(kind, value)
    return data
