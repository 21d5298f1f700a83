"""A scheme that goes on in the next page."""

from dataclasses import replace

import pytest
from drawn_paper import arrow, molecule, text, write_pdf
from reaction_contents import contents

from rxnlens.engine.document import Figure
from rxnlens.engine.geometry import Box
from rxnlens.engine.reactions.continuation import continued
from rxnlens.engine.reactions.layout import parse_layout


def parsed(page, items, arrows):
    drawn = Figure(page, Box.around(item.box for item in items).grown(90), tuple(items), arrows=tuple(arrows))
    return replace(drawn, reactions=parse_layout(drawn))


def chemistry(figures):
    return [reaction for each in figures for reaction in contents(each)]


@pytest.mark.parametrize("first_read", [1, 2])
def test_it_is_joined_as_extract_joins_it_whichever_page_is_read_first(launch, engine, tmp_path, first_read):
    start = parsed(1, [molecule(1, "OCc1ccccc1", 300, 700), text(2, "PCC", 400, 686)], [arrow(365, 440, 700)])
    end = parsed(2, [molecule(1, "O=Cc1ccccc1", 120, 100)], [])
    engine.pages = {1: (start,), 2: (end,)}
    user = launch()
    user.window.session.reader.stop()
    user.drop(write_pdf(tmp_path / "broken.pdf", engine.pages))
    user.wait()
    user.click(user.on_thumbnail(first_read))
    user.choose("resume")
    user.wait()
    (document,) = user.desk.workspace.papers.values()
    assert engine.calls[0] == ("page", first_read)
    assert (
        chemistry(document.figures)
        == chemistry(continued([start, end]))
        == [[["OCc1ccccc1"], ["PCC"], ["O=Cc1ccccc1"]]]
    )
