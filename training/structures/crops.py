"""Cutting worn crops from drawn molecules, with the answers that the network should give on them."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
import torch

from rxnlens.engine.drawing import BondKind, Drawing
from rxnlens.engine.resampling import resized
from rxnlens.engine.structures import pairs as pairing
from rxnlens.engine.structures.pairs import BOND, NEAR, STRIDE
from rxnlens.engine.structures.vocabulary import (
    ATOM_CLASSES,
    BOND_CLASSES,
    BRACKETED,
    CHARGES,
    GROUP,
    RADICAL,
    REVERSED,
    atom_class,
)
from rxnlens.training.drawing.wear import worn
from rxnlens.training.loop import Batch

HEIGHT, WIDTH = 128, 160
ROWS, COLUMNS = HEIGHT // STRIDE, WIDTH // STRIDE
CELLS = ((np.arange(COLUMNS) + 0.5)[None] + 1j * (np.arange(ROWS) + 0.5)[:, None]).ravel().astype(np.complex64) * STRIDE
ON_ATOM, NEAR_ATOM = 3.2, 5.5  # pixels; the cells in between are not judged
TINY_BOND = 16  # pixels; a picture drawn so small bears little wear
IGNORED = -100


@dataclass
class Example:
    """A picture with its answers as arrays."""

    ink: np.ndarray
    bond: float
    atoms: np.ndarray
    classes: np.ndarray
    charges: np.ndarray
    boxes: np.ndarray  # from each atom to its label's left, top, right and bottom; NaN without a label
    bonds: np.ndarray  # the class of each pair of atoms
    signs: np.ndarray  # where each atom's sign is; the atom's own place if it has none

    @cached_property
    def interest(self) -> list[float]:
        """Plain rings and chains are soon learned, so crops favour the atoms that have something else about them."""
        crowding = (abs(self.atoms[:, None] - self.atoms) < 0.9 * self.bond).sum(1) - 1
        odd_bonds = (self.bonds > BOND_CLASSES.index((BondKind.DOUBLE, False))).any(1)
        odd_label = (self.classes > 0) & (self.classes <= ATOM_CLASSES.index(GROUP))
        return (1 + 2 * crowding + 2 * odd_bonds + 3 * odd_label + 3 * (self.charges > 0)).tolist()

    @classmethod
    def of(cls, ink: np.ndarray, drawing: Drawing, bond: float, signs: dict[int, complex]) -> "Example":
        atoms = drawing.atoms
        bonds = np.zeros((len(atoms), len(atoms)), np.int64)
        for link in drawing.bonds:
            kind = BOND_CLASSES.index((link.kind if link.bracket is None else BRACKETED, False))
            bonds[link.begin, link.end], bonds[link.end, link.begin] = kind, REVERSED[kind]
        return cls(
            ink,
            bond,
            np.array([complex(atom.x, atom.y) for atom in atoms], np.complex64),
            np.array([ATOM_CLASSES.index(atom_class(atom.label.removesuffix("·"))) for atom in atoms]),
            np.array([CHARGES.index(RADICAL if atom.label.endswith("·") else np.sign(atom.charge)) for atom in atoms]),
            np.array([abs(np.subtract(a.box, (a.x, a.y) * 2)) if a.box else [np.nan] * 4 for a in atoms], np.float32),
            bonds,
            np.array([signs.get(index, complex(atom.x, atom.y)) for index, atom in enumerate(atoms)], np.complex64),
        )


def _filled(corner: complex, size: complex, atoms: np.ndarray, margin: float) -> complex:
    """Slides a crop to where it shows as much of the molecule as it can, since blank paper teaches nothing."""

    def along(start: float, length: float, places: np.ndarray) -> float:
        least, most = sorted((places.min() - margin, places.max() + margin - length))
        return float(min(max(start, least), most))

    return complex(along(corner.real, size.real, atoms.real), along(corner.imag, size.imag, atoms.imag))


def cut(example: Example, rng: random.Random, bond: float) -> tuple[np.ndarray, np.ndarray, float]:
    """A worn crop in which a bond is `bond` pixels long, the atoms' and signs' places in it, and its scale."""
    scale = bond / example.bond
    width, height = round(WIDTH / scale), round(HEIGHT / scale)
    focus = rng.choices(example.atoms, example.interest)[0] * 0.85 + example.atoms.mean() * 0.15
    corner = focus - complex(width * rng.uniform(0.3, 0.7), height * rng.uniform(0.3, 0.7))
    if rng.random() < 0.75:
        corner = _filled(corner, complex(width, height), example.atoms, 0.8 * example.bond)
    skew = rng.gauss(0, 0.025) if rng.random() < 0.15 else 0.0
    left, top = round(corner.real), round(corner.imag)
    matrix = np.array([[1, -skew, skew * top - left], [skew, 1, -skew * left - top]])
    ink = cv2.warpAffine(example.ink, matrix, (width, height), flags=cv2.INTER_LINEAR if skew else cv2.INTER_NEAREST)
    atoms = (np.stack((example.atoms, example.signs)) - complex(left, top)) * complex(1, skew)
    atoms = atoms.real * (WIDTH / width) + 1j * atoms.imag * (HEIGHT / height)
    if example.bond < TINY_BOND and rng.random() < 0.8:
        return resized(ink, (WIDTH, HEIGHT)), atoms, scale
    saved_bond = rng.choices((example.bond, rng.uniform(24, 45), rng.triangular(10, 24, 17)), (5, 4, 1.5))[0]
    resolution = min(1.0, saved_bond / example.bond)
    scan = saved_bond > 27 and rng.random() < 0.4
    return worn(ink, rng, resolution=resolution, size=(WIDTH, HEIGHT), scan=scan), atoms, scale


def _inside(points: np.ndarray, margin: float) -> np.ndarray:
    return (abs(points.real - WIDTH / 2) < WIDTH / 2 - margin) & (abs(points.imag - HEIGHT / 2) < HEIGHT / 2 - margin)


def _sample(example: Example, rng: random.Random, noise: np.random.Generator, slot: int) -> dict[str, np.ndarray]:
    ink, (atoms, signs), scale = cut(example, rng, BOND * 1.2 ** rng.triangular(-1.7, 1.7))
    around = atoms[_inside(atoms, -8)]
    offsets = (around[:, None] if len(around) else np.full((1, 1), 1e3)) - CELLS
    offset = offsets[abs(offsets).argmin(0), np.arange(len(CELLS))]
    distance = abs(offset)
    judged = ((distance < ON_ATOM) | (distance > NEAR_ATOM)) & _inside(CELLS, 5)

    kept = np.flatnonzero(_inside(atoms, 4))
    signed = np.flatnonzero((signs != atoms) & _inside(signs, 4))
    sign_cells, sign_weights = pairing.taps(signs[signed], ROWS, COLUMNS)
    # The heads are shown atoms as inexactly placed as the finder places them.
    atoms = atoms[kept] + noise.normal(0, 0.6, (len(kept), 2)) @ (1, 1j)
    boxes = example.boxes[kept] * scale
    reach = np.nan_to_num(boxes, nan=6.0) + 2
    whole = _inside(atoms - reach[:, 0] - 1j * reach[:, 1], 0) & _inside(atoms + reach[:, 2] + 1j * reach[:, 3], 0)
    bonds = example.bonds[np.ix_(kept, kept)]
    apart = abs(atoms[:, None] - atoms)
    chance = np.where(apart < 0.7 * NEAR, 1, np.where(apart < NEAR, 0.45, 0.05))
    pairs = np.argwhere(np.triu((bonds > 0) | (noise.random(apart.shape) < chance), 1))
    atom_cells, atom_weights = pairing.taps(atoms, ROWS, COLUMNS)
    pair_cells, pair_weights = pairing.taps(pairing.points_along(atoms, pairs), ROWS, COLUMNS)
    return {
        "ink": ink[None, None],
        "is_atom": distance < ON_ATOM,
        "judged": judged,
        "near": (distance < NEAR_ATOM) & _inside(CELLS + offset, 4),
        "offset": np.stack((offset.real, offset.imag), 1).astype(np.float32) / STRIDE,
        "atom_cells": atom_cells + slot * len(CELLS),
        "atom_weights": atom_weights,
        "classes": np.where(whole, example.classes[kept], IGNORED),
        "charges": np.where(whole & _inside(atoms, 10) & _inside(signs[kept], 4), example.charges[kept], IGNORED),
        "boxes": np.where(whole[:, None], boxes, np.nan).astype(np.float32),
        "sign_cells": sign_cells + slot * len(CELLS),
        "sign_weights": sign_weights,
        "signs": example.charges[signed],
        "pair_cells": pair_cells + slot * len(CELLS),
        "pair_weights": pair_weights,
        "geometry": pairing.geometry(atoms, pairs) if len(pairs) else np.zeros((0, pairing.GEOMETRY_SIZE), np.float32),
        "bonds": bonds[pairs[:, 0], pairs[:, 1]],
    }


def batches(examples: Iterator[Example], rng: random.Random, size: int) -> Iterator[Batch]:
    noise = np.random.default_rng(rng.getrandbits(64))
    while True:
        samples = [_sample(next(examples), rng, noise, slot) for slot in range(size)]
        yield {key: torch.from_numpy(np.concatenate([sample[key] for sample in samples])) for key in samples[0]}
