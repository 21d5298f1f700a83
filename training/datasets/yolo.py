"""Molecules' boxes from a folder in YOLO's layout."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import yaml

from rxnlens.engine.errors import InputError
from rxnlens.engine.geometry import Box
from rxnlens.engine.pages.source import find_inputs, open_source
from rxnlens.training.datasets.tables import read_text

MEASURING_SPLITS = {"val", "valid", "validation", "test"}
_MOLECULE_NAMES = ("molecule", "molecules", "mol", "structure")
_ROW = "a class, then the centre, width and height as shares of the picture"


class _Row(NamedTuple):
    category: int
    x: float
    y: float
    width: float
    height: float

    def box(self, across: float, down: float) -> Box:
        left, top = self.x - self.width / 2, self.y - self.height / 2
        return Box(left * across, top * down, (left + self.width) * across, (top + self.height) * down)


def is_yolo(folder: Path) -> bool:
    return folder.is_dir() and any(_label_file(picture).is_file() for picture in _pictures(folder))


def yolo_boxes(folder: Path, *, measuring: bool) -> dict[Path, list[Box]]:
    """Of a folder that is split, one side: val and test for measuring, and the rest for training."""
    if not is_yolo(folder):
        raise InputError(str(folder), "has no truth.json, and no picture with a YOLO .txt file of its name")
    pictures = _pictures(folder)
    side = [path for path in pictures if measuring != MEASURING_SPLITS.isdisjoint(path.relative_to(folder).parts)]
    if not (side or measuring):
        raise InputError(str(folder), "has only val and test pictures, which are not trained on")
    rows = {picture: list(_rows(_label_file(picture))) for picture in side or pictures}
    molecule = _molecule_class(folder, {row.category for each in rows.values() for row in each})
    boxes = {}
    for picture, each in rows.items():
        with open_source(picture) as source:
            boxes[picture] = [row.box(*source.page_size(1)) for row in each if row.category == molecule]
    return boxes


def _pictures(folder: Path) -> list[Path]:
    return [path for path in find_inputs([folder]) if path.suffix.lower() != ".pdf"]


def _label_file(picture: Path) -> Path:
    """Under `labels` where the picture is under `images`, or else beside it."""
    beside = picture.absolute().with_suffix(".txt")
    images = next((parent for parent in beside.parents if parent.name == "images"), None)
    return images.with_name("labels") / beside.relative_to(images) if images and not beside.exists() else beside


def _rows(path: Path) -> Iterator[_Row]:
    """In YOLO's format, a picture with no file of labels shows nothing."""
    for number, line in enumerate(read_text(path).splitlines() if path.is_file() else (), 1):
        if not line.strip():
            continue
        try:
            category, x, y, width, height = map(float, line.split())
        except ValueError:
            category = x = y = width = height = -1
        if not (0 <= category < 1e6 and 0 <= x <= 1 and 0 <= y <= 1 and 0 < width < 1.1 and 0 < height < 1.1):
            raise InputError(str(path), f"row {number}: {line.strip()[:60]!r} is not {_ROW}")
        yield _Row(int(category), x, y, width, height)


def _molecule_class(folder: Path, used: set[int]) -> int:
    names = _class_names(folder)
    named = [number for number, name in names.items() if name.strip().lower() in _MOLECULE_NAMES]
    if not named and len(used) > 1:
        raise InputError(str(folder), "has several classes: a data.yaml or classes.txt must call one `molecule`")
    return min(named or used, default=0)


def _class_names(folder: Path) -> dict[int, str]:
    """labelImg lists them in a classes.txt; ultralytics and Roboflow in a YAML file."""
    for path in sorted(folder.rglob("classes.txt")):
        return dict(enumerate(read_text(path).splitlines()))
    for path in sorted(folder.glob("*.y*ml")):
        try:
            match yaml.safe_load(read_text(path)):
                case {"names": list(names)}:
                    return dict(enumerate(map(str, names)))
                case {"names": dict(names)}:
                    return {int(number): str(name) for number, name in names.items()}
        except (yaml.YAMLError, ValueError, TypeError) as error:
            raise InputError(str(path), "is not YAML with a list of `names`") from error
    return {}
