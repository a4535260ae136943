"""Eliciting a prior, checking it, and updating it in each segment."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy

from helpers.checks import FunctionExercise, Mistake
from helpers.checks.exercise import Probe
from helpers.checks.unit13_project.inputs import Counts, some_beta, some_segments
from helpers.inference import Beta
from helpers.inference.inputs import Array


def _share_moved(guess: float, churners: int, customers: int, revised: float) -> float:
    return (revised - guess) / (churners / customers - guess)


def _strength(guess: float, churners: int, customers: int, revised: float) -> float:
    return customers / _share_moved(guess, churners, customers, revised) - customers


def _split(mean: float, strength: float) -> Array:
    return strength * np.array([mean, 1 - mean])


def _revision(guess: float, churners: int, customers: int, revised: float) -> Array:
    return _split(guess, _strength(guess, churners, customers, revised))


def _some_revision(rng: np.random.Generator) -> Probe:
    prior, (churners, sizes) = Beta(*some_beta(rng)), some_segments(rng)
    k, n = int(churners[0]), int(sizes[0])
    return prior.mean(), k, n, prior.update(successes=k, trials=n).mean()


prior_from_revision = FunctionExercise(
    name="prior_from_revision",
    title="2. Elicit a prior",
    reference=_revision,
    probes=[(0.1, 8, 20, 0.16), (0.3, 0, 12, 0.22), (0.05, 5, 5, 0.3), (0.6, 9, 40, 0.3)],
    random_probe=_some_revision,
    mistakes=[
        Mistake(
            "posterior given for the prior",
            lambda m, k, n, r: _revision(m, k, n, r) + np.array([k, n - k]),
            "That is what the owner would believe after the imagined customers. They never "
            "existed, so they must not stay in the prior.",
        ),
        Mistake(
            "posterior's strength used",
            lambda m, k, n, r: _split(m, _strength(m, k, n, r) + n),
            "Your strength includes the imagined customers. The revised guess has the prior's "
            "strength plus their number in its denominator.",
        ),
        Mistake(
            "centred on the revised guess",
            lambda m, k, n, r: _split(r, _strength(m, k, n, r)),
            "The strength is right, but the mean is the revised guess. Which of the two guesses "
            "came before any data?",
        ),
        Mistake(
            "guesses read as modes",
            lambda *answers: _revision(*answers) + 1,
            "That prior has its mode at the guess. The question reads both guesses as means.",
        ),
        Mistake(
            "weights of prior and data swapped",
            lambda m, k, n, r: _split(m, n**2 / _strength(m, k, n, r)),
            "Your prior gets stronger the further the owner moves. Would someone who is sure "
            "move a long way, or hardly at all?",
        ),
        Mistake(
            "mean and strength returned",
            lambda m, k, n, r: (m, _strength(m, k, n, r)),
            "Those are the mean and the strength. One more step turns them into α and β.",
        ),
        Mistake(
            "strength given for β",
            lambda m, k, n, r: _strength(m, k, n, r) * np.array([m, 1]),
            "α is right, but the strength is α + β. How much of it is left for β?",
        ),
        Mistake(
            "imagined customers taken as the strength",
            lambda m, k, n, r: _split(m, n),
            "The imagined sample only measures the strength. How far did it move the owner?",
        ),
        Mistake(
            "stayers given for customers",
            lambda m, k, n, r: _split(m, (k - r * (n - k)) / (r - m)),
            "The posterior's strength grows by every imagined customer, churners included.",
        ),
        Mistake(
            "parameters rounded",
            lambda *answers: _revision(*answers).round(),
            "Imaginary customers need not be whole. Rounding α and β moves the prior's mean.",
        ),
        Mistake(
            "churners counted twice",
            lambda m, k, n, r: _split(m, (k - r * (n + k)) / (r - m)),
            "β gains only those who stayed, so the strength grows by N in all.",
        ),
    ],
)


def _tails(counts: Any, churners: int) -> tuple[float, float]:
    return counts.cdf(churners), counts.sf(churners - 1)


def _surprise(alpha: float, beta: float, churners: int, customers: int) -> tuple[float, float]:
    return _tails(Beta(alpha, beta).predictive(customers), churners)


def _some_segment(rng: np.random.Generator) -> Probe:
    churners, sizes = some_segments(rng)
    return *some_beta(rng), int(churners[0]), int(sizes[0])


prior_surprise = FunctionExercise(
    name="prior_surprise",
    title="3. Check the prior",
    reference=_surprise,
    probes=[(3, 17, 7, 25), (1.5, 6, 2, 30), (4, 9, 0, 12), (0.5, 2, 6, 6), (6, 14, 90, 400)],
    random_probe=_some_segment,
    mistakes=[
        Mistake(
            "observed count left out of the upper tail",
            lambda a, b, k, n: (_surprise(a, b, k, n)[0], _surprise(a, b, k + 1, n)[1]),
            "Your second number is the chance of strictly more. Both tails include the count "
            "that was seen, so together they come to more than 1.",
        ),
        Mistake(
            "upper tail moved the wrong way",
            lambda a, b, k, n: (_surprise(a, b, k, n)[0], _surprise(a, b, k + 2, n)[1]),
            "Your upper tail starts two counts too high. `sf(x)` is the chance of more than x, so "
            "which x takes in the count that was seen?",
        ),
        Mistake(
            "observed count left out of the lower tail",
            lambda a, b, k, n: (_surprise(a, b, k - 1, n)[0], _surprise(a, b, k, n)[1]),
            "Your first number is the chance of strictly fewer. With no churners it would always "
            "be zero, however ordinary that is.",
        ),
        Mistake(
            "plug-in given for the predictive",
            lambda a, b, k, n: _tails(scipy.stats.binom(n, a / (a + b)), k),
            "A binomial takes the owner's guess as certain, which makes any miss look alarming. "
            "Average over the rates that the prior allows.",
        ),
        Mistake(
            "updated before the check",
            lambda a, b, k, n: _surprise(a + k, b + n - k, k, n),
            "That is the posterior's forecast of the very data that made it. The check asks what "
            "the prior expected beforehand.",
        ),
        Mistake(
            "tails of the rate, not of the count",
            lambda a, b, k, n: (Beta(a, b).cdf(k / n), Beta(a, b).sf(k / n)),
            "That treats the observed share as the true rate. A share from a few customers also "
            "holds luck: use the distribution of the count.",
        ),
        Mistake(
            "tails swapped",
            lambda *segment: _surprise(*segment)[::-1],
            "Both numbers are right. Give the chance of so few first.",
        ),
        Mistake(
            "observed count left out of both tails",
            lambda a, b, k, n: (_surprise(a, b, k - 1, n)[0], _surprise(a, b, k + 1, n)[1]),
            "Those are the chances of strictly fewer and strictly more. Both should include the "
            "count.",
        ),
        Mistake(
            "α and β swapped",
            lambda a, b, k, n: _surprise(b, a, k, n),
            "You have forecast the stayers. α goes with the churners.",
        ),
        Mistake(
            "stayers given for customers",
            lambda a, b, k, n: _tails(scipy.stats.betabinom(n - k, a, b), k),
            "The number of trials is all the customers, not only those who stayed.",
        ),
        Mistake(
            "last count left out",
            lambda a, b, k, n: np.subtract(_surprise(a, b, k, n), [0, _surprise(a, b, n, n)[1]]),
            "Every customer might have left. Does your upper sum reach that far?",
        ),
    ],
)


def _table(
    alpha: float,
    beta: float,
    churners: Counts,
    sizes: Counts,
    *,
    centre: Callable[[Beta], float] = Beta.mean,
    ends: Callable[[Beta], Any] = lambda belief: belief.interval(0.9),
) -> Array:
    beliefs = [Beta(alpha + k, beta + n - k) for k, n in zip(churners, sizes, strict=True)]
    return np.array([[centre(belief), *ends(belief)] for belief in beliefs]).T


segment_table = FunctionExercise(
    name="segment_table",
    title="4. Estimate by segment",
    reference=lambda alpha, beta, churners, sizes: _table(alpha, beta, churners, sizes),
    probes=[
        (3, 17, np.array([7, 1]), np.array([25, 14])),
        (1.5, 6, np.array([0, 9, 4, 30]), np.array([11, 20, 4, 200])),
        (0.5, 9.5, np.array([2, 0, 5]), np.array([30, 8, 9])),
        (4, 9, np.array([3]), np.array([40])),
    ],
    random_probe=lambda rng: (*some_beta(rng), *some_segments(rng)),
    mistakes=[
        Mistake(
            "β gains N, not N − k",
            lambda a, b, k, n: _table(a, b, k, n + k),
            "The second parameter has gained every customer, churners included. Who belongs there?",
        ),
        Mistake(
            "mode given for the mean",
            partial(_table, centre=Beta.mode),
            "The intervals are right, but the estimates are MAPs. A forecast of the next customer "
            "needs the posterior mean.",
        ),
        Mistake(
            "observed share given for the mean",
            lambda a, b, k, n: [k / n, *_table(a, b, k, n)[1:]],
            "The intervals are right, but the estimates are MLEs, which leave the prior out.",
        ),
        Mistake(
            "95% interval",
            partial(_table, ends=lambda belief: belief.interval(0.95)),
            "Those intervals hold 95%. The project uses 90% throughout.",
        ),
        Mistake(
            "10% left in each tail",
            partial(_table, ends=lambda belief: belief.interval(0.8)),
            "Those intervals hold 80%. The 10% outside is shared between two tails.",
        ),
        Mistake(
            "one segment updates the next",
            lambda a, b, k, n: _table(a, b, np.cumsum(k), np.cumsum(n)),
            "Each segment has started from the posterior of the one before. They have different "
            "rates, so each starts afresh from the prior.",
        ),
        Mistake(
            "one row for each segment",
            lambda *inputs: _table(*inputs).T,
            "The numbers are right, but grouped by segment. Return all the means, then all the "
            "low ends, then all the high ends.",
        ),
        Mistake(
            "median given for the mean",
            partial(_table, centre=lambda belief: belief.ppf(0.5)),
            "The intervals are right, but the estimates are medians.",
        ),
        Mistake(
            "Normal interval",
            partial(_table, ends=lambda p: p.mean() + p.std() * scipy.special.ndtri([0.05, 0.95])),
            "Mean ± 1.645 sd suits a Normal. These posteriors are lopsided, so use their "
            "quantiles.",
        ),
        Mistake(
            "ends swapped",
            partial(_table, ends=lambda belief: belief.interval(0.9)[::-1]),
            "The low ends come before the high ends.",
        ),
        Mistake(
            "flat prior used",
            lambda a, b, k, n: _table(1, 1, k, n),
            "Those posteriors start from Beta(1, 1). Use the prior that was passed in.",
        ),
        Mistake(
            "pseudo-counts of the mode",
            lambda a, b, k, n: _table(a - 1, b - 1, k, n),
            "The posterior's parameters are the prior's plus the counts, with nothing taken off.",
        ),
        Mistake(
            "segments pooled",
            lambda a, b, k, n: _table(a, b, 0 * k + k.sum(), 0 * n + n.sum()),
            "Every segment has the posterior of the whole file. Update each with its own "
            "customers.",
        ),
    ],
)
