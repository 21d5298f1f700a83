"""Draws the scheme that the window opens with: `python -m rxnlens.training.sample desktop/sample.png`."""

import cmath
import math
import sys
from random import Random

import numpy as np
from PIL import Image
from rdkit import Chem
from rdkit.Chem import rdDepictor

from rxnlens.engine.geometry import Point
from rxnlens.training.drawing import lettering
from rxnlens.training.drawing.depict import depict
from rxnlens.training.drawing.sketch import sketch_of
from rxnlens.training.drawing.style import Style
from rxnlens.training.figures import arrows
from rxnlens.training.figures.sheet import Sheet

_BOND = 144
_FINENESS = 3  # drawn this much larger, and shrunk for smooth lines
_TEXT, _BOLD = lettering.Pen("helv", 96), lettering.Pen("hebo", 96)
_PEN = arrows.Pen(_BOND, width=6, head_length=70, head_width=19, notch=0.15, is_open=False)
# Atoms that stand for a group, which is drawn as its label.
_GROUPS = {"W": ("N", "O_{2}"), "U": ("B", "(OH)_{2}")}


class Scheme:
    """A picture laid out part by part. Places are in bond lengths."""

    def __init__(self, width: float, height: float) -> None:
        self._sheet = Sheet(round(width * _BOND), round(height * _BOND))

    def molecule(self, smiles: str, centre: Point, degrees: float = 0) -> None:
        mol = Chem.MolFromSmiles(smiles)
        rdDepictor.Compute2DCoords(mol)
        rdDepictor.StraightenDepiction(mol, minimizeRotation=True)
        sketch = sketch_of(mol)
        for node in sketch.nodes:
            node.at *= cmath.rect(1, math.radians(degrees))
            node.tokens = _GROUPS.get("".join(node.tokens), node.tokens)
        self._paste(depict(sketch, Style(_BOND, _TEXT, line=7), Random(0)).ink, centre)

    def text(self, markup: str, centre: Point, *, bold: bool = False) -> None:
        self._paste(lettering.line_picture(markup, _BOLD if bold else _TEXT), centre)

    def arrow(self, *path: Point) -> None:
        arrows.plain(self._sheet, Random(0), _PEN, np.array(path) * _BOND)

    def picture(self) -> Image.Image:
        return Image.fromarray(255 - self._sheet.ink).reduce(_FINENESS)

    def _paste(self, ink: np.ndarray, centre: Point) -> None:
        self._sheet.blend(ink, (centre[0] * _BOND - ink.shape[1] / 2, centre[1] * _BOND - ink.shape[0] / 2))


def sample() -> Image.Image:
    """The three steps to the fungicide boscalid."""
    scheme = Scheme(32, 18)
    scheme.molecule("Clc1ccccc1[W]", (3, 3.6))
    scheme.text("1", (2.6, 6.2), bold=True)
    scheme.text("+", (6.1, 3.6))
    scheme.molecule("Clc1ccc([U])cc1", (10.4, 3.6), 180)
    scheme.text("2", (10.4, 6.2), bold=True)
    scheme.arrow((15, 3.6), (22, 3.6))
    scheme.text("Pd(PPh_{3})_{4} (2 mol%)", (18.4, 2.1))
    scheme.text("K_{2}CO_{3}", (18.4, 3))
    scheme.text("toluene/H_{2}O, 90 °C", (18.4, 4.3))
    scheme.molecule("Clc1ccc(cc1)-c1ccccc1[W]", (27, 3.6))
    scheme.text("3", (27, 6.2), bold=True)
    scheme.arrow((27, 7.2), (27, 10.4))
    scheme.text("Fe, NH_{4}Cl", (29, 8.3))
    scheme.text("EtOH, reflux", (29.3, 9.2))
    scheme.molecule("Clc1ccc(cc1)-c1ccccc1N", (27, 13.6))
    scheme.text("4", (27, 16.6), bold=True)
    scheme.arrow((22, 13.6), (15, 13.6))
    scheme.molecule("ClC(=O)c1cccnc1Cl", (18.6, 11))
    scheme.text("Et_{3}N, CH_{2}Cl_{2}, 0 °C", (18.6, 14.3))
    scheme.molecule("Clc1ccc(cc1)-c1ccccc1NC(=O)c1cccnc1Cl", (8.6, 12.6))
    scheme.text("boscalid (5)", (8.6, 16.9))
    return scheme.picture()


if __name__ == "__main__":
    sample().save(sys.argv[1], optimize=True)
