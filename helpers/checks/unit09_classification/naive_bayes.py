"""The exercises on naive Bayes."""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy

from helpers.checks import FunctionExercise, Mistake, ValueExercise
from helpers.checks.exercise import Probe
from helpers.checks.unit09_classification.probes import arrays
from helpers.inference import Beta
from helpers.inference.inputs import Array

smoothed_pixel = ValueExercise(
    name="smoothed_pixel",
    title="1. One pixel by hand",
    reference=lambda: (Beta(4, 4).update(successes=2, trials=14).mode(), 3),
    mistakes=[
        Mistake(
            "Beta's α passed as alpha",
            lambda: (5 / 20, 4),
            "The estimate is right. But scikit-learn's alpha is the number of imaginary images of "
            "each kind. Is that the Beta's own parameter?",
        ),
        *(
            Mistake(name, partial(tuple, answer), f"{why} Which pseudo-counts belong to the mode?")
            for name, answer, why in [
                ("mean given for the MAP", (6 / 22, 4), "Both numbers are for the posterior mean."),
                ("mean given, alpha right", (6 / 22, 3), "That estimate is the posterior mean."),
            ]
        ),
        Mistake(
            "smoothing denominator too small",
            lambda: (5 / 17, 3),
            "The denominator counts every imaginary image, the blank ones as well as the inked.",
        ),
        Mistake(
            "both pseudo-counts passed as alpha",
            lambda: (5 / 20, 6),
            "The estimate is right. But scikit-learn adds alpha to each of the two counts.",
        ),
        Mistake(
            "prior ignored",
            lambda: (2 / 14, 3),
            "That estimate is the MLE. Add the imaginary images before you divide.",
        ),
        Mistake(
            "α added to the inked count only",
            lambda: (6 / 18, 4),
            "The mode counts one imaginary image fewer than α, and as many blank ones as inked.",
        ),
        Mistake(
            "denominator of the mean",
            lambda: (5 / 22, 3),
            "The numerator is right, but the denominator has two images too many.",
        ),
        Mistake(
            "default smoothing used",
            lambda: (3 / 16, 1),
            "That is the MAP under Beta(2, 2). This prior is stronger.",
        ),
        Mistake(
            "default alpha given",
            lambda: (5 / 20, 1),
            "The estimate is right. But the default alpha stands for Beta(2, 2).",
        ),
        Mistake(
            "alpha raised, not lowered",
            lambda: (5 / 20, 5),
            "The estimate is right. It is the Beta's parameter that is one more than "
            "scikit-learn's alpha.",
        ),
        Mistake(
            "strength passed as alpha",
            lambda: (5 / 20, 8),
            "The estimate is right. But alpha counts the imaginary images of one kind, for the "
            "mode.",
        ),
        Mistake(
            "MLE given",
            lambda: (2 / 14, 0),
            "Both numbers are for the MLE. The prior adds imaginary images.",
        ),
    ],
    rtol=1e-3,
)


def _pixel_logs(x: Array, theta: Array) -> Array:
    return np.log(np.where(x == 1, theta, 1 - theta)).sum(axis=1)


def _joint(x: Array, shares: Array, theta: Array) -> Array:
    return shares * np.exp(_pixel_logs(x, theta))


def _scores(x: Array, shares: Array, theta: Array) -> Array:
    return np.log(shares) + _pixel_logs(x, theta)


def _class_probabilities(x: Array, shares: Array, theta: Array) -> Array:
    return scipy.special.softmax(_scores(x, shares, theta))


def _image_and_model(rng: np.random.Generator) -> Probe:
    classes, pixels = rng.integers(2, 6), rng.integers(1, 12)
    theta = rng.uniform(0.05, 0.95, (classes, pixels))
    return rng.integers(0, 2, pixels), rng.dirichlet(np.full(classes, 3)), theta


naive_bayes_probabilities = FunctionExercise(
    name="naive_bayes_probabilities",
    title="2. From scores to probabilities",
    reference=_class_probabilities,
    probes=[
        arrays([1, 0, 1], [0.7, 0.3], [[0.2, 0.6, 0.3], [0.8, 0.1, 0.6]]),
        arrays([0, 1], [0.2, 0.5, 0.3], [[0.1, 0.7], [0.6, 0.4], [0.3, 0.9]]),
        arrays([0, 0, 0, 0], [0.1, 0.9], [[0.1, 0.2, 0.1, 0.3], [0.5, 0.4, 0.7, 0.2]]),
        arrays([1, 0] * 1500, [0.4, 0.6], [[0.3001, 0.4] * 1500, [0.3, 0.4003] * 1500]),
    ],
    random_probe=_image_and_model,
    mistakes=[
        Mistake(
            "blank pixels ignored",
            lambda x, shares, theta: scipy.special.softmax(np.log(shares) + np.log(theta) @ x),
            "Only the inked pixels have been counted. What factor does a blank pixel bring?",
        ),
        Mistake(
            "class shares ignored",
            lambda x, shares, theta: scipy.special.softmax(_pixel_logs(x, theta)),
            "That treats the classes as equally common. Bayes' rule has one more factor.",
        ),
        Mistake(
            "a probability added to a log",
            lambda x, shares, theta: scipy.special.softmax(shares + _pixel_logs(x, theta)),
            "The shares have been added to a sum of logarithms. Put them on the same scale.",
        ),
        Mistake(
            "not normalised",
            _joint,
            "Those are the numerators of Bayes' rule. What should the probabilities add up to?",
        ),
        Mistake(
            "log probabilities returned",
            lambda *probe: np.log(_class_probabilities(*probe)),
            "Those are the logarithms of the probabilities. One step remains.",
        ),
        Mistake(
            "underflow",
            lambda *probe: _joint(*probe) / _joint(*probe).sum(),
            "With thousands of pixels every class's product rounds to 0, which leaves 0/0. Stay "
            "with logarithms, and shift the scores before you exponentiate them.",
        ),
        Mistake(
            "scores divided by their sum",
            lambda *probe: _scores(*probe) / _scores(*probe).sum(),
            "The scores are logarithms. Exponentiate them before you divide by the sum.",
        ),
        Mistake(
            "scores returned",
            _scores,
            "Those are the lecture's scores. Turn them into probabilities that add up to 1.",
        ),
        Mistake(
            "shifted but not normalised",
            lambda *probe: np.exp(_scores(*probe) - _scores(*probe).max()),
            "Your best class always gets 1. What should the probabilities add up to?",
        ),
        Mistake(
            "ink and blank swapped",
            lambda x, shares, theta: _class_probabilities(1 - x, shares, theta),
            "θ is the probability of ink, so it belongs with the pixels where x is 1.",
        ),
        Mistake(
            "shares counted for every pixel",
            lambda x, shares, theta: _class_probabilities(x, shares ** len(x), theta),
            "The class's share is inside the sum over pixels. It is a factor of the whole image, "
            "once.",
        ),
        Mistake(
            "shares multiply the logs",
            lambda x, shares, theta: scipy.special.softmax(shares * _pixel_logs(x, theta)),
            "A factor of the probability becomes a term of the score. Add the share's logarithm.",
        ),
        Mistake(
            "best class returned",
            lambda *probe: _scores(*probe).argmax(),
            "That is the most probable class. Return the probability of every class.",
        ),
    ],
)


