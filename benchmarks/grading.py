"""`bayes-course grade` beside `nbgrader autograde` on the same class, then on a larger one.

python benchmarks/grading.py [--students 30] [--larger 300]
"""

import subprocess
import sys
import time
from argparse import ArgumentParser
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.submissions import (
    EVERYDAY,
    SHEET,
    hand_in,
    lost,
    nbgrader,
    nbgrader_course,
    nbgrader_points,
    solved,
)

from helpers.checks import sheets
from helpers.course.notebook import read

EXERCISES = {exercise.name for exercise in sheets()[SHEET]}


def make_class(folder, students):
    """Fill in nbgrader's release of the sheet, and give the exercises that each should lose."""
    subprocess.run(nbgrader_course(folder), cwd=folder, check=True, capture_output=True)
    release = folder / "release" / SHEET / f"{SHEET}.ipynb"
    kinds = [
        (kind, solved(handed_out=read(release), **work.answers), set(work.loses))
        for kind, work in EVERYDAY.items()
    ]
    kinds.append(("blank", read(release), EXERCISES))
    losses = {}
    for number, (kind, notebook, loses) in zip(range(students), cycle(kinds)):
        student = f"{number:03}_{kind}"
        hand_in(folder / "submitted", student, notebook, f"{SHEET}/{SHEET}.ipynb")
        losses[student] = loses
    return losses


def measure(command, folder):
    """The command's seconds, and the peak MB of it with all its children."""
    log = folder / "log.txt"
    peak, started = 0, time.perf_counter()
    with log.open("wb") as output:
        process = psutil.Popen(command, cwd=folder, stdout=output, stderr=output)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.2)
    assert process.returncode == 0, log.read_text(encoding="utf-8")
    return time.perf_counter() - started, peak / 10**6


def ours(folder, losses, *options):
    command = [sys.executable, "-m", "helpers.course", "grade", "submitted", "--out", "out"]
    figures = measure([*command, *options], folder)
    assert {student: set(names) for student, names in lost(folder / "out").items()} == losses
    return figures


def report(name, students, seconds, megabytes, remark):
    print(f"{name:<20}{students:>7}{seconds:>9.1f}{megabytes:>9.0f}  {remark}", flush=True)


def main(students=30, larger=300):
    """Print the table. Every mark that `grade` gives is checked."""
    print(f"{'':<20}{'sheets':>7}{'seconds':>9}{'peak MB':>9}", flush=True)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "class")
        losses = make_class(folder, students)
        theirs, megabytes = measure(nbgrader("autograde", SHEET), folder)
        points = nbgrader_points(folder)
        right = sum(points[name] == len(EXERCISES - loses) for name, loses in losses.items())
        report("nbgrader autograde", students, theirs, megabytes, f"{right} totals as expected")
        alone, megabytes = ours(folder, losses, "--jobs=1")
        report("grade --jobs 1", students, alone, megabytes, f"{theirs / alone:.1f}x as fast")
        seconds, peak = ours(folder, losses)
        report("grade", students, seconds, peak, f"{theirs / seconds:.1f}x as fast (target 2x)")

        folder = Path(scratch, "larger")
        longer, higher = ours(folder, make_class(folder, larger))
        each = (longer / larger) / (seconds / students)
        growth = f"{each:.2f}x the time a sheet, {higher / peak:.2f}x the memory"
        report("grade", larger, longer, higher, growth)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--larger", type=int, default=300)
    main(**vars(parser.parse_args()))
