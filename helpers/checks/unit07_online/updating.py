"""Exercises 1 to 7: updating one observation at a time."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy

from helpers.checks import Choice, FunctionExercise, Mistake, Option, ValueExercise
from helpers.checks.exercise import Probe
from helpers.checks.unit07_online.shared import (
    ALL_TRIALS,
    ONLY_STAYERS,
    PEEKING,
    PREDICT_FIRST,
    Numbers,
    Pair,
    counts_so_far,
    path_means,
    prior_and_outcomes,
)
from helpers.inference import Beta, Normal

_COUNTED_AGAIN = "old data counted again"
_PRIOR_RESET = "prior reset at each step"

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
            _PRIOR_RESET,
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
    ],
)


stream_means = FunctionExercise(
    name="stream_means",
    title="2. One customer at a time",
    reference=lambda alpha, beta, outcomes: path_means(alpha, beta, outcomes),
    probes=[(2, 38, [0, 1, 0, 0, 1]), (0.5, 9.5, [1, 1, 0]), (7, 3, [0, 0, 0, 1]), (3, 5, [1])],
    random_probe=prior_and_outcomes,
    mistakes=[
        Mistake(
            _PRIOR_RESET,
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
            _PRIOR_RESET,
            lambda a, b, ks, ns: _added(a, b, _news(ks), _news(ns)),
            "You have made two repairs that undo each other: only the new customers are added, "
            "and they are added to the original prior. Where have the earlier ones gone?",
        ),
        Mistake(
            "old stayers counted again",
            lambda a, b, ks, ns: _added(a, b, ks, np.cumsum(ns)),
            "The churners are right, but the number of customers is a running total as well.",
        ),
        Mistake(ALL_TRIALS, lambda a, b, ks, ns: _added(a, b, ks, np.add(ns, ks)), ONLY_STAYERS),
        Mistake(
            "only the last posterior returned",
            lambda a, b, ks, ns: _added(a, b, ks, ns)[-1],
            "That is right for the last reading. Return a list with a pair for every reading.",
        ),
    ],
)


def _merge(
    prior: Pair, first: Pair, second: Pair, *, removed: float = 1, power: float = 2
) -> tuple[float, float]:
    """Weigh the three means by precision, with the prior's counted negatively."""
    means, sds = np.transpose([prior, first, second])
    precisions = np.array([-removed, 1, 1]) / sds**power
    return precisions @ means / precisions.sum(), precisions.sum() ** (-1 / power)


def _prior_left_in_mean(prior: Pair, first: Pair, second: Pair) -> Pair:
    _, sd = _merge(prior, first, second)
    return sd**2 * sum(mean / spread**2 for mean, spread in (first, second)), sd


def _two_laboratories(rng: np.random.Generator) -> Probe:
    prior = Normal(rng.normal(), sigma=rng.uniform(1, 4))
    beliefs = [prior, *(prior.update(rng.normal(3, 2, size), noise_sd=2) for size in (2, 5))]
    return tuple((belief.mu, belief.sigma) for belief in beliefs)


merge_posteriors = FunctionExercise(
    name="merge_posteriors",
    title="4. Two streams, one belief",
    reference=lambda prior, first, second: _merge(prior, first, second),
    probes=[
        ((10, 3), (12, 2), (15, 1.5)),
        ((-2, 0.8), (-1, 0.5), (0.5, 0.4)),
        ((5, 4), (5, 4), (8, 2.5)),
    ],
    random_probe=_two_laboratories,
    mistakes=[
        Mistake(
            "prior counted twice",
            partial(_merge, removed=0),
            "Each posterior contains the prior, so their product contains it twice. If one "
            "laboratory had measured nothing, you should get the other's posterior back.",
        ),
        Mistake(
            "prior counted three times",
            partial(_merge, removed=-1),
            "You have treated the two posteriors as fresh data, but the prior is already in both. "
            "How many copies of it should remain?",
        ),
        Mistake(
            "prior left in the mean",
            _prior_left_in_mean,
            "Your sd is right. The extra copy of the prior is also in the sum of precision × mean.",
        ),
        Mistake(
            "posteriors averaged",
            lambda prior, first, second: np.mean([first, second], axis=0),
            "Two sets of data should leave you surer than either alone, and the more precise one "
            "should count for more. What adds up in a Normal update?",
        ),
        Mistake(
            "sd used as a variance",
            partial(_merge, power=1),
            "The pairs hold standard deviations, and a precision is 1 over a variance.",
        ),
        Mistake(
            "variance returned",
            lambda *given: np.power(_merge(*given), [1, 2]),
            "The mean is right, but the second number should be a standard deviation.",
        ),
    ],
)


