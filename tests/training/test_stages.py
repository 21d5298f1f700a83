import json
from functools import partial
from importlib import import_module

import pytest

from rxnlens.cli.main import main
from rxnlens.cli.train import NETWORKS
from rxnlens.engine.runtime import Runtime


class Trainers:
    """Stands in for every network's training, and is killed on reaching `fatal`."""

    def __init__(self, monkeypatch):
        self.given, self.fatal = {}, None
        for name, (module, _) in NETWORKS.items():
            monkeypatch.setattr(import_module(f"rxnlens.training.{module}"), "train", partial(self._train, name))

    def _train(self, name, settings):
        if name == self.fatal:
            raise KeyboardInterrupt
        self.given[name] = settings


@pytest.fixture
def trainers(monkeypatch):
    return Trainers(monkeypatch)


@pytest.mark.parametrize(("more", "skipped"), [([], 2), (["--workers", "3"], 2), (["--seed", "1"], 0)])
def test_a_killed_rebuild_goes_on_with_the_network_that_it_had_reached(trainers, tmp_path, more, skipped):
    words, trainers.fatal = ["train", "-o", str(tmp_path)], list(NETWORKS)[2]
    assert main(words) == 130
    trainers.given, trainers.fatal = {}, None
    assert main([*words, *more]) == 0
    assert list(trainers.given) == list(NETWORKS)[skipped:]
    assert main(words) == 0
    assert set(trainers.given) == set(NETWORKS)


@pytest.mark.parametrize(("preset", "for_boxes"), [("large", "default"), ("paper", "paper")])
def test_a_network_without_the_preset_keeps_its_usual_size(trainers, tmp_path, preset, for_boxes):
    assert main(["train", "--preset", preset, "-o", str(tmp_path)]) == 0
    assert (trainers.given["structures"].preset, trainers.given["boxes"].preset) == (preset, for_boxes)


@pytest.mark.parametrize("option", ["--layouts", "--boxed"])
def test_a_bad_label_is_named_before_any_network_is_trained(trainers, tmp_path, capsys, option):
    (tmp_path / "a.json").write_text(json.dumps({"images": [{"bboxes": [{"bbox": [1, 2, 3, 4]}]}]}))
    assert main(["train", option, str(tmp_path / "a.json"), "-o", str(tmp_path)]) == 1
    assert "a.json: image 1: Object missing required field `category_id`" in capsys.readouterr().err
    assert not trainers.given


def test_workers_draw_the_pictures(tmp_path):
    assert main(["train", "scale", "--steps", "3", "--workers", "2", "-o", str(tmp_path)]) == 0
    assert Runtime(tmp_path).load("scale").card["steps"] == 3
