"""Trains DoubleCheck's global reader: `rxnlens train structures --molecules molecules.smi --minutes 120`."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch.nn import functional

from rxnlens.engine.runtime import Runtime
from rxnlens.engine.structures.pairs import ALONG, BOND, GEOMETRY_SIZE
from rxnlens.engine.structures.reader import StructureReader
from rxnlens.engine.structures.vocabulary import VOCABULARY
from rxnlens.training.drawing.molecules import MoleculePool
from rxnlens.training.int8 import write_int8
from rxnlens.training.loop import Batch, Settings, fit
from rxnlens.training.onnx_export import card, export, load_weights
from rxnlens.training.structures.alignment import aligned
from rxnlens.training.structures.crops import batches
from rxnlens.training.structures.encoders import UNet, preset
from rxnlens.training.structures.examples import drawn_examples, mixed, real_example
from rxnlens.training.structures.labelled import Labelled, labelled_pictures
from rxnlens.training.structures.network import ATOM_OUTPUTS, TAPS, GlobalReader
from rxnlens.training.structures.second_look import train_second_look


def _mean(losses: torch.Tensor, counted: torch.Tensor) -> torch.Tensor:
    return losses.sum() / counted.sum().clamp(min=1)


def _naming(logits: torch.Tensor, truth: torch.Tensor, counted: torch.Tensor) -> torch.Tensor:
    return _mean(functional.cross_entropy(logits.float(), truth, reduction="none"), counted)


def losses(model: GlobalReader, batch: Batch) -> dict[str, torch.Tensor]:
    found, features = model.finder(batch["ink"] / 255)
    # Asking for the charge at the sign itself, too, teaches what signs look like long before whose they are.
    taps = {f"atom_{part}": torch.cat((batch[f"atom_{part}"], batch[f"sign_{part}"])) for part in ("cells", "weights")}
    named, bonds, _ = model.namer(features, *((batch | taps)[key] for key in TAPS))
    atoms, signs = named.float().tensor_split([len(batch["classes"])])
    classes, charges, boxes = atoms.split(ATOM_OUTPUTS, 1)
    found = found.float()
    heat = functional.binary_cross_entropy_with_logits(found[:, 0], batch["is_atom"].float(), reduction="none")
    offset = functional.smooth_l1_loss(found[:, 1:], batch["offset"], reduction="none", beta=0.1).sum(1)
    boxed, judged = batch["boxes"][:, 0].isfinite(), batch["charges"] >= 0
    true_boxes = batch["boxes"][boxed] / BOND
    box_error = (boxes[boxed] - true_boxes).abs() / (0.5 + true_boxes).sqrt()
    return {
        "heat": _mean(heat * batch["judged"], batch["is_atom"]),
        "offset": _mean(offset * batch["near"], batch["near"]) * 0.5,
        "class": _naming(classes, batch["classes"], batch["classes"] >= 0),
        "charge": _naming(charges, batch["charges"], judged) * 2,
        "sign": _naming(signs.split(ATOM_OUTPUTS, 1)[1], batch["signs"], judged) * 2,
        "box": _mean(box_error, boxed) * 0.4,
        "bond": _naming(bonds, batch["bonds"], batch["bonds"] > 0),
    }


def write(model: GlobalReader, settings: Settings, steps: int) -> None:
    about = card(settings, steps, VOCABULARY)
    ink = torch.rand(1, 1, 64, 96)
    export(model.finder, {"ink": ink}, {"ink": {2: "height", 3: "width"}}, settings.out / "atoms.onnx", about)
    inputs = {
        "features": model.finder(ink)[1].detach(),
        "atom_cells": torch.randint(99, (5, 4)),
        "atom_weights": torch.rand(5, 4),
        "pair_cells": torch.randint(99, (9, len(ALONG), 4)),
        "pair_weights": torch.rand(9, len(ALONG), 4),
        "geometry": torch.rand(9, GEOMETRY_SIZE),
    }
    export(model.namer, inputs, {key: {0: f"{key}_count"} for key in inputs}, settings.out / "graph.onnx", about)


def train(settings: Settings, own: Sequence[Labelled] = ()) -> None:
    """`own` are real pictures whose atoms are placed, to learn from beside the drawn ones."""
    torch.manual_seed(settings.seed)
    size, pool = preset(settings.preset), MoleculePool(settings.molecules)
    model, steps = GlobalReader(size.global_encoder()), 0
    if settings.start:
        load_weights(model.finder, settings.start / "atoms.onnx")
        steps = load_weights(model.namer, settings.start / "graph.onnx")

    for path in settings.pictures:
        own = [*own, *aligned(labelled_pictures(path), StructureReader(Runtime(settings.start)))]
    real = [real_example(picture) for picture in own]

    def source(rng: random.Random) -> Iterator[Batch]:
        return batches(mixed(drawn_examples(pool, rng), real, rng), rng, size.batch)

    first_stage = settings.share(1 - size.second_stage)
    model, steps = fit("structures", model, source, losses, first_stage, rate=size.rate, trained_steps=steps)
    write(model, settings, steps)
    if isinstance(model.finder.encoder, UNet):  # a transformer's sums do not bear eight bits
        crops = (batch["ink"].numpy() / np.float32(255) for batch in source(random.Random(settings.seed)))
        write_int8(settings.out / "atoms.onnx", (crop[None] for batch in crops for crop in batch), settings)
    train_second_look(model, steps, source, size, replace(settings.share(size.second_stage), cooling=0.7))
