from dataclasses import replace

import pytest
from sketches import Sketch, generic

from rxnlens.engine.document import Document
from rxnlens.engine.meaning.conditions import conditions_text, parse_conditions
from rxnlens.engine.meaning.identifiers import label_of, leading_label, without_footnotes
from rxnlens.engine.meaning.interpret import interpret


def drawn(smiles, note, page=2):
    return Sketch(page=page).gallery((smiles, note))


def uses(text):
    return Sketch().reaction([f'"{text}"'], ["CCO"])


@pytest.mark.parametrize("text", ["3a", "(±)-12", "(R)-3a'", "L1", "IV", "ent-7", "4a-l"])
def test_label(text):
    assert label_of(text) == text


@pytest.mark.parametrize("text", ["85%", "2 equiv", "12 h", "20:1 dr", "H2", "1.5 mmol", "R = Me", "25 °C", "4-Cl"])
def test_no_label(text):
    assert leading_label(text) == ("", text)


def test_footnote_letter_is_not_part_of_a_label():
    assert without_footnotes(["6a", "6b", "6cb", "6d", "6ia", "6ib"]) == {"6cb": "6c"}


@pytest.mark.parametrize(
    ("smiles", "note"), [("CC=O", "3a"), ("CC=O", "ethanal (3a)"), ("{R}C=O", "3a R = Me\n3b R = Et")]
)
def test_identifier_stands_for_the_structure_drawn_elsewhere(smiles, note):
    assert uses("3a").read(drawn(smiles, note)).items[0].structure.smiles == "CC=O"


def test_two_structures_with_one_label_are_marked_and_neither_is_chosen():
    first, second = drawn("CC=O", "3a"), drawn("CCC=O", "3a", page=5)
    structure = uses("3a").read(first, second).items[0].structure
    assert not structure.smiles
    assert "page 2, 5" in structure.problems[0].message
    assert "page 5" in first.read(second).items[0].structure.problems[0].message


def test_mark_goes_when_the_rival_is_fixed():
    marked = drawn("CC=O", "3a").read(drawn("CCC=O", "3a"))
    again = interpret(Document("paper.pdf", figures=(marked, drawn("CC=O", "3a").figure())))
    assert not again.figures[0].items[0].structure.problems


def test_structure_that_a_person_gave_an_identifier_stays():
    figure = uses("3a").figure()
    figure = replace(
        figure, items=(replace(figure.items[0], structure=generic("CCl"), corrected=True), figure.items[1])
    )
    document = interpret(Document("paper.pdf", figures=(figure, drawn("CC=O", "3a").figure())))
    assert document.figures[0].items[0].structure.smiles == "CCl"


@pytest.mark.parametrize("text", ["CH3CHO", "acetaldehyde", "MeCHO (2 equiv)"])
def test_name_or_formula_as_a_reactant(text):
    assert uses(text).read().items[0].structure.smiles == "CC=O"


@pytest.mark.parametrize(
    ("notes", "percent", "failed"),
    [(["2a, 92% yield"], 92, False), (["2a\nnot observed"], None, True), (["2a", "3a, 0%"], None, False)],
)
def test_result_printed_at_the_product(notes, percent, failed):
    figure = Sketch().reaction(["CC=O"], ["CCO", "CC"][: len(notes)], "NaBH4", notes=["1", *notes]).read()
    conditions = parse_conditions(conditions_text(figure, figure.reactions[0]))
    assert (conditions.yield_percent, conditions.failed) == (percent, failed)


@pytest.mark.parametrize(
    ("product", "conditions", "is_marked"),
    [
        ("CCCCCOC(C)=O", "NaH", True),
        ("CCCCCOC(C)=O", "Ac2O", False),
        ("CCCCCOC", "MeOH, H2SO4", False),
        ("CCCCCOCCCCC", "H2SO4", False),
        ("CCCCCOC(C)=O", "reagent XYZ", False),
        ("CCCCCOC(C)=O", "3 steps", False),
    ],
)
def test_carbon_that_no_input_explains(product, conditions, is_marked):
    figure = Sketch().reaction(["CCCCCO"], [product], conditions).read()
    assert bool(figure.items[-1].structure.problems) == is_marked
