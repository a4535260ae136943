"""Who is in the class, and which accounts are theirs."""

import pwd
import re
from pathlib import Path

from helpers.course.layout import CourseError

STUDENTS = Path(__file__).with_name("students.txt")
# Lower case, because JupyterHub lowers whatever is typed at its login page.
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,31}")
_PEOPLE = range(1000, 60001)  # the user numbers outside it are the system's own


def read_class_list(path: Path = STUDENTS) -> list[str]:
    """The names in `path`, one to a line, each once. A # starts a comment."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise CourseError(f"{path} must list the class, in UTF-8: {error}") from error
    names = [line.partition("#")[0].strip() for line in lines]
    for number, name in enumerate(names, start=1):
        if name and not _NAME.fullmatch(name):
            raise CourseError(
                f"{path}, line {number}: {name!r} cannot name an account. Start with a letter, "
                "and use up to 32 of a-z, 0-9, _ and -."
            )
    if not any(names):
        raise CourseError(f"{path} names nobody. Put one account's name on each line.")
    return list(dict.fromkeys(filter(None, names)))


def account(name: str) -> pwd.struct_passwd | None:
    """The student's account, if there is one yet."""
    try:
        entry = pwd.getpwnam(name)
    except KeyError:
        return None
    if entry.pw_uid not in _PEOPLE:
        raise CourseError(f"{name} is one of the system's own accounts. Choose another name.")
    return entry
