"""The endless supply of molecules to learn from, drawn and real."""

import random
from collections.abc import Iterator, Sequence
from typing import TypeVar

from rxnlens.engine.resampling import scaled
from rxnlens.training.drawing.clutter import add_clutter
from rxnlens.training.drawing.depict import Depiction, depict
from rxnlens.training.drawing.molecules import MoleculePool
from rxnlens.training.drawing.rdkit_pictures import rdkit_depiction
from rxnlens.training.drawing.rearrange import is_crowded
from rxnlens.training.drawing.restyle import restyled
from rxnlens.training.drawing.style import random_style
from rxnlens.training.structures.alignment import bond_of
from rxnlens.training.structures.crops import Example
from rxnlens.training.structures.labelled import Labelled

T = TypeVar("T")
REAL_SHARE = 0.3  # the rest stays drawn, so that nothing is forgotten
RDKIT_SHARE = 0.11
SHUFFLED = 1500
ATOMS_A_CROP = 9


def random_depiction(pool: MoleculePool, rng: random.Random) -> Depiction:
    while True:
        sketch = restyled(pool.pick(rng, rng.choice((18, 25, 40, 70))), rng)
        if not is_crowded(sketch, 0.33):
            picture = depict(sketch, random_style(rng, rng.uniform(40, 60)), rng, margin=1.2)
            add_clutter(picture, rng)
            return picture


def drawn_examples(pool: MoleculePool, rng: random.Random) -> Iterator[Example]:
    """Drawing costs more than cropping, so a picture is served several times, spread over many batches."""
    waiting: list[Example] = []
    served = 0
    while True:
        while len(waiting) < min(SHUFFLED, 50 + served):
            is_ours = rng.random() > RDKIT_SHARE
            picture = random_depiction(pool, rng) if is_ours else rdkit_depiction(pool, rng)
            example = Example.of(picture.ink, picture.drawing, picture.style.bond, picture.signs)
            waiting += [example] * (1 + len(example.atoms) // ATOMS_A_CROP)
        served += 1
        yield waiting.pop(rng.randrange(len(waiting)))


def real_example(picture: Labelled) -> Example:
    assert picture.drawing
    factor = min(1.0, 50 / bond_of(picture.drawing))
    drawing = picture.drawing.mapped(factor)
    return Example.of(scaled(picture.ink, factor), drawing, bond_of(drawing), {})


def mixed(drawn: Iterator[T], real: Sequence[T], rng: random.Random) -> Iterator[T]:
    while True:
        yield rng.choice(real) if real and rng.random() < REAL_SHARE else next(drawn)
