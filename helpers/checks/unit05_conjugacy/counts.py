"""Sheet 5's exercises on counts: the Beta, the Dirichlet and the Gamma."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from helpers import data
from helpers.checks import FunctionExercise, Mistake, ValueExercise
from helpers.checks.exercise import Probe
from helpers.inference import Beta, Dirichlet, Gamma

Pair = tuple[Any, Any]

_PLAN_PRIOR, _PLAN_COUNTS = np.array([5, 3, 2]), np.array([9, 0, 6])


def _shares(amounts: Any) -> Any:
    return amounts / amounts.sum()


plan_shares = ValueExercise(
    name="plan_shares",
    title="1. By hand",
    reference=lambda: Dirichlet(_PLAN_PRIOR).update(_PLAN_COUNTS).mean(),
    mistakes=[
        Mistake(
            "mode given for the mean",
            lambda: _shares(_PLAN_PRIOR + _PLAN_COUNTS - 1),
            "That is the posterior's peak. The mean uses the parameters themselves, with no 1 "
            "taken away.",
        ),
        Mistake(
            "prior ignored",
            lambda: _shares(_PLAN_COUNTS),
            "That is the MLE, which says that nobody will ever choose the second plan. The "
            "prior's imaginary customers count too.",
        ),
        Mistake(
            "parameters given for shares",
            lambda: _PLAN_PRIOR + _PLAN_COUNTS,
            "Those are the posterior's parameters. Its means are shares, and add up to 1.",
        ),
        Mistake(
            "divided by the real customers only",
            lambda: (_PLAN_PRIOR + _PLAN_COUNTS) / _PLAN_COUNTS.sum(),
            "Your shares add up to more than 1. Who else belongs in the denominator?",
        ),
        Mistake(
            "prior and data weighted equally",
            lambda: (_shares(_PLAN_PRIOR) + _shares(_PLAN_COUNTS)) / 2,
            "You averaged two sets of shares that rest on different numbers of customers. Add "
            "counts first, and divide afterwards.",
        ),
    ],
)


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
    ],
)


def _coal_interval(
    shape: float = 2**2 / 0.8**2, rate: float = 2 / 0.8**2, exposure: Any = None, mass: float = 0.95
) -> Any:
    years = data.load("coal_disasters").set_index("year").loc[1852:1889, "disasters"]
    posterior = Gamma(shape, rate=rate).update(years.sum(), exposure=exposure or len(years))
    return np.array(posterior.interval(mass))


coal_rate_interval = ValueExercise(
    name="coal_rate_interval",
    title="5. Unequal exposures",
    reference=_coal_interval,
    mistakes=[
        Mistake(
            "rows counted as the exposure",
            lambda: _coal_interval(exposure=3),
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
            lambda: _coal_interval() * (2 / 0.8**2 + 38) ** 2,
            "Thousands of disasters a year? SciPy's scale is not the Gamma's rate.",
        ),
        Mistake(
            "5% left in each tail",
            lambda: _coal_interval(mass=0.9),
            "That interval holds 90%. The 5% that is left out is shared between two tails.",
        ),
    ],
    rtol=3e-4,
)


def _merged(amounts: Any, group: Sequence[int]) -> Any:
    """The total inside the group, and the total outside it."""
    return np.array([np.take(amounts, group).sum(), np.delete(amounts, group).sum()])


def _group_interval(alpha: Sequence[float], counts: Sequence[int], group: Sequence[int]) -> Pair:
    return Beta(*_merged(np.add(alpha, counts), group)).interval(0.95)


def _random_group(rng: np.random.Generator) -> Probe:
    size = int(rng.integers(3, 7))
    group = rng.permutation(size)[: rng.integers(1, size)]
    return rng.uniform(0.5, 5, size).tolist(), rng.poisson(6, size).tolist(), group.tolist()


group_share_interval = FunctionExercise(
    name="group_share_interval",
    title="6. Merging categories",
    reference=_group_interval,
    probes=[
        ([2, 3, 1.5, 4], [9, 2, 5, 1], [0, 2]),
        ([1, 1, 1, 1, 1], [3, 0, 8, 2, 6], [4, 1, 3]),
        ([0.5, 2, 2], [1, 12, 4], [0, 1]),
        ([5, 3, 2], [9, 0, 6], [1]),
    ],
    random_probe=_random_group,
    mistakes=[
        Mistake(
            "intervals added",
            lambda a, k, group: np.sum([_group_interval(a, k, [i]) for i in group], axis=0),
            "The shares will not all be at their highest together, so the ends of their intervals "
            "do not add. Merge the categories first.",
        ),
        Mistake(
            "whole strength as the second parameter",
            lambda a, k, group: Beta(_merged(np.add(a, k), group)[0], sum(a) + sum(k)).interval(),
            "The group has been counted on both sides. The second parameter is for the categories "
            "outside it.",
        ),
        Mistake(
            "prior left out",
            lambda a, k, group: Beta(*_merged(k, group)).interval(),
            "Those are the counts alone. Merge the posterior's parameters.",
        ),
        Mistake(
            "counts left out",
            lambda a, k, group: Beta(*_merged(a, group)).interval(),
            "That is the prior's interval. Update first.",
        ),
        Mistake(
            "the other categories' share",
            lambda a, k, group: Beta(*_merged(np.add(a, k), group)[::-1]).interval(),
            "That is the interval for everything outside the group. Which parameter comes first?",
        ),
        Mistake(
            "5% left in each tail",
            lambda a, k, group: Beta(*_merged(np.add(a, k), group)).interval(0.9),
            "That interval holds 90%. The 5% that is left out is shared between two tails.",
        ),
    ],
)


def _lifetime_update(alpha: float, beta: float, months: Sequence[int], left: Sequence[int]) -> Pair:
    posterior = Beta(alpha, beta).update(successes=left, trials=months)
    return posterior.alpha, posterior.beta


lifetime_update = FunctionExercise(
    name="lifetime_update",
    title="9(b). How long do customers stay?",
    reference=_lifetime_update,
    probes=[
        (2, 38, [3, 12, 7, 12, 1], [1, 0, 1, 0, 1]),
        (0.5, 9.5, [6, 2, 9], [0, 1, 0]),
        (3, 7, [4, 1], [1, 1]),
        (1.5, 4, [5, 8, 2], [0, 0, 0]),
    ],
    random_probe=lambda rng: (
        *rng.uniform(0.3, 30, size=2),
        rng.integers(1, 30, size=6).tolist(),
        rng.integers(0, 2, size=6).tolist(),
    ),
    mistakes=[
        Mistake(
            "last month counted as a stay",
            lambda a, b, months, left: (a + sum(left), b + sum(months)),
            "The month in which a customer left has gone into both parameters. For how many "
            "months did she stay?",
        ),
        Mistake(
            "everyone treated as having left",
            lambda a, b, months, left: _lifetime_update(a, b, months, [1] * len(left)),
            "A customer who is still here has brought no factor of θ.",
        ),
        Mistake(
            "remaining customers left out",
            lambda a, b, months, left: (a + sum(left), b + np.dot(months, left) - sum(left)),
            "Those who have not left are the evidence that churn is low. Their months count too.",
        ),
        Mistake(
            "a month taken from everyone",
            lambda a, b, months, left: (a + sum(left), b + sum(months) - len(months)),
            "A customer who is still here stayed through every one of her months, the last too.",
        ),
        Mistake(
            "customers counted, not months",
            lambda a, b, months, left: (a + sum(left), b + len(left) - sum(left)),
            "θ is a chance per month, so a customer of long standing has passed many trials.",
        ),
    ],
)