def _linear_form(theta0: Array, theta1: Array, share1: float) -> Array:
    logit = scipy.special.logit
    blank = np.log1p(-theta1).sum() - np.log1p(-theta0).sum()
    return np.r_[logit(share1) + blank, logit(theta1) - logit(theta0)]


def _linear_form_but(
    intercept: Callable[[float, float], float] = lambda right, share1: right, inked: bool = False
) -> Callable[..., Array]:
    """The weights with another intercept, or with the evidence of ink alone."""

    def wrong(theta0: Array, theta1: Array, share1: float) -> Array:
        w0, *weights = _linear_form(theta0, theta1, share1)
        return np.r_[intercept(w0, share1), np.log(theta1 / theta0) if inked else weights]

    return wrong


def _blank_added(theta0: Array, theta1: Array, share1: float) -> Array:
    w0 = _linear_form(theta0, theta1, share1)[0]
    return np.r_[w0, np.log(theta1 * (1 - theta1) / (theta0 * (1 - theta0)))]


naive_bayes_weights = FunctionExercise(
    name="naive_bayes_weights",
    title="3. Naive Bayes as a linear classifier",
    reference=_linear_form,
    probes=[
        arrays([0.2, 0.6], [0.7, 0.1], 0.3),
        arrays([0.05, 0.4, 0.9], [0.25, 0.4, 0.6], 0.8),
        arrays([0.1], [0.45], 0.15),
    ],
    random_probe=lambda rng: (*rng.uniform(0.05, 0.95, (2, 5)), rng.uniform(0.1, 0.9)),
    mistakes=[
        Mistake(
            "blank pixels ignored",
            _linear_form_but(lambda _, share1: scipy.special.logit(share1), inked=True),
            "The terms in 1 − x have been dropped. They add to the intercept and to each weight.",
        ),
        Mistake(
            "blank evidence missing from the weights",
            _linear_form_but(inked=True),
            "The intercept is right. But inking a pixel also takes away its evidence as a blank.",
        ),
        Mistake(
            "blank evidence missing from the intercept",
            _linear_form_but(lambda _, share1: scipy.special.logit(share1)),
            "The weights are right. Now put x = 0 into the log-odds: what is left of the sum?",
        ),
        Mistake(
            "class shares ignored",
            _linear_form_but(lambda right, share1: right - scipy.special.logit(share1)),
            "The weights are right, but the intercept treats the classes as equally common.",
        ),
        Mistake(
            "share used for the odds",
            _linear_form_but(lambda right, share1: right + np.log1p(-share1)),
            "The intercept starts from the log of a ratio of two shares. What is class 0's?",
        ),
        Mistake(
            "classes swapped",
            lambda *probe: -_linear_form(*probe),
            "Those weights give the log-odds of class 0. Which class goes on top of each ratio?",
        ),
        Mistake(
            "blank evidence added to the weights",
            _blank_added,
            "The intercept is right. When you multiply out (1 − x), what sign does the term in x "
            "get?",
        ),
        Mistake(
            "blank evidence subtracted from the intercept",
            _linear_form_but(lambda right, share1: 2 * scipy.special.logit(share1) - right),
            "The weights are right. In the intercept, the blank pixels' ratio is upside down.",
        ),
        Mistake(
            "class shares swapped",
            lambda theta0, theta1, share1: _linear_form(theta0, theta1, 1 - share1),
            "The weights are right. In the intercept, which class's share goes on top?",
        ),
        Mistake(
            "odds added without a logarithm",
            _linear_form_but(lambda right, p: right - scipy.special.logit(p) + p / (1 - p)),
            "The weights are right. The intercept's other terms are logarithms, and the classes' "
            "odds must be too.",
        ),
        Mistake(
            "intercept left out",
            lambda *probe: _linear_form(*probe)[1:],
            "Those are the right weights. Put the intercept in front of them.",
        ),
        Mistake(
            "intercept put last",
            lambda *probe: np.roll(_linear_form(*probe), -1),
            "The numbers are right, but the intercept should come first.",
        ),
    ],
)
