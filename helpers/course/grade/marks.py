"""One submission's marks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from helpers.checks import Result
from helpers.course.grade.assignments import Assignment, Task


@dataclass(frozen=True)
class Marks:
    """`results` has one entry for each task, or none if there was no notebook to run."""

    student: str
    assignment: Assignment
    file: str
    notes: Sequence[str]
    graded: bool = False
    results: Sequence[Result] = ()
    written: Mapping[str, str] = field(default_factory=dict)

    @property
    def verdicts(self) -> list[tuple[Task, Result]]:
        """Each task with its result."""
        return list(zip(self.assignment.tasks, self.results, strict=False))

    @property
    def points(self) -> float:
        """The points earned."""
        return sum(task.points for task, result in self.verdicts if result.passed)
