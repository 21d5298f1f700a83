"""Setting the model's reactions beside the layout parser's. Where they differ, the reaction says so."""

from collections.abc import Sequence
from dataclasses import replace

from rxnlens.engine.document import SURE, Figure, Kind, Problem, Reaction, Role

DISPUTED = 0.5  # a model states no doubt of its own; this keeps what only one parser says in the review queue


def is_unsure(figure: Figure) -> bool:
    """The layout parser guessed, made nothing of an arrow, or found no reaction among several molecules."""
    if not figure.reactions:
        return bool(figure.arrows) or sum(item.kind is Kind.MOLECULE for item in figure.items) > 1
    ends = {point for each in figure.reactions if each.arrow for point in each.arrow.path}
    has_spare_arrow = any(ends.isdisjoint(arrow.path) for arrow in figure.arrows)
    return has_spare_arrow or any(reaction.confidence < SURE for reaction in figure.reactions)


def weighed(by_layout: Figure, by_model: Figure, *, combined: bool) -> Figure:
    """The model's reactions. Combined, those of the layout parser stay too, unless it was unsure and is contradicted.

    A crossed-out arrow stays crossed out either way, since the answer has no word for it.
    """
    left, chosen = list(by_layout.reactions), []
    for said in sorted(by_model.reactions, key=lambda said: -max((_likeness(said, x) for x in left), default=0)):
        place = by_model.reactions.index(said)
        rival = max(left, key=lambda other: _likeness(said, other), default=None)
        if rival is None or not _likeness(said, rival):
            chosen.append((place, _disputed(said, "Only the model finds this reaction.")))
            continue
        left.remove(rival)
        said = replace(said, arrow=rival.arrow, failed=rival.failed, confidence=rival.confidence)
        if _sets(said) == _sets(rival):
            chosen.append((place, replace(rival, problems=said.problems)))
        elif combined and rival.confidence >= SURE:
            chosen.append((place, _disputed(rival, f"The model reads {_spelt(by_model, said)}.")))
        else:
            chosen.append((place, _disputed(said, f"By its layout it reads {_spelt(by_layout, rival)}.")))
    reactions = [reaction for _, reaction in sorted(chosen, key=lambda pair: pair[0])]
    reactions += [_disputed(r, "The model does not find this reaction.") for r in left if combined or r.failed]
    used = {item_id for reaction in reactions for role in Role for item_id in reaction.ids(role)}
    return replace(
        by_layout,
        items=(*by_layout.items, *(item for item in by_model.items[len(by_layout.items) :] if item.id in used)),
        reactions=tuple(replace(reaction, id=number) for number, reaction in enumerate(reactions, 1)),
    )


def _sets(reaction: Reaction) -> list[set[int]]:
    return [set(reaction.ids(role)) for role in Role]


def _likeness(one: Reaction, other: Reaction) -> float:
    """0 unless they can be readings of the same arrow: they agree on its two ends, in either direction."""
    (before, along, after), (other_before, other_along, other_after) = _sets(one), _sets(other)
    if (before | along) & (other_before | other_along) and after & other_after:
        return 1 + sum(len(a & b) / (len(a | b) or 1) for a, b in zip(_sets(one), _sets(other), strict=True))
    return 0.5 if before & other_after and after & other_before else 0


def _disputed(reaction: Reaction, message: str) -> Reaction:
    confidence = min(reaction.confidence, DISPUTED)
    return replace(reaction, confidence=confidence, problems=(Problem(message), *reaction.problems))


def _spelt(figure: Figure, reaction: Reaction) -> str:
    def names(ids: Sequence[int], joint: str) -> str:
        items = map(figure.item, ids)
        return joint.join(f"box {i.id}" if i.kind is Kind.MOLECULE else f"“{' '.join(i.text.split())}”" for i in items)

    along = f" with {names(reaction.conditions, ', ')}" if reaction.conditions else " with no conditions"
    return f"{names(reaction.reactants, ' + ')} → {names(reaction.products, ' + ')}{along}"
