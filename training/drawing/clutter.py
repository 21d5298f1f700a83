"""Marks that lie around a molecule and are no part of it."""

import cmath
import math
import random
from dataclasses import replace

import numpy as np
from PIL import Image

from rxnlens.training.drawing.depict import Depiction
from rxnlens.training.drawing.lettering import line_picture, paste, random_family
from rxnlens.training.drawing.phrases import phrase
from rxnlens.training.drawing.strokes import Brush

NOTES = (
    *"123456789123456789abcdfghαβγ",
    "10",
    "12",
    "17",
    "2'",
    "3'",
    "(R)",
    "(S)",
    "R",
    "S",
    "(E)",
    "(±)",
    "δ+",
    "D",
    "L",
)
CAPTIONS = ("化合物", "式", "(式", "比較化合物", "【化", "例示", "No.", "Formula ", "Compound ", "Example ", "・・・(")
ROMANS = ("I", "II", "III", "IV", "V", "VI", "VII", "IX", "X", "XII", "Ia", "A", "B", "C")


def _identifier(rng: random.Random) -> str:
    number = str(rng.randint(1, rng.choice((9, 40, 300))))
    name = rng.choices((number, number + rng.choice("abcdefgh"), rng.choice(ROMANS), f"{rng.choice('ALHI')}-{number}"))[
        0
    ]
    return rng.choices((name, f"({name})", f"[{name}]", rng.choice(CAPTIONS) + name), (6, 3, 0.5, 2))[0]


def _japanese(rng: random.Random) -> str:
    return "".join(rng.choice((chr(rng.randint(0x30A2, 0x30F3)),) * 4 + ("-", "ー", "2", "p")) for _ in range(9))


def _place(picture: Depiction, ink: np.ndarray, centre: complex, room: float) -> None:
    """Prints `ink` there, if the paper is blank."""
    x, y = centre.real - ink.shape[1] / 2, centre.imag - ink.shape[0] / 2
    rows = slice(max(0, int(y - room)), max(0, int(y + ink.shape[0] + room)))
    columns = slice(max(0, int(x - room)), max(0, int(x + ink.shape[1] + room)))
    if not picture.ink[rows, columns].any():
        paste(picture.ink, ink, x, y)


def _near_atom(picture: Depiction, rng: random.Random, least: float, most: float) -> complex:
    atom = rng.choice(picture.drawing.atoms)
    return complex(atom.x, atom.y) + cmath.rect(picture.style.bond * rng.uniform(least, most), rng.uniform(0, math.tau))


def _text(picture: Depiction, rng: random.Random) -> None:
    pen = replace(picture.style.pen, face=rng.choice((picture.style.pen.face, random_family(rng).bold)))
    for _ in range(rng.randint(2, 5)):
        text = rng.choices((_identifier, phrase, _japanese), (10, 7, 1))[0](rng)
        _place(picture, line_picture(text, pen), _near_atom(picture, rng, 0.9, 2.2), picture.style.bond * 0.25)


def _atom_notes(picture: Depiction, rng: random.Random) -> None:
    pen = replace(picture.style.pen, size=max(6, round(picture.style.pen.size * rng.uniform(0.5, 0.85))))
    for _ in range(rng.randint(3, 16)):
        _place(picture, line_picture(rng.choice(NOTES), pen), _near_atom(picture, rng, 0.3, 0.55), 2)


def _ring_letters(picture: Depiction, rng: random.Random) -> None:
    for centre in picture.ring_centres:
        _place(picture, line_picture(rng.choice("AABBCCDE12"), picture.style.pen), centre, 2)


def _dots(picture: Depiction, rng: random.Random) -> None:
    style = picture.style
    # Larger than a radical's dot: these mark isotopes or ring fusions.
    radius, reach = style.bond * rng.uniform(0.09, 0.15), rng.choice((0, 0.4, 0.4))
    for _ in range(rng.randint(1, 12)):
        at = _near_atom(picture, rng, reach * 0.75, reach * 1.2)
        if not any(atom.box and atom.box.grown(radius).contains((at.real, at.imag)) for atom in picture.drawing.atoms):
            Brush(picture.ink, max(1, style.line - 1)).circle(at, radius, filled=not reach or rng.random() < 0.6)


def _highlights(picture: Depiction, rng: random.Random) -> None:
    layer, bond = np.zeros_like(picture.ink), picture.style.bond
    brush = Brush(layer, bond * 0.4, rng.randint(25, 110))
    for _ in range(rng.randint(1, 3)):
        if picture.ring_centres and rng.random() < 0.4:
            brush.circle(rng.choice(picture.ring_centres), bond * 0.85, filled=True)
        else:
            brush.circle(_near_atom(picture, rng, 0, 0.05), bond * rng.uniform(0.25, 0.6), filled=True)
    np.maximum(picture.ink, layer, out=picture.ink)


