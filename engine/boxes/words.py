"""The letters of a word belong together: all to an atom's label, or all to a text."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from rxnlens.engine.boxes.strokes import Piece, chance_of
from rxnlens.engine.boxes.vocabulary import Mark


def settle_words(pieces: list[Piece], bond: float) -> None:
    """Renames the letters that the network was in doubt about, as the rest of their word and the bonds around say."""
    candidates = [piece for piece in pieces if piece.family in (Mark.MOLECULE, Mark.TEXT, Mark.OTHER)]
    heights = [piece.box.height for piece in candidates if piece.family is Mark.TEXT]
    tallest = max(0.95 * bond, 1.6 * np.quantile(heights or [0], 0.7))
    letters = [piece for piece in candidates if piece.box.height < tallest and piece.box.width < 1.7 * tallest]
    if len(letters) < 2:
        return
    small = set(letters)
    strokes = [piece for piece in candidates if piece.family is Mark.MOLECULE and piece not in small]
    skeleton = KDTree(np.concatenate([piece.points[::3] for piece in strokes] or [np.empty((0, 2))]))
    for word in _words(letters, bond):
        if all(letter.family is Mark.OTHER for letter in word):
            continue
        text = chance_of(word, Mark.TEXT, Mark.IDENTIFIER)
        label = chance_of(word, Mark.MOLECULE)
        if 0.05 < label < text and len(word) < 12:
            gap = skeleton.query(np.concatenate([letter.points[::4] for letter in word]))[0].min()
            label += 0.6 * (gap < 0.2 * bond)
        family = Mark.MOLECULE if label > text else Mark.TEXT
        for letter in word:
            is_sure = max(letter.chances[Mark.MOLECULE], letter.chances[Mark.TEXT], letter.chances[Mark.OTHER]) > 0.97
            letter.family = letter.family if is_sure else family


def _words(letters: list[Piece], bond: float) -> list[list[Piece]]:
    boxes = np.array([letter.box for letter in letters])
    one, other = KDTree((boxes[:, :2] + boxes[:, 2:]) / 2).query_pairs(1.3 * bond, output_type="ndarray").T
    gaps = np.maximum(boxes[one, :2], boxes[other, :2]) - np.minimum(boxes[one, 2:], boxes[other, 2:])
    near = (gaps[:, 0] < 0.15 * bond) & (gaps[:, 1] < -0.12 * bond)
    graph = sparse.coo_array((np.ones(near.sum()), (one[near], other[near])), shape=(len(letters),) * 2)
    count, labels = connected_components(graph, directed=False)
    words: list[list[Piece]] = [[] for _ in range(count)]
    for letter, label in zip(letters, labels, strict=True):
        words[label].append(letter)
    return words
