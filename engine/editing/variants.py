"""A reaction's variants in review: which boxes are theirs, and the verdicts on them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from rxnlens.engine.document import Figure, Item, Kind, Reaction, Status, Variant, Verdict
from rxnlens.engine.geometry import Box

_SAME_PLACE = 0.3  # the least overlap of a variant's box with the one that it had


def shows(variant: Variant, item: Item) -> bool:
    return variant.box is not None and variant.box.contains(item.box.centre)


def molecules_in_variants(figure: Figure, reactions: Collection[Reaction]) -> set[int]:
    variants = [variant for reaction in reactions for variant in reaction.variants]
    return {item.id for item in figure.items if item.kind is Kind.MOLECULE and any(shows(v, item) for v in variants)}


def own_statuses(reaction: Reaction) -> dict[int, Status]:
    """By index, for the variants that have a verdict of their own."""
    return {index: verdict.status for index, verdict in _placed(reaction).items()}


def statuses(reaction: Reaction) -> list[Status]:
    """Of each variant. Rejecting the reaction rejects them all."""
    own = {} if reaction.status is Status.REJECTED else own_statuses(reaction)
    return [own.get(index, reaction.status) for index in range(len(reaction.variants))]


def with_verdict(reaction: Reaction, index: int, status: Status) -> Reaction:
    """`UNREVIEWED` takes the verdict back."""
    variants, variant = reaction.variants, reaction.variants[index]
    verdicts = tuple(each for each in reaction.verdicts if index not in _placed(replace(reaction, verdicts=(each,))))
    if status is not Status.UNREVIEWED:
        is_named = sum(other.label == variant.label for other in variants) == 1
        place = sum(other.box == variant.box for other in variants[:index])
        verdicts += (Verdict(status, variant.label if is_named else "", variant.box, place),)
    return replace(reaction, verdicts=verdicts)


def _placed(reaction: Reaction) -> dict[int, Verdict]:
    """A label goes before a place. An acceptance whose label has gone lapses, or it might pass to the next line."""
    if not reaction.verdicts:
        return {}
    counts = Counter(variant.label for variant in reaction.variants)
    by_label = {each.label: i for i, each in enumerate(reaction.variants) if each.label and counts[each.label] == 1}
    by_box = defaultdict(list)
    for index, variant in enumerate(reaction.variants):
        by_box[variant.box].append(index)
    placed = {}
    for verdict in reaction.verdicts:
        if verdict.label in by_label:
            placed[by_label[verdict.label]] = verdict
        elif verdict.status is Status.REJECTED or not verdict.label:
            sharing = by_box.get(verdict.box) or by_box.get(_successor(verdict.box, reaction.variants), [])
            for index in sharing[verdict.place :][:1]:
                placed.setdefault(index, verdict)
    return placed


def _successor(box: Box | None, variants: Sequence[Variant]) -> Box | None:
    """The variant's box that has taken this one's place, or else this one."""
    near = [each.box for each in variants if box and each.box and box.iou(each.box) > _SAME_PLACE]
    return max(near, key=box.iou) if box and near else box
