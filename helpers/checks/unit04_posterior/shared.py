"""What several exercises of sheet 4 have in common."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from helpers.checks.exercise import Mistake, Probe
from helpers.inference import Beta

Pair = tuple[Any, Any]
Update = Callable[[Any, Any, Any, Any], Pair]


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


def right_update(alpha: Any, beta: Any, successes: Any, trials: Any) -> Pair:
    return alpha + successes, beta + trials - successes


def every_trial_a_failure(alpha: Any, beta: Any, successes: Any, trials: Any) -> Pair:
    return alpha + successes, beta + trials


_WRONG_UPDATES: dict[str, tuple[Update, str]] = {
    "data ignored": (
        lambda a, b, k, n: (a, b),
        "That comes from the prior alone. Update it with the data first.",
    ),
    "prior replaced by a flat one": (
        lambda a, b, k, n: (1 + k, 1 + n - k),
        "That is the posterior from Beta(1, 1). Start from the prior that is given.",
    ),
    "counts used as the parameters": (
        lambda a, b, k, n: (k, n - k),
        "Your Beta holds the data alone. The prior's parameters belong in it too.",
    ),
    ALL_TRIALS: (every_trial_a_failure, ONLY_FAILURES),
    "failures left out": (
        lambda a, b, k, n: (a + k, b),
        "Only the first parameter has been updated. Those who stay are evidence too.",
    ),
    "successes and failures swapped": (
        lambda a, b, k, n: (a + n - k, b + k),
        "In yours each success lowers the rate. Which parameter goes with θ, and which with 1 − θ?",
    ),
    "exponents read as parameters": (
        lambda a, b, k, n: (a + k - 1, b + n - k - 1),
        "Both of your parameters are 1 too small. They are the exponents of the kernel.",
    ),
    "1 added to each parameter": (
        lambda a, b, k, n: (a + k + 1, b + n - k + 1),
        "Both of your parameters are 1 too large. With no data you should get the prior back.",
    ),
}


def wrong_updates(answer: Callable[..., Any]) -> list[Mistake]:
    """Each way to get the posterior wrong, for an `answer` that takes the keyword `update`."""
    return [
        Mistake(name, partial(answer, update=update), message)
        for name, (update, message) in _WRONG_UPDATES.items()
    ]
