"""Exercises 1 to 3, 5 and 6: updating a Beta belief."""

from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np
import scipy

from helpers.checks import Choice, FunctionExercise, Mistake, Option, ValueExercise
from helpers.checks.unit07_online.shared import (
    ALL_TRIALS,
    ONLY_STAYERS,
    PRIOR_RESET,
    SWAPPED,
    SWAPPED_ROLES,
    Numbers,
    counts_so_far,
    path_means,
    prior_and_outcomes,
)
from helpers.inference import Beta

_COUNTED_AGAIN = "old data counted again"
_NO_PRIOR = "prior left out"
_START_FROM_PRIOR = "That uses the data alone. The belief starts from the prior, not from zero."

gym_after_two_weeks = ValueExercise(
    name="gym_after_two_weeks",
    title="1. By hand",
    reference=lambda: (3 + 5, 27 + 25),
    mistakes=[
        Mistake(
            _COUNTED_AGAIN,
            lambda: (4 + 5, 38 + 25),
            "The first week is already in the first posterior, and you have added it again with "
            "the second. By how much should the strength have grown in all?",
        ),
        Mistake(
            PRIOR_RESET,
            lambda: (3 + 4, 27 + 14),
            "That is the original prior with the second week alone. What did she believe when the "
            "second week began?",
        ),
        Mistake(
            "prior counted twice",
            lambda: (4 + 7, 38 + 41),
            "You have added two posteriors, and each contains the prior. She has only one past.",
        ),
        Mistake(ALL_TRIALS, lambda: (3 + 5, 27 + 30), ONLY_STAYERS),
        Mistake(
            "second week left out",
            lambda: (4, 38),
            "That is her belief after the first week. Now use it as the prior for the second.",
        ),
        Mistake(SWAPPED, lambda: (3 + 25, 27 + 5), SWAPPED_ROLES),
        Mistake(_NO_PRIOR, lambda: (5, 25), _START_FROM_PRIOR),
        Mistake(
            "stayers not counted",
            lambda: (3 + 5, 27),
            "A member who stays is evidence too. Which parameter records that?",
        ),
        Mistake(
            "strength given for β",
            lambda: (3 + 5, 30 + 30),
            "The second number is α + β. It should count only those who stayed, real or imaginary.",
        ),
        Mistake(
            "the mode's counts given",
            lambda: (2 + 5, 26 + 25),
            "Subtracting 1 belongs to the formula for the mode. The update itself only adds.",
        ),
        Mistake(
            "churners taken as a running total",
            lambda: (3 + 4, 27 + 26),
            "The second week's members are other people, and its 4 churners are all new.",
        ),
    ],
)


def _running_ratio(top: float, bottom: float, outcomes: Numbers) -> Any:
    return (top + np.cumsum(outcomes)) / (bottom + counts_so_far(outcomes))


def _strength_shifted(alpha: float, beta: float, outcomes: Numbers, by: float) -> Any:
    return _running_ratio(alpha + by * alpha / (alpha + beta), alpha + beta + by, outcomes)


