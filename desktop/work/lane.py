"""A thread that does jobs one at a time and hands their results to the window's thread."""

import logging
import queue
import threading
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from rxnlens.engine.errors import RxnlensError

T = TypeVar("T")
URGENT, LATER = 0, 1


class Lane(QObject):
    _finished = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.pending = 0  # jobs whose results have not been handed over yet
        self._jobs: queue.PriorityQueue[tuple[int, int, Any]] = queue.PriorityQueue()
        self._order = count()
        self._is_open = True
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def submit(
        self,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[RxnlensError], object],
        priority: int = URGENT,
    ) -> None:
        self.pending += 1
        self._jobs.put((priority, next(self._order), (work, done, failed)))

    def wait(self) -> None:
        """Blocks until the urgent jobs so far are done."""
        reached = threading.Event()
        self.submit(reached.set, lambda _: None, lambda _: None)
        reached.wait()

    def close(self) -> None:
        """Drops the jobs that have not begun, and all results."""
        self._is_open = False
        self._jobs.put((URGENT - 1, 0, None))

    def join(self) -> None:
        self._thread.join()

    def _run(self) -> None:
        while job := self._jobs.get()[2]:
            work, done, failed = job
            try:
                outcome = partial(done, work())
            except RxnlensError as error:
                outcome = partial(failed, error)
            except Exception as error:
                logging.exception("A background job failed")
                outcome = partial(failed, RxnlensError(f"unexpected {type(error).__name__}: {error}"))
            self._finished.emit(outcome)

    def _deliver(self, outcome: Callable[[], object]) -> None:
        self.pending -= 1
        if self._is_open:
            outcome()
