"""What lies along each arrow."""

import numpy as np

from rxnlens.engine.arrows.paths import alongside, distances, length
from rxnlens.engine.document import Item, Kind
from rxnlens.engine.reactions.scene import Scene
from rxnlens.engine.reactions.steps import Step
from rxnlens.engine.text.items import stands_apart

_STACKED = 1.0  # bonds between one line of conditions and the next, at most


def attach_conditions(scene: Scene, steps: list[Step]) -> None:
    taken = {item.id for step in steps for end in step.ends for item in end.items}
    for step in steps:
        step.conditions = [item for item in step.conditions if item.id not in taken]
    placed = taken | {item.id for step in steps for item in step.conditions}
    free = [item for item in scene.items if item.id not in placed and not scene.is_definition(item)]
    free = [item for item in free if not stands_apart(item.text)]
    for item in list(free):
        costs = [(cost, step) for step in steps if (cost := _cost(scene, item, step, taken)) is not None]
        if costs:
            least, nearest = min(costs, key=lambda pair: pair[0])
            free.remove(item)
            for cost, step in costs:
                # The limbs of a fork share what stands on its stem.
                if step is nearest or (cost < least + 0.35 and step.shares_a_tail(nearest)):
                    step.conditions.append(item)
    while stacked := _next_in_stack(scene, steps, free, taken):
        item, neighbour = stacked
        free.remove(item)
        for step in steps:
            if neighbour in step.conditions:
                step.conditions.append(item)
    for step in steps:
        drawn = [item for item in step.conditions if item.kind is Kind.MOLECULE]
        kept = [item for item in step.conditions if not _names(scene, item, drawn)]
        step.conditions = sorted(kept, key=lambda item: (round(item.box.y0), item.box.x0))


def _cost(scene: Scene, item: Item, step: Step, taken: set[int]) -> float | None:
    gap = min((gap for path in step.paths if (gap := alongside(item.box, path, 0.3)) is not None), default=None)
    if gap is None or gap > (1.7 if item.kind is Kind.MOLECULE else 1.5):
        return None
    owner = scene.owners.get(item.id)
    if owner and owner.id in taken and _is_label(item, owner, gap):
        return None
    return gap + 0.05 * float(np.hypot(*(step.points - item.box.centre).T).min())


def _is_label(text: Item, owner: Item, gap_to_arrow: float) -> bool:
    if text.kind is Kind.IDENTIFIER:
        return text.box.distance(owner.box) < gap_to_arrow + 0.5
    return text.box.distance(owner.box) + 0.2 * abs(text.box.centre[0] - owner.box.centre[0]) < gap_to_arrow - 0.2


def _next_in_stack(scene: Scene, steps: list[Step], free: list[Item], taken: set[int]) -> tuple[Item, Item] | None:
    """The free item that is nearest to a condition, and that condition."""
    pairs = []
    for step in steps:
        # A heading that runs far past both ends of the arrow holds nothing up.
        for condition in (each for each in step.conditions if each.box.width < length(step.paths[0]) + 7):
            for item in free:
                across, down = item.box.gaps(condition.box)
                has_molecule = Kind.MOLECULE in (item.kind, condition.kind)
                is_stacked = down < _STACKED + 0.2 * has_molecule and across < -0.3 * min(
                    item.box.width, condition.box.width
                )
                is_in_line = across < 0.9 + 0.6 * has_molecule and down < -0.5 * min(
                    item.box.height, condition.box.height
                )
                if not (is_stacked or is_in_line) or all(alongside(item.box, path, 0.8) is None for path in step.paths):
                    continue
                owner, gap = scene.owners.get(item.id), max(across, down)
                is_label = (
                    owner and owner.id in taken and (item.kind is Kind.IDENTIFIER or item.box.distance(owner.box) < gap)
                )
                if not is_label and distances(step.points, item.box).min() < 6:
                    pairs.append((gap, item, condition))
    return min(pairs, key=lambda pair: pair[0])[1:] if pairs else None


def _names(scene: Scene, item: Item, molecules: list[Item]) -> bool:
    return item.kind is Kind.IDENTIFIER and any(
        scene.owners.get(item.id) is molecule or item.box.distance(molecule.box) < 0.8 for molecule in molecules
    )
