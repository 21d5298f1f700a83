"""What the roles network is told about a step and an item near it: the rules' guess, the geometry and the chemistry."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from rxnlens.engine.arrows.paths import length, normal
from rxnlens.engine.document import Item, Kind, Role
from rxnlens.engine.reactions.ends import Ends
from rxnlens.engine.reactions.kinship import coverage, kinship, size
from rxnlens.engine.reactions.scene import may_be_species, names_a_species
from rxnlens.engine.reactions.steps import End, Step, species_at

ANSWERS = (*Role, None)
_REACH = 3.0  # bonds from a step or its items, within which an item may have been overlooked
_FAR = 30.0

_OF_AN_END = ("is aimed at", "is at a side branch", "is wrapped", "lead", "gap", "ahead", "aside", "miss", "ends")
_OF_A_ROLE = (
    *(
        "is guessed",
        "is its owner's",
        "is guessed elsewhere",
        "is its owner's elsewhere",
        "members",
        "plus to a member",
    ),
    *("across to a member", "down to a member", "off a member's row", "off a member's column", "member is a molecule"),
)
_OF_A_SIDE = ("is read", "kinship", "share of size", "is aimed at elsewhere")
_OF_THE_PAIR = (
    *("molecule", "identifier", "width", "height", "lines", "is a label", "gap to owner", "names a species"),
    *("may be a species", "is a definition", "has a plus", "gap to shaft", "centre to shaft", "past an end"),
    *("below the shaft", "gap to another shaft", "length", "level", "rightward", "curved", "hook", "adds to coverage"),
)
EVIDENCE = [
    *_OF_THE_PAIR,
    *(f"{end}: {name}" for end in ("tail", "head") for name in _OF_AN_END),
    *(f"{role}: {name}" for role in Role for name in _OF_A_ROLE),
    *(f"{role}: {name}" for role in (Role.REACTANT, Role.PRODUCT) for name in _OF_A_SIDE),
]


@dataclass(frozen=True)
class Case:
    """A step, with the items that might play a part in it."""

    step: Step
    items: list[Item]
    guesses: list[int]  # the rules', as places in ANSWERS
    evidence: np.ndarray  # (items, EVIDENCE)

    def says(self, fact: str) -> np.ndarray:
        return self.evidence[:, EVIDENCE.index(fact)] > 0


def cases(ends: Ends) -> list[Case]:
    """One for each step that the rules found both sides of."""
    witness = _Witness(ends)
    return [witness.case(step) for step in ends.steps if species_at(step.tails) and species_at(step.heads)]


def _soft(bonds: float) -> float:
    """Fine near 0, and bounded far from it."""
    return math.copysign(math.log1p(min(abs(bonds), _FAR)), bonds)


class _Witness:
    def __init__(self, ends: Ends) -> None:
        self.ends, self.scene = ends, ends.scene
        self.roles = {step: (species_at(step.tails), step.conditions, species_at(step.heads)) for step in ends.steps}
        self.users = [defaultdict[int, set[Step]](set) for _ in Role]
        self.aimers = [defaultdict[int, set[Step]](set) for _ in range(2)]
        for step, roles in self.roles.items():
            aimed = ([item for end in side for item in end.aimed_at] for side in (step.tails, step.heads))
            for steps, items in zip((*self.users, *self.aimers), (*roles, *aimed), strict=True):
                for item in items:
                    steps[item.id].add(step)

    def case(self, step: Step) -> Case:
        roles = self.roles[step]
        guesses = {item.id: n for n in (1, 2, 0) for item in roles[n]}
        near = {item.id: item for role in roles for item in role}
        for box in [step.box, *(item.box for item in near.values())]:
            for item in self.scene.near(box, _REACH):
                # Labels, legends and tables are many, and those that are far from the arrow play no part.
                if item.kind is Kind.MOLECULE or item.box.distance(step.box) < _REACH:
                    near.setdefault(item.id, item)
        items = list(near.values())
        rows = np.array([self._row(step, item) for item in items], np.float32)
        return Case(step, items, [guesses.get(item.id, len(Role)) for item in items], rows)

    def _row(self, step: Step, item: Item) -> list[float]:
        others = [[member for member in role if member is not item] for role in self.roles[step]]
        row = self._of_the_pair(step, item, others)
        row += _of_an_end(step.tails, item) + _of_an_end(step.heads, item)
        for n, members in enumerate(others):
            row += self._of_a_role(step, item, n, members)
        for members, aimers in zip(others[::2], self.aimers, strict=True):
            related = kinship([item], members)
            share = 0.0 if related is None else size([item]) / size([item, *members])
            row += [related is not None, related or 0, share, bool(aimers[item.id] - {step})]
        return row

    def _of_the_pair(self, step: Step, item: Item, others: list[list[Item]]) -> list[float]:
        box, owner, path = item.box, self.scene.owners.get(item.id), step.paths[0]
        is_molecule = item.kind is Kind.MOLECULE
        offsets = box.centre - step.points
        away = np.hypot(*offsets.T)
        past = max(float((box.centre - end.point) @ end.outward) - 3 * _gap(end, away.min(), item) for end in step.ends)
        rivals = (other for other in self.ends.arrows(box, 4) if other is not step and not other.shares_a_tail(step))
        chord, before = path[-1] - path[0], others[0] + others[1]
        gain = (coverage([*before, item], others[2]) or 0) - (coverage(before, others[2]) or 0) if is_molecule else 0
        return [
            *(is_molecule, item.kind is Kind.IDENTIFIER, _soft(box.width), _soft(box.height)),
            *(min(item.text.count("\n"), 2), bool(owner), _soft(box.distance(owner.box)) if owner else 0),
            *(not is_molecule and names_a_species(item), may_be_species(item), item.id in self.scene.definitions),
            *(bool(self.ends.partners.get(item.id)), _soft(step.gap_to(box)), _soft(away.min()), _soft(past)),
            *(_soft(offsets[away.argmin(), 1]), _soft(min([4, *(other.gap_to(box) for other in rivals)]))),
            *(_soft(length(path)), abs(chord[1]) < 0.2 * abs(chord[0]), chord[0] > 0, step.is_curved, step.is_a_hook),
            gain,
        ]

    def _of_a_role(self, step: Step, item: Item, n: int, members: list[Item]) -> list[float]:
        owner = self.scene.owners.get(item.id)
        ours, owners = self.users[n][item.id], self.users[n][owner.id] if owner else set()
        partners = self.ends.partners.get(item.id, ())
        row: list[float] = [step in ours, step in owners, bool(ours - {step}), bool(owners - {step})]
        row += [_soft(len(members)), any(partner is member for partner in partners for member in members)]
        if not members:
            return [*row, *[_soft(_FAR)] * 4, False]
        nearest = min(members, key=lambda member: member.box.distance(item.box))
        (across, down), (x, y), (its_x, its_y) = item.box.gaps(nearest.box), item.box.centre, nearest.box.centre
        return [*row, *map(_soft, (across, down, y - its_y, abs(x - its_x))), nearest.kind is Kind.MOLECULE]


def _gap(end: End, nearest: float, item: Item) -> float:
    """How much farther this end is from the item than the nearest point of the shaft."""
    return math.dist(end.point, item.box.centre) - nearest


def _of_an_end(ends: list[End], item: Item) -> list[float]:
    own = [end for end in ends if any(member is item for member in end.items)]
    end, box = min(own or ends, key=lambda end: end.spot.distance(item.box)), item.box
    offset, across = box.centre - end.point, normal(end.outward)
    aside = abs(float(offset @ across))
    miss = aside - abs(across[0]) * box.width / 2 - abs(across[1]) * box.height / 2
    sizes = (min(end.lead, 9), end.spot.distance(box), float(offset @ end.outward), aside, miss, len(ends) - 1)
    return [any(aim is item for aim in end.aimed_at), end.is_side, end.is_wrapped, *map(_soft, sizes)]
