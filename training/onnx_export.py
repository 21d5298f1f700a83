"""Writing a network as ONNX, checking it against torch, and reading its weights back to train on."""

import json
import logging
import warnings
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import nn

from rxnlens.engine.errors import WeightsError
from rxnlens.engine.runtime import Network, Runtime, int8_copy
from rxnlens.training import cluster
from rxnlens.training.loop import Settings


def card(settings: Settings, steps: int, vocabulary: list[str]) -> dict[str, Any]:
    """What a weights file says of itself. Data files are named without their folders, which are private."""

    def named(value: Any) -> Any:
        return [named(v) for v in value] if isinstance(value, tuple) else getattr(value, "name", value)

    recipe = {key: named(value) for key, value in asdict(settings).items() if key not in ("out", "start")}
    return {"recipe": recipe, "steps": steps, "vocabulary": vocabulary}


def export(
    model: nn.Module,
    inputs: dict[str, torch.Tensor],
    axes: dict[str, dict[int, str]],
    path: Path,
    about: dict[str, Any],
) -> None:
    """`inputs` is an example, and `axes` names the dimensions of each input that may vary.

    Nothing is folded, so every parameter stays in the file under its torch name; ONNX Runtime folds as it loads.
    """
    if cluster.rank():
        return
    model = model.eval().to(memory_format=torch.contiguous_format)
    part = path.with_suffix(".part")
    path.parent.mkdir(parents=True, exist_ok=True)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            model,
            tuple(inputs.values()),
            part,
            input_names=list(inputs),
            dynamic_axes=axes,
            do_constant_folding=False,
            opset_version=18,
            dynamo=False,
        )
        expected = model(*inputs.values())
    proto = onnx.load(part, format="protobuf")
    onnx.helper.set_model_props(proto, {"rxnlens": json.dumps(about)})
    onnx.save(proto, part, format="protobuf")
    found = Network(part, Runtime(device="cpu"))(*(tensor.numpy() for tensor in inputs.values()))
    for ours, theirs in zip(expected if isinstance(expected, tuple) else (expected,), found, strict=True):
        if not np.allclose(ours.numpy(), theirs, rtol=1e-3, atol=1e-3 * max(1.0, float(ours.abs().max()))):
            raise WeightsError(f"{path}: ONNX Runtime and torch disagree, so it was not written")
    int8_copy(path).unlink(missing_ok=True)  # it would be run in place of the new weights
    part.replace(path)


def load_weights(model: nn.Module, path: Path) -> int:
    """Fills `model` from a file that `export` wrote from it, and returns how many steps those weights have had."""
    steps = Network(path, Runtime(device="cpu")).card.get("steps", 0)
    graph = onnx.load(path).graph
    stored = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    # The exporter keeps one copy of parameters that are equal.
    stored |= {n.output[0]: stored[n.input[0]] for n in graph.node if n.op_type == "Identity" and n.input[0] in stored}
    own = model.state_dict()
    if not stored or any(name not in own or own[name].shape != value.shape for name, value in stored.items()):
        raise WeightsError(f"{path}: these weights are of another preset")
    model.load_state_dict(stored, strict=False)
    return steps
