import json
from dataclasses import replace

import numpy as np
import pytest
from drawn_paper import coupling, molecule
from PIL import Image

from rxnlens.cli.main import main
from rxnlens.engine.document import Kind
from rxnlens.engine.errors import InputError
from rxnlens.engine.vlm.answers import read_answer
from rxnlens.engine.vlm.captions import Captions
from rxnlens.engine.vlm.prompts import CAPTION_PROMPTS, HIGHLIGHT_PROMPT
from rxnlens.training.drawing.molecules import MoleculePool
from rxnlens.training.metrics.captions import score_captions
from rxnlens.training.metrics.sets import load_schemes
from rxnlens.training.vlm.examples import read_examples
from rxnlens.training.vlm.figure_lessons import with_extra_boxes
from rxnlens.training.vlm.molecule_lessons import read_table
from rxnlens.training.vlm.schemes import LAYOUTS, write_schemes

TABLE = (
    "SMILES\tdescription\tIUPAC name\nOCCCC(=O)O\tIt is an acid that has an alcohol.\t4-hydroxybutanoic acid\n?\t\t\n"
)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_box_of_a_drawn_scheme_holds_ink_and_stands_alone(tmp_path, layout):
    labelled = load_schemes(write_schemes(tmp_path, 3, MoleculePool(), 0, (layout,)))
    for file, figure in zip(labelled.files, labelled.labels.values(), strict=True):
        picture = Image.open(file)
        assert figure.reactions
        for item in figure.items:
            assert np.array(picture.crop(item.box)).min() < 200
            assert (item.kind is Kind.MOLECULE) != bool(item.text)
            assert all(item.box.share_in(other.box) < 0.2 for other in figure.items if other is not item)


@pytest.mark.parametrize(("task", "is_marked"), [("bivp", True), ("bros", False)])
def test_examples_are_what_the_parser_shows_and_reads(tmp_path, task, is_marked):
    assert main(["train", task, "--data-only", "--count", "2", "-o", str(tmp_path)]) == 0
    truth = json.loads((tmp_path / task / "schemes/truth.json").read_bytes())["images"]
    for example, image in zip(read_examples(tmp_path / task), truth, strict=True):
        count = sum(box["category_id"] == 1 for box in image["bboxes"])
        assert len(read_answer(example.answer, count)) == len(image["reactions"])
        assert (np.array(Image.open(example.picture)) == (0, 0, 255)).all(axis=2).any() == is_marked


def test_only_the_detectors_boxes_that_are_new_are_added():
    figure = coupling(1)
    shifted = replace(figure.items[0], box=figure.items[0].box.grown(4))
    extra = molecule(1, "CCO", 100, 400)
    assert with_extra_boxes(figure, (shifted, extra)).items == (*figure.items, replace(extra, id=6))


def test_a_table_gives_the_five_tasks(tmp_path, capsys):
    (tmp_path / "t.tsv").write_text(TABLE, "utf-8-sig")
    assert main(["train", "captions", "--table", str(tmp_path / "t.tsv"), "--data-only", "-o", str(tmp_path)]) == 0
    assert "t.tsv: row 3: '?' is not a SMILES, and is left out" in capsys.readouterr().err
    examples = read_examples(tmp_path / "captions")
    assert [example.prompt for example in examples] == [*CAPTION_PROMPTS.values(), HIGHLIGHT_PROMPT]
    assert [example.answer for example in examples[:4:2]] == [
        "carboxylic acid; primary alcohol",
        "4-hydroxybutanoic acid",
    ]
    assert examples[4].answer in ("carboxylic acid", "primary alcohol")
    assert examples[4].picture.read_bytes() != examples[0].picture.read_bytes()


def test_a_table_without_smiles_is_refused(tmp_path):
    (tmp_path / "t.tsv").write_text("name\nethanol\n")
    with pytest.raises(InputError, match="no column named smiles"):
        read_table(tmp_path / "t.tsv")


@pytest.mark.parametrize(
    "words", ["captions", "bivp boxes", "bivp --preset huge", "bivp --lora 0 --four-bit", "--model a/b"]
)
def test_wrong_calls(words):
    assert main(["train", *words.split()]) == 2


def test_caption_scores(tmp_path):
    pytest.importorskip("sacrebleu")
    (tmp_path / "t.tsv").write_text(TABLE)
    (entry,) = read_table(tmp_path / "t.tsv")
    entry = entry._replace(iupac_name="(2S)-2-hydroxybutanoic acid")
    right = Captions("OC(=O)CCCO", ("Primary alcohol", "carboxylic acid"), entry.iupac_name, entry.description, ())
    assert set(score_captions([right], [entry]).values()) == {1, 100}
    scores = score_captions([right, Captions("", ("ketone", "carboxylic acid"), "", "", ())], [entry] * 2)
    assert [scores[key] for key in ("group_f1", "graph", "name_exact", "description_rougeL")] == [75, 50, 50, 50]
    assert scores["name_bleu4"] == 36.8  # every n-gram is right, in half the length: 1/e
