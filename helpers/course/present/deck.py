"""Dividing a lecture into slides, by Jupyter's standard slide types."""

import re
from typing import Any
from urllib.parse import unquote

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

# What a slide shows: {"prose": Markdown}, {"code": Markdown} or {"output": a code cell's index}.
Part = dict[str, Any]
Step = list[Part]  # the parts that one key press reveals
Slide = list[Step]

_UNSEEN = ("skip", "notes")


def make_deck(lecture: NotebookNode) -> NotebookNode:
    """A notebook of all the lecture's code, not yet run, with the slides in its metadata."""
    deck = new_notebook(metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}})
    slides: list[Slide] = [[[]]]
    for cell in lecture.cells:
        slide_type = cell.metadata.get("slideshow", {}).get("slide_type")
        if slide_type in ("slide", "subslide"):
            slides.append([[]])
        elif slide_type == "fragment":
            slides[-1].append([])
        if cell.cell_type == "raw" or not cell.source.strip():
            continue
        if cell.cell_type == "code":
            parts: Step = [{"code": _fenced(cell.source)}, {"output": len(deck.cells)}]
            deck.cells.append(new_code_cell(cell.source))
        else:
            parts = [{"prose": _with_attachments(cell)}]
        if slide_type not in _UNSEEN:
            slides[-1][-1] += parts
    deck.metadata.slides = [[step for step in slide if step] for slide in slides if any(slide)]
    return deck


def _fenced(code: str) -> str:
    # Longer than any run of backticks in the code, which would otherwise end the listing.
    fence = "```" + max(re.findall("`+", code), key=len, default="")
    return f"{fence}python\n{code.rstrip()}\n{fence}"


def _with_attachments(cell: NotebookNode) -> str:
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
