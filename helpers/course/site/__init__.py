"""`bayes-course site`: the course as a static site, with printable handouts."""

from pathlib import Path
from tempfile import TemporaryDirectory

from helpers.course.extras import require
from helpers.course.site.publish import earlier_site, publish


def build_site(root: Path, target: Path, *, solutions: bool, pdf: bool) -> None:
    """Build the course at `root` into `target`, which changes only once the site is complete."""
    # Whatever can stop the build is tried before its slow part.
    earlier_site(target)
    require("sphinx", "myst_nb", "sphinx_book_theme", "nbclassic", *(["playwright"] if pdf else []))
    from helpers.course.site.chromium import open_chromium
    from helpers.course.site.pages import write_pages
    from helpers.course.site.render import render

    if pdf:
        with open_chromium():
            pass

    with TemporaryDirectory(prefix="bayes-course-") as scratch:
        source, site = Path(scratch, "source").resolve(), Path(scratch, "site").resolve()
        pages = write_pages(root, source, solutions=solutions, pdf=pdf)
        handouts = {page.name: page.handout for page in pages} if pdf else {}
        render(source, site, handouts)
        if pdf:
            from helpers.course.site.handouts import print_handouts

            print_handouts(site, handouts)
        publish(site, target)
    print(f"Built {target / 'index.html'}, {'WITH' if solutions else 'without'} solutions.")
