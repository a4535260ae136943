"""The Beta density: its shape, its areas and its changes of scale."""

from math import exp, lgamma, log
from typing import Any

import numpy as np
import scipy

from helpers.checks import Choice, FunctionExercise, Mistake, Option
from helpers.checks.exercise import Probe
from helpers.checks.unit02_priors.wording import ALPHA_GOES_WITH_THETA, HEIGHT_FOR_AREA, SWAPPED
from helpers.inference import Beta


def _parameters(rng: np.random.Generator) -> Probe:
    return rng.uniform(0.3, 8), rng.uniform(0.3, 30)


shape_from_parameters = Choice(
    name="shape_from_parameters",
    title="4. Read the shape",
    right="b",
    wrong={
        "a": Option(
            SWAPPED,
            "This one is unbounded at 0 and vanishes at 1: the mirror image. Which parameter is "
            "in the exponent of θ?",
        ),
        "c": Option(
            "a parameter of 1 taken for a spike",
            "With β = 1 the factor (1 − θ)⁰ is just 1, so the density rises to a finite height.",
        ),
        "d": Option(
            "exponents read as parameters",
            "A negative exponent does make a spike, but the exponent is β − 1. With β below 0 the "
            "kernel's area is infinite, and there is no such distribution.",
        ),
        "e": Option(
            "U taken for J",
            "Each edge has its own parameter. This α is smaller than 1 too, so what happens at 0?",
        ),
    },
)


def _log_kernel(theta: float, alpha: float, beta: float) -> float:
    return (alpha - 1) * log(theta) + (beta - 1) * log(1 - theta)


def _log_area(alpha: float, beta: float) -> float:
    return lgamma(alpha) + lgamma(beta) - lgamma(alpha + beta)


def _overflowing(theta: float, alpha: float, beta: float) -> float:
    return np.log(np.exp(_log_kernel(theta, alpha, beta)) / scipy.special.beta(alpha, beta))


beta_log_density = FunctionExercise(
    name="beta_log_density",
    title="5. A density that survives strong priors",
    reference=lambda theta, alpha, beta: Beta(alpha, beta).logpdf(theta),
    probes=[(0.1, 2, 38), (0.03, 0.5, 9.5), (0.8, 7, 3), (0.3, 0.4, 0.7), (0.5, 1001, 1001)],
    random_probe=lambda rng: (rng.uniform(0.01, 0.99), *_parameters(rng)),
    mistakes=[
        Mistake(
            "normaliser left out",
            _log_kernel,
            "That is the log of the kernel. It has the density's shape, but its area is not 1.",
        ),
        Mistake(
            "multiplied by the normaliser",
            lambda t, a, b: _log_kernel(t, a, b) + _log_area(a, b),
            "B(α, β) is the kernel's area, and the density is the kernel divided by it. Check the "
            "sign of each of the three log-Gamma terms.",
        ),
        Mistake(
            "parameters used as exponents",
            lambda t, a, b: _log_kernel(t, a + 1, b + 1) - _log_area(a, b),
            "With α = β = 1 the density should be the same at every θ, and yours is not. Look at "
            "the exponents in the kernel.",
        ),
        Mistake(
            "normaliser not logged",
            lambda t, a, b: _log_kernel(t, a, b) - scipy.special.beta(a, b),
            "You took B(α, β) itself from a logarithm. Every term of the sum must be a logarithm.",
        ),
        Mistake(
            "product first, then log",
            _overflowing,
            "For a strong prior the kernel underflows and the Gamma function overflows, before "
            "any logarithm is taken. Never form either: work with their logarithms throughout.",
        ),
        Mistake(
            "normaliser formed before its log",
            lambda t, a, b: _log_kernel(t, a, b) - np.log(scipy.special.beta(a, b)),
            "For a strong prior B(α, β) underflows to 0 before its logarithm is taken. Build its "
            "logarithm directly.",
        ),
        Mistake(
            "kernel formed before its log",
            lambda t, a, b: np.log(np.exp(_log_kernel(t, a, b))) - _log_area(a, b),
            "For a strong prior the kernel underflows to 0 before its logarithm is taken. What is "
            "the logarithm of a power?",
        ),
        Mistake(
            "density given for its log",
            lambda t, a, b: Beta(a, b).pdf(t),
            "That is the density itself. The exercise asks for its natural logarithm.",
        ),
        Mistake(
            "only one log-Gamma subtracted",
            lambda t, a, b: _log_kernel(t, a, b) - lgamma(a) + lgamma(b) - lgamma(a + b),
            "The minus sign in front of log B(α, β) applies to all three of its terms. Check your "
            "brackets.",
        ),
        Mistake(
            "only Γ(α) under the line",
            lambda t, a, b: _log_kernel(t, a, b) + lgamma(a + b) - lgamma(a) + lgamma(b),
            "The density is divided by both Γ(α) and Γ(β), and you multiply by the second. Check "
            "your brackets.",
        ),
        Mistake(
            "sign of log Γ(α + β)",
            lambda t, a, b: _log_kernel(t, a, b) - lgamma(a) - lgamma(b) - lgamma(a + b),
            "Γ(α + β) is under the line in B(α, β), which is itself under the line.",
        ),
        Mistake(
            "divided by the log normaliser",
            lambda t, a, b: _log_kernel(t, a, b) / _log_area(a, b),
            "The logarithm of a quotient is a difference, not a quotient of logarithms.",
        ),
        Mistake(
            "log-Gammas multiplied",
            lambda t, a, b: _log_kernel(t, a, b) - lgamma(a) * lgamma(b) / lgamma(a + b),
            "On the log scale the product and the quotient in B(α, β) become a sum and a "
            "difference.",
        ),
        Mistake(SWAPPED, lambda t, a, b: Beta(b, a).logpdf(t), ALPHA_GOES_WITH_THETA),
    ],
)


