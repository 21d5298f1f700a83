"""Reading a file that shows one molecule, which may lie on its side or be a small part of a screenshot."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from rxnlens.engine.document import SURE, Item, Kind, Structure
from rxnlens.engine.geometry import Box
from rxnlens.engine.ink import STROKE, has_sideways_letters
from rxnlens.engine.pages.frame import Frame
from rxnlens.engine.pages.source import open_source
from rxnlens.engine.runtime import Runtime
from rxnlens.engine.structures.reader import StructureReader, picture_ink

if TYPE_CHECKING:
    from rxnlens.engine.pipeline import Engine

_BEYOND_DOUBT = 0.97  # a sideways Cl can pass for an O with a confidence above `SURE`
_SMALL_PART = 0.1  # of the inked area
_LEAST_SCREEN = 500  # pixels
_NOISE = 0.1  # a picture with a larger share of ink is no screenshot or page


class LoneMoleculeReader:
    """Only a picture that reads badly as it is pays for another try."""

    def __init__(self, runtime: Runtime | None = None, *, second_look: bool = True) -> None:
        self._runtime = runtime
        self._reader = StructureReader(runtime, second_look=second_look)

    @cached_property
    def _engine(self) -> "Engine":
        from rxnlens.engine.pipeline import Engine  # most runs never need it

        return Engine(self._runtime)

    def read_file(self, path: str | Path) -> Structure:
        ink = picture_ink(path)
        structure = self._reader.read(ink)
        if structure.confidence < _BEYOND_DOUBT and has_sideways_letters(ink):
            for turns in (1, 3):
                upright = self._turned(ink, turns)
                if upright.confidence >= max(SURE, (1 + structure.confidence) / 2):
                    return upright
        if structure.confidence < SURE and _is_small_part(structure, ink):
            return self._only_molecule(path) or structure
        return structure

    def _turned(self, ink: np.ndarray, turns: int) -> Structure:
        whole = Box(0, 0, *ink.shape[::-1])
        upright = self._reader.read(np.ascontiguousarray(np.rot90(ink, -turns)))
        placed = Frame(whole, 1, turns).item(Item(1, Kind.MOLECULE, whole, structure=upright))
        return placed.structure or upright

    def _only_molecule(self, path: str | Path) -> Structure | None:
        with open_source(path) as source:
            figures = self._engine.read_page(source, 1)
        found = [item.structure for figure in figures for item in figure.items if item.kind is Kind.MOLECULE]
        return found[0] if len(found) == 1 and found[0] and found[0].confidence >= SURE else None


def _is_small_part(structure: Structure, ink: np.ndarray) -> bool:
    if max(ink.shape) < _LEAST_SCREEN:
        return False
    strokes = ink > STROKE
    _, _, width, height = cv2.boundingRect(strokes.view(np.uint8))
    atoms = structure.drawing.atoms if structure.smiles and structure.drawing else ()
    span = Box.around(Box(atom.x, atom.y, atom.x, atom.y) for atom in atoms) if atoms else Box(0, 0, 0, 0)
    return max(span.width, span.height) ** 2 < _SMALL_PART * width * height and bool(strokes.mean() < _NOISE)
