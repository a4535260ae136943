"""Exercises 1 to 5: mixtures and EM."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy

from helpers.checks import Choice, FunctionExercise, Mistake, Option, ValueExercise
from helpers.checks.exercise import Probe
from helpers.checks.unit11_latent_structure.shared import ODDS, normalised
from helpers.inference import NormalInverseGamma
from helpers.inference.inputs import Array
from helpers.inference.mixture import log_densities

_WAIT_WEIGHTS, _WAIT_SDS = np.array([0.3, 0.7]), np.array([5.0, 7.5])
_NO_WEIGHTS = (
    "That compares the likelihoods alone, as if the kinds were equally common. What plays the "
    "part of the prior?"
)


def _wait_joint(weights: Any = _WAIT_WEIGHTS, sds: Array = _WAIT_SDS) -> Array:
    return weights * np.exp(log_densities(64, np.array([54, 80]), sds)[0])


wait_responsibility = ValueExercise(
    name="wait_responsibility",
    title="1. Which kind of wait?",
    reference=lambda: normalised(_wait_joint())[0],
    mistakes=[
        Mistake("weights left out", lambda: normalised(_wait_joint(weights=1))[0], _NO_WEIGHTS),
        Mistake(
            "not normalised",
            lambda: _wait_joint()[0],
            "That is weight × density for the short kind. The two kinds' responsibilities must "
            "add up to 1.",
        ),
        Mistake(
            "1/σ dropped from the density",
            lambda: normalised(_wait_joint() * _WAIT_SDS)[0],
            "The two sds differ, so the factor in front of each exponential does not cancel.",
        ),
        Mistake(
            "sd treated as a variance",
            lambda: normalised(_wait_joint(sds=_WAIT_SDS**0.5))[0],
            "The question gives sds. The exponent of a Normal density divides by the sd squared.",
        ),
        Mistake(
            "variance passed as an sd",
            lambda: normalised(_wait_joint(sds=_WAIT_SDS**2))[0],
            "SciPy's `scale` is the sd itself, so do not square it.",
        ),
        Mistake(
            "the other kind",
            lambda: normalised(_wait_joint())[1],
            "That is the responsibility of the long kind.",
        ),
        Mistake(
            "odds given for the probability",
            lambda: np.divide(*_wait_joint()),
            ODDS,
        ),
        Mistake(
            "weights swapped",
            lambda: normalised(_wait_joint(_WAIT_WEIGHTS[::-1]))[0],
            "Each density has the other kind's weight. Short waits are the rarer ones.",
        ),
        Mistake(
            "weights left out of the total",
            lambda: _wait_joint()[0] / _wait_joint(weights=1).sum(),
            "The total must add up the same products as the numerator: weight × density.",
        ),
        Mistake(
            "density given for the responsibility",
            lambda: _wait_joint(weights=1)[0],
            "That is the density of the wait, given the kind. Turn it round with Bayes' rule.",
        ),
        Mistake(
            "weight given for the responsibility",
            lambda: _WAIT_WEIGHTS[0],
            "That is the chance before the wait is timed. The 64 minutes are evidence.",
        ),
    ],
    rtol=2e-3,
)


def _tied_sd(ties: int, value: float, mu0: float, kappa: float, alpha: float, beta: float) -> float:
    return NormalInverseGamma(mu0, kappa, alpha, beta).update([value] * ties).mode()[1] ** 0.5


def _tied_variant(
    ties: int,
    value: float,
    mu0: float,
    kappa: float,
    alpha: float,
    beta: float,
    keep: tuple[bool, bool] = (True, True),
    padding: Callable[[float], float] = lambda alpha: 2 * alpha + 3,
) -> float:
    """`keep` says whether each square in S has its weight; `padding` joins the count below S."""
    mean = (ties * value + kappa * mu0) / (ties + kappa)
    squares = np.where(keep, [ties, kappa], 1) @ np.square([value - mean, mean - mu0])
    return ((2 * beta + squares) / (ties + padding(alpha))) ** 0.5


tied_component_sd = FunctionExercise(
    name="tied_component_sd",
    title="2. How narrow can it get?",
    reference=_tied_sd,
    probes=[(5, 4, 2.5, 2, 3, 0.4), (53, 4, 3.5, 0.01, 1, 0.1), (1, 108, 70, 0.5, 2, 25)],
    random_probe=lambda rng: (int(rng.integers(1, 60)), *rng.uniform(0.1, 6, size=5)),
    mistakes=[
        Mistake(
            "variance returned",
            lambda *given: _tied_sd(*given) ** 2,
            "The M-step's formula gives a variance. The exercise asks for the sd.",
        ),
        Mistake(
            "only 2β kept",
            lambda n, x, m, k, a, b: (2 * b / (n + 2 * a + 3)) ** 0.5,
            "The values have no scatter among themselves, but the prior pulls the mean away from "
            "them. So the other two terms of S are not zero.",
        ),
        Mistake(
            "mean left on the tied value",
            lambda n, x, m, k, a, b: ((2 * b + k * (x - m) ** 2) / (n + 2 * a + 3)) ** 0.5,
            "The M-step updates the mean first, and it does not land exactly on the tied value.",
        ),
        Mistake(
            "prior's square left out",
            lambda n, x, m, k, a, b: (
                ((2 * b + n * (k * (x - m) / (k + n)) ** 2) / (n + 2 * a + 3)) ** 0.5
            ),
            "S has three terms. One of them measures how far the new mean is from μ₀.",
        ),
        Mistake(
            "tied value in the prior's square",
            lambda n, x, m, k, a, b: (
                ((2 * b + (n * (k / (k + n)) ** 2 + k) * (x - m) ** 2) / (n + 2 * a + 3)) ** 0.5
            ),
            "Your prior's square measures how far the tied value is from μ₀. Which parameter is "
            "that prior about?",
        ),
        Mistake(
            "β not doubled",
            lambda n, x, m, k, a, b: _tied_sd(n, x, m, k, a, b / 2),
            "The prior's term is −β/σ². What does β become when that is put over 2σ²?",
        ),
        Mistake(
            "divided by the count alone",
            partial(_tied_variant, padding=lambda alpha: 0),
            "The prior has a term in log σ² as well, so it adds to the denominator too.",
        ),
        Mistake(
            "the ties counted once",
            partial(_tied_variant, keep=(False, True)),
            "The scatter in S is a sum over the observations, and every tied one adds to it.",
        ),
        Mistake(
            "κ left out of the prior's square",
            partial(_tied_variant, keep=(True, False)),
            "The prior's square counts as κ imaginary observations, not as one.",
        ),
        Mistake(
            "mode of the variance alone",
            partial(_tied_variant, padding=lambda alpha: 2 * alpha + 2),
            "The M-step maximises over the mean and the variance together, and the mean's Normal "
            "prior brings one more power of σ. Check the denominator.",
        ),
        Mistake(
            "prior's guess at the variance",
            partial(_tied_variant, padding=lambda alpha: 2 * alpha),
            "That is β′/α′, which is not the mode. Check the M-step's denominator.",
        ),
        Mistake(
            "α not doubled",
            partial(_tied_variant, padding=lambda alpha: alpha + 3),
            "Each unit of α is worth two observations. Check the denominator.",
        ),
        Mistake(
            "half the prior's denominator",
            partial(_tied_variant, padding=lambda alpha: alpha + 1.5),
            "α + 3/2 goes with half the count and half of S. Double all three, or none.",
        ),
    ],
)


def _expected_log(q: Array, table: Array) -> float:
    return scipy.special.xlogy(q, table).sum()


def _bound(joint: Array, q: Array) -> float:
    return -scipy.special.rel_entr(q, joint).sum()


em_bound = FunctionExercise(
    name="em_bound",
    title="3. The bound",
    reference=_bound,
    probes=[
        (np.array(joint), np.array(q))
        for joint, q in [
            ([[0.2, 0.05], [0.01, 0.4], [0.1, 0.3]], [[0.6, 0.4], [0.3, 0.7], [0.9, 0.1]]),
            ([[1.4, 0.2, 0.03], [0.02, 0.5, 0.6]], [[0.7, 0.2, 0.1], [0.25, 0.25, 0.5]]),
            ([[0.03, 0.01], [0.002, 0.04]], [[0.2, 0.8], [0.45, 0.55]]),
            ([[0.3, 0.1], [0.2, 0.7]], [[1.0, 0.0], [0.4, 0.6]]),
        ]
    ],
    random_probe=lambda rng: (rng.uniform(0.01, 2, (4, 3)), rng.dirichlet([1, 1, 1], 4)),
    mistakes=[
        Mistake(
            "q left out of the logarithm",
            lambda joint, q: _expected_log(q, joint),
            "That is the part which the M-step maximises. It lacks the terms in q log q, without "
            "which the bound never touches the log-likelihood.",
        ),
        Mistake(
            "log-likelihood returned",
            lambda joint, q: np.log(joint.sum(axis=1)).sum(),
            "That is the log-likelihood itself. The bound equals it only when q holds the "
            "responsibilities, and this q need not.",
        ),
        Mistake(
            "sign reversed",
            lambda joint, q: -_bound(joint, q),
            "The ratio inside the logarithm is upside down, or the sign is. The bound should rise "
            "when the model gives the data more density.",
        ),
        Mistake(
            "0 · log 0",
            lambda joint, q: np.sum(q * np.log(joint / q)),
            "Where q is 0, NumPy multiplies 0 by infinity and gets NaN. Such a term counts as 0.",
        ),
        Mistake(
            "rows of joint normalised",
            lambda joint, q: _bound(normalised(joint), q),
            "That is minus the gap. The bound uses weight × density as it is, without rescaling.",
        ),
        Mistake(
            "averaged, not summed",
            lambda joint, q: _bound(joint, q) / len(q),
            "Like the log-likelihood, the bound is a sum over the observations.",
        ),
        Mistake(
            "q log q added",
            lambda joint, q: _expected_log(q, joint * q),
            "q is underneath in the ratio, so its logarithm is subtracted.",
        ),
        Mistake(
            "terms not weighted by q",
            lambda joint, q: np.log(joint[q > 0] / q[q > 0]).sum(),
            "Each logarithm is averaged over the kinds, so it needs q in front as well.",
        ),
        Mistake(
            "log q not weighted",
            lambda joint, q: _expected_log(q, joint) - np.log(q[q > 0]).sum(),
            "The q in front multiplies the whole logarithm, both its top and its bottom.",
        ),
        Mistake(
            "logarithm outside the sum",
            lambda joint, q: np.log(np.sum(q * joint, axis=1)).sum(),
            "In the bound, the logarithm sits inside the sum over kinds, on each ratio.",
        ),
        Mistake(
            "the gap returned",
            lambda joint, q: -_bound(normalised(joint), q),
            "That is the gap between the bound and the log-likelihood. Return the bound.",
        ),
        Mistake(
            "one term for each observation",
            lambda joint, q: -scipy.special.rel_entr(q, joint).sum(axis=1),
            "These are the observations' terms. The bound is their total.",
        ),
    ],
)

em_guarantee = Choice(
    name="em_guarantee",
    title="4. Which run shows a bug?",
    right="b",
    wrong={
        "a": Option(
            "likelihood confused with posterior",
            "With a prior, EM may give up some likelihood to gain more in the prior. Imagine "
            "starting it at a peak of the likelihood.",
        ),
        "c": Option(
            "local peak taken for the highest",
            "EM climbs the hill on which it starts, and a mixture's posterior has several hills.",
        ),
        "d": Option(
            "gains assumed to shrink",
            "The proof says nothing about the size of a gain. EM can creep across a plateau and "
            "then speed up, as it did with four components.",
        ),
    },
)


def _branch_step(
    churners: Array,
    customers: Array,
    weights: Array,
    rates: Array,
    alpha: float,
    beta: float,
    slip: str = "",
) -> tuple[Array, Array]:
    k, n = churners[:, None], customers[:, None]
    log_joint = k * np.log(rates) + (n - k) * np.log1p(-rates)
    if slip != "no weights":
        log_joint += weights if slip == "weights not logged" else np.log(weights)
    r = np.exp(log_joint - np.logaddexp.reduce(log_joint, axis=1, keepdims=True))
    if slip == "underflow":
        r = normalised(np.exp(log_joint))
    if slip == "down the columns":
        r = scipy.special.softmax(
            log_joint - scipy.special.betaln(k + 1, n - k + 1) - np.log1p(n), axis=0
        )
    if slip == "hard":
        r = np.eye(len(rates))[r.argmax(axis=1)]
    left, stayed = (r * k).sum(axis=0), (r * (n - k)).sum(axis=0)
    if slip == "shares averaged":
        left, stayed = (r * k / n).sum(axis=0), (r * (n - k) / n).sum(axis=0)
    if slip == "prior for each branch":
        left, stayed = (k[:, 0] + alpha - 1) @ r, ((n - k)[:, 0] + beta - 1) @ r
        alpha = beta = 1
    if slip == "β gains all":
        stayed += left
    counts = r.sum(axis=0)
    new_weights = {
        "by customers": normalised(customers @ r),
        "counts": counts,
        "padded": normalised(counts + 1),
        "old weights": weights,
    }.get(slip, counts / len(r))
    return new_weights, (left + alpha - 1) / (left + stayed + alpha + beta - 2)


def _branch_reference(
    churners: Array, customers: Array, weights: Array, rates: Array, alpha: float, beta: float
) -> tuple[Array, Array]:
    return _branch_step(churners, customers, weights, rates, alpha, beta)


def _random_branches(rng: np.random.Generator) -> Probe:
    customers, kinds = rng.integers(5, 60, size=7), int(rng.integers(2, 4))
    model = rng.dirichlet([3] * kinds), rng.uniform(0.02, 0.5, kinds)
    return rng.binomial(customers, 0.2), customers, *model, *rng.uniform(1.1, 9, size=2)


branch_em_step = FunctionExercise(
    name="branch_em_step",
    title="5(b). EM for two kinds of branch",
    reference=_branch_reference,
    probes=[
        (*map(np.array, arrays), alpha, beta)
        for *arrays, alpha, beta in [
            ([1, 6, 3, 0], [30, 25, 28, 12], [0.7, 0.3], [0.05, 0.2], 2, 10),
            ([2, 9, 4, 1, 7], [40, 20, 35, 8, 50], [0.5, 0.2, 0.3], [0.04, 0.4, 0.15], 3, 7),
            ([0, 5, 2], [9, 10, 14], [0.4, 0.6], [0.1, 0.3], 1.5, 4),
            ([610, 3, 790], [4000, 20, 4100], [0.8, 0.2], [0.14, 0.2], 4, 30),
        ]
    ],
    random_probe=_random_branches,
    mistakes=[
        Mistake("weights left out", partial(_branch_step, slip="no weights"), _NO_WEIGHTS),
        Mistake(
            "hard assignments",
            partial(_branch_step, slip="hard"),
            "Each branch has gone wholly to its most probable kind. EM shares it out in "
            "proportion to the responsibilities.",
        ),
        Mistake(
            "weights count customers",
            partial(_branch_step, slip="by customers"),
            "A kind is drawn once for each branch, however large. A weight is a share of branches.",
        ),
        Mistake(
            "mean given for the MAP",
            lambda k, n, w, t, a, b: _branch_step(k, n, w, t, a + 1, b + 1),
            "Your rates use the pseudo-counts of the posterior mean. The M-step finds a mode.",
        ),
        Mistake(
            "prior ignored",
            lambda k, n, w, t, a, b: _branch_step(k, n, w, t, 1, 1),
            "That is EM for the MLE. The log prior is part of the bound, so it moves the rates.",
        ),
        Mistake(
            "product first, then log",
            partial(_branch_step, slip="underflow"),
            "For a large branch θᵏ(1 − θ)ⁿ⁻ᵏ underflows under every kind, which leaves 0/0. Work "
            "in logarithms until you have normalised.",
        ),
        Mistake(
            "a probability added to a log",
            partial(_branch_step, slip="weights not logged"),
            "Multiplying by a weight means adding its logarithm.",
        ),
        Mistake(
            "normalised over branches",
            partial(_branch_step, slip="down the columns"),
            "Responsibilities add up to 1 over the kinds, for each branch. Check the axis.",
        ),
        Mistake(
            "branches' shares averaged",
            partial(_branch_step, slip="shares averaged"),
            "Your rates give a tiny branch as much say as a huge one. Add up churners and "
            "customers.",
        ),
        Mistake(
            "β gains N, not N − k",
            partial(_branch_step, slip="β gains all"),
            "Your denominator counts the churners twice. They are already among the customers.",
        ),
        Mistake(
            "prior added for every branch",
            partial(_branch_step, slip="prior for each branch"),
            "A kind has one rate and one prior. Add up its share of the counts, and pad them once.",
        ),
        Mistake(
            "weights left as counts",
            partial(_branch_step, slip="counts"),
            "Those are the numbers of branches of each kind. Weights add up to 1.",
        ),
        Mistake(
            "pseudo-counts in the weights",
            partial(_branch_step, slip="padded"),
            "The weights have a flat prior here, whose mode adds no imaginary branches.",
        ),
        Mistake(
            "weights not updated",
            partial(_branch_step, slip="old weights"),
            "The M-step refits the weights as well as the rates.",
        ),
        Mistake(
            "denominator of the posterior mean",
            lambda k, n, w, t, a, b: _branch_step(k, n, w, t, a, b + 2),
            "The mode takes 1 from α and 1 from β, and the denominator loses both.",
        ),
        Mistake(
            "only one taken from the denominator",
            lambda k, n, w, t, a, b: _branch_step(k, n, w, t, a, b + 1),
            "The mode takes 1 from β as well as from α.",
        ),
        Mistake(
            "rates before weights",
            lambda *given: _branch_step(*given)[::-1],
            "Both arrays are right. Return the weights first.",
        ),
    ],
)
