"""A quick first look at a page, which says where figures may be."""

import math
from dataclasses import dataclass

from rxnlens.engine.geometry import Box
from rxnlens.engine.ink import letter_height
from rxnlens.engine.pages.captions import stated_caption
from rxnlens.engine.pages.content import PageContent, TextLine
from rxnlens.engine.pages.prose import printed_prose, stated_prose
from rxnlens.engine.pages.regions import find_regions
from rxnlens.engine.pages.source import Source
from rxnlens.engine.resampling import scaled

_SCALE = 1.5  # pixels to a point
_MOST_PIXELS = 4_000_000
_LETTER = 5.8  # points: the typical height of a letter of body text
_LEAST_PAGE = 200  # points: a lower picture is one figure


@dataclass(frozen=True)
class Region:
    box: Box
    name: str = ""
    caption: str = ""
    text: tuple[TextLine, ...] = ()  # the text layer inside the box


def survey(source: Source, page: int) -> list[Region]:
    whole = Box(0, 0, *source.page_size(page))
    content = source.content(page)
    if content is None:
        return _survey_picture(source, page, whole)
    if not _may_hold_figures(content):
        return []
    scale = min(_SCALE, math.sqrt(_MOST_PIXELS / max(whole.area, 1)))
    ink = source.ink(page, scale)
    prose = stated_prose(content.lines, whole)
    if sum(len(paragraph.lines) for paragraph in prose) < 6:
        prose += printed_prose(ink, scale)
    return [
        Region(
            box.grown(3),
            *stated_caption(box, prose),
            tuple(line for line in content.lines if line.box.shared_area(box)),
        )
        for box in find_regions(ink, scale, prose)
    ]


def _may_hold_figures(content: PageContent) -> bool:
    pictures = [box for box in content.pictures if min(box.width, box.height) > 20 or box.width > 100]
    sides = [min(box.width, box.height) for box in content.paths]  # some programs draw a whole scheme as one path
    return bool(pictures) or sum(side > 2 for side in sides) >= 3 or max(sides, default=0) > 20


def _survey_picture(source: Source, page: int, whole: Box) -> list[Region]:
    """A picture is one figure, unless it shows a page of prose."""
    scale = min(1, math.sqrt(2 * _MOST_PIXELS / whole.area))
    ink = source.ink(page, scale)
    point = (letter_height(ink) or math.inf) / _LETTER
    if ink.shape[0] / point > _LEAST_PAGE:
        fine = min(_SCALE, point)
        ink = scaled(ink, fine / point)
        if prose := printed_prose(ink, fine):
            return [Region(box.grown(3).mapped(point / scale)) for box in find_regions(ink, fine, prose)]
    return [Region(whole)]
