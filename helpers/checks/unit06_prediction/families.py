"""Forecasts of measurements, counts and categories."""

from collections.abc import Sequence
from functools import partial
from math import exp
from typing import Any

import numpy as np

from helpers.checks import FunctionExercise, Mistake
from helpers.checks.exercise import Probe
from helpers.checks.unit06_prediction.names import NO_DOUBT, NO_NOISE, PLUG_IN
from helpers.checks.variants import one_replaced
from helpers.inference import Dirichlet, Gamma, Normal


def _doubt(prior_sd: float, noise_sd: float, values: Sequence[float]) -> float:
    return Normal(0, sigma=prior_sd).update(values, noise_sd=noise_sd).var()


next_value_variance = FunctionExercise(
    name="next_value_variance",
    title="6. The next measurement",
    reference=lambda prior_sd, noise_sd, values: _doubt(prior_sd, noise_sd, values) + noise_sd**2,
    probes=[(3, 2, [1, 2, 3, 4]), (0.5, 4, [9.5, 3]), (10, 0.3, [2.2, 2.9, 2.4]), (2, 5, [])],
    random_probe=lambda rng: (
        *rng.uniform(0.2, 9, size=2),
        rng.normal(size=rng.integers(0, 9)).tolist(),
    ),
    mistakes=[
        Mistake(
            NO_DOUBT,
            lambda prior, noise, values: noise**2,
            "That would be right if the mean were known. How unsure of it are you still?",
        ),
        Mistake(
            NO_NOISE,
            _doubt,
            "That is the posterior variance of the mean. A new measurement will not land exactly "
            "on the mean.",
        ),
        Mistake(
            "sd given for the variance",
            lambda prior, noise, values: (_doubt(prior, noise, values) + noise**2) ** 0.5,
            "That is the predictive's standard deviation. The exercise asks for its variance.",
        ),
        Mistake(
            "standard deviations added",
            lambda prior, noise, values: (_doubt(prior, noise, values) ** 0.5 + noise) ** 2,
            "Independent errors partly cancel, so it is their variances that add.",
        ),
        Mistake(
            "data ignored",
            lambda prior, noise, values: prior**2 + noise**2,
            "That is the prior predictive. The measurements have removed some of the doubt.",
        ),
        Mistake(
            "all the values counted as one",
            lambda prior, noise, values: _doubt(prior, noise, [0]) + noise**2,
            "Each measurement adds its own precision. Where does their number come in?",
        ),
        Mistake(
            "noise added as an sd",
            lambda prior, noise, values: _doubt(prior, noise, values) + noise,
            "The doubt is right, but the noise has been added as an sd. Square it.",
        ),
        Mistake(
            "doubt added as an sd",
            lambda prior, noise, values: _doubt(prior, noise, values) ** 0.5 + noise**2,
            "The noise is right, but the doubt has been added as an sd. Both should be variances.",
        ),
        Mistake(
            "sum of the sds",
            lambda prior, noise, values: _doubt(prior, noise, values) ** 0.5 + noise,
            "That is a sum of sds. The question asks for a variance, and it is variances that add.",
        ),
        Mistake(
            "precision added for the doubt",
            lambda prior, noise, values: 1 / _doubt(prior, noise, values) + noise**2,
            "Your forecast widens as data arrive. Turn the posterior's precision back into a "
            "variance.",
        ),
        Mistake(
            "sds used in the precisions",
            lambda prior, noise, values: _doubt(prior**0.5, noise**0.5, values) + noise**2,
            "A precision is one over a variance, and both arguments are sds.",
        ),
        Mistake(
            "sds used as variances throughout",
            lambda prior, noise, values: _doubt(prior**0.5, noise**0.5, values) + noise,
            "prior_sd and noise_sd are standard deviations. Square them first.",
        ),
        Mistake(
            "prior's sd not squared",
            lambda prior, noise, values: _doubt(prior**0.5, noise, values) + noise**2,
            "The prior's precision is one over the square of prior_sd.",
        ),
        Mistake(
            "prior ignored",
            lambda prior, noise, values: noise**2 * (1 + 1 / len(values)),
            "Your doubt is that of the average alone. The prior adds some precision too.",
        ),
        Mistake(
            "noise averaged away",
            lambda prior, noise, values: _doubt(prior, noise, values) + noise**2 / len(values),
            "The next measurement is a single one, and brings its noise in full.",
        ),
        Mistake(
            "next value counted as seen",
            lambda prior, noise, values: _doubt(prior, noise, [*values, 0]) + noise**2,
            "Your precision counts one measurement too many. The next has not been made yet.",
        ),
        Mistake(
            "values summed, not counted",
            lambda prior, noise, values: 1 / (prior**-2 + sum(values) / noise**2) + noise**2,
            "The precision depends on how many values there are, and not on what they are.",
        ),
    ],
)


