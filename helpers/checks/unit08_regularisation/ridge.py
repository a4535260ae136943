"""Sheet 8's exercises on the Normal prior's mode."""

from collections.abc import Callable
from functools import cache, partial
from math import sqrt
from typing import Any

import numpy as np

from helpers import data
from helpers.checks import FunctionExercise, Mistake, ValueExercise
from helpers.checks.unit08_regularisation.tables import (
    COLLINEAR,
    SINGLE,
    SQUARE,
    TALL,
    THREE,
    WIDE,
    floats,
    random_table_and_sds,
)
from helpers.inference.inputs import Array

# From the noise sd and the prior sd to the ridge penalty.
Conversion = Callable[[float, float], float]


_RIDGE_PROBES = [
    (*TALL, 3, 2),
    (*THREE, 2, 0.4),
    (*SINGLE, 1.5, 0.6),
    (*SQUARE, 0.8, 1.5),
    (*TALL, 4, 0.7),
    (*WIDE, 2, 1.2),
    (*COLLINEAR, 3, 0.8),
]


def _penalty(noise_sd: float, prior_sd: float) -> float:
    return (noise_sd / prior_sd) ** 2


def _shrunk(X: Array, y: Array, penalty: float) -> Array:
    """Ridge as least squares, with one imaginary row for each weight."""
    imaginary = sqrt(penalty) * np.eye(X.shape[1])
    return np.linalg.lstsq(np.vstack([X, imaginary]), np.r_[y, np.zeros(X.shape[1])])[0]


def _ridge(
    X: Array, y: Array, noise_sd: float, prior_sd: float, convert: Conversion = _penalty
) -> Array:
    return _shrunk(X, y, convert(noise_sd, prior_sd))


def _wrong_penalties(answer: Callable[..., Any]) -> list[Mistake]:
    """The slips in turning σ and τ into λ, for an `answer` that takes `convert`."""
    slips: list[tuple[str, Conversion, str]] = [
        (
            "ratio upside down",
            lambda noise, prior: _penalty(prior, noise),
            "In yours, a wider prior shrinks the weights more. Which should raise the penalty: "
            "noisier data, or a vaguer prior?",
        ),
        (
            "sds used for variances",
            lambda noise, prior: noise / prior,
            "Your penalty is a ratio of sds. Look at what divides the square in a Normal's "
            "exponent.",
        ),
        (
            "noise left out of the penalty",
            lambda noise, prior: 1 / prior**2,
            "Yours is right only when σ = 1. The noisier the data, the more the prior should "
            "count against them.",
        ),
        (
            "prior sd not squared",
            lambda noise, prior: noise**2 / prior,
            "σ²/b is the lasso's conversion. A Normal prior enters through its variance.",
        ),
        (
            "noise sd not squared",
            lambda noise, prior: noise / prior**2,
            "The squared error is divided by the noise's variance, not by its sd.",
        ),
        (
            "prior variance used as the penalty",
            lambda noise, prior: prior**2,
            "In yours, a wider prior shrinks the weights more, and the noise plays no part.",
        ),
        (
            "a half on one term only",
            lambda noise, prior: _penalty(noise, prior) / 2,
            "Your penalty is half what it should be. Both the loss and the regulariser come from "
            "a Normal, so their factors of ½ cancel.",
        ),
        (
            "penalty doubled",
            lambda noise, prior: 2 * _penalty(noise, prior),
            "Your penalty is twice what it should be. The 2 from differentiating w² cancels the ½ "
            "in the Normal's exponent.",
        ),
        (
            "prior ignored",
            lambda noise, prior: 0,
            "That is least squares, the peak of the likelihood alone. Where does the prior enter?",
        ),
    ]
    return [Mistake(name, partial(answer, convert=rule), why) for name, rule, why in slips]


ridge_by_hand = ValueExercise(
    name="ridge_by_hand",
    title="1. By hand",
    reference=lambda: _ridge(*SINGLE, 12, 4)[0],
    mistakes=[
        *_wrong_penalties(lambda convert: _ridge(*SINGLE, 12, 4, convert)[0]),
        Mistake(
            "N used for the sum of squares",
            lambda: 57 / (3 + 9),
            "XᵀX equals N only for a standardised column. Work it out for this one.",
        ),
        Mistake(
            "shrunk as if standardised",
            lambda: 57 / 21 * 3 / (3 + 9),
            "The factor N/(N + λ) holds only for a standardised column. What takes the place of N "
            "here?",
        ),
        Mistake(
            "x not squared",
            lambda: 57 / (7 + 9),
            "XᵀX is the sum of the squares of the x values, not their sum.",
        ),
        Mistake(
            "intercept fitted",
            lambda: _with_intercept(*SINGLE, 12, 4)[1],
            "You have centred the data, which fits an intercept. This model has none.",
        ),
        Mistake(
            "penalty subtracted from the pull",
            lambda: (57 - 9) / 21,
            "That is the lasso's rule. A Normal prior's penalty goes into the denominator.",
        ),
    ],
    rtol=1e-3,
)


