"""The solutions as source notebooks for real nbgrader, set up as docs/grading.md says."""

import pytest
from support.course import run
from support.submissions import (
    NBGRADER_CONFIG,
    SHEET,
    blank,
    hand_in,
    nbgrader,
    nbgrader_course,
    nbgrader_points,
    solved,
)

from helpers.checks import sheets
from helpers.course.layout import CHECKOUT
from helpers.course.notebook import read


def test_the_guide_gives_the_tested_configuration():
    assert NBGRADER_CONFIG in (CHECKOUT / "docs/grading.md").read_text(encoding="utf-8")


@pytest.mark.slow
def test_nbgrader_releases_the_sheet_and_marks_it(tmp_path):
    released = run(nbgrader_course(tmp_path), tmp_path)
    assert released.returncode == 0, released.stdout
    path = tmp_path / "release" / SHEET / f"{SHEET}.ipynb"
    # The same text as our own sheet: no explanation, solution or hidden test.
    assert [cell.source for cell in read(path).cells] == [cell.source for cell in blank().cells]
    assert not any(cell.get("outputs") for cell in read(path).cells)

    for student, work in [("blank", read(path)), ("solved", solved(handed_out=read(path)))]:
        hand_in(tmp_path / "submitted", student, work, f"{SHEET}/{SHEET}.ipynb")
    graded = run(nbgrader("autograde", SHEET, "--Execute.timeout=600"), tmp_path)
    assert graded.returncode == 0, graded.stdout
    assert nbgrader_points(tmp_path) == {"blank": 0, "solved": len(sheets()[SHEET])}
