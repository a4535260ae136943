"""The evidence of several Poisson rates, and the prior that it chooses."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy

from helpers import data
from helpers.checks import FunctionExercise, Mistake, ValueExercise
from helpers.inference import Gamma


def _count_terms(shape: float, rate: float, counts: Any, exposures: Any) -> Any:
    log_gamma = scipy.special.gammaln
    return (
        log_gamma(shape + counts)
        - log_gamma(shape)
        - log_gamma(counts + 1)
        - shape * np.log1p(exposures / rate)
        - counts * np.log1p(rate / exposures)
    )


def _counts_evidence(mean: float, strength: float, counts: Any, exposures: Any) -> float:
    return _count_terms(mean * strength, strength, counts, exposures).sum()


groups_log_evidence = FunctionExercise(
    name="groups_log_evidence",
    title="4. The evidence of several rates",
    reference=_counts_evidence,
    probes=[
        (0.7, 12, np.array([10, 3, 7]), np.array([10, 8, 5])),
        (2.5, 0.6, np.array([0, 9, 4, 1]), np.array([0.5, 2, 3, 1.5])),
        (0.2, 40, np.array([6, 0]), np.array([9, 4])),
        (30, 8, np.array([310, 95, 420]), np.array([10, 4, 12])),
    ],
    random_probe=lambda rng: (
        rng.uniform(0.2, 4),
        rng.uniform(0.5, 50),
        rng.poisson(6, 4),
        rng.uniform(1, 9, 4),
    ),
    mistakes=[
        Mistake(
            "one rate shared by all groups",
            lambda m, s, k, t: Gamma(m * s, rate=s).log_evidence(k, exposure=t),
            "That is the evidence if all the groups have the very same rate. They share a prior, "
            "and each draws its own rate from it, so each has its own integral.",
        ),
        Mistake(
            "counts pooled first",
            lambda m, s, k, t: _counts_evidence(m, s, k.sum(), t.sum()),
            "The totals cannot show how much the groups differ, which is what the strength "
            "describes. Score each group, then combine.",
        ),
        Mistake(
            "negative binomial's p flipped",
            lambda m, s, k, t: _count_terms(m * s, t, k, s).sum(),
            "In yours, a longer exposure predicts fewer events. SciPy's p is the number that is "
            "raised to the power of the shape.",
        ),
        Mistake(
            "mean used as the shape",
            lambda m, s, k, t: _count_terms(m, s, k, t).sum(),
            "A Gamma's mean is its shape divided by its rate. Which shape gives this mean?",
        ),
        Mistake(
            "exposures ignored",
            lambda m, s, k, t: _counts_evidence(m, s, k, 1),
            "Each count was gathered over its own exposure, and a longer one predicts more events.",
        ),
        Mistake(
            "sign reversed",
            lambda *given: -_counts_evidence(*given),
            "The log of a probability is never positive. This is a score to maximise, not a loss.",
        ),
        Mistake(
            "k! left out",
            lambda m, s, k, t: _counts_evidence(m, s, k, t) + scipy.special.gammaln(k + 1).sum(),
            "That would find the right peak, but the question wants every constant. One factor "
            "depends on the counts alone.",
        ),
        Mistake(
            "Γ(k) given for k!",
            lambda m, s, k, t: _counts_evidence(m, s, k, t) + np.log(k).sum(),
            "Γ(k) is (k − 1)!, so a factorial needs gammaln of one more.",
        ),
        Mistake(
            "probabilities added",
            lambda m, s, k, t: np.logaddexp.reduce(_count_terms(m * s, s, k, t)),
            "All the counts happened together, so their probabilities multiply. Add the logs.",
        ),
        Mistake(
            "groups not combined",
            lambda m, s, k, t: _count_terms(m * s, s, k, t),
            "Those are the groups' own log evidences. Combine them into one number.",
        ),
        Mistake(
            "averaged, not summed",
            lambda m, s, k, t: _counts_evidence(m, s, k, t) / len(k),
            "The log probability of all the counts is a sum over the groups.",
        ),
        Mistake(
            "rate read as a scale",
            lambda m, s, k, t: _count_terms(m * s, 1 / s, k, t).sum(),
            "The strength is the Gamma's rate, an imaginary exposure. You have used its "
            "reciprocal.",
        ),
        Mistake(
            "mean rate plugged in",
            lambda m, s, k, t: scipy.stats.poisson.logpmf(k, m * t).sum(),
            "That gives every group exactly the mean rate, and the strength does nothing. Average "
            "over each group's own rate.",
        ),
    ],
)


def _corps(
    pick: Callable[..., float] = lambda strength, evidence, miss: evidence,
    estimate: Callable[..., Any] = lambda k, mean, s: (k + mean * s) / (10 + s),
    unit: int = 1,
    power: float = 1,
    centre: Callable[[Any, Any], float] = lambda early, later: early.mean() / 10,
    score: Callable[[Any], float] = lambda misses: np.mean(misses**2),
) -> tuple[float, float]:
    kicks = data.load("horse_kicks")
    corps = np.unique(kicks["corps"], return_inverse=True)[1]
    deaths, first = kicks["deaths"].to_numpy(), kicks["year"].to_numpy() < 1885
    early, later = np.bincount(corps, deaths * first), np.bincount(corps, deaths * ~first) / 10
    mean = centre(early, later)
    rows = [
        (s, _counts_evidence(mean, s, early, 10), score(estimate(early, mean, s) - later))
        for s in (1, 3, 10, 30, 100, 300)
    ]
    strength, _, miss = max(rows, key=lambda row: pick(*row))
    return strength, (unit**2 * miss) ** power


corps_pooling = ValueExercise(
    name="corps_pooling",
    title="5. Between one rate and fourteen",
    reference=_corps,
    mistakes=[
        Mistake(
            "chosen with hindsight",
            partial(_corps, pick=lambda strength, evidence, miss: -miss),
            "That strength has the best score on the second decade, which nobody knew in 1884. "
            "Choose from the first decade alone.",
        ),
        Mistake(
            "mode given for the mean",
            partial(_corps, estimate=lambda k, mean, s: (k + mean * s - 1) / (10 + s)),
            "The strength is right, but you scored each posterior's mode. Score its mean.",
        ),
        Mistake(
            "totals scored, not rates",
            partial(_corps, unit=10),
            "The strength is right, but that score is for deaths in a decade. Use deaths a year.",
        ),
        Mistake(
            "square root taken",
            partial(_corps, power=0.5),
            "The strength is right, and that is the typical miss. Give the mean squared miss.",
        ),
        Mistake(
            "μ is a decade's deaths",
            partial(_corps, centre=lambda early, later: early.mean()),
            "The rates are deaths a year, so their mean must be too. Each total covers ten years.",
        ),
        Mistake(
            "μ from all twenty years",
            partial(_corps, centre=lambda early, later: (early.mean() / 10 + later.mean()) / 2),
            "The second decade has leaked into your prior's mean. Use the first alone.",
        ),
        Mistake(
            "exposure left out of the update",
            partial(_corps, estimate=lambda k, mean, s: (k + mean * s) / (1 + s)),
            "The strength is right. The Gamma's rate gains the whole exposure, not 1.",
        ),
        Mistake(
            "yearly rate used as the count",
            partial(_corps, estimate=lambda k, mean, s: (k / 10 + mean * s) / (10 + s)),
            "The strength is right. The Gamma's shape gains all the deaths, not the deaths a year.",
        ),
        Mistake(
            "own rates scored",
            partial(_corps, estimate=lambda k, mean, s: k / 10),
            "The strength is right, but you scored each corps' own rate. Shrink it first.",
        ),
        Mistake(
            "squares added, not averaged",
            partial(_corps, score=lambda misses: np.sum(misses**2)),
            "The strength is right, and that is the total over the corps. Give the mean.",
        ),
        Mistake(
            "absolute misses scored",
            partial(_corps, score=lambda misses: np.abs(misses).mean()),
            "The strength is right, but the score squares each miss.",
        ),
        Mistake(
            "weakest prior chosen",
            partial(_corps, pick=lambda strength, evidence, miss: -evidence),
            "That strength makes the data least probable. Choose the highest log evidence, and "
            "check that each exposure in it is ten years.",
        ),
    ],
)
