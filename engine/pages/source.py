"""Opening PDFs and pictures. A file is known by its content, never by its extension."""

import math
import re
import threading
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from rxnlens.engine.errors import InputError
from rxnlens.engine.geometry import Box
from rxnlens.engine.ink import opaque, to_ink

if TYPE_CHECKING:
    from rxnlens.engine.pages.content import PageContent

SUFFIXES = (".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".bmp", ".gif")
MOST_PIXELS = 80_000_000  # an A3 page scanned at 600 dpi has 70 million
_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF")
_LOCK = threading.RLock()  # one for all files, because MuPDF is not thread-safe


class Source(ABC):
    """An open file. Pages count from 1, and places are in page space. Safe to use from several threads."""

    path: Path
    page_count: int
    in_points = False  # page space is in points, not pixels
    title = ""
    doi = ""

    @abstractmethod
    def page_size(self, page: int) -> tuple[float, float]: ...

    @abstractmethod
    def render(self, page: int, scale: float, box: Box | None = None) -> Image.Image:
        """The page, or `box` on it, in RGB at `scale` pixels to a unit of page space."""

    def ink(self, page: int, scale: float, box: Box | None = None) -> np.ndarray:
        return to_ink(self.render(page, scale, box))

    def content(self, page: int) -> "PageContent | None":
        """What the page is made of, if the file says so."""
        return None

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _reading(self, what: str) -> Iterator[None]:
        with _LOCK:
            try:
                yield
            except InputError:
                raise
            except Exception as error:  # decoders raise whatever their parsing trips over
                raise InputError(str(self.path), f"{what} is cut off or damaged") from error


class PictureSource(Source):
    def __init__(self, path: Path) -> None:
        self.path = path
        self._decoded: tuple[int, Image.Image] | None = None
        with self._reading("the picture"), warnings.catch_warnings(action="ignore"):
            try:
                self._file = Image.open(path, formats=_FORMATS)
            except UnidentifiedImageError:
                raise InputError(str(path), "not a PDF or a readable PNG, JPEG, TIFF, WebP, BMP or GIF") from None
            except Image.DecompressionBombError:
                raise self._too_large() from None
            try:
                # The other formats' further frames are animations or previews.
                self.page_count = getattr(self._file, "n_frames", 1) if self._file.format == "TIFF" else 1
                self._picture(1)
            except Exception:
                self._file.close()
                raise

    def page_size(self, page: int) -> tuple[float, float]:
        return self._picture(page).size

    def render(self, page: int, scale: float, box: Box | None = None) -> Image.Image:
        return self._resampled(page, scale, box).convert("RGB")

    def ink(self, page: int, scale: float, box: Box | None = None) -> np.ndarray:
        return to_ink(self._resampled(page, scale, box))

    def _resampled(self, page: int, scale: float, box: Box | None) -> Image.Image:
        picture = self._picture(page)
        whole = Box(0, 0, *picture.size)
        box = box or whole
        size = max(round(box.width * scale), 1), max(round(box.height * scale), 1)
        if Box.around([box, whole]) != whole:
            x0, y0 = math.floor(box.x0), math.floor(box.y0)
            padded = Image.new(picture.mode, (math.ceil(box.x1) - x0, math.ceil(box.y1) - y0), picture.getpixel((0, 0)))
            padded.paste(picture, (-x0, -y0))
            picture, box = padded, box.mapped(origin=(-x0, -y0))
        return picture.resize(size, Image.Resampling.BICUBIC, box)

    def close(self) -> None:
        with _LOCK:
            self._file.close()
            self._decoded = None

    def _picture(self, page: int) -> Image.Image:
        with self._reading("the picture"):
            if self._decoded is None or self._decoded[0] != page:
                self._file.seek(page - 1)
                if self._file.width * self._file.height > MOST_PIXELS:
                    raise self._too_large()
                self._decoded = page, opaque(ImageOps.exif_transpose(self._file))
            return self._decoded[1]

    def _too_large(self) -> InputError:
        return InputError(str(self.path), f"the picture has more than {MOST_PIXELS // 10**6} million pixels")


def open_source(path: str | Path, password: str | None = None) -> Source:
    path = Path(path)
    try:
        with path.open("rb") as file:
            start = file.read(1024)
    except OSError as error:
        raise InputError(str(path), (error.strerror or "cannot be read").lower()) from error
    if not start:
        raise InputError(str(path), "the file is empty")
    if b"%PDF-" not in start:
        return PictureSource(path)
    from rxnlens.engine.pages.pdf import PdfSource  # MuPDF is slow to load, and a screenshot does not need it

    return PdfSource(path, password)


def find_inputs(paths: Iterable[str | Path]) -> list[Path]:
    """Each file as given, and the PDFs and pictures under each folder in natural order, hidden ones left out."""
    found: list[Path] = []
    for path in map(Path, paths):
        found += sorted(_files_under(path), key=_natural_order) if path.is_dir() else [path]
    return list(dict.fromkeys(found))


def _files_under(folder: Path) -> Iterator[Path]:
    for path in folder.rglob("*"):
        is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.suffix.lower() in SUFFIXES and not is_hidden and path.is_file():
            yield path


def _natural_order(path: Path) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(12), path.as_posix().casefold())
