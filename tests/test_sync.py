"""`bayes-course sync`, on small courses made for the purpose."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from support.course import copy_course

from helpers.course.cli import main
from helpers.course.notebook import WIDGET_VIEW, read, write
from helpers.course.sheet import is_answer

SHEET = "03_map.ipynb"


@pytest.fixture
def course(tmp_path, monkeypatch):
    folder = copy_course(tmp_path / "mon cours é", units=[0, 3])
    monkeypatch.chdir(folder)
    assert main(["sync", "--sheets-only"]) == 0
    return folder


def edit(path, change):
    notebook = read(path)
    change(notebook)
    nbformat.write(notebook, path)


def reword(notebook):
    notebook.cells[0].source += " Good luck."


def answer(notebook):
    next(cell for cell in notebook.cells if is_answer(cell)).source = "gym_map = 6 / 53"


def take_notes(notebook):
    notebook.cells.append(new_markdown_cell("Ask about this on Monday."))


def answer_and_lose_metadata(notebook):
    answer(notebook)
    notebook.metadata.clear()


@pytest.mark.parametrize("work", [answer, take_notes, answer_and_lose_metadata, None])
def test_work_is_never_overwritten_and_other_sheets_are_still_made(course, work, capsys):
    sheet = course / "exercises" / SHEET
    if work:
        edit(sheet, work)
    else:
        sheet.write_bytes(sheet.read_bytes()[:5000])  # a save that was cut short
    before = sheet.read_bytes()
    for solutions in (course / "solutions").iterdir():
        edit(solutions, reword)

    assert main(["sync", "--sheets-only"]) == 1
    assert sheet.read_bytes() == before
    assert f"{SHEET}: it holds someone's work" in capsys.readouterr().err
    assert "Good luck." in read(course / "exercises" / "00_warm_up.ipynb").cells[0].source


def test_a_sheet_that_was_only_run_and_resaved_is_updated(course):
    def run(notebook):
        notebook.cells[1].update(execution_count=1, outputs=[nbformat.v4.new_output("stream")])
        notebook.cells.append(new_code_cell(""))

    sheet = course / "exercises" / SHEET
    edit(sheet, run)
    sheet.write_bytes(b"\xef\xbb\xbf" + sheet.read_bytes().replace(b"\n", b"\r\n"))
    edit(course / "solutions" / SHEET, reword)
    assert main(["sync", "3", "--sheets-only"]) == 0
    assert "Good luck." in read(sheet).cells[0].source


@pytest.mark.parametrize(
    ("right", "typo"),
    [("### END SOLUTION", ""), ("### BEGIN SOLUTION", "## begin solution"), ("gym_map =", "")],
)
def test_a_mistyped_region_stops_the_sheet_from_being_made(course, right, typo, capsys):
    def mistype(notebook):
        cell = next(cell for cell in notebook.cells if is_answer(cell))
        cell.source = cell.source.replace(right, typo)

    (course / "exercises" / SHEET).unlink()
    edit(course / "solutions" / SHEET, mistype)
    assert main(["sync", "--sheets-only"]) == 1
    assert not (course / "exercises" / SHEET).exists()
    assert "solution" in capsys.readouterr().err.lower()


def test_a_second_run_changes_nothing_and_widgets_become_stills(course, capsys):
    def snapshot():
        return {path: path.read_bytes() for path in course.rglob("*") if path.is_file()}

    solutions = course / "solutions" / "00_warm_up.ipynb"
    edit(
        solutions, lambda notebook: [c.update(outputs=[]) for c in notebook.cells if "outputs" in c]
    )
    assert main(["sync", "0"]) == 0
    first = snapshot()
    assert b"image/png" in first[solutions] and WIDGET_VIEW.encode() not in first[solutions]
    capsys.readouterr()
    assert main(["sync", "0"]) == 0
    assert snapshot() == first and "updated" not in capsys.readouterr().out


def test_a_notebook_that_fails_is_left_as_it_was(course, capsys):
    lecture = course / "lectures" / "00_broken.ipynb"
    write(new_notebook(cells=[new_code_cell("1 / 0")]), lecture)
    before = lecture.read_bytes()
    assert main(["sync", "0"]) == 1
    assert lecture.read_bytes() == before and "ZeroDivisionError" in capsys.readouterr().err


def test_an_unknown_unit_is_named(course, capsys):
    assert main(["sync", "44"]) == 1
    assert "no unit 44" in capsys.readouterr().err


def test_a_lecture_is_run_before_it_has_a_sheet(course):
    lecture = course / "lectures" / "44_new.ipynb"
    write(new_notebook(cells=[new_code_cell("print(6 * 7)")]), lecture)
    assert main(["sync", "44"]) == 0
    assert read(lecture).cells[0].outputs[0].text == "42\n"


def test_a_picture_pasted_into_a_model_answer_stays_off_the_sheet(course):
    def paste(notebook):
        cell = next(c for c in notebook.cells if is_answer(c) and c.cell_type == "markdown")
        cell.source += "![The proof](attachment:proof.png)"
        cell.attachments = {"proof.png": {"image/png": "AAAA"}}

    edit(course / "solutions" / SHEET, paste)
    assert main(["sync", "--sheets-only"]) == 0
    assert b"proof.png" not in (course / "exercises" / SHEET).read_bytes()
