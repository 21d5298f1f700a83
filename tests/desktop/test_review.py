"""Going fast."""

from drawn_paper import write_pdf
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from rxnlens.desktop.cards.spots import Part
from rxnlens.engine.document import Status


def statuses(user):
    return [entry.reaction.status.value for entry in user.desk.listing.entries()]


def test_the_queue_is_worked_from_the_keyboard_least_sure_first(user):
    user.press("N")
    assert user.current() == (1, 2) and user.desk.item.id == 5
    user.press("A")
    assert user.current() == (1, 1)
    user.press("N")
    assert user.current() == (3, 1)
    user.press("X", "A")
    assert statuses(user) == ["accepted", "accepted", "rejected"]
    assert user.window.review.tally.text() == "3 reactions · all reviewed"
    user.press("Ctrl+Z", "Ctrl+Z")
    assert statuses(user) == ["unreviewed", "accepted", "unreviewed"]
    assert user.current() == (3, 1)


def test_accepting_all_sure_ones_leaves_the_unsure_and_is_one_step(user):
    user.click(user.button("Accept 2 sure"))
    assert statuses(user) == ["accepted", "unreviewed", "accepted"]
    user.press("Ctrl+Z")
    assert set(statuses(user)) == {Status.UNREVIEWED}


def test_a_finding_selects_the_atom_at_fault(user):
    user.click(user.on_box(1))
    user.click(user.on_atom(0))
    user.type("Zzq")
    user.press("Return", "Esc", "Esc")
    assert user.desk.item is None
    user.click(user.on_row(0, Part.FINDING))
    assert "Zzq" in user.inspector.verdict.text()
    assert (user.desk.item.id, user.inspector.reading.chosen.atom) == (1, 0)


def test_arrow_keys_walk_the_list_and_the_boxes(user):
    user.click(user.on_row(0))
    user.press("Down", "Right", "Right")
    assert user.current() == (1, 2) and user.desk.item.text == "MeMgBr"


def test_filters_reach_across_papers(user, engine, tmp_path):
    user.drop(write_pdf(tmp_path / "second.pdf", engine.pages, note="again"))
    user.wait()
    search = user.window.review.search
    user.press("Ctrl+F")
    user.type("pcc")
    user.press("Return")
    assert user.listed() == [(1, 1), (1, 1)]
    user.press("N", "A", "Ctrl+F", "Esc")
    search.status.setCurrentText("Accepted")
    assert user.listed() == [(1, 1)]
    search.status.setCurrentIndex(0)
    QTest.keyClick(search.mode, Qt.Key.Key_Down)
    user.press("Ctrl+F")
    user.type("c1ccncc1")
    user.wait(lambda: user.listed() == [(3, 1), (3, 1)])
    user.type("(")
    user.wait(search.complaint.isVisible)
    assert user.listed() == []
