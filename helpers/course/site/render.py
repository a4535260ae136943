"""Running Sphinx."""

import os
import shutil
import sys
from collections.abc import Callable, Mapping
from importlib.metadata import distribution
from io import StringIO
from itertools import count
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util.console import strip_escape_sequences
from sphinx.util.docutils import docutils_namespace, patch_docutils

from helpers.course.layout import CourseError

_HERE = Path(__file__).parent
_SETTINGS: dict[str, Any] = {
    "project": "Bayesian ideas",
    "language": "en",
    "extensions": ["myst_nb", "sphinx.ext.githubpages", "helpers.course.site.markup"],
    "templates_path": [str(_HERE / "templates")],
    "smartquotes": False,
    "nb_execution_mode": "off",
    "nb_merge_streams": True,
    # Markdown as JupyterLab reads it.
    "myst_enable_extensions": ["amsmath", "dollarmath", "html_image"],
    "myst_dmath_double_inline": True,
    "myst_dmath_allow_labels": False,
    "myst_heading_anchors": 6,
    "myst_heading_slug_func": "helpers.course.site.markup.jupyter_anchor",
    "myst_update_mathjax": False,  # that is for MathJax 3 and later
    "suppress_warnings": ["myst.header"],
    "mathjax_path": "mathjax/MathJax.js",
    "mathjax2_config": {
        # SVG is laid out correctly inside a folded answer, and can shrink to fit the paper.
        "jax": ["input/TeX", "output/SVG"],
        "extensions": ["tex2jax.js", "AssistiveMML.js"],
        "tex2jax": {"ignoreClass": "bd-container", "processClass": "math"},
        "TeX": {"extensions": ["AMSmath.js", "AMSsymbols.js"]},
        "SVG": {"font": "STIX-Web", "blacker": 0, "scale": 92, "EqnChunk": 1000},
        "showMathMenu": False,  # it offers parts that are fetched from a CDN
        "messageStyle": "none",
    },
    "html_theme": "sphinx_book_theme",
    "html_title": "Bayesian ideas",
    "html_theme_options": {
        "article_header_end": ["handout.html", "article-header-buttons.html"],
        "navbar_persistent": [],  # or there is a second search box
        "footer_content_items": [],
        "use_download_button": False,
        "use_fullscreen_button": False,
        "search_bar_text": "Search the course",
    },
    "html_static_path": [str(_HERE / "static")],
    "html_css_files": ["site.css"],
    "html_js_files": ["site.js"],
    "html_copy_source": False,
    "html_scaled_image_link": False,
    "html_use_index": False,
}


def render(source: Path, site: Path, handouts: Mapping[str, str]) -> None:
    """Turn the pages in `source` into HTML in `site`. Each links to its handout, if it has one."""
    warnings = StringIO()
    settings = _SETTINGS | {"html_context": {"handouts": handouts, "default_mode": "auto"}}

    try:
        with patch_docutils(), docutils_namespace():
            doctrees = site.with_name("doctrees")
            app = Sphinx(source, None, site, doctrees, "html", settings, None, warnings)
            app.connect("source-read", _progress("Reading"))
            app.connect("doctree-resolved", _progress("Writing"))
            app.build()
    except (SphinxError, UnicodeError) as error:
        raise CourseError(f"Sphinx could not build the site: {error}") from error
    finally:
        text = strip_escape_sequences(warnings.getvalue())
        print(text.replace(f"{source}{os.sep}", ""), end="", file=sys.stderr)
    _copy_mathjax(site / "_static" / "mathjax")


def _progress(verb: str) -> Callable[..., None]:
    done = count(1)
    return lambda app, *_: print(f"{verb} page {next(done)}/{len(app.env.found_docs)}", flush=True)


def _copy_mathjax(destination: Path) -> None:
    """Project Jupyter's nbclassic carries a whole MathJax. Take the parts that the pages use."""
    mathjax = distribution("nbclassic").locate_file("nbclassic/static/components/MathJax")
    unused = ["a11y", "config", "localization", "CommonHTML", "HTML-CSS"]
    shutil.copytree(str(mathjax), destination, ignore=shutil.ignore_patterns(*unused))
