"""What the exercises on groups of yes-or-no trials have in common."""

from typing import Any

import numpy as np
import scipy

from helpers.checks.exercise import Probe


def log_sequences(alpha: Any, beta: Any, successes: Any, trials: Any) -> Any:
    """The log evidence of each sequence of outcomes, for whole arrays of priors at once."""
    log_beta = scipy.special.betaln
    return log_beta(alpha + successes, beta + trials - successes) - log_beta(alpha, beta)


def log_ways(k: Any, n: Any) -> Any:
    """The log of the binomial coefficient."""
    return -np.log1p(n) - scipy.special.betaln(k + 1, n - k + 1)


def unequal_groups(rng: np.random.Generator) -> Probe:
    """The successes and the trials of a few groups."""
    trials = rng.integers(4, 60, size=rng.integers(2, 6))
    return rng.binomial(trials, rng.beta(2, 6, len(trials))), trials
