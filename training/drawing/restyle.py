"""The many ways to draw one molecule: what is abbreviated, lettered, wedged, charged or cut off."""

import random

from rdkit import Chem

from rxnlens.engine.drawing import CUT, IN_RING, BondKind
from rxnlens.training.drawing import group_labels, rearrange
from rxnlens.training.drawing.perspective import perspective_sketch
from rxnlens.training.drawing.sketch import Node, Sketch, sketch_of

MARKED_BONDS = (BondKind.WEDGE, BondKind.HASH, BondKind.WAVY, BondKind.BOLD, BondKind.DASHED)


def _abbreviate(sketch: Sketch, rng: random.Random) -> None:
    stems = [link for link in sketch.links if not link.ring and link.kind is not BondKind.TRIPLE]
    if not stems or len(sketch.nodes) < 3:
        return
    link = rng.choice(stems)
    branch = min((sketch.branch(link, end) for end in (link.begin, link.end)), key=len)
    if len(branch) > 9 or (link.kind is BondKind.DOUBLE and rng.random() < 0.85):
        return
    sketch.remove(branch[1:])
    node = branch[0]
    node.hydrogens, node.charge, node.stereo = 0, 0, False
    if rng.random() < 0.07 and link.kind is BondKind.SINGLE:
        node.tokens, node.end = (), CUT
    else:
        node.tokens, node.end = group_labels.end_group(rng), ""


def _show_hydrogens(sketch: Sketch, rng: random.Random, *, everywhere: bool) -> None:
    for node in list(sketch.nodes):
        fused = node.stereo and all(link.ring for link in node.links)
        chance = 0.85 if fused else 0.5 if everywhere else 0.08 if node.stereo or node.tokens == ("N",) else 0.004
        if node.hydrogens and len(node.links) > 1 and rng.random() < chance:
            at = node.at + node.free_direction() * rng.uniform(0.7, 1.0)
            if sketch.has_room(at, 0.62):
                kind = rng.choice(MARKED_BONDS[:2]) if node.stereo else BondKind.SINGLE
                for link in node.links:
                    if link.ring and link.kind in MARKED_BONDS and not sketch.in_perspective:
                        link.kind = BondKind.SINGLE
                sketch.sprout(node, Node(at, ("H",)), kind)
                node.hydrogens -= 1


def _mark_bond(sketch: Sketch, rng: random.Random) -> None:
    link = rng.choice(sketch.links)
    if link.kind is BondKind.SINGLE and not (link.ring and link.ring.aromatic) and not link.end.end + link.begin.end:
        link.kind = rng.choices(MARKED_BONDS, (4, 5, 2.5, 2, 1))[0]
        if len(link.end.links) > len(link.begin.links):
            link.begin, link.end = link.end, link.begin


def _circle_rings(sketch: Sketch) -> None:
    for ring in sketch.rings:
        ring.circled = ring.aromatic and len(ring.nodes) <= 6
        for link in sketch.links if ring.circled else ():
            if link.begin in ring.nodes and link.end in ring.nodes:
                link.kind = BondKind.AROMATIC


def _substitute_anywhere(sketch: Sketch, rng: random.Random) -> None:
    """A bond that crosses a ring's side and ends inside it."""
    sides = [link for link in sketch.links if link.ring and len(link.ring.nodes) in (5, 6)]
    if not sides:
        return
    side = rng.choice(sides)
    assert side.ring
    middle = side.begin.at + (side.end.at - side.begin.at) * rng.uniform(0.4, 0.6)
    outwards = rearrange.unit(middle - side.ring.centre)
    outer = middle + outwards * rng.uniform(0.65, 1.0)
    if sketch.has_room(outer, 0.75):
        inner = Node(middle - outwards * rng.uniform(0.4, 0.85), end=IN_RING)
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


