"""Things that drawings have more often than molecule collections do, each added where there is room for it."""

import cmath
import math
import random

from rxnlens.engine.drawing import IN_RING, BondKind
from rxnlens.training.drawing import group_labels, rearrange
from rxnlens.training.drawing.sketch import Node, Sketch


def _substitute_anywhere(sketch: Sketch, rng: random.Random) -> None:
    """A bond that crosses a ring's side and ends inside it."""
    sides = [link for link in sketch.links if link.ring and 4 <= len(link.ring.nodes) <= 7]
    if not sides:
        return
    side = rng.choice(sides)
    assert side.ring
    middle = side.begin.at + (side.end.at - side.begin.at) * rng.triangular(0.25, 0.75)
    outwards = rearrange.unit(middle - side.ring.centre) * cmath.rect(1, rng.gauss(0, 0.15))
    outer = middle + outwards * rng.uniform(0.55, 1.0)
    if sketch.has_room(outer, 0.7):
        inner = Node(middle - outwards * rng.uniform(0.25, 0.16 * len(side.ring.nodes)), end=IN_RING)
        sketch.nodes.append(inner)
        label = (group_labels.generic(rng),) if rng.random() < 0.8 else group_labels.end_group(rng)
        sketch.sprout(inner, Node(outer, label))


def _oxidise_nitrogen(sketch: Sketch, rng: random.Random) -> None:
    for node in sketch.nodes:
        at = node.at + node.free_direction() * rng.uniform(1, 1.3)
        if node.tokens == ("N",) and not node.hydrogens and sketch.has_room(at, 0.8):
            sketch.sprout(node, Node(at, (rng.choice(("O", "O", "B", "Pd")),)), BondKind.DATIVE)
            return


def _add_counter_ion(sketch: Sketch, rng: random.Random) -> None:
    node = rng.choice([node for node in sketch.nodes if node.charge] or sketch.nodes)
    at = node.at + node.free_direction() * rng.uniform(1.3, 2.6)
    if sketch.has_room(at, 1.25):
        tokens = rng.choice(group_labels.COUNTER_IONS)
        neutral = tokens[0][0] in "H2C·" and tokens[0] != "Cl"
        sketch.nodes.append(Node(at, tokens, charge=0 if neutral else 1 if tokens[0] in "Na K Li" else -1))


def _add_triple_bond(sketch: Sketch, rng: random.Random) -> None:
    node = rng.choice(sketch.nodes)
    step = node.free_direction()
    far = rng.choice((("N",), ("N",), (), (), ("C",)))
    count = 2 if far == ("N",) else rng.choice((2, 3))
    if not node.hydrogens or not all(sketch.has_room(node.at + step * i, 0.8) for i in range(1, count + 1)):
        return
    node.hydrogens -= 1
    labels = (("C",) if far == ("C",) or (far and rng.random() < 0.3) else (), far, group_labels.end_group(rng))
    for index in range(count):
        added = Node(node.at + step * rng.uniform(0.85, 1.2), labels[index] if index < 2 or rng.random() < 0.7 else ())
        sketch.sprout(node, added, BondKind.TRIPLE if index == 1 else BondKind.SINGLE)
        node = added


def _add_allene(sketch: Sketch, rng: random.Random) -> None:
    node = rng.choice(sketch.nodes)
    step = node.free_direction()
    if node.hydrogens and len(node.links) < 3 and all(sketch.has_room(node.at + step * i, 0.8) for i in (1, 2)):
        node.hydrogens = 0
        for tokens in (rng.choice(((), ("C",), ("C",), ("N",))), rng.choice(((), ("O",), ("O",), ("N",), ("S",)))):
            added = Node(node.at + step, tokens)
            sketch.sprout(node, added, BondKind.DOUBLE)
            node = added


def _bridge_ring(sketch: Sketch, rng: random.Random) -> None:
    """A bridge drawn over a flat ring, as a drawing program's templates have it; it may cross the ring's side."""
    rings = [ring for ring in sketch.rings if 6 <= len(ring.nodes) <= 8 and not ring.aromatic]
    if not rings:
        return
    ring = rng.choice(rings)
    first = rng.randrange(len(ring.nodes))
    start, end = ring.nodes[first], ring.nodes[first - rng.choice((3, 3, 2))]
    side = rng.choice((0.0, rng.uniform(-0.3, 0.3), rng.uniform(0.55, 0.8), rng.uniform(-0.8, -0.55)))
    steps = (
        [0.5 + (side or 0.16) * 1j] if rng.random() < 0.5 else [0.3 + (side or 0.17) * 1j, 0.7 + (side or -0.17) * 1j]
    )
    bridge = [Node(start.at + (end.at - start.at) * step, depth=1) for step in steps]
    if (
        len(start.links) < 4 > len(end.links)
        and abs(steps[0].imag) > 0.1
        and all(sketch.has_room(n.at, 0.45) for n in bridge)
    ):
        bridge[0].tokens = rng.choice(((), (), (), ("O",), ("N",)))
        sketch.nodes += bridge
        sketch.in_perspective = True
        kind = rng.choice((BondKind.SINGLE, BondKind.SINGLE, BondKind.WEDGE, BondKind.HASH))
        links = [sketch.link(start, bridge[0], kind), sketch.link(end, bridge[-1], kind)]
        for link in links + [sketch.link(bridge[0], second) for second in bridge[1:]]:
            link.ring = ring


