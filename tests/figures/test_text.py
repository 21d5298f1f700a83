from dataclasses import replace

import pytest

from rxnlens.engine.document import Item, Kind
from rxnlens.engine.geometry import Box
from rxnlens.engine.pages.captions import printed_caption
from rxnlens.engine.pages.content import TextLine
from rxnlens.engine.text.items import as_typed
from rxnlens.engine.text.layer import with_stated_text


def line(text, row=0):
    return Item(1, Kind.TEXT, Box(0, 12 * row, 200, 12 * row + 10), text)


@pytest.mark.parametrize(
    ("read", "stated", "is_visible", "expected"),
    [
        ("999", "99", True, "99"),
        ("99a", "99", True, "99a"),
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


@pytest.mark.parametrize(
    ("read", "expected"),
    [
        ("CH2CI2, 0 oC", "CH2Cl2, 0 °C"),
        ("AlBN, Nal", "AIBN, NaI"),
        ("glycOsylation", "glycosylation"),
        ("S/C = 60O0", "S/C = 6000"),
        *((same, same) for same in ("EDCI", "H2O2", "2 K2S2O8", "Al2O3", "Me3Al", "tBuOOH", "PAd-DalPhos")),
    ],
)
def test_lookalikes_are_typed_as_a_chemist_would(read, expected):
    assert as_typed(read) == expected


def test_a_text_layer_that_agrees_lifts_the_doubt():
    item = replace(line("NaH, THF"), confidence=0.5)
    confidences = [
        with_stated_text(item, [TextLine(item.box, each, 9, 0, True)]).confidence for each in ("NaH, THF", "x")
    ]
    assert confidences == [1, 0.5]
