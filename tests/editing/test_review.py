from dataclasses import replace

import pytest
from drawn_paper import coupling, two_steps

from rxnlens.engine.document import Document, Problem, Role, Status, Variant
from rxnlens.engine.editing import boxes, queue, reactions
from rxnlens.engine.editing.filters import Filter, Show, substructure_hits
from rxnlens.engine.editing.findings import Severity, check_reaction, percent
from rxnlens.engine.editing.listing import Listing
from rxnlens.engine.editing.workspace import Workspace
from rxnlens.engine.errors import RxnlensError

STEPS = two_steps(1)


def entries(*figures):
    workspace = Workspace()
    workspace.add(Document("a.pdf", 3, figures))
    return Listing(workspace).entries()


def with_problem(figure):
    item = figure.item(1)
    return boxes.with_item(
        figure, replace(item, structure=replace(item.structure, problems=(Problem("Five bonds.", 2),)))
    )


@pytest.mark.parametrize(
    ("figure", "expected"),
    [
        (STEPS, []),
        (with_problem(STEPS), [(Severity.PROBLEM, "Reactant 1: Five bonds.", 1, 2)]),
        (boxes.read_again(STEPS, 3), [(Severity.ERROR, "Product 3: not read yet", 3, None)]),
        (boxes.delete_boxes(STEPS, [3]), [(Severity.ERROR, "No product", None, None)]),
        (
            reactions.set_role(STEPS, 1, [6], Role.REACTANT),
            [(Severity.ERROR, "Reactant 6: no structure is known for “3a”", 6, None)],
        ),
    ],
)
def test_findings_name_their_culprit(figure, expected):
    found = check_reaction(figure, figure.reactions[0])
    assert [(each.severity, each.message, each.item, each.atom) for each in found] == expected


def test_a_reaction_with_an_unsure_variant_is_not_sure():
    generic = replace(STEPS.reactions[0], variants=(Variant("3b", products=(STEPS.item(5).structure,)),))
    assert queue.sure(entries(replace(STEPS, reactions=(generic,)))) == []


def test_just_short_of_sure_is_not_shown_as_sure():
    assert (percent(0.899), percent(0.29)) == ("89 %", "29 %")


def test_the_queue_goes_from_broken_through_unsure_to_sure_and_round_again():
    sure, unsure, broken = every = entries(STEPS, boxes.delete_boxes(coupling(2), [4]))
    assert [queue.following(every, at) for at in (None, broken, unsure, sure)] == [broken, unsure, sure, broken]
    assert queue.following(every, sure, backwards=True) is unsure
    assert queue.following(every, None, in_page_order=True) is sure


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        (Filter(Show.ACCEPTED), [0]),
        (Filter(Show.UNREVIEWED), [1, 2]),
        (Filter(Show.UNSURE), [1]),
        (Filter(words="thf MEMGBR"), [1]),
        (Filter(words="scheme 2", hits=frozenset({"Brc1ccccc1"})), [2]),
        (Filter(hits=frozenset()), []),
    ],
)
def test_filters(wanted, expected):
    every = entries(reactions.set_status(STEPS, 1, Status.ACCEPTED), coupling(2))
    assert [index for index, entry in enumerate(every) if wanted.passes(entry)] == expected


@pytest.mark.parametrize("query", ["C1=CC=NC=C1", "[nX2]", "*c1ccncc1"])
def test_a_substructure_may_be_kekule_smiles_or_smarts(query):
    assert substructure_hits(query, ["Cc1ccncc1", "Cc1ccccc1"]) == {"Cc1ccncc1"}


def test_a_bad_substructure_is_refused():
    with pytest.raises(RxnlensError, match="neither"):
        substructure_hits("c1cc(", ["C"])


def test_a_doubt_about_the_roles_is_a_finding_until_a_person_sets_them():
    doubted = reactions.with_reaction(STEPS, replace(STEPS.reactions[0], problems=(Problem("The parsers differ."),)))
    assert [finding.message for finding in entries(doubted)[0].findings] == ["The parsers differ."]
    assert entries(reactions.set_role(doubted, 1, [2], None))[0].findings == ()


def test_an_intermediate_that_was_accepted_is_not_doubted_again():
    both = reactions.set_role(STEPS, 1, [5], Role.PRODUCT)
    assert entries(both)[1].findings
    assert not entries(reactions.set_status(both, 1, Status.ACCEPTED))[1].findings


def test_a_lit_atom_is_a_finding_even_if_the_whole_is_rated_sure():
    item = STEPS.item(5)
    rated = boxes.with_item(STEPS, replace(item, structure=replace(item.structure, confidence=0.95)))
    assert [finding.message for finding in entries(rated)[1].findings] == ["Product 5: an atom is unsure"]


def test_an_unsure_letter_is_a_finding_until_the_text_is_corrected():
    figure = boxes.with_item(STEPS, replace(STEPS.item(2), confidence=0.6))
    assert [(each.severity, each.item) for each in check_reaction(figure, figure.reactions[0])] == [(Severity.DOUBT, 2)]
    assert not check_reaction(boxes.set_text(figure, 2, "DMP"), figure.reactions[0])
