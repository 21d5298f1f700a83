"""Letting a molecule's graph check its box: two graphs split it, and ink that no atom or bond explains leaves it."""

from collections import defaultdict
from itertools import compress, pairwise

import numpy as np
from scipy.spatial import KDTree

from rxnlens.engine.boxes.molecules import Group
from rxnlens.engine.chemistry.labels import is_known
from rxnlens.engine.drawing import IN_RING, Drawing
from rxnlens.engine.structures.strays import fragments_of

_LEAST_ATOMS = 4  # of a molecule that may have been boxed with its neighbour


def split_by_graph(pieces: Group, drawing: Drawing, bond: float) -> list[Group]:
    """The pieces of each whole molecule. A salt's ions stay together, as do parts that a missed bond joins."""
    graphs = [drawing.only(atoms) for atoms in fragments_of(drawing) if len(atoms) >= _LEAST_ATOMS]
    graphs = [graph for graph in graphs if not any(atom.label == IN_RING for atom in graph.atoms)]
    charges = [sum(atom.charge for atom in graph.atoms) for graph in graphs]
    if len(graphs) < 2 or min(charges) < 0 < max(charges):
        return [pieces]
    trees = [KDTree(_skeleton(graph)) for graph in graphs]
    parts = defaultdict(list)
    for piece in pieces:
        away = np.array([tree.query(piece.points[::3])[0] for tree in trees])
        nearest, second = np.argsort(away.mean(axis=1))[:2]
        is_stroke = max(piece.box.width, piece.box.height) > 0.55 * bond
        if is_stroke and away[second].min() < 0.22 * bond:
            return [pieces]
        parts[nearest].append(piece)
    return list(parts.values())


def split_at_label(pieces: Group, drawing: Drawing) -> list[Group]:
    """Two molecules whose labels were read as one that means nothing, such as `Ph` and `O`, part at its widest gap."""
    if len(fragments_of(drawing)) > 1:
        return [pieces]
    for box, label in {atom.box: atom.label for atom in drawing.atoms if atom.box and len(atom.label) > 1}.items():
        if any(is_known(label, bonds) for bonds in (2, 3)):
            continue
        rest = drawing.only([n for n, atom in enumerate(drawing.atoms) if atom.box != box])
        halves = [rest.only(atoms) for atoms in fragments_of(rest)]
        letters = sorted((piece for piece in pieces if box.contains(piece.box.centre)), key=lambda piece: piece.box.x0)
        if len(halves) != 2 or len(halves[1].atoms) < _LEAST_ATOMS or len(letters) < 2:
            continue
        trees = sorted((KDTree(_skeleton(half)) for half in halves), key=lambda t: t.data[t.query(box.centre)[1], 0])
        cut = 1 + int(np.argmax([right.box.x0 - left.box.x1 for left, right in pairwise(letters)]))
        groups = [letters[:cut], letters[cut:]]
        for piece in (piece for piece in pieces if piece not in letters):
            groups[np.argmin([tree.query(piece.points[::3])[0].mean() for tree in trees])].append(piece)
        return groups
    return [pieces]


def unexplained(pieces: Group, drawing: Drawing, bond: float) -> Group:
    """Small pieces that stand clear of the molecule, such as an identifier, `R =` or a plus sign."""
    skeleton, atoms = KDTree(_skeleton(drawing)), KDTree([(atom.x, atom.y) for atom in drawing.atoms])
    off_centre = skeleton.query([piece.box.centre for piece in pieces])[0] > 0.3 * bond
    far = [
        piece
        for piece in compress(pieces, off_centre)
        if max(piece.box.width, piece.box.height) < 1.2 * bond
        and skeleton.query(piece.points[::2])[0].min() > 0.3 * bond
        and len(atoms.query_ball_point(piece.box.centre, 1.3 * bond)) < 5  # a ring's name or charge
    ]
    while far and len(far) < len(pieces):
        # Hydrogens under a label and signs beside it are in no atom's box, but they touch what is.
        rest = KDTree(np.concatenate([piece.points[::2] for piece in pieces if piece not in far]))
        clear = [piece for piece in far if rest.query(piece.points[::2])[0].min() > 0.3 * bond]
        if len(clear) == len(far):
            return [piece for piece in far if not _is_a_charge(piece.box.centre, drawing, bond)]
        far = clear
    return []


def _is_a_charge(point: tuple[float, float], drawing: Drawing, bond: float) -> bool:
    return any(atom.charge and np.hypot(atom.x - point[0], atom.y - point[1]) < bond for atom in drawing.atoms)


def _skeleton(drawing: Drawing) -> np.ndarray:
    """Points along every bond and all over every label."""
    places = np.array([(atom.x, atom.y) for atom in drawing.atoms])
    points = [places, *(np.linspace(places[bond.begin], places[bond.end], 9) for bond in drawing.bonds)]
    for box in (atom.box for atom in drawing.atoms if atom.box):
        across = np.linspace(box.x0, box.x1, round(3 * box.width / max(box.height, 1)) + 2)
        points.append(np.array([(x, y) for x in across for y in np.linspace(box.y0, box.y1, 3)]))
    return np.concatenate(points)
