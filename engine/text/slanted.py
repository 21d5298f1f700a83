"""Text that is written along a slanted arrow, where the network's bands and directions are least sure."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from rxnlens.engine.arrows.paths import normal, unit
from rxnlens.engine.boxes.strokes import Piece
from rxnlens.engine.document import Arrow


def lines_along(arrows: Sequence[Arrow], letters: list[Piece], bond: float) -> Iterator[tuple[list[Piece], float]]:
    """The letters of each such line, and the angle in which it runs."""
    centres, is_free = np.array([piece.box.centre for piece in letters]).reshape(-1, 2), np.ones(len(letters), bool)
    for path in (np.array(sorted(arrow.path)) for arrow in arrows if len(arrow.path) == 2):
        way, span = unit(path[1] - path[0]), math.dist(*path)
        if not 0.25 < abs(way[1]) < 0.97:
            continue
        along, across = ((centres - path[0]) @ np.stack((way, normal(way)), axis=1)).T / bond
        for away in (across, -across):
            is_beside = is_free & (along > -0.5) & (along < span / bond + 0.5) & (away > 0.05) & (away < 0.85)
            if is_beside.sum() < 4 or np.ptp(along[is_beside]) < 0.9 or away[is_beside].std() > 0.13:
                continue
            # Level lines may begin along the arrow too, but they go on away from it.
            gaps = np.hypot(*(centres[~is_beside, None] - centres[is_beside]).T).min(axis=1, initial=9 * bond)
            if (gaps < 0.5 * bond).mean() < 0.3 and np.median(np.diff(np.sort(along[is_beside]))) < 0.6:
                is_free &= ~is_beside
                yield [letters[n] for n in np.flatnonzero(is_beside)], math.atan2(way[1], way[0])