def _with_intercept(
    X: Array, y: Array, noise_sd: float, prior_sd: float, convert: Conversion = _penalty
) -> Array:
    weights = _ridge(X - X.mean(axis=0), y, noise_sd, prior_sd, convert)
    return np.r_[np.mean(y - X @ weights), weights]


def _with_ones(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), X])


def _gram(X: Array, penalties: Any) -> Array:
    return X.T @ X + penalties * np.eye(X.shape[1])


def _one_set_free(X: Array, y: Array, noise_sd: float, prior_sd: float, free: int) -> Any:
    rows = _with_ones(X)
    penalties = np.full(rows.shape[1], _penalty(noise_sd, prior_sd))
    penalties[free] = 0
    return np.linalg.solve(_gram(rows, penalties), y @ rows)


ridge_map = FunctionExercise(
    name="ridge_map",
    title="2. Ridge from its prior",
    reference=lambda X, y, noise_sd, prior_sd: _ridge(X, y, noise_sd, prior_sd),
    probes=_RIDGE_PROBES,
    random_probe=random_table_and_sds,
    mistakes=[
        *_wrong_penalties(_ridge),
        Mistake(
            "penalty added to every entry",
            lambda X, y, s, t: np.linalg.solve(X.T @ X + _penalty(s, t), X.T @ y),
            "Adding a number to a matrix adds it to every entry. Each weight is penalised by "
            "itself, so which entries should change?",
        ),
        Mistake(
            "loss averaged",
            lambda X, y, s, t: _shrunk(X, y, len(y) * _penalty(s, t)),
            "Your prior counts once for every row, so more data can never outvote it. The NLL is "
            "a sum.",
        ),
        Mistake(
            "penalty divided by N",
            lambda X, y, s, t: _shrunk(X, y, _penalty(s, t) / len(y)),
            "Dividing by N belongs to scikit-learn's Lasso, which averages its loss. Here the "
            "loss is a sum, and the penalty does not depend on N.",
        ),
        Mistake(
            "intercept fitted",
            lambda *given: _with_intercept(*given)[1:],
            "Those are the slopes of a model with an intercept, which you get by centring or from "
            "scikit-learn's default. This model has none.",
        ),
        Mistake(
            "intercept added and penalised",
            lambda X, y, s, t: _ridge(_with_ones(X), y, s, t),
            "You have added a column of ones, and shrunk its weight with the rest. This model has "
            "no intercept: return one weight for each column of X.",
        ),
        Mistake(
            "noise divides one side only",
            lambda X, y, s, t: s**2 * _ridge(X, y, s, t),
            "Your matrix is the posterior precision, so Xᵀy must be divided by σ² as well.",
        ),
        Mistake(
            "penalty subtracted",
            lambda X, y, s, t: np.linalg.solve(_gram(X, -_penalty(s, t)), X.T @ y),
            "The penalty has the wrong sign, so it pushes the weights outwards.",
        ),
        Mistake(
            "entries inverted, not the matrix",
            lambda X, y, s, t: 1 / _gram(X, _penalty(s, t)) @ X.T @ y,
            "1 / A inverts each entry of A. Use np.linalg.solve.",
        ),
    ],
    atol=1e-4,
)

