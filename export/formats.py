"""The export formats, and `write`, through which the window, the command line and scripts all export."""

import importlib
import importlib.util
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from rxnlens.engine.document import Document
from rxnlens.export.errors import ExportError
from rxnlens.export.options import Opener, Options


@dataclass(frozen=True)
class Format:
    suffix: str
    name: str
    module: str  # in `export.writers`, imported when used
    drops: tuple[str, ...] = ()  # what it has no room for, in words fit for a dialog
    has_molfiles: bool = False  # whether `Options.v3000` and `Options.superatoms` apply
    needs: str = ""  # a module that only an extra installs; the extra is named like the writer

    @property
    def available(self) -> bool:
        return not self.needs or importlib.util.find_spec(self.needs) is not None


_FAILED, _LAYOUT, _PICTURES = "failed reactions", "the drawn layout and abbreviations", "pictures"
FORMATS = {
    entry.suffix: entry
    for entry in (
        Format(".rdf", "RDfile", "rdfile", (_FAILED, _PICTURES), has_molfiles=True),
        Format(
            ".rxn",
            "RXN files, one for each reaction",
            "rxn",
            ("conditions and yields beyond a short comment", "DOI and box", _FAILED, _PICTURES),
            has_molfiles=True,
        ),
        Format(".sdf", "SD file, a record for each molecule", "sdf", (_FAILED, _PICTURES), has_molfiles=True),
        Format(".csv", "Table for Excel", "table", (_LAYOUT, _PICTURES)),
        Format(".smi", "Reaction SMILES", "smiles", ("conditions and yields", _LAYOUT, _FAILED, _PICTURES)),
        Format(".cdxml", "ChemDraw XML", "cdxml", (_FAILED, _PICTURES)),
        Format(".eln", "Lab notebook archive", "eln", has_molfiles=True),
        Format(".html", "Report with pictures", "report", ("structure files for other programs",)),
        Format(".json", "JSON", "plain_json", (_PICTURES,)),
        Format(".pbtxt", "Open Reaction Database", "ord", (_LAYOUT, _FAILED, _PICTURES), needs="ord_schema"),
    )
}
DEFAULTS = Options()


@dataclass(frozen=True)
class Written:
    paths: tuple[Path, ...]
    warnings: tuple[str, ...] = ()  # sentences on what was left out or is incomplete
    reactions: int = 0  # variants included


def format_of(path: str | Path) -> Format:
    found = FORMATS.get(Path(path).suffix.lower())
    if found is None:
        raise ExportError(f"{path}: not a format that rxnlens writes; use {', '.join(FORMATS)}")
    if not found.available:
        raise ExportError(f"{path}: this format needs the '{found.module}' extra; see docs/formats.md")
    return found


def write(
    documents: Document | Iterable[Document],
    path: str | Path,
    options: Options = DEFAULTS,
    opener: Opener | None = None,
) -> Written:
    """Exports in the format that the suffix names, or raises `ExportError` and leaves old files as they were.

    `documents` is gone through once and not kept, so it may be a generator. Pictures are cut from `Document.source`
    unless there is an `opener`, such as `Project.open_source`.
    """
    from rxnlens.export.job import Job

    documents = [documents] if isinstance(documents, Document) else documents
    writer = importlib.import_module(f"rxnlens.export.writers.{format_of(path).module}")
    try:
        with Job(documents, Path(path), options, opener) as job:
            writer.write(job)
            return Written(job.publish(), job.warnings(), job.reactions)
    except OSError as error:
        raise ExportError(f"{path}: cannot be written: {error.strerror or error}") from error
