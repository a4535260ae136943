"""Every file that a run leaves behind."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from helpers.checks.exercise import Probe
from helpers.checks.numbers import show
from helpers.course.grade.charts import charts
from helpers.course.grade.marks import Marks
from helpers.course.grade.settings import Settings
from helpers.course.grade.summary import summarise
from helpers.course.grade.tables import exercises_csv, grades_csv

GRADES, EXERCISES, RECORD = "grades.csv", "exercises.csv", "run.json"
REPORT, WRITTEN = "report.html", "written.html"

_HINT_OR_HEADING = re.compile(r"<details>.*?</details>|^#+ [^\n]*", re.DOTALL | re.MULTILINE)
_PAGES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PAGES.filters.update(
    box=lambda result: Markup(result.html()),  # which escapes all its text
    png=lambda picture: picture._repr_mimebundle_()[0]["image/png"],
    number=lambda value: f"{value:g}",
    question=lambda prompt: _HINT_OR_HEADING.sub("", prompt).strip(),
)


def file_names(students: Sequence[str]) -> list[str]:
    """The files that `files` gives for this class."""
    return [GRADES, EXERCISES, RECORD, REPORT, WRITTEN, *_feedback_pages(students).values()]


def files(
    marks: Sequence[Marks],
    left_out: Sequence[str],
    settings: Settings,
    probes: Mapping[str, Sequence[Probe]],
) -> dict[str, str]:
    """Each file's text by its name. `marks` is in order of student."""
    by_student = {name: list(own) for name, own in groupby(marks, lambda each: each.student)}
    pages = _feedback_pages(list(by_student))
    shared = {"summaries": summarise(marks), "pages": pages}
    return {
        GRADES: grades_csv(marks),
        EXERCISES: exercises_csv(marks),
        RECORD: _record(settings, probes),
        REPORT: _page(REPORT, charts=charts, left_out=left_out, settings=settings, **shared),
        WRITTEN: _page(WRITTEN, **shared),
        **{
            pages[student]: _page("feedback.html", student=student, marks=own)
            for student, own in by_student.items()
        },
    }


def _page(template: str, **values: object) -> str:
    return _PAGES.get_template(template).render(values)


def _feedback_pages(students: Sequence[str]) -> dict[str, str]:
    """A file for each student, with a name that any file system takes and tells from the rest."""
    pages: dict[str, str] = {}
    taken = set()
    for student in students:
        stem = re.sub(r"[^\w .,'-]", "_", unicodedata.normalize("NFC", student))[:60]
        name, copies = stem, 1
        while name.casefold() in taken:
            name = f"{stem} ({(copies := copies + 1)})"
        taken.add(name.casefold())
        pages[student] = f"feedback/{name}.html"
    return pages


def _record(settings: Settings, probes: Mapping[str, Sequence[Probe]]) -> str:
    record = {
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        **asdict(settings),
        "versions": {name: version(name) for name in ("bayes-course", "numpy", "scipy")},
        "unseen_inputs": {name: list(map(show, drawn)) for name, drawn in probes.items() if drawn},
    }
    return json.dumps(record, indent=1, ensure_ascii=False) + "\n"
