"""Correcting boxes, roles and text."""

import pytest
from window_user import CONTROL, SHIFT

from rxnlens.desktop.cards.spots import Part
from rxnlens.engine.document import Kind, Role


def test_a_box_that_is_drawn_is_read_and_finds_its_role(user, engine):
    box = user.figure().item(7).box
    user.click(user.on_box(7))
    user.press("Del", "T")
    engine.calls.clear()
    user.drag(user.on_page(*box[:2]), user.on_page(*box[2:]))
    user.wait()
    assert engine.calls == [("item", 7)]
    assert (user.desk.item.text, user.roles()[1]) == ("THF", ((3,), (4, 7), (5,)))


def test_moving_a_box_reads_only_it_again_and_is_one_step(user, engine):
    before = user.figure()
    engine.calls.clear()
    user.drag(user.on_box(1), user.on_page(85, 260))
    user.wait()
    assert engine.calls == [("item", 1)]
    assert user.figure().item(1).box.centre[1] == pytest.approx(260, abs=1)
    assert user.desk.entry.findings[0].message == "Reactant 1: no structure could be read"
    user.press("Ctrl+Z")
    assert user.figure() == before
    user.press("Ctrl+Shift+Z")
    assert user.figure().item(1).structure.smiles == ""


def test_resizing_never_overwrites_a_correction(user):
    box = user.figure().item(2).box
    user.click(user.on_box(2))
    user.press("E")
    user.type("DMP")
    user.press("Return")
    user.drag(user.on_page(box.x1, box.y1), user.on_page(box.x1 + 8, box.y1 + 3))
    user.wait()
    assert user.figure().item(2).box == pytest.approx(box._replace(x1=box.x1 + 8, y1=box.y1 + 3), abs=1)
    assert user.figure().item(2).text == "DMP"
    user.press("Ctrl+R")
    user.wait()
    assert user.figure().item(2).text == "PCC, CH2Cl2"


def test_a_box_is_split_and_merged_again(user):
    user.press("S")
    user.drag(user.on_page(80, 95), user.on_page(82, 165))
    assert user.roles()[0] == ((1, 8), (2,), (3,))
    user.drag(user.on_page(20, 80), user.on_page(140, 180), SHIFT)
    user.press("J")
    user.wait()
    (reactant,) = user.figure().members(user.figure().reactions[0], Role.REACTANT)
    assert reactant.structure.smiles == "OCc1ccccc1"


def test_escape_abandons_a_tool(user):
    user.press("M", "Esc")
    user.click(user.on_box(1))
    assert user.desk.item.id == 1 and not user.desk.workspace.undo_name


def test_keys_give_roles(user):
    user.click(user.on_box(2))
    user.press("R")
    assert user.roles()[0] == ((1, 2), (), (3,))
    user.press("U")
    assert user.roles()[0] == ((1,), (), (3,))
    user.click(user.on_box(6))
    user.press("P")
    assert user.roles()[0] == ((1,), (), (3, 6))


def test_boxes_are_dragged_between_roles_and_reactions(user):
    user.drag(user.on_row(1, Part.TEXT, item=4), user.on_row(1, Part.ZONE, role=Role.REACTANT))
    assert user.roles()[1] == ((3, 4), (7,), (5,))
    user.drag(user.on_row(1, Part.TEXT, item=7), user.on_row(0, Part.ZONE, role=Role.CONDITION))
    assert user.roles() == [((1,), (2, 7), (3,)), ((3, 4), (), (5,))]
    user.drag(user.on_row(3, Part.COMPOUND, item=5), user.on_row(2, Part.ZONE, role=Role.PRODUCT))
    assert user.roles(page=3) == [((1, 2), (3,), (4, 5))]


def test_reactions_are_added_reversed_merged_split_and_deleted(user):
    user.click(user.on_box(1))
    user.click(user.on_box(5), SHIFT)
    user.press("Ctrl+N")
    assert user.roles()[2] == ((1,), (), (5,))
    user.press("Shift+R")
    assert user.roles()[2] == ((5,), (), (1,))
    user.press("Del")
    user.click(user.on_row(0))
    user.click(user.on_row(1), CONTROL)
    user.press("Shift+J")
    assert user.roles() == [((1,), (2, 4, 7), (5,))]
    user.click(user.on_box(2))
    user.press("Shift+S")
    assert user.roles() == [((1,), (4, 7), (5,)), ((1,), (2,), (5,))]


def test_deleted_reactions_can_be_found_again(user):
    before = user.roles()
    user.click(user.on_row(1))
    user.press("Del")
    user.choose("find_reactions")
    user.wait()
    assert user.roles() == before


def test_text_that_is_typed_but_not_entered_goes_to_its_own_box(user):
    user.click(user.on_box(6))
    user.press("E")
    user.type("4b")
    user.click(user.on_box(2))
    user.wait()
    assert [user.figure().item(i).text for i in (6, 2)] == ["4b", "PCC, CH2Cl2"]


def test_a_box_changes_its_kind(user):
    user.click(user.on_box(6))
    user.inspector.kind.setFocus()
    user.press("Up")
    assert (user.desk.item.kind, user.desk.item.text) == (Kind.TEXT, "3a")
