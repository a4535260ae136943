"""Set the course up in .venv if need be, then run one command there.

python run.py start    open the course in JupyterLab
python run.py test     run the tests; further arguments go to pytest
python run.py --help   list the other commands
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(target: str) -> None:
    """Install `target`, unless that was done here already for this pyproject.toml."""
    recipe = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    receipt = VENV / f"installed-{hashlib.sha256(recipe).hexdigest()[:16]}"
    done = receipt.read_text(encoding="utf-8").split() if receipt.exists() else []
    if PYTHON.exists() and done and (target in done or target == "."):
        return
    if not PYTHON.exists() and (done or PYTHON.is_symlink()):
        sys.exit(f"The Python that {VENV} was made with has gone. Delete that folder and retry.")
    print(f"Setting up in {VENV.name}. This needs the network, and a few minutes.", flush=True)
    if not done and subprocess.call([sys.executable, "-m", "venv", VENV]):
        sys.exit("Could not create .venv. On Debian and Ubuntu: sudo apt install python3-venv")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", target], cwd=ROOT):
        sys.exit("The install failed; pip's reason is above. Run this command again to retry.")
    receipt.write_text(" ".join([*done, target]), encoding="utf-8")


def main(arguments: list) -> int:
    """Return the command's exit status."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what an older Python meets
        sys.exit(f"The course needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if not arguments:
        sys.exit(__doc__)
    if arguments[0] == "test":
        install(".[test]")
        command = ["pytest", "--numprocesses=auto", "--maxprocesses=4", *arguments[1:]]
        folder = ROOT
    else:
        install(".[instructor]" if arguments[0] in ("grade", "site") else ".")
        command, folder = ["helpers.course", *arguments], Path.cwd()
    with subprocess.Popen([str(PYTHON), "-m", *command], cwd=folder) as child:
        # Ctrl+C reaches the child too, which may want to ask before it stops.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: child.terminate())
        return child.wait()


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("The install was interrupted. Run this command again to finish it.")
