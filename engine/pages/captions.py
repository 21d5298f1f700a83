"""A figure's name, such as "Scheme 2", and its caption."""

import re
from collections.abc import Sequence

from rxnlens.engine.document import Item
from rxnlens.engine.geometry import Box
from rxnlens.engine.pages.prose import CAPTION, Paragraph

_FOOTNOTE = re.compile(r"\W*[a*]\W|\W*a?\s*(Reagents|Reactions?|Conditions|Standard|General|Unless|All|Yields?)\b")
_LETTERED = re.compile(r"\W*a? ?(Reagents|Reaction conditions|Conditions)\b.*:|\(?a\) .{5,}[;.] \(?b\) ")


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
    """From the text that was read inside the figure: a caption's first line, and a list of lettered conditions."""
    lines = sorted((item for item in items if item.text), key=lambda item: item.box.y0)
    name, texts = "", []
    for first in lines:
        match = None if name else CAPTION.match(first.text)
        if match or (_LETTERED.match(first.text) and first.text not in texts):
            name = match[1] if match else name
            texts.append(first.text[match.end() :] if match else first.text)
            last = first
            for line in lines if texts[-1] else ():
                if -0.3 < (line.box.y0 - last.box.y1) / last.box.height < 0.7 and line.box.gaps(last.box)[0] < 0:
                    texts.append((last := line).text)
    return name, " ".join(" ".join(texts).split())
