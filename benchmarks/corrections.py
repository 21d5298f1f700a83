"""What fifty corrected molecules teach, in a style that the renderer never draws, and what that costs elsewhere.

python benchmarks/corrections.py FOLDER_OF_A_STRUCTURES_SET [--minutes 5]

The style is a pen sketch: italic letters and wavering strokes, with a blot where the pen rested at each corner.
A corrected molecule comes with its true atoms and bonds, as when it is mended in the window.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from rdkit import Chem

from rxnlens.engine.chemistry.build import structure_from_drawing
from rxnlens.engine.document import Document, Figure, Item, Kind
from rxnlens.engine.drawing import Atom, Drawing
from rxnlens.engine.geometry import Box
from rxnlens.engine.runtime import SHIPPED_WEIGHTS
from rxnlens.export.project import Project
from rxnlens.training.corrections import count_right, learn
from rxnlens.training.drawing.depict import depict
from rxnlens.training.drawing.lettering import Pen
from rxnlens.training.drawing.molecules import MoleculePool
from rxnlens.training.drawing.rearrange import is_crowded
from rxnlens.training.drawing.sketch import sketch_of
from rxnlens.training.drawing.style import Style
from rxnlens.training.loop import Settings
from rxnlens.training.metrics.matching import molecule_key
from rxnlens.training.structures.labelled import Labelled, labelled_pictures

CORRECTED, UNSEEN = 50, 150
STYLE = Style(44, Pen("tiit", 26))
WAVER, BLOT = 2, 5  # pixels


def in_pen(ink: np.ndarray, drawing: Drawing, rng: random.Random) -> tuple[np.ndarray, Drawing]:
    for atom in drawing.atoms:
        if not atom.label:
            cv2.circle(ink, (int(atom.x), int(atom.y)), BLOT, 255, -1, cv2.LINE_AA)
    (height, width), noise = ink.shape, np.random.default_rng(rng.getrandbits(32))
    coarse = noise.normal(0, WAVER, (height // 16 + 2, width // 16 + 2, 2)).astype(np.float32)
    shift = cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
    ink = cv2.remap(ink, np.dstack(np.indices(ink.shape, np.float32)[::-1]) - shift, None, cv2.INTER_LINEAR)

    def moved(atom: Atom) -> Atom:
        across, down = shift[int(atom.y), int(atom.x)].tolist()
        return replace(atom, x=atom.x + across, y=atom.y + down, box=atom.box and atom.box.mapped(1, (across, down)))

    return ink, replace(drawing, atoms=tuple(map(moved, drawing.atoms)))


def sketches(rng: random.Random) -> Iterator[Labelled]:
    """Of different molecules."""
    pool, used = MoleculePool(), set()
    while True:
        mol = pool.pick(rng, 28)
        smiles, sketch = Chem.MolToSmiles(mol), sketch_of(mol)
        if mol.GetNumAtoms() >= 10 and smiles not in used and not is_crowded(sketch, 0.6):
            used.add(smiles)
            picture = depict(sketch, STYLE, rng)
            if molecule_key(structure_from_drawing(picture.drawing).smiles) == molecule_key(smiles):
                ink, drawing = in_pen(picture.ink, picture.drawing, rng)
                yield Labelled(f"{len(used)}.png", ink, smiles, drawing)


def reviewed_project(pictures: list[Labelled], folder: Path) -> Path:
    with Project.create(folder / "reviewed.rxnlens") as project:
        for picture in pictures:
            assert picture.drawing
            Image.fromarray(255 - picture.ink).save(path := folder / picture.name)
            box = Box(0, 0, *picture.ink.shape[::-1])
            item = Item(1, Kind.MOLECULE, box, structure=structure_from_drawing(picture.drawing), corrected=True)
            project.add(path, Document(str(path), figures=(Figure(1, box, (item,)),)))
        return project.path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("others", type=Path, help="pictures of molecules with a truth.csv, to measure the cost on")
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--molecules", type=Path, help="as for `rxnlens train`")
    args = parser.parse_args()
    pictures = list(islice(sketches(random.Random(0)), CORRECTED + UNSEEN))
    sets = {"unseen sketches": pictures[CORRECTED:], str(args.others): list(labelled_pictures(args.others))}
    with tempfile.TemporaryDirectory() as scratch:
        settings, began = Settings(Path(scratch, "new"), args.minutes, molecules=args.molecules), time.process_time()
        comparisons = learn(reviewed_project(pictures[:CORRECTED], Path(scratch)), settings)
        print(comparisons["molecules"].sentence("molecules"), f"{time.process_time() - began:.0f} s of CPU", flush=True)
        for name, tested in sets.items():
            before, after = (len(tested) - count_right(tested, each) for each in (SHIPPED_WEIGHTS, settings.out))
            change = 100 * (before - after) / len(tested)
            print(
                f"{name}: of {len(tested)}, {before} wrong before and {after} after ({change:+.1f} points)", flush=True
            )


if __name__ == "__main__":
    main()
