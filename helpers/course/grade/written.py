"""Finding the answers that are written in words."""

from collections.abc import Sequence
from itertools import takewhile

from helpers.course.grade.assignments import Assignment, Question
from helpers.course.grade.cells import Cell
from helpers.course.sheet import WRITTEN_STUB

LONGEST_ANSWER = 20_000


def written_answers(assignment: Assignment, cells: Sequence[Cell]) -> dict[str, str]:
    """The text of each written answer that is not blank, by the question's name."""
    found = {each.name: _answer(each, assignment, cells) for each in assignment.questions}
    return {name: text for name, text in found.items() if text}


def _answer(question: Question, assignment: Assignment, cells: Sequence[Cell]) -> str:
    def is_added_text(cell: Cell) -> bool:
        text = cell.source.strip()
        return (
            not cell.is_code
            and (text == WRITTEN_STUB or text not in assignment.handed_out)
            and not any(_is_for(other, cell) for other in assignment.questions)
        )

    def run_of_text(following: Sequence[Cell]) -> list[Cell]:
        return list(takewhile(is_added_text, following))

    own = next((i for i, cell in enumerate(cells) if _is_for(question, cell)), None)
    asked = next((i for i, c in enumerate(cells) if c.source.strip() == question.prompt), None)
    if own is not None:
        before = run_of_text(cells[:own][::-1])[::-1]
        follows_question = own - len(before) - 1 == asked
        parts = [*(before if follows_question else []), cells[own], *run_of_text(cells[own + 1 :])]
    elif asked is not None:
        parts = run_of_text([cell for cell in cells[asked + 1 :] if not cell.is_code])
    else:
        return ""
    text = "\n\n".join(cell.source.replace(WRITTEN_STUB, "") for cell in parts).strip()
    return text if len(text) <= LONGEST_ANSWER else f"{text[:LONGEST_ANSWER]}\n[cut short]"


def _is_for(question: Question, cell: Cell) -> bool:
    return question.name in cell.labels or question.cell_id in cell.labels