ridge_with_intercept = FunctionExercise(
    name="ridge_with_intercept",
    title="3. Find the bug",
    reference=lambda X, y, noise_sd, prior_sd: _with_intercept(X, y, noise_sd, prior_sd),
    probes=[*_RIDGE_PROBES, (*floats([[-1], [0], [1]], [8, 10, 12]), 2, 2)],
    random_probe=random_table_and_sds,
    mistakes=[
        Mistake(
            "ridge penalises the intercept",
            lambda X, y, s, t: _ridge(_with_ones(X), y, s, t),
            "This is still the colleague's bug: the prior claims that the intercept is near zero, "
            "and drags every prediction that way. Which weights should the penalty reach?",
        ),
        Mistake(
            "mean of y given for the intercept",
            lambda X, y, s, t: np.r_[y.mean(), _with_intercept(X, y, s, t)[1:]],
            "The slopes are right, but that is the prediction at the average row. The intercept "
            "is the prediction where every feature is zero.",
        ),
        Mistake(
            "only y centred",
            lambda X, y, s, t: np.r_[y.mean(), _ridge(X, y - y.mean(), s, t)],
            "Centring y removes the intercept only if the columns of X are centred too.",
        ),
        Mistake(
            "intercept left out",
            lambda *given: _with_intercept(*given)[1:],
            "Those are the right slopes. Put the intercept in front of them.",
        ),
        Mistake(
            "intercept put last",
            lambda *given: np.roll(_with_intercept(*given), -1),
            "The numbers are right, but the intercept should come first.",
        ),
        *_wrong_penalties(_with_intercept),
        Mistake(
            "intercept held at zero",
            lambda *given: np.r_[0, _ridge(*given)],
            "Your intercept is always zero, as it would be under an infinite penalty. It is the "
            "flat prior's sd that is infinite. Does a wider prior raise the penalty or lower it?",
        ),
        Mistake(
            "last weight set free",
            partial(_one_set_free, free=-1),
            "You have freed the last weight. Where in the array is the intercept?",
        ),
        Mistake(
            "first slope set free",
            partial(_one_set_free, free=1),
            "You have freed the first slope. Python counts from 0.",
        ),
        Mistake(
            "intercept corrected the wrong way",
            lambda X, y, s, t: np.r_[2 * y.mean() - (w := _with_intercept(X, y, s, t))[0], w[1:]],
            "The slopes are right. Check the intercept's sign: the average row should be predicted"
            " the average outcome.",
        ),
        Mistake(
            "slopes fitted first",
            lambda X, y, s, t: np.r_[np.mean(y - X @ (w := _ridge(X, y, s, t))), w],
            "Your slopes come from a model with no intercept. Fit both together, or centre X and y"
            " first.",
        ),
    ],
    atol=1e-4,
)


def _implied(alpha: float, noise_sd: float, rows: int) -> tuple[float, float]:
    return sqrt(noise_sd**2 / alpha), noise_sd**2 / alpha / rows


def _implied_times(factors: Callable[[float, float, int], Any]) -> Callable[..., Array]:
    return lambda *given: np.multiply(_implied(*given), factors(*given))


implied_priors = FunctionExercise(
    name="implied_priors",
    title="4. The prior behind a setting",
    reference=_implied,
    probes=[(4, 55, 25), (0.3, 2, 442), (12, 0.7, 8), (1, 3, 60)],
    random_probe=lambda rng: (rng.uniform(0.1, 9), rng.uniform(0.5, 9), int(rng.integers(2, 99))),
    mistakes=[
        Mistake(
            "Lasso's averaging forgotten",
            lambda a, s, n: _implied(a, s, 1),
            "Lasso divides its squared error by the number of rows, so its alpha is not λ itself.",
        ),
        Mistake(
            "Ridge taken to average",
            lambda a, s, n: _implied(a * n, s, 1),
            "Only one of the two classes averages its loss. Ridge's alpha is λ as it stands.",
        ),
        Mistake(
            "variance given for τ",
            lambda a, s, n: (s**2 / a, _implied(a, s, n)[1]),
            "Your first number is the prior's variance. The exercise asks for its sd.",
        ),
        Mistake(
            "multiplied by N",
            lambda a, s, n: _implied(a, s, 1) * np.array([1, n]),
            "With an averaged loss, the same alpha counts for more as rows are added. Should the "
            "prior then be wider or narrower?",
        ),
        Mistake(
            "b treated like an sd",
            lambda a, s, n: (_implied(a, s, n)[0], sqrt(_implied(a, s, n)[1])),
            "The Laplace regulariser is |w|/b, with no square on b, so there is no root to take.",
        ),
        Mistake(
            "averaging given to the wrong class",
            _implied_times(lambda a, s, n: (n**-0.5, n)),
            "It is Lasso that averages its loss, and Ridge that sums it.",
        ),
        Mistake(
            "alpha not under the root",
            _implied_times(lambda a, s, n: (a**-0.5, 1)),
            "b is right. Ridge's alpha is a ratio of variances, not of sds.",
        ),
        Mistake(
            "τ multiplied by alpha's root",
            _implied_times(lambda a, s, n: (a, 1)),
            "b is right. Should a heavier penalty mean a wider prior or a narrower one?",
        ),
        Mistake(
            "noise sd not squared in b",
            _implied_times(lambda a, s, n: (1, 1 / s)),
            "τ is right. To reach the lasso's objective we multiplied through by the noise's "
            "variance.",
        ),
        Mistake(
            "noise sd not squared in either",
            _implied_times(lambda a, s, n: (s**-0.5, 1 / s)),
            "Both conversions hold the noise's variance, and you were given its sd.",
        ),
        Mistake(
            "noise left out",
            lambda a, s, n: _implied(a, 1, n),
            "Yours is right only when σ = 1. A penalty compares the noise with the prior.",
        ),
        Mistake(
            "Lasso's ½ counted again",
            _implied_times(lambda a, s, n: (1, 0.5)),
            "τ is right. The 2 in Lasso's 1/(2N) is the ½ that our own objective has too.",
        ),
        Mistake(
            "Laplace sd given for b",
            _implied_times(lambda a, s, n: (1, 2**0.5)),
            "τ is right, and your second number is the Laplace prior's sd. Give its scale.",
        ),
    ],
    atol=1e-8,
)


