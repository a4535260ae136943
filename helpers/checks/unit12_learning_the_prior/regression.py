"""Ridge regression's prior, by cross-validation and by evidence."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from helpers import data
from helpers.checks import FunctionExercise, Mistake, ValueExercise
from helpers.checks.exercise import Probe


def _misses(X: Any, y: Any, penalty: float, fitted: Any, scored: Any, intercept: str) -> Any:
    """`intercept` is "free", "penalised", or "shared" for one that was fitted to all the rows."""
    rows = np.insert(X, 0, 1, axis=1)
    penalties = np.diag([penalty * (intercept == "penalised")] + [penalty] * X.shape[1])
    if intercept == "shared":
        rows, y, penalties = X - X.mean(axis=0), y - y.mean(), penalties[1:, 1:]
    seen = rows[fitted]
    w = np.linalg.solve(seen.T @ seen + penalties, seen.T @ y[fitted])
    return (y - rows @ w)[scored]


def _fold_error(
    X: Any,
    y: Any,
    penalty: float,
    folds: Any,
    intercept: str = "free",
    roles: Callable[[Any], tuple[Any, Any]] = lambda hidden: (~hidden, hidden),
    combine: Callable[[Any], float] = lambda misses: np.mean(np.concatenate(misses) ** 2),
) -> float:
    return combine([_misses(X, y, penalty, *roles(folds == f), intercept) for f in set(folds)])


def _recentred(X: Any, y: Any, penalty: float, folds: Any, centres: str) -> float:
    """The error when centring is mended only in part.

    `centres` says whose means are subtracted from the fitted X, the fitted y, the hidden X and the
    hidden y: those of the fitted rows (f), the hidden rows (h), all rows (a) or none (0).
    """
    total = 0.0
    for hidden in (folds == fold for fold in set(folds)):
        rows = {"f": ~hidden, "h": hidden, "a": slice(None)}
        parts = zip([X, y, X, y], "ffhh", centres, strict=True)
        A, b, new_A, new_b = (
            table[rows[part]] - (table[rows[centre]].mean(axis=0) if centre in rows else 0)
            for table, part, centre in parts
        )
        w = np.linalg.solve(A.T @ A + penalty * np.eye(X.shape[1]), A.T @ b)
        total += np.sum((new_b - new_A @ w) ** 2)
    return total / len(y)


def _folded_table(rng: np.random.Generator, size: int = 11) -> Probe:
    X = rng.normal(3, 2, (size, 2)).round(1)
    y = (10 + X @ [2, -1] + rng.normal(0, 2, size)).round(1)
    return X, y, round(rng.uniform(0.5, 20), 1), np.arange(size) % 3


fold_error = FunctionExercise(
    name="fold_error",
    title="6. Find the bug",
    reference=lambda X, y, penalty, folds: _fold_error(X, y, penalty, folds),
    probes=[
        (
            np.array([[1.0], [2], [4], [5], [8]]),
            np.array([9.0, 14, 13, 20, 22]),
            2.0,
            np.array([0, 1, 0, 1, 1]),
        ),
        *(_folded_table(np.random.default_rng(size), size) for size in (7, 10)),
    ],
    random_probe=_folded_table,
    mistakes=[
        Mistake(
            "centred before splitting",
            partial(_fold_error, intercept="shared"),
            "This is still the colleague's leak. Which rows went into the means that you "
            "subtract, and should the fit have seen them all?",
        ),
        Mistake(
            "hidden rows fitted too",
            partial(_fold_error, roles=lambda hidden: (hidden | True, hidden)),
            "That is the error on rows which the fit has seen. It always prefers no penalty.",
        ),
        Mistake(
            "fitted to the fold, scored on the rest",
            partial(_fold_error, roles=lambda hidden: (hidden, ~hidden)),
            "The fold is the part to hide. Fit to all the other rows.",
        ),
        Mistake(
            "intercept penalised",
            partial(_fold_error, intercept="penalised"),
            "The leak has gone, but your column of ones is shrunk like any other. Leave the "
            "intercept free.",
        ),
        Mistake(
            "folds averaged, not rows",
            partial(_fold_error, combine=lambda misses: np.mean([np.mean(m**2) for m in misses])),
            "The leak has gone, but the folds differ in size, and averaging their averages "
            "favours the rows of a small fold. Every row should count once.",
        ),
        Mistake(
            "hidden rows centred on themselves",
            partial(_recentred, centres="ffhh"),
            "Subtracting the hidden rows' own means uses the outcomes that you are forecasting. "
            "The means are part of the fit.",
        ),
        Mistake(
            "hidden features centred on themselves",
            partial(_recentred, centres="ffhf"),
            "The weights belong to features measured from the fitted rows' means. Measure the "
            "hidden rows from the same place.",
        ),
        Mistake(
            "only y centred inside the loop",
            partial(_recentred, centres="afaf"),
            "The outcomes no longer leak, but the fitted rows' columns do not average zero, so "
            "the intercept is wrong. Centre X in the same way.",
        ),
        Mistake(
            "only X centred inside the loop",
            partial(_recentred, centres="fafa"),
            "The mean of y is the intercept, and yours has still seen the hidden rows.",
        ),
        Mistake(
            "hidden features not centred",
            partial(_recentred, centres="ff0f"),
            "The fit saw centred features. Subtract the same means from the hidden rows.",
        ),
        Mistake(
            "intercept left out of the forecast",
            partial(_recentred, centres="fff0"),
            "Your forecast is of the centred outcome. Add the fitted rows' mean back.",
        ),
        Mistake(
            "hidden rows not centred",
            partial(_recentred, centres="ff00"),
            "Whatever you subtract from the fitted rows must be subtracted from the hidden ones "
            "too.",
        ),
        Mistake(
            "no intercept",
            partial(_recentred, centres="0000"),
            "Removing the centring removes the intercept along with the leak. Fit one in each "
            "fold.",
        ),
        Mistake(
            "divided by the number of folds",
            partial(_fold_error, combine=lambda misses: np.mean([m @ m for m in misses])),
            "The leak has gone, but that is the total for an average fold. Divide by the rows.",
        ),
        Mistake(
            "total not divided",
            partial(_fold_error, combine=lambda misses: sum(m @ m for m in misses)),
            "The leak has gone, but that is the total. Average it over the rows.",
        ),
    ],
)


def _excess(x: Any, y: Any, noise_sd: float) -> float:
    return ((x @ y) ** 2 - noise_sd**2 * (x @ x)) / (x @ x) ** 2


def _prior_sd(x: Any, y: Any, noise_sd: float) -> float:
    return max(_excess(x, y, noise_sd), 0) ** 0.5


one_weight_prior_sd = FunctionExercise(
    name="one_weight_prior_sd",
    title="7(b). The evidence for one weight",
    reference=_prior_sd,
    probes=[
        (np.array([1.0, -2, 3]), np.array([4.0, -3, 8]), 3.0),
        (np.array([0.5, 1.5, -1, 2]), np.array([-1.0, -0.4, 0.9, -1.6]), 0.7),
        (np.array([4.0, -3]), np.array([30.0, -10]), 12.0),
        (np.array([1.0, 2, -2]), np.array([3.0, -1, -2]), 4.0),
    ],
    random_probe=lambda rng: (rng.normal(0, 2, 5), rng.normal(0, 6, 5), rng.uniform(0.5, 4)),
    mistakes=[
        Mistake(
            "variance returned",
            lambda *given: _prior_sd(*given) ** 2,
            "That is τ². The exercise asks for the prior's sd.",
        ),
        Mistake(
            "noise not subtracted",
            lambda x, y, sd: _prior_sd(x, y, 0),
            "That credits the whole least-squares estimate to the weight. Part of it is luck.",
        ),
        Mistake(
            "noise of one row subtracted",
            lambda x, y, sd: _prior_sd(x, y, sd * (x @ x) ** 0.5),
            "σ² is the noise in one outcome. What is the variance of the least-squares estimate?",
        ),
        Mistake(
            "column taken as standardised",
            lambda x, y, sd: _prior_sd(x, y, sd * np.mean(x**2) ** 0.5),
            "The estimate's variance is σ²/N only if the squares of x add up to N.",
        ),
        Mistake(
            "sds subtracted",
            lambda x, y, sd: max(_prior_sd(x, y, 0) - sd / (x @ x) ** 0.5, 0),
            "For independent parts it is the variances that add, not the sds.",
        ),
        Mistake(
            "edge forgotten",
            lambda *given: np.sqrt(_excess(*given)),
            "Here the estimate is smaller than its own standard error, and the level point would "
            "need a negative τ². Where is the evidence highest among the possible values?",
        ),
        Mistake(
            "absolute value at the edge",
            lambda *given: abs(_excess(*given)) ** 0.5,
            "When luck explains more than the whole estimate, nothing is left for τ². A negative "
            "value does not become a positive one.",
        ),
        Mistake(
            "noise added",
            lambda x, y, sd: np.hypot(_prior_sd(x, y, 0), sd / (x @ x) ** 0.5),
            "The estimate's square is matched to τ² plus luck. Solve that for τ².",
        ),
        Mistake(
            "sd used as a variance",
            lambda x, y, sd: _prior_sd(x, y, sd**0.5),
            "The noise sd must be squared before it is compared with the estimate's square.",
        ),
        Mistake(
            "standard error not squared",
            lambda x, y, sd: max(_prior_sd(x, y, 0) ** 2 - sd / (x @ x) ** 0.5, 0) ** 0.5,
            "You subtract an sd from a square. Both terms should be variances.",
        ),
        Mistake(
            "column centred",
            lambda x, y, sd: _prior_sd(x - x.mean(), y, sd),
            "Centring fits an intercept, and this model has none.",
        ),
        Mistake(
            "share kept returned",
            lambda x, y, sd: (_prior_sd(x, y, sd) / _prior_sd(x, y, 0)) ** 2,
            "That is the share of the estimate which is kept. The exercise asks for τ.",
        ),
    ],
    atol=1e-4,
)


@cache
def _sds() -> tuple[float, float]:
    """The σ and τ of highest evidence, by MacKay's fixed point."""
    table = data.load("diabetes").to_numpy(float)[:100]
    table = table - table.mean(axis=0)
    X, y = table[:, :-1] / table[:, :-1].std(axis=0), table[:, -1]
    squares, directions = np.linalg.eigh(X.T @ X)
    X, noise, prior = X @ directions, y.var(), 1.0
    for _ in range(100):
        w = X.T @ y / (squares + noise / prior)
        used = np.sum(squares / (squares + noise / prior))
        noise, prior = np.sum((y - X @ w) ** 2) / (len(y) - used), w @ w / used
    return noise**0.5, prior**0.5


