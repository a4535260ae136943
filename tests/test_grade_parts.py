"""The parts of `grade` that run no student's code."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from nbformat.v4 import new_markdown_cell
from support.submissions import SHEET, blank, hand_in, hand_in_bare, rows, solutions, solved

from helpers.checks import catalogue
from helpers.checks.observe import Outcome, observe
from helpers.course.cli import main
from helpers.course.grade import unseen
from helpers.course.grade.assignments import assignments
from helpers.course.grade.cells import read_cells
from helpers.course.grade.marks import Marks
from helpers.course.grade.output import LEDGER, OutputFolder
from helpers.course.grade.report import file_names
from helpers.course.grade.sandbox import _to_cover
from helpers.course.grade.stage import build_stage
from helpers.course.grade.submissions import survey
from helpers.course.grade.tables import grades_csv
from helpers.course.grade.worker import wire
from helpers.course.grade.worker.parse import parse
from helpers.course.grade.written import written_answers
from helpers.course.layout import CHECKOUT, CourseError
from helpers.course.notebook import read


@pytest.fixture(scope="module")
def course():
    return assignments(CHECKOUT)


def test_the_right_copy_is_found_and_the_rest_are_named(tmp_path, course):
    work, untouched = solved(), blank()
    hand_in_bare(tmp_path, "renamed", work, "week 3 00_warm_up.ipynb.json")
    hand_in(tmp_path, "copy", untouched)
    hand_in(tmp_path, "copy", work, "03_map-Copy1.ipynb")
    hand_in(tmp_path, "copy", work, ".ipynb_checkpoints/03_map-checkpoint.ipynb")
    hand_in(tmp_path, "course", untouched, "exercises/03_map.ipynb")
    hand_in(tmp_path, "course", solutions(), "solutions/03_map.ipynb")
    hand_in(tmp_path, "course", read(CHECKOUT / "lectures/03_map.ipynb"), "lectures/03_map.ipynb")
    (tmp_path / "nothing").mkdir()
    (tmp_path / "nothing/notes.ipynb").write_bytes(b"[" * 100_000)
    (tmp_path / "nothing/link.ipynb").symlink_to(tmp_path / "copy/03_map-Copy1.ipynb")
    (tmp_path / "loose.ipynb").touch()

    found = survey(tmp_path, course)
    assert {each.assignment.name for each in found.submissions} == {SHEET}
    assert {each.student: each.path for each in found.submissions} == {
        "copy": tmp_path / "copy/03_map-Copy1.ipynb",
        "course": tmp_path / "course/exercises/03_map.ipynb",
        "nothing": None,
        "renamed": tmp_path / "renamed/week 3 00_warm_up.ipynb.json",
    }
    assert found.submissions[0].notes == ["Also found 03_map.ipynb."]
    left_out = [line.partition(":")[0] for line in found.left_out]
    assert left_out == ["loose.ipynb", "nothing/link.ipynb", "nothing/notes.ipynb"]


def test_one_pasted_solution_does_not_lose_a_sheet_its_place(tmp_path, course):
    pasted = solved(gym_map="### BEGIN SOLUTION\nRIGHT\n### END SOLUTION")
    hand_in(tmp_path, "ada", pasted, "exercises/03_map-Copy1.ipynb")
    hand_in(tmp_path, "ada", blank(), "exercises/03_map.ipynb")
    for folder in ("lectures", "solutions"):
        hand_in(tmp_path, f"ada/{folder}", read(CHECKOUT / folder / "03_map.ipynb"))
    (chosen,) = survey(tmp_path, course).submissions
    assert chosen.path.name == "03_map-Copy1.ipynb" and "markers" in chosen.notes[-1]


def test_the_wrong_file_is_named_where_a_sheet_is_missing(tmp_path, course):
    hand_in(tmp_path, "ada", read(CHECKOUT / "lectures/03_map.ipynb"))
    (tmp_path / "bo").mkdir()
    for name in ["ada/churn.csv", "bo/03_map.pdf", *(f"bo/page {n}.png" for n in range(6))]:
        (tmp_path / name).touch()
    found = survey(tmp_path, course)
    assert "may be the wrong file" in found.submissions[0].notes[0]
    assert found.left_out[0] == "bo/03_map.pdf: Not graded, since it is not a notebook."
    assert found.left_out[-1] == "bo: And 2 more like that."


@pytest.mark.parametrize(
    "call",
    [
        "check('gym_map', gym_map)  # one point",
        'result = check(\n    "gym_map",\n    gym_map,\n)',
        '# check("beta_map", beta_map)\ncheck("gym_map", gym_map, quiet=False)',
    ],
)
def test_an_exercise_is_graded_however_its_check_is_typed(tmp_path, monkeypatch, call):
    notebook = solutions()
    next(cell for cell in notebook.cells if cell.id == "gym_map-check").source = call
    hand_in(tmp_path, "solutions", notebook)
    monkeypatch.setattr("helpers.course.grade.assignments.MATERIAL", tmp_path)
    first = assignments(tmp_path)[SHEET].tasks[0]
    assert (first.name, first.variable) == ("gym_map", "gym_map")


@pytest.mark.parametrize("save", [hand_in, hand_in_bare])
def test_written_answers_are_found_with_the_cells_added_to_them(tmp_path, course, save):
    notebook = blank()
    at = [cell.id for cell in notebook.cells].index("explain_low_map")
    notebook.cells[at].source += "\nA mode is not a mean."
    notebook.cells.insert(at + 1, new_markdown_cell("Yours, Zoë"))
    notebook.cells.insert(at, new_markdown_cell("Dear owner,"))
    save(tmp_path, "zoe", notebook)
    found = written_answers(course[SHEET], read_cells(tmp_path / f"zoe/{SHEET}.ipynb"))
    assert list(found) == ["explain_low_map"]
    assert (
        " ".join(found["explain_low_map"].split()) == "Dear owner, A mode is not a mean. Yours, Zoë"
    )


@pytest.mark.parametrize(
    ("source", "statements", "line"),
    [
        ("%%time\nx = 1\ny = 2", 2, None),
        ("%matplotlib inline\nnp.mean?\n!ls\nx = 1", 4, None),
        ("def f():\n    return 1\nprint(f(\nx = 2", 2, 3),
        ("%%time\n%pwd\nif x:\n    y = = 1\nelse:\n    y = 2\nz = 3", 2, 4),
        ("x = '\0'", 0, 1),
    ],
)
def test_a_cell_keeps_the_statements_that_parse(source, statements, line):
    found, problem = parse(source, "<cell>")
    assert len(found) == statements
    assert f"at line {line}:" in problem if line else problem is None


def test_outcomes_survive_json():
    numbers = (np.array([1 / 3, np.inf, np.nan]), np.eye(2), np.array(0.5))
    sent = Outcome(numbers=numbers, shown="θ", text="")
    received = wire.decode(json.loads(json.dumps(wire.encode(sent))))
    np.testing.assert_equal(received.numbers, numbers)
    assert replace(received, numbers=None) == replace(sent, numbers=None)
    assert "more than" in wire.encode(Outcome(numbers=np.zeros(wire.MOST_NUMBERS + 1)))["problem"]


@pytest.mark.parametrize(
    "change",
    [
        {"numbers": []},
        {"numbers": "1"},
        {"numbers": {"shape": [10**9, 0], "values": []}},
        {"numbers": {"shape": [2], "values": [1]}},
        {"numbers": {"shape": [1], "values": [10**400]}},
        {"shown": ["<b>"]},
    ],
)
def test_a_malformed_outcome_is_refused(change):
    with pytest.raises(ValueError):
        wire.decode(wire.encode(Outcome()) | change)


def test_unseen_probes_follow_the_seed_and_forgive_a_few_misses():
    exercise = catalogue()["beta_update"]
    probes = unseen.draw(exercise, "one")
    assert probes == unseen.draw(exercise, "one") != unseen.draw(exercise, "two")
    right = observe(exercise, exercise.reference, probes)
    wrong = observe(exercise, exercise.mistakes[0].wrong, probes)

    def missing(count):
        return unseen.verdict(exercise, wrong[:count] + right[count:], probes)

    assert missing(unseen.FORGIVEN) is None
    assert not missing(unseen.FORGIVEN + 1).passed
    assert missing(unseen.COUNT).mistake == exercise.mistakes[0].name


def test_the_stage_holds_no_answers(tmp_path):
    build_stage(tmp_path)
    assert (tmp_path / "helpers/checks/observe.py").exists()
    assert not [*(tmp_path / "helpers/checks").rglob("unit*"), *tmp_path.rglob("*.ipynb")]


def test_what_is_private_among_the_libraries_is_covered(tmp_path):
    packages = tmp_path / "usr/lib/python3.11/site-packages"
    secret = ["bayes_course_material", "class", "helpers"]
    for name in [*secret, "class/ada", "numpy"]:
        (packages / name).mkdir(parents=True)
    (tmp_path / "lib").symlink_to("usr/lib")
    covered = _to_cover([tmp_path / "lib"], [packages / "class", packages / "class/ada"])
    assert covered == [tmp_path / "lib/python3.11/site-packages" / name for name in secret]


def test_a_name_is_never_a_formula(tmp_path, course):
    names = ["=1+1", "+1", "-1", "@A1", "\t=1", 'Zoë, "Z";=1']
    text = grades_csv([Marks(name, course[SHEET], name, []) for name in names])
    (tmp_path / "grades.csv").write_bytes(text.encode())
    assert text.startswith("student,sheet,points,possible,")
    for column in ("student", "file"):
        cells = [row[column] for row in rows(tmp_path / "grades.csv")]
        assert cells == [*(f"'{name}" for name in names[:-1]), names[-1]]


def test_each_student_has_a_page_of_their_own():
    names = file_names(["Ada", "ada", "a:b", "a?b", "a_b (2)"])
    assert len({name.casefold() for name in names}) == len(names)


def test_a_rerun_replaces_only_its_own_untouched_files(tmp_path):
    out = OutputFolder(tmp_path, apart_from=[])
    (tmp_path / "mine.txt").write_bytes(b"mine")
    out.write({"grades.csv": "1", "feedback/left.html": "1", "feedback/edited.html": "1"})
    (tmp_path / "feedback/edited.html").write_bytes(b"Well done.")
    out.write({"grades.csv": "2"})
    kept = {path.name: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    del kept[LEDGER]
    assert kept == {"mine.txt": b"mine", "grades.csv": b"2", "edited.html": b"Well done."}

    (tmp_path / "grades.csv").write_bytes(b"2, and 5 for the essay")
    for name in ("grades.csv", "mine.txt"):
        with pytest.raises(CourseError, match=name):
            out.write({name: "3"})
    assert (tmp_path / "grades.csv").read_bytes() == b"2, and 5 for the essay"


@pytest.fixture
def refusal(tmp_path, monkeypatch, capsys, course):
    """What the command says when it refuses these arguments. It must have written nothing."""
    hand_in(tmp_path / "class", "ada", blank("00_warm_up"), "00_warm_up.ipynb")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("helpers.course.grade.batch.assignments", lambda root: course)

    def refuse(arguments):
        before = set(tmp_path.rglob("*"))
        assert main(["grade", *arguments.split()]) == 1
        assert set(tmp_path.rglob("*")) == before
        return capsys.readouterr().err

    return refuse


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("nowhere --out out", "no folder nowhere"),
        ("class/ada --out out", "00_warm_up.ipynb: Not graded, since it is not in a student's"),
        ("class --out class", "would mix"),
        ("class --out class/ada/out", "would mix"),
        ("class --out .", "would mix"),
        ("class --out out --seconds nan", "--seconds"),
        ("class --out out --memory 10", "--memory"),
        ("class --out out --jobs 0", "--jobs"),
    ],
)
def test_bad_arguments_are_explained(refusal, arguments, cause):
    assert cause in refusal(arguments)


@pytest.mark.parametrize(("bwrap", "cause"), [(None, "not found"), ("false", "cannot make")])
def test_without_a_sandbox_it_stops_and_explains(refusal, monkeypatch, bwrap, cause):
    program = bwrap and shutil.which(bwrap)
    monkeypatch.setattr(shutil, "which", lambda name: program)
    message = refusal("class --out out")
    assert cause in message and "--no-sandbox" in message
