"""A project: the sources, what was read from them and every correction, saved as it is made."""

import hashlib
import sqlite3
import tempfile
import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any, Self

import msgspec
import platformdirs
from filelock import BaseFileLock, FileLock, Timeout

from rxnlens.engine.document import Document, Figure
from rxnlens.engine.errors import InputError
from rxnlens.export.atomic import replacing
from rxnlens.export.errors import ExportError, InUseError
from rxnlens.export.project import database
from rxnlens.export.project.codec import DOCUMENT, FIGURES, collector_paused

if TYPE_CHECKING:
    from rxnlens.engine.pages.source import Source

SUFFIX = ".rxnlens"
LARGEST_SOURCE = 990_000_000  # bytes; SQLite's limit on a row is 1,000,000,000


class Project:
    """Get one from `open`, `create` or `unnamed`. Its methods may be called from any thread.

    A document is known by its `source`, which is unique in the project. Each change is one transaction: when the
    method returns it is on the disk, and when it raises `ExportError` the file is as it was before.
    """

    def __init__(self, path: Path, claim: BaseFileLock | None) -> None:
        self._mutex = threading.RLock()
        self._unpacked = tempfile.TemporaryDirectory(prefix="rxnlens-", ignore_cleanup_errors=True)
        self._attach(path, claim)

    def _attach(self, path: Path, claim: BaseFileLock | None) -> None:
        try:
            self._connection = database.connect(path)
        except BaseException:
            if claim:
                claim.release()
            raise
        self.path = path
        self._claim = claim
        self._data_version = self._value("PRAGMA data_version")
        self._saved: dict[str, Document] = {}  # what the file holds, so that `save` writes only what differs

    @classmethod
    def open(cls, path: str | Path, *, read_only: bool = False) -> Self:
        """Raises `InputError` for a damaged or newer file, and `InUseError` if another window edits it.

        Any number of readers may be open beside the one editor.
        """
        return cls(Path(path), None if read_only else _claim(Path(path)))

    @classmethod
    def create(cls, path: str | Path) -> Self:
        path = Path(path)
        claim = _claim(path)
        try:
            with _saving(path):
                if path.exists():
                    raise ExportError(f"{path}: already exists")
                database.create(path)
        except BaseException:
            claim.release()
            raise
        return cls(path, claim)

    @classmethod
    def unnamed(cls) -> Self:
        """A new project in the user's data folder. It stays there, `recoverable`, until `save_as` or `discard`."""
        return cls.create(_folder("unnamed") / f"{time.strftime('%Y-%m-%d %H.%M')} {uuid.uuid4().hex[:6]}{SUFFIX}")

    @property
    def is_unnamed(self) -> bool:
        return self.path.resolve().parent == _data_folder().resolve() / "unnamed"

    def sources(self) -> list[str]:
        """The documents' names, in the order in which they were added."""
        with self._reading():
            return [source for (source,) in self._connection.execute("SELECT source FROM documents ORDER BY id")]

    def documents(self) -> list[Document]:
        with collector_paused():
            return [self.document(source) for source in self.sources()]

    def document(self, source: str) -> Document:
        with self._reading():
            if source in self._saved:
                return self._saved[source]
            document = self._load(source)
            if self._claim:  # a reader keeps nothing, so a library of any size can stream through it
                self._saved[source] = document
            return document

    def find(self, file: str | Path) -> str | None:
        """The name of the document with this file's content, if there is one."""
        digest = digest_of(Path(file))
        with self._reading():
            return self._value("SELECT source FROM documents WHERE sha256 = ?", digest)

    def add(self, file: str | Path, document: Document | None = None) -> Document:
        """Stores the file's bytes with `document` (by default an empty one) and returns the document to work on.

        If the project has the same bytes, under any name, that document is returned and nothing changes. If another
        file has taken the name, the returned document has a new one: `a (2).png`.
        """
        file = Path(file)
        with database.reading(file):
            if file.stat().st_size > LARGEST_SOURCE:
                raise InputError(str(file), f"a project holds files of up to {LARGEST_SOURCE // 10**6} MB")
            content = file.read_bytes()
        digest = hashlib.sha256(content).hexdigest()
        document = document or Document(str(file))
        with self._transaction():
            if known := self._value("SELECT source FROM documents WHERE sha256 = ?", digest):
                return self.document(known)
            document = replace(document, source=self._free_name(document.source))
            row = self._connection.execute(
                "INSERT INTO documents (source, sha256, header) VALUES (?, ?, x'')",
                (document.source, digest),
            ).lastrowid
            self._connection.execute("INSERT INTO files VALUES (?, ?)", (row, content))
            self._store(document, Document(document.source))
        return document

    def save(self, document: Document) -> None:
        """Call this after every edit, with the document as it is shown. Only the pages that changed are written.

        What a failed call could not write, the next one does.
        """
        with self._mutex:
            with self._transaction():
                self._store(document, self.document(document.source))
            self._saved[document.source] = document

    def remove(self, source: str) -> None:
        with self._mutex:
            with self._transaction():
                self._connection.execute("DELETE FROM documents WHERE source = ?", (source,))
            self._saved.pop(source, None)

    def source_file(self, source: str) -> Path:
        """A copy of the stored file, for `open_source`. It lasts until the project is closed."""
        with self._reading():
            row = self._id(source)
            digest = self._value("SELECT sha256 FROM documents WHERE id = ?", row)
            # The names come from a file that anyone may have made: only harmless characters reach the disk.
            name = "".join(c if c.isalnum() or c in " .-()" else "_" for c in PureWindowsPath(source).name[-60:])
            path = Path(self._unpacked.name, hashlib.sha256(digest.encode()).hexdigest()[:16], name.strip(". ") or "_")
            if not path.exists():
                content = self._value("SELECT content FROM files WHERE document = ?", row)
                if hashlib.sha256(content).hexdigest() != digest:
                    raise InputError(str(self.path), f"its copy of {name} is damaged")
                path.parent.mkdir(exist_ok=True)
                with replacing(path) as draft:
                    draft.write_bytes(content)
            return path

    def open_source(self, document: Document, password: str | None = None) -> "Source":
        from rxnlens.engine.pages.source import open_source

        return open_source(self.source_file(document.source), password)

    def save_as(self, path: str | Path) -> None:
        """Copies the project to `path`, over any file there, and goes on in the copy. An unnamed one is moved."""
        path = Path(path)
        with self._mutex:
            if path.exists() and self.path.exists() and path.samefile(self.path):
                return
            claim = _claim(path)
            try:
                with _saving(path), replacing(path) as draft:
                    with closing(sqlite3.connect(draft)) as copy:
                        self._connection.backup(copy)
                    database.drop_journal(path)
            except BaseException:
                claim.release()
                raise
            self._detach(delete=self.is_unnamed)
            self._attach(path, claim)

    def close(self) -> None:
        """An unnamed project is kept for `recoverable`, unless it is empty."""
        with self._mutex:
            is_empty = False
            with suppress(InputError):
                is_empty = not self.sources()
            self._detach(delete=is_empty and self.is_unnamed)
            self._unpacked.cleanup()

    def discard(self) -> None:
        """Closes the project, and deletes it if it is unnamed."""
        with self._mutex:
            self._detach(delete=self.is_unnamed)
            self._unpacked.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _detach(self, *, delete: bool) -> None:
        self._connection.close()
        if self._claim:
            if delete:
                self.path.unlink(missing_ok=True)
            self._claim.release()
            self._claim = None

    def _value(self, query: str, *parameters: object) -> Any:
        row = self._connection.execute(query, parameters).fetchone()
        return row and row[0]

    def _id(self, source: str) -> int:
        row = self._value("SELECT id FROM documents WHERE source = ?", source)
        if row is None:
            raise InputError(source, f"not in the project {self.path.name}")
        return row

    def _free_name(self, source: str) -> str:
        source = source.encode(errors="replace").decode()  # a file's name need not be valid Unicode
        suffix = Path(source).suffix
        names = (source if n == 1 else f"{source.removesuffix(suffix)} ({n}){suffix}" for n in count(1))
        return next(name for name in names if not self._value("SELECT 1 FROM documents WHERE source = ?", name))

    def _load(self, source: str) -> Document:
        rows = self._connection.execute(  # one statement, so that it sees no edit half made
            "SELECT header, figures FROM documents LEFT JOIN pages ON document = id WHERE id = ? ORDER BY page",
            (self._id(source),),
        ).fetchall()
        figures = tuple(figure for _, page in rows if page is not None for figure in FIGURES.decode(page))
        header = DOCUMENT.decode(rows[0][0])
        if header.source != source:
            raise database.damaged(self.path)
        return replace(header, figures=figures)

    def _store(self, document: Document, before: Document) -> None:
        row, execute = self._id(document.source), self._connection.execute
        execute("UPDATE documents SET header = ? WHERE id = ?", (DOCUMENT.encode(replace(document, figures=())), row))
        old, new = _by_page(before), _by_page(document)
        for page in old.keys() - new.keys():
            execute("DELETE FROM pages WHERE document = ? AND page = ?", (row, page))
        for page, figures in new.items():
            if figures != old.get(page):
                execute("REPLACE INTO pages VALUES (?, ?, ?)", (row, page, FIGURES.encode(tuple(figures))))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        with self._mutex, database.reading(self.path):
            yield

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._mutex, _saving(self.path):
            if not self._claim:
                raise ExportError(f"{self.path}: not open for editing")
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                # The claim is known on this machine only, and the file may be on a shared drive.
                if self._value("PRAGMA data_version") != self._data_version:
                    raise ExportError(f"{self.path}: changed by someone else meanwhile; save under another name")
                # An older rxnlens must refuse the file from now on, or it would drop the fields that it does not know.
                self._connection.execute(f"PRAGMA user_version = {database.VERSION}")
                yield


