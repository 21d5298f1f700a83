"""Menus, looks, settings and starting up."""

import os
import subprocess
import sys
from collections import Counter

import pytest
from PySide6.QtWidgets import QLabel, QMenu

from rxnlens.desktop import system
from rxnlens.desktop.work.host import ProcessHost
from rxnlens.desktop.work.reading import EngineSettings, real_engine
from rxnlens.engine.errors import RxnlensError


def test_every_command_is_in_a_menu_and_no_key_does_two_things(user):
    actions = user.window.menus.actions.values()
    in_menus = {action for menu in user.window.menuBar().findChildren(QMenu) for action in menu.actions()}
    assert set(actions) <= in_menus
    assert max(Counter(key.toString() for action in actions for key in action.shortcuts()).values()) == 1


def test_the_window_and_its_cheat_sheet_fit_a_small_laptop(user):
    seen = []

    def look(dialog):
        seen.extend(label.text() for label in dialog.findChildren(QLabel))
        assert dialog.width() <= 1366 and dialog.height() <= 700
        return "Close"

    user.will_answer(look)
    user.press("N", "F1")
    assert seen[seen.index("Accept") - 1] == "A"
    least = user.window.minimumSizeHint()
    assert least.width() <= 1366 and least.height() <= 700


def test_settings_reach_the_engine_and_the_look_and_layout_are_remembered(launch, engine, paper, tmp_path):
    asked = []
    (tmp_path / "boxes.onnx").touch()

    def change(dialog):
        dialog.theme.setCurrentText("Dark")
        dialog.device.setCurrentText("CPU")
        dialog.weights.setText(str(tmp_path))
        return "Apply"

    user = launch(lambda settings: asked.append(settings) or engine)
    user.drop(paper)
    user.wait()
    assert user.window.grab().toImage().pixelColor(900, 10).value() > 200
    user.will_answer(change, "Discard")
    user.press("Ctrl+,")
    user.wait()
    assert asked == [EngineSettings(), EngineSettings("cpu", weights=str(tmp_path))]
    user.press("F9", "Ctrl+Q")
    user = launch()
    assert user.window.grab().toImage().pixelColor(900, 10).value() < 60
    assert user.window.thumbnails.isHidden()


def test_a_bad_row_of_the_users_own_list_is_named_in_the_window(launch, tmp_path, monkeypatch):
    """With the real child processes, which read the lists afresh."""
    monkeypatch.setenv("RXNLENS_LISTS", str(tmp_path))
    (tmp_path / "reagents.csv").write_text("name,smiles\nmine,C(\n")
    user = launch(real_engine, ProcessHost)
    user.wait()
    (message,) = user.window.banner.messages
    assert "reagents.csv: row 2" in message


def test_the_window_starts_without_the_heavy_libraries():
    heavy = {"rdkit", "onnxruntime", "pymupdf", "numpy"}
    code = f"import sys, rxnlens.desktop.shell.window; print(*{heavy} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""


def test_a_service_that_crashes_is_reported_and_started_again():
    host = ProcessHost(int)
    assert host.call(int.__add__, 2) == 2
    with pytest.raises(RxnlensError, match="crashed"):
        host.call(os._exit)
    assert host.call(int.__add__, 3) == 3
    host.close()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux takes Qt's libraries from the system")
def test_missing_system_libraries_are_named_with_their_packages(monkeypatch):
    monkeypatch.setattr(system, "X11", {"libxcb-absent.so.0": "libxcb-absent0"})
    assert system.obstacle({"DISPLAY": ":0"}).endswith("sudo apt install libxcb-absent0")
    assert system.obstacle({"WAYLAND_DISPLAY": "wayland-0"}) == ""
    assert "no display" in system.obstacle({})
