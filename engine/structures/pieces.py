"""Which atoms hang together. SciPy has this, but takes as long to import as ten pictures take to read."""


class Pieces:
    def __init__(self, count: int) -> None:
        self._parents = list(range(count))

    def _root(self, atom: int) -> int:
        parents = self._parents
        while parents[atom] != atom:
            parents[atom] = atom = parents[parents[atom]]
        return atom

    def join(self, one: int, other: int) -> bool:
        """Whether they were apart."""
        one, other = self._root(one), self._root(other)
        self._parents[max(one, other)] = min(one, other)
        return one != other

    def largest_first(self) -> list[list[int]]:
        pieces: dict[int, list[int]] = {}
        for atom in range(len(self._parents)):
            pieces.setdefault(self._root(atom), []).append(atom)
        return sorted(pieces.values(), key=len, reverse=True)
