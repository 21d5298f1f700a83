"""What MolYOLO finds in a figure, snapped to the ink and not yet read."""

from dataclasses import dataclass

from rxnlens.engine.arrows.tracing import find_arrows
from rxnlens.engine.boxes.detector import Sight
from rxnlens.engine.boxes.molecules import Group, find_molecules
from rxnlens.engine.boxes.pluses import settle_pluses
from rxnlens.engine.boxes.strokes import Piece, pieces_of
from rxnlens.engine.boxes.words import settle_words
from rxnlens.engine.document import Arrow


@dataclass(frozen=True)
class Parts:
    pieces: list[Piece]
    molecules: list[Group]
    arrows: list[Arrow]


def find_parts(sight: Sight) -> Parts:
    pieces = pieces_of(sight)
    arrows = find_arrows(sight, pieces)
    settle_pluses(sight, pieces)
    settle_words(pieces, sight.bond)
    return Parts(pieces, find_molecules(sight, pieces), arrows)
