"""Reading a figure's parts into items."""

from dataclasses import replace

import numpy as np

from rxnlens.engine.boxes.detector import Sight
from rxnlens.engine.boxes.graph_check import split_by_graph, unexplained
from rxnlens.engine.boxes.molecules import Group, is_convincing
from rxnlens.engine.boxes.parts import Parts
from rxnlens.engine.boxes.pluses import split_sums
from rxnlens.engine.boxes.strokes import box_of, picture_of, pieces_of
from rxnlens.engine.boxes.vocabulary import Mark
from rxnlens.engine.document import Item, Kind, Structure
from rxnlens.engine.geometry import Box
from rxnlens.engine.structures.reader import StructureReader
from rxnlens.engine.text.blocks import find_blocks
from rxnlens.engine.text.items import read_texts
from rxnlens.engine.text.lines import LineReader


class ItemReader:
    def __init__(self, structures: StructureReader, lines: LineReader) -> None:
        self._structures, self._lines = structures, lines

    def read(self, sight: Sight, parts: Parts) -> tuple[list[Item], list[Box]]:
        """The items, not yet numbered, and the plus signs, in the pixels of the sight's ink."""
        molecules = [item for pieces in parts.molecules for item in self._molecules(sight, pieces)]
        blocks, pluses = split_sums(find_blocks(sight, parts.pieces), parts.arrows, sight.bond)
        pluses += [piece.box for piece in parts.pieces if piece.family is Mark.PLUS]
        return molecules + read_texts(self._lines, sight, blocks, parts.arrows), pluses

    def _molecules(self, sight: Sight, pieces: Group) -> list[Item]:
        """Pieces that turn out to be no part of a molecule are renamed as text."""
        box = box_of(pieces)
        structure = self.structure(picture_of(pieces, sight.ink), box)
        drawing = structure.drawing
        if not drawing or not drawing.bonds:
            # What is too large to be text stays, as a molecule that could not be read.
            strays = [] if min(box.width, box.height) > 2 * sight.bond and is_convincing(sight, pieces) else pieces
        elif len(groups := split_by_graph(pieces, drawing, sight.bond)) > 1:
            return [item for group in groups for item in self._molecules(sight, group)]
        else:
            strays = unexplained(pieces, drawing, sight.bond)
        for piece in strays:
            piece.family = Mark.TEXT if piece.box.height < 1.5 * sight.bond else Mark.OTHER
        kept = [piece for piece in pieces if piece not in strays]
        return [Item(0, Kind.MOLECULE, box_of(kept), structure=structure)] if kept else []

    def structure(self, ink: np.ndarray, box: Box) -> Structure:
        """`ink` is what lies in `box`. The margin tells the reader that nothing was cut off."""
        margin = 8
        structure, origin = self._structures.read(np.pad(ink, margin)), (box.x0 - margin, box.y0 - margin)
        return replace(
            structure,
            drawing=structure.drawing and structure.drawing.mapped(origin=origin),
            alternatives=tuple(drawing.mapped(origin=origin) for drawing in structure.alternatives),
        )

    def is_upside_down(self, sight: Sight) -> bool:
        """By which way up its longest lines of text read better."""
        runs = sorted(
            (run for block in find_blocks(sight, pieces_of(sight)) for run in block), key=lambda run: run.box.width
        )
        pictures = [run.picture(sight.ink) for run in runs[-12:]]
        as_seen, turned = (
            sum(line.confidence for line in self._lines.read([np.rot90(each, turns).copy() for each in pictures]))
            for turns in (0, 2)
        )
        return turned > as_seen + 0.1  # PCC upside down reads as OOd, and almost as surely

    def all_as_text(self, sight: Sight) -> str:
        pieces = [replace(piece, family=Mark.TEXT) for piece in pieces_of(sight)]
        runs = sorted((run for block in find_blocks(sight, pieces) for run in block), key=lambda run: run.box.centre[1])
        lines = self._lines.read([run.picture(sight.ink) for run in runs])
        return "\n".join(line.text for line in lines if line.text)
