"""Crops of the source, for the formats that show what was read from."""

import io
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from rxnlens.engine.document import Document, Figure
from rxnlens.engine.errors import InputError
from rxnlens.engine.geometry import Box
from rxnlens.engine.pages.source import PictureSource, open_source
from rxnlens.export.job import Job

PDF_SCALE = 2.5  # pixels to the point
LONGEST_SIDE = 1800  # pixels
Crop = Callable[[Figure, Box], bytes]  # gives a PNG, or nothing if the source cannot be read


@contextmanager
def cropping(job: Job, document: Document) -> Iterator[Crop]:
    """A source that has gone, or is locked, costs its pictures and a warning, not the export."""
    with ExitStack() as stack:
        source, is_lost = None, False

        def crop(figure: Figure, box: Box) -> bytes:
            nonlocal source, is_lost
            if is_lost:
                return b""
            box = box.grown(2 + 0.015 * max(box.width, box.height))
            try:
                source = source or stack.enter_context(
                    job.opener(document) if job.opener else open_source(document.source)
                )
                scale = 1 if isinstance(source, PictureSource) else PDF_SCALE
                picture = source.render(figure.page, min(scale, LONGEST_SIDE / max(box.width, box.height)), box)
            except InputError as error:
                job.warn(f"No pictures of {document.source}: {error.cause}")
                is_lost = True
                return b""
            png = io.BytesIO()
            picture.rotate(-90 * figure.turns, expand=True).save(png, "PNG")
            return png.getvalue()

        yield crop
