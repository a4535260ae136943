"""Exercises on the Poisson model."""

from collections.abc import Callable
from functools import cache, partial
from math import exp, log
from typing import Any

import numpy as np
import scipy

from helpers import data
from helpers.checks import FunctionExercise, Mistake, ValueExercise
from helpers.checks.unit01_likelihood.common import (
    AVERAGED,
    LOSS_IS_POSITIVE,
    NLL_IS_SUM,
    SIGN,
    Array,
)

_TRAINING, _HELD_OUT, _EVERY_YEAR = 0, 1, 2


@cache
def _kick_tables() -> tuple[Array, Array, Array]:
    """The training years, the held-out years, and all of them, with a column for each corps."""
    table = data.load("horse_kicks").pivot(index="year", columns="corps", values="deaths")
    odd = table.index % 2 == 1
    return table[odd].to_numpy(), table[~odd].to_numpy(), table.to_numpy()


def _corps_losses(
    fit_on: int = _TRAINING,
    score_on: int = _HELD_OUT,
    axis: int = 0,
    estimate: Callable[..., Any] = np.mean,
) -> Array:
    seen, counts = _kick_tables()[fit_on], _kick_tables()[score_on]
    rates = estimate(seen), estimate(seen, axis, keepdims=True)
    losses = [np.sum(rate - scipy.special.xlogy(counts, rate)) for rate in rates]
    return np.array(losses) + _log_factorials(score_on)


def _log_factorials(years: int) -> float:
    return float(scipy.special.gammaln(_kick_tables()[years] + 1).sum())


corps_held_out_losses = ValueExercise(
    name="corps_held_out_losses",
    title="8. One rate, or fourteen?",
    reference=_corps_losses,
    mistakes=[
        Mistake(
            "scored on the training years",
            partial(_corps_losses, score_on=_TRAINING),
            "Those are training losses, on which the larger model cannot lose. Keep the rates, and "
            "score the other years.",
        ),
        Mistake(
            "fitted to the held-out years",
            partial(_corps_losses, fit_on=_HELD_OUT),
            "Your rates have seen the counts that they are scored on. Fit them to `training`.",
        ),
        Mistake(
            "fitted to all the years",
            partial(_corps_losses, fit_on=_EVERY_YEAR),
            "The held-out years have leaked into your rates. Fit them to `training` alone.",
        ),
        Mistake(
            "a rate for each year",
            partial(_corps_losses, axis=1),
            "You have averaged along the rows, which are years. A corps is a column.",
        ),
        Mistake(SIGN, lambda: -_corps_losses(), LOSS_IS_POSITIVE),
        Mistake(AVERAGED, lambda: _corps_losses() / _kick_tables()[_HELD_OUT].size, NLL_IS_SUM),
        Mistake(
            "log x! left out",
            lambda: _corps_losses() - _log_factorials(_HELD_OUT),
            "That ranks the models correctly, but the question asks for the whole NLL.",
        ),
        Mistake(
            "pair in the wrong order",
            lambda: _corps_losses()[::-1],
            "The model with one rate comes first, whether or not it is the worse one.",
        ),
        Mistake(
            "halves swapped",
            partial(_corps_losses, fit_on=_HELD_OUT, score_on=_TRAINING),
            "You fitted to `held_out` and scored on `training`. It should be the other way round.",
        ),
        Mistake(
            "totals used as rates",
            partial(_corps_losses, estimate=np.sum),
            "Your rates are total deaths. A rate is the count expected in one corps in one year.",
        ),
    ],
    rtol=5e-4,
)


def _truncated_rate(counts: Array) -> float:
    # The slope is zero where r / (1 − e^−r) is the average count, which Lambert's W solves.
    average = counts.mean()
    return float(average + scipy.special.lambertw(-average * exp(-average)).real)


def _truncated_loss(rate: float, counts: Array, denominators: int) -> float:
    poisson = np.sum(rate - counts * log(rate) + scipy.special.gammaln(counts + 1))
    return float(poisson + denominators * log(1 - exp(-rate)))


def _searched_rate(counts: Array, denominators: int) -> float:
    search = scipy.optimize.minimize_scalar(
        _truncated_loss, bounds=(0, 50), args=(counts, denominators), method="bounded"
    )
    return float(search.x)


def _bounded(bound: int) -> Mistake:
    return Mistake(
        f"rate bounded by {bound}",
        lambda x: min(_truncated_rate(x), bound),
        f"Your search has stopped at its upper bound, and a Poisson rate can exceed {bound}. Let "
        "the counts set the bound.",
    )


def _bounded_below(bound: float) -> Mistake:
    return Mistake(
        f"rate kept above {bound}",
        lambda x: max(_truncated_rate(x), bound),
        "Your search has stopped at its lower bound. The counts are at least 1, but the rate need "
        "not be: when nearly all of them are 1, how many zeros must have gone unrecorded?",
    )


truncated_poisson_mle = FunctionExercise(
    name="truncated_poisson_mle",
    title="10. When the zeros are missing",
    reference=_truncated_rate,
    probes=[
        (np.array(counts),)
        for counts in [
            [1, 2, 1, 1, 3, 1],
            [2, 4, 1, 3, 2],
            [1, 1, 1, 1, 2],
            [5, 2, 3, 4],
            [1, 3],
            [1] * 24 + [2],
            [14, 11, 17, 12],  # At most 20, since NumPy takes no logarithm of the integer 21!.
        ]
    ],
    random_probe=lambda rng: (np.append(1 + rng.poisson(1.2, rng.integers(2, 15)), 2),),
    mistakes=[
        Mistake(
            "missing zeros ignored",
            lambda x: x.mean(),
            "That is the ordinary Poisson MLE. The denominator depends on r, so it moves the peak. "
            "If your NLL has it already, check its sign: the wrong one drives a search up to its "
            "bound.",
        ),
        Mistake(
            "1 taken from every count",
            lambda x: x.mean() - 1,
            "The counts were not shifted up by one; the zeros were lost. Minimise the NLL of the "
            "model in the question.",
        ),
        *map(_bounded, [1, 5, 10]),
        *map(_bounded_below, [0.1, 1]),
        Mistake(
            "denominator counted once",
            lambda x: _searched_rate(x, 1),
            "Every count's probability has its own denominator, so its logarithm appears N times.",
        ),
        Mistake(
            "denominator's sign reversed",
            lambda x: _searched_rate(x, -len(x)),
            "Your estimate is above the average, which is itself too high. The logarithm of a "
            "quotient is a difference, and the NLL then changes every sign.",
        ),
        Mistake(
            "the loss returned, not the rate",
            lambda x: _truncated_loss(_truncated_rate(x), x, len(x)),
            "That is how low the NLL gets, the optimiser's `.fun`. The MLE is where it gets there.",
        ),
        Mistake(
            "average put in for r",
            lambda x: x.mean() * (1 - exp(-x.mean())),
            "Your equation has r on both sides, and you have used the average for one of them. "
            "That is only a first step towards its solution, so search.",
        ),
        Mistake(
            "average divided by the denominator",
            lambda x: x.mean() / (1 - exp(-x.mean())),
            "Your estimate is above the average, which is itself too high. The denominator "
            "corrects each probability, not the estimate: put it in the NLL.",
        ),
    ],
    atol=1e-3,
)
