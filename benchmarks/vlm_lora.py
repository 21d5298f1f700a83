"""Does a short LoRA run help a small real model? Scores SmolVLM on unseen drawn schemes, before and after.

    python benchmarks/vlm_lora.py runs/smol before train after serve

The model gets the true boxes, and nothing falls back on the layout parser, so the figures are the model's alone.
`serve` puts the trained model behind `transformers serve` on loopback, and needs transformers' `serving` extra.
"""

import argparse
import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from rxnlens.cli.main import main as rxnlens
from rxnlens.cli.vlm_options import fetch
from rxnlens.engine.geometry import Box
from rxnlens.engine.pages.source import open_source
from rxnlens.engine.vlm import hub
from rxnlens.engine.vlm.options import Form, Options
from rxnlens.engine.vlm.parser import VlmParser
from rxnlens.training.drawing.molecules import MoleculePool
from rxnlens.training.metrics.schemes import score_schemes
from rxnlens.training.metrics.sets import load_schemes
from rxnlens.training.vlm.schemes import write_schemes

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"


def one_tile_model(folder: Path) -> Path:
    """SmolVLM, set to see a picture as one tile of 512 px in place of up to 17: a CPU can afford no more."""
    if not folder.exists():
        fetch(MODEL, agreed=True)
        folder.mkdir(parents=True)
        for file in Path(str(hub.folder_of(MODEL))).iterdir():
            if file.name == "preprocessor_config.json":
                (folder / file.name).write_text(
                    json.dumps(json.loads(file.read_bytes()) | {"do_image_splitting": False})
                )
            else:
                (folder / file.name).symlink_to(file.resolve())
    return folder


def score(out: Path, count: int, options: Options) -> dict:
    truth = out / f"unseen-{count}" / "truth.json"
    if not truth.exists():
        write_schemes(truth.parent, count, MoleculePool(), seed=1, layouts=("line",))
    labelled = load_schemes(truth)
    options = replace(options, form=Form.CHECKPOINT, batch=1 if options.server else count, most_tokens=320, threads=1)
    with ExitStack() as stack:
        sources = [stack.enter_context(open_source(file)) for file in labelled.files]
        figures = [
            (source, replace(figure, box=Box(0, 0, *source.page_size(1)), reactions=()))
            for source, figure in zip(sources, labelled.labels.values(), strict=True)
        ]
        results = VlmParser(replace(options, timeout=1200)).parse(figures)
    answers = {name: [result.figure] for name, result in zip(labelled.labels, results, strict=True)}
    scores = score_schemes(answers, labelled.labels)
    failures = [result.failure for result in results if result.failure]
    usable = f"{count - len(failures)} of {count}"
    return {"usable": usable, **{key: scores[key] for key in ("reactions", "soft", "hybrid")}, "failures": failures}


def train(out: Path, steps: int) -> dict:
    annotations = write_schemes(out / "seen", steps, MoleculePool(), seed=0, layouts=("line",))
    words = "bivp", "--model", one_tile_model(out / "base"), "--annotations", annotations, "--form", "checkpoint"
    return {
        "status": rxnlens(["train", *map(str, (*words, "--steps", steps, "--batch", 1, "--rate", 1e-3, "-o", out))])
    }


def served(out: Path, count: int) -> dict:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    model = str(out.resolve() / "bivp" / "model")
    command = [
        Path(sys.executable).with_name("transformers"),
        "serve",
        model,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            for line in server.stdout or ():
                print(line, end="", file=sys.stderr)
                if "running on" in line:
                    break
            return score(out, count, Options(model, f"http://127.0.0.1:{port}/v1"))
        finally:
            server.terminate()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("stages", nargs="+", choices=("before", "train", "after", "serve"))
    parser.add_argument("--count", type=int, default=10, help="unseen schemes")
    parser.add_argument("--served", type=int, default=2, help="how many of them go through the server")
    parser.add_argument("--steps", type=int, default=40, help="of one scheme each")
    args = parser.parse_args()
    stages = {
        "before": lambda: score(args.out, args.count, Options(str(one_tile_model(args.out / "base")))),
        "train": lambda: train(args.out, args.steps),
        "after": lambda: score(args.out, args.count, Options(str(args.out / "bivp" / "model"))),
        "serve": lambda: served(args.out, args.served),
    }
    for stage in args.stages:
        began = time.process_time()
        print(stage, json.dumps(stages[stage]() | {"cpu_seconds": round(time.process_time() - began)}), flush=True)
