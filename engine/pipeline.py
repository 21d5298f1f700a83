"""The way from a file to its reactions: pages, figures, boxes, structures and text, roles, meaning."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from rxnlens.engine.boxes.detector import Detector, Sight
from rxnlens.engine.boxes.items import ItemReader
from rxnlens.engine.boxes.panels import with_panels_reversed
from rxnlens.engine.boxes.parts import Parts, chemical_parts, find_parts
from rxnlens.engine.document import Document, Figure, Item, Kind
from rxnlens.engine.geometry import Box
from rxnlens.engine.ink import has_sideways_letters, letter_height, strengthened
from rxnlens.engine.meaning.interpret import interpret
from rxnlens.engine.ordering import numbered
from rxnlens.engine.pages.captions import printed_caption
from rxnlens.engine.pages.frame import Frame
from rxnlens.engine.pages.source import Source, open_source
from rxnlens.engine.pages.survey import Region, survey
from rxnlens.engine.reactions.continuation import continued
from rxnlens.engine.reactions.judge import Judge
from rxnlens.engine.reactions.layout import parse_layout
from rxnlens.engine.runtime import Runtime
from rxnlens.engine.structures.reader import StructureReader
from rxnlens.engine.text.layer import with_stated_text
from rxnlens.engine.text.lines import LineReader

Progress = Callable[[int, int], None]

_PDF_SCALE = 300 / 72
_PDF_BOND = 10.5  # points: the usual length of a bond in print
_FINE_BOND = 32  # pixels: from here on, a larger picture of a bond shows nothing new
_MOST_PIXELS = 16_000_000  # in the picture of one figure


class Engine:
    """Reads files. Each network is loaded when it is first needed."""

    def __init__(self, runtime: Runtime | None = None) -> None:
        self.runtime = runtime or Runtime()

    @cached_property
    def _detector(self) -> Detector:
        return Detector(self.runtime)

    @cached_property
    def _judge(self) -> Judge:
        return Judge(self.runtime)

    @cached_property
    def _reader(self) -> ItemReader:
        return ItemReader(StructureReader(self.runtime), LineReader(self.runtime))

    def extract(self, path: str | Path, progress: Progress | None = None) -> Document:
        """`progress` is told how many pages are done, and how many there are."""
        with open_source(path) as source:
            pages = (self.read_page(source, page) for page in range(1, source.page_count + 1))
            return self.document_of(path, source, pages, progress)

    def document_of(
        self, path: str | Path, source: Source, pages: Iterable[tuple[Figure, ...]], progress: Progress | None
    ) -> Document:
        """Joins the figures of each page, in order, and works out what they mean together."""
        figures: list[Figure] = []
        for done, page in enumerate(pages, 1):
            figures += page
            if progress:
                progress(done, source.page_count)
        return interpret(Document(str(path), source.page_count, self.joined(figures), source.title, source.doi))

    def joined(self, figures: Sequence[Figure]) -> tuple[Figure, ...]:
        """Figures in reading order, with each scheme that goes on in the next carried across."""
        return continued(figures, self._judge) if len(figures) > 1 else tuple(figures)

    def read_page(self, source: Source, page: int) -> tuple[Figure, ...]:
        """The figures that hold chemistry."""
        figures = []
        for region in survey(source, page):
            sight, frame = self._look(source, page, region.box)
            if parts := chemical_parts(sight):
                figures.append(self._read(page, region, sight, frame, parts))
        return self.joined([f for f in figures if f.reactions or any(item.kind is Kind.MOLECULE for item in f.items)])

    def read_region(self, source: Source, page: int, box: Box) -> Figure:
        sight, frame = self._look(source, page, box)
        return self._read(page, Region(box), sight, frame, find_parts(sight))

    def read_item(self, source: Source, page: int, item: Item) -> Item:
        """Reads all the ink in the item's box as its kind says, whatever the detector takes it for."""
        sight, frame = self._look(source, page, item.box)
        if item.kind is Kind.MOLECULE:
            whole = Box(0, 0, *sight.ink.shape[::-1])
            read = frame.item(replace(item, box=whole, structure=self._reader.structure(sight.ink, whole)))
            return replace(item, text="", structure=read.structure)
        line = self._reader.all_as_text(sight)
        return replace(item, text=line.text, confidence=line.confidence, structure=None)

    def parse(self, figure: Figure) -> Figure:
        """Finds the reactions anew from the figure's items, arrows and plus signs."""
        upright = Frame(Box(0, 0, 0, 0), 1, -figure.turns % 4).figure(figure) if figure.turns else figure
        reactions = parse_layout(upright, self._judge)
        if figure.turns:
            back = Frame(Box(0, 0, 0, 0), 1, figure.turns)
            reactions = tuple(replace(each, arrow=each.arrow and back.arrow(each.arrow)) for each in reactions)
        return replace(figure, reactions=reactions)

    def _look(self, source: Source, page: int, box: Box) -> tuple[Sight, Frame]:
        """Shows the detector the box, upright and at a resolution that suits its bonds."""
        most = math.sqrt(_MOST_PIXELS / max(box.area, 1))
        scale = min(_PDF_SCALE if source.in_points else 1, most)
        ink = _ink(source, page, scale, box)
        # A slide, or a screenshot saved as a PDF, has letters larger than a journal's bonds.
        is_print = source.in_points and (letter_height(ink) or 0) < _PDF_BOND * scale
        sight = self._detector.look(ink, _PDF_BOND * scale if is_print else None)
        sight, turns = self._upright(sight)
        finer = min(scale * _FINE_BOND / sight.bond, 3 * scale, most)
        if finer > 1.35 * scale and sight.has_molecules:
            sight, scale = sight.enlarged(_ink(source, page, finer, box, turns), finer / scale), finer
        return sight, Frame(box, scale, turns)

    def _upright(self, sight: Sight) -> tuple[Sight, int]:
        """The detector may overlook that a little text lies on its side, and may take one side for the other."""

        def turned(turns: int) -> tuple[Sight, int]:
            return self._detector.look(np.ascontiguousarray(np.rot90(sight.ink, -turns)), sight.bond), turns

        seen = sight.quarter_turns()
        if not seen and not (sight.has_molecules and has_sideways_letters(sight.ink)):
            return sight, 0
        other, turns = turned(seen or 3)
        if not seen and other.text_running() <= 1.5 * sight.text_running():
            return sight, 0
        return turned(4 - turns) if self._reader.is_upside_down(other) else (other, turns)

    def _read(self, page: int, region: Region, sight: Sight, frame: Frame, parts: Parts) -> Figure:
        found, pluses = self._reader.read(sight, parts)
        items = numbered(found)
        name, caption = printed_caption(items)
        name, caption = region.name or name, f"{region.caption} {caption}".strip()
        upright = Figure(page, region.box, items, (), tuple(parts.arrows), tuple(pluses), name, caption, frame.turns)
        figure = frame.figure(upright)
        return self.parse(replace(figure, items=tuple(with_stated_text(item, region.text) for item in figure.items)))


def _ink(source: Source, page: int, scale: float, box: Box, turns: int = 0) -> np.ndarray:
    return np.ascontiguousarray(np.rot90(strengthened(with_panels_reversed(source.ink(page, scale, box))), -turns))
