"""Training examples on disk: pictures, and JSON lines of chat messages, which other trainers read too."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from rxnlens.engine.errors import RxnlensError

_PLACEHOLDER = "<image>"
INDEX = "examples.jsonl"
Lesson = tuple[Image.Image, dict[str, str]]  # a picture, with the answer to each prompt about it


@dataclass(frozen=True)
class Example:
    picture: Path
    prompt: str
    answer: str


def write_examples(folder: Path, lessons: Iterable[Lesson]) -> Path:
    """The index appears only once it is whole."""
    (folder / "pictures").mkdir(parents=True, exist_ok=True)
    lines = []
    for number, (picture, answers) in enumerate(lessons):
        name = f"pictures/{number:06}.png"
        picture.save(folder / name)
        for prompt, answer in answers.items():
            turns = [{"role": "user", "content": _PLACEHOLDER + prompt}, {"role": "assistant", "content": answer}]
            lines.append(json.dumps({"messages": turns, "images": [name]}) + "\n")
    if not lines:
        raise RxnlensError("the data gives no training example")
    draft = folder / f"{INDEX}.part"
    draft.write_text("".join(lines), "utf-8")
    return draft.replace(folder / INDEX)


def read_examples(folder: Path) -> list[Example]:
    examples = []
    for record in map(json.loads, (folder / INDEX).read_text("utf-8").splitlines()):
        prompt, answer = (turn["content"] for turn in record["messages"])
        examples.append(Example(folder / record["images"][0], prompt.removeprefix(_PLACEHOLDER), answer))
    return examples
