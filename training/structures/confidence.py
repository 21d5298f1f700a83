"""Calibrates a reading's confidence: `rxnlens train confidence --pictures real.tar`, after the other networks.

The finished reader reads pictures whose answers are known, and pictures of no molecule. Two logistic regressions then
turn its evidence into the chance that it is right, and the chance that there is a molecule at all.
"""

import itertools
import random
import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from tqdm import tqdm

from rxnlens.engine.chemistry.build import structure_from_drawing
from rxnlens.engine.runtime import Runtime
from rxnlens.engine.structures.election import EVIDENCE, evidence, ranked
from rxnlens.engine.structures.reader import StructureReader
from rxnlens.training import cluster
from rxnlens.training.drawing.molecules import MoleculePool
from rxnlens.training.drawing.rdkit_pictures import rdkit_depiction
from rxnlens.training.drawing.wear import worn
from rxnlens.training.figures import clutter
from rxnlens.training.figures.composer import Composer
from rxnlens.training.figures.kit import Kit
from rxnlens.training.figures.sheet import Sheet
from rxnlens.training.loop import Settings
from rxnlens.training.metrics.matching import molecule_key
from rxnlens.training.onnx_export import card, export
from rxnlens.training.structures.examples import RDKIT_SHARE, random_depiction
from rxnlens.training.structures.labelled import labelled_pictures


class Case(NamedTuple):
    ink: np.ndarray
    smiles: str  # empty if the picture shows no molecule
    is_exact: bool = True  # public labels often name another salt or stereoisomer than the picture shows

    def is_read_as(self, found: str) -> bool:
        if self.is_exact:
            return molecule_key(found, stereo=True) == molecule_key(self.smiles, stereo=True)
        return len({molecule_key(max(smiles.split("."), key=len)) for smiles in (found, self.smiles)}) == 1


NO_MOLECULE_SHARE = 0.2


def _no_molecule(pool: MoleculePool, rng: random.Random) -> np.ndarray:
    page = Composer(Sheet(576, 576), Kit(pool, rng), rng)
    fill = rng.choice(
        (clutter.plot, clutter.machine, clutter.machine, clutter.flow_chart, clutter.table, clutter.prose)
    )
    fill(page, page.sheet.box)
    return page.sheet.ink


def _drawn(pool: MoleculePool, rng: random.Random) -> Iterator[Case]:
    while True:
        if rng.random() < NO_MOLECULE_SHARE:
            yield Case(_no_molecule(pool, rng), "")
            continue
        if rng.random() < RDKIT_SHARE:
            picture = rdkit_depiction(pool, rng)
            if smiles := structure_from_drawing(picture.drawing).smiles:
                yield Case(picture.ink, smiles)
            continue
        picture = random_depiction(pool, rng)
        truth = structure_from_drawing(picture.drawing)
        # The renderer makes up labels and charges; only drawings that a chemist could have meant are of use here.
        if truth.smiles and not truth.problems and "." not in truth.smiles:
            resolution = min(1.0, rng.uniform(18, 70) / picture.style.bond)
            size = round(picture.ink.shape[1] * resolution), round(picture.ink.shape[0] * resolution)
            scan = resolution > 0.65 and rng.random() < 0.4
            yield Case(worn(picture.ink, rng, resolution=resolution, size=size, scan=scan), truth.smiles)


def _cases(settings: Settings) -> Iterator[Case]:
    """Drawn and real pictures in turn."""
    sources = [_drawn(MoleculePool(settings.molecules), random.Random(f"confidence/{settings.seed}"))]
    sources += [(Case(each.ink, each.smiles, False) for each in labelled_pictures(path)) for path in settings.pictures]
    for source in itertools.cycle([*sources, sources[0]]):
        yield from itertools.islice(source, 1)


def _fitted(features: torch.Tensor, answers: torch.Tensor) -> nn.Module:
    """`answers` has a column for each regression, with NaN where a case says nothing about it."""
    model = nn.Linear(len(EVIDENCE), 2)
    known, spread = answers.isfinite(), features.std(0, correction=0)
    optimiser = torch.optim.LBFGS(model.parameters(), max_iter=500, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        misfit = nn.functional.binary_cross_entropy_with_logits(model(features)[known], answers[known], reduction="sum")
        total = misfit + (model.weight * (spread + 0.1)).square().sum() + 0.01 * model.bias.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    return nn.Sequential(model, nn.Sigmoid())


def train(settings: Settings) -> None:
    if cluster.rank():
        return
    torch.manual_seed(settings.seed)
    settings.out.mkdir(parents=True, exist_ok=True)
    reader, deadline = StructureReader(Runtime(settings.out)), time.monotonic() + 60 * settings.minutes
    cases = itertools.takewhile(lambda _: bool(settings.steps) or time.monotonic() < deadline, _cases(settings))
    # One row that says nothing, so that even a reader too poor to find any molecule gets its file.
    features, answers = [np.zeros(len(EVIDENCE), np.float32)], [(np.nan, np.nan)]
    for case in tqdm(itertools.islice(cases, settings.steps), "confidence", settings.steps, mininterval=10):
        readings = reader.readings(case.ink)
        if readings and (found := ranked(readings)[0].structure.smiles):
            features.append(evidence(readings))
            answers.append((case.is_read_as(found), True) if case.smiles else (np.nan, False))
    model = _fitted(torch.from_numpy(np.stack(features)), torch.tensor(answers, dtype=torch.float32))
    example, about = {"evidence": torch.rand(1, len(EVIDENCE))}, card(settings, len(answers) - 1, EVIDENCE)
    export(model, example, {}, settings.out / "confidence.onnx", about)
