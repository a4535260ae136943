"""What several exercises of sheet 4 have in common."""

from typing import Any

import numpy as np

from helpers.checks.exercise import Probe
from helpers.inference import Beta

Pair = tuple[Any, Any]


def updated(alpha: float, beta: float, successes: int, trials: int) -> Beta:
    return Beta(alpha, beta).update(successes=successes, trials=trials)


def prior_and_data(rng: np.random.Generator) -> Probe:
    trials = int(rng.integers(5, 60))
    return rng.uniform(0.5, 4), rng.uniform(2, 30), int(rng.integers(1, trials // 2)), trials


def beta_and_mass(rng: np.random.Generator) -> Probe:
    return rng.uniform(0.7, 6), rng.uniform(8, 40), rng.uniform(0.6, 0.98)


DENSITY_FOR_PROBABILITY = "density given for a probability"
HEIGHT_IS_NOT_AREA = (
    "That is the height of the curve at one rate. A height is a density, and can exceed 1. A "
    "probability is the area over a range of rates."
)
ALL_TRIALS = "β gains N, not N − k"
ONLY_FAILURES = "The second parameter has gained every trial. It should gain only the failures."
