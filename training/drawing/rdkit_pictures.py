"""Pictures by RDKit's renderer, which notebooks, web sites and many papers show, and which is not like ours."""

import io
import random
import statistics
from dataclasses import replace

from PIL import Image
from rdkit import Chem
from rdkit.Chem.Draw import rdMolDraw2D

from rxnlens.engine.chemistry.build import bond_kind
from rxnlens.engine.drawing import Atom, Bond, Drawing
from rxnlens.engine.geometry import Box
from rxnlens.engine.ink import to_ink
from rxnlens.engine.structures.blots import Blots
from rxnlens.training.drawing.depict import Depiction
from rxnlens.training.drawing.lettering import Pen
from rxnlens.training.drawing.style import Style

_IONISE = [(Chem.MolFromSmarts("[OH][C,S,P]=O"), -1), (Chem.MolFromSmarts("[NX3;!$(N[!#6]);!$(N*=,:*)]"), 1)]


def _ionised(mol: Chem.Mol) -> Chem.Mol:
    mol = Chem.Mol(mol)
    for pattern, charge in _IONISE:
        for index, *_ in mol.GetSubstructMatches(pattern):
            atom = mol.GetAtomWithIdx(index)
            atom.SetNumExplicitHs(max(0, atom.GetTotalNumHs() + charge))
            atom.SetFormalCharge(charge)
            atom.SetNoImplicit(True)
    mol.UpdatePropertyCache(strict=False)
    return mol


def _on_its_letters(atom: Atom, blots: Blots, em: float) -> Atom:
    """RDKit puts an atom on its first letter, and we in the middle of a symbol of two."""
    letters = Box(atom.x - 0.35 * em, atom.y - 0.4 * em, atom.x + 0.75 * em, atom.y + 0.4 * em)
    return replace(atom, x=blots.fitted(letters).centre[0]) if len(atom.label) == 2 else atom


def rdkit_depiction(mol: Chem.Mol, rng: random.Random) -> Depiction:
    mol = rdMolDraw2D.PrepareMolForDrawing(_ionised(mol) if rng.random() < 0.5 else mol)
    drawer = rdMolDraw2D.MolDraw2DCairo(-1, -1)
    options = drawer.drawOptions()
    options.prepareMolsBeforeDrawing = False
    options.scalingFactor, options.baseFontSize = rng.uniform(18, 34), rng.choice((0.6, 0.6, rng.uniform(0.35, 0.9)))
    options.bondLineWidth, options.rotate = rng.choice((1, 2, 2)), rng.choice((0, rng.uniform(0, 360)))
    if rng.random() < 0.3:
        options.useBWAtomPalette()
    drawer.DrawMolecule(mol)
    drawer.FinishDrawing()
    ink = to_ink(Image.open(io.BytesIO(drawer.GetDrawingText())))
    blots, atoms = Blots(ink), []
    for atom in mol.GetAtoms():
        at, charge = drawer.GetDrawCoords(atom.GetIdx()), atom.GetFormalCharge()
        is_straight = [bond.GetBondType() for bond in atom.GetBonds()] == [Chem.BondType.DOUBLE] * 2
        is_corner = atom.GetAtomicNum() == 6 and atom.GetDegree() and not (charge or is_straight or atom.GetIsotope())
        label = "" if is_corner else atom.GetSymbol()
        atoms.append(_on_its_letters(Atom(at.x, at.y, label, charge), blots, drawer.FontSize()))
    bonds = [Bond(b.GetBeginAtomIdx(), b.GetEndAtomIdx(), bond_kind(b)) for b in mol.GetBonds()]
    drawing = Drawing(tuple(atoms), tuple(bonds))
    style = Style(
        statistics.median(drawing.lengths() or [1.5 * options.scalingFactor]), Pen("helv", round(drawer.FontSize()))
    )
    return Depiction(ink, drawing, style, [], {})
