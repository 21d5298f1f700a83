"""Tiny Qwen-VL models of random weights, built from their configs, through the real commands. Nothing is downloaded."""

import json
import socket

import pytest
from PIL import Image
from rdkit import Chem
from rdkit.Chem import Draw

from rxnlens.cli.main import main
from rxnlens.engine.document import Role
from rxnlens.engine.vlm.answers import read_answer, schema_of
from rxnlens.engine.vlm.asking import AnswerError, Question, SilenceError, open_backend
from rxnlens.engine.vlm.options import Form, Options

transformers = pytest.importorskip("transformers")
torch = pytest.importorskip("torch")
pytest.importorskip("llguidance")

SPECIAL = ["<|im_start|>", "<|im_end|>", "<|vision_start|>", "<|vision_end|>", "<|image_pad|>", "<|video_pad|>"]
PROMPT = "Reactions?"
# Where the molecules stand, and their roles. No arrow is drawn, so the layout parser cannot find these.
FIGURES = {
    "a.png": ([(0, 0), (1, 0)], ([0], [], [1])),
    "b.png": ([(0, 0), (0, 1)], ([1], [], [0])),
    "c.png": ([(0, 0), (1, 0), (1, 1)], ([0, 2], [], [1])),
    "d.png": ([(0, 0), (1, 0), (2, 0)], ([2], [1], [0])),
}


VISION = {
    "Qwen2VL": {"embed_dim": 32, "hidden_size": 64},
    "Qwen2_5_VL": {"hidden_size": 32, "intermediate_size": 32, "out_hidden_size": 64, "fullatt_block_indexes": [0]},
    "Qwen3VL": {"hidden_size": 32, "intermediate_size": 32, "out_hidden_size": 64, "deepstack_visual_indexes": [0]},
}


