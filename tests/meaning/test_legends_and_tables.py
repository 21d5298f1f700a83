from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sketches import Sketch, canonical, expected, reaction_smiles

from rxnlens.engine.document import Document, Kind
from rxnlens.engine.geometry import Box
from rxnlens.engine.meaning.interpret import interpret

NITRILE = (["{R}C=O"], ["{R}C#N"])


def products(generic, legend):
    variants = Sketch().reaction(["{Q}Cl"], [generic], notes=["", legend]).variants()
    assert not any(variant.problems for variant in variants)
    return [(variant.label, canonical(variant.products[0].smiles)) for variant in variants]


@pytest.mark.parametrize(
    ("generic", "legend", "wanted"),
    [
        ("{R}C#N", "3a: R = Me\n3b: R = Ph", [("3a", "CC#N"), ("3b", "N#Cc1ccccc1")]),
        ("{R}C#N", "R = Me (3a, 80%), Et (3b, 70%)", [("3a", "CC#N"), ("3b", "CCC#N")]),
        ("{R}C#N", "R = Me, 3a, 80%\nEt, 3b, 70%", [("3a", "CC#N"), ("3b", "CCC#N")]),
        ("{R}C#N", "3a (Me), 80%\n3b (Et), 70%", [("3a", "CC#N"), ("3b", "CCC#N")]),
        ("{R}C#N", "R = H, nitrile A (12)\nR = Cl, nitrile B (13)", [("12", "C#N"), ("13", "ClC#N")]),
        ("{R}C#N", "R = alkyl, aryl", []),
        ("{Ar}C#N", "Ar = 4-CIC6H4", [("", "N#Cc1ccc(Cl)cc1")]),
        ("{Ar}C#N", "2 Ar = 3,5-Me2C6H3", [("2", "N#Cc1cc(C)cc(C)c1")]),
        ("{R1}C(O){R2}", "R1 = R2 = H", [("", "CO")]),
        ("{R1}C(O){R2}", "R1, R2 = (CH2)4", [("", "OC1CCCC1")]),
        ("CC({R1})({R2})C", "R1 = R2 = O", [("", "CC(C)=O")]),
        ("{R1}C(O){R2}", "R1 = Me\n4a, R2 = H\n4b, R2 = Et", [("4a", "CCO"), ("4b", "CCC(C)O")]),
        ("C1CC{X}C1", "X = O, S, NTs", [("", "C1CCOC1"), ("", "C1CCSC1"), ("", "Cc1ccc(cc1)S(=O)(=O)N1CCCC1")]),
        ("C1=CC={X}C=C1", "X = N, CH", [("", "c1ccncc1"), ("", "c1ccccc1")]),
        ("O=C1CC{(CH2)n}C1", "n = 0-2", [("", "O=C1CCC1"), ("", "O=C1CCCC1"), ("", "O=C1CCCCC1")]),
        (
            "Oc1ccc({~R})cc1",
            "R = 2-Cl, 3,4-(OMe)2, H",
            [("", "Oc1ccccc1Cl"), ("", "COc1ccc(O)cc1OC"), ("", "Oc1ccccc1")],
        ),
        ("c1cc2cc({~R})ccc2[nH]1", "R = 4-F, 6-Br", [("", "Fc1cccc2[nH]ccc12"), ("", "Brc1ccc2cc[nH]c2c1")]),
        ("O=C1CCC<n>C1", "n = 0, 2", [("", "O=C1CCC1"), ("", "O=C1CCCCC1")]),
        ("c1ccc2cc({~R})ccc2n1", "R = 8-Me", [("", "Cc1cccc2cccnc12")]),
        ("N[C@@H]({R})C(=O)O", "R = Bn, H", [("", "N[C@@H](Cc1ccccc1)C(=O)O"), ("", "NCC(=O)O")]),
    ],
)
def test_legend(generic, legend, wanted):
    assert products(generic, legend) == [(label, canonical(smiles)) for label, smiles in wanted]


def test_each_molecule_follows_its_own_legend():
    (variant,) = Sketch().reaction(["{R}OCC"], ["{R}OCC"], notes=["1 R = H", "2 R = Ac"]).variants()
    assert reaction_smiles(variant) == expected("OCC>>CC(=O)OCC")


