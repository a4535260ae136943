"""`bayes-course sync`: fresh outputs in lectures and solutions, and sheets that match them."""

import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from helpers.course.execute import execute
from helpers.course.layout import CourseError, notebooks
from helpers.course.notebook import holds_work, read, write
from helpers.course.sheet import make_sheet


def sync(root: Path, units: Sequence[int] = (), *, run: bool = True) -> None:
    """Do all that can be done, then raise one error for whatever could not."""
    lectures, solutions = notebooks(root / "lectures", units), notebooks(root / "solutions", units)
    if unknown := set(units) - {int(path.name[:2]) for path in lectures + solutions}:
        raise CourseError(f"There is no unit {min(unknown)} in {root}.")
    problems = []

    sources = lectures + solutions if run else []
    with ProcessPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        for path, job in [(path, pool.submit(_refresh, path)) for path in sources]:
            try:
                _report(root, path, changed=job.result())
            except CourseError as error:
                problems.append(str(error))

    for solution in solutions:
        path = root / "exercises" / solution.name
        try:
            if holds_work(path):
                raise CourseError(
                    "it holds someone's work, so it was not overwritten. "
                    "For a fresh sheet, rename it and run sync again."
                )
            _report(root, path, changed=write(make_sheet(read(solution)), path))
        except CourseError as error:
            problems.append(f"{path}: {error}")

    if problems:
        raise CourseError("\n".join(problems))


def _refresh(path: Path) -> bool:
    before = path.read_bytes()
    notebook = execute(path)
    if path.read_bytes() != before:
        raise CourseError(f"{path} was saved while it ran, and is left as saved. Run sync again.")
    return write(notebook, path)


def _report(root: Path, path: Path, *, changed: bool) -> None:
    print(f"{'updated' if changed else 'unchanged':<10}{path.relative_to(root)}", flush=True)
