"""Exercise 9(b): the M-step of a hidden Markov model."""

from collections.abc import Callable
from functools import partial

import numpy as np

from helpers.checks import FunctionExercise, Mistake
from helpers.checks.exercise import Probe
from helpers.checks.unit11_latent_structure.shared import (
    FLAT_TOTALS,
    ROWS_ARE_FROM,
    normalised,
    wrong_pseudo_counts,
)
from helpers.inference.inputs import Array

_WHICH_AXIS = (
    "The transitions are right. To get the chances of a pair's first state, which of its two axes "
    "must you add up?"
)


def _states(pairs: Array) -> Array:
    return np.vstack([pairs[0].sum(axis=1), pairs.sum(axis=1)])


def _means(values: Array, states: Array) -> Array:
    return values @ normalised(states, axis=0)


def _m_step(
    values: Array,
    pairs: Array,
    gamma: float,
    counts: Callable[[Array], Array] = lambda pairs: pairs.sum(axis=0),
    shares: Callable[[Array], Array] = normalised,
    means: Callable[[Array, Array], Array] = _means,
) -> tuple[Array, Array]:
    return shares(counts(pairs) + gamma - 1), means(values, _states(pairs))


def _likeliest(states: Array) -> Array:
    return np.eye(states.shape[1])[states.argmax(axis=1)]


def _counts_from(states: Array) -> Array:
    return states[:-1].T @ states[1:]


def _smoothed_record(rng: np.random.Generator, length: int = 7, states: int = 3) -> Probe:
    """Values, pair probabilities that agree wherever they share a state, and a γ."""
    belief, pairs = rng.dirichlet([2] * states), []
    for _ in range(length - 1):
        pairs.append(belief[:, None] * rng.dirichlet([0.7] * states, states))
        belief = pairs[-1].sum(axis=0)
    return rng.uniform(1, 6, length).round(1), np.array(pairs), round(rng.uniform(1.2, 4), 1)


hmm_m_step = FunctionExercise(
    name="hmm_m_step",
    title="9(b). Hindsight, and learning from it",
    reference=lambda values, pairs, gamma: _m_step(values, pairs, gamma),
    probes=[
        (
            np.array([2.1, 4.4, 2.9]),
            np.array([[[0.1, 0.8], [0.05, 0.05]], [[0.0, 0.15], [0.6, 0.25]]]),
            1.5,
        ),
        _smoothed_record(np.random.default_rng(1), 6, 2),
        _smoothed_record(np.random.default_rng(2), 9, 3),
    ],
    random_probe=_smoothed_record,
    mistakes=[
        *wrong_pseudo_counts(lambda added, x, pairs, gamma: _m_step(x, pairs, added(gamma) + 1)),
        Mistake(
            "neighbours taken as independent",
            partial(_m_step, counts=lambda pairs: _counts_from(_states(pairs))),
            "You have multiplied the chances of two neighbouring states, but they are dependent. "
            "`pairs` already holds their joint probability.",
        ),
        Mistake(
            "hard assignments",
            partial(_m_step, counts=lambda pairs: _counts_from(_likeliest(_states(pairs)))),
            "You have counted the moves between the likeliest states. EM counts each possible "
            "move as a fraction.",
        ),
        Mistake(
            "transitions transposed",
            partial(_m_step, counts=lambda pairs: pairs.sum(axis=0).T),
            ROWS_ARE_FROM,
        ),
        Mistake(
            "columns normalised",
            partial(_m_step, shares=partial(normalised, axis=0)),
            "From each state the chain must go somewhere. Which sums does that make equal to 1?",
        ),
        Mistake(
            "row totals divide the columns",
            partial(_m_step, shares=lambda table: table / table.sum(axis=1)),
            FLAT_TOTALS,
        ),
        Mistake(
            "last value left out",
            partial(_m_step, means=lambda x, states: _means(x[:-1], states[:-1])),
            "The transitions are right. The last value begins no pair, but it does end one.",
        ),
        Mistake(
            "first value left out",
            partial(_m_step, means=lambda x, states: _means(x[1:], states[1:])),
            "The transitions are right. The first value ends no pair, but it does begin one.",
        ),
        Mistake(
            "last value given the previous state",
            partial(_m_step, means=lambda x, states: _means(x, states[[*range(len(x) - 1), -2]])),
            "The transitions are right, but your last two values have the same responsibilities. "
            "Which of the last pair's two states does the last value belong to?",
        ),
        Mistake(
            "first value given the next state",
            partial(_m_step, means=lambda x, states: _means(x, states[[1, *range(1, len(x))]])),
            "The transitions are right, but your first two values have the same responsibilities. "
            "Which of the first pair's two states does the first value belong to?",
        ),
        Mistake(
            "values matched with the next state",
            partial(_m_step, means=lambda x, states: _means(x[:-1], states[1:])),
            _WHICH_AXIS,
        ),
        Mistake(
            "the two states of a pair swapped",
            partial(_m_step, means=lambda x, states: _means(x, states[[*range(1, len(x)), -2]])),
            _WHICH_AXIS,
        ),
        Mistake(
            "values matched with the previous state",
            partial(_m_step, means=lambda x, states: _means(x, states[[1, *range(len(x) - 1)]])),
            _WHICH_AXIS,
        ),
        Mistake(
            "means divided by the length",
            partial(_m_step, means=lambda x, states: x @ states / len(x)),
            "The transitions are right. A weighted average divides by the total of its weights.",
        ),
        Mistake(
            "inner values counted twice",
            lambda x, pairs, gamma: (
                _m_step(x, pairs, gamma)[0],
                _means(np.append(x[:-1], x[1:]), np.vstack([pairs.sum(axis=2), pairs.sum(axis=1)])),
            ),
            "The transitions are right. Most states belong to two pairs, but each value counts "
            "once.",
        ),
        Mistake(
            "the whole record counts as one move",
            partial(_m_step, counts=lambda pairs: pairs.mean(axis=0)),
            "The prior swamps your counts. Either you averaged the pairs, or you padded each one. "
            "Add them up, and pad the total once.",
        ),
    ],
)
