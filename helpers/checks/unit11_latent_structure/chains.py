"""Exercises 6 to 9(a): Markov chains, seen and hidden."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain, pairwise

import numpy as np

from helpers import data
from helpers.checks import FunctionExercise, Mistake, ValueExercise
from helpers.checks.exercise import Probe
from helpers.checks.unit11_latent_structure.shared import (
    FLAT_TOTALS,
    ODDS,
    ROWS_ARE_FROM,
    normalised,
    wrong_pseudo_counts,
)
from helpers.inference.inputs import Array
from helpers.inference.mixture import log_densities

Days = Sequence[Sequence[int]]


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
            FLAT_TOTALS,
        ),
        *wrong_pseudo_counts(
            lambda added, days, states, gamma: normalised(_moves(days, states) + added(gamma))
        ),
        Mistake(
            "days joined, and totals divide the columns",
            lambda days, k, gamma: (
                (t := _moves([list(chain(*days))], k) + gamma - 1) / t.sum(axis=1)
            ),
            "Your rows do not add up to 1, since NumPy lines a flat array up with the columns. "
            "Then count the moves: how many did the ranger really see?",
        ),
        Mistake(
            "transitions transposed",
            lambda days, k, gamma: _diary([day[::-1] for day in days], k, gamma),
            ROWS_ARE_FROM,
        ),
        Mistake(
            "prior added for every day",
            lambda days, k, gamma: normalised(_moves(days, k) + len(days) * (gamma - 1)),
            "The days share one table and one prior. Add up their counts, and pad them once.",
        ),
        Mistake(
            "days' tables averaged",
            lambda days, k, gamma: np.mean([_diary([day], k, gamma) for day in days], axis=0),
            "A short day should have less say than a long one. Add up the counts, then divide.",
        ),
        Mistake(
            "whole table normalised",
            lambda days, k, gamma: normalised(_moves(days, k) + gamma - 1, axis=None),
            "Your whole table adds up to 1. Each row is a distribution of its own.",
        ),
        Mistake(
            "repeated moves counted once",
            lambda days, k, gamma: normalised(sum(_moves([d], k) > 0 for d in days) + gamma - 1),
            "A move that happens twice in one day is counted only once. With lists as indices, "
            "`+=` adds to each cell once, however often it is listed.",
        ),
        Mistake(
            "each day's last move lost",
            lambda days, k, gamma: _diary([day[:-1] for day in days], k, gamma),
            "Your loop stops one move early. A day of n eruptions holds n − 1 moves.",
        ),
    ],
)


@cache
def _kinds() -> Array:
    return (data.load("old_faithful")["duration_min"].to_numpy() >= 3).astype(int)


def _triples(step: int = 1) -> Array:
    """How often each run of three kinds occurs, among those that start `step` apart."""
    codes = np.convolve(_kinds(), [1, 2, 4], "valid")[::step]
    return np.bincount(codes, minlength=8).reshape(2, 2, 2).astype(float)


def _without_overlaps() -> Array:
    record = "".join(map(str, _kinds()))
    return normalised([[record.count(past + z) + 1 for z in "01"] for past in ("01", "11")])[:, 0]


def _after_long(added: Callable[[float], float] = lambda gamma: gamma - 1) -> Array:
    return normalised(_triples()[:, 1] + added(2))[:, 0]


def _padded(above: int, below: int) -> Array:
    return (_triples()[:, 1, 0] + above) / (_triples()[:, 1].sum(axis=1) + below)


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
        Mistake(
            "one imaginary eruption in all",
            partial(_padded, 1, 1),
            "The prior adds an imaginary long eruption too, and the total includes both.",
        ),
        Mistake(
            "prior left out of the total",
            partial(_padded, 1, 0),
            "Imaginary eruptions count in the total as well.",
        ),
        Mistake(
            "denominator of the posterior mean",
            partial(_padded, 1, 4),
            "The mode takes 1 from each of the two parameters, and the total loses both.",
        ),
        Mistake(
            "overlapping runs missed",
            _without_overlaps,
            "A string's `count` skips matches that overlap, but 1111 holds two runs of 111. Look "
            "at every starting position.",
        ),
        Mistake(
            "record cut into threes",
            lambda: normalised(_triples(step=3)[:, 1] + 1)[:, 0],
            "You have cut the record into separate blocks of three, which loses most of the "
            "runs. A run can start at any eruption.",
        ),
        Mistake(
            "share of all the runs",
            lambda: (_triples()[:, 1, 0] + 1) / (_triples().sum() + 2),
            "That is how common each whole run is. Divide by the runs that begin with that "
            "history.",
        ),
    ],
    rtol=2e-4,
)


def _filter(
    values: Array, start: Array, transitions: Array, means: Array, sds: Array, slip: str = ""
) -> Array:
    missing = np.isnan(values)
    likelihoods = np.exp(log_densities(np.nan_to_num(values), means, sds))
    if slip != "zero":
        likelihoods[missing] = np.nan if slip == "nan" else 1
    predicted = start
    rows: list[Array] = []
    for t, likelihood in enumerate(likelihoods):
        row = predicted * likelihood
        if slip == "frozen" and missing[t] and t:
            row = rows[-1]
        if slip == "restart" and missing[t]:
            row = start
        unscaled = slip in ("underflow", "raw") or (slip == "from the right" and missing[t])
        rows.append(row if unscaled else row / row.sum())
        predicted = transitions @ rows[-1] if slip == "from the right" else rows[-1] @ transitions
    return normalised(rows) if slip == "underflow" else np.array(rows)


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
            ROWS_ARE_FROM,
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
        Mistake(
            "belief multiplied from the wrong side",
            partial(_filter, slip="from the right"),
            "In a gap your belief does not add up to 1. The prediction sums over the old state, "
            "which is the row of `transitions`: which side of the matrix does the belief go?",
        ),
        Mistake(
            "never normalised",
            partial(_filter, slip="raw"),
            "Those are joint densities. A belief adds up to 1, so rescale after each update.",
        ),
        Mistake(
            "gap read as a value of 0",
            partial(_filter, slip="zero"),
            "A value of 0 is strong evidence for the lowest state. A gap is no evidence.",
        ),
        Mistake(
            "belief restarted in a gap",
            partial(_filter, slip="restart"),
            "Missing one value does not erase the earlier ones. Carry the belief forward.",
        ),
        Mistake(
            "gaps dropped",
            lambda x, *model: _filter(x[~np.isnan(x)], *model),
            "A missing value still needs its row, and the chain still moves during it.",
        ),
        Mistake(
            "variance passed as an sd",
            lambda x, start, a, means, sds: _filter(x, start, a, means, sds**2),
            "SciPy's `scale` is the sd itself, so do not square it.",
        ),
    ],
)

_CHAIN, _BELIEF = np.array([[0.1, 0.9], [0.6, 0.4]]), np.array([0.7, 0.3])
_NEXT_LIKELIHOOD = np.array([0.8, 0.05])

hindsight_by_hand = ValueExercise(
    name="hindsight_by_hand",
    title="9(a). Hindsight, and learning from it",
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
            ROWS_ARE_FROM,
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
        Mistake(
            "only one of the two pairs",
            lambda: normalised(_BELIEF[:, None] * _CHAIN * _NEXT_LIKELIHOOD, axis=None)[0, 0],
            "That is the chance that both were short. Short and then long also begins with a "
            "short.",
        ),
        Mistake(
            "filtered belief left out",
            lambda: normalised(_CHAIN @ _NEXT_LIKELIHOOD)[0],
            "That uses the second eruption alone. What did you believe about the first already?",
        ),
        Mistake(
            "odds given for the probability",
            lambda: np.divide(*_BELIEF * (_CHAIN @ _NEXT_LIKELIHOOD)),
            ODDS,
        ),
        Mistake(
            "second eruption predicted",
            lambda: (_BELIEF @ _CHAIN)[0],
            "That is the forecast for the second eruption, before it is timed. Look backwards.",
        ),
    ],
    rtol=2e-3,
)
