"""Finding who handed in which sheet, whatever the files are called."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from helpers.course.grade.assignments import Assignment
from helpers.course.grade.cells import Cell, Unreadable, read_cells
from helpers.course.layout import CourseError

_SIGNS_OF_A_SHEET = 3
_MOST_OTHER_FILES = 5


@dataclass(frozen=True)
class Submission:
    """One student's copy of one sheet. `path` is None if there is none."""

    student: str
    assignment: Assignment
    path: Path | None
    notes: Sequence[str] = ()


@dataclass
class Survey:
    """A submission for each student and each sheet that anyone handed in; and the rest."""

    submissions: list[Submission] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


class _Faults(NamedTuple):
    """What counts against a copy, worst first. A whole course holds three files of each name."""

    is_the_solutions: bool
    is_not_the_sheet: bool
    is_blank: bool
    has_markers: bool
    is_renamed: bool
    depth: int


def survey(folder: Path, assignments: Mapping[str, Assignment]) -> Survey:
    """Look through `folder`, which holds one folder for each student."""
    if not folder.is_dir():
        raise CourseError(f"There is no folder {folder}.")
    found = Survey()
    chosen: dict[str, dict[str, Submission]] = {}
    for entry in sorted(folder.iterdir(), key=lambda path: (path.name.casefold(), path.name)):
        if _is_hidden(entry.name):
            continue
        if entry.is_dir():
            chosen[entry.name] = _choose(entry, assignments, found.left_out)
        else:
            found.left_out.append(
                f"{entry.name}: Not graded, since it is not in a student's folder."
            )
    names = sorted({name for handed_in in chosen.values() for name in handed_in})
    for student, handed_in in chosen.items():
        # What seems to be missing may have come as a PDF or an archive.
        if not handed_in or len(handed_in) < len(names):
            found.left_out += _other_files(folder / student)
    if not names:
        advice = f"No sheet was found. Lay them out as {folder}/<student>/<sheet>.ipynb."
        raise CourseError("\n".join([advice, *map(printable, found.left_out[:10])]))
    found.submissions = [
        handed_in.get(name) or Submission(student, assignments[name], None, ["Not handed in."])
        for student, handed_in in chosen.items()
        for name in names
    ]
    return found


def printable(text: str) -> str:
    """`text` for a terminal, which a file's name must neither control nor crash."""
    encoding = sys.stdout.encoding or "utf-8"
    plain = "".join(each if each.isprintable() else "?" for each in text)
    return plain.encode(encoding, "replace").decode(encoding)


def _choose(
    home: Path, assignments: Mapping[str, Assignment], left_out: list[str]
) -> dict[str, Submission]:
    """The student's best copy of each sheet."""
    copies: dict[str, list[tuple[_Faults, Path]]] = {}
    for path in filter(_is_notebook, _files(home, left_out)):
        reason = "it is not a sheet of this course"
        try:
            cells = read_cells(path)
        except Unreadable as error:
            cells, reason = [], str(error)
        if assignment := _recognise(path, cells, assignments):
            copies.setdefault(assignment.name, []).append((_faults(path, cells, assignment), path))
        else:
            name = path.relative_to(home.parent).as_posix()
            left_out.append(f"{name}: Not graded, since {reason}.")
    chosen = {}
    for name, ranked in copies.items():
        (faults, best), *others = sorted(ranked)
        notes = [f"Also found {path.relative_to(home).as_posix()}." for _, path in others]
        if faults.is_not_the_sheet and not faults.is_blank:
            notes.append("It lacks the sheet's cells, and may be the wrong file.")
        if faults.has_markers:
            notes.append("It holds the markers of the published solutions.")
        chosen[name] = Submission(home.name, assignments[name], best, notes)
    return chosen


def _other_files(home: Path) -> list[str]:
    others = [path for path in _files(home, []) if not _is_notebook(path)]
    lines = [
        f"{path.relative_to(home.parent).as_posix()}: Not graded, since it is not a notebook."
        for path in others[:_MOST_OTHER_FILES]
    ]
    if more := len(others) - len(lines):
        lines.append(f"{home.name}: And {more} more like that.")
    return lines


def _files(home: Path, left_out: list[str]) -> Iterator[Path]:
    def report(error: OSError) -> None:
        left_out.append(f"{os.path.relpath(error.filename, home.parent)}: {error.strerror}")

    for parent, folders, files in os.walk(home, onerror=report):
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        yield from (Path(parent, name) for name in sorted(files) if not _is_hidden(name))


def _is_notebook(path: Path) -> bool:
    # Browsers and mail programs add endings, as in 03_map.ipynb.json.
    return ".ipynb" in path.name.lower()


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _recognise(
    path: Path, cells: Sequence[Cell], assignments: Mapping[str, Assignment]
) -> Assignment | None:
    """The sheet that the cells come from. The file's name counts only if they do not say."""
    signs = {name: _signs(cells, assignment) for name, assignment in assignments.items()}
    likeliest = max(signs, key=signs.__getitem__)
    if signs[likeliest] >= _SIGNS_OF_A_SHEET:
        return assignments[likeliest]
    return next((each for name, each in assignments.items() if name in path.name.lower()), None)


def _signs(cells: Sequence[Cell], assignment: Assignment) -> int:
    code = "\n".join(cell.source for cell in cells if cell.is_code)
    named = [task for task in assignment.tasks if task.variable in code]
    return len({cell.source.strip() for cell in cells} & assignment.handed_out) + sum(
        task.is_answered_in(code) + task.is_checked_in(code) for task in named
    )


def _faults(path: Path, cells: Sequence[Cell], assignment: Assignment) -> _Faults:
    marked = sum("### BEGIN SOLUTION" in cell.source for cell in cells)
    return _Faults(
        is_the_solutions=marked >= max(len(assignment.tasks), 1),
        is_not_the_sheet=_signs(cells, assignment) < _SIGNS_OF_A_SHEET,
        is_blank=all(cell.source.strip() in assignment.handed_out for cell in cells),
        has_markers=marked > 0,
        is_renamed=path.stem != assignment.name,
        depth=len(path.parts),
    )