stream_means = FunctionExercise(
    name="stream_means",
    title="2. One customer at a time",
    reference=lambda alpha, beta, outcomes: path_means(alpha, beta, outcomes),
    probes=[(2, 38, [0, 1, 0, 0, 1]), (0.5, 9.5, [1, 1, 0]), (7, 3, [0, 0, 0, 1]), (3, 5, [1])],
    random_probe=prior_and_outcomes,
    mistakes=[
        Mistake(
            PRIOR_RESET,
            lambda a, b, xs: (a + np.array(xs)) / (a + b + 1),
            "Each entry knows about one customer only, because every step starts again from the "
            "original prior. Carry the result of one step into the next.",
        ),
        Mistake(
            _COUNTED_AGAIN,
            lambda a, b, xs: (
                (a + np.cumsum(np.cumsum(xs))) / (a + b + np.cumsum(counts_so_far(xs)))
            ),
            "Each step adds all the customers so far to a belief that already holds them. Add "
            "only the new one.",
        ),
        Mistake(
            "recorded before updating",
            lambda a, b, xs: np.append(a / (a + b), path_means(a, b, xs)[:-1]),
            "Your first entry is the prior's mean, and the last customer never shows. Record the "
            "mean after each update.",
        ),
        Mistake(
            "prior included as an entry",
            lambda a, b, xs: np.append(a / (a + b), path_means(a, b, xs)),
            "There is one entry too many. The first should be the mean after the first customer.",
        ),
        Mistake(
            ALL_TRIALS,
            lambda a, b, xs: (a + np.cumsum(xs)) / (a + b + np.cumsum(xs) + counts_so_far(xs)),
            ONLY_STAYERS,
        ),
        Mistake(
            "strength never grows",
            lambda a, b, xs: a / (a + b) + _fixed_steps(np.array(xs) - a / (a + b), a + b + 1),
            "Every customer moves your mean by the same share of the surprise. That share should "
            "shrink, since each customer adds 1 to the strength.",
        ),
        Mistake(SWAPPED, lambda a, b, xs: 1 - path_means(b, a, xs), SWAPPED_ROLES),
        Mistake(_NO_PRIOR, lambda a, b, xs: _running_ratio(0, 0, xs), _START_FROM_PRIOR),
        Mistake(
            "stayers not counted",
            lambda a, b, xs: (a + np.cumsum(xs)) / (a + b + np.cumsum(xs)),
            "Your mean can never fall. What should a customer who stays add to?",
        ),
        Mistake(
            "customers counted from 0",
            lambda a, b, xs: _running_ratio(a, a + b - 1, xs),
            "Your denominator is one customer behind. After the first, the strength has already "
            "grown by 1.",
        ),
        Mistake(
            "every entry divided by the final strength",
            lambda a, b, xs: (a + np.cumsum(xs)) / (a + b + len(xs)),
            "The denominator counts customers who have not arrived yet. It should grow step by "
            "step.",
        ),
        Mistake(
            "step size too large",
            partial(_strength_shifted, by=-1),
            "The surprise is divided by the strength before the customer. Use the strength after.",
        ),
        Mistake(
            "step size too small",
            partial(_strength_shifted, by=1),
            "You have added 1 to the strength, and then 1 again in the step size.",
        ),
        Mistake(
            "mode given for the mean",
            lambda a, b, xs: _running_ratio(a - 1, a + b - 2, xs),
            "That is the formula for the posterior's peak. The mean subtracts nothing.",
        ),
        Mistake(
            "only the last mean returned",
            lambda a, b, xs: path_means(a, b, xs)[-1],
            "That is right for the last customer. Return a mean for every customer.",
        ),
    ],
)


def _fixed_steps(targets: Any, divisor: float) -> Any:
    """From zero, move the same fraction of the way to each target in turn."""
    return (
        np.convolve(targets, (1 - 1 / divisor) ** np.arange(len(targets)))[: len(targets)] / divisor
    )


def _added(alpha: float, beta: float, churners: Any, customers: Any) -> Any:
    return np.column_stack([np.add(alpha, churners), np.add(beta, customers) - churners])


def _news(totals: Numbers) -> Any:
    return np.diff(totals, prepend=0)


def _totals_less_last_change(totals: Numbers) -> Any:
    """What is absorbed if each reading is compared with the last change, not the last reading."""
    return np.cumsum(list(accumulate(totals, lambda change, total: total - change)))


