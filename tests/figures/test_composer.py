"""The pictures that MolYOLO learns from agree with their labels."""

import json
from dataclasses import replace
from itertools import islice
from random import Random

import numpy as np
import pytest

from rxnlens.engine.boxes.vocabulary import CELL, Mark
from rxnlens.engine.errors import InputError
from rxnlens.training.drawing.molecules import MoleculePool
from rxnlens.training.figures.real_layouts import read_layouts
from rxnlens.training.figures.samples import samples

SIDE = 288


def test_every_mark_is_drawn_and_molecules_lie_in_their_boxes(tmp_path):
    boxes = [{"bbox": [x, 0, 200, 150], "category_id": category} for x, category in ((0, 1), (230, 2), (460, 1))]
    layout = {"width": 700, "bboxes": boxes, "reactions": [{"reactants": [0], "conditions": [1], "products": [2]}]}
    (tmp_path / "layouts.json").write_text(json.dumps({"images": [layout]}))
    drawn = list(islice(samples(MoleculePool(), read_layouts(tmp_path / "layouts.json"), SIDE, Random(0)), 70))
    assert set(np.unique([sample.marks for sample in drawn])) == {-1, *Mark}
    inside = total = 0
    for sample in drawn:
        boxed = np.zeros_like(sample.marks, bool)
        for x0, y0, x1, y1 in (sample.molecules * SIDE / CELL).astype(int):
            boxed[y0 : y1 + 1, x0 : x1 + 1] = True
        inside += (boxed & (sample.marks == Mark.MOLECULE)).sum()
        total += (sample.marks == Mark.MOLECULE).sum()
    assert inside > 0.97 * total  # the rest is of molecules that are all but cut off


def test_a_wrong_layouts_file_is_named(tmp_path):
    (tmp_path / "layouts.json").write_text("[]")
    with pytest.raises(InputError, match=r"layouts\.json"):
        read_layouts(tmp_path / "layouts.json")


def test_the_papers_preset_trains_with_its_sgd(tmp_path, monkeypatch):
    torch = pytest.importorskip("torch")
    from rxnlens.training.figures import train
    from rxnlens.training.loop import WARM_UP_STEPS, Settings

    monkeypatch.setitem(train.PRESETS, "paper", replace(train.PRESETS["paper"], architecture="slim", side=96, batch=2))
    monkeypatch.setattr(train, "write", lambda *_: None)
    train.train(Settings(tmp_path, steps=1, preset="paper"))
    (saved,) = torch.load(tmp_path / "figures.pt")["optimiser"]
    assert [(each["lr"] * WARM_UP_STEPS, each["momentum"], each["weight_decay"]) for each in saved["param_groups"]] == [
        pytest.approx((0.01, 0.937, decay)) for decay in (5e-4, 0)
    ]
