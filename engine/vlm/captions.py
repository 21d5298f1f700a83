"""Mol-VL's four captions, straight from the picture of a molecule. Nothing checks them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from rxnlens.engine.errors import InputError
from rxnlens.engine.geometry import Box
from rxnlens.engine.pages.source import Source, open_source
from rxnlens.engine.vlm.asking import AnswerError, Backend, Question, open_backend
from rxnlens.engine.vlm.marks import fitting_scale
from rxnlens.engine.vlm.options import Options
from rxnlens.engine.vlm.prompts import CAPTION_PROMPTS, read_prompt

_MOST_PIXELS = 1_000_000


@dataclass(frozen=True)
class Captions:
    smiles: str
    groups: tuple[str, ...]
    iupac_name: str
    description: str
    failures: tuple[str, ...]  # a caption that failed is empty


class Captioner:
    def __init__(self, options: Options, backend: Backend | None = None) -> None:
        self._prompts = CAPTION_PROMPTS | (_own_prompts(options.prompt) if options.prompt else {})
        self.backend = backend or open_backend(options)

    def captions(self, picture: Image.Image) -> Captions:
        replies = self.backend.ask([Question(picture, prompt) for prompt in self._prompts.values()])
        said = dict(zip(self._prompts, replies, strict=True))
        texts = {task: "" if isinstance(reply, AnswerError) else reply.strip() for task, reply in said.items()}
        failures = tuple(f"{task}: {reply}" for task, reply in said.items() if isinstance(reply, AnswerError))
        return Captions(texts["smiles"], _names(texts["groups"]), texts["iupac_name"], texts["description"], failures)


def picture_in(path: Path) -> Image.Image:
    with open_source(path) as source:
        if source.page_count > 1:
            raise InputError(str(path), f"has {source.page_count} pages, not one molecule")
        return picture_of(source, 1, Box(0, 0, *source.page_size(1)))


def picture_of(source: Source, page: int, box: Box) -> Image.Image:
    return source.render(page, fitting_scale(source, box, _MOST_PIXELS), box)


def group_list(names: Sequence[str]) -> str:
    return "; ".join(names) or "none"


def _names(text: str) -> tuple[str, ...]:
    names = (name.strip(" .") for line in text.splitlines() for name in line.replace(", ", ";").split(";"))
    return tuple(dict.fromkeys(name for name in names if name and name != "none"))


def _own_prompts(path: Path) -> dict[str, str]:
    try:
        prompts = json.loads(read_prompt(path))
    except ValueError:
        prompts = None
    if not isinstance(prompts, dict) or not all(
        k in CAPTION_PROMPTS and isinstance(v, str) for k, v in prompts.items()
    ):
        raise InputError(str(path), f"must be a JSON object with a prompt for any of {', '.join(CAPTION_PROMPTS)}")
    return prompts
