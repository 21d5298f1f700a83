import csv
import os
import subprocess
import sys

import pytest
from indigo import Indigo
from molecule_pictures import by_rdkit
from PIL import Image
from rdkit import Chem

from rxnlens.cli.main import main

PHENOL = "Oc1ccccc1"


@pytest.fixture
def pictures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    by_rdkit(PHENOL).save("=phénol 1.png")
    Image.new("L", (80, 80), 255).save("blank.png")
    return ["=phénol 1.png", "blank.png"]


def test_one_picture_prints_just_its_smiles(pictures, capsys):
    assert main(["read", pictures[0]]) == 0
    assert capsys.readouterr().out == f"{PHENOL}\n"


def test_a_bad_file_is_named_and_the_others_are_still_read(pictures, tmp_path, capsys):
    (tmp_path / "empty.png").touch()
    assert main(["read", "empty.png", *pictures, "-o", "out.csv"]) == 1
    assert capsys.readouterr().err == "empty.png: the file is empty\n"
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["file"], row["smiles"], float(row["confidence"]) > 0.9) for row in csv.DictReader(file)]
    assert rows == [("'=phénol 1.png", PHENOL, True), ("blank.png", "", False)]


def test_an_sd_file_has_a_record_for_each_picture(pictures):
    assert main(["read", *pictures, "-o", "out.sdf"]) == 0
    records = [(record.getProperty("FILE"), record.smiles()) for record in Indigo().iterateSDFile("out.sdf")]
    assert [(name, Chem.CanonSmiles(smiles)) for name, smiles in records] == [(pictures[0], PHENOL), (pictures[1], "")]


def test_an_unknown_output_format_is_a_wrong_call(pictures):
    with pytest.raises(SystemExit, match="2"):
        main(["read", *pictures, "-o", "out.doc"])


def test_weights_that_are_no_network_are_refused_by_name(pictures, tmp_path, capsys):
    (tmp_path / "atoms.onnx").write_text("not a network")
    assert main(["read", *pictures, "--weights", str(tmp_path)]) == 1
    assert "atoms.onnx" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("module", "kept_out"),
    [
        ("rxnlens.cli.main", {"numpy", "rdkit", "onnxruntime", "PySide6", "torch"}),
        ("rxnlens.engine.pipeline", {"PySide6", "torch"}),
        ("rxnlens.export.formats", {"PySide6", "torch"}),
        ("rxnlens.desktop.app", {"torch"}),
    ],
)
def test_heavy_libraries_load_only_where_they_are_needed(module, kept_out):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert module in loaded
    assert kept_out.isdisjoint(loaded)


def test_onnx_runtime_keeps_no_record_for_its_makers(pictures, tmp_path):
    """With its telemetry on, it stores a device identifier and a queue of events under the user's home."""
    (home := tmp_path / "home").mkdir()
    environment = {"HOME": str(home), "PATH": os.environ["PATH"]}
    command = [sys.executable, "-m", "rxnlens.cli.main", "read", pictures[0]]
    assert subprocess.run(command, env=environment, capture_output=True, text=True).stdout == f"{PHENOL}\n"
    assert not list(home.rglob("*"))
