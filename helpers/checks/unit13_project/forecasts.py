"""Forecasting a total over segments, and scoring forecasts."""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy

from helpers.checks import FunctionExercise, Mistake
from helpers.checks.exercise import Probe
from helpers.checks.unit13_project.inputs import Counts, some_segments
from helpers.inference import Beta
from helpers.inference.inputs import Array


def _variances(alphas: Array, betas: Array, future: Counts) -> Array:
    segments = zip(alphas, betas, future, strict=True)
    return np.array([Beta(a, b).predictive(n).var() for a, b, n in segments])


def _luck(alphas: Array, betas: Array, future: Counts) -> float:
    return np.sum(future * alphas * betas / (alphas + betas) ** 2)


def _doubt(alphas: Array, betas: Array, future: Counts) -> float:
    return sum(n**2 * Beta(a, b).var() for a, b, n in zip(alphas, betas, future, strict=True))


def _with_spread(spread: Callable[..., float]) -> Callable[..., tuple[float, float]]:
    def forecast(alphas: Array, betas: Array, future: Counts) -> tuple[float, float]:
        return np.sum(future * alphas / (alphas + betas)), spread(alphas, betas, future)

    return forecast


def _some_forecast(rng: np.random.Generator) -> Probe:
    churners, sizes = some_segments(rng)
    return churners + 1.5, sizes - churners + 6.0, rng.integers(1, 500, size=len(sizes))


total_forecast = FunctionExercise(
    name="total_forecast",
    title="5. Predict",
    reference=_with_spread(lambda *segments: np.sqrt(_variances(*segments).sum())),
    probes=[
        (np.array([10.0, 4.0]), np.array([35.0, 30.0]), np.array([60, 25])),
        (np.array([1.5, 9, 3]), np.array([17, 12, 4.5]), np.array([200, 30, 8])),
        (np.array([2.0, 30, 6, 1]), np.array([5.0, 170, 9, 40]), np.array([3, 500, 1, 12])),
        (np.array([7.0]), np.array([83.0]), np.array([100])),
    ],
    random_probe=_some_forecast,
    mistakes=[
        Mistake(
            "standard deviations added",
            _with_spread(lambda *segments: np.sqrt(_variances(*segments)).sum()),
            "That would be right if all the segments were always unlucky together. For "
            "independent counts, which measure of spread adds?",
        ),
        Mistake(
            "variance given for the sd",
            _with_spread(lambda *segments: _variances(*segments).sum()),
            "The second number is the variance. The owner needs a spread in customers.",
        ),
        Mistake(
            "plug-in given for the predictive",
            _with_spread(lambda *segments: np.sqrt(_luck(*segments))),
            "That is the spread if every rate were known exactly. Doubt about the rates widens it.",
        ),
        Mistake(
            "luck left out",
            _with_spread(lambda *segments: np.sqrt(_doubt(*segments))),
            "That is the doubt about the rates alone. Even at known rates the count would vary.",
        ),
        Mistake(
            "luck taken at the mean rate",
            _with_spread(lambda *segments: np.sqrt(_luck(*segments) + _doubt(*segments))),
            "Nearly. The binomial variance has to be averaged over the posterior, and the average "
            "of θ(1 − θ) is a little below its value at the mean.",
        ),
        Mistake(
            "segments pooled",
            lambda a, b, n: (
                (pooled := Beta(a.sum(), b.sum()).predictive(n.sum())).mean(),
                pooled.std(),
            ),
            "Adding the parameters gives every customer one shared rate. Forecast each segment "
            "from its own posterior, then combine the forecasts.",
        ),
        Mistake(
            "root of the summed sds",
            _with_spread(lambda *segments: np.sqrt(np.sqrt(_variances(*segments)).sum())),
            "It is the variances that add. Square each sd before you sum.",
        ),
        Mistake(
            "variances averaged",
            _with_spread(lambda *segments: np.sqrt(_variances(*segments).mean())),
            "That is the spread of a typical segment. The total has the variance of them all.",
        ),
        Mistake(
            "rate's variance not scaled by the square",
            _with_spread(lambda a, b, n: np.sqrt(_luck(a, b, n) + _doubt(a, b, n**0.5))),
            "A segment's customers share one rate, so an error in it is multiplied by their "
            "number, and its variance by the square.",
        ),
        Mistake(
            "segments not combined",
            lambda a, b, n: (n * a / (a + b), np.sqrt(_variances(a, b, n))),
            "Those are the segments' own forecasts. Return two numbers, for the total.",
        ),
        Mistake(
            "stayers forecast",
            lambda a, b, n: (n @ (b / (a + b)), np.sqrt(_variances(a, b, n).sum())),
            "That is how many will stay. α goes with the churners.",
        ),
    ],
)


