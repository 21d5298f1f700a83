"""Cutting a label into the units of a formula, in every way that it can be cut."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from rxnlens.engine.chemistry import groups
from rxnlens.engine.chemistry.aryls import aryls_at
from rxnlens.engine.chemistry.elements import (
    ALKALI_METALS,
    GENERIC,
    HALOGENS,
    ISOTOPES,
    MAIN_GROUP,
    METALS,
)
from rxnlens.engine.chemistry.formula import Lattice, Port, Reading, Role, Unit, read_formula
from rxnlens.engine.chemistry.fragment import DATIVE, Fragment, Joiner, Link, Part, from_smiles, single
from rxnlens.engine.chemistry.groups import Side

LONGEST = 64  # characters; nothing printed as one label comes near
_STEP = 8  # nodes a character: O3 is three units
_MOST_REPEATS = 60
_GENERIC_STEM = re.compile(
    r"\((?:[Hh]et(?:ero)?)\)[Aa]r(?:yl)?|[Hh]et(?:ero)?[Aa]r(?:yl)?|[Aa]lk(?:[ey]n)?yl|[Aa]ryl|[Aa]cyl|Alk|Het|Hal|halogen"
    r"|EWG|EDG|ERG|Enz|ACP|CoA|PCP|[PLFD][Gg]|Nuc?|Ar|Aux|[RXYZLMEP]"
)
_GENERIC_TAILS = re.compile(r"\d{1,2}[a-d]?'*|\d'*|'+|\*|[a-gmnpqw-z]'*|[FLSMEZN]")
_ATOM = re.compile(r"(\d{2,3})?([A-Z][a-z]?)")
_COUNT = re.compile(r"[2-9]")
_OXIDATION_STATE = re.compile(r"\((?:0|I{1,3}|I?V|VI)\)|0|III?|IV")
_CHAIN = re.compile(
    r"(?:(?P<shape>n|i|t|s|c|iso|tert|sec|cyclo|cy|neo)-?)?"
    r"(?:C(?P<c>\d\d?)(?P<x>[HFD])(?P<h>\d\d?)|(?P<x2>[HFD])(?P<h2>\d\d?)C(?P<c2>\d\d?))"
    r"(?:-?(?P<shape2>[nitsc](?![A-Za-z])|\([nitsc]\)))?"
)
_SHAPES = {"tert": "t", "iso": "i", "sec": "s", "cyclo": "c", "cy": "c"}
_BONDS = {"=": 2, "≡": 3, "#": 3}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_OXO = single(Part("O"))


def letters(text: str) -> float:
    """About how wide a text is printed, in capitals."""
    return sum(1.0 if letter.isupper() or letter in _BONDS else 0.7 if letter.isalpha() else 0.5 for letter in text)


@lru_cache(maxsize=16384)
def read(text: str, ports: tuple[Port, ...], charge: int = 0) -> Reading | None:
    """A formula or abbreviation without signs. `ports` are in order from the left."""
    if not 0 < len(text) <= LONGEST:
        return None
    if len(ports) == 1 and ports[0].order == 1 and not charge and (listed := _listed(text, ports[0])):
        return Reading(0.0, listed)
    lattice, end = _lattice(text), len(text) * _STEP
    if not any(unit.to == end for units in lattice.values() for unit in units):
        return None
    # Whoever writes CH3 first writes the rest forwards too: CH3OCO is an ester, and H3COCO an acetate.
    return read_formula(lattice, end, ports, charge, oxo_first=1.0 if re.match(r"C\d?H\d", text) else 0.2)


def _sound(text: str, *ports: Port) -> Reading | None:
    """A reading of a part of a label. No hydrogens are stacked there, so every valence must be full."""
    reading = read(text, ports)
    return reading if reading and not reading.fragment.strained and reading.cost < 2.5 else None


def _substituent(text: str) -> Fragment | None:
    reading = _sound(text, Port())
    return reading.fragment if reading and (reading.cost < 1.0 or re.search("[SP]", text)) else None


def _listed(text: str, port: Port) -> Fragment | None:
    def cost(group: groups.Group) -> float:
        share = 0.5 if port.place is None else port.place / letters(text)
        is_isocyanide = group.smiles.endswith("[C-]")
        return (share if group.side is Side.LEFT else 1.01 - share) + 0.25 * is_isocyanide

    meanings = [group for group in groups.table().get(text, ()) if group.smiles.count("*") == 1]
    return from_smiles(min(meanings, key=cost).smiles) if meanings else None


@lru_cache(maxsize=4096)
def _lattice(text: str) -> Lattice:
    lattice: dict[int, list[Unit]] = {}
    reached = {0}
    for start in range(len(text)):
        if start * _STEP not in reached:
            continue
        found = [(start * _STEP, unit) for unit in _units_at(text, start)] + list(_repeated_atoms(text, start))
        for node, unit in found:
            after, within = divmod(unit.to, _STEP)
            if not within and text[after : after + 1] == "-" and after + 1 < len(text):
                unit = unit._replace(to=unit.to + _STEP)
            lattice.setdefault(node, []).append(unit)
            reached.add(unit.to)
    return lattice


def _units_at(text: str, start: int) -> Iterator[Unit]:
    if text[start] in _BONDS:
        yield Unit(Role.BOND, (start + 1) * _STEP, order=_BONDS[text[start]])
        return
    for unit in _plain_units(text, start):
        yield unit
        after = unit.to // _STEP
        if unit.role is Role.LEAF and unit.order != 2 and unit.times == 1 and _COUNT.match(text, after):
            yield unit._replace(to=unit.to + _STEP, times=int(text[after]), cost=unit.cost + 0.02)
    yield from _bracketed(text, start)


def _plain_units(text: str, start: int) -> Iterator[Unit]:
    table = groups.table()
    for end in range(start + 1, min(start + groups.longest(), len(text)) + 1):
        for smiles, side in table.get(text[start:end], ()):
            role = Role.LEAF if smiles.count("*") == 1 else Role.LINK
            yield Unit(role, end * _STEP, from_smiles(smiles), side=side, cost=0.5 * smiles.endswith("[C-]"))
    if text.startswith("N2", start):
        yield Unit(Role.LEAF, (start + 2) * _STEP, from_smiles("*=[N+]=[N-]"), order=2)
    yield from _atoms(text, start)
    yield from _generics(text, start)
    yield from _carbon_chain(text, start)
    for end, aryl in aryls_at(text, start, _substituent):
        role = Role.LEAF if len(aryl.anchors) == 1 else Role.LINK
        yield Unit(role, end * _STEP, aryl, cost=0.6 * len(aryl.doubts))


def _atoms(text: str, start: int) -> Iterator[Unit]:
    match = _ATOM.match(text, start)
    if not match:
        return
    mass, word = match.groups("")
    for symbol in {word, word[0]}:
        end = start + len(mass) + len(symbol)
        part = Part("H", isotope=2) if symbol == "D" else Part(symbol, isotope=int(mass or 0))
        if (part.symbol not in MAIN_GROUP and part.symbol not in METALS) or (mass and mass + symbol not in ISOTOPES):
            continue
        if symbol in METALS and (state := _OXIDATION_STATE.match(text, end)):
            end = state.end()
        # Y and W are nearly always generic groups.
        cost = 1.5 if symbol in ("Y", "W", "V", "U") else 0.0
        atom = Unit(Role.ATOM, end * _STEP, single(part), cost=cost, place=letters(text[:end]) - letters(symbol) / 2)
        yield atom
        if part.symbol == "H" or symbol in HALOGENS or symbol in ALKALI_METALS:
            yield atom._replace(role=Role.LEAF)
        elif symbol in ("O", "S", "Se"):
            yield atom._replace(role=Role.LEAF, order=2, cost=0.0 if symbol == "O" else 0.3)


def _repeated_atoms(text: str, start: int) -> Iterator[tuple[int, Unit]]:
    """`O2` as `OO`, so that one O can be an oxo group and the other part of the chain; and the esters of `PO3Et2`."""
    if match := re.compile(r"O[2-4]|S[2-4]|N2").match(text, start):
        symbol, times = match[0][0], int(match[0][1])
        nodes = [*range(start * _STEP, start * _STEP + times), match.end() * _STEP]
        for node, to in pairwise(nodes):
            place = letters(text[:start]) + 0.5
            yield node, Unit(Role.ATOM, to, single(Part(symbol)), place=place, port_cost=1.2 * (symbol == "O"))
            if symbol != "N":
                yield node, Unit(Role.LEAF, to, single(Part(symbol)), order=2)
    for pattern, side in ((r"O3([A-Z][a-z]?)2", Side.LEFT), (r"([A-Z][a-z]?)2O3", Side.RIGHT)):
        if (match := re.compile(pattern).match(text, start)) and (ester := _substituent("O" + match[1])):
            between = start * _STEP + _STEP - 1
            yield start * _STEP, Unit(Role.LEAF, between, _OXO, order=2, side=side)
            yield between, Unit(Role.LEAF, match.end() * _STEP, ester, times=2, side=side)


def _generics(text: str, start: int) -> Iterator[Unit]:
    stem = _GENERIC_STEM.match(text, start)
    if not stem:
        return
    for end in range(stem.end(), min(stem.end() + 4, len(text)) + 1):
        tail = text[stem.end() : end]
        if tail and (
            not _GENERIC_TAILS.fullmatch(tail) or (tail[0].isalpha() and stem[0] not in ("R", "Ar", "X", "L"))
        ):
            continue
        if text[start:end] in METALS - {"Y"} or (tail.isupper() and end < len(text) and text[end].islower()):
            continue
        # P is a protecting group only where phosphorus cannot be; RS is a thioether before it is a small group.
        cost = 0.1 + 1.2 * (stem[0] in "PE") + 1.1 * tail.isupper() + 0.1 * (len(tail) > 1)
        leaf = Unit(Role.LEAF, end * _STEP, single(Part(GENERIC, name=text[start:end])), cost=cost)
        yield leaf
        if stem[0] in ("X", "Y", "Z", "M", "Nu", "Ar", "L"):
            yield leaf._replace(role=Role.ATOM, place=letters(text[:start]) + 0.5, cost=cost + 0.6)


def _carbon_chain(text: str, start: int) -> Iterator[Unit]:
    """`n-C5H11`, `H5C2`, `C4F9`, `c-C6H11`, and `C3H6` between two bonds."""
    match = _CHAIN.match(text, start)
    if not match:
        return
    carbons, others = int(match["c"] or match["c2"]), int(match["h"] or match["h2"])
    shape = (match["shape"] or match["shape2"] or "").strip("()")
    skeleton = _skeleton(carbons, 2 * carbons + 2 - others, _SHAPES.get(shape, shape))
    if not skeleton:
        return
    joiner = Joiner()
    anchors = joiner.add(from_smiles(skeleton))
    other = {"F": Part("F"), "D": Part("H", isotope=2)}.get(match["x"] or match["x2"])
    for index, part in enumerate(list(joiner.parts) if other else ()):
        joiner.change(index, hydrogens=0)
        for _ in range(part.hydrogens):
            joiner.attach(index, single(other))  # type: ignore[arg-type]
    yield Unit(Role.LEAF if len(anchors) == 1 else Role.LINK, match.end() * _STEP, joiner.fragment(anchors))


def _skeleton(carbons: int, lacking: int, shape: str) -> str:
    """`lacking` counts the hydrogens short of an alkane."""
    if not 2 <= carbons <= _MOST_REPEATS:
        return ""
    if lacking == 3 and carbons >= 3 and (shape == "c" or (not shape and carbons == 6)):
        return f"*C1{'C' * (carbons - 1)}1"
    if lacking in (1, 2) and shape in ("", "n"):
        return "*" + "C" * carbons + "*" * (lacking - 1)
    pattern, least = {
        "i": ("*{}C(C)C", 3),
        "s": ("*C(C)CC{}", 4),
        "t": ("*C(C)(C)C{}", 4),
        "neo": ("*{}CC(C)(C)C", 5),
    }.get(shape, ("", 0))
    return pattern.format("C" * (carbons - least)) if lacking == 1 and carbons >= least else ""


def _bracketed(text: str, start: int) -> Iterator[Unit]:
    close = _closer(text, start)
    if close is None:
        return
    inner, after = text[start + 1 : close], close + 1
    if re.compile(r"[nmpqxyk](?![A-Za-z]*-?(?:Bu|Pr))").match(text, after):
        # How often it repeats is not said here, so the whole is a generic group that a legend may fill in.
        unknown = single(Part(GENERIC, name=text[start : after + 1]))
        if _sound(inner, Port(1, 0.0), Port(1, letters(inner))):
            yield Unit(Role.LINK, (after + 1) * _STEP, replace(unknown, anchors=(0, 0)))
        elif _sound(inner, Port()):
            yield Unit(Role.LEAF, (after + 1) * _STEP, unknown)
    digits = re.compile(r"\d{0,2}").match(text, after)[0]  # type: ignore[index]
    for count in {digits, digits[:1], ""}:
        times = int(count or 1)
        if 0 < times <= _MOST_REPEATS:
            yield from _bracket_units(inner, (after + len(count)) * _STEP, times)


def _bracket_units(inner: str, to: int, times: int) -> Iterator[Unit]:
    if inner == "CO":
        yield Unit(Role.LEAF, to, replace(from_smiles("[C-]#[O+]"), anchors=(0,)), DATIVE, times)
    if inner in ("O", "=O", "O=", "S", "=S", "S="):
        yield Unit(Role.LEAF, to, single(Part(inner.strip("="))), 2, times)
        return
    for order in (2,) if inner.strip("=") != inner else (1, 2):
        if times < 9 and (leaf := _sound(inner.strip("="), Port(order))):
            yield Unit(Role.LEAF, to, leaf.fragment, order, times, leaf.cost + 0.2 * (order - 1))
    link = _sound(inner, Port(1, 0.0), Port(1, letters(inner)))
    if link and len(link.fragment.parts) * times <= 1000:
        joiner = Joiner()
        ends = [joiner.add(link.fragment) for _ in range(times)]
        joiner.links += [Link(left[1], right[0]) for left, right in pairwise(ends)]
        yield Unit(Role.LINK, to, joiner.fragment([ends[0][0], ends[-1][1]]), cost=link.cost / 2)


def _closer(text: str, start: int) -> int | None:
    if text[start] not in _CLOSERS:
        return None
    depth = 0
    for index in range(start, len(text)):
        depth += (text[index] in _CLOSERS) - (text[index] in _CLOSERS.values())
        if not depth:
            return index
    return None
