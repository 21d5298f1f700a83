"""Trains the line reader: `rxnlens train lines --minutes 45`."""

import random
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import torch
from torch import nn

from rxnlens.engine.text.lines import ALPHABET, FRAME, GAP, HEIGHT, laid_end_to_end
from rxnlens.training.int8 import write_int8
from rxnlens.training.layers import Residual, convolution
from rxnlens.training.lines.examples import lines
from rxnlens.training.loop import Batch, Settings, fit
from rxnlens.training.onnx_export import card, export, load_weights
from rxnlens.training.structures.labelled import Labelled

STRIP = 8192  # pixels of line in a batch
WIDE = 192


class LineNetwork(nn.Module):
    """Convolutions only: a letter and its few neighbours decide it, so that unknown words are spelled as they stand."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(1, 24, 2, size=4),
            convolution(24, 64, 2),
            Residual(64),
            convolution(64, 96, (2, 1)),
            nn.Conv2d(96, WIDE, (HEIGHT // 8, 1), bias=False),
            nn.BatchNorm2d(WIDE),
            nn.ReLU(inplace=True),
            *(Residual(WIDE, (1, 3)) for _ in range(3)),
        )
        self.head = nn.Conv2d(WIDE, 4 // FRAME * len(ALPHABET), 1)

    def forward(self, strip: torch.Tensor) -> torch.Tensor:
        scores = self.head(self.body(strip)).permute(0, 2, 3, 1).reshape(1, -1, len(ALPHABET))
        return scores.float().log_softmax(-1)


def batches(rng: random.Random, own: Sequence[Labelled]) -> Iterator[Batch]:
    source = lines(rng, own)
    pending = next(source)
    while True:
        chosen, width = [], GAP
        while width + pending[0].shape[1] + GAP <= STRIP:
            chosen.append(pending)
            width += pending[0].shape[1] + GAP
            pending = next(source)
        strip, frames = laid_end_to_end([line for line, _ in chosen])
        yield {
            "strip": torch.from_numpy(np.pad(strip, ((0, 0), (0, STRIP - width)))[None, None]),
            "starts": torch.tensor([span.start for span in frames]),
            "frames": torch.tensor([span.stop - span.start for span in frames]),
            "letters": torch.tensor([ALPHABET.index(char) for _, text in chosen for char in text]),
            "lengths": torch.tensor([len(text) for _, text in chosen]),
        }


def losses(model: LineNetwork, batch: Batch) -> dict[str, torch.Tensor]:
    scores = model(batch["strip"])[0]
    letters = batch["letters"].split(batch["lengths"].tolist())
    total = scores.new_zeros(())
    # Short and long lines are scored apart, since each group is padded to its longest.
    for group in batch["frames"].argsort().tensor_split([len(letters) * 3 // 4, len(letters) * 9 // 10]):
        frames = batch["frames"][group]
        rows = batch["starts"][group] + torch.arange(int(frames.max()), device=frames.device)[:, None]
        total = total + nn.functional.ctc_loss(
            nn.functional.embedding(rows.clamp(max=len(scores) - 1), scores),
            torch.cat([letters[index] for index in group.tolist()]),
            frames,
            batch["lengths"][group],
            reduction="sum",
            zero_infinity=True,
        )
    return {"ctc": total / len(batch["letters"])}


def train(settings: Settings, own: Sequence[Labelled] = ()) -> None:
    torch.manual_seed(settings.seed)
    model = LineNetwork()
    steps = load_weights(model, settings.start / "lines.onnx") if settings.start else 0
    model, steps = fit("lines", model, partial(batches, own=own), losses, settings, rate=2e-3, trained_steps=steps)
    example = {"strip": torch.rand(1, 1, HEIGHT, 96)}
    export(model, example, {"strip": {3: "width"}}, settings.out / "lines.onnx", card(settings, steps, ALPHABET))
    strips = (batch["strip"] for batch in batches(random.Random(settings.seed), own))
    write_int8(settings.out / "lines.onnx", (part.numpy() for strip in strips for part in strip.chunk(32, 3)), settings)
