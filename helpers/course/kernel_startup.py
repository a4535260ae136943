"""Run by each kernel as it starts: after a restart, not even `helpers` has been imported."""

from typing import Any


def _advise(result: Any) -> None:
    """Say what to do about the two errors that come from the notebook, and not from the code."""
    error = result.error_in_exec
    if type(error) is NameError:
        print(
            f"If {error.name!r} is defined in a cell above, that cell has not run since the kernel "
            "started.\nChoose Run > Run All Above Selected Cell, then run this cell again."
        )
    elif isinstance(error, KeyboardInterrupt):
        print(
            "You stopped this cell, and nothing is lost. If it seemed to run for ever, look for a "
            "loop whose condition never changes."
        )


if shell := globals().get("get_ipython"):  # a plain `python` in a terminal runs this file too
    shell().events.register("post_run_cell", _advise)
del Any, shell, _advise
