"""Choosing among the readings of one picture, and gathering the evidence for how far to trust the choice."""

import math
import statistics
from dataclasses import dataclass

import numpy as np

from rxnlens.engine.document import Structure
from rxnlens.engine.drawing import Drawing
from rxnlens.engine.structures.coverage import Coverage


@dataclass(frozen=True)
class Reading:
    structure: Structure
    certainty: float  # the product of the networks' own probabilities: uncalibrated
    coverage: Coverage

    @property
    def drawing(self) -> Drawing:
        return self.structure.drawing or Drawing()

    @property
    def weight(self) -> float:
        complete = math.exp(-2 * max(0, self.coverage.missed - 0.1)) * math.sqrt(self.coverage.share)
        sensible = (0.3 if self.structure.problems else 1) * (1 if self.structure.smiles else 0.01)
        return (self.certainty + 0.02) * complete * sensible + 1e-9


def support(readings: list[Reading]) -> dict[str, float]:
    """The summed weight behind each SMILES."""
    totals: dict[str, float] = {}
    for reading in readings:
        totals[reading.structure.smiles] = totals.get(reading.structure.smiles, 0.0) + reading.weight
    return totals


def ranked(readings: list[Reading]) -> list[Reading]:
    """The best reading of each molecule, the best supported first."""
    totals = support(readings)
    best = {reading.structure.smiles: reading for reading in sorted(readings, key=lambda reading: reading.weight)}
    return sorted(best.values(), key=lambda reading: -totals[reading.structure.smiles])


def _log_odds(chance: float) -> float:
    return math.log((chance + 2e-3) / (1 - chance + 2e-3))


EVIDENCE = [
    "certainty", "weakest part", "usual part", "support", "agreement", "missed ink", "share of ink", "problems",
    "size", "uneven bonds", "letters", "generic groups",
]  # fmt: skip


def evidence(readings: list[Reading]) -> np.ndarray:
    """A number for each of `EVIDENCE`, about the winning reading, which must have a SMILES."""
    winner, totals = ranked(readings)[0], support(readings)
    smiles, drawing = winner.structure.smiles, winner.drawing
    parts = [part.confidence for group in (drawing.atoms, drawing.bonds) for part in group]
    letters = sum(bool(atom.box) for atom in drawing.atoms)
    values = (
        _log_odds(winner.certainty),
        _log_odds(min(parts)),
        _log_odds(statistics.fmean(parts)),
        _log_odds(totals[smiles] / sum(totals.values())),
        statistics.fmean(reading.structure.smiles == smiles for reading in readings),
        math.log1p(5 * winner.coverage.missed),
        winner.coverage.share,
        bool(winner.structure.problems),
        math.log(len(drawing.atoms)),
        np.log(np.add(drawing.lengths() or [1], 1e-3)).std(),
        letters / len(drawing.atoms),
        "*" in smiles,
    )
    return np.array(values, np.float32)
