"""What the whole test run needs before collection starts."""

import os
from contextlib import ExitStack
from functools import partial

import nbval.kernel
import pytest
from hypothesis import settings

from helpers.course.execute import own_sockets
from helpers.course.layout import CHECKOUT, notebooks
from helpers.course.notebook import read, write
from helpers.course.sheet import make_sheet

settings.register_profile("course", derandomize=True, deadline=None, database=None)
settings.load_profile("course")

FRESH_SHEETS = CHECKOUT / "tests" / "fresh_sheets"


def pytest_configure(config):
    """nbval has no setting for how its kernels connect."""
    stack = ExitStack()
    config.add_cleanup(stack.close)
    sockets = stack.enter_context(own_sockets())
    nbval.kernel.KernelManager = partial(nbval.kernel.KernelManager, config=sockets)


def pytest_sessionstart(session):
    """Give nbval untouched sheets to run, since exercises/ may hold a student's work."""
    if hasattr(session.config, "workerinput"):
        return
    solutions = notebooks(CHECKOUT / "solutions")
    for path in solutions:
        write(make_sheet(read(path)), FRESH_SHEETS / path.name)
    for path in FRESH_SHEETS.glob("*.ipynb"):
        if path.name not in [solution.name for solution in solutions]:
            path.unlink()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """CI installs everything, so a skip there hides a test that should have run."""
    report = yield
    if report.skipped and os.environ.get("BAYES_COURSE_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Nothing may skip in CI: {report.longrepr}"
    return report
