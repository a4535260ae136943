"""The exercises on the objectives of logistic regression and the SVM."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from helpers.checks import FunctionExercise, Mistake
from helpers.checks.exercise import Probe
from helpers.checks.unit09_classification.probes import arrays
from helpers.inference.inputs import Array
from helpers.inference.logistic import logistic_derivatives, logistic_nll

_SD_FOR_VARIANCE = "sd used as the variance"
_SQUARE_THE_SD = "prior_sd is a standard deviation. What does a Normal's exponent divide by?"
_TIMES_VARIANCE = "multiplied by the variance"
_WIDER_IS_WEAKER = (
    "In yours a wider prior charges more. Check the brackets: a / 2 * b is (a / 2) * b."
)
_RAW_LABELS = "labels left as 0 and 1"
_USE_SIGNS = "A label of 0 makes the margin 0, whatever the score. Turn the labels into signs."
_AVERAGED = "loss averaged"
_SUM_THE_LOSS = (
    "The loss is a sum over the rows. Averaging it makes the regulariser N times too strong."
)

_X, _Y = [[1, 2], [1, -1], [0.5, 0.3], [-2, 1], [1, 1.5]], [1, 0, 0, 1, 0]
_WEIGHTS_AND_DATA = [
    arrays([0.4, -0.7], _X, _Y, 2.0),
    arrays([1.5, 0.2, -0.6], [[1, 0, 2], [1, 3, -1]], [0, 1], 0.5),
    arrays([-0.8, 0.3], [[1, -2], [1, -1], [1, 1], [1, 3]], [0, 0, 1, 1], 3.0),
]


def _weights_and_data(rng: np.random.Generator) -> Probe:
    rows, columns = rng.integers(2, 12), rng.integers(1, 5)
    X, y = rng.normal(size=(rows, columns)), rng.integers(0, 2, rows)
    return rng.normal(size=columns), X, y, rng.uniform(0.3, 4)


def _nll(w: Array, X: Array, y: Array) -> float:
    return float(logistic_nll(X @ w, y))


def _penalty(w: Array, prior_sd: float) -> float:
    return np.sum((w / prior_sd) ** 2) / 2


def _objective(w: Array, X: Array, y: Array, prior_sd: float) -> float:
    return _nll(w, X, y) + _penalty(w, prior_sd)


def _through_probabilities(
    w: Array, X: Array, y: Array, prior_sd: float, *, margin: float = 0
) -> float:
    p = scipy.special.expit(X @ w).clip(margin, 1 - margin)
    return -(y @ np.log(p) + (1 - y) @ np.log(1 - p)) + _penalty(w, prior_sd)


logistic_objective = FunctionExercise(
    name="logistic_objective",
    title="4. The logistic objective",
    reference=_objective,
    probes=[*_WEIGHTS_AND_DATA, arrays([10], [[100], [90], [-80]], [1, 0, 1], 4.0)],
    random_probe=_weights_and_data,
    mistakes=[
        Mistake(
            _AVERAGED, lambda w, X, y, sd: _nll(w, X, y) / len(y) + _penalty(w, sd), _SUM_THE_LOSS
        ),
        Mistake(_SD_FOR_VARIANCE, lambda w, X, y, sd: _objective(w, X, y, sd**0.5), _SQUARE_THE_SD),
        Mistake(
            "the half dropped",
            lambda w, X, y, sd: _nll(w, X, y) + 2 * _penalty(w, sd),
            "The regulariser is twice too large. Look again at the exponent of a Normal density.",
        ),
        Mistake(
            "prior left out",
            lambda w, X, y, sd: _nll(w, X, y),
            "That is the NLL alone. Add the regulariser.",
        ),
        Mistake(
            "sign of the NLL",
            lambda w, X, y, sd: _penalty(w, sd) - _nll(w, X, y),
            "That adds the log-likelihood itself. A loss should be large where the fit is bad.",
        ),
        Mistake(
            "probabilities rounded to 0 or 1",
            _through_probabilities,
            "At large log-odds a probability rounds to 0 or 1, and its logarithm is lost. Write "
            "the loss in terms of the log-odds.",
        ),
        Mistake(
            "overflow",
            lambda w, X, y, sd: np.sum(np.log1p(np.exp(X @ w)) - y * (X @ w)) + _penalty(w, sd),
            "The formula is right, but exp overflows at large log-odds. NumPy has a function that "
            "finds the log of a sum of exponentials without forming them.",
        ),
        Mistake(
            "1 passed to logaddexp",
            lambda w, X, y, sd: np.sum(np.logaddexp(1, X @ w) - y * (X @ w)) + _penalty(w, sd),
            "logaddexp exponentiates both its arguments, so yours is log(e + exp(z)). Which "
            "exponent gives 1?",
        ),
        Mistake(
            _RAW_LABELS,
            lambda w, X, y, sd: np.logaddexp(0, -y * (X @ w)).sum() + _penalty(w, sd),
            _USE_SIGNS,
        ),
        Mistake(_TIMES_VARIANCE, lambda w, X, y, sd: _objective(w, X, y, 1 / sd), _WIDER_IS_WEAKER),
        Mistake(
            "labels swapped",
            lambda w, X, y, sd: _objective(w, X, 1 - y, sd),
            "Your loss is large where the prediction is right. Check the sign of the log-odds or "
            "the margin.",
        ),
        Mistake(
            "two forms of the loss mixed",
            lambda w, X, y, sd: _objective(w, X, y + 1, sd),
            "log(1 + exp(−z)) is already the whole loss for a label of 1. Which form goes with the"
            " term −yz?",
        ),
        Mistake(
            "sign of yz",
            lambda w, X, y, sd: _objective(w, X, -y, sd),
            "A label of 1 should make a large log-odds cheaper. Check the sign of the term in y.",
        ),
        Mistake(
            "first weight left free",
            lambda w, X, y, sd: _nll(w, X, y) + _penalty(w[1:], sd),
            "There is no intercept here, so the first weight has a prior too.",
        ),
        Mistake(
            "regulariser subtracted",
            lambda w, X, y, sd: _nll(w, X, y) - _penalty(w, sd),
            "Yours rewards large weights. The regulariser is minus the log prior.",
        ),
        Mistake(
            "regulariser paid by every row",
            lambda w, X, y, sd: _nll(w, X, y) + len(y) * _penalty(w, sd),
            "The regulariser is inside the sum over rows. There is one prior, so add it once.",
        ),
        Mistake(
            "sum squared",
            lambda w, X, y, sd: _nll(w, X, y) + _penalty(w.sum(), sd),
            "Weights of opposite sign cancel in yours. Square each one, and then add.",
        ),
        Mistake(
            "probabilities clipped",
            lambda *probe: _through_probabilities(*probe, margin=1e-15),
            "Clipping keeps the loss finite by capping what a bad prediction costs. Work with the "
            "log-odds.",
        ),
    ],
)


def _newton(
    pull: Callable[[Array], Any] = np.positive, curvature: Callable[[int], Any] = np.eye
) -> Callable[..., Array]:
    """A step with `pull(w)` / τ² for the prior's gradient and `curvature(d)` / τ² its Hessian."""

    def step(w: Array, X: Array, y: Array, prior_sd: float) -> Array:
        gradient, hessian = logistic_derivatives(w, X, y)
        prior_gradient, prior_hessian = pull(w) / prior_sd**2, curvature(len(w)) / prior_sd**2
        return w - np.linalg.solve(hessian + prior_hessian, gradient + prior_gradient)

    return step


