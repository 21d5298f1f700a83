"""The footnotes that change one entry's conditions, such as a raised `d` for "At 20 °C"."""

import re

from rxnlens.engine.chemistry.lists import plain
from rxnlens.engine.document import Figure

_LETTERS = r"\[?([a-k](?:, ?[a-k])*)\]?"
_AFTER_YIELD = re.compile(rf"(?:%|\byield|\bee)\)? ?{_LETTERS}(?=$|[,; ])")
_AFTER_NUMBER = re.compile(rf"[<>]?\d+ ?{_LETTERS}")
_START = re.compile(
    r"(?:^|(?<=\n)|(?<=[.,;)] )|(?<=\.))(?:\[([a-k])\] ?|([a-k]) ?(?=[A-Z]|\d[\d.]* ?(?:mol|eq|°|h\b)))"
)


def letters_after_yield(text: str) -> list[str]:
    return re.findall("[a-k]", "".join(_AFTER_YIELD.findall(text)))


def letters_in_cell(text: str) -> list[str]:
    match = _AFTER_NUMBER.fullmatch(text)
    return re.findall("[a-k]", match[1]) if match else letters_after_yield(text)


def footnotes_of(figure: Figure) -> dict[str, str]:
    """From the caption, and from the lines that run across the figure."""
    wide = sorted((item for item in figure.items if len(item.text) > 40), key=lambda item: item.box.y0)
    found: dict[str, str] = {}
    for text in (plain(figure.caption), plain("\n".join(item.text for item in wide))):
        starts = list(_START.finditer(text))
        for start, end in zip(starts, [*(each.start() for each in starts[1:]), None], strict=False):
            words = re.split(r"\. (?=[A-Z]|\S[A-Z][a-z])", " ".join(text[start.end() : end].split()))[0]
            found.setdefault(start[1] or start[2], words.strip(" .,;"))
    return found
