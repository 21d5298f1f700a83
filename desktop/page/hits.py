"""What lies under the pointer. Reach is in screen pixels, so grabbing feels the same at any zoom."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rxnlens.engine.document import Figure
from rxnlens.engine.geometry import Box, Point

REACH = 5


@dataclass(frozen=True)
class Hit:
    figure: int  # its place on the page
    item: int | None = None
    edges: tuple[str, ...] = ()  # the fields of the box that a drag would change; none for a move
    reaction: int | None = None  # by its arrow


def hit_test(figures: Sequence[Figure], point: Point, zoom: float, chosen: tuple[int, int] | None) -> Hit | None:
    """The edges of the `chosen` figure and item come first, then the smallest box, then arrows."""
    reach = REACH / zoom
    if chosen and (edges := _edges(figures[chosen[0]].item(chosen[1]).box, point, reach)):
        return Hit(*chosen, edges)
    for margin in (0, reach):
        around = [
            (item.box.area, number, item.id)
            for number, figure in enumerate(figures)
            for item in figure.items
            if item.box.grown(margin).contains(point)
        ]
        if around:
            return Hit(*min(around)[1:])
        for number, figure in enumerate(figures):
            for reaction in figure.reactions:
                path = reaction.arrow.path if reaction.arrow else ()
                if any(distance_to_line(point, *line) <= reach for line in pairwise(path)):
                    return Hit(number, reaction=reaction.id)
    return None


def distance_to_line(point: Point, start: Point, end: Point) -> float:
    along = complex(*end) - complex(*start)
    share = ((complex(*point) - complex(*start)) / along).real if along else 0.0
    nearest = complex(*start) + along * min(max(share, 0), 1)
    return math.dist(point, (nearest.real, nearest.imag))


def _edges(box: Box, point: Point, reach: float) -> tuple[str, ...]:
    if not box.grown(reach).contains(point):
        return ()
    edges = []
    for axis, place in zip("xy", point, strict=True):
        low, high = getattr(box, f"{axis}0"), getattr(box, f"{axis}1")
        inward = min(reach, (high - low) / 4)  # a small box must keep a middle to be moved by
        if place <= low + inward:
            edges.append(f"{axis}0")
        elif place >= high - inward:
            edges.append(f"{axis}1")
    return tuple(edges)
