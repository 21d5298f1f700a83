"""An engine that does what a file's text tells it to, importable by worker processes."""

import os
import signal
import time
from pathlib import Path

from rxnlens.engine.document import Document, Figure, Item, Kind, Reaction, Structure
from rxnlens.engine.errors import InputError, WeightsError
from rxnlens.engine.geometry import Box


class FakeEngine:
    def __init__(self, runtime=None):
        pass

    def extract(self, path, progress):
        order = Path(path).read_text()
        with Path(path).with_name(".log").open("a") as log:
            print(Path(path).name, file=log)
        progress(0, 1)
        if order == "crash":
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        if order == "hang":
            time.sleep(60)
        errors = {"bad": InputError(str(path), "is bad"), "bug": ValueError("a\nb"), "stop": WeightsError("no weights")}
        if order in errors:
            raise errors[order]
        box = Box(0, 0, 9, 9)
        items = tuple(Item(n, Kind.MOLECULE, box, structure=Structure(order, confidence=1)) for n in (1, 2))
        return Document(str(path), 1, (Figure(1, box, items, (Reaction(1, (1,), (), (2,)),)),))
