"""Logistic regression: its loss, the derivatives of that, and the MAP by Newton's method."""

from typing import Any

import numpy as np
import scipy

from helpers.inference import inputs
from helpers.inference.inputs import Array

# Past this ratio of curvatures, rounding reaches the sixth digit of the weights.
_MAX_CONDITION = 1e10
# On separable data a step adds about 1 to the log-odds, and exp(−z) underflows at 745.
_MAX_STEPS = 750
# Log-odds this large may be on their way to infinity, which is worth the cost of finding out.
_SUSPECT_LOG_ODDS = 15


def logistic_nll(log_odds: Array, successes: Array, trials: Array | int = 1) -> Array:
    """The NLL without its binomial coefficients, summed over the last axis. Inputs go unchecked."""
    if_success, if_failure = np.logaddexp(0, -log_odds), np.logaddexp(0, log_odds)
    return np.sum(successes * if_success + (trials - successes) * if_failure, axis=-1)


def logistic_derivatives(
    w: Array, X: Array, successes: Array, trials: Array | int = 1, precision: Array | float = 0
) -> tuple[Array, Array]:
    """The gradient and Hessian at w of the NLL plus precision · w² / 2. Inputs go unchecked."""
    z = X @ w
    # Not 1 − p, which rounds to 0 long before sigmoid(−z) does.
    p, q = scipy.special.expit(z), scipy.special.expit(-z)
    gradient = X.T @ ((trials - successes) * p - successes * q) + precision * w
    return gradient, (X.T * (trials * p * q)) @ X + precision * np.eye(len(w))


def logistic_map(X: Any, successes: Any, trials: Any = 1, *, prior_sd: Any) -> tuple[Array, Array]:
    """The most probable weights w when successes ~ Binomial(trials, sigmoid(X @ w)).

    Parameters
    ----------
    X
        N rows of d features. No intercept is added: for one, include a column of ones.
    successes, trials
        A count for each row. `trials` may be one number; with 1, `successes` are 0/1 labels.
    prior_sd
        The sd of each weight's Normal prior, whose mean is 0: one number, or one for each weight.
        `np.inf` is a flat prior, so `prior_sd=np.inf` gives the MLE.

    Returns
    -------
    weights, hessian
        The d weights, and the d × d Hessian of the negative log posterior there.

    Raises
    ------
    ValueError
        If an input is invalid, or the optimum is not finite, not unique or lost in rounding.

    Examples
    --------
    >>> weights, hessian = logistic_map([[1]], successes=[3], trials=4, prior_sd=np.inf)
    >>> print(weights.round(4), hessian.round(4))
    [1.0986] [[0.75]]
    >>> print(logistic_map([[1], [1], [1], [1]], [1, 1, 1, 0], prior_sd=1)[0].round(3))
    [0.505]
    """
    X, successes, trials, precision = _read(X, successes, trials, prior_sd)
    flat = precision == 0
    _require_independent(X[:, flat])

    def objective(w: Array) -> float:
        return float(logistic_nll(X @ w, successes, trials) + precision @ w**2 / 2)

    weights, may_diverge, settled = np.zeros(X.shape[1]), flat.any(), False
    for _ in range(_MAX_STEPS):
        z = X @ weights
        if may_diverge and np.abs(z).max() > _SUSPECT_LOG_ODDS:
            _require_overlap(X[:, flat], successes, trials - successes)
            may_diverge = False
        gradient, hessian = logistic_derivatives(weights, X, successes, trials, precision)
        # A unit diagonal makes the step, and the test of rounding, blind to the columns' units.
        scale = np.sqrt(np.maximum(hessian.diagonal(), np.finfo(float).tiny))
        curvatures, directions = np.linalg.eigh(hessian / scale / scale[:, None])
        if settled:
            if curvatures[0] * _MAX_CONDITION > curvatures[-1]:
                return weights, hessian
            break
        step = directions @ (gradient / scale @ directions / np.maximum(curvatures, 1e-14)) / scale
        settled = bool(np.all(np.abs(X @ step) <= 1e-8 * (1 + np.abs(z))))
        ceiling = objective(weights) * (1 + 1e-10)  # near the optimum, gains hide in rounding
        with np.errstate(over="ignore", invalid="ignore"):
            while not objective(weights - step) <= ceiling:
                step /= 2
        weights = weights - step
    raise ValueError(
        "The weights cannot be found accurately: the columns of X are too nearly collinear, or "
        "the outcomes too nearly separable, for so wide a prior. Standardise the columns, or use "
        "a smaller prior_sd."
    )


def _read(X: Any, successes: Any, trials: Any, prior_sd: Any) -> tuple[Array, Array, Array, Array]:
    """The rows that hold any trials, their successes and trials, and each weight's 1 / sd²."""
    X = inputs.finite("X", X)
    if np.ndim(X) != 2 or X.shape[1] == 0:
        raise ValueError(
            "X must be a table with a row for each observation and a column for each weight, but "
            f"got shape {np.shape(X)}. For a single feature x, pass x[:, None]."
        )
    rows, columns = X.shape
    successes = inputs.sequence("successes", inputs.counts("successes", successes))
    if len(successes) != rows:
        raise ValueError(f"X has {rows} rows, but successes has {len(successes)} entries.")
    trials = inputs.one_each("trials", inputs.counts("trials", trials), rows)
    inputs.require(successes <= trials, "successes", successes, "at most trials")
    sd = inputs.numbers("prior_sd", prior_sd)
    inputs.positive("prior_sd", np.where(sd == np.inf, 1, sd))
    if np.shape(sd) not in [(), (columns,)]:
        raise ValueError(
            f"prior_sd must be one number, or one for each of the {columns} weights, "
            f"but got shape {np.shape(sd)}."
        )
    seen = trials > 0
    return X[seen], successes[seen], trials[seen], np.ones(columns) / sd**2


def _unit_columns(X: Array) -> Array:
    size = np.abs(X).max(axis=0, initial=0)
    return X / np.where(size > 0, size, 1)


def _require_independent(free: Array) -> None:
    """Refuse flat-prior columns of which some combination changes no prediction."""
    rows, columns = free.shape
    if columns and (rows < columns or np.linalg.matrix_rank(_unit_columns(free)) < columns):
        raise ValueError(
            "There is no unique optimum: the columns of X with a flat prior are collinear, or "
            "outnumber the rows. Drop a column, or give the weights a finite prior_sd."
        )


def _require_overlap(free: Array, successes: Array, failures: Array) -> None:
    """Refuse flat-prior columns of which some combination helps a row and hurts none."""
    signed = _unit_columns(np.vstack([free[successes > 0], -free[failures > 0]]))
    best = scipy.optimize.linprog(
        -signed.sum(axis=0), -signed, np.zeros(len(signed)), bounds=(-1, 1)
    )
    if not best.success:
        return
    # The solver's own tolerance would pass off a narrow overlap as none.
    margins, rounding = signed @ best.x, 1e-12 * (np.abs(signed) @ np.abs(best.x))
    if np.all(margins >= -rounding) and np.any(margins > rounding):
        raise ValueError(
            "There is no finite optimum: the columns of X with a flat prior separate successes "
            "from failures, so larger weights always fit better. Give them a finite prior_sd."
        )
