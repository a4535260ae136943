"""Grading a whole class, several sheets at a time."""

import os
import sys
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from helpers.checks.exercise import Probe
from helpers.course.grade import report, unseen
from helpers.course.grade.assignments import assignments
from helpers.course.grade.cells import Unreadable, read_cells
from helpers.course.grade.examine import Examination
from helpers.course.grade.marks import Marks
from helpers.course.grade.output import OutputFolder
from helpers.course.grade.sandbox import Launcher, launcher
from helpers.course.grade.session import Session
from helpers.course.grade.settings import Settings
from helpers.course.grade.submissions import Submission, printable, survey
from helpers.course.grade.written import written_answers
from helpers.course.layout import MATERIAL, course_root


def grade_class(folder: Path, out: Path, settings: Settings, jobs: int | None) -> None:
    """Do the whole job. Whatever can refuse it does so before any student's code runs."""
    root = course_root()
    if root.is_relative_to(folder.resolve()):  # a student's own copy of the course
        root = MATERIAL
    found = survey(folder, assignments(root))
    students = list(dict.fromkeys(each.student for each in found.submissions))
    output = OutputFolder(out, apart_from=[folder, *(folder / name for name in students)])
    output.check(report.file_names(students))

    sheets = {each.assignment.name: each.assignment for each in found.submissions}
    probes = {
        task.name: unseen.draw(task.exercise, settings.seed)
        for assignment in sheets.values()
        for task in assignment.tasks
    }
    with launcher(sandbox=settings.sandbox, private=[folder, out, root]) as workers:
        marker = _Marker(folder, workers, settings, probes)
        marks = marker.mark_all(found.submissions, jobs or _processors())
    output.write(report.files(marks, found.left_out, settings, probes))

    ungraded = [f"{m.student}/{m.file}: {m.notes[0]}" for m in marks if m.file and not m.graded]
    for line in [*ungraded, *found.left_out]:
        print(printable(line), file=sys.stderr)
    print(printable(f"Sheets graded: {sum(m.graded for m in marks)}. Open {out / report.REPORT}"))


class _Marker:
    def __init__(
        self,
        folder: Path,
        workers: Launcher,
        settings: Settings,
        probes: Mapping[str, Sequence[Probe]],
    ) -> None:
        self._folder, self._workers, self._settings = folder, workers, settings
        self._probes = probes
        self._cancelled = threading.Event()

    def mark_all(self, submissions: Sequence[Submission], jobs: int) -> list[Marks]:
        with ThreadPoolExecutor(jobs) as pool:
            try:
                futures = [pool.submit(self._mark, submission) for submission in submissions]
                for future in tqdm(as_completed(futures), "Grading", len(futures), unit="sheet"):
                    future.result()
            finally:  # on Ctrl-C, end the workers at once
                self._cancelled.set()
                pool.shutdown(cancel_futures=True)
        return [future.result() for future in futures]

    def _mark(self, submission: Submission) -> Marks:
        student, assignment, path = submission.student, submission.assignment, submission.path
        file = path.relative_to(self._folder / student).as_posix() if path else ""
        marks = Marks(student, assignment, file, submission.notes)
        if path is None:
            return marks
        try:
            cells = read_cells(path)
        except Unreadable as error:
            return replace(marks, notes=[f"Not graded, since {error}.", *marks.notes])
        sources = [cell.source for cell in cells if cell.is_code and assignment.tasks]
        with closing(
            Session(assignment, self._workers, self._settings, self._cancelled)
        ) as session:
            results = Examination(session, assignment.tasks, sources, self._probes).results()
        written = written_answers(assignment, cells)
        return replace(marks, graded=True, results=results, written=written)


def _processors() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1
