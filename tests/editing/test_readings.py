from dataclasses import replace

from drawn_paper import coupling, two_steps

from rxnlens.engine.document import Figure, Kind, Role, Status
from rxnlens.engine.editing import boxes, reactions, readings, structures

STEPS = two_steps(1)


def test_reading_a_region_again_doubles_nothing_and_keeps_what_a_person_did():
    mine = boxes.set_structure(STEPS, 5, structures.typed("CCS"))
    mine = reactions.set_status(reactions.reverse_reaction(mine, 1), 1, Status.ACCEPTED)
    (after,) = readings.with_region_read((mine,), STEPS.box, STEPS)
    assert len(after.items) == len(STEPS.items)
    assert after.reactions[0] == mine.reactions[0]
    assert [item.structure.smiles for item in after.members(after.reactions[1], Role.PRODUCT)] == ["CCS"]
    assert len(after.reactions) == 2


def test_reading_a_region_replaces_an_untouched_reading():
    wrong = boxes.with_item(STEPS, replace(STEPS.item(2), text="PGG"))
    (after,) = readings.with_region_read((wrong,), STEPS.box, STEPS)
    assert sorted(item.text for item in after.items) == sorted(item.text for item in STEPS.items)


def test_a_page_read_late_joins_the_box_that_was_drawn_meanwhile():
    drawn = boxes.add_box(Figure(1, STEPS.item(3).box), Kind.MOLECULE, STEPS.item(3).box.grown(2))
    other = coupling(1, y=400)
    joined, apart = readings.with_page_read((drawn,), (STEPS, other))
    assert apart == other
    assert len(joined.items) == len(STEPS.items)
    assert joined.reactions[0].products == joined.reactions[1].reactants == (1,)


def test_a_late_reading_does_not_overwrite_what_was_typed_meanwhile():
    waiting = boxes.read_again(STEPS, 2)
    typed = boxes.set_text(waiting, 2, "DMP")
    assert readings.with_item_read((typed,), waiting.item(2), STEPS.item(2)) == (typed,)


def test_a_late_reading_does_not_fill_a_box_that_has_moved_on():
    waiting = boxes.read_again(STEPS, 2)
    moved = boxes.move_box(waiting, 2, STEPS.item(4).box)
    assert readings.with_item_read((moved,), waiting.item(2), STEPS.item(2)) == (moved,)


def test_parsing_again_leaves_a_corrected_reaction_alone():
    mine = reactions.delete_reactions(reactions.set_role(STEPS, 1, [2], None), [2])
    after = readings.with_reactions_parsed(mine, STEPS)
    assert after.reactions == (mine.reactions[0], STEPS.reactions[1])
