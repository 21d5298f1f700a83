"""RXN: one file for each reaction."""

from collections.abc import Iterator
from itertools import chain, count, islice, takewhile
from pathlib import Path

from rxnlens.export.job import Job
from rxnlens.export.molfiles import RXN_PROGRAM, rxnfile


def write(job: Job) -> None:
    records = job.records()
    first = list(islice(records, 2))
    is_series = len(first) > 1
    written = 0
    for written, record in enumerate(chain(first, records), 1):
        with job.open(_numbered(job.path, written) if is_series else job.path) as file:
            file.write(rxnfile(record, job.options))
    if not first:
        job.warn("There is no reaction, so no RXN file was written")
    if is_series:
        # Left in the series, the tail of a longer export would bring back reactions that have since been rejected.
        job.obsolete += _ours_from(job.path, written + 1)
    if earlier := [path for path in (job.path, _numbered(job.path, 1)) if _is_ours(path) and not job.writes(path)]:
        job.warn(f"{earlier[0]} is left from an earlier export")


def _numbered(path: Path, number: int) -> Path:
    return path.with_stem(f"{path.stem}-{number:03}")


def _ours_from(path: Path, first: int) -> Iterator[Path]:
    return filter(_is_ours, takewhile(Path.exists, (_numbered(path, number) for number in count(first))))


def _is_ours(path: Path) -> bool:
    """An editor that saves the file puts its own name in the header."""
    return path.is_file() and path.read_bytes().split(b"\n", 3)[2:3] == [RXN_PROGRAM.encode()]
