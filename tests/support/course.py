"""The course's notebooks, for tests to read."""

import os
import shutil
import subprocess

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


def fresh_clone(folder):
    """What a clone would hold if the working tree were committed."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=CHECKOUT).decode().split("\0"):
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    return folder


def run(command, folder, **environment):
    """Run a command to its end, with both its outputs as one text."""
    return subprocess.run(
        [str(word) for word in command],
        cwd=folder,
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
