"""`bayes-course start DIR --copy-only`, before and after an upgrade."""

import nbformat
import pytest
from support.course import copy_course

from helpers.course import copy
from helpers.course.cli import main
from helpers.course.notebook import read
from helpers.course.sheet import is_answer


@pytest.fixture
def material(tmp_path, monkeypatch):
    monkeypatch.setattr(copy, "MATERIAL", copy_course(tmp_path / "material", units=[0, 3]))
    (copy.MATERIAL / "docs").mkdir()
    (copy.MATERIAL / "docs/formulas.md").write_bytes(b"# Formulas\n")
    return copy.MATERIAL


def listing(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.*")}


def test_solutions_can_be_left_out(material, tmp_path):
    assert main(["start", str(tmp_path / "mine"), "--copy-only", "--no-solutions"]) == 0
    assert sorted(listing(tmp_path / "mine")) == [
        "docs/formulas.md",
        "exercises/00_warm_up.ipynb",
        "exercises/03_map.ipynb",
        "lectures/03_map.ipynb",
    ]


def test_an_upgrade_adds_and_updates_and_keeps_every_byte_of_work(material, tmp_path, capsys):
    mine = tmp_path / "Zoë's course"
    command = ["start", str(mine), "--copy-only"]
    assert main(command) == 0
    sheet = read(mine / "exercises/03_map.ipynb")
    next(filter(is_answer, sheet.cells)).source = "gym_map = 6 / 53"
    nbformat.write(sheet, mine / "exercises/03_map.ipynb")
    lecture = read(mine / "lectures/03_map.ipynb")
    next(cell for cell in lecture.cells if cell.cell_type == "code").execution_count = 99
    nbformat.write(lecture, mine / "lectures/03_map.ipynb")
    (mine / "exercises/00_warm_up.ipynb").write_bytes(b'{"cells": [')
    (mine / "notes.txt").write_bytes(b"mine")
    before = listing(mine)
    assert main(command) == 0 and listing(mine) == before

    for path in material.rglob("*.ipynb"):
        notebook = read(path)
        notebook.cells[0].source += " Second edition."
        nbformat.write(notebook, path)
    nbformat.write(notebook, material / "lectures/04_new.ipynb")
    (material / "docs/formulas.md").write_bytes(b"Second edition.")
    capsys.readouterr()
    assert main(command) == 0
    after = listing(mine)
    kept = ["exercises/00_warm_up.ipynb", "exercises/03_map.ipynb", "notes.txt"]
    assert sorted(name for name in after if after[name] == before.get(name)) == kept
    assert all(b"Second edition." in after[name] for name in after.keys() - kept)
    assert "lectures/04_new.ipynb" in after
    assert "Kept your exercises/03_map.ipynb" in capsys.readouterr().out


def test_notes_on_the_page_of_formulas_are_kept(material, tmp_path):
    command, page = ["start", str(tmp_path), "--copy-only"], tmp_path / "docs/formulas.md"
    assert main(command) == 0
    page.write_bytes(b"Learn this!\n" + page.read_bytes())
    assert main(command) == 0 and page.read_bytes().startswith(b"Learn this!")


def test_a_clones_notebooks_are_not_called_outdated(material, tmp_path, capsys):
    clone = copy_course(tmp_path / "clone", units=[0, 3])
    assert main(["start", str(clone), "--copy-only"]) == 0
    assert "Kept" not in capsys.readouterr().out


def test_a_file_is_refused_for_a_folder(material, capsys):
    assert main(["start", str(material / "docs/formulas.md"), "--copy-only"]) == 1
    assert "is a file" in capsys.readouterr().err


def test_the_source_is_not_copied_onto_itself(material, capsys):
    assert main(["start", str(material), "--copy-only"]) == 1
    assert "own source" in capsys.readouterr().err


def test_a_copy_option_without_a_folder_is_refused(capsys):
    assert main(["start", "--no-solutions"]) == 1
    assert "start DIR" in capsys.readouterr().err
