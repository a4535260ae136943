"""Bayes' rule over a few candidate rates."""

from collections.abc import Callable, Sequence
from math import comb
from typing import Any

import numpy as np
import scipy

from helpers import data
from helpers.checks import FunctionExercise, Mistake, ValueExercise


def _normalised(weights: Any) -> Any:
    return np.divide(weights, np.sum(weights))


def _binomial(successes: int, trials: int, rates: Any) -> Any:
    return comb(trials, successes) * rates**successes * (1 - rates) ** (trials - successes)


_NO_EVIDENCE = "not divided by the evidence"
_ADD_UP = (
    "That uses weights which do not add up to 1. Exactly one of the candidates is true, so what "
    "must you divide by?"
)
_NO_PRIOR = "prior ignored"
_PRIOR_COUNTS = (
    "That treats the candidates as equally probable beforehand. Each likelihood must be weighted "
    "by its candidate's prior probability."
)

_CHURN_RATES, _CHURN_PRIOR = np.array([0.05, 0.1, 0.2]), np.array([0.6, 0.3, 0.1])
_TWO_OF_TWENTY = _binomial(2, 20, _CHURN_RATES)

three_rates_posterior = ValueExercise(
    name="three_rates_posterior",
    title="1. A table by hand",
    reference=lambda: _normalised(_CHURN_PRIOR * _TWO_OF_TWENTY),
    mistakes=[
        Mistake(_NO_EVIDENCE, lambda: _CHURN_PRIOR * _TWO_OF_TWENTY, _ADD_UP),
        Mistake(_NO_PRIOR, lambda: _normalised(_TWO_OF_TWENTY), _PRIOR_COUNTS),
        Mistake(
            "likelihood given for the posterior",
            lambda: _TWO_OF_TWENTY,
            "Those are the probabilities of the data, given each rate. The question asks for the "
            "probability of each rate, given the data.",
        ),
        Mistake(
            "prior and likelihood added",
            lambda: _normalised(_CHURN_PRIOR + _TWO_OF_TWENTY),
            "A row stands for 'this is the rate, and then these data occur'. How do you combine "
            "two probabilities for 'and'?",
        ),
        Mistake(
            "divided by the total likelihood",
            lambda: _CHURN_PRIOR * _normalised(_TWO_OF_TWENTY),
            "You divided by the total of the likelihoods, and the results do not add up to 1. "
            "Which column's total is the evidence?",
        ),
        Mistake(
            "stayers left out",
            lambda: _normalised(_CHURN_PRIOR * _CHURN_RATES**2),
            "Your likelihood counts the two who left. Those who stayed are data too.",
        ),
        Mistake(
            "exponent N, not N − k",
            lambda: _normalised(_CHURN_PRIOR * _binomial(2, 22, _CHURN_RATES)),
            "Your likelihood has 20 stayers. The two who left are among the 20.",
        ),
        Mistake(
            "churners and stayers swapped",
            lambda: _normalised(_CHURN_PRIOR * _binomial(18, 20, _CHURN_RATES)),
            "These are rates of leaving, so a customer who leaves brings the factor θ.",
        ),
        Mistake(
            "rate used as the likelihood",
            lambda: _normalised(_CHURN_PRIOR * _CHURN_RATES),
            "The rate is the likelihood of a single churner. The data are a whole month's count.",
        ),
        Mistake(
            "at most 2, not exactly 2",
            lambda: _normalised(_CHURN_PRIOR * scipy.special.bdtr(2, 20, _CHURN_RATES)),
            "Your likelihood is the cdf, which includes every smaller count.",
        ),
    ],
    rtol=0,
    atol=1e-3,
)


def _shifted_exp(scores: Any) -> Any:
    return np.exp(scores - np.max(scores))


def _from_logs(prior: Sequence[float], log_likelihoods: Sequence[float]) -> Any:
    return _normalised(prior * _shifted_exp(np.asarray(log_likelihoods)))


def _shifted_by(which: str, shift: Callable[[Any], Any]) -> Mistake:
    return Mistake(
        f"shifted by the {which} log",
        lambda prior, logs: _normalised(prior * np.exp(np.subtract(logs, shift(logs)))),
        f"If some candidates are far worse than the rest, shifting by the {which} log can make "
        "the others overflow. Which shift keeps every exponential at 1 or less?",
    )


