"""Reading one long file on several cores, a page at a time."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from rxnlens.engine.document import Document, Figure
from rxnlens.engine.errors import InputError
from rxnlens.engine.pages.source import Source, open_source
from rxnlens.engine.runtime import Runtime

if TYPE_CHECKING:
    from rxnlens.engine.pipeline import Engine

PAGES_A_PROCESS = 3  # fewer are read sooner than another process starts


def processes_for(path: Path, jobs: int) -> int:
    # A file that does not open is reported when it is read. Pictures are left alone, as opening one decodes it.
    if jobs > 1 and path.suffix.lower() in (".pdf", ".tif", ".tiff"):
        with suppress(InputError), open_source(path) as source:
            return min(jobs, source.page_count // PAGES_A_PROCESS)
    return 1


class SharedPages:
    def __init__(self, runtime: Runtime, processes: int) -> None:
        self._runtime, self._processes = runtime, processes

    def extract(self, path: Path, progress: Callable[[int, int], None]) -> Document:
        # ONNX Runtime's threads do not survive a fork.
        pool = ProcessPoolExecutor(self._processes, multiprocessing.get_context("spawn"), _follow_parent)
        try:
            with open_source(path) as source:
                pages = pool.map(partial(_read_page, self._runtime, path), range(1, source.page_count + 1))
                from rxnlens.engine.pipeline import Engine  # imported while the others start

                return Engine(self._runtime).document_of(path, source, pages, progress)
        finally:
            pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Ctrl+C is the parent's to handle, and if it is killed no child must be left waiting for work."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@cache
def _opened(runtime: Runtime, path: Path) -> tuple["Engine", Source]:
    from rxnlens.engine.pipeline import Engine

    return Engine(runtime), open_source(path)


def _read_page(runtime: Runtime, path: Path, page: int) -> tuple[Figure, ...]:
    engine, source = _opened(runtime, path)
    return engine.read_page(source, page)
