"""Exercises on the posterior curve: its moments, areas, heights and evidence."""

from math import comb, factorial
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
    Update,
    prior_and_data,
    right_update,
    updated,
    wrong_updates,
)
from helpers.inference import Beta

_GYM = Beta(7, 48)


def _gym(update: Update) -> Pair:
    posterior = Beta(*update(3, 27, 4, 25))
    return posterior.mean(), posterior.std()


def _gym_by_formula(divisor: float, mean: float = 7 / 55) -> Pair:
    return mean, (mean * (1 - mean) / divisor) ** 0.5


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
        *wrong_updates(_gym),
        Mistake(
            "strength without its + 1",
            lambda: _gym_by_formula(55),
            "Nearly. A Beta's variance divides by a little more than its strength.",
        ),
        Mistake(
            "real members only",
            lambda: _gym_by_formula(25),
            "Your variance divides by N, as a standard error does. The prior narrows the "
            "posterior too: use the posterior's strength.",
        ),
        Mistake(
            "N + 1 for the divisor",
            lambda: _gym_by_formula(26),
            "The strength counts the prior's imaginary members as well as the real ones.",
        ),
        Mistake(
            "prior's strength for the divisor",
            lambda: _gym_by_formula(31),
            "The mean is the posterior's, but the strength in your variance is still the prior's.",
        ),
        Mistake(
            "divisor outside the root",
            lambda: _gym_by_formula(56**2),
            "The square root should cover the whole variance, its divisor included.",
        ),
        Mistake(
            "sd of one member",
            lambda: _gym_by_formula(1),
            "That is the sd of one member's yes or no. The rate is known better as the strength "
            "grows.",
        ),
        Mistake(
            "mode used throughout",
            lambda: _gym_by_formula(56, _GYM.mode()),
            "Both numbers are built on the MAP. The mean takes nothing away from the parameters.",
        ),
        Mistake(
            "MLE and its standard error",
            lambda: _gym_by_formula(25, 4 / 25),
            "That is unit 1's answer, which has no prior in it. Find the posterior first.",
        ),
        Mistake(
            "rate of staying",
            lambda: _gym_by_formula(56, 48 / 55),
            "That is the mean of 1 − θ. Which parameter counts those who leave?",
        ),
    ],
    rtol=8e-4,
    atol=1e-6,
)


def _at_most(a: float, b: float, k: int, n: int, limit: float, *, update: Update) -> Any:
    return scipy.special.betainc(*update(a, b, k, n), limit)


def _bell_at_most(a: float, b: float, k: int, n: int, limit: float) -> Any:
    posterior = updated(a, b, k, n)
    return scipy.special.ndtr((limit - posterior.mean()) / posterior.std())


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
        *wrong_updates(_at_most),
        Mistake(
            "parameters in the wrong order",
            lambda *given: _at_most(*given, update=lambda *data: right_update(*data)[::-1]),
            "That is the posterior of 1 − θ. The parameter that gains the successes comes first.",
        ),
        Mistake(
            "limit passed last",
            lambda a, b, k, n, x: Beta(b + n - k, x).cdf(a + k),
            "Yours is 1, as it would be with a count or a parameter in the rate's place. In "
            "`stats.beta.cdf(x, a, b)` the rate comes first.",
        ),
        Mistake(
            "Normal approximation",
            _bell_at_most,
            "A bell with the same mean and sd is only an approximation. Use the Beta's own cdf.",
        ),
        Mistake(
            "probability of the data",
            lambda a, b, k, n, x: scipy.special.bdtr(k, n, x),
            "That is the chance of so few successes if θ equals the limit. The question is about "
            "θ, given the data.",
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


def _heights_added_to_logs(theta: Any, prior: Any, successes: int, trials: int) -> Any:
    return _grid_density(theta, np.exp(prior - prior.max()), successes, trials)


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
        Mistake(
            "step taken as 1 / gaps",
            lambda theta, *rest: _grid_mass(theta, *rest) * (len(theta) - 1),
            "That is right only for a grid that runs from 0 to 1. Read the step from `theta`.",
        ),
        Mistake(
            "range divided by the points",
            lambda theta, *rest: _grid_mass(theta, *rest) * len(theta) / np.ptp(theta),
            "Your step is a little too small. How many gaps are there between the points?",
        ),
        Mistake(
            "scaled to a peak of 1",
            _product,
            "Your tallest height is 1. It is the area that must be 1.",
        ),
        Mistake(
            "divided by the step alone",
            lambda theta, prior, k, n: (
                prior * scipy.stats.binom.pmf(k, n, theta) / np.diff(theta)[0]
            ),
            "The products are not yet probabilities. Make them add up to 1 before you use the "
            "step.",
        ),
        Mistake(
            "kernel not normalised",
            lambda theta, prior, k, n: prior * theta**k * (1 - theta) ** (n - k),
            "That has the right shape, but its area is not 1.",
        ),
        Mistake(
            "data ignored",
            lambda theta, prior, k, n: _grid_density(theta, prior, 0, 0),
            "That is the prior's density. Multiply by the likelihood first.",
        ),
        Mistake(
            "trials used as the failures",
            lambda theta, prior, k, n: _grid_density(theta, prior, k, n + k),
            "The power of 1 − θ should count only the failures.",
        ),
        Mistake(
            "successes and failures swapped",
            lambda theta, prior, k, n: _grid_density(theta, prior, n - k, n),
            "Your likelihood peaks at the share of failures. Which count is the power of θ?",
        ),
        Mistake(
            "a height added to a log",
            _heights_added_to_logs,
            "You added the prior itself to the log likelihood. Take its logarithm too.",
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
            ALL_TRIALS,
            lambda a, b, k, n: _evidence(a, b, k, n + k) * comb(n, k) / comb(n + k, k),
            ONLY_FAILURES,
        ),
        Mistake(
            "orders of the churners counted",
            lambda a, b, k, n: _evidence(a, b, k, n) * factorial(k),
            "N!/(N − k)! counts each set of churners once for every order in which you could list "
            "them.",
        ),
        Mistake(
            "divided by C(N, k)",
            lambda a, b, k, n: _evidence(a, b, k, n) / comb(n, k) ** 2,
            "A count can happen in many ways, so it is more probable than any one of them.",
        ),
        Mistake(
            "N used for the number of sequences",
            lambda a, b, k, n: _evidence(a, b, k, n) / comb(n, k) * n,
            "There are N sequences with one churner. How many are there with k?",
        ),
        Mistake(
            "sum put for the mean",
            lambda a, b, k, n: _evidence(a, b, k, n) / comb(n, k) * 100_000,
            "The mean was right: it is the sum times a cell's width. Look at the likelihood "
            "instead.",
        ),
        Mistake(
            "cell width left out",
            lambda *given: _evidence(*given) * 100_000,
            "The likelihood is right now, but a sum of heights is an area only once it is "
            "multiplied by a cell's width.",
        ),
        Mistake(
            "prior ignored",
            lambda a, b, k, n: 1 / (n + 1),
            "That is the average under a flat prior, which finds every count equally likely.",
        ),
        Mistake(
            "likelihood at the MLE",
            lambda a, b, k, n: scipy.stats.binom.pmf(k, n, k / n),
            "That is the likelihood at its peak. The evidence averages it over the prior.",
        ),
        Mistake(
            "successes and failures swapped",
            lambda a, b, k, n: _evidence(a, b, n - k, n),
            "That is the probability that k customers stay.",
        ),
    ],
    atol=1e-12,
)
