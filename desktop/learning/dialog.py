"""The dialog that trains on the open project, compares the weights, and switches them if the user chooses."""

from dataclasses import replace

from PySide6.QtWidgets import QDialogButtonBox, QProgressBar, QSpinBox, QWidget

from rxnlens.desktop.dialogs.base import Dialog
from rxnlens.desktop.learning.curve import LossCurve
from rxnlens.desktop.learning.trainer import Trainer, obstacle
from rxnlens.desktop.look.widgets import STRETCH, Label, button, row
from rxnlens.desktop.state.session import Session

ABOUT = (
    "Trains new weights on this computer, from the molecules that you corrected and the reactions that you accepted."
    " A quarter is held back to compare old and new. Nothing changes unless you then choose the new weights."
)
VERDICTS = {
    "molecules": "molecules read right",
    "figures": "figures with every molecule boxed right",
    "reactions": "reactions with the right roles",
}


class LearningDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Learn from Corrections")
        self._session, self._preferences = session, session.preferences
        self.trainer: Trainer | None = None
        self._has_result = False
        self.minutes = QSpinBox(minimum=1, maximum=600, value=10, suffix=" min")
        self.bar, self.curve, self.state = QProgressBar(maximum=1000, textVisible=False), LossCurve(), Label(wrap=True)
        self.back = button("Switch Back to the Earlier Weights", self._switch_back)
        self.leave = self.buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self.leave.setAutoDefault(False)
        self.setMinimumSize(600, 440)
        choices = row(Label("Train for"), self.minutes, STRETCH, self.back)
        self.fill(
            Label(ABOUT, wrap=True), choices, self.curve, self.bar, self.state, STRETCH, verb="Start", can_cancel=False
        )
        self._wait(obstacle() or ("" if session.desk.page else "Open a reviewed project first."), "warning")

    def accept(self) -> None:
        if not (self.trainer and self._has_result):
            self._start()
            return
        self._preferences.set("learning/earlier", self._preferences.engine.weights)
        self._preferences.set("learning/chosen", str(self.trainer.folder))
        self._switch(str(self.trainer.folder), "The new weights read from now on.")

    def reject(self) -> None:
        if self.trainer:
            self.trainer.cancel()
        super().reject()

    def _wait(self, words: str, kind: str) -> None:
        chosen = self._preferences.text("learning/chosen")
        self.state.say(words, kind)
        self.bar.reset()
        self.back.setVisible(bool(chosen) and chosen == self._preferences.engine.weights)
        for control in (self.go, self.minutes):
            control.setEnabled(bool(self._session.desk.page) and not obstacle())

    def _start(self) -> None:
        store = self._session.store
        store.lane.wait()  # for the last corrections to reach the file
        if not store.project:
            return
        try:
            self.trainer = Trainer(self, store.project.path, self.minutes.value(), self._preferences.engine.weights)
        except OSError as error:
            self._wait(f"There is no place for the new weights: {error}", "error")
            return
        self.go.setEnabled(False)
        self.minutes.setEnabled(False)
        self.back.hide()
        self.trainer.progressed.connect(self._show_progress)
        self.trainer.succeeded.connect(self._show_comparison)
        self.trainer.failed.connect(lambda cause: self._wait(cause, "error"))
        self._show_progress()
        self.trainer.start()

    def _show_progress(self) -> None:
        stages = list(self.trainer.stages.values()) if self.trainer else []
        left = self.minutes.value() - sum(stage.minutes_done for stage in stages)
        self.curve.plot(stages)
        self.bar.setValue(round(self.bar.maximum() * (1 - left / self.minutes.value())))
        doing = f"Training, for about {max(round(left), 1)} min more." if left > 0.01 else "Comparing old and new…"
        self.state.say(doing if stages else "Gathering your corrections…", "faint")

    def _show_comparison(self, comparison: dict[str, dict[str, int]]) -> None:
        assert self.trainer
        self._has_result = True
        lines = [
            f"Held-back {words}: {counts['right_before']} of {counts['held_back']} with the weights in use,"
            f" {counts['right_after']} with the new ones."
            for what, words in VERDICTS.items()
            if (counts := comparison.get(what))
        ]
        gains = [counts["right_after"] - counts["right_before"] for counts in comparison.values()]
        is_better = min(gains) >= 0 and max(gains) > 0
        verdict = "The new weights did better." if is_better else "The new weights are not clearly better."
        self.state.say("\n".join([verdict, *lines]), "good" if is_better else "warning")
        self.bar.setValue(self.bar.maximum())
        self.leave.setText("Keep the Old Weights")
        self.go.setText("Use the New Weights")
        self.go.setEnabled(True)
        (self.go if is_better else self.leave).setDefault(True)

    def _switch_back(self) -> None:
        self._switch(self._preferences.text("learning/earlier"), "The earlier weights read from now on.")

    def _switch(self, weights: str, words: str) -> None:
        self._preferences.engine = replace(self._preferences.engine, weights=weights)
        self._session.reader.restart()
        self._session.desk.said.emit(words)
        super().accept()
