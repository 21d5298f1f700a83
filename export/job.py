"""One export in progress: what a writer takes its reactions from and puts its files through."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self, TextIO

from rxnlens.engine.document import Document
from rxnlens.export.atomic import draft_of, publish
from rxnlens.export.errors import ExportError
from rxnlens.export.options import Opener, Options
from rxnlens.export.records import Completeness, Record, records_of, stem_of

_UNREAD = "Reactions with a molecule that was not read, marked as incomplete"
_FAILED = "Failed reactions, left out because this format would show them as if they had worked"


class Job:
    """Files are written as drafts and put in place together, once the writer has finished."""

    def __init__(self, documents: Iterable[Document], path: Path, options: Options, opener: Opener | None) -> None:
        self.path = path
        self.options = options
        self.opener = opener
        self.reactions = 0
        self.obsolete: list[Path] = []  # files of an earlier export that this one replaces without overwriting them
        self._documents = documents
        self._sources: set[Path] = set()
        self._drafts: dict[Path, Path] = {}  # by target
        self._counts: Counter[str] = Counter()
        self._notes: list[str] = []

    def papers(self, *, with_failed: bool) -> Iterator[tuple[Document, list[Record]]]:
        """Each document, whole, with the reactions that the options ask for."""
        stems: Counter[str] = Counter()
        for document in self._documents:
            self._sources.add(Path(document.source))
            if document.unread_pages:
                self.warn(f"{document.source}: {len(document.unread_pages)} of its pages have not been read")
            stem = stem_of(document)
            stems[stem.lower()] += 1
            repeat = stems[stem.lower()]
            records = records_of(document, stem if repeat == 1 else f"{stem}--{repeat}", self.options)
            if not with_failed:
                self._counts[_FAILED] += sum(record.failed for record in records)
                records = [record for record in records if not record.failed]
            self._counts[_UNREAD] += sum(record.completeness == Completeness.INCOMPLETE for record in records)
            self.reactions += len(records)
            yield document, records

    def records(self, *, with_failed: bool = False) -> Iterator[Record]:
        for _, records in self.papers(with_failed=with_failed):
            yield from records

    def draft(self, target: Path | None = None) -> Path:
        """Where to write what will become `target`, by default the export's own path."""
        target = target or self.path
        self._drafts[target] = draft_of(target)
        return self._drafts[target]

    def writes(self, target: Path) -> bool:
        return target in self._drafts

    def open(self, target: Path | None = None, encoding: str = "utf-8") -> TextIO:
        return self.draft(target).open("w", encoding=encoding, errors="replace", newline="")

    def warn(self, sentence: str) -> None:
        self._notes.append(sentence)

    def warnings(self) -> tuple[str, ...]:
        return (*(f"{what}: {count}" for what, count in self._counts.items() if count), *self._notes)

    def publish(self) -> tuple[Path, ...]:
        inputs = {_identity(source) for source in self._sources} - {None}
        for target in self._drafts:
            if _identity(target) in inputs:
                raise ExportError(f"{target}: is one of the inputs; choose another name")
            if target.is_dir():
                raise ExportError(f"{target}: is a folder")
        for target, draft in self._drafts.items():
            publish(draft, target)
        for path in self.obsolete:
            path.unlink()
        return tuple(self._drafts)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for draft in self._drafts.values():
            draft.unlink(missing_ok=True)


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino
