"""Exercises on estimating a rate, and on its error bar."""

from collections.abc import Callable
from functools import cache, partial
from math import sqrt

import numpy as np

from helpers import data
from helpers.checks import FunctionExercise, Mistake, ValueExercise
from helpers.checks.unit01_likelihood.coins import binomial
from helpers.checks.unit01_likelihood.common import (
    Array,
)


@cache
def _shot_pairs(across_games: bool = False) -> Array:
    """Counts of consecutive shots: the row is the first and the column the second, hits first."""
    shots = data.load("basketball_shots")
    missed, game = 1 - shots["hit"].to_numpy(), shots["game"].to_numpy()
    kept = across_games | (game[:-1] == game[1:])
    return np.bincount((2 * missed[:-1] + missed[1:])[kept]).reshape(2, 2)


def _row_shares(table: Array) -> Array:
    return np.asarray(table / table.sum(axis=1, keepdims=True))


hot_hand_rates = ValueExercise(
    name="hot_hand_rates",
    title="5(a). A hot hand?",
    reference=lambda: _row_shares(_shot_pairs())[:, 0],
    mistakes=[
        Mistake(
            "divided by all the pairs",
            lambda: _shot_pairs()[:, 0] / _shot_pairs().sum(),
            "Those are shares of all the pairs. Each rate has only its own group as trials.",
        ),
        Mistake(
            "pair in the wrong order",
            lambda: _row_shares(_shot_pairs())[::-1, 0],
            "The rate after a hit comes first, whether or not it is the higher one.",
        ),
        Mistake(
            "a miss counted as the success",
            lambda: _row_shares(_shot_pairs()).diagonal(),
            "Your second number is the chance of missing again. Both should be chances of scoring.",
        ),
        Mistake(
            "pairs that span two games",
            lambda: _row_shares(_shot_pairs(across_games=True))[:, 0],
            "A game's first shot follows nothing. The arrays in the question leave it out.",
        ),
        Mistake(
            "counts, not rates",
            lambda: _shot_pairs()[:, 0],
            "Those are the numbers of hits. Out of how many shots?",
        ),
    ],
    rtol=1e-3,
    remark="Is that the direction you expected? Do part (b) before you make anything of it.",
)

lifetime_churn_mle = FunctionExercise(
    name="lifetime_churn_mle",
    title="9(b). Customers who have not left yet",
    reference=lambda months, left: left.mean() / months.mean(),
    probes=[
        (np.array(months), np.array(left))
        for months, left in [
            ([3, 12, 7, 1, 12], [1, 0, 1, 1, 0]),
            ([2, 9, 4], [0, 0, 1]),
            ([6, 2, 24, 5, 8, 3], [1, 1, 0, 0, 1, 1]),
            ([4, 1, 6], [1, 1, 1]),
            ([5, 8], [0, 0]),
        ]
    ],
    random_probe=lambda rng: (rng.integers(2, 25, size=8), rng.integers(0, 2, size=8)),
    mistakes=[
        Mistake(
            "divided by customers, not months",
            lambda m, x: x.mean(),
            "That is the share who have left so far, however long it took. How many chances to "
            "leave did each customer have?",
        ),
        Mistake(
            "remaining customers dropped",
            lambda m, x: x.sum() / (m @ x),
            "Those who are still there have stayed month after month, and that is evidence too.",
        ),
        Mistake(
            "everyone counted as having left",
            lambda m, x: 1 / m.mean(),
            "That treats the end of the records as a departure. Who brings a factor of θ?",
        ),
        Mistake(
            "last month counted twice",
            lambda m, x: x.sum() / (m + x).sum(),
            "The month in which a customer left is already among the months watched. In how many "
            "of them did that customer stay?",
        ),
        Mistake(
            "month of leaving not counted",
            lambda m, x: x.sum() / (m - x).sum(),
            "That is departures over stays, the odds. The month of leaving is a trial too.",
        ),
        Mistake(
            "customers' own rates averaged",
            lambda m, x: np.mean(x / m),
            "That gives one month of one customer as much say as a year of another. Multiply the "
            "likelihoods first, and estimate once.",
        ),
    ],
)


def _standard_error(rate: float, trials: int) -> float:
    return sqrt(rate * (1 - rate) / trials)


def _catching(trials: int, truth: float, reach: Callable[[float, int], float]) -> list[int]:
    """The counts whose estimate is within `reach(estimate, trials)` of the truth."""
    return [k for k in range(trials + 1) if abs(k / trials - truth) <= reach(k / trials, trials)]


def _two_errors(estimate: float, trials: int) -> float:
    return 2 * _standard_error(estimate, trials)


def _coverage(
    trials: int, truth: float, reach: Callable[[float, int], float] = _two_errors
) -> float:
    return sum(binomial(truth, k, trials) for k in _catching(trials, truth, reach))


error_bar_coverage = FunctionExercise(
    name="error_bar_coverage",
    title="11. Does the error bar keep its promise?",
    reference=lambda trials, truth: _coverage(trials, truth),
    probes=[(20, 0.05), (50, 0.12), (12, 0.37), (35, 0.83), (100, 0.05), (7, 0.55)],
    random_probe=lambda rng: (int(rng.integers(5, 120)), rng.uniform(0.02, 0.98)),
    mistakes=[
        Mistake(
            "true rate used in the standard error",
            lambda n, t: _coverage(n, t, lambda estimate, n: _two_errors(t, n)),
            "Whoever draws the error bar does not know the truth. Each count has its own width.",
        ),
        Mistake(
            "one standard error",
            partial(_coverage, reach=_standard_error),
            "The interval reaches two standard errors to each side of the estimate.",
        ),
        Mistake(
            "square root left out",
            partial(_coverage, reach=lambda rate, n: 2 * _standard_error(rate, n) ** 2),
            "Your interval reaches two variances to each side. A standard error is an sd.",
        ),
        Mistake(
            "sd of one outcome",
            partial(_coverage, reach=lambda rate, n: _two_errors(rate, 1)),
            "Your intervals do not narrow as the trials add up. Where does N come in?",
        ),
        Mistake(
            "counts weighted equally",
            lambda n, t: len(_catching(n, t, _two_errors)) / (n + 1),
            "Some counts are far more probable than others. Weigh each by its probability.",
        ),
        Mistake(
            "misses counted",
            lambda n, t: 1 - _coverage(n, t),
            "That is how often the interval fails to contain the truth.",
        ),
    ],
)
