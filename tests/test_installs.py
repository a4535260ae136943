"""The README's routes, each from a fresh clone into a new environment."""

import shutil
import sys

import nbformat
import pytest
from support.course import LECTURES, SOLUTIONS, fresh_clone, run
from support.lab import lab_server

from helpers.course.layout import CHECKOUT
from helpers.course.notebook import read
from helpers.course.sheet import is_answer

pytestmark = pytest.mark.slow

RUN = [sys.executable, "run.py"]
PLAIN_LOCALE = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    return fresh_clone(tmp_path_factory.mktemp("student") / "my course")


def test_start_sets_itself_up_once(clone, tmp_path):
    for attempt, installs in [("first", True), ("second", False)]:
        with lab_server(clone, tmp_path / attempt, command=[*RUN, "start"]) as server:
            assert server["root_dir"] == str(clone)
            assert (b"Setting up" in server["log"].read_bytes()) is installs


def test_an_environment_whose_python_has_gone_is_named(tmp_path):
    for name in ("run.py", "pyproject.toml"):
        shutil.copy(CHECKOUT / name, tmp_path)
    (tmp_path / ".venv" / "bin").mkdir(parents=True)
    (tmp_path / ".venv" / "bin" / "python").symlink_to(tmp_path / "uninstalled")
    done = run([*RUN, "start"], tmp_path)
    assert done.returncode == 1 and "Delete that folder" in done.stdout


def test_the_tests_pass_for_a_student_who_has_worked_in_any_locale(clone):
    path = clone / "exercises" / "03_map.ipynb"
    sheet = read(path)
    for cell in filter(is_answer, sheet.cells):
        cell.source = "while True: pass  # θ, unfinished"
    sheet.cells.append(nbformat.v4.new_code_cell("1 / 0"))
    for name in (path.name, "03_map-Copy1.ipynb", "Untitled.ipynb"):
        nbformat.write(sheet, path.with_name(name))
    work = path.read_bytes()
    done = run([*RUN, "test", "-k", "03_map or test_project"], clone, **PLAIN_LOCALE)
    assert done.returncode == 0, done.stdout
    assert path.read_bytes() == work


def test_a_changed_formula_fails_the_lecture(clone):
    source = clone / "helpers" / "inference" / "beta.py"
    formula = source.read_bytes()
    source.write_bytes(formula.replace(b"self.alpha - 1, self.beta - 1", b"self.alpha, self.beta"))
    try:
        done = run([*RUN, "test", "lectures/03_map.ipynb"], clone)
    finally:
        source.write_bytes(formula)
    assert done.returncode == 1 and "7.78%" in done.stdout, done.stdout


def test_the_notebooks_pass_in_the_conda_environment(tmp_path):
    clone, prefix = fresh_clone(tmp_path / "course"), tmp_path / "env"
    made = run(["micromamba", "create", "--yes", "-p", prefix, "-f", "environment.yml"], clone)
    assert made.returncode == 0, made.stdout
    inside = ["micromamba", "run", "-p", prefix]
    assert "start" in run([*inside, "bayes-course", "--help"], clone).stdout
    notebooks = ["lectures", "solutions", "tests/fresh_sheets"]
    (clone / "tests" / "fresh_sheets").mkdir()
    done = run(
        [*inside, "pytest", "-q", "-n", "2", *notebooks, "tests/test_read_outcomes.py"], clone
    )
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_a_package_gives_the_whole_course_outside_the_checkout(route, tmp_path):
    def succeed(command, folder=tmp_path):
        done = run(command, folder)
        assert done.returncode == 0, done.stdout

    source, scripts = fresh_clone(tmp_path / "source"), tmp_path / "env" / "bin"
    succeed([sys.executable, "-m", "venv", "env"])
    if route == "wheel":
        succeed([scripts / "pip", "wheel", "--no-deps", source])
        (package,) = tmp_path.glob("*.whl")
    else:
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        for words in (["init"], ["add", "."], [*identity, "commit", "-m", "Release"]):
            succeed(["git", *words], source)
        package = f"git+{source.as_uri()}"
    succeed([scripts / "pip", "install", "--no-compile", package, "pytest-xdist"])
    shutil.rmtree(source)

    with lab_server(
        tmp_path, tmp_path / "jupyter", [scripts / "bayes-course", "start", "mine"]
    ) as lab:
        assert lab["root_dir"] == str(tmp_path / "mine")
    assert len(list(tmp_path.glob("mine/*/*.ipynb"))) == len(LECTURES) + 2 * len(SOLUTIONS)
    if route == "wheel":
        site = run([scripts / "bayes-course", "site", "site"], tmp_path)
        assert site.returncode == 1 and "pip install" in site.stdout and "myst-nb" in site.stdout
        present = [scripts / "bayes-course", "present", "3"]
        with lab_server(tmp_path / "mine", tmp_path / "slides", present):
            assert list(tmp_path.glob("env/lib/*/site-packages/helpers/course/present/static/*.js"))
    # Both routes install the same wheel, so between them they run each notebook once.
    folders = ["lectures"] if route == "wheel" else ["solutions", "exercises"]
    nbval = ["-q", "--nbval", "--nbval-current-env", "-n", "2", "--dist", "loadscope"]
    succeed([scripts / "pytest", *nbval, *folders], tmp_path / "mine")
