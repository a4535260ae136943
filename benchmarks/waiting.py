"""Everything else that a student waits for, each beside a yardstick in the same run.

python benchmarks/waiting.py
"""

import statistics
import time
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from itertools import cycle

import numpy as np
import psutil
from jupyter_client.manager import start_new_kernel
from ways import plain_axes

from helpers import check
from helpers.checks import Choice, FunctionExercise, catalogue
from helpers.course.layout import CHECKOUT, notebooks
from helpers.course.notebook import read
from helpers.explore.unit03_map import churn_map

IMPORTS = "import numpy, scipy.stats, matplotlib.pyplot as plt, ipywidgets"
ONE_PLOT = "plt.plot([0, 1]); plt.show()"
ROUNDS = 2


@contextmanager
def kernel():
    """A new kernel, as a function that runs one cell the way JupyterLab does, and its process."""
    manager, client = start_new_kernel(extra_arguments=["--IPKernelApp.log_level=ERROR"])

    def run(code, cell="cell"):
        request = client.session.msg(
            "execute_request",
            {"code": code, "silent": False, "store_history": True},
            metadata={"cellId": cell},
        )
        client.shell_channel.send(request)
        while True:
            message = client.get_iopub_msg(timeout=600)
            if message["msg_type"] == "error":
                raise RuntimeError(message["content"]["evalue"])
            mine = message["parent_header"].get("msg_id") == request["header"]["msg_id"]
            if mine and message["content"].get("execution_state") == "idle":
                return

    try:
        yield run, psutil.Process(manager.provisioner.pid)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def run_all(cells):
    """Seconds for the first cell, and from the kernel's launch to the end of the last."""
    launched = time.perf_counter()
    with kernel() as (run, _):
        started = time.perf_counter()
        run(cells[0], "0")
        first = time.perf_counter() - started
        for number, cell in enumerate(cells[1:], start=1):
            run(cell, str(number))
        return first, time.perf_counter() - launched


def notebook_times():
    paths = [p for kind in ("lectures", "solutions") for p in notebooks(CHECKOUT / kind)]
    work = {"yardstick": [IMPORTS, ONE_PLOT]} | {
        f"{path.parent.name}/{path.stem}": [
            cell.source for cell in read(path).cells if cell.cell_type == "code"
        ]
        for path in paths
    }
    best = np.min([[run_all(cells) for cells in work.values()] for _ in range(ROUNDS)], axis=0)
    print("First cell (target 1.2x) and Run All (4x), beside the usual imports and one plot")
    for name, (first, whole), (first_x, whole_x) in zip(work, best, best / best[0], strict=True):
        print(f"  {name:34}{first:6.2f} s{first_x:6.2f}x{whole:8.2f} s{whole_x:6.2f}x")


def median_seconds(task, rounds=5):
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        task()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def check_times():
    explorer = churn_map()

    def interact_frame():
        ax, figure = plain_axes(explorer)
        explorer.draw(ax, **explorer.values)
        figure.savefig(BytesIO(), format="png", bbox_inches="tight")

    frame = median_seconds(interact_frame)
    ratios = {}
    for name, exercise in catalogue().items():
        if isinstance(exercise, Choice):
            answer = exercise.right
        elif isinstance(exercise, FunctionExercise):
            answer = exercise.reference
        else:
            answer = exercise.reference()
        ratios[name] = median_seconds(partial(check, name, answer, quiet=True)) / frame
    slowest = max(ratios, key=ratios.get)
    print(f"check on {len(ratios)} right answers, beside one interact frame ({frame * 1e3:.0f} ms)")
    print(f"  median {statistics.median(ratios.values()):.3f}x (target 1x)")
    print(f"  slowest {ratios[slowest]:.2f}x, {slowest} (target 10x)")


def frame_times():
    explorer = churn_map()

    def move_between(*sizes):
        trials = cycle(sizes)
        return median_seconds(lambda: explorer.move(trials=next(trials)), rounds=41)

    plain, rescaling = move_between(51, 50), move_between(450, 50)
    encoding = median_seconds(explorer.stage.jpeg)
    print("The kernel's part of a frame of the churn explorer")
    print(f"  {plain * 1e3:.1f} ms, of which {encoding * 1e3:.1f} ms is encoding")
    print(f"  {rescaling * 1e3:.1f} ms if it rescales the axes")


def memory_growth():
    print("Growth of the kernel's memory after the first (target under 10%)")
    build = "explorer = explore.churn_map(); explorer"
    move = "for i in range({}): explorer.move(successes=i % 23, trials=40 + i % 61)"
    for name, first, rest in [
        ("2,000 moves", [build, move.format(1)], [move.format(1999)]),
        ("an explorer's cell, 100 times", [build], [build] * 99),
    ]:
        with kernel() as (run, process):
            run(f"{IMPORTS}; from helpers.explore import unit03_map as explore", "imports")
            sizes = []
            for cells in (first, rest):
                for cell in cells:
                    run(cell)
                sizes.append(process.memory_info().rss / 1e6)
        print(f"  {name:34}{sizes[0]:5.0f} to {sizes[1]:.0f} MB, {sizes[1] / sizes[0] - 1:+.1%}")


def main():
    notebook_times()
    check_times()
    frame_times()
    memory_growth()


if __name__ == "__main__":
    main()
