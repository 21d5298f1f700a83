"""A figure's name, such as "Scheme 2", and its caption."""

import re
from collections.abc import Sequence

from rxnlens.engine.document import Item
from rxnlens.engine.geometry import Box
from rxnlens.engine.pages.prose import CAPTION, Paragraph

_FOOTNOTE = re.compile(r"\W*[a*]\W|\W*a?\s*(Reagents|Reactions?|Conditions|Standard|General|Unless|All|Yields?)\b")


def stated_caption(box: Box, prose: Sequence[Paragraph]) -> tuple[str, str]:
    """Schemes are captioned below and tables above, as a rule; a table's footnotes hold its conditions."""

    def remoteness(paragraph: Paragraph) -> float:
        is_above, is_table = paragraph.box.centre[1] < box.y0, paragraph.text.lower().startswith("table")
        across, down = paragraph.box.gaps(box)
        return max(down, 0) + 0.25 * max(across, 0) + 25 * (is_above != is_table) + 40 * (across > 0 and down < 0)

    caption = min((each for each in prose if CAPTION.match(each.text)), key=remoteness, default=None)
    name, texts = "", []
    if caption and remoteness(caption) < 60 and (match := CAPTION.match(caption.text)):
        name, texts = match[1], [caption.text[match.end() :]]
    for paragraph in prose:
        across, down = paragraph.box.gaps(box)
        if across < 0 and down < 25 and paragraph.box.y0 > box.centre[1] and _FOOTNOTE.match(paragraph.text):
            texts.append(paragraph.text)
    return name, " ".join(texts).strip()


def printed_caption(items: Sequence[Item]) -> tuple[str, str]:
    """From the text that was read inside a scan or a picture."""
    for item in items:
        if match := CAPTION.match(item.text):
            return match[1], " ".join(item.text[match.end() :].split())
    return "", ""
