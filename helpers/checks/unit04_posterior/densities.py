"""Exercises on the posterior curve: its moments, areas, heights and evidence."""

from math import comb
from typing import Any

import numpy as np
import scipy

from helpers.checks import FunctionExercise, Mistake, ValueExercise
from helpers.checks.unit04_posterior.shared import (
    ALL_TRIALS,
    DENSITY_FOR_PROBABILITY,
    HEIGHT_IS_NOT_AREA,
    ONLY_FAILURES,
    Pair,
    prior_and_data,
    updated,
)
from helpers.inference import Beta

_NO_UPDATE = "That comes from the prior alone. Update it with the data first."
_GYM = Beta(7, 48)

gym_mean_and_sd = ValueExercise(
    name="gym_mean_and_sd",
    title="1. By hand",
    reference=lambda: (_GYM.mean(), _GYM.std()),
    mistakes=[
        Mistake(
            "variance given for the sd",
            lambda: (_GYM.mean(), _GYM.var()),
            "The second number is the variance, which is in squared units. One step remains.",
        ),
        Mistake(
            "mode given for the mean",
            lambda: (_GYM.mode(), _GYM.std()),
            "The first number is the MAP. The mean takes nothing away from the parameters.",
        ),
        Mistake("data ignored", lambda: (Beta(3, 27).mean(), Beta(3, 27).std()), _NO_UPDATE),
        Mistake(ALL_TRIALS, lambda: (Beta(7, 52).mean(), Beta(7, 52).std()), ONLY_FAILURES),
        Mistake(
            "strength without its + 1",
            lambda: (_GYM.mean(), _GYM.std() * (56 / 55) ** 0.5),
            "Nearly. A Beta's variance divides by a little more than its strength.",
        ),
        Mistake(
            "real members only",
            lambda: (_GYM.mean(), _GYM.std() * (56 / 25) ** 0.5),
            "Your variance divides by N, as a standard error does. The prior narrows the "
            "posterior too: use the posterior's strength.",
        ),
    ],
    rtol=8e-4,
    atol=1e-6,
)

chance_at_most = FunctionExercise(
    name="chance_at_most",
    title="2. A probability from the posterior",
    reference=lambda alpha, beta, successes, trials, limit: updated(
        alpha, beta, successes, trials
    ).cdf(limit),
    probes=[
        (2, 38, 5, 50, 0.1),
        (0.5, 9.5, 0, 20, 0.02),
        (7, 3, 11, 12, 0.75),
        (3, 5, 2, 9, 0.4),
    ],
    random_probe=lambda rng: (*prior_and_data(rng), rng.uniform(0.05, 0.4)),
    mistakes=[
        Mistake(
            DENSITY_FOR_PROBABILITY,
            lambda a, b, k, n, x: updated(a, b, k, n).pdf(x),
            HEIGHT_IS_NOT_AREA,
        ),
        Mistake(
            "wrong tail",
            lambda a, b, k, n, x: updated(a, b, k, n).sf(x),
            "That is the chance that the rate exceeds the limit. Yours should grow with the limit.",
        ),
        Mistake(
            "quantile given for a probability",
            lambda a, b, k, n, x: updated(a, b, k, n).ppf(x),
            "ppf turns a probability into a rate. You have a rate and want a probability.",
        ),
        Mistake("data ignored", lambda a, b, k, n, x: Beta(a, b).cdf(x), _NO_UPDATE),
        Mistake(ALL_TRIALS, lambda a, b, k, n, x: updated(a, b + k, k, n).cdf(x), ONLY_FAILURES),
        Mistake(
            "exponents read as parameters",
            lambda a, b, k, n, x: scipy.special.betainc(a + k - 1, b + n - k - 1, x),
            "Both of your parameters are 1 too small. SciPy wants a Beta's parameters, not the "
            "exponents of its kernel.",
        ),
    ],
)


def _product(theta: Any, prior: Any, successes: int, trials: int) -> Any:
    """Likelihood × prior, scaled to a peak of 1."""
    logs = scipy.special.xlogy(successes, theta) + scipy.special.xlog1py(trials - successes, -theta)
    product = prior * np.exp(logs - logs.max())
    return product / product.max()


def _grid_mass(theta: Any, prior: Any, successes: int, trials: int) -> Any:
    product = _product(theta, prior, successes, trials)
    return product / product.sum()


def _grid_density(theta: Any, prior: Any, successes: int, trials: int) -> Any:
    return _grid_mass(theta, prior, successes, trials) / (theta[1] - theta[0])