def test_legends_of_two_molecules_go_together_by_letter():
    notes = ["1a X = Cl\n1b X = Br", "2a R = Me, 50%\n2b R = Et, 60%"]
    variants = Sketch().reaction(["{R}C{X}"], ["{R}CO"], notes=notes).variants()
    assert [reaction_smiles(variant) for variant in variants] == ["CCCl>>CCO", "CCCBr>>CCCO"]


def test_legend_set_with_tabs_beside_a_product():
    sketch = Sketch().reaction(*NITRILE).gallery(("N#Cc1ccc({~X})cc1", "2a-b"))
    for y, cells in ((260, ("X = H,", "2a", "93%")), (278, ("= m-F,", "2b", "80%"))):
        for x, cell in zip((180, 240, 280), cells, strict=True):
            sketch.text(cell, x, y)
    found = [(each.label, each.yield_percent, each.reactants[0].smiles) for each in sketch.variants()]
    assert found == [("2a", 93, "O=Cc1ccccc1"), ("2b", 80, "O=Cc1cccc(F)c1")]


def test_small_table_beside_a_product_is_its_legend():
    sketch = Sketch().reaction(*NITRILE).gallery(("N#Cc1ccc({R})cc1", ""))
    sketch.table("R|yield", "F|93", "Cl|80", y=350)
    assert [each.reactants[0].smiles for each in sketch.variants()] == ["O=Cc1ccc(F)cc1", "O=Cc1ccc(Cl)cc1"]


@pytest.mark.parametrize(
    ("words", "legend", "outcomes"),
    [
        ("no reaction", "R = Me, Et", [(None, True)] * 2),
        ("85%", "R = Me", [(85, False)]),
        ("85%", "R = Me, Et", [(None, False)] * 2),
    ],
)
def test_outcome_on_the_arrow(words, legend, outcomes):
    variants = Sketch().reaction(*NITRILE, words, notes=["", legend]).variants()
    assert [(variant.yield_percent, variant.failed) for variant in variants] == outcomes


def test_group_defined_in_the_caption():
    (variant,) = Sketch("Synthesis of 5 (R = TMS).").reaction(*NITRILE).variants()
    assert variant.products[0].smiles == "C[Si](C)(C)C#N"


@pytest.mark.parametrize(
    ("generic", "legend", "words"),
    [
        ("{R}C#N", "R = Qzx", "not a group"),
        ("{R}C{X}", "R = Me, Et; X = F, Cl", "combination"),
        ("Oc1ccc({~R})cc1", "R = Me", "where on the ring"),
        ("Oc1ccc({~R})cc1Br", "R = 4-Me", "more than one way"),
    ],
)
def test_what_a_legend_leaves_open_is_marked(generic, legend, words):
    variant = Sketch().reaction(["{Q}Cl"], [generic], notes=["", legend]).variants()[0]
    assert any(words in problem.message for problem in variant.problems)


def test_table_with_r_columns():
    rows = ["entry|R1/R2|t (h)|yield (%)b|ee (%)|dr", "1|Ph/Me|5|88 (3a)|99|>20:1", "2c|4-MeOC6H4/H|12|n.d.|-|-"]
    first, second = Sketch().reaction(["{R1}C(=O){R2}"], ["{R1}C(O){R2}"]).table(*rows).variants()
    assert reaction_smiles(first) == expected("CC(=O)c1ccccc1>>CC(O)c1ccccc1")
    assert (first.label, first.yield_percent, first.ee_percent, first.dr, first.conditions) == (
        "3a",
        88,
        99,
        ">20:1",
        "5 h",
    )
    assert (second.label, second.failed, second.reactants[0].smiles) == ("2", True, "COc1ccc(C=O)cc1")
    assert first.box.y1 < second.box.y0


