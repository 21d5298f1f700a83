"""Trains the network that judges the roles: `rxnlens train roles --layouts layouts.json --minutes 5`."""

from collections.abc import Iterator, Sequence
from itertools import count
from random import Random

import numpy as np
import torch
from torch import nn
from torch.nn.utils import parameters_to_vector

from rxnlens.engine.document import ArrowKind, Figure, Reaction, Role
from rxnlens.engine.reactions.evidence import ANSWERS, EVIDENCE, Case, cases
from rxnlens.engine.reactions.judge import USUAL_ODDS
from rxnlens.engine.reactions.rules import read_steps
from rxnlens.engine.reactions.scene import Scene
from rxnlens.training.figures.real_layouts import read_layouts
from rxnlens.training.loop import Batch, Settings, fit
from rxnlens.training.onnx_export import card, export, load_weights
from rxnlens.training.roles.schemes import filled, invented

_WIDTH = 64
_BATCH = 384
_OWN_SHARE = 0.5  # of a batch, where there are reviewed figures
_RESTRAINT = 0.002
_MOST_KEPT = 500_000  # pairs


class RoleNetwork(nn.Module):
    """From the evidence on a step and an item to the chance of each of `ANSWERS`."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(len(EVIDENCE), _WIDTH), nn.SiLU(), nn.Dropout(0.15),
            nn.Linear(_WIDTH, _WIDTH), nn.SiLU(), nn.Dropout(0.15), nn.Linear(_WIDTH, len(ANSWERS)),
        )  # fmt: skip

    def forward(self, evidence: torch.Tensor) -> torch.Tensor:
        return self.layers(evidence).softmax(1)


def lessons(figure: Figure) -> np.ndarray:
    """A row of evidence for each item near each step that has a true reaction, with the answer in its last column."""
    rows = [np.empty((0, len(EVIDENCE) + 1), np.float32)]
    for case in cases(read_steps(Scene(figure), figure)):
        if truths := [reaction for reaction in figure.reactions if _draws(case, reaction)]:
            rows.append(np.column_stack((case.evidence, np.array(_answers(case, truths), np.float32))))
    return np.concatenate(rows)


def _draws(case: Case, reaction: Reaction) -> bool:
    if reaction.arrow:
        return {reaction.arrow.path[n] for n in (0, -1)} == {case.step.arrow.path[n] for n in (0, -1)}
    guessed = dict(zip((item.id for item in case.items), (ANSWERS[n] for n in case.guesses), strict=True))
    return all(any(guessed.get(n) is role for n in reaction.ids(role)) for role in (Role.REACTANT, Role.PRODUCT))


def _answers(case: Case, truths: list[Reaction]) -> list[int]:
    """By the arrow as it is drawn, which for a retrosynthesis and the way back of an equilibrium is the other way."""
    answers: dict[int, int] = {}
    for truth in truths:
        arrow = truth.arrow or case.step.arrow
        is_reversed = (arrow.kind is ArrowKind.RETROSYNTHESIS) != (arrow.path[0] != case.step.arrow.path[0])
        for n, role in enumerate(list(Role)[:: -1 if is_reversed else 1]):
            answers |= dict.fromkeys(truth.ids(role), n)
    return [answers.get(item.id, len(Role)) for item in case.items]


def _margins(rows: np.ndarray) -> np.ndarray:
    """The judge favours the rules' guess, so a person's correction must be learned clearly enough to overrule it."""
    guessed = rows[:, [EVIDENCE.index(f"{role}: is guessed") for role in Role]]
    return np.log(USUAL_ODDS) * np.column_stack((guessed, 1 - guessed.max(axis=1)))


def train(settings: Settings, own: Sequence[Figure] = ()) -> None:
    """`own` are upright figures with their true reactions."""
    torch.manual_seed(settings.seed)
    model = RoleNetwork()
    steps = load_weights(model, settings.start / "roles.onnx") if settings.start else 0
    before = parameters_to_vector(model.parameters()).detach()
    layouts = read_layouts(settings.layouts) if settings.layouts else []
    reviewed = np.concatenate([lessons(figure) for figure in own] or [np.empty(0)])

    def batches(rng: Random) -> Iterator[Batch]:
        # Making a figure takes far longer than a step, so each is kept and learned from many times.
        kept, made = np.empty((_MOST_KEPT, len(EVIDENCE) + 1), np.float32), 0
        picker = np.random.default_rng(rng.getrandbits(32))
        for step in count():
            while made < _BATCH * (1 + step / (50 if own else 14)):
                rows = lessons(filled(rng.choice(layouts) if layouts else invented(rng), rng))
                kept[np.arange(made, made + len(rows)) % _MOST_KEPT] = rows
                made += len(rows)
            rows = kept[picker.integers(min(made, _MOST_KEPT), size=_BATCH)]
            margins, count_own = np.zeros((_BATCH, len(ANSWERS)), np.float32), round(_BATCH * _OWN_SHARE)
            if len(reviewed):
                rows[:count_own] = picker.choice(reviewed, count_own)
                margins[:count_own] = _margins(rows[:count_own])
            arrays = {"evidence": rows[:, :-1], "answers": rows[:, -1].astype(np.int64), "margins": margins}
            yield {name: torch.from_numpy(array) for name, array in arrays.items()}

    def losses(model: RoleNetwork, batch: Batch) -> dict[str, torch.Tensor]:
        scores = model.layers(batch["evidence"]).float() + batch["margins"]
        terms = {"roles": nn.functional.cross_entropy(scores, batch["answers"])}
        if own:  # a few reactions and invented rows must not undo what a thousand real layouts taught
            drift = parameters_to_vector(model.parameters()) - before.to(batch["evidence"].device)
            terms["drift"] = _RESTRAINT * drift.square().sum()
        return terms

    model, steps = fit("roles", model, batches, losses, settings, rate=4e-3, trained_steps=steps)
    example, axes = {"evidence": torch.rand(3, len(EVIDENCE))}, {"evidence": {0: "items"}}
    export(model, example, axes, settings.out / "roles.onnx", card(settings, steps, EVIDENCE))
