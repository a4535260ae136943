"""Sheet 5's exercises on pairs that are not conjugate."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy

from helpers.checks import Choice, FunctionExercise, Mistake, Option
from helpers.checks.exercise import Probe

not_conjugate = Choice(
    name="not_conjugate",
    title="10(a). Which pair is not conjugate?",
    right="c",
    wrong={
        "a": Option(
            "judged by the data's name",
            "These are not counts, but what matters is the likelihood as a function of r. "
            "Multiply a few of the densities together, and compare with a Gamma's kernel.",
        ),
        "b": Option(
            "stopping rule thought to matter",
            "Stopping at the third head changes how many orders are possible, which is a factor "
            "with no θ in it. What is left?",
        ),
        "d": Option(
            "equal noise thought necessary",
            "Each measurement still adds a quadratic in μ to the log posterior, whatever its own "
            "precision. What is a sum of quadratics?",
        ),
    },
)

_THETA = (np.arange(2000) + 0.5) / 2000


def _gone(months: int) -> Any:
    return 1 - (1 - _THETA) ** months


def _undated(
    alpha: float,
    beta: float,
    gone: int,
    customers: int,
    months: int,
    *,
    chances: Callable[[int], tuple[Any, Any]] = lambda m: (_gone(m), (1 - _THETA) ** m),
    summary: Callable[[Any, int], Any] = lambda masses, m: masses @ _THETA,
) -> Any:
    """A summary of the grid's masses. `chances` gives those of having gone and of remaining."""
    leaving, remaining = chances(months)
    logs = scipy.special.xlogy(gone, leaving) + scipy.special.xlogy(customers - gone, remaining)
    logs += (alpha - 1) * np.log(_THETA) + (beta - 1) * np.log1p(-_THETA)
    return summary(scipy.special.softmax(logs), months)


def _binomial_at(chance: Callable[[int], Any]) -> Callable[..., Any]:
    return partial(_undated, chances=lambda m: (chance(m), 1 - chance(m)))


def _undated_probe(rng: np.random.Generator) -> Probe:
    customers = int(rng.integers(10, 60))
    gone, months = int(rng.integers(2, customers // 2)), int(rng.integers(2, 7))
    return rng.uniform(1, 4), rng.uniform(2, 30), gone, customers, months


undated_churn_mean = FunctionExercise(
    name="undated_churn_mean",
    title="10(b). When the dates are lost",
    reference=lambda alpha, beta, gone, customers, months: _undated(
        alpha, beta, gone, customers, months
    ),
    probes=[(2, 38, 20, 50, 6), (1.5, 4, 9, 12, 3), (3, 9, 7, 30, 2), (2, 38, 5, 50, 1)],
    random_probe=_undated_probe,
    mistakes=[
        Mistake(
            "months ignored",
            lambda a, b, k, n, m: (a + k) / (a + b + n),
            "That is the update for one month. These customers had several chances to leave.",
        ),
        Mistake(
            "one month's answer divided by the months",
            lambda a, b, k, n, m: (a + k) / (a + b + n) / m,
            "The prior is already about one month. Put the months into the likelihood instead.",
        ),
        Mistake(
            "one month's answer converted to a monthly rate",
            lambda a, b, k, n, m: 1 - (1 - (a + k) / (a + b + n)) ** (1 / m),
            "That puts the prior on the chance of leaving in the whole period, but it is about one "
            "month. Make the conversion inside the likelihood, for each rate on a grid.",
        ),
        Mistake(
            "leavers taken to go in the last month",
            lambda a, b, k, n, m: (a + k) / (a + b + m * n),
            "That Beta supposes that every leaver stayed until the last month. Nobody knows when "
            "they went.",
        ),
        Mistake(
            "leavers taken to go in the first month",
            lambda a, b, k, n, m: (a + k) / (a + b + k + m * (n - k)),
            "That supposes that every leaver went in the first month. What is the chance of going "
            "in any of them?",
        ),
        Mistake(
            "monthly chances added",
            _binomial_at(lambda m: np.minimum(m * _THETA, 1)),
            "months × θ can exceed 1: it lets a customer leave twice. Start from the chance of "
            "remaining.",
        ),
        Mistake(
            "leaving in every month",
            _binomial_at(lambda m: _THETA**m),
            "θ to that power is the chance of leaving in every month. Which event needs every "
            "month to go one way?",
        ),
        Mistake(
            "gone and remaining swapped",
            _binomial_at(lambda m: 1 - _gone(m)),
            "A power of 1 − θ is the chance of still being there. Who has the other chance?",
        ),
        Mistake(
            "one month for those who remain",
            partial(_undated, chances=lambda m: (_gone(m), 1 - _THETA)),
            "A customer who is still there has stayed through every month.",
        ),
        Mistake(
            "remaining customers left out",
            lambda a, b, k, n, m: _undated(a, b, k, k, m),
            "Those who are still there are the evidence that churn is low.",
        ),
        Mistake(
            "all customers counted as remaining",
            lambda a, b, k, n, m: _undated(a, b, k, n + k, m),
            "Those who have gone are in both factors of your likelihood.",
        ),
        Mistake(
            "prior ignored",
            lambda a, b, k, n, m: _undated(1, 1, k, n, m),
            "That is the mean under a flat prior. Multiply by the prior's density.",
        ),
        Mistake(
            "parameters used as exponents",
            lambda a, b, k, n, m: _undated(a + 1, b + 1, k, n, m),
            "The exponents of a Beta's kernel are 1 less than its parameters.",
        ),
        Mistake(
            "mode given for the mean",
            partial(_undated, summary=lambda masses, m: _THETA[masses.argmax()]),
            "That is the tallest cell. The mean weighs every rate by its mass.",
        ),
        Mistake(
            "mean for the whole period",
            partial(_undated, summary=lambda masses, m: masses @ _gone(m)),
            "That is the chance of leaving at some time in the period. θ is for one month.",
        ),
    ],
    rtol=1e-3,
)
