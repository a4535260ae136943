"""Whether groups differ at all, by a Bayes factor."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy

from helpers.checks import FunctionExercise, Mistake
from helpers.checks.unit12_learning_the_prior.shared import log_sequences, log_ways, unequal_groups


def _log_factor(alpha: float, beta: float, successes: Any, trials: Any) -> float:
    same = log_sequences(alpha, beta, successes.sum(), trials.sum())
    return log_sequences(alpha, beta, successes, trials).sum() - same


def _verdict(
    alpha: float,
    beta: float,
    successes: Any,
    trials: Any,
    prior_chance: float,
    log_factor: Callable[..., float] = _log_factor,
    log_odds: Callable[[float], float] = lambda chance: np.log(chance / (1 - chance)),
) -> tuple[float, float]:
    found = log_factor(alpha, beta, successes, trials)
    return found, scipy.special.expit(found + log_odds(prior_chance))


def _log_factor_of_counts(alpha: float, beta: float, successes: Any, trials: Any) -> float:
    extra = log_ways(successes, trials).sum() - log_ways(successes.sum(), trials.sum())
    return _log_factor(alpha, beta, successes, trials) + extra


def _unnormalised_factor(alpha: float, beta: float, successes: Any, trials: Any) -> float:
    spare = (len(trials) - 1) * scipy.special.betaln(alpha, beta)
    return _log_factor(alpha, beta, successes, trials) + spare


def _read_as(probability: Callable[[float, float], float], *given: Any) -> tuple[float, float]:
    """The right log Bayes factor, with what `probability` makes of it and the prior chance."""
    found = _log_factor(*given[:-1])
    return found, probability(found, given[-1])


def _log_ratio_of_fits(alpha: float, beta: float, successes: Any, trials: Any) -> float:
    def best(k: Any, n: Any) -> float:
        return np.sum(scipy.special.xlogy(k, k / n) + scipy.special.xlogy(n - k, 1 - k / n))

    return best(successes, trials) - best(successes.sum(), trials.sum())


differ_or_same = FunctionExercise(
    name="differ_or_same",
    title="11. Do the groups differ?",
    reference=lambda alpha, beta, successes, trials, prior_chance: _verdict(
        alpha, beta, successes, trials, prior_chance
    ),
    probes=[
        (2, 18, np.array([9, 2]), np.array([40, 55]), 0.2),
        (0.5, 3, np.array([3, 0, 5]), np.array([12, 9, 30]), 0.7),
        (4, 2, np.array([7, 15]), np.array([10, 19]), 0.4),
        (1, 3, np.array([610, 540]), np.array([3000, 3100]), 0.1),
    ],
    random_probe=lambda rng: (
        *rng.uniform(0.5, 9, 2),
        *unequal_groups(rng),
        rng.uniform(0.05, 0.95),
    ),
    mistakes=[
        Mistake(
            "evidences of different data compared",
            partial(_verdict, log_factor=_log_factor_of_counts),
            "One evidence is for the separate counts and the other for their total, so their "
            "binomial coefficients differ. Both models must explain the very same data.",
        ),
        Mistake(
            "ratio upside down",
            partial(_verdict, log_factor=lambda *given: -_log_factor(*given)),
            "Yours is high when the groups look alike. The model in which they differ goes on top.",
        ),
        Mistake(
            "rates fitted, not averaged",
            partial(_verdict, log_factor=_log_ratio_of_fits),
            "That compares the two best fits, which the larger model can never lose. An evidence "
            "averages the likelihood over the prior.",
        ),
        Mistake(
            "prior odds left out",
            partial(_verdict, log_odds=lambda chance: 0),
            "The Bayes factor is right, but your probability assumes that the two models started "
            "level.",
        ),
        Mistake(
            "probability used as odds",
            partial(_verdict, log_odds=np.log),
            "The Bayes factor is right, but it multiplies odds. A chance of 1/2 is odds of 1.",
        ),
        Mistake(
            "logarithm not taken",
            lambda *given: (np.exp(_verdict(*given)[0]), _verdict(*given)[1]),
            "That is the Bayes factor itself. The first number should be its natural logarithm.",
        ),
        Mistake(
            "prior's normaliser left out",
            partial(_verdict, log_factor=_unnormalised_factor),
            "B(α, β) does not cancel. One model divides by it for every group, and the other once.",
        ),
        Mistake(
            "β gains N, not N − k",
            partial(_verdict, log_factor=lambda a, b, k, n: _log_factor(a, b, k, n + k)),
            "The second argument of B gains the failures, not all the trials.",
        ),
        Mistake(
            "prior odds upside down",
            partial(_verdict, log_odds=lambda chance: np.log(1 / chance - 1)),
            "The Bayes factor is right, but `prior_chance` belongs to M1, which goes on top.",
        ),
        Mistake(
            "odds given for the probability",
            partial(_read_as, lambda log, chance: np.exp(log) * chance / (1 - chance)),
            "The Bayes factor is right, and the second number is the posterior odds. Convert them.",
        ),
        Mistake(
            "log factor used as the factor",
            partial(_read_as, lambda log, chance: log * chance / (log * chance + 1 - chance)),
            "The first number is right, but it is a logarithm. Undo that before you multiply the "
            "odds.",
        ),
        Mistake(
            "probability of M0",
            lambda *given: (_verdict(*given)[0], 1 - _verdict(*given)[1]),
            "The Bayes factor is right, but the second number belongs to the shared rate.",
        ),
        Mistake(
            "factor multiplies the probability",
            partial(_read_as, lambda log, chance: np.exp(log) * chance),
            "A Bayes factor multiplies odds. Go from probability to odds, and back.",
        ),
    ],
)
