"""Judging what an answer returned. Nothing here runs a student's code."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from helpers.checks.exercise import (
    Choice,
    Exercise,
    FunctionExercise,
    Mistake,
    Probe,
    ValueExercise,
)
from helpers.checks.feedback import Result, Status
from helpers.checks.numbers import Numbers, agree, describe_shape, flat, same_shape, show
from helpers.checks.observe import Outcome, argument_names, call
from helpers.checks.slips import SLIPS

Numeric = FunctionExercise | ValueExercise


def probes_of(exercise: Exercise) -> Sequence[Probe]:
    """The inputs that students see. A value is a function of no arguments, probed once."""
    return exercise.probes if isinstance(exercise, FunctionExercise) else [()]


def judge(exercise: Exercise, outcomes: Sequence[Outcome], probes: Sequence[Probe]) -> Result:
    """The verdict on `outcomes`, which an answer gave for `probes`."""
    if all(outcome.blank for outcome in outcomes):
        stub = "`raise NotImplementedError`" if isinstance(exercise, FunctionExercise) else "`...`"
        advice = f"Replace {stub} with your answer, run that cell, then run this one again."
        return Result(exercise.title, Status.NOT_ATTEMPTED, advice)
    last = outcomes[-1]
    if last.problem and (len(outcomes) < len(probes) or not isinstance(exercise, FunctionExercise)):
        return _wrong(exercise, last.problem)
    if isinstance(exercise, Choice):
        return _judge_choice(exercise, last)
    return _judge_numbers(exercise, outcomes, probes)


def expected(exercise: Numeric, function: Callable[..., Any], probe: Probe) -> Numbers | None:
    """What the reference, or a mistake, gives for `probe`."""
    return _summarised(exercise, call(function, probe), probe).numbers


def _judge_choice(exercise: Choice, outcome: Outcome) -> Result:
    letter = (outcome.text or "").strip(" ().").lower()
    if letter == exercise.right:
        return Result(exercise.title, Status.PASSED, exercise.remark)
    if option := exercise.wrong.get(letter):
        return _wrong(exercise, option.message, option.name)
    letters = ", ".join(f'"{each}"' for each in sorted([exercise.right, *exercise.wrong]))
    return _wrong(exercise, f"Answer with one letter in quotes ({letters}), not {outcome.shown}.")


def _judge_numbers(
    exercise: Numeric, outcomes: Sequence[Outcome], probes: Sequence[Probe]
) -> Result:
    got = [_summarised(exercise, *pair) for pair in zip(outcomes, probes, strict=True)]
    wanted = [_reference(exercise, probe) for probe in probes]
    failed = [i for i in range(len(probes)) if not _agree(exercise, got[i].numbers, wanted[i])]
    if not failed:
        return Result(exercise.title, Status.PASSED, exercise.remark)

    mistake, telling = _best_mistake(exercise, got, wanted, failed, probes)
    if mistake is None:
        mistake, telling = _common_slip(exercise, got, wanted), failed
    first = telling[0] if mistake else failed[0]
    outcome = got[first]
    if isinstance(exercise, ValueExercise):
        evidence = f"your answer: {outcome.shown}"
    else:
        pairs = zip(argument_names(exercise), probes[first], strict=False)
        evidence = "input:    " + ", ".join(f"{name}={show(value)}" for name, value in pairs)
        summarised = "  (a summary of the sample)" if exercise.summary else ""
        if outcome.shown:
            evidence += f"\nreturned: {outcome.shown}{summarised}"
        if not mistake:
            evidence += f"\nexpected: {show(wanted[first])}{summarised}"
    if mistake:
        return _wrong(exercise, mistake.message, mistake.name, evidence)
    message = _diagnose(exercise, outcome, wanted[first])
    if len(failed) < len(probes):
        message += f"\nIt is right on {len(probes) - len(failed)} of the {len(probes)} test inputs."
    return _wrong(exercise, message, evidence=evidence)


def _best_mistake(
    exercise: Numeric,
    got: Sequence[Outcome],
    wanted: Sequence[Numbers],
    failed: Sequence[int],
    probes: Sequence[Probe],
) -> tuple[Mistake | None, list[int]]:
    """The mistake that best explains the failures, and the probes that it explains.

    It must match the answer on more than half the probes where either is wrong. So an answer that
    treats one edge differently is still recognised, and a coincidence on one probe names nothing.
    """
    best: tuple[Mistake | None, list[int]] = (None, [])
    best_share = 0.5
    for mistake in exercise.mistakes:
        made = [expected(exercise, mistake.wrong, probe) for probe in probes]
        telling = [i for i in failed if _agree(exercise, got[i].numbers, made[i])]
        shows_at = {i for i in range(len(probes)) if not _agree(exercise, made[i], wanted[i])}
        share = len(telling) / len(shows_at.union(failed))
        if share > best_share:
            best, best_share = (mistake, telling), share
    return best


def _common_slip(
    exercise: Numeric, got: Sequence[Outcome], wanted: Sequence[Numbers]
) -> Mistake | None:
    """A slip that turns the right answer into this one on every probe."""
    if any(each.numbers is None or np.isnan(flat(each.numbers)).any() for each in got):
        return None
    # Without the absolute tolerance, which would let any tiny number match any other.
    rtol = min(exercise.rtol, 1e-3)
    for slip in SLIPS:
        slipped = (call(slip.wrong, (right,)).numbers for right in wanted)
        if all(
            agree(each.numbers, made, rtol, 1e-12) for each, made in zip(got, slipped, strict=True)
        ):
            return slip
    return None


def _diagnose(exercise: Numeric, outcome: Outcome, wanted: Numbers) -> str:
    """What can be said of a wrong answer that matches no known mistake."""
    is_function = isinstance(exercise, FunctionExercise)
    subject = "What your function returns" if is_function else "Your answer"
    got = outcome.numbers
    if outcome.problem:
        return outcome.problem
    if outcome.blank:
        return "For this input your function still reaches `raise NotImplementedError`."
    if outcome.shown == "None":
        return f"{subject} is None. Is a `return` missing? Printing a value does not return it."
    if got is None or not same_shape(got, wanted):
        actual = outcome.shown if got is None else describe_shape(got)
        return f"{subject} should be {describe_shape(wanted)}, but it is {actual}."
    if np.isnan(flat(got)).any():
        return f"{subject} is NaN, not a number. Look for 0/0, 0 × log 0 or the log of a negative."
    if flat(wanted).any() and agree(flat(got) / 100, flat(wanted), 1e-2, 0):
        return f"{subject} looks like a rounded percentage. Give it in full, as a fraction of 1."
    if agree(got, wanted, 1e-2, 0):
        return (
            f"{subject} is close, but not close enough. If you rounded along the way, keep every "
            "digit; if you did not, look for a small slip such as a count that is off by one."
        )
    if is_function:
        return "Your function returns the wrong value for this input. Try it by hand and compare."
    return "That is not the value, nor a slip that this check knows. Try the next hint."


def _reference(exercise: Numeric, probe: Probe) -> Numbers:
    numbers = expected(exercise, exercise.reference, probe)
    if numbers is None or np.isnan(flat(numbers)).any():
        outcome = call(exercise.reference, probe)
        raise RuntimeError(
            f"The course's own reference for {exercise.name!r} failed on {show(probe)}: "
            f"{outcome.problem or outcome.shown}"
        )
    return numbers


def _summarised(exercise: Numeric, outcome: Outcome, probe: Probe) -> Outcome:
    summary = exercise.summary if isinstance(exercise, FunctionExercise) else None
    if summary is None or outcome.numbers is None:
        return outcome
    numbers = call(summary, (outcome.numbers, *probe)).numbers
    if numbers is None:
        shape = describe_shape(outcome.numbers)
        return Outcome(problem=f"Your function returns {shape}, not the sample that is asked for.")
    return replace(outcome, numbers=numbers, shown=show(numbers))


def _agree(exercise: Numeric, got: Numbers | None, wanted: Numbers | None) -> bool:
    return agree(got, wanted, exercise.rtol, exercise.atol)


def _wrong(
    exercise: Exercise, explanation: str, mistake: str | None = None, evidence: str = ""
) -> Result:
    return Result(exercise.title, Status.WRONG, explanation, mistake, evidence)
