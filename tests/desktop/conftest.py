import os

os.environ["QT_QPA_PLATFORM"] = "offscreen"

import platformdirs
import pytest
from drawn_paper import FakeEngine, small_paper, write_pdf
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from window_user import User

from rxnlens.desktop.shell.window import Window
from rxnlens.desktop.state.preferences import Preferences
from rxnlens.desktop.state.session import Session
from rxnlens.desktop.work.host import Host


@pytest.fixture
def engine():
    return FakeEngine(small_paper())


@pytest.fixture
def paper(tmp_path, engine):
    return write_pdf(tmp_path / "paper.pdf", engine.pages)


@pytest.fixture
def launch(qtbot, tmp_path, monkeypatch, engine):
    """Opens a window whose settings and unnamed projects stay in the test's folder."""
    monkeypatch.setattr(platformdirs, "user_data_path", lambda name, **_: tmp_path / "data" / name)
    windows = []

    def launch(make_engine=lambda settings: engine, host=Host):
        preferences = Preferences(QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat))
        window = Window(Session(preferences, make_engine, host))
        windows.append(window)
        window.resize(1366, 738)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        window.start()
        return User(qtbot, window)

    yield launch
    engine.gate.set()
    QApplication.clipboard().clear()
    for window in windows:
        window.files.may_leave = lambda: True
        assert window.close()
        window.deleteLater()


@pytest.fixture
def user(launch, paper):
    """With the paper open and read."""
    user = launch()
    user.drop(paper)
    user.wait()
    return user
