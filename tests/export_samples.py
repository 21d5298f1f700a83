"""Documents for the tests of exports, made from SMILES and drawings."""

from functools import cache

from rxnlens.engine.chemistry.build import structure_from_drawing, structure_from_text
from rxnlens.engine.document import Document, Figure, Item, Kind, Reaction, Role, Structure
from rxnlens.engine.drawing import Atom, Bond, BondKind, Drawing
from rxnlens.engine.geometry import Box

structure = cache(structure_from_text)


@cache
def substituted(first, second, wedge=BondKind.WEDGE):
    """A stereocentre with a vinyl group and two labels, the first on a wedge."""
    atoms = (Atom(0, 0), Atom(0, -25, first), Atom(22, 12, second), Atom(-22, 12), Atom(-44, 0))
    bonds = (Bond(0, 1, wedge), Bond(0, 2), Bond(0, 3), Bond(3, 4, BondKind.DOUBLE))
    return structure_from_drawing(Drawing(atoms, bonds))


def figure(reactants, conditions, products, page=1, **reaction):
    """One reaction. A member is a `Structure`, a SMILES, or as a condition its words."""
    items, roles = [], []
    for role, members in zip(Role, (reactants, conditions, products), strict=True):
        roles.append(tuple(range(len(items) + 1, len(items) + len(members) + 1)))
        for member in members:
            number, box = len(items) + 1, Box(50 * len(items), 10, 50 * len(items) + 40, 50)
            if isinstance(member, Structure):
                items.append(Item(number, Kind.MOLECULE, box, structure=member))
            elif role == Role.CONDITION:
                items.append(Item(number, Kind.TEXT, box, member))
            else:
                items.append(Item(number, Kind.MOLECULE, box, structure=structure(member)))
    return Figure(page, Box(0, 0, 50 * len(items) + 1, 60), tuple(items), (Reaction(1, *roles, **reaction),))


def document(*figures, source="paper.png", **rest):
    return Document(str(source), max([1, *(figure.page for figure in figures)]), figures, **rest)