def _condense_chain(sketch: Sketch, rng: random.Random) -> None:
    middles = [node for node in sketch.nodes if len(node.links) == 2 and not node.in_ring]
    middles = [node for node in middles if all(link.kind is BondKind.SINGLE for link in node.links)]
    if middles:
        node = rng.choice(middles)
        rearrange.level_out(sketch, node)
        node.tokens, node.hydrogens, node.charge, node.is_chain = group_labels.chain(rng), 0, 0, True
        if rng.random() < 0.3:
            node.tokens = (*node.tokens, "C", "H", *group_labels.chain(rng)[:3], "CH_{2}")
            sketch.sprout(node, Node(node.at + rng.choice((1j, 1j, -1j)), rng.choice(group_labels.COMMON)))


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
        for link in links + [sketch.link(*bridge) for _ in bridge[1:]]:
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


def _is_heteroatom(node: Node) -> bool:
    return node.tokens in (("N",), ("O",), ("S",), ("P",), ("B",))


def _vary_atoms(sketch: Sketch, rng: random.Random) -> None:
    methyl = rng.choices(((), ("C",), ("Me",)), (5, 3, 2))[0]
    lettered = rng.choices((0, 0.12, 1), (90, 7, 3))[0]
    charged, exotic = rng.random() < 0.3, rng.random() < 0.25
    for node in sketch.nodes:
        if node.end or node.is_chain:
            continue
        if not node.tokens and node.hydrogens == 3 and methyl:
            node.tokens, node.hydrogens = methyl, 3 if methyl == ("C",) else 0
        elif not node.tokens and (rng.random() < lettered or not node.links):
            node.tokens = ("C",)
        elif exotic and len(node.links) > 1 and rng.random() < (0.3 if node.tokens else 0.02):
            tokens = rng.choice(group_labels.IN_RINGS)
            node.tokens, node.hydrogens = tokens if len(node.links) == 2 else tokens[:1], 0
        if charged and rng.random() < (0.3 if _is_heteroatom(node) else 0.025):
            node.charge, node.radical = rng.choices(((1, False), (-1, False), (0, True)), (5, 4, 1.5))[0]


ADDITIONS = {
    _add_triple_bond: 0.2,
    _add_allene: 0.04,
    _bridge_ring: 0.15,
    _substitute_anywhere: 0.07,
    _oxidise_nitrogen: 0.04,
    _add_repeat_brackets: 0.09,
    _add_counter_ion: 0.09,
}


def restyled(mol: Chem.Mol, rng: random.Random) -> Sketch:
    """A drawing inspired by `mol`, though no longer of the same molecule."""
    sketch = sketch_of(mol)
    if not sketch.links:
        return sketch
    if rng.random() < 0.17:
        sketch = perspective_sketch(sketch, rng)
    else:
        rearrange.turn(sketch, rng)
    for _ in range(rng.choice((0, 1, 2, 3, 4, 6))):
        _abbreviate(sketch, rng)
    if not sketch.in_perspective:
        _show_hydrogens(sketch, rng, everywhere=rng.random() < 0.03)
        if rng.random() < 0.13:
            rearrange.square_up(sketch, rng)
        if rng.random() < 0.1:
            _condense_chain(sketch, rng)
        if rng.random() < 0.03:
            rearrange.tilt_ring(sketch, rng)
    has_chain = any(node.is_chain for node in sketch.nodes)
    for _ in range(0 if has_chain else rng.choice((0, 1, 2, 5))):
        rearrange.bend(sketch, rng)
    for _ in range(rng.choice((0, 0, 0, 2, 5))):
        _mark_bond(sketch, rng)
    if rng.random() < 0.08:
        _circle_rings(sketch)
    _vary_atoms(sketch, rng)
    for change, chance in ADDITIONS.items():
        if rng.random() < chance and not has_chain:
            change(sketch, rng)
    if rng.random() < (0.4 if sketch.in_perspective else 0.2):
        rearrange.distort(sketch, rng)
    return sketch
