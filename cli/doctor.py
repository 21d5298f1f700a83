"""`rxnlens doctor`: what will run where on this computer, and what to do about the rest."""

import argparse
import platform
import sys
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from typing import TYPE_CHECKING

from rxnlens.cli.options import add_runtime_arguments, runtime_of
from rxnlens.engine.errors import RxnlensError

if TYPE_CHECKING:
    from rxnlens.engine.runtime import Runtime


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_runtime_arguments(parser)


def run(args: argparse.Namespace) -> int:
    """Fails for what is broken, not for what is merely absent."""
    checks: dict[str, Callable[[], str]] = {
        "Networks": lambda: _networks(runtime_of(args)),
        "Reading": lambda: _reading(runtime_of(args)),
        "Window": _window,
        "Your lists": _lists,
        "IUPAC names": _names,
        "ORD export": partial(_extra, "ord", "ord_schema"),
        "Local VLM": partial(_extra, "vlm", "transformers", "torch"),
        "Training": partial(_extra, "train", "ultralytics", "torch"),
    }
    print(f"rxnlens {version('rxnlens')}, Python {platform.python_version()}, {platform.platform()}")
    is_broken = False
    for name, check in checks.items():
        try:
            finding = check()
        except (RxnlensError, ImportError, OSError) as error:
            finding, is_broken = f"BROKEN: {error}", True
        print(f"{name:13}" + finding.replace("\n", "\n" + " " * 13), flush=True)
    return int(is_broken)


def _networks(runtime: "Runtime") -> str:
    import onnxruntime

    from rxnlens.engine import gpu

    if runtime.provider_in_use() == gpu.CUDA:
        return f"on the GPU, with ONNX Runtime {onnxruntime.__version__}"
    reason = "the CPU was asked for" if runtime.device == "cpu" else gpu.why_unused()
    return f"on the CPU, with ONNX Runtime {onnxruntime.__version__}\nnot on a GPU: {reason}"


def _reading(runtime: "Runtime") -> str:
    from rxnlens.desktop import SAMPLE
    from rxnlens.engine.pipeline import Engine

    reactions = sum(len(figure.reactions) for figure in Engine(runtime).extract(SAMPLE).figures)
    if not reactions:
        raise RxnlensError("no reaction was found in the sample scheme")
    return f"works: {reactions} reactions found in the sample scheme"


def _window() -> str:
    from rxnlens.desktop.system import obstacle

    if reason := obstacle():
        return reason
    from PySide6.QtCore import qVersion

    return f"can open, with Qt {qVersion()}"


def _lists() -> str:
    from rxnlens.engine.chemistry.groups import user_groups
    from rxnlens.engine.chemistry.lists import user_folder
    from rxnlens.engine.chemistry.reagents import user_reagents

    (groups, bad_groups), (reagents, bad_reagents) = user_groups(), user_reagents()
    if faults := bad_groups + bad_reagents:
        raise RxnlensError("\n".join(map(str, faults)))
    return f"{len(groups)} abbreviations and {len(reagents)} reagents in {user_folder()}"


def _names() -> str:
    from rxnlens.engine.describe.names import read_back

    if read_back(["ethanol"]):
        return "checked with OPSIN, on Java"
    return "fewer molecules get one: no Java runs here to check them"


def _extra(extra: str, *modules: str) -> str:
    if getattr(sys, "frozen", False):
        return "not in the bundle"
    if not all(map(find_spec, modules)):
        return f'not installed: pip install ".[{extra}]" in the source folder'
    if "torch" not in modules:
        return "installed"
    return f"installed, {_torch_device()}"


def _torch_device() -> str:
    """torch brings a CUDA of its own, so it may have a GPU where ONNX Runtime has none, or the other way round."""
    import torch

    if torch.cuda.is_available():
        return f"on {torch.cuda.get_device_name()}"
    if torch.backends.mps.is_available():
        return "on Apple's GPU for a VLM, and on the CPU for training"
    return "on the CPU: " + ("torch finds no GPU" if torch.version.cuda else "this torch was built without CUDA")
