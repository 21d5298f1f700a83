from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sketches import Sketch, canonical, expected, generic, reaction_smiles

from rxnlens.engine.chemistry.build import structure_from_drawing
from rxnlens.engine.document import Document
from rxnlens.engine.drawing import Atom, Bond, Drawing
from rxnlens.engine.geometry import Box
from rxnlens.engine.meaning.interpret import interpret
from rxnlens.engine.pages.frame import Frame

AMIDE = (["{R1}C(=O)Cl", "{R2}N{R3}"], ["{R1}C(=O)N({R2}){R3}"])
SUZUKI = (["Brc1ccc({~R})cc1", "OB(O)C=C"], ["C=Cc1ccc({~R})cc1"])
INDOLE = (["Nc1ccc({~R})cc1C#C{Ar}"], ["{Ar}c1cc2cc({~R})ccc2[nH]1"])


@pytest.mark.parametrize(
    ("scheme", "reaction"),
    [
        (AMIDE, "CC(=O)Cl.CNCc1ccccc1>>CC(=O)N(C)Cc1ccccc1"),
        (AMIDE, "CC(=O)Cl.NCC>>CC(=O)NCC"),
        (AMIDE, "CC(=O)Cl.C1COCCN1>>CC(=O)N1CCOCC1"),
        (AMIDE, "C/C=C/C(=O)Cl.C[C@H](N)c1ccccc1>>C/C=C/C(=O)N[C@@H](C)c1ccccc1"),
        (SUZUKI, "Brc1ccccc1.OB(O)C=C>>C=Cc1ccccc1"),
        (SUZUKI, "Brc1c(C)cc(F)cc1.OB(O)C=C>>C=Cc1c(C)cc(F)cc1"),
        (SUZUKI, "Brc1ccc2ccccc2c1.OB(O)C=C>>C=Cc1ccc2ccccc2c1"),
        (SUZUKI, "Brc1cccs1.OB(O)C=C>>C=Cc1cccs1"),
        (INDOLE, "Nc1cc(Cl)ccc1C#Cc1ccco1>>Clc1ccc2cc(-c3ccco3)[nH]c2c1"),
        ((['"Ar-H"', "ClC(C)=O"], ["{Ar}C(C)=O"]), "c1ccsc1.ClC(C)=O>>CC(=O)c1cccs1"),
        ((["C=CC{X}CC=C"], ["C1=CC{X}C1"]), "C=CCN(S(C)(=O)=O)CC=C>>C1=CCN(S(C)(=O)=O)C1"),
        ((["C=CC{(CH2)n}OCC=C"], ["C1=CC{(CH2)n}OC1"]), "C=CCCCOCC=C>>C1=CCCCOC1"),
        ((["C=CCC<n>OCC=C"], ["C1=CCC<n>OC1"]), "C=CCCCOCC=C>>C1=CCCCOC1"),
        ((["N[C@@H]({R})C(=O)O"], ["N[C@@H]({R})CO"]), "N[C@@H](CC(C)C)C(=O)O>>N[C@@H](CC(C)C)CO"),
        (([r"{R}/C=C\C=O"], [r"{R}/C=C\CO"]), r"CC/C=C\C=O>>CC/C=C\CO"),
        ((["{R'}C=O"], ["{R1}C#N"]), "CCC=O>>CCC#N"),
    ],
)
def test_product_gives_its_reactants(scheme, reaction):
    (variant,) = Sketch().reaction(*scheme).gallery((reaction.split(">>")[1], "3a, 85%")).variants()
    assert reaction_smiles(variant) == expected(reaction)
    assert not variant.problems


def test_each_product_has_its_own_label_outcome_and_box():
    entries = [
        ("CC(=O)NC", "3a\n6h, 92% yield\n97:3 er, >20:1 dr"),
        ("CCC(=O)NC", "3b, 71%, 90% ee"),
        ("CC(=O)NCC", "3c, trace"),
    ]
    figure = Sketch().reaction(*AMIDE, notes=["1", "2", "3"]).gallery(*entries).read()
    found = [
        (v.label, v.yield_percent, v.ee_percent, v.dr, v.failed, v.conditions) for v in figure.reactions[0].variants
    ]
    assert found == [
        ("3a", 92, 94, ">20:1", False, "6h"),
        ("3b", 71, 90, "", False, ""),
        ("3c", None, None, "", True, ""),
    ]
    assert [item.label for item in figure.items if item.structure] == ["1", "2", "3", "3a", "3b", "3c"]
    assert figure.reactions[0].variants[1].box.contains((320, 290))


