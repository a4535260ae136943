"""Taking the grader's requests, which are pickles, and replying to each with one line of JSON."""

import ast
import codeop
import inspect
import json
import os
import pickle
import random
import shutil
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from helpers.checks.exercise import Choice, Exercise, FunctionExercise, Probe
from helpers.checks.observe import Outcome, observe
from helpers.course.grade.worker import stand_ins, wire
from helpers.course.grade.worker.parse import parse

OUT_OF_MEMORY = 77  # the exit status
FONT_CACHE = "font_cache"  # a folder beside the worker's copy of `helpers`
_UNTOUCHED_MB = 512  # address space that libraries reserve and never use

Reply = dict[str, Any]


class Kernel:
    """A notebook's variables. Each method is a request."""

    def __init__(self) -> None:
        sys.modules["__main__"] = module = ModuleType("__main__")
        self._variables = vars(module)
        self._compile = codeop.Compile()  # remembers `from __future__`, as a notebook does

    def start(self, imports: Sequence[str], memory_mb: int) -> Reply:
        """Do the sheet's own imports, so that their time is not charged to the student."""
        _limit_resources(memory_mb)
        shutil.copytree(Path(sys.path[0], FONT_CACHE), os.environ["MPLCONFIGDIR"])
        warnings.simplefilter("ignore")
        stand_ins.install()
        import_module("pandas")  # which `data.load` leaves until its first call
        for line in imports:
            exec(line, self._variables)
        # An answer that draws without a seed of its own still gets the same mark on a rerun.
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002
        return {}

    def read(self, source: str, filename: str) -> Reply:
        """How many statements a cell has, and its syntax error if any."""
        statements, problem = parse(source, filename)
        return {"statements": len(statements), "problem": problem}

    def run(self, source: str, filename: str, index: int) -> Reply:
        """Run one statement of a cell."""
        statement: Any = ast.Module([parse(source, filename)[0][index]], type_ignores=[])
        try:
            exec(self._compile(statement, filename, "exec"), self._variables)
        except SystemExit:
            return {"halt": "called exit()"}
        except stand_ins.InputWanted:
            return {"halt": "waited for input()"}
        except MemoryError:
            raise
        except BaseException as error:
            return {"error": _describe(error), "line": statement.body[0].lineno}
        return {}

    def examine(self, variable: str, arguments: list[str] | None, probes: list[Probe]) -> Reply:
        """What the answer gives. `arguments` is None unless it should be a function."""
        if variable not in self._variables:
            return {"missing": True}
        try:
            outcomes = observe(_outline(arguments), self._variables[variable], probes)
        except MemoryError:
            raise
        except BaseException as error:
            outcomes = [Outcome(problem=f"Your answer raised an error.\n{_describe(error)}")]
        if any("MemoryError" in (outcome.problem or "") for outcome in outcomes):
            raise MemoryError
        return {"outcomes": [wire.encode(outcome) for outcome in outcomes]}


def serve() -> None:
    """Answer requests until the grader hangs up."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    kernel = Kernel()
    while requests.peek(1):
        method, *arguments = pickle.load(requests)
        try:
            reply = getattr(kernel, method)(*arguments)
        except MemoryError:
            # Whatever took the memory may still hold it, so only a new process is fit to go on.
            os._exit(OUT_OF_MEMORY)
        os.dup2(nowhere, 2)  # a failure to start is worth reporting; students' noise is not
        replies.write(f"{json.dumps(reply)}\n".encode())
        replies.flush()


def _outline(arguments: list[str] | None) -> Exercise:
    """As much of an exercise as `observe` reads, with none of its answers."""
    if arguments is None:
        return Choice(name="", title="", right="", wrong={})

    def nothing(*_: Any) -> Any: ...

    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    signature = inspect.Signature([inspect.Parameter(name, kind) for name in arguments])
    vars(nothing)["__signature__"] = signature
    return FunctionExercise(
        name="", title="", reference=nothing, mistakes=(), probes=(), random_probe=nothing
    )


def _describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:500].removesuffix(": ")


def _limit_resources(memory_mb: int) -> None:
    """The kernel's own limits, for what grows faster than the grader can watch."""
    if sys.platform == "win32":
        return
    import resource

    for limit, size in [
        (resource.RLIMIT_DATA, (memory_mb + _UNTOUCHED_MB) * 10**6),
        (resource.RLIMIT_FSIZE, 100 * 10**6),
        (resource.RLIMIT_CORE, 0),
    ]:
        with suppress(ValueError, OSError):  # already lower, or not offered, as on macOS
            resource.setrlimit(limit, (size, size))
