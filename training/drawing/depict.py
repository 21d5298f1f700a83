"""Drawing a sketch in a style, with the place of every atom and label."""

import cmath
import math
import random
from dataclasses import dataclass, replace

import numpy as np

from rxnlens.engine.drawing import CUT, Atom, Bond, BondKind, Drawing
from rxnlens.engine.geometry import Box
from rxnlens.training.drawing.atom_labels import charge_place, set_label, shortened
from rxnlens.training.drawing.lettering import stamp, typeset
from rxnlens.training.drawing.rearrange import points, unit
from rxnlens.training.drawing.sketch import Link, Node, Ring, Sketch
from rxnlens.training.drawing.strokes import Brush, draw_bracket, draw_cut, draw_sign, draw_single
from rxnlens.training.drawing.style import Style


@dataclass
class Depiction:
    ink: np.ndarray
    drawing: Drawing  # in the picture's pixels
    style: Style
    ring_centres: list[complex]
    signs: dict[int, complex]  # where each charged atom's sign is


def depict(sketch: Sketch, style: Style, rng: random.Random, margin: float = 0.5) -> Depiction:
    """Draws `sketch`, which is used up. `margin` is the blank border, in bonds."""
    return _Painter(sketch, style, rng).paint(margin)


def _corner(point: complex) -> Box:
    return Box(point.real, point.imag, point.real, point.imag)


