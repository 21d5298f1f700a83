"""The SQLite file under a project: its tables, and the checks that it passes before anything is written to it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from rxnlens.engine.errors import InputError
from rxnlens.export.atomic import replacing
from rxnlens.export.project.codec import DAMAGE

VERSION = 2  # added the verdicts on variants
APPLICATION_ID = int.from_bytes(b"RXNL")
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
BEGIN;
CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    source TEXT NOT NULL UNIQUE,
    sha256 TEXT NOT NULL UNIQUE,
    header BLOB NOT NULL
);
CREATE TABLE files (
    document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    content BLOB NOT NULL
);
CREATE TABLE pages (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    page INTEGER NOT NULL,
    figures BLOB NOT NULL,
    PRIMARY KEY (document, page)
);
COMMIT;
"""


def create(path: Path) -> None:
    with replacing(path) as draft, closing(sqlite3.connect(draft)) as connection:
        connection.executescript(SCHEMA)
        drop_journal(path)


def drop_journal(path: Path) -> None:
    """Before a new file takes `path`: SQLite would play the journal of a killed edit of the old one into it."""
    Path(f"{path.resolve()}-journal").unlink(missing_ok=True)


def connect(path: Path) -> sqlite3.Connection:
    """Opens a sound project of a version that we know, or raises `InputError`."""
    with reading(path):
        _check_header(path)
        # Not `mode=ro` even for a reader: it may have to roll back what a killed writer left half done.
        connection = sqlite3.connect(
            f"{path.resolve().as_uri()}?mode=rw", uri=True, isolation_level=None, check_same_thread=False, timeout=30
        )
        try:
            # A removed paper must not linger in a file that is passed on, and a file from others runs no SQL of theirs.
            connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA trusted_schema = OFF")
            _check_content(connection, path)
        except BaseException:
            connection.close()
            raise
    return connection


def _check_header(path: Path) -> None:
    """From the bytes, because SQLite may change a database just by opening it."""
    with path.open("rb") as file:
        header = file.read(72)
    if not header.startswith(b"SQLite format 3\0") or int.from_bytes(header[68:72]) != APPLICATION_ID:
        raise InputError(str(path), "not an rxnlens project" if header else "the file is empty")
    if int.from_bytes(header[60:64]) > VERSION:
        raise InputError(str(path), "saved by a newer version of rxnlens; update rxnlens to open it")


def _check_content(connection: sqlite3.Connection, path: Path) -> None:
    connection.execute("BEGIN")  # so that no writer changes the size meanwhile
    (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    (size,) = connection.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()
    orphan = connection.execute("PRAGMA foreign_key_check").fetchone()
    if verdict != "ok" or orphan or path.stat().st_size < size:
        raise damaged(path)
    connection.execute("COMMIT")


def damaged(path: Path) -> InputError:
    return InputError(str(path), "the project is damaged or cut off; it was left as it is")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Names the file and the cause in whatever goes wrong."""
    try:
        yield
    except OSError as error:
        raise InputError(str(path), (error.strerror or str(error)).lower()) from error
    except (sqlite3.Error, *DAMAGE) as error:
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
            raise InputError(str(path), str(error)) from error
        raise damaged(path) from error
