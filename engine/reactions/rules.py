"""The first guess: tails are reactants, heads are products, and what lies along the shaft is conditions."""

import math
import re
from itertools import combinations

from rxnlens.engine.document import ArrowKind, Figure, Item, Kind
from rxnlens.engine.nearby import Nearby
from rxnlens.engine.reactions.conditions import attach_conditions
from rxnlens.engine.reactions.ends import Ends
from rxnlens.engine.reactions.kinship import RELATED, kinship, size
from rxnlens.engine.reactions.scene import Scene
from rxnlens.engine.reactions.steps import End, Step, join_touching, species_at, steps_of

_ALIKE = 0.7  # the kinship of a further product with those that are there already
_SMALL_FORMULA = re.compile(r"[-+]? ?(\d )?[A-Z\[]\S{1,9}")


def read_steps(scene: Scene, figure: Figure) -> Ends:
    """Its `steps` are all of the figure's in reading order, also those that lack a side."""
    steps = steps_of(figure.arrows, scene.bond)
    ends = Ends(scene, steps)
    for step in steps:
        ends.attach(step)
    steps[:] = _in_reading_order(_with_by_products(join_touching(steps)))
    attach_conditions(scene, steps)
    if scene.molecules:
        _wrap_ends(ends, steps)
        _wrap_starts(ends, steps)
        _add_companions(scene, ends, steps)
        _join_disconnections(steps)
    return ends


def _with_by_products(steps: list[Step]) -> list[Step]:
    """A limb that leads to a small formula, beside one that leads to a molecule, is no reaction of its own."""
    nearby, kept = Nearby(steps), []
    for step in steps:
        made = species_at(step.heads)
        is_a_formula = made and all(item.kind is Kind.TEXT and _SMALL_FORMULA.fullmatch(item.text) for item in made)
        forks = [other for other in nearby(step.box, 0.1) if other.shares_a_tail(step)] if is_a_formula else []
        if host := next(
            (fork for fork in forks if any(each.kind is Kind.MOLECULE for each in fork.heads[0].items)), None
        ):
            host.absorb(step, as_side=True)
        else:
            kept.append(step)
    return kept


def _in_reading_order(steps: list[Step]) -> list[Step]:
    levels, rows = {step: step.paths[0][:, 1].mean() for step in steps}, list[list[Step]]()
    for step in sorted(steps, key=lambda step: levels[step]):
        if not rows or levels[step] - levels[rows[-1][0]] > 1.5:
            rows.append([])
        rows[-1].append(step)
    return [step for row in rows for step in sorted(row, key=lambda s: s.paths[0][0, 0] * _heading(row[0]))]


def _heading(step: Step) -> int:
    return -1 if step.heads[0].outward[0] < -0.9 else 1


def _wrap_ends(ends: Ends, steps: list[Step]) -> None:
    """A row that ends in an arrow goes on in the next."""
    level, gone = [step for step in steps if step.heads[0].outward[0] > 0.9], set[Step]()
    for step, following in zip(level, [*level[1:], None], strict=False):
        if species_at(step.heads) or step in gone:
            continue
        row = ends.next_row(step.heads[0].spot.grown(1))
        if following and not following.tails[0].items and (not row or following.tails[0].point[0] < row[0].box.x0):
            step.continue_with(following)
            gone.add(following)
        elif row:
            _wrap(ends, step.heads[0], row[0])
        elif product := _product_among_conditions(step):
            step.conditions.remove(product)
            _wrap(ends, step.heads[0], product)
    steps[:] = [step for step in steps if step not in gone]


def _product_among_conditions(step: Step) -> Item | None:
    """In a narrow column, the next row lies so close under a long arrow that it passes for a reagent."""
    below = [item for item in step.conditions if item.kind is Kind.MOLECULE and item.box.y0 > step.box.y1]
    lowest = max(below, key=lambda item: item.box.y0, default=None)
    return lowest if lowest and (kinship([lowest], species_at(step.tails)) or 0) > RELATED else None


def _wrap_starts(ends: Ends, steps: list[Step]) -> None:
    """A row that starts with an arrow goes on from the last."""
    made = [item for step in steps for item in step.heads[0].aimed_at if item.kind is Kind.MOLECULE]
    products = {item.id for step in steps for item in species_at(step.heads)}
    used = {item.id for step in steps for item in step.tails[0].aimed_at}
    for step in steps:
        tail, head = step.tails[0], step.heads[0]
        if head.outward[0] > 0.9 and not species_at(step.tails) and tail.point[0] < head.point[0] - 0.5:
            limbs = [other for other in ends.arrows(step.box, 0.1) if other.shares_a_tail(step)]
            top = min(limb.box.y0 for limb in (step, *limbs))
            row = ends.previous_row(tail.spot._replace(y0=top, y1=top).grown(1))
            # The last product may stand higher than the rest of its row, as after a merge.
            higher = [item for item in made if row and -7 < item.box.y1 - row[0].box.y1 < 0 and item.id not in used]
            if last := [item for item in row if item.id in products] or higher or row:
                _wrap(ends, tail, last[-1])


def _wrap(ends: Ends, end: End, item: Item) -> None:
    end.items, end.aimed_at, end.is_wrapped = ends.summed([item]), [item], True


def _add_companions(scene: Scene, ends: Ends, steps: list[Step]) -> None:
    """Authors leave out plus signs. A spare molecule in line with an end belongs to it if the chemistry agrees."""
    used = {item.id for step in steps for item in (*species_at(step.ends), *step.conditions)} | scene.definitions
    spares = Nearby(item for item in scene.molecules if item.id not in used)
    sides = [(step.heads[0], step.tails) for step in steps] + [(step.tails[0], step.heads) for step in steps]
    for end, opposite in sides:
        if abs(end.outward[0]) > 0.9:
            for spare in sorted(spares(end.spot, 40), key=lambda item: math.dist(item.box.centre, end.point)):
                if spare.id in used or not any(_is_next_to(spare, item, end) for item in end.items):
                    continue
                is_either = any(word.text.lower() == "or" for word in scene.near(spare.box, 1.5))
                is_analogue = len(end.items) > 1 and (kinship([spare], end.items) or 0) > _ALIKE
                if is_either or is_analogue or (kinship([spare], species_at(opposite)) or 0) > RELATED:
                    end.items = ends.summed([*end.items, spare])
                    used |= {item.id for item in end.items}


def _is_next_to(spare: Item, member: Item, end: End) -> bool:
    """In the member's row, or in its column if the arrow aims between the two."""
    across, down = spare.box.gaps(member.box)
    in_row = -down > 0.6 * min(spare.box.height, member.box.height) and across < 2.2
    near, far = (item.box.centre[1] - end.point[1] for item in (member, spare))
    is_astride = near * far < 0 and abs(near) > 0.3 * max(member.box.height, abs(far))
    in_column = -across > 0.6 * min(spare.box.width, member.box.width) and down < 4 and is_astride
    return member.kind is Kind.MOLECULE and (in_row or in_column)


def _join_disconnections(steps: list[Step]) -> None:
    """Two retrosynthesis arrows from one target, each to a much smaller molecule, show the halves of one step."""
    for one, other in combinations([step for step in steps if step.arrow.kind is ArrowKind.RETROSYNTHESIS], 2):
        target = species_at(one.tails)
        is_part = (0 < size(species_at(step.heads)) < 0.8 * size(target) for step in (one, other))
        if target == species_at(other.tails) and all(is_part) and one in steps and other in steps:
            one.heads += other.heads
            one.conditions += other.conditions
            steps.remove(other)
