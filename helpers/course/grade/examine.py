"""Running a student's cells, and judging each answer where `check` would."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress

from helpers.checks import FunctionExercise, Result
from helpers.checks.exercise import Probe
from helpers.checks.feedback import Status
from helpers.checks.judge import judge, probes_of
from helpers.checks.observe import Outcome, argument_names
from helpers.course.grade import unseen
from helpers.course.grade.assignments import Task
from helpers.course.grade.process import UNREADABLE, Stopped
from helpers.course.grade.session import Session
from helpers.course.grade.worker import wire
from helpers.course.grade.worker.serve import Reply

# The judge changes the process's warning filters while it calls a reference.
_JUDGING = threading.Lock()
_NAME_ERROR = "NameError:"


class Examination:
    """One pass through a notebook's code cells, in their order where that works."""

    def __init__(
        self,
        session: Session,
        tasks: Sequence[Task],
        sources: Sequence[str],
        unseen_probes: Mapping[str, Sequence[Probe]],
    ) -> None:
        self._session, self._tasks, self._sources = session, tasks, sources
        self._unseen_probes = unseen_probes
        self._results: dict[str, Result] = {}
        self._settled: set[str] = set()  # judged since the answer's cell last ran
        self._fatal: dict[str, str] = {}  # why the answer's cell costs the exercise
        self._errors: dict[str, str] = {}  # an ordinary error in the answer's cell
        self._stopped: dict[tuple[int, int], Reply] = {}  # statements that must not run again

    def results(self) -> list[Result]:
        """The verdict on each task."""
        waiting = {}
        for number, source in enumerate(self._sources):
            if undefined := self._run_cell(number):
                waiting[number] = undefined
            self._judge_all([task for task in self._tasks if task.is_checked_in(source)])
        # A cell that was moved above what it uses gets more tries, for as long as they help.
        while waiting:
            still = {number: found for number in waiting if (found := self._run_cell(number))}
            waiting = still if sum(still.values()) < sum(waiting.values()) else {}
        # A name that is reused below its check keeps its mark.
        self._judge_all([task for task in self._tasks if not self._results.get(task.name)])
        return [self._results[task.name] for task in self._tasks]

    def _run_cell(self, number: int) -> int:
        """Run each statement of a cell, and count those that lacked a name."""
        source, filename = self._sources[number], f"<cell {number + 1}>"
        fatal, errors = [], []
        try:
            outline = self._session.ask("read", source, filename)
        except Stopped as stop:
            outline = {"problem": _stopped_cell(stop)}
        if problem := outline.get("problem"):
            fatal.append(str(problem))
        count = outline.get("statements")
        for index in range(min(count, len(source)) if isinstance(count, int) else 0):
            try:
                reply = self._stopped.get((number, index)) or self._session.run(
                    source, filename, index
                )
            except Stopped as stop:
                reply = self._stopped[number, index] = {"halt": str(stop)}
            if "halt" in reply:
                fatal.append(_stopped_cell(reply["halt"]))
            if "error" in reply:
                errors.append(f"at line {reply.get('line')}.\n{reply['error']}")
        self._charge(number, fatal, errors)
        return sum(_NAME_ERROR in error for error in errors)

    def _charge(self, number: int, fatal: Sequence[str], errors: Sequence[str]) -> None:
        """Note what went wrong in a cell against the answers that it defines."""
        answered = [task for task in self._tasks if task.is_answered_in(self._sources[number])]
        raised = [f"The cell that holds your answer raised an error {error}" for error in errors]
        for task in answered:
            self._settled.discard(task.name)
            # Where answers share a cell, there is no telling whose the faulty statement is.
            self._fatal[task.name] = fatal[0] if fatal and len(answered) == 1 else ""
            self._errors[task.name] = next(iter([*fatal, *raised]), "")

    def _judge_all(self, tasks: Sequence[Task]) -> None:
        for task in tasks:
            if task.name not in self._settled:
                result = self._results[task.name] = self._judge(task)
                # What is blank or undefined here may be written further down.
                blank = result.status is Status.NOT_ATTEMPTED
                if not blank and _NAME_ERROR not in result.explanation:
                    self._settled.add(task.name)

    def _judge(self, task: Task) -> Result:
        exercise, probes = task.exercise, probes_of(task.exercise)
        if problem := self._fatal.get(task.name):
            return Result(exercise.title, Status.WRONG, problem[:2000])
        try:
            outcomes = self._observe(task, probes)
        except Stopped as stop:
            return Result(exercise.title, Status.WRONG, f"Your code {stop}.")
        if outcomes is None or all(outcome.blank for outcome in outcomes):
            return self._unanswered(task, defined=outcomes is not None)
        with _JUDGING:
            result = judge(exercise, outcomes, probes)
        if not result.passed:
            return result
        probes = self._unseen_probes[exercise.name]
        outcomes = self._observe_unseen(task, probes)
        with _JUDGING:
            failure = unseen.verdict(exercise, outcomes, probes)
        return result if failure is None else failure

    def _unanswered(self, task: Task, *, defined: bool) -> Result:
        title = task.exercise.title
        if error := self._errors.get(task.name):
            return Result(title, Status.WRONG, error[:2000])
        missing = "" if defined else f"The notebook defines nothing called `{task.variable}`."
        return Result(title, Status.NOT_ATTEMPTED, missing)

    def _observe_unseen(self, task: Task, probes: Sequence[Probe]) -> list[Outcome]:
        """One call at a time, so that an input on which the answer hangs is one miss."""
        outcomes: list[Outcome] = []
        stops = 0
        for probe in probes:
            try:
                outcomes += self._observe(task, [probe]) or [Outcome(blank=True)]
            except Stopped as stop:
                outcomes.append(Outcome(problem=f"Your code {stop}."))
                if (stops := stops + 1) > unseen.FORGIVEN:
                    break
        return outcomes

    def _observe(self, task: Task, probes: Sequence[Probe]) -> list[Outcome] | None:
        """What the answer gives for `probes`, or None if it is not defined."""
        exercise = task.exercise
        arguments = argument_names(exercise) if isinstance(exercise, FunctionExercise) else None
        reply = self._session.ask("examine", task.variable, arguments, probes)
        if "missing" in reply:
            return None
        sent = reply.get("outcomes")
        if isinstance(sent, list) and 0 < len(sent) <= len(probes):
            with suppress(ValueError):
                outcomes = [wire.decode(each) for each in sent]
                if len(sent) == len(probes) or outcomes[-1].problem:
                    return outcomes
                if outcomes[0].blank:
                    return outcomes[:1]
        self._session.close()
        raise Stopped(UNREADABLE)


def _stopped_cell(reason: object) -> str:
    return f"The cell that holds your answer {reason}."