def test_product_that_does_not_fit_is_marked_and_not_forced():
    (variant,) = Sketch().reaction(*AMIDE).gallery(("CCOCC", "3a, 85%")).variants()
    assert "does not fit" in variant.problems[0].message
    assert all(reactant.generic_names for reactant in variant.reactants)


def test_substituent_that_the_scheme_lacks_is_marked():
    scheme = (["{R}C(=O)Cl", "Nc1ccccc1"], ["{R}C(=O)Nc1ccccc1"])
    (variant,) = Sketch().reaction(*scheme).gallery(("CC(=O)Nc1cccc(F)c1", "3a, 85%")).variants()
    assert reaction_smiles(variant) == expected("CC(=O)Cl.Nc1cccc(F)c1>>CC(=O)Nc1cccc(F)c1")
    assert "lacks" in variant.problems[0].message


def test_other_enantiomer_is_marked():
    sketch = Sketch().reaction(["N[C@@H]({R})C(=O)O"], ["N[C@@H]({R})CO"]).gallery(("N[C@H](CC)CO", "2a, 85%"))
    assert "configuration" in sketch.variants()[0].problems[0].message


def test_by_product_of_the_scheme_is_no_product_of_a_variant():
    (variant,) = Sketch().reaction(["{R}C=O"], ["{R}CO", "c1ccncc1"]).gallery(("CCCO", "2a, 85%")).variants()
    assert reaction_smiles(variant) == "CCC=O>>CCCO"


def test_what_is_drawn_under_a_heading_of_failures_has_failed():
    sketch = Sketch().reaction(*AMIDE).gallery(("CC(=O)NC", "3a")).gallery(("CCC(=O)NC", ""), y=480)
    sketch.text("Unsuccessful examples:", 120, 440)
    assert [variant.failed for variant in sketch.variants()] == [False, True]


@pytest.mark.parametrize(("in_scheme", "in_gallery"), [("1, X = Br", "2a, 85%"), ("1", "2a\nX = Br, 85%")])
def test_leaving_group_comes_from_a_legend(in_scheme, in_gallery):
    sketch = Sketch().reaction(["{Ar}{X}"], ["{Ar}C#N"], notes=[in_scheme]).gallery(("N#Cc1ccccc1", in_gallery))
    assert [reaction_smiles(variant) for variant in sketch.variants()] == ["Brc1ccccc1>>N#Cc1ccccc1"]


def test_footnote_changes_the_conditions_of_its_entry():
    sketch = Sketch("Scope. aIsolated yields. bAt 80 °C. cIn THF.").reaction(*AMIDE)
    sketch.gallery(("CC(=O)NC", "3a, 85%b"), ("CC(=O)NCC", "3b, 60%[f]"), ("CC(=O)N", "3c, 60% yield"))
    assert [variant.conditions for variant in sketch.variants()] == ["At 80 °C", "see footnote f", ""]


@pytest.mark.parametrize(
    ("scheme", "reaction", "words"),
    [
        ((["O=C1c2ccccc2CC1{R}"], ["OC1c2ccccc2CC1{R}"]), "O=C1C=CCC1C>>OC1C=CCC1C", "fused ring"),
        ((["{R1}C(=O)C{R2}"], ["{R1}c1ccno1"]), "CC(=O)CCl>>Cc1c(Cl)cno1", "lacks one of its groups"),
        ((['"Ar-H"'], ["{Ar}Br"]), "Brc1ccccc1>>Brc1ccc(Br)cc1", "more than one place"),
    ],
)
def test_looser_fits_are_marked(scheme, reaction, words):
    (variant,) = Sketch().reaction(*scheme).gallery((reaction.split(">>")[1], "3a, 85%")).variants()
    assert reaction_smiles(variant) == expected(reaction)
    assert words in variant.problems[0].message


def test_two_products_in_one_box_are_two_marked_variants():
    both = "O=C(c1ccccc1)Nc1ccccc1.O=C(c1ccccc1)NC1CCCCC1"
    variants = Sketch().reaction(*AMIDE).gallery((both, "3a, 85%")).variants()
    assert [variant.reactants[1].smiles for variant in variants] == ["Nc1ccccc1", "NC1CCCCC1"]
    assert all("several" in variant.problems[0].message and variant.yield_percent is None for variant in variants)


