"""Arrows of each kind between two molecules, found by the shipped weights."""

from random import Random

import numpy as np
import pytest

from rxnlens.engine.boxes.detector import Detector
from rxnlens.engine.boxes.parts import find_parts
from rxnlens.engine.document import ArrowKind
from rxnlens.engine.ink import to_ink
from rxnlens.engine.runtime import Runtime
from rxnlens.training.figures import arrows
from rxnlens.training.figures.sheet import Sheet, curve
from rxnlens.training.sample import Scheme

BOND = 48
PEN = arrows.Pen(BOND, width=2.4, head_length=22, head_width=6, notch=0.12, is_open=False)
LEVEL = [(6, 2.5), (10, 2.5)]


@pytest.fixture(scope="module")
def found():
    scheme, detector = Scheme(16, 10), Detector(Runtime())
    for smiles, centre in (("OCc1ccccc1", (3, 2.5)), ("O=Cc1ccccc1", (13, 2.5)), ("ClCc1ccccc1", (13, 7.5))):
        scheme.molecule(smiles, centre)
    molecules = to_ink(scheme.picture())

    def found(draw):
        sheet = Sheet(16 * BOND, 10 * BOND)
        draw(sheet)
        parts = find_parts(detector.look(np.maximum(sheet.ink, molecules)))
        assert len(parts.molecules) == 3
        return parts.arrows

    return found


@pytest.mark.parametrize(
    ("style", "path", "kind"),
    [
        (arrows.plain, LEVEL, ArrowKind.FORWARD),
        (arrows.plain, LEVEL[::-1], ArrowKind.FORWARD),
        (arrows.plain, [(6, 4), (10, 6.5)], ArrowKind.FORWARD),
        (arrows.plain, [(3, 4.5), (3, 7.5), (10, 7.5)], ArrowKind.FORWARD),
        (arrows.plain, curve(*np.array([(3, 4.5), (4, 7.5), (10, 7.5)])), ArrowKind.FORWARD),
        (arrows._dashed, LEVEL, ArrowKind.FORWARD),
        (arrows._crossed, LEVEL, ArrowKind.CROSSED),
        (arrows._equilibrium, LEVEL, ArrowKind.EQUILIBRIUM),
        (arrows._retrosynthesis, LEVEL, ArrowKind.RETROSYNTHESIS),
    ],
)
def test_an_arrow_is_traced_from_tail_to_head(found, style, path, kind):
    (arrow,) = found(lambda sheet: style(sheet, Random(0), PEN, np.array(path) * BOND))
    assert arrow.kind is kind
    assert np.array(arrow.path)[[0, -1]] / BOND == pytest.approx(np.array(path)[[0, -1]], abs=0.5)


def test_a_fork_is_an_arrow_for_each_limb(found):
    def draw(sheet):
        for path in (LEVEL, [(7.5, 2.5), (7.5, 7.5), (10, 7.5)]):
            arrows.plain(sheet, Random(0), PEN, np.array(path) * BOND)

    upper, lower = sorted(found(draw), key=lambda arrow: arrow.path[-1][1])
    assert upper.path[0] == lower.path[0] == pytest.approx((6 * BOND, 2.5 * BOND), abs=BOND / 2)
    assert lower.path[-1] == pytest.approx((10 * BOND, 7.5 * BOND), abs=BOND / 2)


def test_a_branch_with_a_head_of_its_own_joins_the_arrow(found):
    def draw(sheet):
        arrows.plain(sheet, Random(0), PEN, np.array([(5.7, 2.5), (10.4, 2.5)]) * BOND)
        arrows.plain(sheet, Random(0), PEN, curve(*np.array([(6.3, 4.3), (6.5, 2.5), (8.3, 2.5)]) * BOND))

    assert [arrow.path[-1][0] / BOND for arrow in found(draw)] == pytest.approx([10.4, 10.4], abs=0.5)


def test_a_harpoon_with_a_short_way_back_is_an_equilibrium(found):
    def draw(sheet):
        for path in (np.array(LEVEL) * BOND, np.array([(8.3, 2.7), (7.7, 2.7)]) * BOND):
            sheet.stroke(path, PEN.width)
            arrows.draw_head(sheet, PEN, path, 0, (-1, 0))

    assert [arrow.kind for arrow in found(draw)] == [ArrowKind.EQUILIBRIUM]


def test_rules_identity_signs_and_resonance_arrows_are_no_steps(found):
    bars = np.array([[(7.4, y), (8.6, y)] for y in (2.3, 2.5, 2.7)])
    assert not found(lambda sheet: sheet.stroke(bars * BOND, 2))
    assert not found(lambda sheet: sheet.stroke(np.array([(0.5, 5), (15.5, 5)]) * BOND, 2))
    assert not found(lambda sheet: arrows._resonance(sheet, Random(0), PEN, np.array(LEVEL) * BOND))
