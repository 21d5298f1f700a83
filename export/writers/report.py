"""HTML: one file that shows each reaction as printed beside the reaction as read."""

import base64
from collections.abc import Iterator

from rxnlens.engine.document import Document
from rxnlens.export.depiction import svg_of
from rxnlens.export.job import Job
from rxnlens.export.molfiles import molblock_of
from rxnlens.export.pictures import cropping
from rxnlens.export.records import Compound, Record
from rxnlens.export.templates import template


def write(job: Job) -> None:
    papers = ((document, _rows(job, document, records)) for document, records in job.papers(with_failed=True))
    with job.open() as file:
        file.writelines(template("report.html").generate(name=job.path.stem, papers=papers, redrawn=_redrawn))


def _rows(job: Job, document: Document, records: list[Record]) -> Iterator[tuple[Record, str]]:
    with cropping(job, document) as crop:
        for record in records:
            yield record, _address("image/png", crop(record.figure, record.box))


def _redrawn(compound: Compound) -> str:
    """As a picture of its own: inside an `img`, no label that a user typed can act as markup."""
    return _address("image/svg+xml", svg_of(molblock_of(compound)))


def _address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}" if content else ""
