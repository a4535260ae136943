"""Root finding for quantiles and highest-density intervals, on many problems at once."""

from collections.abc import Callable
from typing import Any

import numpy as np


def least_integer(reached: Callable[[Any], Any], low: Any, high: Any) -> Any:
    """Bisect for the least integer above `low` at which `reached` holds. It holds at `high`."""
    while np.any(unsettled := low + 1 < high):
        middle = (low >> 1) + (high >> 1) + (low & high & 1)  # low + high could overflow
        enough = reached(np.where(unsettled, middle, high))
        low, high = np.where(enough, low, middle), np.where(unsettled & enough, middle, high)
    return high


def least_float(reached: Callable[[Any], Any], low: float, high: float, length: int) -> Any:
    """Bisect for the least float at which `reached` holds, for `length` problems.

    Floats sort as their bit patterns do, so 64 halvings find any one of them, at any scale.
    """

    def rank(x: float) -> Any:
        return np.full(length, np.abs(np.float64(x)).view(np.int64) * int(np.sign(x)))

    def value(rank: Any) -> Any:
        return np.sign(rank) * np.abs(rank).view(np.float64)

    x = value(least_integer(lambda middle: reached(value(middle)), rank(low), rank(high)))
    return np.where(x == np.finfo(float).min, -np.inf, x)  # the answer is past every float


def crossing(rising: Callable[..., Any], reach: float, *args: Any) -> Any:
    """Find where a function rises through 0 within ±reach, or give ±inf if it does not."""
    from scipy.optimize import brentq, elementwise

    before, after = rising(-reach, *args) >= 0, rising(reach, *args) <= 0
    if np.ndim(before):
        found = elementwise.find_root(
            rising, (-reach, reach), args=args, tolerances={"xatol": 1e-10}
        )
        root = found.x
    else:  # many times as fast, for the one root that a slider needs
        root = 0.0 if before or after else brentq(rising, -reach, reach, args, 1e-10, maxiter=500)
    return np.where(before, -np.inf, np.where(after, np.inf, root))
