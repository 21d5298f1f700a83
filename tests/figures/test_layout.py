"""The layout parser, on figures written down in bond lengths."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from layouts_in_bonds import STEP, A, B, arrow, figure, mol, number, plus, text, written

from rxnlens.engine.document import SURE, Arrow, ArrowKind, Role
from rxnlens.engine.reactions.continuation import continued

CASES = {
    "conditions above and below": ([A, B, STEP, text("PCC", 6, -0.6), text("DCM", 6, 0.6)], ["A>PCC.DCM>B"]),
    "a stack of conditions": ([A, B, STEP, text("one", 6, -1.7), text("two", 6, -0.7)], ["A>one.two>B"]),
    "labels are no conditions": ([A, B, STEP, number("1", 0, 2.2), text("2, 85%", 12, 2.2)], ["A>>B"]),
    "a reagent drawn on the arrow": ([A, B, STEP, mol("R", 6, -3), number("3", 6, -0.8)], ["A>R>B"]),
    "plus signs": ([A, B, STEP, plus(-3, 0), mol("C", -6, 0), plus(15, 0), text("HCl", 17, 0)], ["C.A>>B.HCl"]),
    "a product is the next reactant": ([A, B, STEP, arrow((15, 0), (18, 0)), mol("C", 21, 0)], ["A>>B", "B>>C"]),
    "an identifier alone": ([number("4a", 2, 0), B, STEP], ["4a>>B"]),
    "a row ends in an arrow": ([A, STEP, mol("B", 0, 6), plus(3, 6), mol("C", 6, 6)], ["A>>B.C"]),
    "a row starts with an arrow": ([A, B, STEP, arrow((-2, 6), (2, 6)), mol("C", 5, 6)], ["A>>B", "B>>C"]),
    "a row ends in a plus": ([A, plus(3, 0), mol("B", 0, 6), arrow((3, 6), (9, 6)), mol("C", 12, 6)], ["A.B>>C"]),
    "down past a label": ([A, number("1", 0, 2.2), arrow((0, 3), (0, 6)), mol("B", 0, 8)], ["A>>B"]),
    "several in a row": ([A, B, arrow((3, 0), (5.7, 0)), arrow((6.3, 0), (9, 0))], ["A>>B"]),
    "stacked": ([A, B, arrow((3, -0.3), (8, -0.3)), arrow((4, 0.3), (9, 0.3))], ["A>>B"]),
    "equilibrium": (
        [A, B, replace(STEP, kind=ArrowKind.EQUILIBRIUM), text("acid", 6, -0.7), text("base", 6, 0.7)],
        ["A>acid>B", "B>base>A"],
    ),
    "retrosynthesis": ([A, B, replace(STEP, kind=ArrowKind.RETROSYNTHESIS)], ["B>>A"]),
    "a fork shares its stem": (
        [
            *(A, mol("B", 14, -4), mol("C", 14, 4), text("Pd", 4.5, -0.6), text("hot", 9, -4.6)),
            *(arrow((3, 0), (7, 0), (7, y), (11, y)) for y in (-4, 4)),
        ],
        ["A>hot.Pd>B", "A>Pd>C"],
    ),
    "a merge": (
        [mol("A", 0, -4), mol("C", 0, 4), B, *(arrow((3, y), (5, y), (5, 0), (9, 0)) for y in (-4, 4))],
        ["A.C>>B"],
    ),
    "species go in and out": (
        [
            *(A, B, STEP, text("CO", 3.9, -2.6), text("HBr", 8.1, -2.6)),
            *(arrow((4, -2), (4.4, -0.8), (6, 0), (9, 0)), arrow((3, 0), (6, 0), (7.6, -0.8), (8, -2))),
        ],
        ["A.CO>>B.HBr"],
    ),
    "either reactant": ([mol("A", 0, -2.5), text("or", 0, 0), mol("C", 0, 2.5), B, STEP], ["A>>B", "C>>B"]),
    "a product that was not observed": (
        [A, B, STEP, plus(15, 0), mol("C", 18, 0), text("3 (not observed)", 18, 2.2)],
        ["A>>B"],
    ),
    "a ligand's definition": ([A, B, STEP, text("L =", 3.2, 3), mol("L", 6, 3)], ["A>>B"]),
    "a gallery is left alone": ([A, B, STEP, mol("C", 0, 6), mol("D", 6, 6), mol("E", 12, 6)], ["A>>B"]),
    "from one line of a legend to the next": (
        [
            *(A, text("1a R = Et", 0, 2.3), text("1b R = H", 0, 3.3), text("NaOH", -4, 2.8)),
            arrow((-2.1, 2.3), (-2.9, 2.3), (-2.9, 3.3), (-2.1, 3.3)),
        ],
        ["1a R = Et>NaOH>1b R = H"],
    ),
    "either reactant gives its own product": (
        [A, text("or", -2.6, 0), mol("C", -5.2, 0), STEP, B, text("or", 14.6, 0), mol("D", 17.2, 0)],
        ["C>>B", "A>>D"],
    ),
    "a coefficient is no species": ([A, B, STEP, text("8 x", -2.9, 0), plus(-4, 0), mol("C", -6.6, 0)], ["C.A>>B"]),
    "a fork that starts a row": (
        [
            *(A, B, STEP, mol("C", 7, 6), mol("D", 7, 12)),
            *(arrow((-2, 9), (-1.5, 9), (-1.5, y), (4, y)) for y in (6, 12)),
        ],
        ["A>>B", "B>>C", "B>>D"],
    ),
    "an arrow with its conditions in a gap": (
        [A, mol("B", 16, 0), text("Pd cat.", 8.5, 0), arrow((10.3, 0), (13, 0))],
        ["A>Pd cat.>B"],
    ),
    "a table close under the arrow": (
        [A, B, STEP, text("THF", 6, 0.7), text("entry", 0, 2), text("base", 6, 2), text("yield", 12, 2)],
        ["A>THF>B"],
    ),
    "a flow chart": ([text("Start", 1, 0), text("Send data", 11.5, 0), STEP], []),
    "an arrow to nothing": ([A, STEP], []),
}


@pytest.mark.parametrize("case", CASES)
def test_roles(case):
    parts, expected = CASES[case]
    assert written(figure(*parts)) == expected


def test_a_crossed_out_arrow_is_a_failure():
    assert [reaction.failed for reaction in figure(A, B, replace(STEP, kind=ArrowKind.CROSSED)).reactions] == [True]


@pytest.mark.parametrize(("spare", "expected"), [("Oc1ccc2ccccc2c1", "A>>B.C"), ("CP(C)CCP(C)C", "A>>B")])
def test_a_molecule_without_a_plus_is_a_product_only_if_it_is_related(spare, expected):
    drawn = figure(mol("A", 0, 0, "c1ccc2ccccc2c1"), mol("B", 12, 0, "Oc1cccc2ccccc12"), mol("C", 17, 0, spare), STEP)
    assert written(drawn) == [expected]


@pytest.mark.parametrize(("other", "expected"), [("CC=CCC(O)c1ccccc1", ["A>>B", "C>>B"]), ("CC(C)=O", ["A.C>>B"])])
def test_a_merge_of_two_isomers_is_a_reaction_for_each(other, expected):
    tails = mol("A", 0, -4, "C/C=C/CC(O)c1ccccc1"), mol("C", 0, 4, other)
    merge = (arrow((3, y), (5, y), (5, 0), (9, 0)) for y in (-4, 4))
    assert sorted(written(figure(*tails, mol("B", 12, 0, "CCCCC(O)c1ccccc1"), *merge))) == expected


def test_a_third_product_without_a_plus_is_known_by_its_likeness_to_the_others():
    made = (
        mol("B", 12, 0, "CCC1(C)SCCS1"),
        plus(15, 0),
        mol("C", 18, 0, "CCCC1(C)SCCS1"),
        mol("D", 23, 0, "CC1(C)SCCS1"),
    )
    assert written(figure(mol("A", 0, 0, "*C(*)=O"), STEP, *made)) == ["A>>B.C.D"]


def test_an_arrow_from_one_of_two_products_takes_only_that_one():
    start = mol("A", 0, 0, "O=C1CCC(CC1)c1ccc(Cl)cc1")
    made = mol("B", 12, 0, "OC1CCCCC1"), plus(15, 0), mol("C", 18, 0, "OC1CCC(CC1)c1ccc(Cl)cc1")
    onward = arrow((18, 2.2), (18, 5)), mol("D", 18, 7.2, "COC1CCC(CC1)c1ccc(Cl)cc1")
    assert written(figure(start, STEP, *made, *onward)) == ["A>>B.C", "C>>D"]


def test_a_plain_step_is_sure_and_one_with_a_stray_molecule_at_its_head_is_not():
    assert figure(A, B, STEP).reactions[0].confidence >= SURE
    assert figure(A, B, STEP, mol("C", 17, 0)).reactions[0].confidence < SURE


def test_a_scheme_goes_on_over_the_page():
    figures = continued([figure(mol("A", 0, 0, "CCO"), STEP), figure(mol("B", 0, 0, "CC=O"), page=2)])
    (product,) = figures[0].members(figures[0].reactions[0], Role.PRODUCT)
    assert product.structure.smiles == "CC=O"
    assert "page 2" in product.structure.problems[0].message
    assert continued(figures) == figures


def test_a_reactant_before_the_break_is_not_lost():
    figures = continued([figure(mol("A", 0, 0, "CCO"), plus(3, 0)), figure(mol("C", 0, 0, "CI"), STEP, B, page=2)])
    reactants = figures[1].members(figures[1].reactions[0], Role.REACTANT)
    assert [item.structure.smiles for item in reactants] == ["CCO", "CI"]
    assert continued(figures) == figures


def test_another_scheme_does_not_go_on_from_the_last():
    figures = replace(figure(A, STEP), name="Scheme 1"), replace(figure(B, page=2), name="Scheme 2")
    assert continued(figures) == figures


places = st.integers(0, 24).map(float)
points = st.tuples(places, places)
parts = st.one_of(
    st.builds(mol, st.just("M"), places, places),
    st.builds(text, st.sampled_from(["THF", "1a", "or"]), places, places),
    st.builds(plus, places, places),
    st.builds(Arrow, st.lists(points, min_size=2, max_size=3).map(tuple), st.sampled_from(ArrowKind)),
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(parts, max_size=12))
def test_any_layout_gives_well_formed_reactions(parts):
    drawn = figure(*parts)
    for n, reaction in enumerate(drawn.reactions, 1):
        ids = reaction.reactants + reaction.conditions + reaction.products
        assert reaction.id == n and reaction.reactants and reaction.products and 0 < reaction.confidence <= 1
        assert len(set(ids)) == len(ids) and set(ids) <= {item.id for item in drawn.items}


@pytest.mark.parametrize(("below", "expected"), [("Cc1ccccc1C=O", ["A>THF>B"]), ("CCN(CC)CC", [])])
def test_the_next_row_may_lie_close_under_an_arrow_that_leads_nowhere(below, expected):
    drawn = figure(mol("A", 0, 0, "Cc1ccccc1CO"), STEP, text("THF", 6, 0.5), mol("B", 6, 2.6, below))
    assert written(drawn) == expected
