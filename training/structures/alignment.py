"""Finding where a known molecule's atoms are in its picture, by mending the reader's own answer until it is right."""

import math
import statistics
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations

from rdkit import Chem, DataStructs, rdBase
from rdkit.Chem import rdFingerprintGenerator
from tqdm import tqdm

from rxnlens.engine.chemistry.build import structure_from_drawing
from rxnlens.engine.drawing import Bond, BondKind, Drawing
from rxnlens.engine.geometry import Box
from rxnlens.engine.structures.election import ranked
from rxnlens.engine.structures.reader import StructureReader
from rxnlens.training.metrics.matching import molecule_key
from rxnlens.training.structures.labelled import Labelled

MOST_MENDS = 5
SUSPECTS = 8  # of the atoms, and of the bonds, the least sure are tried
KINDS = (BondKind.SINGLE, BondKind.DOUBLE, BondKind.TRIPLE, BondKind.WEDGE, BondKind.HASH)
_FINGERPRINTS = rdFingerprintGenerator.GetMorganGenerator(radius=2, includeChirality=True)


def bond_of(drawing: Drawing) -> float:
    return statistics.median(drawing.lengths() or [25.0])


def _mends(drawing: Drawing, elements: set[str]) -> Iterator[Drawing]:
    atoms, bonds, length = drawing.atoms, drawing.bonds, bond_of(drawing)
    for index in sorted(range(len(atoms)), key=lambda i: atoms[i].confidence)[:SUSPECTS]:
        atom = replace(atoms[index], confidence=1.0)
        box = atom.box or Box(atom.x, atom.y, atom.x, atom.y).grown(0.22 * length)
        options = [replace(atom, label=label, box=box) for label in sorted(elements)]
        options += [replace(atom, label="", box=None), *(replace(atom, charge=charge) for charge in (0, 1, -1))]
        yield from (Drawing((*atoms[:index], option, *atoms[index + 1 :]), bonds) for option in options)
        yield drawing.only([other for other in range(len(atoms)) if other != index])
    for index in sorted(range(len(bonds)), key=lambda i: bonds[i].confidence)[:SUSPECTS]:
        others, (begin, end) = bonds[:index] + bonds[index + 1 :], (bonds[index].begin, bonds[index].end)
        yield Drawing(atoms, others)
        yield from (Drawing(atoms, (*others, Bond(begin, end, kind))) for kind in KINDS)
        yield from (Drawing(atoms, (*others, Bond(end, begin, kind))) for kind in KINDS[3:])
    joined = [{bond.begin, bond.end} for bond in bonds]
    for (i, a), (j, b) in combinations(enumerate(atoms), 2):
        if {i, j} not in joined and math.hypot(a.x - b.x, a.y - b.y) < 1.3 * length:
            yield Drawing(atoms, (*bonds, Bond(i, j)))


def mended(drawing: Drawing, smiles: str) -> Drawing | None:
    """The drawing after the few single changes that make it `smiles`, or None if they do not."""
    stereo = "@" in smiles
    target, key = Chem.MolFromSmiles(smiles), molecule_key(smiles, stereo=stereo)
    wanted = _FINGERPRINTS.GetSparseCountFingerprint(target)

    def likeness(candidate: Drawing) -> float:
        found = structure_from_drawing(candidate).smiles
        if molecule_key(found, stereo=stereo) == key:
            return math.inf
        with rdBase.BlockLogs():
            mol = Chem.MolFromSmiles(found)
        return DataStructs.TanimotoSimilarity(_FINGERPRINTS.GetSparseCountFingerprint(mol), wanted) if mol else 0.0

    elements, score = {atom.GetSymbol().replace("*", "R") for atom in target.GetAtoms()}, likeness(drawing)
    for _ in range(MOST_MENDS):
        if score == math.inf:
            break
        better, drawing = max(((likeness(each), each) for each in _mends(drawing, elements)), key=lambda pair: pair[0])
        if better <= score:
            return None
        score = better
    return drawing if score == math.inf else None


def aligned(pictures: Iterable[Labelled], reader: StructureReader) -> list[Labelled]:
    """Those of the pictures whose atoms can be placed, each with its drawing."""
    placed = []
    for picture in tqdm(pictures, "placing atoms", unit="picture", mininterval=5):
        starts = (reading.drawing for reading in ranked(reader.readings(picture.ink))[:2] if reading.drawing.bonds)
        drawing = picture.drawing or next(filter(None, (mended(start, picture.smiles) for start in starts)), None)
        if drawing and drawing.bonds:
            placed.append(replace(picture, drawing=drawing))
    return placed
