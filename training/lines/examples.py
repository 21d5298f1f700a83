"""Worn lines of text, and atom labels among their bonds, each with its spelling."""

import cmath
import math
import random
import string
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files

import cv2
import numpy as np
from rdkit import Chem

from rxnlens.engine.drawing import BondKind
from rxnlens.engine.geometry import Box
from rxnlens.engine.resampling import window
from rxnlens.engine.text.lines import normalised, typed
from rxnlens.training.drawing import group_labels
from rxnlens.training.drawing.depict import depict
from rxnlens.training.drawing.lettering import line_picture, plain, random_family, random_pen
from rxnlens.training.drawing.molecules import MoleculePool
from rxnlens.training.drawing.phrases import phrase
from rxnlens.training.drawing.rdkit_pictures import rdkit_depiction
from rxnlens.training.drawing.sketch import Node, Sketch
from rxnlens.training.drawing.style import random_style
from rxnlens.training.drawing.wear import worn
from rxnlens.training.structures.examples import mixed
from rxnlens.training.structures.labelled import Labelled

BONDS = {BondKind.SINGLE: 12, BondKind.DOUBLE: 2, BondKind.TRIPLE: 0.4, BondKind.WEDGE: 2, BondKind.HASH: 2}
RARE = string.ascii_letters + string.digits * 2 + string.punctuation + "°·αβγδεηκλμνπσωΔÅ±×≡→≥≤‡†    "
LONGEST = 42
Lettered = tuple[np.ndarray, Box, str, float]  # a picture, the box and text of a line in it, and its font size


@cache
def _known_groups() -> list[str]:
    rows = (files("rxnlens.engine.chemistry") / "groups.tsv").read_text(encoding="utf-8").splitlines()[1:]
    return [group_labels.subscripted(row.split("\t")[0]) for row in rows]


def _label(rng: random.Random) -> Node:
    roll = rng.random()
    if roll < 0.2:
        return Node(0, (rng.choice("CCCNNNNOOOSSPBHFI"),), hydrogens=rng.choice((0, 0, 0, 1, 1, 2, 3)))
    if roll < 0.24:
        return Node(0, (Chem.GetPeriodicTable().GetElementSymbol(rng.randint(3, 83)),))
    if roll < 0.36:
        return Node(0, (*rng.choice(((), (), ("O",), ("N", "H"), ("N",), ("S",))), rng.choice(_known_groups())))
    if roll < 0.45:
        return Node(0, rng.choice(group_labels.IN_RINGS + group_labels.COUNTER_IONS))
    return Node(0, group_labels.chain(rng) if roll < 0.5 else group_labels.end_group(rng))


def _label_picture(rng: random.Random) -> Lettered:
    node = _label(rng)
    sketch = Sketch([node])
    angle = rng.randrange(12) * math.pi / 6
    count = rng.choice((0, 1, 1, 1, 1, 2, 3) if len(node.tokens) == 1 else (1, 1, 1, 1, 2))
    if rng.random() < 0.03:
        node.tokens, node.hydrogens, count = rng.choice(group_labels.COUNTER_IONS), 0, 0
    for index in range(count):
        turn = index * math.tau / (count if len(node.tokens) > 2 else rng.choice((3, 3, max(2, count))))
        other = Node(cmath.rect(1, angle + turn), (rng.choice("ONCS"),) if rng.random() < 0.2 else ())
        link = sketch.sprout(node, other, rng.choices(list(BONDS), list(BONDS.values()))[0])
        link.begin, link.end = other, node
    node.charge = rng.choices((0, 1, -1), (16 if count else 2, 1, 1))[0]
    picture = depict(sketch, random_style(rng, rng.uniform(40, 60)), rng, margin=0)
    atom = picture.drawing.atoms[0]
    assert atom.box
    if node.charge and not count:
        x, y, width, height = cv2.boundingRect(picture.ink)
        sign = "+" if node.charge > 0 else "-"
        text = sign + atom.label if x < atom.box.x0 - 2 else atom.label + sign
        return picture.ink, Box(x, y, x + width, y + height), text, picture.style.pen.size
    return picture.ink, atom.box, atom.label, picture.style.pen.size


