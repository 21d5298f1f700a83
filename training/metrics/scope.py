"""How well a generic scheme with its table or gallery is expanded into concrete reactions."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rxnlens.training.metrics.matching import Scores, Tally, molecule_key

_ARROW = re.compile("(?<!-)>")  # `->` is a dative bond


class _Sides(NamedTuple):
    inputs: set[str]
    products: set[str]


def score_scope(answers: Mapping[str, Iterable[str]], labels: Mapping[str, Iterable[str]]) -> Scores:
    """Reaction SMILES by file name. Right means the label's products and at least its inputs, stereochemistry aside.

    Answers that are still generic are neither right nor wrong.
    """
    tally = Tally()
    for name, true in labels.items():
        found = [_sides(smiles) for smiles in answers.get(name, ()) if _is_concrete(smiles)]
        tally.count(found, [_sides(smiles) for smiles in true], _covers)
    return {"reactions": tally.true, "f1": tally.f1, "precision": tally.precision, "recall": tally.recall}


def is_reaction(reaction_smiles: str) -> bool:
    roles = _roles(reaction_smiles)
    return len(roles) == 3 and bool(roles[2]) and all(map(molecule_key, filter(None, roles)))


def _roles(reaction_smiles: str) -> list[str]:
    return _ARROW.split(reaction_smiles.partition(" ")[0])


def _is_concrete(reaction_smiles: str) -> bool:
    roles = _roles(reaction_smiles)
    return len(roles) == 3 and "*" not in roles[0] + roles[2]


def _sides(reaction_smiles: str) -> _Sides:
    reactants, agents, products = (
        {molecule_key(fragment) or fragment for fragment in role.split(".") if fragment}
        for role in _roles(reaction_smiles)
    )
    return _Sides(reactants | agents, products)


def _covers(found: _Sides, true: _Sides) -> bool:
    return found.products == true.products and true.inputs <= found.inputs
