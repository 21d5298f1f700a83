"""`rxnlens extract`: files, folders or a project to any of the export formats, or to a project."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from rxnlens.cli.library.shard import Shard
from rxnlens.cli.options import add_runtime_arguments, positive, runtime_of
from rxnlens.cli.vlm_options import add_parser_arguments, parser_refusal, ready_options
from rxnlens.engine.errors import RxnlensError
from rxnlens.export.errors import ExportError
from rxnlens.export.formats import FORMATS, format_of, write
from rxnlens.export.options import Options, Which

if TYPE_CHECKING:
    from rxnlens.cli.library.library import Library

PROJECT = ".rxnlens"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="PDFs, pictures, folders of them, or projects")
    add(
        "-o",
        "--output",
        action="append",
        required=True,
        type=_output,
        metavar="OUT",
        help=f"a file ending in {', '.join(FORMATS)} or {PROJECT}; may be repeated",
    )
    add("--accepted", action="store_true", help="only the reactions that a person accepted in a project")
    add("--v3000", action="store_true", help="V3000 molfiles even where V2000 would do")
    add("--expand", action="store_true", help="write abbreviations as plain atoms, not as superatoms")
    add("-j", "--jobs", type=positive, metavar="N", help="processes that read (default: one for each core)")
    add("--shard", type=Shard.parse, default=Shard(), metavar="I/N", help="read only the I-th of N parts of the files")
    add("--fresh", action="store_true", help="read again what an earlier run to the same output has read")
    add("-q", "--quiet", action="store_true", help="print only failures")
    add_runtime_arguments(parser)
    add_parser_arguments(parser)


def _output(text: str) -> Path:
    path = Path(text)
    try:
        if path.suffix.lower() != PROJECT:
            format_of(path)
    except ExportError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    if path.is_dir():
        raise argparse.ArgumentTypeError(f"{path}: is a folder")
    return path


def _library(args: argparse.Namespace, output: Path) -> "Library":
    from rxnlens.cli.library.library import Library

    if args.parser == "layout":
        return Library(output, runtime_of(args), quiet=args.quiet)
    from rxnlens.cli.library.asking import AskingLibrary

    combined = args.parser == "combined"
    return AskingLibrary(output, runtime_of(args), ready_options(args), combined=combined, quiet=args.quiet)


def run(args: argparse.Namespace) -> int:
    if refusal := parser_refusal(args):
        print(f"rxnlens extract: error: {refusal}", file=sys.stderr)
        return 2
    outputs: list[Path] = list(dict.fromkeys(args.output))
    for output in outputs:
        if output.exists() and any(path.exists() and output.samefile(path) for path in args.paths):
            print(f"rxnlens extract: error: {output}: is one of the inputs; choose another name", file=sys.stderr)
            return 2
        try:
            output.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ExportError(f"{output}: cannot be written: {error.strerror}") from error
    options = Options(Which.ACCEPTED if args.accepted else Which.ALL, v3000=args.v3000, superatoms=not args.expand)
    projects = [output for output in outputs if output.suffix.lower() == PROJECT]

    with _library(args, outputs[0]) as library:
        library.collect(args.paths, args.shard, already_in=[project for project in projects if project.exists()])
        library.read(args.jobs, fresh=args.fresh)
        if library.has_failures and not library.entries:
            return 1  # an empty file must not replace the results of an earlier run
        for output in outputs:
            try:
                if output in projects:
                    library.say(f"{output}: {_counted(library.add_to(output), 'file')} added")
                    continue
                written = write(library.documents(), output, options, library.open_source)
            except RxnlensError as error:
                library.fail(error)
                continue
            names = " … ".join(dict.fromkeys(map(str, written.paths[:1] + written.paths[-1:]))) or output
            library.say(f"{names}: {_counted(written.reactions, 'reaction')}")
            for warning in written.warnings:
                library.say(f"  {warning}")
        return int(library.has_failures)


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
