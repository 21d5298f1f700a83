"""The `.eln` archive (RO-Crate) that lab notebooks import: an experiment for each figure, with its picture."""

import hashlib
import json
import re
import zipfile
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import groupby
from typing import Any

from rxnlens.export.job import Job
from rxnlens.export.molfiles import rxnfile
from rxnlens.export.pictures import cropping
from rxnlens.export.records import Record
from rxnlens.export.templates import template
from rxnlens.export.text import name_of, one_line

Node = dict[str, Any]
METADATA = "ro-crate-metadata.json"
_AUTHOR = {"@id": "#rxnlens"}


def write(job: Job) -> None:
    root = re.sub(r"[\\/]", "_", one_line(job.path.stem)).strip(". ") or "reactions"
    now = datetime.now(UTC).isoformat(timespec="seconds")
    entries, files = [], []
    with zipfile.ZipFile(job.draft(), "w", zipfile.ZIP_DEFLATED) as archive:
        for records, picture in _figures(job):
            folder = f"./{records[0].id.rpartition('-r')[0]}/"
            contents = [("scheme.png", "image/png", picture)] if picture else []
            # Nothing in an RXN file would tell a notebook that it failed, so failures are only in the entry's text.
            contents += [
                (f"{record.id}.rxn", "chemical/x-mdl-rxnfile", rxnfile(record, job.options).encode())
                for record in records
                if not record.failed
            ]
            parts = [_file(folder, *content) for content in contents]
            archive.mkdir(f"{root}/{folder[2:]}")
            for part, (_, _, content) in zip(parts, contents, strict=True):
                archive.writestr(f"{root}/{part['@id'][2:]}", content)
            entries.append(_entry(folder, records, parts, now))
            files += parts
        crate = {
            "@context": "https://w3id.org/ro/crate/1.1/context",
            "@graph": [*_frame(root, entries, now), *entries, *files],
        }
        archive.writestr(f"{root}/{METADATA}", json.dumps(crate, indent=1))


def _figures(job: Job) -> Iterator[tuple[list[Record], bytes]]:
    for document, records in job.papers(with_failed=True):
        with cropping(job, document) as crop:
            for _, group in groupby(records, lambda record: id(record.figure)):
                together = list(group)
                yield together, crop(together[0].figure, together[0].figure.box)


def _file(folder: str, name: str, kind: str, content: bytes) -> Node:
    return {
        "@id": folder + name,
        "@type": "File",
        "name": name,
        "encodingFormat": kind,
        "contentSize": str(len(content)),
        "sha256": hashlib.sha256(content).hexdigest(),  # eLabFTW skips a file without it
    }


def _entry(folder: str, records: list[Record], parts: list[Node], now: str) -> Node:
    document, figure = records[0].document, records[0].figure
    place = name_of(document.source), f"page {figure.page}", figure.name
    return {
        "@id": folder,
        "@type": "Dataset",
        "genre": "experiment",  # or eLabFTW files it as a resource
        "name": one_line(", ".join(filter(None, place))),
        "author": _AUTHOR,
        "dateCreated": now,
        "keywords": "rxnlens,literature",
        "encodingFormat": "text/html",
        "text": template("entry.html").render(document=document, figure=figure, records=records),
        "hasPart": [{"@id": part["@id"]} for part in parts],
    }


def _frame(name: str, entries: list[Node], now: str) -> list[Node]:
    return [
        {
            "@id": METADATA,
            "@type": "CreativeWork",
            "about": {"@id": "./"},
            "conformsTo": {"@id": "https://w3id.org/ro/crate/1.1"},
            "dateCreated": now,
            "version": "1.0",
            "sdPublisher": _AUTHOR,
        },
        {
            "@id": "./",
            "@type": "Dataset",
            "name": name,
            "description": f"Reactions read from the literature by rxnlens {version('rxnlens')}",
            "datePublished": now,
            "license": "The pictures remain under the licences of their sources.",
            "hasPart": [{"@id": entry["@id"]} for entry in entries],
        },
        {**_AUTHOR, "@type": "Organization", "name": "rxnlens"},
    ]
