"""Settling valences as a chemist does on reading: the charges that go without saying, and bonds to metals."""

from rxnlens.engine.chemistry.elements import (
    ALKALI_METALS,
    GENERIC,
    HALOGENS,
    METALS,
    implied_charge,
    valences,
)
from rxnlens.engine.chemistry.fragment import DATIVE, Link, Part, bond_sums
from rxnlens.engine.chemistry.graph import Graph
from rxnlens.engine.drawing import BondKind

_ACCEPTORS = METALS | {"Al", "Sn"}
_NAMES = {"C": "Carbon", "N": "Nitrogen", "O": "Oxygen", "H": "Hydrogen", "S": "Sulfur", "P": "Phosphorus"}


def settle_partial_bonds(graph: Graph) -> None:
    """Arrows, broken lines, and bonds from a full atom to a metal."""
    near = graph.neighbours()
    sums = bond_sums(graph.parts, graph.links)
    doomed = set()
    for index, (begin, end, order) in enumerate(graph.links):
        kind = graph.kind(index)
        if order != 1:
            continue
        if _is_acceptor(graph.parts[begin]) and not _is_acceptor(graph.parts[end]):
            begin, end = end, begin
        donor, acceptor = graph.parts[begin], graph.parts[end]
        overfull = [atom for atom in (begin, end) if _is_overfull(graph.parts[atom], sums[atom])]
        if acceptor.symbol in ALKALI_METALS and donor.symbol in {"O", "S"} | HALOGENS and not overfull and not kind:
            graph.change(begin, charge=donor.charge - 1)
            graph.change(end, charge=1)
            doomed.add(index)
        elif _is_acceptor(acceptor) and (begin in overfull or kind is BondKind.DATIVE) and donor.symbol != "H":
            graph.links[index] = Link(begin, end, DATIVE)
        elif kind is BondKind.DASHED and overfull:
            if "H" not in (donor.symbol, acceptor.symbol) and not (donor.hydrogens or acceptor.hydrogens):
                graph.note(begin, "A broken line was taken for a partial bond, and left out.")
            doomed.add(index)
        else:
            if kind is BondKind.DATIVE and acceptor == Part("O") and len(near[end]) == 1:
                graph.set_order(index, 2)
            continue
        sums[begin] -= 1
        sums[end] -= 1
    if doomed:
        graph.cut(doomed)


def _is_acceptor(part: Part) -> bool:
    return part.symbol in _ACCEPTORS or part.name in ("M", "[M]")


def _is_overfull(part: Part, used: int) -> bool:
    allowed = valences(part.symbol, part.charge)
    return bool(allowed) and used > allowed[0] and used not in allowed


def settle_charges(graph: Graph) -> None:
    sums = bond_sums(graph.parts, graph.links)
    unusual = [
        atom
        for atom, (part, used) in enumerate(zip(graph.parts, sums, strict=True))
        if part.charge or _is_overfull(part, used)
    ]
    if not unusual:
        return
    near = graph.neighbours()
    implied = []
    for atom in unusual:
        part = graph.parts[atom]
        ends = [(other, link) for other, link in near[atom] if len(near[other]) == 1]
        if part.symbol == "N" and sums[atom] == 5:
            sums[atom] -= _separate_charges(graph, atom, ends)
        if not part.charge and (charge := implied_charge(part.symbol, sums[atom])):
            graph.change(atom, charge=charge)
            implied.append(atom)
        is_onium = graph.parts[atom].charge == 1 and sums[atom] == (valences(part.symbol, 1) or (0,))[0]
        if is_onium and all(graph.parts[other].charge >= 0 for other, _ in near[atom]):
            _charge_partner(graph, atom, ends)
    if implied and sum(part.charge for part in graph.parts):
        for atom in implied:
            if all(graph.parts[other].charge * graph.parts[atom].charge >= 0 for other, _ in near[atom]):
                graph.note(atom, f"{_name(graph.parts[atom])} has an extra bond but no sign; a charge was added.")
    _drop_extra_bonds(graph)


def _separate_charges(graph: Graph, atom: int, ends: list[tuple[int, int]]) -> bool:
    """N(=O)=O and N=N≡N."""
    for other, link in reversed(ends):
        part, order = graph.parts[other], graph.links[link].order
        if (part.symbol, order) in (("O", 2), ("N", 3)) and not part.charge:
            graph.set_order(link, order - 1)
            graph.change(other, charge=-1)
            return True
    return False


def _charge_partner(graph: Graph, atom: int, ends: list[tuple[int, int]]) -> None:
    """The bare end of an N-oxide, an azide or an isocyanide carries the other sign, not a hydrogen."""
    for other, link in ends:
        part = graph.parts[other]
        is_end = (part.symbol, graph.links[link].order) in (("O", 1), ("N", 2), ("C", 3))
        if is_end and part == Part(part.symbol) and graph.parts[atom].symbol != "C":
            graph.change(other, charge=-1)
            return


def _drop_extra_bonds(graph: Graph) -> None:
    """Leaves the nearest legal molecule, by lowering the least certain bonds of an atom that has too many."""
    sums = bond_sums(graph.parts, graph.links)
    near = graph.neighbours()
    doomed: set[int] = set()
    for atom, part in enumerate(graph.parts):
        allowed = valences(part.symbol, part.charge)
        if not allowed or part.symbol == GENERIC:
            continue
        is_bare_halogen = part.symbol in ("Cl", "Br") and not part.charge
        most = 1 if is_bare_halogen and all(graph.parts[o].symbol != "O" for o, _ in near[atom]) else allowed[-1]
        most = 5 if part == Part("I") else most
        if sums[atom] <= most:
            continue
        if part.charge and sums[atom] in valences(part.symbol):
            graph.note(atom, f"{_name(part)} cannot carry the sign read beside it, which was left out.")
            graph.change(atom, charge=0)
            continue
        graph.note(atom, f"{_name(part)} has {sums[atom]} bonds; the least certain was left out.")
        while sums[atom] > most:
            links = [link for _, link in near[atom] if link in graph.drawn and link not in doomed]
            links = [link for link in links if graph.links[link].order]
            if not links:
                break
            link = min(links, key=lambda link: (graph.drawn[link].confidence, -graph.links[link].order))
            begin, end, order = graph.links[link]
            graph.set_order(link, order - 1)
            doomed |= {link} if order == 1 else set()
            sums[begin] -= 1
            sums[end] -= 1
    if doomed:
        graph.cut(doomed)


def _name(part: Part) -> str:
    return _NAMES.get(part.symbol, part.symbol)
