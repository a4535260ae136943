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
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="bayes-course", description="A Jupyter course on Bayesian ideas.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    server = ArgumentParser(add_help=False)
    server.add_argument("--port", type=int, default=8888, help="the first port to try (8888)")
    server.add_argument("--ip", default="127.0.0.1", help="the address to listen on (127.0.0.1)")
    server.add_argument("--no-browser", action="store_true", help="print the link, open nothing")

    start = commands.add_parser("start", parents=[server], help="open the course in JupyterLab")
    start.add_argument(
        "folder", nargs="?", type=Path, metavar="DIR", help="first copy or update the course here"
    )
    start.add_argument("--no-solutions", action="store_true", help="copy no solutions")
    start.add_argument("--copy-only", action="store_true", help="stop after the copy")
    start.set_defaults(command=_start)

    present = commands.add_parser("present", parents=[server], help="show a lecture as slides")
    present.add_argument("unit", type=int, metavar="UNIT", help="the lecture's number")
    present.set_defaults(command=_present)

    sync = commands.add_parser("sync", help="rerun lectures and solutions; regenerate exercises/")
    sync.add_argument("units", nargs="*", type=int, metavar="UNIT", help="only these, by number")
    sync.add_argument("--sheets-only", action="store_true", help="rerun nothing")
    sync.set_defaults(command=_sync)

    site = commands.add_parser("site", help="build a static site, with printable handouts")
    site.add_argument("folder", type=Path, metavar="DIR", help="where the site goes")
    site.add_argument("--solutions", action="store_true", help="publish the solutions too")
    site.add_argument("--no-pdf", action="store_true", help="skip the handouts")
    site.set_defaults(command=_site)

    grade = commands.add_parser("grade", help="grade DIR/<student>/<sheet>.ipynb")
    grade.add_argument("folder", type=Path, metavar="DIR", help="one folder for each student")
    grade.add_argument("--out", type=Path, required=True, help="where grades and reports go")
    grade.add_argument("--seconds", type=float, default=10, help="time limit for an exercise (10)")
    grade.add_argument("--memory", type=int, default=2000, help="memory limit in MB (2000)")
    grade.add_argument("--jobs", type=int, help="sheets at a time (one for each processor)")
    grade.add_argument(
        "--no-sandbox", action="store_true", help="run students' code with all your own rights"
    )
    grade.add_argument("--seed", help="repeat the run with this seed, from run.json")
    grade.set_defaults(command=_grade)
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
        start((folder or course_root()).resolve(), _server_options(arguments))


def _present(arguments: Namespace) -> None:
    from helpers.course.present import present

    present(course_root(), arguments.unit, _server_options(arguments))


def _server_options(arguments: Namespace) -> list[str]:
    address = [f"--ServerApp.ip={arguments.ip}", f"--ServerApp.port={arguments.port}"]
    return [*address, "--no-browser"] if arguments.no_browser else address


def _sync(arguments: Namespace) -> None:
    from helpers.course.sync import sync

    if IS_PACKAGED and course_here() is None:
        raise CourseError("No course here. Run this in the folder that holds lectures/.")
    sync(course_root(), arguments.units, run=not arguments.sheets_only)


def _site(arguments: Namespace) -> None:
    from helpers.course.site import build_site

    build_site(
        course_root(), arguments.folder, solutions=arguments.solutions, pdf=not arguments.no_pdf
    )


def _grade(arguments: Namespace) -> None:
    from helpers.course.grade import grade

    grade(
        arguments.folder,
        arguments.out,
        seconds=arguments.seconds,
        memory_mb=arguments.memory,
        jobs=arguments.jobs,
        sandbox=not arguments.no_sandbox,
        seed=arguments.seed,
    )
