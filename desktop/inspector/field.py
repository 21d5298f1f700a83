"""A text field that keeps line breaks, as a molfile or a list of conditions needs."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit


class Field(QPlainTextEdit):
    """Enter or leaving the field commits, Escape puts back what was there, and Shift+Enter breaks the line."""

    typed = Signal(str)
    committed = Signal(str)
    finished = Signal()  # by a key, so the keyboard should go back to the review

    def __init__(self, prompt: str, *, one_line: bool = False) -> None:
        super().__init__()
        self._shown = ""
        self._subject: object = None
        self._is_loading = False
        self.setPlaceholderText(prompt)
        self.setAccessibleName(prompt)
        self.setTabChangesFocus(True)
        if one_line:
            self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.setFixedHeight(self.fontMetrics().height() + 12)
        self.textChanged.connect(self._tell)

    @property
    def is_changed(self) -> bool:
        return self.document().isModified() and self.toPlainText() != self._shown

    def load(self, subject: object, text: str) -> None:
        """A reading that arrives for the same subject does not wipe what is being typed."""
        is_typing = subject == self._subject and self.is_changed
        self._subject, self._shown = subject, text
        if not is_typing and text != self.toPlainText():
            self._is_loading = True
            self.setPlainText(text)
            self._is_loading = False

    def commit(self) -> None:
        if self.is_changed:
            self.committed.emit(self.toPlainText())

    def settle(self) -> None:
        """What was committed has been taken."""
        self.document().setModified(False)

    def begin(self) -> None:
        self.setFocus()
        self.selectAll()

    def _tell(self) -> None:
        if not self._is_loading:
            self.typed.emit(self.toPlainText())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            is_ours = event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter)
            if is_ours:
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() == Qt.Key.Key_Escape:
            self.setPlainText(self._shown)
            self.finished.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and is_shifted:
            self.insertPlainText("\n")
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.commit()
            if not self.is_changed:
                self.finished.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.commit()
        super().focusOutEvent(event)
