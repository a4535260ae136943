"""Dividing a lecture into slides, by Jupyter's standard slide types."""

import re
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from helpers.course.notebook import with_attachments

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
            parts = [{"prose": with_attachments(cell)}]
        if slide_type not in _UNSEEN:
            slides[-1][-1] += parts
    deck.metadata.slides = [[step for step in slide if step] for slide in slides if any(slide)]
    return deck


def _fenced(code: str) -> str:
    # Longer than any run of backticks in the code, which would otherwise end the listing.
    fence = "```" + max(re.findall("`+", code), key=len, default="")
    return f"{fence}python\n{code.rstrip()}\n{fence}"
