"""The service that runs the engine."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rxnlens.desktop.work.pages import File, LastOpened
from rxnlens.engine.document import Figure, Item
from rxnlens.engine.editing.boxes import with_item
from rxnlens.engine.editing.workspace import Figures
from rxnlens.engine.geometry import Box

if TYPE_CHECKING:
    from rxnlens.engine.pipeline import Engine


PARSERS = {"layout": "By layout", "combined": "By layout, and the model where unsure", "qwen": "By the model"}


@dataclass(frozen=True)
class EngineSettings:
    device: str = "auto"
    parser: str = "layout"
    weights: str = ""  # a folder; empty for the shipped weights


EngineMaker = Callable[[EngineSettings], "Engine"]


def real_engine(settings: EngineSettings) -> "Engine":
    from rxnlens.engine.pipeline import Engine
    from rxnlens.engine.runtime import Runtime

    threads = min(max((os.cpu_count() or 1) // 2, 1), 4)  # the window and the page pictures need cores too
    return Engine(runtime=Runtime(Path(settings.weights) if settings.weights else None, settings.device, threads))


class PageReading(NamedTuple):
    figures: Figures
    joined: list[tuple[Figure, Figure]]  # a figure of the page before or after: as it was given, and as it is now


class ReadingService(LastOpened):
    def __init__(self, make_engine: EngineMaker, settings: EngineSettings) -> None:
        super().__init__()
        self._make_engine = make_engine
        self._settings = settings

    @cached_property
    def engine(self) -> "Engine":
        return self._make_engine(self._settings)

    def warm_up(self) -> str:
        """Loads the engine, and says what it runs on."""
        return "GPU" if "CUDA" in self.engine.runtime.provider_in_use() else "CPU"

    def read_page(self, file: File, page: int, before: Figures, after: Figures) -> PageReading:
        """`before` and `after` are the figures next to the page, from which a scheme may run on."""
        from rxnlens.engine.meaning.interpret import as_read

        found = self.engine.read_page(self.source(file), page)
        before, after = tuple(map(as_read, before)), tuple(map(as_read, after))
        every = self.engine.joined((*before, *found, *after)) if before or after else found
        others = zip(before + after, (each for each in every if each.page != page), strict=True)
        return PageReading(tuple(each for each in every if each.page == page), [(a, b) for a, b in others if a != b])

    def read_region(self, file: File, page: int, box: Box) -> Figure:
        return self.engine.read_region(self.source(file), page, box)

    def read_item(self, file: File, figure: Figure, item: Item, *, parse: bool) -> tuple[Item, Figure | None]:
        read = self.engine.read_item(self.source(file), figure.page, item)
        return read, self.parse(with_item(figure, read)) if parse else None

    def parse(self, figure: Figure) -> Figure:
        return self.engine.parse(figure)
