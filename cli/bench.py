"""`rxnlens bench`: accuracy on labelled sets, and speed beside other readers."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rxnlens.cli.options import add_runtime_arguments, positive, runtime_of
from rxnlens.cli.vlm_options import add_parser_arguments, model_flags, ready_options
from rxnlens.engine.errors import RxnlensError

if TYPE_CHECKING:
    from rxnlens.training.metrics.sets import LabelledSet
    from rxnlens.training.metrics.timing import Timing

Row = dict[str, Any]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sets", nargs="+", type=Path, metavar="SET", help="a labelled folder, or a ChEBI-20 style table")
    add("--limit", type=positive, metavar="N", help="only N files of each set, evenly spaced")
    add("--peers", action="store_true", help="also run Imago and OSRA, if installed, on the same files")
    add("--answers", type=Path, metavar="FILE", help="score this output of read or extract, and run nothing")
    add("--json", action="store_true", help="print one JSON object for each row")
    add_runtime_arguments(parser)
    add_parser_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from rxnlens.training.datasets.measuring import load_any_set

    status = 0
    for folder in args.sets:
        try:
            if folder.is_file():
                row = _captions_row(folder, args)
                print(json.dumps(row) if args.json else _sentence(row), flush=True)
                continue
            labelled = load_any_set(folder)
            labelled = labelled.sample(args.limit) if args.limit else labelled
            for row in _rows(labelled, args):
                status |= row.pop("status", 0)
                heading = {"set": str(folder), "task": labelled.task.name, "files": len(labelled.labels)}
                print(json.dumps(heading | row) if args.json else _sentence(heading | row), flush=True)
        except RxnlensError as error:
            print(f"rxnlens: {error}", file=sys.stderr)
            status = 1
    return status


def _captions_row(table: Path, args: argparse.Namespace) -> Row:
    from rxnlens.engine.vlm.captions import Captioner
    from rxnlens.training.metrics.captions import measure_captions

    captioner = Captioner(ready_options(args)) if args.model or args.server else None
    scores = measure_captions(table, args.limit, runtime_of(args), captioner)
    return {
        "set": str(table),
        "task": "captions",
        "reader": captioner.backend.name if captioner else "rxnlens",
    } | scores


def _rows(labelled: "LabelledSet", args: argparse.Namespace) -> Iterator[Row]:
    if args.answers:
        yield {"reader": str(args.answers), **labelled.score(args.answers)}
        return
    ours = _our_row(labelled, args)
    yield ours
    if args.peers:
        yield from _peer_rows(labelled, ours["seconds"])


def _our_row(labelled: "LabelledSet", args: argparse.Namespace) -> Row:
    """Runs the real command, so that the figures are those a user gets."""
    from rxnlens.training.metrics.timing import ONE_THREAD, timed

    task = labelled.task
    flags = ["--device", args.device, "--threads", str(args.threads)]
    flags += ["--weights", str(args.weights)] if args.weights else []
    flags += (
        ["--jobs", "1", "--quiet", "--parser", args.parser, *model_flags(args)] if task.command == "extract" else []
    )
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, f"answers{task.suffix}")
        words = [task.command, *(str(file.absolute()) for file in labelled.files), "-o", str(output), *flags]
        # The words go in on standard input: a set's paths do not fit on a Windows command line.
        script = "import json, sys; from rxnlens.cli.main import main; sys.exit(main(json.load(sys.stdin)))"
        with timed() as timing:
            done = subprocess.run(
                [sys.executable, "-c", script],
                input=json.dumps(words).encode(),
                stdout=subprocess.DEVNULL,
                env=os.environ | ONE_THREAD,
                check=False,
            )
        if not output.exists():
            raise RxnlensError(f"{labelled.folder}: rxnlens {task.command} wrote nothing")
        scores = labelled.score(output)
    return {"reader": "rxnlens", **scores, **_speed(timing, labelled), "status": int(done.returncode != 0)}


def _peer_rows(labelled: "LabelledSet", our_seconds: float) -> Iterator[Row]:
    from rxnlens.engine.document import Structure
    from rxnlens.training.metrics.peers import PEERS
    from rxnlens.training.metrics.sets import STRUCTURES
    from rxnlens.training.metrics.timing import timed

    for peer in PEERS:
        if labelled.task.name not in peer.tasks:
            continue
        if not peer.is_installed():
            print(f"rxnlens: {peer.name} is not installed ({peer.install})", file=sys.stderr)
            continue
        with timed() as timing:
            answers = peer.read(labelled.files)
        row: Row = {"reader": peer.name}
        if labelled.task is STRUCTURES:
            structures = (Structure(peer.to_smiles(answer)) for answer in answers)
            scores = STRUCTURES.score(dict(zip(labelled.labels, structures, strict=True)), labelled.labels)
            row |= {metric: scores[metric] for metric in ("exact", "graph", "chiral")}
        yield row | _speed(timing, labelled) | {"times_ours": round(timing.seconds / our_seconds, 2)}


def _speed(timing: "Timing", labelled: "LabelledSet") -> Row:
    return {
        "seconds": round(timing.seconds, 2),
        "cpu_seconds": round(timing.cpu_seconds, 2),
        "ms_per_file": round(1000 * timing.seconds / max(len(labelled.labels), 1)),
    }


def _sentence(row: Row) -> str:
    figures = ", ".join(f"{name} {value}" for name, value in row.items() if name not in ("set", "task", "reader"))
    return f"{row['set']} ({row['task']}), {row['reader']}: {figures}"
