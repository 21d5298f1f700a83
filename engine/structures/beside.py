"""What is written beside a molecule's atoms and bonds: loose words, counts and signs."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from rxnlens.engine.chemistry.labels import is_known
from rxnlens.engine.drawing import Atom, Bond, Drawing
from rxnlens.engine.geometry import Box
from rxnlens.engine.structures.blots import Blots
from rxnlens.engine.structures.look import Look
from rxnlens.engine.structures.spelling import COUNTED, Lettering
from rxnlens.engine.structures.strays import ION

MOST_WORDS = 14
LEGIBLE_BOND = 24  # pixels; beside shorter bonds a sign may fade away, or run into its letter
COUNT = re.compile(r"[)\]]?(\d\d?|[nmxypq])")


def loose_words(free: np.ndarray, lettering: Lettering, bond: float) -> list[Atom]:
    """The text in the `free` marks, each word as an atom with no bond."""
    boxes = [box for box in lettering.blots.words(free, bond, MOST_WORDS) if box.width < 7 * box.height]
    words = []
    for box, lines in lettering.read(boxes).items():
        line = next((line for line in lines[:3] if line.text and is_known(line.text, 0)), lines[0] if lines else None)
        if line and line.text:
            words.append(Atom(*box.centre, line.text, box=box, confidence=line.confidence))
    return words


def counted(bond: Bond, look: Look, lettering: Lettering) -> Bond:
    """A bracket's count hangs just right of it."""
    if bond.bracket is None:
        return bond
    blots, middle = lettering.blots, look.atoms[[bond.begin, bond.end]].mean(keepdims=True)
    beside = (
        blots.near(middle, 1.1 * look.bond) & (blots.centres.real > middle.real) & (blots.heights < 0.7 * look.bond)
    )
    counts = [
        (abs(complex(*box.centre) - middle[0]), match[1], lines[0].confidence)
        for box, lines in lettering.read(blots.words(beside, look.bond, 4)).items()
        if lines and (match := COUNT.fullmatch(lines[0].text))
    ]
    _, count, confidence = min(counts, default=(0, "", 1.0))
    return replace(bond, bracket=count, confidence=bond.confidence * confidence)


def with_stacked_counts(drawing: Drawing) -> Drawing:
    """`O2` printed under an `S` is the rest of that label, and no group of its own."""
    atoms, degrees, gone = list(drawing.atoms), Counter(end for b in drawing.bonds for end in (b.begin, b.end)), set()
    for centre, rest in (ends for b in drawing.bonds for ends in ((b.begin, b.end), (b.end, b.begin))):
        box, other = atoms[centre].box, atoms[rest].box
        is_counted = degrees[rest] == 1 < degrees[centre] and COUNTED.fullmatch(atoms[rest].label)
        if is_counted and box and other and box.grown(0.6 * box.height).shared_area(other):
            atoms[centre] = replace(atoms[centre], label=atoms[centre].label + atoms[rest].label)
            gone.add(rest)
    return Drawing(tuple(atoms), drawing.bonds).only([index for index in range(len(atoms)) if index not in gone])


def return_signs(atoms: list[Atom], loose: list[int], bond: float) -> None:
    """A counter-ion's sign may lie as near to a carbon as to the ion, whose it surely is."""
    for index, atom in enumerate(atoms):
        for other in loose if atom.charge and not atom.label else ():
            ion = atoms[other]
            is_near = ion.box and ion.box.grown(1.1 * bond).contains((atom.x, atom.y))
            if is_near and ion.charge in (0, atom.charge) and ION.fullmatch(ion.label):
                atoms[index], atoms[other] = replace(atom, charge=0), replace(ion, charge=atom.charge)


def drop_cut_off_signs(atoms: list[Atom], blots: Blots, picture: Box, bond: float) -> None:
    """The end of an arrow that reaches into a crop looks like the minus of a carbanion."""
    at_edge = (blots.boxes[:, 0] <= picture.x0) | (blots.boxes[:, 2] >= picture.x1)
    stubs = blots.centres[at_edge & (blots.widths > 2 * blots.heights)]
    for index, atom in enumerate(atoms):
        if atom.charge < 0 and not atom.label and (abs(stubs - complex(atom.x, atom.y)) < bond).any():
            atoms[index] = replace(atom, charge=0, confidence=0.3 * atom.confidence)


def drop_unprinted_signs(atoms: list[Atom], free: np.ndarray, blots: Blots, bond: float) -> None:
    """An end O with no H is mostly an anion, so the network supplies a minus even where it could see that none is."""
    for index, atom in enumerate(atoms):
        if atom.charge < 0 and atom.label == "O" and bond > LEGIBLE_BOND:
            marks = free & blots.near(np.array([complex(atom.x, atom.y)]), bond)
            if marks.sum() == 1 and blots.widths[marks] < 1.15 * blots.heights[marks]:
                atoms[index] = replace(atom, charge=0)
