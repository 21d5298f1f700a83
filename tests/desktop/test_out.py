"""Exports, the clipboard and drags."""

import csv
from pathlib import Path

from indigo import Indigo
from PySide6.QtCore import QPoint
from PySide6.QtGui import QDrag
from PySide6.QtWidgets import QApplication, QLabel
from rdkit import Chem

from rxnlens.desktop.cards.spots import Part
from rxnlens.export.options import Which


def export(user, path, which=None):
    """Gives what the dialog said before, and what the window said after."""
    said = []

    def texts(dialog):
        said.append(" ".join(label.text() for label in dialog.findChildren(QLabel)))

    def choose(dialog):
        dialog.formats.setCurrentIndex(dialog.formats.findData(path.suffix))
        if which:
            user.click(dialog.scopes[which])
        return texts(dialog) or "Export"

    user.will_answer(choose, path.with_suffix(""), lambda dialog: texts(dialog) or "OK")
    user.press("Ctrl+E")
    user.wait(lambda: len(said) == 2)
    return said


def products(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row["reaction_smiles"].split()[0].rpartition(">")[2] for row in csv.DictReader(file)]


def test_the_accepted_the_selected_or_all_are_exported_as_corrected(user, tmp_path):
    user.press("N")
    user.click(user.button("SH for OH"))
    user.press("A", "X")
    before, after = export(user, tmp_path / "accepted.csv")
    assert products(tmp_path / "accepted.csv") == ["CC(S)c1ccccc1"]
    assert "Leaves out: the drawn layout" in before and "not yet reviewed: 1 reaction" in before
    assert after.startswith("Exported 1 reaction to accepted.csv.")
    export(user, tmp_path / "selected.csv", Which.SELECTED)
    assert products(tmp_path / "selected.csv") == ["c1ccc(-c2ccncc2)cc1"]
    export(user, tmp_path / "all.csv", Which.ALL)
    assert products(tmp_path / "all.csv") == ["CC(S)c1ccccc1", "c1ccc(-c2ccncc2)cc1"]


def test_a_molecule_and_a_reaction_are_copied(user):
    clipboard = QApplication.clipboard()
    user.click(user.on_box(3))
    user.press("Ctrl+C")
    assert Chem.MolToSmiles(Chem.MolFromMolBlock(clipboard.text())) == "O=Cc1ccccc1"
    user.press("Esc", "Ctrl+C")
    reaction = Indigo().loadReaction(clipboard.text())
    assert (reaction.countReactants(), reaction.countProducts()) == (1, 1)
    user.press("Ctrl+Shift+C")
    assert clipboard.text().startswith("OCc1ccccc1>")


def test_a_reaction_or_a_molecule_is_dragged_out_as_a_file(user, monkeypatch):
    dragged = []
    monkeypatch.setattr(QDrag, "exec", lambda drag, *_: dragged.append(Path(drag.mimeData().urls()[0].toLocalFile())))
    outside = user.cards.viewport(), QPoint(-200, 100)
    user.drag(user.on_row(2), outside)
    user.drag(user.on_row(2, Part.COMPOUND, item=1), outside)
    assert Indigo().loadReactionFromFile(str(dragged[0])).countReactants() == 2
    assert Chem.MolToSmiles(Chem.MolFromMolFile(str(dragged[1]))) == "Brc1ccccc1"
    assert not user.desk.workspace.undo_name
