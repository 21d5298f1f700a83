"""What the structure network's outputs stand for."""

import re

from rxnlens.engine.drawing import CUT, IN_RING, BondKind

GROUP = "?"  # any other label: the line reader spells it out
ELEMENTS = ("C", "N", "O", "S", "H", "F", "Cl", "Br", "I", "P", "B", "Si")
ATOM_CLASSES = ("", CUT, IN_RING, GROUP, *ELEMENTS)
UNLETTERED = 3  # the classes before this one have no text
RADICAL = 2  # stands for a dot among the charges
CHARGES = (0, 1, -1, RADICAL)

BRACKETED = "bracketed"  # a single bond that a repeat bracket crosses
DIRECTED = (BondKind.WEDGE, BondKind.HASH, BondKind.DATIVE)
# A kind, and whether it runs from the pair's second atom to its first.
BOND_CLASSES: tuple[tuple[str | None, bool], ...] = (
    (None, False),
    *((kind, False) for kind in BondKind),
    *((kind, True) for kind in DIRECTED),
    (BRACKETED, False),
)
REVERSED = [BOND_CLASSES.index((kind, kind in DIRECTED and not backwards)) for kind, backwards in BOND_CLASSES]

VOCABULARY = [*ATOM_CLASSES, *(f"{kind}{'<' * backwards}" for kind, backwards in BOND_CLASSES)]


def atom_class(label: str) -> str:
    """An element with any hydrogens is that element; all else that has letters is a group."""
    if label in ATOM_CLASSES:
        return label
    bare = re.sub(r"^H\d?|H\d?$", "", label, count=1)
    return bare if bare in ELEMENTS[:4] + ELEMENTS[-3:] else GROUP