class _Painter:
    def __init__(self, sketch: Sketch, style: Style, rng: random.Random) -> None:
        self.sketch, self.style, self.rng = sketch, style, rng
        for node in sketch.nodes:
            node.at *= style.bond
        self.labels = {node: set_label(node, style, rng) for node in sketch.nodes if node.tokens}
        self.signs: dict[Node, complex] = {}
        self._make_room()
        self._shorten_overlapping_labels()

    def _box(self, node: Node) -> Box:
        label = self.labels.get(node)
        return label.box.mapped(1, (node.at.real, node.at.imag)) if label else _corner(node.at)

    def _anchor(self, node: Node, link: Link) -> complex:
        """Where `link` points at `node`, from the node's own place."""
        return self.labels[node].ports[node.links.index(link)] if node.is_chain else 0

    def _reach(self, node: Node, link: Link, direction: complex) -> float:
        label = self.labels.get(node)
        margin = self.style.margin * self.style.bond + self.style.line / 2
        return label.reach(self._anchor(node, link), direction, margin) if label else 0.0

    def _make_room(self) -> None:
        """Lengthens the bonds outside rings that their labels would cover."""
        least = self.style.bond * self.rng.triangular(0.1, 0.55, 0.35)
        for link in self.sketch.links:
            if link.stacked:
                rise = math.copysign(
                    self.style.pen.size * self.rng.uniform(0.85, 1.05), (link.end.at - link.begin.at).imag
                )
                link.end.at = link.begin.at + 1j * rise
            if link.stacked or link.ring or not (link.begin.tokens or link.end.tokens):
                continue
            vector = link.end.at - link.begin.at
            along = unit(vector)
            covered = self._reach(link.begin, link, along) + self._reach(link.end, link, -along)
            shift = along * max(0, covered + least - abs(vector))
            shift += self._anchor(link.begin, link) - self._anchor(link.end, link)
            for node in self.sketch.branch(link, link.end) if shift else ():
                node.at += shift

    def _shorten_overlapping_labels(self) -> None:
        middles = [(link, (link.begin.at + link.end.at) / 2) for link in self.sketch.links]
        for node, label in self.labels.items():
            if len(label.glyphs) < 2 or node.is_chain or any(link.stacked for link in node.links):
                continue
            box = self._box(node)
            hit = any(box.shared_area(self._box(other).grown(1)) for other in self.sketch.nodes if other is not node)
            if hit or any(
                box.contains((at.real, at.imag)) and (link.ring or link not in node.links) for link, at in middles
            ):
                self.labels[node] = set_label(shortened(node), self.style, self.rng)

    def paint(self, margin: float) -> Depiction:
        sketch, style = self.sketch, self.style
        box = Box.around(self._box(node) for node in sketch.nodes).grown((margin + 0.4) * style.bond)
        for node in sketch.nodes:
            node.at -= complex(box.x0, box.y0)
        self.canvas = np.zeros((int(box.height) + 1, int(box.width) + 1), np.uint8)
        self.heavy_rings = [ring for ring in sketch.rings if self.rng.random() < 0.04]
        self.gaps = sketch.in_perspective and self.rng.random() < 0.4
        # Patents draw a broken line inside each side in place of a circle.
        self.dash_period = style.bond * self.rng.uniform(0.15, 0.28) * (self.rng.random() < 0.35)
        for link in sorted(sketch.links, key=lambda link: link.begin.depth + link.end.depth):
            if not link.stacked:
                self._paint_link(link)
        for ring in sketch.rings:
            if ring.circled and not self.dash_period:
                self._paint_circle(ring)
        for node in sketch.nodes:
            self._paint_node(node)
        height, upright = style.bond * self.rng.uniform(0.55, 1.3), self.rng.random() < 0.7
        for link in sketch.links:
            if link.encloses:
                self._paint_bracket(link, link.encloses, height, upright)
        drawing, index = self._drawing()
        signs = {index[node]: at for node, at in self.signs.items()}
        return Depiction(self.canvas, drawing, style, [ring.centre for ring in sketch.rings], signs)

    def _paint_link(self, link: Link) -> None:
        style, rng = self.style, self.rng
        start, end = (node.at + self._anchor(node, link) for node in (link.begin, link.end))
        along = unit(end - start)
        cuts = [self._reach(link.begin, link, along), self._reach(link.end, link, -along)]
        squeeze = min(1.0, rng.uniform(0.8, 0.92) * abs(end - start) / (sum(cuts) + 1e-6))
        start, end = start + along * cuts[0] * squeeze, end - along * cuts[1] * squeeze
        if self.gaps:
            Brush(self.canvas, style.line + style.bond * 0.2, 0).line(start * 0.7 + end * 0.3, start * 0.3 + end * 0.7)
        brush = Brush(self.canvas, style.line)
        if style.highlights and rng.random() < 0.35:
            brush.ink, brush.width = rng.randint(110, 220), style.line * rng.choice((1, 1, 1.4))
        if link.kind in (BondKind.DOUBLE, BondKind.TRIPLE) or (link.kind is BondKind.AROMATIC and self.dash_period):
            self._paint_lines(link, brush, start, end)
        else:
            draw_single(brush, link.kind, start, end, style, rng)

    def _paint_lines(self, link: Link, brush: Brush, start: complex, end: complex) -> None:
        """A bond of two or three lines."""
        style, along = self.style, unit(end - start)
        step = along * 1j * style.spacing * style.bond
        inset = along * style.inset * style.bond * (link.kind is not BondKind.TRIPLE or self.rng.random() < 0.4)
        inner_start, inner_end = start + inset * (not link.begin.tokens), end - inset * (not link.end.tokens)
        if link.kind is BondKind.TRIPLE:
            brush.line(start, end)
            for offset in (step, -step):
                brush.line(inner_start + offset, inner_end + offset)
        elif side := self._second_line_side(link, along):
            heavy = link.ring in self.heavy_rings and style.wedge < 1.5 * style.spacing
            draw_single(brush, BondKind.BOLD if heavy else BondKind.SINGLE, start, end, style, self.rng)
            step *= side * (1.3 if heavy else 1)
            if link.kind is BondKind.AROMATIC:
                brush.dashes(inner_start + step, inner_end + step, self.dash_period)
            else:
                brush.line(inner_start + step, inner_end + step)
        else:
            # Two centred lines run on until they meet the bonds beside a corner.
            over = [along * abs(step) * 0.28 * (not n.tokens and len(n.links) > 2) for n in (link.begin, link.end)]
            for half in (step / 2, -step / 2):
                brush.line(start + half - over[0], end + half + over[1])

    def _paint_circle(self, ring: Ring) -> None:
        """An ellipse, if the ring is tilted."""
        middles = (points(ring.nodes) + np.roll(points(ring.nodes), 1)) / 2 - ring.centre
        # The ellipse with the same second moments as the middles of the sides.
        spread, lean = np.mean(abs(middles) ** 2), np.mean(middles**2)
        long, short = (math.sqrt(max(spread + sign * abs(lean), 0)) for sign in (1, -1))
        axis = cmath.rect(self.style.circle, cmath.phase(lean) / 2)
        turns = (math.tau * i / 24 for i in range(25))
        path = [ring.centre + axis * complex(long * math.cos(turn), short * math.sin(turn)) for turn in turns]
        Brush(self.canvas, self.style.line).curve(path)

    def _second_line_side(self, link: Link, along: complex) -> int:
        """1 or -1 for a side of a double bond, or 0 to centre both lines."""
        if link.ring:
            return 1 if ((link.ring.centre - link.begin.at) / along).imag > 0 else -1
        ends = (link.begin, link.end)
        terminal = any(len(node.links) == 1 for node in ends) and not any(len(node.links) == 2 for node in ends)
        lettered = all(node.tokens for node in ends)
        if self.style.centred_doubles or ((lettered or terminal) and self.rng.random() < 0.8):
            return 0
        lean = sum(((other.at - node.at) / along).imag for node in ends for other in node.neighbours)
        return 1 if lean + self.rng.uniform(-1, 1) > 0 else -1

    def _paint_node(self, node: Node) -> None:
        style, rng, label = self.style, self.rng, self.labels.get(node)
        if label:
            darkness = 1.0 if label.text[0] in "CH" else style.letter_darkness
            stamp(self.canvas, label.glyphs + label.stacked, node.at.real, node.at.imag, darkness)
        elif [link.kind for link in node.links] == [BondKind.DOUBLE] * 2:
            Brush(self.canvas, 1, 0).circle(node.at, style.bond * rng.uniform(0, 0.24), filled=True)
            Brush(self.canvas, 1).circle(node.at, style.bond * rng.uniform(0.06, 0.11), filled=True)
        if node.end == CUT and node.links:
            draw_cut(Brush(self.canvas, style.line), node.at, unit(node.at - node.neighbours[0].at), style.bond, rng)
        if node.charge or node.radical:
            brush = Brush(self.canvas, max(1, min(style.line, style.pen.size * rng.uniform(0.05, 0.12))))
            self.signs[node] = at = node.at + charge_place(node, label, style, rng)
            draw_sign(brush, at, node.charge, style.pen.size, rng, circled=style.circled_charges)

    def _paint_bracket(self, link: Link, inner: Node, height: float, upright: bool) -> None:
        style, vector = self.style, inner.at - link.other(inner).at
        at = inner.at - vector * (0.55 if inner.tokens else self.rng.uniform(0.3, 0.55))
        inwards = complex(math.copysign(1, vector.real)) if upright and abs(unit(vector).real) > 0.4 else unit(vector)
        draw_bracket(Brush(self.canvas, style.line), at, inwards, height, square=style.square_brackets)
        if link.repeats:
            pen = replace(style.pen, size=max(6, round(style.pen.size * self.rng.uniform(0.65, 1))))
            place = at + complex(style.line + 1, height * 0.5 + pen.size * 0.3)
            stamp(self.canvas, typeset(link.repeats, pen), place.real, place.imag)

    def _drawing(self) -> tuple[Drawing, dict[Node, int]]:
        atoms: list[Atom] = []
        index = {}
        for node in self.sketch.nodes:
            index[node] = len(atoms)
            label = self.labels.get(node)
            places = (0j,) if not label else label.ports or (label.focus,)
            text, box = (label.text, self._box(node)) if label else (node.end, None)
            text += "·" * (node.radical and not node.charge)
            atoms += [Atom((node.at + at).real, (node.at + at).imag, text, node.charge, box) for at in places]
        bonds = []
        for link in self.sketch.links:
            begin, end = (index[node] + node.is_chain * node.links.index(link) for node in (link.begin, link.end))
            bonds.append(Bond(begin, end, link.kind, bracket=link.repeats if link.encloses else None))
        return Drawing(tuple(atoms), tuple(bonds)), index
