"""Real figures with their molecules' boxes, from a YOLO folder or from RxnScribe-style JSON."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rxnlens.engine.errors import InputError
from rxnlens.engine.geometry import Box
from rxnlens.engine.pages.source import find_inputs, open_source
from rxnlens.engine.structures.reader import picture_ink

MEASURING_SPLITS = {"val", "valid", "validation", "test"}
YOLO_ROW = "a class, then the centre, width and height as shares of the picture"


@dataclass(frozen=True)
class Boxed:
    ink: np.ndarray
    molecules: list[Box]


class _Row(NamedTuple):
    category: int
    x: float
    y: float
    width: float
    height: float

    def box(self, across: float, down: float) -> Box:
        left, top = self.x - self.width / 2, self.y - self.height / 2
        return Box(left * across, top * down, (left + self.width) * across, (top + self.height) * down)


def boxed_pictures(path: Path) -> Iterator[Boxed]:
    """`path` is a YOLO folder, a JSON file, or a folder with a `truth.json`."""
    labels = path / "truth.json" if path.is_dir() else path
    found = yolo_boxes(path, measuring=False) if path.is_dir() and not labels.exists() else _rxnscribe_boxes(labels)
    return (Boxed(picture_ink(picture), boxes) for picture, boxes in found.items())


def is_yolo(folder: Path) -> bool:
    return any(_label_file(picture).is_file() for picture in find_inputs([folder])) if folder.is_dir() else False


def yolo_boxes(folder: Path, *, measuring: bool) -> dict[Path, list[Box]]:
    """Of a folder that is split, one side: val and test for measuring, and the rest for training."""
    if not is_yolo(folder):
        raise InputError(str(folder), "has no truth.json, and no picture with a YOLO .txt file of its name")
    pictures = find_inputs([folder])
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


def _label_file(picture: Path) -> Path:
    """Under `labels` where the picture is under `images`, or else beside it."""
    beside = picture.absolute().with_suffix(".txt")
    images = next((parent for parent in beside.parents if parent.name == "images"), None)
    return images.with_name("labels") / beside.relative_to(images) if images and not beside.exists() else beside


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8-sig", errors="replace").splitlines() if path.is_file() else []


def _rows(path: Path) -> Iterator[_Row]:
    """In YOLO's format, a picture with no file of labels shows nothing."""
    for number, line in enumerate(_lines(path), 1):
        if not line.strip():
            continue
        try:
            category, x, y, width, height = map(float, line.split())
        except ValueError:
            category = x = y = width = height = -1
        if not (0 <= category < 1e6 and 0 <= x <= 1 and 0 <= y <= 1 and 0 < width < 1.1 and 0 < height < 1.1):
            raise InputError(str(path), f"row {number}: {line.strip()[:60]!r} is not {YOLO_ROW}")
        yield _Row(int(category), x, y, width, height)


def _molecule_class(folder: Path, used: set[int]) -> int:
    names = [name.strip().lower() for path in sorted(folder.rglob("classes.txt"))[:1] for name in _lines(path)]
    named = [number for number, name in enumerate(names) if name in ("molecule", "molecules", "mol", "structure")]
    if not named and len(used) > 1:
        cause = "has several classes: list their names in a classes.txt, one on each line, with `molecule` among them"
        raise InputError(str(folder), cause)
    return min(named or used, default=0)


def _rxnscribe_boxes(path: Path) -> dict[Path, list[Box]]:
    try:
        images = list(json.loads(path.read_bytes())["images"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(str(path), "is neither a folder nor a JSON file with a list of `images`") from error
    folder = path.parent / "images" if (path.parent / "images").is_dir() else path.parent
    found = {}
    for number, image in enumerate(images, 1):
        try:
            picture = folder / image["file_name"]
            sized = [map(float, entry["bbox"]) for entry in image["bboxes"] if entry["category_id"] == 1]
            found[picture] = [Box(x, y, x + width, y + height) for x, y, width, height in sized]
        except (ValueError, KeyError, TypeError) as error:
            cause = "needs a `file_name`, and `bboxes` that each have a `category_id` and a `bbox` of four numbers"
            raise InputError(str(path), f"image {number}: {cause}") from error
        if not all(box.width > 0 and box.height > 0 for box in found[picture]):
            raise InputError(str(path), f"image {number}: a molecule's box has no width or no height")
        if not picture.is_file():
            raise InputError(str(path), f"image {number}: there is no picture {picture}")
    return found