logistic_newton_step = FunctionExercise(
    name="logistic_newton_step",
    title="6. Find the bug",
    reference=_newton(),
    probes=_WEIGHTS_AND_DATA,
    random_probe=_weights_and_data,
    mistakes=[
        Mistake(
            "both faults remain",
            _newton(np.zeros_like, lambda d: 1),
            "This does what the colleague's code does. Differentiate the regulariser once, then "
            "twice, and compare.",
        ),
        Mistake(
            "prior missing from the gradient",
            _newton(np.zeros_like),
            "The Hessian is right now, but these steps still stop at the MLE. What is zero there?",
        ),
        Mistake(
            "precision added to every entry",
            _newton(curvature=lambda d: 1),
            "The gradient is right now. In the Hessian, which entries should the prior change?",
        ),
        Mistake(
            "prior missing from the Hessian",
            _newton(curvature=lambda d: 0),
            "The gradient is right now, but the regulariser is curved too, and that has gone.",
        ),
        Mistake(
            "prior pushes outwards",
            _newton(np.negative),
            "The prior's term in the gradient has the wrong sign. Does the regulariser rise or "
            "fall as a positive weight grows?",
        ),
        Mistake(
            "the half dropped",
            _newton(lambda w: 2 * w),
            "The prior's term in the gradient is twice too large. The 2 from the square cancels.",
        ),
        Mistake(_SD_FOR_VARIANCE, lambda w, X, y, sd: _newton()(w, X, y, sd**0.5), _SQUARE_THE_SD),
        Mistake(
            "w missing from the prior's gradient",
            _newton(np.ones_like),
            "The Hessian is right. But the regulariser's slope grows with the weight: "
            "differentiate it again.",
        ),
        Mistake(
            "regulariser not differentiated",
            _newton(lambda w: w**2 / 2),
            "You have added the regulariser itself to the gradient. Add its slope.",
        ),
        Mistake(
            "the half kept",
            _newton(lambda w: w / 2),
            "The prior's term in the gradient is half what it should be. The square brings down a "
            "2.",
        ),
        Mistake(
            "the half kept in both",
            lambda w, X, y, sd: _newton()(w, X, y, sd * 2**0.5),
            "Both of the prior's terms are half what they should be. The square brings down a 2.",
        ),
        Mistake(
            "prior's curvature subtracted",
            _newton(curvature=lambda d: -np.eye(d)),
            "The gradient is right now. A regulariser curves upwards, so it adds to the Hessian.",
        ),
        Mistake(_TIMES_VARIANCE, lambda w, X, y, sd: _newton()(w, X, y, 1 / sd), _WIDER_IS_WEAKER),
        Mistake(
            "step taken uphill",
            lambda w, *rest: 2 * w - _newton()(w, *rest),
            "The step is right, but you have added it. The gradient points uphill.",
        ),
        Mistake(
            "step returned",
            lambda w, *rest: w - _newton()(w, *rest),
            "That is the step. Return the weights after taking it.",
        ),
    ],
)


