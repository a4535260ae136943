"""Exercises on the Bernoulli and binomial likelihoods."""

from collections.abc import Callable
from math import comb, factorial, inf, log, perm

import numpy as np

from helpers.checks import Choice, FunctionExercise, Mistake, Option, ValueExercise
from helpers.checks.exercise import Probe
from helpers.checks.unit01_likelihood.common import (
    AVERAGED,
    LOSS_IS_POSITIVE,
    NLL_IS_SUM,
    SIGN,
    Array,
)

_SWAPPED = "θ and 1 − θ swapped"
_THETA_IS_SUCCESS = "θ is the chance of a success (a head, a 1). The failures get 1 − θ."
_NO_FAILURES = "failures left out"
_FAILURES_COUNT = "A failure is evidence too. Each one has probability 1 − θ."
_ALL_TRIALS = "exponent N, not N − k"
_ONLY_FAILURES = (
    "The factor 1 − θ belongs to the failures alone, and yours has one for every trial."
)


def _sequence(theta: float, successes: int, trials: int) -> float:
    return theta**successes * (1 - theta) ** (trials - successes)


def _ratio(successes: int = 5, trials: int = 7) -> float:
    return _sequence(0.8, successes, trials) / _sequence(0.5, successes, trials)


bent_coin_ratio = ValueExercise(
    name="bent_coin_ratio",
    title="1. By hand",
    reference=_ratio,
    mistakes=[
        Mistake(
            "ratio upside down",
            lambda: 1 / _ratio(),
            "That compares the fair coin with the bent one. Which likelihood goes on top?",
        ),
        Mistake(_NO_FAILURES, lambda: _ratio(5, 5), _FAILURES_COUNT),
        Mistake(_SWAPPED, lambda: _ratio(2, 7), _THETA_IS_SUCCESS),
        Mistake(
            "one likelihood, not the ratio",
            lambda: _sequence(0.8, 5, 7),
            "That is how probable the bent coin makes the sequence. Compare it with the fair coin.",
        ),
        Mistake(
            "a count compared with a sequence",
            lambda: comb(7, 5) * _ratio(),
            "The binomial coefficient belongs in both likelihoods or in neither.",
        ),
        Mistake(
            "logarithm of the ratio",
            lambda: log(_ratio()),
            "That is the difference of the log-likelihoods. Turn it back into a ratio.",
        ),
        Mistake(_ALL_TRIALS, lambda: _ratio(5, 12), _ONLY_FAILURES),
        Mistake(
            "heads miscounted",
            lambda: _ratio(4, 7),
            "That is for four heads and three tails. Count again.",
        ),
        Mistake(
            "a single toss",
            lambda: _ratio(1, 1),
            "That is the ratio for one head. Every toss brings a factor.",
        ),
        Mistake(
            "difference given for the ratio",
            lambda: _sequence(0.8, 5, 7) - _sequence(0.5, 5, 7),
            "That is how much more probable the sequence is. 'How many times' asks for a quotient.",
        ),
        Mistake(
            "ratio of the logarithms",
            lambda: log(_sequence(0.8, 5, 7)) / log(_sequence(0.5, 5, 7)),
            "You divided the log-likelihoods. The logarithm of a ratio is a difference.",
        ),
    ],
    rtol=3e-3,
)


def binomial(theta: float, successes: int, trials: int) -> float:
    return comb(trials, successes) * _sequence(theta, successes, trials)


def _rate_and_count(rng: np.random.Generator) -> Probe:
    theta, trials = rng.uniform(0.05, 0.95), int(rng.integers(1, 40))
    return theta, int(rng.binomial(trials, theta)), trials


def _miscounted(name: str, sequences: Callable[[int, int], float], message: str) -> Mistake:
    """The binomial formula with `sequences(N, k)` for its coefficient."""
    return Mistake(name, lambda t, k, n: sequences(n, k) * _sequence(t, k, n), message)


