"""Lines on a canvas: each kind of bond, and the shapes around them. Points are complex numbers, in pixels."""

import cmath
import math
import random
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from rxnlens.engine.drawing import BondKind
from rxnlens.training.drawing.rearrange import unit
from rxnlens.training.drawing.style import Style

SHIFT = 4  # OpenCV takes fractions of a pixel as fixed-point numbers


def _fixed(point: complex) -> tuple[int, int]:
    # OpenCV counts from the middle of the first pixel, and we from its corner.
    return round((point.real - 0.5) * 2**SHIFT), round((point.imag - 0.5) * 2**SHIFT)


@dataclass
class Brush:
    canvas: np.ndarray
    width: float
    ink: int = 255

    def polygon(self, corners: Iterable[complex]) -> None:
        cv2.fillConvexPoly(self.canvas, np.array([_fixed(c) for c in corners], np.int32), self.ink, cv2.LINE_8, SHIFT)

    def line(self, start: complex, end: complex) -> None:
        # OpenCV's own thick lines come only in odd widths.
        half = unit(end - start) * (self.width - 1) / 2
        start, end, half = start - half * 0.7, end + half * 0.7, half * 1j
        self.polygon((start + half, end + half, end - half, start - half))

    def curve(self, path: Iterable[complex]) -> None:
        fixed = np.array([_fixed(point) for point in path], np.int32)
        cv2.polylines(self.canvas, [fixed], False, self.ink, max(1, round(self.width - 0.6)), cv2.LINE_8, SHIFT)

    def circle(self, centre: complex, radius: float, *, filled: bool = False) -> None:
        width = -1 if filled else max(1, round(self.width - 0.6))
        cv2.circle(self.canvas, _fixed(centre), round(radius * 2**SHIFT), self.ink, width, cv2.LINE_8, SHIFT)

    def wave(self, start: complex, end: complex, height: float, period: float) -> None:
        cycles = max(2, round(abs(end - start) / period * 2)) / 2
        side, steps = unit(end - start) * 1j * height, round(cycles * 8)
        self.curve(
            start + (end - start) * i / steps + side * math.sin(i / steps * cycles * math.tau) for i in range(steps + 1)
        )

    def dashes(self, start: complex, end: complex, period: float) -> None:
        count = max(3, round(abs(end - start) / period))
        step = (end - start) / (count - 0.5)
        gap = unit(step) * min(self.width * 0.35, abs(step) * 0.2)
        for i in range(count):
            self.line(start + step * i + gap, start + step * (i + 0.5) - gap)

    def arrowhead(self, tip: complex, direction: complex, length: float) -> None:
        back = -unit(direction) * length
        self.polygon((tip, tip + back * cmath.rect(1, 0.33), tip + back * cmath.rect(1, -0.33)))


def draw_single(brush: Brush, kind: BondKind, start: complex, end: complex, style: Style, rng: random.Random) -> None:
    """Any bond of order one."""
    along = unit(end - start)
    wide = along * 1j * style.wedge * style.bond / 2
    narrow = along * 1j * (brush.width - 1) / 2
    if kind is BondKind.WEDGE:
        brush.polygon((start + narrow, end + wide, end - wide, start - narrow))
    elif kind is BondKind.BOLD:
        half = along * 1j * max(abs(wide) * 0.75, brush.width * 1.25)
        brush.polygon((start + half, end + half, end - half, start - half))
    elif kind is BondKind.HASH:
        count = max(3, round(abs(end - start) / (style.hash_step * style.bond)))
        thin = Brush(brush.canvas, min(brush.width, abs(end - start) / count * 0.55), brush.ink)
        for i in range(rng.randint(0, 1), count + 1):
            half = wide * (0.75 if style.even_hashes else 0.1 + 0.9 * i / count)
            thin.line(start + (end - start) * i / count + half, start + (end - start) * i / count - half)
    elif kind is BondKind.WAVY:
        brush.wave(start, end, style.bond * rng.uniform(0.05, 0.11), style.bond * rng.uniform(0.2, 0.36))
    elif kind is BondKind.DASHED:
        brush.dashes(start, end, style.bond * rng.uniform(0.15, 0.28))
    elif kind is BondKind.DATIVE:
        brush.line(start, end - along * style.bond * 0.1)
        brush.arrowhead(end, along, style.bond * rng.uniform(0.22, 0.36))
    else:
        brush.line(start, end)
