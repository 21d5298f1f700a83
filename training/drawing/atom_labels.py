"""Setting an atom's label: which way it reads, where its hydrogens and its charge go, and where its bonds stop."""

import cmath
import math
import random
from dataclasses import dataclass, field, replace

from rxnlens.engine.geometry import Box
from rxnlens.training.drawing.lettering import Glyph, extent, plain, typeset
from rxnlens.training.drawing.rearrange import unit
from rxnlens.training.drawing.sketch import Node
from rxnlens.training.drawing.style import Style


@dataclass
class SetLabel:
    """Places are in pixels from the atom."""

    text: str
    glyphs: list[Glyph]
    focus: complex = 0  # where the network should see the atom
    ports: tuple[complex, ...] = ()  # in a chain, the letter that each of its bonds points at
    stacked: list[Glyph] = field(default_factory=list)

    @property
    def box(self) -> Box:
        return extent(self.glyphs)

    def reach(self, start: complex, direction: complex, margin: float) -> float:
        """How far from `start` a bond going in `direction` is clear of the letters."""
        reach = 0.0
        dx, dy = direction.real or 1e-9, direction.imag or 1e-9
        for glyph in self.glyphs + self.stacked:
            x0, y0, x1, y1 = glyph.box.grown(margin * 0.5)
            enter_x, leave_x = sorted(((x0 - start.real) / dx, (x1 - start.real) / dx))
            enter_y, leave_y = sorted(((y0 - start.imag) / dy, (y1 - start.imag) / dy))
            if max(enter_x, enter_y) < min(leave_x, leave_y):
                reach = max(reach, min(leave_x, leave_y))
        # A box's corners stick out further than the round letter in it.
        return reach * (1 - 0.25 * abs(dx * dy)) + margin * 0.5


def _shifted(glyphs: list[Glyph], by: complex) -> list[Glyph]:
    origin = round(by.real), round(by.imag)
    return [glyph._replace(box=glyph.box.mapped(1, origin)) for glyph in glyphs]


def _middle(glyphs: list[Glyph], style: Style) -> complex:
    return complex(extent(glyphs).centre[0], -0.35 * style.pen.size)


def set_label(node: Node, style: Style, rng: random.Random) -> SetLabel:
    bonds = [unit(other.at - node.at) for other in node.neighbours]
    pull = sum(bond.real for bond in bonds)
    leftwards = pull > 0.2 or (abs(pull) <= 0.2 and bool(bonds) and rng.random() < 0.15)
    hemmed = any(bond.real > 0.45 for bond in bonds) and any(bond.real < -0.45 for bond in bonds)
    hydrogens = ("", "H")[node.hydrogens] if node.hydrogens < 2 else f"H_{{{node.hydrogens}}}"
    level = any(abs(bond.imag) < 0.3 for bond in bonds)
    stack = bool(hydrogens) and hemmed and (style.stacks_hydrogens or (not level and rng.random() < 0.6))
    stack |= bool(hydrogens) and rng.random() < 0.02
    tokens = node.tokens if stack or not hydrogens else (*node.tokens, hydrogens)
    if node.is_chain or (len(bonds) == 1 and node.links[0].stacked):
        leftwards = False
    turned = leftwards and (style.reverses_labels or (tokens[0] in "ON" and rng.random() < 0.7))
    markup = "".join(reversed(tokens) if turned else tokens)
    glyphs = typeset(markup, style.pen)
    letters = [glyph for glyph in glyphs if not glyph.script and glyph.char.isalnum()]
    first = len(plain(node.tokens[0]).rstrip("'′’0123456789"))
    bonded = letters[-1:] if leftwards else letters[:1]
    whole = len(letters) <= 2 and len(tokens) == 1
    seen = letters if whole else bonded
    if whole and ((first <= 2 and rng.random() < 0.4) or len(bonds) > 1):
        bonded = letters
    elif not node.is_chain and (
        not bonds or (len(bonds) == 1 and abs(pull) < 0.2 and len(letters) > 2 and rng.random() < 0.2)
    ):
        bonded = seen = letters
    anchor = _middle(bonded, style)
    if len(bonds) == 1 and style.sloppiness and not node.links[0].stacked:
        anchor += cmath.rect(rng.uniform(0, style.sloppiness) * style.pen.size, rng.uniform(0, math.tau))
    label = SetLabel(plain(markup), _shifted(glyphs, -anchor), _middle(seen, style) - anchor)
    if node.is_chain:
        carbons = [glyph for glyph in letters[1:-1] if glyph.char == "C"] or [letters[len(letters) // 2]]
        ends = (letters[0], letters[-1], rng.choice(carbons))[: len(bonds)]
        label.ports = tuple(_middle([glyph], style) - anchor for glyph in ends)
    if stack:
        below = sum(bond.imag for bond in bonds) < rng.uniform(-0.1, 0.1)
        row = typeset(hydrogens, style.pen)
        rise = style.pen.size * rng.uniform(0.8, 0.98)
        label.stacked = _shifted(row, -_middle(row[:1], style) + (rise if below else -rise) * 1j)
    return label


def charge_place(node: Node, label: SetLabel | None, style: Style, rng: random.Random) -> complex:
    """The middle of the sign, in pixels from the atom."""
    radius = style.pen.size * rng.uniform(0.22, 0.38)
    bonds = [unit(other.at - node.at) for other in node.neighbours]
    if label and rng.random() < 0.55:
        leftwards = label.box.centre[0] < -radius or any(bond.real > 0.5 and bond.imag < 0.1 for bond in bonds)
        x = label.box.x0 - radius * 1.2 if leftwards else label.box.x1 + radius * 1.2
        corner = complex(x, -style.pen.size * rng.uniform(0.22, 0.62))
        if all(abs(unit(corner) - bond) > 0.45 for bond in bonds):
            return corner
    options = [cmath.rect(1, rng.uniform(0, math.tau)) for _ in range(4)] + [-1j, node.free_direction()]
    direction = max(options, key=lambda d: min([abs(d - b) for b in bonds] + [0.9]) - 0.1 * d.imag + rng.random() * 0.2)
    clear = label.reach(0, direction, 0) if label else radius * 0.4
    return direction * (clear + radius * rng.uniform(1.2, 1.9))


def shortened(node: Node) -> Node:
    """The atom with a label that takes less room."""
    return replace(node, tokens=(next(filter(str.isalpha, plain(node.tokens[0]))).upper(),), hydrogens=0)