binomial_likelihood = FunctionExercise(
    name="binomial_likelihood",
    title="2. The likelihood of a count",
    reference=binomial,
    probes=[(0.1, 2, 20), (0.7, 5, 8), (0.25, 4, 11), (0.4, 1, 6), (0.05, 0, 20), (1.0, 3, 3)],
    random_probe=_rate_and_count,
    mistakes=[
        Mistake(
            "likelihood rescaled to unit area",
            lambda t, k, n: (n + 1) * binomial(t, k, n),
            "You have divided by the area over θ, as if this were a density. A likelihood is the "
            "probability of the data, and its area over θ need not be 1.",
        ),
        Mistake(
            "binomial coefficient left out",
            _sequence,
            "That is the probability of one particular sequence. How many give this count?",
        ),
        Mistake(_ALL_TRIALS, lambda t, k, n: binomial(t, k, n) * (1 - t) ** k, _ONLY_FAILURES),
        Mistake(_SWAPPED, lambda t, k, n: binomial(1 - t, k, n), _THETA_IS_SUCCESS),
        Mistake(_NO_FAILURES, lambda t, k, n: comb(n, k) * t**k, _FAILURES_COUNT),
        Mistake(
            "at most k, not exactly k",
            lambda t, k, n: sum(binomial(t, fewer, n) for fewer in range(k + 1)),
            "That is the cdf, which includes every smaller count. We saw exactly this one.",
        ),
        Mistake(
            "logarithm returned",
            lambda t, k, n: np.log(binomial(t, k, n)),
            "That is the log-likelihood. This exercise asks for the probability itself.",
        ),
        _miscounted(
            "coefficient fixed at 190",
            lambda n, k: 190,
            "190 counts the sequences with 2 successes in 20. Other data have other coefficients.",
        ),
        _miscounted(
            "permutations counted",
            perm,
            "Swapping two successes does not make a new sequence. What else must you divide by?",
        ),
        _miscounted(
            "(N − k)! left out",
            lambda n, k: perm(n, n - k),
            "Swapping two failures does not make a new sequence. What else must you divide by?",
        ),
        _miscounted(
            "denominator not bracketed",
            lambda n, k: perm(n, n - k) * factorial(n - k),
            "Python reads a / b * c as (a / b) * c. Both factorials belong under the line.",
        ),
        _miscounted(
            "coefficient's arguments swapped",
            lambda n, k: comb(k, n),
            "Your coefficient is 0 unless every trial succeeds. `math.comb` takes the trials "
            "first.",
        ),
        Mistake(
            "power inside the bracket",
            lambda t, k, n: comb(n, k) * t**k * (1 - t ** (n - k)),
            "Each failure brings a whole factor 1 − θ, so the power goes outside the bracket.",
        ),
    ],
    atol=1e-9,
)

likelihood_meaning = Choice(
    name="likelihood_meaning",
    title="3. What does it say?",
    right="d",
    wrong={
        "a": Option(
            "likelihood read as a probability of θ",
            "That swaps the two sides of the bar. Try adding up the likelihoods at 9%, 10%, 11% "
            "and 12%: could they be the probabilities of those rates?",
        ),
        "b": Option(
            "likelihood ratio read as the odds on θ",
            "The ratio is about two, but of what? Suppose that hardly any business of this kind "
            "had 10% churn. The two likelihoods would be the same as before.",
        ),
        "c": Option(
            "likelihood judged by its size",
            "No rate scores higher than 10% does here. With many possible outcomes, each one is "
            "improbable, so a likelihood means something only beside another.",
        ),
    },
)


