"""The command that starts a worker: under bubblewrap, or with all the user's rights."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from helpers.course.grade.stage import build_stage
from helpers.course.layout import CHECKOUT, IS_PACKAGED, CourseError

SCRATCH_MB = 100

# The interpreter itself, and with -S, so that no .pth file puts the whole course on the path.
_PYTHON = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
_BOOT = (
    "import sys; sys.path = [sys.argv[1], *sys.path, *sys.argv[2:]]; del sys.argv[1:];"
    "from helpers.course.grade.worker.serve import serve; serve()"
)
_SYSTEM = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib"]
_LINKER = ["/etc/ld.so.cache", "/etc/alternatives"]
_COURSE_PACKAGES = ["helpers", "bayes_course_material"]
_ENVIRONMENT = {
    "MPLBACKEND": "agg",
    "PYTHONHASHSEED": "0",
    # Sheets run side by side already.
    **{f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")},
    "VECLIB_MAXIMUM_THREADS": "1",
}
_OPT_OUT = (
    "To grade without a sandbox, add --no-sandbox. Students' code then runs with all your own "
    "rights: it can read the solutions, change your files and use the network. Do that only for "
    "work that you trust, or in a virtual machine or container that you can throw away."
)


@dataclass(frozen=True)
class Launcher:
    """Starts workers. `walls` is bubblewrap's part of the command, or empty."""

    stage: Path
    walls: Sequence[str]

    def start(self, scratch: Path) -> subprocess.Popen[bytes]:
        """A new worker. It writes to `scratch` only if there is no sandbox to give it its own."""
        stage, home = ("/course", "/scratch") if self.walls else (self.stage, str(scratch))
        # A sandbox gets none of the instructor's variables, which may hold secrets.
        kept = {
            name: value
            for name, value in os.environ.items()
            if name in ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
            or not (self.walls or name.startswith("PYTHON"))
        }
        folders = {"HOME": home, "TMPDIR": home, "MPLCONFIGDIR": os.path.join(home, ".matplotlib")}
        return subprocess.Popen(
            [*self.walls, _PYTHON, "-S", "-P", "-X", "utf8", "-c", _BOOT, stage, *_packages()],
            cwd=scratch,
            env=kept | _ENVIRONMENT | folders,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )


@contextmanager
def launcher(*, sandbox: bool, private: Sequence[Path]) -> Iterator[Launcher]:
    """A launcher that is known to work. Its workers cannot see the `private` folders."""
    with TemporaryDirectory(prefix="bayes-course-") as folder:
        stage = Path(folder)
        walls = _tested_walls(stage, private) if sandbox else []
        build_stage(stage)
        yield Launcher(stage, walls)


def _tested_walls(stage: Path, private: Sequence[Path]) -> list[str]:
    if (bwrap := shutil.which("bwrap")) is None:
        remedy = (
            "Install it; on Debian or Ubuntu: sudo apt install bubblewrap"
            if sys.platform == "linux"
            else "It runs on Linux only."
        )
        raise CourseError(
            f"The sandbox for students' code, bubblewrap, was not found. {remedy}\n{_OPT_OUT}"
        )
    walls = _walls(bwrap, stage, private)
    trial = _output([*walls, str(_PYTHON), "-S", "-c", "print('ready')"])
    if trial.splitlines()[-1:] != ["ready"]:
        raise CourseError(
            f"bubblewrap cannot make a sandbox here: {trial.strip()}\n"
            f"It needs user namespaces, which some systems and most containers forbid.\n{_OPT_OUT}"
        )
    return walls


def _walls(bwrap: str, stage: Path, private: Sequence[Path]) -> list[str]:
    offered = _output([bwrap, "--help"])
    command = [bwrap, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    if "--disable-userns" in offered:
        command += ["--unshare-user", "--disable-userns"]

    # Libraries only. A whole prefix may be a home folder, or hold a copy of the course.
    prefix = Path(sys.base_prefix).resolve()
    libraries = [*map(Path, _SYSTEM), prefix / "lib", prefix / sys.platlibdir, *_packages()]
    libraries = [path for path in dict.fromkeys(libraries) if path.is_dir()]
    for path in [*libraries, *_LINKER, _PYTHON]:
        command += ["--ro-bind-try", str(path), str(path)]
    for path in _to_cover(libraries, private):
        command += ["--tmpfs", str(path), "--remount-ro", str(path)]

    command += ["--ro-bind", str(stage), "/course", "--proc", "/proc", "--dev", "/dev"]
    if "--size" in offered:
        command += ["--size", str(SCRATCH_MB * 10**6)]
    command += ["--tmpfs", "/scratch", "--chdir", "/scratch"]
    for path in ("/proc", "/dev", "/"):
        command += ["--remount-ro", path]
    return [*command, "--"]


def _to_cover(libraries: Sequence[Path], private: Sequence[Path]) -> list[Path]:
    """Where private folders, and installed copies of the course, show among the libraries."""
    secret = [*private, *([] if IS_PACKAGED else [CHECKOUT])]
    for library in libraries:
        for packages in [library, *library.glob("python*/*-packages")]:
            secret += [packages / name for name in _COURSE_PACKAGES]
    showing = {
        library / path.resolve().relative_to(library.resolve())
        for library in libraries
        for path in secret
        if path.is_dir() and library.resolve() in path.resolve().parents
    }
    return sorted(path for path in showing if not showing.intersection(path.parents))


def _packages() -> list[Path]:
    return [Path(entry).resolve() for entry in sys.path if entry.endswith("-packages")]


def _output(command: Sequence[str]) -> str:
    return subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ).stdout
