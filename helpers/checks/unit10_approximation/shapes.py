"""Sheet 10: grids and the Laplace approximation."""

from collections.abc import Callable
from functools import partial
from math import log, sqrt
from statistics import NormalDist
from typing import Any

import numpy as np

from helpers.checks import FunctionExercise, Mistake
from helpers.checks.exercise import Probe
from helpers.inference.inputs import Array


def sigmoid(z: Any) -> Any:
    """The probability whose log-odds are z."""
    return np.exp(-np.logaddexp(0, -z))


def _tilted_table(rows: int, columns: int, tilt: float, peak: float) -> Probe:
    first, second = np.linspace(-2, 3, rows), np.linspace(1, 7, columns)
    ridge = second - 3.2 - tilt * first[:, None]
    return first, second, peak - ridge**2 * second / 4 - first[:, None] ** 2 / 2


def _moments(values: Array, heights: Array) -> tuple[float, float]:
    mass = heights / heights.sum()
    return mass @ values, np.sqrt(mass @ (values - mass @ values) ** 2)


def _heights(logs: Array) -> Array:
    return np.exp(logs - logs.max())


def _marginal(first: Array, second: Array, log_heights: Array) -> tuple[float, float]:
    return _moments(second, _heights(np.logaddexp.reduce(log_heights, axis=0)))


grid_marginal_moments = FunctionExercise(
    name="grid_marginal_moments",
    title="2. One parameter out of two",
    reference=_marginal,
    probes=[
        _tilted_table(4, 4, 0.8, -3),
        _tilted_table(9, 9, -0.6, 2),
        _tilted_table(6, 6, 1.3, -7),
        _tilted_table(5, 8, 0.9, -1),
        _tilted_table(7, 7, 0.7, -2500),
    ],
    random_probe=lambda rng: _tilted_table(
        int(rng.integers(3, 30)),
        int(rng.integers(3, 30)),
        rng.uniform(-1, 1),
        rng.uniform(-3000, 50),
    ),
    mistakes=[
        Mistake(
            "variance given for the sd",
            lambda a, b, logs: np.power(_marginal(a, b, logs), [1, 2]),
            "The mean is right, but the second number is in squared units.",
        ),
        Mistake(
            "heights underflow",
            lambda a, b, logs: _moments(b, np.exp(logs).sum(axis=0)),
            "These log heights are so low that every exponential is 0. A constant added to all of "
            "them changes no mass: which constant would be safe?",
        ),
        Mistake(
            "summed along the wrong axis",
            lambda a, b, logs: _moments(b, _heights(logs).sum(axis=1)),
            "You have one total for each row, which belongs to the first parameter. Each value of "
            "the second parameter has a column.",
        ),
        Mistake(
            "the other parameter",
            lambda a, b, logs: _marginal(b, a, logs.T),
            "Those are the mean and sd of the first parameter. The question asks for the second.",
        ),
        Mistake(
            "a slice through the peak",
            lambda a, b, logs: _moments(b, _heights(logs)[logs.max(axis=1).argmax()]),
            "That is the posterior with the first parameter fixed at its best value, which hides "
            "the doubt about it. Every row should count.",
        ),
        Mistake(
            "logs added before exponentiating",
            lambda a, b, logs: _moments(b, _heights(logs.sum(axis=0))),
            "Adding logarithms multiplies the cells of a column. They are alternatives, so it is "
            "their masses that add.",
        ),
        Mistake(
            "highest cell of each column",
            lambda a, b, logs: _moments(b, _heights(logs.max(axis=0))),
            "That maximises over the first parameter. A marginal adds up over it.",
        ),
        Mistake(
            "each row rescaled separately",
            lambda a, b, logs: _moments(b, np.sum([_heights(row) for row in logs], axis=0)),
            "Subtracting each row's own maximum changes the rows' weights. Use one constant for "
            "all.",
        ),
        Mistake(
            "each column rescaled separately",
            lambda a, b, logs: _moments(b, np.exp(logs - logs.max(axis=0)).sum(axis=0)),
            "Subtracting each column's own maximum erases the differences between the columns. "
            "Use one constant for all.",
        ),
        Mistake(
            "logs used as masses",
            lambda a, b, logs: _moments(b, logs.sum(axis=0)),
            "The table holds logarithms. Exponentiate before you add.",
        ),
        Mistake(
            "spread measured from zero",
            lambda a, b, logs: (_marginal(a, b, logs)[0], np.hypot(*_marginal(a, b, logs))),
            "The mean is right. An sd measures distances from the mean, not from zero.",
        ),
        Mistake(
            "masses left out of the sd",
            lambda a, b, logs: (_marginal(a, b, logs)[0], b.std()),
            "The mean is right, but that is the sd of the grid's points. Weigh them by their "
            "masses.",
        ),
    ],
)


