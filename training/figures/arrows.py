"""Drawing arrows in the ways that chemists' programs do."""

from dataclasses import dataclass
from random import Random

import numpy as np

from rxnlens.engine.arrows.paths import length, normal, resampled, unit
from rxnlens.engine.boxes.vocabulary import Area, Mark
from rxnlens.training.figures.sheet import Sheet, curve, dashes


@dataclass(frozen=True)
class Pen:
    """One figure's way with arrows. Lengths are in sheet pixels."""

    bond: float
    width: float
    head_length: float
    head_width: float  # from the shaft to one barb
    notch: float  # how far the back of the head is cut in, as a share of its length
    is_open: bool  # two strokes in place of a filled head
    strength: float = 1.0

    @classmethod
    def random(cls, rng: Random, bond: float, line_width: float) -> "Pen":
        width = line_width * rng.choice((1, 1, 1, 1, 0.8, 1.3, 1.7, 2.5))
        head = bond * rng.uniform(0.25, 0.62) + width * rng.uniform(0, 2)
        barb = max(head * rng.choice((0.25, 0.25, rng.uniform(0.18, 0.55))), width * 1.3)
        strength = rng.choice((1, 1, 1, rng.uniform(0.35, 1)))
        return cls(bond, width, head, barb, rng.choice((0, 0.12, 0.12, 0.3)), rng.random() < 0.1, strength)


def draw_arrow(sheet: Sheet, rng: Random, pen: Pen, path: np.ndarray) -> None:
    """An arrow of any kind that suits the path."""
    kinds = {plain: 66, _dashed: 8, _crossed: 6, _equilibrium: 14}
    if len(path) == 2:
        kinds |= {_retrosynthesis: 9, _stacked: 4, _in_a_row: 2, _block: 2, _resonance: 1}
    rng.choices(list(kinds), list(kinds.values()))[0](sheet, rng, pen, path)


def plain(sheet: Sheet, rng: Random, pen: Pen, path: np.ndarray, *, tail: bool = True, head: bool = True) -> None:
    """Without a tail or a head, it is a branch that leaves or joins another arrow."""
    sheet.stroke(path, pen.width, Mark.ARROW, pen.strength)
    if head:
        draw_head(sheet, pen, path, Mark.ARROW)
    _record(sheet, pen, path, tail=tail, head=head)


