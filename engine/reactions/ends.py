"""The species at each end of an arrow: the one it points at, those joined to it by plus signs, or the next row's."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rxnlens.engine.arrows.paths import alongside, distances, normal
from rxnlens.engine.document import Item, Kind
from rxnlens.engine.geometry import Box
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
        self.species = [item for item in scene.items if may_be_species(item)]
        gaps = {text.id: [alongside(text.box, step.paths[0], -0.1) for step in steps] for text in scene.texts}
        self._on_shafts = {text for text, each in gaps.items() if any(gap is not None and gap < 0.6 for gap in each)}
        self.sums = {plus: self._summands(plus) for plus in scene.pluses if not self._is_on_an_arrow(plus)}

    def attach(self, step: Step) -> None:
        for end in sorted(step.ends, key=lambda end: end.is_side):
            self._attach(step, end, through_labels=True)
        if step.tails[0].items and step.tails[0].items == step.heads[0].items:
            # A small arrow between two lines of a legend.
            for end in step.ends:
                self._attach(step, end, through_labels=False)

    def _attach(self, step: Step, end: End, *, through_labels: bool) -> None:
        main = step.tails[0].items + step.heads[0].items if end.is_side else []
        hits = {hit.item.id: hit for hit in self._hits(step, end) if hit.item not in main}
        if through_labels:
            for text, owner in self.scene.owners.items():
                if text in hits and owner.id in hits and hits[owner.id].miss < 1.5:
                    label, own = hits.pop(text), hits[owner.id]
                    hits[owner.id] = _Hit(min(own.cost, label.cost), own.miss, own.aside, owner)
        ranked = sorted(hits.values(), key=lambda hit: hit.cost)
        if not through_labels:
            ranked = [hit for hit in ranked if hit.item.kind is not Kind.MOLECULE]
        if not ranked:
            end.items = []
            return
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
        end.items = self.summed(items)
        # Words that the arrow runs through are its conditions.
        reach = distances(end.point[None], best.item.box)[0]
        step.conditions += [
            hit.item
            for hit in others
            if hit.item.kind is Kind.TEXT and not hit.miss and distances(end.point[None], hit.item.box)[0] < reach - 1
            if hit.item.id not in self.scene.owners and hit.item not in step.conditions + end.items
        ]
        lead = min((hit.cost - best.cost for hit in others if hit.item not in end.items), default=9.0)
        end.sureness = (1 - 0.45 * math.exp(-1.5 * lead)) * min(1.0, 1.12 - 0.04 * best.cost)

    def _hits(self, step: Step, end: End) -> Iterator[_Hit]:
        ray = end.point + _RAY[:, None] * end.outward
        for other in self.steps:
            # The line stops at another arrow, unless that is a limb of the same fork.
            if any(math.dist(end.point, its.point) < 1 and end.outward @ its.outward < -0.9 for its in other.ends):
                if other is not step and all(distances(end.point[None], item.box)[0] > 0.5 for item in self.species):
                    return
            elif np.hypot(*(other.points - end.point).T).min() > 0.3 and other is not step:
                blocked = np.flatnonzero(np.hypot(*(ray[:, None] - other.points[::2]).T).min(axis=0) < 0.3)
                ray = ray[: blocked[0] + 1] if len(blocked) else ray
        for item in self.species:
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
            for pair in self.sums.values():
                found += [other for other in pair if item in pair and other not in found]
        return found

    def _is_on_an_arrow(self, plus: Box) -> bool:
        return any(distances(step.points[3:-3], plus).min(initial=9) < 0.3 for step in self.steps)

    def _summands(self, plus: Box) -> list[Item]:
        pairs = [[self._neighbour(plus, axis, sign) for sign in (-1, 1)] for axis in (0, 1)]
        whole = [(first[0] + second[0], [first[1], second[1]]) for first, second in pairs if first and second]
        if whole:
            return min(whole, key=lambda pair: pair[0])[1]
        left, right = pairs[0]
        if left and left[0] < 3 and (below := self.next_row(left[1].box)):
            return [left[1], below[0]]
        if right and right[0] < 3 and (above := self.previous_row(right[1].box)):
            return [above[-1], right[1]]
        return []

    def _neighbour(self, plus: Box, axis: int, sign: int) -> tuple[float, Item] | None:
        found = []
        for item in self.species:
            gap, miss = item.box.gaps(plus)[:: 1 - 2 * axis]
            ahead = sign * (item.box.centre[axis] - plus.centre[axis])
            is_molecule = item.kind is Kind.MOLECULE
            if ahead > 0.4 and gap < (5 if is_molecule else 4) and miss < (1.0 if is_molecule else 0.05):
                owner = self.scene.owners.get(item.id)
                # A sum of labels is the sum of their molecules only if the sign stands between those too.
                stands_for = owner if owner and (axis or owner.box.gaps(plus)[1] < 0.3) else item
                found.append((max(gap, 0) + 2 * max(miss, 0) + 0.4 * (not is_molecule) + 0.5 * axis, stands_for))
        nearest = min(found, key=lambda pair: pair[0], default=None)
        if nearest and any(
            distances(step.points, _between(plus, nearest[1].box, axis)).min() == 0 for step in self.steps
        ):
            return None
        return nearest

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


def _between(plus: Box, box: Box, axis: int) -> Box:
    """The strip from a plus sign to the box beside or under it."""
    x, y = np.clip(plus.centre, box[:2], box[2:])
    return Box.around([plus, Box(x, plus.y0, x, plus.y1) if axis == 0 else Box(plus.x0, y, plus.x1, y)])
