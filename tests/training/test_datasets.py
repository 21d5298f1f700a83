import json
import random
from dataclasses import replace

import numpy as np
import pytest
from drawn_paper import two_steps, write_pdf
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from rxnlens.cli.main import main
from rxnlens.engine.boxes.detector import Sight
from rxnlens.engine.boxes.vocabulary import BOND, CELL, Area, Mark
from rxnlens.engine.document import Document, Kind, Status
from rxnlens.engine.errors import InputError
from rxnlens.engine.geometry import Box
from rxnlens.engine.ink import cut
from rxnlens.engine.runtime import Runtime
from rxnlens.export.project import Project
from rxnlens.training.datasets.boxed import boxed_pictures
from rxnlens.training.datasets.crops import crop, real_figure
from rxnlens.training.datasets.yolo import yolo_boxes
from rxnlens.training.metrics.sets import load_set
from rxnlens.training.structures.labelled import labelled_pictures

MOLECULES = [item for item in two_steps(1).items if item.kind is Kind.MOLECULE]
BOX = {"category_id": 1, "bbox": [1, 2, 30, 40]}


@pytest.fixture(scope="module")
def sets(tmp_path_factory):
    """Of a paper whose first figure is accepted, and whose second is not reviewed."""
    folder, first = tmp_path_factory.mktemp("export"), two_steps(1)
    first = replace(first, reactions=tuple(replace(each, status=Status.ACCEPTED) for each in first.reactions))
    paper = write_pdf(folder / "paper.pdf", {1: (first,), 2: (two_steps(2),)})
    with Project.create(folder / "reviewed.rxnlens") as project:
        project.add(paper, Document(str(paper), 2, (first, two_steps(2))))
    assert main(["train", "--from", str(project.path), "--export", str(folder / "sets")]) == 0
    return folder / "sets"


def test_what_was_confirmed_reads_back_from_all_three_layouts(sets):
    assert [each.smiles for each in labelled_pictures(sets / "structures")] == [m.structure.smiles for m in MOLECULES]
    (yolo,), (scribe,) = boxed_pictures(sets / "yolo"), boxed_pictures(sets / "schemes")
    assert len(yolo.molecules) == len(MOLECULES)
    assert np.allclose(yolo.molecules, scribe.molecules, atol=0.05)
    assert all(cut(yolo.ink, box).any() for box in yolo.molecules)
    (figure,) = load_set(sets / "schemes").labels.values()
    products = [figure.item(reaction.products[0]).structure.smiles for reaction in figure.reactions]
    assert products == [each.structure.smiles for each in MOLECULES[1:]]


def test_an_export_replaces_nothing(sets, capsys):
    assert main(["train", "--from", str(sets.parent / "reviewed.rxnlens"), "--export", str(sets)]) == 1
    assert "already exists" in capsys.readouterr().err


def test_a_yolo_folder_is_measured(sets, capsys):
    assert main(["bench", str(sets / "yolo"), "--json"]) == 0
    row = json.loads(capsys.readouterr().out)
    assert (row["task"], row["molecules"], row["box_recall"]) == ("boxes", len(MOLECULES), 100)


def test_boxes_are_trained_on_both_layouts(sets, tmp_path):
    real = ["--boxed", str(sets / "yolo"), "--boxed", str(sets / "schemes" / "truth.json")]
    assert main(["train", "boxes", "--steps", "2", "-o", str(tmp_path), *real]) == 0
    assert Runtime(tmp_path).load("boxes").card["recipe"]["boxed"] == ["yolo", "truth.json"]


BLOT = Box(90, 40, 170, 100)


def blot(taken_for=Mark.OTHER, molecules=(BLOT,)):
    ink, cells = np.zeros((150, 260), np.uint8), (76, 131)
    cut(ink, BLOT)[:] = 255
    marks, areas = np.zeros((*cells, len(Mark)), np.float32), np.zeros((len(Area), *cells), np.float32)
    marks[..., Mark.TEXT], marks[..., taken_for] = 0.1, 0.9
    cut(areas[Area.BODY], BLOT.mapped(1 / CELL))[:] = taken_for is Mark.MOLECULE
    return real_figure(Sight(ink, 1.25 * BOND, CELL, marks, areas, np.zeros((*cells, 2)), [], False), list(molecules))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers())
