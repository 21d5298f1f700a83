"""Straight arrows that touch nothing. The ink at full resolution shows their heads better than the network's cells."""

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np

from rxnlens.engine.arrows.paths import forwards, normal, unit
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
        blot = _untouched(whole, bond)
        if max(max(piece.box.width, piece.box.height) for piece in blot) < 0.5 * bond:
            continue
        chance = chance_of(blot, Mark.ARROW, Mark.EQUILIBRIUM, Mark.RETROSYNTHESIS, Mark.CROSS)
        # A wedge, a dative bond and a plot's axis have heads too, so the network must not be sure of those.
        if chance > 0.03 and (arrow := _fitted(blot, bond)):
            span = math.dist(*arrow.path) / bond
            is_long = span > 1.3
            if sight.is_in_a_molecule(arrow.path) and (span < 1.4 or chance < 0.6):
                for piece in blot:
                    piece.family = Mark.MOLECULE
            elif chance > 0.3 or is_long or (span > 0.9 and chance_of(blot, Mark.MOLECULE) < 0.5):
                arrows.append(arrow)
                taken += blot
    for piece in taken:
        piece.family = Mark.ARROW
    spare = {piece for piece in pieces if piece.family is Mark.ARROW}.difference(taken)
    return _paired(arrows, spare, bond), taken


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
    if span < _SHORTEST * bond or np.ptp(across) > min(1.8 * bond, 0.85 * span):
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
    head = min(round(1.1 * bond / span * count), round(0.62 * count))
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
    if is_double:
        return Arrow(path, ArrowKind.RETROSYNTHESIS if is_open else ArrowKind.FORWARD)
    # A barb on one side only moves the middle by half of what it adds to the width.
    widest = count - head + int(width[-head:].argmax())
    is_harpoon = abs(middle[widest] - np.median(middle[shaft])) > max(0.4 * (barbs - usual), 1)
    return Arrow(path, ArrowKind.EQUILIBRIUM if is_harpoon else ArrowKind.FORWARD)


def _bend(middles: np.ndarray) -> float:
    """How far the points stray from a straight line."""
    steps = np.arange(len(middles))
    return float(np.abs(middles - np.polyval(np.polyfit(steps, middles, 1), steps)).max())


def _paired(arrows: list[Arrow], spare: set[Piece], bond: float) -> list[Arrow]:
    """Two that lie side by side and point opposite ways are an equilibrium, which is kept as the one to the right.

    So is a harpoon with a stroke beside it that is too short to have been fitted.
    """
    if not arrows:
        return []
    paths = np.array([arrow.path for arrow in arrows])
    middles, chords = paths.mean(axis=1), paths[:, 1] - paths[:, 0]
    spans = np.hypot(*chords.T)
    strokes = np.array([piece.box.centre for piece in spare]).reshape(-1, 2)
    kept, is_free = [], np.ones(len(arrows), bool)
    for n in np.argsort(-spans, kind="stable"):
        if is_free[n]:
            is_free[n], way = False, unit(chords[n])
            axes, reach = np.stack((way, normal(way)), axis=1), (0.45 * spans[n], 0.6 * bond)
            beside, near = ((np.abs((each - middles[n]) @ axes) < reach).all(axis=1) for each in (middles, strokes))
            returns = is_free & beside & (chords @ way < -0.97 * spans)
            is_free &= ~returns
            is_harpoon = arrows[n].kind is ArrowKind.EQUILIBRIUM
            if returns.any() or (is_harpoon and near.any()):
                kept.append(Arrow(forwards(arrows[n].path), ArrowKind.EQUILIBRIUM))
            else:
                kept.append(replace(arrows[n], kind=ArrowKind.FORWARD) if is_harpoon else arrows[n])
    return kept
