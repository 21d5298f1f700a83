"""Real figures with their molecules' boxes, to train on: from a YOLO folder or from RxnScribe-style JSON."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rxnlens.engine.document import Kind
from rxnlens.engine.geometry import Box
from rxnlens.engine.structures.reader import picture_ink
from rxnlens.training.datasets.yolo import yolo_boxes
from rxnlens.training.metrics.sets import load_schemes


@dataclass(frozen=True)
class Boxed:
    ink: np.ndarray
    molecules: list[Box]


def boxed_pictures(path: Path) -> Iterator[Boxed]:
    """`path` is a YOLO folder, a JSON file, or a folder with a `truth.json`. The labels are all checked at once."""
    labels = path / "truth.json" if path.is_dir() else path
    if path.is_dir() and not labels.exists():
        found = yolo_boxes(path, measuring=False)
    else:
        labelled = load_schemes(labels, needs_reactions=False)
        found = {
            picture: [item.box for item in figure.items if item.kind is Kind.MOLECULE]
            for picture, figure in zip(labelled.files, labelled.labels.values(), strict=True)
        }
    return (Boxed(picture_ink(picture), boxes) for picture, boxes in found.items())
