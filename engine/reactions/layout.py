"""The layout parser: tails are reactants, heads are products, and what lies along the shaft is conditions."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from rxnlens.engine.arrows.paths import normal
from rxnlens.engine.document import Arrow, ArrowKind, Figure, Item, Kind, Reaction
from rxnlens.engine.geometry import Box
from rxnlens.engine.ordering import in_rows
from rxnlens.engine.reactions.conditions import attach_conditions
from rxnlens.engine.reactions.ends import Ends
from rxnlens.engine.reactions.kinship import RELATED, kinship, size
from rxnlens.engine.reactions.scene import Scene, is_chemical, names_a_species
from rxnlens.engine.reactions.steps import End, Step, join_touching, steps_of

# Each guess multiplies a reaction's confidence by its factor.
_AT_BEST = 0.97
_WRAPPED = 0.9
_WITHOUT_PLUS = 0.7
_BRANCHED = 0.85
_ONLY_TEXT = 0.8
_UNRELATED = 0.8


def parse_layout(figure: Figure) -> tuple[Reaction, ...]:
    """The reactions of an upright figure, in reading order."""
    scene = Scene(figure)
    steps = [step for step in read_steps(scene, figure) if _side(step.tails) and _side(step.heads)]
    steps = [step for step in steps if _is_chemistry(scene, step)]
    found = {
        (reaction.reactants, reaction.conditions, reaction.products): reaction
        for step in _in_reading_order(steps)
        for reactants in _alternatives(scene, _side(step.tails))
        for reaction in _reactions(scene, step, reactants)
    }
    return tuple(replace(reaction, id=number) for number, reaction in enumerate(found.values(), 1))


def read_steps(scene: Scene, figure: Figure) -> list[Step]:
    """Every step, also those that lack a side."""
    steps = steps_of(figure.arrows, scene.bond)
    ends = Ends(scene, steps)
    for step in steps:
        ends.attach(step)
    steps[:] = join_touching(steps)
    attach_conditions(scene, steps)
    _wrap_rows(ends, steps)
    _add_companions(scene, ends, steps)
    _join_disconnections(steps)
    return steps


def _side(ends: list[End]) -> list[Item]:
    return list({item.id: item for end in ends for item in in_rows(end.items)}.values())


def _is_chemistry(scene: Scene, step: Step) -> bool:
    """Arrows join words in flow charts and numbers in energy diagrams too."""
    if any(item.kind is Kind.MOLECULE for item in _side(step.ends)):
        return True
    is_species = names_a_species if scene.molecules else is_chemical
    return all(any(map(is_species, _side(ends))) for ends in (step.tails, step.heads))


def _in_reading_order(steps: list[Step]) -> list[Step]:
    rows: list[list[Step]] = []
    for step in sorted(steps, key=lambda step: step.paths[0][:, 1].mean()):
        if not rows or step.paths[0][:, 1].mean() - rows[-1][0].paths[0][:, 1].mean() > 1.5:
            rows.append([])
        rows[-1].append(step)
    return [step for row in rows for step in sorted(row, key=lambda s: s.paths[0][0, 0] * _heading(row[0]))]


def _heading(step: Step) -> int:
    return -1 if step.heads[0].outward[0] < -0.9 else 1


def _wrap_rows(ends: Ends, steps: list[Step]) -> None:
    """A row that ends in an arrow goes on in the next, and one that starts with an arrow goes on from the last."""
    level = [step for step in _in_reading_order(steps) if step.heads[0].outward[0] > 0.9]
    for step, following in zip(level, [*level[1:], None], strict=False):
        head = step.heads[0]
        if _side(step.heads) or step not in steps:
            continue
        row = ends.next_row(Box(*head.point, *head.point).grown(1))
        if following and not following.tails[0].items and (not row or following.tails[0].point[0] < row[0].box.x0):
            step.continue_with(following)
            steps.remove(following)
        elif row:
            head.items, head.sureness = ends.summed(row[:1]), _WRAPPED
    for step in level:
        tail = step.tails[0]
        if step in steps and not _side(step.tails) and tail.outward[0] < -0.9:
            row = ends.previous_row(Box(*tail.point, *tail.point).grown(1))
            made = [item for item in row if any(item in _side(other.heads) for other in steps)]
            tail.items, tail.sureness = ends.summed((made or row)[-1:]), _WRAPPED


def _add_companions(scene: Scene, ends: Ends, steps: list[Step]) -> None:
    """Authors leave out plus signs. A spare molecule in line with an end belongs to it if the chemistry agrees."""
    used = {item.id for step in steps for item in (*_side(step.ends), *step.conditions)}
    sides = [(step.heads[0], step.tails) for step in steps] + [(step.tails[0], step.heads) for step in steps]
    for end, opposite in sides:
        if abs(end.outward[0]) > 0.9:
            for spare in sorted(scene.molecules, key=lambda item: math.dist(item.box.centre, end.point)):
                if spare.id in used or not any(_is_next_to(scene, spare, item, end) for item in end.items):
                    continue
                if (kinship([spare], _side(opposite)) or 0) > RELATED:
                    end.items = ends.summed([*end.items, spare])
                    end.sureness *= _WITHOUT_PLUS
                    used |= {item.id for item in end.items}


def _join_disconnections(steps: list[Step]) -> None:
    """Two retrosynthesis arrows from one target, each to a much smaller molecule, show the halves of one step."""
    for one, other in combinations([step for step in steps if step.arrow.kind is ArrowKind.RETROSYNTHESIS], 2):
        target = _side(one.tails)
        is_part = [0 < size(_side(step.heads)) < 0.8 * size(target) for step in (one, other)]
        if one in steps and other in steps and target == _side(other.tails) and all(is_part):
            one.heads += other.heads
            one.conditions += other.conditions
            steps.remove(other)


def _is_next_to(scene: Scene, spare: Item, member: Item, end: End) -> bool:
    """In the member's row, or in its column if the arrow aims between the two."""
    across, down = spare.box.gaps(member.box)
    in_row = -down > 0.6 * min(spare.box.height, member.box.height) and across < 2.2
    near, far = (item.box.centre[1] - end.point[1] for item in (member, spare))
    is_astride = near * far < 0 and abs(near) > 0.3 * max(member.box.height, abs(far))
    in_column = -across > 0.6 * min(spare.box.width, member.box.width) and down < 4 and is_astride
    return member.kind is Kind.MOLECULE and (in_row or in_column) and not scene.is_definition(spare)


