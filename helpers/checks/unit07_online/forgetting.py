"""Exercises 8 to 10: forgetting."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from helpers import data
from helpers.checks import FunctionExercise, Mistake, ValueExercise
from helpers.checks.unit07_online.shared import (
    ALL_TRIALS,
    ONLY_STAYERS,
    PEEKING,
    PREDICT_FIRST,
    SWAPPED,
    SWAPPED_ROLES,
    Numbers,
    Pair,
    counts_so_far,
    path_means,
    prior_and_outcomes,
)

_PRIOR_FADES = "prior fades"
_KEEP_THE_PRIOR = (
    "The prior is being multiplied by λ along with the data, so in time nothing is left of it. "
    "Keep it apart from the totals that fade."
)
_PRIOR_REPEATED = "prior added at every step"
_COUNT_IT_ONCE = "The prior has gone into the geometric series with the data. It is counted once."
_SHARE_LOST = "λ taken for the share that is lost"
_NEWEST_FADED = "newest observation already faded"
_AGE_ZERO = "The newest data have age 0, and so weight 1. Fade the old totals before you add."


def _weighted(alpha: float, beta: float, outcomes: Numbers, weights: Any) -> Pair:
    return alpha + weights @ outcomes, beta + weights @ np.subtract(1, outcomes)


def _by_age(outcomes: Numbers, forgetting: float) -> Any:
    return forgetting ** np.arange(len(outcomes), dtype=float)[::-1]


def _all_faded(alpha: float, beta: float, outcomes: Numbers, forgetting: float) -> Pair:
    left = forgetting ** len(outcomes)
    return _weighted(alpha * left, beta * left, outcomes, _by_age(outcomes, forgetting))


def _fading(alpha: float, beta: float, outcomes: Numbers, forgetting: float) -> Pair:
    return _weighted(alpha, beta, outcomes, _by_age(outcomes, forgetting))


fading_beta = FunctionExercise(
    name="fading_beta",
    title="8. A Beta that forgets",
    reference=_fading,
    probes=[
        (2, 38, [1, 1, 0, 1, 0], 0.8),
        (0.5, 9.5, [0, 0, 1], 0.3),
        (7, 3, [1, 0, 0, 0, 1, 1, 0], 0.95),
        (3, 5, [1, 0, 0], 1),
    ],
    random_probe=lambda rng: (*prior_and_outcomes(rng), rng.uniform(0.2, 1)),
    mistakes=[
        Mistake(_PRIOR_FADES, _all_faded, _KEEP_THE_PRIOR),
        Mistake(
            _NEWEST_FADED, lambda a, b, xs, f: _weighted(a, b, xs, f * _by_age(xs, f)), _AGE_ZERO
        ),
        Mistake(
            "ages reversed",
            lambda a, b, xs, f: _fading(a, b, xs[::-1], f),
            "Your heaviest outcome is the first in the list, which is the oldest.",
        ),
        Mistake(
            "failures never fade",
            lambda a, b, xs, f: (_fading(a, b, xs, f)[0], _fading(a, b, xs, 1)[1]),
            "Only the successes are fading, so the estimate will sink towards zero whatever "
            "happens. Old failures are just as stale.",
        ),
        Mistake(
            "faded successes become failures",
            lambda a, b, xs, f: (a + (kept := _by_age(xs, f) @ xs), b + len(xs) - kept),
            "α is right. But you subtract the remembered successes from all the outcomes, so "
            "whatever is forgotten turns into a failure. The number of outcomes fades too.",
        ),
        Mistake(
            "only the matching total fades",
            lambda a, b, xs, f: (
                a + _by_age([x for x in xs if x], f).sum(),
                b + _by_age([x for x in xs if not x], f).sum(),
            ),
            "Your successes age only when a success arrives, and likewise the failures. Every "
            "new outcome makes all the earlier ones a step older.",
        ),
        Mistake(
            "new outcome weighted by 1 − λ",
            lambda a, b, xs, f: _weighted(a, b, xs, (1 - f) * _by_age(xs, f)),
            "That is a moving average, whose weights add up to 1 at most. We need totals: a new "
            "outcome counts as one whole observation.",
        ),
        Mistake(
            ALL_TRIALS,
            lambda a, b, xs, f: (_fading(a, b, xs, f)[0], b + _by_age(xs, f).sum()),
            ONLY_STAYERS,
        ),
        Mistake(SWAPPED, lambda a, b, xs, f: _fading(b, a, xs, f)[::-1], SWAPPED_ROLES),
        Mistake(
            "prior left out",
            lambda a, b, xs, f: _fading(0, 0, xs, f),
            "Those are the right totals for the data. Now add them to the prior.",
        ),
        Mistake(
            _PRIOR_REPEATED,
            lambda a, b, xs, f: _fading(a * (w := _by_age(xs, f).sum()), b * w, xs, f),
            _COUNT_IT_ONCE,
        ),
        Mistake(
            "everything fades after adding",
            lambda a, b, xs, f: f * np.array(_all_faded(a / f, b / f, xs, f)),
            "Two things fade that should not: the prior, and the newest outcome. Fade only the old"
            " totals.",
        ),
        Mistake(
            "nothing fades",
            lambda a, b, xs, f: _fading(a, b, xs, 1),
            "That is ordinary updating. Multiply the remembered totals by λ at each step.",
        ),
        Mistake(
            "one weight for every age",
            lambda a, b, xs, f: _weighted(a, b, xs, np.full(len(xs), f)),
            "Each outcome is multiplied by λ once. It should fade again whenever another arrives.",
        ),
        Mistake(
            _SHARE_LOST,
            lambda a, b, xs, f: _fading(a, b, xs, 1 - f),
            "λ is the share of its weight that an outcome keeps, so λ = 1 forgets nothing.",
        ),
    ],
)

settled_belief = ValueExercise(
    name="settled_belief",
    title="9. Where forgetting settles",
    reference=lambda: (2 + 5 * 4, 38 + 45 * 4),
    mistakes=[
        Mistake(_PRIOR_FADES, lambda: (5 * 4, 45 * 4), _KEEP_THE_PRIOR),
        Mistake(_NEWEST_FADED, lambda: (2 + 5 * 3, 38 + 45 * 3), _AGE_ZERO),
        Mistake(_PRIOR_REPEATED, lambda: ((2 + 5) * 4, (38 + 45) * 4), _COUNT_IT_ONCE),
        Mistake(
            _SHARE_LOST,
            lambda: (2 + 5 / 0.75, 38 + 45 / 0.75),
            "λ is the share of its weight that a month keeps. Sum the series 1 + λ + λ² + ...",
        ),
        Mistake(ALL_TRIALS, lambda: (2 + 5 * 4, 38 + 50 * 4), ONLY_STAYERS),
        Mistake(SWAPPED, lambda: (2 + 45 * 4, 38 + 5 * 4), SWAPPED_ROLES),
        Mistake(
            "one month only",
            lambda: (2 + 5, 38 + 45),
            "That is her belief after the first month. The earlier months fade, but they do not "
            "vanish.",
        ),
        Mistake(
            "two months only",
            lambda: (2 + 5 * 1.75, 38 + 45 * 1.75),
            "That is her belief after the second month. The series of weights goes on for ever.",
        ),
        Mistake(
            "everything fades after adding",
            lambda: (5 * 3, 45 * 3),
            "Two things have faded that should not: the prior, and the latest month.",
        ),
        Mistake(
            "stayers never pile up",
            lambda: (2 + 5 * 4, 38 + 45),
            "α is right. The stayers of earlier months are remembered with the same weights.",
        ),
    ],
    rtol=1e-3,
)


def _total(hits: Any, chance: Any) -> float:
    return np.log(abs(1 - hits - chance)).sum()


def _shot_scores(
    means: Callable[..., Any] = path_means,
    beliefs: slice = slice(-1),
    total: Callable[[Any, Any], float] = _total,
) -> list[float]:
    """`beliefs` picks, from the prior and the posteriors, those that make the predictions."""
    hits = data.load("basketball_shots")["hit"].to_numpy()
    return [total(hits, np.append(0.45, means(9, 11, hits, f))[beliefs]) for f in (1, 0.9, 0.6)]


def _all_faded_means(alpha: float, beta: float, outcomes: Numbers, forgetting: float) -> Any:
    left, weights = forgetting ** counts_so_far(outcomes), _by_age(outcomes, forgetting)[::-1]
    successes = np.convolve(outcomes, weights)[: len(outcomes)]
    return (alpha * left + successes) / ((alpha + beta) * left + weights.cumsum())


hot_hand_scores = ValueExercise(
    name="hot_hand_scores",
    title="10. Does a shooter's form drift?",
    reference=_shot_scores,
    mistakes=[
        Mistake(PEEKING, partial(_shot_scores, beliefs=slice(1, None)), PREDICT_FIRST),
        Mistake(_PRIOR_FADES, partial(_shot_scores, _all_faded_means), _KEEP_THE_PRIOR),
        Mistake(
            "first shot left out",
            lambda: np.subtract(_shot_scores(), np.log(0.45)),
            "One shot has not been scored. The first is predicted too, by the prior.",
        ),
        Mistake(
            "misses scored as hits",
            partial(_shot_scores, total=lambda hits, chance: np.log(chance).sum()),
            "Score the probability of what happened. What probability did you give to a miss?",
        ),
        Mistake(
            "averaged, not summed",
            lambda: np.divide(_shot_scores(), 133),
            "Those are scores for an average shot. The exercise asks for the totals.",
        ),
        Mistake(
            "only the hits scored",
            partial(_shot_scores, total=lambda hits, chance: hits @ np.log(chance)),
            "A miss is an outcome too, and you gave it a probability.",
        ),
        Mistake(
            "last shot left out",
            partial(_shot_scores, total=lambda hits, chance: _total(hits[:-1], chance[:-1])),
            "One shot has not been scored. Does your loop reach the last?",
        ),
        Mistake(
            "probabilities summed",
            partial(_shot_scores, total=lambda hits, chance: abs(1 - hits - chance).sum()),
            "Take the logarithm of each probability before you add them up.",
        ),
        Mistake(
            "hits and misses swapped",
            partial(_shot_scores, total=lambda hits, chance: _total(1 - hits, chance)),
            "You have scored what did not happen. The belief's mean is the probability of a hit.",
        ),
        Mistake(
            "belief never updated",
            partial(_shot_scores, beliefs=slice(1)),
            "The prior is making every prediction, so λ has nothing to act on.",
        ),
        Mistake(
            "final belief used throughout",
            partial(_shot_scores, beliefs=slice(-1, None)),
            "The last posterior has seen every shot. Each prediction may use only the shots before"
            " it.",
        ),
        Mistake(
            "nothing fades",
            lambda: _shot_scores()[:1] * 3,
            "All three totals are that for λ = 1. Is the forgetting factor reaching the update?",
        ),
    ],
)
