"""Reading one molecule: guess the scale, look, and look again at other scales for as long as there is doubt."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from rxnlens.engine.chemistry.build import structure_from_drawing
from rxnlens.engine.document import Structure
from rxnlens.engine.drawing import Drawing
from rxnlens.engine.errors import InputError
from rxnlens.engine.geometry import Box
from rxnlens.engine.ink import to_ink
from rxnlens.engine.pages.source import open_source
from rxnlens.engine.runtime import Runtime
from rxnlens.engine.structures.coverage import unexplained
from rxnlens.engine.structures.decoding import as_formula, decode
from rxnlens.engine.structures.look import GlobalReader, Look
from rxnlens.engine.structures.pairs import BOND
from rxnlens.engine.structures.scale import bond_length
from rxnlens.engine.structures.spelling import Lettering
from rxnlens.engine.structures.strays import without_strays
from rxnlens.engine.text.lines import LineReader

OTHER_SCALES = (0.84, 1.15, 0.72)  # as factors on the bond length
SETTLED = 0.9  # the weight of agreeing readings at which no further one is made
PDF_SCALE = 300 / 72
LARGEST_LOOK = 2_000_000  # pixels: some 3,000 square bonds, far more than a 200-atom molecule covers


@dataclass(frozen=True)
class Reading:
    structure: Structure
    certainty: float  # the product of the networks' own probabilities: uncalibrated
    missed: float  # ink that it leaves out, in bonds' worth
    bond: float  # the usual length of the bonds that were found


class StructureReader:
    def __init__(self, runtime: Runtime | None = None, *, second_look: bool = True) -> None:
        runtime = runtime or Runtime()
        self._scale = runtime.load("scale")
        self._global = GlobalReader(runtime, second_look=second_look)
        self._lines = LineReader(runtime)

    def read(self, ink: np.ndarray, bond: float | None = None) -> Structure:
        """`bond` is the length of a bond in pixels, if it is known. A picture of no molecule gives no SMILES."""
        return _elected(self.readings(ink, bond))

    def read_file(self, path: str | Path) -> Structure:
        """A picture, or a PDF of one page, that shows one molecule."""
        with open_source(path) as source:
            if source.page_count > 1:
                raise InputError(str(path), f"has {source.page_count} pages, not one molecule: use `rxnlens extract`")
            is_pdf = source.content(1) is not None
            scale = min(PDF_SCALE, 5000 / max(source.page_size(1))) if is_pdf else 1
            return self.read(to_ink(source.render(1, scale)))

    def readings(self, ink: np.ndarray, bond: float | None = None) -> list[Reading]:
        left, top, width, height = cv2.boundingRect((ink > 64).view(np.uint8))
        if min(width, height) < 3:
            return []
        picture = Box(-left, -top, ink.shape[1] - left, ink.shape[0] - top)
        ink = ink[top : top + height, left : left + width]
        lettering, shortest = Lettering(ink, self._lines), max(5.0, BOND * math.sqrt(ink.size / LARGEST_LOOK))

        def at(length: float) -> list[Reading]:
            look = self._global.look(ink, max(shortest, length))
            return [_reading(look, lettering, picture)] if look else []

        bond = bond or bond_length(self._scale, ink)
        readings = at(bond)
        if lettering.blots.is_one_line() and not any(_corners(reading) > 1 for reading in readings):
            formula = structure_from_drawing(as_formula(lettering, Box(0, 0, width, height)).mapped(1, (left, top)))
            if formula.confidence > 0.5:
                return [Reading(formula, formula.confidence, 0.0, bond)]
        if readings and not 0.8 < readings[0].bond / bond < 1.25:
            bond = readings[0].bond
            readings += at(bond)
        for factor in OTHER_SCALES:
            if max(_support(readings).values(), default=0) < SETTLED:
                readings += at(bond * factor)
        return readings


def _reading(look: Look, lettering: Lettering, picture: Box) -> Reading:
    drawing, certainty = without_strays(decode(look, lettering), picture, look.bond)
    missed = unexplained(look.seen, drawing.mapped(BOND / look.bond))
    structure = structure_from_drawing(drawing.mapped(1, (-picture.x0, -picture.y0)))
    return Reading(structure, structure.confidence * certainty, missed, _usual_bond(drawing) or look.bond)


def _corners(reading: Reading) -> int:
    return sum(not atom.label for atom in (reading.structure.drawing or Drawing()).atoms)


def _usual_bond(drawing: Drawing) -> float:
    ends = [(drawing.atoms[bond.begin], drawing.atoms[bond.end]) for bond in drawing.bonds]
    return float(np.median([math.hypot(a.x - b.x, a.y - b.y) for a, b in ends])) if ends else 0.0


def _weight(reading: Reading) -> float:
    structure = reading.structure
    return (
        (reading.certainty + 0.02)
        * math.exp(-2 * max(0, reading.missed - 0.1))
        * (0.3 if structure.problems else 1)
        * (1 if structure.smiles else 0.01)
    )


def _support(readings: list[Reading]) -> dict[str, float]:
    support: dict[str, float] = {}
    for reading in readings:
        support[reading.structure.smiles] = support.get(reading.structure.smiles, 0.0) + _weight(reading)
    return support


def _elected(readings: list[Reading]) -> Structure:
    if not readings:
        return Structure()
    support = _support(readings)
    ranked = sorted(readings, key=lambda reading: (support[reading.structure.smiles], reading.certainty), reverse=True)
    best = ranked[0].structure
    rivals = {r.structure.smiles: r.structure.drawing for r in reversed(ranked) if r.structure.smiles != best.smiles}
    confidence = support[best.smiles] / (sum(support.values()) + 0.05) if best.smiles else 0.0
    alternatives = tuple(drawing for smiles, drawing in reversed(rivals.items()) if smiles and drawing)
    return replace(best, confidence=confidence, alternatives=alternatives)
