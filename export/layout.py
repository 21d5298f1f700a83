"""Where the molecules of a reaction stand, so that an editor shows a scheme and not a heap. A bond is 1.5 long."""

from typing import NamedTuple

from rxnlens.engine.geometry import Box, Point

GAP = 2.0  # between a molecule and its plus sign or arrow
SHORTEST_ARROW = 6.0


class Layout(NamedTuple):
    """The arrow lies along y = 0, and y grows upwards as in a molfile."""

    shifts: list[Point]  # what to add to the coordinates of each reactant, agent and product
    pluses: list[float]
    tail: float
    head: float
    box: Box


def lay_out(reactants: list[Box], agents: list[Box], products: list[Box], arrow: float = SHORTEST_ARROW) -> Layout:
    """From the bounds of each molecule, in its own coordinates."""
    shifts: list[Point] = []
    pluses: list[float] = []

    def side(boxes: list[Box], x: float) -> float:
        for number, box in enumerate(boxes):
            pluses.extend([x - GAP] if number else [])
            shifts.append((x - box.x0, -box.centre[1]))
            x += box.width + 2 * GAP
        return x - GAP

    tail = side(reactants, 0.0)
    above = sum(box.width + 1.5 * GAP for box in agents)
    head = tail + max(arrow, above)
    x = (tail + head - above) / 2 + 0.75 * GAP
    for box in agents:
        shifts.append((x - box.x0, GAP * 0.75 - box.y0))
        x += box.width + 1.5 * GAP
    side(products, head + GAP)
    placed = (box.mapped(origin=shift) for box, shift in zip(reactants + agents + products, shifts, strict=True))
    return Layout(shifts, pluses, tail, head, Box.around(placed))
