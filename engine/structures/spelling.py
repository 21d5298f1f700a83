"""Spelling out the atoms' labels, from the line reader, the global reader and what makes chemical sense."""

from dataclasses import dataclass

import cv2
import numpy as np

from rxnlens.engine.chemistry.labels import is_known
from rxnlens.engine.geometry import Box
from rxnlens.engine.resampling import window
from rxnlens.engine.structures.look import Look
from rxnlens.engine.structures.vocabulary import ATOM_CLASSES, ELEMENTS, GROUP, UNLETTERED, atom_class
from rxnlens.engine.text.lines import LineReader, spellings

PLAIN = 0.998  # the global reader is so sure of a bare element that spelling it adds nothing
UNKNOWN_ODDS = 0.004  # against a label that the grammar cannot read
LOOKALIKES = (("CI", "Cl"), ("0", "O"), ("l", "I"), ("o", "O"), ("c", "C"), ("s", "S"), ("AC", "Ac"), ("1", "l"))


@dataclass(frozen=True)
class Spelling:
    text: str
    confidence: float
    box: Box | None = None
    runner_up: str | None = None


class Blots:
    """The picture's connected marks, to which a label's rough box is fitted."""

    def __init__(self, ink: np.ndarray) -> None:
        stats = cv2.connectedComponentsWithStats((ink > 0.35 * ink.max()).view(np.uint8))[2][1:]
        self._boxes = np.concatenate((stats[:, :2], stats[:, :2] + stats[:, 2:4]), 1)

    def fitted(self, rough: Box) -> Box:
        """The box around the letters, which may stick out of `rough` a little or stop short of its ends."""
        x0, y0, x1, y1 = self._boxes.T
        across = (np.minimum(x1, rough.x1) - np.maximum(x0, rough.x0)) / (x1 - x0)
        down = (np.minimum(y1, rough.y1) - np.maximum(y0, rough.y0)) / (y1 - y0)
        letters = self._boxes[(across > 0.35) & (down > 0.55) & (y1 - y0 < 1.35 * rough.height)]
        if not len(letters):
            return rough
        tight = np.concatenate((letters[:, :2].min(0), letters[:, 2:].max(0)))
        # A side that falls well short has a letter that touches a bond, and is no mark of its own.
        short = (tight - rough) * (1, 1, -1, -1) > np.array((0.4, 0.2, 0.4, 0.2)) * rough.height
        return Box(*np.where(short, rough, tight).tolist())


def label_groups(look: Look, lettered: list[int]) -> list[list[int]]:
    """Atoms that lie in one another's boxes are ends of one label."""
    boxes = {index: Box(*look.boxes[index].tolist()) for index in lettered}
    groups: list[list[int]] = []
    for index in lettered:
        box = boxes[index]
        for group in groups:
            other = boxes[group[0]]
            level = abs(box.centre[1] - other.centre[1]) < 0.4 * box.height
            if level and box.shared_area(other) > 0.42 * min(box.area, other.area):
                group.append(index)
                break
        else:
            groups.append([index])
    return groups


def _crop(ink: np.ndarray, box: Box) -> np.ndarray:
    x, y = box.height * 0.13, box.height * 0.12
    width, height = max(2, round(box.width + 2 * x)), max(2, round(box.height + 2 * y))
    return window(ink, round(box.x0 - x), round(box.y0 - y), width, height)


def _choose(chances: np.ndarray, classes: np.ndarray, bonds: int, box: Box) -> Spelling:
    heard: dict[str, float] = {}
    for line in spellings(chances):
        text = line.text.replace(" ", "").strip("-,.;:_")
        heard[text] = heard.get(text, 0.0) + line.confidence
    for text, chance in list(heard.items()):
        if not is_known(text, bonds):
            for seen, meant in LOOKALIKES:
                heard[text.replace(seen, meant)] = max(heard.get(text.replace(seen, meant), 0.0), chance * 0.2)
    for element in ELEMENTS:
        heard[element] = heard.get(element, 0.0) + 0.02 * classes[ATOM_CLASSES.index(element)] ** 3
    heard.pop("", None)
    # Spellings that differ only in their hydrogens are one answer.
    answers: dict[str, list[tuple[float, str]]] = {}
    for text, chance in heard.items():
        kind = atom_class(text)
        score = chance * (classes[ATOM_CLASSES.index(kind)] + 2e-3) * (1 if is_known(text, bonds) else UNKNOWN_ODDS)
        answers.setdefault(text if kind == GROUP else kind, []).append((score, text))
    ranked = sorted(((sum(score for score, _ in same), max(same)[1]) for same in answers.values()), reverse=True)
    total = sum(score for score, _ in ranked) + 1e-4
    return Spelling(ranked[0][1], float(ranked[0][0] / total), box, ranked[1][1] if ranked[1][0] > total / 50 else None)


def spell(look: Look, valences: np.ndarray, ink: np.ndarray, blots: Blots, lines: LineReader) -> list[Spelling]:
    """A label for each atom of `look`; `valences` are the summed orders of their bonds."""
    best, bare = look.classes.argmax(1), look.classes[:, :UNLETTERED]
    found = [Spelling(ATOM_CLASSES[row.argmax()], float(row.max())) for row in bare]
    unsure = []
    for group in label_groups(look, np.flatnonzero(bare.sum(1) < 0.5).tolist()):
        first, box = group[0], Box.around(Box(*look.boxes[index].tolist()) for index in group)
        name, chance = ATOM_CLASSES[best[first]], float(look.classes[first].max())
        if len(group) == 1 and name != GROUP and chance > PLAIN and valences[first] and box.width < 1.25 * box.height:
            found[first] = Spelling(name, chance, box)
        else:
            unsure.append((group, blots.fitted(box)))
    for (group, box), chances in zip(unsure, lines.chances([_crop(ink, box) for _, box in unsure]), strict=True):
        spelling = _choose(chances, look.classes[group].mean(0), int(valences[group].sum()), box)
        for index in group:
            found[index] = spelling
    return found
