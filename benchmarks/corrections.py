"""What a few corrections teach, in a style that the renderer never draws, and what that costs elsewhere.

    python benchmarks/corrections.py FOLDER_OF_A_STRUCTURES_SET [--minutes 5]    # 50 corrected molecules
    python benchmarks/corrections.py FOLDER_OF_A_SCHEMES_SET [--steps 200]       # 16 figures with corrected boxes

The style is a pen sketch: italic letters and wavering strokes, with a blot where the pen rested at each corner.
A corrected molecule comes with its true atoms and bonds, as when it is mended in the window. The figures are drawn with
a worse pen, since the shipped weights box the other's molecules right.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image
from rdkit import Chem

from rxnlens.engine.chemistry.build import structure_from_drawing
from rxnlens.engine.document import Document, Figure, Item, Kind
from rxnlens.engine.drawing import Atom, Drawing
from rxnlens.engine.geometry import Box
from rxnlens.engine.ink import cut
from rxnlens.engine.pipeline import Engine
from rxnlens.engine.runtime import SHIPPED_WEIGHTS, Runtime
from rxnlens.export.project import Project
from rxnlens.training.corrections import RATE, count_right, figures_in, learn, learn_boxes
from rxnlens.training.datasets.reviewed import Scheme
from rxnlens.training.drawing.depict import depict
from rxnlens.training.drawing.lettering import Pen, line_picture
from rxnlens.training.drawing.molecules import MoleculePool
from rxnlens.training.drawing.phrases import condition
from rxnlens.training.drawing.rearrange import is_crowded
from rxnlens.training.drawing.sketch import sketch_of
from rxnlens.training.drawing.style import Style
from rxnlens.training.loop import Settings
from rxnlens.training.metrics.matching import molecule_key
from rxnlens.training.metrics.schemes import score_boxes, score_schemes
from rxnlens.training.metrics.sets import SCHEMES, LabelledSet, load_set
from rxnlens.training.structures.labelled import Labelled, labelled_pictures

CORRECTED, UNSEEN = 50, 150
STYLE = Style(44, Pen("tiit", 26))
CORRECTED_FIGURES, UNSEEN_FIGURES = 16, 20


class Hand(NamedTuple):
    waver: float  # pixels
    blot: int


FAIR, HEAVY = Hand(2, 5), Hand(3, 8)


def in_pen(ink: np.ndarray, drawing: Drawing, hand: Hand, rng: random.Random) -> tuple[np.ndarray, Drawing]:
    for atom in drawing.atoms:
        if not atom.label:
            cv2.circle(ink, (int(atom.x), int(atom.y)), hand.blot, 255, -1, cv2.LINE_AA)
    (height, width), noise = ink.shape, np.random.default_rng(rng.getrandbits(32))
    coarse = noise.normal(0, hand.waver, (height // 16 + 2, width // 16 + 2, 2)).astype(np.float32)
    shift = cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
    ink = cv2.remap(ink, np.dstack(np.indices(ink.shape, np.float32)[::-1]) - shift, None, cv2.INTER_LINEAR)

    def moved(atom: Atom) -> Atom:
        across, down = shift[int(atom.y), int(atom.x)].tolist()
        return replace(atom, x=atom.x + across, y=atom.y + down, box=atom.box and atom.box.mapped(1, (across, down)))

    return ink, replace(drawing, atoms=tuple(map(moved, drawing.atoms)))


def sketches(hand: Hand, rng: random.Random) -> Iterator[Labelled]:
    """Of different molecules."""
    pool, used = MoleculePool(), set()
    while True:
        mol = pool.pick(rng, 28)
        smiles, sketch = Chem.MolToSmiles(mol), sketch_of(mol)
        if mol.GetNumAtoms() >= 10 and smiles not in used and not is_crowded(sketch, 0.6):
            used.add(smiles)
            picture = depict(sketch, STYLE, rng)
            if molecule_key(structure_from_drawing(picture.drawing).smiles) == molecule_key(smiles):
                ink, drawing = in_pen(picture.ink, picture.drawing, hand, rng)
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


def sketched_scheme(molecules: Iterator[Labelled], rng: random.Random) -> Scheme:
    """Two or three molecules in a row, with words over each arrow."""
    ink, items, x, middle = np.zeros((1000, 4000), np.uint8), [], 30, 500

    def put(part: np.ndarray, left: int, y: int, kind: Kind) -> Box:
        x0, y0, width, height = cv2.boundingRect(part)
        box = Box(left, y - height // 2, left + width, y - height // 2 + height)
        cut(ink, box)[:] = part[y0 : y0 + height, x0 : x0 + width]
        items.append(Item(len(items) + 1, kind, box))
        return box

    for place in range(rng.choice((2, 3))):
        if place:
            tip = round(put(line_picture(condition(rng), STYLE.pen), x + 30, middle - 30, Kind.TEXT).x1) + 60
            cv2.arrowedLine(ink, (x, middle), (tip, middle), 255, 3, cv2.LINE_AA, tipLength=16 / (tip - x))
            x = tip + 30
        x = round(put(next(molecules).ink, x, middle, Kind.MOLECULE).x1) + 30
    top, bottom = (round(edge) for edge in Box.around(item.box for item in items).grown(30)[1::2])
    picture = Image.fromarray(255 - ink[top:bottom, :x])
    placed = tuple(replace(item, box=item.box.mapped(1, (0, -top))) for item in items)
    return Scheme(picture, Figure(1, Box(0, 0, *picture.size), placed))


def for_molecules(others: LabelledSet, settings: Settings) -> None:
    pictures = list(islice(sketches(FAIR, random.Random(0)), CORRECTED + UNSEEN))
    sets = {"unseen sketches": pictures[CORRECTED:], str(others.folder): list(labelled_pictures(others.folder))}
    comparisons = learn(reviewed_project(pictures[:CORRECTED], settings.out.parent), settings)
    print(comparisons["molecules"].sentence("molecules"), flush=True)
    for name, tested in sets.items():
        before, after = (len(tested) - count_right(tested, each) for each in (SHIPPED_WEIGHTS, settings.out))
        change = 100 * (before - after) / len(tested)
        print(f"{name}: of {len(tested)}, {before} wrong before and {after} after ({change:+.1f} points)", flush=True)


def for_boxes(others: LabelledSet, settings: Settings) -> None:
    """Only the stage of `train --from` that learns boxes, so that the change is due to nothing else."""
    rng = random.Random(0)
    molecules = sketches(HEAVY, rng)
    schemes = [sketched_scheme(molecules, rng) for _ in range(CORRECTED_FIGURES + UNSEEN_FIGURES)]
    learn_boxes(schemes[:CORRECTED_FIGURES], replace(settings, start=SHIPPED_WEIGHTS, rate=RATE))
    unseen = {str(number): scheme for number, scheme in enumerate(schemes[CORRECTED_FIGURES:])}
    for when, weights in (("before", SHIPPED_WEIGHTS), ("after", settings.out)):
        engine = Engine(Runtime(weights))
        found = {name: figures_in(scheme, engine) for name, scheme in unseen.items()}
        print(when, "unseen sketches:", score_boxes(found, {name: each.molecules for name, each in unseen.items()}))
        found = {file.name: engine.extract(file).figures for file in others.files}
        print(when, f"{others.folder}:", score_schemes(found, others.labels), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("others", type=Path, help="a labelled set of structures or of schemes, to measure the cost on")
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--steps", type=int, help="as for `rxnlens train`")
    parser.add_argument("--molecules", type=Path, help="as for `rxnlens train`")
    args = parser.parse_args()
    others = load_set(args.others)
    with tempfile.TemporaryDirectory() as scratch:
        settings = Settings(Path(scratch, "new"), args.minutes, args.steps, molecules=args.molecules)
        (for_boxes if others.task is SCHEMES else for_molecules)(others, settings)
    print(f"{time.process_time():.0f} s of CPU")


if __name__ == "__main__":
    main()
