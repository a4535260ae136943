"""Exercises on the christenings and the résumés."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from helpers import data
from helpers.checks import Mistake, ValueExercise
from helpers.checks.unit04_posterior.shared import (
    ALL_TRIALS,
    DENSITY_FOR_PROBABILITY,
    HEIGHT_IS_NOT_AREA,
    ONLY_FAILURES,
    Pair,
    Update,
    every_trial_a_failure,
    right_update,
)
from helpers.inference import Beta


@cache
def _first_christenings() -> tuple[int, int]:
    year = data.load("arbuthnot_christenings").iloc[0]
    return int(year["boys"]), int(year["girls"])


def _sceptics(
    summary: Callable[[Beta], Any] = lambda posterior: posterior.sf(0.51),
    share_of_strength: float = 0.5,
    counts: Callable[[int, int], Pair] = lambda boys, girls: (boys, girls),
) -> list[float]:
    successes, failures = counts(*_first_christenings())
    each = share_of_strength * np.array([1_000, 10_000, 30_000])
    return [summary(Beta(start + successes, start + failures)) for start in each]


sceptic_chances = ValueExercise(
    name="sceptic_chances",
    title="8. Three sceptics and a year of christenings",
    reference=_sceptics,
    mistakes=[
        Mistake(
            "strength used for each parameter",
            partial(_sceptics, share_of_strength=1),
            "Your sceptics are twice as stubborn as these. The strength is α + β.",
        ),
        Mistake(
            "wrong tail",
            partial(_sceptics, lambda posterior: posterior.cdf(0.51)),
            "Those are the chances that θ is below 51%. Should a stronger sceptic be easier to "
            "convince?",
        ),
        Mistake(
            DENSITY_FOR_PROBABILITY,
            partial(_sceptics, lambda posterior: posterior.pdf(0.51)),
            HEIGHT_IS_NOT_AREA,
        ),
        Mistake(
            "compared with a half",
            partial(_sceptics, lambda posterior: posterior.sf(0.5)),
            "Those are the chances that boys are more likely at all. The question is about 51%.",
        ),
        Mistake(
            "means given for probabilities",
            partial(_sceptics, Beta.mean),
            "Those are estimates of θ. The question asks for the area to the right of 51%.",
        ),
        Mistake(
            "posterior far below a half",
            partial(_sceptics, counts=lambda boys, girls: (boys, boys + girls)),
            "Check your posterior means, which should be a little above a half. The boys join α, "
            "and the girls, and only they, join β.",
        ),
        Mistake(
            "data ignored",
            partial(_sceptics, counts=lambda boys, girls: (0, 0)),
            "Those are the sceptics' chances before the christenings. Update first.",
        ),
        Mistake(
            "prior ignored",
            partial(_sceptics, share_of_strength=1e-4),
            "Your three sceptics all but agree, so the data have swamped their priors. Use one "
            "year only, and let α + β be the strength.",
        ),
    ],
    atol=1e-3,
)


@cache
def _callback_posteriors(update: Update = right_update) -> tuple[Beta, Beta]:
    table = data.load("resume_callbacks").set_index("name_group")
    white, black = (
        Beta(*update(1, 1, table["callbacks"][group], table["resumes"][group]))
        for group in ("white_sounding", "black_sounding")
    )
    return white, black


@cache
def _spread_rates(update: Update) -> Any:
    """Evenly spread quantiles of the two rates, as a column and a row, to form every pair."""
    levels = (np.arange(300) + 0.5) / 300
    white, black = (each.ppf(levels) for each in _callback_posteriors(update))
    return np.c_[white], black


@cache
def _compared(
    operation: Callable[[Any, Any], Any] = np.divide,
    mass: float = 0.9,
    update: Update = right_update,
) -> Any:
    """The interval of a function of both rates."""
    return np.quantile(operation(*_spread_rates(update)), [(1 - mass) / 2, (1 + mass) / 2])


def _one_rate_fixed(fixed: int) -> Any:
    ends: list[Any] = [np.array(each.interval(0.9)) for each in _callback_posteriors()]
    ends[fixed] = _callback_posteriors()[fixed].mean()
    return np.sort(ends[0] / ends[1])


def _divided_ends(order: int) -> Any:
    white, black = (np.array(each.interval(0.9)) for each in _callback_posteriors())
    return white / black[::order]


callback_ratio = ValueExercise(
    name="callback_ratio",
    title="9(a). How many times as likely?",
    reference=_compared,
    mistakes=[
        Mistake(
            "matching ends divided",
            partial(_divided_ends, 1),
            "That supposes that the two rates are low together and high together, as sorted draws "
            "would be. They are independent: form the ratio first, then take its quantiles.",
        ),
        Mistake(
            "opposite ends divided",
            partial(_divided_ends, -1),
            "It is rare for both rates to be extreme at once, so that holds well over 90%. Form "
            "the ratio first, then take its quantiles.",
        ),
        Mistake(
            "ratio upside down",
            lambda: 1 / _compared()[::-1],
            "The rate for white-sounding names goes on top.",
        ),
        Mistake(
            "difference given for the ratio",
            partial(_compared, np.subtract),
            "That is the interval of the lecture's δ. Here one rate is divided by the other.",
        ),
        Mistake(
            "95% interval given",
            partial(_compared, mass=0.95),
            "That leaves 2.5% in each tail. The question asks for a 90% interval.",
        ),
        Mistake(
            "remainder not halved",
            partial(_compared, mass=0.8),
            "That leaves 10% in each tail, and so holds only 80%.",
        ),
        Mistake(
            "doubt about the top rate dropped",
            partial(_one_rate_fixed, 0),
            "Too narrow: you have fixed θ_W at an estimate. Both rates are uncertain.",
        ),
        Mistake(
            "doubt about the bottom rate dropped",
            partial(_one_rate_fixed, 1),
            "Too narrow: you have fixed θ_B at an estimate. Both rates are uncertain.",
        ),
        Mistake(
            "ratio of odds",
            partial(_compared, lambda white, black: white / (1 - white) * (1 - black) / black),
            "That compares the odds of a callback. The question compares the rates themselves.",
        ),
        Mistake(
            "excess given for the ratio",
            lambda: _compared() - 1,
            "That is how much more likely a callback is. Equal rates should give 1.",
        ),
        Mistake(
            ALL_TRIALS,
            partial(_compared, update=every_trial_a_failure),
            ONLY_FAILURES,
        ),
    ],
    rtol=2.5e-3,
)
