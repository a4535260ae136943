"""SciPy's tail probabilities, steered around the regions where they lose their digits."""

from typing import Any

import numpy as np
from scipy import special


def _off_whole(a: Any, b: Any) -> Any:
    # For whole a and b, SciPy sums powers of a rounded 1 − x, which costs as many digits as
    # the larger has. The next float up gives the same answer by a sound method.
    return a * (1 + (a + b > 1e4) * 2.0**-52)


def beta_cdf(a: Any, b: Any, x: Any) -> Any:
    """P(θ ≤ x) under Beta(a, b)."""
    return special.betainc(_off_whole(a, b), b, x)


def beta_sf(a: Any, b: Any, x: Any) -> Any:
    """P(θ > x) under Beta(a, b)."""
    return special.betaincc(_off_whole(a, b), b, x)


def _gamma_tail(of_gamma: Any, of_beta: Any, a: Any, x: Any) -> Any:
    # SciPy cuts its series short more than 4.5 sd below the mean of a large shape: it is out by
    # 4% at a = 1e7. But b × Beta(a, b) tends to Gamma(a), and that tail is sound.
    tail, doubtful = of_gamma(a, x), (a > 1e5) & (x < a - 4 * a**0.5)
    if not np.any(doubtful):
        return tail
    b = 2.0**133  # a power of two divides exactly
    return np.where(doubtful, of_beta(a, b, np.where(doubtful, x / b, 0)), tail)


def gamma_cdf(a: Any, x: Any) -> Any:
    """P(r ≤ x) under Gamma(a, rate 1)."""
    return _gamma_tail(special.gammainc, special.betainc, a, x)


def gamma_sf(a: Any, x: Any) -> Any:
    """P(r > x) under Gamma(a, rate 1)."""
    return _gamma_tail(special.gammaincc, special.betaincc, a, x)


def student_cdf(df: Any, scale: Any, x: Any) -> Any:
    """P(X ≤ x) under Student's t centred on 0."""
    # SciPy squares x, which overflows where a vague prior still has much of its mass.
    # That far out, the tail is a pure power law.
    far = 1e100
    near, excess = special.stdtr(df, x / scale), np.log(np.abs(x)) - np.log(far * scale)
    if np.all(excess <= 0):
        return near
    tail = special.stdtr(df, -far) * np.exp(-df * excess)
    return np.where(excess <= 0, near, np.where(x < 0, tail, 1 - tail))
