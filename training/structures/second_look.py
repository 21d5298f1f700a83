"""DoubleCheck's second stage: with the global reader frozen, a local one learns to read unsure atoms again."""

import random
from collections.abc import Iterator

import numpy as np
import torch
from torch import nn

from rxnlens.engine.structures.pairs import STRIDE
from rxnlens.engine.structures.second_look import MASK, SIDE, masked_patches
from rxnlens.engine.structures.vocabulary import VOCABULARY
from rxnlens.training.loop import Batch, Batches, Settings, fit
from rxnlens.training.onnx_export import card, export, load_weights
from rxnlens.training.structures.crops import CELLS
from rxnlens.training.structures.encoders import Preset, Swin, UNet
from rxnlens.training.structures.network import ATOM_OUTPUTS, HIDDEN, TAPS, GlobalReader

LOOKED_AT = 64  # the atoms in each batch that the global reader is least sure of
BLURRED_SHARE = 0.08


class LocalReader(nn.Module):
    def __init__(self, encoder: UNet | Swin, classifier: nn.Linear) -> None:
        super().__init__()
        self.encoder = encoder
        self.align = nn.Sequential(nn.Linear(4 * encoder.channels, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, HIDDEN))
        self.gate = nn.Sequential(nn.Linear(2 * HIDDEN, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, HIDDEN), nn.Sigmoid())
        self.classifier = nn.Linear(HIDDEN, sum(ATOM_OUTPUTS))
        # It starts as the first reading, unchanged.
        self.classifier.load_state_dict(classifier.state_dict())
        nn.init.zeros_(self.align[-1].weight)

    def forward(self, patches: torch.Tensor, first: torch.Tensor) -> torch.Tensor:
        middle = slice(SIDE // STRIDE // 2 - 1, SIDE // STRIDE // 2 + 1)
        local = self.align(self.encoder(patches)[:, :, middle, middle].flatten(1))
        return self.classifier(first + self.gate(torch.cat((first, local), 1)) * local)[:, : sum(ATOM_OUTPUTS[:2])]


def _with_patches(batch: Batch, noise: np.random.Generator) -> Batch:
    """Makes some atoms ambiguous under a Gaussian patch of noise, and cuts every atom's masked surroundings."""
    ink, cells = batch["ink"].numpy()[:, 0], batch["atom_cells"].numpy()
    slots, atoms = cells[:, 0] // len(CELLS), (CELLS[cells % len(CELLS)] * batch["atom_weights"].numpy()).sum(1)
    padded = np.pad(ink, ((0, 0), (SIDE, SIDE), (SIDE, SIDE)))
    for index in np.flatnonzero(noise.random(len(atoms)) < BLURRED_SHARE):
        left, top = int(atoms[index].real) + SIDE // 2, int(atoms[index].imag) + SIDE // 2
        spot = padded[slots[index], top : top + SIDE, left : left + SIDE]
        spot[:] = (spot + noise.normal(0, noise.uniform(20, 90), MASK.shape) * MASK**5).clip(0, 255)
    ink[:] = padded[:, SIDE:-SIDE, SIDE:-SIDE]
    patches = [masked_patches(padded[slot], atoms[slots == slot] + SIDE * (1 + 1j)) for slot in range(len(ink))]
    return batch | {"patches": torch.from_numpy(np.concatenate(patches))}


def train_second_look(first: GlobalReader, first_steps: int, crops: Batches, size: Preset, settings: Settings) -> None:
    model = LocalReader(size.local_encoder(), first.namer.atom_out)
    steps = load_weights(model, settings.start / "second_look.onnx") if settings.start else 0

    def batches(rng: random.Random) -> Iterator[Batch]:
        noise = np.random.default_rng(rng.getrandbits(64))
        return (_with_patches(batch, noise) for batch in crops(rng))

    def losses(model: LocalReader, batch: Batch) -> dict[str, torch.Tensor]:
        with torch.no_grad():
            first.to(batch["ink"].device, memory_format=torch.channels_last)
            named, _, features = first.namer(first.finder(batch["ink"] / 255)[1], *(batch[key] for key in TAPS))
            classes, charges, _ = named.float().split(ATOM_OUTPUTS, 1)
            sureness = classes.softmax(1).amax(1) * charges.softmax(1).amax(1) + (batch["charges"] < 0)
            unsure = sureness.argsort()[:LOOKED_AT]
            before = sum(map(nn.functional.cross_entropy, (classes[unsure], charges[unsure]), _truth(batch, unsure)))
        again = model(batch["patches"][unsure], features[unsure]).float().split(ATOM_OUTPUTS[:2], 1)
        # Less the first reading's loss, a constant, so that the progress bar shows the gain.
        return {"change": sum(map(nn.functional.cross_entropy, again, _truth(batch, unsure))) - before}

    model, steps = fit("second_look", model, batches, losses, settings, rate=size.rate / 2, trained_steps=steps)
    inputs = {"patches": torch.rand(3, 1, SIDE, SIDE), "first": torch.rand(3, HIDDEN)}
    about = card(settings, steps, VOCABULARY) | {"first_steps": first_steps}
    export(model, inputs, {key: {0: "atoms"} for key in inputs}, settings.out / "second_look.onnx", about)


def _truth(batch: Batch, atoms: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    return batch["classes"][atoms], batch["charges"][atoms]