def recoverable() -> list[Path]:
    """The unnamed projects that no window has open, newest first."""
    found = []
    for path in _data_folder().glob(f"unnamed/*{SUFFIX}"):
        with suppress(InUseError, OSError):
            _claim(path).release()
            found.append((path.stat().st_mtime, path))
    return [path for _, path in sorted(found, reverse=True)]


def digest_of(file: Path) -> str:
    with database.reading(file), file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _by_page(document: Document) -> dict[int, list[Figure]]:
    pages = defaultdict(list)
    for figure in document.figures:
        pages[int(figure.page)].append(figure)
    return pages


def _data_folder() -> Path:
    return platformdirs.user_data_path("rxnlens", appauthor=False)


def _folder(name: str) -> Path:
    folder = _data_folder() / name
    with _saving(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def _claim(path: Path) -> BaseFileLock:
    """The right to edit. The system takes it back when the process ends, however it ends."""
    name = hashlib.sha256(bytes(path.resolve())).hexdigest()
    lock = FileLock(_folder("locks") / name, timeout=0, thread_local=False)
    with _saving(path):
        try:
            lock.acquire()
        except Timeout:
            raise InUseError(str(path), "the project is open in another window") from None
    return lock


@contextmanager
def _saving(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error, msgspec.ValidationError) as error:
        raise ExportError(f"{path}: could not be saved: {getattr(error, 'strerror', None) or error}") from error
