"""The folder of a fine-tuning run. What an earlier run left is used again, but never mixed with other settings."""

import json
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from rxnlens.engine.errors import RxnlensError
from rxnlens.engine.pipeline import Engine
from rxnlens.engine.vlm.prompts import Manner
from rxnlens.training.drawing.molecules import MoleculePool
from rxnlens.training.metrics.sets import load_schemes
from rxnlens.training.vlm.examples import INDEX, Example, Lesson, read_examples, write_examples
from rxnlens.training.vlm.figure_lessons import figure_lessons
from rxnlens.training.vlm.molecule_lessons import molecule_lessons, read_table
from rxnlens.training.vlm.recipes import QUICK, SCHEMES
from rxnlens.training.vlm.schemes import write_schemes


@dataclass(frozen=True)
class Sources:
    """What the examples are made from: a table for captions, and labelled or else drawn schemes for the rest."""

    table: Path | None
    annotations: Path | None
    images: Path | None
    molecules: Path | None
    count: int | None
    quick: bool
    seed: int

    def stamp(self) -> dict[str, Any]:
        files = {"annotations": self.annotations, "table": self.table, "molecules": self.molecules}
        dated = {name: [str(path), path.exists() and path.stat().st_mtime_ns] for name, path in files.items() if path}
        return dated | {"images": str(self.images), "count": self.count, "quick": self.quick, "seed": self.seed}


def examples_for(out: Path, sources: Sources, manner: Manner | None) -> list[Example]:
    """`manner` is None for captions."""
    settings = (asdict(manner) if manner else {}) | sources.stamp()
    out.mkdir(parents=True, exist_ok=True)
    with FileLock(out / ".lock"):  # under torchrun, the first process builds the examples and the others wait
        if (out / INDEX).exists():
            require_same(out, settings)
        else:
            write_examples(out, _lessons(out, sources, manner))
            (out / "settings.json").write_text(json.dumps(settings))
    return read_examples(out)


def require_same(folder: Path, settings: dict[str, Any]) -> None:
    path = folder / "settings.json"
    is_used = path.exists() and any(other != path for other in folder.iterdir())
    if is_used and json.loads(path.read_bytes()) != settings:
        raise RxnlensError(f"{folder} holds a run with other data or settings: choose another --out, or delete it")
    if not is_used and os.environ.get("RANK", "0") == "0":
        folder.mkdir(exist_ok=True)
        path.write_text(json.dumps(settings))


def _lessons(out: Path, sources: Sources, manner: Manner | None) -> Iterator[Lesson]:
    count = QUICK if sources.quick else sources.count
    if manner is None:
        assert sources.table
        return molecule_lessons(read_table(sources.table)[:count], sources.seed)
    if sources.annotations:
        return figure_lessons(load_schemes(sources.annotations, sources.images).sample(count), manner, Engine())
    drawn = write_schemes(out / "schemes", count or SCHEMES, MoleculePool(sources.molecules), sources.seed)
    return figure_lessons(load_schemes(drawn), manner, None)
