"""What lies along each arrow."""

import heapq
import math
from collections import defaultdict

import numpy as np

from rxnlens.engine.arrows.paths import alongside, length
from rxnlens.engine.document import Item, Kind
from rxnlens.engine.nearby import Nearby
from rxnlens.engine.reactions.scene import Scene
from rxnlens.engine.reactions.steps import Step
from rxnlens.engine.text.items import stands_apart

_STACKED = 1.0  # bonds between one line of conditions and the next, at most


def attach_conditions(scene: Scene, steps: list[Step]) -> None:
    taken = {item.id for step in steps for end in step.ends for item in end.items}
    for step in steps:
        step.conditions = [item for item in step.conditions if item.id not in taken]
    placed = taken | {item.id for step in steps for item in step.conditions}
    nearby, free = Nearby(steps), []
    for item in scene.items:
        if item.id in placed or item.id in scene.definitions or stands_apart(item.text):
            continue
        costs = [
            (cost, step) for step in nearby(item.box, 1.7) if (cost := _cost(scene, item, step, taken)) is not None
        ]
        if not costs:
            free.append(item)
            continue
        nearest = min(costs, key=lambda pair: pair[0])[1]
        for _, step in costs:
            if step is nearest or (step.shares_a_tail(nearest) and _is_on_their_stem(item, step, nearest)):
                step.conditions.append(item)
    _stack(scene, steps, free, taken)
    for step in steps:
        drawn = [item for item in step.conditions if item.kind is Kind.MOLECULE]
        step.conditions = [item for item in step.conditions if not _names(scene, item, drawn)]


def _cost(scene: Scene, item: Item, step: Step, taken: set[int]) -> float | None:
    gap = min((gap for path in step.paths if (gap := alongside(item.box, path, 0.3)) is not None), default=None)
    if gap is None or gap > (1.7 if item.kind is Kind.MOLECULE else 1.5):
        return None
    owner = scene.owners.get(item.id)
    if owner and owner.id in taken and _is_label(item, owner, gap):
        return None
    return gap + 0.1 * float(np.hypot(*(step.points - item.box.centre).T).min())


def _is_on_their_stem(item: Item, one: Step, other: Step) -> bool:
    ours, theirs = (step.points[np.hypot(*(step.points - item.box.centre).T).argmin()] for step in (one, other))
    return math.dist(ours, theirs) < 0.8


def _is_label(text: Item, owner: Item, gap_to_arrow: float) -> bool:
    if text.kind is Kind.IDENTIFIER:
        return text.box.distance(owner.box) < gap_to_arrow + 0.5
    return text.box.distance(owner.box) + 0.2 * abs(text.box.centre[0] - owner.box.centre[0]) < gap_to_arrow - 0.2


def _stack(scene: Scene, steps: list[Step], free: list[Item], taken: set[int]) -> None:
    """Free items join the conditions that they stand on or beside, the nearest pair first."""
    nearby, users, pairs = Nearby(free), defaultdict(list), list[tuple[float, int, int]]()
    waiting = {item.id: item for item in free}

    def offer(condition: Item, step: Step) -> None:
        users[condition.id].append(step)
        # A heading that runs far past both ends of the arrow holds nothing up.
        for item in nearby(condition.box, 1.5) if condition.box.width < length(step.paths[0]) + 7 else ():
            if item.id in waiting and _may_follow(scene, item, condition, step, taken):
                heapq.heappush(pairs, (max(item.box.gaps(condition.box)), item.id, condition.id))

    for step in steps:
        for condition in step.conditions:
            offer(condition, step)
    while pairs:
        _, item_id, neighbour = heapq.heappop(pairs)
        if item := waiting.pop(item_id, None):
            for step in users[neighbour]:
                step.conditions.append(item)
                offer(item, step)


def _may_follow(scene: Scene, item: Item, condition: Item, step: Step, taken: set[int]) -> bool:
    across, down = item.box.gaps(condition.box)
    has_molecule = Kind.MOLECULE in (item.kind, condition.kind)
    is_stacked = down < _STACKED + 0.2 * has_molecule and across < -0.3 * min(item.box.width, condition.box.width)
    is_in_line = across < 0.9 + 0.6 * has_molecule and down < -0.5 * min(item.box.height, condition.box.height)
    if not (is_stacked or is_in_line) or all(alongside(item.box, path, 0.8) is None for path in step.paths):
        return False
    owner, gap = scene.owners.get(item.id), max(across, down)
    is_label = owner and owner.id in taken and (item.kind is Kind.IDENTIFIER or item.box.distance(owner.box) < gap)
    return not is_label and step.gap_to(item.box) < 6


def _names(scene: Scene, item: Item, molecules: list[Item]) -> bool:
    return item.kind is Kind.IDENTIFIER and any(
        scene.owners.get(item.id) is molecule or item.box.distance(molecule.box) < 0.8 for molecule in molecules
    )
