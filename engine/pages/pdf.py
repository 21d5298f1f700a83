"""PDF files, through PyMuPDF."""

import re
from functools import cached_property
from pathlib import Path

import pymupdf
from PIL import Image

from rxnlens.engine.errors import InputError, LockedError
from rxnlens.engine.geometry import Box
from rxnlens.engine.pages.content import PageContent, TextLine
from rxnlens.engine.pages.source import MOST_PIXELS, Source

LONGEST_SIDE = 100 * 72  # points; an A0 poster is 47 inches high
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>]*[\w]")
_NO_TITLE = re.compile(r"\.(docx?|pdf|dvi|tex|indd|qxd)\b|^untitled|\d\.\.\d", re.IGNORECASE)

# MuPDF would print each flaw that it works around.
pymupdf.TOOLS.mupdf_display_errors(False)


class PdfSource(Source):
    in_points = True

    def __init__(self, path: Path, password: str | None = None) -> None:
        self.path = path
        with self._reading("the PDF"):
            self._document = pymupdf.open(path, filetype="pdf")
            try:
                self._check(password)
            except Exception:
                self._document.close()
                raise
            self.page_count = self._document.page_count

    def _check(self, password: str | None) -> None:
        if self._document.needs_pass and not self._document.authenticate(password or ""):
            cause = "the password is wrong" if password else "the PDF is locked with a password"
            raise LockedError(str(self.path), cause)
        # MuPDF rebuilds what it can of a broken download, and the lost pages would pass for blank ones.
        if self._document.is_repaired and not self._has_end():
            raise InputError(str(self.path), "the PDF is cut off")
        if not self._document.page_count:
            raise InputError(str(self.path), "the PDF has no pages")

    def _has_end(self) -> bool:
        with self.path.open("rb") as file:
            file.seek(max(self.path.stat().st_size - 4096, 0))
            return b"%%EOF" in file.read()

    @cached_property
    def title(self) -> str:  # type: ignore[override]
        with self._reading("the PDF"):
            stated = " ".join(self._document.metadata.get("title", "").split())
        if len(stated.split()) >= 3 and not _NO_TITLE.search(stated):
            return stated
        blocks: dict[tuple[int, int], list[str]] = {}
        for line in self.content(1).lines:
            if line.is_visible:
                blocks.setdefault((round(line.size), line.block), []).append(line.text)
        headings = [(size, " ".join(texts)) for (size, _), texts in blocks.items()]
        headings = [(size, text) for size, text in headings if size >= 12 and 4 <= len(text.split()) <= 50]
        return " ".join(max(headings, key=lambda heading: heading[0], default=(0, ""))[1].split())

    @cached_property
    def doi(self) -> str:  # type: ignore[override]
        with self._reading("the PDF"):
            found = _DOI.search(f"{self._document.metadata.get('subject', '')} {self._document[0].get_text()}")
        return found[0] if found else ""

    def page_size(self, page: int) -> tuple[float, float]:
        with self._reading(f"page {page}"):
            size = self._document[page - 1].rect
        if max(size.width, size.height) > LONGEST_SIDE:
            raise InputError(str(self.path), f"page {page} is more than {LONGEST_SIDE // 72} inches long")
        return size.width, size.height

    def render(self, page: int, scale: float, box: Box | None = None) -> Image.Image:
        box = box or Box(0, 0, *self.page_size(page))
        if box.area * scale**2 > MOST_PIXELS:
            raise InputError(str(self.path), f"page {page} is too large to draw at this size")
        picture = Image.new("RGB", (max(round(box.width * scale), 1), max(round(box.height * scale), 1)), "white")
        with self._reading(f"page {page}"):
            # The shift puts the box's corner on a whole pixel. Readers' notes and highlights are not the paper's ink.
            matrix = pymupdf.Matrix(scale, 0, 0, scale, -box.x0 * scale, -box.y0 * scale)
            drawn = self._document[page - 1].get_pixmap(matrix=matrix, clip=tuple(box), annots=False)
            if drawn.width and drawn.height:
                picture.paste(Image.frombytes("RGB", (drawn.width, drawn.height), drawn.samples_mv), drawn.irect[:2])
        return picture

    def content(self, page: int) -> PageContent:
        with self._reading(f"page {page}"):
            # A page's reading begins here, and MuPDF would keep 256 MB of the earlier pages' decoded pictures.
            pymupdf.TOOLS.store_shrink(100)
            sheet = self._document[page - 1]
            turn = sheet.rotation_matrix

            def placed(corners: tuple[float, ...]) -> Box:
                return Box(*(pymupdf.Rect(corners) * turn)) if sheet.rotation else Box(*corners)

            lines = tuple(
                TextLine(
                    placed(line["bbox"]),
                    "".join(span["text"] for span in spans),
                    max(span["size"] for span in spans),
                    block["number"],
                    any(span["alpha"] for span in spans),
                )
                for block in sheet.get_text("dict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]
                for line in block["lines"]
                if (spans := line["spans"])
            )
            marks = sheet.get_bboxlog()
            return PageContent(
                lines,
                pictures=tuple(placed(corners) for kind, corners in marks if kind in ("fill-image", "fill-imgmask")),
                paths=tuple(placed(corners) for kind, corners in marks if kind.endswith("-path")),
            )

    def close(self) -> None:
        with self._reading("the PDF"):
            if not self._document.is_closed:
                self._document.close()
                pymupdf.TOOLS.store_shrink(100)
