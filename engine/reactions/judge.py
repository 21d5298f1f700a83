"""The roles network: it mends the rules' guess where real schemes say otherwise, and says how sure the roles are."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from rxnlens.engine.document import ArrowKind, Item, Kind, Role
from rxnlens.engine.reactions.evidence import ANSWERS, EVIDENCE, Case
from rxnlens.engine.runtime import Runtime

# The network learned from arrows that were made up for real layouts, so a guess from a real arrow counts several times
# over. To overrule one, it must beat that by little where layouts tell most, and by far where the ink does.
_BENEFIT = 4.0
_WHERE_LAYOUTS_TELL, _WHERE_INK_TELLS, _HARDLY_EVER = 0.6, 10.0, 100.0
_BETWEEN_ARROWS = 0.15  # the rules give a whole sum to both, which is right in a fifth of real schemes
USUAL_ODDS = _BENEFIT * _WHERE_INK_TELLS
_REACTANT, _CONDITION, _PRODUCT, _NONE = range(len(ANSWERS))


@dataclass(frozen=True)
class Ruling:
    reactants: list[Item]
    conditions: list[Item]
    products: list[Item]
    confidence: float  # the chance that every species is in its role; which remarks count as conditions is left aside


class Judge:
    def __init__(self, runtime: Runtime) -> None:
        self._network = runtime.load("roles").require(EVIDENCE)

    def rule(self, case: Case) -> Ruling:
        places, guesses = np.arange(len(case.items)), np.array(case.guesses)
        chances = self._network(case.evidence)[0]
        chances[places, guesses] *= _BENEFIT
        chances /= chances.sum(axis=1, keepdims=True)
        is_words = np.array([item.kind is not Kind.MOLECULE for item in case.items])
        answers = (chances / _hurdles(case, is_words)).argmax(axis=1)
        for side in (_REACTANT, _PRODUCT):
            if side not in answers:  # an unlikely reaction is better queued for review than lost
                answers[guesses == side] = side
        is_no_species = is_words & np.isin(answers, (_CONDITION, _NONE))
        right = np.where(is_no_species, chances[:, _CONDITION] + chances[:, _NONE], chances[places, answers])
        reactants, conditions, products = (
            [case.items[n] for n in places[answers == role]] for role in range(len(Role))
        )
        return Ruling(reactants, conditions, products, float(right.prod()))


def _hurdles(case: Case, is_words: np.ndarray) -> np.ndarray:
    """For each item and answer, how many times likelier than the rules' guess it must be."""
    guesses, aimed_at = np.array(case.guesses), {item.id for end in case.step.ends for item in end.aimed_at}
    hurdles = np.full((len(guesses), len(ANSWERS)), _WHERE_INK_TELLS)
    is_summand = ~np.isin(guesses, (_CONDITION, _NONE)) & [item.id not in aimed_at for item in case.items]
    hurdles[is_summand, _NONE] = _WHERE_LAYOUTS_TELL
    is_contested = case.says("reactants: is guessed elsewhere") | case.says("products: is guessed elsewhere")
    if case.step.arrow.kind is not ArrowKind.EQUILIBRIUM:
        hurdles[is_summand & is_contested, _NONE] = _BETWEEN_ARROWS
    hurdles[is_words & (guesses == _NONE), _CONDITION] = _WHERE_LAYOUTS_TELL
    hurdles[case.says("conditions: is guessed elsewhere"), _CONDITION] = _HARDLY_EVER
    hurdles[~is_words & (guesses == _CONDITION), _NONE] = _HARDLY_EVER  # a reagent is better doubted than lost
    hurdles[guesses == _NONE, _REACTANT] = _HARDLY_EVER  # plus signs are left out between products, hardly ever before
    hurdles[case.says("is a definition"), :_NONE] = _HARDLY_EVER
    hurdles[np.arange(len(guesses)), guesses] = 1
    return hurdles


@cache
def shipped_judge() -> Judge:
    return Judge(Runtime(device="cpu"))
