"""From the networks' chances to one drawing: its bonds, its labels, and the ions and counts written beside it."""

import math
import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from rxnlens.engine.chemistry.labels import is_known
from rxnlens.engine.drawing import Atom, Bond, BondKind, Drawing
from rxnlens.engine.geometry import Box
from rxnlens.engine.structures.look import Look
from rxnlens.engine.structures.spelling import COUNTED, Lettering, spell
from rxnlens.engine.structures.strays import ION
from rxnlens.engine.structures.valence import ORDERS, choose_bonds, order_chances
from rxnlens.engine.structures.vocabulary import BOND_CLASSES, BRACKETED, CHARGES, RADICAL

MOST_WORDS = 14
COUNT = re.compile(r"[)\]]?(\d\d?|[nmxypq])")


@dataclass(frozen=True)
class _Links:
    bonds: list[Bond]
    valences: np.ndarray
    unbonded: np.ndarray  # for each atom, the chance that it has no bond or neighbour that was passed over


def _links(look: Look) -> _Links:
    chosen = choose_bonds(look)
    orders = ORDERS[chosen]
    sureness = order_chances(look.bonds)[np.arange(len(orders)), orders]
    unbonded = np.ones(len(look.atoms))
    np.multiply.at(unbonded, look.pairs[orders == 0].ravel(), np.repeat(np.sqrt(sureness[orders == 0]), 2))
    for place, presence in zip(look.rejected, look.rejected_presence, strict=True):
        distance = abs(look.atoms - place)
        unbonded[distance.argmin()] *= 1 - presence * (distance.min() < 1.3 * look.bond)
    bonds = []
    for pair in np.flatnonzero(orders):
        kind, backwards = BOND_CLASSES[chosen[pair]]
        begin, end = look.pairs[pair, :: -1 if backwards else 1].tolist()
        confidence = math.sqrt(sureness[pair] * look.bonds[pair, chosen[pair]])
        bond = Bond(begin, end, confidence=confidence)
        bonds.append(replace(bond, bracket="") if kind == BRACKETED else replace(bond, kind=BondKind(str(kind))))
    return _Links(bonds, np.bincount(look.pairs.ravel(), np.repeat(orders, 2), len(look.atoms)), unbonded)


def _loose_words(atoms: list[Atom], taken: np.ndarray, lettering: Lettering, bond: float) -> list[Atom]:
    """All other text in the picture, each word as an atom with no bond."""
    blots = lettering.blots
    free = ~np.logical_or.reduce([taken, *(blots.within(atom.box) for atom in atoms if atom.box)])
    boxes = [box for box in blots.words(free, bond, MOST_WORDS) if box.width < 7 * box.height]
    words = []
    for box, lines in lettering.read(boxes).items():
        line = next((line for line in lines[:3] if line.text and is_known(line.text, 0)), lines[0] if lines else None)
        if line and line.text:
            words.append(Atom(*box.centre, line.text, box=box, confidence=line.confidence))
    return words


def _counted(bond: Bond, look: Look, lettering: Lettering) -> Bond:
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


def _with_stacked_counts(drawing: Drawing) -> Drawing:
    """`O2` printed under an `S` is the rest of that label, and no group of its own."""
    atoms, degrees, gone = list(drawing.atoms), Counter(end for b in drawing.bonds for end in (b.begin, b.end)), set()
    for centre, rest in (ends for b in drawing.bonds for ends in ((b.begin, b.end), (b.end, b.begin))):
        box, other = atoms[centre].box, atoms[rest].box
        is_counted = degrees[rest] == 1 < degrees[centre] and COUNTED.fullmatch(atoms[rest].label)
        if is_counted and box and other and box.grown(0.6 * box.height).shared_area(other):
            atoms[centre] = replace(atoms[centre], label=atoms[centre].label + atoms[rest].label)
            gone.add(rest)
    return Drawing(tuple(atoms), drawing.bonds).only([index for index in range(len(atoms)) if index not in gone])


def _return_signs(atoms: list[Atom], loose: list[int], bond: float) -> None:
    """A counter-ion's sign may lie as near to a carbon as to the ion, whose it surely is."""
    for index, atom in enumerate(atoms):
        for other in loose if atom.charge and not atom.label else ():
            ion = atoms[other]
            is_near = ion.box and ion.box.grown(1.1 * bond).contains((atom.x, atom.y))
            if is_near and ion.charge in (0, atom.charge) and ION.fullmatch(ion.label):
                atoms[index], atoms[other] = replace(atom, charge=0), replace(ion, charge=atom.charge)


def decode(look: Look, lettering: Lettering) -> Drawing:
    """Everything that was seen, stray words and fragments too."""
    links = _links(look)
    bonded = np.array([(bond.begin, bond.end) for bond in links.bonds], int).reshape(-1, 2)
    ends = look.atoms[bonded]
    on_bonds = lettering.blots.on((ends @ ((0.4, 0.5, 0.6), (0.6, 0.5, 0.4))).ravel(), 0.04 * look.bond)
    labels = spell(look, bonded, links.valences, on_bonds, lettering)
    sure = (look.presence * look.charges.max(1) * links.unbonded).tolist()
    atoms = []
    for at, label, sign, confidence in zip(look.atoms.tolist(), labels, look.charges.argmax(1), sure, strict=True):
        atom = Atom(at.real, at.imag, label.text, CHARGES[sign], label.box, label.confidence * confidence)
        atoms.append(replace(atom, label=f"{atom.label}·", charge=0) if atom.charge == RADICAL else atom)
    bonded_boxes = [atom.box for atom, valence in zip(atoms, links.valences, strict=True) if atom.box and valence]
    loose = np.flatnonzero(links.valences == 0).tolist()
    for index in loose:
        if any(box.contains((atoms[index].x, atoms[index].y)) for box in bonded_boxes):
            atoms[index] = Atom(atoms[index].x, atoms[index].y)  # only a letter of its neighbour's label
    # The second lines of double bonds and the signs of charges are no words either.
    blots = lettering.blots
    is_sign = blots.near(look.atoms[look.charges.argmax(1) > 0], 0.75 * look.bond) & (
        blots.widths > 0.8 * blots.heights
    )
    words = _loose_words(atoms, on_bonds | is_sign | blots.near(ends.mean(1), 0.36 * look.bond), lettering, look.bond)
    atoms += words
    _return_signs(atoms, [*loose, *range(len(labels), len(atoms))], look.bond)
    return _with_stacked_counts(Drawing(tuple(atoms), tuple(_counted(bond, look, lettering) for bond in links.bonds)))


def as_formula(lettering: Lettering, box: Box) -> Drawing:
    """The whole picture as one line of text, such as `TMS-N3`, if that spells a molecule."""
    for line in lettering.read([box])[box][:3]:
        for text in (line.text.replace("CI", "Cl"), re.sub(r"(?<=[A-Za-z0-9)]{2})-(?=[A-Z])", "", line.text)):
            if len(text) > 1 and is_known(text, 0):
                return Drawing((Atom(*box.centre, text, box=box, confidence=line.confidence),))
    return Drawing()
