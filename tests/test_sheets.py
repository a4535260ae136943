"""Each sheet against its solutions and its checks."""

import inspect
import re
from functools import cache

import nbformat
import numpy as np
import pytest
from support.course import SOLUTIONS, each

from helpers import check
from helpers.checks import FunctionExercise, sheets
from helpers.checks.feedback import Status
from helpers.checks.judge import judge
from helpers.checks.observe import argument_names, observe
from helpers.course.layout import CHECKOUT
from helpers.course.notebook import fingerprint, handed_out, read
from helpers.course.sheet import SOLUTION, is_answer, is_explanation, make_sheet

CHECK_CALL = re.compile(r'^check\("(\w+)", (\w+)\)$', re.MULTILINE)


def answers(notebook):
    """Run the notebook's code, and collect what each check cell is given."""
    namespace, found = {}, {}
    for cell in notebook.cells:
        if call := CHECK_CALL.search(cell.source):
            found[call[1]] = namespace[call[2]]
        elif cell.cell_type == "code" and not is_explanation(cell):
            exec(cell.source, namespace)
    return found


@cache
def solved(path):
    return answers(read(path))


def drift(stored, fresh):
    """How a sheet differs from a fresh one, apart from what working through it changes."""
    if handed_out(stored) != fingerprint(fresh):
        return ["the solutions have changed since this sheet was made"]
    sources = {cell.id: cell.source for cell in stored.cells}
    return [
        f"edited: {cell.source[:60]}"
        for cell in fresh.cells
        if cell.metadata.get("editable") is False and sources.get(cell.id) != cell.source
    ]


def leaks(solutions, sheet):
    """Lines of answers and explanations that a student can read on the sheet."""
    secret = []
    for cell in solutions.cells:
        secret += [region["body"] for region in SOLUTION.finditer(cell.source)]
        if cell.cell_type == "markdown" and (is_answer(cell) or is_explanation(cell)):
            secret.append(cell.source)
    # A find-the-bug exercise shows, in a fence, code that is right in all lines but one.
    text = re.sub(r"```.*?```", "", "\n".join(c.source for c in sheet.cells), flags=re.DOTALL)
    lines = [line.strip() for block in secret for line in block.splitlines()]
    return [line for line in lines if len(line) > 30 and line in text]


@each(SOLUTIONS)
def test_the_sheet_checks_each_of_its_exercises_in_order(path):
    assert list(solved(path)) == [exercise.name for exercise in sheets()[path.stem]]
    assert any(cell.source == f'progress("{path.stem}")' for cell in read(path).cells)


@each(SOLUTIONS)
def test_each_solution_passes_on_listed_and_on_random_inputs(path):
    rng = np.random.default_rng(2027)
    for exercise in sheets()[path.stem]:
        answer = solved(path)[exercise.name]
        result = check(exercise.name, answer, quiet=True)
        assert result.passed, result
        if isinstance(exercise, FunctionExercise):
            assert list(inspect.signature(answer).parameters) == argument_names(exercise)
            probes = [exercise.random_probe(rng) for _ in range(12)]
            result = judge(exercise, observe(exercise, answer, probes), probes)
            assert result.passed, result


@each(SOLUTIONS)
def test_each_stub_reads_not_attempted(path):
    stubs = answers(make_sheet(read(path)))
    assert len(stubs) == len(sheets()[path.stem])
    for name, stub in stubs.items():
        result = check(name, stub, quiet=True)
        assert result.status is Status.NOT_ATTEMPTED and "not attempted" in result.message, name


@each([path for path in SOLUTIONS if 1 <= int(path.name[:2]) <= 12])
def test_a_unit_has_a_full_sheet(path):
    cells = read(path).cells
    assert len(sheets()[path.stem]) >= 8
    assert sum(is_answer(cell) and cell.cell_type == "markdown" for cell in cells) >= 2


@each(SOLUTIONS)
def test_each_question_has_a_hint_and_each_check_an_explanation(path):
    story = ""
    for cell in read(path).cells:
        story += "A" if is_answer(cell) else "C" if CHECK_CALL.search(cell.source) else ""
        story += "H" if "<summary>Hint" in cell.source else ""
        story += "E" if is_explanation(cell) and cell.cell_type == "markdown" else ""
    assert re.fullmatch(r"(H+A(CE)?E*)+", story), story


@each(SOLUTIONS)
def test_the_sheet_has_not_drifted(path):
    assert drift(read(CHECKOUT / "exercises" / path.name), make_sheet(read(path))) == []


@each(SOLUTIONS)
def test_no_solution_leaks(path):
    sheet = make_sheet(read(path))
    assert leaks(read(path), sheet) == []
    assert not any(cell.get("outputs") or "### " + "BEGIN" in cell.source for cell in sheet.cells)


@pytest.mark.slow  # only where nobody has worked in exercises/
@each(SOLUTIONS)
def test_the_committed_sheet_is_exactly_the_generated_one(path):
    assert read(CHECKOUT / "exercises" / path.name) == make_sheet(read(path))


def test_drift_is_caught_and_a_students_work_is_not_drift():
    solutions = read(SOLUTIONS[0])
    fresh, worked, edited = (make_sheet(solutions) for _ in range(3))
    for cell in worked.cells:
        if is_answer(cell) or cell.cell_type == "code":
            cell.source += "\n# mine"
    worked.cells.insert(2, nbformat.v4.new_markdown_cell("A note to myself."))
    assert drift(worked, fresh) == []

    edited.cells[0].source += " One more sentence."
    assert len(drift(edited, fresh)) == 1
    solutions.cells[1].source += "\nimport math"
    assert len(drift(fresh, make_sheet(solutions))) == 1


def test_a_leak_is_caught():
    solutions = read(SOLUTIONS[0])
    solutions.cells[0].source += "\nTry `return sum(outcomes) / len(outcomes)`."
    assert leaks(solutions, make_sheet(solutions)) == ["return sum(outcomes) / len(outcomes)"]