posterior_from_logs = FunctionExercise(
    name="posterior_from_logs",
    title="2. Find the bugs",
    reference=_from_logs,
    probes=[
        ([0.2, 0.8], [-3.0, -4.5]),
        ([0.6, 0.3, 0.1], [-1.7, -1.3, -2.0]),
        ([0.05, 0.15, 0.5, 0.3], [-20.0, -22.5, -21.0, -25.0]),
        ([0.99, 0.01], [-9.0, -4.0]),
        ([0.7, 0.2, 0.1], [-1388.0, -1386.3, -1387.1]),
        ([0.1, 0.6, 0.3], [-5001.0, -7000.0, -5000.0]),
        # The best are far above the first, the last, the mean and the median, so that a shift by
        # any of those overflows.
        ([0.1, 0.2, 0.4, 0.05, 0.25], [-6000.0, -3001.0, -3002.5, -5000.0, -8000.0]),
    ],
    random_probe=lambda rng: (
        rng.dirichlet([2] * 4).tolist(),
        (rng.normal(size=4) - rng.uniform(5, 2000)).tolist(),
    ),
    mistakes=[
        Mistake(
            "a probability added to a log",
            lambda prior, logs: _normalised(_shifted_exp(np.add(prior, logs))),
            "One term of your sum is a logarithm and the other is not, so the prior has almost no "
            "say. Take the logarithm of prior × likelihood, and see what each factor becomes.",
        ),
        Mistake(
            "exponentials underflow",
            lambda prior, logs: _normalised(prior * np.exp(logs)),
            "With plenty of data every exponential underflows to 0, which leaves 0/0. Only the "
            "differences between the logs matter. What can you take from all of them first?",
        ),
        Mistake(
            "prior multiplied by a log",
            lambda prior, logs: _normalised(_shifted_exp(np.multiply(prior, logs))),
            "The prior multiplies the likelihood, not its logarithm. What does a product become "
            "on the log scale?",
        ),
        Mistake(
            "answer left in logs",
            lambda prior, logs: scipy.special.log_softmax(np.log(prior) + np.array(logs)),
            "Those are the logarithms of the posterior probabilities. One step remains.",
        ),
        _shifted_by("lowest", np.min),
        _shifted_by("average", np.mean),
        _shifted_by("first", lambda logs: logs[0]),
        _shifted_by("last", lambda logs: logs[-1]),
        Mistake(
            "prior's log taken to base 10",
            lambda prior, logs: _normalised(_shifted_exp(np.log10(prior) + np.array(logs))),
            "The log-likelihoods are natural logarithms, and `np.exp` undoes only those. The "
            "prior's logarithm must have the same base.",
        ),
        Mistake(
            _NO_EVIDENCE, lambda prior, logs: _shifted_exp(np.log(prior) + np.array(logs)), _ADD_UP
        ),
        Mistake(_NO_PRIOR, lambda prior, logs: _from_logs([1.0] * len(prior), logs), _PRIOR_COUNTS),
        Mistake(
            "logs divided by their total",
            lambda prior, logs: _normalised(np.log(prior) + np.array(logs)),
            "These add up to 1, but the worst candidate gets the most. It is the weights that are "
            "divided by their total, not their logarithms.",
        ),
        Mistake(
            "scores divided by the highest",
            lambda prior, logs: _normalised(
                np.exp((scores := np.log(prior) + np.array(logs)) / scores.max())
            ),
            "Dividing the scores takes a root of every weight, which changes their ratios. What "
            "does dividing the weights do to their logarithms?",
        ),
        Mistake(
            "log prior subtracted",
            lambda prior, logs: _from_logs([1 / each for each in prior], logs),
            "The candidates that were least probable now gain the most. The two logarithms add.",
        ),
        Mistake(
            "log-likelihoods taken for losses",
            lambda prior, logs: _from_logs(prior, [-each for each in logs]),
            "The candidates that fit worst now gain the most. A higher log-likelihood is better.",
        ),
    ],
)

_SCORING_RATES = np.arange(30, 61, 5) / 100
_ADMIRER = _normalised([1, 1, 2, 4, 6, 4, 2])


def _half_or_better(
    prior: Any = _ADMIRER,
    rows: slice = slice(4, None),
    games: Sequence[int] = (2, 3, 4, 5),
    finish: Callable[[Any], Any] = _normalised,
) -> float:
    shots = data.load("basketball_shots")
    hits = shots["hit"][shots["game"].isin(games)]
    return finish(prior * _binomial(int(hits.sum()), len(hits), _SCORING_RATES))[rows].sum()


half_or_better = ValueExercise(
    name="half_or_better",
    title="3. An admirer watches four games",
    reference=_half_or_better,
    mistakes=[
        Mistake(_NO_EVIDENCE, lambda: _half_or_better(finish=np.asarray), _ADD_UP),
        Mistake(_NO_PRIOR, lambda: _half_or_better(prior=1), _PRIOR_COUNTS),
        Mistake(
            "50% itself left out",
            lambda: _half_or_better(rows=slice(5, None)),
            "In a table a single rate has a probability of its own, so 'at least' and 'more than' "
            "differ by a whole row.",
        ),
        Mistake(
            "only the 50% row",
            lambda: _half_or_better(rows=slice(4, 5)),
            "That is the probability of exactly 50%. Which other rows count as 'at least'?",
        ),
        Mistake(
            "first game included",
            lambda: _half_or_better(games=range(1, 6)),
            "That uses all five games, and she missed the first.",
        ),
        Mistake(
            "the other side",
            lambda: _half_or_better(rows=slice(4)),
            "That is the probability that his chance is below 50%.",
        ),
        Mistake(
            "data ignored",
            lambda: _half_or_better(games=[]),
            "That is her prior probability. Update the table with the shots that she saw.",
        ),
        Mistake(
            "only the first game",
            lambda: _half_or_better(games=[1]),
            "That uses the one game that she missed.",
        ),
        Mistake(
            "only the second game",
            lambda: _half_or_better(games=[2]),
            "That uses game 2 alone, and she watched four.",
        ),
        Mistake(
            "last game left out",
            lambda: _half_or_better(games=range(2, 5)),
            "That stops at game 4. A Python range leaves out its upper end.",
        ),
        Mistake(
            "second game left out",
            lambda: _half_or_better(games=range(3, 6)),
            "That starts at game 3, and she missed only the first.",
        ),
    ],
    rtol=2e-3,
)
