"""Sheet 5's exercises on shares: the Beta and the Dirichlet."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from helpers.checks import FunctionExercise, Mistake, ValueExercise
from helpers.checks.exercise import Probe
from helpers.checks.unit05_conjugacy.shared import BELL, TWO_TAILS, Pair, bell_interval
from helpers.inference import Beta, Dirichlet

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
        Mistake(
            "data ignored",
            lambda: _shares(_PLAN_PRIOR),
            "Those are the prior's means. Add the counts first.",
        ),
        Mistake(
            "prior replaced by a flat one",
            lambda: _shares(1 + _PLAN_COUNTS),
            "That starts from Dirichlet(1, 1, 1). Her prior is not flat.",
        ),
        Mistake(
            "1 added to each parameter",
            lambda: _shares(_PLAN_PRIOR + _PLAN_COUNTS + 1),
            "Each parameter gains its count, and nothing more.",
        ),
        Mistake(
            "prior and counts multiplied",
            lambda: _shares(_PLAN_PRIOR * _PLAN_COUNTS),
            "Bayes' rule multiplies powers of θ. What does that do to the exponents?",
        ),
        Mistake(
            "divided by the prior's strength",
            lambda: (_PLAN_PRIOR + _PLAN_COUNTS) / 10,
            "Your shares add up to more than 1. The real customers belong in the denominator too.",
        ),
        Mistake(
            "one imaginary customer for each plan",
            lambda: (_PLAN_PRIOR + _PLAN_COUNTS) / 18,
            "Your denominator gains 1 for each plan. How many imaginary customers does this prior "
            "hold?",
        ),
        Mistake(
            "the mode's denominator",
            lambda: (_PLAN_PRIOR + _PLAN_COUNTS) / 22,
            "Your shares add up to more than 1. It is only for the mode that K is taken away.",
        ),
        Mistake(
            "the mode's numerators",
            lambda: (_PLAN_PRIOR + _PLAN_COUNTS - 1) / 25,
            "Your shares add up to less than 1. It is only for the mode that 1 is taken away.",
        ),
    ],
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
            TWO_TAILS,
        ),
        Mistake(
            "only the first category used",
            lambda a, k, group: _group_interval(a, k, group[:1]),
            "That is the interval for one category of the group. Merge them all.",
        ),
        Mistake(
            "only the last category used",
            lambda a, k, group: _group_interval(a, k, group[-1:]),
            "Your loop keeps only its last category. It should add them up.",
        ),
        Mistake(
            "positions counted from 1",
            lambda a, k, group: _group_interval(a, k, [i - 1 for i in group]),
            "You have merged the wrong categories. The positions already count from 0.",
        ),
        Mistake(
            "prior replaced by a flat Beta",
            lambda a, k, group: Beta(*1 + _merged(k, group)).interval(),
            "The prior's parameters merge just as the counts do. They are not replaced by 1 and 1.",
        ),
        Mistake(
            "exponents read as parameters",
            lambda a, k, group: Beta(*_merged(np.add(a, k), group) - 1).interval(),
            "Both of your parameters are 1 too small. Merging adds them and takes nothing away.",
        ),
        Mistake(
            "exponents merged",
            lambda a, k, group: Beta(*_merged(np.add(a, k) - 1, group) + 1).interval(),
            "When categories merge it is the parameters that add, and not the exponents.",
        ),
        Mistake(
            "Normal approximation",
            lambda a, k, group: bell_interval(Beta(*_merged(np.add(a, k), group))),
            BELL,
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
        Mistake(
            "stays and departures swapped",
            lambda a, b, months, left: (a + sum(months) - sum(left), b + sum(left)),
            "θ is the chance of leaving, so it is the departures that join α.",
        ),
        Mistake(
            "leavers' months left out",
            lambda a, b, months, left: (a + sum(left), b + sum(months) - np.dot(months, left)),
            "A customer who left in her third month stayed through two. Those count.",
        ),
        Mistake(
            "all of a leaver's months counted as departures",
            lambda a, b, months, left: (
                a + np.dot(months, left),
                b + sum(months) - np.dot(months, left),
            ),
            "A customer leaves once, in her last month. In the others she stayed.",
        ),
        Mistake(
            "one departure and every month for everyone",
            lambda a, b, months, left: (a + len(left), b + sum(months)),
            "Your update never looks at `left`. Only some customers bring a factor of θ.",
        ),
        Mistake(
            "remaining customers counted as leavers",
            lambda a, b, months, left: _lifetime_update(a, b, months, [1 - x for x in left]),
            "You have read `left` the wrong way round: it is 1 for a customer who has gone.",
        ),
        Mistake(
            "prior ignored",
            lambda a, b, months, left: (sum(left), sum(months) - sum(left)),
            "Those are the data's totals. Add them to the prior's parameters.",
        ),
        Mistake(
            "exponents read as parameters",
            lambda *given: np.subtract(_lifetime_update(*given), 1),
            "Both numbers are 1 too small: they are the exponents of the posterior's kernel.",
        ),
    ],
)
