"""Finding functional groups, rings and larger motifs by the patterns in groups.tsv.

A pattern's atoms that carry a map number are only its surroundings. Within a family, a match that lies inside another
is left out, so a carbamate is not also an ester and an amide; of two with the same atoms, the earlier line wins.
"""

import csv
from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files

from rdkit import Chem

_SHORTHANDS = {
    "R": "[#6,#0:1]",  # carbon, or a generic group
    "Al": "[CX4:1]",
    "acyl": "$([#6][#6,#0]),H1",  # of an acid, as opposed to a carbonate or a urea
    "CO": "[CX3;$(C[#6,#0]),H1]",
    "SO": "[#16X3;$(*=O),$([+][O-])]",
    "amine": "+0;!D0;!$(N~[!#6;!#0]);!$(N[#6]=,#[#7,#8,#16])",
}


class Family(StrEnum):
    FUNCTION = "function"
    RING = "ring"
    MOTIF = "motif"  # several groups that act as one, or a protecting group


@dataclass(frozen=True)
class Pattern:
    family: Family
    name: str
    query: Chem.Mol
    own_atoms: tuple[int, ...]
    example: str


@dataclass(frozen=True)
class Group:
    name: str
    family: Family
    places: tuple[tuple[int, ...], ...]  # the atoms of each occurrence

    @property
    def title(self) -> str:
        return tallied({self.name: len(self.places)})


def tallied(counts: dict[str, int]) -> str:
    return ", ".join(name + f" (×{count})" * (count > 1) for name, count in counts.items())


@cache
def patterns() -> tuple[Pattern, ...]:
    found = []
    for row in csv.DictReader((files(__package__) / "groups.tsv").read_text("utf-8").splitlines(), delimiter="\t"):
        query = Chem.MolFromSmarts(row["smarts"].format(**_SHORTHANDS))
        own = tuple(atom.GetIdx() for atom in query.GetAtoms() if not atom.GetAtomMapNum())
        found.append(Pattern(Family(row["family"]), row["name"], query, own, row["example"]))
    return tuple(found)


def find_groups(mol: Chem.Mol) -> tuple[Group, ...]:
    """In the table's order."""
    claims: dict[tuple[Family, frozenset[int]], Pattern] = {}
    for pattern in patterns():
        for match in mol.GetSubstructMatches(pattern.query, uniquify=False, maxMatches=100_000):
            claims.setdefault((pattern.family, frozenset(match[n] for n in pattern.own_atoms)), pattern)
    holding = defaultdict(list)
    for family, atoms in claims:
        for atom in atoms:
            holding[family, atom].append(atoms)
    places = defaultdict(list)
    for (family, atoms), pattern in claims.items():
        if not any(atoms < other for other in holding[family, min(atoms)]):
            places[pattern.name, family].append(tuple(sorted(atoms)))
    return tuple(Group(name, family, tuple(sorted(found))) for (name, family), found in places.items())
