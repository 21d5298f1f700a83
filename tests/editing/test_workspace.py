from contextlib import suppress

from drawn_paper import coupling, two_steps
from hypothesis import given, settings
from hypothesis import strategies as st

from rxnlens.engine.document import Document, Kind, Role, Status
from rxnlens.engine.editing import boxes, reactions, readings
from rxnlens.engine.editing.listing import Listing
from rxnlens.engine.editing.refs import FigureRef, PageRef
from rxnlens.engine.editing.workspace import Workspace
from rxnlens.engine.errors import RxnlensError
from rxnlens.engine.geometry import Box

STEPS = two_steps(1)
PAPER = Document("a.pdf", 2, (STEPS,), unread_pages=(2,))
REF = FigureRef(1, 1, 0)

# Each takes a figure, one of its reactions' ids and some of its items' ids.
EDITS = [
    lambda f, r, i: boxes.add_box(f, Kind.MOLECULE, Box(0, 0, 40, 40)),
    lambda f, r, i: boxes.move_box(f, i[0], f.item(i[0]).box.grown(3)),
    lambda f, r, i: boxes.split_box(f, i[0], x=f.item(i[0]).box.centre[0]),
    lambda f, r, i: boxes.merge_boxes(f, i),
    lambda f, r, i: boxes.delete_boxes(f, i),
    lambda f, r, i: boxes.set_text(f, i[0], "typed"),
    lambda f, r, i: boxes.set_kind(f, i[0], Kind.IDENTIFIER),
    *(lambda f, r, i, role=role: reactions.set_role(f, r, i, role) for role in (*Role, None)),
    lambda f, r, i: reactions.add_reaction(f, i),
    lambda f, r, i: reactions.split_reaction(f, r, i),
    lambda f, r, i: reactions.merge_reactions(f, [each.id for each in f.reactions[:2]]),
    lambda f, r, i: reactions.reverse_reaction(f, r),
    lambda f, r, i: reactions.set_status(f, r, Status.ACCEPTED),
    lambda f, r, i: readings.with_region_read((f,), STEPS.box, STEPS)[0],
]


def opened():
    workspace = Workspace()
    workspace.add(PAPER)
    return workspace


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.data())
def test_any_edits_keep_the_figure_sound_and_undo_completely(data):
    workspace = opened()
    listing = Listing(workspace)
    for edit in data.draw(st.lists(st.sampled_from(EDITS), min_size=1, max_size=10)):
        figure = workspace.figure(REF)
        if not figure.items or not figure.reactions:
            break
        reaction = data.draw(st.sampled_from([each.id for each in figure.reactions]))
        items = data.draw(st.lists(st.sampled_from([i.id for i in figure.items]), min_size=1, max_size=3, unique=True))
        with suppress(RxnlensError):
            workspace.edit_figures("Edit", {REF: edit(figure, reaction, items)})
        figure = workspace.figure(REF)
        known = [item.id for item in figure.items]
        assert len(set(known)) == len(known)
        assert len({each.id for each in figure.reactions}) == len(figure.reactions)
        assert all(set(boxes.ids_of(each)) <= set(known) for each in figure.reactions)
        assert tuple(entry.reaction for entry in listing.entries()) == figure.reactions
    edited = workspace.papers[1]
    while workspace.undo_name:
        workspace.undo()
    assert workspace.papers[1] == PAPER
    while workspace.redo_name:
        workspace.redo()
    assert workspace.papers[1] == edited


def test_undo_keeps_what_the_engine_has_read_since():
    workspace = opened()
    waiting = boxes.read_again(STEPS, 2)
    workspace.edit_figures("Read Again", {REF: waiting})
    workspace.edit_figures("Reverse", {REF: reactions.reverse_reaction(waiting, 1)})
    workspace.amend(REF.page_ref, lambda page: readings.with_item_read(page, waiting.item(2), STEPS.item(4)))
    workspace.amend(PageRef(1, 2), lambda page: (coupling(2),), completes_page=True)
    workspace.undo()
    assert workspace.figure(REF).reactions == STEPS.reactions
    assert workspace.figure(REF).item(2).text == "MeMgBr"
    assert (len(workspace.papers[1].figures), workspace.papers[1].unread_pages) == (2, ())


def test_an_edit_that_changes_nothing_is_no_step():
    workspace = opened()
    workspace.edit_figures("Edit Text", {REF: boxes.set_text(STEPS, 7, "THF")})
    assert not workspace.undo_name


def test_a_removed_paper_comes_back_unless_another_was_opened_since():
    workspace = opened()
    workspace.edit_figures("Reverse", {REF: reactions.reverse_reaction(STEPS, 1)})
    edited = workspace.papers[1]
    workspace.remove("Remove", 1)
    workspace.undo()
    assert workspace.papers == {1: edited}
    workspace.redo()
    workspace.add(PAPER)
    assert not workspace.undo_name
