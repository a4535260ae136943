"""The project's files agree with each other."""

import ast
import re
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
    assert listed == [f"python{project['requires-python']}", *project["dependencies"], "pip"]
    assert pip == {"pip": ["-e .[test]"]}


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_point_one_way(package):
    for path in (CHECKOUT / "helpers" / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "helpers":
                used = node.module.split(".")[1:2] or [alias.name for alias in node.names]
                assert set(used) <= MAY_IMPORT[package] | {package, "_units"}, path


def test_heavy_libraries_load_on_first_use():
    code = (
        "import sys, helpers.course.cli; from helpers import Beta, check, data;"
        "helpers.checks.catalogue(); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "ipywidgets", "pandas", "sklearn", "scipy.stats"} & set(loaded)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)[^)]*\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_links_every_notebook_and_page():
    readme = PAGES[0].read_text("utf-8")
    sheets = [CHECKOUT / "exercises" / path.name for path in SOLUTIONS]
    for path in LECTURES + SOLUTIONS + sheets + PAGES[1:]:
        assert f"({path.relative_to(CHECKOUT).as_posix()})" in readme
