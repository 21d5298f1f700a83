"""How much of a scaffold two molecules share, which settles what the layout leaves in doubt."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from rdkit import Chem, rdBase
from rdkit.Chem import rdFingerprintGenerator

from rxnlens.engine.document import Item

RELATED = 0.5


def kinship(ones: Iterable[Item], others: Iterable[Item]) -> float | None:
    """The share of the smaller molecule's short paths that the other has too, for the closest pair; None if unread."""
    left, right = ([paths for item in side if (paths := _paths(item))] for side in (ones, others))
    shares = [(one & other).total() / max(min(one.total(), other.total()), 12) for one in left for other in right]
    return max(shares, default=None)


def coverage(sources: Iterable[Item], made: Iterable[Item]) -> float | None:
    """The share of the short paths of all that is made which the sources have between them; None if unread."""
    have, need = (sum(map(_paths, side), Counter()) for side in (sources, made))
    return (have & need).total() / need.total() if have and need else None


def size(items: Iterable[Item]) -> int:
    """In the same short paths; 0 if unread."""
    return sum(_paths(item).total() for item in items)


def _paths(item: Item) -> Counter[int]:
    return _paths_of(item.structure.smiles) if item.structure else Counter()


@lru_cache(maxsize=1024)
def _paths_of(smiles: str) -> Counter[int]:
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(smiles)
    if mol is None:
        return Counter()
    generator = rdFingerprintGenerator.GetRDKitFPGenerator(minPath=2, maxPath=3, numBitsPerFeature=1)
    return Counter(generator.GetSparseCountFingerprint(mol).GetNonzeroElements())
