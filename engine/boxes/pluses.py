"""Plus signs between species. The network knows where one may stand, and the ink shows whether it is one."""

import numpy as np

from rxnlens.engine.arrows.paths import Shafts
from rxnlens.engine.boxes.detector import Sight
from rxnlens.engine.boxes.strokes import Piece
from rxnlens.engine.boxes.vocabulary import Area, Mark
from rxnlens.engine.document import Arrow
from rxnlens.engine.geometry import Box
from rxnlens.engine.nearby import overlapping
from rxnlens.engine.text.blocks import TextRun


def settle_pluses(sight: Sight, pieces: list[Piece]) -> None:
    """Renames the pieces that the network took for a plus sign wrongly, and the lone crosses that it did not."""
    corners = np.array([piece.box for piece in pieces])
    letters = np.array([piece.family is Mark.TEXT for piece in pieces])
    for n, piece in enumerate(pieces):
        if not _is_cross(piece, sight.bond):
            piece.family = Mark.TEXT if piece.family is Mark.PLUS else piece.family
            continue
        near = overlapping(corners, piece.box.grown(0.45 * sight.bond))
        in_line = near & letters & (corners[:, 1] < piece.box.centre[1]) & (corners[:, 3] > piece.box.centre[1])
        near[n] = in_line[n] = False
        if in_line.any() and piece.family is not Mark.MOLECULE and sight.areas[Area.LINE][piece.cells].mean() > 0.3:
            piece.family = Mark.TEXT
        elif not near.any() or piece.chances[Mark.PLUS] > 0.25:
            piece.family = Mark.PLUS


def rename_lone_cross(strays: list[Piece], bond: float) -> None:
    """Among what a molecule's graph left over, a cross with nothing beside it is no charge, so it is a plus sign."""
    for piece in strays:
        if _is_cross(piece, bond) and sum(piece.box.distance(other.box) < 0.45 * bond for other in strays) == 1:
            piece.family = Mark.PLUS


def split_sums(blocks: list[list[TextRun]], arrows: list[Arrow], bond: float) -> tuple[list[list[TextRun]], list[Box]]:
    """Parts a line such as `1a + 2a` or `+ HCl` at its signs, unless it is an arrow's conditions."""
    shafts = Shafts(arrows, bond)
    kept, pluses = [], []
    for block in blocks:
        box = Box.around(run.box for run in block)
        if len(block) > 1 or len(block[0].pieces) > 30 or not arrows or shafts.run_beside(box, 2):
            kept.append(block)
            continue
        letters = sorted(block[0].pieces, key=lambda piece: piece.box.x0)
        terms: list[list[Piece]] = [[]]
        for n, letter in enumerate(letters):
            gaps = [letter.box.gaps(other.box)[0] for other in letters[max(n - 1, 0) : n + 2] if other is not letter]
            is_level = abs(letter.box.centre[1] - box.centre[1]) < 0.25 * box.height
            if _is_cross(letter, bond) and is_level and min(gaps, default=bond) > 0.25 * letter.box.width:
                pluses.append(letter.box)
                terms.append([])
            else:
                terms[-1].append(letter)
        kept += [[TextRun(term, block[0].angle)] for term in terms if term]
    return kept, pluses


def _is_cross(piece: Piece, bond: float) -> bool:
    box = piece.box
    if not (0.16 * bond < box.width < 1.3 * bond and 0.7 < box.width / box.height < 1.4):
        return False
    across = np.abs(piece.x + 0.5 - box.centre[0]) / box.width
    down = np.abs(piece.y + 0.5 - box.centre[1]) / box.height
    return bool((np.minimum(across, down) < 0.21).mean() > 0.95 and len(piece.x) < 0.68 * box.area)