def build(family, folder):
    """Like Mol-VL's checkpoint, it has no chat template."""
    words = '[{"reactants": [{"structure": 1}, {"structure": 2}], "conditions": [], "products": [{"structure": 3}]}]'
    corpus = [words, PROMPT, "system\nYou are a helpful assistant.\nuser\nassistant"]
    tokenizer = transformers.Qwen2Tokenizer().train_new_from_iterator(corpus, 400, new_special_tokens=SPECIAL)
    ids = dict(zip(SPECIAL, tokenizer.convert_tokens_to_ids(SPECIAL), strict=True))
    video = transformers.Qwen3VLVideoProcessor if family == "Qwen3VL" else transformers.Qwen2VLVideoProcessor
    processor = getattr(transformers, f"{family}Processor")(transformers.Qwen2VLImageProcessor(), tokenizer, video())
    processor.save_pretrained(folder)
    text = {"vocab_size": len(tokenizer) + 5, "hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2}
    text |= {"num_attention_heads": 4, "num_key_value_heads": 2, "bos_token_id": None, "eos_token_id": None}
    text["rope_parameters"] = {"rope_type": "default", "rope_theta": 1000.0, "mrope_section": [2, 3, 3]}
    config = getattr(transformers, f"{family}Config")(
        text_config=text | {"head_dim": 16},
        vision_config=VISION[family] | {"depth": 1, "num_heads": 2, "patch_size": 14},
        image_token_id=ids["<|image_pad|>"],
        video_token_id=ids["<|video_pad|>"],
        vision_start_token_id=ids["<|vision_start|>"],
        vision_end_token_id=ids["<|vision_end|>"],
    )
    torch.manual_seed(0)
    getattr(transformers, f"{family}ForConditionalGeneration")(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(autouse=True)
def no_host_is_asked(monkeypatch):
    asked = []

    def refuse(host, *_, **__):
        asked.append(host)
        raise OSError

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    yield
    assert not asked


@pytest.fixture(scope="module")
def untrained(tmp_path_factory):
    return build("Qwen2_5_VL", tmp_path_factory.mktemp("qwen"))


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    folder, images = tmp_path_factory.mktemp("figures"), []
    molecules = [Draw.MolToImage(Chem.MolFromSmiles(s), (150, 150)) for s in ("Oc1ccccc1", "O=C1CCCCC1", "Cc1ccncc1")]
    for name, (cells, roles) in FIGURES.items():
        picture, boxes = (
            Image.new("RGB", [40 + 220 * (1 + max(axis)) for axis in zip(*cells, strict=True)], "white"),
            [],
        )
        for molecule, (column, row) in zip(molecules, cells, strict=False):
            x0, y0, x1, y1 = molecule.convert("L").point(lambda level: level < 200).getbbox()
            picture.paste(molecule, corner := (50 + 220 * column, 50 + 220 * row))
            boxes.append({"category_id": 1, "bbox": [corner[0] + x0, corner[1] + y0, x1 - x0, y1 - y0]})
        picture.save(folder / name)
        images.append({"file_name": name, "bboxes": boxes, "reactions": [dict(zip(Role, roles, strict=True))]})
    (folder / "truth.json").write_text(json.dumps({"images": images}))
    (folder / "prompt.txt").write_text(PROMPT)
    return folder


def train(*words):
    return main(["train", *map(str, words)])


def test_our_trainer_teaches_it_to_parse_figures_through_extract(untrained, labelled, tmp_path, capsys):
    data = "--annotations", labelled / "truth.json", "--prompt", labelled / "prompt.txt", "--max-pixels", 40_000
    recipe = "--lora", 0, "--steps", 150, "--rate", 4e-3, "--batch", 4, "--micro-batch", 4, "--form", "checkpoint"
    assert train("bivp", "--model", untrained, *data, *recipe, "-o", tmp_path) == 0
    capsys.readouterr()

    def soft_match(*flags):
        assert main(["extract", str(labelled), "-o", str(tmp_path / "out.json"), "-j", "1", *flags]) == 0
        assert main(["bench", str(labelled), "--answers", str(tmp_path / "out.json"), "--json"]) == 0
        printed = capsys.readouterr()
        assert not printed.err
        scores = json.loads(printed.out.splitlines()[-1])
        return scores["soft"], scores["hard"]

    assert soft_match() == (0, 0)
    assert soft_match("--parser", "qwen", "--model", str(tmp_path / "bivp" / "model")) == (100, 100)


def test_lora_changes_only_the_language_model_and_a_run_is_never_mixed_with_another(untrained, tmp_path, capsys):
    from safetensors.torch import load_file

    (tmp_path / "table.tsv").write_text("smiles\tdescription\tiupac_name\nCCO\tAn alcohol.\tethanol\n")
    words = "captions", "--model", untrained, "--table", tmp_path / "table.tsv", "--quick", "-o", tmp_path
    assert train(*words, "--rate", 0.01) == 0
    before, after = (load_file(f"{folder}/model.safetensors") for folder in (untrained, tmp_path / "captions/model"))
    changed = {name for name in before if not torch.allclose(before[name], after[name].float(), atol=1e-3)}
    assert changed
    assert not any("visual" in name for name in changed)
    (tmp_path / "captions/checkpoints/checkpoint-99").mkdir()  # as a kill in the middle of saving leaves it
    assert train(*words, "--rate", 0.01) == 0
    assert train(*words, "--rate", 0.5) == 1
    assert "other data or settings" in capsys.readouterr().err


@pytest.mark.parametrize("family", ["Qwen2VL", "Qwen3VL"])
def test_the_other_qwens_train_and_answer_too(family, tmp_path):
    model = build(family, tmp_path / "base")
    assert train("bros", "--model", model, "--quick", "--max-pixels", 9000, "-o", tmp_path) == 0
    questions = [Question(Image.new("RGB", (side, 56)), "?", {"enum": [[side]]}) for side in (56, 112)]
    assert open_backend(Options(str(tmp_path / "bros" / "model"))).ask(questions) == ["[56]", "[112]"]


@pytest.mark.parametrize("form", Form)
def test_even_random_weights_keep_to_the_schema(untrained, form):
    schema = json.loads(json.dumps(schema_of(form, 2)).replace("400", "2").replace('"maxItems": 16', '"maxItems": 1'))
    schema |= {"minItems": 1, "maxItems": 1}
    questions = [Question(Image.new("RGB", (56 * n, 56), (90 * n, 0, 0)), PROMPT, schema) for n in (1, 2, 3)]
    for reply in open_backend(Options(untrained)).ask(questions):
        assert len(read_answer(reply, 2)) == 1


def test_a_cut_off_a_loop_and_a_time_out_are_told_apart(untrained):
    def reply(schema, **limits):
        return open_backend(Options(untrained, **limits)).ask([Question(Image.new("RGB", (56, 56)), "?", schema)])[0]

    endless = {"type": "array", "items": {"const": "reactants conditions products"}, "minItems": 500}
    assert "cut off at 5 tokens" in str(reply(endless, most_tokens=5))
    assert "repeating" in str(reply(endless))
    assert isinstance(reply(endless, timeout=1e-6), SilenceError)


def test_an_answer_drawn_at_random_follows_its_seed(untrained):
    backend, schema = open_backend(Options(untrained)), {"type": "string", "pattern": "^[a-z]{8}$"}
    first, again, other = (backend.ask([Question(Image.new("RGB", (56, 56)), "?", schema, n)]) for n in (1, 1, 2))
    assert first == again != other


def test_a_batch_that_does_not_fit_is_halved(untrained, monkeypatch):
    backend, generate = open_backend(Options(untrained)), transformers.Qwen2_5_VLForConditionalGeneration.generate

    def cramped(model, **inputs):
        if len(inputs["pixel_values"]) > 40:
            raise torch.OutOfMemoryError
        return generate(model, **inputs)

    monkeypatch.setattr(transformers.Qwen2_5_VLForConditionalGeneration, "generate", cramped)
    replies = backend.ask([Question(Image.new("RGB", (side, side)), "?", {"const": 7}) for side in (56, 56, 280, 56)])
    assert replies[:2] + replies[3:] == ["7"] * 3
    assert isinstance(replies[2], AnswerError)
    assert "memory" in str(replies[2])


def test_a_folder_that_is_no_model_is_refused(labelled, tmp_path, capsys):
    assert main(["describe", str(labelled / "a.png"), "--model", str(tmp_path)]) == 1
    assert "not a vision-language model" in capsys.readouterr().err