def _log_rate(shape: float, rate: float) -> tuple[float, float]:
    mode = log(shape) - log(rate)
    return mode, 1 / sqrt(rate * np.exp(mode))


laplace_for_log_rate = FunctionExercise(
    name="laplace_for_log_rate",
    title="3(b). Laplace for a Poisson rate",
    reference=_log_rate,
    probes=[(12, 5), (3.5, 20), (197, 280.5), (1.5, 0.4), (0.5, 3)],
    random_probe=lambda rng: (rng.uniform(0.3, 60), rng.uniform(0.2, 40)),
    mistakes=[
        Mistake(
            "stretching factor left out",
            lambda a, b: _log_rate(a - 1, b),
            "You have put r = exp(u) into the density of r, but a density over u also picks up the "
            "factor dr/du. What does that do to the power of r?",
        ),
        Mistake(
            "fitted on the rate's own scale",
            lambda a, b: ((a - 1) / b, sqrt(a - 1) / b),
            "That is the Laplace approximation for r. Change to u = log r, then differentiate.",
        ),
        Mistake(
            "variance given for the sd",
            lambda a, b: (log(a / b), 1 / a),
            "The mode is right. One over the curvature is the Normal's variance, not its sd.",
        ),
        Mistake(
            "curvature not inverted",
            lambda a, b: (log(a / b), sqrt(a)),
            "Your sd grows with the number of events. Should a sharper peak be wider or narrower?",
        ),
        Mistake(
            "mode converted back to a rate",
            lambda a, b: (a / b, 1 / sqrt(a)),
            "Your sd is on the scale of u, but your mean is a rate. Give both for u.",
        ),
        Mistake(
            "rate read as a scale",
            lambda a, b: _log_rate(a, 1 / b),
            "In your answer a larger b means a larger r. The kernel has exp(−br), not exp(−r/b).",
        ),
        Mistake(
            "stretching factor upside down",
            lambda a, b: _log_rate(a - 2, b),
            "A density over u is the density over r times dr/du. You have divided by it.",
        ),
        Mistake(
            "stretching factor used twice",
            lambda a, b: _log_rate(a + 1, b),
            "The density over r has the power a − 1, and the stretching factor adds only one more.",
        ),
        Mistake(
            "log of the rate's own mode",
            lambda a, b: (log((a - 1) / b), 1 / sqrt(a)),
            "The sd is right, but a mode does not carry over to a new scale. Find the peak in u.",
        ),
        Mistake(
            "sd of the rate itself",
            lambda a, b: (log(a / b), sqrt(a) / b),
            "The mode is right, but that sd is in the units of r. Differentiate twice with "
            "respect to u.",
        ),
        Mistake(
            "curvature not taken at the mode",
            lambda a, b: (log(a / b), 1 / sqrt(b)),
            "The mode is right. The second derivative depends on u, so put the mode into it.",
        ),
    ],
)


def _variance(hessian: Array, x: Array) -> float:
    return np.sum(np.linalg.solve(np.linalg.cholesky(hessian), x) ** 2)


