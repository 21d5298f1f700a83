"""The table of abbreviations, under every spelling that is printed."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum
from functools import cache
from typing import NamedTuple

from rdkit import Chem

from rxnlens.engine.chemistry import lists
from rxnlens.engine.chemistry.fragment import from_smiles
from rxnlens.engine.errors import InputError

_LONG_PREFIXES = {"t": ("tert",), "s": ("sec",), "i": ("iso",), "c": ("cyclo", "cy"), "neo": ()}
_ELEMENT = re.compile(r"(Cl|Br|Se|[BCFHKNOPS])(\d*)")


class Side(Enum):
    """Where a group has its bond."""

    LEFT = "left"
    RIGHT = "right"
    EITHER = "either"


class Group(NamedTuple):
    smiles: str
    side: Side = Side.EITHER


def check_group(mol: Chem.Mol) -> str:
    stars = [atom for atom in mol.GetAtoms() if not atom.GetAtomicNum()]
    if len(stars) not in (1, 2):
        return "mark where the group is attached with one *, or two for a link in a chain"
    for star in stars:
        bonds = star.GetBonds()
        if len(bonds) != 1 or bonds[0].GetBondTypeAsDouble() != 1 or not star.GetNeighbors()[0].GetAtomicNum():
            return "each * needs exactly one single bond, to an atom"
    return ""


@cache
def user_groups() -> tuple[list[lists.Entry], list[InputError]]:
    return lists.users("groups", check_group)


@cache
def table() -> dict[str, tuple[Group, ...]]:
    """A label has two meanings only if it is a formula that differs by side, as `NC`."""
    found: dict[str, tuple[Group, ...]] = {}
    for entries in (lists.shipped("groups"), user_groups()[0]):
        printed: dict[str, tuple[Group, ...]] = {}
        for label, smiles, _ in entries:
            for spelling in _spellings(label):
                found[spelling] = (Group(smiles),)
            for spelling, group in _by_side(label.replace(" ", ""), smiles):
                printed[spelling] = tuple(dict.fromkeys((*printed.get(spelling, ()), group)))
        found |= printed
    return found


@cache
def longest() -> int:
    return max(map(len, table()))


def _spellings(label: str) -> Iterator[str]:
    prefix, stem = re.fullmatch(r"(?:([a-z]|neo|[\d,]+|[αβ])-)?(.*)", label, re.DOTALL).groups("")  # type: ignore[union-attr]
    for word in {stem, stem.capitalize()} if stem.islower() else {stem}:
        yield f"{prefix}-{word}" if prefix else word
        if prefix.isalpha():
            for start in (prefix, *_LONG_PREFIXES.get(prefix, ())):
                yield from (f"{start}-{word}", start + word)
            yield f"{word}-{prefix}"
            if word in ("Bu", "Pr", "Am"):
                yield word + prefix


def _by_side(label: str, smiles: str) -> Iterator[tuple[str, Group]]:
    """A formula has its bond at one end, and is printed backwards for the other; an abbreviation is not."""
    elements = _ELEMENT.findall(label)
    if len(elements) > 1 and "".join(map("".join, elements)) == label:
        group = from_smiles(smiles)
        written = Counter(symbol for symbol, count in elements for _ in range(int(count or 1)))
        held = Counter(symbol for part in group.parts for symbol in (part.symbol, *"H" * part.hydrogens))
        if written == held and len(group.anchors) == 1:
            backwards = "".join(map("".join, reversed(elements)))
            if elements[0][0] != group.parts[group.anchors[0]].symbol:
                label, backwards = backwards, label
            # C6H5 is printed so on either side.
            yield label, Group(smiles, Side.EITHER if elements[0][1] == "6" else Side.LEFT)
            yield backwards, Group(smiles, Side.RIGHT)
            return
    yield label, Group(smiles)
