import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rxnlens.engine.meaning.captions import follow_keys
from rxnlens.engine.meaning.conditions import parse_conditions
from rxnlens.engine.meaning.outcomes import Outcome, take_outcome


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        (
            "Pd(OAc)2 (5 mol%), K2CO3\n1,4-dioxane/H2O (4:1)",
            "catalyst Pd(OAc)2|reagent K2CO3|solvent 1,4-dioxane|solvent H2O",
        ),
        ("cat. TsOH, N,N-dimethylformamide", "catalyst TsOH|solvent N,N-dimethylformamide"),
        ("H2 (1 atm), 10% Pd/C, THF-MeOH", "reagent H2|catalyst Pd/C|solvent THF|solvent MeOH"),
        ("n-BuLi (1.6 M in hexane), then 3a", "reagent n-BuLi|solvent hexane|reagent 3a"),
        ("sat. aq. NaHCO3, MeOH (2 equiv)", "reagent NaHCO3|reagent MeOH"),
        ("Ac2O, pyridine", "reagent Ac2O|solvent pyridine"),
        ("Ac2O, pyridine, DCM", "reagent Ac2O|reagent pyridine|solvent DCM"),
        ("TfOH, 4 Å MS\n-H2O", "reagent TfOH|reagent 4 Å MS"),
        ("Claisen rearrangement\n3 steps", ""),
        ("MeCN instead of THF", "solvent MeCN"),
        ("without CuI", ""),
    ],
)
def test_substances(text, roles):
    assert "|".join(f"{each.role} {each.name}" for each in parse_conditions(text).substances) == roles


def test_amounts():
    found = parse_conditions("NaH\n(0.2 mmol, 1.5 equiv.), 10 mol % CuI, Pd(PPh3)4 (5%)")
    assert [(each.equivalents, each.mol_percent) for each in found.substances] == [(1.5, None), (None, 10), (None, 5)]
    assert (found.substances[0].amount, found.yield_percent) == ("0.2 mmol, 1.5 equiv.", None)


@pytest.mark.parametrize(
    ("text", "celsius", "hours"),
    [
        ("−78 °C to rt, 30 min", (-78, 25), 0.5),
        ("-78 to -40 oC, 2 d", (-78, -40), 48),
        ("0-5 °C, 1-2 h", (0, 5), 2),
        ("0 °C - 25 °C", (0, 25), None),
        ("298 K, overnight", (24.85,), None),
        ("reflux, 1.5h", (), 1.5),
    ],
)
def test_temperature_and_time(text, celsius, hours):
    (step,) = parse_conditions(text).steps
    assert (step.celsius, step.hours, step.substances) == (celsius, hours, ())


def test_steps_keep_their_words_and_settings():
    text = "1) LDA, THF, Ar\n2) (S)-BINOL, blue LEDs (450 nm), air\n72% (2 steps)"
    found = parse_conditions(text)
    assert (found.text, found.yield_percent) == (text, 72)
    assert [(step.atmosphere, step.light) for step in found.steps] == [("Ar", ""), ("air", "blue LEDs, 450 nm")]
    assert found.steps[0].text == "LDA, THF, Ar"


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("85%, 92% ee, dr = 10:1", Outcome(85, 92, "10:1")),
        ("ee 92%, yield 85%", Outcome(85, 92)),
        ("95:5 e.r., d.r. > 20:1, 60%b", Outcome(60, 90, ">20:1")),
        ("quant.", Outcome(100)),
        ("40-85%", Outcome()),
        ("up to 99% yield", Outcome()),
        ("30% H2O2", Outcome()),
        ("90% conversion", Outcome()),
        ("45%, ee n.d.", Outcome(45)),
        ("trace H2O", Outcome()),
        *((text, Outcome(failed=True)) for text in ("trace", "n.d.", "N.R.", "NR", "<5%", "no reaction", "decomp.")),
        ("0 %", Outcome(0, failed=True)),
    ],
)
def test_outcome(text, outcome):
    assert take_outcome(text)[0] == outcome


CAPTION = (
    "Synthesis of (+)-7. Reagents and conditions: (a) NaH, DMF; (b) (i) LDA; (ii) MeI, 80%; (c) TFA. TFA = an acid."
)


@pytest.mark.parametrize(
    ("keys", "caption", "words"),
    [
        ("a", CAPTION, "NaH, DMF"),
        ("(b)", CAPTION, "(i) LDA; (ii) MeI, 80%"),
        ("a, c", CAPTION, "(a) NaH, DMF\n(c) TFA"),
        ("i–iii", "Conditions: i) A1; ii) B2; iii) C3.", "(i) A1\n(ii) B2\n(iii) C3"),
        ("ii", "Reagents: i, NaH; ii, MeI.", "MeI"),
        ("d", CAPTION, "d"),
        ("NaH", CAPTION, "NaH"),
    ],
)
def test_letters_on_an_arrow_lead_to_the_caption(keys, caption, words):
    assert follow_keys(keys, caption) == words


def test_a_numbered_compound_on_an_arrow_is_no_key():
    assert follow_keys("2", "Synthesis of quinine (1) and quinidine (2) by Stork.") == "2"


WORDS = [
    "THF",
    "(",
    ")",
    ", ",
    "\n",
    " ",
    "2",
    "equiv",
    "%",
    "°C",
    "-",
    "/",
    "h",
    "1)",
    "cat.",
    "in",
    "·",
    "ee",
    ":",
    ".",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(WORDS), max_size=14).map("".join) | st.text(max_size=20))
def test_any_text_parses_and_keeps_its_words(text):
    found = parse_conditions(text)
    assert found.text == text
    assert found.yield_percent is None or 0 <= found.yield_percent <= 100
