"""The marks as CSV, in which a name can never be a formula."""

import csv
from collections.abc import Iterable, Sequence
from io import StringIO

from helpers.course.grade.marks import Marks


def grades_csv(marks: Sequence[Marks]) -> str:
    """One row for each student and sheet."""
    return _table(
        ["student", "sheet", "points", "possible", "written", "file", "notes"],
        (
            [
                *(each.student, each.assignment.name, each.points, each.assignment.possible),
                *(len(each.written), each.file, " ".join(each.notes)),
            ]
            for each in marks
        ),
    )


def exercises_csv(marks: Sequence[Marks]) -> str:
    """One row for each exercise of each graded sheet."""
    return _table(
        ["student", "sheet", "exercise", "points", "possible", "status", "mistake"],
        (
            [
                *(each.student, each.assignment.name, task.name),
                *(task.points if result.passed else 0, task.points),
                *(result.status.name.lower().replace("_", " "), result.mistake or ""),
            ]
            for each in marks
            for task, result in each.verdicts
        ),
    )


def _table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = StringIO()
    csv.writer(text).writerow(columns)
    # All text is quoted, since a spreadsheet may also split at a semicolon.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(value: object) -> object:
    risky = isinstance(value, str) and (
        value[:1].isspace() or value.startswith(tuple("=+-@＝＋－＠"))
    )
    return f"'{value}" if risky else value
