"""`bayes-course grade`: a folder of submissions into grades, feedback and a class report."""

import math
import secrets
from pathlib import Path

from helpers.course.extras import require
from helpers.course.layout import CourseError

LEAST_MEMORY_MB = 500  # the libraries that a sheet imports take about half of this


def grade(
    folder: Path,
    out: Path,
    *,
    seconds: float = 10,
    memory_mb: int = 2000,
    jobs: int | None = None,
    sandbox: bool = True,
    seed: str | None = None,
) -> None:
    """Grade `folder/<student>/<sheet>.ipynb` into `out`. A run's `seed` repeats its inputs."""
    if not 0 < seconds < math.inf:
        raise CourseError(f"--seconds must be a number above 0, not {seconds:g}.")
    if memory_mb < LEAST_MEMORY_MB:
        raise CourseError(f"--memory must be at least {LEAST_MEMORY_MB} (MB), not {memory_mb}.")
    if jobs is not None and jobs < 1:
        raise CourseError(f"--jobs must be at least 1, not {jobs}.")
    require("cloudpickle", "jinja2", "psutil", "tqdm")
    from helpers.course.grade.batch import grade_class
    from helpers.course.grade.settings import Settings

    settings = Settings(seed or secrets.token_hex(16), seconds, memory_mb, sandbox)
    grade_class(Path(folder), Path(out), settings, jobs)


__all__ = ["grade"]
