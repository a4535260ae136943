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
            "A weight can leave zero downwards too. It is the size of the pull that matters.",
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
            "That is the probability that the weight is negative.",
        ),
    ],
    atol=1e-3,
)
