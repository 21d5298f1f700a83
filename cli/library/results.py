"""What has been read, on disk: memory stays flat, and a second run goes on where the first one stopped."""

import hashlib
import shutil
from collections.abc import Iterable
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from rxnlens.engine.document import Document
from rxnlens.export.atomic import replacing
from rxnlens.export.project.codec import DAMAGE, DOCUMENT
from rxnlens.export.project.database import reading


class Results:
    """A result counts only while its file, the engine's code, the weights and the word lists are all unchanged."""

    def __init__(self, output: Path, depends_on: Iterable[Path]) -> None:
        self.folder = output.with_name(f".{output.name}.read")
        roots = [Path(str(files("rxnlens.engine"))), *depends_on]
        parts = [path for root in roots for path in [root, *root.rglob("*")] if "__pycache__" not in path.parts]
        self._engine = _digest(*(_stamp(path) for path in sorted(parts) if path.is_file()))
        self._slots: dict[Path, Path] = {}

    def slot(self, file: Path) -> Path:
        """Where the file's result belongs. Settled at first sight, as the file may change during the run."""
        if file not in self._slots:
            with reading(file):
                self._slots[file] = self.folder / _digest(self._engine, _stamp(file))
        return self._slots[file]

    def has(self, file: Path) -> bool:
        try:
            DOCUMENT.decode(self.slot(file).read_bytes())
        except (OSError, *DAMAGE):
            return False
        return True

    def put(self, file: Path, document: Document) -> None:
        self.folder.mkdir(exist_ok=True)
        with replacing(self.slot(file)) as draft:
            draft.write_bytes(DOCUMENT.encode(replace(document, source="")))

    def get(self, file: Path) -> Document:
        source = str(file).encode(errors="replace").decode()  # a file's name need not be valid Unicode
        return replace(DOCUMENT.decode(self.slot(file).read_bytes()), source=source)

    def prune(self) -> None:
        """Removes the results that this run did not ask for."""
        for stale in set(self.folder.glob("*")) - set(self._slots.values()):
            stale.unlink(missing_ok=True)

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def _stamp(file: Path) -> object:
    status = file.stat()
    return file.resolve(), status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]
