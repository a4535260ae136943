"""A Sphinx extension, for where a notebook's Markdown needs more than myst-nb gives it."""

import re

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata

_SUMMARY = re.compile(r"<summary.*?</summary>", re.DOTALL)
_MATHS = re.compile(r"(?<!\\)\$([^$]+)\$")


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("doctree-read", _unlink_absent_pages)
    app.connect("doctree-read", _mark_maths_in_summaries)
    return {"parallel_read_safe": True}


def jupyter_anchor(heading: str) -> str:
    """The name by which a link finds this heading in JupyterLab."""
    return heading.replace(" ", "-")


def _unlink_absent_pages(app: Sphinx, page: nodes.document) -> None:
    """Keep only the text of a link to a file that the site lacks, such as a sheet's solutions."""
    for link in list(page.findall(addnodes.pending_xref)):
        target = link["reftarget"].partition("#")[0]
        if not target or link["refdomain"] == "doc":
            continue
        if "solutions/" not in target:
            logging.getLogger(__name__).warning(
                "%s is not in the site, so the link to it is plain text", target, location=link
            )
        link.replace_self(link[0].children)


def _mark_maths_in_summaries(app: Sphinx, page: nodes.document) -> None:
    """A <summary> is raw HTML, in which the parser looks for no maths."""
    for raw in page.findall(nodes.raw):
        text = _SUMMARY.sub(
            lambda summary: _MATHS.sub(r'<span class="math">\\(\1\\)</span>', summary[0]),
            raw.astext(),
        )
        if text != raw.astext():
            raw.children = [nodes.Text(text)]
            app.set_html_assets_policy("always")  # Sphinx cannot tell that this page needs MathJax
