"""The `rxnlens` command: a subcommand if one is named, and otherwise the window."""

import argparse
import sys
from importlib import import_module
from importlib.resources import files
from pathlib import Path

from rxnlens.engine.errors import RxnlensError

COMMANDS = {
    "extract": "write the reactions in PDFs, pictures or a project to files",
    "read": "read pictures of one molecule each",
    "describe": "name a molecule and list its functional groups",
    "doctor": "say what will run where on this computer",
    "train": "rebuild the weights",
    "bench": "measure accuracy and speed",
}


def _window_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rxnlens",
        usage="rxnlens [FILE ...]\n       rxnlens COMMAND ...",
        description="Read chemical reactions from papers and screenshots. With no command, opens the window.",
        epilog="commands (each has its own --help):\n" + "\n".join(f"  {k:10}{v}" for k, v in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="PDFs, pictures or a project to open")
    parser.add_argument("--sample", action="store_true", help="open a sample scheme")
    parser.add_argument("--version", action="store_true", help="print the version")
    return parser


def _run(words: list[str]) -> int:
    if words and words[0] in COMMANDS:
        command = import_module(f"rxnlens.cli.{words[0]}")
        parser = argparse.ArgumentParser(prog=f"rxnlens {words[0]}", description=COMMANDS[words[0]].capitalize())
        command.add_arguments(parser)
        return command.run(parser.parse_intermixed_args(words[1:]))
    args = _window_parser().parse_args(words)
    if args.version:
        from importlib.metadata import version

        print("rxnlens", version("rxnlens"))
        return 0
    from rxnlens.desktop.app import run

    return run(args.files + [Path(str(files("rxnlens.desktop") / "sample.png"))] * args.sample)


def main(argv: list[str] | None = None) -> int:
    try:
        return _run(sys.argv[1:] if argv is None else argv)
    except RxnlensError as error:
        print(f"rxnlens: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
