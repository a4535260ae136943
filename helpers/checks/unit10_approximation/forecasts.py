"""Sheet 10: forecasts that average over a logistic regression's weights."""

from functools import cache
from math import comb
from typing import Any

import numpy as np

from helpers import data
from helpers.checks import FunctionExercise, Mistake, ValueExercise
from helpers.checks.exercise import Probe
from helpers.checks.unit10_approximation.shapes import sigmoid
from helpers.inference.inputs import Array
from helpers.inference.logistic import logistic_map


def _chance(risk: Any, rings: int, counts: range) -> float:
    given_risk = sum(comb(rings, k) * risk**k * (1 - risk) ** (rings - k) for k in counts)
    return float(np.mean(given_risk))


def _tail(draws: Array, x: Array, rings: int, at_least: int) -> float:
    return _chance(sigmoid(draws @ x), rings, range(at_least, rings + 1))


def _random_forecast(rng: np.random.Generator) -> Probe:
    size, rings = rng.integers(1, 5), int(rng.integers(1, 12))
    draws = rng.normal(size=(rng.integers(1, 40), size))
    return draws, rng.normal(size=size), rings, int(rng.integers(rings + 1))


_CURVES = np.array([[-3.1, -1.2], [-2.6, -0.3], [-3.6, -1.7], [-2.9, -0.8], [-2.4, -0.9]])

averaged_ring_tail = FunctionExercise(
    name="averaged_ring_tail",
    title="9. Two rings or more",
    reference=_tail,
    probes=[
        (_CURVES, np.array([1, -3.9]), 6, 2),
        (_CURVES, np.array([1, -2.5]), 4, 1),
        (np.array([[0.5, 1, -1], [-1, 0.2, 0.4]]), np.array([1, 2, -0.5]), 9, 7),
        (_CURVES, np.array([1, -3.0]), 5, 5),
        (_CURVES, np.array([1, -1.0]), 3, 0),
    ],
    random_probe=_random_forecast,
    mistakes=[
        Mistake(
            "weights averaged first",
            lambda w, x, n, m: _tail(w.mean(axis=0), x, n, m),
            "That is a plug-in at the mean weights. Make a forecast with each draw, then average.",
        ),
        Mistake(
            "risk averaged first",
            lambda w, x, n, m: _chance(sigmoid(w @ x).mean(), n, range(m, n + 1)),
            "A binomial at the averaged risk makes the rings independent, as if each had its own "
            "weights. They share one unknown w, so the average must come last.",
        ),
        Mistake(
            "more than, not at least",
            lambda w, x, n, m: _tail(w, x, n, m + 1),
            "You have left out the count `at_least` itself. SciPy's sf(k) means more than k.",
        ),
        Mistake(
            "exactly, not at least",
            lambda w, x, n, m: _chance(sigmoid(w @ x), n, range(m, m + 1)),
            "That is the chance of exactly that count. Larger counts qualify too.",
        ),
        Mistake(
            "the lower tail",
            lambda w, x, n, m: 1 - _tail(w, x, n, m),
            "That is the chance of fewer than `at_least`.",
        ),
        Mistake(
            "expected count compared with the limit",
            lambda w, x, n, m: np.mean(n * sigmoid(w @ x) >= m),
            "That is the share of draws whose expected count is high enough. Even with w known, "
            "the real count is random.",
        ),
        Mistake(
            "at most, not at least",
            lambda w, x, n, m: 1 - _tail(w, x, n, m + 1),
            "That is the chance of `at_least` or fewer. Which tail is wanted?",
        ),
        Mistake(
            "draws not averaged",
            lambda w, x, n, m: [_tail(row, x, n, m) for row in w],
            "Those are the forecasts of the separate draws. The predictive is their average.",
        ),
        Mistake(
            "draws added, not averaged",
            lambda w, x, n, m: len(w) * _tail(w, x, n, m),
            "Each draw has an equal share of the mass, and the shares add up to 1.",
        ),
        Mistake(
            "particular rings chosen",
            lambda w, x, n, m: np.mean(sigmoid(w @ x) ** m),
            "That is the chance that some named rings all suffer. Any of the rings may be the "
            "ones.",
        ),
        Mistake(
            "binomial coefficient left out",
            lambda w, x, n, m: sum(
                _chance(sigmoid(w @ x), n, range(k, k + 1)) / comb(n, k) for k in range(m, n + 1)
            ),
            "Each count can happen in several ways, according to which rings suffer.",
        ),
        Mistake(
            "log-odds' sign reversed",
            lambda w, x, n, m: _tail(-w, x, n, m),
            "You have counted the unharmed rings. The risk rises with the log-odds.",
        ),
    ],
)