def test_bystander_is_no_variant():
    assert not Sketch().reaction(*AMIDE).gallery(("c1ccncc1", "L1")).variants()


def test_product_with_its_own_legend():
    variants = Sketch().reaction(*AMIDE).gallery(("CNC(=O)c1ccc({X})cc1", "3a, X = F, 80%\n3b, X = NO2, 0%")).variants()
    assert reaction_smiles(variants[0]) == expected("ClC(=O)c1ccc(F)cc1.CN>>CNC(=O)c1ccc(F)cc1")
    assert [(variant.label, variant.failed) for variant in variants] == [("3a", False), ("3b", True)]


@pytest.mark.parametrize("drawn", ["{~}C1CC1", "O=CC1CC1"])
def test_gallery_of_groups_or_of_substrates(drawn):
    (variant,) = Sketch().reaction(["{R}C=O"], ["{R}C#N"]).gallery((drawn, "2a, 85%")).variants()
    assert reaction_smiles(variant) == expected("O=CC1CC1>>N#CC1CC1")


def test_gallery_of_ligands():
    (variant,) = Sketch().reaction(["CC=O"], ["CCO"]).gallery(("c1ccncc1", "L1, 85%, 20% ee")).variants()
    assert (reaction_smiles(variant), variant.agents[0].smiles) == ("CC=O>>CCO", "c1ccncc1")


def test_generic_formula_on_the_arrow_is_filled_in():
    (variant,) = (
        Sketch()
        .reaction(["O=Cc1ccccc1"], ["{R}C(O)c1ccccc1"], "RMgBr, THF")
        .gallery(("CCC(O)c1ccccc1", "2a, 85%"))
        .variants()
    )
    assert [agent.smiles for agent in variant.agents] == [expected("CC[Mg]Br")]


def test_crossed_arrow_fails_all_its_variants():
    assert Sketch().reaction(*AMIDE, failed=True).gallery(("CC(=O)NC", "3a")).variants()[0].failed


def test_fixing_the_scheme_updates_the_variants():
    figure = Sketch().reaction(*AMIDE).gallery(("CC(=O)NC", "3a, 85%")).read()
    fixed = replace(figure, items=(replace(figure.items[0], structure=generic("{R1}C(=O)Br")), *figure.items[1:]))
    (variant,) = interpret(Document("paper.pdf", figures=(fixed,))).figures[0].reactions[0].variants
    assert variant.reactants[0].smiles == "CC(=O)Br"


def test_figure_on_its_side():
    upright = Sketch().reaction(*AMIDE).gallery(("CC(=O)NC", "3a, 85%"), ("CCC(=O)NC", "3b, 60%")).figure()
    turned = replace(Frame(Box(0, 0, 1200, 1200), 1, 1).figure(upright), turns=1)
    variants = interpret(Document("paper.pdf", figures=(turned,))).figures[0].reactions[0].variants
    assert [variant.label for variant in variants] == ["3a", "3b"]
    assert variants[0].box.contains(turned.items[3].box.centre)


GROUPS = st.sampled_from(["C", "CC(C)C", "c1ccccc1", "c1ccco1", "[C@H](C)CC", "/C=C/C", "CCOC", "C1CC1", "C#C"])


@settings(derandomize=True, deadline=None, max_examples=30)
@given(GROUPS, GROUPS)
def test_groups_come_back_and_a_second_reading_changes_nothing(first, second):
    scheme = (["ClS(=O)(=O){R1}", "N{R2}"], ["O=S(=O)({R1})N{R2}"])
    product = f"O=S(=O)({first})N{second}"
    document = Document("paper.pdf", figures=(Sketch().reaction(*scheme).gallery((product, "3a, 85%")).read(),))
    (variant,) = document.figures[0].reactions[0].variants
    assert reaction_smiles(variant) == expected(f"ClS(=O)(=O){first}.N{second}>>{product}")
    assert interpret(document) == document


def level(left, right):
    return structure_from_drawing(Drawing((Atom(0, 0, left), Atom(25, 0, right)), (Bond(0, 1),)))


