"""For every exercise of the course: a wrong answer never passes, and a known one is named."""

from copy import deepcopy

import numpy as np
import pytest

from helpers import check
from helpers.checks import Choice, FunctionExercise, catalogue, sheets
from helpers.checks.judge import expected, probes_of
from helpers.checks.numbers import agree, as_numbers, flat

ALL = [(sheet, exercise) for sheet, listed in sheets().items() for exercise in listed]


def each_exercise(wanted):
    return pytest.mark.parametrize(
        "exercise", [pytest.param(e, id=f"{sheet}/{e.name}") for sheet, e in ALL if wanted(e)]
    )


numeric = each_exercise(lambda exercise: not isinstance(exercise, Choice))


def submit(exercise, function):
    """Check `function` itself, or for a one-value question what it returns."""
    answer = function if isinstance(exercise, FunctionExercise) else function()
    return check(exercise.name, answer, quiet=True)


def test_names_are_unique():
    assert len(catalogue()) == len(ALL)


@numeric
def test_each_listed_mistake_fails_and_is_named(exercise):
    assert submit(exercise, exercise.reference).passed
    names = {mistake.name for mistake in exercise.mistakes}
    # One mistake may take several forms, but a name has one meaning.
    assert len(names) == len({(each.name, each.message) for each in exercise.mistakes}) >= 2
    for mistake in exercise.mistakes:
        result = submit(exercise, mistake.wrong)
        assert (result.passed, result.mistake) == (False, mistake.name), result
        assert mistake.name in result.message and "expected:" not in result.message


@numeric
def test_each_mistake_is_ten_tolerances_from_the_answer(exercise):
    probes = probes_of(exercise)
    right = [expected(exercise, exercise.reference, probe) for probe in probes]
    for mistake in exercise.mistakes:
        # A sampled answer's tolerance is already several standard errors wide.
        margin = 2 if getattr(exercise, "summary", None) else 10
        assert not all(
            agree(
                expected(exercise, mistake.wrong, probe),
                wanted,
                margin * exercise.rtol,
                margin * exercise.atol,
            )
            for probe, wanted in zip(probes, right, strict=True)
        ), mistake.name


@numeric
def test_nonsense_fails(exercise):
    right = exercise.reference
    first = right(*deepcopy(probes_of(exercise)[0]))
    answers = [
        lambda *probe: None,
        lambda *probe: float("nan"),
        lambda *probe: np.full_like(flat(as_numbers(right(*probe))), np.nan),
        lambda *probe: "right",
        lambda *probe: [],
        lambda *probe: [right(*probe), right(*probe)],
        lambda *probe: [[right(*probe)]],
    ]
    if isinstance(exercise, FunctionExercise):
        answers += [lambda *probe, constant=constant: constant for constant in (0, 0.5, 1, first)]
    else:
        answers += [lambda: 0.123456, lambda: -987.0]
    for number, answer in enumerate(answers):
        assert not submit(exercise, answer).passed, number


@each_exercise(lambda exercise: isinstance(exercise, Choice))
def test_each_wrong_option_explains_itself(exercise):
    assert len(exercise.wrong) >= 2 and exercise.right not in exercise.wrong
    assert check(exercise.name, f" ({exercise.right.upper()}) ", quiet=True).passed
    for letter, option in exercise.wrong.items():
        result = check(exercise.name, letter, quiet=True)
        assert (result.passed, result.mistake) == (False, option.name)
        assert option.message in result.message
    for nonsense in (None, float("nan"), 1, "", "abcd", [exercise.right] * 2):
        assert not check(exercise.name, nonsense, quiet=True).passed
