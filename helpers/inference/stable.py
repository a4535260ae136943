"""Log densities rearranged so that they keep their digits at large counts.

As written in the lectures, each is a small difference of terms of size N log N, and at N = 1e12
only two digits survive. Here Stirling's formula cancels those terms on paper first. What is
left is a deviance, which is small near the peak, and remainders of size log N.
"""

from typing import Any

import numpy as np
from scipy import special

LOG_2PI = float(np.log(2 * np.pi))


def _remainder(a: Any) -> Any:
    """log Γ(a) − (a log a − a)."""
    log_a, r = np.log(a), 1 / np.maximum(a, 30.0)
    r2 = r * r
    series = (LOG_2PI - log_a) / 2 + r * (1 / 12 - r2 * (1 / 360 - r2 * (1 / 1260 - r2 / 1680)))
    return np.where(a < 30, special.gammaln(a) - a * (log_a - 1), series)


def _deviance(k: Any, mean: Any) -> Any:
    """k log(k / mean) + mean − k."""
    return special.rel_entr(k, mean) + (mean - k)


def log_rising(a: Any, step: Any) -> Any:
    """log Γ(a + step) − log Γ(a)."""
    leading = a * np.log1p(step / a) + step * (np.log(a + step) - 1)
    return leading + _remainder(a + step) - _remainder(a)


def log_gamma(a: Any, x: Any) -> Any:
    """log of x^a e^−x / Γ(a), which is the Gamma(a, rate 1) density times x."""
    return -_deviance(a, x) - _remainder(a)


def log_poisson(k: Any, mean: Any) -> Any:
    """log of mean^k e^−mean / k!."""
    some = np.maximum(k, 1.0)
    return np.where(k > 0, log_gamma(some, mean) - np.log(some), -mean)


def log_multinomial(counts: Any, theta: Any) -> Any:
    """log of N! ∏ θ^k / k!, with the categories on the last axis."""
    total = counts.sum(axis=-1)
    return log_poisson(counts, total[..., None] * theta).sum(axis=-1) - log_poisson(total, total)


def log_dirichlet(alpha: Any, theta: Any) -> Any:
    """log of ∏ θ^α / B(α), which is the Dirichlet density times ∏ θ."""
    total = alpha.sum(axis=-1)
    return log_gamma(alpha, total[..., None] * theta).sum(axis=-1) + _remainder(total)


def dirichlet_ratio(alpha: Any, counts: Any) -> tuple[Any, Any]:
    """Give the posterior mean θ, and log prior(θ) − log posterior(θ) there.

    By Bayes' rule, evidence = likelihood × prior / posterior at every θ. At the posterior mean
    none of the three is needlessly extreme.
    """
    posterior = alpha + counts
    theta = posterior / posterior.sum(axis=-1, keepdims=True)
    return theta, log_dirichlet(alpha, theta) - log_dirichlet(posterior, theta)


def gamma_ratio(a: Any, b: Any, count: Any, exposure: Any) -> tuple[Any, Any]:
    """Give the posterior mean rate r, and log prior(r) − log posterior(r) there."""
    r = (a + count) / (b + exposure)
    return r, log_gamma(a, b * r) + _remainder(a + count)


def pair(first: Any, second: Any) -> Any:
    """Put two categories on a last axis: a Beta is a Dirichlet with two of them."""
    return np.stack(np.broadcast_arrays(first, second), axis=-1).astype(float, copy=False)


def centre(values: Any) -> float:
    """Give an origin for summing values: the one nearest 0.

    Measured from there, values with a large common offset lose none of their digits to it,
    and no value more than doubles in size.
    """
    return float(values[np.argmin(np.abs(values))]) if len(values) else 0.0


def blend(first: Any, first_weight: Any, second: Any, second_weight: Any) -> Any:
    """A weighted average, as a step from the heavier value, which rounding then cannot swamp."""
    step = (second - first) / (first_weight + second_weight)
    from_first, from_second = first + second_weight * step, second - first_weight * step
    return np.where(first_weight > second_weight, from_first, from_second)
