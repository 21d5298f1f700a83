"""Figures as the detector would report them, made up on real or invented layouts, with their true reactions."""

import math
from dataclasses import replace
from random import Random

import numpy as np

from rxnlens.engine.arrows.paths import unit
from rxnlens.engine.document import Arrow, ArrowKind, Figure, Item, Kind, Reaction, Role
from rxnlens.engine.geometry import Box
from rxnlens.training.roles import contents
from rxnlens.training.roles.routes import Route, Router

_MARGIN = 0.1  # bonds that a labeller leaves around the ink
_WITHOUT_PLUS = {True: 0.03, False: 0.07}  # of the neighbours before an arrow, and of those after one


def filled(layout: Figure, rng: Random) -> Figure:
    """A reaction is left out, though its arrow may be there, if no way can be thought of to draw all of it."""
    scale, structures = math.exp(rng.gauss(0, 0.12)), contents.molecules(layout, rng)
    placed = [replace(item, box=_shaken(item.box.mapped(scale), rng)) for item in layout.items]
    items, ids = list[Item](), {}
    for item in placed:
        if item.kind is Kind.MOLECULE:
            parts = [replace(item, structure=structures[item.id])]
        else:
            parts = contents.words(item, layout, rng)
        ids[item.id] = range(len(items) + 1, len(items) + 1 + len(parts))
        items += [replace(part, id=n) for n, part in zip(ids[item.id], parts, strict=True)]
    drawer = _Drawer(placed, rng)
    reactions: list[Reaction] = []
    for reaction in _one_way(layout.reactions):
        arrow, is_complete = drawer.draw(reaction)
        if is_complete:
            before, along, after = (tuple(n for place in reaction.ids(role) for n in ids[place]) for role in Role)
            reactions.append(Reaction(len(reactions) + 1, before, along, after, arrow))
    pluses = tuple(plus for plus in drawer.pluses.values() if plus)
    return Figure(1, layout.box.mapped(scale), tuple(items), tuple(reactions), tuple(drawer.arrows), pluses)


def invented(rng: Random) -> Figure:
    """A route in rows, for when no real layouts are given."""
    items, reactions = list[Item](), list[Reaction]()
    x, y, width = 0.0, 0.0, rng.uniform(22, 40)

    def add(kind: Kind, box: Box) -> int:
        items.append(Item(len(items), kind, box))
        return items[-1].id

    def species(count: int) -> tuple[int, ...]:
        nonlocal x, y
        found = []
        for _ in range(count):
            across, half = rng.uniform(2.5, 7), rng.uniform(1.2, 3)
            x, y = (x, y) if x + across < width else (0, y + 9)
            found.append(add(Kind.MOLECULE, Box(x, y - half, x + across, y + half)))
            if rng.random() < 0.7:
                add(Kind.IDENTIFIER, Box(-0.5, 0.4, 0.5, 1.2).mapped(1, (x + across / 2, y + half)))
            x += across + rng.uniform(1, 2)
        return tuple(found)

    reactants = species(rng.choice((1, 1, 2)))
    for _ in range(rng.randint(1, 5)):
        reach = rng.uniform(2.5, 6)
        places = [(Kind.TEXT, -1.1, -0.2), (Kind.TEXT, 0.2, rng.choice((1.1, 1.9))), (Kind.MOLECULE, -3.8, -1.3)]
        conditions = tuple(
            add(kind, Box(x, y + top, x + reach, y + low)) for kind, top, low in places[: rng.randrange(4)]
        )
        x += reach + 1
        products = species(rng.choice((1, 1, 1, 2)))
        reactions.append(Reaction(0, reactants, conditions, products))
        reactants = products[-1:]
    return Figure(1, Box.around(item.box for item in items), tuple(items), tuple(reactions))


def _shaken(box: Box, rng: Random) -> Box:
    inset = min(_MARGIN, box.width / 4, box.height / 4)
    return Box(*(side + sign * inset * rng.uniform(0, 1.8) for side, sign in zip(box, (1, 1, -1, -1), strict=True)))


def _one_way(reactions: tuple[Reaction, ...]) -> list[Reaction]:
    """A reaction and its reverse are drawn as one equilibrium."""
    kept: dict[tuple[frozenset[int], frozenset[int]], Reaction] = {}
    for reaction in reactions:
        sides = frozenset(reaction.reactants), frozenset(reaction.products)
        if there := kept.get(sides[::-1]):
            both = (*there.conditions, *reaction.conditions)
            kept[sides[::-1]] = replace(there, conditions=both, arrow=Arrow((), ArrowKind.EQUILIBRIUM))
        elif all(sides) and sides[0].isdisjoint(sides[1]):
            kept[sides] = reaction
    return list(kept.values())


