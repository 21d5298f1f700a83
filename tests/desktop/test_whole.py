"""The window as a whole."""

import random

from PySide6.QtCore import QPoint
from window_user import CONTROL, PLAIN, SHIFT

from rxnlens.desktop.work.host import ProcessHost
from rxnlens.desktop.work.reading import real_engine
from rxnlens.export.project import Project

KEYS = "N A X F R C P U M T I S J E O Z Del Esc Return Up Down Left Right Shift+S Shift+J Shift+R Ctrl+N Ctrl+R Ctrl+Z"


def test_the_real_engine_reads_the_sample_in_child_processes(launch):
    user = launch(real_engine, ProcessHost)
    user.click(user.window.welcome.sample)
    user.wait()
    assert user.window.banner.messages == []
    assert any(entry.reaction.reactants and entry.reaction.products for entry in user.desk.listing.entries())


def test_aimless_clicks_and_keys_break_nothing(user):
    chance = random.Random(0)

    def somewhere(widget):
        return widget, QPoint(chance.randrange(widget.width()), chance.randrange(min(widget.height(), 330)))

    for _ in range(200):
        widgets = [user.window.pages.viewport(), user.cards.viewport(), user.inspector.reading]
        widget = chance.choice([each for each in widgets if each.isVisible()])
        modifier, deed = chance.choice([PLAIN, PLAIN, SHIFT, CONTROL]), chance.random()
        if deed < 0.5:
            user.press(chance.choice(KEYS.split()))
        elif deed < 0.8:
            user.click(somewhere(widget), modifier)
        else:
            user.drag(somewhere(widget), somewhere(widget), modifier)
    user.wait()
    assert user.window.banner.messages == [] and user.desk.workspace.undo_name
    with Project.open(user.window.session.store.project.path, read_only=True) as project:
        assert project.documents() == list(user.desk.workspace.papers.values())
