"""Sheet 8's exercises on the Laplace prior."""

from math import erfc, exp, pi, sqrt

import numpy as np
import scipy

from helpers.checks import FunctionExercise, Mistake
from helpers.checks.exercise import Probe
from helpers.checks.unit08_regularisation.tables import (
    SQUARE,
    TALL,
    THREE,
    WIDE,
    floats,
    random_table,
)
from helpers.inference.inputs import Array


def _count_loss(weights: Array, X: Array, y: Array) -> float:
    return float(np.exp(X @ weights).sum() - y @ X @ weights)


def _l1(weights: Array, scale: float) -> float:
    return float(np.linalg.norm(weights, 1)) / scale


def _count_objective(weights: Array, X: Array, y: Array, scale: float) -> float:
    return _count_loss(weights, X, y) + _l1(weights, scale)


def _count_probe(rng: np.random.Generator) -> Probe:
    X, _ = random_table(rng)
    return rng.normal(0, 0.3, X.shape[1]), X, rng.poisson(3, len(X)), rng.uniform(0.2, 3)


visit_objective = FunctionExercise(
    name="visit_objective",
    title="5. Choose the loss and the regulariser",
    reference=_count_objective,
    probes=[
        (np.array([-0.3, 0.4]), TALL[0], np.array([2, 0, 6, 1]), 0.4),
        (np.array([0.2, -0.5, 0.0]), THREE[0], np.array([3, 0, 1, 7, 2]), 2.5),
        (np.array([-0.6, 0.9, 0.3]), WIDE[0], np.array([4, 0]), 0.2),
    ],
    random_probe=_count_probe,
    mistakes=[
        Mistake(
            "squared error for counts",
            lambda w, X, y, b: np.sum((y - np.exp(X @ w)) ** 2) / 2 + _l1(w, b),
            "Squared error says that the noise is Normal, with one sd for everybody. Which "
            "distribution did we use for counts?",
        ),
        Mistake(
            "Normal prior",
            lambda w, X, y, b: _count_loss(w, X, y) + w @ w / (2 * b**2),
            "A squared regulariser is level at zero, so it never sets a weight to exactly zero.",
        ),
        Mistake(
            "absolute values left out",
            lambda w, X, y, b: _count_loss(w, X, y) + w.sum() / b,
            "Yours rewards a negative weight. It should cost as much as a positive one.",
        ),
        Mistake(
            "scale used as a rate",
            lambda w, X, y, b: _count_objective(w, X, y, 1 / b),
            "A larger scale is a wider prior, so it should charge less for the same weights.",
        ),
        Mistake(
            "loss averaged",
            lambda w, X, y, b: _count_loss(w, X, y) / len(y) + _l1(w, b),
            "With an averaged loss the prior is never outvoted. Add up the patients' losses.",
        ),
        Mistake(
            "log-likelihood given for the loss",
            lambda w, X, y, b: _l1(w, b) - _count_loss(w, X, y),
            "Your first term is highest where the fit is best. A loss should be lowest there.",
        ),
        Mistake(
            "log y! kept",
            lambda w, X, y, b: _count_objective(w, X, y, b) + scipy.special.gammaln(y + 1).sum(),
            "This has the right minimum, but it includes log y!, as SciPy's logpmf does. Keep "
            "only the terms that contain the weights.",
        ),
        Mistake(
            "squared error of z",
            lambda w, X, y, b: np.sum((y - X @ w) ** 2) / 2 + _l1(w, b),
            "That is the lasso for a measurement with Normal noise. These outcomes are counts.",
        ),
        Mistake(
            "loss for 0/1 labels",
            lambda w, X, y, b: np.logaddexp(0, X @ w).sum() - y @ X @ w + _l1(w, b),
            "That loss is for outcomes of 0 or 1. A patient can visit many times.",
        ),
        Mistake(
            "sign of yz",
            lambda w, X, y, b: _count_objective(w, X, -y, b),
            "In yours, many visits call for a lower rate. Check the sign of the term in y.",
        ),
        Mistake(
            "rate used for z",
            lambda w, X, y, b: (1 - y) @ np.exp(X @ w) + _l1(w, b),
            "y multiplies the logarithm of the rate, not the rate itself.",
        ),
        Mistake(
            "prior left out",
            lambda w, X, y, b: _count_loss(w, X, y),
            "That is the loss alone. Add the regulariser.",
        ),
        Mistake(
            "regulariser subtracted",
            lambda w, X, y, b: _count_objective(w, X, y, -b),
            "Yours rewards large weights. The regulariser is minus the log prior.",
        ),
        Mistake(
            "scale left out",
            lambda w, X, y, b: _count_objective(w, X, y, 1),
            "Yours is right only when b = 1. A wider prior should charge less.",
        ),
        Mistake(
            "scale squared",
            lambda w, X, y, b: _count_objective(w, X, y, b**2),
            "A Normal's exponent divides by a square. Does the Laplace's?",
        ),
        Mistake(
            "scale doubled",
            lambda w, X, y, b: _count_objective(w, X, y, 2 * b),
            "The 2b in the Laplace density is its normalising constant. Look at the exponent.",
        ),
        Mistake(
            "size of the sum",
            lambda w, X, y, b: _count_loss(w, X, y) + abs(w.sum()) / b,
            "Weights of opposite sign cancel in yours. Take each one's size, and then add.",
        ),
        Mistake(
            "regulariser paid by every patient",
            lambda w, X, y, b: _count_objective(w, X, y, b / len(y)),
            "The regulariser is inside the sum over patients. There is one prior, so add it once.",
        ),
    ],
)


