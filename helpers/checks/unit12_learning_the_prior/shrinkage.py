"""Shrinking by a share that comes from a formula."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from helpers.checks import FunctionExercise, Mistake, ValueExercise
from helpers.checks.exercise import Probe
from helpers.inference import Beta

_BRANCH = Beta.from_mean(0.08, strength=60).update(successes=5, trials=20)

branch_estimate = ValueExercise(
    name="branch_estimate",
    title="1. By hand",
    reference=lambda: (20 / _BRANCH.strength, _BRANCH.mean()),
    mistakes=[
        Mistake(
            "share given to the prior",
            lambda: (0.75, 0.08 + 0.75 * 0.17),
            "Twenty real members should not outweigh sixty imaginary ones. The share kept is "
            "the weight on the branch's own data.",
        ),
        Mistake(
            "share lost reported",
            lambda: (0.75, _BRANCH.mean()),
            "The estimate is right, but the first number is the share of the deviation that was "
            "taken away.",
        ),
        Mistake(
            "real members left out of the total",
            lambda: (1 / 3, 0.08 + 0.17 / 3),
            "N/s would pass 1 for a large branch. The share is out of all the members, real "
            "and imaginary.",
        ),
        Mistake(
            "shrunk towards zero",
            lambda: (0.25, 0.25 * 0.25),
            "That is below both the branch's rate and the chain's. It is the deviation from the "
            "prior mean that shrinks, not the rate itself.",
        ),
        Mistake(
            "mode given for the mean",
            lambda: (0.25, _BRANCH.mode()),
            "That is the MAP. The question asks for the posterior mean.",
        ),
        Mistake(
            "pair in the wrong order",
            lambda: (_BRANCH.mean(), 0.25),
            "The share kept comes first, and the estimated rate second.",
        ),
        Mistake(
            "weights swapped in the estimate",
            lambda: (0.25, 0.08 + 0.75 * 0.17),
            "The share is right, but your estimate goes that share of the way from the branch to "
            "the prior. Start from the prior mean.",
        ),
        Mistake(
            "deviation given for the share",
            lambda: (0.25 * 0.17, _BRANCH.mean()),
            "The estimate is right. The first number should be a fraction of the deviation, not "
            "the distance itself.",
        ),
        Mistake(
            "prior mean not added back",
            lambda: (0.25, 0.25 * 0.17),
            "That is the deviation which is kept. From what does it deviate?",
        ),
        Mistake(
            "β gains N, not N − k",
            lambda: (0.25, _BRANCH.alpha / 85),
            "Your total counts the five leavers twice. They are among the 20 members.",
        ),
        Mistake(
            "mean used as α",
            lambda: (0.25, 5.08 / 80),
            "The prior's imaginary leavers are its mean times its strength, not the mean alone.",
        ),
        Mistake(
            "estimate as a percentage",
            lambda: (0.25, 100 * _BRANCH.mean()),
            "The second number is a percentage. Give both as fractions of 1.",
        ),
    ],
    rtol=1e-3,
)


def _share(ratio: float, trials: int) -> float:
    return trials * (ratio - 1) / (ratio * (trials - 1))


def _moments(
    successes: Any,
    trials: int,
    ddof: int = 1,
    share: Callable[..., float] = _share,
    low: float = 0,
    high: float = 1,
    stretch: float = 1,
) -> float:
    rates = np.divide(successes, trials)
    ratio = stretch * rates.var(ddof=ddof) * trials / (rates.mean() * (1 - rates.mean()))
    return float(np.clip(share(max(ratio, 1e-12), trials), low, high))


def _strength_between_edges(successes: Any, trials: int) -> float:
    kept = _moments(successes, trials)
    return trials / kept - trials if 0 < kept < 1 else kept


def _groups_of_one_size(rng: np.random.Generator) -> Probe:
    trials = int(rng.integers(8, 60))
    return rng.integers(1, trials // 2, size=rng.integers(4, 9)), trials


kept_by_moments = FunctionExercise(
    name="kept_by_moments",
    title="2(b). A prior from the spread",
    reference=lambda successes, trials: _moments(successes, trials),
    probes=[
        (np.array([1, 7, 3, 12, 4]), 30),
        (np.array([0, 5, 1, 6]), 8),
        (np.array([9, 22, 14, 30, 11, 17]), 100),
        (np.array([4, 5, 4, 6, 5]), 20),
        (np.array([3, 3, 3]), 10),
        (np.array([0, 6, 0]), 6),
    ],
    random_probe=_groups_of_one_size,
    mistakes=[
        Mistake(
            "variance divided by J",
            partial(_moments, ddof=0),
            "NumPy's var divides by J unless told otherwise, which understates the spread of a "
            "few groups. The exercise asks for J − 1.",
        ),
        Mistake(
            "Normal approximation used",
            partial(_moments, share=lambda ratio, trials: 1 - 1 / ratio),
            "1 − 1/R is the share under the Normal model. For a Beta prior, solve the equation "
            "of part (a): a factor that depends on N remains.",
        ),
        Mistake(
            "negative share returned",
            partial(_moments, low=-np.inf),
            "These groups are closer together than luck alone would usually put them. No "
            "strength does that; which one comes nearest?",
        ),
        Mistake(
            "share lost returned",
            lambda successes, trials: 1 - _moments(successes, trials),
            "Yours falls as the groups spread out. The more they differ, the more of its own "
            "deviation each should keep.",
        ),
        Mistake(
            "share lost between the edges",
            partial(_moments, share=lambda r, n: 1 - _share(r, n) if 1 < r < n else r > 1),
            "Your edges are right, but between them you return the prior's weight. The share "
            "kept is the weight on the group's own data.",
        ),
        Mistake(
            "strength returned",
            lambda successes, trials: np.divide(trials, _moments(successes, trials)) - trials,
            "That is the strength s. One more step turns it into the share kept.",
        ),
        Mistake(
            "strength returned between the edges",
            _strength_between_edges,
            "Your edges are right, but between them you return the strength s. One more step "
            "turns it into the share kept.",
        ),
        Mistake(
            "neither edge handled",
            partial(_moments, low=-np.inf, high=np.inf),
            "A share lies between 0 and 1, but R can fall outside the range that any strength "
            "gives. Deal with both edges first.",
        ),
        Mistake(
            "share above 1 returned",
            partial(_moments, high=np.inf),
            "These groups differ even more than a strength of 0 would explain. No group can keep "
            "more than all of its deviation.",
        ),
        Mistake(
            "variance of the counts",
            lambda k, n: _moments(k, n, stretch=n**2),
            "R compares variances of shares. Divide the counts by N before you take their "
            "variance.",
        ),
        Mistake(
            "luck not divided by N",
            lambda k, n: _moments(k, n, stretch=1 / n),
            "μ(1 − μ) is the variance of one trial. What is the variance from luck in a share of "
            "N?",
        ),
        Mistake(
            "sd used as the variance",
            lambda k, n: _moments(k, n, stretch=1 / max(np.std(k / n, ddof=1), 1e-12)),
            "R is a ratio of variances, and you have an sd on top.",
        ),
        Mistake(
            "sign slip in solving for the strength",
            partial(
                _moments, share=lambda r, n: n / (n + (n - r) / (r + 1)) if 1 < r < n else r > 1
            ),
            "Your strength stays finite as R falls to 1, where luck explains all of the spread. "
            "Check the signs where you collected the terms in s.",
        ),
        Mistake(
            "strength's equation upside down",
            partial(
                _moments, share=lambda r, n: n / (n + (r - 1) / (n - r)) if 1 < r < n else r > 1
            ),
            "In yours, a wider spread means a stronger prior. Solve R(1 + s) = N + s again.",
        ),
    ],
)


def _stein(
    table: Any,
    noise_sd: float,
    lost: int = 3,
    low: float = 0,
    centred: bool = True,
    pull: Callable[[float], float] = lambda removed: removed,
) -> Any:
    groups, repeats = np.shape(table)
    averages = np.mean(table, axis=1)
    centre = averages.mean() if centred else 0
    squares = np.linalg.norm(averages - centre) ** 2
    removed = min((groups - lost) * noise_sd**2 / repeats / squares, 1 - low)
    return averages - pull(removed) * (averages - centre)


def _measurements(rng: np.random.Generator) -> Probe:
    groups = rng.integers(4, 9)
    return rng.normal(rng.normal(20, 2, (groups, 1)), 3, (groups, 3)), rng.uniform(1.5, 5)


stein_means = FunctionExercise(
    name="stein_means",
    title="3. James–Stein for measurements",
    reference=lambda table, noise_sd: _stein(table, noise_sd),
    probes=[
        (np.array([[9.0, 13], [16, 20], [7, 5], [12, 15], [21, 17]]), 3.0),
        (np.array([[1.2, 0.8, 1.6], [2.4, 1.9, 2.0], [0.1, 0.9, 0.5], [1.0, 1.9, 1.3]]), 0.7),
        (np.array([[50.0, 58], [41, 47], [66, 60], [52, 49], [39, 45], [57, 61]]), 6.0),
        (np.array([[10.0, 12], [13, 10], [9, 12], [12, 12], [11, 9]]), 4.0),
    ],
    random_probe=_measurements,
    mistakes=[
        Mistake(
            "noise of one measurement used",
            lambda table, sd: _stein(table, sd * np.shape(table)[1] ** 0.5),
            "You shrink too hard. The values being shrunk are averages, and an average is less "
            "noisy than one measurement.",
        ),
        Mistake(
            "sd used as a variance",
            lambda table, sd: _stein(table, sd**0.5),
            "S is a sum of squares, so what you compare it with must be in squared units too.",
        ),
        Mistake(
            "standard error used as a variance",
            lambda table, sd: _stein(table, (sd * np.shape(table)[1] ** 0.5) ** 0.5),
            "You have the sd of a row's average, but S is a sum of squares. What you compare it "
            "with must be in squared units too.",
        ),
        Mistake(
            "shrunk towards zero",
            partial(_stein, centred=False),
            "Adding 100 to every measurement should add 100 to every estimate. Shrink the "
            "deviations from the grand mean.",
        ),
        Mistake(
            "J − 2 for J − 3",
            partial(_stein, lost=2),
            "J − 2 belongs to the version that shrinks towards a fixed point. Estimating the "
            "centre uses up one more.",
        ),
        Mistake(
            "J for J − 3",
            partial(_stein, lost=0),
            "That is the share which maximises the evidence. James–Stein estimates the "
            "reciprocal of the variance without bias.",
        ),
        Mistake(
            "negative share kept",
            partial(_stein, low=-np.inf),
            "Here your estimates come out in the reverse order of the averages. What should "
            "happen when the formula's share is below zero?",
        ),
        Mistake(
            "J − 1 for J − 3",
            partial(_stein, lost=1),
            "S/(J − 1) estimates the variance without bias, but the share needs its reciprocal.",
        ),
        Mistake(
            "variance used for S",
            lambda table, sd: _stein(table, sd * len(table) ** 0.5),
            "S is the sum of the squared deviations, and NumPy's var is their average.",
        ),
        Mistake(
            "sample variance used for S",
            lambda table, sd: _stein(table, sd * (len(table) - 1) ** 0.5),
            "S is the sum of the squared deviations, with no divisor.",
        ),
        Mistake(
            "sd divided by the count",
            lambda table, sd: _stein(table, sd / np.shape(table)[1] ** 0.5),
            "Averaging n measurements divides the variance by n, and so the sd by only √n.",
        ),
        Mistake(
            "variance divided by the root of the count",
            lambda table, sd: _stein(table, sd * np.shape(table)[1] ** 0.25),
            "It is the sd of an average that falls with √n. What happens to its variance?",
        ),
        Mistake(
            "noise divided by the number of rows",
            lambda table, sd: _stein(table, sd * (np.shape(table)[1] / len(table)) ** 0.5),
            "Each average is made from one row. How many measurements is that?",
        ),
        Mistake(
            "share lost is kept",
            partial(_stein, pull=lambda removed: 1 - removed),
            "(J − 3)σ²/S is the share that luck explains. Keep the rest.",
        ),
        Mistake(
            "grand mean not added back",
            lambda table, sd: _stein(table, sd) - np.mean(table),
            "Those are the shrunken deviations. From what do they deviate?",
        ),
    ],
)
