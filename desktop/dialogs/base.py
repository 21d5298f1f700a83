"""What the dialogs have in common."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QLayout, QLineEdit, QWidget

from rxnlens.desktop.look.widgets import Label, column, literal


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.buttons = QDialogButtonBox()
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def fill(self, *parts: QWidget | QLayout | None, verb: str, can_cancel: bool = True) -> None:
        if can_cancel:
            self.buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole).setAutoDefault(False)
        self.go = self.buttons.addButton(literal(verb), QDialogButtonBox.ButtonRole.AcceptRole)
        self.go.setDefault(True)
        self.setLayout(column(*parts, self.buttons, margin=18, spacing=12))

    def run(self) -> int:
        result = self.exec()
        self.deleteLater()
        return result


def ask_password(parent: QWidget, reason: str) -> str | None:
    dialog, field = Dialog(parent, "Password"), QLineEdit(echoMode=QLineEdit.EchoMode.Password)
    field.setPlaceholderText("Password")
    dialog.setMinimumWidth(380)
    dialog.fill(Label(f"{reason}.", wrap=True), field, verb="Open")
    field.setFocus()
    return field.text() if dialog.run() else None


SAVE, CANCEL, DISCARD = 1, 0, 2


def ask_to_save(parent: QWidget) -> int:
    dialog = Dialog(parent, "Save the project?")
    discard = dialog.buttons.addButton("Discard", QDialogButtonBox.ButtonRole.DestructiveRole)
    discard.setAutoDefault(False)
    discard.clicked.connect(lambda: dialog.done(DISCARD))
    note = "A project is one file with the papers, what was read and your corrections. Exported files are not affected."
    dialog.setMinimumWidth(420)
    dialog.fill(Label("Keep this work as a project?", "heading"), Label(note, "faint", wrap=True), verb="Save…")
    return dialog.run()


def ask_where(parent: QWidget, title: str, suggestion: Path, kind: str) -> Path | None:
    """The suffix is added inside the dialog, so that its question about overwriting is about the right file."""
    suffix = suggestion.suffix
    dialog = QFileDialog(parent, title, str(suggestion.parent), f"{kind} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(suggestion.name)
    while dialog.exec():
        path = Path(dialog.selectedFiles()[0])
        if path.suffix.lower() == suffix:
            return path
        path = path.with_name(path.name + suffix)  # a name with a dot in it, such as "scheme 2.1"
        if not path.exists():
            return path
        dialog.selectFile(path.name)
    return None


def tell(parent: QWidget, title: str, lines: list[str], action: tuple[str, Callable[[], object]]) -> None:
    dialog = Dialog(parent, title)
    other = dialog.buttons.addButton(action[0], QDialogButtonBox.ButtonRole.ActionRole)
    other.setAutoDefault(False)
    other.clicked.connect(lambda: action[1]())
    dialog.setMinimumWidth(460)
    notes = [Label(line, "warning", wrap=True) for line in lines[1:]]
    dialog.fill(Label(lines[0], "heading", wrap=True), *notes, verb="OK", can_cancel=False)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
