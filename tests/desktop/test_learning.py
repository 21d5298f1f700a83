import json
import sys
from pathlib import Path

import psutil
import pytest

from rxnlens.desktop.learning import trainer
from rxnlens.desktop.learning.dialog import LearningDialog


@pytest.fixture(autouse=True)
def stand_in(monkeypatch):
    monkeypatch.setattr(trainer, "COMMAND", (sys.executable, str(Path(__file__).with_name("stand_in_trainer.py"))))
    monkeypatch.setattr(trainer, "find_spec", lambda name: True)


def opened(user):
    dialog = LearningDialog(user.window, user.window.session)
    dialog.open()
    return dialog


def half_way(user):
    dialog = opened(user)
    user.click(user.button("Start", dialog))
    user.wait(lambda: dialog.bar.value() == 500)
    return dialog


def finished(user):
    dialog = half_way(user)
    (dialog.trainer.folder / "finish").touch()
    user.wait(dialog.go.isEnabled)
    return dialog


def weights(user):
    return user.window.session.preferences.engine.weights


def test_the_user_trains_compares_switches_and_switches_back(launch, paper, engine):
    loaded = []
    user = launch(lambda settings: loaded.append(settings.weights) or engine)
    user.drop(paper)
    user.wait()
    dialog = finished(user)
    assert [loss for _, loss in dialog.curve.stages[0].losses] == [2, 1, 2 / 3, 0.5, 0.4]
    assert "4 of 10 with the weights in use, 9 with the new" in dialog.state.text()
    assert weights(user) == ""
    user.click(user.button("Use the New", dialog))
    user.wait(lambda: loaded[-1] == str(dialog.trainer.folder))
    assert not list(dialog.trainer.folder.glob("*.pt"))

    user.will_answer("Switch Back")
    user.choose("learn")
    user.wait(lambda: loaded[-1] == "")
    assert weights(user) == ""


def test_a_second_run_leaves_the_weights_in_use_alone(user):
    user.click(user.button("Use the New", finished(user)))
    first, dialog = weights(user), finished(user)
    options = json.loads((dialog.trainer.folder / "options.json").read_text())
    assert options["--against"] == first != options["--out"]
    user.click(user.button("Keep the Old", dialog))
    assert weights(user) == first and Path(first, "atoms.onnx").exists()


def test_cancel_ends_the_child_and_leaves_nothing(user):
    others = set(psutil.Process().children())
    dialog = half_way(user)
    (child,) = set(psutil.Process().children()) - others
    user.click(user.button("Cancel", dialog))
    assert not (child.is_running() or dialog.trainer.folder.exists() or dialog.isVisible() or weights(user))


@pytest.mark.parametrize(
    ("command", "words"),
    [((sys.executable, "-c", "exit('10%\\nrxnlens: too few')"), "too few"), (("no-python",), "Training did not start")],
)
def test_a_failure_is_shown_with_its_cause(user, monkeypatch, command, words):
    monkeypatch.setattr(trainer, "COMMAND", command)
    dialog = opened(user)
    user.click(user.button("Start", dialog))
    user.wait(lambda: dialog.state.text().startswith(words))
    assert dialog.go.text() == "Start" and dialog.go.isEnabled() and not dialog.trainer.folder.exists()
    dialog.reject()


@pytest.mark.parametrize("lack", [(sys, "frozen", True), (trainer, "find_spec", lambda name: None)])
def test_without_torch_it_says_what_to_install(user, monkeypatch, lack):
    monkeypatch.setattr(*lack, raising=False)
    dialog = opened(user)
    assert 'pip install ".[train]"' in dialog.state.text() and not dialog.go.isEnabled()
    dialog.reject()