def _outcomes(successes: int, trials: int) -> Array:
    """A sequence with its ones spread evenly."""
    return np.diff(np.arange(trials + 1) * successes // trials)


def _loss(theta: float, successes: int, failures: int) -> float:
    return sum(
        -count * log(chance) if chance else inf
        for count, chance in [(successes, theta), (failures, 1 - theta)]
        if count
    )


def _nll(theta: float, outcomes: Array) -> float:
    return _loss(theta, outcomes.sum(), len(outcomes) - outcomes.sum())


def _nudged(margin: float) -> Mistake:
    return Mistake(
        f"θ nudged by {margin:.0e}",
        lambda t, x: _nll(min(max(t, margin), 1 - margin), x),
        "Moving θ off the edge makes impossible data merely improbable, at a cost that depends on "
        "the nudge you chose. Leave θ alone, and avoid multiplying by zero.",
    )


def _rate_and_outcomes(rng: np.random.Generator) -> Probe:
    theta, successes, trials = _rate_and_count(rng)
    return theta, rng.permutation(_outcomes(successes, trials))


_ZERO_LOG_ZERO = (
    "At an edge you multiply 0 by log 0, which is 0 × −∞, and NumPy makes that NaN. An outcome "
    "that never happened should add no term at all."
)

bernoulli_nll = FunctionExercise(
    name="bernoulli_nll",
    title="4. A loss that survives the edges",
    reference=_nll,
    # Most are ordinary, so that a mistake is still named in an answer that also fails at the edges.
    probes=[
        (theta, _outcomes(successes, trials))
        for theta, successes, trials in [
            (0.3, 2, 5),
            (0.1, 5, 50),
            (0.85, 7, 9),
            (0.6, 1, 4),
            (0.02, 3, 12),
            (0.45, 8, 11),
            (0.2, 0, 6),
            (0.5, 900, 2000),
            (0.0, 0, 5),
            (1.0, 3, 3),
            (0.0, 1, 3),
            (1.0, 2, 3),
        ]
    ],
    random_probe=_rate_and_outcomes,
    mistakes=[
        Mistake(SIGN, lambda t, x: -_nll(t, x), LOSS_IS_POSITIVE),
        Mistake(
            "0 · log 0",
            lambda t, x: -x.sum() * np.log(t) - (1 - x).sum() * np.log(1 - t),
            _ZERO_LOG_ZERO,
        ),
        Mistake(
            "0 · log 0",
            lambda t, x: -np.sum(x * np.log(t) + (1 - x) * np.log(1 - t)),
            _ZERO_LOG_ZERO,
        ),
        Mistake(
            "product first, then log",
            lambda t, x: -np.log(_sequence(t, x.sum(), len(x))),
            "With many outcomes the product underflows to zero before its logarithm is taken. "
            "Take logarithms first, then add.",
        ),
        Mistake(AVERAGED, lambda t, x: _nll(t, x) / len(x), NLL_IS_SUM),
        Mistake(_NO_FAILURES, lambda t, x: _loss(t, x.sum(), 0), _FAILURES_COUNT),
        Mistake(_SWAPPED, lambda t, x: _nll(1 - t, x), _THETA_IS_SUCCESS),
        Mistake(_ALL_TRIALS, lambda t, x: _loss(t, x.sum(), len(x)), _ONLY_FAILURES),
        Mistake(
            "binomial coefficient included",
            lambda t, x: _nll(t, x) - log(comb(len(x), x.sum())),
            "That is the NLL of the count. Here the order is known, so there is one sequence.",
        ),
        Mistake(
            "every edge called impossible",
            lambda t, x: _nll(t, x) if 0 < t < 1 else inf,
            "θ = 0 rules out a one, but it predicts a run of zeros perfectly. At an edge the cost "
            "depends on the outcomes.",
        ),
        Mistake(
            "impossible data cost nothing",
            lambda t, x: _nll(t, x) if 0 < t < 1 else 0,
            "This θ gives one of the outcomes probability zero. At an edge, only the outcomes "
            "that it makes certain are free.",
        ),
        Mistake(
            "impossible data free at θ = 1",
            lambda t, x: _nll(t, x) if t < 1 else 0,
            "You handle θ = 0, and the other edge needs the same care. Which outcome does θ = 1 "
            "rule out?",
        ),
        Mistake(
            "infinity made finite",
            lambda t, x: np.nan_to_num(_nll(t, x)),
            "`np.nan_to_num` replaces infinities as well as NaNs, so impossible data get a huge "
            "but finite cost. Avoid making the NaN in the first place.",
        ),
        *map(_nudged, [1e-6, 1e-7, 1e-8, 1e-9, 1e-10, 1e-12, 1e-15, 1e-16]),
        Mistake(
            "failures' sign reversed",
            lambda t, x: _loss(t, x.sum(), x.sum() - len(x)),
            "Your failures lower the loss. The minus sign applies to both terms, so check your "
            "brackets.",
        ),
        Mistake(
            "losses not summed",
            lambda t, x: -np.log(np.where(x, t, 1 - t)),
            "Those are the losses on the separate outcomes. The NLL is their total.",
        ),
        Mistake(
            "probabilities summed",
            lambda t, x: -np.where(x, t, 1 - t).sum(),
            "You add the probabilities themselves. It is their logarithms that add.",
        ),
        Mistake(
            "likelihood returned",
            lambda t, x: _sequence(t, x.sum(), len(x)),
            "That is the probability of the sequence. The loss is minus its logarithm.",
        ),
    ],
)
