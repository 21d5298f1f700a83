"""Which pairs of atoms may be bonded, and where the network's features are sampled. Points are complex numbers."""

import numpy as np

STRIDE = 4
BOND = 24.0  # the length of a bond, in pixels, that the network reads best
NEAR = 2.1 * BOND
ALONG = np.array([0, 0.2, 0.35, 0.5, 0.65, 0.8, 1])
GEOMETRY_SIZE = 7


def taps(points: np.ndarray, height: int, width: int) -> tuple[np.ndarray, np.ndarray]:
    """For each point, the four cells around it in a flattened feature map of that size, and their bilinear weights."""
    x = np.clip(points.real / STRIDE - 0.5, 0, width - 1.001)[..., None]
    y = np.clip(points.imag / STRIDE - 0.5, 0, height - 1.001)[..., None]
    column, row = x.astype(np.int64) + np.array([0, 1, 0, 1]), y.astype(np.int64) + np.array([0, 0, 1, 1])
    return row * width + column, ((1 - abs(x - column)) * (1 - abs(y - row))).astype(np.float32)


def clearance(atoms: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """For each pair, how near another atom comes to the line between the two."""
    start, vector = atoms[pairs[:, :1]], atoms[pairs[:, 1:]] - atoms[pairs[:, :1]] + 1e-6
    local = (atoms - start) / vector
    between = (local.real > 0.08) & (local.real < 0.92)
    return np.where(between, abs(local.imag) * abs(vector), np.inf).min(axis=1)


def points_along(atoms: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    return atoms[pairs[:, :1]] * (1 - ALONG) + atoms[pairs[:, 1:]] * ALONG


def geometry(atoms: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    vector = atoms[pairs[:, 1]] - atoms[pairs[:, 0]] + 1e-6
    direction = vector / abs(vector)
    axis = direction**2
    length, blocked = abs(vector) / BOND, 1 - np.minimum(clearance(atoms, pairs) / (0.4 * BOND), 1)
    columns = (direction.real, direction.imag, axis.real, axis.imag, np.log(length + 0.1), length > 1.5, blocked)
    return np.stack(columns, axis=1).astype(np.float32)
