"""The model's part of the settings."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QFormLayout, QLineEdit, QPushButton, QWidget

from rxnlens.desktop.dialogs.base import Dialog
from rxnlens.desktop.look.widgets import Label, button, row
from rxnlens.desktop.state.preferences import Preferences
from rxnlens.engine.errors import RxnlensError
from rxnlens.engine.vlm.options import DEFAULT_MODEL, Form, Options, leaves_machine, require_extra, server_host

_FORMS = {
    "": "As the model was trained",
    Form.PAPER.value: "BIVP, the paper's form",
    Form.CHECKPOINT.value: "BIVP, RxnCaption-VL's form",
    Form.BROS.value: "BROS, the baseline",
}


def options_in(preferences: Preferences) -> Options:
    model, server, form, prompt = (preferences.text(f"model/{key}") for key in ("name", "server", "form", "prompt"))
    return Options(
        model,
        server,
        may_leave=preferences.text("model/consent") == f"{server} {model}",
        form=Form(form) if form and form in _FORMS else None,
        prompt=Path(prompt) if prompt else None,
        device=preferences.engine.device,
        four_bit=preferences.flag("model/four_bit"),
    )


def agreed(parent: QWidget, title: str, facts: str, verb: str) -> bool:
    """Enter alone does not agree."""
    dialog = Dialog(parent, title)
    dialog.setMinimumWidth(440)
    dialog.fill(Label(title, "heading"), Label(facts, wrap=True), verb=verb)
    dialog.go.setAutoDefault(False)
    next(each for each in dialog.findChildren(QPushButton) if each is not dialog.go).setDefault(True)
    return bool(dialog.run())


class ModelFields:
    def __init__(self, dialog: QWidget, form: QFormLayout, preferences: Preferences) -> None:
        self._dialog, self._preferences = dialog, preferences
        saved = options_in(preferences)
        self.name = QLineEdit(saved.model, placeholderText=DEFAULT_MODEL, clearButtonEnabled=True)
        self.server = QLineEdit(saved.server, placeholderText="None: rxnlens runs it", clearButtonEnabled=True)
        self.prompt = QLineEdit(str(saved.prompt or ""), placeholderText="rxnlens's own", clearButtonEnabled=True)
        self.four_bit = QCheckBox("Load it with 4-bit weights (NVIDIA GPU)")
        self.four_bit.setChecked(saved.four_bit)
        self.form = QComboBox()
        for value, name in _FORMS.items():
            self.form.addItem(name, value)
        self.form.setCurrentIndex(list(_FORMS).index(saved.form or ""))
        self.name.setToolTip("A hub name or a folder, or the name that the server knows it by")
        self.server.setToolTip("An OpenAI-compatible server, such as http://localhost:8000/v1")
        form.addRow(Label("Vision-language model", "heading"))
        form.addRow("Model", row(self.name, button("Folder…", self._choose_folder)))
        form.addRow("", self.four_bit)
        form.addRow("Server", self.server)
        form.addRow("Answer form", self.form)
        form.addRow("Prompt file", row(self.prompt, button("Choose…", self._choose_prompt)))

    def save(self, *, is_needed: bool) -> None:
        """Raises, with nothing saved, if the settings cannot work or the user does not agree to them."""
        model, server, prompt = (field.text().strip() for field in (self.name, self.server, self.prompt))
        if prompt and not Path(prompt).is_file():
            raise RxnlensError("there is no such prompt file")
        if is_needed and not server:
            require_extra()
        # Consent is for one server and model, and lapses when either changes.
        consent = f"{server} {model}" if leaves_machine(Options(model, server)) else ""
        if consent and consent != self._preferences.text("model/consent"):
            facts = f"Pictures of your figures would leave this computer, through {server_host(server)}."
            if not agreed(self._dialog, "Send figures away?", facts, "Send Them"):
                raise RxnlensError("without your agreement, only a server on this computer can be used")
        chosen = {"name": model, "server": server, "prompt": prompt, "consent": consent}
        for key, value in (chosen | {"form": self.form.currentData(), "four_bit": self.four_bit.isChecked()}).items():
            self._preferences.set(f"model/{key}", value)

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self._dialog, "The model's folder"):
            self.name.setText(folder)

    def _choose_prompt(self) -> None:
        if file := QFileDialog.getOpenFileName(self._dialog, "A text file with the prompt")[0]:
            self.prompt.setText(file)