def _totals(chances: Array, churners: Counts, sizes: Counts) -> Array:
    return scipy.special.xlogy(churners, chances) + scipy.special.xlog1py(
        sizes - churners, -chances
    )


def _score(chances: Array, churners: Counts, sizes: Counts) -> float:
    return _totals(chances, churners, sizes).sum() / sizes.sum()


def _clipped_score(least: float, chances: Array, churners: Counts, sizes: Counts) -> float:
    return _score(np.clip(chances, least, 1 - least), churners, sizes)


def _some_scoring(rng: np.random.Generator) -> Probe:
    churners, sizes = some_segments(rng)
    return rng.uniform(0.02, 0.7, size=len(sizes)), churners, sizes


score_per_customer = FunctionExercise(
    name="score_per_customer",
    title="9. Score it on customers you have not seen",
    reference=_score,
    probes=[
        (np.array([0.3, 0.1]), np.array([14, 1]), np.array([40, 25])),
        (np.array([0.05, 0.6, 0.2]), np.array([3, 5, 0]), np.array([90, 7, 12])),
        (np.array([0.25]), np.array([900]), np.array([5000])),
        (np.array([0.4, 0.0]), np.array([6, 0]), np.array([20, 9])),
        (np.array([1.0, 0.15]), np.array([3, 4]), np.array([3, 30])),
        (np.array([0.4, 0.0]), np.array([6, 2]), np.array([20, 9])),
    ],
    random_probe=_some_scoring,
    mistakes=[
        Mistake(
            "sum given for the average",
            lambda *inputs: _totals(*inputs).sum(),
            "That is the total over all customers. Make it a score for each one.",
        ),
        Mistake(
            "sign reversed",
            lambda *inputs: -_score(*inputs),
            "That is the loss. A score is a log probability: at most 0, and higher is better.",
        ),
        Mistake(
            "segments weighted equally",
            lambda p, k, n: np.mean(_totals(p, k, n) / n),
            "That averages the segments' scores, so a tiny segment counts as much as a large one. "
            "Each customer should count once.",
        ),
        Mistake(
            "divided by the number of segments",
            lambda *inputs: _totals(*inputs).mean(),
            "That is the total for an average segment. Divide by the number of customers.",
        ),
        Mistake(
            "stayers not scored",
            lambda p, k, n: scipy.special.xlogy(k, p).sum() / n.sum(),
            "Only the churners are scored, so forecasting that everyone leaves would be perfect. "
            "What probability did each stayer get?",
        ),
        Mistake(
            "count scored, not customers",
            lambda p, k, n: scipy.stats.binom.logpmf(k, n, p).sum() / n.sum(),
            "The binomial includes the number of ways to choose the churners. Here each "
            "customer's own outcome is scored.",
        ),
        Mistake(
            "0 × log 0",
            lambda p, k, n: np.sum(k * np.log(p) + (n - k) * np.log(1 - p)) / n.sum(),
            "An outcome that was called impossible and never happened costs nothing, but NumPy "
            "makes 0 × log 0 into NaN. Sheet 1 met the same edge.",
        ),
        Mistake(
            "chances given to the stayers",
            lambda p, k, n: _score(1 - p, k, n),
            "`chances` are chances of leaving, so they score the churners.",
        ),
        Mistake(
            "everyone scored as a stayer too",
            lambda p, k, n: _totals(p, k, n + k).sum() / n.sum(),
            "`sizes` includes the churners. How many customers stayed?",
        ),
        *(
            Mistake(
                f"forecasts clipped at {least:g}",
                partial(_clipped_score, least),
                "Clipping hides a forecast that called the outcome impossible. That should score "
                "−∞.",
            )
            for least in (1e-9, 1e-10, 1e-12, 1e-15)
        ),
        Mistake(
            "probabilities averaged before the log",
            lambda p, k, n: np.log(np.sum(k * p + (n - k) * (1 - p)) / n.sum()),
            "Take each customer's logarithm first, and then average.",
        ),
    ],
)
