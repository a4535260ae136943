"""What the exercises of sheet 7 have in common."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from helpers.checks.exercise import Probe
from helpers.inference import Beta

Pair = tuple[float, float]
Numbers = Sequence[float]

ALL_TRIALS = "β gains N, not N − k"
ONLY_STAYERS = "The second parameter has gained every trial. It should collect only the failures."
SWAPPED = "successes and failures swapped"
SWAPPED_ROLES = "The counts have gone to the wrong parameters. Which outcome does α collect?"
PRIOR_RESET = "prior reset at each step"
PEEKING = "updated before scoring"
PREDICT_FIRST = (
    "Each observation is being predicted by a belief that has already seen it, which flatters "
    "the score. Predict first, then update."
)


def prior_and_outcomes(rng: np.random.Generator) -> Probe:
    return rng.uniform(0.5, 5), rng.uniform(0.5, 20), rng.integers(2, size=12).tolist()


def path_means(alpha: float, beta: float, outcomes: Numbers, forgetting: float = 1) -> Any:
    return Beta(alpha, beta).path(outcomes, forgetting).mean()


def counts_so_far(outcomes: Numbers) -> Any:
    return np.arange(1, len(outcomes) + 1)
