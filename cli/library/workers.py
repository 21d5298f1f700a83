"""Reading files in child processes, so that a file that crashes or hangs the engine costs only that file."""

import multiprocessing
import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Protocol

from rxnlens.engine.document import Document
from rxnlens.engine.errors import InputError, RxnlensError

PATIENCE = 600.0  # seconds for one page
Outcome = Document | InputError
Progress = Callable[[Path, int, int], None]  # the file, its pages done and its pages in all


class Extractor(Protocol):
    def extract(self, path: Path, progress: Callable[[int, int], None]) -> Document: ...


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def read_one(engine: Extractor, file: Path, progress: Progress) -> Outcome:
    """Raises only what would befall every file, such as missing weights."""
    try:
        return engine.extract(file, lambda done, total: progress(file, done, total))
    except InputError as error:
        return error
    except RxnlensError:
        raise
    except Exception as error:
        detail = " ".join(f"{type(error).__name__} {error}".split())
        return InputError(str(file), f"could not be read, through a fault in rxnlens ({detail})")


def read_all(
    make_engine: Callable[[], Extractor],
    files: Sequence[Path],
    jobs: int,
    progress: Progress,
    patience: float = PATIENCE,
) -> Iterator[tuple[Path, Outcome]]:
    """Each file with its outcome, as they finish. `make_engine` is pickled and called once in each child."""
    waiting = deque(files)
    busy: dict[Connection, _Worker] = {}
    try:
        while waiting or busy:
            while waiting and len(busy) < jobs:
                worker = _Worker(make_engine)
                busy[worker.pipe] = worker
                worker.give(waiting.popleft())
            ready = wait(list(busy), timeout=min(patience, 5))
            for worker in list(busy.values()):
                file = worker.file
                outcome = worker.hear(progress) if worker.pipe in ready else worker.check(patience)
                if outcome is None:
                    continue
                if waiting and worker.process.is_alive():
                    worker.give(waiting.popleft())
                else:
                    busy.pop(worker.pipe).stop()
                yield file, outcome
    finally:
        for worker in busy.values():
            worker.stop()


class _Worker:
    """With a pipe of its own: a queue shared by all can be left locked by one that dies."""

    file: Path

    def __init__(self, make_engine: Callable[[], Extractor]) -> None:
        context = multiprocessing.get_context("spawn")  # ONNX Runtime's threads do not survive a fork
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(make_engine, theirs), daemon=True)
        self.process.start()
        theirs.close()

    def give(self, file: Path) -> None:
        self.file, self._heard = file, time.monotonic()
        with suppress(ConnectionError):  # `hear` will find that it has died
            self.pipe.send(file)

    def hear(self, progress: Progress) -> Outcome | None:
        self._heard = time.monotonic()
        try:
            message = self.pipe.recv()
        except (EOFError, OSError):
            self.process.join()
            return InputError(str(self.file), f"the reader crashed on it (exit status {self.process.exitcode})")
        if isinstance(message, Document | InputError):
            return message
        if isinstance(message, RxnlensError):
            raise message
        progress(*message)
        return None

    def check(self, patience: float) -> Outcome | None:
        if time.monotonic() - self._heard < patience or self.pipe.poll():
            return None
        self.stop()
        return InputError(str(self.file), f"given up after {patience:.0f} s on one page")

    def stop(self) -> None:
        self.process.kill()  # a worker writes nothing, so it has nothing to finish
        self.process.join()
        self.pipe.close()


def _serve(make_engine: Callable[[], Extractor], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    with suppress(EOFError, ConnectionError):  # the parent has gone
        try:
            engine = make_engine()
            while True:
                pipe.send(read_one(engine, pipe.recv(), lambda *pages: pipe.send(pages)))
        except RxnlensError as error:
            pipe.send(error)
