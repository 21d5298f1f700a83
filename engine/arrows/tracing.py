"""A figure's arrows: those fitted to the ink and those traced on the network's maps, each checked by the other."""

import math
from collections import defaultdict
from dataclasses import replace

import cv2
import numpy as np
from scipy import ndimage

from rxnlens.engine.arrows.equilibria import paired
from rxnlens.engine.arrows.paths import resampled
from rxnlens.engine.arrows.shape import Shape
from rxnlens.engine.arrows.straight import take_straight_arrows, touched_by_letters
from rxnlens.engine.boxes.detector import Sight
from rxnlens.engine.boxes.molecules import rename_as_text
from rxnlens.engine.boxes.strokes import Piece, box_of
from rxnlens.engine.boxes.vocabulary import Area, Mark
from rxnlens.engine.document import Arrow, ArrowKind
from rxnlens.engine.geometry import Box


def find_arrows(sight: Sight, pieces: list[Piece]) -> list[Arrow]:
    """An arrow that forks or merges is one `Arrow` for each way through it; they share their ends exactly."""
    straight, taken = take_straight_arrows(sight, pieces)
    strokes = [piece for piece in pieces if piece.family is Mark.ARROW]
    inked, explained = _cells_of(sight, strokes), _cells_of(sight, taken)
    shafts = inked | (sight.areas[Area.SHAFT] > 0.4) | (sight.areas[Area.HEAD] > 0.4)
    labels = cv2.connectedComponents(shafts.view(np.uint8))[1]
    bulk = _bulk(sight, strokes)
    traced, fitted = list[Arrow](), set(taken)
    patches = defaultdict(list)
    for piece in strokes:
        patches[labels[piece.cells[0][0], piece.cells[1][0]]].append(piece)
    for label, window in enumerate(ndimage.find_objects(labels), 1):
        own = labels[window] == label
        rest = (own & inked[window] & ~explained[window]).sum()
        has_straight = explained[window][own].any()
        if _is_identity_sign(patches[label], sight.bond):
            continue
        if max(own.shape) * sight.cell > 0.6 * sight.bond and rest > (sight.bond / sight.cell if has_straight else 3):
            # A straight arrow may be only the last stretch of a dashed or a branched one.
            found = list(Shape(sight, window, own, inked[window][own], bulk[window][own]).arrows())
            spare = [piece for piece in patches[label] if piece not in fitted]
            found = _checked_by_ink(found, straight, spare, sight.bond)
            if found and has_straight:
                straight = [each for each in straight if not any(_covers(arrow, each, sight.bond) for arrow in found)]
            traced += found
    arrows = straight + [arrow for arrow in traced if not sight.is_in_a_molecule(arrow.path)]
    return paired(arrows, [piece for piece in pieces if piece not in fitted], sight.bond)


def _checked_by_ink(traced: list[Arrow], straight: list[Arrow], strokes: list[Piece], bond: float) -> list[Arrow]:
    """Letters set close along an arrow look like its second line, and an outline like a retrosynthesis arrow's two.

    `strokes` are the pieces of one shape that no straight arrow explains. Those that are letters are renamed.
    """
    repeated = [arrow for arrow in traced if any(_repeats(arrow, each, bond) for each in straight)]
    if repeated and _are_letters(strokes, bond):
        rename_as_text(strokes, bond)
        return [arrow for arrow in traced if arrow not in repeated]
    small = sorted(strokes, key=lambda piece: piece.box.width + piece.box.height)[:-1]
    is_double = len(traced) == 1 and traced[0].kind in (ArrowKind.EQUILIBRIUM, ArrowKind.RETROSYNTHESIS)
    if is_double and len(small) > 3 and _are_letters(small, bond):
        single = touched_by_letters(next(piece for piece in strokes if piece not in small), bond)
        if single and _covers(single, traced[0], bond):
            rename_as_text(small, bond)
            return [single]
    if any(arrow.kind is ArrowKind.RETROSYNTHESIS for arrow in traced) and _is_outlined(strokes, bond):
        return [replace(arrow, kind=ArrowKind.FORWARD) for arrow in traced]
    return traced


def _is_outlined(strokes: list[Piece], bond: float) -> bool:
    """Closed at its tail, which a retrosynthesis arrow is not."""
    for piece in strokes:
        own = np.zeros((int(piece.box.height), int(piece.box.width)), bool)
        own[piece.y - int(piece.box.y0), piece.x - int(piece.box.x0)] = True
        if ndimage.binary_fill_holes(own).sum() - own.sum() > 0.1 * bond**2:
            return True
    return False


def _is_identity_sign(strokes: list[Piece], bond: float) -> bool:
    """The bars of the `≡` between a molecule and its crystal structure are bare, and all as long as the sign."""
    if len(strokes) not in (2, 3):
        return False
    whole = box_of(strokes)
    sides = [sorted((stroke.box.width, stroke.box.height)) for stroke in strokes]
    if len(strokes) == 2 and max(whole.width, whole.height) > 1.3 * bond:  # harpoons with fine barbs
        return False
    return all(short < 0.15 * bond and long > 0.9 * max(whole.width, whole.height) for short, long in sides)


def _cells_of(sight: Sight, pieces: list[Piece]) -> np.ndarray:
    cells = np.zeros(sight.flow.shape[:2], bool)
    for piece in pieces:
        cells[piece.cells] = True
    return cells


def _bulk(sight: Sight, pieces: list[Piece]) -> np.ndarray:
    """How much of the pieces' ink lies within a head's length of each cell."""
    pixels = np.zeros(sight.flow.shape[:2], np.float32)
    for piece in pieces:
        np.add.at(pixels, piece.cells, 1)
    side = 2 * max(round(0.3 * sight.bond / sight.cell), 1) + 1
    return cv2.filter2D(pixels, -1, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)))


def _covers(arrow: Arrow, part: Arrow, bond: float) -> bool:
    (x0, y0), (x1, y1) = (map(pick, zip(*arrow.path, strict=True)) for pick in (min, max))
    if not all(map(Box(x0, y0, x1, y1).grown(0.7 * bond).contains, part.path)):
        return False
    points = resampled(np.array(arrow.path), bond / 6)
    return all(np.hypot(*(points - end).T).min() < 0.7 * bond for end in part.path)


def _repeats(traced: Arrow, straight: Arrow, bond: float) -> bool:
    """It runs from the same tail to the same head, if by a detour through the letters."""
    gaps = (max(map(math.dist, straight.path[::way], (traced.path[0], traced.path[-1]))) for way in (1, -1))
    return traced.kind is not ArrowKind.CROSSED and min(gaps) < bond


def _are_letters(pieces: list[Piece], bond: float) -> bool:
    """None is a long, thin stroke."""
    spreads = (np.sqrt(np.linalg.eigvalsh(np.cov(piece.points.T)).clip(0)) for piece in pieces if len(piece.x) > 2)
    return not any(long > 0.26 * bond and long > 5 * short for short, long in spreads)
