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
    add(
        "sets",
        nargs="+",
        type=Path,
        metavar="SET",
        help="a labelled folder, its file of labels, or a ChEBI-20 style table",
    )
    add("--limit", type=positive, metavar="N", help="only N files of each set, evenly spaced")
    add("--peers", action="store_true", help="also run Imago and OSRA, if installed, on the same files")
    add("--answers", type=Path, metavar="FILE", help="score this output of read or extract, and run nothing")
    add("--json", action="store_true", help="print one JSON object for each row")
    add_runtime_arguments(parser)
    add_parser_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.answers and args.peers:
        print("rxnlens bench: error: --answers runs nothing, so it cannot be timed beside --peers", file=sys.stderr)
        return 2
    status = 0
    for path in args.sets:
        try:
            for row in _rows(path, args):
                status |= row.pop("status", 0)
                print(json.dumps({"set": str(path)} | row) if args.json else _sentence(path, row), flush=True)
        except RxnlensError as error:
            print(f"rxnlens: {error}", file=sys.stderr)
            status = 1
    return status


def _rows(path: Path, args: argparse.Namespace) -> Iterator[Row]:
    from rxnlens.training.metrics.sets import load_set, names_no_files

    if names_no_files(path):
        yield _captions_row(path, args)
        return
    labelled = load_set(path).sample(args.limit)
    heading = {"task": labelled.task.name, "files": len(labelled.entries)}
    if args.answers:
        yield heading | {"reader": str(args.answers)} | labelled.score(args.answers)
        return
    ours = _our_row(labelled, args)
    yield heading | ours
    if args.peers:
        yield from (heading | row for row in _peer_rows(labelled, ours["seconds"]))


def _captions_row(table: Path, args: argparse.Namespace) -> Row:
    from rxnlens.engine.vlm.captions import Captioner
    from rxnlens.training.metrics.captions import measure_captions

    captioner = Captioner(ready_options(args)) if args.model or args.server else None
    scores = measure_captions(table, args.limit, runtime_of(args), captioner)
    return {"task": "captions", "reader": captioner.backend.name if captioner else "rxnlens"} | scores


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
            raise RxnlensError(f"{labelled.source}: rxnlens {task.command} wrote nothing")
        scores = labelled.score(output)
    return {"reader": "rxnlens", **scores, **_speed(timing, labelled), "status": int(done.returncode != 0)}


def _peer_rows(labelled: "LabelledSet", our_seconds: float) -> Iterator[Row]:
    from rxnlens.engine.document import Structure
    from rxnlens.training.metrics.peers import PEERS
    from rxnlens.training.metrics.sets import STRUCTURES
    from rxnlens.training.metrics.timing import timed

    files = labelled.files
    for peer in PEERS:
        if labelled.task.name not in peer.tasks:
            continue
        if not peer.is_installed():
            print(f"rxnlens: {peer.name} is not installed, and is left out ({peer.install})", file=sys.stderr)
            continue
        with timed() as timing:
            answers = peer.read(files)
        if not any(answer.strip() for answer in answers):
            print(f"rxnlens: {peer.name} read nothing in any file, so its time may mean nothing", file=sys.stderr)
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
        "ms_per_file": round(1000 * timing.seconds / len(labelled.entries)),
    }


def _sentence(path: Path, row: Row) -> str:
    figures = ", ".join(f"{name} {value}" for name, value in row.items() if name not in ("task", "reader"))
    return f"{path} ({row['task']}), {row['reader']}: {figures}"
