"""One worker, held to its limits from outside, where the student's code cannot lift them."""

import json
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from subprocess import TimeoutExpired
from tempfile import TemporaryDirectory
from typing import IO, Any, cast

import cloudpickle
import psutil

from helpers import checks
from helpers.course.grade.sandbox import Launcher
from helpers.course.grade.worker.serve import OUT_OF_MEMORY, Reply
from helpers.course.grade.worker.wire import LONGEST_REPLY

# The limit is on processor time, so that a busy machine costs nobody a mark. Code that sleeps
# uses none, and is stopped by the clock this many times later.
PATIENCE = 5
MOST_PROCESSES = 32
_WATCH_SECONDS = 0.1

UNREADABLE = "gave a result that is too large or could not be read"


class Stopped(Exception):
    """The worker is of no more use. The message completes "Your code ..."."""


class Worker:
    """A process that runs one student's code. Close it after use."""

    def __init__(self, launcher: Launcher, memory_mb: int, cancelled: threading.Event) -> None:
        self._memory_mb, self._cancelled = memory_mb, cancelled
        self._scratch = TemporaryDirectory(prefix="bayes-course-", ignore_cleanup_errors=True)
        self._process = launcher.start(Path(self._scratch.name))
        self._family = [psutil.Process(self._process.pid)]
        self._requests: SimpleQueue[bytes] = SimpleQueue()
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        self.seconds_used = 0.0
        threading.Thread(target=self._relay, daemon=True).start()

    def ask(self, *request: Any, seconds: float) -> Reply:
        """The reply to a request, which may take `seconds`. Raises `Stopped` if none comes."""
        self._requests.put(_pickled(request))
        before, started, line = self._processor_time(), time.monotonic(), None
        while line is None:
            try:
                line = self._replies.get(timeout=_WATCH_SECONDS)
            except Empty:
                self._find_family()
            if self._cancelled.is_set():
                raise CancelledError
            self.seconds_used = max(
                self._processor_time() - before, (time.monotonic() - started) / PATIENCE
            )
            if line is None and self.seconds_used > seconds:
                raise Stopped(f"ran for more than {seconds:g} s")
            if self._memory() > self._memory_mb * 10**6:
                raise self._out_of_memory()
            if len(self._family) > MOST_PROCESSES:
                raise Stopped("started too many processes")
        return self._parse(line)

    def last_words(self) -> str:
        """Why a worker failed to start, if it said."""
        self._kill()
        return cast(IO[bytes], self._process.stderr).read(10_000).decode(errors="replace")

    def close(self) -> None:
        """End the process and all that it started."""
        self._kill()
        self._requests.put(b"")
        cast(IO[bytes], self._process.stderr).close()
        self._scratch.cleanup()

    def _relay(self) -> None:
        # In a thread of its own, because either pipe can block for ever.
        requests, replies = (
            cast(IO[bytes], p) for p in (self._process.stdin, self._process.stdout)
        )
        with suppress(OSError), requests, replies:
            for request in iter(self._requests.get, b""):
                requests.write(request)
                requests.flush()
                self._replies.put(replies.readline(LONGEST_REPLY))
        self._replies.put(b"")

    def _parse(self, line: bytes) -> Reply:
        if not line:
            with suppress(TimeoutExpired):
                if self._process.wait(5) == OUT_OF_MEMORY:
                    raise self._out_of_memory()
            raise Stopped("ended or crashed Python")
        with suppress(ValueError, RecursionError):
            if line.endswith(b"\n") and isinstance(reply := json.loads(line), dict):
                return reply
        raise Stopped(UNREADABLE)

    def _out_of_memory(self) -> Stopped:
        return Stopped(f"needed more than {self._memory_mb:,} MB of memory")

    def _find_family(self) -> None:
        with suppress(psutil.Error):
            self._family[1:] = self._family[0].children(recursive=True)

    def _processor_time(self) -> float:
        return self._total(lambda process: sum(process.cpu_times()[:4]))

    def _memory(self) -> float:
        return self._total(lambda process: process.memory_info().rss)

    def _total(self, measure: Callable[[psutil.Process], float]) -> float:
        total = 0.0
        for process in self._family:
            with suppress(psutil.Error):
                total += measure(process)
        return total

    def _kill(self) -> None:
        self._find_family()
        if sys.platform != "win32" and self._process.returncode is None:
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        for process in self._family:
            with suppress(psutil.Error):
                process.kill()
        self._process.wait()


def _pickled(request: Any) -> bytes:
    # A probe may hold a function from a unit's checks, which the worker cannot import.
    cloudpickle.register_pickle_by_value(checks)
    return cloudpickle.dumps(request)
