import json
from dataclasses import replace

import numpy as np
import pytest
from molecule_pictures import by_rdkit, by_us
from PIL import Image
from rdkit import Chem

from rxnlens.cli.main import main
from rxnlens.engine.chemistry.build import drawing_from_molecule, structure_from_drawing, structure_from_text
from rxnlens.engine.document import Arrow, Document, Figure, Item, Kind, Reaction, Status
from rxnlens.engine.drawing import BondKind, Drawing
from rxnlens.engine.editing.structures import editable_drawing
from rxnlens.engine.errors import InputError
from rxnlens.engine.geometry import Box
from rxnlens.engine.runtime import Runtime
from rxnlens.engine.structures.reader import StructureReader
from rxnlens.export.project import Project
from rxnlens.training.datasets.reviewed import lies_on
from rxnlens.training.structures.alignment import mended
from rxnlens.training.structures.labelled import labelled_pictures

ESTER = Chem.CanonSmiles("CCOC(=O)c1ccc(Cl)cc1")
ACCEPTED = Reaction(1, products=(1,), status=Status.ACCEPTED)


def test_a_misread_atom_and_bond_are_mended_from_the_label():
    true = drawing_from_molecule(Chem.MolFromSmiles(ESTER))
    atoms = tuple(replace(atom, label="F", confidence=0.4) if atom.label == "Cl" else atom for atom in true.atoms)
    bonds = (replace(true.bonds[0], kind=BondKind.DOUBLE, confidence=0.6), *true.bonds[1:])
    assert structure_from_drawing(mended(Drawing(atoms, bonds), ESTER)).smiles == ESTER


def test_a_picture_of_another_molecule_is_not_forced_to_fit():
    assert mended(drawing_from_molecule(Chem.MolFromSmiles("CCN")), ESTER) is None


@pytest.mark.parametrize(
    ("row", "message"), [("b.png,CCO", r"row 3: there is no picture b\.png"), ("a.png,ethanol", "row 3: 'ethanol'")]
)
def test_a_bad_row_is_named(tmp_path, row, message):
    by_rdkit("CCO").save(tmp_path / "a.png")
    (tmp_path / "truth.csv").write_text(f"File,SMILES\r\na.png,CCO\r\n{row}\r\n", encoding="utf-8-sig")
    with pytest.raises(InputError, match=message):
        list(labelled_pictures(tmp_path))


def test_a_typed_molecules_own_layout_is_not_taken_for_the_print():
    ink = np.rot90(by_us("CCCCCc1ccccc1")).copy()
    typed = Item(1, Kind.MOLECULE, Box(0, 0, *ink.shape[::-1]), structure=structure_from_text("CCCCCc1ccccc1"))
    assert lies_on(StructureReader().read(ink).drawing, ink)
    assert not lies_on(editable_drawing(typed), ink)


def reviewed(folder, count):
    with Project.create(folder / "reviewed.rxnlens") as project:
        for index in range(count):
            smiles, path = "O" + "C" * index + "c1ccccc1", folder / f"{index}.png"
            picture = Image.fromarray(255 - by_us(smiles))
            picture.save(path)
            box = Box(0, 0, *picture.size)
            item = Item(1, Kind.MOLECULE, box, structure=structure_from_text(smiles), corrected=True)
            start = Item(2, Kind.IDENTIFIER, Box(-150, box.y1 / 2 - 10, -130, box.y1 / 2 + 10), "1")
            arrow = Arrow(((-120, box.y1 / 2), (-10, box.y1 / 2)))
            reaction = replace(ACCEPTED, reactants=(2,), arrow=arrow)
            project.add(path, Document(str(path), figures=(Figure(1, box, (item, start), (reaction,), (arrow,)),)))
    return str(folder / "reviewed.rxnlens")


def test_a_reviewed_project_is_learned_from_and_compared_on_a_held_back_part(tmp_path):
    out = tmp_path / "own"
    assert main(["train", "--from", reviewed(tmp_path, 8), "--quick", "-o", str(out)]) == 0
    expected = {"learned_from": 6, "held_back": 2, "right_before": 2, "right_after": 2}
    comparison = json.loads((out / "comparison.json").read_text())
    assert comparison["molecules"] == expected
    assert (comparison["figures"]["learned_from"], comparison["figures"]["held_back"]) == (6, 2)
    assert comparison["reactions"] == expected
    for name in ("atoms", "lines", "boxes", "roles"):
        assert Runtime(out).load(name).card["steps"] > Runtime().load(name).card["steps"]
    log = [json.loads(line) for line in (out / "progress.jsonl").read_text().splitlines()]
    ended = {entry["network"]: entry["minutes"] for entry in log if entry["done"] == 1}
    assert list(ended) == ["structures", "second_look", "lines", "figures", "roles"]
    assert sum(ended.values()) == pytest.approx(10.2)


@pytest.mark.parametrize("name", ["structures.pt", "atoms.onnx"])
def test_an_earlier_run_is_neither_resumed_nor_overwritten(tmp_path, capsys, name):
    (tmp_path / name).write_text("earlier")
    assert main(["train", "--from", reviewed(tmp_path, 8), "--quick", "-o", str(tmp_path)]) == 1
    assert "choose another --out" in capsys.readouterr().err
    assert (tmp_path / name).read_text() == "earlier"


def test_too_few_corrections_are_refused(tmp_path, capsys):
    assert main(["train", "--from", reviewed(tmp_path, 2), "-o", str(tmp_path / "own")]) == 1
    assert "has 2 accepted or corrected molecules" in capsys.readouterr().err
