"""Printing the site's pages to PDF."""

from collections.abc import Mapping
from pathlib import Path

from playwright.sync_api import Error, Page

from helpers.course.layout import CourseError
from helpers.course.site.chromium import open_chromium

PRINTED_WIDTH = 657  # A4 less the margins in site.css, in CSS pixels
PATIENCE_MS = 300_000

_FOOTER = """<div style="width: 100%; margin: 0 18mm 3mm; display: flex;
    justify-content: space-between; font: 8pt sans-serif; color: #555">
    <span class="title"></span>
    <span><span class="pageNumber"></span> of <span class="totalPages"></span></span></div>"""


def print_handouts(site: Path, handouts: Mapping[str, str]) -> None:
    """Print each page, named by a key, to the file in `site` that its value names."""
    with open_chromium() as browser:
        tab = browser.new_page(offline=True)
        tab.set_default_timeout(PATIENCE_MS)
        for done, (name, handout) in enumerate(handouts.items(), 1):
            print(f"Printing {done}/{len(handouts)}  {handout}", flush=True)
            try:
                tab.goto((site / f"{name}.html").as_uri())
                lay_out_for_paper(tab)
                tab.pdf(
                    path=site / handout,
                    prefer_css_page_size=True,
                    print_background=True,
                    display_header_footer=True,
                    header_template="<span></span>",
                    footer_template=_FOOTER,
                    outline=True,
                    tagged=True,
                )
            except Error as error:
                raise CourseError(
                    f"Chromium could not print {name}: {error.message}\n"
                    "For a site without PDFs, add --no-pdf."
                ) from error


def lay_out_for_paper(tab: Page) -> None:
    """Make the page in `tab` what its handout shows."""
    tab.set_viewport_size({"width": PRINTED_WIDTH, "height": 1000})
    tab.emulate_media(media="print")
    tab.wait_for_function("isTypeset()")
    tab.evaluate("makeHandout()")
