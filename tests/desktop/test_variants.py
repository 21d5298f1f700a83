"""Variants, from the real interpreter."""

import pytest
from drawn_paper import arrow, figure, molecule, text, write_pdf

from rxnlens.desktop.cards.rows import VariantRow
from rxnlens.desktop.cards.spots import Part
from rxnlens.engine.document import Kind, Reaction, Status
from rxnlens.engine.editing import sketching, structures
from rxnlens.engine.editing.boxes import set_structure, set_text
from rxnlens.export.options import Options
from rxnlens.export.project import Project


@pytest.fixture
def user(launch, engine, tmp_path):
    items = [molecule(1, "ClCO", 120, 110), text(2, "PCC", 230, 96), molecule(3, "ClC=O", 340, 110)]
    items += [text(4, "2a: R = Me, 80%", 340, 140), text(5, "2b: R = Ph, 65%", 340, 153)]
    items += [text(6, "1", 120, 140, Kind.IDENTIFIER)]
    scheme = figure(1, items, [Reaction(1, (1,), (2,), (3,), arrow(190, 270, 110))])
    for item_id in (1, 3):
        generic = sketching.set_label(scheme.item(item_id).structure.drawing, 0, "R")
        scheme = set_structure(scheme, item_id, structures.redrawn(generic))
    engine.pages = {1: (scheme,)}
    user = launch()
    user.drop(write_pdf(tmp_path / "scope.pdf", engine.pages))
    user.wait()
    return user


def products(user):
    user.wait()
    rows = [row for row in user.cards.rows if isinstance(row, VariantRow)]
    return [row.entry.reaction.variants[row.index].products[0].smiles for row in rows]


def test_a_variant_points_at_its_line_and_follows_its_correction(user):
    assert products(user) == ["CC=O", "O=Cc1ccccc1"]
    user.click(user.on_row(2))
    assert user.desk.item.id == 5
    user.press("E")
    user.type("2b: R = Et, 65%")
    user.press("Return")
    assert products(user) == ["CC=O", "CCC=O"]
    user.press("Ctrl+Z")
    assert products(user) == ["CC=O", "O=Cc1ccccc1"]


def test_variants_follow_the_generic_scheme_and_fold_away(user):
    user.click(user.on_box(3))
    user.click(user.on_atom(2))
    user.type("S")
    user.press("Return")
    assert products(user) == ["CC=S", "S=Cc1ccccc1"]
    user.click(user.on_row(0, Part.FOLD))
    assert products(user) == []


def test_a_variant_is_deleted(user):
    user.click(user.on_row(1, Part.DELETE))
    assert products(user) == ["O=Cc1ccccc1"]


def test_variants_are_judged_one_by_one_and_exported_so(user, tmp_path):
    user.click(user.on_row(1))
    user.press("X", "A")
    assert (user.desk.entry.reaction.status, user.desk.selection.variant) == (Status.UNREVIEWED, None)
    user.window.session.preferences.set("export/format", ".smi")
    user.will_answer("Export", tmp_path / "out.smi", "OK")
    user.press("Ctrl+E")
    user.wait()
    assert [line.split()[0].split(">")[2] for line in (tmp_path / "out.smi").read_text().splitlines()] == [
        "O=Cc1ccccc1"
    ]
    user.click(user.on_row(1, Part.REJECT))
    assert user.desk.entry.variant_statuses == [Status.UNREVIEWED, Status.ACCEPTED]


def test_a_project_closed_right_after_an_edit_has_the_new_variants(user, tmp_path):
    user.will_answer(tmp_path / "work.rxnlens")
    user.press("Ctrl+S")
    user.click(user.on_box(5))
    user.desk.edit("Edit Text", lambda figure: set_text(figure, 5, "2b: R = Et, 65%"))
    user.window.files.close_project()
    with Project.open(tmp_path / "work.rxnlens") as project:
        assert project.documents()[0].figures[0].reactions[0].variants[1].products[0].smiles == "CCC=O"


def test_an_export_right_after_an_edit_does_not_keep_the_variants_from_following(user, tmp_path):
    user.click(user.on_box(5))
    user.desk.edit("Edit Text", lambda figure: set_text(figure, 5, "2b: R = Et, 65%"))
    user.window.session.interpreter.export(tmp_path / "out.smi", Options(), lambda _: None, lambda _: None)
    assert products(user) == ["CC=O", "CCC=O"]
