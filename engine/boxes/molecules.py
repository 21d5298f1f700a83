"""Gathering pieces of ink into molecules, so that each box is tight and holds whole strokes."""

from collections import defaultdict

import cv2
import numpy as np

from rxnlens.engine.boxes.detector import Sight
from rxnlens.engine.boxes.strokes import Piece, box_of, chance_of, commonest
from rxnlens.engine.boxes.vocabulary import Area, Mark
from rxnlens.engine.geometry import Box
from rxnlens.engine.nearby import overlapping

Group = list[Piece]


def find_molecules(sight: Sight, pieces: list[Piece]) -> list[Group]:
    """Pieces that looked like a molecule but make none are renamed as text."""
    fragments = _fragments(sight, [piece for piece in pieces if piece.family is Mark.MOLECULE])
    molecules, loose = _boxed(sight, fragments)
    corners = np.array([box_of(molecule) for molecule in molecules], float).reshape(-1, 4)
    for fragment in sorted(loose, key=lambda fragment: -box_of(fragment).area):
        box, has_bonds = box_of(fragment), _has_bonds(sight, fragment)
        reach = (0.3 if has_bonds else 0.6) * sight.bond
        gaps = [
            (_distance(fragment, molecules[n]), n)
            for n in np.flatnonzero(overlapping(corners, box.grown(reach))).tolist()
        ]
        gap, near = min(gaps, default=(reach, 0))
        if gap < reach:
            molecules[near] += fragment
            corners[near] = Box.around((box, Box(*corners[near])))
        elif has_bonds and max(box.width, box.height) > 1.6 * sight.bond:
            molecules.append(fragment)
            corners = np.vstack((corners, box))
        else:
            rename_as_text(fragment, sight.bond)
    for doubtful in [each for each in molecules if chance_of(each, Mark.MOLECULE) <= 0.6]:
        if sight.score_of(box_of(doubtful)) <= 0.7:
            molecules.remove(doubtful)
            rename_as_text(doubtful, sight.bond)
    return molecules


def rename_as_text(pieces: Group, bond: float) -> None:
    for piece in pieces:
        piece.family = Mark.TEXT if piece.box.height < 1.5 * bond else Mark.OTHER


def is_convincing(sight: Sight, pieces: Group) -> bool:
    """Machine drawings and mathematics have strokes that look somewhat like bonds, but hardly ever this much."""
    whole = box_of(pieces)
    # Molecules that touch are one group here, and YOLO is sure of each.
    parts = (score for box, score in sight.boxes if box.share_in(whole) > 0.8 and whole.share_in(box) > 0.3)
    return chance_of(pieces, Mark.MOLECULE) + 0.25 * max([sight.score_of(whole), *parts]) > 1.12


def _fragments(sight: Sight, pieces: list[Piece]) -> list[Group]:
    """The pieces that the network's map of bodies joins."""
    body = (sight.areas[Area.BODY] > 0.45).astype(np.uint8)
    for piece in pieces:
        body[piece.cells] = 1
    labels = cv2.connectedComponents(body)[1]
    groups = defaultdict(list)
    for piece in pieces:
        groups[commonest(labels, piece)].append(piece)
    return list(groups.values())


def _boxed(sight: Sight, fragments: list[Group]) -> tuple[list[Group], list[Group]]:
    """The fragments that YOLO's boxes hold together, such as a salt's ions, and those in no box."""
    boxes = [box_of(fragment) for fragment in fragments]
    corners, claims = np.array(boxes).reshape(-1, 4), []
    for box, score in sight.boxes:
        roomy = box.grown(0.3 * sight.bond)
        held = [n for n in np.flatnonzero(overlapping(corners, roomy)).tolist() if boxes[n].share_in(roomy) > 0.6]
        if held and (fit := Box.around(boxes[n] for n in held).iou(box)) > 0.5 and score > 0.25:
            claims.append((score * fit, held))
    molecules, free = [], set(range(len(fragments)))
    for _, held in sorted(claims, reverse=True):
        main = max(held, key=lambda n: boxes[n].area)
        if main in free:
            # A second large fragment that stands well apart is a neighbour, wherever the box ends.
            own = [n for n in held if n in free and (n == main or _belongs(sight, fragments[n], fragments[main]))]
            molecules.append([piece for n in own for piece in fragments[n]])
            free -= set(own)
    return molecules, [fragments[n] for n in sorted(free)]


def _belongs(sight: Sight, fragment: Group, main: Group) -> bool:
    is_whole = sight.score_of(box_of(fragment)) > 0.5 and _has_bonds(sight, fragment)
    return not is_whole or _distance(fragment, main) < 0.3 * sight.bond


def _has_bonds(sight: Sight, fragment: Group) -> bool:
    return any(max(piece.box.width, piece.box.height) > 1.1 * sight.bond for piece in fragment)


def _distance(one: Group, other: Group) -> float:
    """Between the nearest strokes, where the boxes are near enough for that to matter."""
    first, second = box_of(one), box_of(other)
    if (apart := first.distance(second)) > min(first.height, first.width) + 20:
        return apart
    ours, theirs = (_outline(group) for group in (one, other))
    return float(np.abs(ours[:, None] - theirs).min())


def _outline(group: Group) -> np.ndarray:
    x, y = np.concatenate([piece.x for piece in group]), np.concatenate([piece.y for piece in group])
    step = len(x) // 400 + 1
    return x[::step] + 1j * y[::step]