def _between(alpha: float, beta: float, low: float, high: float) -> Any:
    return Beta(alpha, beta).sf(low) - Beta(alpha, beta).sf(high)


prior_probability_between = FunctionExercise(
    name="prior_probability_between",
    title="6. Height and area",
    reference=_between,
    probes=[
        (2, 38, 0.03, 0.07),
        (7, 83, 0, 0.1),
        (0.5, 9.5, 0.01, 0.2),
        (6, 2, 0.55, 1),
        (3, 5, 0.2, 0.7),
    ],
    random_probe=lambda rng: (*_parameters(rng), *np.sort(rng.uniform(0, 0.6, size=2))),
    mistakes=[
        Mistake(
            HEIGHT_FOR_AREA,
            lambda a, b, low, high: Beta(a, b).pdf(high) - Beta(a, b).pdf(low),
            "That is a difference of two heights, which can be negative or exceed 1. A "
            "probability is an area. Which function gives the area to the left of a point?",
        ),
        Mistake(
            "height at the midpoint",
            lambda a, b, low, high: Beta(a, b).pdf((low + high) / 2),
            "That is the colleague's answer: a density, which is probability per unit of θ. A "
            "probability must shrink to 0 as the range narrows.",
        ),
        Mistake(
            "one rectangle for the whole area",
            lambda a, b, low, high: Beta(a, b).pdf((low + high) / 2) * (high - low),
            "Height × width is close only for a slice so thin that the density hardly changes "
            "across it. These ranges are wide.",
        ),
        Mistake(
            "lower end ignored",
            lambda a, b, low, high: _between(a, b, 0, high),
            "That is all the area to the left of the upper end. Some of it lies below the range.",
        ),
        Mistake(
            "ends reversed",
            lambda a, b, low, high: _between(a, b, high, low),
            "A probability cannot be negative. Which of your two areas contains the other?",
        ),
        Mistake(
            "the two tails",
            lambda *given: 1 - _between(*given),
            "That is the probability of falling outside the range.",
        ),
        Mistake(
            "normaliser left out",
            lambda a, b, low, high: _between(a, b, low, high) * scipy.special.beta(a, b),
            "That is an area under the kernel. From 0 to 1 your function should give 1.",
        ),
        Mistake(
            "upper end ignored",
            lambda a, b, low, high: _between(a, b, low, 1),
            "That is all the area to the right of the lower end. Some of it lies above the range.",
        ),
        Mistake(
            "left and right areas mixed",
            lambda a, b, low, high: Beta(a, b).cdf(high) - Beta(a, b).sf(low),
            "`cdf` is the area to the left and `sf` the area to the right. Shade your two: does "
            "their difference leave the range?",
        ),
        Mistake(
            "two areas multiplied",
            lambda a, b, low, high: Beta(a, b).cdf(high) * Beta(a, b).sf(low),
            "Being above one end and below the other are not independent events, so their "
            "probabilities do not multiply.",
        ),
        Mistake(
            "area up to the width",
            lambda a, b, low, high: _between(a, b, 0, high - low),
            "That range has the right width, but it starts at zero. Subtract areas, not rates.",
        ),
        Mistake(
            "one trapezium for the whole area",
            lambda a, b, low, high: Beta(a, b).pdf([low, high]).mean() * (high - low),
            "The heights at the two ends say little about the curve between them. These ranges "
            "are wide.",
        ),
        Mistake(SWAPPED, lambda a, b, *ends: _between(b, a, *ends), ALPHA_GOES_WITH_THETA),
    ],
    rtol=1e-3,
)


