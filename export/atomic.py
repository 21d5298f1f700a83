"""Replacing files whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def draft_of(target: Path) -> Path:
    """An unused hidden name in the target's folder: only there is a rename atomic."""
    return target.resolve().with_name(f".{uuid.uuid4().hex}.part")


def publish(draft: Path, target: Path) -> None:
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    if target.exists():
        shutil.copymode(target, draft)  # a private file stays private
    draft.replace(target.resolve())


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Gives a path to write to, which becomes `target` if the block succeeds."""
    draft = draft_of(target)
    try:
        yield draft
        publish(draft, target)
    finally:
        draft.unlink(missing_ok=True)
