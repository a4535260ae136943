"""Turning a notebook into the form that the site shows."""

from collections.abc import Iterator
from copy import deepcopy

from nbformat import NotebookNode, v4

from helpers.course.notebook import with_attachments
from helpers.course.sheet import HIDDEN_TESTS, SOLUTION, WRITTEN_STUB

_ANSWER_SPACE = '<p class="answer-space">Your answer</p>'


def for_reading(notebook: NotebookNode) -> NotebookNode:
    """A copy with no hidden tests or markers, and with pictures in a form that myst-nb reads."""
    # The notebook's own metadata is left behind, since it can ask myst-nb to run the cells.
    page = v4.new_notebook(metadata={"language_info": {"name": "python"}})
    for cell in deepcopy(notebook.cells):
        source = HIDDEN_TESTS.sub("", with_attachments(cell))
        cell.source = SOLUTION.sub(lambda region: region["body"].rstrip(), source).rstrip()
        if cell.source == WRITTEN_STUB:
            cell.source = _ANSWER_SPACE
        cell.pop("attachments", None)
        if cell.source:
            page.cells.extend(_with_alt_text(cell))
    for number, cell in enumerate(page.cells):
        cell.id = f"cell-{number}"
    return page


def _with_alt_text(cell: NotebookNode) -> Iterator[NotebookNode]:
    """myst-nb takes one alt text for a whole cell, so each further picture gets its own cell."""
    yield cell
    if cell.cell_type != "code":
        return
    outputs, cell.outputs, has_picture = cell.outputs, [], False
    for output in outputs:
        if "image/png" in output.get("data", {}):
            if has_picture:
                # With some text, or it would be skipped.
                yield (cell := v4.new_code_cell("...", metadata={"tags": ["remove-input"]}))
            alt = output.metadata.get("image/png", {}).get("alt", "A figure")
            cell.metadata["mystnb"], has_picture = {"image": {"alt": alt}}, True
        cell.outputs.append(output)
