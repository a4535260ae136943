"""Exercises 4 and 7: updating a Normal belief."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy

from helpers.checks import FunctionExercise, Mistake
from helpers.checks.exercise import Probe
from helpers.checks.unit07_online.shared import (
    PEEKING,
    PREDICT_FIRST,
    PRIOR_RESET,
    Numbers,
    Pair,
)
from helpers.inference import Normal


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
        Mistake(
            "precision returned",
            lambda *given: np.power(_merge(*given), [1, -2]),
            "The mean is right, but the second number is a precision. Turn it into an sd.",
        ),
        Mistake(
            "prior removed twice",
            partial(_merge, removed=2),
            "You have taken the prior out of both posteriors, which leaves only the data. One copy"
            " should remain.",
        ),
        Mistake(
            "prior removed from the sd only",
            lambda *given: (_merge(*given, removed=0)[0], _merge(*given)[1]),
            "Your sd is right, but your mean is that of the plain product, which holds the prior "
            "twice.",
        ),
        Mistake(
            "means not weighted",
            lambda p, one, two: ((one[0] + two[0]) / 2, _merge(p, one, two)[1]),
            "Your sd is right. In the mean, the more precise laboratory should count for more.",
        ),
        Mistake(
            "shifts in the mean added",
            lambda p, one, two: (one[0] + two[0] - p[0], _merge(p, one, two)[1]),
            "Your sd is right. It is not the means that add and subtract, but precision × mean.",
        ),
        Mistake(
            "variances used for precisions",
            partial(_merge, power=-2),
            "It is precisions that add in a Normal update. A wider belief should count for less.",
        ),
        Mistake(
            "precision × mean returned",
            lambda *given: _merge(*given) / np.power(_merge(*given)[1], [2, 0]),
            "Your sd is right, and your first number is precision × mean. One division remains.",
        ),
    ],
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


def _half_updated(
    mu: float, sigma: float, values: Numbers, noise_sd: float, *, kept: tuple[bool, bool]
) -> Any:
    """`kept` says whether the new mean, and the new sd, are carried into the next update."""
    scores, now, carried = [], (mu, sigma), (mu, sigma)
    for value in values:
        scores.append((value, now[0], np.hypot(now[1], noise_sd)))
        step = carried[1] ** 2 / (carried[1] ** 2 + noise_sd**2)
        after = carried[0] + step * (value - carried[0]), carried[1] * (1 - step) ** 0.5
        carried = (after[0] if kept[0] else mu, after[1] if kept[1] else sigma)
        now = carried if any(kept) else after
    return scipy.stats.norm.logpdf(*np.transpose(scores))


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
        Mistake(
            "sd never updated",
            partial(_half_updated, kept=(True, False)),
            "Your belief moves but never narrows. Each value also adds to its precision.",
        ),
        Mistake(
            "mean never updated",
            partial(_half_updated, kept=(False, True)),
            "Your belief narrows but never moves. Each value also pulls its mean.",
        ),
        Mistake(
            PRIOR_RESET,
            partial(_half_updated, kept=(False, False)),
            "Each prediction knows only the value just before it, because every update starts from"
            " the prior.",
        ),
        Mistake(
            "total returned",
            lambda *given: _step_scores(*given).sum(),
            "That is the log evidence, and it is right. Return the separate scores that add up to "
            "it.",
        ),
        Mistake(
            "running total returned",
            lambda *given: _step_scores(*given).cumsum(),
            "Each entry includes all the scores before it. Return each value's own score.",
        ),
        Mistake(
            "first value not scored",
            lambda *given: _step_scores(*given)[1:],
            "One score is missing. The first value is predicted too, by the prior.",
        ),
    ],
)
