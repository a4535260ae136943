"""Give each student on the class list an account, with a private home and a random password."""

import os
import secrets
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from class_list import STUDENTS, account, read_class_list

from helpers.course.layout import CourseError


def enrol(names: Sequence[str], passwords: Path) -> None:
    """Add the accounts that are missing, and append their passwords to `passwords`."""
    # All are looked up first, so that a bad name stops this before anything is made.
    new = [name for name in names if account(name) is None]
    with open(passwords, "a", encoding="utf-8", opener=_private) as record:
        for name in names:
            if name not in new:
                print(f"{name} has an account already, which is left as it is.")
                continue
            password = secrets.token_hex(8)
            _run(["useradd", "--create-home", "--key=HOME_MODE=0700", "--shell=/bin/bash", name])
            # On standard input, because anyone can read a command line.
            _run(["chpasswd"], f"{name}:{password}")
            print(f"{name}:{password}", file=record, flush=True)
            print(f"Added {name}.", flush=True)
    print(f"{len(new)} added. The passwords are in {passwords}.")


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _run(command: list[str], given: str = "") -> None:
    done = subprocess.run(command, input=given, encoding="utf-8", capture_output=True)
    if done.returncode:
        raise CourseError(f"{' '.join(command)} failed: {done.stderr.strip()}")


def main() -> None:
    ArgumentParser(description=__doc__).parse_args()
    try:
        enrol(read_class_list(), STUDENTS.with_name("passwords.txt"))
    except (CourseError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
