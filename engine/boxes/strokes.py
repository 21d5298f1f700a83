"""A figure's ink in connected pieces, each named by the vote of the network's cells under it."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from rxnlens.engine.boxes.detector import Sight
from rxnlens.engine.boxes.vocabulary import Mark
from rxnlens.engine.geometry import Box
from rxnlens.engine.ink import STROKE, cut

MOST_PIECES = 15_000  # a page of small print has 8,000; beyond this, specks and the dots of a photograph go first
# Marks that differ only in detail vote together first.
_FAMILIES = {
    Mark.OTHER: (Mark.OTHER,),
    Mark.MOLECULE: (Mark.MOLECULE,),
    Mark.TEXT: (Mark.TEXT, Mark.IDENTIFIER),
    Mark.PLUS: (Mark.PLUS,),
    Mark.ARROW: (Mark.ARROW, Mark.EQUILIBRIUM, Mark.RETROSYNTHESIS, Mark.CROSS),
}
_MEMBERSHIP = np.array([[mark in members for members in _FAMILIES.values()] for mark in Mark], np.float32)
_LETTERS, _ARROWS = map(list(_FAMILIES).index, (Mark.TEXT, Mark.ARROW))


@dataclass(eq=False)
class Piece:
    family: Mark
    chances: list[float]  # of each Mark
    x: np.ndarray  # of its pixels
    y: np.ndarray
    cells: tuple[np.ndarray, np.ndarray]  # the row and the column under each pixel
    box: Box
    blot: int  # pieces that touch share it

    @property
    def points(self) -> np.ndarray:
        return np.stack((self.x, self.y), axis=1)


def pieces_of(sight: Sight) -> list[Piece]:
    is_stroke = sight.ink > STROKE
    count, blots = cv2.connectedComponents(is_stroke.view(np.uint8))
    if count == 1:
        return []
    y, x = np.divmod(np.flatnonzero(is_stroke), blots.shape[1])
    blot = blots[y, x]
    rows, columns = (((along + 0.5) / sight.cell).astype(np.int32) for along in (y, x))
    chances = sight.marks[rows, columns]
    family = _families(chances @ _MEMBERSHIP, blot, count, sight.bond)
    key = (blot * len(_FAMILIES) + family).astype(np.int64)
    # The letters that touch one arrow need not touch each other.
    is_stuck = (family == _LETTERS) & (np.bincount(blot, family == _ARROWS, count) > 0)[blot]
    if is_stuck.any():
        key[is_stuck] = count * len(_FAMILIES) + _patches(y[is_stuck], x[is_stuck])
    order = np.argsort(key, kind="stable")
    starts = np.flatnonzero(np.diff(key[order], prepend=-1))
    sizes = np.diff(starts, append=len(order))
    means = np.add.reduceat(chances[order], starts) / sizes[:, None]
    kept = np.sort(np.argsort(-sizes * (1.01 - means[:, Mark.OTHER]))[:MOST_PIECES])
    pieces, names = [], list(_FAMILIES)
    for n in kept[sizes[kept] > (sight.bond / 28) ** 2]:
        own = order[starts[n] : starts[n] + sizes[n]]
        xs, ys, cells = x[own], y[own], (rows[own], columns[own])
        box = Box(int(xs.min()), int(ys[0]), int(xs.max()) + 1, int(ys[-1]) + 1)
        pieces.append(Piece(names[family[own[0]]], means[n].tolist(), xs, ys, cells, box, int(blot[own[0]])))
    return pieces


def _patches(y: np.ndarray, x: np.ndarray) -> np.ndarray:
    """For each pixel, a number that those which touch it share."""
    places = y - y.min(), x - x.min()
    picture = np.zeros([along.max() + 1 for along in places], np.uint8)
    picture[places] = 1
    return cv2.connectedComponents(picture)[1][places]


def _families(chances: np.ndarray, blot: np.ndarray, count: int, bond: float) -> np.ndarray:
    """Each pixel goes with its blot's majority, unless a large part is surely something else that touches it."""

    def per_blot(values: np.ndarray) -> np.ndarray:
        return np.stack([np.bincount(blot, column, count) for column in values.T], axis=1)

    votes = per_blot(chances)
    allowed = per_blot(chances > 0.85) > 0.07 * bond**2
    # A single letter may touch an arrow.
    is_arrow = votes.argmax(axis=1) == _ARROWS
    allowed[:, _LETTERS] |= is_arrow & (np.bincount(blot, chances[:, _LETTERS] > 0.6, count) > 0.012 * bond**2)
    allowed[np.arange(count), votes.argmax(axis=1)] = True
    shares = votes / votes.sum(axis=1, keepdims=True).clip(min=1e-6)
    return (chances + np.where(allowed, 0.5 * shares, -9)[blot]).argmax(axis=1)


def box_of(pieces: Sequence[Piece]) -> Box:
    return Box.around(piece.box for piece in pieces)


def chance_of(pieces: Sequence[Piece], *marks: Mark) -> float:
    """That the pieces' ink is any of `marks`."""
    if len(pieces) == 1:
        return sum(pieces[0].chances[mark] for mark in marks)
    votes = sum(len(piece.x) * piece.chances[mark] for piece in pieces for mark in marks)
    return votes / sum(len(piece.x) for piece in pieces)


def commonest(labels: np.ndarray, piece: Piece) -> int:
    """The label, other than 0, of most cells under the piece; 0 if there is none."""
    counts = np.bincount(labels[piece.cells])
    counts[0] = 0
    return int(counts.argmax())


def picture_of(pieces: Sequence[Piece], ink: np.ndarray) -> np.ndarray:
    """The pieces' box without any neighbour's strokes. Faint ink that belongs to nobody stays."""
    box = box_of(pieces)
    crop = cut(ink, box).copy()
    own = np.zeros_like(crop)
    for piece in pieces:
        own[piece.y - int(box.y0), piece.x - int(box.x0)] = 1
    foreign = cv2.dilate((crop > STROKE).view(np.uint8) - own, np.ones((5, 5), np.uint8))
    crop[(foreign > 0) & (own == 0)] = 0
    return crop
