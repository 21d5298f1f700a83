"""The running text of a page, which parts one figure from another. Lengths are in points."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from rxnlens.engine.geometry import Box
from rxnlens.engine.ink import blots
from rxnlens.engine.pages.content import TextLine

CAPTION = re.compile(r"\s*((?:Scheme|Figure|Fig\.?|Table|Chart)\s*S?\d+[a-z]?)\b\s*[.:|]?\s*", re.IGNORECASE)
_CONDITIONS = re.compile(r"\W*a\W*(Reaction )?[Cc]onditions|Reagents and [Cc]onditions")


@dataclass(frozen=True)
class Paragraph:
    lines: tuple[Box, ...]
    text: str = ""

    @property
    def box(self) -> Box:
        return Box.around(self.lines)


def stated_prose(lines: Sequence[TextLine], page: Box) -> list[Paragraph]:
    """The paragraphs, captions and running heads of a text layer."""
    blocks = defaultdict(list)
    for line in lines:
        if line.is_visible and line.text.strip():
            blocks[line.block].append(line)
    inner = Box(page.x1 * 0.06, page.y1 * 0.055, page.x1 * 0.94, page.y1 * 0.945)
    found = []
    for block in blocks.values():
        text = " ".join(" ".join(line.text for line in block).split())
        paragraph = Paragraph(tuple(line.box for line in block), text)
        words = len(re.findall(r"\b[A-Za-z][a-z]{2,}\b", text))
        is_wordy = words >= 8 and words > 0.25 * len(text.split()) and max(line.box.width for line in block) > 150
        # The cells of a table's body are lines of one block, several to a row.
        is_wordy &= len(block) < max(12, 3 * len({round(line.box.y1 / 4) for line in block}))
        if is_wordy or CAPTION.match(text) or _CONDITIONS.match(text) or not inner.contains(paragraph.box.centre):
            found.append(paragraph)
    return found


def printed_prose(ink: np.ndarray, scale: float) -> list[Paragraph]:
    """The paragraphs of a page that has no text layer: runs of long, dense lines, and the short lines they touch."""
    smeared = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((1, round(8 * scale) | 1), np.uint8))
    rows = [
        Box(x, y, x + width, y + height).mapped(1 / scale)
        for x, y, width, height, pixels in blots(smeared, 90).tolist()
        if width > 1.2 * height > 5 * scale and pixels > 0.4 * width * height
    ]
    paragraphs: list[list[Box]] = []
    for row in sorted((row for row in rows if row.width > 150), key=lambda row: row.y0):
        if above := next((lines for lines in paragraphs if _follows(row, lines[-1], overlap=100, gap=16)), None):
            above.append(row)
        else:
            paragraphs.append([row])
    paragraphs = [lines for lines in paragraphs if Box.around(lines).height > 26]
    if not _is_body_text(paragraphs):
        return []
    short = [row for row in rows if row.height < 24 and not any(row in lines for lines in paragraphs)]
    for lines in paragraphs:
        for _ in range(3):
            box = Box.around(lines)
            lines += [row for row in short if row not in lines and _follows(row, box, overlap=0.9 * row.width, gap=7)]
    # Commas and the tails of letters are too faint to count in a row.
    return [Paragraph(tuple(line.grown(2) for line in lines)) for lines in paragraphs]


def _is_body_text(paragraphs: list[list[Box]]) -> bool:
    """A gallery's legends are long lines too, but they are few and do not end level."""
    pairs = [pair for lines in paragraphs for pair in pairwise(lines)]
    justified = sum(abs(upper.x0 - lower.x0) < 3 and abs(upper.x1 - lower.x1) < 3 for upper, lower in pairs)
    height = sum(Box.around(lines).height for lines in paragraphs)
    return justified >= 5 or height > 200


def _follows(row: Box, other: Box, overlap: float, gap: float) -> bool:
    across, down = row.gaps(other)
    return -across > overlap and down < gap
