"""The layout parser: rules guess each step's roles, a small network judges them, and each step becomes reactions."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product

from rxnlens.engine.arrows.paths import length, normal
from rxnlens.engine.document import Arrow, ArrowKind, Figure, Item, Kind, Reaction
from rxnlens.engine.geometry import Box
from rxnlens.engine.ordering import in_rows
from rxnlens.engine.reactions.evidence import cases
from rxnlens.engine.reactions.judge import Judge, Ruling, shipped_judge
from rxnlens.engine.reactions.kinship import coverage, kinship
from rxnlens.engine.reactions.rules import read_steps
from rxnlens.engine.reactions.scene import Scene, is_chemical, names_a_species
from rxnlens.engine.reactions.steps import Step, species_at


def parse_layout(figure: Figure, judge: Judge | None = None) -> tuple[Reaction, ...]:
    """The reactions of an upright figure, in reading order."""
    scene = Scene(figure)
    ends = read_steps(scene, figure)
    ends.steps[:] = [step for step in ends.steps if _is_chemistry(scene, step)]
    found = {
        (reaction.reactants, reaction.conditions, reaction.products): reaction
        for case in cases(ends)
        for ruling in _alternatives(scene, case.step, (judge or shipped_judge()).rule(case))
        for reaction in _reactions(scene, case.step, ruling)
    }
    return tuple(replace(reaction, id=number) for number, reaction in enumerate(found.values(), 1))


def _is_chemistry(scene: Scene, step: Step) -> bool:
    """Arrows join words in flow charts and numbers in energy diagrams too."""
    if any(item.kind is Kind.MOLECULE for item in species_at(step.ends)):
        return True
    if length(step.paths[0]) < 1.1:  # between two words, this is more likely a letter
        return False
    is_species = names_a_species if scene.molecules else is_chemical
    return all(any(map(is_species, species_at(ends))) for ends in (step.tails, step.heads))


def _alternatives(scene: Scene, step: Step, ruling: Ruling) -> list[Ruling]:
    """`A or B` is a reaction for each, and so is a merge of like molecules that each account for the product."""
    befores, afters = _either(scene, ruling.reactants), _either(scene, ruling.products)
    limbs = [[item for item in ruling.reactants if item in end.items] for end in step.tails if not end.is_side]
    is_merge = len(limbs) > 1 and sum(map(len, limbs)) == len(ruling.reactants) and len(ruling.products) == 1
    are_alike = is_merge and all((kinship(*pair) or 0) > 0.85 for pair in combinations(limbs, 2))
    if are_alike and all((coverage(limb, ruling.products) or 0) > 0.55 for limb in limbs):
        befores = limbs
    sides = zip(befores, afters, strict=True) if len(befores) == len(afters) else product(befores, [ruling.products])
    return [replace(ruling, reactants=before, products=after) for before, after in sides]


def _either(scene: Scene, items: list[Item]) -> list[list[Item]]:
    room = Box.around(item.box for item in items) if len(items) > 1 else None
    for word in scene.near(room, 0) if room else ():
        if room and word.text.lower() == "or" and room.contains(word.box.centre):
            either = sorted(items, key=lambda item: item.box.distance(word.box))[:2]
            return [[item for item in items if item is not left_out] for left_out in in_rows(either)[::-1]]
    return [items]


def _reactions(scene: Scene, step: Step, ruling: Ruling) -> Iterator[Reaction]:
    if not ruling.reactants or not ruling.products:
        return
    formed = [item for item in ruling.products if not scene.was_not_formed(item)]
    along = sorted(ruling.conditions, key=lambda item: (round(item.box.y0), item.box.x0))
    reactants, conditions, products = (
        tuple(item.id for item in role) for role in (ruling.reactants, along, formed or ruling.products)
    )
    kind = step.arrow.kind
    failed = kind is ArrowKind.CROSSED or not formed
    drawn = Reaction(0, reactants, conditions, products, step.arrow, max(round(ruling.confidence, 3), 0.001), failed)
    backward = replace(drawn, reactants=products, products=reactants)
    if kind is ArrowKind.EQUILIBRIUM:
        below = _under_the_return(step, along)
        yield replace(drawn, conditions=tuple(each for each in conditions if each not in below))
        yield replace(backward, conditions=below, arrow=Arrow(step.arrow.path[::-1], kind))
    else:
        yield backward if kind is ArrowKind.RETROSYNTHESIS else drawn


def _under_the_return(step: Step, conditions: list[Item]) -> tuple[int, ...]:
    """An equilibrium's conditions are above it for the way there, and below it for the way back."""
    start, end = step.paths[0][[0, -1]]
    below = tuple(item.id for item in conditions if (item.box.centre - start) @ normal(end - start) > 0)
    return below if len(below) < len(conditions) else ()
