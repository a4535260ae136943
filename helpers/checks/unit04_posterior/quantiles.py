"""Exercises on quantiles: intervals, best guesses and coverage."""

from functools import partial
from typing import Any

import numpy as np
import scipy

from helpers.checks import Choice, FunctionExercise, Mistake, Option
from helpers.checks.unit04_posterior.shared import (
    Pair,
    Update,
    beta_and_mass,
    prior_and_data,
    right_update,
    wrong_updates,
)
from helpers.inference import Beta

_FIXED_MASS = "mass fixed at 95%"
_USE_THE_MASS = "That is right for a mass of 0.95 only. Work from the argument `mass`."


def _quantiles(alpha: float, beta: float, *levels: float) -> Any:
    return Beta(alpha, beta).ppf(levels)


def _about(centre: float, alpha: float, beta: float, mass: float) -> Pair:
    margin = scipy.special.ndtri((1 + mass) / 2) * Beta(alpha, beta).std()
    return centre - margin, centre + margin


def _equal_tailed(alpha: float, beta: float, mass: float) -> Pair:
    return Beta(alpha, beta).interval(mass)


def _highest_density(alpha: float, beta: float, mass: float) -> Pair:
    return Beta(alpha, beta).hdi(mass)


_BELL_CURVE = Mistake(
    "Normal approximation",
    lambda a, b, mass: _about(a / (a + b), a, b, mass),
    "The mean plus or minus a multiple of the sd suits a symmetric bell. A Beta can be lopsided, "
    "and this interval can even start below zero. Use the Beta's own quantiles.",
)
_MIRRORED = "parameters in the wrong order"
_OF_THE_STAYERS = "That belongs to Beta(β, α), the distribution of 1 − θ. α comes first."
_INTERVAL_PROBES = [(7, 83, 0.95), (0.5, 59.5, 0.95), (3, 9, 0.8), (12, 2, 0.6), (6, 0.7, 0.9)]

credible_interval = FunctionExercise(
    name="credible_interval",
    title="4. The equal-tailed interval",
    reference=_equal_tailed,
    probes=_INTERVAL_PROBES,
    random_probe=beta_and_mass,
    mistakes=[
        Mistake(
            "remainder not halved",
            lambda a, b, mass: _quantiles(a, b, 1 - mass, mass),
            "Each of your tails holds all of 1 − mass, so too little is left between them. The "
            "two tails must share it.",
        ),
        Mistake(
            "mass put in the tails",
            lambda a, b, mass: _quantiles(a, b, mass / 2, 1 - mass / 2),
            "Yours narrows as `mass` grows. That is the probability inside the interval, not "
            "outside it.",
        ),
        Mistake(
            "cdf used for its inverse",
            lambda a, b, mass: Beta(a, b).cdf([(1 - mass) / 2, (1 + mass) / 2]),
            "The cdf turns a rate into a probability. You have two probabilities and want rates.",
        ),
        Mistake(_FIXED_MASS, lambda a, b, mass: _equal_tailed(a, b, 0.95), _USE_THE_MASS),
        Mistake(
            "highest-density given for equal-tailed",
            _highest_density,
            "That holds the right mass, but its two tails differ. It is the answer to exercise 5.",
        ),
        _BELL_CURVE,
        Mistake(
            "upper end at the mass",
            lambda a, b, mass: _quantiles(a, b, (1 - mass) / 2, mass),
            "The lower end is right. Below the upper end lie the interval's mass and the lower "
            "tail too.",
        ),
        Mistake(
            "lower tail not halved",
            lambda a, b, mass: _quantiles(a, b, 1 - mass, (1 + mass) / 2),
            "The upper end is right, but your lower tail holds all of 1 − mass.",
        ),
        Mistake(
            "one-sided interval",
            lambda a, b, mass: _quantiles(a, b, 0, mass),
            "That holds the right mass, but leaves everything out on one side.",
        ),
        Mistake(
            "half the mass below the interval",
            lambda a, b, mass: _quantiles(a, b, mass / 2, (1 + mass) / 2),
            "The upper end is right. How much probability should lie below the lower one?",
        ),
        Mistake(
            "levels given for rates",
            lambda a, b, mass: ((1 - mass) / 2, (1 + mass) / 2),
            "Those are the probabilities below the two ends. Turn them into rates.",
        ),
        Mistake(
            "density used for the quantile",
            lambda a, b, mass: Beta(a, b).pdf([(1 - mass) / 2, (1 + mass) / 2]),
            "pdf gives a height. The method that turns a probability into a rate is ppf.",
        ),
        Mistake(
            "mean ± 1.96 sd",
            lambda a, b, mass: _about(a / (a + b), a, b, 0.95),
            "That rule is for a symmetric bell and a mass of 0.95. Use the Beta's own quantiles.",
        ),
        Mistake(
            "1 added to each parameter",
            lambda a, b, mass: _equal_tailed(a + 1, b + 1, mass),
            "The parameters are already the posterior's. Use them as they are.",
        ),
        Mistake(_MIRRORED, lambda a, b, mass: _equal_tailed(b, a, mass), _OF_THE_STAYERS),
    ],
)