def _ball(picture: Depiction, rng: random.Random) -> None:
    """A shaded sphere behind an atom, with its letter pale on dark."""
    atom, radius = rng.choice(picture.drawing.atoms), picture.style.bond * rng.uniform(0.25, 0.5)
    rows, columns = np.ogrid[: picture.ink.shape[0], : picture.ink.shape[1]]
    inside = np.nonzero((rows - atom.y) ** 2 + (columns - atom.x) ** 2 < radius**2)
    shade = np.hypot(inside[0] - atom.y + radius * 0.3, inside[1] - atom.x + radius * 0.3) / radius
    ball, marks = (rng.uniform(0, 120) + shade * rng.uniform(0, 100)).astype(np.uint8), picture.ink[inside]
    picture.ink[inside] = np.where(marks > 128, 0 if ball.mean() > 130 and atom.box else 255, ball)


def _rules(picture: Depiction, rng: random.Random) -> None:
    """Reaction arrows, plus signs, table rules and brackets, wherever there is room."""
    bond = picture.style.bond
    for _ in range(3):
        length = int(bond * rng.uniform(1, 5))
        layer = np.zeros((int(bond * 0.6), length), np.uint8)
        brush, y = Brush(layer, picture.style.line), bond * 0.3j
        shape = rng.choice(("arrow", "arrow", "rule", "dashes", "bracket", "plus"))
        if shape == "plus":
            layer = line_picture("+", picture.style.pen)
        elif shape == "dashes":
            brush.dashes(y, y + length, bond * 0.3)
        elif shape == "bracket":
            brush.curve((2, y + 2, y + length - 3, length - 3))
        elif shape == "arrow":
            brush.line(y, y + length - bond * 0.2)
            brush.arrowhead(y + length, 1, bond * rng.uniform(0.3, 0.55))
        else:
            layer = np.full((picture.style.line, int(bond * 14)), 255, np.uint8)
        angle = rng.uniform(0, 360) if shape == "arrow" and rng.random() < 0.4 else rng.choice((0, 0, 90, 180, 270))
        turned = np.asarray(Image.fromarray(layer).rotate(angle, expand=True))
        _place(picture, turned, _near_atom(picture, rng, 1, 2.5), bond * 0.15)


def _curly_arrows(picture: Depiction, rng: random.Random) -> None:
    """From beside a bond or an atom to beside another."""
    style, atoms = picture.style, picture.drawing.atoms
    places = [complex(atom.x, atom.y) for atom in atoms]
    places += [(places[bond.begin] + places[bond.end]) / 2 for bond in picture.drawing.bonds]
    brush = Brush(picture.ink, max(1, style.line - rng.randint(0, 1)), rng.choice((255, 255, 170, 120)))
    for start in rng.choices(places, k=rng.randint(1, 4)):
        end = rng.choice([at for at in places if 0.4 < abs(at - start) / style.bond < 2.2] or [start + style.bond])
        sweep = rng.uniform(1.6, 4.2) * rng.choice((1, -1))
        centre = (end - start * cmath.rect(1, sweep)) / (1 - cmath.rect(1, sweep))
        clear = min(0.3, style.bond * rng.uniform(0.12, 0.35) / abs((start - centre) * sweep))
        path = [centre + (start - centre) * cmath.rect(1, sweep * share) for share in np.linspace(clear, 1 - clear, 13)]
        brush.curve(path[:-1])
        brush.arrowhead(path[-1], path[-1] - path[-3], style.bond * rng.uniform(0.2, 0.45))


def _beads(picture: Depiction, rng: random.Random) -> None:
    """Small shaded spheres with a rim, which mark the carbons that a paper is about."""
    corners = [complex(atom.x, atom.y) for atom in picture.drawing.atoms if not atom.label and not atom.charge]
    radius, palest = picture.style.bond * rng.uniform(0.11, 0.22), rng.randint(0, 90)
    for at in rng.sample(corners, min(len(corners), rng.randint(1, 3))):
        for depth in np.linspace(0, 0.8, 5):
            shade = round(palest + (190 - palest) * (1 - depth / 0.8))
            Brush(picture.ink, 1, shade).circle(at - radius * depth * (0.3 + 0.3j), radius * (1 - depth), filled=True)
        Brush(picture.ink, picture.style.line).circle(at, radius)


def _asterisks(picture: Depiction, rng: random.Random) -> None:
    for _ in range(rng.randint(3, 12)):
        _place(picture, line_picture("*", picture.style.pen), _near_atom(picture, rng, 0.22, 0.45), 2)


def _punctuation(picture: Depiction, rng: random.Random) -> None:
    """A drawing in a patent's claim is part of a sentence."""
    mark = line_picture(rng.choice(",,.;"), picture.style.pen)
    boxes = [atom.box for atom in picture.drawing.atoms if atom.box]
    for box in sorted(boxes, key=lambda box: -box.x1)[: rng.randint(1, 2)]:
        _place(picture, mark, complex(box.x1 + mark.shape[1] / 2 + rng.uniform(2, 6), box.y1), 1)


CHANCES = {
    _text: 0.35,
    _rules: 0.25,
    _atom_notes: 0.12,
    _ring_letters: 0.04,
    _dots: 0.06,
    _curly_arrows: 0.09,
    _highlights: 0.05,
    _ball: 0.025,
    _beads: 0.035,
    _asterisks: 0.035,
    _punctuation: 0.04,
}


def add_clutter(picture: Depiction, rng: random.Random) -> None:
    for add, chance in CHANCES.items():
        if rng.random() < chance:
            add(picture, rng)
