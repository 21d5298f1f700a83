"""From a model's answer to reactions between the figure's own items."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from rxnlens.engine.document import Figure, Item, Kind, Problem, Reaction, Role
from rxnlens.engine.geometry import Box, Point
from rxnlens.engine.vlm.answers import Member, Step, Words, on_grid
from rxnlens.engine.vlm.marks import View

_ALIKE = 72  # per cent: two readings of the same print
_SAME_BOX = 0.5


def grounded(figure: Figure, view: View, steps: Sequence[Step]) -> Figure:
    """The figure with the answer's reactions. Words that are not among its items become new ones, and are marked."""
    grounder = _Grounder(figure, view)
    reactions = [reaction for step in steps if (reaction := grounder.reaction(step)).reactants and reaction.products]
    distinct = {(each.reactants, each.conditions, each.products): each for each in reactions}.values()
    used = {item_id for reaction in distinct for role in Role for item_id in reaction.ids(role)}
    added = [item for item in grounder.added if item.id in used]
    return replace(figure, items=(*figure.items, *added), reactions=tuple(distinct))


class _Grounder:
    def __init__(self, figure: Figure, view: View) -> None:
        self._figure, self._view = figure, view
        self._texts = [item for item in figure.items if item.kind is not Kind.MOLECULE and _plain(item.text)]
        self.added: list[Item] = []

    def reaction(self, step: Step) -> Reaction:
        drawn = [[self._molecule(member) for member in role if not isinstance(member, Words)] for role in step]
        problems = [Problem("The model also sees a molecule where no box is.")] * any(None in ids for ids in drawn)
        middle = self._middle(*([item_id for item_id in side if item_id is not None] for side in drawn[::2]))
        roles: dict[Role, list[int]] = {}
        for role in (Role.REACTANT, Role.PRODUCT, Role.CONDITION):  # an item named twice keeps its first role here
            ids = []
            for member in step[list(Role).index(role)]:
                if not isinstance(member, Words):
                    ids.append(self._molecule(member))
                elif _plain(member.text):
                    found = self._printed(member, middle)
                    if not found:
                        problems.append(Problem(f"“{member.text}” is the model's reading, and was not found in print."))
                    ids += [item.id for item in found or [self._add(member, middle)]]
            taken = {item_id for earlier in roles.values() for item_id in earlier}
            roles[role] = [item_id for item_id in dict.fromkeys(ids) if item_id is not None and item_id not in taken]
        reactants, conditions, products = (tuple(roles[role]) for role in Role)
        return Reaction(0, reactants, conditions, products, problems=tuple(problems))

    def _molecule(self, member: Member) -> int | None:
        ids = list(self._view.molecules)
        if isinstance(member, Box):
            overlap, best = max(((member.iou(on_grid(self._view, each)), each) for each in ids), default=(0, None))
            return best if overlap > _SAME_BOX else None
        return ids[member - 1] if isinstance(member, int) else None

    def _middle(self, reactants: list[int], products: list[int]) -> Point:
        """About where the arrow is."""
        before, after = ([self._figure.item(item_id).box for item_id in side] for side in (reactants, products))
        pairs = [(one, other) for one in before or after for other in after or before]
        if not pairs:
            return self._figure.box.centre
        one, other = min(pairs, key=lambda pair: pair[0].distance(pair[1]))
        xs, ys = sorted((one.x0, one.x1, other.x0, other.x1)), sorted((one.y0, one.y1, other.y0, other.y1))
        return (xs[1] + xs[2]) / 2, (ys[1] + ys[2]) / 2

    def _printed(self, words: Words, middle: Point) -> list[Item]:
        """The model may quote a line of a block, or run several blocks together. Of equals, the nearest is meant."""
        wanted = _plain(words.text)
        spans = [(item, span) for item in self._texts if (span := _shared(wanted, words.kind, item))]
        reach = math.hypot(self._figure.box.width, self._figure.box.height) or 1

        def merit(pair: tuple[Item, tuple[int, int, float]]) -> float:
            item, (start, end, likeness) = pair
            return likeness * (end - start) / len(wanted) - 40 * math.dist(item.box.centre, middle) / reach

        found: list[tuple[int, Item]] = []
        left = set(range(len(wanted)))
        for item, (start, end, _) in sorted(spans, key=merit, reverse=True):
            if len(left.intersection(range(start, end))) > 0.7 * (end - start):
                found.append((start, item))
                left -= set(range(start, end))
        return [item for _, item in sorted(found, key=lambda pair: pair[0])] if len(left) <= len(wanted) / 2 else []

    def _add(self, words: Words, middle: Point) -> Item:
        size = min(self._figure.box.width, self._figure.box.height) / 50
        number = max((item.id for item in (*self._figure.items, *self.added)), default=0) + 1
        self.added.append(Item(number, words.kind, Box(*middle, *middle).grown(size), words.text.strip()))
        return self.added[-1]


def _shared(wanted: str, kind: Kind, item: Item) -> tuple[int, int, float] | None:
    """Which part of `wanted` the item's text accounts for, and how well."""
    printed = _plain(item.text)
    if wanted == printed:
        return 0, len(wanted), 100
    if Kind.IDENTIFIER in (kind, item.kind):  # 12a is nothing like 12b, nor is 2 a part of "20 °C"
        return (0, len(wanted), 90) if kind is Kind.IDENTIFIER and wanted == _plain(item.text.split()[0]) else None
    if wanted in map(_plain, item.text.replace(",", " ").split()):
        return 0, len(wanted), 90
    if min(len(wanted), len(printed)) < 3:
        return None
    match = fuzz.partial_ratio_alignment(wanted, printed, score_cutoff=_ALIKE)
    return (match.src_start, match.src_end, 0.95 * match.score) if match else None


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text))).casefold()
