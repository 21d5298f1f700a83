"""Molecules that touch, and so make one patch of ink, though YOLO has a box for each."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from rxnlens.engine.arrows.paths import depths
from rxnlens.engine.boxes.detector import Sight
from rxnlens.engine.boxes.molecules import Group
from rxnlens.engine.boxes.strokes import Piece, box_of
from rxnlens.engine.geometry import Box


def split_by_boxes(sight: Sight, pieces: Group) -> list[Group]:
    """The pieces of each box. Only the readings can tell whether those are molecules, or parts of a large one."""
    whole, boxes = box_of(pieces), list[Box]()
    for box, score in sight.boxes:
        is_part = score > 0.3 and box.share_in(whole.grown(0.3 * sight.bond)) > 0.8 and box.iou(whole) < 0.75
        if is_part and all(max(box.share_in(other), other.share_in(box)) < 0.5 for other in boxes):
            boxes.append(box)
    if len(boxes) < 2:
        return [pieces]
    rooms = np.array([box.grown(0.25 * sight.bond) for box in boxes])
    points = np.concatenate([piece.points[::5] for piece in pieces])
    if (depths(points, rooms) > 0).any(axis=1).mean() < 0.93:  # YOLO sees only the limbs of a very large molecule
        return [pieces]
    groups: list[Group] = [[] for _ in boxes]
    shared = []
    for piece in pieces:
        holders = np.flatnonzero((depths(piece.points, rooms) > 0).mean(axis=0) > 0.9)
        if len(holders) == 1:
            groups[holders[0]].append(piece)
        elif len(holders) or max(piece.box.width, piece.box.height) < 2 * sight.bond:
            shared.append(piece)
        else:
            deepest = depths(piece.points, rooms).argmax(axis=1)
            for n in np.unique(deepest):
                groups[n].append(_part(piece, deepest == n))
    groups = [group for group in groups if group]
    if len(groups) < 2:
        return [pieces]
    _grow(groups, shared)
    return groups


def _part(piece: Piece, kept: np.ndarray) -> Piece:
    x, y, cells = piece.x[kept], piece.y[kept], (piece.cells[0][kept], piece.cells[1][kept])
    return replace(
        piece, x=x, y=y, cells=cells, box=Box(int(x.min()), int(y.min()), int(x.max()) + 1, int(y.max()) + 1)
    )


def _grow(groups: list[Group], shared: Group) -> None:
    """Nearest first, so that a label's letters follow each other."""

    def gaps(group: Group) -> list[float]:
        tree = KDTree(np.concatenate([piece.points[::2] for piece in group]))
        return [tree.query(piece.points[::2])[0].min() for piece in shared]

    away, is_free = np.array([gaps(group) for group in groups]), np.ones(len(shared), bool)
    while is_free.any():
        group, n = np.unravel_index(np.where(is_free, away, np.inf).argmin(), away.shape)
        groups[group].append(shared[n])
        is_free[n], away[group] = False, np.minimum(away[group], gaps([shared[n]]))
