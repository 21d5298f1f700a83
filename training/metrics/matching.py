"""What the metrics share: when two molecules are the same, and how answers are paired with labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import numpy as np
from rdkit import Chem, rdBase
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

T = TypeVar("T")
Scores = dict[str, float]


def share(part: int, whole: int) -> float:
    """In per cent."""
    return round(100 * part / whole, 1) if whole else 0.0


@dataclass
class Tally:
    right: int = 0
    found: int = 0
    true: int = 0

    def count(self, found: Sequence[T], true: Sequence[T], agree: Callable[[T, T], bool]) -> None:
        self.right += matched(found, true, agree)
        self.found += len(found)
        self.true += len(true)

    @property
    def precision(self) -> float:
        return share(self.right, self.found)

    @property
    def recall(self) -> float:
        return share(self.right, self.true)

    @property
    def f1(self) -> float:
        return share(2 * self.right, self.found + self.true)


def matched(found: Sequence[T], true: Sequence[T], agree: Callable[[T, T], bool]) -> int:
    """How many answers can be paired with a label that they agree with, each label being used once."""
    agreements = np.array([[agree(answer, label) for label in true] for answer in found], dtype=bool)
    if agreements.sum() < 2:
        return int(agreements.sum())
    return int((maximum_bipartite_matching(csr_array(agreements)) >= 0).sum())


@lru_cache(maxsize=4096)
def molecule_key(smiles: str, *, stereo: bool = False) -> str:
    """Equal for the same molecule, and empty for none. InChI ignores tautomerism, but cannot hold a generic group."""
    with rdBase.BlockLogs():
        molecule = Chem.MolFromSmiles(smiles)
        if molecule is None or not smiles:
            return ""
        if not stereo:
            Chem.RemoveStereochemistry(molecule)
        is_generic = False
        for atom in molecule.GetAtoms():
            if atom.GetAtomicNum() == 0:
                is_generic = True
                atom.SetAtomMapNum(0)
                atom.SetIsotope(0)
        inchi = "" if is_generic else Chem.MolToInchi(molecule)
        return inchi or Chem.CanonSmiles(Chem.MolToSmiles(molecule))
