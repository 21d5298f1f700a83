"""Does a short LoRA run help a small real model? Scores SmolVLM on unseen drawn schemes, before and after.

    python benchmarks/vlm_lora.py runs/smol blind before train after serve
    python benchmarks/vlm_lora.py runs/smol ask --server http://localhost:8080/v1

Each scheme has one arrow. The model gets the true boxes, and nothing falls back on the layout parser, so the figures
are the model's alone. `blind` always answers "1 gives 2", which is what can be had without looking. `serve` puts the
trained model behind `transformers serve` on loopback, and needs transformers' `serving` extra. `ask` uses a server
that you have started. It all needs jsonschema.
"""

import argparse
import json
import os
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path
from random import Random

import jsonschema
import torch

from rxnlens.cli.vlm_options import fetch
from rxnlens.engine.geometry import Box
from rxnlens.engine.pages.source import open_source
from rxnlens.engine.vlm import hub
from rxnlens.engine.vlm.asking import Backend, Question, Reply, open_backend
from rxnlens.engine.vlm.options import Form, Options
from rxnlens.engine.vlm.parser import VlmParser
from rxnlens.engine.vlm.prompts import Manner
from rxnlens.training.drawing.molecules import MoleculePool
from rxnlens.training.metrics.schemes import score_schemes
from rxnlens.training.metrics.sets import load_schemes
from rxnlens.training.vlm.examples import read_examples, write_examples
from rxnlens.training.vlm.figure_lessons import figure_lessons
from rxnlens.training.vlm.recipes import Recipe
from rxnlens.training.vlm.schemes import Link, write_schemes
from rxnlens.training.vlm.tuning import fine_tune

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
# A trained model needs no instructions, and ours would double the tokens of an example.
TAUGHT = Manner(Form.CHECKPOINT, "List the reactions.")
USUAL = Options(form=Form.CHECKPOINT, batch=10, most_tokens=200, threads=1, timeout=1200)
SERVED = replace(USUAL, batch=1, most_tokens=400)


class Blind:
    name = "blind"

    def ask(self, questions: Sequence[Question]) -> list[Reply]:
        return ['[{"reactants": [{"structure": 1}], "conditions": [], "products": [{"structure": 2}]}]'] * len(
            questions
        )


class Tallying:
    """Passes questions on, and counts the answers that keep to their schema."""

    def __init__(self, backend: Backend) -> None:
        self.name, self._backend = backend.name, backend
        self.counts = {"valid_at_once": 0, "valid_on_retry": 0}

    def ask(self, questions: Sequence[Question]) -> list[Reply]:
        replies = self._backend.ask(questions)
        for question, reply in zip(questions, replies, strict=True):
            try:
                jsonschema.validate(json.loads(str(reply)), question.schema)
            except (ValueError, jsonschema.ValidationError):
                print("not valid:", repr(str(reply)[:300]), file=sys.stderr)
            else:
                self.counts["valid_at_once" if question.seed is None else "valid_on_retry"] += 1
        return replies


def one_arrow(_: Random) -> list[Link]:
    return [((0, 0), (0, 1))]


def one_tile_model(out: Path) -> str:
    """SmolVLM, set to see a picture as one tile of 512 px in place of up to 17: a CPU can afford no more."""
    if not (folder := out / "base").exists():
        fetch(MODEL, agreed=True)
        folder.mkdir(parents=True)
        for file in Path(str(hub.folder_of(MODEL))).iterdir():
            if file.name == "preprocessor_config.json":
                settings = json.loads(file.read_bytes()) | {"do_image_splitting": False}
                (folder / file.name).write_text(json.dumps(settings))
            else:
                (folder / file.name).symlink_to(file.resolve())
    return str(folder)


def score(out: Path, count: int, options: Options, backend: Backend | None = None) -> dict:
    labelled = load_schemes(write_schemes(out / "unseen", count, MoleculePool(), seed=1, layouts=[one_arrow]))
    tallying = Tallying(backend or open_backend(options))
    with ExitStack() as stack:
        sources = [stack.enter_context(open_source(file)) for file in labelled.files]
        figures = [
            (source, replace(figure, box=Box(0, 0, *source.page_size(1)), reactions=()))
            for source, figure in zip(sources, labelled.labels.values(), strict=True)
        ]
        results = VlmParser(options, backend=tallying).parse(figures)
    answers = {name: [result.figure] for name, result in zip(labelled.labels, results, strict=True)}
    scores = score_schemes(answers, labelled.labels)
    failures = [result.failure for result in results if result.failure]
    return {"schemes": count, **tallying.counts, "soft": scores["soft"], "hybrid": scores["hybrid"], "failed": failures}


def train(out: Path, steps: int) -> dict:
    drawn = write_schemes(out / "seen", steps, MoleculePool(), seed=0, layouts=[one_arrow])
    write_examples(out, figure_lessons(load_schemes(drawn), TAUGHT, None))
    torch.set_num_threads(1)
    fine_tune(read_examples(out), Recipe(one_tile_model(out), rate=5e-4, batch=1, epochs=1), out, asdict(TAUGHT), 0)
    return {"steps": steps}


def served(out: Path, count: int) -> dict:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    model = str(out.resolve() / "model")
    command = [Path(sys.executable).with_name("transformers"), "serve", model, "--host=127.0.0.1", f"--port={port}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            for line in server.stdout or ():
                print(line, end="", file=sys.stderr)
                if "running on" in line:
                    break
            return score(out, count, replace(SERVED, model=model, server=f"http://127.0.0.1:{port}/v1"))
        finally:
            server.terminate()


def main() -> None:
    stages = {
        "blind": lambda: score(args.out, args.count, USUAL, Blind()),
        "before": lambda: score(args.out, args.count, replace(USUAL, model=one_tile_model(args.out))),
        "train": lambda: train(args.out, args.steps),
        "after": lambda: score(args.out, args.count, replace(USUAL, model=str(args.out / "model"))),
        "serve": lambda: served(args.out, args.served),
        "ask": lambda: score(args.out, args.served, replace(SERVED, model=args.model, server=args.server)),
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("stages", nargs="+", choices=stages)
    parser.add_argument("--steps", type=int, default=250, help="of one scheme each")
    parser.add_argument("--count", type=int, default=40, help="unseen schemes")
    parser.add_argument("--served", type=int, default=12, help="how many of them go through a server")
    parser.add_argument("--server", default="http://localhost:8080/v1", help="for `ask`")
    parser.add_argument("--model", default="", help="for `ask`: its name on that server")
    args = parser.parse_args()
    for stage in args.stages:
        began = sum(os.times()[:4])
        print(stage, json.dumps(stages[stage]() | {"cpu_seconds": round(sum(os.times()[:4]) - began)}), flush=True)


if __name__ == "__main__":
    main()
