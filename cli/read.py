"""`rxnlens read`: pictures of one molecule each, to SMILES."""

import argparse
import sys
from pathlib import Path

from rxnlens.cli.options import add_runtime_arguments, runtime_of
from rxnlens.engine.errors import InputError


def _output(text: str) -> Path:
    path = Path(text)
    if path.suffix.lower() not in (".csv", ".sdf") or path.is_dir():
        raise argparse.ArgumentTypeError(f"{path}: must be a file ending in .csv or .sdf")
    return path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="pictures of one molecule each, or folders of them")
    add("-o", "--output", type=_output, metavar="OUT", help="a .csv or .sdf file (default: SMILES on standard output)")
    add("--single-look", action="store_true", help="leave out the second look at unsure atoms, to measure its gain")
    add_runtime_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from rxnlens.engine.document import SURE
    from rxnlens.engine.lone_molecule import LoneMoleculeReader
    from rxnlens.engine.pages.source import find_inputs
    from rxnlens.export.readings import write_readings

    paths = find_inputs(args.paths)
    if not paths:
        raise InputError(", ".join(map(str, args.paths)), "no pictures there")
    if args.output and args.output.resolve() in (path.resolve() for path in paths):
        print(f"rxnlens read: error: {args.output}: is one of the inputs; choose another name", file=sys.stderr)
        return 2
    reader = LoneMoleculeReader(runtime_of(args), second_look=not args.single_look)
    readings, failed = [], False
    for path in tqdm(paths, unit="picture", delay=1, leave=False, disable=None):
        try:
            structure = reader.read_file(path)
        except InputError as error:
            tqdm.write(str(error), sys.stderr)
            failed = True
            continue
        if args.output:
            readings.append((str(path), structure))
            continue
        tqdm.write(f"{structure.smiles}\t{path}" if len(paths) > 1 else structure.smiles)
        if structure.smiles and structure.confidence < SURE:
            tqdm.write(f"{path}: unsure (confidence {structure.confidence:.2f}); check it", sys.stderr)
    # With nothing read, an empty file would only replace an earlier run's results.
    if readings:
        write_readings(readings, args.output)
    return int(failed)
