"""Trains MolYOLO: `rxnlens train boxes --molecules molecules.smi --layouts layouts.json --minutes 90`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

import numpy as np
import torch
from torchvision.ops import box_convert

from rxnlens.engine.boxes.vocabulary import VOCABULARY
from rxnlens.engine.errors import RxnlensError
from rxnlens.training.datasets.boxed import Boxed
from rxnlens.training.datasets.crops import real_figures, with_real
from rxnlens.training.drawing.molecules import MoleculePool
from rxnlens.training.figures.network import MolYolo
from rxnlens.training.figures.real_layouts import read_layouts
from rxnlens.training.figures.samples import Sample, samples
from rxnlens.training.loop import Batch, Optimiser, Settings, fit
from rxnlens.training.onnx_export import card, export, load_weights


@dataclass(frozen=True)
class Preset:
    architecture: str
    side: int  # of a training picture, in pixels
    batch: int
    rate: float
    optimiser: Optimiser | None = None


def _published_sgd(model: torch.nn.Module) -> torch.optim.SGD:
    """As ultralytics sets it up: Nesterov's momentum, and no decay of biases or normalisation."""
    trained = [each for each in model.parameters() if each.requires_grad]
    weights, rest = [each for each in trained if each.ndim > 1], [each for each in trained if each.ndim == 1]
    return torch.optim.SGD([{"params": weights, "weight_decay": 5e-4}, {"params": rest}], momentum=0.937, nesterov=True)


PRESETS = {"default": Preset("slim", 288, 8, 2e-3), "paper": Preset("yolov10m", 1024, 16, 0.01, _published_sgd)}


def train(settings: Settings, own: Sequence[Boxed] = ()) -> None:
    if settings.preset not in PRESETS:
        raise RxnlensError(f"no preset {settings.preset!r} for figures: choose from {', '.join(PRESETS)}")
    preset = PRESETS[settings.preset]
    torch.manual_seed(settings.seed)
    model = MolYolo(preset.architecture)
    steps = load_weights(model, settings.start / "boxes.onnx") if settings.start else 0
    pool = MoleculePool(settings.molecules)
    layouts = read_layouts(settings.layouts) if settings.layouts else []
    real = real_figures(settings, own)

    def batches(rng: Random) -> Iterator[Batch]:
        stream = with_real(samples(pool, layouts, preset.side, rng), real, preset.side, rng)
        while True:
            yield _batch(list(islice(stream, preset.batch)))

    model, steps = fit(
        "figures", model, batches, MolYolo.losses, settings,
        rate=preset.rate, trained_steps=steps, optimiser=preset.optimiser,
    )  # fmt: skip
    write(model, settings, steps)


def write(model: MolYolo, settings: Settings, steps: int) -> None:
    example, axes = {"ink": torch.rand(1, 1, 96, 160)}, {"ink": {2: "height", 3: "width"}}
    export(model, example, axes, settings.out / "boxes.onnx", card(settings, steps, VOCABULARY))


def _batch(drawn: list[Sample]) -> Batch:
    fields = ("ink", "marks", "areas", "flow", "scale")
    batch = {name: torch.from_numpy(np.stack([getattr(sample, name) for sample in drawn])) for name in fields}
    boxes = torch.from_numpy(np.concatenate([sample.molecules for sample in drawn])).float()
    return batch | {
        "ink": batch["ink"][:, None] / 255,
        "scale": batch["scale"].float(),
        # These three are named as ultralytics' loss wants them.
        "bboxes": box_convert(boxes, "xyxy", "cxcywh"),
        "cls": torch.zeros(len(boxes)),
        "batch_idx": torch.tensor([n for n, sample in enumerate(drawn) for _ in sample.molecules], dtype=torch.float32),
    }
