"""A molecule drawn with its groups in colour."""

import colorsys
from collections.abc import Sequence

from rdkit import Chem, rdBase
from rdkit.Chem.Draw import rdMolDraw2D
from rdkit.Geometry import Point2D

from rxnlens.engine.describe.groups import Family, Group

Colour = tuple[float, float, float]
_LINE = 26  # pixels, in the legend
_GOLDEN_ANGLE = 0.382  # of a turn: however many hues there are, neighbours in the list lie far apart


def colours_of(groups: Sequence[Group]) -> dict[str, Colour]:
    """Pale, so that black lines show on them; palest for the rings, which cover the most."""
    return {
        group.name: colorsys.hls_to_rgb(
            (0.02 + n * _GOLDEN_ANGLE) % 1, 0.88 if group.family is Family.RING else 0.76, 0.85
        )
        for n, group in enumerate(groups)
    }


def highlighted(mol: Chem.Mol, groups: Sequence[Group], colours: dict[str, Colour], size: tuple[int, int]) -> bytes:
    """SVG, on white. Where groups overlap, the first one's colour shows."""
    drawer = rdMolDraw2D.MolDraw2DSVG(*size)
    _draw(drawer, mol, groups, colours)
    return _finished(drawer)


def with_legend(mol: Chem.Mol, groups: Sequence[Group], *, svg: bool) -> bytes:
    colours, height = colours_of(groups), max(480, _LINE * (len(groups) + 1))
    drawer = (rdMolDraw2D.MolDraw2DSVG if svg else rdMolDraw2D.MolDraw2DCairo)(900, height, 640, height)
    _draw(drawer, mol, groups, colours)
    drawer.SetFontSize(16)
    for row, (name, colour) in enumerate(colours.items()):
        y = height / 2 + _LINE * (row - (len(colours) - 1) / 2)
        drawer.SetColour(colour)
        drawer.SetFillPolys(True)
        drawer.DrawRect(Point2D(650, y - 9), Point2D(668, y + 9), rawCoords=True)
        drawer.SetColour((0, 0, 0))
        spelt = name.replace("α", "alpha").replace("β", "beta")  # RDKit draws only ASCII
        drawer.DrawString(spelt, Point2D(680, y), 1, rawCoords=True)
    return _finished(drawer)


def _draw(drawer: rdMolDraw2D.MolDraw2D, mol: Chem.Mol, groups: Sequence[Group], colours: dict[str, Colour]) -> None:
    atoms: dict[int, Colour] = {}
    bonds: dict[int, Colour] = {}
    for group in reversed(groups):
        for place in group.places:
            for index in place:
                atoms[index] = colours[group.name]
                inner = (bond for bond in mol.GetAtomWithIdx(index).GetBonds() if bond.GetOtherAtomIdx(index) in place)
                bonds |= {bond.GetIdx(): colours[group.name] for bond in inner}
    options = drawer.drawOptions()
    options.useBWAtomPalette()
    options.fixedBondLength = 30
    options.highlightRadius = 0.38
    with rdBase.BlockLogs():
        drawer.DrawMolecule(mol, list(atoms), list(bonds), atoms, bonds)


def _finished(drawer: rdMolDraw2D.MolDraw2D) -> bytes:
    drawer.FinishDrawing()
    drawing = drawer.GetDrawingText()
    return drawing.encode() if isinstance(drawing, str) else drawing
