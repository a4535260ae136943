"""Reading and writing notebooks, and telling whether someone has worked in one."""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode

from helpers.course.layout import CourseError

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_KEY = "bayes_course"


def read(path: Path) -> NotebookNode:
    """The notebook at `path`."""
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from error


def write(notebook: NotebookNode, path: Path) -> bool:
    """Store `notebook`, and say whether that changed the file."""
    content = f"{nbformat.writes(notebook)}\n".encode()
    if path.exists() and path.read_bytes() == content:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    # Renamed into place, so that an interruption cannot leave half a notebook.
    draft = path.with_name(f".{path.name}.tmp")
    draft.write_bytes(content)
    draft.replace(path)
    return True


def keep_stills(notebook: Mapping[str, Any]) -> None:
    """Drop each reference to a widget that has a still. It would reopen as "model not found"."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                output["data"].pop(WIDGET_VIEW, None)


def with_attachments(cell: NotebookNode) -> str:
    """The cell's Markdown, with the pictures that were pasted into it written in place."""
    pictures = {
        name: f"data:{kind};base64,{''.join(content.split())}"
        for name, bundle in cell.get("attachments", {}).items()
        for kind, content in bundle.items()
    }
    return re.sub(
        r"""attachment:([^\s)"']+)""",
        lambda link: pictures.get(unquote(link[1]), link[0]),
        cell.source,
    )


def fingerprint(notebook: NotebookNode) -> str:
    """A digest of the cells' text. Running a notebook, or adding an empty cell, leaves it alone."""
    cells = [(cell.cell_type, cell.source) for cell in notebook.cells if cell.source.strip()]
    return hashlib.sha256(json.dumps(cells).encode()).hexdigest()[:16]


def stamp(notebook: NotebookNode) -> None:
    """Record the fingerprint in the notebook, as it is handed out."""
    notebook.metadata[_KEY] = {"handed_out": fingerprint(notebook)}


def handed_out(notebook: NotebookNode) -> str | None:
    """The fingerprint that `stamp` recorded."""
    return notebook.get("metadata", {}).get(_KEY, {}).get("handed_out")


def holds_work(path: Path) -> bool:
    """Whether the file differs from what was handed out. If it cannot be read, it may."""
    if not path.exists():
        return False
    try:
        notebook = read(path)
        return fingerprint(notebook) != handed_out(notebook)
    except (CourseError, AttributeError):
        return True
