"""Exercises 6 to 9: Markov chains, seen and hidden."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain, pairwise

import numpy as np

from helpers import data
from helpers.checks import FunctionExercise, Mistake, ValueExercise
from helpers.checks.exercise import Probe
from helpers.checks.unit11_latent_structure.shared import normalised, wrong_pseudo_counts
from helpers.inference.inputs import Array
from helpers.inference.mixture import log_densities

Days = Sequence[Sequence[int]]
_ROWS_ARE_FROM = (
    "Rows and columns have changed places. Entry [i, j] is the chance of going from i to j."
)


def _moves(days: Days, states: int) -> Array:
    codes = [before * states + after for day in days for before, after in pairwise(day)]
    return np.bincount(codes, minlength=states**2).reshape(states, states).astype(float)


def _diary(days: Days, states: int, gamma: float) -> Array:
    return normalised(_moves(days, states) + gamma - 1)


diary_transitions = FunctionExercise(
    name="diary_transitions",
    title="6. Find the bugs",
    reference=_diary,
    probes=[
        ([[1, 1, 0, 1, 0], [0, 1, 1, 1], [0, 1, 0]], 2, 2),
        ([[0, 1, 2, 2, 0, 1], [2], [1, 2, 0, 0, 1]], 3, 1.5),
        ([[1, 0, 1, 1], [1, 1, 0]], 3, 4),
    ],
    random_probe=lambda rng: (rng.integers(0, 3, (4, 6)).tolist(), 3, rng.uniform(1.1, 5)),
    mistakes=[
        Mistake(
            "days joined end to end",
            lambda days, states, gamma: _diary([list(chain(*days))], states, gamma),
            "The rows now add up to 1, but there is a second fault. Was a day's last eruption "
            "really followed by the next day's first?",
        ),
        Mistake(
            "columns normalised",
            lambda days, states, gamma: normalised(_moves(days, states) + gamma - 1, axis=0),
            "The counts are right. Which should add up to 1, the rows or the columns?",
        ),
        Mistake(
            "both faults remain",
            lambda days, k, gamma: normalised(_moves([list(chain(*days))], k) + gamma - 1, axis=0),
            "This is still the colleague's function. Add up each row of its result, and count "
            "how many moves it sees.",
        ),
        Mistake(
            "row totals divide the columns",
            lambda days, k, gamma: (table := _moves(days, k) + gamma - 1) / table.sum(axis=1),
            "You have the right totals, but NumPy lines a flat array up with the columns. Keep "
            "the totals as a column, and check that each row of the result adds up to 1.",
        ),
        *wrong_pseudo_counts(
            lambda added, days, states, gamma: normalised(_moves(days, states) + added(gamma))
        ),
    ],
)


@cache
def _triples() -> Array:
    """How often each run of three kinds occurs."""
    kinds = (data.load("old_faithful")["duration_min"].to_numpy() >= 3).astype(int)
    return np.bincount(np.convolve(kinds, [1, 2, 4], "valid")).reshape(2, 2, 2).astype(float)


def _after_long(added: Callable[[float], float] = lambda gamma: gamma - 1) -> Array:
    return normalised(_triples()[:, 1] + added(2))[:, 0]


two_step_memory = ValueExercise(
    name="two_step_memory",
    title="7. Is one step of memory enough?",
    reference=_after_long,
    mistakes=[
        *wrong_pseudo_counts(_after_long),
        Mistake(
            "pair in the wrong order",
            lambda: _after_long()[::-1],
            "The history short, long comes first, and long, long second.",
        ),
        Mistake(
            "chance of a long eruption",
            lambda: 1 - _after_long(),
            "Those are the chances that the next eruption is long. Short is coded 0.",
        ),
        Mistake(
            "history read backwards",
            lambda: normalised(_triples()[1] + 1)[:, 0],
            "In both histories the latest eruption is long. It is the one before that differs.",
        ),
    ],
    rtol=2e-4,
)


def _filter(
    values: Array, start: Array, transitions: Array, means: Array, sds: Array, slip: str = ""
) -> Array:
    missing = np.isnan(values)
    likelihoods = np.exp(log_densities(np.nan_to_num(values), means, sds))
    likelihoods[missing] = np.nan if slip == "nan" else 1
    predicted = start
    rows: list[Array] = []
    for t, likelihood in enumerate(likelihoods):
        row = predicted * likelihood
        if slip == "frozen" and missing[t] and t:
            row = rows[-1]
        rows.append(row if slip == "underflow" else row / row.sum())
        predicted = rows[-1] @ transitions
    return normalised(rows)


def _filter_reference(
    values: Array, start: Array, transitions: Array, means: Array, sds: Array
) -> Array:
    return _filter(values, start, transitions, means, sds)


def _random_record(rng: np.random.Generator) -> Probe:
    values = np.where(rng.random(9) < 0.3, np.nan, rng.uniform(0, 6, 9))
    start, *rows = rng.dirichlet([2, 2, 2], 4)
    return values, start, np.array(rows), rng.uniform(0, 6, 3), rng.uniform(0.6, 2, 3)


_WAIT_MODEL = [0.4, 0.6], [[0.05, 0.95], [0.75, 0.25]], [59, 82], [9, 6]
_THREE_STATES = [[0.7, 0.2, 0.1], [0.1, 0.5, 0.4], [0.3, 0.1, 0.6]], [1, 3, 4], [0.8, 1.5, 0.6]

filter_with_gaps = FunctionExercise(
    name="filter_with_gaps",
    title="8. A filter for a record with gaps",
    reference=_filter_reference,
    probes=[
        tuple(np.array(each, dtype=float) for each in probe)
        for probe in [
            ([71, np.nan, 74], *_WAIT_MODEL),
            ([np.nan, 2.5, np.nan, np.nan, 3.6], [0.6, 0.3, 0.1], *_THREE_STATES),
            ([68, 77, 72, 60], *_WAIT_MODEL),
            ([70, 105, np.nan, 38, 104] * 32, *_WAIT_MODEL),
        ]
    ],
    random_probe=_random_record,
    mistakes=[
        Mistake(
            "belief frozen in a gap",
            partial(_filter, slip="frozen"),
            "The geyser moves on whether or not anyone is watching. A gap removes only one of the "
            "filter's two steps.",
        ),
        Mistake(
            "NaN used as an observation",
            partial(_filter, slip="nan"),
            "The density of NaN is NaN, and it spreads to every later belief. Test with np.isnan, "
            "since NaN is not even equal to itself.",
        ),
        Mistake(
            "transitions transposed",
            lambda x, start, a, means, sds: _filter(x, start, a.T, means, sds),
            _ROWS_ARE_FROM,
        ),
        Mistake(
            "a move before the first value",
            lambda x, start, a, means, sds: _filter(x, start @ a, a, means, sds),
            "`start` is already the belief about the first state. No transition comes before it.",
        ),
        Mistake(
            "start ignored",
            lambda x, start, a, means, sds: _filter(x, np.ones_like(start), a, means, sds),
            "The lecture began with equal chances. Here the first state's prior is `start`.",
        ),
        Mistake(
            "predictions returned",
            lambda x, start, a, means, sds: _filter(x, start, a, means, sds) @ a,
            "Each of your rows is about the next state. Record the belief before you move it.",
        ),
        Mistake(
            "prediction step left out",
            lambda x, start, a, means, sds: _filter(x, start, np.eye(len(a)), means, sds),
            "That is unit 7's updating, for a state that never changes. Use the transitions.",
        ),
        Mistake(
            "normalised only at the end",
            partial(_filter, slip="underflow"),
            "On a long record the running product underflows to 0. Rescale at every step.",
        ),
    ],
)

_CHAIN, _BELIEF = np.array([[0.1, 0.9], [0.6, 0.4]]), np.array([0.7, 0.3])
_NEXT_LIKELIHOOD = np.array([0.8, 0.05])

hindsight_by_hand = ValueExercise(
    name="hindsight_by_hand",
    title="9. Hindsight",
    reference=lambda: normalised(_BELIEF * (_CHAIN @ _NEXT_LIKELIHOOD))[0],
    mistakes=[
        Mistake(
            "filtered belief kept",
            lambda: _BELIEF[0],
            "That is the belief before the second eruption. The first kind affects the second, so "
            "the second is evidence about the first.",
        ),
        Mistake(
            "the second eruption's kind",
            lambda: normalised(_BELIEF @ _CHAIN * _NEXT_LIKELIHOOD)[0],
            "That is the chance that the second eruption was short. Add up the pairs the other "
            "way.",
        ),
        Mistake(
            "transitions transposed",
            lambda: normalised(_BELIEF * (_NEXT_LIKELIHOOD @ _CHAIN))[0],
            _ROWS_ARE_FROM,
        ),
        Mistake(
            "second eruption taken as certainly short",
            lambda: normalised(_BELIEF * _CHAIN[:, 0])[0],
            "The second eruption is probably short, but its kind is hidden too. Allow for both.",
        ),
        Mistake(
            "transitions left out",
            lambda: normalised(_BELIEF * _NEXT_LIKELIHOOD)[0],
            "Those densities belong to the second eruption's kind, which need not be the first's.",
        ),
        Mistake(
            "not normalised",
            lambda: (_BELIEF * (_CHAIN @ _NEXT_LIKELIHOOD))[0],
            "That is prior × likelihood for a short first eruption. Compare it with a long one.",
        ),
    ],
    rtol=2e-3,
)
