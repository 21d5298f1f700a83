"""Checking a reading against the picture: strokes that it leaves out show that something was missed."""

from typing import NamedTuple

import cv2
import numpy as np

from rxnlens.engine.drawing import CUT, Drawing
from rxnlens.engine.structures.pairs import BOND


class Coverage(NamedTuple):
    missed: float  # the ink that touches the molecule and is none of its bonds or labels, in bonds' worth
    share: float  # of all the picture's ink, what the molecule accounts for


def coverage(ink: np.ndarray, drawing: Drawing) -> Coverage:
    """`ink` and `drawing` are at the network's scale."""
    covered = np.zeros_like(ink)
    places = [(round(atom.x), round(atom.y)) for atom in drawing.atoms]
    for bond in drawing.bonds:
        cv2.line(covered, places[bond.begin], places[bond.end], 1, round(0.55 * BOND))
    for atom, place in zip(drawing.atoms, places, strict=True):
        if atom.box:
            x0, y0, x1, y1 = map(round, atom.box.grown(2))
            cv2.rectangle(covered, (x0, y0), (x1, y1), 1, -1)
        if atom.label == CUT or atom.charge:
            cv2.circle(covered, place, round(BOND * (1 if atom.label == CUT else 0.7)), 1, -1)
    strokes = ink > max(40, 0.3 * int(ink.max()))
    count, marks = cv2.connectedComponents(strokes.view(np.uint8))
    marks = marks[strokes]
    sizes, explained = np.bincount(marks, minlength=count), np.bincount(marks, covered[strokes], count)
    ours = explained > np.maximum(0.3 * sizes, 12)
    missed = (sizes - explained)[ours].sum() * max(len(drawing.bonds), 1) / max(explained.sum(), 1)
    return Coverage(float(missed), float(explained.sum() / max(sizes.sum(), 1)))