def _beyond(pull: float, threshold: float) -> float:
    return pull - float(np.clip(pull, -threshold, threshold))


def _elastic(x: Array, y: Array, l1: float, l2: float) -> float:
    return _beyond(float(x @ y), l1) / float(x @ x + l2)


_X, _Y = floats([1, -2, 3], [2, -3, 5])

elastic_weight = FunctionExercise(
    name="elastic_weight",
    title="6(b). Both penalties at once",
    reference=_elastic,
    probes=[
        (_X, _Y, 4, 3),
        (_X, -_Y, 9, 0.5),
        (*floats([2, 1, -1, 4], [7, 1, -6, 12]), 2.5, 8),
        (*floats([0.5, 1], [-4, -7]), 1.5, 2),
        (_X, _Y, 30, 2),
        (_X, -_Y, 26, 5),
    ],
    random_probe=lambda rng: (*rng.normal(0, 2, (2, 5)), rng.uniform(0, 9), rng.uniform(0, 9)),
    mistakes=[
        Mistake(
            "negative side forgotten",
            lambda x, y, l1, l2: max(_elastic(x, y, l1, l2), 0),
            "Your weight can never be negative. What happens when x and y move in opposite "
            "directions?",
        ),
        Mistake(
            "pushed through zero",
            lambda x, y, l1, l2: (x @ y - np.sign(x @ y) * l1) / (x @ x + l2),
            "When the data pull less hard than λ₁, your weight comes out with the wrong sign. "
            "Each side's solution holds only on its own side of zero.",
        ),
        Mistake(
            "sign of w ignored",
            lambda x, y, l1, l2: (x @ y - l1) / (x @ x + l2),
            "That is the solution for w > 0 only. The slope of |w| is different to the left of "
            "zero, and at zero it has none.",
        ),
        Mistake(
            "threshold applied after dividing",
            lambda x, y, l1, l2: _beyond(_elastic(x, y, 0, l2), l1),
            "You compare λ₁ with the ridge weight. In the slope of the objective, what does λ₁ "
            "stand beside?",
        ),
        Mistake(
            "hard threshold",
            lambda x, y, l1, l2: _elastic(x, y, 0, l2) * (abs(x @ y) > l1),
            "A weight that escapes zero still pays λ₁ for each unit, so it is shrunk as well.",
        ),
        Mistake(
            "λ₂ doubled",
            lambda x, y, l1, l2: _elastic(x, y, l1, 2 * l2),
            "The squared term has a ½ in front, which cancels the 2 from differentiating.",
        ),
        Mistake(
            "penalties swapped",
            lambda x, y, l1, l2: _elastic(x, y, l2, l1),
            "It is the penalty on |w| that sets the threshold, and the one on w² that divides.",
        ),
        Mistake(
            "sign not put back",
            lambda *given: abs(_elastic(*given)),
            "The size is right, but your weight is never negative. It takes the sign of the pull.",
        ),
        Mistake(
            "λ₂ halved",
            lambda x, y, l1, l2: _elastic(x, y, l1, l2 / 2),
            "Differentiating w² brings down a 2, which cancels the ½.",
        ),
        Mistake(
            "λ₂ left out",
            lambda x, y, l1, l2: _elastic(x, y, l1, 0),
            "That is the lasso. The penalty on w² adds to the curvature.",
        ),
        Mistake(
            "λ₁ left out",
            lambda x, y, l1, l2: _elastic(x, y, 0, l2),
            "That is ridge. The penalty on |w| weakens the pull.",
        ),
        Mistake(
            "λ₁ halved",
            lambda x, y, l1, l2: _elastic(x, y, l1 / 2, l2),
            "The loss already has a ½ in front, so the pull is compared with the whole of λ₁.",
        ),
        Mistake(
            "N used for the sum of squares",
            lambda x, y, l1, l2: _beyond(x @ y, l1) / (len(x) + l2),
            "xᵀx equals N only for a standardised column.",
        ),
        Mistake(
            "column taken to have length 1",
            lambda x, y, l1, l2: _beyond(x @ y, l1) / (1 + l2),
            "Yours is right only when xᵀx = 1. Collect all the terms in w².",
        ),
        Mistake(
            "least-squares weight thresholded",
            lambda x, y, l1, l2: _beyond(_elastic(x, y, 0, 0), l1) / (1 + l2),
            "The penalties act on the pull xᵀy and on xᵀx, before one is divided by the other.",
        ),
        Mistake(
            "negative side pushed outwards",
            lambda x, y, l1, l2: (x @ y - l1) / (x @ x + l2) * (abs(x @ y) > l1),
            "For w < 0 the slope of |w| is −1. The penalty should always move the weight towards "
            "zero.",
        ),
    ],
    atol=1e-4,
)


