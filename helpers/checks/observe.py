"""Running an answer. This is the only step of a check that touches a student's code."""

import inspect
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.checks.exercise import Exercise, FunctionExercise, Probe
from helpers.checks.numbers import Numbers, as_numbers, show


@dataclass(frozen=True)
class Outcome:
    """What one call gave, as plain data."""

    numbers: Numbers | None = None
    shown: str = ""
    text: str | None = None  # set if a string came back
    problem: str | None = None  # set if nothing came back: why, in a student's words
    blank: bool = False  # the stub is untouched


def observe(exercise: Exercise, answer: Any, probes: Sequence[Probe] = ()) -> list[Outcome]:
    """One outcome for each probe; or a single one, for a value or for what cannot be called."""
    if answer is ...:
        return [Outcome(blank=True)]
    if not isinstance(exercise, FunctionExercise):
        if callable(answer):
            return [Outcome(problem="This exercise wants a value, but you passed a function.")]
        return [_returned(answer)]
    if problem := _cannot_call(exercise, answer):
        return [Outcome(problem=problem)]
    outcomes = []
    try:
        for probe in probes:
            outcomes.append(call(answer, probe))
    except KeyboardInterrupt as interrupt:
        advice = "If it seemed to run for ever, look for a loop whose condition never changes."
        outcomes.append(
            Outcome(problem=f"You interrupted your function{_where(interrupt, answer)}\n{advice}")
        )
    return outcomes


def call(function: Callable[..., Any], probe: Probe) -> Outcome:
    """Call `function` on its own copy of `probe`, which it is free to change."""
    try:
        # Probes visit the edges on purpose, where log(0) warns and is right.
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            return _returned(function(*deepcopy(probe)))
    except (Exception, SystemExit) as error:
        if isinstance(error, NotImplementedError) and not error.args:
            return Outcome(blank=True)
        raised = f"{type(error).__name__}: {error}".removesuffix(": ")
        return Outcome(problem=f"Your function raised an error{_where(error, function)}\n{raised}")


def argument_names(exercise: FunctionExercise) -> list[str]:
    """The names of the arguments that the answer takes."""
    return list(inspect.signature(exercise.reference).parameters)


def _returned(value: Any) -> Outcome:
    if isinstance(value, Iterator):
        return Outcome(shown="an iterator (list(...) turns one into its items)")
    if value is ... or (isinstance(value, tuple) and value and all(v is ... for v in value)):
        return Outcome(blank=True)
    text = value if isinstance(value, str) else None
    return Outcome(numbers=as_numbers(value), shown=show(value), text=text)


def _cannot_call(exercise: FunctionExercise, answer: Any) -> str | None:
    if not callable(answer):
        return (
            f"This exercise wants a function, but you passed {show(answer)}. "
            "Pass the function's name, with no brackets after it: the check calls it for you."
        )
    if inspect.isfunction(answer):
        names = argument_names(exercise)
        try:
            inspect.signature(answer).bind(*names)
        except TypeError:
            return (
                f"Your function should take the arguments ({', '.join(names)}), "
                f"but it takes {inspect.signature(answer)}."
            )
    return None


def _where(error: BaseException, function: Callable[..., Any]) -> str:
    """The last line that ran in the cell where the answer is written."""
    frames = traceback.extract_tb(error.__traceback__)
    written = inspect.unwrap(getattr(function, "pyfunc", function))  # inside any np.vectorize
    source = getattr(getattr(written, "__code__", None), "co_filename", None)
    own = [frame for frame in frames if frame.filename == source]
    if not own:
        return "."
    return f" at line {own[-1].lineno}" + (f":\n    {own[-1].line}" if own[-1].line else ".")
