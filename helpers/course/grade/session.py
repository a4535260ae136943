"""A notebook's state that outlives its worker: after a stop, a new one catches up by replay."""

import threading
from collections.abc import Sequence
from typing import Any

from helpers.course.grade.assignments import Assignment
from helpers.course.grade.process import Stopped, Worker
from helpers.course.grade.sandbox import Launcher
from helpers.course.grade.settings import Settings
from helpers.course.grade.worker.serve import Reply
from helpers.course.layout import CourseError

# A whole sheet gets this many time limits for each exercise, or one of a thousand endless loops
# would hold up the class.
LIMITS_AN_EXERCISE = 6
_START_SECONDS = 120
_READ_SECONDS = 10  # reading a cell with a magic imports IPython, which is not the student's time


class Session:
    """Runs one submission. Close it after use."""

    def __init__(
        self,
        assignment: Assignment,
        launcher: Launcher,
        settings: Settings,
        cancelled: threading.Event,
    ) -> None:
        self._assignment, self._launcher = assignment, launcher
        self._settings, self._cancelled = settings, cancelled
        self._seconds_left = LIMITS_AN_EXERCISE * settings.seconds * len(assignment.tasks)
        self._history: list[Sequence[Any]] = []
        self._worker: Worker | None = None

    def ask(self, *request: Any) -> Reply:
        """The reply to a request that leaves nothing behind. Raises `Stopped` if none comes."""
        while self._worker is None:
            self._catch_up()
        return self._send(request)

    def run(self, source: str, filename: str, index: int) -> Reply:
        """Run one statement, and remember it unless it has to be stopped."""
        request = ("run", source, filename, index)
        reply = self.ask(*request)
        self._history.append(request)
        return reply

    def close(self) -> None:
        """End the present worker. A later request starts another."""
        if self._worker is not None:
            self._worker.close()
            self._worker = None

    def _send(self, request: Sequence[Any]) -> Reply:
        self._check_time()
        worker = self._worker
        assert worker is not None
        seconds = _READ_SECONDS if request[0] == "read" else self._settings.seconds
        try:
            reply = worker.ask(*request, seconds=seconds)
        except Stopped:
            self._seconds_left -= seconds
            self.close()
            raise
        self._seconds_left -= worker.seconds_used
        return reply

    def _check_time(self) -> None:
        if self._seconds_left <= 0:
            raise Stopped("was not run, because the rest of the sheet had used up all its time")

    def _catch_up(self) -> None:
        self._check_time()
        self._start()
        for position, request in enumerate(self._history):
            try:
                self._send(request)
            except Stopped:
                del self._history[position]
                return

    def _start(self) -> None:
        memory_mb = self._settings.memory_mb
        self._worker = worker = Worker(self._launcher, memory_mb, self._cancelled)
        try:
            worker.ask("start", self._assignment.imports, memory_mb, seconds=_START_SECONDS)
        except Stopped as stop:
            # No student's code has run yet, so no student should pay for this.
            raise CourseError(
                f"The imports of {self._assignment.name} did not run: the process {stop}.\n"
                + worker.last_words()
            ) from stop
