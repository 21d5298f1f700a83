"""Pictures of known molecules, from RDKit's renderer and from our own."""

import io
import random

from PIL import Image
from rdkit import Chem
from rdkit.Chem.Draw import rdMolDraw2D

from rxnlens.training.drawing.depict import depict
from rxnlens.training.drawing.lettering import Pen
from rxnlens.training.drawing.sketch import sketch_of
from rxnlens.training.drawing.style import Style


def by_rdkit(smiles, bond=40):
    drawer = rdMolDraw2D.MolDraw2DCairo(-1, -1)
    drawer.drawOptions().scalingFactor = bond / 1.5
    drawer.drawOptions().baseFontSize = 0.8
    rdMolDraw2D.PrepareAndDrawMolecule(drawer, Chem.MolFromSmiles(smiles))
    drawer.FinishDrawing()
    return Image.open(io.BytesIO(drawer.GetDrawingText()))


def by_us(smiles, change=None, **labels):
    """Atoms of the elements named in `labels` are printed as those pieces of text instead."""
    sketch = sketch_of(Chem.MolFromSmiles(smiles))
    for node in sketch.nodes:
        node.tokens = labels.get("".join(node.tokens), node.tokens)
    if change:
        change(sketch)
    return depict(sketch, Style(50, Pen("helv", 32)), random.Random(0)).ink
