"""How much of a scaffold two molecules share, which settles what the layout leaves in doubt."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import product, starmap

from rdkit import Chem, rdBase
from rdkit.Chem import rdFingerprintGenerator

from rxnlens.engine.document import Item

RELATED = 0.5


def kinship(ones: Iterable[Item], others: Iterable[Item]) -> float | None:
    """The share of the smaller molecule's short paths that the other has too, for the closest pair; None if unread."""
    return max(starmap(_shared, product(_read(ones), _read(others))), default=None)


def coverage(sources: Iterable[Item], made: Iterable[Item]) -> float | None:
    """The share of the short paths of all that is made which the sources have between them; None if unread."""
    return _covered(_read(sources), _read(made))


def size(items: Iterable[Item]) -> int:
    """In the same short paths; 0 if unread."""
    return sum(_paths_of(smiles).total() for smiles in _read(items))


def _read(items: Iterable[Item]) -> tuple[str, ...]:
    return tuple(item.structure.smiles for item in items if item.structure and _paths_of(item.structure.smiles))


@lru_cache(maxsize=1024)
def _shared(one: str, other: str) -> float:
    ours, theirs = _paths_of(one), _paths_of(other)
    return (ours & theirs).total() / max(min(ours.total(), theirs.total()), 12)


@lru_cache(maxsize=1024)
def _covered(sources: tuple[str, ...], made: tuple[str, ...]) -> float | None:
    have, need = (sum(map(_paths_of, side), Counter()) for side in (sources, made))
    return (have & need).total() / need.total() if have and need else None


@lru_cache(maxsize=1024)
def _paths_of(smiles: str) -> Counter[int]:
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(smiles)
    if mol is None:
        return Counter()
    generator = rdFingerprintGenerator.GetRDKitFPGenerator(minPath=2, maxPath=3, numBitsPerFeature=1)
    return Counter(generator.GetSparseCountFingerprint(mol).GetNonzeroElements())