_DAYS = np.array([[1, -3.9], [1, 0]])
_PRIOR_SD = np.array([5, 2])


@cache
def _launches(fewest: int) -> tuple[Array, Array]:
    table = data.load("challenger_orings")
    degrees, counts = table["temperature_f"].to_numpy(), table["distressed"].to_numpy()
    X = np.column_stack([np.ones(len(table)), (degrees - 70) / 10])
    return X[counts >= fewest], counts[counts >= fewest]


@cache
def _posterior(fewest: int = 1) -> tuple[Array, Array]:
    """A grid's weights and masses, from the launches with at least `fewest` distressed rings."""
    X, counts = _launches(fewest)
    # Fine in the slope, since an unconverted temperature makes the risk almost a step in it.
    w = np.mgrid[-6:2:0.2, -4:4:0.025].reshape(2, -1).T
    risks = sigmoid(w @ X.T)
    prior = np.exp(-np.sum((w / _PRIOR_SD) ** 2, axis=1) / 2)
    mass = np.prod(risks**counts * (1 - risks) ** (6 - counts), axis=1) * prior
    return w, mass / mass.sum()


def _risks(fewest: int = 1, days: Array = _DAYS) -> Array:
    w, mass = _posterior(fewest)
    return mass @ sigmoid(w @ days.T)


troubled_launch_risks = ValueExercise(
    name="troubled_launch_risks",
    title="10. Only the launches with trouble",
    reference=_risks,
    mistakes=[
        Mistake(
            "plug-in given for the average",
            lambda: sigmoid(_DAYS @ logistic_map(*_launches(1), 6, prior_sd=_PRIOR_SD)[0]),
            "Those are the risks on the MAP's curve. Average the risk over the whole posterior.",
        ),
        Mistake(
            "weights averaged first",
            lambda: sigmoid(_DAYS @ np.matmul(_posterior()[1], _posterior()[0])),
            "You have averaged the weights, or the log-odds, and then applied the sigmoid. It is "
            "curved, so the order matters.",
        ),
        Mistake(
            "all the launches used",
            lambda: _risks(fewest=0),
            "That is the lecture's answer, from every launch. Keep only those with some distress.",
        ),
        Mistake(
            "temperature not converted",
            lambda: _risks(days=np.array([[1, 31], [1, 70]])),
            "The weights expect tens of degrees above 70 °F. Convert the new days as the launches "
            "were converted.",
        ),
        Mistake(
            "the two days swapped",
            lambda: _risks()[::-1],
            "The numbers are right, but the cold day should come first.",
        ),
        Mistake(
            "risk for the whole launch",
            lambda: _posterior()[1] @ (1 - sigmoid(-_posterior()[0] @ _DAYS.T) ** 6),
            "That is the chance that any of the six rings suffers. The question is about one ring.",
        ),
        Mistake(
            "temperature not divided by ten",
            lambda: _risks(days=np.array([[1, -39], [1, 0]])),
            "The slope is for ten degrees. Convert the cold day as the launches were converted.",
        ),
        Mistake(
            "too few launches kept",
            lambda: _risks(fewest=2),
            "Launches with exactly one distressed ring had trouble too.",
        ),
    ],
    rtol=0,
    atol=0.003,
)