class _Drawer:
    def __init__(self, items: list[Item], rng: Random) -> None:
        self.boxes, self.rng = [item.box for item in items], rng
        self.router = Router(self.boxes, [item.kind is Kind.MOLECULE for item in items], rng)
        self.arrows: list[Arrow] = []
        self.pluses: dict[frozenset[int], Box | None] = {}
        self._conditions: dict[int, np.ndarray] = {}  # the path that each has been set along

    def draw(self, reaction: Reaction) -> tuple[Arrow | None, bool]:
        route = self.router.best(reaction.reactants, reaction.conditions, reaction.products)
        if not route:
            return None, False
        path = route.path
        stems = [self._conditions[n] for n in reaction.conditions if n in self._conditions]
        if stems and math.dist(stems[0][0], path[0]) < 2.5:  # the limbs of a fork
            path = np.concatenate((stems[0][:1], path[1:]))
        self._conditions |= dict.fromkeys(reaction.conditions, path)
        main = self._add(path, reaction.arrow.kind if reaction.arrow else ArrowKind.FORWARD)
        if route.sequel is not None and self.rng.random() < 0.2:
            self._add(route.sequel)
        before = self._join(reaction.reactants, route, path[::-1], is_before=True)
        return main, self._join(reaction.products, route, path, is_before=False) and before

    def _add(self, path: np.ndarray, kind: ArrowKind = ArrowKind.FORWARD) -> Arrow:
        self.arrows.append(Arrow(tuple(map(tuple, path.tolist())), kind))
        return self.arrows[-1]

    def _join(self, side: tuple[int, ...], route: Route, towards: np.ndarray, *, is_before: bool) -> bool:
        """The other members of a side get a plus sign if they stand next to one, or else a branch of the arrow."""
        joined, is_complete = [route.start if is_before else route.goal], True
        rest, shaft = [n for n in side if n not in joined], towards[len(towards) // 2]
        while rest:
            new, old = min(((n, m) for n in rest for m in joined), key=lambda pair: self._apart(*pair))
            rest.remove(new)
            joined.append(new)
            box, plus = self.boxes[new], self._plus_between(self.boxes[new], self.boxes[old])
            gap = box.distance(Box(*shaft, *shaft))
            is_beside = (box.centre - towards[-1]) @ (towards[-1] - shaft) < 0
            if len(towards) > 5 and gap < 7 and (not plus or (is_beside and self.rng.random() < 0.85)):
                joint = round(len(towards) * self.rng.uniform(0.25, 0.55))
                limb = self.router.branch(new, towards[joint], unit(towards[joint + 1] - towards[joint - 1]))
                if limb is not None:
                    self._add(np.concatenate((towards[:joint], limb))[:: -1 if is_before else 1])
                    continue
            plus = plus or self._plus_at_a_break(*sorted((box, self.boxes[old]), key=lambda each: each.y0))
            is_left_out = self.router.is_molecule[[new, old]].all() and self.rng.random() < _WITHOUT_PLUS[is_before]
            self.pluses.setdefault(frozenset((new, old)), None if is_left_out else plus)
            is_complete &= plus is not None
        return is_complete

    def _apart(self, one: int, other: int) -> float:
        return self.boxes[one].distance(self.boxes[other])

    def _plus_between(self, one: Box, other: Box) -> Box | None:
        for axis, (gap, overlap) in enumerate((one.gaps(other), one.gaps(other)[::-1])):
            if -0.5 < gap < 5.5 and overlap < -0.4 * min(each[3 - axis] - each[1 - axis] for each in (one, other)):
                x, y = ((max(one[n], other[n]) + min(one[n + 2], other[n + 2])) / 2 for n in (0, 1))
                return Box(x, y, x, y).grown(0.2)
        return None

    def _plus_at_a_break(self, upper: Box, lower: Box) -> Box | None:
        if lower.y0 < upper.y1 or lower.centre[0] > upper.x0:
            return None
        x, y = self.rng.choice(((upper.x1 + 0.7, upper.centre[1]), (lower.x0 - 0.7, lower.centre[1])))
        return Box(x, y, x, y).grown(0.2)
