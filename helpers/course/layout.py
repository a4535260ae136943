"""Where a course's notebooks are."""

from collections.abc import Sequence
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]


class CourseError(Exception):
    """Something that the user can put right; shown without a traceback."""


def course_root() -> Path:
    """The course that holds the working directory, or else the checkout that is installed."""
    for folder in (Path.cwd(), *Path.cwd().parents, CHECKOUT):
        if notebooks(folder / "lectures") and (folder / "solutions").is_dir():
            return folder
    raise CourseError("No course here. Run this in the folder that holds lectures/ and solutions/.")


def notebooks(folder: Path, units: Sequence[int] = ()) -> list[Path]:
    """The numbered notebooks in `folder`, or only those of `units`. Copies are left out."""
    return [
        path
        for path in sorted(folder.glob("[0-9][0-9]_*.ipynb"))
        if f"unit{path.stem}".isidentifier() and (not units or int(path.name[:2]) in units)
    ]
