"""Whatever docs/teaching-units.md names is in the unit, and its timings add up."""

import re

import pytest
from support.course import LECTURES, SOLUTIONS, each

from helpers.checks import Choice, sheets
from helpers.course.layout import CHECKOUT
from helpers.course.notebook import read

PAGE = (CHECKOUT / "docs" / "teaching-units.md").read_text("utf-8")
NOTES = dict(enumerate(PAGE.split("\n## ")[1:]))  # the warm-up is 0
ROW = re.compile(r"^\| (?!Section )(.+?) \| (\d+) \| (\d+) \|", re.MULTILINE)
TAUGHT_FROM = list(({p.stem: p for p in SOLUTIONS} | {p.stem: p for p in LECTURES}).values())


def notes(path):
    return NOTES[int(path.name[:2])]


def unwrapped(path):
    return " ".join(notes(path).split())


@each(TAUGHT_FROM)
def test_named_sections_and_explorers_exist(path):
    cells = read(path).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    titles = set(re.findall(r"^##+ (?:\d+\. )?(.+)$", prose, re.MULTILINE))
    timed = {title for title, _, _ in ROW.findall(notes(path))}
    assert timed - {"Opening and recap"} - titles == set()
    quoted = set(re.findall(r'"(.+?)"', unwrapped(path)))
    assert quoted - {title.removeprefix("Optional: ") for title in titles} == set()
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    assert [call for call in re.findall(r"explore\.\w+\(", notes(path)) if call not in code] == []


@each(TAUGHT_FROM)
def test_named_exercises_and_mistakes_exist(path):
    exercises = {exercise.name: exercise for exercise in sheets()[path.stem]}
    assert set(re.findall(r"`(\w+_\w+)`", notes(path))) - set(exercises) == set()
    stumbles = unwrapped(path).partition("**Stumbles**")[2].split(" - ")[1:]
    assert stumbles
    for stumble in stumbles:
        name, named = re.search(r"`(\w+)`: (\*.+)", stumble).groups()
        exercise = exercises[name]
        known = exercise.wrong.values() if isinstance(exercise, Choice) else exercise.mistakes
        assert set(re.findall(r"\*(.+?)\*", named)) <= {mistake.name for mistake in known}, name


@each(LECTURES)
@pytest.mark.parametrize(("column", "minutes"), [(1, 75), (2, 60)])
def test_timings_add_up(path, column, minutes):
    assert sum(int(row[column]) for row in ROW.findall(notes(path))) == minutes
