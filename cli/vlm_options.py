"""The options for a vision-language model, and the questions that come before it is used."""

import argparse
import sys
from pathlib import Path

from rxnlens.cli.options import positive
from rxnlens.engine.errors import RxnlensError
from rxnlens.engine.vlm import hub
from rxnlens.engine.vlm.options import DEFAULT_MODEL, Form, Options, leaves_machine, require_extra, server_host

PARSERS = ("layout", "qwen", "combined")
_SWITCHES = ("allow_remote", "download", "four_bit")
_VALUES = ("model", "server", "prompt", "form", "batch", "timeout", "max_tokens")


def add_parser_arguments(parser: argparse.ArgumentParser) -> None:
    """For a command that finds reactions."""
    add = add_model_arguments(parser, f"a hub name or a folder, or a server's name for it (default {DEFAULT_MODEL})")
    add.add_argument(
        "--parser",
        choices=PARSERS,
        default="layout",
        help="qwen asks the model about every figure, combined only where the layout leaves doubt (default layout)",
    )
    add.add_argument(
        "--form", choices=list(Form), help="BIVP's answer form, or the BROS baseline (default: the model's)"
    )


def add_model_arguments(parser: argparse.ArgumentParser, about_model: str) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("vision-language model")
    add, usual = group.add_argument, Options()
    add("--model", metavar="NAME", help=about_model)
    add("--download", action="store_true", help="fetch the model from the hub without asking, if it is not here")
    add("--four-bit", action="store_true", help="load it with 4-bit weights, on a CUDA device")
    add("--server", metavar="URL", help="ask an OpenAI-compatible server instead, such as http://localhost:8000/v1")
    add("--allow-remote", action="store_true", help="agree to send pictures to a server that is not on this machine")
    add("--prompt", type=Path, metavar="FILE", help="use this file's words in place of ours")
    add("--batch", type=positive, metavar="N", help=f"questions at once (default {usual.batch})")
    add("--timeout", type=positive, metavar="SECONDS", help=f"for one answer (default {usual.timeout:g})")
    add("--max-tokens", type=positive, metavar="N", help=f"in one answer (default {usual.most_tokens})")
    return group


def model_flags(args: argparse.Namespace) -> list[str]:
    """Those of the model's options that were given, as words of a command line."""
    given = {name: getattr(args, name) for name in (*_SWITCHES, *_VALUES) if getattr(args, name, None)}
    return [f"--{name.replace('_', '-')}" + f"={value}" * (name in _VALUES) for name, value in given.items()]


def parser_refusal(args: argparse.Namespace) -> str:
    """An option that would silently do nothing is a wrong call."""
    flags = model_flags(args) if args.parser == "layout" else []
    return f"{flags[0].partition('=')[0]} needs --parser qwen or --parser combined" if flags else ""


def ready_options(args: argparse.Namespace) -> Options:
    """Fails now, before any file is read, if the model may not or cannot be used."""
    usual, form = Options(), getattr(args, "form", None)
    options = Options(
        model=args.model or "",
        server=args.server or "",
        may_leave=args.allow_remote,
        form=Form(form) if form else None,
        prompt=args.prompt,
        device=args.device,
        four_bit=args.four_bit,
        threads=args.threads if args.threads > 1 else None,
        batch=args.batch or usual.batch,
        timeout=args.timeout or usual.timeout,
        most_tokens=args.max_tokens or usual.most_tokens,
    )
    if leaves_machine(options) and not options.may_leave:
        host = server_host(options.server)
        raise RxnlensError(f"pictures sent to {host} would leave this machine: add --allow-remote if you agree to that")
    if not options.server:
        fetch(options.local_model, agreed=args.download)
    return options


def fetch(model: str, *, agreed: bool) -> None:
    require_extra()
    if hub.folder_of(model):
        return
    print(hub.offer_of(model), file=sys.stderr)
    if not agreed and sys.stdin.isatty():
        print("Download it? [y/N] ", end="", file=sys.stderr, flush=True)
        agreed = sys.stdin.readline().strip().lower() in ("y", "yes")
    if not agreed:
        raise RxnlensError(f"{model}: was not downloaded; add --download to agree")
    hub.download(model)
