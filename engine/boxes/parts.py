"""Everything that MolYOLO finds in a figure, snapped to the ink and not yet read."""

from dataclasses import dataclass

from rxnlens.engine.arrows.tracing import find_arrows
from rxnlens.engine.boxes.detector import Sight
from rxnlens.engine.boxes.molecules import Group, find_molecules
from rxnlens.engine.boxes.pluses import settle_pluses, split_sums
from rxnlens.engine.boxes.strokes import pieces_of
from rxnlens.engine.boxes.vocabulary import Mark
from rxnlens.engine.boxes.words import settle_words
from rxnlens.engine.document import Arrow
from rxnlens.engine.geometry import Box
from rxnlens.engine.text.blocks import TextRun, find_blocks


@dataclass(frozen=True)
class Parts:
    molecules: list[Group]
    blocks: list[list[TextRun]]
    arrows: list[Arrow]
    pluses: list[Box]


def find_parts(sight: Sight) -> Parts:
    pieces = pieces_of(sight)
    arrows = find_arrows(sight, pieces)
    settle_pluses(pieces, sight.bond)
    settle_words(pieces, sight.bond)
    molecules = find_molecules(sight, pieces)
    blocks, pluses = split_sums(find_blocks(sight, pieces), arrows, sight.bond)
    return Parts(molecules, blocks, arrows, pluses + [piece.box for piece in pieces if piece.family is Mark.PLUS])
