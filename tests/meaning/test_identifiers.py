from dataclasses import replace

import pytest
from sketches import Sketch, generic

from rxnlens.engine.document import Document
from rxnlens.engine.meaning.conditions import conditions_text, parse_conditions
from rxnlens.engine.meaning.identifiers import label_of, leading_label, without_footnotes
from rxnlens.engine.meaning.interpret import interpret
from rxnlens.export.options import Options
from rxnlens.export.records import records_of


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


def exported(sketch, *others):
    return records_of(Document("paper.pdf", figures=(sketch.read(*others),)), "paper", Options())


@pytest.mark.parametrize(
    ("words", "label", "is_marked"),
    [
        ("9b (1.2 equiv)", "9b", False),
        ("9b", "9b", False),
        ("acetal 9", "9", False),
        ("ligand L1", "L1", False),
        ("9", "9", True),
    ],
)
def test_label_among_the_conditions_becomes_an_agent(words, label, is_marked):
    (record,) = exported(Sketch().reaction(["OCCO"], ["C1OCCO1"], f"TsOH, {words}, THF"), drawn("COCOC", label))
    assert [agent.smiles for agent in record.agents][1:] == ["COCOC", "C1CCOC1"]
    assert record.procedure.substances[1].smiles == "COCOC"
    assert record.needs_review == is_marked


@pytest.mark.parametrize(("words", "label"), [("MeCN, rt or A", "A"), ("THF, 2a", "2a")])
def test_stray_letter_or_label_of_the_product_is_no_agent(words, label):
    (record,) = exported(Sketch().reaction(["CC=O"], ["CCO"], words, notes=["", "2a"]), drawn("CCO", label))
    assert len(record.agents) == 1


def test_agent_whose_label_has_rivals_leaves_the_reaction_incomplete():
    (record,) = exported(Sketch().reaction(["CC=O"], ["CCO"], "THF, 9b"), drawn("CO", "9b"), drawn("CN", "9b"))
    assert record.completeness == "incomplete"


def test_generic_compound_among_the_conditions_is_filled_in():
    scheme = Sketch().reaction(["CO"], ["COC({R})=O"], "Et3N, 2 (1.5 equiv)").gallery(("CCC(=O)OC", "3a, 85%"))
    _, variant = exported(scheme, drawn("{R}C(Cl)=O", "2"))
    assert [agent.smiles for agent in variant.agents] == ["CCC(=O)Cl", "CCN(CC)CC"]


def test_ligand_named_in_a_table_is_an_agent_of_its_row_alone():
    scheme = Sketch().reaction(["CC=O"], ["CCO"]).table("Entry|Ligand|Yield", "1|L1|80", "2|L2|60")
    records = exported(scheme, drawn("CP(C)C", "L1"), drawn("c1ccncc1", "L2"))
    assert [[agent.smiles for agent in record.agents] for record in records] == [[], ["CP(C)C"], ["c1ccncc1"]]


def test_product_does_not_get_the_label_of_its_reactant():
    records = exported(Sketch().reaction(["{R}C=O"], ["{R}CO"], notes=["1a R = Me\n1b R = Et"]))
    assert [(record.variant.label, record.products[0].label) for record in records[1:]] == [("1a", ""), ("1b", "")]


def test_label_read_two_ways_is_marked_in_the_export_of_its_variant():
    scheme = Sketch().reaction(["{R}C=O"], ["{R}CO"]).gallery(("CCO", "2a, 85%"))
    assert exported(scheme, drawn("CCN", "2a"))[1].needs_review


def test_molecule_that_cannot_be_filled_in_costs_its_variants_and_not_the_paper(monkeypatch):
    monkeypatch.setattr("rxnlens.engine.meaning.scheme.fill", lambda *_: int("misread"))
    figure = Sketch().reaction(["{R}N=O"], ["{R}NO"], notes=["", "2a R = Me"]).read()
    assert "could not be expanded" in figure.items[1].structure.problems[0].message


def test_ratio_of_two_compounds_labels_no_molecule():
    assert drawn("CC=O", "11a:12a = 1:1\n3a").read().items[0].label == "3a"


def test_compound_whose_conversion_is_stated_is_no_reagent():
    assert [each.name for each in parse_conditions("THF, 100% conversion of 1a, 95% yield").substances] == ["THF"]


def test_partner_common_to_all_variants_keeps_its_label():
    scheme = Sketch().reaction(["{R}C=O", "CN"], ["{R}C=NC"], notes=["1", "2a"]).gallery(("CC=NC", "3a, 85%"))
    assert [compound.label for compound in exported(scheme)[1].reactants] == ["", "2a"]
