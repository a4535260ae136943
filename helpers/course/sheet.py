"""Making an exercise sheet from its solutions."""

import ast
import re
from copy import deepcopy

from nbformat import NotebookNode

from helpers.course.layout import CourseError
from helpers.course.notebook import stamp

EXPLANATION_TAG = "explanation"
WRITTEN_STUB = "*Double-click here and write your answer.*"


def _region(name: str) -> re.Pattern[str]:
    return re.compile(
        rf"^(?P<indent>[ \t]*)### BEGIN {name}[ \t]*\n(?P<body>.*?)^[ \t]*### END {name}[ \t]*$",
        re.DOTALL | re.MULTILINE,
    )


SOLUTION = _region("SOLUTION")
HIDDEN_TESTS = _region("HIDDEN TESTS")
_STRAY_MARKER = re.compile(r"#+\s*(BEGIN|END)\s+(SOLUTION|HIDDEN\s+TESTS)", re.IGNORECASE)


def is_answer(cell: NotebookNode) -> bool:
    """Whether this is a cell that the student fills in."""
    return bool(cell.metadata.get("nbgrader", {}).get("solution"))


def is_explanation(cell: NotebookNode) -> bool:
    """Whether this cell appears in the solutions only."""
    return EXPLANATION_TAG in cell.metadata.get("tags", [])


def make_sheet(solutions: NotebookNode) -> NotebookNode:
    """The student's version: stubs for answers, and no explanations, hidden tests or outputs."""
    sheet = deepcopy(solutions)
    sheet.cells = [cell for cell in sheet.cells if not is_explanation(cell)]
    for cell in sheet.cells:
        cell.source = _student_source(cell)
        cell.metadata["deletable"] = False
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        elif is_answer(cell):
            cell.pop("attachments", None)  # pictures pasted into the model answer
        else:
            cell.metadata["editable"] = False
    stamp(sheet)
    return sheet


def _student_source(cell: NotebookNode) -> str:
    if cell.cell_type == "markdown" and is_answer(cell):
        return WRITTEN_STUB
    source, regions = SOLUTION.subn(_stub, cell.source)
    source = HIDDEN_TESTS.sub("", source).rstrip()
    # A mistyped marker would hand the solution to the class.
    if _STRAY_MARKER.search(source) or (is_answer(cell) and not regions):
        raise CourseError(
            f"The cell that starts {cell.source.partition(chr(10))[0]!r} needs matching "
            "### BEGIN SOLUTION and ### END SOLUTION lines (or the same for HIDDEN TESTS)."
        )
    return source


def _stub(region: re.Match[str]) -> str:
    if indent := region["indent"]:
        return f"{indent}raise NotImplementedError  # replace this line with your code"
    try:
        statements = ast.parse(region["body"]).body
    except SyntaxError:
        statements = []
    match statements[-1:]:
        case [ast.Assign(targets=[ast.Name(id=name)])]:
            return f"{name} = ...  # replace the dots with your answer"
    raise CourseError(
        "A solution outside a function must be Python that ends by assigning "
        f"the answer to one name:\n{region['body']}"
    )
