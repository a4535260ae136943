"""The two calls that a student makes."""

from typing import Any

from helpers.checks.feedback import Progress, Result
from helpers.checks.judge import judge, probes_of
from helpers.checks.observe import observe
from helpers.checks.registry import find_exercise, find_sheet

_latest: dict[str, Result] = {}


def check(name: str, answer: Any, *, quiet: bool = False) -> Result:
    """Judge `answer` to the exercise called `name`, and show the feedback unless `quiet`.

    >>> result = check("share_of_ones", lambda outcomes: sum(outcomes), quiet=True)
    >>> result.passed, result.mistake
    (False, 'count given for a share')
    """
    exercise = find_exercise(name)
    probes = probes_of(exercise)
    result = _latest[name] = judge(exercise, observe(exercise, answer, probes), probes)
    if not quiet:
        result.show()
    return result


def progress(sheet: str) -> Progress:
    """Show where a sheet, such as "03_map", stands after the checks run in this kernel."""
    rows = [(exercise.title, _latest.get(exercise.name)) for exercise in find_sheet(sheet)]
    report = Progress(sheet, rows)
    report.show()
    return report
