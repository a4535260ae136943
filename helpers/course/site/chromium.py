"""Finding and starting the browser that prints the handouts."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from helpers.course.layout import CourseError

if TYPE_CHECKING:
    from playwright.sync_api import Browser

_NAMES = ["chromium", "chromium-browser", "google-chrome"]


def find_chromium() -> str | None:
    """The program in CHROMIUM, or else one on the PATH. With None, Playwright tries its own."""
    if named := os.environ.get("CHROMIUM"):
        return shutil.which(named) or named
    return next(filter(None, map(shutil.which, _NAMES)), None)


@contextmanager
def open_chromium() -> Iterator["Browser"]:
    """A headless Chromium, or an error that says how to get one or do without."""
    from playwright.sync_api import Error, sync_playwright

    program = find_chromium()
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=program)
        except Error as error:
            reason = error.message.partition("\n")[0]
            raise CourseError(
                f"The PDFs need Chromium, and none could be started ({reason}).\n"
                "Put it on the PATH, set CHROMIUM to the path of Chromium or Chrome, or run\n"
                f'    "{sys.executable}" -m playwright install chromium\n'
                "For a site without PDFs, add --no-pdf."
            ) from error
        with browser:
            yield browser
