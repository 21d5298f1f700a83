"""The service that opens files and draws their pages."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rxnlens.engine.document import Document
from rxnlens.engine.errors import InputError
from rxnlens.engine.geometry import Box

if TYPE_CHECKING:
    from rxnlens.engine.pages.source import Source

Size = tuple[float, float]
A4: Size = (595.0, 842.0)  # stands in for a page whose size cannot be read


class File(NamedTuple):
    path: Path
    password: str | None = None

    def open(self) -> "Source":
        from rxnlens.engine.pages.source import open_source  # only the child processes need the decoders

        return open_source(self.path, self.password)


class Pixels(NamedTuple):
    width: int
    height: int
    rgb: bytes


class LastOpened:
    """Keeps one file open, since requests come in runs."""

    def __init__(self) -> None:
        self._last: tuple[File, Source] | None = None

    def source(self, file: File) -> "Source":
        if self._last and self._last[0] == file:
            return self._last[1]
        source = file.open()
        if self._last:
            self._last[1].close()
        self._last = file, source
        return source


class PageService(LastOpened):
    def warm_up(self) -> None:
        import rxnlens.engine.pages.pdf  # noqa: F401

    def expand(self, paths: list[Path]) -> list[Path]:
        from rxnlens.engine.pages.source import find_inputs

        return find_inputs(paths)

    def describe(self, file: File) -> tuple[Document, tuple[Size, ...]]:
        """An unread document, and the sizes of its pages."""
        with file.open() as source:
            pages = tuple(range(1, source.page_count + 1))
            document = Document(str(file.path), len(pages), title=source.title, doi=source.doi, unread_pages=pages)
            return document, tuple(_size(source, page) for page in pages)

    def render(self, file: File, page: int, scale: float, box: Box) -> Pixels:
        picture = self.source(file).render(page, scale, box)
        return Pixels(picture.width, picture.height, picture.tobytes())


def _size(source: "Source", page: int) -> Size:
    try:
        return source.page_size(page)
    except InputError:  # reading the page will say why
        return A4
