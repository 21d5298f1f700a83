"""`rxnlens train bivp`, `bros` and `captions`: build examples, and fine-tune a vision-language model on them."""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rxnlens.cli.options import positive
from rxnlens.cli.vlm_options import fetch
from rxnlens.engine.errors import RxnlensError
from rxnlens.engine.vlm.options import Form, Options, require_extra
from rxnlens.training.vlm.recipes import PRESETS, Recipe

if TYPE_CHECKING:
    from PIL import Image

    from rxnlens.engine.vlm.prompts import Manner

TASKS = ("bivp", "bros", "captions")
_SCHEMES, _QUICK = 2000, 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(f"fine-tuning a vision-language model ({', '.join(TASKS)})").add_argument
    add("--model", metavar="NAME", help="the hub name or folder to start from (default: the preset's)")
    add("--download", action="store_true", help="fetch it from the hub without asking, if it is not here")
    add("--lora", type=int, metavar="RANK", help="the rank of the LoRA adapters, or 0 to train every weight")
    add("--four-bit", action="store_true", default=None, help="keep the frozen weights in 4 bits, on a CUDA device")
    add("--epochs", type=positive, metavar="N")
    add("--batch", type=positive, metavar="N", help="examples in a step, over all devices")
    add("--micro-batch", type=positive, metavar="N", help="examples at once on one device (default 1)")
    add("--annotations", type=Path, metavar="FILE", help="RxnScribe-style JSON of real schemes (default: draw some)")
    add("--images", type=Path, metavar="FOLDER", help="their pictures (default: beside that file, or in images/)")
    add("--table", type=Path, metavar="FILE", help="for captions: columns smiles, description and iupac_name")
    add(
        "--count", type=positive, metavar="N", help=f"schemes to draw (default {_SCHEMES}), or rows of the table to use"
    )
    add("--form", choices=(Form.PAPER, Form.CHECKPOINT), help="BIVP's answer form (default paper)")
    add("--prompt", type=Path, metavar="FILE", help="use this file's words in place of ours")
    add("--max-pixels", type=positive, metavar="N", help="shrink larger schemes to this (default 2,000,000)")
    add("--data-only", action="store_true", help="write the examples, and stop")


def run(args: argparse.Namespace) -> int:
    from filelock import FileLock

    from rxnlens.training.vlm.examples import read_examples

    if refusal := _refusal(args):
        print(f"rxnlens train: error: {refusal}", file=sys.stderr)
        return 2
    task, recipe = args.networks[0], _recipe(args)
    out, manner = args.out / task, None if task == "captions" else _manner(args, recipe)
    card = asdict(manner) if manner else {}
    if not args.data_only:
        require_extra("peft")
        fetch(recipe.model, agreed=args.download)
    out.mkdir(parents=True, exist_ok=True)
    with FileLock(out / ".lock"):  # under torchrun, the first process builds the examples and the others wait
        _build(out, args, manner, card)
    examples = read_examples(out)
    print(f"{len(examples)} examples are in {out}")
    if args.data_only:
        return 0
    _require_same(out / "checkpoints", asdict(recipe) | {"seed": args.seed})

    import torch

    from rxnlens.training.vlm.tuning import fine_tune

    torch.set_num_threads(args.threads)
    folder = fine_tune(examples, recipe, out, card, args.seed)
    use = f"rxnlens describe PICTURE --model {folder}" if task == "captions" else f"--parser qwen --model {folder}"
    print(f"The model is in {folder}. Use it with {use}")
    return 0


def _refusal(args: argparse.Namespace) -> str:
    if len(args.networks) > 1:
        return f"{' and '.join(args.networks)} cannot be trained in one run"
    if args.preset not in PRESETS:
        return f"--preset: choose from {', '.join(PRESETS)}"
    if (args.networks == ["captions"]) != bool(args.table):
        return "captions needs --table, and the other tasks do not use it"
    if args.minutes or args.project or args.layouts or args.pictures or args.start:
        return "--minutes, --from, --layouts, --pictures and --start are for rxnlens's own networks"
    recipe = _recipe(args)
    if recipe.lora < 0 or (recipe.four_bit and not recipe.lora):
        return "--lora must be 0 or more, and more than 0 with --four-bit"
    return ""


def _recipe(args: argparse.Namespace) -> Recipe:
    names = ("model", "lora", "rate", "batch", "micro_batch", "epochs", "steps", "four_bit")
    given = {name: getattr(args, name) for name in names if getattr(args, name) is not None}
    recipe = replace(PRESETS[args.preset], **given)
    return replace(recipe, steps=_QUICK, batch=1) if args.quick else recipe


def _manner(args: argparse.Namespace, recipe: Recipe) -> "Manner":
    from rxnlens.engine.vlm.prompts import Manner

    options = Options(recipe.model, form=args.form and Form(args.form), prompt=args.prompt)
    if args.networks == ["bros"] or Manner.of(options).form is Form.BROS:
        options = replace(options, form=Form.BROS if args.networks == ["bros"] else Form.PAPER)
    manner = Manner.of(options)
    return replace(manner, most_pixels=args.max_pixels or manner.most_pixels)


def _build(out: Path, args: argparse.Namespace, manner: "Manner | None", card: dict[str, Any]) -> None:
    from rxnlens.training.vlm.examples import INDEX, write_examples

    files = {name: getattr(args, name) for name in ("annotations", "table", "molecules")}
    stamps = {name: [str(path), path.exists() and path.stat().st_mtime_ns] for name, path in files.items() if path}
    sources = card | stamps | {"images": str(args.images), "count": args.count, "quick": args.quick, "seed": args.seed}
    if (out / INDEX).exists():
        _require_same(out, sources)
    else:
        write_examples(out, _lessons(out, args, manner))
        (out / "settings.json").write_text(json.dumps(sources))


def _require_same(folder: Path, settings: dict[str, Any]) -> None:
    """What an earlier run left is used again, but never mixed with other settings or overwritten."""
    path = folder / "settings.json"
    is_used = path.exists() and any(other != path for other in folder.iterdir())
    if is_used and json.loads(path.read_bytes()) != settings:
        raise RxnlensError(f"{folder} holds a run with other data or settings: choose another --out, or delete it")
    if not is_used and os.environ.get("RANK", "0") == "0":
        folder.mkdir(exist_ok=True)
        path.write_text(json.dumps(settings))


def _lessons(
    out: Path, args: argparse.Namespace, manner: "Manner | None"
) -> Iterator[tuple["Image.Image", dict[str, str]]]:
    from rxnlens.engine.pipeline import Engine
    from rxnlens.training.drawing.molecules import MoleculePool
    from rxnlens.training.vlm.figure_lessons import figure_lessons
    from rxnlens.training.vlm.molecule_lessons import molecule_lessons, read_table
    from rxnlens.training.vlm.schemes import write_schemes

    count = _QUICK if args.quick else args.count
    if manner is None:
        return molecule_lessons(read_table(args.table)[:count], args.seed)
    if args.annotations:
        return figure_lessons(args.annotations, args.images, manner, Engine())
    drawn = write_schemes(out / "schemes", count or _SCHEMES, MoleculePool(args.molecules), args.seed)
    return figure_lessons(drawn, None, manner, None)