def _counts(shape: float, rate: float, exposure: float) -> tuple[float, float, Any]:
    forecast = Gamma(shape, rate=rate).predictive(exposure)
    return forecast.mean(), forecast.var(), forecast.pmf(0)


_variance_as, _zero_as = partial(one_replaced, _counts, 1), partial(one_replaced, _counts, 2)

count_forecast = FunctionExercise(
    name="count_forecast",
    title="7. A forecast of counts",
    reference=_counts,
    probes=[(12, 5, 2), (3, 6, 15), (0.5, 2.5, 0.4), (12, 5, 10), (12, 5, 1)],
    random_probe=lambda rng: tuple(rng.uniform(0.3, 12, size=3)),
    mistakes=[
        Mistake(
            "negative binomial's p flipped",
            lambda a, b, t: _counts(a, t, b),
            "Your forecast expects fewer events as the exposure grows. You have swapped p and "
            "1 − p. Which of them should be near 1 when the exposure is tiny?",
        ),
        Mistake(
            PLUG_IN,
            lambda a, b, t: (t * a / b, t * a / b, exp(-t * a / b)),
            "That is a Poisson at the posterior mean. It has the right mean, but no doubt about "
            "the rate.",
        ),
        Mistake(
            NO_DOUBT,
            _variance_as(lambda a, b, t: t * a / b),
            "The variance equals the mean only when the rate is known. Add the doubt.",
        ),
        Mistake(
            NO_NOISE,
            _variance_as(lambda a, b, t: t**2 * a / b**2),
            "Your variance is that of the expected count. The count scatters around that too.",
        ),
        Mistake(
            "exposure not squared",
            _variance_as(lambda a, b, t: t * a / b + t * a / b**2),
            "Your variance treats the years as independent, but they share one unknown rate. What "
            "does multiplying r by the exposure do to its variance?",
        ),
        Mistake(
            "chance of zero plugged in",
            _zero_as(lambda a, b, t: exp(-t * a / b)),
            "The mean and the variance are right, but the last number is a Poisson's at one rate. "
            "Average it over the rates.",
        ),
        Mistake(
            "Gamma rate used as a scale",
            lambda a, b, t: _counts(a, 1 / b, t),
            "The Gamma's second parameter is a rate, like years of observation: a larger one "
            "should mean fewer events a year.",
        ),
        Mistake(
            "exposure ignored",
            lambda a, b, t: _counts(a, b, 1),
            "That is the forecast for a single year.",
        ),
        Mistake(
            "sd given for the variance",
            _variance_as(lambda *given: _counts(*given)[1] ** 0.5),
            "The second number is the standard deviation. The exercise asks for the variance.",
        ),
        Mistake(
            "exposure left out of the doubt",
            _variance_as(lambda a, b, t: t * a / b + a / b**2),
            "Your doubt is the variance of r. The expected count is r times the exposure.",
        ),
        Mistake(
            "noise multiplied by the exposure twice",
            _variance_as(lambda a, b, t: t**2 * (a / b + a / b**2)),
            "Only the doubt grows as the square of the exposure. Each year brings its own noise.",
        ),
        Mistake(
            "exposure left out of the mean",
            one_replaced(_counts, 0, lambda a, b, t: a / b),
            "The first number is the mean for one year.",
        ),
        Mistake(
            "q flipped in the chance of zero",
            _zero_as(lambda a, b, t: (t / (b + t)) ** a),
            "In yours, a longer wait makes no events more likely. You have 1 − q in place of q.",
        ),
        Mistake(
            "power left out of the chance of zero",
            _zero_as(lambda a, b, t: b / (b + t)),
            "The last number is q itself. The shape has a part to play.",
        ),
        Mistake(
            "chance of zero for one year",
            _zero_as(lambda a, b, t: (b / (b + 1)) ** a),
            "The last number does not fall as the exposure grows.",
        ),
        Mistake(
            "quiet years treated as independent",
            _zero_as(lambda a, b, t: (b / (b + 1)) ** (a * t)),
            "One quiet year is evidence of a low rate, and makes the next more likely to be quiet.",
        ),
        Mistake(
            "chance of some events",
            _zero_as(lambda *given: 1 - _counts(*given)[2]),
            "The last number is the chance of at least one event.",
        ),
        Mistake(
            "future exposure added to the rate",
            lambda a, b, t: _counts(a, b + t, t),
            "The future years have not been watched yet, so they do not update the belief.",
        ),
    ],
    atol=1e-9,
)