dashboard_posteriors = FunctionExercise(
    name="dashboard_posteriors",
    title="3. Find the bug",
    reference=lambda alpha, beta, churners_so_far, customers_so_far: _added(
        alpha, beta, churners_so_far, customers_so_far
    ),
    probes=[
        (2, 38, [2, 5], [20, 50]),
        (0.5, 9.5, [1, 1, 4], [8, 19, 30]),
        (3, 7, [0, 2, 2, 9], [5, 11, 11, 40]),
        (4, 6, [3], [10]),
    ],
    random_probe=lambda rng: (
        *prior_and_outcomes(rng)[:2],
        rng.integers(0, 5, size=4).cumsum().tolist(),
        rng.integers(5, 30, size=4).cumsum().tolist(),
    ),
    mistakes=[
        Mistake(
            _COUNTED_AGAIN,
            lambda a, b, ks, ns: _added(a, b, np.cumsum(ks), np.cumsum(ns)),
            "This is still the colleague's bug. Each reading includes all the earlier customers, "
            "and so does the belief to which it is added.",
        ),
        Mistake(
            PRIOR_RESET,
            lambda a, b, ks, ns: _added(a, b, _news(ks), _news(ns)),
            "You have made two repairs that undo each other: only the new customers are added, "
            "and they are added to the original prior. Where have the earlier ones gone?",
        ),
        Mistake(
            "old customers counted again",
            lambda a, b, ks, ns: _added(a, b, ks, np.cumsum(ns)),
            "The churners are right, but the number of customers is a running total as well.",
        ),
        Mistake(ALL_TRIALS, lambda a, b, ks, ns: _added(a, b, ks, np.add(ns, ks)), ONLY_STAYERS),
        Mistake(
            "only the last posterior returned",
            lambda a, b, ks, ns: _added(a, b, ks, ns)[-1],
            "That is right for the last reading. Return a list with a pair for every reading.",
        ),
        Mistake(
            "only α repaired",
            lambda a, b, ks, ns: _added(a, b, ks, ks + np.cumsum(np.subtract(ns, ks))),
            "α is right now, but β still gains all the stayers so far at every reading.",
        ),
        Mistake(
            "old churners counted again",
            lambda a, b, ks, ns: _added(a, b, np.cumsum(ks), ns),
            "The customers are counted once, but the number of churners is a running total as "
            "well.",
        ),
        Mistake(
            "last change kept, not last reading",
            lambda a, b, ks, ns: _added(
                a, b, _totals_less_last_change(ks), _totals_less_last_change(ns)
            ),
            "The first two evenings are right. After that you subtract the previous evening's "
            "newcomers only. Which customers has the belief already absorbed?",
        ),
        Mistake(
            "first reading lost",
            lambda a, b, ks, ns: (_added(a, b, ks, ns) - _added(0, 0, ks, ns)[0])[1:],
            "There is one difference fewer than there are readings. What were the totals before "
            "the first?",
        ),
        Mistake(
            "prior included as an entry",
            lambda a, b, ks, ns: _added(a, b, [0, *ks], [0, *ns]),
            "There is one pair too many. The first should be the posterior after the first "
            "reading.",
        ),
        Mistake(_NO_PRIOR, lambda a, b, ks, ns: _added(0, 0, ks, ns), _START_FROM_PRIOR),
        Mistake(SWAPPED, lambda a, b, ks, ns: _added(a, b, np.subtract(ns, ks), ns), SWAPPED_ROLES),
    ],
)


def _beta_variance(alpha: Any, beta: Any) -> Any:
    return alpha * beta / (alpha + beta) ** 2 / (alpha + beta + 1)


def _variances(alpha: float, beta: float, trials: int, successes: Any = None) -> Any:
    """The posterior variance after a count, or after each possible one."""
    counts = np.arange(trials + 1) if successes is None else successes
    return _beta_variance(alpha + counts, beta + trials - counts)


def _chances(alpha: float, beta: float, trials: int) -> Any:
    return Beta(alpha, beta).predictive(trials=trials).pmf(np.arange(trials + 1))


def _expected_variance(alpha: float, beta: float, trials: int, kept: slice = slice(None)) -> float:
    return _chances(alpha, beta, trials)[kept] @ _variances(alpha, beta, trials)[kept]


