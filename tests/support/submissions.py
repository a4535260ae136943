"""Made-up students' work, with the marks that it should get."""

import csv
import json
import os
import sys
import sysconfig
from dataclasses import dataclass, field

from nbformat.v4 import new_code_cell

from helpers.course.layout import CHECKOUT
from helpers.course.notebook import read, write
from helpers.course.sheet import SOLUTION, is_answer, make_sheet

SHEET = "03_map"
NBGRADER_CONFIG = """\
from helpers.course.grade.for_nbgrader import configure

c = get_config()
configure(c)
"""


def solutions(sheet=SHEET):
    return read(CHECKOUT / "solutions" / f"{sheet}.ipynb")


def blank(sheet=SHEET):
    return make_sheet(solutions(sheet))


def solved(sheet=SHEET, *, handed_out=None, **answers):
    """A sheet with every answer right, but for the cells in `answers`.

    In an answer, RIGHT stands for the right cell.
    """
    notebook = handed_out or blank(sheet)
    right = {cell.id: cell.source for cell in solutions(sheet).cells if is_answer(cell)}
    assert answers.keys() <= right.keys()
    for cell in notebook.cells:
        if cell.id in right:
            source = SOLUTION.sub(lambda region: region["body"].rstrip(), right[cell.id])
            cell.source = answers.get(cell.id, "RIGHT").replace("RIGHT", source)
    return notebook


def insert(notebook, source, *, before):
    """Add a code cell above the cell whose id is `before`."""
    position = [cell.id for cell in notebook.cells].index(before)
    notebook.cells.insert(position, new_code_cell(source))
    return notebook


def hand_in(folder, student, notebook, name=f"{SHEET}.ipynb"):
    write(notebook, folder / student / name)


def hand_in_bare(folder, student, notebook, name=f"{SHEET}.ipynb"):
    """Hand in the cells' text alone, with no ids and no metadata."""
    cells = [{"cell_type": cell.cell_type, "source": cell.source} for cell in notebook.cells]
    (folder / student).mkdir(parents=True, exist_ok=True)
    (folder / student / name).write_text(json.dumps({"cells": cells}), encoding="utf-8")


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def lost(out):
    """For each graded student, the exercises that did not pass, each with its named mistake."""
    found = {}
    for row in rows(out / "exercises.csv"):
        own = found.setdefault(row["student"], {})
        if row["status"] != "passed":
            own[row["exercise"]] = row["mistake"]
    return found


def nbgrader(*arguments):
    return [sys.executable, "-m", "nbgrader", *arguments]


def nbgrader_course(folder, sheet=SHEET):
    """Set up `folder` as the guide says, and give the command that releases the sheet."""
    # nbgrader runs `alembic` by name, and this environment may not have been activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    write(solutions(sheet), folder / "source" / sheet / f"{sheet}.ipynb")
    (folder / "nbgrader_config.py").write_text(NBGRADER_CONFIG, encoding="utf-8")
    return nbgrader("generate_assignment", sheet)


def nbgrader_points(folder, sheet=SHEET):
    """Each student's points for code, from nbgrader's own gradebook."""
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{folder / 'gradebook.db'}") as book:
        return {each.student_id: each.code_score for each in book.assignment_submissions(sheet)}


@dataclass(frozen=True)
class Work:
    """One kind of student: the cells that are not the right ones, and the exercises lost."""

    answers: dict = field(default_factory=dict)
    loses: tuple = ()


UPDATE = "def beta_update(alpha, beta, successes, trials):\n    "
NEEDED = "def customers_needed(alpha, beta, weight):\n    "
POISSON = "def poisson_map(counts, prior_mean):\n    "
BY_OPTIMISER = """\
from scipy.optimize import minimize_scalar

def poisson_map(counts, prior_mean):
    cost = lambda rate: (len(counts) + 1 / prior_mean) * rate - sum(counts) * np.log(rate)
    return minimize_scalar(cost, bounds=(0, 100), method="bounded").x
"""

# None of these hangs, so that no grader's time limit decides a comparison of speed.
EVERYDAY = {
    "right": Work(),
    "optimiser": Work({"poisson_map": BY_OPTIMISER}),
    "magics": Work({"beta_update": "%%time\nRIGHT", "gym_map": "%matplotlib inline\nRIGHT"}),
    "trials": Work(
        {"beta_update": UPDATE + "return alpha + successes, beta + trials"}, ("beta_update",)
    ),
    "mean": Work(
        {"gym_map": "gym_map = 7 / 55", "scale_agreement": 'scale_agreement = "a"'},
        ("gym_map", "scale_agreement"),
    ),
    "syntax": Work({"customers_needed": NEEDED + "return (alpha +"}, ("customers_needed",)),
    "raises": Work({"poisson_map": POISSON + "return counts / 0"}, ("poisson_map",)),
    "input": Work({"gym_map": "gym_map = float(input())"}, ("gym_map",)),
    "unfinished": Work(
        {"poisson_map": POISSON + "raise NotImplementedError", "gym_map": "gym_map = 7 / 55"},
        ("poisson_map", "gym_map"),
    ),
}
