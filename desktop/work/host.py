"""Where a service runs.

MuPDF and RDKit keep Python's lock while they work, so a mere thread would freeze the window. In a child process they
cannot, and a file that crashes them takes no work with it.
"""

import logging
import multiprocessing
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from rxnlens.engine.errors import RxnlensError

S = TypeVar("S")
P = ParamSpec("P")
T = TypeVar("T")


class Host(Generic[S]):
    """Runs the service in the caller's thread, which suits one that cannot be pickled."""

    def __init__(self, make: Callable[[], S]) -> None:
        self._make = make
        self._lock = threading.Lock()
        self._service: S | None = None

    def call(self, method: Callable[Concatenate[S, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        with self._lock:
            return self._call(method, args, kwargs)

    def close(self) -> None:
        pass

    def _call(self, method: Callable[..., T], args: tuple, kwargs: dict[str, Any]) -> T:
        self._service = self._service or self._make()
        return method(self._service, *args, **kwargs)


class ProcessHost(Host[S]):
    """Starts its process at the first call, and again after a crash."""

    def __init__(self, make: Callable[[], S]) -> None:
        super().__init__(make)
        self._process: multiprocessing.process.BaseProcess | None = None
        self._is_closed = False

    def close(self) -> None:
        self._is_closed = True
        if process := self._process:
            process.kill()

    def _call(self, method: Callable[..., T], args: tuple, kwargs: dict[str, Any]) -> T:
        if self._is_closed:
            raise RxnlensError("stopped")
        process = self._process or self._start()
        try:
            self._pipe.send((method, args, kwargs))
            result = self._pipe.recv()
        except (EOFError, OSError):
            process.kill()
            process.join()
            self._process = None
            raise RxnlensError("the background process crashed or ran out of memory") from None
        if isinstance(result, RxnlensError):
            raise result
        return result

    def _start(self) -> multiprocessing.process.BaseProcess:
        context = multiprocessing.get_context("spawn")  # a fork would copy Qt's threads and locks
        self._pipe, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, self._make), daemon=True)
        process.start()
        theirs.close()
        self._process = process
        return process


def _serve(pipe: Any, make: Callable[[], object]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    service = make()
    with suppress(EOFError, OSError):  # the window has gone
        while True:
            method, args, kwargs = pipe.recv()
            try:
                result = method(service, *args, **kwargs)
            except RxnlensError as error:
                result = error
            except Exception as error:
                logging.exception("%s failed", method.__qualname__)
                result = RxnlensError(f"unexpected {type(error).__name__}: {error}")
            pipe.send(result)
