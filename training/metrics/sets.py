"""Labelled sets on disk, and how each kind is scored. docs/commands.md has the layouts."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple, TypeVar

from rxnlens.engine.errors import InputError
from rxnlens.training.datasets.rxnscribe import read_schemes
from rxnlens.training.datasets.tables import Row, has_column, read_rows
from rxnlens.training.datasets.yolo import is_yolo, yolo_boxes
from rxnlens.training.metrics.matching import Scores
from rxnlens.training.metrics.outputs import file_name, found_figures, found_reactions, found_structures
from rxnlens.training.metrics.papers import score_papers
from rxnlens.training.metrics.schemes import score_boxes, score_schemes
from rxnlens.training.metrics.scope import is_reaction, score_scope
from rxnlens.training.metrics.structures import score_structures

T = TypeVar("T")
_SPAN = re.compile(r"(\d{1,5})(?:[-–](\d{1,5}))?")


@dataclass(frozen=True)
class Task:
    name: str
    command: str  # the rxnlens command that answers it
    suffix: str  # of that command's output
    read_answers: Callable[[Path], Mapping[str, Any]]
    score: Callable[[Any, Any], Scores]


STRUCTURES = Task("structures", "read", ".csv", found_structures, score_structures)
SCHEMES = Task("schemes", "extract", ".json", found_figures, score_schemes)
BOXES = Task("boxes", "extract", ".json", found_figures, score_boxes)
SCOPE = Task("scope", "extract", ".csv", found_reactions, score_scope)
PAPERS = Task("papers", "extract", ".json", found_figures, score_papers)


class _Entry(NamedTuple):
    place: str  # where its label stands, for a message
    file: str  # as it is written there
    label: Any


@dataclass(frozen=True)
class LabelledSet:
    source: Path  # the file of labels, or a YOLO folder
    task: Task
    folder: Path  # of the inputs
    entries: Mapping[str, _Entry]  # by file name, as answers are

    @property
    def labels(self) -> dict[str, Any]:
        return {name: entry.label for name, entry in self.entries.items()}

    @property
    def files(self) -> list[Path]:
        """Only now must they exist: an output can be scored without them."""
        return [self._file(name, entry) for name, entry in self.entries.items()]

    def _file(self, name: str, entry: _Entry) -> Path:
        for written in (PureWindowsPath(entry.file).as_posix(), name):
            for path in (self.folder / "images" / written, self.folder / written):
                if path.is_file():
                    return path
        raise InputError(str(self.source), f"{entry.place}: there is no file {entry.file} in {self.folder}")

    def sample(self, count: int | None) -> "LabelledSet":
        return replace(self, entries=dict(evenly_spaced(list(self.entries.items()), count)))

    def score(self, output: Path) -> Scores:
        answers = {name: answer for name, answer in self.task.read_answers(output).items() if name in self.entries}
        return self.task.score(answers, self.labels)


def evenly_spaced(things: Sequence[T], count: int | None) -> Sequence[T]:
    """Not the first ones, because neighbours tend to come from one paper."""
    return things[:: max(len(things) // count, 1)][:count] if count else things


def names_no_files(path: Path) -> bool:
    """A table such as ChEBI-20's, whose molecules have no pictures until they are drawn."""
    is_table = path.is_file() and not _is_json(path) and path.name != "truth.csv"
    return is_table and has_column(path, "smiles") and not has_column(path, "file")


def _is_json(path: Path) -> bool:
    return path.name.lower().endswith((".json", ".json.xz"))


def load_set(path: Path) -> LabelledSet:
    """From a folder, or from its file of labels, whose columns say which kind of set it is."""
    if path.is_dir():
        for name in ("truth.json", "pages.csv", "truth.csv"):
            if (path / name).exists():
                return load_set(path / name)
        if not is_yolo(path):
            raise InputError(str(path), "not a labelled set: it has no truth.csv, truth.json, pages.csv or YOLO labels")
        boxes = {str(file.relative_to(path)): each for file, each in yolo_boxes(path, measuring=True).items()}
        return _gathered(path, BOXES, path, (_Entry(file, file, each) for file, each in boxes.items()))
    if _is_json(path):
        return load_schemes(path)
    if path.name == "pages.csv" or has_column(path, "scheme_pages"):
        return _gathered(path, PAPERS, path.parent, _entries(path, "scheme_pages", _pages))
    if not has_column(path, "reaction_smiles"):
        return _gathered(path, STRUCTURES, path.parent, _entries(path, "smiles", _smiles))
    files: dict[str, _Entry] = {}
    for entry in _entries(path, "reaction_smiles", _reaction):
        files.setdefault(entry.file, entry._replace(label=[])).label.append(entry.label)
    return _gathered(path, SCOPE, path.parent, files.values())


def load_schemes(path: Path, folder: Path | None = None, *, needs_reactions: bool = True) -> LabelledSet:
    schemes = enumerate(read_schemes(path, needs_reactions=needs_reactions), 1)
    return _gathered(path, SCHEMES, folder or path.parent, (_Entry(f"image {n}", *scheme) for n, scheme in schemes))


def _gathered(source: Path, task: Task, folder: Path, entries: Iterable[_Entry]) -> LabelledSet:
    named: dict[str, _Entry] = {}
    for entry in entries:
        if not (name := file_name(entry.file)):
            raise InputError(str(source), f"{entry.place}: names no file")
        if (first := named.setdefault(name, entry))[1:] != entry[1:]:
            raise InputError(str(source), f"{entry.place}: the name {name} is taken by {first.place}")
    if not named:
        raise InputError(str(source), "holds no labels")
    return LabelledSet(source, task, folder, named)


def _entries(path: Path, column: str, label_of: Callable[[Row], object]) -> list[_Entry]:
    return [_Entry(f"row {row.number}", row["file"], label_of(row)) for row in read_rows(path, "file", column)]


def _smiles(row: Row) -> str:
    row.molecule()
    return row["smiles"]


def _reaction(row: Row) -> str:
    if not is_reaction(smiles := row["reaction_smiles"]):
        raise row.fault(f"{smiles[:60]!r} is not a reaction SMILES")
    return smiles


def _pages(row: Row) -> set[int]:
    pages: set[int] = set()
    for word in re.sub(r"\s*([-–])\s*", r"\1", row["scheme_pages"]).replace(",", " ").replace(";", " ").split():
        if not (span := _SPAN.fullmatch(word)) or not (listed := range(int(span[1]), int(span[2] or span[1]) + 1)):
            raise row.fault(f"{row['scheme_pages'][:60]!r} is not a list of pages such as 2-4 7")
        pages.update(listed)
    return pages
