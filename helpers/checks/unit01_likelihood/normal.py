"""Exercises on the Normal model."""

from math import erf, sqrt

import numpy as np
import scipy

from helpers.checks import FunctionExercise, Mistake
from helpers.checks.unit01_likelihood.common import Array

_N_LESS_ONE = "variance MLE with n − 1"
_MLE_DIVIDES_BY_N = (
    "Dividing by N − 1 gives the unbiased estimate of the variance, which is not the one that "
    "maximises the likelihood. Where is the slope in σ zero?"
)
_NOT_AVERAGED = "squares not averaged"
_SQUARES_GROW = "Your spread grows with the number of values. A variance is a mean of squares."
_SAMPLES = [np.array(each) for each in ([1.0, 2, 3, 4], [-2.0, 2], [9.5, 3, 4.5, 12, 7, 3.5])]


def _sample(rng: np.random.Generator) -> Array:
    return rng.normal(rng.uniform(-5, 5), rng.uniform(2, 6), rng.integers(3, 12))


def _moments(values: Array) -> tuple[float, float]:
    mean = sum(values) / len(values)
    return mean, sum((values - mean) ** 2) / len(values)


normal_mle = FunctionExercise(
    name="normal_mle",
    title="6. Fit a Normal",
    reference=_moments,
    probes=[(sample,) for sample in _SAMPLES],
    random_probe=lambda rng: (_sample(rng),),
    mistakes=[
        Mistake(_N_LESS_ONE, lambda x: (x.mean(), x.var(ddof=1)), _MLE_DIVIDES_BY_N),
        Mistake(
            "sd given for the variance",
            lambda x: (x.mean(), x.std()),
            "Your second number is σ, as `stats.norm.fit` would give. The exercise asks for σ².",
        ),
        Mistake(
            "sd with n − 1",
            lambda x: (x.mean(), x.std(ddof=1)),
            f"Your second number is an sd, and the exercise asks for σ². {_MLE_DIVIDES_BY_N}",
        ),
        Mistake(_NOT_AVERAGED, lambda x: (x.mean(), len(x) * x.var()), _SQUARES_GROW),
        Mistake(
            "squares taken about zero",
            lambda x: (x.mean(), np.mean(x**2)),
            "Shifting every value should leave the variance alone. Square the distances from what?",
        ),
        Mistake(
            "pair in the wrong order",
            lambda x: (x.var(), x.mean()),
            "The mean comes first, and the variance second.",
        ),
        Mistake(
            "deviations not squared",
            lambda x: (x.mean(), abs(x - x.mean()).mean()),
            "That is the average distance from the mean. The Normal's NLL charges for its square.",
        ),
        Mistake(
            "mean not squared",
            lambda x: (x.mean(), np.mean(x**2) - x.mean()),
            "The shortcut for a variance takes the square of the mean from the mean of the "
            "squares.",
        ),
        Mistake(
            "summed before squaring",
            lambda x: (x.mean(), 0),
            "Deviations from the mean always add up to zero. Square each one first.",
        ),
    ],
)


def _below(values: Array, limit: float, scale: float) -> float:
    return (1 + erf((limit - values.mean()) / scale / sqrt(2))) / 2


def _fitted_below(values: Array, limit: float) -> float:
    return _below(values, limit, sqrt(_moments(values)[1]))


fitted_normal_cdf = FunctionExercise(
    name="fitted_normal_cdf",
    title="7. Find the bugs",
    reference=_fitted_below,
    probes=list(zip(_SAMPLES, [3.2, 2, 4], strict=True)),
    random_probe=lambda rng: (_sample(rng), rng.uniform(-4, 4)),
    mistakes=[
        Mistake(
            "variance passed as an sd",
            lambda x, limit: _below(x, limit, x.var()),
            "Your variance is now the MLE, but SciPy's scale is in the units of the data, and a "
            "variance is in those units squared.",
        ),
        Mistake(
            _N_LESS_ONE,
            lambda x, limit: _below(x, limit, x.std(ddof=1)),
            f"The units are right now. {_MLE_DIVIDES_BY_N}",
        ),
        Mistake(
            "both faults remain",
            lambda x, limit: _below(x, limit, x.var(ddof=1)),
            "This is still the colleague's answer. Look at how `spread` is computed, and at what "
            "SciPy takes it to be.",
        ),
        Mistake(
            "standard error used as the sd",
            lambda x, limit: _below(x, limit, x.std() / sqrt(len(x))),
            "That is the spread of an average of N deliveries, and the question is about one. "
            "Check where you divide by N, and how often.",
        ),
        Mistake(
            _NOT_AVERAGED, lambda x, limit: _below(x, limit, sqrt(len(x) * x.var())), _SQUARES_GROW
        ),
        Mistake(
            "wrong tail",
            lambda x, limit: 1 - _fitted_below(x, limit),
            "That is the chance of exceeding the limit. A later limit should give a larger answer.",
        ),
        Mistake(
            "root taken before dividing",
            lambda x, limit: _below(x, limit, x.std(ddof=1) / sqrt(len(x) - 1)),
            "The square root belongs around the whole variance, division included. Check the "
            "divisor too.",
        ),
        Mistake(
            "density given for a probability",
            lambda x, limit: scipy.stats.norm.pdf(limit, x.mean(), x.std()),
            "That is the curve's height at the limit. The chance of 'at most' is an area.",
        ),
    ],
)