def _widest(alpha: float, beta: float, mass: float) -> Any:
    return max(_quantiles(alpha, beta, 0, mass), _quantiles(alpha, beta, 1 - mass, 1), key=np.ptp)


def _around_the_mode(alpha: float, beta: float, mass: float) -> Pair:
    low, high = _equal_tailed(alpha, beta, mass)
    mode = Beta(alpha, beta).mode()
    return mode - (high - low) / 2, mode + (high - low) / 2


def _left_tail_at_most_half(alpha: float, beta: float, mass: float) -> Pair:
    """A search that stops at equal tails can slide the interval to the left only."""
    return min(_highest_density(alpha, beta, mass), _equal_tailed(alpha, beta, mass))


shortest_interval = FunctionExercise(
    name="shortest_interval",
    title="5. The highest-density interval",
    reference=_highest_density,
    probes=_INTERVAL_PROBES,
    random_probe=beta_and_mass,
    mistakes=[
        Mistake(
            "equal-tailed given for highest-density",
            _equal_tailed,
            "That holds the right mass, but the density is higher at one end than at the other, "
            "so sliding it that way would shorten it. The tails need not be equal.",
        ),
        Mistake(
            "search stops at equal tails",
            _left_tail_at_most_half,
            "Yours is right when the long tail is on the right, but here it is on the left. How "
            "much of 1 − mass may the left tail hold, and does your search go that far?",
        ),
        Mistake(
            "always starts at zero",
            lambda a, b, mass: _quantiles(a, b, 0, mass),
            "Starting at zero is best only for a density that is highest there. Compare other "
            "ways to share 1 − mass between the tails.",
        ),
        Mistake(
            "levels given for rates",
            lambda a, b, mass: Beta(a, b).cdf(_highest_density(a, b, mass)),
            "Those are the probabilities below the two ends. Turn them into rates.",
        ),
        Mistake(
            "centred on the mode",
            _around_the_mode,
            "The interval contains the mode, but reaches further on the side of the long tail.",
        ),
        Mistake(_FIXED_MASS, lambda a, b, mass: _highest_density(a, b, 0.95), _USE_THE_MASS),
        _BELL_CURVE,
        Mistake(
            "widest interval chosen",
            _widest,
            "That is the longest of your candidates. Check argmin against argmax, and which end "
            "you subtract from which.",
        ),
        Mistake(
            "always ends at one",
            lambda a, b, mass: _quantiles(a, b, 1 - mass, 1),
            "Ending at 1 is best only for a density that is highest there. Are you comparing "
            "widths?",
        ),
        Mistake(
            "both tails grow together",
            lambda a, b, mass: _quantiles(a, b, 1 - mass, mass),
            "Your interval holds too little. When more is left out on the left, less must be left "
            "out on the right.",
        ),
        Mistake(
            "mass put in the tails",
            lambda a, b, mass: _highest_density(a, b, 1 - mass),
            "Your interval holds 1 − mass. `mass` is the probability inside it.",
        ),
        Mistake(_MIRRORED, lambda a, b, mass: _highest_density(b, a, mass), _OF_THE_STAYERS),
    ],
    # The sheet asks for four decimal places. A grid of 10,000 rates can be a whole step out.
    atol=1.5e-4,
)

