"""Geometry of a path: an (n, 2) array of points."""

import numpy as np

from rxnlens.engine.geometry import Box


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


def alongside(box: Box, path: np.ndarray, overhang: float) -> float | None:
    """How far the box is from an evenly spaced path, unless its centre lies more than `overhang` past an end."""
    back = min(3, len(path) - 1)
    nearest = int(np.hypot(*(path - box.centre).T).argmin())
    for end, inner in ((0, back), (len(path) - 1, len(path) - 1 - back)):
        if nearest == end and (box.centre - path[end]) @ unit(path[end] - path[inner]) > overhang:
            return None
    return float(distances(path, box).min())
