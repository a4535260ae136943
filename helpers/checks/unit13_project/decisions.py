"""The retention offer: whether it pays, what would reverse that, and what more data are worth."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy

from helpers.checks import FunctionExercise, Mistake
from helpers.checks.exercise import Probe
from helpers.checks.unit13_project.inputs import some_beta
from helpers.inference import Beta
from helpers.inference.inputs import Array


def _some_offer(rng: np.random.Generator) -> Probe:
    return rng.uniform(5, 30), rng.uniform(0.15, 0.45), rng.uniform(250, 600)


def _gain(rate: Any, cost: float, saved: float, value: float) -> Any:
    return rate * saved * value - cost


def _verdict(alpha: float, beta: float, cost: float, saved: float, value: float) -> Array:
    belief = Beta(alpha, beta)
    return np.array([_gain(belief.mean(), cost, saved, value), belief.sf(cost / saved / value)])


def _misread(gain: Callable[..., float], *inputs: float) -> tuple[float, float]:
    """The right probability, beside gain(mean rate, cost, saved, value)."""
    alpha, beta, *offer = inputs
    return gain(alpha / (alpha + beta), *offer), _verdict(*inputs)[1]


offer_verdict = FunctionExercise(
    name="offer_verdict",
    title="6. Decide on the offer",
    reference=_verdict,
    probes=[
        (10, 35, 12, 0.3, 220),
        (1.5, 17, 8, 0.2, 300),
        (9, 12, 45, 0.4, 350),
        (30, 170, 5, 0.1, 400),
        (4, 3, 50, 0.2, 150),
    ],
    random_probe=lambda rng: (*some_beta(rng), *_some_offer(rng)),
    mistakes=[
        Mistake(
            "every churner saved",
            lambda a, b, c, s, v: _verdict(a, b, c, 1, v),
            "That credits the offer with keeping everyone who would have left. It keeps only a "
            "share of them.",
        ),
        Mistake(
            "cost paid for churners only",
            partial(_misread, lambda rate, c, s, v: rate * (s * v - c)),
            "Nobody knows in advance who would leave, so the loyal customers get the offer too.",
        ),
        Mistake(
            "cost left out of the gain",
            partial(_misread, lambda rate, c, s, v: rate * s * v),
            "That is what the offer brings in. The gain is what is left after paying for it.",
        ),
        Mistake(
            "mode given for the mean",
            lambda a, b, c, s, v: (_gain(Beta(a, b).mode(), c, s, v), _verdict(a, b, c, s, v)[1]),
            "That is the gain at the most probable rate. An expected gain averages over all rates.",
        ),
        Mistake(
            "loss reported as zero",
            partial(_misread, lambda *inputs: max(_gain(*inputs), 0)),
            "She can refuse a losing offer, but this is the gain from making it. Leave a loss "
            "negative.",
        ),
        Mistake(
            "wrong tail",
            lambda *inputs: np.array([0, 1]) + np.array([1, -1]) * _verdict(*inputs),
            "That is the chance of a loss. Does the offer do better where churn is high, or low?",
        ),
        Mistake(
            "share saved left out of the break-even rate",
            lambda a, b, c, s, v: (_verdict(a, b, c, s, v)[0], Beta(a, b).sf(c / v)),
            "The gain is right. Set that same expression to zero to find the break-even rate.",
        ),
        Mistake(
            "cost paid for the saved only",
            partial(_misread, lambda rate, c, s, v: rate * s * (v - c)),
            "Everyone who gets the offer costs her money, whether or not it changes their mind.",
        ),
        Mistake(
            "share saved left out of the gain",
            partial(_misread, lambda rate, c, s, v: rate * v - c),
            "The probability is right, but the gain credits the offer with every would-be leaver.",
        ),
        Mistake(
            "rate left out of the gain",
            partial(_misread, lambda rate, c, s, v: s * v - c),
            "That is the gain on a customer who was sure to leave. Most would have stayed anyway.",
        ),
        Mistake(
            "stayers counted as saved",
            lambda a, b, c, s, v: _verdict(b, a, c, s, v),
            "The offer helps only with those who would have left, and α goes with them.",
        ),
        Mistake(
            "share lost given for the share saved",
            lambda a, b, c, s, v: _verdict(a, b, c, 1 - s, v),
            "`saved` is the share of would-be leavers who stay, and they are the ones who bring a "
            "gain.",
        ),
        Mistake(
            "break-even rate returned",
            lambda a, b, c, s, v: (_verdict(a, b, c, s, v)[0], c / s / v),
            "The second number is the break-even rate. How probable is it that θ lies above it?",
        ),
        Mistake(
            "break-even rate multiplied by the value",
            lambda a, b, c, s, v: (_verdict(a, b, c, s, v)[0], Beta(a, b).sf(c / s * v)),
            "The gain is right, but your break-even rate is far above 1. Check the brackets.",
        ),
        Mistake(
            "break-even rate multiplied by the share",
            lambda a, b, c, s, v: (_verdict(a, b, c, s, v)[0], Beta(a, b).sf(c / v * s)),
            "The gain is right. An offer that saves fewer needs a higher rate to pay, not a lower "
            "one.",
        ),
    ],
)


def _tipping(strength: float, churners: int, customers: int, break_even: float) -> float:
    return break_even + (break_even - churners / customers) * customers / strength


def _some_tipping(rng: np.random.Generator) -> Probe:
    customers = int(rng.integers(1, 60))
    return rng.uniform(3, 40), int(rng.binomial(customers, 0.2)), customers, rng.uniform(0.05, 0.4)


tipping_guess = FunctionExercise(
    name="tipping_guess",
    title="7. Test the sensitivity",
    reference=_tipping,
    probes=[
        (20, 7, 25, 0.22),
        (8, 0, 14, 0.1),
        (40, 3, 30, 0.2),
        (5, 20, 30, 0.25),
        (4, 1, 50, 0.3),
    ],
    random_probe=_some_tipping,
    mistakes=[
        Mistake(
            "α given for the mean",
            lambda s, k, n, b: s * _tipping(s, k, n, b),
            "That is the prior's α, a number of imaginary churners. The owner's guess is a rate.",
        ),
        Mistake(
            "prior left out of the denominator",
            lambda s, k, n, b: (b * n - k) / s,
            "The posterior mean divides by all the customers, imaginary as well as real.",
        ),
        Mistake(
            "stayers given for customers",
            lambda s, k, n, b: (b * (s + n - k) - k) / s,
            "The posterior's strength grows by every customer, and yours by the stayers only.",
        ),
        Mistake(
            "mode given for the mean",
            lambda s, k, n, b: (b * (s + n - 2) - k + 1) / s,
            "That puts the MAP at the break-even rate. Which summary does the decision rest on?",
        ),
        Mistake(
            "answer clipped",
            lambda *inputs: np.clip(_tipping(*inputs), 0, 1),
            "A result outside 0 to 1 has a meaning: no guess of this strength could change the "
            "decision. Return it as it is.",
        ),
        Mistake(
            "churners added",
            lambda s, k, n, b: _tipping(s, -k, n, b),
            "In yours, more real churners call for a gloomier guess. They should leave the prior "
            "less to supply.",
        ),
        Mistake(
            "churners left out",
            lambda s, k, n, b: _tipping(s, 0, n, b),
            "The real churners supply part of what break-even needs.",
        ),
        Mistake(
            "customers left out of the denominator",
            lambda s, k, n, b: b - k / s,
            "The posterior mean divides by the real customers as well as the imaginary ones.",
        ),
        Mistake(
            "divided by the posterior's strength",
            lambda s, k, n, b: b - k / (s + n),
            "The prior's mean is its α divided by its own strength, without the real customers.",
        ),
        Mistake(
            "churners counted twice",
            lambda s, k, n, b: _tipping(s, k, n + k, b),
            "The churners are already among the customers.",
        ),
    ],
)


def _waiting(
    alpha: float,
    beta: float,
    extra: int,
    cost: float,
    saved: float,
    value: float,
    *,
    weights: Callable[[Beta, int, Any], Any] = lambda belief, n, k: belief.predictive(n).pmf(k),
    rates: Callable[..., Any] = lambda a, b, k, n: (a + k) / (a + b + n),
    today: Callable[[float], float] = lambda gain: max(gain, 0),
    least: float = 0,
) -> float:
    belief, counts = Beta(alpha, beta), np.arange(extra + 1)
    gains = _gain(rates(alpha, beta, counts, extra), cost, saved, value)
    later = np.sum(weights(belief, extra, counts) * gains, where=gains > least)
    return later - today(_gain(belief.mean(), cost, saved, value))


worth_of_waiting = FunctionExercise(
    name="worth_of_waiting",
    title="8. Would more data pay?",
    reference=lambda alpha, beta, extra, cost, saved, value: _waiting(
        alpha, beta, extra, cost, saved, value
    ),
    probes=[
        (10, 35, 30, 12, 0.3, 220),
        (1.5, 17, 40, 8, 0.2, 300),
        (9, 12, 15, 45, 0.4, 350),
        (3, 9, 3, 30, 0.3, 350),
        (2, 3, 1, 20, 0.25, 220),
        (4, 20, 60, 15, 0.2, 400),
    ],
    random_probe=lambda rng: (*some_beta(rng), int(rng.integers(1, 80)), *_some_offer(rng)),
    mistakes=[
        Mistake(
            "deciding now not subtracted",
            partial(_waiting, today=lambda gain: 0),
            "That is the whole gain after waiting. Some of it could be had by deciding today.",
        ),
        Mistake(
            "a losing offer made today",
            partial(_waiting, today=lambda gain: gain),
            "If the offer is expected to lose, the owner does not make it. What does deciding "
            "today bring then?",
        ),
        Mistake(
            "decision never changes",
            lambda *inputs: 0.0,
            "On average the posterior mean stays where it is, so averaging first gives nothing. "
            "Choose the better action for each count, and only then average.",
        ),
        Mistake(
            "plug-in given for the predictive",
            partial(_waiting, weights=lambda p, n, k: scipy.stats.binom.pmf(k, n, p.mean())),
            "Binomial weights assume that the rate is known, and then there is nothing to learn. "
            "Weight the counts by the predictive.",
        ),
        Mistake(
            "counts weighted equally",
            partial(_waiting, weights=lambda belief, n, k: 1 / (n + 1)),
            "Some counts are much more probable than others. Weight each by its probability.",
        ),
        Mistake(
            "today's belief forgotten",
            partial(_waiting, rates=lambda a, b, k, n: k / n),
            "The later decision uses the new customers alone. Today's posterior is its prior.",
        ),
        Mistake(
            "last count left out",
            partial(_waiting, weights=lambda p, n, k: p.predictive(n).pmf(k) * (k < n)),
            "All the extra customers might leave. Does your list of counts reach that far?",
        ),
        Mistake(
            "a losing offer made later",
            partial(_waiting, least=-np.inf),
            "After a low count she would make no offer, and gain 0. Choose for each count.",
        ),
        Mistake(
            "strength not updated",
            partial(_waiting, rates=lambda a, b, k, n: (a + k) / (a + b)),
            "The later mean divides by the extra customers too.",
        ),
        Mistake(
            "β gains N, not N − k",
            partial(_waiting, rates=lambda a, b, k, n: (a + k) / (a + b + n + k)),
            "In the later posterior, β gains only the extra customers who stayed.",
        ),
        Mistake(
            "mode given for the mean",
            partial(_waiting, rates=lambda a, b, k, n: (a + k - 1) / (a + b + n - 2)),
            "The later decision rests on the expected gain, and so on the posterior mean.",
        ),
        Mistake(
            "total over the extra customers",
            lambda a, b, extra, *offer: extra * _waiting(a, b, extra, *offer),
            "The extra records are only looked up. Give the worth for one current customer.",
        ),
    ],
)
