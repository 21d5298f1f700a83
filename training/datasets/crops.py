"""Real figures as MolYOLO's training pictures."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from random import Random

import cv2
import numpy as np
from tqdm import tqdm

from rxnlens.engine.boxes.detector import Detector, Sight
from rxnlens.engine.boxes.molecules import is_convincing
from rxnlens.engine.boxes.parts import find_parts
from rxnlens.engine.boxes.strokes import box_of
from rxnlens.engine.boxes.vocabulary import BOND, CELL, Area, Mark
from rxnlens.engine.geometry import Box
from rxnlens.engine.resampling import scaled, window
from rxnlens.engine.runtime import Runtime
from rxnlens.training.datasets.boxed import Boxed, boxed_pictures
from rxnlens.training.figures.samples import Sample
from rxnlens.training.figures.sheet import NO_FLOW
from rxnlens.training.loop import Settings
from rxnlens.training.structures.examples import REAL_SHARE

LARGEST, SMALLEST = 1.25, 0.8  # a bond's length in a crop, over the length that the network sees best
LEAST_SHOWN = 0.15  # of a molecule that the crop cuts, for it to keep its box
UNJUDGED = -1


@dataclass(frozen=True)
class RealFigure:
    """At the largest scale at which it is shown."""

    ink: np.ndarray
    molecules: list[Box]
    cell: float  # pixels to a cell of the two maps
    marks: np.ndarray
    areas: np.ndarray


def real_figures(settings: Settings, own: Iterable[Boxed]) -> list[RealFigure]:
    sources = [own, *map(boxed_pictures, settings.boxed)]  # a bad row stops the run before any picture is read
    if not (own or settings.boxed):
        return []
    detector, figures = Detector(Runtime(settings.start)), tqdm(chain(*sources), "preparing figures", mininterval=5)
    return [real_figure(detector.look(figure.ink), figure.molecules) for figure in figures]


def real_figure(sight: Sight, molecules: list[Box]) -> RealFigure:
    factor = LARGEST * BOND / sight.bond
    boxes = [box.mapped(factor) for box in molecules]
    return RealFigure(scaled(sight.ink, factor), boxes, sight.cell * factor, *_corrected_maps(sight, molecules))


def _corrected_maps(sight: Sight, molecules: list[Box]) -> tuple[np.ndarray, np.ndarray]:
    """What the present weights make of each stroke, overruled wherever the true boxes say otherwise.

    The engine finds molecules by their strokes' marks, so teaching the boxes alone would change almost nothing.
    """
    parts = find_parts(sight)
    found = [box_of(pieces) for pieces in parts.molecules if is_convincing(sight, pieces)]
    found = [box for box in found if any(box.iou(true) > 0.5 for true in molecules)]
    roomy = [box.grown(0.2 * sight.bond) for box in molecules]
    marks, areas = np.full(sight.marks.shape[:2], UNJUDGED, np.int8), (sight.areas > 0.5).astype(np.uint8)
    gained, lost = np.zeros(marks.shape, np.uint8), np.zeros(marks.shape, np.uint8)
    for piece in parts.pieces:
        mark, second = np.argsort(piece.chances)[:-3:-1]
        if not any(piece.box.share_in(box) > 0.8 for box in roomy):
            if mark == Mark.MOLECULE:
                mark, lost[piece.cells] = second, 1
        # A label tucked into a corner of a molecule that was found stays a label.
        elif not any(piece.box.share_in(box) > 0.5 for box in found):
            mark, gained[piece.cells] = Mark.MOLECULE, 1
        marks[piece.cells] = mark
    gained, lost = (cv2.dilate(cells, np.ones((3, 3), np.uint8)) > 0 for cells in (gained, lost))
    areas[:, gained] = 0
    areas[Area.BODY] = areas[Area.BODY] & ~lost | gained
    return marks, areas


def with_real(drawn: Iterator[Sample], real: Sequence[RealFigure], side: int, rng: Random) -> Iterator[Sample]:
    while True:
        yield crop(rng.choice(real), side, rng) if real and rng.random() < REAL_SHARE else next(drawn)


def crop(figure: RealFigure, side: int, rng: Random) -> Sample:
    factor = rng.uniform(SMALLEST / LARGEST, 1)
    ink = scaled(figure.ink, factor)
    top, left = (round(rng.uniform(-side / 8, length - side * 7 / 8)) for length in ink.shape)
    ink = window(ink, left, top, side, side)
    boxes = np.array([box.mapped(factor, (-left, -top)) for box in figure.molecules]).reshape(-1, 4) / side
    seen = boxes.clip(0, 1)
    is_shown = (seen[:, 2:] - seen[:, :2]).prod(1) > LEAST_SHOWN * (boxes[:, 2:] - boxes[:, :2]).prod(1)

    def shown(cells: np.ndarray, beyond: int) -> np.ndarray:
        """The map's cell under the middle of each of the crop's."""
        middles = np.arange(CELL / 2, side, CELL)
        rows, columns = (
            np.floor((middles + start) / factor / figure.cell).astype(int).clip(-1, length)
            for start, length in zip((top, left), cells.shape, strict=True)
        )
        return np.pad(cells, (0, 1), constant_values=beyond)[np.ix_(rows, columns)]

    marks, areas = shown(figure.marks, UNJUDGED), np.stack([shown(area, 0) for area in figure.areas])
    flow = np.full(marks.shape, NO_FLOW, np.float32)
    return Sample(ink, marks, areas, flow, math.log(LARGEST * factor), seen[is_shown])
