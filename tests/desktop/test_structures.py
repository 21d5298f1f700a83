"""Correcting a molecule."""

import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QApplication
from rdkit import Chem
from window_user import SHIFT

from rxnlens.engine.document import Status

CANON = Chem.CanonSmiles


@pytest.fixture
def user(user):
    """With CC(O)c1ccccc1 selected: its atoms and bonds are in that order."""
    user.click(user.on_box(5))
    return user


def smiles(user):
    return user.figure().item(5).structure.smiles


def test_a_typed_smiles_is_previewed_and_a_wrong_one_explained(user):
    user.press("E")
    user.type("C(C)(C)(C)(C)C")
    assert user.inspector.verdict.text() == "Atom 1 (C) has too many bonds"
    user.press("Return")
    assert smiles(user) == "CC(O)c1ccccc1"
    user.press("Backspace")
    assert user.inspector.preview.structure.smiles == "CC(C)(C)C"
    assert smiles(user) == "CC(O)c1ccccc1"
    user.press("Return")
    assert smiles(user) == "CC(C)(C)C" and user.desk.item.corrected
    user.press("A")
    assert user.figure().reactions[1].status is Status.ACCEPTED


def test_a_molfile_is_pasted_and_can_then_be_changed_on_its_drawing(user):
    QApplication.clipboard().setText(Chem.MolToMolBlock(Chem.MolFromSmiles("N[C@@H](C)C(=O)O")))
    user.press("Ctrl+V")
    assert smiles(user) == CANON("N[C@@H](C)C(=O)O")
    user.click(user.on_atom(5))
    user.type("OMe")
    user.press("Return")
    assert smiles(user) == CANON("N[C@@H](C)C(=O)OC")


@pytest.mark.parametrize("overlay", [False, True])
def test_an_atom_is_clicked_and_typed_over(user, overlay):
    if overlay:
        user.press("O")
    user.click(user.on_atom(2))
    user.type("OAc")  # each of these letters is also a shortcut of the window
    user.press("Return")
    assert smiles(user) == CANON("CC(OC(C)=O)c1ccccc1")
    assert user.desk.entry.findings == () and user.desk.workspace.undo_name == "Change Atom"


def test_escape_drops_a_label(user):
    user.click(user.on_atom(2))
    user.type("Cl")
    user.press("Esc")
    assert user.desk.item.id == 5 and not user.desk.workspace.undo_name


def test_a_bond_is_clicked_for_its_order_or_wedge(user):
    user.click(user.on_bond(0))
    assert smiles(user) == CANON("C=C(O)c1ccccc1")
    user.press("Ctrl+Z")
    seen = set()
    for _ in range(2):
        user.click(user.on_bond(1), SHIFT)
        seen.add(smiles(user))
    assert seen == {"C[C@H](O)c1ccccc1", "C[C@@H](O)c1ccccc1"}


def test_dragging_adds_and_the_delete_key_deletes(user):
    sketch, point = user.on_atom(0)
    user.drag((sketch, point), (sketch, point + QPoint(40, -5)))
    assert smiles(user) == "CCC(O)c1ccccc1"
    user.click(user.on_atom(2))
    user.press("Del")
    assert smiles(user) == "CCCc1ccccc1"


def test_the_runner_up_is_one_click_away_and_so_is_the_way_back(user):
    QApplication.sendEvent(user.button("SH for OH"), QEnterEvent(QPointF(), QPointF(), QPointF()))
    assert (user.inspector.preview.structure.smiles, smiles(user)) == ("CC(S)c1ccccc1", "CC(O)c1ccccc1")
    user.click(user.button("SH for OH"))
    assert smiles(user) == "CC(S)c1ccccc1"
    user.click(user.button("OH for SH"))
    assert smiles(user) == "CC(O)c1ccccc1"


def test_the_wheel_magnifies_the_print_and_the_reading_together(user):
    sketch, point = user.on_atom(2)
    before = sketch.sheet.zoom
    user.wheel((sketch, point), 3)
    assert user.inspector.printed.sheet.zoom > 1.8 * before
    assert (user.on_atom(2)[1] - point).manhattanLength() <= 3
