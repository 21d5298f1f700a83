"""Changes to a sketch's geometry that people make and layout programs do not."""

import cmath
import math
import random

import numpy as np

from rxnlens.engine.drawing import BondKind
from rxnlens.training.drawing.sketch import Link, Node, Sketch


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1


def points(nodes: list[Node]) -> np.ndarray:
    return np.array([node.at for node in nodes])


def is_crowded(sketch: Sketch, room: float = 0.5) -> bool:
    at = points(sketch.nodes)
    return int((abs(at[:, None] - at) < room).sum()) > len(at)


def turn(sketch: Sketch, rng: random.Random) -> None:
    """Mostly onto the 30° grid, and lying rather than standing."""
    at = points(sketch.nodes)
    mirrored = rng.random() < 0.5
    at = at.conjugate() if mirrored else at
    link = rng.choice(sketch.links)
    along = unit(link.end.at - link.begin.at)
    at = at / (along.conjugate() if mirrored else along)
    step = math.pi / 6 if rng.random() < 0.88 else rng.uniform(0, math.tau)
    turns = [at * cmath.rect(1, step * rng.randrange(1, 13)) for _ in range(2)]
    for node, place in zip(sketch.nodes, min(turns, key=lambda t: np.ptp(t.imag)).tolist(), strict=True):
        node.at = place


def aim(sketch: Sketch, link: Link, pivot: Node, vector: complex) -> None:
    """Swings and slides what hangs on `link`, so that the link runs from `pivot` by `vector`."""
    start = link.other(pivot)
    origin, rotation = start.at, unit(vector) / unit(start.at - pivot.at)
    for node in sketch.branch(link, start):
        node.at = pivot.at + vector + (node.at - origin) * rotation


def bend(sketch: Sketch, rng: random.Random) -> None:
    """Stretches, shortens or swings one bond outside the rings."""
    chains = [link for link in sketch.links if not link.ring]
    if not chains:
        return
    link = rng.choice(chains)
    pivot = max(link.begin, link.end, key=lambda node: len(node.links))
    before = link.other(pivot).at - pivot.at
    length = rng.choices((1, rng.uniform(0.55, 1.5), rng.uniform(1.5, 3.6)), (4, 5, 1.2))[0]
    # A corner that is swung straight could no longer be seen.
    swing = (
        rng.choice((0, 0, -30, 30, rng.uniform(-35, 35), rng.uniform(-75, 75)))
        if pivot.tokens or len(pivot.links) > 2
        else 0
    )
    aim(sketch, link, pivot, unit(before) * cmath.rect(length, math.radians(swing)))
    if is_crowded(sketch, 0.4):
        aim(sketch, link, pivot, before)


def square_up(sketch: Sketch, rng: random.Random) -> None:
    """The typewriter style of older patents: chains run level with every carbon lettered, branches at right angles."""
    saved = [(node, node.at, node.tokens) for node in sketch.nodes]
    starts = [link for link in sketch.links if not link.ring]
    if not starts:
        return
    first = rng.choice(starts)
    level = unit(first.end.at - first.begin.at)
    for node in sketch.nodes:
        node.at /= level
    queue, seen = [(first.begin, first), (first.end, first)], {first.begin, first.end}
    for node, entry in queue:
        onward = [link for link in node.links if link is not entry]
        if not node.in_ring:
            node.tokens = node.tokens or ("C",)
            onward.sort(key=lambda link: -len(sketch.branch(link, link.other(node))))
            heading = unit(node.at - entry.other(node).at)
            side = rng.choice((1j, -1j))
            upright = abs(heading.real) < 0.3 and rng.random() < 0.5
            turns = (side, -side, 1) if upright else (1, side, -side)
            for link, quarter in zip(onward, turns, strict=False):
                aim(sketch, link, node, heading * quarter * rng.choice((1, 1, 1.15, 1.3)))
        for link in onward:
            if link.other(node) not in seen:
                seen.add(link.other(node))
                queue.append((link.other(node), link))
    if is_crowded(sketch, 0.7):
        for node, at, tokens in saved:
            node.at, node.tokens = at, tokens


def level_out(sketch: Sketch, node: Node) -> None:
    """Turns the sketch so that a two-bonded atom's bonds run left and right."""
    left, right = node.links
    level = unit(node.at - left.other(node).at)
    for other in sketch.nodes:
        other.at /= level
    aim(sketch, right, node, 1)


def tilt_ring(sketch: Sketch, rng: random.Random) -> None:
    """Foreshortens a ring that hangs on one bond, and thickens its near edge."""
    for ring in rng.sample(sketch.rings, len(sketch.rings)):
        stems = [(node, link) for node in ring.nodes for link in node.links if link.other(node) not in ring.nodes]
        if len(ring.nodes) != 6 or not stems or any(link.ring for _, link in stems):
            continue
        root, stem = stems[0]
        axis, origin, squash = unit(root.at - stem.other(root).at), root.at, rng.uniform(0.5, 0.75)
        for node in sketch.branch(stem, root):
            local = (node.at - origin) / axis
            node.at, node.depth = origin + complex(local.real, local.imag * squash) * axis, local.imag
        thicken_front([link for link in sketch.links if link.ring is ring], 0.3, rng)
        return


def thicken_front(links: list[Link], depth: float, rng: random.Random) -> None:
    tapers = rng.random() < 0.75
    for link in links:
        near = (link.begin.depth > depth, link.end.depth > depth)
        if link.kind is BondKind.SINGLE and any(near):
            link.kind = BondKind.WEDGE if tapers and not all(near) else BondKind.BOLD
            if near[0]:
                link.begin, link.end = link.end, link.begin


def distort(sketch: Sketch, rng: random.Random) -> None:
    """Stencils and free hands: rings that are not regular, corners a little off."""
    stretch, shake = rng.uniform(0.78, 1.28), rng.choice((0.0, 0.03, 0.07, 0.11))
    for node in sketch.nodes:
        node.at = complex(node.at.real * stretch + rng.gauss(0, shake), node.at.imag + rng.gauss(0, shake))


def near_miss(sketch: Sketch, rng: random.Random) -> None:
    """Swings an end atom close to one that it is not bonded to."""
    ends = [node for node in sketch.nodes if len(node.links) == 1 and not node.links[0].stacked]
    for node in rng.sample(ends, min(3, len(ends))):
        pivot, before = node.neighbours[0], node.at
        others = [other for other in sketch.nodes if other is not node and other is not pivot]
        for _ in range(5 if others else 0):
            node.at = pivot.at + (before - pivot.at) * cmath.rect(1, rng.uniform(-0.9, 0.9))
            open_angle = all(
                abs(unit(n.at - pivot.at) - unit(node.at - pivot.at)) > 0.5 for n in pivot.neighbours if n is not node
            )
            if open_angle and 0.36 + 0.2 * bool(node.tokens) < abs(points(others) - node.at).min() < 0.75:
                return
        node.at = before
