"""Training pictures: a composed crop of a figure or a page, worn, with what MolYOLO should say about it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

import cv2
import numpy as np

from rxnlens.engine.boxes.vocabulary import BOND
from rxnlens.engine.document import Figure
from rxnlens.engine.geometry import Box
from rxnlens.training.drawing.molecules import MoleculePool
from rxnlens.training.drawing.wear import worn
from rxnlens.training.figures import clutter, layouts
from rxnlens.training.figures.composer import Composer
from rxnlens.training.figures.kit import Kit
from rxnlens.training.figures.sheet import FINENESS, NO_FLOW, STEP, Sheet

Filler = Callable[[Composer, Box], None]
_SCHEMES: dict[Filler, float] = {
    layouts.rows: 40,
    layouts.tree: 24,
    layouts.cycle: 20,
    layouts.crowd: 12,
    layouts.gallery: 9,
}
_CLUTTER: dict[Filler, float] = {
    clutter.prose: 15,
    clutter.table: 20,
    clutter.plot: 17,
    clutter.machine: 18,
    clutter.model: 14,
    clutter.energy_profile: 5,
    clutter.flow_chart: 5,
    clutter.photograph: 5,
}
_KITS, _KIT_LIFE = 32, 90


@dataclass(frozen=True)
class Sample:
    ink: np.ndarray
    marks: np.ndarray  # -1 in a cell without ink
    areas: np.ndarray
    flow: np.ndarray
    scale: float
    molecules: np.ndarray  # (n, 4) corners, as shares of the side


def samples(pool: MoleculePool, real_layouts: Sequence[Figure], side: int, rng: Random) -> Iterator[Sample]:
    kits: dict[int, Kit] = {}
    while True:
        slot = rng.randrange(_KITS)
        if slot not in kits or rng.random() < 1 / _KIT_LIFE:
            kits[slot] = Kit(pool, rng)
        kits[slot].restock()
        page = Composer(Sheet(side * FINENESS, side * FINENESS), kits[slot], rng)
        _compose(page, real_layouts)
        yield _finished(page, side)


def _compose(page: Composer, real_layouts: Sequence[Figure]) -> None:
    rng, whole = page.rng, page.sheet.box
    schemes = _SCHEMES | ({partial(layouts.real, layout=rng.choice(real_layouts)): 18} if real_layouts else {})
    scheme, other = (rng.choices(list(fillers), list(fillers.values()))[0] for fillers in (schemes, _CLUTTER))
    region = Box(page.bonds(-3, 0.5), page.bonds(-2, 0.5), whole.x1, whole.y1)
    if page.chance(0.06):
        other(page, region)
        return
    if page.chance(0.22):
        axis, cut = int(page.chance(0.75)), whole.x1 * rng.uniform(0.3, 0.7)
        halves = [region._replace(**{"xy"[axis] + end: cut}) for end in "10"]
        aside, region = rng.sample(halves, 2)
        other(page, aside)
        page.sheet.reserve(aside)
    scheme(page, region)
    if page.chance(0.25):
        page.rule((rng.uniform(0, whole.x1), rng.uniform(0, whole.y1)), int(page.chance(0.25)))


def _finished(page: Composer, side: int) -> Sample:
    sheet, rng = page.sheet, page.rng
    cells = sheet.flow.shape
    # Of the marks in a cell, the last in the vocabulary is the rarest, and wins.
    marks = cv2.dilate(sheet.marks, np.ones((STEP, STEP), np.uint8), anchor=(0, 0))[::STEP, ::STEP]
    has_ink = cv2.resize(sheet.ink, cells, interpolation=cv2.INTER_AREA) > 8
    is_scan = page.chance(0.13)
    resolution = rng.uniform(0.8, 1) if is_scan else rng.choice((1, 1, 1, rng.uniform(0.5, 1)))
    ink = worn(sheet.ink, rng, resolution=resolution, size=(side, side), scan=is_scan)
    boxes = np.array(sheet.molecules).reshape(-1, 4) / sheet.box.x1
    seen = boxes.clip(0, 1)
    shown = (seen[:, 2:] - seen[:, :2]) / (boxes[:, 2:] - boxes[:, :2])
    scale = math.log(page.bond / FINENESS / BOND)
    marks = np.where(has_ink, marks.view(np.int8), np.int8(-1))
    sample = Sample(ink, marks, sheet.areas, sheet.flow, scale, seen[shown.prod(axis=1) > 0.15])
    for _ in range(rng.choices((0, 1, 3), (93, 4, 3))[0]):
        sample = _turned(sample)
    return sample


def _turned(sample: Sample) -> Sample:
    """A quarter turn to the left, as a wide scheme is printed on an upright page."""
    flow = np.where(sample.flow == NO_FLOW, NO_FLOW, (sample.flow + math.pi / 2) % math.tau - math.pi)
    x0, y0, x1, y1 = sample.molecules.T
    ink, marks, areas, flow = (np.rot90(a, axes=(-2, -1)) for a in (sample.ink, sample.marks, sample.areas, flow))
    return Sample(ink, marks, areas, flow, sample.scale, np.stack((y0, 1 - x1, y1, 1 - x0), axis=1))
