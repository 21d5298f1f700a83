"""The first screen."""

import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtSvgWidgets import QSvgWidget
from PySide6.QtWidgets import QWidget

from rxnlens.desktop.look.icons import LOGO
from rxnlens.desktop.look.widgets import CENTRE, STRETCH, Label, button, column, panel, row, tooltip
from rxnlens.desktop.shell.files import Files

MOST_LISTED = 5


class Welcome(QWidget):
    def __init__(self, files: Files) -> None:
        super().__init__()
        self._files = files
        logo = QSvgWidget(str(LOGO))
        logo.setFixedSize(64, 64)
        title = Label("Drop a paper or a screenshot here", "title")
        note = Label(
            "rxnlens finds the reactions in it, for you to check and export.\nNothing leaves this computer.", "faint"
        )
        for label in (title, note):
            label.setAlignment(CENTRE)
        self.sample = button("No paper at hand? Try the sample", files.open_sample, "link")
        ways = row(
            STRETCH,
            button("Open PDFs or pictures…", files.choose_files, "primary"),
            button("Paste a screenshot", files.paste),
            button("Snip the screen", files.snipper.begin),
            STRETCH,
        )
        centred = row(STRETCH, logo, STRETCH), title, note, ways, row(STRETCH, self.sample, STRETCH)
        zone = panel(column(*centred, margin=36, spacing=14), "dropZone")
        zone.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        zone.setMinimumWidth(620)
        self._earlier = column(spacing=0)
        self.setLayout(row(STRETCH, column(STRETCH, zone, self._earlier, STRETCH, spacing=14), STRETCH))

    def list_earlier(self, recent: list[Path], unsaved: list[Path]) -> None:
        while item := self._earlier.takeAt(0):
            if widget := item.widget():
                widget.deleteLater()
        named = [(f"Recover unsaved work from {_changed(path)}", path) for path in unsaved]
        named += [(path.name, path) for path in recent]
        if named:
            self._earlier.addWidget(panel(row(Label("Recent", "heading"), margin=7)))
        for name, path in named[:MOST_LISTED]:
            short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 560)
            link = button(short, partial(self._files.open, [path]), "link")
            link.setToolTip(tooltip(str(path)))
            self._earlier.addWidget(link, alignment=Qt.AlignmentFlag.AlignLeft)


def _changed(path: Path) -> str:
    return time.strftime("%d %B, %H:%M", time.localtime(path.stat().st_mtime))
