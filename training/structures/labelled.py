"""Real pictures of molecules with what they show: from a folder, a tar file or a reviewed project."""

import tarfile
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import numpy as np

from rxnlens.engine.chemistry.build import structure_from_text
from rxnlens.engine.drawing import Drawing
from rxnlens.engine.errors import InputError, RxnlensError
from rxnlens.engine.pages.source import find_inputs
from rxnlens.engine.structures.reader import picture_ink
from rxnlens.training.datasets.tables import read_rows


@dataclass(frozen=True)
class Labelled:
    name: str
    ink: np.ndarray
    smiles: str
    drawing: Drawing | None = None  # where a person confirmed the atoms' places too


def labelled_pictures(path: Path, step: int = 1) -> Iterator[Labelled]:
    """Every `step`-th picture under `path` that has a molfile of the same name, or a row in a `truth.csv`."""
    if path.is_dir():
        yield from _in_folder(path, step)
        return
    with tempfile.TemporaryDirectory() as folder:
        try:
            with tarfile.open(path) as archive:
                archive.extractall(folder, filter="data")
        except (OSError, tarfile.TarError) as error:
            raise InputError(str(path), "is neither a folder nor a readable tar file") from error
        yield from _in_folder(Path(folder), step)


def _in_folder(folder: Path, step: int) -> Iterator[Labelled]:
    pictures = {path.name: path for path in find_inputs([folder])}
    labels = {name: smiles for table in sorted(folder.rglob("truth.csv")) for name, smiles in _rows(table, pictures)}
    names = [name for name, path in pictures.items() if name in labels or path.with_suffix(".mol").exists()]
    if not names:
        raise InputError(str(folder), "has no picture with a molfile of the same name or a row in a truth.csv")
    for name in names[::step]:
        smiles = labels.get(name) or _molfile_smiles(pictures[name].with_suffix(".mol"))
        yield Labelled(name, picture_ink(pictures[name]), smiles)


def _molfile_smiles(path: Path) -> str:
    try:
        return structure_from_text(path.read_text(encoding="utf-8", errors="replace")).smiles
    except RxnlensError as error:
        raise InputError(str(path), str(error)) from error


def _rows(table: Path, pictures: dict[str, Path]) -> Iterator[tuple[str, str]]:
    for row in read_rows(table, "file", "smiles"):
        if (name := PureWindowsPath(row["file"]).name) not in pictures:
            raise row.fault(f"there is no picture {name}")
        row.molecule()
        yield name, row["smiles"]
