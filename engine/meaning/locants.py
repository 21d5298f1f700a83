"""Which ring atoms a legend's `4-Cl` or `5,7-Me2` means."""

from collections.abc import Iterator

from rdkit import Chem

Numbering = tuple[tuple[int, ...], dict[int, int]]  # how likely it is, greater first; and each locant's atom


def ring_positions(mol: Chem.Mol, host: int, locants: list[int]) -> list[list[int]]:
    """The atoms for the locants in each numbering that fits and differs, the likeliest first.

    `host` is the ring atom that carries the generic group.
    """
    rings = mol.GetRingInfo().AtomRings()
    ring = min((ring for ring in rings if host in ring), key=len)
    fused = [other for other in rings if other != ring and len(set(other) & set(ring)) == 2]
    numberings = sorted(
        _fused(mol, ring, fused[0]) if fused else _simple(mol, ring, host), key=lambda n: n[0], reverse=True
    )
    fitting = [
        (rank, [atoms[locant] for locant in locants])
        for rank, atoms in numberings
        if all(locant in atoms and _is_free(mol.GetAtomWithIdx(atoms[locant]), host) for locant in locants)
    ]
    classes = _symmetry_classes(mol, host)
    distinct: dict[tuple[int, ...], list[int]] = {}
    for rank, atoms in fitting:
        if rank[0] == fitting[0][0][0]:
            distinct.setdefault(tuple(classes[atom] for atom in atoms), atoms)
    return list(distinct.values())


def _is_free(atom: Chem.Atom, host: int) -> bool:
    return atom.GetIdx() == host or atom.GetTotalNumHs() > 0


def _symmetry_classes(mol: Chem.Mol, host: int) -> list[int]:
    """As if the generic group were a hydrogen."""
    mol = Chem.RWMol(mol)
    for other in mol.GetAtomWithIdx(host).GetNeighbors():
        if not other.GetAtomicNum() and other.GetDegree() == 1:
            mol.RemoveBond(host, other.GetIdx())
            break
    Chem.SanitizeMol(mol, catchErrors=True)
    return list(Chem.CanonicalRankAtoms(mol, breakTies=False, includeChirality=False))


def walks(ring: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Round the ring from each atom, both ways."""
    for order in (ring, ring[::-1]):
        yield from (order[start:] + order[:start] for start in range(len(ring)))


def _seniority(atom: Chem.Atom) -> int:
    """Of an atom for the locant 1: O, S, N, another heteroatom, a carbonyl's carbon."""
    is_carbonyl = any(b.GetBondTypeAsDouble() == 2 and not b.IsInRing() for b in atom.GetBonds())
    return {8: 5, 16: 4, 7: 3, 6: int(is_carbonyl)}.get(atom.GetAtomicNum(), 2)


def _simple(mol: Chem.Mol, ring: tuple[int, ...], host: int) -> Iterator[Numbering]:
    def weight(index: int) -> int:
        others = [other for other in mol.GetAtomWithIdx(index).GetNeighbors() if other.GetIdx() not in ring]
        fixed = [other for other in others if other.GetAtomicNum() or other.GetDegree() > 1 or index != host]
        return max((other.GetDegree() for other in fixed), default=0)

    for walk in walks(ring):
        first = _seniority(mol.GetAtomWithIdx(walk[0]))
        if first or weight(walk[0]):
            # With a second substituent, the lower locant goes to it.
            closeness = -min((place for place in range(1, len(walk)) if weight(walk[place])), default=0)
            yield (100 * first + closeness, weight(walk[0])), dict(enumerate(walk, start=1))


def _fused(mol: Chem.Mol, ring: tuple[int, ...], other: tuple[int, ...]) -> Iterator[Numbering]:
    """The benzene ring of an indole is 4 to 7, and that of a quinoline 5 to 8, counted away from position 1."""
    for walk in walks(other):
        if walk[-1] in ring and walk[-2] in ring:
            far = next(each for each in walks(ring) if each[-2:] == (walk[-1], walk[-2]))[:-2]
            seniority = [_seniority(mol.GetAtomWithIdx(index)) for index in walk[:-2]]
            degree = [mol.GetAtomWithIdx(index).GetDegree() for index in walk[:-2]]
            # A heteroatom takes the lowest locant that it can, and only then a carbonyl group or a substituent.
            hetero = [rank if rank > 1 else 0 for rank in seniority]
            score = sum(
                digit * 6**-place for place, digit in enumerate([*hetero, *seniority, *degree], start=-3 * len(walk))
            )
            yield (int(score),), dict(enumerate(far, start=len(other) - 1))
