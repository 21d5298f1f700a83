"""Training several networks in turn, so that a run that was stopped goes on with the one that it had reached."""

import json
from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module

from rxnlens.export.atomic import replacing
from rxnlens.training import cluster
from rxnlens.training.datasets.boxed import boxed_pictures
from rxnlens.training.datasets.rxnscribe import read_schemes
from rxnlens.training.loop import Settings

UNFINISHED = "unfinished.json"


def train_in_turn(networks: Mapping[str, tuple[str, float]], settings: Settings) -> None:
    """`networks` gives each one's module under `rxnlens.training`, and its share of the time."""
    _check_labels(settings)
    note, asked = settings.out / UNFINISHED, repr((list(networks), replace(settings, workers=0, threads=1)))
    done = json.loads(note.read_bytes()).get(asked, []) if note.exists() else []
    whole = sum(share for _, share in networks.values())
    for name, (module, share) in networks.items():
        if name in done:
            continue
        trainer, own = (
            import_module(f"rxnlens.training.{module}"),
            replace(settings, minutes=settings.minutes * share / whole),
        )
        # A preset that only the structure network has leaves the others at their usual size.
        if "structures" in networks and settings.preset not in getattr(trainer, "PRESETS", [settings.preset]):
            own = replace(own, preset="default")
        trainer.train(own)
        done.append(name)
        if not cluster.rank():
            with replacing(note) as draft:
                draft.write_text(json.dumps({asked: done}), encoding="utf-8")
    if not cluster.rank():
        note.unlink()


def _check_labels(settings: Settings) -> None:
    """Now, and not after hours, when the network that needs them has its turn."""
    for path in settings.boxed:
        boxed_pictures(path)
    if settings.layouts:
        read_schemes(settings.layouts)
