"""The command line. Each command imports what it needs when it runs, so `--help` is instant."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from helpers.course.layout import IS_PACKAGED, CourseError, course_here, course_root


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    arguments = _parser().parse_args(argv)
    try:
        arguments.command(arguments)
    except (CourseError, OSError) as error:
        print(f"bayes-course: {error}", file=sys.stderr)
        return 1
    return 0


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="bayes-course", description="A Jupyter course on Bayesian ideas.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    start = commands.add_parser("start", help="open the course in JupyterLab")
    start.add_argument(
        "folder", nargs="?", type=Path, metavar="DIR", help="first copy or update the course here"
    )
    start.add_argument("--no-solutions", action="store_true", help="copy no solutions")
    start.add_argument("--copy-only", action="store_true", help="stop after the copy")
    start.add_argument("--port", type=int, default=8888, help="the first port to try (8888)")
    start.add_argument("--ip", default="127.0.0.1", help="the address to listen on (127.0.0.1)")
    start.add_argument("--no-browser", action="store_true", help="print the link and open nothing")
    start.set_defaults(command=_start)

    sync = commands.add_parser("sync", help="rerun lectures and solutions; regenerate exercises/")
    sync.add_argument("units", nargs="*", type=int, metavar="UNIT", help="only these, by number")
    sync.add_argument("--sheets-only", action="store_true", help="rerun nothing")
    sync.set_defaults(command=_sync)
    return parser


def _start(arguments: Namespace) -> None:
    from helpers.course.copy import copy_course
    from helpers.course.start import start

    folder = arguments.folder
    if folder is None and IS_PACKAGED:
        folder = course_here() or Path("bayes-course")
    if folder is not None:
        copy_course(folder, solutions=not arguments.no_solutions)
    elif arguments.no_solutions or arguments.copy_only:
        raise CourseError("That option is for a copy. Name its folder: bayes-course start DIR")
    if not arguments.copy_only:
        root = (folder or course_root()).resolve()
        start(root, ip=arguments.ip, port=arguments.port, browser=not arguments.no_browser)


def _sync(arguments: Namespace) -> None:
    from helpers.course.sync import sync

    if IS_PACKAGED and course_here() is None:
        raise CourseError("No course here. Run this in the folder that holds lectures/.")
    sync(course_root(), arguments.units, run=not arguments.sheets_only)