# With this many patients, no wrong penalty happens to score the same as the right one.
_CLINIC = 17


@cache
def _diabetes() -> Array:
    return data.load("diabetes").to_numpy(float)


def _clinic_misses(
    convert: Conversion = _penalty, slip: str = "", scored: slice = slice(None, -_CLINIC)
) -> Array:
    table = _diabetes()
    X, y = table[-_CLINIC:, :-1], table[-_CLINIC:, -1]
    X_new, y_new = table[scored, :-1], table[scored, -1]
    if slip != "raw":
        like = table[:, :-1] if slip == "whole table" else X
        new_like = X_new if slip == "own scale" else like
        ddof = int(slip == "N − 1")
        X, scaled = (
            (rows - by.mean(axis=0)) / by.std(axis=0, ddof=ddof)
            for rows, by in [(X, like), (X_new, new_like)]
        )
        X_new = X_new if slip == "others raw" else scaled
    fits = np.array([_with_intercept(X, y, 55, np.inf), _with_intercept(X, y, 55, 15, convert)])
    if slip == "penalised":
        fits[1] = _ridge(_with_ones(X), y, 55, 15)
    if slip == "no intercept":
        fits[:, 0] = 0
    errors = np.abs(y_new - fits @ _with_ones(X_new).T)
    return errors.mean(axis=1) if slip == "absolute" else np.sqrt(np.mean(errors**2, axis=1))


second_clinic_misses = ValueExercise(
    name="second_clinic_misses",
    title="8. A second clinic",
    reference=_clinic_misses,
    mistakes=[
        *_wrong_penalties(_clinic_misses),
        Mistake(
            "features not standardised",
            partial(_clinic_misses, slip="raw"),
            "Least squares does not mind the units, but the prior does: τ = 15 was meant for "
            "standardised features.",
        ),
        Mistake(
            "new patients standardised by themselves",
            partial(_clinic_misses, slip="own scale"),
            "The weights were learnt in the clinic's units. Convert the other patients with the "
            "clinic's means and sds, not their own.",
        ),
        Mistake(
            "standardised by the whole table",
            partial(_clinic_misses, slip="whole table"),
            "The clinic has never seen the other patients, so it cannot use their means and sds.",
        ),
        Mistake(
            "sd with N − 1",
            partial(_clinic_misses, slip="N − 1"),
            "Very close: your sds divide by N − 1, as pandas does. The exercise divides by N.",
        ),
        Mistake(
            "intercept left out",
            partial(_clinic_misses, slip="no intercept"),
            "Your predictions are centred on zero, and progression is not. Add the intercept.",
        ),
        Mistake(
            "scored on the clinic's own patients",
            partial(_clinic_misses, scored=slice(-_CLINIC, None)),
            "Least squares always wins on the patients that it was fitted to. Score the others.",
        ),
        Mistake(
            "absolute errors averaged",
            partial(_clinic_misses, slip="absolute"),
            "Those are mean absolute errors. Square the errors, average them, and take the root.",
        ),
        Mistake(
            "ridge penalises the intercept",
            partial(_clinic_misses, slip="penalised"),
            "Least squares is right. In ridge, the intercept has been shrunk with the slopes.",
        ),
        Mistake(
            "new patients not standardised",
            partial(_clinic_misses, slip="others raw"),
            "The weights are for standardised features, and the other patients went in raw.",
        ),
        Mistake(
            "default alpha used",
            partial(_clinic_misses, lambda noise, prior: 1),
            "That is Ridge with its default, alpha=1. Work out alpha from σ and τ.",
        ),
        Mistake(
            "τ passed as alpha",
            partial(_clinic_misses, lambda noise, prior: prior),
            "Ridge's alpha is the penalty, not the prior's sd.",
        ),
        Mistake(
            "penalty divided by N",
            partial(_clinic_misses, lambda noise, prior: _penalty(noise, prior) / _CLINIC),
            "Dividing by N belongs to Lasso, which averages its loss. Ridge's alpha is λ as it "
            "stands.",
        ),
    ],
)
