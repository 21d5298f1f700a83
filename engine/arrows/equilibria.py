"""An equilibrium is two arrows side by side, and the way back may be hardly more than a barb."""

from dataclasses import replace

import numpy as np

from rxnlens.engine.arrows.paths import forwards, normal, resampled, unit
from rxnlens.engine.boxes.strokes import Piece, chance_of
from rxnlens.engine.boxes.vocabulary import Mark
from rxnlens.engine.document import Arrow, ArrowKind
from rxnlens.engine.nearby import Nearby

_APART = 0.8  # bonds between the two ways, at most


def paired(arrows: list[Arrow], spare: list[Piece], bond: float) -> list[Arrow]:
    """Each pair becomes its longer arrow. `spare` is the ink that no straight arrow explains."""
    if not arrows:
        return []
    paths = [resampled(np.array(arrow.path), bond / 6) for arrow in arrows]
    middles, chords = np.array([path[len(path) // 2] for path in paths]), np.array([p[-1] - p[0] for p in paths])
    spans = np.hypot(*chords.T)
    letters = Nearby(piece for piece in spare if piece.family is Mark.TEXT)
    barbs = [
        piece for piece in spare if _may_be_a_barb(piece, bond) and set(letters(piece.box, 0.12 * bond)) <= {piece}
    ]
    places = np.array([piece.box.centre for piece in barbs]).reshape(-1, 2)
    is_plain = np.array([arrow.kind is ArrowKind.FORWARD for arrow in arrows])
    kept, is_free = {}, np.ones(len(arrows), bool)
    for n in np.argsort(-spans, kind="stable").tolist():
        if not is_free[n]:
            continue
        is_free[n], arrow, way = False, arrows[n], unit(chords[n])
        axes, reach = np.stack((way, normal(way)), axis=1), (0.45 * spans[n], _APART * bond)
        beside, near = ((np.abs((each - middles[n]) @ axes) < reach).all(axis=1) for each in (middles, places))
        is_paired = arrow.kind is ArrowKind.EQUILIBRIUM
        returns = is_free & beside & (is_paired | (is_plain[n] & is_plain & (chords @ way < -0.9 * spans)))
        is_free &= ~returns
        is_straight = is_plain[n] and len(arrow.path) == 2
        if returns.any() or (is_straight and any(_points_back(barbs[m], paths[n], bond) for m in np.flatnonzero(near))):
            arrow = replace(arrow, path=forwards(arrow.path), kind=ArrowKind.EQUILIBRIUM)
        kept[n] = arrow
    return [kept[n] for n in sorted(kept)]


def _may_be_a_barb(piece: Piece, bond: float) -> bool:
    is_long_enough = max(piece.box.width, piece.box.height) > 0.3 * bond
    return is_long_enough and chance_of([piece], Mark.ARROW, Mark.EQUILIBRIUM, Mark.RETROSYNTHESIS) > 0.7


def _points_back(piece: Piece, path: np.ndarray, bond: float) -> bool:
    """It lies along the path but off it, and is widest towards the path's tail."""
    way = unit(path[-1] - path[0])
    along, across = (piece.points - path[0]) @ way, (piece.points - path[0]) @ normal(way)
    if np.ptp(along) < 1.3 * np.ptp(across) or np.abs(across).min() < 0.04 * bond:
        return False
    is_first = along < along.min() + 0.65 * np.ptp(along)
    is_last = along > along.min() + 0.9 * np.ptp(along)
    return bool(np.ptp(across[is_first]) > max(1.5 * np.ptp(across[is_last]), np.ptp(across[is_last]) + 0.05 * bond))
