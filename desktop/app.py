"""Starting the window."""

import gc
import signal
import sys
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from rxnlens.desktop.system import obstacle

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication


def run(paths: list[Path]) -> int:
    if reason := obstacle():
        print(f"rxnlens: {reason}", file=sys.stderr)
        return 1
    from PySide6.QtCore import QSettings, QTimer

    from rxnlens.desktop.shell.window import Window
    from rxnlens.desktop.state.preferences import Preferences
    from rxnlens.desktop.state.session import Session

    app = application()
    window = Window(Session(Preferences(QSettings())))

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, trace)
        window.banner.add(f"That did not work, through a fault in rxnlens ({kind.__name__}: {error}).")

    sys.excepthook = report
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the work is on disk, and is offered at the next start
    window.show()
    QTimer.singleShot(0, window.start)
    QTimer.singleShot(0, lambda: window.files.open(paths))
    return app.exec()


def application() -> "QApplication":
    from PySide6.QtWidgets import QApplication

    # Each call into Qt may give up Python's lock, and by default a busy thread would then keep it for 5 ms.
    sys.setswitchinterval(0.0005)
    # A full collection visits every atom of every paper, which stalls the window, and the model has no cycles.
    gc.set_threshold(*gc.get_threshold()[:2], 10**6)
    app = QApplication(sys.argv[:1])
    app.setOrganizationName("rxnlens")
    app.setApplicationName("rxnlens")
    app.setDesktopFileName("rxnlens")
    return app
