"""The worked examples of docs/extending.md, carried out on a copy of the course."""

import json
import re
import shlex
import sys

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from support.course import fresh_clone, run

from helpers.course.layout import CHECKOUT
from helpers.course.notebook import read, write
from helpers.course.present.deck import make_deck

pytestmark = pytest.mark.slow

PAGE = (CHECKOUT / "docs" / "extending.md").read_text("utf-8")
FENCE = re.compile(r"^```(\w+)\n(.*?)\n```$", re.DOTALL | re.MULTILINE)
STEPS = re.split(r"^### \d\. .*$|^## Sync and test$", PAGE, flags=re.MULTILINE)[1:]
ADD_CODE = re.compile(r"In `(\S+)`, put this above `(\w+)`, and add `(\w+)` to the end")
ADD_CELLS = re.compile(r'In `(\S+)`, add \w+ cells above "(.+?)"')
# What run.py would run, here without first making an environment.
MODULES = {"sync": ["helpers.course", "sync"], "test": ["pytest"]}


def add_code(course, step):
    name, listing, addition = ADD_CODE.search(step).groups()
    ((_, code),) = FENCE.findall(step)
    source, found = re.subn(
        rf"^({listing} = \[.*?),?\s*\]",
        lambda listed: f"{code}\n\n\n{listed[1]}, {addition}]",
        (course / name).read_text("utf-8"),
        flags=re.DOTALL | re.MULTILINE,
    )
    assert found == 1
    (course / name).write_text(source, "utf-8")


def add_cells(course, step):
    name, heading = ADD_CELLS.search(step).groups()
    cells = []
    for language, text in FENCE.findall(step):
        if language == "json":
            cells[-1].metadata.update(json.loads(text))
        else:
            cells.append({"python": new_code_cell, "markdown": new_markdown_cell}[language](text))
    notebook = read(course / name)
    (at,) = [i for i, cell in enumerate(notebook.cells) if cell.source.startswith(f"## {heading}")]
    notebook.cells[at:at] = cells
    write(notebook, course / name)


def python(course, *arguments):
    # PYTHONPATH puts the copy's helpers ahead of the installed ones, in kernels too.
    done = run([sys.executable, *arguments], course, PYTHONPATH=str(course), PYTHONUTF8="1")
    assert done.returncode == 0, done.stdout
    return done.stdout


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """A copy in which every step has been taken, and every command has succeeded."""
    course = fresh_clone(tmp_path_factory.mktemp("extended"))
    (course / "exercises" / "03_map.ipynb").unlink()  # it may hold a student's work
    *edits, finish = STEPS
    for step in edits:
        (add_code if ADD_CODE.search(step) else add_cells)(course, step)
    ((_, commands),) = FENCE.findall(finish)
    for line in commands.splitlines():
        command, *arguments = shlex.split(line.removeprefix("python3 run.py "))
        python(course, "-m", *MODULES[command], *arguments)
    return course


def test_the_new_exercise_reaches_the_sheet_and_judges_answers(course):
    *_, question, stub, check, _, _ = read(course / "exercises" / "03_map.ipynb").cells
    assert question.source.startswith("## 13. The posterior mean")
    assert check.source == 'check("posterior_mean", posterior_mean)'
    for body, verdict in [
        ("raise NotImplementedError", "not attempted"),
        ("return successes / trials", "prior ignored"),
        ("return Beta(alpha, beta).update(successes=successes, trials=trials).mean()", "[passed]"),
    ]:
        answer = stub.source.replace("raise NotImplementedError", body)
        code = f"from helpers import Beta, check\n{answer}\n{check.source}"
        assert verdict in python(course, "-c", code)


def test_the_new_explorer_is_stored_and_on_a_slide(course):
    lecture = read(course / "lectures" / "03_map.ipynb")
    (cell,) = [cell for cell in lecture.cells if cell.source == "explore.nobody_leaves()"]
    (output,) = cell.outputs
    assert "image/png" in output.data
    assert f"None of 50 left. The MAP is {1 / 88:.2%}." in output.data["text/plain"]
    (slide,) = [s for s in map(str, make_deck(lecture).metadata.slides) if cell.source in s]
    assert "Will her MAP ever reach zero?" in slide
