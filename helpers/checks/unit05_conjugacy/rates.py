"""Sheet 5's exercises on rates of events: the Gamma."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from helpers import data
from helpers.checks import FunctionExercise, Mistake, ValueExercise
from helpers.checks.unit05_conjugacy.shared import BELL, TWO_TAILS, Pair, bell_interval
from helpers.inference import Gamma


def _gamma_update(shape: float, rate: float, counts: Sequence[int]) -> Pair:
    posterior = Gamma(shape, rate=rate).update(counts)
    return posterior.shape, posterior.rate


gamma_update = FunctionExercise(
    name="gamma_update",
    title="2. The Gamma update",
    reference=_gamma_update,
    probes=[
        (2, 4, [3, 1, 4, 2]),
        (0.5, 2.5, [0, 7, 0]),
        (6, 0.2, [11]),
        (3, 1.5, [0, 0, 0, 0, 0]),
        (7, 3, []),
    ],
    random_probe=lambda rng: (
        *rng.uniform(0.2, 9, size=2),
        rng.poisson(3, rng.integers(1, 9)).tolist(),
    ),
    mistakes=[
        Mistake(
            "events and exposure swapped",
            lambda a, b, ks: (a + len(ks), b + sum(ks)),
            "In yours, more events lower the mean, shape ÷ rate. Which total is the power of r "
            "in the likelihood?",
        ),
        Mistake(
            "rate treated as a scale",
            lambda a, b, ks: (a + sum(ks), b / (1 + len(ks) * b)),
            "That is the update for a Gamma written with e^(−r/scale). Here the second "
            "parameter, going in and coming out, is the b in e^(−br).",
        ),
        Mistake(
            "scale returned for the rate",
            lambda a, b, ks: (a + sum(ks), 1 / (b + len(ks))),
            "Your second number is the scale, which SciPy wants. The exercise asks for the rate.",
        ),
        Mistake(
            "exponent read as the shape",
            lambda a, b, ks: (a + sum(ks) - 1, b + len(ks)),
            "Your first number is the exponent of r. With no data you should get the prior back.",
        ),
        Mistake(
            "the whole list counted as one period",
            lambda a, b, ks: (a + sum(ks), b + 1),
            "Every count brings its own factor of e^(−r). How much exposure is that in all?",
        ),
        Mistake(
            "counts averaged",
            lambda a, b, ks: (a + np.mean(ks), b + len(ks)),
            "The likelihood multiplies one power of r for each count. What happens to exponents "
            "in a product?",
        ),
        Mistake(
            "empty periods left out",
            lambda a, b, ks: (a + sum(ks), b + np.count_nonzero(ks)),
            "A period in which nothing happened was still watched, and is evidence of a low rate.",
        ),
        Mistake(
            "rate not updated",
            lambda a, b, ks: (a + sum(ks), b),
            "In yours the mean can only rise. The time spent watching counts too.",
        ),
        Mistake(
            "events added to both",
            lambda a, b, ks: (a + sum(ks), b + sum(ks)),
            "The factor e^(−r) comes once for each period, however many events it held.",
        ),
        Mistake(
            "events taken from the exposure",
            lambda a, b, ks: (a + sum(ks), b + len(ks) - sum(ks)),
            "N − k is for a Beta, whose β counts failures. An event uses up no exposure.",
        ),
        Mistake(
            "periods added to both",
            lambda a, b, ks: (a + len(ks), b + len(ks)),
            "Your shape never looks at the counts. What is the power of r in the likelihood?",
        ),
        Mistake(
            "prior ignored",
            lambda a, b, ks: (sum(ks), len(ks)),
            "Those are the data's totals. With no data you should get the prior back.",
        ),
        Mistake(
            "average counted as one period",
            lambda a, b, ks: (a + np.mean(ks), b + 1),
            "In yours a hundred periods weigh no more than one. Use totals.",
        ),
        Mistake(
            "only the last count used",
            lambda a, b, ks: (a + sum(ks[-1:]), b + len(ks[-1:])),
            "Each pass of your loop starts again from the prior. Carry the result forward.",
        ),
        Mistake(
            "only the first count used",
            lambda a, b, ks: (a + sum(ks[:1]), b + len(ks[:1])),
            "Only one count gets in. Is your `return` inside the loop?",
        ),
        Mistake(
            "1 added to the shape",
            lambda a, b, ks: (a + sum(ks) + 1, b + len(ks)),
            "Your shape is 1 too large. With no data you should get the prior back.",
        ),
    ],
)


def _summary(distribution: Any, limit: float) -> Pair:
    return distribution.mean(), distribution.sf(limit)


def _rate_summary(shape: float, rate: float, limit: float) -> Pair:
    return _summary(Gamma(shape, rate=rate), limit)


rate_summary = FunctionExercise(
    name="rate_summary",
    title="4(a). A Gamma in SciPy",
    reference=_rate_summary,
    probes=[(12, 5, 3), (124, 204, 0.7), (0.5, 0.2, 4), (3, 2.5, 0.4)],
    random_probe=lambda rng: tuple(rng.uniform(0.3, 6, size=3)),
    mistakes=[
        Mistake(
            "rate passed as loc",
            lambda a, b, limit: (a + b, Gamma(a).sf(limit - b)),
            "This is still the colleague's bug. Your mean is shape + rate, because SciPy reads a "
            "second argument with no keyword as a shift.",
        ),
        Mistake(
            "reciprocal passed as loc",
            lambda a, b, limit: (a + 1 / b, Gamma(a).sf(limit - 1 / b)),
            "That is the right number in the wrong place: with no keyword it shifts the curve.",
        ),
        Mistake(
            "rate passed as scale",
            lambda a, b, limit: _rate_summary(a, 1 / b, limit),
            "Your mean is shape × rate, so more exposure would raise it. How are a scale and a "
            "rate related?",
        ),
        Mistake(
            "only the mean repaired",
            lambda a, b, limit: (a / b, Gamma(a).sf(limit - b)),
            "The mean is right now, but the probability still comes from the wrong distribution.",
        ),
        Mistake(
            "wrong tail",
            lambda a, b, limit: (a / b, Gamma(a, rate=b).cdf(limit)),
            "The distribution is right, but that is the probability of being below the limit.",
        ),
        Mistake(
            "rate still passed as loc",
            lambda a, b, limit: (b + a / b, Gamma(a, rate=b).sf(limit - b)),
            "The scale is right now, but the old second argument is still there, shifting the "
            "curve.",
        ),
        Mistake(
            "shape and rate swapped",
            lambda a, b, limit: _rate_summary(b, a, limit),
            "Your mean is rate ÷ shape. SciPy's first argument is the shape.",
        ),
        Mistake(
            "mean by hand, rate as scale",
            lambda a, b, limit: (a / b, Gamma(a, rate=1 / b).sf(limit)),
            "The mean is right, but your distribution does not have that mean. How are a scale "
            "and a rate related?",
        ),
        Mistake(
            "mean passed as scale",
            lambda a, b, limit: _rate_summary(a, b / a, limit),
            "SciPy's mean is shape × scale, so the shape has been counted twice.",
        ),
        Mistake(
            "rate left out",
            lambda a, b, limit: _rate_summary(a, 1, limit),
            "The shift has gone, but now the rate plays no part.",
        ),
        Mistake(
            "density given for a probability",
            lambda a, b, limit: (a / b, Gamma(a, rate=b).pdf(limit)),
            "The second number is a height. You want the area beyond the limit.",
        ),
        Mistake(
            "mode given for the mean",
            lambda a, b, limit: ((a - 1) / b, Gamma(a, rate=b).sf(limit)),
            "The first number is the peak. The mean takes nothing from the shape.",
        ),
    ],
)


@cache
def _coal_periods() -> Pair:
    """The disasters and the years in each of the three periods."""
    coal = data.load("coal_disasters").set_index("year")["disasters"]
    periods = [coal.loc[1852:1859], coal.loc[1860:1879], coal.loc[1880:1889]]
    return np.array([each.sum() for each in periods]), np.array([len(each) for each in periods])


def _coal_posterior(
    shape: float = 2**2 / 0.8**2,
    rate: float = 2 / 0.8**2,
    gains: Callable[[Any, Any], Pair] = lambda disasters, years: (disasters, years),
) -> Gamma:
    events, exposure = map(np.sum, gains(*_coal_periods()))
    return Gamma(shape + events, rate=rate + exposure)


def _coal_interval(*prior: Any, mass: float = 0.95, **options: Any) -> Any:
    return np.array(_coal_posterior(*prior, **options).interval(mass))


coal_rate_interval = ValueExercise(
    name="coal_rate_interval",
    title="5. Unequal exposures",
    reference=_coal_interval,
    mistakes=[
        Mistake(
            "rows counted as the exposure",
            lambda: _coal_interval(gains=lambda k, t: (k, 3)),
            "That is far more disasters a year than any period had. The Gamma's rate gains the "
            "time watched, however many rows it is written in.",
        ),
        Mistake(
            "mean and sd used as shape and rate",
            lambda: _coal_interval(2, 0.8),
            "Gamma(2, rate=0.8) does not have the inspector's mean. Solve for the shape and the "
            "rate that give her mean and her variance.",
        ),
        Mistake(
            "sd used as the variance",
            lambda: _coal_interval(2**2 / 0.8, 2 / 0.8),
            "Your prior has the right mean, but its variance is 0.8. That should be its sd.",
        ),
        Mistake(
            "prior's scale used as its rate",
            lambda: _coal_interval(rate=0.8**2 / 2),
            "Variance ÷ mean is the prior's scale. Check that shape ÷ rate gives her mean.",
        ),
        Mistake(
            "rate passed as scale",
            lambda: _coal_interval() * _coal_posterior().rate ** 2,
            "Thousands of disasters a year? SciPy's scale is not the Gamma's rate.",
        ),
        Mistake(
            "5% left in each tail",
            lambda: _coal_interval(mass=0.9),
            TWO_TAILS,
        ),
        Mistake(
            "a year lost from each period",
            lambda: _coal_interval(gains=lambda k, t: (k, t - 1)),
            "A period includes both its first year and its last. The list `years` has the lengths.",
        ),
        Mistake(
            "yearly rates used as counts",
            lambda: _coal_interval(gains=lambda k, t: (k / t, 3)),
            "Far too wide: that treats each period as one year's evidence. Use the raw totals.",
        ),
        Mistake(
            "events and exposure swapped",
            lambda: _coal_interval(gains=lambda k, t: (t, k)),
            "That is near the years for each disaster. Which parameter collects events?",
        ),
        Mistake(
            "data ignored",
            lambda: _coal_interval(gains=lambda k, t: (0, 0)),
            "That is her prior's interval. Update it with the records.",
        ),
        Mistake(
            "prior ignored",
            lambda: _coal_interval(0, 0),
            "That comes from the records alone. Her prior adds imaginary disasters and years.",
        ),
        Mistake(
            "prior's shape and rate swapped",
            lambda: _coal_interval(2 / 0.8**2, 2**2 / 0.8**2),
            "Your prior's mean, shape ÷ rate, is a half. Hers is 2.",
        ),
        Mistake(
            "mean used as the prior's shape",
            lambda: _coal_interval(2),
            "Your prior's rate is right. Now choose its shape so that shape ÷ rate is her mean.",
        ),
        Mistake(
            "sd used as the prior's scale",
            lambda: _coal_interval(2, 1 / 0.8),
            "A Gamma's shape and scale are not its mean and sd. Solve for the shape and the rate.",
        ),
        Mistake(
            "rate passed as loc",
            lambda: np.add(Gamma(_coal_posterior().shape).interval(), _coal_posterior().rate),
            "SciPy has read your rate as a shift. It needs the keyword scale, and a reciprocal.",
        ),
        Mistake("Normal approximation", lambda: bell_interval(_coal_posterior()), BELL),
    ],
    rtol=3e-4,
)
