"""Running a notebook into the form in which it is stored."""

from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from helpers.course.layout import CourseError
from helpers.course.notebook import keep_stills, read

CELL_SECONDS = 300

# Without version numbers, which would change the file on every other machine.
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def execute(path: Path) -> NotebookNode:
    """The notebook at `path` with fresh outputs, and stills in place of its widgets."""
    notebook = read(path)
    client = NotebookClient(
        notebook,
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
