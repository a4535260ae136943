"""Settings with which nbgrader releases the solutions as this course's sheets."""

from typing import Any

from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearSolutions, NbGraderPreprocessor
from traitlets.config import Config

from helpers.course.sheet import is_answer, is_explanation, make_sheet


class MakeSheet(NbGraderPreprocessor):
    """Drops the explanations, and stubs each answer.

    nbgrader's own stub for a value loses the variable's name, and stops Run All.
    """

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        """Leave the hidden tests, which nbgrader stores before it strips them."""
        nb.cells = [cell for cell in nb.cells if not is_explanation(cell)]
        for cell, handed_out in zip(nb.cells, make_sheet(nb).cells, strict=True):
            if is_answer(cell):
                cell.source = handed_out.source
                cell.pop("attachments", None)
        return nb, resources


def configure(config: Config) -> None:
    """Call this on `c` in nbgrader_config.py."""
    config.GenerateAssignment.preprocessors = [
        MakeSheet if step is ClearSolutions else step
        for step in GenerateAssignment.class_traits()["preprocessors"].default()
    ]
