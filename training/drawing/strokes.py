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
        # OpenCV's own small circles come out as hexagons.
        (self.polygon if filled else self.curve)(centre + cmath.rect(radius, math.tau * i / 24) for i in range(25))

    def wave(self, start: complex, end: complex, height: float, period: float) -> None:
        cycles = max(2, round(abs(end - start) / period * 2)) / 2
        side, steps = unit(end - start) * 1j * height, round(cycles * 12)
        swings = [math.sin(i / steps * cycles * math.tau) for i in range(steps + 1)]
        # Drawing programs join half circles, which are rounder than a sine.
        rounded = [math.copysign(abs(swing) ** 0.6, swing) for swing in swings]
        self.curve(start + (end - start) * i / steps + side * swing for i, swing in enumerate(rounded))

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
    if kind is BondKind.WEDGE and style.hollow_wedges:
        wide += narrow * rng.uniform(-0.5, 1.2)
        tip = wide * rng.uniform(0, 0.35)
        for a, b in ((start + tip, end + wide), (start - tip, end - wide), (end + wide, end - wide)):
            brush.line(a, b)
    elif kind is BondKind.WEDGE:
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
        brush.wave(start, end, style.bond * rng.uniform(0.03, 0.11), style.bond * rng.uniform(0.16, 0.38))
    elif kind is BondKind.DASHED:
        brush.dashes(start, end, style.bond * rng.uniform(0.15, 0.28))
    elif kind is BondKind.DATIVE:
        brush.line(start, end - along * style.bond * 0.1)
        brush.arrowhead(end, along, style.bond * rng.uniform(0.22, 0.36))
    else:
        brush.line(start, end)


def draw_cut(brush: Brush, at: complex, along: complex, bond: float, rng: random.Random) -> None:
    """The wavy line across a bond's end. The bond may run on a little, in one piece or as a dash."""
    across = along * cmath.rect(bond * rng.triangular(0.22, 1.15, 0.35), math.pi / 2 + rng.gauss(0, 0.15))
    brush.wave(at - across, at + across, bond * rng.uniform(0.04, 0.12), bond * rng.uniform(0.18, 0.42))
    if rng.random() < 0.45:
        gap = rng.choice((0, 0, 0.17))
        brush.line(at + along * bond * gap, at + along * bond * (gap + rng.triangular(0.1, 0.5, 0.15)))


def draw_bracket(brush: Brush, at: complex, inwards: complex, height: float, *, square: bool) -> None:
    if square:
        brush.curve(at + inwards * height * point for point in (0.2 + 0.5j, 0.5j, -0.5j, 0.2 - 0.5j))
    else:
        brush.curve(at + inwards * height * complex(0.8 * (i / 8) ** 2, i / 8) for i in range(-4, 5))


def draw_sign(brush: Brush, at: complex, charge: int, size: float, rng: random.Random, *, circled: bool) -> None:
    """A plus or a minus, or with no charge a radical's dot. `size` is that of the letters."""
    if not charge:
        brush.circle(at, size * rng.uniform(0.07, 0.13), filled=True)
        return
    arm = size * rng.uniform(0.12 if circled or charge > 0 else 0.08, 0.3)
    brush.line(at - arm, at + arm)
    if charge > 0:
        brush.line(at - arm * 1j, at + arm * 1j)
    if circled:
        brush.circle(at, max(arm * rng.uniform(1.05, 1.6), size * 0.21))