@pytest.mark.parametrize("in_words", [False, True])
@pytest.mark.parametrize(
    ("drawn", "reactants"),
    [(("2-Py", "Ph"), "Brc1ccccn1.OB(O)c1ccccc1"), (("Ph", "2-Py"), "Brc1ccccc1.OB(O)c1ccccn1")],
)
def test_biaryl_is_cut_as_it_is_drawn(in_words, drawn, reactants):
    product = '"Ar-Ar\'"' if in_words else level("Ar", "Ar'")
    (variant,) = Sketch().reaction(["{Ar}Br", "{Ar'}B(O)O"], [product]).gallery((level(*drawn), "3a, 85%")).variants()
    assert reaction_smiles(variant) == expected(f"{reactants}>>c1ccccc1-c1ccccn1")
    assert not variant.problems


def test_terphenyl_can_be_cut_in_two_places_and_is_marked():
    sketch = Sketch().reaction(["{Ar}Br", "{Ar'}B(O)O"], ["{Ar}{Ar'}"])
    (variant,) = sketch.gallery(("c1ccccc1-c1ccc(cc1)-c1ccccn1", "3a, 85%")).variants()
    assert "more than one place" in variant.problems[0].message


@pytest.mark.parametrize(
    "illustration", [("{R}CO", "TS-1"), ("CCCO", "2a (X-ray)"), ("CCCO", ""), ("{R}CO", "2, J = 2.8 Hz")]
)
def test_conformer_or_crystal_structure_is_no_variant(illustration):
    sketch = (
        Sketch("R = Me").reaction(["{R}C=O"], ["{R}CO"], notes=["1", "2"]).gallery(("CCCO", "2a, 85%"), illustration)
    )
    assert [variant.label for variant in sketch.variants()] == ["2a"]


def test_compound_with_neither_label_nor_result_is_marked():
    (variant,) = Sketch().reaction(*AMIDE).gallery(("CC(=O)NC", "")).variants()
    assert "neither" in variant.problems[0].message


def test_scope_and_limitations_is_no_heading_of_failures():
    sketch = Sketch().reaction(*AMIDE).gallery(("CC(=O)NC", "3a"))
    sketch.text("Table 2. Scope and Limitations", 120, -40)
    assert not sketch.variants()[0].failed


def test_results_whose_molecules_were_missed_are_named():
    sketch = Sketch().reaction(*AMIDE, notes=["1", "2", "3"]).gallery(("CC(=O)NC", "3a, 85%"))
    sketch.text("3b, 70%", 540, 340)
    figure = sketch.read()
    assert "3b" in figure.item(figure.reactions[0].products[0]).structure.problems[0].message


OXIMES = [
    (f"{group}C(=O)ON=CC", f"3{letter}, 80%") for letter, group in zip("abc", ("C", "CC", "c1ccccc1"), strict=True)
]


@pytest.mark.parametrize("misread", ["{R}C(=O)ON=NC", "{R}C(=O)ONCC", "BrC(=O)ON=CC"])
def test_gallery_outvotes_a_misread_generic_product_and_is_marked(misread):
    variants = Sketch().reaction(["{R}C(=O)Cl", "CC=NO"], [misread]).gallery(*OXIMES).variants()
    assert [each.reactants[0].smiles for each in variants] == ["CC(=O)Cl", "CCC(=O)Cl", "O=C(Cl)c1ccccc1"]
    assert all("misread" in each.problems[0].message for each in variants)


def test_gallery_of_substrates_outvotes_nothing():
    sketch = Sketch().reaction(["{R}C(=O)ON=CC"], ["{R}C(=O)ONCC"]).gallery(*OXIMES)
    assert [each.products[0].smiles for each in sketch.variants()][:1] == [canonical("CC(=O)ONCC")]


def test_runner_up_that_has_the_group_of_the_product_is_taken_and_marked():
    misread = replace(generic("BrC=O"), alternatives=(generic("{R}C=O").drawing,))
    (variant,) = Sketch().reaction([misread], ["{R}C#N"]).gallery(("CCC#N", "2a, 85%")).variants()
    assert reaction_smiles(variant) == "CCC=O>>CCC#N"
    assert "runner-up" in variant.problems[0].message


@pytest.mark.parametrize(("entry", "names_product"), [("CCC#N", True), ("O=CC1CC1", False)])
def test_label_under_a_substrate_is_not_its_products(entry, names_product):
    (variant,) = Sketch().reaction(["{R}C=O"], ["{R}C#N"]).gallery((entry, "5a, 85%")).variants()
    assert variant.names_product == names_product
