"""`bayes-course start`: the course in JupyterLab."""

import os
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from helpers.course.notebook import holds_work, keep_stills

WARM_UP = "exercises/00_warm_up.ipynb"


def start(root: Path, options: Sequence[str]) -> None:
    """Serve `root` until interrupted. A newcomer lands on the warm-up sheet."""
    newcomer = (root / WARM_UP).exists() and not holds_work(root / WARM_UP)
    landing = [f"--LabApp.default_url=/lab/tree/{WARM_UP}"] if newcomer else []
    serve(root, [*landing, *options])


def serve(root: Path, options: Sequence[str]) -> None:
    """Run JupyterLab behind a token, with nothing that would call the network."""
    from jupyterlab.labapp import LabApp

    # Given outright, because a Jupyter configuration left by some other project may switch it off.
    # In this process, because other users of the machine can read a child's command line.
    token = os.environ.get("JUPYTER_TOKEN") or secrets.token_hex(24)
    os.environ.setdefault("PYTHONSTARTUP", str(Path(__file__).with_name("kernel_startup.py")))
    server = LabApp.initialize_server(
        [
            f"--ServerApp.root_dir={root}",
            f"--IdentityProvider.token={token}",
            "--ServerApp.allow_root=True",
            f"--LabApp.app_settings_dir={Path(__file__).parent / 'lab_settings'}",
            "--LabApp.extension_manager=readonly",
            # Or other users of the machine could listen to a kernel's outputs.
            "--MappingKernelManager.transport_encryption=auto",
            # Installed only for its copy of MathJax.
            "--ServerApp.jpserver_extensions=nbclassic=False",
            *options,
        ]
    )
    # Jupyter prints a link that works only for a token which it believes it made.
    server.identity_provider.token_generated = True
    server.contents_manager.register_pre_save_hook(_before_saving)
    server.start()


def _before_saving(model: dict[str, Any], **_: Any) -> None:
    if model.get("type") == "notebook" and model.get("content"):
        keep_stills(model["content"])
