"""Exercise 11: Thompson sampling."""

from typing import Any

import numpy as np

from helpers.checks import FunctionExercise, Mistake
from helpers.checks.exercise import Probe
from helpers.checks.unit07_online.shared import Numbers

# Two right samples of this size differ in a share by a standard error of at most 0.0112.
_MAILING = 4000


def _mailing(alphas: Numbers, betas: Numbers, seed: int) -> Probe:
    return alphas, betas, _MAILING, np.random.default_rng(seed)


def _draws(alphas: Numbers, betas: Numbers, customers: int, rng: np.random.Generator) -> Any:
    successes, failures = rng.gamma([alphas, betas], size=(customers, 2, len(alphas))).swapaxes(
        0, 1
    )
    return successes / (successes + failures)


def _offer_means(alphas: Numbers, betas: Numbers) -> Any:
    return np.divide(alphas, np.add(alphas, betas))


def _shares(offers: Any, alphas: Numbers, betas: Numbers, customers: int, *_: Any) -> Any:
    """The share who get each offer, or None if there is not one offer for each customer.

    An answer with one number for each offer is reduced to its length, so that it can be named.
    """
    if offers.shape == (len(alphas),):
        return len(offers)
    if offers.shape != (customers,):
        return None
    return [np.mean(offers == offer) for offer in range(len(alphas))]


thompson_mailing = FunctionExercise(
    name="thompson_mailing",
    title="11. Thompson sampling for a mailing",
    reference=lambda alphas, betas, customers, rng: _draws(alphas, betas, customers, rng).argmax(
        axis=1
    ),
    # With these seeds the first draws favour an offer that the greedy rule would not choose.
    probes=[
        _mailing([12, 30, 2], [28, 30, 3], seed=5),
        _mailing([3, 40], [9, 70], seed=3),
        # Only a very weak belief is moved by one extra success and one extra failure.
        _mailing([20, 0.5, 9, 45], [30, 2.5, 30, 45], seed=6),
        _mailing([0.5, 8], [9.5, 92], seed=9),
    ],
    random_probe=lambda rng: _mailing(
        rng.uniform(1, 30, 3).tolist(), rng.uniform(1, 30, 3).tolist(), int(rng.integers(1000))
    ),
    summary=_shares,
    mistakes=[
        Mistake(
            "greedy choice",
            lambda a, b, n, rng: np.full(n, _offer_means(a, b).argmax()),
            "Everyone gets the offer with the best mean, so nothing is learnt about the others. "
            "Compare draws from the posteriors.",
        ),
        Mistake(
            "one draw for the whole mailing",
            lambda a, b, n, rng: np.full(n, rng.beta(a, b).argmax()),
            "Everyone gets the same offer, on the strength of one set of draws. Each customer "
            "needs a fresh set.",
        ),
        Mistake(
            "chosen in proportion to the means",
            lambda a, b, n, rng: rng.choice(
                len(a), n, p=_offer_means(a, b) / sum(_offer_means(a, b))
            ),
            "That keeps making an offer that is known to be worse. An offer's share should be "
            "the probability that it is the best, which depends on the posteriors' widths too.",
        ),
        Mistake(
            "flat prior added again",
            lambda a, b, n, rng: _draws(np.add(a, 1), np.add(b, 1), n, rng).argmax(axis=1),
            "The lists hold each Beta's parameters, not counts of customers. The prior is already "
            "in them, so there is no 1 to add.",
        ),
        Mistake(
            "lowest draw chosen",
            lambda *given: _draws(*given).argmin(axis=1),
            "The worst offers are being favoured. Here α counts the customers who stayed, so a "
            "high draw is good. Check the order of the Beta's parameters too.",
        ),
        Mistake(
            "offers numbered from 1",
            lambda *given: _draws(*given).argmax(axis=1) + 1,
            "Nobody gets offer 0. Number the offers by their positions in the lists.",
        ),
        Mistake(
            "draw returned, not its offer",
            lambda *given: _draws(*given).max(axis=1),
            "Those are the winning draws. Return which offer each came from.",
        ),
        Mistake(
            "one number for each offer",
            lambda *given: _draws(*given).argmax(axis=0),
            "You return as many numbers as there are offers, and each customer needs one. If you "
            "made a table of draws, along which axis do one customer's draws lie?",
        ),
        Mistake(
            "equal shares",
            lambda a, b, n, rng: rng.integers(len(a), size=n),
            "Every offer is made equally often, whatever she believes. Is each draw from that "
            "offer's own posterior?",
        ),
        Mistake(
            "outcomes compared, not rates",
            lambda a, b, n, rng: (rng.random((n, len(a))) < _offer_means(a, b)).argmax(axis=1),
            "You have simulated whether each customer stays, and ties go to the first offer. Draw "
            "the rates themselves.",
        ),
    ],
    rtol=0,
    atol=0.07,
)
