"""Gathering letters into lines, and lines into blocks."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from rxnlens.engine.boxes.detector import Sight
from rxnlens.engine.boxes.strokes import Piece, box_of, commonest, picture_of
from rxnlens.engine.boxes.vocabulary import Area, Mark
from rxnlens.engine.document import Arrow
from rxnlens.engine.geometry import Box
from rxnlens.engine.ink import STROKE
from rxnlens.engine.text.slanted import lines_along


@dataclass(eq=False)
class TextRun:
    """One line of text, not yet read."""

    pieces: list[Piece]
    angle: float = 0.0  # in which it runs, clockwise from level

    @property
    def box(self) -> Box:
        return box_of(self.pieces)

    def picture(self, ink: np.ndarray) -> np.ndarray:
        """Level, and cut tight."""
        crop = picture_of(self.pieces, ink)
        if not self.angle:
            return crop
        side = math.ceil(math.hypot(*crop.shape))
        turn = cv2.getRotationMatrix2D((crop.shape[1] / 2, crop.shape[0] / 2), math.degrees(self.angle), 1)
        turn[:, 2] += (side - np.array(crop.shape[::-1])) / 2
        level = cv2.warpAffine(crop, turn, (side, side))
        x, y, width, height = cv2.boundingRect((level > STROKE).view(np.uint8))
        return level[y : y + height, x : x + width] if width else crop


def find_blocks(sight: Sight, pieces: list[Piece], arrows: Sequence[Arrow] = ()) -> list[list[TextRun]]:
    """Each block's lines, from the top."""
    letters = [piece for piece in pieces if piece.family is Mark.TEXT]
    slanted = [TextRun(*each) for each in lines_along(arrows, letters, sight.bond)]
    taken = {piece for run in slanted for piece in run.pieces}
    runs = _joined(_runs(sight, [piece for piece in letters if piece not in taken]), sight.bond)
    runs = _with_own_subscripts([line for run in runs for line in _parted(run, sight.bond)], sight.bond)
    labels = cv2.connectedComponents((sight.areas[Area.BLOCK] > 0.5).view(np.uint8), connectivity=4)[1]
    blocks = defaultdict(list)
    for n, run in enumerate(runs):
        is_dashed_rule = len(run.pieces) > 2 and min(run.box.width, run.box.height) < 0.17 * sight.bond
        if max(run.box.width, run.box.height) > 0.22 * sight.bond and not is_dashed_rule:
            blocks[commonest(labels, max(run.pieces, key=lambda piece: len(piece.x))) or -n - 1].append(run)
    return [sorted(block, key=lambda run: run.box.centre[::-1]) for block in blocks.values()] + [
        [run] for run in slanted
    ]


def _runs(sight: Sight, letters: list[Piece]) -> list[TextRun]:
    """Each letter goes to the nearest middle band of a line."""
    chance = sight.areas[Area.LINE]
    # Only the ridge of a band counts, or lines that are set close would run together.
    bands = (chance > 0.45) & (chance > 0.8 * cv2.dilate(chance, np.ones((5, 1), np.uint8)))
    if not bands.any():
        return [TextRun([letter]) for letter in letters]
    labels = cv2.connectedComponents(bands.view(np.uint8), connectivity=4)[1]
    away, nearest = cv2.distanceTransformWithLabels((~bands).view(np.uint8), cv2.DIST_L2, 3, labelType=1)
    reach = np.where(away * sight.cell < 0.45 * sight.bond, labels[bands][nearest - 1], 0)
    groups = defaultdict(list)
    for n, letter in enumerate(letters):
        groups[commonest(reach, letter) or -n - 1].append(letter)
    return [TextRun(group, _angle(sight, group)) for group in groups.values()]


def _angle(sight: Sight, letters: list[Piece]) -> float:
    flow = np.concatenate([sight.flow[letter.cells] for letter in letters]).mean(axis=0)
    if abs(flow[1]) < 0.3 or len(letters) < 2:
        return 0.0
    points = np.concatenate([letter.points for letter in letters])
    axis = np.linalg.eigh(np.cov(points.T))[1][:, 1]
    x, y = axis * np.sign(axis @ flow)
    return math.atan2(y, x) if abs(y) > 0.25 else 0.0


def _parted(run: TextRun, bond: float) -> list[TextRun]:
    """Lines that were taken for one, because one had no band or two bands touched, part where there is least ink."""
    if run.angle or len(run.pieces) < 3:
        return [run]
    box, heights = run.box, sorted(piece.box.height for piece in run.pieces)
    letter = heights[len(heights) * 3 // 4]
    if box.height < 1.7 * letter:
        return [run]
    rows = np.bincount(np.concatenate([piece.y for piece in run.pieces]) - int(box.y0))
    margin = max(round(0.7 * letter), 1)
    cut = margin + int(rows[margin:-margin].argmin()) if len(rows) > 2 * margin else 0
    halves = [[piece for piece in run.pieces if (piece.box.centre[1] > box.y0 + cut) == is_low] for is_low in (0, 1)]
    has_letters = all(any(piece.box.height > 0.6 * letter for piece in half) for half in halves)
    if not has_letters or rows[cut] > 0.15 * rows.max():
        return [run]
    lines = [line for half in halves for line in _joined([TextRun([piece]) for piece in half], bond, spaces=1.3)]
    return [part for line in lines for part in _parted(line, bond)]


def _with_own_subscripts(runs: list[TextRun], bond: float) -> list[TextRun]:
    """Between lines that are set close, a subscript may be nearer to the band of the next line than to its own."""
    letters = [(piece, run) for run in runs if not run.angle for piece in run.pieces]
    corners = np.array([piece.box for piece, _ in letters]).reshape(-1, 4)
    for run in runs:
        if run.angle or len(run.pieces) < 3:
            continue
        top = median(piece.box.y0 for piece in run.pieces)
        for piece in [piece for piece in run.pieces if piece.box.y1 <= top and piece.box.height > 0.15 * bond]:
            x0, y0, _, y1 = piece.box
            is_before = (np.abs(corners[:, 2] - x0) < 0.2 * bond) & (corners[:, 1] < y0) & (corners[:, 3] > y0)
            bearers = (letters[n][1] for n in np.flatnonzero(is_before & (corners[:, 3] < y1)))
            if own := next((other for other in bearers if other is not run), None):
                run.pieces.remove(piece)
                own.pieces.append(piece)
    return runs


def _joined(runs: list[TextRun], bond: float, spaces: float = 0.55) -> list[TextRun]:
    """Mends lines whose band broke at a space, a sign or a raised letter."""
    joined: list[TextRun] = []
    open_ends: dict[TextRun, Box] = {}
    for run in sorted(runs, key=lambda run: run.box.x0):
        box = run.box
        open_ends = {earlier: before for earlier, before in open_ends.items() if before.x1 > box.x0 - bond}
        for earlier, before in open_ends.items():
            across, down = before.gaps(box)
            low, high = sorted((before.height, box.height))
            is_in_line = -down > 0.6 * low and high < 1.7 * bond and (across > -0.3 * bond or low < 0.6 * high)
            if across < spaces * high and is_in_line and not run.angle and not earlier.angle:
                earlier.pieces += run.pieces
                open_ends[earlier] = Box.around((before, box))
                break
        else:
            joined.append(run)
            open_ends[run] = box
    return joined
