"""The species at each end of an arrow: the one it points at, those joined to it by plus signs, or the next row's."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rxnlens.engine.arrows.paths import alongside, distances, normal, unit
from rxnlens.engine.document import Item, Kind
from rxnlens.engine.geometry import Box
from rxnlens.engine.nearby import Nearby
from rxnlens.engine.reactions.scene import Scene, may_be_species, names_a_species
from rxnlens.engine.reactions.steps import End, Step

_RAY = np.arange(0, 14, 0.2)  # bonds


@dataclass(frozen=True)
class _Hit:
    cost: float
    miss: float  # by how much the arrow's line passes the box
    aside: float  # of the box's centre from that line, signed
    item: Item


class Ends:
    def __init__(self, scene: Scene, steps: list[Step]) -> None:
        self.scene, self.steps = scene, steps
        self._species, self.arrows = Nearby(filter(may_be_species, scene.items)), Nearby(steps)
        self._on_shafts = {text.id for text in scene.texts if self._is_on_a_shaft(text)}
        self.sums = {plus: self._summands(plus) for plus in scene.pluses if not self._is_on_an_arrow(plus)}
        self.partners = defaultdict[int, list[Item]](list)  # what a plus sign joins each item to
        for one, other in filter(None, self.sums.values()):
            self.partners[one.id].append(other)
            self.partners[other.id].append(one)

    def attach(self, step: Step) -> None:
        if step.is_a_hook and self._attach_to_lines(step):
            return
        for end in sorted(step.ends, key=lambda end: end.is_side):
            self._attach(step, end)

    def _attach_to_lines(self, step: Step) -> bool:
        """A step that only changes a group runs from one line of a legend to the next."""
        lines, path = [], step.paths[0]
        opening = unit(path[[0, -1]].mean(axis=0) - path.mean(axis=0))
        for end in (step.tails[0], step.heads[0]):
            probe = end.spot.mapped(1, tuple(0.5 * opening))
            gaps = [(item.box.distance(probe), item) for item in self._species(probe, 1.3)]
            lines.append(min(gaps, key=lambda pair: pair[0] + (pair[1].kind is Kind.MOLECULE))[1] if gaps else None)
        start, goal = lines
        if not start or not goal or start is goal or Kind.MOLECULE in (start.kind, goal.kind):
            return False
        for end, line in ((step.tails[0], start), (step.heads[0], goal)):
            end.items, end.aimed_at = [line], [line]
        step.tails, step.heads = step.tails[:1], step.heads[:1]
        return True

    def _attach(self, step: Step, end: End) -> None:
        main = step.tails[0].items + step.heads[0].items if end.is_side else []
        hits = {hit.item.id: hit for hit in self._hits(step, end) if hit.item not in main}
        for text in list(hits):
            if (owner := self.scene.owners.get(text)) and owner.id in hits and hits[owner.id].miss < 1.5:
                label, own = hits.pop(text), hits[owner.id]
                hits[owner.id] = _Hit(min(own.cost, label.cost), own.miss, own.aside, owner)
        ranked = sorted(hits.values(), key=lambda hit: hit.cost)
        if not ranked:
            return
        if end in step.tails and ranked[0].item.kind is Kind.TEXT and not names_a_species(ranked[0].item):
            # Only the half of an arrow that has the head is found, where its conditions are written in a gap in it.
            ranked.sort(key=lambda hit: hit.item.kind is not Kind.MOLECULE or hit.miss > 0)
        best, *others = ranked
        items = [best.item]
        # An arrow that aims between two molecules means both.
        if best.item.kind is Kind.MOLECULE and abs(best.aside) > min(
            1.2, 0.4 * min(best.item.box.width, best.item.box.height)
        ):
            items += [
                hit.item
                for hit in others
                if hit.item.kind is Kind.MOLECULE
                and hit.aside * best.aside < 0
                and hit.cost < best.cost + 1.8
                and abs(hit.aside) < 2.2 * abs(best.aside)
            ][:1]
        end.items, end.aimed_at = self.summed(items), items
        # Words that the arrow runs through are its conditions.
        reach = distances(end.point[None], best.item.box)[0]
        step.conditions += [
            hit.item
            for hit in others
            if hit.item.kind is Kind.TEXT and not hit.miss and distances(end.point[None], hit.item.box)[0] < reach - 1
            if hit.item.id not in self.scene.owners and hit.item not in step.conditions + end.items
        ]
        end.lead = min((hit.cost - best.cost for hit in others if hit.item not in end.items), default=9.0)

    def _hits(self, step: Step, end: End) -> Iterator[_Hit]:
        ray = end.point + _RAY[:, None] * end.outward
        for other in self.arrows(_around(ray), 1):
            if other is step:
                continue
            # The line stops at another arrow, unless that is a limb of the same fork.
            if any(math.dist(end.point, its.point) < 1 and end.outward @ its.outward < -0.9 for its in other.ends):
                if all(item.id in self._on_shafts for item in self._species(end.spot, 0.5)):
                    return
            elif np.hypot(*(other.points - end.point).T).min() > 0.3:
                blocked = np.flatnonzero(np.hypot(*(ray[:, None] - other.points[::2]).T).min(axis=0) < 0.3)
                ray = ray[: blocked[0] + 1] if len(blocked) else ray
        for item in self._species(_around(ray), 2.5):
            away, offset = distances(ray, item.box), item.box.centre - end.point
            gap, miss, aside = away[0], away.min(), float(offset @ normal(end.outward))
            if item.kind is Kind.MOLECULE:
                is_near = miss < 2.5 and gap + 3 * miss < 13 and offset @ end.outward > 0.15 * abs(aside)
                is_near &= len(ray) > 6 or gap < 1
                penalty = 0.0
            else:
                is_near = miss < 0.7 and gap < 4.5 and offset @ end.outward > 0.2 and (len(ray) > 6 or gap < 1)
                is_near |= step.is_curved and gap < 0.9 and offset @ end.outward > -0.3
                is_label = item.id in self.scene.owners
                penalty = 2 * miss + (0.7 if is_label or end.is_side or names_a_species(item) else 5)
                is_near &= item.id not in self._on_shafts or (step.is_curved and gap < 0.9)
            if is_near:
                yield _Hit(gap + 1.5 * miss + 0.2 * abs(aside) + penalty, miss, aside, item)

    def summed(self, items: list[Item]) -> list[Item]:
        """These and all that plus signs join to them."""
        found = list(items)
        for item in found:
            found += [other for other in self.partners.get(item.id, ()) if other not in found]
        return found

    def _is_on_a_shaft(self, text: Item) -> bool:
        gaps = (alongside(text.box, step.paths[0], -0.1) for step in self.arrows(text.box, 0.6))
        return any(gap is not None and gap < 0.6 for gap in gaps)

    def _is_on_an_arrow(self, plus: Box) -> bool:
        return any(distances(step.points[3:-3], plus).min(initial=9) < 0.3 for step in self.arrows(plus, 0.3))

    def _summands(self, plus: Box) -> list[Item]:
        pairs = [[self._neighbour(plus, axis, sign) for sign in (-1, 1)] for axis in (0, 1)]
        whole = [(first[0] + second[0], [first[1], second[1]]) for first, second in pairs if first and second]
        left, right = pairs[0]
        if left and not right and left[0] < 1.5 and left[1].kind is Kind.MOLECULE:
            # It ends a row, and any words above and below it are there by chance.
            whole = [pair for pair in whole if all(item.kind is not Kind.TEXT for item in pair[1])]
        if whole:
            return min(whole, key=lambda pair: pair[0])[1]
        if left and left[0] < 3 and (below := self.next_row(left[1].box)):
            return [left[1], below[0]]
        if right and right[0] < 3 and (above := self.previous_row(right[1].box)):
            return [above[-1], right[1]]
        return []

    def _neighbour(self, plus: Box, axis: int, sign: int) -> tuple[float, Item] | None:
        found = []
        for item in self._species(plus, 5):
            gap, miss = item.box.gaps(plus)[:: 1 - 2 * axis]
            ahead = sign * (item.box.centre[axis] - plus.centre[axis])
            is_molecule = item.kind is Kind.MOLECULE
            if ahead > 0.4 and gap < (5 if is_molecule else 4) and miss < (1.0 if is_molecule else 0.05):
                owner = self.scene.owners.get(item.id)
                # A sum of labels is the sum of their molecules only if the sign stands between those too.
                stands_for = owner if owner and (axis or owner.box.gaps(plus)[1] < 0.3) else item
                found.append((max(gap, 0) + 2 * max(miss, 0) + 0.4 * (not is_molecule) + 0.5 * axis, stands_for))
        if not found:
            return None
        nearest = min(found, key=lambda pair: pair[0])
        strip = _between(plus, nearest[1].box, axis)
        return None if any(step.gap_to(strip) == 0 for step in self.arrows(strip, 0.1)) else nearest

    def next_row(self, after: Box) -> list[Item]:
        below = [
            item for item in self._standing_alone() if item.box.y0 > after.centre[1] and item.box.centre[1] > after.y1
        ]
        return _row_of(min(below, key=lambda item: item.box.centre[1], default=None), below, after)

    def previous_row(self, before: Box) -> list[Item]:
        above = [
            item for item in self._standing_alone() if item.box.y1 < before.centre[1] and item.box.centre[1] < before.y0
        ]
        return _row_of(max(above, key=lambda item: item.box.centre[1], default=None), above, before)

    def outer_row(self, *, last: bool) -> list[Item]:
        items = self._standing_alone()
        member = (max if last else min)(items, key=lambda item: item.box.centre[1], default=None)
        return _row_of(member, items, member.box) if member else []

    def _standing_alone(self) -> list[Item]:
        conditions = {item.id for step in self.steps for item in step.conditions}
        return [item for item in self.scene.molecules if item.id not in conditions]


def _row_of(member: Item | None, items: list[Item], near: Box) -> list[Item]:
    if member is None or member.box.gaps(near)[1] > 12:
        return []
    row = [item for item in items if item.box.gaps(member.box)[1] < -0.3 * min(item.box.height, member.box.height)]
    return sorted(row, key=lambda item: item.box.x0)


def _around(ray: np.ndarray) -> Box:
    return Box(*np.sort(ray[[0, -1]], axis=0).ravel().tolist())


def _between(plus: Box, box: Box, axis: int) -> Box:
    """The strip from a plus sign to the box beside or under it."""
    x, y = np.clip(plus.centre, box[:2], box[2:])
    return Box.around([plus, Box(x, plus.y0, x, plus.y1) if axis == 0 else Box(plus.x0, y, plus.x1, y)])
