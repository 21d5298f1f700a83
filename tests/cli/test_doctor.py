from pathlib import Path

import onnxruntime
import pytest

from rxnlens.cli import doctor
from rxnlens.cli.main import main
from rxnlens.engine import gpu
from rxnlens.engine.errors import RxnlensError
from rxnlens.engine.runtime import CPU, CUDA, Runtime


@pytest.fixture(autouse=True)
def plain_computer(tmp_path, monkeypatch):
    monkeypatch.setenv("RXNLENS_LISTS", str(tmp_path))
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr(gpu, "driver", lambda: None)
    monkeypatch.setattr(doctor, "find_spec", lambda _: None)


def install(monkeypatch, *providers):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: providers)
    monkeypatch.setattr(onnxruntime, "cuda_version", "13.0", raising=False)


def test_a_sound_install_without_gpu_or_extras_is_no_failure(capsys):
    assert main(["doctor"]) == 0
    report = capsys.readouterr().out
    assert all(words in report for words in ("no NVIDIA driver", "3 reactions", 'pip install ".[ord]"'))


def test_what_is_broken_is_named_and_the_rest_is_still_checked(tmp_path, capsys):
    (tmp_path / "boxes.onnx").write_text("not a network")
    assert main(["doctor", "--weights", str(tmp_path)]) == 1
    report = capsys.readouterr().out
    assert f"BROKEN: {tmp_path / 'boxes.onnx'}" in report
    assert "Training" in report


@pytest.mark.parametrize(
    ("driver", "providers", "packages", "cause"),
    [
        (gpu.Driver(13, 100), [CUDA, CPU], [], "finds no GPU"),
        (gpu.Driver(13, 803), [CUDA, CPU], [], "error 803"),
        (gpu.Driver(13, 0), [CPU], [], "has no CUDA; run: pip"),
        (gpu.Driver(13, 0), [CPU], ["onnxruntime-gpu"], "overwritten"),
        (gpu.Driver(12, 0), [CUDA, CPU], [], "update the driver"),
        (gpu.Driver(13, 0), [CUDA, CPU], [], "libraries are missing"),
    ],
)
def test_each_obstacle_to_the_gpu_has_its_own_advice(monkeypatch, driver, providers, packages, cause):
    install(monkeypatch, *providers)
    monkeypatch.setattr(gpu, "driver", lambda: driver)
    monkeypatch.setattr(gpu, "distributions", lambda name: packages)
    assert cause in gpu.why_unused()


def test_without_a_driver_cuda_is_not_tried_and_is_refused_if_asked_for(monkeypatch):
    install(monkeypatch, CUDA, CPU)
    assert Runtime().providers() == [CPU]
    with pytest.raises(RxnlensError, match="no NVIDIA driver"):
        Runtime(device="cuda").load("scale")


def test_the_manual_gives_the_same_command():
    assert gpu.INSTALL in (Path(__file__).parents[2] / "docs/install.md").read_text(encoding="utf-8")