def _underflowing_density(theta: Any, prior: Any, successes: int, trials: int) -> Any:
    product = prior * theta**successes * (1 - theta) ** (trials - successes)
    return product / product.sum() / (theta[1] - theta[0])


def _tent(low: float, peak: float, high: float, points: int) -> Pair:
    """A grid, and a triangular prior that vanishes at its ends."""
    theta = np.linspace(low, high, points)
    return theta, np.interp(theta, [low, peak, high], [0, 3, 0])


_PERCENTS = np.linspace(0, 1, 101)

grid_density = FunctionExercise(
    name="grid_density",
    title="3. A density from a grid",
    reference=_grid_density,
    probes=[
        (*_tent(0, 0.05, 0.3, 7), 5, 50),
        (_PERCENTS, Beta(2, 38).pdf(_PERCENTS), 5, 50),
        (*_tent(0.2, 0.7, 0.9, 15), 3, 4),
        (*_tent(0.3, 0.35, 0.5, 81), 1200, 3000),
    ],
    random_probe=lambda rng: (
        *_tent(0, rng.uniform(0.1, 0.5), 0.8, int(rng.integers(9, 60))),
        *prior_and_data(rng)[2:],
    ),
    mistakes=[
        Mistake(
            "grid mass given for a density",
            _grid_mass,
            "Those are the cells' probabilities: they add up to 1, and would shrink on a finer "
            "grid. A density is probability per unit of θ.",
        ),
        Mistake(
            "not normalised",
            lambda theta, prior, k, n: prior * scipy.stats.binom.pmf(k, n, theta),
            "That is likelihood × prior. It has the right shape, but its area is not 1.",
        ),
        Mistake(
            "multiplied by the step",
            lambda theta, *rest: _grid_mass(theta, *rest) * (theta[1] - theta[0]),
            "Probability is density × width. You have the probability and want the density.",
        ),
        Mistake(
            "step taken as 1 / points",
            lambda theta, *rest: _grid_mass(theta, *rest) * len(theta),
            "This grid need not be a set of cells that fill 0 to 1. Read the step from `theta`.",
        ),
        Mistake(
            "prior ignored",
            lambda theta, prior, k, n: _grid_density(theta, np.ones_like(theta), k, n),
            "That is the rescaled likelihood. Where the prior is zero, the posterior must be too.",
        ),
        Mistake(
            "likelihood underflows",
            _underflowing_density,
            "With thousands of trials, θ^k (1 − θ)^(N − k) underflows to zero at every point. Work "
            "with logarithms and subtract the largest, or let SciPy's binom.pmf do the work.",
        ),
    ],
)


def _evidence(alpha: float, beta: float, successes: int, trials: int) -> float:
    return float(np.exp(Beta(alpha, beta).log_evidence(successes=successes, trials=trials)))


count_evidence = FunctionExercise(
    name="count_evidence",
    title="7. Find the bug",
    reference=_evidence,
    probes=[(2, 38, 5, 50), (0.5, 9.5, 3, 20), (7, 3, 10, 12), (3, 5, 0, 9), (1, 1, 4, 30)],
    random_probe=prior_and_data,
    mistakes=[
        Mistake(
            "C(N, k) dropped from a count's evidence",
            lambda a, b, k, n: _evidence(a, b, k, n) / comb(n, k),
            "That is the probability of one particular sequence with k churners. How many "
            "sequences give the same count?",
        ),
        Mistake(
            "prior's normaliser dropped",
            lambda a, b, k, n: _evidence(a, b, k, n) * scipy.special.beta(a, b),
            "You have integrated against the prior's kernel, whose area is not 1. Every constant "
            "matters in the evidence.",
        ),
        Mistake(
            "likelihood at the prior mean",
            lambda a, b, k, n: scipy.stats.binom.pmf(k, n, a / (a + b)),
            "That is the likelihood at one rate. The evidence averages it over all rates.",
        ),
        Mistake(
            "averaged over the posterior",
            lambda a, b, k, n: _evidence(a + k, b + n - k, k, n),
            "That uses the data twice. The evidence is their probability before they were seen.",
        ),
        Mistake(
            "logarithm given",
            lambda *given: np.log(_evidence(*given)),
            "That is the log evidence. The exercise asks for the probability itself.",
        ),
        Mistake(
            ALL_TRIALS,
            lambda a, b, k, n: _evidence(a, b, k, n + k) * comb(n, k) / comb(n + k, k),
            ONLY_FAILURES,
        ),
    ],
    atol=1e-12,
)
