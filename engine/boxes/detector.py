"""Running MolYOLO on a figure, at the scale that its bonds need."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.special import expit

from rxnlens.engine.boxes.vocabulary import AREAS, BOND, CELL, FLOW, MARKS, SCALE, VOCABULARY, Area, Mark
from rxnlens.engine.geometry import Box, Point
from rxnlens.engine.ink import letter_height
from rxnlens.engine.resampling import scaled, window
from rxnlens.engine.runtime import Runtime

MOST_PIXELS = 5_000_000  # that the network is shown at once: room for a figure of 180 by 180 bonds
_MARGIN = 16  # of blank paper, in the network's pixels
_STRIDE = 32
_TOLERANCE = math.log(1.17)  # how far off its best scale the network may be left
_LEAST_MOLECULE = 25  # cells


@dataclass(frozen=True)
class Sight:
    """What the network saw. The maps are in cells; everything else is in the pixels of `ink`."""

    ink: np.ndarray
    bond: float
    cell: float  # pixels to a cell
    marks: np.ndarray  # (rows, columns, Mark): probabilities
    areas: np.ndarray  # (Area, rows, columns): probabilities
    flow: np.ndarray  # (rows, columns, 2)
    boxes: list[tuple[Box, float]]  # of molecules, with their scores, best first
    has_molecules: bool

    def enlarged(self, ink: np.ndarray, factor: float) -> "Sight":
        """The same sight of a finer picture."""
        boxes = [(box.mapped(factor), score) for box, score in self.boxes]
        return replace(self, ink=ink, bond=self.bond * factor, cell=self.cell * factor, boxes=boxes)

    def score_of(self, box: Box) -> float:
        """How sure YOLO is of a molecule that fills the box."""
        return max((score for found, score in self.boxes if found.iou(box) > 0.55), default=0.0)

    def is_in_a_molecule(self, points: Sequence[Point], margin: float = -0.2) -> bool:
        """An arrow there is a dative bond or pushes electrons. `margin` is in bonds."""
        return any(
            score > 0.5 and all(map(box.grown(margin * self.bond).contains, points)) for box, score in self.boxes
        )

    def text_running(self, way: tuple[int, int] = (1, 0)) -> int:
        """The cells of text that runs that way."""
        return int((self.flow[self.areas[Area.LINE] > 0.5] @ way > 0.6).sum())

    def quarter_turns(self) -> int:
        """How often the picture must be turned to the right for its text to run from left to right."""
        up, down, level = map(self.text_running, ((0, -1), (0, 1), (1, 0)))
        return 0 if max(up, down) < level + 20 else 1 if up > down else 3


class Detector:
    def __init__(self, runtime: Runtime) -> None:
        self._network = runtime.load("boxes").require(VOCABULARY)

    def look(self, ink: np.ndarray, bond: float | None = None) -> Sight:
        """`bond` is a first guess at the length of a bond, in pixels."""
        guess = bond or 2.1 * (letter_height(ink) or max(ink.shape) / 20)
        for _ in range(3):
            sight = self._look_at(ink, guess)
            if abs(math.log(sight.bond / guess)) < _TOLERANCE:
                break
            guess = sight.bond
        return sight

    def _look_at(self, ink: np.ndarray, bond: float) -> Sight:
        factor = min(BOND / bond, math.sqrt(MOST_PIXELS / ink.size), 4000 / max(ink.shape))
        small = scaled(ink, factor)
        height, width = (math.ceil((side + 2 * _MARGIN) / _STRIDE) * _STRIDE for side in small.shape)
        padded = window(small, -_MARGIN, -_MARGIN, width, height)
        maps, boxes = self._network(padded[None, None] / np.float32(255))
        first, (rows, columns) = _MARGIN // CELL, (math.ceil(side / CELL) + 1 for side in small.shape)
        maps = maps[0, :, first : first + rows, first : first + columns]
        marks = np.exp(maps[MARKS] - maps[MARKS].max(axis=0))
        marks /= marks.sum(axis=0)
        areas = expit(maps[AREAS])
        is_photograph = _photographs(padded)[first : first + rows, first : first + columns]
        marks[:, is_photograph], areas[:, is_photograph] = np.eye(len(Mark))[Mark.OTHER, :, None], 0
        in_molecule = (marks[Mark.MOLECULE] > 0.6) & (areas[Area.BODY] > 0.5)
        has_molecules = in_molecule.sum() >= _LEAST_MOLECULE
        if has_molecules:
            bond = BOND / factor * math.exp(np.median(maps[SCALE][in_molecule]))
        found = [(box.mapped(1 / factor, (-_MARGIN / factor,) * 2), score) for box, score in _best_boxes(boxes[0])]
        flow = maps[FLOW].transpose(1, 2, 0)
        return Sight(ink, bond, CELL / factor, marks.transpose(1, 2, 0), areas, flow, found, bool(has_molecules))


def _photographs(ink: np.ndarray) -> np.ndarray:
    """The cells in patches with hardly any bare paper, where the network would see letters in the grain."""
    side = round(3 * BOND / CELL) | 1
    covered = cv2.blur((ink[::CELL, ::CELL] > 30).astype(np.float32), (side, side)) > 0.88
    return cv2.dilate(covered.view(np.uint8), np.ones((side, side), np.uint8)).view(bool)


def _best_boxes(heads: np.ndarray) -> list[tuple[Box, float]]:
    """Both of YOLOv10's heads vote: briefly trained, the one-to-one head alone misses molecules."""
    rows = np.concatenate([head.T[head[4] > 0.15] for head in heads])
    sized = np.column_stack((rows[:, :2], rows[:, 2:4] - rows[:, :2]))
    kept = cv2.dnn.NMSBoxes(sized.tolist(), rows[:, 4].tolist(), 0.15, 0.55)
    return [(Box(*rows[index, :4].tolist()), float(rows[index, 4])) for index in kept]
