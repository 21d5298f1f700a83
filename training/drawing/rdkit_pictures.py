"""Pictures by RDKit's renderer, which notebooks, web sites and many papers show, and which is not like ours."""

import io
import random
import re
import statistics

import numpy as np
from PIL import Image
from rdkit import Chem
from rdkit.Chem.Draw import rdMolDraw2D

from rxnlens.engine.chemistry.build import bond_kind
from rxnlens.engine.drawing import Atom, Bond, Drawing
from rxnlens.engine.geometry import Box
from rxnlens.engine.ink import to_ink
from rxnlens.training.drawing.depict import Depiction
from rxnlens.training.drawing.lettering import Pen
from rxnlens.training.drawing.molecules import MoleculePool
from rxnlens.training.drawing.style import Style

_IONISE = [(Chem.MolFromSmarts("[OH][C,S,P]=O"), -1), (Chem.MolFromSmarts("[NX3;!$(N[!#6]);!$(N*=,:*)]"), 1)]
_HYDROXYL = Chem.MolFromSmarts("[OH]")
_ENDINGS = [Chem.MolFromSmiles(smiles) for smiles in ("OP(=O)(O)O", "OP(=O)(O)OP(=O)(O)OC", "OS(=O)(=O)O", "SCC")]
# Pixels to a unit of the layout, and the most atoms. On a canvas of fixed size, a large molecule has bonds of 8 pixels
# under letters and lines that RDKit shrinks no further, and a small one has hairlines.
_SIZES = {((5.3, 12), 90): 5, ((12, 34), 45): 4, ((34, 70), 20): 1}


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


def _varied(mol: Chem.Mol, rng: random.Random) -> Chem.Mol:
    """Phosphorus and sulfur are printed palest, and collections of drugs have few of them."""
    if rng.random() < 0.4 and mol.HasSubstructMatch(_HYDROXYL):
        mol = rng.choice(Chem.ReplaceSubstructs(mol, _HYDROXYL, rng.choice(_ENDINGS)))
        Chem.SanitizeMol(mol, catchErrors=True)
    for atom in mol.GetAtoms():
        atom.SetIsotope(0)
    return rdMolDraw2D.PrepareMolForDrawing(_ionised(mol) if rng.random() < 0.4 else mol)


def _glyphs(svg: str) -> dict[int, list[Box]]:
    """The box of each letter and sign, by atom. Only RDKit's SVG says where they are."""
    found: dict[int, list[Box]] = {}
    for atom, path in re.findall(r"<path class='atom-(\d+)' d='([^']+)'", svg):
        points = np.array(re.findall(r"-?[\d.]+", path), float).reshape(-1, 2)
        found.setdefault(int(atom), []).append(Box(*points.min(0).tolist(), *points.max(0).tolist()))
    return found


def _lettered(atom: Chem.Atom, x: float, y: float, glyphs: list[Box], em: float) -> tuple[Atom, complex]:
    """The atom with its label, less any hydrogens above or below, and the place of its sign."""
    in_line = [glyph for glyph in glyphs if glyph.y1 > y + 0.15 * em and glyph.y0 < y + 0.33 * em]
    sign = min(glyphs, key=lambda glyph: glyph.height + em * (glyph in in_line)) if glyphs else Box(x, y, x, y)
    if not in_line:
        return Atom(x, y, charge=atom.GetFormalCharge()), complex(*sign.centre)
    box, text, count = Box.around(in_line), atom.GetSymbol(), atom.GetTotalNumHs()
    if count and len(in_line) > len(text):
        hydrogens = f"H{count}" if count > 1 else "H"
        text = hydrogens + text if box.centre[0] < x else text + hydrogens
    elif len(text) == 2:
        x = box.centre[0]  # RDKit puts an atom on one of its letters, and we between the two
    return Atom(x, y, text, atom.GetFormalCharge(), box), complex(*sign.centre)


def rdkit_depiction(pool: MoleculePool, rng: random.Random) -> Depiction:
    scales, most_atoms = rng.choices(list(_SIZES), list(_SIZES.values()))[0]
    mol = _varied(max((pool.pick(rng, most_atoms) for _ in range(2)), key=Chem.Mol.GetNumAtoms), rng)
    options = rdMolDraw2D.MolDrawOptions()
    options.prepareMolsBeforeDrawing = False
    options.scalingFactor, options.baseFontSize = rng.uniform(*scales), rng.choice((0.6, 0.6, rng.uniform(0.35, 0.9)))
    options.bondLineWidth, options.rotate = rng.choice((1, 2, 2, 2)), rng.choice((0, rng.uniform(0, 360)))
    if rng.random() < 0.2:
        options.useBWAtomPalette()
    pixels, outlines = rdMolDraw2D.MolDraw2DCairo(-1, -1), rdMolDraw2D.MolDraw2DSVG(-1, -1)
    for drawer in (pixels, outlines):
        drawer.SetDrawOptions(options)
        drawer.DrawMolecule(mol)
        drawer.FinishDrawing()
    glyphs, em = _glyphs(outlines.GetDrawingText()), pixels.FontSize()
    atoms, signs = [], {}
    for index, each in enumerate(mol.GetAtoms()):
        at = pixels.GetDrawCoords(index)
        atom, sign = _lettered(each, at.x, at.y, glyphs.get(index, []), em)
        atoms.append(atom)
        if atom.charge:
            signs[index] = sign
    bonds = [Bond(b.GetBeginAtomIdx(), b.GetEndAtomIdx(), bond_kind(b)) for b in mol.GetBonds()]
    drawing = Drawing(tuple(atoms), tuple(bonds))
    style = Style(statistics.median(drawing.lengths() or [1.5 * options.scalingFactor]), Pen("helv", round(em)))
    return Depiction(to_ink(Image.open(io.BytesIO(pixels.GetDrawingText()))), drawing, style, [], signs)
