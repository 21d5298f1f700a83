"""One run of `rxnlens train --from`, followed through the files that it writes."""

import json
import shutil
import sys
import tempfile
import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import platformdirs
from PySide6.QtCore import QObject, QProcess, QTimer, Signal

COMMAND = (sys.executable, "-P", "-X", "utf8", "-m", "rxnlens.cli.main", "train")
INSTALL = 'pip install ".[train]" in the source folder'


def obstacle() -> str:
    """Why nothing can be trained here, and what to do about it; empty if it can."""
    if getattr(sys, "frozen", False):
        return f"This download of rxnlens cannot train. Install rxnlens from its source with Python: {INSTALL}."
    if not all(map(find_spec, ("torch", "onnx", "ultralytics"))):
        return f'Learning needs the "train" extra, which is several GB: {INSTALL}.'
    return ""


@dataclass(frozen=True)
class Stage:
    """The training of one network, so far."""

    network: str
    minutes: float  # that it was given
    losses: list[tuple[float, float]]  # the share of the stage that was done, and the loss then

    @property
    def minutes_done(self) -> float:
        return self.minutes * self.losses[-1][0]


class Trainer(QObject):
    progressed = Signal()
    succeeded = Signal(dict)  # the content of comparison.json
    failed = Signal(str)

    def __init__(self, parent: QObject, project: Path, minutes: int, weights_in_use: str) -> None:
        """Raises `OSError`. Each run has a new folder, so it meets no checkpoint and replaces no weights."""
        super().__init__(parent)
        runs = platformdirs.user_data_path("rxnlens", appauthor=False) / "weights"
        runs.mkdir(parents=True, exist_ok=True)
        self.folder = Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d %H.%M "), dir=runs))
        self.stages: dict[str, Stage] = {}
        self._lines_read = 0
        words = [f"--from={project}", f"--out={self.folder}", f"--minutes={minutes}"]
        words += [f"--against={weights_in_use}"] if weights_in_use else []
        self._process = QProcess(self)
        self._process.setProgram(COMMAND[0])
        self._process.setArguments([*COMMAND[1:], *words])
        self._process.finished.connect(self._end)
        self._process.errorOccurred.connect(self._check_start)
        self._timer = QTimer(self, interval=500)
        self._timer.timeout.connect(self._follow)

    def start(self) -> None:
        self._timer.start()
        self._process.start()

    def cancel(self) -> None:
        """A finished run is left as it is."""
        if self._timer.isActive():
            self._process.blockSignals(True)
            self._process.kill()
            self._process.waitForFinished()
            self._discard()

    def _follow(self) -> None:
        log = self.folder / "progress.jsonl"
        lines = log.read_bytes().split(b"\n")[:-1] if log.exists() else []  # the last may be half written
        for entry in map(json.loads, lines[self._lines_read :]):
            stage = self.stages.setdefault(entry["network"], Stage(entry["network"], entry["minutes"], []))
            stage.losses.append((entry["done"], entry["loss"]))
        self._lines_read = len(lines)
        self.progressed.emit()

    def _check_start(self, error: QProcess.ProcessError) -> None:
        if error is QProcess.ProcessError.FailedToStart:
            self._discard()
            self.failed.emit(f"Training did not start: {self._process.errorString()}")

    def _end(self, code: int, status: QProcess.ExitStatus) -> None:
        self._follow()
        if status is QProcess.ExitStatus.CrashExit:
            cause = "Training was stopped from outside, perhaps for lack of memory."
        elif code:
            said = bytes(self._process.readAllStandardError().data()).decode(errors="replace").strip().splitlines()
            cause = said[-1].removeprefix("rxnlens: ") if said else f"Training ended with status {code}."
        else:
            self._timer.stop()
            for checkpoint in self.folder.glob("*.pt"):
                checkpoint.unlink()
            self.succeeded.emit(json.loads((self.folder / "comparison.json").read_bytes()))
            return
        self._discard()
        self.failed.emit(cause)

    def _discard(self) -> None:
        self._timer.stop()
        shutil.rmtree(self.folder, ignore_errors=True)
