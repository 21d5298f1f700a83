from dataclasses import replace

import pytest
from drawn_paper import coupling, two_steps

from rxnlens.engine.document import Kind, Role, Status
from rxnlens.engine.editing import boxes, reactions, structures
from rxnlens.engine.errors import RxnlensError
from rxnlens.engine.geometry import Box

STEPS, COUPLING = two_steps(1), coupling(1)
ELSEWHERE = Box(10, 300, 90, 360)


def roles(figure):
    return [(each.reactants, each.conditions, each.products) for each in figure.reactions]


def test_a_moved_box_loses_its_old_reading_and_its_reactions_their_acceptance():
    accepted = reactions.set_status(reactions.set_status(STEPS, 1, Status.ACCEPTED), 2, Status.ACCEPTED)
    moved = boxes.move_box(accepted, 1, ELSEWHERE)
    assert moved.item(1).unread and moved.item(1).structure.smiles == ""
    assert [each.status for each in moved.reactions] == [Status.UNREVIEWED, Status.ACCEPTED]
    assert moved.box.contains(ELSEWHERE.centre)


def test_a_corrected_box_keeps_its_content_when_moved():
    moved = boxes.move_box(boxes.set_text(STEPS, 2, "DMP"), 2, ELSEWHERE)
    assert (moved.item(2).text, moved.item(2).unread) == ("DMP", False)


@pytest.mark.parametrize(
    "edit",
    [
        lambda figure: boxes.split_box(figure, 1, x=85),
        lambda figure: boxes.merge_boxes(figure, [1, 3]),
        lambda figure: boxes.set_kind(figure, 1, Kind.TEXT),
    ],
)
def test_no_edit_of_a_box_silently_discards_a_correction(edit):
    with pytest.raises(RxnlensError, match="your correction"):
        edit(boxes.set_structure(STEPS, 1, structures.typed("CCO")))


def test_both_parts_of_a_split_box_keep_its_roles():
    assert roles(boxes.split_box(STEPS, 3, x=290)) == [((1,), (2,), (3, 8)), ((3, 8), (4, 7), (5,))]


def test_a_merged_box_has_one_role():
    assert roles(boxes.merge_boxes(STEPS, [2, 3])) == [((1,), (), (3,)), ((3,), (4, 7), (5,))]


def test_merging_two_steps_drops_the_intermediate():
    assert roles(reactions.merge_reactions(STEPS, [1, 2])) == [((1,), (2, 4, 7), (5,))]


def test_merging_the_two_ways_of_an_equilibrium_keeps_one():
    both = reactions.with_reaction(COUPLING, replace(reactions.reverse_reaction(COUPLING, 1).reactions[0], id=2))
    assert roles(reactions.merge_reactions(both, [1, 2])) == [((1, 2), (3,), (4,))]


def test_a_split_reaction_shares_the_roles_that_are_not_divided():
    assert roles(reactions.split_reaction(COUPLING, 1, [2])) == [((1,), (3,), (4,)), ((2,), (3,), (4,))]
    with pytest.raises(RxnlensError):
        reactions.split_reaction(STEPS, 1)


def test_reversing_turns_the_arrow_too():
    turned = reactions.reverse_reaction(STEPS, 1).reactions[0]
    assert (turned.reactants, turned.products) == ((3,), (1,))
    assert turned.arrow.path == STEPS.reactions[0].arrow.path[::-1]


def test_giving_a_box_the_role_it_has_changes_nothing():
    assert reactions.set_role(STEPS, 1, [1], Role.REACTANT) == STEPS
