"""What a notebook expects to find around it, without the judge, the widgets or IPython."""

import builtins
import pkgutil
import site
import sys
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import helpers
from helpers import checks
from helpers.checks.feedback import Result, Status


class InputWanted(Exception):
    """Raised in place of waiting for someone to type."""


class Inert:
    """Accepts any call, attribute or index, and does nothing."""

    def __call__(self, *arguments: Any, **keywords: Any) -> "Inert":
        return self

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __getitem__(self, key: Any) -> "Inert":
        return self

    def __iter__(self) -> Iterator[Any]:
        return iter(())


def install() -> None:
    """Put the stand-ins in place."""
    # Every check passes, so that an `assert check(...)` stops nothing. It tells nothing either.
    vars(checks).update(
        check=lambda name, answer, *, quiet=False: Result(name, Status.PASSED), progress=Inert()
    )
    explore = pkgutil.iter_modules([str(Path(helpers.__file__).with_name("explore"))])
    for name in ["", *(f".{module.name}" for module in explore)]:
        sys.modules[f"helpers.explore{name}"] = Inert()  # type: ignore[assignment]

    site.sethelper()
    shell = SimpleNamespace(
        run_line_magic=_line_magic, run_cell_magic=Inert(), system=Inert(), getoutput=Inert()
    )
    vars(builtins).update(
        get_ipython=lambda: shell,
        display=Inert(),
        breakpoint=Inert(),
        input=_refuse_input,
        exit=sys.exit,
        quit=sys.exit,
    )


def _refuse_input(prompt: object = "") -> str:
    raise InputWanted("nobody is there to answer input() while a sheet is graded")


def _line_magic(name: str, line: str) -> Any:
    """`%time` runs its line. No other magic can bear on an answer."""
    if name != "time":
        return None
    caller = sys._getframe(1)
    try:
        code = compile(line, "<timed>", "eval")
    except SyntaxError:
        code = compile(line, "<timed>", "exec")
    return eval(code, caller.f_globals, caller.f_locals)
