"""The inputs that students have not seen, and how an answer must do on them."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from helpers.checks import Exercise, FunctionExercise, Result
from helpers.checks.exercise import Probe
from helpers.checks.judge import expected, judge
from helpers.checks.numbers import flat
from helpers.checks.observe import Outcome

# The listed probes test precision and the edges. These only have to show that the answer is a
# method and not a table, so they allow for an optimiser's or a sampler's unlucky input.
COUNT = 16
FORGIVEN = 3
LOOSER = 10
_MOST_DRAWS = 10 * COUNT


def draw(exercise: Exercise, seed: str) -> list[Probe]:
    """The unseen probes of a run. They depend on nothing but the seed and the exercise."""
    if not isinstance(exercise, FunctionExercise):
        return []
    probes = (exercise.random_probe(_generator(seed, exercise.name, i)) for i in range(_MOST_DRAWS))
    return list(islice((probe for probe in probes if _has_answer(exercise, probe)), COUNT))


def verdict(
    exercise: Exercise, outcomes: Sequence[Outcome], probes: Sequence[Probe]
) -> Result | None:
    """What is wrong with `outcomes`, which may stop short of `probes`; None if they will do."""
    if not isinstance(exercise, FunctionExercise):
        return None
    if exercise.summary is None:  # a sampled answer's tolerance is six standard errors already
        exercise = replace(exercise, rtol=LOOSER * exercise.rtol, atol=LOOSER * exercise.atol)
    outcomes = [_NOT_WRITTEN if outcome.blank else outcome for outcome in outcomes]
    probes = probes[: len(outcomes)]
    unnamed = replace(exercise, mistakes=())
    pairs = zip(outcomes, probes, strict=True)
    if sum(not judge(unnamed, [outcome], [probe]) for outcome, probe in pairs) <= FORGIVEN:
        return None
    result = judge(exercise, outcomes, probes)
    lead = "Your function passes the sheet's check, but not on new inputs."
    return replace(result, explanation=f"{lead}\n{result.explanation}")


_NOT_WRITTEN = Outcome(problem="For this input your function gives no answer.")


def _generator(*parts: object) -> np.random.Generator:
    # A probe may hand its generator to the student, who must not learn the others' from it.
    return np.random.default_rng(list(hashlib.sha256(ascii(parts).encode()).digest()))


def _has_answer(exercise: FunctionExercise, probe: Probe) -> bool:
    numbers = expected(exercise, exercise.reference, probe)
    return numbers is not None and not np.isnan(flat(numbers)).any()
