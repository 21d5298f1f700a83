"""A sheet that remembers what each stroke on it is part of."""

import math
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from rxnlens.engine.arrows.paths import resampled
from rxnlens.engine.boxes.vocabulary import CELL, Area, Mark
from rxnlens.engine.geometry import Box, Point

Place = Point | np.ndarray
FINENESS = 2  # a sheet is drawn this much larger than the network sees it, as real figures are shrunk for it
STEP = FINENESS * CELL  # sheet pixels to a cell
NO_FLOW = -9.0
_SHIFT = 4  # OpenCV draws at fractions of a pixel only in fixed point


@dataclass(frozen=True)
class Sprite:
    """A molecule or a line of text, drawn once and used often."""

    ink: np.ndarray
    footprint: np.ndarray  # where nothing else may stand
    spine: np.ndarray  # (n, 2, 2): a molecule's bonds and labels, or the middle of a line of text
    spine_width: float

    @property
    def width(self) -> int:
        return self.ink.shape[1]

    @property
    def height(self) -> int:
        return self.ink.shape[0]


class Sheet:
    def __init__(self, width: int, height: int) -> None:
        self.box = Box(0, 0, width, height)
        self.ink = np.zeros((height, width), np.uint8)
        self.marks = np.zeros_like(self.ink)
        self.areas = np.zeros((len(Area), height // STEP, width // STEP), np.uint8)
        self.flow = np.full(self.areas.shape[1:], NO_FLOW, np.float32)  # an angle
        self.molecules: list[Box] = []
        self._taken = np.zeros_like(self.ink)

    def fits(self, sprite: Sprite, corner: Place, gap: float = 2) -> bool:
        for dx, dy in ((-gap, -gap), (gap, gap), (gap, -gap), (-gap, gap)):
            here, there = self._overlap(sprite.ink, (corner[0] + dx, corner[1] + dy))
            if (self._taken[here] & sprite.footprint[there]).any():
                return False
        return True

    def is_free(self, points: np.ndarray) -> bool:
        x, y = points.astype(int).T
        inside = (x >= 0) & (y >= 0) & (x < self.box.x1) & (y < self.box.y1)
        return not self._taken[y[inside], x[inside]].any()

    def reserve(self, box: Box) -> None:
        cv2.rectangle(self._taken, (round(box.x0), round(box.y0)), (round(box.x1), round(box.y1)), 1, cv2.FILLED)

    def reserve_along(self, path: np.ndarray, width: float) -> None:
        cv2.polylines(self._taken, [path.round().astype(np.int32)], False, 1, round(width))

    def put(self, sprite: Sprite, corner: Place, mark: Mark, strength: float = 1.0) -> Box:
        x, y = round(corner[0]), round(corner[1])
        box = Box(x, y, x + sprite.width, y + sprite.height)
        here, there = self._overlap(sprite.ink, (x, y))
        if not self.ink[here].size:
            return box
        self.blend(sprite.ink if strength == 1 else cv2.convertScaleAbs(sprite.ink, alpha=strength), (x, y), mark)
        self._taken[here] |= sprite.footprint[there]
        spine = sprite.spine + np.array((x, y))
        if mark == Mark.MOLECULE:
            self.molecules.append(box)
            self.trace(Area.BODY, spine, sprite.spine_width)
            # Its labels show which way up a figure is that has no other text.
            cv2.polylines(self.flow, list(_cells(spine)), False, 0.0, 4, cv2.LINE_8, _SHIFT)
        elif mark in (Mark.TEXT, Mark.IDENTIFIER):
            start, end = spine[0]
            across = np.array((start[1] - end[1], end[0] - start[0])) * sprite.spine_width / 2 / math.dist(start, end)
            band = np.array((start - across, end - across, end + across, start + across))
            self.cover(Area.LINE, band)
            self.cover(Area.BLOCK, band)
            self.direct(spine[0], sprite.spine_width * 2)
        return box

    def blend(self, ink: np.ndarray, corner: Place, mark: Mark = Mark.OTHER) -> None:
        here, there = self._overlap(ink, corner)
        if mark != Mark.OTHER:
            self.marks[here][ink[there] > 20] = mark
        np.maximum(self.ink[here], ink[there], out=self.ink[here])

    def stroke(self, points: np.ndarray, width: float, mark: Mark = Mark.OTHER, strength: float = 1.0) -> None:
        """`points` is one line (n, 2) or several (m, n, 2)."""
        lines = list(_fixed(points if points.ndim == 3 else points[None]))
        # OpenCV's widths are whole numbers, so a finer line is a paler one.
        level = 255 * strength * min(width / 1.3, 1)
        thickness = max(round(width - 0.6), 1)
        cv2.polylines(self.ink, lines, False, level, thickness, cv2.LINE_AA, _SHIFT)
        cv2.polylines(self._taken, lines, False, 1, thickness + 1, cv2.LINE_8, _SHIFT)
        if mark != Mark.OTHER:
            cv2.polylines(self.marks, lines, False, int(mark), thickness + 2, cv2.LINE_8, _SHIFT)

    def fill(self, corners: np.ndarray, mark: Mark = Mark.OTHER, strength: float = 1.0) -> None:
        outline = [_fixed(corners)]
        cv2.fillPoly(self.ink, outline, 255 * strength, cv2.LINE_AA, _SHIFT)
        cv2.fillPoly(self._taken, outline, 1, cv2.LINE_8, _SHIFT)
        cv2.fillPoly(self.marks, outline, int(mark), cv2.LINE_8, _SHIFT)

    def trace(self, area: Area, lines: np.ndarray, width: float) -> None:
        cv2.polylines(self.areas[area], list(_cells(lines)), False, 1, max(round(width / STEP), 1), cv2.LINE_8, _SHIFT)

    def cover(self, area: Area, corners: np.ndarray) -> None:
        cv2.fillPoly(self.areas[area], [_cells(corners)], 1, cv2.LINE_8, _SHIFT)

    def dot(self, area: Area, centre: np.ndarray, radius: float) -> None:
        size = round(max(radius / STEP, 1.2) * 2**_SHIFT)
        cv2.circle(self.areas[area], _cells(centre).tolist(), size, 1, cv2.FILLED, cv2.LINE_8, _SHIFT)

    def direct(self, path: np.ndarray, width: float) -> None:
        cells, thickness = _cells(path).tolist(), max(round(width / STEP), 2)
        for start, end in pairwise(cells):
            angle = math.atan2(end[1] - start[1], end[0] - start[0])
            cv2.line(self.flow, start, end, angle, thickness, cv2.LINE_8, _SHIFT)

    def _overlap(self, ink: np.ndarray, corner: Place) -> tuple[tuple[slice, slice], tuple[slice, slice]]:
        """The part of the sheet that `ink` covers, and the same part of `ink`."""
        spans = []
        for start, length, limit in zip((round(corner[1]), round(corner[0])), ink.shape, self.ink.shape, strict=True):
            low = max(start, 0)
            high = max(min(start + length, limit), low)
            spans.append((slice(low, high), slice(low - start, high - start)))
        return (spans[0][0], spans[1][0]), (spans[0][1], spans[1][1])


def outline(box: Box) -> np.ndarray:
    return np.array([(box.x0, box.y0), (box.x1, box.y0), (box.x1, box.y1), (box.x0, box.y1), (box.x0, box.y0)])


def ellipse(centre: Place, radii: Place, start: float = 0, end: float = math.tau, points: int = 33) -> np.ndarray:
    angles = np.linspace(start, end, points)
    return np.array(centre) + np.stack((np.cos(angles), np.sin(angles)), axis=1) * radii


def curve(start: np.ndarray, pull: np.ndarray, end: np.ndarray) -> np.ndarray:
    t = np.linspace(0, 1, 15)[:, None]
    return (1 - t) ** 2 * start + 2 * t * (1 - t) * pull + t**2 * end


def dashes(path: np.ndarray, length: float) -> np.ndarray:
    points = resampled(path, length)
    return points[: len(points) // 2 * 2].reshape(-1, 2, 2)


def _fixed(points: np.ndarray) -> np.ndarray:
    return (points * 2**_SHIFT).round().astype(np.int32)


def _cells(points: np.ndarray) -> np.ndarray:
    return _fixed((points + 0.5) / STEP - 0.5)
