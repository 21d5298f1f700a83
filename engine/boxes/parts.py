"""What MolYOLO finds in a figure, snapped to the ink and not yet read."""

from dataclasses import dataclass, replace

from rxnlens.engine.arrows.tracing import find_arrows
from rxnlens.engine.boxes.detector import Sight
from rxnlens.engine.boxes.molecules import Group, find_molecules, is_convincing, rename_as_text
from rxnlens.engine.boxes.pluses import settle_pluses
from rxnlens.engine.boxes.strokes import Piece, pieces_of
from rxnlens.engine.boxes.words import settle_words
from rxnlens.engine.document import Arrow

_MOST_LETTERS = 800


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


def chemical_parts(sight: Sight) -> Parts | None:
    """None for a figure with no chemistry. With no convincing molecule, it may still be a small scheme of formulas."""
    parts = find_parts(sight)
    if any(is_convincing(sight, molecule) for molecule in parts.molecules):
        return parts
    for molecule in parts.molecules:
        rename_as_text(molecule, sight.bond)
    return replace(parts, molecules=[]) if parts.arrows and len(parts.pieces) < _MOST_LETTERS else None
