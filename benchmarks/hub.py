"""Memory for each student, on a real JupyterHub on loopback: python benchmarks/hub.py

It needs Linux, git, and the hub's packages as in docs/hub.md. It makes no system accounts.
"""

import math
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import psutil
from hub_student import PATIENCE, Student

from helpers.course.copy import copy_course
from helpers.course.layout import notebooks

DEPLOY = Path(__file__).resolve().parents[1] / "deploy"
NAMES = [f"student{number:02}" for number in range(1, 11)]
MOVES = 40
CLASS_SIZE, HEADROOM, SYSTEM_GB = 300, 1.25, 2

# Added to the shipped configuration. All ten run as whoever runs this, each in a folder of its own.
OVERRIDES = """
c.JupyterHub.bind_url, c.JupyterHub.hub_bind_url, c.ConfigurableHTTPProxy.api_url = {urls!r}
c.JupyterHub.authenticator_class = "shared-password"
c.SharedPasswordAuthenticator.user_password = {password!r}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {homes!r}
c.Spawner.pre_spawn_hook = None
c.Spawner.cmd = [word for word in c.Spawner.cmd if not word.startswith("--nproc")]
c.Spawner.args.append("--allow-root")
c.Spawner.environment["JUPYTER_RUNTIME_DIR"] = lambda spawner: spawner.home_dir + "/.run"
"""


def publish(folder: Path) -> str:
    """Make the students' repository, and return its address."""
    copy_course(folder, solutions=False)
    git = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.org"]
    for words in (["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "Release"]):
        subprocess.run([*git, *words], cwd=folder, check=True)
    return folder.as_uri()


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


@contextmanager
def running_hub(folder: Path, password: str) -> Iterator[tuple[str, psutil.Process]]:
    """The hub's address and its process. On leaving, all that it started is stopped."""
    urls = [f"http://127.0.0.1:{port}" for port in free_ports(3)]
    shutil.copy(DEPLOY / "class_list.py", folder)
    (folder / "students.txt").write_text("\n".join(NAMES), encoding="utf-8")
    config, log = folder / "jupyterhub_config.py", folder / "hub.log"
    overrides = OVERRIDES.format(urls=urls, password=password, homes=f"{folder}/{{username}}")
    config.write_text((DEPLOY / config.name).read_text("utf-8") + overrides, encoding="utf-8")
    with log.open("wb") as output:
        hub = psutil.Popen(
            [sys.executable, "-m", "jupyterhub", f"--config={config}"],
            cwd=folder,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # so that Ctrl+C comes here first, while its children are known
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while b"JupyterHub is now running" not in log.read_bytes():
            if hub.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("The hub did not start.")
            time.sleep(0.2)
        yield urls[0], hub
    except Exception:
        print(log.read_text("utf-8", "replace")[-5000:], file=sys.stderr)
        raise
    finally:
        stop(hub)


def stop(hub: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        started = family(hub)
        hub.terminate()
        psutil.wait_procs([hub], timeout=120)
        for process in started:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(started, timeout=10)


def family(process: psutil.Process) -> list[psutil.Process]:
    return [process, *process.children(recursive=True)]


def is_server(process: psutil.Process) -> bool:
    return any(word.endswith("jupyterhub-singleuser") for word in process.cmdline())


def usage(processes: list[psutil.Process]) -> np.ndarray:
    """PSS and RSS in MB, and processor seconds so far. PSS divides up the shared pages."""
    rows = [(each.memory_full_info(), each.cpu_times()) for each in processes]
    return np.sum([(m.pss / 1e6, m.rss / 1e6, t.user + t.system) for m, t in rows], axis=0)


def report(stage: str, hub: psutil.Process) -> float:
    """Print what a student uses, server and kernels together, and return the mean PSS."""
    servers = list(filter(is_server, hub.children()))
    if len(servers) != len(NAMES):
        raise RuntimeError(f"{len(servers)} servers are running, not {len(NAMES)}.")
    students = np.array([usage(family(server)) for server in servers])
    pss, rss, seconds = students.mean(axis=0)
    print(f"  {stage:34}{pss:6.0f}{students[:, 0].max():9.0f}{rss:7.0f}{seconds:9.1f}", flush=True)
    return pss


def gigabytes(student_mb: float, students: int = CLASS_SIZE) -> int:
    """The sizing rule."""
    return math.ceil(students * student_mb * HEADROOM / 1000 + SYSTEM_GB)


def measure(folder: Path, unit: int) -> None:
    repository, password = publish(folder / "release"), secrets.token_hex(24)
    if not (found := notebooks(folder / "release" / "lectures", [unit])):
        sys.exit(f"There is no lecture {unit}.")
    name = found[0].name

    def arrive(student: Student) -> None:
        student.log_in(password)
        student.pull(repository)

    def follow_lecture(student: Student) -> None:
        pictures = student.run_all(f"course/lectures/{name}").move_sliders(MOVES)
        # A slider that starts at its top does not move.
        if pictures < MOVES / 2:
            raise RuntimeError(f"{MOVES} slider moves drew only {pictures} pictures.")

    def open_sheet(student: Student) -> None:
        student.run_all(f"course/exercises/{name}")

    stages: dict[str, Callable[[Student], None]] = {
        "logged in, course pulled": arrive,
        f"lecture run, {MOVES} slider moves": follow_lecture,
        "and its sheet, in a second kernel": open_sheet,
    }
    # The hub stops first, which frees any thread that is still waiting for it.
    with ThreadPoolExecutor(len(NAMES)) as pool, running_hub(folder, password) as (url, hub):
        students = [Student(url, each) for each in NAMES]
        print(f"{len(NAMES)} students at once on {name}; MB for each, server and kernels together")
        print(f"  {'':34}{'PSS':>6}{'largest':>9}{'RSS':>7}{'CPU s':>9}", flush=True)
        sizes = []
        for stage, step in stages.items():
            list(pool.map(step, students))
            sizes.append(report(stage, hub))
        shared = [each for each in hub.children() if not is_server(each)]
        print(f"Hub, proxy and culler: {usage([hub, *shared])[0]:.0f} MB PSS")
    print(f"{CLASS_SIZE} students x PSS x {HEADROOM} + {SYSTEM_GB} GB:")
    print(f"  {gigabytes(sizes[1])} GB for the lecture, {gigabytes(sizes[2])} GB with the sheet")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--unit", type=int, default=3, help="the lecture to run (3)")
    unit = parser.parse_args().unit
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    missing = [
        m for m in ("jupyterhub", "jupyterhub_idle_culler", "nbgitpuller") if not find_spec(m)
    ]
    missing += [p for p in ("configurable-http-proxy", "git", "prlimit") if not shutil.which(p)]
    if missing:
        sys.exit(f"Not installed: {', '.join(missing)}. See docs/hub.md.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up then, too
    with tempfile.TemporaryDirectory(prefix="hub-") as folder:
        measure(Path(folder), unit)


if __name__ == "__main__":
    main()