def _hinges(w0: float, w: Array, X: Array, y: Array) -> Array:
    scores = X @ w + w0
    return np.where(y == 1, 1 - scores, 1 + scores).clip(min=0)


def _svm(w0: float, w: Array, X: Array, y: Array, C: float) -> float:
    return C * _hinges(w0, w, X, y).sum() + _penalty(w, 1)


svm_objective = FunctionExercise(
    name="svm_objective",
    title="11(a). The SVM's objective",
    reference=_svm,
    probes=[(w0, *rest) for w0, rest in zip([-0.6, 0.8, 0.3], _WEIGHTS_AND_DATA, strict=True)]
    + [arrays(0.5, [2], [[-3], [-0.5], [0.1], [2]], [0, 0, 1, 1], 10.0)],
    random_probe=lambda rng: (rng.normal(), *_weights_and_data(rng)),
    mistakes=[
        Mistake(
            _RAW_LABELS,
            lambda w0, w, X, y, C: C * (1 - y * (X @ w + w0)).clip(min=0).sum() + _penalty(w, 1),
            _USE_SIGNS,
        ),
        Mistake(
            "intercept penalised",
            lambda w0, w, X, y, C: _svm(w0, w, X, y, C) + w0**2 / 2,
            "The intercept only slides the band along, and the regulariser leaves it out.",
        ),
        Mistake(
            "C on the regulariser",
            lambda w0, w, X, y, C: C * _svm(w0, w, X, y, 1 / C),
            "There a large C means more regularisation. In this convention it means less.",
        ),
        Mistake(_AVERAGED, lambda w0, w, X, y, C: _svm(w0, w, X, y, C / len(y)), _SUM_THE_LOSS),
        Mistake(
            "the half dropped",
            lambda w0, w, X, y, C: _svm(w0, w, X, y, C) + _penalty(w, 1),
            "The regulariser is twice too large.",
        ),
        Mistake(
            "hinge not clipped",
            lambda w0, w, X, y, C: C * np.sum(1 - (2 * y - 1) * (X @ w + w0)) + _penalty(w, 1),
            "A margin above 1 has earned a negative loss. What should such an example cost?",
        ),
        Mistake(
            "intercept left out",
            lambda w0, *rest: _svm(0, *rest),
            "The intercept has no penalty, but it is still part of every score.",
        ),
        Mistake(
            "intercept outside the sign",
            lambda w0, w, X, y, C: _svm(w0 * (2 * y - 1), w, X, y, C),
            "The label's sign multiplies the whole score, intercept included.",
        ),
        Mistake(
            "labels swapped",
            lambda w0, w, X, y, C: _svm(w0, w, X, 1 - y, C),
            "Your margins are positive on the wrong side. A label of 1 has the sign +1.",
        ),
        Mistake(
            "length not squared",
            lambda w0, w, X, y, C: C * _hinges(w0, w, X, y).sum() + np.linalg.norm(w) / 2,
            "np.linalg.norm is the root of the sum of squares. The regulariser has no root.",
        ),
        Mistake(
            "regulariser left out",
            lambda w0, w, X, y, C: C * _hinges(w0, w, X, y).sum(),
            "That is the loss alone. Add the regulariser.",
        ),
        Mistake(
            "C left out",
            lambda w0, w, X, y, C: _svm(w0, w, X, y, 1),
            "Yours is right only when C = 1. Which term does it multiply?",
        ),
        Mistake(
            "C on both terms",
            lambda w0, w, X, y, C: C * _svm(w0, w, X, y, 1),
            "Multiplying everything by C would change no minimum. It belongs to one term.",
        ),
        Mistake(
            "objective divided by C",
            lambda w0, w, X, y, C: _svm(w0, w, X, y, C) / C,
            "That has the right minimum, in the form of J. The SVM's convention multiplies it "
            "through by C.",
        ),
        Mistake(
            "hinge squared",
            lambda w0, w, X, y, C: C * np.sum(_hinges(w0, w, X, y) ** 2) + _penalty(w, 1),
            "That is LinearSVC's default loss. The lecture's hinge is not squared.",
        ),
        Mistake(
            "largest loss used",
            lambda w0, w, X, y, C: C * _hinges(w0, w, X, y).max() + _penalty(w, 1),
            "np.max picks the largest of all. np.maximum compares each entry with zero, and then "
            "you sum.",
        ),
    ],
)
