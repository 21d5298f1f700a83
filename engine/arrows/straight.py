"""Straight arrows that touch nothing. The ink at full resolution shows their heads better than the network's cells."""

import math
from collections import defaultdict

import cv2
import numpy as np

from rxnlens.engine.arrows.paths import normal
from rxnlens.engine.boxes.detector import Sight
from rxnlens.engine.boxes.strokes import Piece, chance_of
from rxnlens.engine.boxes.vocabulary import Mark
from rxnlens.engine.document import Arrow, ArrowKind

_SHORTEST = 0.75  # bonds


def take_straight_arrows(sight: Sight, pieces: list[Piece]) -> tuple[list[Arrow], list[Piece]]:
    """The arrows, and the pieces that they are made of, which are renamed to suit."""
    bond, blots = sight.bond, defaultdict(list)
    for piece in pieces:
        blots[piece.blot].append(piece)
    arrows, taken = [], []
    for whole in blots.values():
        if all(max(piece.box.width, piece.box.height) < 0.5 * bond or _is_no_arrow(piece) for piece in whole):
            continue
        blot = _untouched(whole, bond)
        chance = chance_of(blot, Mark.ARROW, Mark.EQUILIBRIUM, Mark.RETROSYNTHESIS, Mark.CROSS)
        # A wedge, a dative bond and a plot's axis have heads too, so the network must not be sure of those.
        if chance > 0.03 and (arrow := _fitted(blot, bond)):
            span = math.dist(*arrow.path) / bond
            is_clear = not sight.is_in_a_molecule(arrow.path, margin=0.3)
            if sight.is_in_a_molecule(arrow.path) and (span < 1.4 or chance < 0.6):
                for piece in blot:
                    piece.family = Mark.MOLECULE
            elif chance > 0.3 or (is_clear and (span > 1.3 or (span > 0.9 and chance_of(blot, Mark.MOLECULE) < 0.5))):
                arrows.append(arrow)
                taken += blot
    for piece in taken:
        piece.family = Mark.ARROW
    return arrows, taken


def touched_by_letters(stroke: Piece, bond: float) -> Arrow | None:
    """A straight arrow with letters stuck to one side of it: only its head stands out on both."""
    points = stroke.points + 0.5
    x, y, *centre = cv2.fitLine(points.astype(np.float32), cv2.DIST_L1, 0, 0.01, 0.01).ravel()
    axis = np.array((x, y))
    along, across = (points - centre) @ axis, (points - centre) @ normal(axis)
    ends = along.min(), along.max()
    barbs = [across[np.abs(along - end) < 0.6 * bond] for end in ends]
    blunt, sharp = np.argsort(spreads := [min(each.max(), -each.min()) for each in barbs])
    if ends[1] - ends[0] < 1.5 * bond or spreads[sharp] < 1.4 * spreads[blunt]:
        return None
    return Arrow(tuple((float(x), float(y)) for x, y in (centre + axis * ends[n] for n in (blunt, sharp))))


def _is_no_arrow(piece: Piece) -> bool:
    return sum(piece.chances[Mark.ARROW :]) < 0.03


def _untouched(blot: list[Piece], bond: float) -> list[Piece]:
    """Without the letters or the molecule that an arrow touches."""
    shafts = [piece for piece in blot if piece.family is Mark.ARROW]
    has_letters = any(piece.family is Mark.TEXT for piece in blot)
    if len(blot) > 1 and shafts and (not _fitted(blot, bond) or (has_letters and _fitted(shafts, bond))):
        return shafts
    return blot


def _fitted(blot: list[Piece], bond: float) -> Arrow | None:
    points = np.concatenate([piece.points for piece in blot]) + 0.5
    centre = points.mean(axis=0)
    axis = np.linalg.eigh(np.cov(points.T))[1][:, 1]
    along, across = (points - centre) @ axis, (points - centre) @ normal(axis)
    span = np.ptp(along)
    if span < _SHORTEST * bond or np.ptp(across) > min(2.6 * bond, 0.85 * span):
        return None
    # Slices across the axis: how wide the ink is in each, where its middle is, and how much of it there is.
    count = max(round(span / max(bond / 14, 1.5)), 8)
    slices = np.minimum(((along - along.min()) / span * count).astype(int), count - 1)
    low, high = np.full(count, np.inf), np.full(count, -np.inf)
    np.minimum.at(low, slices, across)
    np.maximum.at(high, slices, across)
    if not np.isfinite(low).all():
        return None
    width, middle, filled = high - low + 1, (high + low) / 2, np.bincount(slices) * count / span
    ends = [centre + axis * along.min(), centre + axis * along.max()]
    if width[: count // 2].max() > width[count // 2 :].max():
        width, middle, filled, ends = width[::-1], middle[::-1], filled[::-1], ends[::-1]
    head = min(round(max(1.1 * bond, 1.3 * width.max()) / span * count), round(0.62 * count))
    shaft = slice(1, count - head)
    usual, slack = np.median(width[shaft]), max(1.6, 0.05 * bond)
    is_even = np.abs(width[shaft] - usual).max() < slack + 0.25 * usual and _bend(middle[shaft]) < slack
    barbs = width[-head:].max()
    is_pointed = width[-1] < 0.75 * barbs and barbs > max(1.55 * usual, usual + 0.08 * bond)
    if not (is_even and is_pointed):
        return None
    is_double = np.median(filled[shaft]) < 0.7 * usual and usual > 0.12 * bond
    # An outlined arrow is closed at its tail, and is used for plain steps.
    is_open = filled[:2].max() < 1.5 * np.median(filled[shaft])
    offset = normal(axis) * np.median(middle[shaft])
    path = tuple((float(x), float(y)) for x, y in ends + offset)
    is_solid = filled[-head:].max() > 3.2 * np.median(filled[shaft])  # two arrows side by side, their heads touching
    return Arrow(path, ArrowKind.RETROSYNTHESIS if is_double and is_open and not is_solid else ArrowKind.FORWARD)


def _bend(middles: np.ndarray) -> float:
    """How far the points stray from a straight line."""
    steps = np.arange(len(middles))
    return float(np.abs(middles - np.polyval(np.polyfit(steps, middles, 1), steps)).max())
