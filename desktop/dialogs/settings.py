"""The settings."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QComboBox, QFileDialog, QFormLayout, QLineEdit, QWidget

from rxnlens.desktop.describe.settings import ModelFields
from rxnlens.desktop.dialogs.base import Dialog
from rxnlens.desktop.look.widgets import STRETCH, Label, button, column, row
from rxnlens.desktop.state.preferences import Preferences
from rxnlens.desktop.work.reading import PARSERS, EngineSettings
from rxnlens.engine.errors import RxnlensError

DEVICES = {"auto": "The GPU if there is one", "cpu": "CPU", "cuda": "NVIDIA GPU (CUDA)"}
THEMES = {"system": "As the system", "light": "Light", "dark": "Dark"}


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, preferences: Preferences, device_in_use: str) -> None:
        super().__init__(parent, "Settings")
        self._preferences, engine = preferences, preferences.engine
        self.theme = _choice(THEMES, preferences.text("theme"))
        self.device, self.parser = _choice(DEVICES, engine.device), _choice(PARSERS, engine.parser)
        self.weights = QLineEdit(
            engine.weights, placeholderText="Those that came with rxnlens", clearButtonEnabled=True
        )
        self.complaint = Label(wrap=True)
        form = QFormLayout(horizontalSpacing=16, verticalSpacing=10)
        form.addRow("Appearance", self.theme)
        form.addRow("Read on", column(self.device, Label(f"In use now: {device_in_use or 'none'}", "faint"), spacing=3))
        form.addRow("Reaction parser", self.parser)
        form.addRow("Folder of weights", row(self.weights, button("Choose…", self._choose_weights)))
        lists = Label("Your abbreviations and reagents, read at each start", "faint")
        form.addRow("Own lists", row(lists, STRETCH, button("Show Folder", _show_lists)))
        self.model = ModelFields(self, form, preferences)
        note = Label(
            "These apply to what is read from now on. Nothing leaves this computer unasked.", "faint", wrap=True
        )
        self.setMinimumWidth(520)
        self.fill(form, note, self.complaint, STRETCH, verb="Apply")

    def accept(self) -> None:
        weights = self.weights.text().strip()
        if weights and not any(Path(weights).glob("*.onnx")):
            self.complaint.say("That folder holds no .onnx file.", "error")
            return
        try:
            self.model.save(is_needed=self.parser.currentData() != "layout")
        except RxnlensError as error:
            self.complaint.say(f"For the model, {error}.", "error")
            return
        self._preferences.set("theme", self.theme.currentData())
        self._preferences.engine = EngineSettings(self.device.currentData(), self.parser.currentData(), weights)
        super().accept()

    def _choose_weights(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Folder of weights", self.weights.text()):
            self.weights.setText(folder)


def _show_lists() -> None:
    from rxnlens.engine.chemistry.lists import user_folder  # loads RDKit

    user_folder().mkdir(parents=True, exist_ok=True)
    QDesktopServices.openUrl(QUrl.fromLocalFile(user_folder()))


def _choice(names: dict[str, str], current: str) -> QComboBox:
    box = QComboBox()
    for value, name in names.items():
        box.addItem(name, value)
    box.setCurrentIndex(max(box.findData(current), 0))
    return box
