from dataclasses import replace
from itertools import permutations

import pytest
from export_samples import figure, structure
from hypothesis import given, settings
from hypothesis import strategies as st

from rxnlens.engine.document import Reaction, Structure
from rxnlens.training.metrics.matching import matched
from rxnlens.training.metrics.papers import score_papers
from rxnlens.training.metrics.schemes import score_schemes
from rxnlens.training.metrics.scope import score_scope
from rxnlens.training.metrics.structures import score_structures

LABEL = figure(["CCO"], [structure("CO"), "PCC, CH2Cl2"], ["CC=O"])


@settings(derandomize=True, database=None)
@given(st.sets(st.tuples(st.integers(0, 3), st.integers(0, 4))))
def test_the_matching_is_the_largest_there_is(agreeing):
    best = max(len(agreeing & set(enumerate(order))) for order in permutations(range(5), 4))
    assert matched(range(4), range(5), lambda a, b: (a, b) in agreeing) == best


@pytest.mark.parametrize(
    ("answer", "label", "exact", "graph"),
    [
        ("OCC", "CCO", 100, 100),
        ("Oc1ccccn1", "O=c1cccc[nH]1", 100, 100),
        ("C[C@H](N)O", "C[C@@H](N)O", 0, 100),
        ("C[C@H](N)O", "CC(N)O", 100, 100),
        ("CC=CC", "C/C=C/C", 0, 100),
        ("[1*]C[*:2]", "*C*", 100, 100),
        ("", "C", 0, 0),
        ("not smiles", "C", 0, 0),
    ],
)
def test_structures(answer, label, exact, graph):
    scores = score_structures({"a": Structure(answer)}, {"a": label})
    assert (scores["exact"], scores["graph"]) == (exact, graph)


def test_a_missing_answer_is_wrong_and_sure_ones_are_counted():
    answers = {"a": Structure("C", confidence=0.9), "b": Structure("N", confidence=0.95), "c": Structure("C")}
    scores = score_structures(answers, dict.fromkeys("abcd", "C"))
    assert (scores["exact"], scores["sure"], scores["sure_right"]) == (50, 50, 50)


def with_item(number, **changes):
    return replace(LABEL, items=tuple(replace(item, **changes) if item.id == number else item for item in LABEL.items))


@pytest.mark.parametrize(
    ("answer", "passes"),
    [
        (LABEL, "soft hybrid hard whole"),
        (with_item(3, text="PCC,CH2CI2"), "soft hybrid hard whole"),
        (with_item(3, text="DMP"), "soft hard whole"),
        (with_item(3, box=LABEL.item(3).box.grown(20)), "soft hybrid whole"),
        (with_item(1, structure=structure("CCN")), "soft hybrid hard"),
        (with_item(1, box=LABEL.item(1).box.grown(20)), ""),
        (replace(LABEL, reactions=(Reaction(1, (1, 2), (3,), (4,)),)), "soft whole"),
        (replace(LABEL, reactions=(Reaction(1, (4,), (2, 3), (1,)),)), ""),
        (replace(LABEL, reactions=(replace(LABEL.reactions[0], failed=True),)), ""),
    ],
)
def test_each_reaction_metric_minds_what_its_paper_says(answer, passes):
    scores = score_schemes({"a": [answer]}, {"a": LABEL})
    assert [name for name in ("soft", "hybrid", "hard", "whole") if scores[name]] == passes.split()


def test_a_reaction_found_twice_counts_once():
    assert score_schemes({"a": [LABEL, LABEL]}, {"a": LABEL})["soft"] == 66.7


def test_scope_allows_further_inputs_and_ignores_generic_answers():
    answers = {"a": ["OCC.O>CN>CC=O |f:0.1|", "*CO>>*C=O", "", "CO>>C=O.O", "N>[NH3]->[Pd]>C"]}
    scores = score_scope(answers, {"a": ["CCO.CN>>CC=O", "CO>>C=O"], "b": ["C>>N", "N>>O"]})
    assert scores == {"reactions": 4, "f1": 28.6, "precision": 33.3, "recall": 25}


def test_a_page_counts_if_it_has_a_reaction():
    figures = [LABEL, replace(LABEL, page=2, reactions=()), replace(LABEL, page=5)]
    assert score_papers({"a": figures}, {"a": {1, 2, 3, 4}}) == {"pages": 4, "precision": 50, "recall": 25}
