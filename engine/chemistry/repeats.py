"""Writing out what repeat brackets enclose."""

from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from rxnlens.engine.document import Problem
from rxnlens.engine.drawing import Bond, Drawing

MOST_REPEATS = 60


class Repeat(NamedTuple):
    opening: tuple[int, int]
    closing: tuple[int, int]
    times: str


def _repeats(drawing: Drawing) -> list[Repeat]:
    """Brackets pair up from left to right. One that is left over encloses nothing."""
    crossed = [bond for bond in drawing.bonds if bond.bracket is not None]
    crossed.sort(key=lambda bond: drawing.atoms[bond.begin].x + drawing.atoms[bond.end].x)
    pairs = [(first, second or first) for first, second in zip_longest(crossed[::2], crossed[1::2])]
    return [Repeat((a.begin, a.end), (b.begin, b.end), b.bracket or a.bracket or "") for a, b in pairs]


def _enclosed(drawing: Drawing, repeat: Repeat) -> tuple[list[int], int, int] | None:
    """The atoms between the brackets, and the ones at which the chain enters and leaves them."""
    cut = ({*repeat.opening}, {*repeat.closing})
    pairs = [{bond.begin, bond.end} for bond in drawing.bonds]
    if cut[0] == cut[1] or not all(pair in pairs for pair in cut):
        return None
    found = []
    for entry in repeat.opening:
        unit = [entry]
        for atom in unit:
            unit += [other for pair in pairs if atom in pair and pair not in cut for other in pair - {*unit}]
        exits = cut[1] & {*unit}
        if len(exits) == 1 and not cut[0] <= {*unit}:
            found.append((unit, entry, exits.pop()))
    # In a ring, both arcs lie between the brackets.
    return min(found, key=lambda each: len(each[0]), default=None)


def unrolled(drawing: Drawing) -> tuple[Drawing, list[Problem]]:
    """Copies are added after the drawn atoms, each a step further along the chain, which moves on to make room."""
    problems = []
    left_out: set[int] = set()
    for repeat in _repeats(drawing):
        found = _enclosed(drawing, repeat)
        if not found or not repeat.times.isdecimal() or int(repeat.times) > MOST_REPEATS:
            times = f"{repeat.times} times" if repeat.times else "an unread number of times"
            problems.append(Problem(f"The part in brackets is repeated {times}; it is shown once.", repeat.closing[0]))
            continue
        unit, entry, last = found
        onward = sum(repeat.closing) - last
        atoms, bonds = list(drawing.atoms), [b for b in drawing.bonds if {b.begin, b.end} != {*repeat.closing}]
        step = complex(atoms[onward].x - atoms[entry].x, atoms[onward].y - atoms[entry].y)
        tail, copies = _beyond(bonds, onward) - {*unit}, int(repeat.times) - 1
        for index in tail:
            atoms[index] = _moved(drawing, [index], step * copies).atoms[0]
        previous = last if copies >= 0 else sum(repeat.opening) - entry
        left_out |= {*unit} if copies < 0 else set()
        for copy in range(1, copies + 1):
            new = {old: len(atoms) + offset for offset, old in enumerate(unit)}
            atoms += _moved(drawing, unit, step * copy).atoms
            inner = (bond for bond in drawing.bonds if bond.begin in new and bond.end in new)
            bonds += [Bond(previous, new[entry]), *(replace(b, begin=new[b.begin], end=new[b.end]) for b in inner)]
            previous = new[last]
        drawing = Drawing(tuple(atoms), (*bonds, Bond(previous, onward)))
    if left_out:
        drawing = drawing.only([index for index in range(len(drawing.atoms)) if index not in left_out])
    return drawing, problems


def _moved(drawing: Drawing, indices: list[int], by: complex) -> Drawing:
    return Drawing(tuple(drawing.atoms[index] for index in indices)).mapped(1, (by.real, by.imag))


def _beyond(bonds: list[Bond], start: int) -> set[int]:
    found = {start}
    while more := {end for b in bonds if {b.begin, b.end} & found for end in (b.begin, b.end)} - found:
        found |= more
    return found
