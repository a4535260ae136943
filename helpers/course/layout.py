"""Where a course's notebooks are."""

from collections.abc import Sequence
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
_PACKAGED = CHECKOUT / "bayes_course_material"  # where a wheel puts it; see pyproject.toml
IS_PACKAGED = not (CHECKOUT / "pyproject.toml").exists() and _PACKAGED.exists()
MATERIAL = _PACKAGED if IS_PACKAGED else CHECKOUT


class CourseError(Exception):
    """Something that the user can put right; shown without a traceback."""


def course_here() -> Path | None:
    """The course that holds the working directory, if one does."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if any(f"unit{path.stem}" in _units() for path in notebooks(folder / "lectures")):
            return folder
    return None


def course_root() -> Path:
    """The course to read from: the one that holds the working directory, or the installed one."""
    return course_here() or MATERIAL


def notebooks(folder: Path, units: Sequence[int] = ()) -> list[Path]:
    """The numbered notebooks in `folder`, or only those of `units`. Copies are left out."""
    return [
        path
        for path in sorted(folder.glob("[0-9][0-9]_*.ipynb"))
        if f"unit{path.stem}".isidentifier() and (not units or int(path.name[:2]) in units)
    ]


def _units() -> set[str]:
    # Another course may have numbered lectures too, and must not be taken for this one.
    return {path.stem for path in (CHECKOUT / "helpers" / "checks").iterdir()}
