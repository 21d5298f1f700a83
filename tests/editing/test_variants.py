import pytest
from sketches import Sketch

from rxnlens.engine.document import Document, Kind, Status
from rxnlens.engine.editing import boxes, reactions
from rxnlens.engine.editing.findings import check_reaction
from rxnlens.engine.editing.variants import statuses
from rxnlens.engine.geometry import Box
from rxnlens.engine.meaning.interpret import interpret

OPEN, YES, NO = Status
SCHEME = ["{R}C=O"], ["{R}CO"]


def gallery():
    return Sketch().reaction(*SCHEME).gallery(("CCO", "2a, 85%"), ("CCCO", "2b, 70%"), ("CCN", "2c, 60%")).read()


def after(figure):
    return statuses(interpret(Document("paper.pdf", figures=(figure,))).figures[0].reactions[0])


def test_a_variant_has_its_own_verdict_or_else_its_reactions():
    figure = reactions.set_variant_status(reactions.set_variant_status(gallery(), 1, 0, YES), 1, 1, NO)
    assert after(figure) == [YES, NO, OPEN]
    assert after(reactions.set_status(figure, 1, YES)) == [YES, NO, YES]
    assert after(reactions.set_status(figure, 1, NO)) == [NO, NO, NO]
    assert after(reactions.set_variant_status(figure, 1, 1, OPEN)) == [YES, OPEN, OPEN]


def test_a_verdict_settles_the_findings_of_its_variant():
    figure = reactions.set_variant_status(gallery(), 1, 2, NO)
    assert [finding.variant for finding in check_reaction(gallery(), gallery().reactions[0])] == [2]
    assert not check_reaction(figure, figure.reactions[0])


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda figure: reactions.delete_variant(figure, 1, 0), [NO, OPEN]),
        (lambda figure: reactions.delete_variant(figure, 1, 1), [OPEN, OPEN]),
        (lambda figure: boxes.set_text(figure, 6, "2x, 70%"), [OPEN, NO, OPEN]),
        (lambda figure: boxes.move_box(figure, 5, figure.item(5).box.grown(4)), [OPEN, NO, OPEN]),
    ],
)
def test_a_rejection_stays_with_its_variant_through_corrections(change, expected):
    assert after(change(reactions.set_variant_status(gallery(), 1, 1, NO))) == expected


def test_cases_that_share_one_line_have_a_verdict_each():
    figure = Sketch().reaction(*SCHEME, notes=["", "R = Me, Et, Ph"]).read()
    assert after(reactions.set_variant_status(figure, 1, 1, NO)) == [OPEN, NO, OPEN]


@pytest.mark.parametrize(
    "change",
    [
        lambda figure: boxes.read_again(figure, 5),
        lambda figure: boxes.add_box(figure, Kind.MOLECULE, Box(0, 600, 9, 609)),
    ],
)
def test_what_nobody_has_seen_in_a_gallery_is_not_accepted(change):
    assert change(reactions.set_status(gallery(), 1, YES)).reactions[0].status is OPEN


def test_reading_a_product_again_takes_back_its_acceptance_alone():
    figure = reactions.set_variant_status(reactions.set_variant_status(gallery(), 1, 0, YES), 1, 1, YES)
    assert after(boxes.with_item(boxes.read_again(figure, 5), figure.item(5))) == [YES, OPEN, OPEN]
