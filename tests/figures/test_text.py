import pytest

from rxnlens.engine.document import Item, Kind
from rxnlens.engine.geometry import Box
from rxnlens.engine.pages.captions import printed_caption
from rxnlens.engine.pages.content import TextLine
from rxnlens.engine.text.layer import with_stated_text


def line(text, row=0):
    return Item(1, Kind.TEXT, Box(0, 12 * row, 200, 12 * row + 10), text)


@pytest.mark.parametrize(
    ("read", "stated", "is_visible", "expected"),
    [
        ("Nal, acetone", "NaI, acetone", True, "NaI, acetone"),
        ("THF, 80 °C", "THF, 80 8C", True, "THF, 80 °C"),
        ("5 μmol", "5 mmol", True, "5 μmol"),
        ("NaH", "Table 1", True, "NaH"),
        ("NaI, acetone", "Nal, acetone", False, "NaI, acetone"),
    ],
)
def test_a_text_layer_mends_letters_but_not_signs(read, stated, is_visible, expected):
    item = line(read)
    assert with_stated_text(item, [TextLine(item.box, stated, 9, 0, is_visible)]).text == expected


def test_a_printed_caption_runs_on_to_the_next_gap():
    lines = [line("THF"), line("Scheme 2. Reagents: (a) NaH;", 3), line("(b) MeI.", 4), line("Results", 7)]
    assert printed_caption(lines) == ("Scheme 2", "Reagents: (a) NaH; (b) MeI.")
    assert printed_caption([line("a) DIBAL, THF; b) Tf2O")]) == ("", "a) DIBAL, THF; b) Tf2O")
