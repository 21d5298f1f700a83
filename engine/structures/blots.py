"""The picture's connected marks: they give a label its exact box, and show what no atom or bond accounts for."""

import numpy as np

from rxnlens.engine.geometry import Box
from rxnlens.engine.ink import labelled_blots


def _around(boxes: np.ndarray) -> Box:
    return Box(*boxes[:, :2].min(0).tolist(), *boxes[:, 2:].max(0).tolist())


class Blots:
    def __init__(self, ink: np.ndarray) -> None:
        self._inked = ink > int(0.35 * ink.max())
        stats = labelled_blots(self._inked)[1]
        self.boxes = np.concatenate((stats[:, :2], stats[:, :2] + stats[:, 2:4]), 1)
        self.widths, self.heights, self._pixels = stats[:, 2:].T
        self.centres = (self.boxes[:, :2] + self.boxes[:, 2:]) @ (0.5, 0.5j)

    def longest_bond(self) -> float:
        """Beside a longer bond the picture's many small marks, which are letters, would be specks."""
        sizes = np.maximum(self.widths, self.heights)
        letters = sizes[sizes >= 10]
        return 12 * float(np.median(letters)) if len(letters) >= 15 else np.inf

    def is_one_line(self) -> bool:
        whole = _around(self.boxes)
        return 1 < len(self.boxes) < 60 and (self.heights > 0.4 * whole.height).sum() >= 2

    def _shares(self, box: Box) -> tuple[np.ndarray, np.ndarray]:
        """How much of each mark's width, and of its height, lies within the box's."""
        x0, y0, x1, y1 = self.boxes.T
        across, down = np.minimum(x1, box.x1) - np.maximum(x0, box.x0), np.minimum(y1, box.y1) - np.maximum(y0, box.y0)
        return across / self.widths, down / self.heights

    def within(self, box: Box) -> np.ndarray:
        across, down = self._shares(box)
        return (across > 0.35) & (down > 0.55) & (self.heights < 1.35 * box.height)

    def on(self, points: np.ndarray, margin: float) -> np.ndarray:
        """The marks whose boxes come within `margin` of any of the points."""
        away = points[:, None] - self.centres
        return ((abs(away.real) < self.widths / 2 + margin) & (abs(away.imag) < self.heights / 2 + margin)).any(0)

    def near(self, points: np.ndarray, reach: float) -> np.ndarray:
        return (abs(points[:, None] - self.centres) < reach).any(0)

    def pointed_at(self, points: np.ndarray, free: np.ndarray, bond: float) -> np.ndarray:
        """The points that one of the `free` marks leads away from, as a bond would."""
        lengths = np.hypot(self.widths, self.heights)
        lines = free & (lengths > 0.3 * bond) & (lengths < 1.4 * bond) & (self._pixels < 0.11 * bond * lengths)
        away, slopes = self.centres[lines] - points[:, None], np.arctan2(self.heights, self.widths)[lines]
        in_line = abs(np.arctan2(abs(away.imag), abs(away.real)) - slopes) < 0.2
        return (in_line & (abs(away) - lengths[lines] / 2 < 0.42 * bond)).any(1)

    def fitted(self, rough: Box) -> Box:
        """The box around the letters, which may stick out of `rough` a little or stop short of its ends."""
        letters = self.boxes[self.within(rough)]
        if not len(letters):
            return rough
        tight = np.array(_around(letters))
        # A side that falls well short has a letter that touches a bond, and is no mark of its own.
        short = (tight - rough) * (1, 1, -1, -1) > np.array((0.4, 0.2, 0.4, 0.2)) * rough.height
        rows = self._inked[max(0, round(rough.y0)) : max(0, round(rough.y1))]
        for side, (start, stop) in ((0, (rough.x0, tight[0])), (2, (tight[2], rough.x1))):
            short[side] &= rows[:, max(0, round(start)) : max(0, round(stop))].any(1).sum() > 0.45 * rough.height
        return Box(*np.where(short, rough, tight).tolist())

    def grown(self, box: Box, free: np.ndarray, gap: float) -> Box:
        """`box` with the `free` marks that go on along its line, each within `gap` line heights of the last."""
        height = box.height
        size = np.maximum(self.widths, self.heights)
        is_dash = (self.heights < 0.25 * height) & (self.widths > 0.6 * height)
        in_line = (
            free & (self._shares(box)[1] > 0.18) & (self.heights < 1.5 * height) & (size > 0.12 * height) & ~is_dash
        )
        while True:
            beside = in_line & (self.boxes[:, 0] < box.x1 + gap * height) & (self.boxes[:, 2] > box.x0 - gap * height)
            beside &= ((self.boxes - box) * (-1, -1, 1, 1) > 0.15 * height).any(1)
            if not beside.any():
                return box
            box = Box.around((box, _around(self.boxes[beside])))
            in_line &= ~beside

    def words(self, free: np.ndarray, bond: float, most: int) -> list[Box]:
        """The `free` marks of the size of letters, gathered into words."""
        free, found = free.copy(), list[Box]()
        for index in np.argsort(-self.heights):
            if len(found) == most or self.heights[index] < 0.15 * bond:
                break
            if free[index] and self.heights[index] < 1.1 * bond:
                found.append(self.grown(Box(*self.boxes[index].tolist()), free, 0.5))
                free &= ~self.within(found[-1])
        return found
