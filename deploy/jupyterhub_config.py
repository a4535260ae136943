"""JupyterHub for one class on one Linux machine. docs/hub.md has the steps."""

import sys
from importlib.resources import files
from pathlib import Path
from typing import Any

from helpers.course.layout import CourseError

sys.path.insert(0, str(Path(__file__).parent))
from class_list import account, read_class_list

IDLE_SECONDS = 3600
PROCESS_BYTES = 2 * 10**9
THREADS_PER_STUDENT = 512

c = get_config()  # type: ignore[name-defined]  # noqa: F821 - JupyterHub supplies it

# Plain HTTP, so on loopback alone. Students come in through the TLS proxy; see the Caddyfile.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:8081"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:8001"
# Leave the TLS proxy's headers alone, or the hub sees HTTP and its login cookie is not secure.
c.ConfigurableHTTPProxy.command = ["configurable-http-proxy", "--no-x-forward"]

try:
    students = set(read_class_list(Path(__file__).with_name("students.txt")))
except CourseError as error:
    sys.exit(str(error))
c.JupyterHub.authenticator_class = "pam"
c.Authenticator.allowed_users = students
c.Authenticator.allow_existing_users = False  # or whoever was once on the list could still log in


def admit(spawner: Any) -> None:
    """Start servers for the class alone, each in a home that nobody else can read."""
    name = spawner.user.name
    # The list is checked again, because a login cookie outlives a place on it.
    if name not in students or (student := account(name)) is None:
        raise CourseError(f"{name} is not enrolled.")
    Path(student.pw_dir).chmod(0o700)
    # The usual place is too long for a socket's address once a name passes 22 letters.
    spawner.environment["JUPYTER_RUNTIME_DIR"] = f"{student.pw_dir}/.jupyter/run"


c.JupyterHub.spawner_class = "localprocess"
c.Spawner.pre_spawn_hook = admit
c.LocalProcessSpawner.popen_kwargs = {"umask": 0o077}
# This spawner does not enforce mem_limit or cpu_limit. Linux enforces these.
c.Spawner.cmd = [
    "prlimit",
    f"--data={PROCESS_BYTES}",
    f"--nproc={THREADS_PER_STUDENT}",
    str(Path(sys.executable).with_name("jupyterhub-singleuser")),
]
# Otherwise every kernel starts a thread for every core.
c.Spawner.environment = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
c.Spawner.environment["PYTHONSTARTUP"] = str(files("helpers.course") / "kernel_startup.py")
c.Spawner.http_timeout = 300  # a whole class starts in the same minute
c.Spawner.default_url = "/lab"
c.Spawner.args = [
    # Sockets in the private home: any local user can listen to a kernel's output on a TCP port.
    "--KernelManager.transport=ipc",
    # As in `bayes-course start`: no news, no update checks, and stills saved in place of widgets.
    f"--LabApp.app_settings_dir={files('helpers.course') / 'lab_settings'}",
    "--LabApp.extension_manager=readonly",
    "--ContentsManager.pre_save_hook=helpers.course.start._before_saving",
    # Closing a notebook leaves its kernel running, and an open tab keeps the server from idling.
    f"--MappingKernelManager.cull_idle_timeout={IDLE_SECONDS}",
    "--MappingKernelManager.cull_connected=True",
]

c.JupyterHub.services = [
    {
        "name": "idle-culler",
        "command": [sys.executable, "-m", "jupyterhub_idle_culler", f"--timeout={IDLE_SECONDS}"],
    }
]
c.JupyterHub.load_roles = [
    {
        "name": "idle-culler",
        "services": ["idle-culler"],
        "scopes": ["list:users", "read:users:activity", "read:servers", "delete:servers"],
    }
]
