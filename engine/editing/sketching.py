"""Corrections to a molecule's drawing."""

from dataclasses import replace
from statistics import median

from rxnlens.engine.drawing import Atom, Bond, BondKind, Drawing
from rxnlens.engine.geometry import Point

_POINTED = BondKind.WEDGE, BondKind.HASH
_NEXT_ORDER = {BondKind.SINGLE: BondKind.DOUBLE, BondKind.DOUBLE: BondKind.TRIPLE}


def bond_length(drawing: Drawing, default: float) -> float:
    return median(drawing.lengths() or [0]) or default


def ends(drawing: Drawing, bond: Bond) -> tuple[Point, Point]:
    begin, end = drawing.atoms[bond.begin], drawing.atoms[bond.end]
    return (begin.x, begin.y), (end.x, end.y)


def places_of(drawing: Drawing, index: int) -> list[int]:
    """The atoms that share this one's printed label, from the left: a chain has one wherever a bond meets it."""
    chosen = drawing.atoms[index]
    if not (chosen.label and chosen.box):
        return [index]
    same = [place for place, atom in enumerate(drawing.atoms) if (atom.label, atom.box) == (chosen.label, chosen.box)]
    return sorted(same, key=lambda place: drawing.atoms[place].x)


def set_label(drawing: Drawing, index: int, label: str) -> Drawing:
    """The label states the charge too, and changes at all its places.

    Two labels that touch are read as one chain, such as `OTBSOH`. Typing either end of it parts them.
    """
    old, places = drawing.atoms[index].label, places_of(drawing, index)
    labels = dict.fromkeys(places, label)
    if len(places) == 2 and 0 < len(label) < len(old):
        if old.startswith(label) and not (old.endswith(label) and index == places[1]):
            labels[places[1]] = old.removeprefix(label)
        elif old.endswith(label):
            labels[places[0]] = old.removesuffix(label)
    is_parted = len(set(labels.values())) > 1
    atoms = list(drawing.atoms)
    for place, text in labels.items():
        box = None if is_parted else atoms[place].box
        atoms[place] = replace(atoms[place], label="" if text == "C" else text, charge=0, box=box, confidence=1.0)
    return replace(drawing, atoms=tuple(atoms))


def set_charge(drawing: Drawing, index: int, charge: int) -> Drawing:
    atom = drawing.atoms[index]
    changed = replace(atom, label=atom.label.rstrip("+-−"), charge=charge, confidence=1.0)
    return replace(drawing, atoms=(*drawing.atoms[:index], changed, *drawing.atoms[index + 1 :]))


def set_bond(drawing: Drawing, index: int, kind: BondKind, *, turn: bool = False) -> Drawing:
    """A new wedge or hash is narrow at the atom with more bonds, which is the one that can be a stereocentre."""
    old = drawing.bonds[index]
    if kind in _POINTED and old.kind not in _POINTED:
        met = [end for bond in drawing.bonds for end in (bond.begin, bond.end)]
        turn = met.count(old.end) > met.count(old.begin)
    bond = Bond(old.end, old.begin, kind) if turn else Bond(old.begin, old.end, kind)
    return replace(drawing, bonds=(*drawing.bonds[:index], bond, *drawing.bonds[index + 1 :]))


def cycle_order(drawing: Drawing, index: int) -> Drawing:
    return set_bond(drawing, index, _NEXT_ORDER.get(drawing.bonds[index].kind, BondKind.SINGLE))


def cycle_wedge(drawing: Drawing, index: int) -> Drawing:
    """Wedge, hash, and then the same from the other end."""
    kind = drawing.bonds[index].kind
    if kind is BondKind.WEDGE:
        return set_bond(drawing, index, BondKind.HASH)
    return set_bond(drawing, index, BondKind.WEDGE, turn=kind is BondKind.HASH)


def add_bond(drawing: Drawing, begin: int | Point, end: int | Point) -> Drawing:
    """Joins two atoms; a point becomes a new carbon. Atoms that are joined already get the next bond order."""
    atoms = list(drawing.atoms)
    pair = []
    for place in (begin, end):
        if not isinstance(place, int):
            atoms.append(Atom(*place))
        pair.append(place if isinstance(place, int) else len(atoms) - 1)
    if pair[0] == pair[1]:
        return drawing
    for index, bond in enumerate(drawing.bonds):
        if {bond.begin, bond.end} == set(pair):
            return cycle_order(drawing, index)
    return Drawing(tuple(atoms), (*drawing.bonds, Bond(pair[0], pair[1])))


def add_atom(drawing: Drawing, place: Point, label: str) -> Drawing:
    return replace(drawing, atoms=(*drawing.atoms, Atom(*place, label)))


def delete_atom(drawing: Drawing, index: int) -> Drawing:
    return _without(drawing, {index}, [bond for bond in drawing.bonds if index in (bond.begin, bond.end)])


def delete_bond(drawing: Drawing, index: int) -> Drawing:
    return _without(drawing, set(), [drawing.bonds[index]])


def _without(drawing: Drawing, atoms: set[int], bonds: list[Bond]) -> Drawing:
    """A corner that loses its last bond goes too: nobody would see the methane that it had become."""
    kept = [bond for bond in drawing.bonds if bond not in bonds]
    loosened = {end for bond in bonds for end in (bond.begin, bond.end) if not drawing.atoms[end].label}
    gone = atoms | (loosened - {end for bond in kept for end in (bond.begin, bond.end)})
    return Drawing(drawing.atoms, tuple(kept)).only([i for i in range(len(drawing.atoms)) if i not in gone])


def difference(drawing: Drawing, other: Drawing) -> str:
    """What `other` reads differently, in a few words."""
    if len(drawing.atoms) != len(other.atoms):
        more = len(other.atoms) - len(drawing.atoms)
        return f"{abs(more)} atom{'s' * (abs(more) > 1)} {'more' if more > 0 else 'fewer'}"
    words = [
        f"{printed(theirs) or 'C'} for {printed(ours) or 'C'}"
        for ours, theirs in zip(drawing.atoms, other.atoms, strict=True)
        if printed(ours) != printed(theirs)
    ]
    our_bonds, their_bonds = ({frozenset((b.begin, b.end)): b.kind for b in each.bonds} for each in (drawing, other))
    words += [
        f"{their_bonds.get(pair, 'no bond')} for {our_bonds.get(pair, 'no bond')}"
        for pair in our_bonds | their_bonds
        if our_bonds.get(pair) != their_bonds.get(pair)
    ]
    return ", ".join(words) if 0 < len(words) < 3 else "another reading"


def printed(atom: Atom) -> str:
    """The label with its charge."""
    if not atom.charge or atom.label.endswith(("+", "-", "−")):
        return atom.label
    return atom.label + ("+" if atom.charge > 0 else "−") * abs(atom.charge)