def _alternatives(scene: Scene, items: list[Item]) -> list[list[Item]]:
    """`A or B` is a reaction for each."""
    for word in scene.texts if len(items) > 1 else ():
        if word.text.lower() == "or" and Box.around(item.box for item in items).contains(word.box.centre):
            either = sorted(items, key=lambda item: item.box.distance(word.box))[:2]
            return [[item for item in items if item is not left_out] for left_out in in_rows(either)[::-1]]
    return [items]


def _reactions(scene: Scene, step: Step, before: list[Item]) -> Iterator[Reaction]:
    after = [item for item in _side(step.heads) if item not in before]
    if not after:
        return
    formed = [item for item in after if not scene.was_not_formed(item)]
    after = formed or after
    confidence = _AT_BEST * math.prod(end.sureness for end in step.ends)
    confidence *= _BRANCHED if len(step.ends) > 2 else 1
    confidence *= _ONLY_TEXT if any(all(item.kind is Kind.TEXT for item in side) for side in (before, after)) else 1
    related = kinship([*before, *step.conditions], after)
    confidence *= _UNRELATED if related is not None and related < RELATED / 2 else 1
    reactants, conditions, products = (tuple(item.id for item in side) for side in (before, step.conditions, after))
    kind = step.arrow.kind
    failed = kind is ArrowKind.CROSSED or not formed
    drawn = Reaction(0, reactants, conditions, products, step.arrow, round(confidence, 3), failed)
    backward = replace(drawn, reactants=products, products=reactants)
    if kind is ArrowKind.EQUILIBRIUM:
        below = _under_the_return(step)
        yield replace(drawn, conditions=tuple(each for each in conditions if each not in below))
        yield replace(backward, conditions=below, arrow=Arrow(step.arrow.path[::-1], kind))
    else:
        yield backward if kind is ArrowKind.RETROSYNTHESIS else drawn


def _under_the_return(step: Step) -> tuple[int, ...]:
    """An equilibrium's conditions are above it for the way there, and below it for the way back."""
    start, end = step.paths[0][[0, -1]]
    below = tuple(item.id for item in step.conditions if (item.box.centre - start) @ normal(end - start) > 0)
    return below if len(below) < len(step.conditions) else ()
