"""One pass of the global reader over a picture: where atoms are, and the chances of what they and their bonds are."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from rxnlens.engine.errors import WeightsError
from rxnlens.engine.resampling import scaled
from rxnlens.engine.runtime import Runtime
from rxnlens.engine.structures import pairs as pairing
from rxnlens.engine.structures.pairs import BOND, NEAR, STRIDE
from rxnlens.engine.structures.second_look import UNSURE, masked_patches
from rxnlens.engine.structures.vocabulary import ATOM_CLASSES, CHARGES, VOCABULARY

BORDER = 16
FAINT, PRESENT = 0.04, 0.45  # an atom's chance from which it casts doubt, and from which it is kept
SAME_ATOM = 5.5  # pixels
FARTHEST = 9 * BOND
# Training shows charged carbons far more often than papers do, so that they are learned at all.
CORNER_CHARGE_ODDS = (1, 0.15, 0.08, 0.03)
MOST_ATOMS = 600


@dataclass(frozen=True)
class Look:
    """Places are complex numbers, in the pixels of the picture that was given."""

    bond: float  # the length that a bond was taken to have
    atoms: np.ndarray
    presence: np.ndarray
    classes: np.ndarray
    charges: np.ndarray
    boxes: np.ndarray
    pairs: np.ndarray
    bonds: np.ndarray
    rejected: np.ndarray  # places that might have been atoms
    rejected_presence: np.ndarray
    seen: np.ndarray  # the picture at the network's scale


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


def _peaks(found: np.ndarray, columns: int) -> tuple[np.ndarray, np.ndarray]:
    """Every cell near an atom points at it, so the cells are gathered around the surest."""
    cells = np.flatnonzero(found[:, 0] > math.log(FAINT / (1 - FAINT)))
    cells = cells[np.argsort(-found[cells, 0])][: 8 * MOST_ATOMS]
    chance = 1 / (1 + np.exp(-found[cells, 0]))
    votes = (cells % columns + 0.5 + found[cells, 1] + 1j * (cells // columns + 0.5 + found[cells, 2])) * STRIDE
    free, places, chances = np.ones(len(cells), bool), [], []
    for index in range(len(cells)):
        if free[index]:
            distance = abs(votes - votes[index])
            close = free & (distance < SAME_ATOM / 2)
            places.append(votes[close] @ chance[close] / chance[close].sum())
            chances.append(chance[index])
            free &= distance >= SAME_ATOM
    return np.array(places[:MOST_ATOMS], complex), np.array(chances[:MOST_ATOMS])


def _candidate_pairs(atoms: np.ndarray, ink: np.ndarray) -> np.ndarray:
    """All near pairs, and the far ones with a line between them."""
    apart = abs(atoms[:, None] - atoms)
    pairs = np.argwhere(np.triu(apart < FARTHEST, 1))
    steps = np.linspace(0.3, 0.7, 9)
    path = atoms[pairs[:, :1]] * (1 - steps) + atoms[pairs[:, 1:]] * steps
    rows, columns = path.imag.astype(int).clip(0, len(ink) - 1), path.real.astype(int).clip(0, ink.shape[1] - 1)
    inked = (cv2.dilate(ink, np.ones((5, 5), np.uint8))[rows, columns] > 30).mean(1)
    length = apart[pairs[:, 0], pairs[:, 1]]
    return pairs[(length < 0.65 * NEAR) | (inked > np.where(length < NEAR, 0.3, 0.85))]


class GlobalReader:
    def __init__(self, runtime: Runtime, *, second_look: bool = True) -> None:
        self._finder = runtime.load("atoms").require(VOCABULARY)
        self._namer = runtime.load("graph").require(VOCABULARY)
        self._local = runtime.load("second_look").require(VOCABULARY) if second_look else None
        steps = self._finder.card["steps"]
        for network, key in ((self._namer, "steps"), (self._local, "first_steps")):
            if network and network.card[key] != steps:
                raise WeightsError(f"{network.path}: was not trained together with {self._finder.path}")

    def look(self, ink: np.ndarray, bond: float) -> Look | None:
        """None if there are no atoms."""
        small = scaled(ink, BOND / bond)
        stretch = np.divide(ink.shape[::-1], small.shape[::-1])
        seen, small = small, np.pad(small, [(BORDER, BORDER // 2 + -(side + BORDER // 2) % 16) for side in small.shape])
        rows, columns = len(small) // STRIDE, small.shape[1] // STRIDE
        found, features = self._finder(small[None, None] / np.float32(255))
        places, presence = _peaks(found, columns)
        kept = presence > PRESENT
        if not kept.any():
            return None
        atoms = places[kept]
        # The network needs a pair to work on, even where there is none.
        pairs = _candidate_pairs(atoms, small)
        asked = pairs if len(pairs) else np.zeros((1, 2), int)
        named, bonds, atom_features = self._namer(
            features,
            *pairing.taps(atoms, rows, columns),
            *pairing.taps(pairing.points_along(atoms, asked), rows, columns),
            pairing.geometry(atoms, asked),
        )
        classes, charges, reach = np.split(named, np.cumsum((len(ATOM_CLASSES), len(CHARGES))), axis=1)
        classes, charges = softmax(classes), softmax(charges)
        unsure = classes.max(1) * charges.max(1) < UNSURE
        if self._local and unsure.any():
            again = self._local(masked_patches(small, atoms[unsure]), atom_features[unsure])[0]
            classes[unsure], charges[unsure] = map(softmax, np.split(again, [len(ATOM_CLASSES)], 1))
        charges[classes.argmax(1) == 0] *= CORNER_CHARGE_ODDS
        charges /= charges.sum(1, keepdims=True)
        centres = (np.stack((places.real, places.imag), 1) - BORDER) * stretch
        boxes = np.tile(centres[kept], 2) + np.maximum(reach, 0.04) * (-1, -1, 1, 1) * bond
        places = centres @ (1, 1j)
        return Look(
            bond,
            places[kept],
            presence[kept],
            classes,
            charges,
            boxes,
            pairs,
            softmax(bonds)[: len(pairs)],
            places[~kept],
            presence[~kept],
            seen,
        )
