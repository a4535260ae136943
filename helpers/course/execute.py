"""Running a notebook into the form in which it is stored."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from traitlets.config import Config

from helpers.course.layout import CourseError
from helpers.course.notebook import keep_stills, read

CELL_SECONDS = 300

# Without version numbers, which would change the file on every other machine.
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


@contextmanager
def own_sockets() -> Iterator[Config]:
    """Settings for kernels that start side by side, which over TCP can pick the same port."""
    with TemporaryDirectory() as folder:
        sockets = {"transport": "ipc", "ip": str(Path(folder, "kernel"))}
        yield Config(KernelManager=sockets if os.name == "posix" else {})


def execute(path: Path) -> NotebookNode:
    """The notebook at `path` with fresh outputs, and stills in place of its widgets."""
    notebook = read(path)
    with own_sockets() as config:
        client = NotebookClient(
            notebook,
            config=config,
            kernel_name="python3",
            timeout=CELL_SECONDS,
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            extra_arguments=["--IPKernelApp.log_level=ERROR"],
            resources={"metadata": {"path": str(path.parent)}},
        )
        try:
            client.execute()
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise CourseError(f"{path} did not run, and is left as it was.\n{error}") from error
    notebook.metadata.update(_METADATA)
    notebook.metadata.pop("widgets", None)
    keep_stills(notebook)
    return notebook
