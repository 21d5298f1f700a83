"""Trains the network that guesses a picture's bond length: `rxnlens train scale --minutes 5`."""

import math
import random
from collections.abc import Iterator

import numpy as np
import torch
from torch import nn

from rxnlens.engine.resampling import scaled, window
from rxnlens.engine.structures.scale import LONGEST, SHORTEST
from rxnlens.training.drawing.molecules import MoleculePool
from rxnlens.training.drawing.wear import worn
from rxnlens.training.layers import Residual, convolution
from rxnlens.training.loop import Batch, Settings, fit
from rxnlens.training.onnx_export import card, export, load_weights
from rxnlens.training.structures.crops import Example
from rxnlens.training.structures.examples import drawn_examples

SIDE = 160


class ScaleNetwork(nn.Module):
    """Each place votes for a logarithm of the length, with a weight."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(1, 24, 4, size=8), convolution(24, 32, 2), convolution(32, 32), convolution(32, 48, 2),
            Residual(48), nn.Conv2d(48, 2, 1),
        )  # fmt: skip

    def forward(self, ink: torch.Tensor) -> torch.Tensor:
        votes = self.body(ink).flatten(2).float()
        return (votes[:, 0] * votes[:, 1].softmax(1)).sum(1) + 3


def _thumbnail(example: Example, rng: random.Random) -> tuple[np.ndarray, float]:
    bond = SHORTEST * (LONGEST / SHORTEST) ** rng.random() ** 1.3
    # Large scales are cropped first and small ones shrunk first, whichever leaves fewer pixels to work on.
    first = min(1.0, 1.5 * bond / example.bond)
    side = round(SIDE * first * example.bond / bond)
    focus = rng.choice(example.atoms) * first
    ink = window(scaled(example.ink, first), int(focus.real) - side // 2, int(focus.imag) - side // 2, side, side)
    ink = worn(ink, rng, resolution=1, size=(SIDE, SIDE), scan=first == 1 and rng.random() < 0.3)
    return ink.astype(np.float32) / max(ink.max(), 1), math.log(bond)


def train(settings: Settings) -> None:
    torch.manual_seed(settings.seed)
    model, pool = ScaleNetwork(), MoleculePool(settings.molecules)
    steps = load_weights(model, settings.start / "scale.onnx") if settings.start else 0

    def batches(rng: random.Random) -> Iterator[Batch]:
        examples = drawn_examples(pool, rng)
        while True:
            inks, lengths = zip(*(_thumbnail(next(examples), rng) for _ in range(24)), strict=True)
            yield {"ink": torch.from_numpy(np.stack(inks)[:, None]), "length": torch.tensor(lengths)}

    def losses(model: ScaleNetwork, batch: Batch) -> dict[str, torch.Tensor]:
        return {"length": nn.functional.smooth_l1_loss(model(batch["ink"]), batch["length"], beta=0.05)}

    model, steps = fit("scale", model, batches, losses, settings, rate=4e-3, trained_steps=steps)
    example, axes = {"ink": torch.rand(1, 1, 80, 96)}, {"ink": {2: "height", 3: "width"}}
    export(model, example, axes, settings.out / "scale.onnx", card(settings, steps, []))
