"""Stereocentres of rings drawn from the side, as Haworth projections and chairs."""

from collections.abc import Iterator

import numpy as np
from rdkit import Chem

from rxnlens.engine.chemistry.graph import Graph
from rxnlens.engine.drawing import BondKind

_THICK = (BondKind.BOLD, BondKind.WEDGE)


def side_views(graph: Graph, mol: Chem.Mol) -> Iterator[tuple[tuple[int, ...], dict[int, Chem.ChiralType]]]:
    """The bonds of each ring seen from the side, and the configuration of those atoms that the view settles."""
    info = mol.GetRingInfo()
    for ring, bonds in zip(info.AtomRings(), info.BondRings(), strict=True):
        if len(ring) not in (5, 6) or any(graph.links[bond].order != 1 or bond not in graph.drawn for bond in bonds):
            continue
        points = [graph.positions[atom] for atom in ring]
        is_chair = _is_chair(points)
        if is_chair or _is_haworth(graph, mol, ring, points):
            # Which side of a small cage is the near one cannot be told from its corners.
            is_bridged = any(
                len(set(ring) & set(other)) > 2
                for other in info.AtomRings()
                if other != ring and (is_chair or len(other) < 7)
            )
            yield bonds, {} if is_bridged else _centres(graph, mol, ring, bonds, is_chair)


def _cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


def _sides(points: list[complex]) -> list[complex]:
    return [point - points[index - 1] for index, point in enumerate(points)]


def _is_upright(vector: complex) -> bool:
    return abs(vector.real) < 0.2 * abs(vector.imag)


def _is_chair(points: list[complex]) -> bool:
    """Opposite sides are parallel, two corners point inwards, and it lies on its long side."""
    sides = _sides(points)
    if len(sides) != 6 or any(abs(sides[i] + sides[i + 3]) > 0.3 * abs(sides[i]) for i in range(3)):
        return False
    left_turns = sum(_cross(sides[i - 1], sides[i]) > 0 for i in range(6))
    return left_turns in (2, 4) and _flatness(points) < 0.7


def _flatness(points: list[complex]) -> float:
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return (max(ys) - min(ys)) / (max(xs) - min(xs) + 1e-9)


def _is_haworth(graph: Graph, mol: Chem.Mol, ring: tuple[int, ...], points: list[complex]) -> bool:
    """Flattened, with every substituent straight up or down."""
    if _flatness(points) > 0.8:
        return False
    stems = [
        graph.positions[other.GetIdx()] - graph.positions[atom]
        for atom in ring
        for other in mol.GetAtomWithIdx(atom).GetNeighbors()
        if other.GetIdx() not in ring
    ]
    return len(stems) >= 2 and sum(map(_is_upright, stems)) >= max(2, len(stems) - 1)


def _centres(
    graph: Graph, mol: Chem.Mol, ring: tuple[int, ...], bonds: tuple[int, ...], is_chair: bool
) -> dict[int, Chem.ChiralType]:
    points = [graph.positions[atom] for atom in ring]
    # The lower edge is the near one, unless a thick line says otherwise.
    anticlockwise = sum(_cross(points[i - 1], point) for i, point in enumerate(points)) > 0
    thick = [graph.positions[atom].imag for b in bonds if graph.kind(b) in _THICK for atom in graph.links[b][:2]]
    if thick and np.mean(thick) > np.mean([point.imag for point in points]):
        anticlockwise = not anticlockwise
    evens_are_peaks = sum(point.imag * (-1) ** i for i, point in enumerate(points)) > 0
    centres = {}
    for index, atom in enumerate(ring):
        before, after = ring[index - 1], ring[(index + 1) % len(ring)]
        around = [(bond.GetOtherAtomIdx(atom), bond.GetIdx()) for bond in mol.GetAtomWithIdx(atom).GetBonds()]
        outer = [(other, link) for other, link in around if other not in (before, after)]
        if not outer or any(graph.kind(link) is not BondKind.SINGLE for _, link in outer):
            continue
        stem, first = min(
            ((graph.positions[other] - points[index], other) for other, _ in outer),
            key=lambda pair: abs(pair[0].real) / (abs(pair[0]) + 1e-9),
        )
        if _is_upright(stem):
            is_up = stem.imag > 0
        elif is_chair:
            is_up = (index % 2 == 0) != evens_are_peaks  # equatorial: the other way from the corner's axial bond
        else:
            continue
        # Seen from above on an anticlockwise ring: the atom before, the atom after, and outwards to their right.
        side = 1 if anticlockwise else -1
        height = 1 if is_up else -1
        model = {before: (-1, side, 0), after: (1, side, 0), first: (0, -side, height)}
        a, b, c = (model.get(other, (0, -side, -height)) for other, _ in around[:3])
        is_anticlockwise = np.dot(a, np.cross(b, c)) > 0
        centres[atom] = Chem.ChiralType.CHI_TETRAHEDRAL_CCW if is_anticlockwise else Chem.ChiralType.CHI_TETRAHEDRAL_CW
    return centres
