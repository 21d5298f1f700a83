"""From the networks' chances to one drawing: its bonds, its labels, and what is written beside them."""

import re
from dataclasses import dataclass, replace

import numpy as np

from rxnlens.engine.chemistry.labels import is_known
from rxnlens.engine.drawing import Atom, Bond, BondKind, Drawing
from rxnlens.engine.geometry import Box
from rxnlens.engine.structures import beside
from rxnlens.engine.structures.look import Look
from rxnlens.engine.structures.spelling import Lettering, Spelling, spell
from rxnlens.engine.structures.valence import ORDERS, choose_bonds, order_chances
from rxnlens.engine.structures.vocabulary import BOND_CLASSES, BRACKETED, CHARGES, RADICAL

MISSED_BOND = 0.25  # the trust left in an atom that has a line beside it which is none of its bonds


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
    drawn = np.flatnonzero(orders)
    confidences = np.sqrt(sureness[drawn] * look.bonds[drawn, chosen[drawn]]).tolist()
    bonds = []
    for ends, index, confidence in zip(look.pairs[drawn].tolist(), chosen[drawn].tolist(), confidences, strict=True):
        kind, backwards = BOND_CLASSES[index]
        begin, end = ends[::-1] if backwards else ends
        bracket = "" if kind == BRACKETED else None
        bonds.append(Bond(begin, end, kind if isinstance(kind, BondKind) else BondKind.SINGLE, confidence, bracket))
    return _Links(bonds, np.bincount(look.pairs.ravel(), np.repeat(orders, 2), len(look.atoms)), unbonded)


def _atoms(look: Look, links: _Links, labels: list[Spelling]) -> list[Atom]:
    sure = (look.presence * look.charges.max(1) * links.unbonded).tolist()
    atoms = []
    for at, label, sign, confidence in zip(look.atoms.tolist(), labels, look.charges.argmax(1), sure, strict=True):
        atom = Atom(at.real, at.imag, label.text, CHARGES[sign], label.box, label.confidence * confidence)
        atoms.append(replace(atom, label=f"{atom.label}·", charge=0) if atom.charge == RADICAL else atom)
    bonded_boxes = [atom.box for atom, valence in zip(atoms, links.valences, strict=True) if atom.box and valence]
    for index in np.flatnonzero(links.valences == 0):
        if any(box.contains((atoms[index].x, atoms[index].y)) for box in bonded_boxes):
            atoms[index] = Atom(atoms[index].x, atoms[index].y)  # only a letter of its neighbour's label
    return atoms


def decode(look: Look, lettering: Lettering, picture: Box) -> Drawing:
    """Everything that was seen, stray words and fragments too. `picture` is the edge of what was given."""
    links, blots = _links(look), lettering.blots
    bonded = np.array([(bond.begin, bond.end) for bond in links.bonds], int).reshape(-1, 2)
    ends = look.atoms[bonded]
    on_bonds = blots.on((ends @ ((0.4, 0.5, 0.6), (0.6, 0.5, 0.4))).ravel(), 0.04 * look.bond)
    atoms = _atoms(look, links, spell(look, bonded, links.valences, on_bonds, lettering))
    second_lines = blots.near(ends.mean(1), 0.36 * look.bond)
    signs = blots.near(look.atoms[look.charges.argmax(1) > 0], 0.75 * look.bond) & (blots.widths > 0.8 * blots.heights)
    labels = [blots.within(atom.box) for atom in atoms if atom.box]
    free = ~np.logical_or.reduce([on_bonds, second_lines, signs, *labels])
    for index in np.flatnonzero(blots.pointed_at(look.atoms, free, look.bond) & (links.valences > 0)):
        atoms[index] = replace(atoms[index], confidence=atoms[index].confidence * MISSED_BOND)
    beside.drop_unprinted_signs(atoms, ~on_bonds, blots, look.bond)
    atoms += beside.loose_words(free, lettering, look.bond)
    loose = [*np.flatnonzero(links.valences == 0).tolist(), *range(len(look.atoms), len(atoms))]
    beside.return_signs(atoms, loose, look.bond)
    beside.drop_cut_off_signs(atoms, blots, picture, look.bond)
    bonds = tuple(beside.counted(bond, look, lettering) for bond in links.bonds)
    return beside.with_stacked_counts(Drawing(tuple(atoms), bonds))


def as_formula(lettering: Lettering, box: Box) -> Drawing:
    """The whole picture as one line of text, such as `TMS-N3`, if that spells a molecule."""
    for line in lettering.read([box])[box][:3]:
        for text in (line.text.replace("CI", "Cl"), re.sub(r"(?<=[A-Za-z0-9)]{2})-(?=[A-Z])", "", line.text)):
            # The line reader finds a few letters in anything, so they must account for the picture's marks.
            if 1 < len(text) >= len(lettering.blots.boxes) / 2 - 1 and is_known(text, 0):
                return Drawing((Atom(*box.centre, text, box=box, confidence=line.confidence),))
    return Drawing()
