"""Sheets that were answered under a release still open, run, check and grade.

Each archive in `released/` holds that release's sheets with the model answers filled in.
"""

import shutil
from pathlib import Path

import pytest
from support.submissions import lost, rows

from helpers.course.copy import copy_course
from helpers.course.execute import execute
from helpers.course.grade import grade

pytestmark = pytest.mark.slow

RELEASES = sorted(Path(__file__).with_name("released").glob("*.zip"))


@pytest.fixture(params=RELEASES, ids=lambda archive: archive.stem)
def sheets(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path / "class/student/exercises")
    return sorted(tmp_path.glob("class/student/exercises/*.ipynb"))


def test_an_update_keeps_them_and_they_run_and_pass_every_check(sheets, tmp_path):
    saved = [path.read_bytes() for path in sheets]
    copy_course(tmp_path / "class/student")
    assert [path.read_bytes() for path in sheets] == saved
    for path in sheets:
        checks = [cell for cell in execute(path).cells if cell.source.startswith("check(")]
        verdicts = {cell.outputs[-1].data["text/plain"].split()[0] for cell in checks}
        assert verdicts == {"[passed]"}, path.name


def test_they_get_full_marks(sheets, tmp_path):
    grade(tmp_path / "class", tmp_path / "out")
    assert lost(tmp_path / "out") == {"student": {}}
    assert len(rows(tmp_path / "out" / "grades.csv")) == len(sheets)
