"""Timing whole commands, start-up included, each on one thread."""

import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM", "MAGICK_THREAD_LIMIT"), "1"
)


@dataclass
class Timing:
    seconds: float = 0.0
    cpu_seconds: float = 0.0  # fairer on a busy machine; Windows does not report it


@contextmanager
def timed() -> Iterator[Timing]:
    """Times the child processes that end inside the block."""
    timing, start, before = Timing(), time.perf_counter(), os.times()
    yield timing
    after = os.times()
    timing.seconds = time.perf_counter() - start
    timing.cpu_seconds = after.children_user + after.children_system - before.children_user - before.children_system


def run_quietly(command: Sequence[str | Path], timeout: float, feed: str = "") -> str:
    """What the command printed before it ended, crashed or ran out of time; nothing if it cannot start."""
    try:
        done = subprocess.run(
            command, input=feed.encode(), capture_output=True, timeout=timeout, env=os.environ | ONE_THREAD, check=False
        )
    except subprocess.TimeoutExpired as late:
        return (late.stdout or b"").decode(errors="replace")
    except OSError:
        return ""
    return done.stdout.decode(errors="replace")
