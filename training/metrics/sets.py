"""Labelled sets on disk, and the output files that are scored against them. docs/bench.md has the layouts."""

import csv
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

from rxnlens.engine.document import Figure, Item, Kind, Reaction, Role, Structure
from rxnlens.engine.errors import InputError
from rxnlens.engine.geometry import Box
from rxnlens.training.metrics.matching import Scores
from rxnlens.training.metrics.papers import score_papers
from rxnlens.training.metrics.schemes import score_schemes
from rxnlens.training.metrics.scope import score_scope
from rxnlens.training.metrics.structures import score_structures

_CATEGORIES = {1: Kind.MOLECULE, 3: Kind.IDENTIFIER}  # RxnScribe's; the others are text


@dataclass(frozen=True)
class Task:
    name: str
    command: str  # the rxnlens command that answers it
    suffix: str  # of that command's output
    read_answers: Callable[[Path], Mapping[str, Any]]
    score: Callable[[Any, Any], Scores]


@dataclass(frozen=True)
class LabelledSet:
    folder: Path
    task: Task
    labels: Mapping[str, Any]  # by file name

    @property
    def files(self) -> list[Path]:
        images = self.folder / "images"
        return [(images if images.is_dir() else self.folder) / name for name in self.labels]

    def sample(self, count: int) -> "LabelledSet":
        """Evenly spaced files, because neighbours tend to come from one paper."""
        step = max(len(self.labels) // count, 1)
        return replace(self, labels=dict(islice(self.labels.items(), 0, step * count, step)))

    def score(self, output: Path) -> Scores:
        with _parsing(output):
            answers = {name: answer for name, answer in self.task.read_answers(output).items() if name in self.labels}
        return self.task.score(answers, self.labels)


def load_set(folder: Path) -> LabelledSet:
    """The file of labels says which kind of set this is."""
    if (path := folder / "truth.json").exists():
        return load_schemes(path)
    if (path := folder / "pages.csv").exists():
        with _parsing(path):
            return LabelledSet(folder, PAPERS, {row["file"]: _pages(row["scheme_pages"]) for row in _rows(path)})
    if (path := folder / "truth.csv").exists():
        with _parsing(path):
            rows = _rows(path)
            if rows and "reaction_smiles" in rows[0]:
                return LabelledSet(folder, SCOPE, _reactions_by(rows, "file"))
            return LabelledSet(folder, STRUCTURES, {row["file"]: row["smiles"] for row in rows})
    raise InputError(str(folder), "not a labelled set: it has no truth.csv, truth.json or pages.csv")


def load_schemes(path: Path) -> LabelledSet:
    with _parsing(path):
        images = json.loads(path.read_bytes())["images"]
        return LabelledSet(path.parent, SCHEMES, {image["file_name"]: _labelled_figure(image) for image in images})


@contextmanager
def _parsing(path: Path) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise InputError(str(path), f"has no {error}") from error
    except (OSError, ValueError, TypeError, csv.Error) as error:
        raise InputError(str(path), f"cannot be read: {error}") from error


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row for row in csv.DictReader(file, restval="") if any(row.values())]


def _pages(spans: str) -> set[int]:
    """From "2-4 7"."""
    ends = [[int(number) for number in span.split("-")] for span in spans.split()]
    return {page for span in ends for page in range(span[0], span[-1] + 1)}


def _reactions_by(rows: list[dict[str, str]], column: str) -> dict[str, list[str]]:
    reactions: dict[str, list[str]] = {}
    for row in rows:
        reactions.setdefault(PurePath(row[column]).name, []).append(row["reaction_smiles"])
    return reactions


def _item(number: int, kind: Kind, box: Box, entry: dict[str, Any]) -> Item:
    return Item(number, kind, box, entry.get("text") or "", Structure(entry.get("smiles") or ""))


def _figure(page: int, items: list[Item], reactions: list[dict[str, list[int]]]) -> Figure:
    roles = (Reaction(n, *(tuple(entry[role]) for role in Role)) for n, entry in enumerate(reactions, 1))  # type: ignore[arg-type]
    return Figure(page, Box(0, 0, 0, 0), tuple(items), tuple(roles))


def _labelled_figure(image: dict[str, Any]) -> Figure:
    items = []
    for index, entry in enumerate(image["bboxes"]):
        x, y, width, height = entry["bbox"]
        kind = _CATEGORIES.get(entry["category_id"], Kind.TEXT)
        items.append(_item(index, kind, Box(x, y, x + width, y + height), entry))
    return _figure(1, items, image["reactions"])


def _found_figures(path: Path) -> dict[str, list[Figure]]:
    def figure(entry: dict[str, Any]) -> Figure:
        items = [_item(item["id"], Kind(item["kind"]), Box(*item["box"]), item) for item in entry["items"]]
        return _figure(entry["page"], items, entry["reactions"])

    documents = json.loads(path.read_bytes())["documents"]
    return {PurePath(document["source"]).name: list(map(figure, document["figures"])) for document in documents}


def _found_structures(path: Path) -> dict[str, Structure]:
    return {
        PurePath(row["file"]).name: Structure(row["smiles"], confidence=float(row.get("confidence") or 0))
        for row in _rows(path)
    }


STRUCTURES = Task("structures", "read", ".csv", _found_structures, score_structures)
SCHEMES = Task("schemes", "extract", ".json", _found_figures, score_schemes)
SCOPE = Task("scope", "extract", ".csv", lambda path: _reactions_by(_rows(path), "source"), score_scope)
PAPERS = Task("papers", "extract", ".json", _found_figures, score_papers)
