"""What a PDF says that a page is made of."""

from dataclasses import dataclass

from rxnlens.engine.geometry import Box


@dataclass(frozen=True, slots=True)
class TextLine:
    box: Box
    text: str
    size: float
    block: int  # the lines of a paragraph share it
    is_visible: bool = True  # a scan's recognised text is not, and is often wrong


@dataclass(frozen=True, slots=True)
class PageContent:
    lines: tuple[TextLine, ...] = ()
    pictures: tuple[Box, ...] = ()
    paths: tuple[Box, ...] = ()
