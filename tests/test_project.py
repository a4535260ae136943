"""The project's files agree with each other."""

import ast
import subprocess
import sys
import tomllib

import pytest
import yaml
from support.course import LECTURES, SOLUTIONS

from helpers.course.layout import CHECKOUT

PAGES = [CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md", *sorted(CHECKOUT.glob("docs/*.md"))]
MAY_IMPORT = {
    "inference": set(),
    "data": set(),
    "plots": {"inference", "data"},
    "explore": {"inference", "data", "plots"},
    "checks": {"inference", "data"},
    "course": {"inference", "data", "checks", "plots"},
}


def test_conda_and_pip_install_the_same_packages():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    *conda, pip = yaml.safe_load((CHECKOUT / "environment.yml").read_bytes())["dependencies"]
    # conda's plain `matplotlib` adds a desktop toolkit that the course does not use.
    listed = [line.replace("matplotlib-base", "matplotlib") for line in conda]
    wanted = [line for line in project["dependencies"] if not line.startswith("chardet")]
    assert listed == [f"python{project['requires-python']}", *wanted, "pip"]
    assert pip == {"pip": ["-e .[test]"]}


def imported(path):
    """The dotted name of everything that a module imports."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_point_one_way(package):
    for path in (CHECKOUT / "helpers" / package).rglob("*.py"):
        used = {name.split(".")[1] for name in imported(path) if name.startswith("helpers.")}
        assert used <= MAY_IMPORT[package] | {package, "_units"}, path


def test_heavy_libraries_load_on_first_use():
    code = (
        "import sys, helpers.course.cli; from helpers import Beta, check, data;"
        "helpers.checks.catalogue(); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "ipywidgets", "pandas", "sklearn", "scipy.stats"} & set(loaded)


def test_the_readme_links_every_notebook_and_page():
    readme = PAGES[0].read_text("utf-8")
    sheets = [CHECKOUT / "exercises" / path.name for path in SOLUTIONS]
    for path in LECTURES + SOLUTIONS + sheets + PAGES[1:]:
        assert f"({path.relative_to(CHECKOUT).as_posix()})" in readme
