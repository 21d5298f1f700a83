import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from molecule_pictures import by_rdkit, by_us

from rxnlens.cli.main import main
from rxnlens.engine.errors import WeightsError
from rxnlens.engine.pipeline import Engine
from rxnlens.engine.resampling import resized
from rxnlens.engine.runtime import SHIPPED_WEIGHTS, Network, Runtime
from rxnlens.engine.structures.reader import StructureReader
from rxnlens.training.loop import Settings, fit


def steps(folder, name):
    return Runtime(folder).load(name).card["steps"]


@pytest.fixture(scope="module")
def rebuilt(tmp_path_factory):
    out = tmp_path_factory.mktemp("weights")
    assert main(["train", "--quick", "-o", str(out)]) == 0
    return out


def test_one_command_rebuilds_every_shipped_file(rebuilt, tmp_path):
    assert {path.name for path in rebuilt.glob("*.onnx")} == {path.name for path in SHIPPED_WEIGHTS.glob("*.onnx")}
    by_rdkit("CCO").save(tmp_path / "ethanol.png")
    assert Engine(Runtime(rebuilt)).extract(tmp_path / "ethanol.png").page_count == 1
    assert Runtime(rebuilt).load("atoms").card["recipe"]["seed"] == 0


def test_weights_of_two_runs_are_not_mixed(rebuilt, tmp_path):
    shutil.copy(rebuilt / "graph.onnx", tmp_path)
    with pytest.raises(WeightsError, match=r"graph\.onnx: was not trained together with"):
        StructureReader(Runtime(tmp_path))


def test_a_run_resumes_from_its_checkpoint(tmp_path):
    for expected in (2, 4):
        assert main(["train", "lines", "--steps", "2", "-o", str(tmp_path)]) == 0
        assert steps(tmp_path, "lines") == expected


def test_training_goes_on_from_the_shipped_weights(tmp_path):
    assert main(["train", "structures", "--steps", "3", "--start", "shipped", "-o", str(tmp_path)]) == 0
    assert steps(tmp_path, "atoms") == steps(None, "atoms") + 3
    assert StructureReader(Runtime(tmp_path)).read(by_us("Oc1ccccc1")).smiles == "Oc1ccccc1"


def test_the_papers_swin_preset_trains_and_runs_at_any_size(tmp_path):
    assert main(["train", "structures", "--steps", "2", "--preset", "paper-tiny", "-o", str(tmp_path)]) == 0
    found, _ = Runtime(tmp_path).load("atoms")(np.zeros((1, 1, 208, 144), np.float32))
    assert found.shape == (52 * 36, 3)


def line_batches(rng):
    while True:
        x = torch.tensor([[rng.uniform(-1, 1)] for _ in range(16)])
        yield {"x": x, "y": 3 * x + 1}


def line_losses(model, batch):
    return {"error": (model(batch["x"]) - batch["y"]).square().mean()}


def test_the_loop_learns(tmp_path):
    model, _ = fit("line", torch.nn.Linear(1, 1), line_batches, line_losses, Settings(tmp_path, steps=600), rate=0.1)
    assert (model.weight.item(), model.bias.item()) == pytest.approx((3, 1), abs=0.1)


def test_an_interrupted_run_keeps_its_last_step(tmp_path):
    def interrupted(rng):
        yield from (batch for batch, _ in zip(line_batches(rng), range(7), strict=False))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit("line", torch.nn.Linear(1, 1), interrupted, line_losses, Settings(tmp_path), rate=0.1)
    assert fit("line", torch.nn.Linear(1, 1), line_batches, line_losses, Settings(tmp_path, steps=1), rate=0.1)[1] == 8


def test_two_processes_train_one_model(tmp_path):
    launch = ["-m", "torch.distributed.run", "--nproc-per-node", "2", "--rdzv-backend", "c10d"]
    launch += ["--rdzv-endpoint", "127.0.0.1:0", "--local-addr", "127.0.0.1"]
    script = Path(__file__).with_name("train_as_one_of_two.py")
    subprocess.run([sys.executable, *launch, script, tmp_path], check=True, timeout=200)
    # Each process is shown only its own slope, 2 or 4.
    assert [float((tmp_path / f"slope{rank}").read_text()) for rank in (0, 1)] == pytest.approx([3, 3], abs=0.2)


@pytest.mark.parametrize(("name", "shape"), [("atoms", (96, 128)), ("lines", (32, 128))])
def test_the_8_bit_copy_answers_as_its_original(name, shape):
    ink = resized(by_us("Oc1ccccc1N"), shape[::-1])[None, None] / np.float32(255)
    copy = Runtime(device="cpu").load(name)
    original = Network(SHIPPED_WEIGHTS / f"{name}.onnx", Runtime(device="cpu"))
    assert copy.path != original.path
    assert copy.card == original.card
    assert np.corrcoef(copy(ink)[0].ravel(), original(ink)[0].ravel())[0, 1] > 0.99


def test_a_folder_with_no_8_bit_copy_is_not_overruled_by_the_shipped_one(tmp_path):
    shutil.copy(SHIPPED_WEIGHTS / "lines.onnx", tmp_path)
    assert Runtime(tmp_path).load("lines").path == tmp_path / "lines.onnx"
