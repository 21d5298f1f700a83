"""Molecules redrawn as SVG, in the paper's orientation."""

from functools import lru_cache

from rdkit.Chem import rdAbbreviations
from rdkit.Chem.Draw import rdMolDraw2D

from rxnlens.engine.chemistry.build import molecule_of
from rxnlens.engine.document import Structure


@lru_cache(maxsize=256)
def svg_of(smiles: str, molblock: str) -> bytes:
    drawer = rdMolDraw2D.MolDraw2DSVG(-1, -1)  # sized to fit, so that every molecule has the same bond length
    options = drawer.drawOptions()
    options.scalingFactor = 15
    options.bondLineWidth = 1.2
    options.baseFontSize = 0.8
    options.useBWAtomPalette()
    drawer.DrawMolecule(rdAbbreviations.CondenseAbbreviationSubstanceGroups(molecule_of(Structure(smiles, molblock))))
    drawer.FinishDrawing()
    return drawer.GetDrawingText().encode()
