"""Reading a student's notebook: the text of its cells, and never its outputs."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

LARGEST_NOTEBOOK_MB = 50


class Unreadable(Exception):
    """Why a file cannot be graded."""


@dataclass(frozen=True)
class Cell:
    """`labels` holds whichever of its id and its nbgrader id a cell still has."""

    is_code: bool
    source: str
    labels: tuple[Any, ...] = ()


def read_cells(path: Path) -> list[Cell]:
    """The cells that hold any text. Unlike nbformat, this forgives any loss of metadata."""
    try:
        # A link could lead to the solutions, or to another student's work.
        if path.is_symlink() or not path.is_file():
            raise Unreadable("it is a link or a special file")
        if path.stat().st_size > LARGEST_NOTEBOOK_MB * 10**6:
            raise Unreadable(f"it is larger than {LARGEST_NOTEBOOK_MB} MB")
        cells = [_cell(cell) for cell in json.loads(path.read_bytes())["cells"]]
    except OSError as error:
        raise Unreadable(f"it cannot be opened ({error.strerror})") from error
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise Unreadable("it is damaged, or is not a notebook") from error
    return [cell for cell in cells if cell.source.strip()]


def _cell(stored: dict[str, Any]) -> Cell:
    marks = (stored.get("metadata") or {}).get("nbgrader") or {}
    return Cell(
        is_code=stored["cell_type"] == "code",
        source="".join(stored.get("source") or "").replace("\r\n", "\n"),
        labels=(stored.get("id"), marks.get("grade_id")),
    )