def _smoothed(draws: Sequence[int], categories: int, added: float, total: float) -> Any:
    """Each count plus `added`, over the number of draws plus `total`."""
    return [(list(draws).count(i) + added) / (len(draws) + total) for i in range(categories)]


def _category_probe(rng: np.random.Generator) -> Probe:
    categories = int(rng.integers(2, 9))
    draws = rng.integers(0, categories, size=rng.integers(1, 12))
    return draws.tolist(), categories, rng.uniform(0.1, 4)


def _next_category(draws: Sequence[int], categories: int, alpha: float) -> Any:
    return Dirichlet([alpha] * categories).update(categories=draws).mean()


next_category_chances = FunctionExercise(
    name="next_category_chances",
    title="8. Categories not yet seen",
    reference=_next_category,
    probes=[([0, 3, 3], 6, 1), ([2, 0, 2, 2, 1], 5, 0.5), ([1, 1], 3, 2.5), ([3, 0, 0], 4, 3)],
    random_probe=_category_probe,
    mistakes=[
        Mistake(
            "smoothing denominator off by one",
            lambda draws, k, a: _smoothed(draws, k, a, k * a + 1),
            "Your probabilities sum to less than 1. The denominator should be the sum of the "
            "numerators, and no more.",
        ),
        Mistake(
            "smoothing denominator gains α only once",
            lambda draws, k, a: _smoothed(draws, k, a, a),
            "Your probabilities sum to more than 1. How many categories have gained α?",
        ),
        Mistake(
            "smoothing denominator ignores α",
            lambda draws, k, a: _smoothed(draws, k, a, k),
            "Your probabilities sum to 1 only if α is 1. How much has each category gained?",
        ),
        Mistake(
            "smoothing denominator counts only the seen",
            lambda draws, k, a: _smoothed(draws, k, a, len(set(draws)) * a),
            "The unseen categories have gained α too, and belong in the total.",
        ),
        Mistake(
            "last categories missing",
            lambda draws, k, a: _next_category(draws, max(draws) + 1, a),
            "Your list stops at the highest category seen. Those above it are possible too.",
        ),
        Mistake(
            PLUG_IN,
            lambda draws, k, a: _smoothed(draws, k, a - 1, k * (a - 1)),
            "That is the formula for the posterior's mode. The chance of the next draw is a mean.",
        ),
        Mistake(
            "prior ignored",
            lambda draws, k, a: _smoothed(draws, k, 0, 0),
            "Those are the observed shares, which call an unseen category impossible.",
        ),
        Mistake(
            "list cut short",
            lambda draws, k, a: _smoothed(draws, max(draws) + 1, a, k * a),
            "Your numbers are right, but they stop at the highest category seen. How long should "
            "the list of counts be?",
        ),
        Mistake(
            "α taken as 1",
            lambda draws, k, a: _smoothed(draws, k, 1, k),
            "That adds 1 to each count, whatever alpha is.",
        ),
        Mistake(
            "α shared among the categories",
            lambda draws, k, a: _smoothed(draws, k, a / k, a),
            "Every category has the whole of alpha as its parameter.",
        ),
        Mistake(
            "divided by the real draws only",
            lambda draws, k, a: _smoothed(draws, k, a, 0),
            "Your probabilities sum to more than 1. The imaginary draws belong in the total.",
        ),
        Mistake(
            "α added to the total only",
            lambda draws, k, a: _smoothed(draws, k, 0, k * a),
            "Your probabilities sum to less than 1. Each count gains its own imaginary draws.",
        ),
        Mistake(
            "parameters given for probabilities",
            lambda draws, k, a: _smoothed(draws, k, a, 1 - len(draws)),
            "Those are the posterior's parameters. Probabilities sum to 1.",
        ),
        Mistake(
            "repeats counted once",
            lambda draws, k, a: _next_category(sorted(set(draws)), k, a),
            "A category drawn twice has gained only 1. `counts[draws] += 1` does that; "
            "np.bincount does not.",
        ),
        Mistake(
            "categories counted from 1",
            lambda *given: np.roll(_next_category(*given), -1),
            "Each probability is one place too early. The categories already count from 0.",
        ),
        Mistake(
            "data ignored",
            lambda draws, k, a: [1 / k] * k,
            "That is the prediction before any draw.",
        ),
    ],
)
