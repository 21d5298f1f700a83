"""Geometry of a path: an (n, 2) array of points."""

from collections.abc import Sequence

import numpy as np

from rxnlens.engine.document import Arrow
from rxnlens.engine.geometry import Box, Point


def length(path: np.ndarray) -> float:
    return float(np.hypot(*np.diff(path, axis=0).T).sum())


def resampled(path: np.ndarray, spacing: float) -> np.ndarray:
    """The same path as evenly spaced points, both ends among them."""
    travelled = np.concatenate(([0], np.hypot(*np.diff(path, axis=0).T).cumsum()))
    stops = np.linspace(0, travelled[-1], max(round(travelled[-1] / spacing), 1) + 1)
    return np.stack([np.interp(stops, travelled, path[:, axis]) for axis in (0, 1)], axis=1)


def unit(vector: np.ndarray) -> np.ndarray:
    return vector / (np.hypot(*vector) or 1)


def normal(vector: np.ndarray) -> np.ndarray:
    """A unit vector to the right of `vector`, as seen on the page."""
    return unit(np.array((-vector[1], vector[0])))


def distances(points: np.ndarray, box: Box) -> np.ndarray:
    """From each point to the box; 0 inside it."""
    return np.hypot(*np.maximum(np.maximum(box[:2] - points, points - box[2:]), 0).T)


def depths(points: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """(points, boxes): how far inside each box each point is."""
    return np.minimum(points[:, None] - corners[:, :2], corners[:, 2:] - points[:, None]).min(axis=2)


def alongside(box: Box, path: np.ndarray, overhang: float) -> float | None:
    """How far the box is from an evenly spaced path, unless its centre lies more than `overhang` past an end."""
    back = min(3, len(path) - 1)
    nearest = int(np.hypot(*(path - box.centre).T).argmin())
    for end, inner in ((0, back), (len(path) - 1, len(path) - 1 - back)):
        if nearest == end and (box.centre - path[end]) @ unit(path[end] - path[inner]) > overhang:
            return None
    return float(distances(path, box).min())


class Shafts:
    """A figure's arrows, asked what lies near them. Reaches are in bonds."""

    def __init__(self, arrows: Sequence[Arrow], bond: float) -> None:
        self._bond, self._paths = bond, [resampled(np.array(arrow.path), bond / 6) for arrow in arrows]
        self._corners = np.array([(path.min(axis=0), path.max(axis=0)) for path in self._paths]).reshape(-1, 2, 2)

    def run_beside(self, box: Box, reach: float, *, overhang: float = 0.0) -> bool:
        gaps = (alongside(box, path, overhang * self._bond) for path in self._near(box, reach))
        return any(gap is not None and gap < reach * self._bond for gap in gaps)

    def end_at(self, box: Box, reach: float) -> bool:
        return any(distances(path[[0, -1]], box).min() < reach * self._bond for path in self._near(box, reach))

    def _near(self, box: Box, reach: float) -> list[np.ndarray]:
        room = box.grown(reach * self._bond)
        is_near = ((self._corners[:, 0] < room[2:]) & (self._corners[:, 1] > room[:2])).all(axis=1)
        return [self._paths[n] for n in np.flatnonzero(is_near)]


def forwards(path: tuple[Point, ...]) -> tuple[Point, ...]:
    """An equilibrium's way there is to the right, or down."""
    return path if sum(path[0]) <= sum(path[-1]) else path[::-1]
