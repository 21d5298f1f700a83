"""Spelling out the atoms' labels, from the line reader, the global reader and what makes chemical sense."""

import re
from dataclasses import dataclass

import numpy as np

from rxnlens.engine.chemistry.labels import is_known
from rxnlens.engine.geometry import Box
from rxnlens.engine.resampling import window
from rxnlens.engine.structures.blots import Blots
from rxnlens.engine.structures.look import Look
from rxnlens.engine.structures.vocabulary import ATOM_CLASSES, CHARGES, ELEMENTS, GROUP, RADICAL, UNLETTERED, atom_class
from rxnlens.engine.text.lines import Line, LineReader, spellings

PLAIN = 0.998  # the global reader is so sure of a bare element that spelling it adds nothing
UNKNOWN_ODDS = 0.004  # against a label that the grammar cannot read
TRUNCATED_ODDS = 0.001  # against a label that stops though more letters follow at once
UNMARKED_ODDS = 30  # for a bare end, where the supposed letter is no mark of its own: the last swing of a wavy bond
TIGHT, LOOSE = 0.27, 0.7  # gaps between letters, in line heights
# A capital I in these places is all but always an l or an i that has lost its dot.
MISPRINTS = (("CI", "Cl"), ("SI", "Si"), ("Sl", "Si"), ("AI", "Al"))
COUNTED = re.compile(r"(O|F|Cl|Me|Et|Ph|Bu|Cy)2")  # may be printed under the atom that carries both
LOOKALIKES = (("0", "O"), ("l", "I"), ("o", "O"), ("c", "C"), ("s", "S"), ("AC", "Ac"), ("1", "l"))


@dataclass(frozen=True)
class Spelling:
    text: str
    confidence: float
    box: Box | None = None


class Lettering:
    """The text in one picture. What has been read is kept, since each look at the picture asks for much the same."""

    def __init__(self, ink: np.ndarray, reader: LineReader) -> None:
        self.blots = Blots(ink)
        self._ink, self._reader = ink, reader
        self._read: dict[Box, list[Line]] = {}

    def _crop(self, box: Box) -> np.ndarray:
        x, y = box.height * 0.13, box.height * 0.12
        width, height = max(2, round(box.width + 2 * x)), max(2, round(box.height + 2 * y))
        return window(self._ink, round(box.x0 - x), round(box.y0 - y), width, height)

    def read(self, boxes: list[Box]) -> dict[Box, list[Line]]:
        """The likeliest spellings in each box, without spaces."""
        new = [box for box in dict.fromkeys(boxes) if box not in self._read]
        for box, chances in zip(new, self._reader.chances([self._crop(box) for box in new]), strict=True):
            self._read[box] = [Line(line.text.replace(" ", ""), line.confidence) for line in spellings(chances)]
        return {box: self._read[box] for box in boxes}


def _parted(left: Box, left_x: float, right: Box, right_x: float) -> tuple[Box, Box]:
    """Two labels that run into each other, cut beside whichever bonded letter is an inner one."""
    half_letter = 0.5 * min(left.height, right.height)
    if right.x1 - right_x > 1.4 * half_letter or right.width < 2.8 * half_letter:
        cut = right_x - half_letter
    else:
        cut = left_x + half_letter if left_x > left.centre[0] else (left.x1 + right.x0) / 2
    cut = min(max(cut, left_x + 1), right_x - 1)
    return left._replace(x1=max(cut, left.x0 + 1)), right._replace(x0=min(cut, right.x1 - 1))


def _label_groups(look: Look, lettered: list[int], is_upright: np.ndarray) -> list[tuple[list[int], Box]]:
    """Atoms that lie in one another's boxes are ends of one label, unless they stand side by side on upright bonds."""
    groups: list[tuple[list[int], Box]] = []
    for index in sorted(lettered, key=lambda index: look.atoms[index].real):
        box, x = Box(*look.boxes[index].tolist()), look.atoms[index].real
        for number, (members, other) in enumerate(groups):
            if abs(box.centre[1] - other.centre[1]) > 0.4 * box.height or not box.shared_area(other):
                continue
            last = look.atoms[members[-1]].real
            if is_upright[[*members, index]].all() and x - last > 0.9 * box.height:
                other, box = _parted(other, last, box, x)
                groups[number] = members, other
            elif box.shared_area(other) > 0.36 * min(box.area, other.area):
                groups[number] = [*members, index], Box.around((box, other))
                break
        else:
            groups.append(([index], box))
    return groups