def _settings(noise_sd: float, prior_sd: float) -> tuple[float, float, float]:
    return noise_sd, prior_sd, (noise_sd / prior_sd) ** 2


learnt_ridge_prior = ValueExercise(
    name="learnt_ridge_prior",
    title="8. What did scikit-learn learn?",
    reference=lambda: _settings(*_sds()),
    mistakes=[
        Mistake(
            "precisions given for sds",
            lambda: (*np.power(_sds(), -2), _settings(*_sds())[2]),
            "A noise sd of a fraction of a point would be a miracle. Those are precisions.",
        ),
        Mistake(
            "variances given for sds",
            lambda: (*np.square(_sds()), _settings(*_sds())[2]),
            "The first two are variances: the reciprocal of a precision still needs its root.",
        ),
        Mistake(
            "alpha_ and lambda_ swapped",
            lambda: _settings(*_sds()[::-1]),
            "In BayesianRidge, unlike Ridge, alpha has to do with the noise.",
        ),
        Mistake(
            "lambda_ taken for the penalty",
            lambda: (*_sds(), _sds()[1] ** -2),
            "The sds are right, but lambda_ is the prior's precision. Our λ also involves σ.",
        ),
        Mistake(
            "penalty upside down",
            lambda: (*_sds(), 1 / _settings(*_sds())[2]),
            "The sds are right. Should more noise make the penalty heavier, or lighter?",
        ),
        Mistake(
            "penalty as a ratio of sds",
            lambda: (*_sds(), _settings(*_sds())[2] ** 0.5),
            "The sds are right, but the penalty compares variances.",
        ),
        Mistake(
            "precisions not inverted",
            lambda: (*np.power(_sds(), -1), _settings(*_sds())[2]),
            "A high precision means a small sd. Take the reciprocal as well as the root.",
        ),
        Mistake(
            "alpha_ taken for the penalty",
            lambda: (*_sds(), _sds()[0] ** -2),
            "The sds are right, but this alpha_ is the noise's precision, and not Ridge's alpha.",
        ),
        Mistake(
            "sds in the wrong order",
            lambda: (*_sds()[::-1], _settings(*_sds())[2]),
            "The penalty is right. The noise sd comes first, and it belongs to alpha_.",
        ),
    ],
    rtol=5e-3,
)
