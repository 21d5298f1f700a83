"""A YOLO folder as a set for `rxnlens bench`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from rxnlens.engine.document import Figure, Kind
from rxnlens.engine.errors import InputError
from rxnlens.engine.geometry import Box
from rxnlens.training.datasets.boxed import is_yolo, yolo_boxes
from rxnlens.training.metrics.matching import Scores, Tally
from rxnlens.training.metrics.schemes import LEAST_IOU
from rxnlens.training.metrics.sets import SCHEMES, LabelledSet, load_set


def score_boxes(answers: Mapping[str, Iterable[Figure]], labels: Mapping[str, list[Box]]) -> Scores:
    tally = Tally()
    for name, true in labels.items():
        found = [item.box for figure in answers.get(name, ()) for item in figure.items if item.kind is Kind.MOLECULE]
        tally.count(found, true, lambda ours, theirs: ours.iou(theirs) > LEAST_IOU)
    return {"molecules": tally.true, "box_precision": tally.precision, "box_recall": tally.recall}


BOXES = replace(SCHEMES, name="boxes", score=score_boxes)


@dataclass(frozen=True)
class YoloSet(LabelledSet):
    paths: Mapping[str, Path]

    @property
    def files(self) -> list[Path]:
        return [self.paths[name] for name in self.labels]


def load_any_set(folder: Path) -> LabelledSet:
    if any((folder / name).exists() for name in ("truth.csv", "truth.json", "pages.csv")) or not is_yolo(folder):
        return load_set(folder)
    boxes = yolo_boxes(folder, measuring=True)
    paths = {path.name: path for path in boxes}
    if twin := next((path for path in boxes if paths[path.name] != path), None):
        raise InputError(str(twin), f"has the same name as {paths[twin.name]}; measure one split at a time")
    return YoloSet(folder, BOXES, {path.name: each for path, each in boxes.items()}, paths)
