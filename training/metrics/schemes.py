"""How well reaction diagrams are parsed: SoftMatch and HardMatch (RxnScribe), and HybridMatch (RxnCaption)."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from rxnlens.engine.document import Figure, Item, Kind, Role
from rxnlens.engine.geometry import Box
from rxnlens.training.metrics.matching import Scores, Tally, matched, molecule_key

LEAST_IOU = 0.5
MOST_EDITS = 0.2  # of the label's length
Agree = Callable[[Item, Item], bool]


class Roles(NamedTuple):
    reactants: list[Item]
    conditions: list[Item]
    products: list[Item]


def score_schemes(answers: Mapping[str, Iterable[Figure]], labels: Mapping[str, Figure]) -> Scores:
    """Both are keyed by file name. Reaction scores are F1; `whole` is `soft` with every molecule read right."""
    rules = {"soft": soft_match, "hybrid": hybrid_match, "hard": hard_match, "whole": whole_match}
    reactions = {name: Tally() for name in rules}
    boxes, structures = Tally(), Tally()
    for name, label in labels.items():
        figures = list(answers.get(name, ()))
        found, true = [roles for figure in figures for roles in _reactions(figure)], list(_reactions(label))
        for metric, rule in rules.items():
            reactions[metric].count(found, true, rule)
        drawn = _molecules(item for figure in figures for item in figure.items)
        boxes.count(drawn, _molecules(label.items), _same_place)
        structures.count(drawn, [item for item in _molecules(label.items) if _smiles(item)], _same_structure)
    return {
        "reactions": reactions["soft"].true,
        **{metric: tally.f1 for metric, tally in reactions.items()},
        "box_precision": boxes.precision,
        "box_recall": boxes.recall,
        "structures": structures.recall,
    }


def score_boxes(answers: Mapping[str, Iterable[Figure]], labels: Mapping[str, list[Box]]) -> Scores:
    """For labels that are only the molecules' boxes."""
    tally = Tally()
    for name, true in labels.items():
        found = [item.box for figure in answers.get(name, ()) for item in _molecules(figure.items)]
        tally.count(found, true, lambda ours, theirs: ours.iou(theirs) > LEAST_IOU)
    return {"molecules": tally.true, "box_precision": tally.precision, "box_recall": tally.recall}


def soft_match(found: Roles, true: Roles) -> bool:
    """The molecules are on the right side of the arrow; text is ignored."""
    return _same_sides(found, true, _same_place)


def whole_match(found: Roles, true: Roles) -> bool:
    return _same_sides(found, true, _same_structure)


def hybrid_match(found: Roles, true: Roles) -> bool:
    """Each role has the right molecules, and nearly the right words."""
    return all(
        _one_to_one(_molecules(ours), _molecules(theirs), _same_place) and _same_wording(ours, theirs)
        for ours, theirs in zip(found, true, strict=True)
    )


def hard_match(found: Roles, true: Roles) -> bool:
    """Each role has the right boxes, those of text too."""
    return all(_one_to_one(ours, theirs, _same_place) for ours, theirs in zip(found, true, strict=True))


def _reactions(figure: Figure) -> Iterator[Roles]:
    for reaction in figure.reactions:
        if not reaction.failed:
            yield Roles(*(figure.members(reaction, role) for role in Role))


def _molecules(items: Iterable[Item]) -> list[Item]:
    return [item for item in items if item.kind == Kind.MOLECULE]


def _smiles(item: Item) -> str:
    return item.structure.smiles if item.structure else ""


def _same_place(found: Item, true: Item) -> bool:
    return found.box.iou(true.box) > LEAST_IOU


def _same_structure(found: Item, true: Item) -> bool:
    """Any reading will do for a molecule whose label has no SMILES."""
    if not _same_place(found, true) or not (key := molecule_key(_smiles(found))):
        return False
    return not _smiles(true) or key == molecule_key(_smiles(true))


def _one_to_one(found: list[Item], true: list[Item], agree: Agree) -> bool:
    return len(found) == len(true) and matched(found, true, agree) == len(true)


def _same_sides(found: Roles, true: Roles, agree: Agree) -> bool:
    return _one_to_one(_molecules(found.products), _molecules(true.products), agree) and _one_to_one(
        _molecules(found.reactants + found.conditions), _molecules(true.reactants + true.conditions), agree
    )


def _same_wording(found: list[Item], true: list[Item]) -> bool:
    return any(
        Levenshtein.distance(ours, theirs) <= MOST_EDITS * len(theirs)
        for ours, theirs in zip(_wordings(found), _wordings(true), strict=True)
    )


def _wordings(items: list[Item]) -> Iterator[str]:
    """A role's text as listed, from the top down and from left to right: neither order nor cuts should count."""
    texts = [item for item in items if item.kind != Kind.MOLECULE]
    for ordered in (texts, sorted(texts, key=lambda item: item.box.y0), sorted(texts, key=lambda item: item.box.x0)):
        words = unicodedata.normalize("NFKC", "".join(item.text for item in ordered)).split()
        yield "".join(words).translate(str.maketrans("−–", "--"))
