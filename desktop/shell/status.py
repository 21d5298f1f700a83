"""The status bar, with the progress of reading, and the banner in which failures stay until they are dismissed."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from rxnlens.desktop.look.widgets import Label, Line, button, row, tooltip
from rxnlens.desktop.state.session import Session
from rxnlens.export.text import counted

REMARK_TIME = 8000  # ms
MOST_LINES = 4


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._hint = ""
        self.remark, self.activity, self.zoom = Line(), Label(kind="faint"), Label(kind="faint")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedWidth(130)
        self.toggle = button("Stop", self._stop_or_resume, "link")
        self.setSizeGripEnabled(False)
        self.setContentsMargins(8, 0, 8, 0)
        self.setMinimumHeight(28)
        self.addWidget(self.remark, 1)
        for widget in (self.activity, self.progress, self.toggle, self.zoom):
            self.addPermanentWidget(widget)
        self._fading = QTimer(self, singleShot=True, interval=REMARK_TIME)
        self._fading.timeout.connect(self._drop_remark)
        session.desk.selected.connect(self._drop_remark)
        session.desk.said.connect(self._say)
        session.reader.progressed.connect(self._show_progress)
        session.library.busy.connect(self._show_progress)
        self._show_progress()

    def hint(self, text: str) -> None:
        """What to do next; it shows whenever no remark does."""
        self._hint = text
        if not self._fading.isActive():
            self.remark.say(text, "faint")

    def _say(self, text: str) -> None:
        self.remark.say(text)
        self._fading.start()

    def _drop_remark(self) -> None:
        self._fading.stop()
        self.remark.say(self._hint, "faint")

    def _is_reading(self) -> bool:
        reader = self._session.reader
        return reader.reading is not None and not reader.is_stopped

    def _stop_or_resume(self) -> None:
        self._session.reader.stop() if self._is_reading() else self._session.reader.resume()

    def _show_progress(self) -> None:
        reader, opening = self._session.reader, self._session.library.opening
        total, unread = sum(paper.page_count for paper in self._session.desk.workspace.papers.values()), reader.unread()
        if self._is_reading():
            self.activity.say(f"Reading: {total - unread:,} of {counted(total, 'page')} done", "faint")
        elif opening:
            self.activity.say(f"Opening {opening[:40]}…", "faint")
        else:
            self.activity.say(f"{counted(unread, 'page')} not read" if unread else "", "warning")
        self.progress.setRange(0, total or 1)
        self.progress.setValue(total - unread)
        self.progress.setVisible(self._is_reading())
        self.toggle.setText("Stop" if self._is_reading() else "Resume")
        self.toggle.setVisible(unread > 0)


class Banner(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.messages: list[str] = []
        self.text = Label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setObjectName("banner")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        layout = row(self.text, button("Dismiss", self.dismiss, "small"), margin=8)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def add(self, message: str) -> None:
        if message not in self.messages:
            self.messages.append(message)
        self._show()

    def dismiss(self) -> None:
        """Those that were shown; any others come next."""
        del self.messages[:MOST_LINES]
        self._show()

    def _show(self) -> None:
        more = len(self.messages) - MOST_LINES
        self.text.setText("\n".join([*self.messages[:MOST_LINES], *([f"And {more} more."] if more > 0 else [])]))
        self.text.setToolTip(tooltip("\n".join(self.messages[MOST_LINES:40])))
        self.setVisible(bool(self.messages))
