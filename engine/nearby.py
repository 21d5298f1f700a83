"""Finding what lies near a place, so that a figure of thousands of strokes costs no more for each than a small one."""

from collections.abc import Iterable
from typing import Generic, Protocol, TypeVar

import numpy as np

from rxnlens.engine.geometry import Box


class _Boxed(Protocol):
    @property
    def box(self) -> Box: ...


T = TypeVar("T", bound=_Boxed)
_MOST = 60  # no real scheme is so crowded that more than these could matter


def overlapping(corners: np.ndarray, box: Box) -> np.ndarray:
    """Which of the boxes, a row of corners each, share some area with `box`."""
    return np.logical_and.reduce((corners[:, :2] < box[2:]) & (corners[:, 2:] > box[:2]), axis=1)


class Nearby(Generic[T]):
    def __init__(self, things: Iterable[T]) -> None:
        self._things = list(things)
        self._sides = np.array([thing.box for thing in self._things], float).reshape(-1, 4).T.copy()

    def __call__(self, box: Box, reach: float) -> list[T]:
        """Those with less than `reach` between them and the box, both across and down, in the order given."""
        x0, y0, x1, y1 = self._sides
        gaps = np.maximum(np.maximum(x0 - box.x1, box.x0 - x1), np.maximum(y0 - box.y1, box.y0 - y1))
        found = np.flatnonzero(gaps < reach)
        if len(found) > _MOST:
            found = np.sort(found[np.argsort(gaps[found], kind="stable")[:_MOST]])
        return [self._things[n] for n in found.tolist()]
