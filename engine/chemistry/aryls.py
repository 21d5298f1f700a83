"""Substituted rings written with locants: `4-MeOC6H4`, `3,5-(CF3)2C6H3`, `C6H4-p-Cl`, `5-Me-2-furyl`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from rxnlens.engine.chemistry.fragment import Fragment, Joiner, Link, from_smiles

Substituent = Callable[[str], Fragment | None]
Placed = tuple[tuple[int, Fragment], ...]  # a locant and its group

# A core's SMILES, and the locant of each of its atoms in the order written.
_PHENYL = ("*c1ccccc1", "123456")
_CORES = {
    **dict.fromkeys(("C6H4", "C6H3", "C6H2", "C6H", "H4C6", "H3C6", "H2C6", "Ph", "phenyl", "Phenyl"), _PHENYL),
    **dict.fromkeys(("Bn", "benzyl"), ("*Cc1ccccc1", ".123456")),
    **dict.fromkeys(("Bz", "benzoyl"), ("*C(=O)c1ccccc1", "..123456")),
    **dict.fromkeys(("2-furyl", "2-Furyl"), ("*c1ccco1", "2345.")),
    **dict.fromkeys(("2-thienyl", "2-Thienyl"), ("*c1cccs1", "2345.")),
    **dict.fromkeys(("2-pyridyl", "2-Py"), ("*c1ccccn1", "23456.")),
    **dict.fromkeys(("3-pyridyl", "3-Py"), ("*c1cccnc1", "3456.2")),
    **dict.fromkeys(("1-naphthyl", "1-Naph"), ("*c1cccc2ccccc12", "1234.5678.")),
    **dict.fromkeys(("2-naphthyl", "2-Naph"), ("*c1ccc2ccccc2c1", "234.5678.1")),
}
_CORE = re.compile("|".join(_CORES))
_FORMULA_CORE = re.compile(r"(?:([omp234])-?)?(C6H[234]|H4C6|Ph)")
_LOCANTS = re.compile(r"([2-8omp](?:,[2-8omp])*)(-?)")
_LETTERS = {"o": 2, "m": 3, "p": 4}
_NO_LOCANT = "does not say where the ring is substituted; para is shown"


def aryls_at(text: str, start: int, substituent: Substituent) -> Iterator[tuple[int, Fragment]]:
    """Each ring whose name starts here, with the index after it. It has one anchor, or two as a link in a chain."""
    if text[start] in "(2345678omp":
        for core in _CORE.finditer(text, start + 2):
            for placed in _placed(text[start : core.start()], substituent):
                yield from ((core.end(), ring) for ring in _ring(core[0], placed))
    head = _FORMULA_CORE.match(text, start)
    if not head:
        return
    locant, core_name = head.groups()
    for end in range(head.end() + 2, len(text) + 1):
        rest = text[head.end() : end].removeprefix("-")
        # C6H4OMe-p is C6H4-p-OMe.
        rest = re.sub(r"^(.+)-([2-6omp](?:,[2-6])*)$", r"\2-\1", rest)
        for placed in () if locant else _placed(rest, substituent):
            yield from ((end, ring) for ring in _ring(core_name, placed))
    if core_name in ("C6H4", "H4C6"):
        yield head.end(), _phenylene(locant)
    elif core_name == "Ph" and head.end() < len(text):  # patents write PhOMe, which is likelier a misreading elsewhere
        yield head.end(), replace(_phenylene(locant), strained=not locant)


def _phenylene(locant: str | None) -> Fragment:
    ring = from_smiles({2: "*c1ccccc1*", 3: "*c1cccc(*)c1", 4: "*c1ccc(*)cc1"}[_number(locant or "p")])
    return ring if locant else replace(ring, doubts=(_NO_LOCANT,))


def _number(locant: str) -> int:
    return _LETTERS.get(locant) or int(locant)


def _placed(text: str, substituent: Substituent) -> Iterator[Placed]:
    """The readings of a list such as `2-Cl-4,6-(MeO)2`."""
    text = text.strip("-,")
    if not text:
        yield ()
        return
    if wrapped := re.match(r"\(([2-6omp][-,].*)\)(.*)", text):
        yield from _placed(f"{wrapped[1]}-{wrapped[2]}", substituent)
    locants = _LOCANTS.match(text)
    if not locants:
        return
    numbers = [_number(locant) for locant in locants[1].split(",")]
    ends = [cut.start() for cut in re.finditer(r"[-,]\(?[2-8omp][-,]", text) if cut.start() > locants.end()]
    for end in [*ends[:5], len(text)]:
        if group := _group(text[locants.end() : end], len(numbers), substituent):
            here = ((numbers[0], group), (numbers[1], group)) if len(group.anchors) == 2 else None
            for rest in _placed(text[end:], substituent):
                yield (here or tuple((number, group) for number in numbers)) + rest


def _group(text: str, times: int, substituent: Substituent) -> Fragment | None:
    if times == 1:
        return substituent(text)
    if times == 2 and (bridge := re.fullmatch(r"\(?-?(OCH2O|CH2O2|OCH2CH2O)-?\)?", text)):
        return from_smiles("*OCCO*" if bridge[1] == "OCH2CH2O" else "*OCO*")
    bare = re.sub(r"^(?:di|tri|bis|tris|tetra)-?", "", text, flags=re.IGNORECASE)
    return substituent(bare.removesuffix(str(times))) or substituent(bare)


def _ring(core: str, placed: Placed) -> Iterator[Fragment]:
    smiles, locants = _CORES[core]
    numbers = [str(number) for number, _ in placed]
    hydrogens = re.search(r"H(\d?)", core)
    if hydrogens and int(hydrogens[1] or 1) + len(placed) != 5:
        return
    joiner = Joiner()
    anchors = joiner.add(from_smiles(smiles))
    bridge_end = None
    for number, (_, group) in zip(numbers, placed, strict=True):
        at = locants.find(number)
        if at < 0 or not joiner.parts[at].hydrogens:
            return
        joiner.change(at, hydrogens=0)
        if bridge_end is not None:
            joiner.links.append(Link(bridge_end, at))
            bridge_end = None
        elif len(group.anchors) == 2:
            begin, bridge_end = joiner.add(group)
            joiner.links.append(Link(begin, at))
        else:
            joiner.attach(at, group)
    if placed:
        yield joiner.fragment(anchors)
