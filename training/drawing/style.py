"""The settings of a drawing program. Lengths are in pixels."""

import random
from dataclasses import dataclass

from rxnlens.training.drawing.lettering import Pen, random_family, random_pen


@dataclass(frozen=True)
class Style:
    bond: float
    pen: Pen
    line: int = 2
    spacing: float = 0.18  # between the lines of a double bond, in bonds
    inset: float = 0.13  # how much shorter a ring's inner line is at each end, in bonds
    wedge: float = 0.18  # the width of a wedge's wide end, in bonds
    hash_step: float = 0.14
    even_hashes: bool = False
    hollow_wedges: bool = False
    square_brackets: bool = False
    margin: float = 0.1  # between a label and its bonds, in bonds
    centred_doubles: bool = False
    stacks_hydrogens: bool = True
    reverses_labels: bool = True  # MeO rather than OMe, left of its bond
    sloppiness: float = 0.0  # how far an end label may sit from where its bond points, in ems
    circled_charges: bool = False
    circle: float = 0.6  # an aromatic circle's radius, as a share of its ring's
    letter_darkness: float = 1.0  # below 1, heteroatoms are in a paler colour
    highlights: bool = False  # some bonds are in a paler colour, or thicker


def random_style(rng: random.Random, bond: float) -> Style:
    family = random_family(rng)
    em = rng.choices((rng.uniform(0.32, 0.58), rng.uniform(0.55, 0.76), rng.uniform(0.75, 1.0)), (4, 5, 1))[0]
    line = rng.choices((rng.uniform(0.015, 0.035), rng.uniform(0.035, 0.06), rng.uniform(0.06, 0.1)), (3, 5, 2.6))[0]
    return Style(
        bond,
        random_pen(rng, max(6, round(em * bond)), rng.choices(family, (80, 19, 1))[0]),
        line=max(1, round(line * bond)),
        spacing=max(line * 1.7 + 0.03, rng.triangular(0.08, 0.32, 0.17)),
        inset=rng.choices((0, rng.triangular(0.05, 0.28, 0.11)), (1, 12))[0],
        wedge=max(line * rng.uniform(1.9, 2.8), rng.triangular(0.09, 0.38, 0.14)),
        hash_step=max(line * 1.9, rng.triangular(0.06, 0.26, 0.13)),
        even_hashes=rng.random() < 0.2,
        hollow_wedges=line < 0.06 and rng.random() < 0.2,
        square_brackets=rng.random() < 0.3,
        margin=rng.triangular(-0.01, 0.2, 0.09),
        centred_doubles=rng.random() < 0.2,
        stacks_hydrogens=rng.random() < 0.75,
        reverses_labels=rng.random() < 0.88,
        sloppiness=rng.choices((0, 0.2, 0.42), (7, 2, 1.3))[0],
        circled_charges=rng.random() < 0.45,
        circle=rng.uniform(0.55, 0.82),
        letter_darkness=rng.uniform(0.45, 0.9) if rng.random() < 0.1 else 1.0,
        highlights=rng.random() < 0.12,
    )
