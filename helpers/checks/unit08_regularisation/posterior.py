"""Sheet 8's exercises on the whole posterior of a linear model."""

from collections.abc import Callable
from math import sqrt
from typing import Any

import numpy as np

from helpers.checks import FunctionExercise, Mistake
from helpers.checks.exercise import Probe
from helpers.checks.unit08_regularisation.tables import (
    COLLINEAR,
    TALL,
    THREE,
    WIDE,
    floats,
    random_table_and_sds,
)
from helpers.inference.inputs import Array


def _forecast(X: Array, y: Array, noise_sd: float, prior_sd: float, x_new: Array) -> Array:
    """By conditioning the new outcome on the old ones, with the weights integrated out."""
    between = prior_sd**2 * X @ x_new
    gain = np.linalg.solve(prior_sd**2 * X @ X.T + noise_sd**2 * np.eye(len(y)), between)
    return np.array([gain @ y, sqrt(prior_sd**2 * x_new @ x_new - gain @ between + noise_sd**2)])


def _wrong_spread(spread: Callable[[float, float], float]) -> Callable[..., Any]:
    """A forecast whose sd is `spread` of the line's sd and the noise sd."""

    def wrong(X: Array, y: Array, noise_sd: float, prior_sd: float, x_new: Array) -> Any:
        mean, sd = _forecast(X, y, noise_sd, prior_sd, x_new)
        return mean, spread(sqrt(sd**2 - noise_sd**2), noise_sd)

    return wrong


def _forecast_probe(rng: np.random.Generator) -> Probe:
    given = random_table_and_sds(rng)
    return *given, rng.normal(0, 3, given[0].shape[1])


def _uncorrelated(X: Array, y: Array, noise_sd: float, prior_sd: float, x_new: Array) -> Any:
    sds = np.array([_forecast(X, y, noise_sd, prior_sd, unit)[1] for unit in np.eye(len(x_new))])
    mean, _ = _forecast(X, y, noise_sd, prior_sd, x_new)
    return mean, sqrt(x_new**2 @ (sds**2 - noise_sd**2) + noise_sd**2)


def _wrong_covariance(covariance: Callable[[Array, float, float], Array]) -> Callable[..., Any]:
    def wrong(X: Array, y: Array, noise_sd: float, prior_sd: float, x_new: Array) -> Any:
        mean, _ = _forecast(X, y, noise_sd, prior_sd, x_new)
        return mean, sqrt(x_new @ covariance(X, noise_sd, prior_sd) @ x_new + noise_sd**2)

    return wrong


regression_forecast = FunctionExercise(
    name="regression_forecast",
    title="9. A forecast with its doubt",
    reference=_forecast,
    probes=[
        (*TALL, 3, 2, np.array([4.0, -3.0])),
        (*THREE, 2, 0.4, np.array([3.0, 5.0, -2.0])),
        (*WIDE, 0.7, 1.2, np.array([2.0, -1.0, 3.0])),
        (*COLLINEAR, 3, 0.8, np.array([5.0, -2.0])),
    ],
    random_probe=_forecast_probe,
    mistakes=[
        Mistake(
            "plug-in given for the predictive",
            _wrong_spread(lambda line, noise: noise),
            "That sd would be right if the weights were known exactly. How unsure is the line at "
            "this row?",
        ),
        Mistake(
            "noise left out",
            _wrong_spread(lambda line, noise: line),
            "That is the doubt about the line. A new outcome also scatters around the line.",
        ),
        Mistake(
            "sds added",
            _wrong_spread(lambda line, noise: line + noise),
            "For independent sources of error it is the variances that add.",
        ),
        Mistake(
            "variance given for the sd",
            _wrong_spread(lambda line, noise: line**2 + noise**2),
            "Your second number is the predictive variance. The exercise asks for the sd.",
        ),
        Mistake(
            "ridge's matrix used as the precision",
            _wrong_spread(lambda line, noise: np.hypot(line / noise, noise)),
            "XᵀX + λI gives the right mean, but it is the precision multiplied through by "
            "something. What did we multiply by?",
        ),
        Mistake(
            "correlations ignored",
            _uncorrelated,
            "You have used each weight's own variance only. Errors in two weights can cancel or "
            "add up, so the whole covariance matrix matters.",
        ),
        Mistake(
            "line's variance given",
            _wrong_spread(lambda line, noise: line**2),
            "That is the variance of the line. Add the noise's variance, and then take the root.",
        ),
        Mistake(
            "noise sd added to a variance",
            _wrong_spread(lambda line, noise: sqrt(line**2 + noise)),
            "Square the noise sd before you add it to a variance.",
        ),
        Mistake(
            "σ² missing from the mean",
            lambda X, y, s, t, x: _forecast(X, s**2 * y, s, t, x),
            "The sd is right. In the mean, Xᵀy is divided by σ², as XᵀX is in the precision.",
        ),
        Mistake(
            "σ² twice in the mean",
            lambda X, y, s, t, x: _forecast(X, y / s**2, s, t, x),
            "The sd is right. Ridge's matrix is already multiplied through by σ², so Xᵀy needs no "
            "dividing.",
        ),
        Mistake(
            "precision used as the covariance",
            _wrong_covariance(lambda X, s, t: X.T @ X / s**2 + np.eye(X.shape[1]) / t**2),
            "In yours, more data mean more doubt. Invert the precision first.",
        ),
        Mistake(
            "prior's doubt used",
            _wrong_covariance(lambda X, s, t: t**2 * np.eye(X.shape[1])),
            "That is the doubt before any data. Use the posterior's covariance.",
        ),
        Mistake(
            "prior sd not squared",
            lambda X, y, s, t, x: _forecast(X, y, s, sqrt(t), x),
            "The prior's precision is 1 over its variance, not over its sd.",
        ),
        Mistake(
            "prior variance used as its precision",
            lambda X, y, s, t, x: _forecast(X, y, s, 1 / t, x),
            "A wider prior should have a smaller precision.",
        ),
        Mistake(
            "noise left out of the posterior",
            lambda X, y, s, t, x: _wrong_spread(lambda line, _: np.hypot(line, s))(X, y, 1, t, x),
            "Your posterior is right only when σ = 1. Noisier rows should add less precision.",
        ),
    ],
)


