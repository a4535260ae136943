"""Copy the class's sheets into DIR/<student>/<sheet>.ipynb, for `bayes-course grade`."""

import os
import stat
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from class_list import account, read_class_list

from helpers.course.grade.cells import LARGEST_NOTEBOOK_MB
from helpers.course.layout import CourseError

SHEETS = "course/exercises"


def collect(names: Sequence[str], target: Path, pattern: str = "*", folder: str = SHEETS) -> None:
    """Give every student a folder, even an empty one, so that each appears in the grades."""
    if target.exists():
        raise CourseError(f"{target} exists. Name a new folder, so that nothing is overwritten.")
    target.mkdir(mode=0o700, parents=True)
    for name in names:
        (target / name).mkdir()
        try:
            print(f"{name}: {_copy_sheets(name, target / name, pattern, folder)} collected")
        except CourseError as error:
            print(f"{name}: nothing collected. {error}")


def _copy_sheets(name: str, target: Path, pattern: str, folder: str) -> int:
    if (student := account(name)) is None:
        raise CourseError("There is no such account.")
    source = Path(student.pw_dir, folder)
    try:
        paths = sorted(source.iterdir())
    except OSError as error:
        raise CourseError(f"{source}: {error.strerror}.") from error
    copied = 0
    for path in paths:
        if path.suffix == ".ipynb" and path.match(pattern):
            try:
                content = _read(path, student.pw_uid)
            except (CourseError, OSError) as error:
                print(f"{name}: left out {path.name!a}: {error}")
                continue
            (target / path.name).write_bytes(content)
            copied += 1
    return copied


def _read(path: Path, owner: int) -> bytes:
    """Root reads anything, so a link must not lead it to the solutions or to a classmate's work."""
    if path.is_symlink() or not path.is_file():
        raise CourseError("it is a link or a special file")
    # Judged again once it is open, since the student may be changing the folder.
    with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
        status = os.fstat(file.fileno())
        if status.st_uid != owner or not stat.S_ISREG(status.st_mode):
            raise CourseError("it is not this student's own file")
        if status.st_size > LARGEST_NOTEBOOK_MB * 10**6:
            raise CourseError(f"it is larger than {LARGEST_NOTEBOOK_MB} MB")
        return file.read(status.st_size)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("target", type=Path, metavar="DIR", help="a folder that does not exist yet")
    parser.add_argument("--unit", type=int, help="only the files whose names start with its number")
    parser.add_argument("--folder", default=SHEETS, help=f"where to look in each home ({SHEETS})")
    arguments = parser.parse_args()
    pattern = "*" if arguments.unit is None else f"{arguments.unit:02}*"
    try:
        collect(read_class_list(), arguments.target, pattern, arguments.folder)
    except (CourseError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