def _at_odds(odds: float, alpha: float, beta: float) -> Any:
    return Beta(alpha, beta).pdf(odds / (1 + odds))


def _odds_density(odds: float, alpha: float, beta: float) -> float:
    return odds ** (alpha - 1) / (1 + odds) ** (alpha + beta) / scipy.special.beta(alpha, beta)


odds_prior_density = FunctionExercise(
    name="odds_prior_density",
    title="11. A bookmaker's scale",
    reference=_odds_density,
    probes=[(0.25, 2, 5), (3.0, 1, 1), (0.05, 0.5, 9.5), (1.5, 7, 3), (0.6, 3, 2)],
    random_probe=lambda rng: (rng.uniform(0.02, 4), *_parameters(rng)),
    mistakes=[
        Mistake(
            "stretching factor forgotten",
            _at_odds,
            "That is the density per unit of θ, read off at the matching rate. A unit of odds is "
            "not a unit of θ, and your curve's area over the odds is not 1.",
        ),
        Mistake(
            "stretching factor upside down",
            lambda odds, a, b: _at_odds(odds, a, b) * (1 + odds) ** 2,
            "Where the axis is stretched, the same probability is spread more thinly. Should you "
            "multiply by dθ/du, or by du/dθ?",
        ),
        Mistake(
            "factor for the log-odds used",
            lambda odds, a, b: _odds_density(odds, a, b) * odds,
            "θ(1 − θ) is the factor for the log-odds. Each scale has its own: differentiate θ with "
            "respect to the odds.",
        ),
        Mistake(
            "square missing from the derivative",
            lambda odds, a, b: _at_odds(odds, a, b) / (1 + odds),
            "Your factor is 1/(1 + u). Differentiate θ again, with the quotient rule.",
        ),
        Mistake(
            "odds used as the rate",
            lambda odds, a, b: Beta(a, b).pdf(odds),
            "The Beta density takes a rate, and odds can exceed 1. Convert to θ first.",
        ),
        Mistake(
            "normaliser left out",
            lambda odds, a, b: _odds_density(odds, a, b) * scipy.special.beta(a, b),
            "The shape is right, but you began from the kernel, so the area is not 1.",
        ),
        Mistake(
            "odds against used",
            lambda odds, a, b: _odds_density(odds, b, a),
            "Your θ falls as the odds rise, so it is really 1 − θ. Solve u = θ/(1 − θ) again.",
        ),
        Mistake(
            "odds taken for log-odds",
            lambda odds, a, b: _odds_density(exp(odds), a, b) * exp(odds),
            "That is the lecture's density for the log-odds. These odds have no logarithm.",
        ),
        Mistake(
            "only the stretching factor",
            lambda odds, a, b: _odds_density(odds, 1, 1),
            "That is right for the flat prior alone. The factor multiplies the density of θ.",
        ),
    ],
)