def _variances(alpha: float, beta: float, trials: int, successes: Any = None) -> Any:
    """The posterior variance after a count, or after each possible one."""
    counts = np.arange(trials + 1) if successes is None else successes
    mean = (alpha + counts) / (alpha + beta + trials)
    return mean * (1 - mean) / (alpha + beta + trials + 1)


def _expected_variance(alpha: float, beta: float, trials: int) -> float:
    chances = Beta(alpha, beta).predictive(trials=trials).pmf(np.arange(trials + 1))
    return chances @ _variances(alpha, beta, trials)


expected_variance = FunctionExercise(
    name="expected_variance",
    title="5(b). The variance that she can expect",
    reference=_expected_variance,
    probes=[(2, 38, 50), (0.5, 9.5, 20), (3, 1.5, 6), (1, 4, 1)],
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


def _step_scores(
    mu: float,
    sigma: float,
    values: Numbers,
    noise_sd: float,
    spread: Callable[[Any, float], Any] = np.hypot,
    beliefs: slice = slice(-1),
) -> Any:
    """`beliefs` picks, from the prior and the posteriors, those that make the predictions."""
    path = Normal(mu, sigma=sigma).path(values, noise_sd=noise_sd)
    centres, sds = np.append(mu, path.mu)[beliefs], np.append(sigma, path.sigma)[beliefs]
    return scipy.stats.norm.logpdf(values, centres, spread(sds, noise_sd))


normal_step_scores = FunctionExercise(
    name="normal_step_scores",
    title="7. The evidence, step by step",
    reference=lambda mu, sigma, values, noise_sd: _step_scores(mu, sigma, values, noise_sd),
    probes=[(0, 3, [1, 2, 3, 4], 2), (1000, 300, [1120, 1160, 963], 130), (5, 0.4, [4, 7], 1.5)],
    random_probe=lambda rng: (
        rng.normal(),
        rng.uniform(0.3, 4),
        rng.normal(2, 2, size=6).tolist(),
        rng.uniform(0.5, 3),
    ),
    mistakes=[
        Mistake(PEEKING, partial(_step_scores, beliefs=slice(1, None)), PREDICT_FIRST),
        Mistake(
            "belief never updated",
            partial(_step_scores, beliefs=slice(1)),
            "The prior is making every prediction. The chain rule conditions each value on all "
            "those before it.",
        ),
        Mistake(
            "plug-in given for the predictive",
            partial(_step_scores, spread=lambda sd, noise: noise),
            "Your prediction allows for the noise, but treats the mean as known. A predictive "
            "variance has two parts.",
        ),
        Mistake(
            "noise left out",
            partial(_step_scores, spread=lambda sd, noise: sd),
            "That is the density of the unknown mean. A new value has its own noise on top.",
        ),
        Mistake(
            "standard deviations added",
            partial(_step_scores, spread=np.add),
            "For independent sources of error it is the variances that add.",
        ),
        Mistake(
            "variance passed as an sd",
            partial(_step_scores, spread=lambda sd, noise: sd**2 + noise**2),
            "You have the predictive variance, but SciPy's norm takes a standard deviation.",
        ),
    ],
)
