"""The two ring notations that are not bonds: a circle, and a bond that ends inside."""

from collections.abc import Iterator
from itertools import combinations, islice

from rdkit import Chem

from rxnlens.engine.chemistry.elements import GENERIC, METALS, valences
from rxnlens.engine.chemistry.fragment import DATIVE, Link, bond_sums, to_rdkit
from rxnlens.engine.chemistry.graph import Graph
from rxnlens.engine.drawing import BondKind

_MOST_TRIES = 300


def place_substituents(graph: Graph) -> None:
    """Moves each bond that ends inside a ring to the free atom nearest to where it enters."""
    rings = [list(ring) for ring in Chem.GetSymmSSSR(to_rdkit(graph.parts, graph.links))]
    for marker in graph.in_ring:
        near = graph.neighbours()
        inside = graph.positions[marker]
        ring = min(rings, key=lambda ring: abs(sum(graph.positions[a] for a in ring) / len(ring) - inside), default=[])
        for outer, link in near[marker]:
            entry = _entry(graph, ring, inside, graph.positions[outer])
            sums = bond_sums(graph.parts, graph.links)
            is_metal = graph.parts[outer].symbol in METALS
            free = [a for a in ring if (is_metal or _is_free(graph, a, sums[a], near[a])) and a != outer]
            free = [a for a in free if all(other != outer for other, _ in graph.neighbours()[a])]
            if not free:
                graph.note(marker, "A bond ends inside a ring that has no free position.")
                continue
            site = min(free, key=lambda a: (graph.parts[a].symbol != "C", abs(graph.positions[a] - entry)))
            graph.links[link] = Link(site, outer, DATIVE if is_metal else graph.links[link].order)
            graph.note(marker, "This bond may meet the ring at any position; one is shown.")
    graph.remove_lone([marker for marker in graph.in_ring if not graph.neighbours()[marker]])


def _entry(graph: Graph, ring: list[int], inside: complex, outside: complex) -> complex:
    """About where the line from the inside to the outside crosses the ring."""
    steps = [inside + (outside - inside) * tenth / 10 for tenth in range(11)]
    return min(steps, key=lambda point: min((abs(graph.positions[a] - point) for a in ring), default=0))


def _is_free(graph: Graph, atom: int, used: int, near: list[tuple[int, int]]) -> bool:
    part = graph.parts[atom]
    has_circle = any(graph.kind(link) is BondKind.AROMATIC for _, link in near)
    return used + has_circle < (valences(part.symbol, part.charge) or (0,))[0]


def fill_circles(graph: Graph) -> None:
    """Gives the rings drawn with a circle their double bonds."""
    sums = bond_sums(graph.parts, graph.links)
    near = {
        atom: {other: link for other, link in links if graph.kind(link) is BondKind.AROMATIC}
        for atom, links in enumerate(graph.neighbours())
    }
    waiting = {atom for atom, others in near.items() if others}
    while waiting:
        system = [min(waiting)]
        for atom in system:
            system += [other for other in near[atom] if other not in system]
        waiting -= set(system)
        _fill_system(graph, system, near, sums)


def _fill_system(graph: Graph, system: list[int], near: dict[int, dict[int, int]], sums: list[int]) -> None:
    def has_room(atom: int) -> bool:
        part = graph.parts[atom]
        return sums[atom] < (valences(part.symbol, part.charge) or (4,))[0]

    able = {atom for atom in system if has_room(atom)}
    for members in islice(_choices(graph, system, able, sums), _MOST_TRIES):
        if (pairs := _matching(members, near, [20 * len(members)])) is not None:
            for begin, end in pairs:
                graph.set_order(near[begin][end], 2)
            for atom in sorted(able - members):
                if graph.parts[atom].symbol == "C":
                    graph.note(atom, "The ring with a circle cannot have alternating double bonds.")
            return
    graph.note(system[0], "The ring with a circle cannot have alternating double bonds.")


def _choices(graph: Graph, system: list[int], able: set[int], sums: list[int]) -> Iterator[set[int]]:
    """The sets of atoms that may carry a double bond, the likeliest first."""
    yield able
    may_rest = sorted(atom for atom in able if graph.parts[atom].symbol in ("N", "P", GENERIC))
    yield from (able - {atom} for atom in may_rest)
    # Pyridinium, N-oxides and pyrylium, whose sign is not drawn or was not seen.
    for symbol, used in (("N", 3), ("O", 2), ("S", 2)):
        yield from (able | {atom} for atom in system if graph.parts[atom].symbol == symbol and sums[atom] == used)
    for count in (2, 3):
        yield from (able - set(atoms) for atoms in islice(combinations(may_rest, count), _MOST_TRIES // 3))
    yield from (able - {atom} for atom in sorted(able))


def _matching(members: set[int], near: dict[int, dict[int, int]], budget: list[int]) -> list[tuple[int, int]] | None:
    if not members:
        return []
    budget[0] -= 1
    if len(members) % 2 or budget[0] < 0:
        return None
    atom = min(members, key=lambda atom: (len(members & near[atom].keys()), atom))
    for other in sorted(members & near[atom].keys()):
        if (rest := _matching(members - {atom, other}, near, budget)) is not None:
            return [(atom, other), *rest]
    return None