def test_optimisation_table():
    rows = [
        "Entry|Base (equiv)|Solvent|T (°C)|Yield [%]",
        "1|K2CO3 (2)|THF|25|<5",
        "2|-|MeCN|-78|46 (3)",
        "3|DBU (1.5)|''|0|91d",
    ]
    variants = Sketch().reaction(["CC=O"], ["CCO"]).table(*rows).variants()
    assert [(v.conditions, v.yield_percent, v.failed) for v in variants] == [
        ("K2CO3 (2 equiv), THF, 25 °C", None, True),
        ("MeCN, -78 °C", 46, False),
        ("DBU (1.5 equiv), MeCN, 0 °C, see footnote d", 91, False),
    ]
    assert {reaction_smiles(variant) for variant in variants} == {"CC=O>>CCO"}


def test_table_with_drawn_substrates_and_products():
    rows = ["Entry|Substrate|Product|Yield", "1|!CCO|!CCOC(C)=O|90%", "2|!Sc1ccccc1|!CC(=O)Sc1ccccc1|45%"]
    variants = Sketch().reaction(["{R}O", "CC(=O)Cl"], ["{R}OC(C)=O"]).table(*rows, pitch=100).variants()
    assert [reaction_smiles(variant) for variant in variants] == [
        expected("CCO.CC(=O)Cl>>CCOC(C)=O"),
        expected("Sc1ccccc1.CC(=O)Cl>>CC(=O)Sc1ccccc1"),
    ]


def test_row_whose_product_was_read_as_its_substrate_is_marked():
    rows = ["Entry|Substrate|Product|Yield", "1|!CCO|!CCO|90%", "2|!CO|!C=O|45%"]
    variants = Sketch().reaction(["{R}CO"], ["{R}C=O"]).table(*rows, pitch=100).variants()
    assert [bool(variant.problems) for variant in variants] == [True, False]


def test_fixing_a_cell_updates_its_variant():
    figure = Sketch().reaction(*NITRILE).table("entry|R|yield", "1|Mc|80", "2|Et|70").read()
    assert figure.reactions[0].variants[0].problems
    items = tuple(replace(item, text="Me") if item.text == "Mc" else item for item in figure.items)
    fixed = (
        interpret(Document("paper.pdf", figures=(replace(figure, items=items),))).figures[0].reactions[0].variants[0]
    )
    assert (reaction_smiles(fixed), fixed.problems) == ("CC=O>>CC#N", ())


WORDS = [
    "R",
    "R1",
    " = ",
    "=",
    "Me",
    "H",
    "O",
    "4-Cl",
    "3a",
    ", ",
    "\n",
    "85%",
    "(",
    ")",
    "n",
    "2",
    "-",
    ":",
    "entry",
    "yield",
    "|",
]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=14).map("".join))
def test_any_text_gives_valid_variants_twice_alike(text):
    generic = "{R}c1ccc({~R1})cc1{(CH2)n}O"
    sketch = (
        Sketch(text).reaction([generic], [generic], text, notes=["", text]).table("entry|R|yield", "1|H|5", text, y=400)
    )
    document = Document("paper.pdf", figures=(sketch.read(),))
    assert all(reaction_smiles(variant) for variant in document.figures[0].reactions[0].variants)
    assert interpret(document) == document


def test_headings_of_one_and_of_two_lines_side_by_side():
    sketch = Sketch().reaction(["CC=O"], ["CCO"]).table("1|PPh3|THF|0.1|99", "2|XPhos|DMF|0.2|n.d.", y=230)
    for column, (words, y) in enumerate(
        [("Entry", 200), ("Ligand", 190), ("Solvent", 200), ("[M1]", 190), ("Yield", 190)]
    ):
        sketch.text(words, 60 + 150 * column, y)
    sketch.add(Kind.TEXT, Box(190, 206, 680, 218), text="(L) () ) ))")
    assert [(each.label, each.conditions, each.yield_percent, each.failed) for each in sketch.variants()] == [
        ("1", "PPh3, THF, [M1] = 0.1", 99, False),
        ("2", "XPhos, DMF, [M1] = 0.2", None, True),
    ]


def test_stray_letters_under_a_generic_molecule_are_no_legend():
    assert not Sketch().reaction(["{R}C=O"], ["{R}CO"], notes=["1\nO\nI", "2\nPh"]).variants()