def _first_scale(X: Array, y: Array, noise_sd: float) -> float:
    return noise_sd**2 / float(np.linalg.norm(y @ X, np.inf))


first_lasso_scale = FunctionExercise(
    name="first_lasso_scale",
    title="7. Where the path begins",
    reference=_first_scale,
    probes=[(*THREE, 3), (*TALL, 2), (*SQUARE, 0.6), (*WIDE, 4)],
    random_probe=lambda rng: (*random_table(rng), rng.uniform(0.5, 4)),
    mistakes=[
        Mistake(
            "negative pulls overlooked",
            lambda X, y, s: s**2 / (y @ X).max(),
            "A weight can leave zero downwards too. Take the pulls' sizes, then the largest.",
        ),
        Mistake(
            "penalty given for the scale",
            lambda X, y, s: s**2 / _first_scale(X, y, s),
            "That is the penalty λ at which the path begins. Now convert it to b.",
        ),
        Mistake(
            "weakest pull used",
            lambda X, y, s: s**2 / np.abs(y @ X).min(),
            "The penalty must hold every weight at zero. Which feature is the hardest to hold?",
        ),
        Mistake(
            "scikit-learn's alpha used for λ",
            lambda X, y, s: len(y) * _first_scale(X, y, s),
            "You have divided the pull by N, as scikit-learn does, and not allowed for that in "
            "converting to b.",
        ),
        Mistake(
            "sd used for the variance",
            lambda X, y, s: _first_scale(X, y, s) / s,
            "To reach the lasso's objective we multiplied through by the noise's variance.",
        ),
        Mistake(
            "intercept fitted",
            lambda X, y, s: _first_scale(X, y - y.mean(), s),
            "You have centred the data, which fits an intercept. This model has none.",
        ),
        Mistake(
            "divided by N",
            lambda X, y, s: _first_scale(X, y, s) / len(y),
            "The N belongs to scikit-learn's alpha. The pull is compared with λ itself.",
        ),
        Mistake(
            "pulls summed",
            lambda X, y, s: s**2 / np.abs(y @ X).sum(),
            "Each weight has a threshold of its own, so the pulls do not add up. Which one "
            "decides?",
        ),
        Mistake(
            "length of the pulls used",
            lambda X, y, s: s**2 / np.linalg.norm(y @ X),
            "np.linalg.norm combines all the pulls. Only one of them decides.",
        ),
        Mistake(
            "weights used for pulls",
            lambda X, y, s: s**2 / np.abs(y @ X / (X**2).sum(axis=0)).max(),
            "The threshold applies to the pull, before it is divided by the column's sum of "
            "squares.",
        ),
        Mistake(
            "noise left out",
            lambda X, y, s: _first_scale(X, y, 1),
            "Yours is right only when σ = 1. How does λ depend on the noise?",
        ),
        Mistake(
            "a scale for every column",
            lambda X, y, s: s**2 / np.abs(y @ X),
            "Those are the scales for each column alone. Return the one at which all are zero.",
        ),
    ],
    rtol=1e-3,
    atol=1e-8,
)