budget_rate = FunctionExercise(
    name="budget_rate",
    title="6(b). The best guess under unequal costs",
    reference=lambda alpha, beta, cost_under, cost_over: Beta(alpha, beta).isf(
        cost_over / (cost_under + cost_over)
    ),
    probes=[(7, 83, 4, 1), (0.5, 59.5, 9, 2), (12, 4, 2, 5), (3, 9, 0.2, 0.7)],
    random_probe=lambda rng: (*beta_and_mass(rng)[:2], *rng.uniform(0.5, 9, size=2)),
    mistakes=[
        Mistake(
            "costs swapped",
            lambda a, b, under, over: Beta(a, b).ppf(over / (under + over)),
            "When guessing too low gets dearer, your guess goes down. Which way should it go?",
        ),
        Mistake(
            "level given for the rate",
            lambda a, b, under, over: under / (under + over),
            "That is F(g), the probability below the best guess. Solve for g itself.",
        ),
        Mistake(
            "ratio of the costs used as the level",
            lambda a, b, under, over: scipy.special.betaincinv(a, b, over / under),
            "The ratio of the costs gives the odds of the two sides, not a probability. With "
            "equal costs you should get the median.",
        ),
        Mistake(
            "costs ignored",
            lambda a, b, under, over: Beta(a, b).median(),
            "The median is best when both kinds of miss cost the same.",
        ),
        Mistake(
            "cdf used for its inverse",
            lambda a, b, under, over: Beta(a, b).cdf(under / (under + over)),
            "You have the right level, but the cdf goes from a rate to a level. Go the other way.",
        ),
        Mistake(
            "odds used as the level",
            lambda a, b, under, over: scipy.special.betaincinv(a, b, under / over),
            "That ratio is F(g)/(1 − F(g)), and can exceed 1. Solve for F(g).",
        ),
        Mistake(
            "other cost's share given for the rate",
            lambda a, b, under, over: over / (under + over),
            "That is the probability above the best guess. The answer is a rate, and depends on "
            "the posterior.",
        ),
        Mistake(
            "mean given",
            lambda a, b, under, over: a / (a + b),
            "The mean is best for squared loss. This loss is made of straight lines, with unequal "
            "slopes.",
        ),
        Mistake(
            "mode given",
            lambda a, b, under, over: Beta(a, b).mode(),
            "The mode is best for all-or-nothing loss. Your guess should depend on the costs.",
        ),
        Mistake(
            "mean scaled by the level",
            lambda a, b, under, over: a / (a + b) * under / (under + over),
            "The costs fix an area under the posterior, not a multiple of its mean.",
        ),
        Mistake(
            "density used for the quantile",
            lambda a, b, under, over: Beta(a, b).pdf(under / (under + over)),
            "You have the right level, but pdf gives a height. Which method inverts F?",
        ),
        Mistake(
            _MIRRORED,
            lambda a, b, under, over: Beta(b, a).ppf(under / (under + over)),
            _OF_THE_STAYERS,
        ),
    ],
    atol=1e-4,
)


def _sequence_chances(trials: int, rate: float) -> Any:
    """The probability of one particular sequence with each count from 0 to `trials`."""
    counts = np.arange(trials + 1)
    return rate**counts * (1 - rate) ** (trials - counts)


def _coverage(
    alpha: float,
    beta: float,
    trials: int,
    truth: float,
    *,
    levels: Pair = (0, 0.95),
    weights: Any = None,
    update: Update = right_update,
) -> float:
    """A bound is above the truth just when less than its level of the posterior is below it."""
    counts = np.arange(trials + 1)
    below = scipy.special.betainc(*update(alpha, beta, counts, trials), np.full(trials + 1, truth))
    if weights is None:
        weights = scipy.special.comb(trials, counts) * _sequence_chances(trials, truth)
    return float(np.dot(weights, (levels[0] <= below) & (below <= levels[1])))