def test_a_crops_box_and_marks_stay_on_its_molecule(seed):
    sample = crop(blot(), 96, random.Random(seed))
    rows, columns = np.nonzero(sample.ink)
    for box in sample.molecules * 96:
        assert box == pytest.approx((columns.min(), rows.min(), columns.max() + 1, rows.max() + 1), abs=1.6)
        down, across = np.nonzero(sample.marks == Mark.MOLECULE)
        marked = Box(across.min(), down.min(), across.max() + 1, down.max() + 1).mapped(CELL)
        assert box == pytest.approx(marked, abs=CELL)
    assert len(sample.molecules) or len(rows) < 0.25 * 80 * 60


@pytest.mark.parametrize(
    ("taken_for", "molecules", "taught"),
    [(Mark.OTHER, [BLOT], Mark.MOLECULE), (Mark.MOLECULE, [], Mark.TEXT), (Mark.OTHER, [], Mark.OTHER)],
)
def test_the_true_boxes_overrule_what_a_stroke_was_taken_for(taken_for, molecules, taught):
    figure = blot(taken_for, molecules)
    assert set(figure.marks.flat) == {-1, taught}
    assert figure.areas[Area.BODY].any() == (taught is Mark.MOLECULE)


def yolo_folder(folder, rows, split=""):
    for part in ("images", "labels"):
        (folder / part / split).mkdir(parents=True)
    Image.new("L", (200, 100), 255).save(folder / "images" / split / "a.png")
    (folder / "labels" / split / "a.txt").write_text(rows, encoding="utf-8-sig")
    return folder


@pytest.mark.parametrize("row", ["0 50 20 10 10", "0 0.5 0.5 0.2", "mol 0.5 0.5 0.2 0.2", "0 0.5 0.5 0 nan"])
def test_a_bad_yolo_row_is_named(tmp_path, row):
    with pytest.raises(InputError, match=rf"a\.txt: row 3: '{row}'"):
        boxed_pictures(yolo_folder(tmp_path, f"0 0.5 0.5 0.2 0.2\r\n\r\n{row}\r\n"))


@pytest.mark.parametrize(
    ("name", "names"),
    [
        ("classes.txt", "arrow\nMolecule\n"),
        ("data.yaml", "nc: 2\nnames: ['arrow', 'molecule']"),
        ("set.yml", "names:\n  0: arrow\n  1: mol"),
    ],
)
def test_of_several_classes_the_named_one_is_the_molecule(tmp_path, name, names):
    yolo_folder(tmp_path, "0 0.1 0.1 0.1 0.1\n1 0.5 0.5 0.5 0.5\n")
    with pytest.raises(InputError, match="several classes"):
        boxed_pictures(tmp_path)
    (tmp_path / name).write_text(names)
    assert next(boxed_pictures(tmp_path)).molecules == [Box(50, 25, 150, 75)]


def test_the_val_split_is_measured_and_not_trained_on(tmp_path):
    for split in ("train", "val"):
        yolo_folder(tmp_path, "0 0.5 0.5 0.5 0.5", split)
    sides = [[path.parent.name for path in yolo_boxes(tmp_path, measuring=each)] for each in (False, True)]
    assert sides == [["train"], ["val"]]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"file_name": "b.png"}, "there is no file b.png"),
        ({"bboxes": [{"category_id": 1, "bbox": [1, 2]}]}, r".*length 4.*bboxes\[0\]\.bbox"),
        ({"bboxes": [BOX]}, "the name a.png is taken by image 1"),
        ({"bboxes": [BOX | {"bbox": [1, 2, 0, 9]}]}, "box 0 has no width"),
        ({"bboxes": [BOX | {"bbox": [120, 10, 190, 90]}], "width": 200}, "box 0 leaves the picture"),
        ({"bboxes": [BOX | {"smiles": "ethanol"}]}, "box 0: 'ethanol' is not a SMILES"),
        ({"bboxes": [BOX], "reactions": [{"reactants": [0], "products": [1]}]}, "a reaction names box 1"),
        (
            {"bboxes": [BOX | {"id": n} for n in (1, 2, 3)], "reactions": [{"reactants": [1], "products": [2]}]},
            "a reaction's numbers could be",
        ),
    ],
)
def test_a_bad_image_of_a_json_file_is_named(tmp_path, bad, message):
    Image.new("L", (200, 100), 255).save(tmp_path / "a.png")
    good = {"file_name": "a.png", "bboxes": []}
    (tmp_path / "truth.json").write_text(json.dumps({"images": [good, good | bad]}))
    with pytest.raises(InputError, match=f"image 2: {message}"):
        boxed_pictures(tmp_path)