def _below(z: float) -> float:
    return erfc(-z / sqrt(2)) / 2


def _half_area(estimate: float, error: float, scale: float) -> float:
    """The area under likelihood × prior to the right of zero, by completing the square."""
    height = exp(error**2 / (2 * scale**2) - estimate / scale)
    return height * sqrt(2 * pi) * error * _below(estimate / error - error / scale)


def _chance_positive(estimate: float, error: float, scale: float) -> float:
    right, left = (_half_area(side * estimate, error, scale) for side in (1, -1))
    return right / (right + left)


chance_weight_positive = FunctionExercise(
    name="chance_weight_positive",
    title="11. What a zero hides",
    reference=_chance_positive,
    probes=[(8, 11, 10), (-3, 4, 2), (2.5, 2, 0.8), (5, 3, 4), (-1.5, 2.5, 6)],
    random_probe=lambda rng: (rng.uniform(-9, 9), rng.uniform(2, 9), rng.uniform(1, 9)),
    mistakes=[
        Mistake(
            "prior ignored",
            lambda w, s, b: _below(w / s),
            "That is the answer under a flat prior. The Laplace prior gathers the posterior "
            "towards zero, where the sign is less sure.",
        ),
        Mistake(
            "posterior not normalised",
            _half_area,
            "That is an area under likelihood × prior. What must the whole area be, for a part "
            "of it to be a probability?",
        ),
        Mistake(
            "evidence not divided out",
            lambda w, s, b: _half_area(w, s, b) / (sqrt(2 * pi) * s * 2 * b),
            "The product of two densities does not have area 1. Divide by its whole area.",
        ),
        Mistake(
            "Normal curve around the MAP",
            lambda w, s, b: _below(_beyond(w, s**2 / b) / s),
            "This posterior is not a Normal centred on its mode. When the mode is zero, one side "
            "still holds more area than the other.",
        ),
        Mistake(
            "scale used as a rate",
            lambda w, s, b: _chance_positive(w, s, 1 / b),
            "A larger scale is a wider prior. It divides |w| in the exponent.",
        ),
        Mistake(
            "wrong side of zero",
            lambda w, s, b: _chance_positive(-w, s, b),
            "That is the probability that the weight is negative. Check the side of your area, "
            "and the sign of the estimate in the exponent.",
        ),
        Mistake(
            "odds given",
            lambda w, s, b: _half_area(w, s, b) / _half_area(-w, s, b),
            "That is one side's area over the other's. Divide by the whole area.",
        ),
        Mistake(
            "error divided by √N again",
            lambda w, s, b: _chance_positive(w, s / 5, b),
            "The lecture's 25 patients have crept in. A standard error already allows for N.",
        ),
        Mistake(
            "sd used for the variance",
            lambda w, s, b: _chance_positive(w, sqrt(s), b),
            "The likelihood's exponent divides by the square of the standard error.",
        ),
        Mistake(
            "the half dropped",
            lambda w, s, b: _chance_positive(w, s / sqrt(2), b),
            "Your likelihood is too narrow. Its exponent has a 2 in the denominator.",
        ),
        Mistake(
            "variance multiplies the square",
            lambda w, s, b: _chance_positive(w, 1 / s, b),
            "Python reads a / 2 * s**2 as (a / 2) * s**2. Put the whole denominator in brackets.",
        ),
        Mistake(
            "scale doubled",
            lambda w, s, b: _chance_positive(w, s, 2 * b),
            "The 2b in the Laplace density is its normalising constant. Look at the exponent.",
        ),
        Mistake(
            "absolute value left out",
            lambda w, s, b: _below(w / s - s / b),
            "Your prior grows without limit to the left of zero. It should fall on both sides.",
        ),
        Mistake(
            "Normal prior",
            lambda w, s, b: _below(w / s * b / sqrt(s**2 + b**2)),
            "That is the answer under a Normal prior. This one has |w| in its exponent.",
        ),
    ],
    atol=1e-3,
)
