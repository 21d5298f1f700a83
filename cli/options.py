"""The options that several commands share."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rxnlens.engine.runtime import Runtime


def positive(text: str) -> int:
    if (number := int(text)) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return number


def add_runtime_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto", help="where the networks run")
    parser.add_argument("--weights", type=Path, metavar="FOLDER", help="ONNX files to use in place of the shipped ones")
    parser.add_argument("--threads", type=positive, default=1, metavar="N", help="threads for each network (default 1)")


def runtime_of(args: argparse.Namespace) -> "Runtime":
    from rxnlens.engine.runtime import Runtime

    return Runtime(args.weights, args.device, args.threads)