expected_variance = FunctionExercise(
    name="expected_variance",
    title="5(b). The variance that she can expect",
    reference=lambda alpha, beta, trials: _expected_variance(alpha, beta, trials),
    probes=[(2, 38, 50), (0.5, 9.5, 20), (3, 1.5, 6), (1, 4, 1), (5, 2, 3)],
    random_probe=lambda rng: (*prior_and_outcomes(rng)[:2], int(rng.integers(1, 90))),
    mistakes=[
        Mistake(
            "plug-in given for the predictive",
            lambda a, b, n: (
                scipy.stats.binom.pmf(np.arange(n + 1), n, a / (a + b)) @ _variances(a, b, n)
            ),
            "A binomial treats the rate as known. She does not know it: which distribution says "
            "how probable she finds each count?",
        ),
        Mistake(
            "variance at the expected count",
            lambda a, b, n: _variances(a, b, n, n * a / (a + b)),
            "That is the variance if the count comes out at exactly its average. The variance is "
            "not linear in the count, so average the variances themselves.",
        ),
        Mistake(
            "counts weighted equally",
            lambda a, b, n: _variances(a, b, n).mean(),
            "Some counts are far more probable than others. Weigh each by its probability.",
        ),
        Mistake(
            "strength never grows",
            lambda a, b, n: Beta(a, b).var() * ((a + b) / (a + b + 1)) ** n,
            "The factor s/(s + 1) is right for the first customer. What is s for the second?",
        ),
        Mistake(
            "the reduction given",
            lambda a, b, n: Beta(a, b).var() - _expected_variance(a, b, n),
            "That is the variance of the posterior mean, the part that the data remove. The "
            "exercise asks for the part that is left.",
        ),
        Mistake(
            "last count left out",
            partial(_expected_variance, kept=slice(-1)),
            "Every one of them might leave. Does your range reach that count?",
        ),
        Mistake(
            "count of zero left out",
            partial(_expected_variance, kept=slice(1, None)),
            "It may be that nobody leaves. Does your range start there?",
        ),
        Mistake(
            "variances summed",
            lambda a, b, n: _variances(a, b, n).sum(),
            "Only one of these counts will happen. Multiply each variance by its probability.",
        ),
        Mistake(
            "present variance given",
            lambda a, b, n: Beta(a, b).var(),
            "That is her variance now. She expects the new customers to reduce it.",
        ),
        Mistake(
            "one customer only",
            lambda a, b, n: _expected_variance(a, b, 1),
            "That is the lecture's result for one more customer. Each of the others shrinks it "
            "again.",
        ),
        Mistake(
            "one customer too many",
            lambda a, b, n: _expected_variance(a, b, n + 1),
            "You have one factor too many. With a single trial, the factor should be s/(s + 1).",
        ),
        Mistake(
            "one customer too few",
            lambda a, b, n: _expected_variance(a, b, n - 1),
            "You are one factor short. With a single trial, the factor should be s/(s + 1).",
        ),
        Mistake(
            "variance of the count",
            lambda a, b, n: Beta(a, b).predictive(trials=n).var(),
            "That is her doubt about how many will leave. The question is about her doubt about θ "
            "afterwards.",
        ),
        Mistake(
            ALL_TRIALS,
            lambda a, b, n: _chances(a, b, n) @ _beta_variance(a + np.arange(n + 1), b + n),
            ONLY_STAYERS,
        ),
    ],
    atol=1e-9,
)

who_never_agrees = Choice(
    name="who_never_agrees",
    title="6. Who never comes round?",
    right="b",
    wrong={
        "a": Option(
            "strong prior taken for certainty",
            "This prior is worth a million customers, but its density is positive at every rate "
            "between 0 and 1. What weight does it keep after a billion?",
        ),
        "c": Option(
            "small probability taken for zero",
            "Every customer multiplies the odds by a likelihood ratio. Can repeated multiplying "
            "make a tiny number large? Is there a number for which it cannot?",
        ),
        "d": Option(
            "zero somewhere taken for zero at the truth",
            "Ruling rates out does no lasting harm so long as they are false. Is 12% among the "
            "rates that this analyst allows?",
        ),
    },
)
