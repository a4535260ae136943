"""How a class did on one sheet."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from helpers.checks import Result
from helpers.checks.feedback import Status
from helpers.course.grade.assignments import Assignment
from helpers.course.grade.marks import Marks


@dataclass(frozen=True)
class Tally:
    """One exercise's results. `mistakes` are the named ones, commonest first."""

    title: str
    passed: int
    mistakes: Sequence[tuple[str, int]]
    otherwise_wrong: int
    not_attempted: int

    @property
    def named(self) -> int:
        """How many made a named mistake."""
        return sum(count for _, count in self.mistakes)


@dataclass(frozen=True)
class Summary:
    """A sheet's marks for every student, those that were graded, and a tally for each exercise."""

    assignment: Assignment
    marks: Sequence[Marks]
    graded: Sequence[Marks]
    tallies: Sequence[Tally]


def summarise(marks: Sequence[Marks]) -> list[Summary]:
    """One summary for each sheet."""
    summaries = []
    for name, assignment in {each.assignment.name: each.assignment for each in marks}.items():
        own = [each for each in marks if each.assignment.name == name]
        graded = [each for each in own if each.graded]
        tallies = [
            _tally(task.exercise.title, [each.results[i] for each in graded])
            for i, task in enumerate(assignment.tasks)
        ]
        summaries.append(Summary(assignment, own, graded, tallies))
    return summaries


def _tally(title: str, results: Sequence[Result]) -> Tally:
    statuses = Counter(result.status for result in results)
    mistakes = Counter(result.mistake for result in results if result.mistake)
    return Tally(
        title,
        passed=statuses[Status.PASSED],
        mistakes=mistakes.most_common(),
        otherwise_wrong=statuses[Status.WRONG] - mistakes.total(),
        not_attempted=statuses[Status.NOT_ATTEMPTED],
    )