def _choose(extents: list[Box], heard: dict[Box, list[Line]], classes: np.ndarray, bonds: int, charge: int) -> Spelling:
    """`extents` are the label's box as found, then grown over tight gaps, then over loose ones."""
    found, tight, loose = extents

    def makes_sense(text: str) -> bool:
        return is_known(text, bonds, charge) or bool(bonds == 1 and COUNTED.fullmatch(text))

    scores: dict[tuple[str, Box], float] = {}
    for box, odds in {found: TRUNCATED_ODDS, loose: 5.0, tight: 1.0}.items():
        options = [(element, 0.02 * classes[ATOM_CLASSES.index(element)] ** 3) for element in ELEMENTS] * (box == found)
        for line in heard[box]:
            text = line.text.strip("-,.;:_")
            options.append((text, line.confidence))
            options += [(text.replace(a, b), line.confidence * 5) for a, b in MISPRINTS if a in text]
            if not makes_sense(text):
                options += [(text.replace(a, b), line.confidence * 0.2) for a, b in LOOKALIKES if a in text]
        for text, chance in options:
            if text and chance > 1e-9:
                sense = 1 if makes_sense(text) else UNKNOWN_ODDS * (box in (found, tight))
                fit = classes[ATOM_CLASSES.index(atom_class(text))] + 2e-3
                scores[text, box] = scores.get((text, box), 0.0) + odds * chance * sense * fit
    if not any(scores.values()):
        return Spelling(GROUP, 0.0, found)

    def answer(text: str) -> str:
        """Spellings that differ only in their hydrogens are one answer."""
        return text if atom_class(text) == GROUP else atom_class(text)

    totals: dict[str, float] = {}
    for (text, _), score in scores.items():
        totals[answer(text)] = totals.get(answer(text), 0.0) + score
    text, box = max(scores, key=lambda key: (totals[answer(key[0])], scores[key]))
    return Spelling(text, float(totals[answer(text)] / (sum(totals.values()) + 2e-5)), box)


def spell(
    look: Look, bonded: np.ndarray, valences: np.ndarray, on_bonds: np.ndarray, lettering: Lettering
) -> list[Spelling]:
    """A label for each atom. `bonded` are the pairs, `valences` each atom's summed orders, `on_bonds` their marks."""
    blots, bare = lettering.blots, look.classes[:, :UNLETTERED].copy()
    along = np.diff(look.atoms[bonded]).ravel()
    is_upright = valences > 0
    is_upright[bonded[abs(along.real) > 0.6 * abs(along)]] = False
    # An I that goes on from an upright bond with no gap is only more of that bond.
    odds = UNMARKED_ODDS ** np.where(is_upright & (look.classes.argmax(1) == ATOM_CLASSES.index("I")), 4.0, 1.0)
    for index in np.flatnonzero((bare.sum(1) < 0.5) & (bare.sum(1) > 0.5 / odds) & (valences == 1)).tolist():
        if not blots.within(Box(*look.boxes[index].tolist())).any():
            bare[index] *= odds[index] / (1 + (odds[index] - 1) * bare[index].sum())
    found = [Spelling(ATOM_CLASSES[row.argmax()], float(row.max())) for row in bare]
    groups = _label_groups(look, np.flatnonzero(bare.sum(1) < 0.5).tolist(), is_upright)
    # A loose atom may be no more than the far end of a label, so it keeps no letters to itself.
    taken = [blots.within(box) & bool(valences[members].any()) for members, box in groups]
    free = ~np.logical_or.reduce([on_bonds, *taken])
    unsure = []
    for members, rough in groups:
        box = blots.fitted(rough)
        tight = blots.grown(box, free, TIGHT)
        extents = [box, tight, blots.grown(tight, free, LOOSE)]
        classes = look.classes[members].mean(0)
        name = ATOM_CLASSES[classes.argmax()]
        is_plain = name != GROUP and classes.max() > PLAIN and rough.width < 1.25 * rough.height
        if is_plain and len(members) == 1 and valences[members[0]] and tight == box:
            found[members[0]] = Spelling(name, float(classes.max()), box)
        else:
            unsure.append((members, extents, classes))
    heard = lettering.read([box for _, extents, _ in unsure for box in extents])
    for members, extents, classes in unsure:
        charge = CHARGES[int(look.charges[members].mean(0).argmax())]
        spelling = _choose(extents, heard, classes, int(valences[members].sum()), charge * (charge != RADICAL))
        for index in members:
            found[index] = spelling
    return found
