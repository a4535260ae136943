"""Exercises on estimating a rate, and on its error bar."""

from collections.abc import Callable, Sequence
from functools import partial
from math import sqrt

import numpy as np

from helpers.checks import FunctionExercise, Mistake
from helpers.checks.exercise import Probe
from helpers.checks.unit01_likelihood.coins import binomial
from helpers.checks.unit01_likelihood.common import Array


def _pair_counts(previous: Array, current: Array) -> Array:
    """The row is the earlier shot and the column the later, hits first."""
    return np.bincount(3 - 2 * previous - current, minlength=4).reshape(2, 2)


def _rates_after(previous: Array, current: Array) -> Array:
    table = _pair_counts(previous, current)
    return np.asarray(table[:, 0] / table.sum(axis=1))


def _pairs(counts: Sequence[int]) -> Probe:
    """Pairs with these numbers of hit-hit, hit-miss, miss-hit and miss-miss."""
    return np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)


hot_hand_rates = FunctionExercise(
    name="hot_hand_rates",
    title="5(a). A hot hand?",
    reference=_rates_after,
    # Hit-miss and miss-hit differ in number. In the real shots they are equal, which would hide
    # conditioning on the wrong shot.
    probes=[_pairs(counts) for counts in [(3, 1, 2, 5), (2, 7, 4, 1), (9, 4, 6, 13), (0, 3, 2, 1)]],
    random_probe=lambda rng: _pairs(rng.permutation(np.arange(1, 12))[:4].tolist()),
    mistakes=[
        Mistake(
            "conditioned on the wrong shot",
            lambda previous, current: _rates_after(current, previous),
            "You have grouped the pairs by the later shot, and found how often the earlier one "
            "went in. Which shot is given, and which is the toss?",
        ),
        Mistake(
            "divided by all the pairs",
            lambda *shots: _pair_counts(*shots)[:, 0] / len(shots[0]),
            "Those are shares of all the pairs. Each rate has only its own group as trials.",
        ),
        Mistake(
            "divided by all the hits",
            lambda previous, current: _pair_counts(previous, current)[:, 0] / current.sum(),
            "Those split his hits by what came before. Each rate's trials include its misses.",
        ),
        Mistake(
            "pair in the wrong order",
            lambda *shots: _rates_after(*shots)[::-1],
            "The rate after a hit comes first, whether or not it is the higher one.",
        ),
        Mistake(
            "a miss counted as the success",
            lambda *shots: abs([0, 1] - _rates_after(*shots)),
            "Your second number is the chance of missing again. Both should be chances of scoring.",
        ),
        Mistake(
            "rates made to add up to 1",
            lambda *shots: abs([0, 1] - _rates_after(*shots)[0]),
            "Your second number is the chance of a miss after a hit. The shots that follow a miss "
            "are a separate coin.",
        ),
        Mistake(
            "zeros and ones used as positions",
            lambda previous, current: (current[previous].mean(), current[1 - previous].mean()),
            "NumPy reads an array of whole numbers as positions, so `current[previous]` only "
            "repeats the first two shots. A mask must hold True and False.",
        ),
        Mistake(
            "~ applied to whole numbers",
            lambda previous, current: (current[previous].mean(), current[~previous].mean()),
            "`previous` holds whole numbers, which NumPy reads as positions, and `~` turns 0 and "
            "1 into −1 and −2. A mask must hold True and False.",
        ),
        Mistake(
            "counts, not rates",
            lambda *shots: _pair_counts(*shots)[:, 0],
            "Those are the numbers of hits. Out of how many shots?",
        ),
    ],
    remark="Now try it on Bryant's pairs. Is that the direction you expected?",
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
        Mistake(
            "`left` read the wrong way",
            lambda m, x: (1 - x).sum() / m.sum(),
            "You count the customers who are still there. A 1 marks one who has gone.",
        ),
        Mistake(
            "divided by the average months",
            lambda m, x: x.sum() / m.mean(),
            "Your rate grows with the number of customers. Every month of every customer is a "
            "trial.",
        ),
        Mistake(
            "one month too few for everyone",
            lambda m, x: x.sum() / (m - 1).sum(),
            "The last month watched is a trial too, whether the customer left in it or stayed.",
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


def _one_end_coverage(trials: int, truth: float, side: int) -> float:
    """Only the upper end is tested if `side` is 1, and only the lower if it is −1."""
    return sum(
        binomial(truth, k, trials)
        for k in range(trials + 1)
        if side * (truth - k / trials) <= _two_errors(k / trials, trials)
    )


_BOTH_ENDS = "An interval can miss the truth on either side, and you test only one of its ends."

error_bar_coverage = FunctionExercise(
    name="error_bar_coverage",
    title="11. Does the error bar keep its promise?",
    reference=lambda trials, truth: _coverage(trials, truth),
    probes=[(20, 0.05), (50, 0.12), (12, 0.37), (35, 0.83), (100, 0.05), (10, 0.295)],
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
        Mistake("lower end ignored", partial(_one_end_coverage, side=1), _BOTH_ENDS),
        Mistake("upper end ignored", partial(_one_end_coverage, side=-1), _BOTH_ENDS),
        Mistake(
            "1.96 standard errors",
            partial(_coverage, reach=lambda rate, n: 1.96 * _standard_error(rate, n)),
            "That is a common choice, but the question's interval reaches exactly 2.",
        ),
        Mistake(
            "standard error with N − 1",
            partial(_coverage, reach=lambda rate, n: _two_errors(rate, n - 1)),
            "Your intervals are a little too wide. The question's standard error divides by N.",
        ),
        Mistake(
            "N outside the square root",
            partial(_coverage, reach=lambda rate, n: _two_errors(rate, n**2)),
            "Your intervals narrow too fast. It is the variance that is divided by N.",
        ),
        Mistake(
            "weighted under the estimate",
            lambda n, t: sum(binomial(k / n, k, n) for k in _catching(n, t, _two_errors)),
            "Each count is weighted as if its own estimate were true. Counts come from the true "
            "rate.",
        ),
    ],
)