def _add_repeat_brackets(sketch: Sketch, rng: random.Random) -> None:
    def is_plain(node: Node) -> bool:
        kinds = [link.kind for link in node.links]
        return kinds == [BondKind.SINGLE] * 2 and not node.in_ring and len(node.tokens) < 2

    middles = [node for node in sketch.nodes if is_plain(node)]
    if not middles:
        return
    first = last = rng.choice(middles)
    opening, closing = sorted(first.links, key=lambda link: link.other(first).at.real)
    while rng.random() < 0.4 and is_plain(closing.other(last)):
        last = closing.other(last)
        closing = next(link for link in last.links if link is not closing)
    opening.encloses, closing.encloses = first, last
    closing.repeats = rng.choice(("n", "n", "m", str(rng.randint(2, 18))))


def _stack_group(sketch: Sketch, rng: random.Random) -> None:
    """`Boc` printed under a ring's `N`, with no line between."""
    for node in sketch.nodes:
        away = node.free_direction() if len(node.links) == 2 and node.tokens else 0
        if abs(away.imag) > 0.9 and sketch.has_room(node.at + away, 0.9):
            centre, group = rng.choice(group_labels.STACKED)
            node.tokens, node.hydrogens, node.charge, node.radical = (centre,), 0, 0, False
            sketch.sprout(node, Node(node.at + away, (group,))).stacked = True
            return


def _add_metal(sketch: Sketch, rng: random.Random) -> None:
    """An end atom becomes a centre with ligands all round, or with bonds that are only stubs."""
    ends = [node for node in sketch.nodes if len(node.links) == 1 and not node.end and not node.links[0].stacked]
    if not ends or (centre := rng.choice(ends)).links[0].kind is not BondKind.SINGLE:
        return
    stubs = rng.random() < 0.3
    count, back = 4 if stubs else rng.randint(3, 6), -centre.free_direction()
    centre.tokens, centre.hydrogens = (rng.choice(("Si", "Si", "N", "P") if stubs else group_labels.METALS),), 0
    for index in range(1, count):
        length = rng.uniform(0.6, 0.85) if stubs else rng.uniform(1, 1.6)
        at = centre.at + back * cmath.rect(length, math.tau * index / count + rng.gauss(0, 0.12))
        if sketch.has_room(at, 0.58 if stubs else 0.8):
            kind = rng.choice((*[BondKind.SINGLE] * 4, BondKind.DATIVE, BondKind.WEDGE, BondKind.HASH, BondKind.DASHED))
            ligand = Node(at, () if stubs else rng.choice(group_labels.LIGANDS))
            link = sketch.sprout(centre, ligand, BondKind.SINGLE if stubs else kind)
            if link.kind is BondKind.DATIVE:
                link.begin, link.end = ligand, centre


def _crowd_ring_fusions(sketch: Sketch, rng: random.Random) -> None:
    """Natural products have a wedged `Me` or `H` at every corner, inside a ring if need be."""
    for node in [node for node in sketch.nodes if node.in_ring and node.hydrogens and not node.tokens]:
        if len(node.links) < 4 and all(link.kind is not BondKind.DOUBLE for link in node.links) and rng.random() < 0.4:
            at = node.at + node.free_direction() * cmath.rect(rng.uniform(0.7, 1), rng.gauss(0, 0.25))
            if sketch.has_room(at, 0.65):
                label = rng.choice((("H",), ("H",), ("Me",), ("O", "H"), (), ()))
                sketch.sprout(node, Node(at, label), rng.choice((BondKind.WEDGE, BondKind.HASH, BondKind.HASH)))


ADDITIONS = {
    _add_triple_bond: 0.2,
    _add_allene: 0.04,
    _bridge_ring: 0.25,
    _substitute_anywhere: 0.14,
    _oxidise_nitrogen: 0.04,
    _add_repeat_brackets: 0.09,
    _crowd_ring_fusions: 0.18,
    _add_metal: 0.1,
    rearrange.near_miss: 0.25,
    _stack_group: 0.1,
    _add_counter_ion: 0.09,
}
