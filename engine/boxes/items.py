"""Reading a figure's parts into numbered items."""

from dataclasses import replace

import numpy as np

from rxnlens.engine.boxes.detector import Sight
from rxnlens.engine.boxes.molecules import Group
from rxnlens.engine.boxes.parts import Parts
from rxnlens.engine.boxes.strokes import box_of, picture_of, pieces_of
from rxnlens.engine.boxes.vocabulary import Mark
from rxnlens.engine.document import Item, Kind, Structure
from rxnlens.engine.geometry import Box
from rxnlens.engine.structures.reader import StructureReader
from rxnlens.engine.text.blocks import TextRun, find_blocks
from rxnlens.engine.text.items import read_texts
from rxnlens.engine.text.lines import LineReader


class ItemReader:
    def __init__(self, structures: StructureReader, lines: LineReader) -> None:
        self._structures, self._lines = structures, lines

    def items(self, sight: Sight, parts: Parts) -> list[Item]:
        """In the pixels of the sight's ink, not yet numbered."""
        items, blocks = [], list(parts.blocks)
        for pieces in parts.molecules:
            molecule = self.molecule(sight, pieces)
            # The graph checks the box: letters with no bond between them were text after all.
            if _is_drawn(molecule, sight.bond):
                items.append(molecule)
            elif molecule.box.height < 1.3 * sight.bond:
                blocks.append([TextRun(pieces)])
        return items + read_texts(self._lines, sight, blocks, parts.arrows)

    def molecule(self, sight: Sight, pieces: Group) -> Item:
        box = box_of(pieces)
        return Item(0, Kind.MOLECULE, box, structure=self.structure(picture_of(pieces, sight.ink), box))

    def structure(self, ink: np.ndarray, box: Box) -> Structure:
        """`ink` is what lies in `box`. The margin tells the reader that nothing was cut off."""
        margin = 8
        structure, origin = self._structures.read(np.pad(ink, margin)), (box.x0 - margin, box.y0 - margin)
        return replace(
            structure,
            drawing=structure.drawing and structure.drawing.mapped(origin=origin),
            alternatives=tuple(drawing.mapped(origin=origin) for drawing in structure.alternatives),
        )

    def all_as_text(self, sight: Sight) -> str:
        pieces = [replace(piece, family=Mark.TEXT) for piece in pieces_of(sight)]
        runs = sorted((run for block in find_blocks(sight, pieces) for run in block), key=lambda run: run.box.centre[1])
        return "\n".join(
            filter(None, (line.text for line in self._lines.read([run.picture(sight.ink) for run in runs])))
        )


def _is_drawn(molecule: Item, bond: float) -> bool:
    drawing = molecule.structure and molecule.structure.drawing
    return bool(drawing and drawing.bonds) or min(molecule.box.width, molecule.box.height) > 2 * bond
