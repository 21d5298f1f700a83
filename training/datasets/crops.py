"""Real figures as MolYOLO's training pictures. They have boxes only, so no cell of theirs has a mark."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from random import Random

import numpy as np
from tqdm import tqdm

from rxnlens.engine.boxes.detector import Detector
from rxnlens.engine.boxes.vocabulary import BOND, CELL, Area
from rxnlens.engine.resampling import scaled, window
from rxnlens.engine.runtime import Runtime
from rxnlens.training.datasets.boxed import Boxed, boxed_pictures
from rxnlens.training.figures.samples import Sample
from rxnlens.training.figures.sheet import NO_FLOW
from rxnlens.training.loop import Settings
from rxnlens.training.structures.examples import REAL_SHARE

LARGEST, SMALLEST = 1.25, 0.8  # a bond's length in a crop, over the length that the network sees best
LEAST_SHOWN = 0.15  # of a molecule that the crop cuts, for it to keep its box


def real_figures(settings: Settings, own: Iterable[Boxed]) -> list[Boxed]:
    """Each is kept at the largest scale at which it is shown, which the present weights judge."""
    sources = [own, *map(boxed_pictures, settings.boxed)]  # a bad row stops the run before any picture is read
    if not (own or settings.boxed):
        return []
    detector, kept = Detector(Runtime(settings.start)), []
    for figure in tqdm(chain(*sources), "scaling figures", unit="figure", mininterval=5):
        factor = LARGEST * BOND / detector.look(figure.ink).bond
        kept.append(Boxed(scaled(figure.ink, factor), [box.mapped(factor) for box in figure.molecules]))
    return kept


def with_real(drawn: Iterator[Sample], real: Sequence[Boxed], side: int, rng: Random) -> Iterator[Sample]:
    while True:
        yield crop(rng.choice(real), side, rng) if real and rng.random() < REAL_SHARE else next(drawn)


def crop(figure: Boxed, side: int, rng: Random) -> Sample:
    factor = rng.uniform(SMALLEST / LARGEST, 1)
    ink = scaled(figure.ink, factor)
    top, left = (round(rng.uniform(-side / 8, length - side * 7 / 8)) for length in ink.shape)
    boxes = np.array([box.mapped(factor, (-left, -top)) for box in figure.molecules]).reshape(-1, 4) / side
    seen, cells = boxes.clip(0, 1), (side // CELL, side // CELL)
    is_shown = (seen[:, 2:] - seen[:, :2]).prod(1) > LEAST_SHOWN * (boxes[:, 2:] - boxes[:, :2]).prod(1)
    marks, areas = np.full(cells, -1, np.int8), np.zeros((len(Area), *cells), np.uint8)
    flow = np.full(cells, NO_FLOW, np.float32)
    return Sample(window(ink, left, top, side, side), marks, areas, flow, 0.0, seen[is_shown])
