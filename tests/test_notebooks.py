"""What every lecture and every set of solutions must have. nbval runs them."""

import re

import nbformat
import pytest
from support.course import LECTURES, SOLUTIONS, each
from support.prose import unsupported_numbers

from helpers.course.layout import CHECKOUT
from helpers.course.notebook import WIDGET_VIEW, read


def outputs(cells):
    return [output for cell in cells for output in cell.get("outputs", [])]


def pictures(cells):
    return [output for output in outputs(cells) if "image/png" in output.get("data", {})]


def slide_type(cell):
    return cell.metadata.get("slideshow", {}).get("slide_type")


def slides(notebook):
    found = []
    for cell in notebook.cells:
        if slide_type(cell) in ("slide", "subslide"):
            found.append([])
        if slide_type(cell) not in ("skip", "notes") and cell.source.strip():
            found[-1].append(cell)
    return found


def words(cells):
    prose = " ".join(cell.source for cell in cells if cell.cell_type == "markdown")
    without_maths = re.sub(r"\$\$.*?\$\$|\$.*?\$|<.*?>", " ", prose, flags=re.DOTALL)
    return len(re.findall(r"[^\W\d]+(?:'\w+)?", without_maths))


@each(LECTURES + SOLUTIONS)
def test_quoted_numbers_are_computed(path):
    assert unsupported_numbers(read(path)) == []


@pytest.mark.parametrize(("right", "wrong"), [("6.82%", "6.83%"), ("-1/116", "-1/117")])
def test_a_changed_quotation_is_caught(right, wrong):
    lecture = read(CHECKOUT / "lectures" / "03_map.ipynb")
    cell = next(c for c in lecture.cells if c.cell_type == "markdown" and right in c.source)
    cell.source = cell.source.replace(right, wrong, 1)
    assert len(unsupported_numbers(lecture)) == 1


@each(LECTURES + SOLUTIONS)
def test_every_picture_has_alt_text(path):
    for picture in pictures(read(path).cells):
        assert len(picture.metadata.get("image/png", {}).get("alt", "")) > 40


@each(LECTURES)
def test_a_lecture_can_be_learnt_from_alone(path):
    cells = read(path).cells
    assert words(cells) >= 2500
    assert (
        sum(len(re.findall(r"^explore\.\w+\(", cell.source, re.MULTILINE)) for cell in cells) >= 3
    )
    assert any("data.load(" in cell.source for cell in cells)
    assert any(cell.source.startswith("## Recap") for cell in cells)


@each(LECTURES)
def test_each_slide_holds_one_idea(path):
    lecture = read(path)
    assert slide_type(lecture.cells[0]) == "slide"
    assert "-" not in map(slide_type, lecture.cells), "some presenters drop such cells"
    for cells in slides(lecture):
        start = cells[0].source[:60]
        code_lines = sum(len(c.source.splitlines()) for c in cells if c.cell_type == "code")
        assert words(cells) <= (30 if pictures(cells) else 110), start
        assert code_lines <= (4 if pictures(cells) else 16), start
        assert len(pictures(cells)) <= 1, start


@pytest.mark.slow  # a reader who runs and saves a lecture stores widgets, and has broken nothing
@each(LECTURES + SOLUTIONS)
def test_stored_as_sync_leaves_it(path):
    notebook = read(path)
    nbformat.validate(notebook)
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert "widgets" not in notebook.metadata
    for output in outputs(notebook.cells):
        assert WIDGET_VIEW not in output.get("data", {})
        assert output.output_type != "error" and output.get("name") != "stderr", output
        assert "could not be drawn" not in output.get("data", {}).get("text/plain", "")
