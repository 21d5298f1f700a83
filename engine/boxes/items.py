"""Reading a figure's parts into numbered items."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rxnlens.engine.arrows.paths import distances, resampled
from rxnlens.engine.boxes.detector import Sight
from rxnlens.engine.boxes.molecules import Group
from rxnlens.engine.boxes.parts import Parts
from rxnlens.engine.boxes.strokes import box_of, chance_of, picture_of, pieces_of
from rxnlens.engine.boxes.vocabulary import Mark
from rxnlens.engine.document import Item, Kind, Structure
from rxnlens.engine.geometry import Box
from rxnlens.engine.structures.reader import StructureReader
from rxnlens.engine.text.blocks import TextRun, find_blocks
from rxnlens.engine.text.lines import LineReader

_NUMBER = re.compile(r"(\(.{1,4}\)-|[a-z]{3,5}-)?\(?\d{1,3}[a-z]{0,2}'*\)?")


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
        shafts = np.concatenate([resampled(np.array(arrow.path), 4) for arrow in parts.arrows] or [np.empty((0, 2))])
        return items + self.texts(sight, [part for block in blocks for part in _parted(block, shafts, sight.bond)])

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

    def texts(self, sight: Sight, blocks: Sequence[Sequence[TextRun]]) -> list[Item]:
        lines = iter(self._lines.read([run.picture(sight.ink) for block in blocks for run in block]))
        items = []
        for block in blocks:
            text = "\n".join(filter(None, [next(lines).text for _ in block]))
            pieces = [piece for run in block for piece in run.pieces]
            if text:
                is_identifier = len(block) == 1 and _is_identifier(text, chance_of(pieces, Mark.IDENTIFIER))
                items.append(Item(0, Kind.IDENTIFIER if is_identifier else Kind.TEXT, box_of(pieces), text))
        return items

    def all_as_text(self, sight: Sight) -> str:
        pieces = [replace(piece, family=Mark.TEXT) for piece in pieces_of(sight)]
        runs = sorted((run for block in find_blocks(sight, pieces) for run in block), key=lambda run: run.box.centre[1])
        return "\n".join(item.text for item in self.texts(sight, [[run] for run in runs]))


def _is_drawn(molecule: Item, bond: float) -> bool:
    drawing = molecule.structure and molecule.structure.drawing
    return bool(drawing and drawing.bonds) or min(molecule.box.width, molecule.box.height) > 2 * bond


def _is_identifier(text: str, chance: float) -> bool:
    return len(text) < 16 and chance > (0.15 if _NUMBER.fullmatch(text) else 0.5)


def _parted(block: list[TextRun], shafts: np.ndarray, bond: float) -> Iterator[list[TextRun]]:
    """Conditions stay one item. A legend, a table or a label is an item for each line."""
    box = Box.around(run.box for run in block)
    if distances(shafts, box).min(initial=np.inf) < 1.2 * bond and not any(
        chance_of(run.pieces, Mark.IDENTIFIER) > 0.6 for run in block
    ):
        yield block
    else:
        yield from ([run] for run in block)
