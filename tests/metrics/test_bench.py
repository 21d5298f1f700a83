import json
import subprocess
import sys
from dataclasses import replace

import pytest
from export_samples import document, figure, structure
from molecule_pictures import by_rdkit

from rxnlens.cli.main import main
from rxnlens.export.formats import write
from rxnlens.training.metrics import peers
from rxnlens.training.metrics.sets import load_set

LABEL = figure(["CCO"], [structure("CO"), "PCC, CH2Cl2"], ["CC=O"])
BOXES = [{"bbox": [50 * n, 10, 40, 40], "category_id": 1 + (n == 2), "text": "PCC, CH2Cl2"} for n in range(4)]
ROLES = {"reactants": [0], "conditions": [1, 2], "products": [3]}
TRUTH = json.dumps({"images": [{"file_name": "paper.png", "bboxes": BOXES, "reactions": [ROLES]}]})


@pytest.mark.parametrize(
    ("name", "labels", "answers", "wanted"),
    [
        ("truth.json", TRUTH, "a.json", {"task": "schemes", "hard": 100, "hybrid": 100}),
        ("pages.csv", "file,scheme_pages\npaper.png,1-3 5", "a.json", {"task": "papers", "recall": 25}),
        ("truth.csv", "\ufefffile,reaction_smiles\r\npaper.png,CCO>>CC=O\r\n,", "a.csv", {"task": "scope", "f1": 100}),
        ("truth.csv", "file,smiles\na.png,CO\nb.png,CN", "read.csv", {"task": "structures", "exact": 50}),
    ],
)
def test_bench_scores_each_kind_of_set(tmp_path, capsys, name, labels, answers, wanted):
    (tmp_path / name).write_text(labels, encoding="utf-8")
    (tmp_path / "read.csv").write_text("file,smiles,confidence\nx/a.png,OC,1")
    for output in ("a.json", "a.csv"):
        write([document(LABEL, source="x/paper.png")], tmp_path / output)
    assert main(["bench", str(tmp_path), "--answers", str(tmp_path / answers), "--json"]) == 0
    assert json.loads(capsys.readouterr().out).items() >= wanted.items()


@pytest.mark.parametrize(
    "table",
    [
        "\ufeffFile;SMILES\r\na.png;CCO\r\n;\r\n",
        "My set, checked\n\nsmiles\tnote\tfile\nCCO\tfine, really\ta.png\n",
        'file , smiles\n"images/a.png", CCO \nimages/a.png,CCO',
        "file,smiles\nC:\\Users\\me\\a.png,CCO",
    ],
)
def test_a_table_as_people_save_it(tmp_path, table):
    (tmp_path / "images").mkdir()
    (tmp_path / "images" / "a.png").touch()
    (tmp_path / "mine.csv").write_bytes(table.encode())
    labelled = load_set(tmp_path / "mine.csv")
    assert (labelled.labels, labelled.files) == ({"a.png": "CCO"}, [tmp_path / "images" / "a.png"])


@pytest.mark.parametrize(
    ("name", "labels", "cause"),
    [
        ("truth.csv", "file,name\na.png,x", "has no column named file beside one named smiles"),
        ("truth.csv", "file,smiles\na.png,C\n\nb.png,ethanol", "row 4: 'ethanol' is not a SMILES"),
        ("truth.csv", "file,smiles\na.png,", "row 2: '' is not a SMILES"),
        ("truth.csv", "file,smiles\na.png,C\na.png,N", "row 3: the name a.png is taken by row 2"),
        ("truth.csv", "file,smiles\na.png,C", "row 2: there is no file a.png"),
        ("truth.csv", "file,smiles\né.png,C", "line 2 is not UTF-8"),
        ("truth.csv", "file,reaction_smiles\na.png,C>>N\na.png,CCO", "row 3: 'CCO' is not a reaction SMILES"),
        ("pages.csv", "file,scheme_pages\na.pdf,04-Feb", "row 2: '04-Feb' is not a list of pages"),
        ("pages.csv", "file,scheme_pages\na.pdf,2,4", "row 2: has more cells"),
        ("truth.json", TRUTH.replace('"products": [3]', '"products": [4]'), "image 1: a reaction names box 4"),
        ("truth.json", TRUTH.replace('"reactions"', '"steps"'), "image 1: has no `reactions`"),
    ],
)
def test_a_bad_row_is_named_before_anything_runs(tmp_path, capsys, name, labels, cause):
    (tmp_path / name).write_text(labels, encoding="latin-1")
    assert main(["bench", str(tmp_path)]) == 1
    assert f"{name}: {cause}" in capsys.readouterr().err


def test_a_peer_that_is_missing_or_broken_stops_nothing(tmp_path, capsys, monkeypatch):
    by_rdkit("CCO").save(tmp_path / "a.png")
    (tmp_path / "truth.csv").write_text("file,smiles\na.png,CCO")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(peers, "PEERS", (peers.PEERS[1], replace(peers.PEERS[1], is_installed=lambda: True)))
    assert main(["bench", str(tmp_path), "--peers", "--json"]) == 0
    printed = capsys.readouterr()
    rows = [json.loads(line) for line in printed.out.splitlines()]
    assert [(row["reader"], row["graph"]) for row in rows] == [("rxnlens", 100), ("OSRA", 0)]
    assert "OSRA is not installed" in printed.err
    assert "OSRA read nothing" in printed.err


def test_a_picture_that_aborts_imago_costs_only_its_own_answer(tmp_path, monkeypatch):
    (tmp_path / "imago").mkdir()
    (tmp_path / "imago" / "imago_filters.py").write_text("class ImagoFilter: BASIC = 0")
    (tmp_path / "imago" / "__init__.py").write_text(
        "import os\nImagoException = KeyError\nclass Imago:\n"
        "    filter_image = recognize = lambda *_: None\n"
        "    def load_image_from_file(self, path): self.molecule = os._exit(1) if path == 'b' else path\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert peers.PEERS[0].read(["a", "b", "c"]) == ["a", "", "c"]


def test_the_metrics_need_no_torch():
    script = (
        "import sys, rxnlens.training.metrics.sets, rxnlens.training.metrics.peers; sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