def _text_picture(rng: random.Random) -> Lettered:
    markup = ""
    while not 0 < len(typed(plain(markup))) <= LONGEST:
        markup = phrase(rng)
        if rng.random() < 0.06:
            markup = "".join(rng.choices(RARE.replace("{", ""), k=rng.randint(2, 12)))
    family = random_family(rng)
    pen = random_pen(rng, rng.randint(22, 38), rng.choices(family, (66, 20, 14))[0])
    pen = replace(pen, lead_face=rng.choice(family)) if rng.random() < 0.3 else pen
    ink = line_picture(markup.replace("fi", "ﬁ").replace("fl", "ﬂ") if rng.random() < 0.5 else markup, pen)
    if len(ink) > 12 and rng.random() < 0.08:
        # An arrow under the line takes the tips of its letters, or leaves bits of itself.
        ink = ink[: -rng.randint(1, 2)]
        ink[-1, rng.randrange(ink.shape[1]) :][: rng.randrange(30)] = 255
    return ink, Box(0, 0, ink.shape[1], ink.shape[0]), typed(plain(markup)), pen.size


def _rdkit_labels(pool: MoleculePool, rng: random.Random) -> Iterator[Lettered]:
    while True:
        picture = rdkit_depiction(pool, rng)
        labelled = {atom.label: atom.box for atom in picture.drawing.atoms if atom.box}
        yield from ((picture.ink, box, label, picture.style.pen.size) for label, box in labelled.items())


def _drawn_lines(rng: random.Random) -> Iterator[Lettered]:
    by_rdkit = _rdkit_labels(MoleculePool(), rng)
    while True:
        if rng.random() < 0.05:
            yield next(by_rdkit)
        yield _label_picture(rng) if rng.random() < 0.58 else _text_picture(rng)


def lines(rng: random.Random, own: Sequence[Labelled] = ()) -> Iterator[tuple[np.ndarray, str]]:
    """Drawn lines, and the labels of the `own` pictures' atoms."""
    real = [
        (picture.ink, atom.box, atom.label, atom.box.height * 1.25)
        for picture in own
        for atom in (picture.drawing.atoms if picture.drawing else ())
        if atom.box and typed(atom.label)
    ]
    for ink, box, text, em in mixed(_drawn_lines(rng), real, rng):
        if box.height < em * 0.35:
            continue
        top, bottom = (box.height * rng.triangular(-0.04, 0.34, 0.12) for _ in range(2))
        left, right = (em * rng.triangular(-0.04, 0.42, 0.13) for _ in range(2))
        width, height = max(4, round(box.width + left + right)), max(3, round(box.height + top + bottom))
        ink = window(ink, round(box.x0 - left), round(box.y0 - top), width, height)
        if rng.random() < 0.12:
            # Lines above and below reach into a crowded one.
            rows = max(1, round(min(top, bottom) * rng.random()))
            other = np.roll(ink[height // 2 : height // 2 + rows], rng.randrange(width), 1)
            ink[slice(0, rows) if rng.random() < 0.5 else slice(height - rows, height)] |= other
        if rng.random() < 0.12:
            slant, tilt = rng.gauss(0, 0.05), rng.gauss(0, 0.05) * height / max(width, height)
            matrix = np.array([[1, slant, -slant * height / 2], [tilt, 1, -tilt * width / 2]])
            ink = cv2.warpAffine(ink, matrix, (width, height))
        if em < 9:
            yield normalised(ink), typed(text)  # too small to bear any wear
            continue
        saved_em = rng.choices((em, rng.uniform(15, 26), rng.uniform(9, 15)), (3.5, 4, 2.5))[0]
        size = (max(4, round(width * rng.uniform(0.85, 1.15))), height)
        scan = saved_em > 16 and rng.random() < 0.42
        yield normalised(worn(ink, rng, resolution=min(1, saved_em / em), size=size, scan=scan)), typed(text)
