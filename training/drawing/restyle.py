"""The many ways to draw one molecule: what is abbreviated, lettered, wedged, charged or cut off."""

import random

from rdkit import Chem

from rxnlens.engine.drawing import CUT, BondKind
from rxnlens.training.drawing import group_labels, rearrange
from rxnlens.training.drawing.additions import ADDITIONS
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
    link = min(rng.choices(sketch.links, k=2), key=lambda link: min(len(link.begin.links), len(link.end.links)))
    if link.kind is BondKind.SINGLE and not (link.ring and link.ring.aromatic) and not link.end.end + link.begin.end:
        link.kind = rng.choices(MARKED_BONDS, (4, 5, 4, 2, 1))[0]
        if len(link.end.links) > len(link.begin.links):
            link.begin, link.end = link.end, link.begin


def _circle_rings(sketch: Sketch) -> None:
    for ring in sketch.rings:
        ring.circled = ring.aromatic and len(ring.nodes) <= 6
        for link in sketch.links if ring.circled else ():
            if link.begin in ring.nodes and link.end in ring.nodes:
                link.kind = BondKind.AROMATIC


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


def restyled(mol: Chem.Mol, rng: random.Random) -> Sketch:
    """A drawing inspired by `mol`, though no longer of the same molecule."""
    sketch = sketch_of(mol)
    if not sketch.links:
        return sketch
    if rng.random() < 0.25:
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
        if rng.random() < 0.07:
            rearrange.tilt_ring(sketch, rng)
    has_chain = any(node.is_chain for node in sketch.nodes)
    for _ in range(0 if has_chain else rng.choice((0, 1, 2, 5))):
        rearrange.bend(sketch, rng)
    for _ in range(rng.choice((0, 0, 0, 2, 5))):
        _mark_bond(sketch, rng)
    if rng.random() < 0.1:
        _circle_rings(sketch)
    _vary_atoms(sketch, rng)
    for change, chance in ADDITIONS.items():
        if rng.random() < chance and not has_chain:
            change(sketch, rng)
    if rng.random() < (0.4 if sketch.in_perspective else 0.2):
        rearrange.distort(sketch, rng)
    return sketch