bound_coverage = FunctionExercise(
    name="bound_coverage",
    title="10. How often is the promise kept?",
    reference=lambda alpha, beta, trials, truth: _coverage(alpha, beta, trials, truth),
    probes=[
        (2, 38, 50, 0.15),
        (0.5, 9.5, 20, 0.2),
        (1, 1, 30, 0.4),
        (3, 2, 6, 0.9),
        (2, 3, 4, 0.8),
        (8, 4, 25, 0.4),
        (2, 38, 20, 0.03),
    ],
    random_probe=lambda rng: (*prior_and_data(rng)[:2], 40, rng.uniform(0.1, 0.4)),
    mistakes=[
        Mistake(
            "two-sided interval used",
            partial(_coverage, levels=(0.025, 0.975)),
            "That is the coverage of the equal-tailed interval. This promise has no lower end.",
        ),
        Mistake(
            "97.5% quantile used",
            partial(_coverage, levels=(0, 0.975)),
            "With only one tail there is nothing to halve: all 5% lies above the bound.",
        ),
        Mistake(
            "failures counted",
            lambda *given: 1 - _coverage(*given),
            "That is the chance that the truth is above the bound, and the promise is broken.",
        ),
        Mistake(
            "counts weighted equally",
            lambda a, b, n, t: _coverage(a, b, n, t, weights=np.full(n + 1, 1 / (n + 1))),
            "Some counts are far more probable than others. Weigh each by its probability.",
        ),
        Mistake(
            "counts weighted by the evidence",
            lambda a, b, n, t: _coverage(
                a, b, n, t, weights=Beta(a, b).predictive(n).pmf(np.arange(n + 1))
            ),
            "The prior decides what the owner says. It is the true rate that produces the count.",
        ),
        Mistake(
            "last count left out",
            lambda a, b, n, t: _coverage(a, b, n, t) - t**n * (Beta(a + n, b).cdf(t) <= 0.95),
            "Every customer can leave. Does your range of counts reach N?",
        ),
        Mistake(
            "first count left out",
            lambda a, b, n, t: (
                _coverage(a, b, n, t) - (1 - t) ** n * (Beta(a, b + n).cdf(t) <= 0.95)
            ),
            "Nobody need leave. Does your range of counts start at 0?",
        ),
        Mistake(
            "5% quantile used",
            partial(_coverage, levels=(0, 0.05)),
            "That bound has only 5% of the posterior below it. Hers has 95%.",
        ),
        Mistake(
            "C(N, k) dropped",
            lambda a, b, n, t: _coverage(a, b, n, t, weights=_sequence_chances(n, t)),
            "Your weights are for single sequences, and do not add up to 1.",
        ),
        Mistake(
            "counts counted",
            lambda a, b, n, t: _coverage(a, b, n, t, weights=np.ones(n + 1)),
            "That is how many counts keep the promise. Add up their probabilities instead.",
        ),
        Mistake(
            "counts drawn at the prior mean",
            lambda a, b, n, t: _coverage(
                a, b, n, t, weights=scipy.stats.binom.pmf(np.arange(n + 1), n, a / (a + b))
            ),
            "The counts come from the true rate, whatever she expects.",
        ),
        Mistake(
            "promise taken at its word",
            lambda a, b, n, t: 0.95,
            "95% is her average over the prior. At one fixed rate it can be more, or far less.",
        ),
        *wrong_updates(_coverage),
    ],
)

interval_meaning = Choice(
    name="interval_meaning",
    title="11. What does the interval say?",
    right="b",
    wrong={
        "a": Option(
            "credible read as confidence",
            "That is a promise about repeated samples at every fixed rate. What would her "
            "intervals do if the true rate were far above anything that her prior expects?",
        ),
        "c": Option(
            "rate confused with a future share",
            "The interval is about θ. Even if θ were known exactly, the share who leave next "
            "month would vary by chance.",
        ),
        "d": Option(
            "equal-tailed read as highest-density",
            "That describes the other kind of interval. For a lopsided posterior, is the density "
            "the same at both ends of this one?",
        ),
    },
)
