"""The course's notebooks, for tests to read."""

import shutil

import pytest

from helpers.course.layout import CHECKOUT, notebooks

LECTURES = notebooks(CHECKOUT / "lectures")
SOLUTIONS = notebooks(CHECKOUT / "solutions")


def each(paths):
    """Run a test once for each notebook, as its argument `path`."""
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}/{p.stem}")


def copy_course(folder, units):
    """Some units' lectures and solutions, in a folder that a test may change."""
    for kind in ("lectures", "solutions"):
        (folder / kind).mkdir(parents=True)
        for path in notebooks(CHECKOUT / kind, units):
            shutil.copy(path, folder / kind)
    return folder
