"""What an exercise is: data that says how to probe an answer and how to read the result."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

Probe = tuple[Any, ...]


@dataclass(frozen=True)
class Mistake:
    """A known wrong turn.

    `wrong` takes what the exercise's reference takes and makes the mistake. `message` says why it
    is wrong and nudges, without giving the answer. Both texts are plain Unicode, not LaTeX.
    """

    name: str
    wrong: Callable[..., Any]
    message: str


@dataclass(frozen=True, kw_only=True)
class _Named:
    name: str
    title: str
    remark: str = ""  # shown after a pass: what the student has just found


@dataclass(frozen=True, kw_only=True)
class _Numeric(_Named):
    reference: Callable[..., Any]
    mistakes: Sequence[Mistake]
    rtol: float = 1e-4
    atol: float = 1e-5


@dataclass(frozen=True, kw_only=True)
class ValueExercise(_Numeric):
    """The answer is a number, or a few. `reference` and each mistake take no arguments."""


@dataclass(frozen=True, kw_only=True)
class FunctionExercise(_Numeric):
    """The answer is a function, called on each probe.

    `reference` has the stub's argument names, which feedback shows. `random_probe` draws one more
    valid input. For an answer that samples, `summary(returned, *probe)` reduces what came back to
    statistics, and those are compared.
    """

    probes: Sequence[Probe]
    random_probe: Callable[[np.random.Generator], Probe]
    summary: Callable[..., Any] | None = None


@dataclass(frozen=True)
class Option:
    """A wrong option of a multiple-choice question: the mistake behind it, and why it is one."""

    name: str
    message: str


@dataclass(frozen=True, kw_only=True)
class Choice(_Named):
    """The answer is a letter."""

    right: str
    wrong: Mapping[str, Option]


Exercise = FunctionExercise | ValueExercise | Choice