def _interval(
    variance: Callable[[Array, Array], Any] = _variance,
    quantile: Callable[[float], float] = lambda mass: (1 + mass) / 2,
    convert: Callable[[Array], Array] = sigmoid,
) -> Callable[..., Array]:
    def interval(mode: Array, hessian: Array, x: Array, mass: float) -> Array:
        reach = NormalDist().inv_cdf(quantile(mass)) * sqrt(variance(hessian, x))
        return convert(x @ mode + np.array([-reach, reach]))

    return interval


def _around_the_risk(mode: Array, hessian: Array, x: Array, mass: float, sloped: bool) -> Array:
    risk = sigmoid(x @ mode)
    reach = _interval(convert=lambda z: z - x @ mode)(mode, hessian, x, mass)
    return risk + reach * (risk * (1 - risk) if sloped else 1)


def _random_fit(rng: np.random.Generator) -> Probe:
    size = rng.integers(1, 6)
    rows = rng.normal(size=(size + 6, size))
    return rng.normal(size=size), rows.T @ rows, rng.normal(size=size), rng.uniform(0.5, 0.99)


_CHALLENGER = np.array([-2.95, -1.08]), np.array([[8.1, -4.2], [-4.2, 7.1]])

laplace_risk_interval = FunctionExercise(
    name="laplace_risk_interval",
    title="4. An interval without sampling",
    reference=_interval(),
    probes=[
        (*_CHALLENGER, np.array([1, -3.9]), 0.95),
        (*_CHALLENGER, np.array([1, -1.7]), 0.8),
        (np.array([0.4, -1, 0.7]), np.diag([3.0, 1, 5]) + 2, np.array([1, 0.5, -2]), 0.9),
    ],
    random_probe=_random_fit,
    mistakes=[
        Mistake(
            "Hessian used as the covariance",
            _interval(lambda H, x: x @ H @ x),
            "A large Hessian means a sharp peak, and so little doubt. It is the precision.",
        ),
        Mistake(
            "covariances left out",
            _interval(lambda H, x: x**2 @ np.linalg.inv(H).diagonal()),
            "You have added the weights' variances as if they were independent. The variance of a "
            "sum includes the covariance of every pair of its terms.",
        ),
        Mistake(
            "variance used as the sd",
            _interval(lambda H, x: _variance(H, x) ** 2),
            "The quadratic form is the variance of the log-odds. An interval is measured in sds.",
        ),
        Mistake(
            "all the spare mass in each tail",
            _interval(quantile=lambda mass: mass),
            "Your interval leaves out 1 − mass on each side. The two tails should share it.",
        ),
        Mistake(
            "mass ignored",
            _interval(quantile=lambda mass: 0.975),
            "That is always a 95% interval. Find the number of sds from `mass`.",
        ),
        Mistake(
            "left as log-odds",
            _interval(convert=lambda z: z),
            "Those are the right ends for the log-odds. The question asks for probabilities.",
        ),
        Mistake(
            "Hessian inverted entry by entry",
            _interval(lambda H, x: x @ (1 / H) @ x),
            "1/H inverts each entry. The covariance is the inverse of the matrix.",
        ),
        Mistake(
            "Hessian's diagonal inverted",
            _interval(lambda H, x: x**2 @ (1 / H.diagonal())),
            "That ignores how the weights depend on each other. Invert the whole matrix.",
        ),
        Mistake(
            "quadratic form inverted",
            _interval(lambda H, x: 1 / (x @ H @ x)),
            "Invert the matrix first, and then put x on each side of it.",
        ),
        Mistake(
            "sd of the log-odds added to the risk",
            partial(_around_the_risk, sloped=False),
            "That sd is in log-odds. Find both ends on that scale, and convert them last.",
        ),
        Mistake(
            "sigmoid replaced by its tangent",
            partial(_around_the_risk, sloped=True),
            "A symmetric interval for the risk can leave 0 to 1. Convert the two ends instead.",
        ),
        Mistake(
            "left as odds",
            _interval(convert=np.exp),
            "Those are the ends as odds. One more step makes them probabilities.",
        ),
    ],
)
