"""`rxnlens train bivp`, `bros` and `captions`: build examples, and fine-tune a vision-language model on them."""

import argparse
import sys
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING

from rxnlens.cli.options import positive
from rxnlens.cli.vlm_options import fetch
from rxnlens.engine.vlm.options import Form, Options, require_extra
from rxnlens.training.vlm.recipes import PRESETS, QUICK, SCHEMES, Recipe

if TYPE_CHECKING:
    from rxnlens.engine.vlm.prompts import Manner

TASKS = ("bivp", "bros", "captions")
_OWN = ("model", "lora", "four_bit", "epochs", "batch", "annotations", "table", "count", "prompt", "data_only")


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
    add("--count", type=positive, metavar="N", help=f"schemes or rows to use (default: all, or {SCHEMES} drawn ones)")
    add("--form", choices=(Form.PAPER, Form.CHECKPOINT), help="BIVP's answer form (default paper)")
    add("--prompt", type=Path, metavar="FILE", help="use this file's words in place of ours")
    add("--max-pixels", type=positive, metavar="N", help="shrink larger schemes to this (default 2,000,000)")
    add("--data-only", action="store_true", help="write the examples, and stop")


def stray_option(args: argparse.Namespace) -> str:
    """Without this, a forgotten task would start hours of training the wrong thing."""
    given = [name for name in _OWN if getattr(args, name)]
    return f"--{given[0].replace('_', '-')} needs one of the tasks {', '.join(TASKS)}" if given else ""


def run(args: argparse.Namespace) -> int:
    from rxnlens.training.vlm.runs import Sources, examples_for, require_same

    if refusal := _refusal(args):
        print(f"rxnlens train: error: {refusal}", file=sys.stderr)
        return 2
    task, recipe = args.networks[0], _recipe(args)
    out, manner = args.out / task, None if task == "captions" else _manner(args, recipe)
    if not args.data_only:
        require_extra("peft")
        fetch(recipe.model, agreed=args.download)
    examples = examples_for(out, Sources(*(getattr(args, field.name) for field in fields(Sources))), manner)
    print(f"{len(examples)} examples are in {out}")
    if args.data_only:
        return 0
    require_same(out / "checkpoints", asdict(recipe) | {"seed": args.seed})

    import torch

    from rxnlens.training.vlm.tuning import fine_tune

    torch.set_num_threads(args.threads)
    folder = fine_tune(examples, recipe, out, asdict(manner) if manner else {}, args.seed)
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
    if args.minutes or args.project or args.layouts or args.pictures or args.boxed or args.start:
        return "--minutes, --from, --layouts, --pictures, --boxed and --start are for rxnlens's own networks"
    recipe = _recipe(args)
    if recipe.lora < 0 or (recipe.four_bit and not recipe.lora):
        return "--lora must be 0 or more, and more than 0 with --four-bit"
    return ""


def _recipe(args: argparse.Namespace) -> Recipe:
    names = ("model", "lora", "rate", "batch", "micro_batch", "epochs", "steps", "four_bit")
    given = {name: getattr(args, name) for name in names if getattr(args, name) is not None}
    recipe = replace(PRESETS[args.preset], **given)
    return replace(recipe, steps=QUICK, batch=1) if args.quick else recipe


def _manner(args: argparse.Namespace, recipe: Recipe) -> "Manner":
    from rxnlens.engine.vlm.prompts import Manner

    options = Options(recipe.model, form=args.form and Form(args.form), prompt=args.prompt)
    if args.networks == ["bros"] or Manner.of(options).form is Form.BROS:
        options = replace(options, form=Form.BROS if args.networks == ["bros"] else Form.PAPER)
    manner = Manner.of(options)
    return replace(manner, most_pixels=args.max_pixels or manner.most_pixels)
