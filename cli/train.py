"""`rxnlens train`: rebuild one network's weights, or all of them."""

import argparse
import multiprocessing
import signal
import sys
from importlib.util import find_spec
from pathlib import Path

from rxnlens.cli import train_vlm
from rxnlens.cli.options import positive
from rxnlens.engine.errors import RxnlensError

# Each network's trainer, and its share of the time when all are trained. A later one may build on an earlier one.
NETWORKS = {
    "structures": ("structures.train", 0.45),
    "scale": ("structures.scale", 0.02),
    "lines": ("lines.train", 0.18),
    "confidence": ("structures.confidence", 0.02),
    "boxes": ("figures.train", 0.32),
    "roles": ("roles.train", 0.01),
}
QUICK_STEPS = 4


def _network(name: str) -> str:
    if name not in (*NETWORKS, *train_vlm.TASKS):
        raise argparse.ArgumentTypeError(f"choose from {', '.join((*NETWORKS, *train_vlm.TASKS))}")
    return name


def _minutes(text: str) -> float:
    if not float(text) > 0:
        raise argparse.ArgumentTypeError("must be more than 0")
    return float(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("networks", nargs="*", type=_network, metavar="NETWORK", help=f"any of {', '.join(NETWORKS)} (default: all)")
    add("-o", "--out", type=Path, default=Path("runs"), metavar="FOLDER", help="for checkpoints and ONNX files")
    add("--minutes", type=_minutes, help="the time limit for all networks (default 300, or 10 with --from)")
    add("--steps", type=positive, help="train each network for this many steps instead")
    add("--quick", action="store_true", help="a few steps, only to check that everything works")
    add("--molecules", type=Path, metavar="FILE", help="SMILES to draw, one at the start of each line; may be .xz")
    add("--layouts", type=Path, metavar="FILE", help="RxnScribe-style JSON of real schemes' boxes; may be .xz")
    add("--pictures", type=Path, action="append", default=[], metavar="PATH", help="real drawings with their molecules")
    add("--boxed", type=Path, action="append", default=[], metavar="PATH", help="real figures: YOLO or RxnScribe-style")
    add("--from", dest="project", type=Path, metavar="PROJECT", help="learn from a reviewed project")
    add("--against", type=Path, metavar="FOLDER", help="with --from: the old weights to compare with")
    add("--export", type=Path, metavar="FOLDER", help="with --from: write it as labelled sets, and train nothing")
    add("--start", metavar="FOLDER", help="go on from these ONNX files, or from the `shipped` ones")
    add("--preset", default="default", help="the size of network")
    add("--rate", type=float, help="the peak learning rate")
    add("--cooling", type=float, default=0.5, help="the last share of the run, in which the rate falls (default 0.5)")
    add("--seed", type=int, default=0)
    add("--workers", type=int, default=0, help="processes that draw training pictures (default: the trainer itself)")
    add("--threads", type=positive, default=1, help="threads for torch (default 1)")
    train_vlm.add_arguments(parser)


def _fork_workers() -> None:
    """The sources of pictures are closures, which cannot be sent to a process that starts afresh."""
    if sys.platform != "linux":
        raise RxnlensError("--workers needs Linux; on Windows, train under WSL")
    multiprocessing.set_start_method("fork", force=True)


def _export(project: Path, folder: Path) -> int:
    from rxnlens.training.datasets.writing import write_sets

    molecules, figures = write_sets(project, folder)
    print(f"{folder}: {molecules} confirmed molecules, and {figures} figures whose reactions are all accepted")
    return 0


def run(args: argparse.Namespace) -> int:
    if (args.export or args.against) and not args.project:
        raise RxnlensError("--export and --against need --from PROJECT")
    if args.export:
        return _export(args.project, args.export)
    if set(args.networks) & set(train_vlm.TASKS):
        return train_vlm.run(args)
    if refusal := train_vlm.stray_option(args):
        print(f"rxnlens train: error: {refusal}", file=sys.stderr)
        return 2
    if not find_spec("torch"):
        raise RxnlensError('training needs the "train" extra: pip install ".[train]" in the source folder')
    if args.workers:
        _fork_workers()
    from rxnlens.engine.runtime import SHIPPED_WEIGHTS
    from rxnlens.training.loop import Settings

    # A scheduler stops a job with SIGTERM; taken as Ctrl-C, it leaves a checkpoint of the last step.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    passed_on = ("out", "preset", "seed", "rate", "cooling", "molecules", "layouts", "workers", "threads")
    settings = Settings(
        minutes=args.minutes or (10 if args.project else 300),
        steps=QUICK_STEPS if args.quick else args.steps,
        start=SHIPPED_WEIGHTS if args.start == "shipped" else args.start and Path(args.start),
        pictures=tuple(args.pictures),
        boxed=tuple(args.boxed),
        **{name: getattr(args, name) for name in passed_on},
    )
    if args.project:
        from rxnlens.training.corrections import learn

        for what, comparison in learn(args.project, settings, args.against).items():
            print(comparison.sentence(what))
    else:
        from rxnlens.training.stages import train_in_turn

        train_in_turn({name: each for name, each in NETWORKS.items() if name in (args.networks or NETWORKS)}, settings)
    print(f"The weights are in {args.out}. Use them with --weights {args.out}")
    return 0
