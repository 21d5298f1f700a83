"""A molecule as it is drawn: labels, lines and their places, before any chemistry is applied."""

import math
from dataclasses import dataclass
from enum import StrEnum

from rxnlens.engine.geometry import Box, Point

CUT = "~"  # the label of a bond's end that a wavy line cuts off
IN_RING = "@"  # the label of a bond's end in the middle of a ring: a substituent at any position


class BondKind(StrEnum):
    SINGLE = "single"
    DOUBLE = "double"
    TRIPLE = "triple"
    AROMATIC = "aromatic"  # a side of a ring that has a circle in it
    WEDGE = "wedge"  # narrow at `begin`
    HASH = "hash"  # narrow at `begin`; a hash of even width is stored in its likelier direction
    WAVY = "wavy"
    BOLD = "bold"  # thick and of even width
    DATIVE = "dative"  # an arrow from `begin` to `end`
    DASHED = "dashed"  # a thin broken line: a partial or hydrogen bond, or an old way to draw a hash


@dataclass(frozen=True, slots=True)
class Atom:
    """A corner (empty label), or the letter of a label that a bond points at.

    `label` is plain text, left to right as printed: `MeO2C`, `R1`, `NH2`. Hydrogens printed above or below it are left
    out. A chain that has bonds at several places, such as `CH2CH2O`, is one atom for each place, all with the same
    `label` and `box`.
    """

    x: float
    y: float
    label: str = ""
    charge: int = 0  # a sign drawn near the atom; the same sign may also stand in `label`, and then counts once
    box: Box | None = None
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Bond:
    begin: int
    end: int
    kind: BondKind = BondKind.SINGLE
    confidence: float = 1.0
    bracket: str | None = None  # a repeat bracket crosses it: the count that hangs there, such as "4" or "n", or ""


@dataclass(frozen=True, slots=True)
class Drawing:
    atoms: tuple[Atom, ...] = ()
    bonds: tuple[Bond, ...] = ()

    def lengths(self) -> list[float]:
        ends = [(self.atoms[bond.begin], self.atoms[bond.end]) for bond in self.bonds]
        return [math.hypot(a.x - b.x, a.y - b.y) for a, b in ends]

    def only(self, kept: list[int]) -> "Drawing":
        """These atoms, in this order, and the bonds between them."""
        if kept == list(range(len(self.atoms))):
            return self
        index = {old: new for new, old in enumerate(kept)}
        inner = (bond for bond in self.bonds if bond.begin in index and bond.end in index)
        bonds = tuple(Bond(index[b.begin], index[b.end], b.kind, b.confidence, b.bracket) for b in inner)
        return Drawing(tuple(self.atoms[old] for old in kept), bonds)

    def mapped(self, scale: float = 1.0, origin: Point = (0.0, 0.0)) -> "Drawing":
        """This drawing in another space, as `Box.mapped`."""
        x, y = origin
        # `dataclasses.replace` would take five times as long, for every atom of every reading.
        atoms = tuple(
            Atom(
                a.x * scale + x, a.y * scale + y, a.label, a.charge, a.box and a.box.mapped(scale, origin), a.confidence
            )
            for a in self.atoms
        )
        return Drawing(atoms, self.bonds)