def _absorb(mean: Array, covariance: Array, x: Array, y: float, noise_sd: float) -> Probe:
    gain = covariance @ x / (x @ covariance @ x + noise_sd**2)
    return mean + gain * (y - x @ mean), covariance - np.outer(gain, x @ covariance)


def _absorb_with(information: Callable[[Array], Any]) -> Callable[..., Probe]:
    """An update that takes `information` of the row for its outer product."""

    def wrong(mean: Array, covariance: Array, x: Array, y: float, noise_sd: float) -> Probe:
        after = np.linalg.inv(np.linalg.inv(covariance) + information(x) / noise_sd**2)
        return after @ (np.linalg.solve(covariance, mean) + x * y / noise_sd**2), after

    return wrong


def _precision_returned(*given: Any) -> Probe:
    mean, covariance = _absorb(*given)
    return mean, np.linalg.inv(covariance)


def _belief_and_row(rng: np.random.Generator) -> Probe:
    size = int(rng.integers(2, 5))
    root, (mean, x) = rng.normal(size=(size, size)), rng.normal(0, 2, (2, size))
    return mean, root @ root.T + np.eye(size), x, rng.normal(0, 5), rng.uniform(0.5, 3)


def _wrong_mean(combine: Callable[..., Array]) -> Callable[..., Probe]:
    """The right covariance, with a mean made of the old one, both covariances and xy/σ²."""

    def wrong(mean: Array, covariance: Array, x: Array, y: float, noise_sd: float) -> Probe:
        _, after = _absorb(mean, covariance, x, y, noise_sd)
        return combine(mean, covariance, after, x * y / noise_sd**2), after

    return wrong


absorb_one_row = FunctionExercise(
    name="absorb_one_row",
    title="10. One row at a time",
    reference=_absorb,
    probes=[
        (*floats([2, -1], [[4, 1], [1, 3]], [1, 2]), 7.0, 2),
        (*floats([150, 3], [[900, -40], [-40, 25]], [1, 6]), 240.0, 60),
        (*floats([1, 0, -2], [[2, 0, 1], [0, 5, -1], [1, -1, 3]], [3, -1, 0]), -4.0, 0.7),
    ],
    random_probe=_belief_and_row,
    mistakes=[
        Mistake(
            "inner product for outer",
            _absorb_with(lambda x: x @ x),
            "For a one-dimensional array, x.T @ x is a single number, which NumPy then adds to "
            "every entry. One row's XᵀX is a d × d matrix.",
        ),
        Mistake(
            "covariance used as the precision",
            lambda m, S, x, y, s: _precision_returned(m, np.linalg.inv(S), x, y, s),
            "Yours grows less certain with data. It is precisions that add, and you were given a "
            "covariance.",
        ),
        Mistake(
            "precision returned",
            _precision_returned,
            "The mean is right, but your matrix is the new precision. Convert it back.",
        ),
        Mistake(
            "old mean forgotten",
            lambda m, S, x, y, s: _absorb(0 * m, S, x, y, s),
            "Yours treats the prior mean as zero, and so forgets what the earlier rows said.",
        ),
        Mistake(
            "sd used for the variance",
            lambda m, S, x, y, s: _absorb(m, S, x, y, sqrt(s)),
            "A row's information is divided by the noise's variance, not by its sd.",
        ),
        Mistake(
            "noise left out",
            lambda m, S, x, y, s: _absorb(m, S, x, y, 1),
            "Yours is right only when σ = 1. A noisier row should move the belief less.",
        ),
        Mistake(
            "elementwise product for outer",
            _absorb_with(lambda x: x * x),
            "x * x is a vector of squares, which NumPy adds to every row. You need every product "
            "of two entries.",
        ),
        Mistake(
            "only the diagonal updated",
            _absorb_with(lambda x: np.diag(x * x)),
            "One row also ties the weights together, through the products of different features.",
        ),
        Mistake(
            "old mean weighted by the new precision",
            _wrong_mean(lambda m, S, after, pull: m + after @ pull),
            "The covariance is right. The old mean is weighted by the old precision: keep it "
            "before you update.",
        ),
        Mistake(
            "old covariance used in the mean",
            _wrong_mean(lambda m, S, after, pull: m + S @ pull),
            "The covariance is right, but the mean is solved for with the old one.",
        ),
        Mistake(
            "old mean not weighted",
            _wrong_mean(lambda m, S, after, pull: after @ (m + pull)),
            "The covariance is right. What multiplies the old mean in the update?",
        ),
        Mistake(
            "old mean weighted by the covariance",
            _wrong_mean(lambda m, S, after, pull: after @ (S @ m + pull)),
            "The covariance is right. The surer the old belief, the more its mean should count.",
        ),
        Mistake(
            "precision × mean returned",
            _wrong_mean(lambda m, S, after, pull: np.linalg.solve(S, m) + pull),
            "The covariance is right, and your vector is the new precision times the new mean. "
            "Solve for the mean.",
        ),
        Mistake(
            "σ² missing from the mean",
            lambda m, S, x, y, s: _absorb(m, S, x, s**2 * y, s),
            "The covariance is right. The row's term in the mean is divided by σ² too.",
        ),
    ],
)
