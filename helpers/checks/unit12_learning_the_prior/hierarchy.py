"""Averaging over priors, under a hyperprior."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy

from helpers.checks import Choice, FunctionExercise, Mistake, Option
from helpers.checks.unit12_learning_the_prior.shared import log_sequences, log_ways, unequal_groups


def _rates(
    mean: float,
    strengths: Any,
    hyperprior: Any,
    successes: Any,
    trials: Any,
    weigh: Callable[[Any, Any], Any] = lambda logs, prior: logs.sum(axis=1, keepdims=True) + prior,
    plug_in: Callable[[Any, Any], float] | None = None,
    masses: Callable[[Any], Any] = lambda logs: scipy.special.softmax(logs, axis=0),
    less: int = 0,
) -> Any:
    """`weigh` turns log evidences (strength by group) and a log hyperprior into log weights."""
    s = strengths[:, None]
    logs = log_sequences(mean * s, (1 - mean) * s, successes, trials)
    weights = masses(weigh(logs, np.log(hyperprior)[:, None]))
    if plug_in:
        s = plug_in(weights, s)
    return np.sum(weights * (successes + mean * s - less) / (trials + s - 2 * less), axis=0)


def _rates_from_counts(
    combine: Callable[..., Any], mean: float, strengths: Any, hyperprior: Any, k: Any, n: Any
) -> Any:
    """`combine` turns the counts' probabilities and a hyperprior into the weights themselves."""
    return _rates(
        mean,
        strengths,
        hyperprior,
        k,
        n,
        weigh=lambda logs, prior: combine(np.exp(logs + log_ways(k, n)), np.exp(prior[:, 0])),
        masses=lambda weights: weights[:, None],
    )


hierarchical_rates = FunctionExercise(
    name="hierarchical_rates",
    title="9. A hierarchy for branches of any size",
    reference=lambda mean, strengths, hyperprior, successes, trials: _rates(
        mean, strengths, hyperprior, successes, trials
    ),
    probes=[
        (mean, *map(np.array, lists))
        for mean, *lists in [
            (0.1, [5, 30, 200], [0.2, 0.5, 0.3], [5, 2, 9], [20, 45, 80]),
            (0.3, [2, 50], [0.3, 0.7], [0, 7, 4, 3], [6, 12, 30, 5]),
            (0.08, [3, 10, 100, 1000], [0.4, 0.3, 0.2, 0.1], [0, 4], [15, 18]),
            (0.2, [10, 60], [0.6, 0.4], [300, 520, 4], [2000, 1900, 9]),
        ]
    ],
    random_probe=lambda rng: (
        rng.uniform(0.05, 0.5),
        np.sort(rng.uniform(1, 200, 3)),
        rng.dirichlet([3, 3, 3]),
        *unequal_groups(rng),
    ),
    mistakes=[
        Mistake(
            "best strength plugged in",
            partial(_rates, plug_in=lambda weights, s: s.flat[weights.argmax()]),
            "That keeps only the most probable strength, as empirical Bayes does. Every strength "
            "should count, in proportion to its posterior probability.",
        ),
        Mistake(
            "mean strength plugged in",
            partial(_rates, plug_in=lambda weights, s: np.sum(weights * s)),
            "The estimate is not linear in s, so the estimate at the average strength is not the "
            "average of the estimates. Shrink first, then average.",
        ),
        Mistake(
            "hyperprior ignored",
            partial(_rates, weigh=lambda logs, prior: logs.sum(axis=1, keepdims=True)),
            "You weigh the strengths by their evidence alone, but they were not equally probable "
            "beforehand.",
        ),
        Mistake(
            "hyperprior never updated",
            partial(_rates, weigh=lambda logs, prior: prior),
            "You weigh the strengths as you did before seeing the data. The groups show which "
            "strengths are plausible.",
        ),
        Mistake(
            "each group weighs the strengths alone",
            partial(_rates, weigh=lambda logs, prior: logs + prior),
            "Your groups learn nothing from each other. They share one strength, and all of "
            "their data are evidence about it.",
        ),
        Mistake(
            "a probability added to a log",
            partial(
                _rates, weigh=lambda logs, prior: logs.sum(axis=1, keepdims=True) + np.exp(prior)
            ),
            "Multiplying the evidence by the hyperprior means adding the logarithms of both.",
        ),
        Mistake(
            "strengths weighted equally",
            partial(_rates, weigh=lambda logs, prior: 0 * prior),
            "A plain average ignores both the hyperprior and the evidence. Weigh each strength by "
            "its posterior probability.",
        ),
        Mistake(
            "modes averaged",
            partial(_rates, less=1),
            "You have averaged MAPs. The mean of a mixture is the average of its means.",
        ),
        Mistake(
            "log evidences averaged",
            partial(_rates, weigh=lambda logs, prior: logs.mean(axis=1, keepdims=True) + prior),
            "That gives all the branches together the say of one. Their log evidences add.",
        ),
        Mistake(
            "sequence's probability underflows",
            partial(_rates, masses=lambda logs: np.exp(logs) / np.exp(logs).sum()),
            "With thousands of members every evidence underflows to 0. Subtract the largest log "
            "before you exponentiate.",
        ),
        Mistake(
            "logs used as weights",
            partial(
                _rates_from_counts, lambda p, prior: (w := np.log(p.prod(axis=1) * prior)) / w.sum()
            ),
            "You have rescaled the logarithms themselves, which favours the least probable "
            "strength. Turn them back into probabilities first.",
        ),
        Mistake(
            "weights not normalised",
            partial(_rates_from_counts, lambda each, prior: each.prod(axis=1) * prior),
            "Evidence × hyperprior is only proportional to the posterior. Divide by the total.",
        ),
        Mistake(
            "probabilities added",
            partial(_rates_from_counts, lambda p, prior: p.sum(axis=1) * prior / (prior @ p).sum()),
            "All the branches' counts happened together, so their probabilities multiply.",
        ),
    ],
)

endless_hyperprior = Choice(
    name="endless_hyperprior",
    title="10. Where does the grid end?",
    right="b",
    wrong={
        "a": Option(
            "evidence assumed to vanish",
            "A huge strength says that the players are identical. Are the batters' counts "
            "improbable if they are?",
        ),
        "c": Option(
            "strength read backwards",
            "The new cells are at large strengths. Does a strong shared prior keep more of a "
            "player's own deviation, or less?",
        ),
        "d": Option(
            "average confused with peak",
            "The peak stays where it was, but a posterior mean depends on where the mass is. "
            "Count the cells near the peak, and the cells far beyond it.",
        ),
    },
)
