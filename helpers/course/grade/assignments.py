"""What each sheet asks for, as its solutions say."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode

from helpers.checks import Exercise, sheets
from helpers.course.layout import MATERIAL, CourseError, notebooks
from helpers.course.notebook import read
from helpers.course.sheet import is_answer, is_explanation, make_sheet

_CHECK_CALL = re.compile(r"""^[^#\n]*?\bcheck\(\s*["'](\w+)["']\s*,\s*(\w+)\s*[,)]""", re.MULTILINE)


@dataclass(frozen=True)
class Task:
    """A checked exercise, the variable that holds its answer, and what it is worth."""

    exercise: Exercise
    variable: str
    points: float

    @property
    def name(self) -> str:
        """The exercise's name. Unlike the variable, no other task has it."""
        return self.exercise.name

    def is_answered_in(self, source: str) -> bool:
        """Whether a cell defines the answer. By pattern, since the cell may not be valid Python."""
        pattern = rf"^(?:def +{self.variable}\b|{self.variable} *(?::[^=\n]*)?=(?!=))"
        return re.search(pattern, source, re.MULTILINE) is not None

    def is_checked_in(self, source: str) -> bool:
        """Whether a cell calls `check` on this exercise."""
        return re.search(rf"""\bcheck\(\s*["']{self.name}["']""", source) is not None


@dataclass(frozen=True)
class Question:
    """A question that is answered in words. `prompt` is the cell above the answer."""

    name: str
    cell_id: str
    heading: str
    prompt: str
    model_answer: str


@dataclass(frozen=True)
class Assignment:
    """One sheet. `handed_out` is its cells' text, and `imports` the import lines among them."""

    name: str
    tasks: Sequence[Task]
    questions: Sequence[Question]
    handed_out: frozenset[str]
    imports: Sequence[str]

    @cached_property
    def possible(self) -> float:
        """The points for all the checked exercises."""
        return sum(task.points for task in self.tasks)


def assignments(root: Path) -> dict[str, Assignment]:
    """Every sheet by name, from the solutions under `root`, or else the installed ones."""
    paths = {p.stem: p for course in (MATERIAL, root) for p in notebooks(course / "solutions")}
    return {name: _assignment(path) for name, path in sorted(paths.items())}


def _assignment(path: Path) -> Assignment:
    solutions = read(path)
    sheet = make_sheet(solutions)
    return Assignment(
        name=path.stem,
        tasks=list(_tasks(path, sheet)),
        questions=list(_questions(solutions)),
        handed_out=frozenset(cell.source.strip() for cell in sheet.cells),
        imports=list(_imports(sheet)),
    )


def _tasks(path: Path, sheet: NotebookNode) -> Iterator[Task]:
    exercises = {exercise.name: exercise for exercise in sheets().get(path.stem, ())}
    for cell in sheet.cells:
        marks = cell.metadata.get("nbgrader", {})
        if marks.get("grade") and (call := _CHECK_CALL.search(cell.source)):
            name, variable = call.groups()
            if name not in exercises:
                raise CourseError(f"{path} checks {name!r}, which the installed course lacks.")
            yield Task(exercises[name], variable, marks.get("points", 1))


def _questions(solutions: NotebookNode) -> Iterator[Question]:
    heading = prompt = ""
    for cell in solutions.cells:
        if cell.cell_type != "markdown" or is_explanation(cell):
            continue
        if is_answer(cell):
            name = cell.metadata.nbgrader.grade_id
            yield Question(name, cell.get("id", name), heading or name, prompt, cell.source)
        else:
            prompt = cell.source.strip()
            heading = [heading, *re.findall(r"^##+ (.+)", prompt, re.MULTILINE)][-1]


def _imports(sheet: NotebookNode) -> Iterator[str]:
    for cell in sheet.cells:
        if cell.cell_type == "code" and not is_answer(cell):
            try:
                statements = ast.parse(cell.source).body
            except SyntaxError:  # an instructor's own cell may hold a magic
                continue
            for statement in statements:
                if isinstance(statement, ast.Import | ast.ImportFrom):
                    yield ast.unparse(statement)
