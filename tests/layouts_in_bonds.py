"""Figures written down in bond lengths, for the tests of the layout parser."""

from dataclasses import replace

from rxnlens.engine.document import Arrow, ArrowKind, Figure, Item, Kind, Role, Structure
from rxnlens.engine.drawing import Atom, Bond, Drawing
from rxnlens.engine.geometry import Box
from rxnlens.engine.reactions.layout import parse_layout

UNIT_BONDS = Drawing((Atom(0, 0), Atom(1, 0)), (Bond(0, 1),) * 5)


def mol(name, x, y, smiles=""):
    box = Box(x - 2, y - 1.5, x + 2, y + 1.5)
    return Item(0, Kind.MOLECULE, box, label=name, structure=Structure(smiles, drawing=UNIT_BONDS))


def text(words, x, y, kind=Kind.TEXT):
    return Item(0, kind, Box(x - 0.2 * len(words), y - 0.3, x + 0.2 * len(words), y + 0.3), words)


def number(words, x, y):
    return text(words, x, y, Kind.IDENTIFIER)


def arrow(*path, kind=ArrowKind.FORWARD):
    return Arrow(path, kind)


def plus(x, y):
    return Box(x, y, x, y).grown(0.2)


def figure(*parts, page=1):
    items = [replace(part, id=n) for n, part in enumerate((p for p in parts if isinstance(p, Item)), 1)]
    arrows, pluses = (tuple(part for part in parts if isinstance(part, kind)) for kind in (Arrow, Box))
    drawn = Figure(page, Box(-3, -3, 30, 30), tuple(items), (), arrows, pluses)
    return replace(drawn, reactions=parse_layout(drawn))


def written(drawn):
    return [
        ">".join(".".join(item.label or item.text for item in drawn.members(reaction, role)) for role in Role)
        for reaction in drawn.reactions
    ]


A, B, STEP = mol("A", 0, 0), mol("B", 12, 0), arrow((3, 0), (9, 0))