def side_arc(sheet: Sheet, rng: Random, pen: Pen, path: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """A curve by which a species joins or leaves an arrow. Gives each free end and the direction beyond it."""
    points = resampled(path, 2)
    middle = round(len(points) * rng.uniform(0.35, 0.6))
    touch, along = points[middle], unit(points[middle + 1] - points[middle - 1])
    away = normal(along) * rng.choice((-1, 1))
    reach, rise = pen.bond * rng.uniform(0.7, 3), pen.bond * rng.uniform(0.5, 2.6)
    ends = []
    signs, gap = rng.choice(((-1,), (1,), (-1, 1), (-1, 1))), rng.choice((0, 0, 0, pen.width + 1))
    for sign in signs:
        start = touch + gap * away
        end = start + sign * reach * along + rise * away
        arc = curve(start, start + sign * reach * rng.uniform(0.6, 1.3) * along, end)
        if sheet.is_free(arc[8:]):
            plain(sheet, rng, pen, arc[::sign], tail=sign < 0, head=sign > 0)
            if signs == (-1,) and rng.random() < 0.4:
                draw_head(sheet, pen, arc[::-1], Mark.ARROW)  # where it joins, which is no end of the step
            ends.append((end, unit(arc[-1] - arc[-2])))
    return ends


def draw_head(sheet: Sheet, pen: Pen, path: np.ndarray, mark: Mark, barbs: tuple[int, int] = (-1, 1)) -> None:
    along = unit(path[-1] - path[-2])
    tip = path[-1] + along * pen.width
    back = tip - along * pen.head_length
    left, right = (back + normal(along) * pen.head_width * barb for barb in barbs)
    if pen.is_open:
        sheet.stroke(np.array((left, tip, right)), pen.width, mark, pen.strength)
    else:
        sheet.fill(np.array((left, tip, right, back + along * pen.head_length * pen.notch)), mark, pen.strength)


def _record(sheet: Sheet, pen: Pen, path: np.ndarray, *, tail: bool = True, head: bool = True) -> None:
    sheet.trace(Area.SHAFT, path[None], 6)
    sheet.direct(path, 10)
    if tail:
        sheet.dot(Area.TAIL, path[0], pen.bond * 0.2)
    if head:
        sheet.dot(Area.HEAD, path[-1] - unit(path[-1] - path[-2]) * 2, pen.bond * 0.2)


def _dashed(sheet: Sheet, rng: Random, pen: Pen, path: np.ndarray) -> None:
    sheet.stroke(dashes(path, pen.bond * rng.uniform(0.1, 0.3) + pen.width), pen.width, Mark.ARROW, pen.strength)
    draw_head(sheet, pen, path, Mark.ARROW)
    _record(sheet, pen, path)


def _crossed(sheet: Sheet, rng: Random, pen: Pen, path: np.ndarray) -> None:
    rng.choice((plain, plain, _dashed))(sheet, rng, pen, path)
    points = resampled(path, 2)
    middle = round(len(points) * rng.uniform(0.4, 0.55))
    along = unit(points[middle + 1] - points[middle - 1])
    size = pen.bond * rng.triangular(0.15, 0.9, 0.3)
    slash, backslash = (size * (normal(along) + sign * along * rng.uniform(0.6, 1)) for sign in (1, -1))
    apart = along * pen.bond * rng.uniform(0.1, 0.2)
    for shift, reach in rng.choice((((0, slash), (0, backslash)),) * 2 + (((-apart, slash), (apart, slash)),)):
        centre = points[middle] + shift
        sheet.stroke(np.array((centre - reach, centre + reach)), pen.width * rng.choice((1, 1, 2, 3)), Mark.CROSS)


def _equilibrium(sheet: Sheet, rng: Random, pen: Pen, path: np.ndarray) -> None:
    """It has a head at each end, and no direction."""
    apart = normal(path[-1] - path[0]) * (pen.bond * rng.triangular(0.03, 0.3, 0.07) + pen.width / 2)
    there, back = path - apart, resampled(path + apart, 3)[::-1]
    if len(back) > 6 and rng.random() < 0.5:
        cut = min(round(len(back) * rng.uniform(0.15, 0.36)), len(back) // 2 - 2)
        back = back[cut : rng.choice((-cut, -cut, None))]
    barbs = rng.choice(((-1, 0), (-1, 0), (-1, 1)))
    for half in (there, back):
        sheet.stroke(half, pen.width, Mark.EQUILIBRIUM, pen.strength)
        draw_head(sheet, pen, half, Mark.EQUILIBRIUM, barbs)
    _record_both_ways(sheet, pen, path)


def _resonance(sheet: Sheet, rng: Random, pen: Pen, path: np.ndarray) -> None:
    sheet.stroke(path, pen.width, Mark.ARROW, pen.strength)
    for way in (path, path[::-1]):
        draw_head(sheet, pen, way, Mark.ARROW)
    _record_both_ways(sheet, pen, path)


def _record_both_ways(sheet: Sheet, pen: Pen, path: np.ndarray) -> None:
    sheet.trace(Area.SHAFT, path[None], 8)
    for end in (path[0], path[-1]):
        sheet.dot(Area.HEAD, end, pen.bond * 0.2)


def _retrosynthesis(sheet: Sheet, rng: Random, pen: Pen, path: np.ndarray) -> None:
    along = unit(path[1] - path[0])
    if rng.random() < 0.5:
        path = np.array((path[1] - along * min(length(path), pen.bond * rng.uniform(1, 2.2)), path[1]))
    half = pen.bond * rng.triangular(0.04, 0.35, 0.08) + pen.width / 2
    slope, spread = rng.uniform(0.8, 2), rng.uniform(1.7, 2.8)
    side, (tail, tip) = normal(along) * half, path
    neck, back = tip - along * half * slope, tip - along * half * slope * spread
    is_open = rng.random() < 0.8  # an outlined arrow, closed at its tail, is a plain one
    if is_open:
        lines = [(tail + side, neck + side), (tail - side, neck - side)]
    else:
        lines = [(back + side * spread, back + side), (back + side, tail + side), (tail + side, tail - side)]
        lines += [(tail - side, back - side), (back - side, back - side * spread)]
    lines += [(back + side * spread, tip), (back - side * spread, tip)]
    sheet.stroke(np.array(lines), min(pen.width, 2.5), Mark.RETROSYNTHESIS if is_open else Mark.ARROW, pen.strength)
    _record(sheet, pen, path)


def _block(sheet: Sheet, rng: Random, pen: Pen, path: np.ndarray) -> None:
    tail, tip = path
    along = unit(tip - tail)
    side = normal(along) * pen.bond * rng.uniform(0.08, 0.3)
    back, taper = tip - along * pen.bond * rng.uniform(0.5, 0.9), rng.choice((1, 1, 0.2))
    corners = (tail + side * taper, back + side, back + 2.2 * side, tip, back - 2.2 * side, back - side)
    sheet.fill(np.array((*corners, tail - side * taper)), Mark.ARROW, rng.uniform(0.35, 1))
    _record(sheet, pen, path)


def _stacked(sheet: Sheet, rng: Random, pen: Pen, path: np.ndarray) -> None:
    """Several steps that are not drawn. They count as one arrow."""
    along = path[1] - path[0]
    side, lag = normal(along) * pen.bond * rng.uniform(0.13, 0.3), along * rng.choice((0, 0.15, 0.3))
    for start, end in ((path[0] - side, path[1] - side - lag), (path[0] + side + lag, path[1] + side)):
        sheet.stroke(np.array((start, end)), pen.width, Mark.ARROW, pen.strength)
        draw_head(sheet, pen, np.array((start, end)), Mark.ARROW)
    _record(sheet, pen, path)


def _in_a_row(sheet: Sheet, rng: Random, pen: Pen, path: np.ndarray) -> None:
    if length(path) < 2.5 * pen.bond:
        return plain(sheet, rng, pen, path)
    middle, gap = path.mean(axis=0), unit(path[1] - path[0]) * pen.bond * rng.uniform(0.15, 0.3)
    plain(sheet, rng, pen, np.array((path[0], middle - gap)))
    return plain(sheet, rng, pen, np.array((middle + gap, path[1])))
