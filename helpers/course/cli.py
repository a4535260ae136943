"""The command line. Each command imports what it needs when it runs, so `--help` is instant."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from helpers.course.layout import CourseError, course_root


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
    from helpers.course.start import start

    start(course_root(), ip=arguments.ip, port=arguments.port, browser=not arguments.no_browser)


def _sync(arguments: Namespace) -> None:
    from helpers.course.sync import sync

    sync(course_root(), arguments.units, run=not arguments.sheets_only)
