"""Work is kept."""

from rxnlens.engine.document import Status
from rxnlens.export.errors import ExportError
from rxnlens.export.project import Project


def stored(user):
    user.wait()
    with Project.open(user.window.session.store.project.path, read_only=True) as project:
        return project.documents()


def test_every_edit_is_on_disk_at_once_even_with_no_name(user):
    for keys in (["N", "A"], ["Shift+R"], ["Ctrl+Z"]):
        user.press(*keys)
        assert stored(user) == list(user.desk.workspace.papers.values())


def test_closing_asks_and_the_project_reopens_without_its_pdf(user, launch, engine, paper, tmp_path):
    user.press("N", "A")
    user.will_answer("Cancel")
    user.press("Ctrl+Q")
    assert user.window.isVisible()
    user.will_answer("Save", tmp_path / "mine")
    user.press("Ctrl+Q")
    assert not user.window.isVisible()
    paper.unlink()
    engine.calls.clear()
    user = launch()
    user.click(user.button("mine.rxnlens"))
    user.wait()
    assert user.figure().reactions[1].status is Status.ACCEPTED
    assert engine.calls == [] and user.window.banner.messages == []


def test_work_is_offered_after_a_crash_and_its_reading_goes_on(launch, engine, paper):
    engine.damaged.add(3)
    user = launch()
    user.drop(paper)
    user.wait()
    user.press("N", "X")
    user.window.session.library.close_project(discard=False)
    user.window.hide()
    engine.damaged.clear()
    user = launch()
    user.click(user.button("Recover unsaved work"))
    user.wait()
    assert [entry.reaction.status.value for entry in user.desk.listing.entries()] == [
        "unreviewed",
        "rejected",
        "unreviewed",
    ]


def test_a_damaged_project_is_refused_and_the_open_work_stays(user, tmp_path):
    (tmp_path / "bad.rxnlens").write_text("not a project")
    user.will_answer("Discard")
    user.drop(tmp_path / "bad.rxnlens")
    user.wait()
    assert "bad.rxnlens: not an rxnlens project" in user.window.banner.text.text()
    assert len(stored(user)[0].figures) == 2


def test_removing_a_paper_is_undone(user):
    user.press("N", "A")
    before = stored(user)
    user.choose("remove")
    assert stored(user) == []
    user.press("Ctrl+Z")
    assert stored(user) == before and len(user.listed()) == 3


def test_a_failed_save_is_told_once_and_made_up_for(user, monkeypatch):
    def full(*_):
        raise ExportError("mine.rxnlens: could not be saved: the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(Project, "save", full)
        user.press("N", "A", "A")
        user.wait()
    assert len(user.window.banner.messages) == 1 and "the disk is full" in user.window.banner.messages[0]
    user.press("A")
    assert {each.status for figure in stored(user)[0].figures for each in figure.reactions} == {Status.ACCEPTED}


def test_closing_while_recovered_work_is_still_opening_asks_first(user):
    path = user.window.session.store.project.path
    user.window.session.library.close_project(discard=False)
    answers = []
    user.will_answer(lambda dialog: answers.append("asked") or "Cancel")
    user.window.session.library.open_project(path, user.window.close, discard=True)
    user.wait(lambda: answers)
    assert path.exists() and user.window.isVisible()
