"""Reading one molecule: guess the scale, look, and look again at other scales for as long as there is doubt."""

import math
import statistics
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from rxnlens.engine.chemistry.build import structure_from_drawing
from rxnlens.engine.document import Structure
from rxnlens.engine.errors import InputError
from rxnlens.engine.geometry import Box
from rxnlens.engine.pages.source import open_source
from rxnlens.engine.runtime import Network, Runtime
from rxnlens.engine.structures.coverage import Coverage, coverage
from rxnlens.engine.structures.decoding import as_formula, decode
from rxnlens.engine.structures.election import EVIDENCE, Reading, evidence, ranked, support
from rxnlens.engine.structures.look import GlobalReader, Look
from rxnlens.engine.structures.pairs import BOND
from rxnlens.engine.structures.scale import bond_length
from rxnlens.engine.structures.spelling import Lettering
from rxnlens.engine.structures.strays import without_strays
from rxnlens.engine.structures.suspicion import bare_line, lone_open_centres
from rxnlens.engine.text.lines import LineReader

OTHER_SCALES = (0.84, 1.15, 0.72)  # as factors on the bond length
SETTLED = 0.8  # the weight of agreeing readings at which no further one is made
PDF_SCALE = 300 / 72
LARGEST_LOOK = 1_200_000  # pixels: some 2,000 square bonds, far more than a 200-atom molecule covers
CROWD = 300  # atoms; a look that finds more is of noise or a whole page, and is not repeated
WITH_PROBLEMS = 0.85  # the most that a reading is trusted if it has something for a chemist to look at


def picture_ink(path: str | Path) -> np.ndarray:
    """Of a picture, or a PDF of one page."""
    with open_source(path) as source:
        if source.page_count > 1:
            raise InputError(str(path), f"has {source.page_count} pages, not one molecule: use `rxnlens extract`")
        return source.ink(1, min(PDF_SCALE if source.in_points else 1, 5000 / max(source.page_size(1))))


class StructureReader:
    def __init__(self, runtime: Runtime | None = None, *, second_look: bool = True) -> None:
        self._runtime = runtime or Runtime()
        self._scale = self._runtime.load("scale")
        self._global = GlobalReader(self._runtime, second_look=second_look)
        self._lines = LineReader(self._runtime)

    @cached_property
    def _judge(self) -> Network:
        # Loaded late, because it is trained on what `readings` gives.
        return self._runtime.load("confidence").require(EVIDENCE)

    def read(self, ink: np.ndarray, bond: float | None = None) -> Structure:
        """`bond` is the length of a bond in pixels, if it is known. A picture of no molecule gives no SMILES."""
        return self.elect(self.readings(ink, bond))

    def elect(self, readings: list[Reading]) -> Structure:
        if not readings:
            return Structure()
        best, *rivals = (reading.structure for reading in ranked(readings))
        alternatives = tuple(rival.drawing for rival in rivals if rival.smiles and rival.drawing)
        if not best.smiles:
            return replace(best, alternatives=alternatives)
        is_right, is_molecule = self._judge(evidence(readings)[None])[0][0].tolist()
        # What is probably misread is worth mending only if it is clearly a molecule.
        if is_molecule < (0.5 if is_right > 0.25 else 0.8):
            return Structure(alternatives=(best.drawing,) if best.drawing else ())
        problems = best.problems + lone_open_centres(best) + bare_line(best)
        confidence = min(is_right, WITH_PROBLEMS if problems else 1)
        return replace(best, confidence=confidence, problems=problems, alternatives=alternatives)

    def readings(self, ink: np.ndarray, bond: float | None = None) -> list[Reading]:
        left, top, width, height = cv2.boundingRect((ink > 64).view(np.uint8))
        if min(width, height) < 3:
            return []
        picture = Box(-left, -top, ink.shape[1] - left, ink.shape[0] - top)
        ink = ink[top : top + height, left : left + width]
        lettering, shortest = Lettering(ink, self._lines), max(5.0, BOND * math.sqrt(ink.size / LARGEST_LOOK))
        tried: dict[float, int] = {}  # the atoms found at each length

        def at(length: float) -> list[Reading]:
            length = max(shortest, min(length, lettering.blots.longest_bond()))
            if any(0.95 < length / earlier < 1.05 or atoms > CROWD for earlier, atoms in tried.items()):
                return []
            look = self._global.look(ink, length)
            tried[length] = len(look.atoms) if look else 0
            return [_reading(look, lettering, picture)] if look else []

        bond = bond or bond_length(self._scale, ink)
        readings = at(bond)
        is_drawn = any(each.weight > 0.3 and not all(atom.label for atom in each.drawing.atoms) for each in readings)
        if not is_drawn and lettering.blots.is_one_line():
            formula = structure_from_drawing(as_formula(lettering, Box(0, 0, width, height)).mapped(1, (left, top)))
            if formula.confidence > max([0.5, *(each.weight for each in readings)]):
                return [Reading(formula, formula.confidence, Coverage(0.0, 1.0))]
        found = statistics.median((readings and readings[0].drawing.lengths()) or [bond])
        if not 0.75 < found / bond < 1.3:
            bond = found
            readings += at(bond)
        for factor in OTHER_SCALES:
            if max(support(readings).values(), default=0) < SETTLED:
                readings += at(bond * factor)
        return readings


def _reading(look: Look, lettering: Lettering, picture: Box) -> Reading:
    drawing, certainty = without_strays(decode(look, lettering, picture), picture, look.bond)
    structure = structure_from_drawing(drawing.mapped(1, (-picture.x0, -picture.y0)))
    return Reading(structure, structure.confidence * certainty, coverage(look.seen, drawing.mapped(BOND / look.bond)))
