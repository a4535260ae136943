"""Sheet 10: the acceptance rule, and chains that use it."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from statistics import NormalDist
from typing import Any

import numpy as np

from helpers.checks import FunctionExercise, Mistake, ValueExercise
from helpers.checks.exercise import Probe
from helpers.inference import Gamma
from helpers.inference.inputs import Array
from helpers.inference.sampling import metropolis

_UPSIDE_DOWN = (
    "Your chain prefers to move downhill. Which of the two heights belongs on top of the ratio?"
)
_HERE, _LEFT, _RIGHT = -1203.4, -1204.9, -1202.8

two_acceptance_chances = ValueExercise(
    name="two_acceptance_chances",
    title="1. Accept or reject",
    reference=lambda: np.exp(np.minimum([_LEFT - _HERE, _RIGHT - _HERE], 0)),
    mistakes=[
        Mistake("ratio upside down", lambda: (1, math.exp(_HERE - _RIGHT)), _UPSIDE_DOWN),
        Mistake(
            "a probability above 1",
            lambda: (math.exp(_LEFT - _HERE), math.exp(_RIGHT - _HERE)),
            "Those are the two ratios. What is the chance of accepting when the ratio exceeds 1?",
        ),
        Mistake(
            "logarithms divided",
            lambda: (1, _RIGHT / _HERE),
            "You have divided the logarithms. The log of a ratio is a difference of logs.",
        ),
        Mistake(
            "left as logarithms",
            lambda: (_LEFT - _HERE, 0),
            "Those are the logarithms of the two probabilities. One step remains.",
        ),
        Mistake(
            "downhill always refused",
            lambda: (0, 1),
            "A chain that only climbs is an optimiser. Metropolis sometimes accepts a lower place.",
        ),
        Mistake(
            "the two moves swapped",
            lambda: (1, math.exp(_LEFT - _HERE)),
            "Check the order, and which move is uphill: −1202.8 is higher than −1204.9.",
        ),
        Mistake(
            "logarithms to base 10",
            lambda: (10 ** (_LEFT - _HERE), 1),
            "The logarithms are natural ones, so undo them with exp.",
        ),
        Mistake(
            "share of the two heights",
            lambda: 1 / (1 + np.exp([_HERE - _LEFT, _HERE - _RIGHT])),
            "You have divided by the total of the two heights. Metropolis divides by the present "
            "one.",
        ),
        Mistake(
            "differences given for chances",
            lambda: (_LEFT - _HERE, _RIGHT - _HERE),
            "Those are the logarithms of the two ratios. Undo the logarithm, and remember the cap.",
        ),
        Mistake(
            "both moves taken as downhill",
            lambda: np.exp([_LEFT - _HERE, _HERE - _RIGHT]),
            "The first is right. Is −1202.8 above −1203.4, or below it?",
        ),
    ],
    rtol=3e-3,
)


def _flows(heights: Array, ring: bool = True) -> Array:
    """The chance of proposing each move, times the ratio of heights."""
    gaps = np.abs(np.subtract.outer(*[np.arange(len(heights))] * 2))
    neighbours = (gaps == 1) | (ring & (gaps == len(heights) - 1))
    return neighbours * heights / heights[:, None] / 2


def _moves(heights: Array, ring: bool = True) -> Array:
    return np.minimum(_flows(heights, ring), 0.5)


def _with_stays(moves: Array) -> Array:
    return moves + np.diag(1 - moves.sum(axis=1))


def _by_rule(accept: Callable[[Array, Array], Any], heights: Array) -> Array:
    """The matrix when a move is accepted with probability accept(here, there)."""
    return _with_stays((_flows(heights) > 0) * accept(heights[:, None], heights) / 2)


ring_transitions = FunctionExercise(
    name="ring_transitions",
    title="5. A chain that you can solve exactly",
    reference=lambda heights: _with_stays(_moves(heights)),
    probes=[(np.array(each),) for each in ([1.0, 4, 2], [3.0, 1, 5, 8, 2], [0.2, 0.2, 0.7, 0.1])],
    random_probe=lambda rng: (rng.uniform(0.1, 9, size=rng.integers(3, 10)),),
    mistakes=[
        Mistake(
            "rejections go nowhere",
            _moves,
            "Your rows add up to less than 1. Where is a walker after a proposal is rejected?",
        ),
        Mistake(
            "chance of proposing left out",
            lambda q: _with_stays(2 * _moves(q)),
            "To make a move, the walker must first propose it, and only then accept it.",
        ),
        Mistake(
            "ratio not capped at 1",
            lambda q: _with_stays(_flows(q)),
            "An uphill move cannot be accepted more often than it is proposed.",
        ),
        Mistake("ratio upside down", lambda q: _with_stays(_moves(1 / q)), _UPSIDE_DOWN),
        Mistake(
            "rows and columns swapped",
            lambda q: _with_stays(_moves(q)).T,
            "Your columns add up to 1. Row a should hold the chances of going from a.",
        ),
        Mistake(
            "the ring is not closed",
            lambda q: _with_stays(_moves(q, ring=False)),
            "Your walker cannot pass between the last place and the first. They are neighbours.",
        ),
        Mistake(
            "rows rescaled",
            lambda q: _moves(q) / _moves(q).sum(axis=1, keepdims=True),
            "Rescaling makes the walker try again until it moves. After a rejection it stays put.",
        ),
        Mistake(
            "no proposal chance, and no stays",
            lambda q: 2 * _moves(q),
            "Those are the chances of accepting. A move must be proposed first, and a walker who "
            "does not move stays.",
        ),
        Mistake(
            "heights read as logarithms",
            lambda q: _with_stays(_moves(np.exp(q))),
            "The heights are q itself, not log q, so the rule needs their ratio.",
        ),
        Mistake(
            "share of the two heights",
            partial(_by_rule, lambda here, there: there / (here + there)),
            "That rule also balances the flows, but it is not Metropolis, which accepts every "
            "uphill move.",
        ),
        Mistake(
            "cap applied after the half",
            partial(_by_rule, lambda here, there: np.minimum(there / here, 2)),
            "The cap belongs on the chance of accepting. Multiply by the chance of proposing "
            "afterwards.",
        ),
        Mistake(
            "downhill always refused",
            partial(_by_rule, lambda here, there: there >= here),
            "A walker who only climbs is an optimiser. Metropolis sometimes accepts a lower place.",
        ),
    ],
)


def wide_log_normal(r: float) -> float:
    """log r is Normal(1, 2), and the constant is low enough to underflow if exponentiated."""
    return -2000 - math.log(r) - (math.log(r) - 1) ** 2 / 8 if r > 0 else -math.inf


def gamma_shape_3_rate_40(r: float) -> float:
    """A rate that is known roughly."""
    return 2 * math.log(r) - 40 * r if r > 0 else -math.inf


_QUARTERS = [0.25, 0.5, 0.75]
_QUARTILES: dict[Callable[[float], float], Callable[[], Any]] = {
    wide_log_normal: lambda: np.exp([NormalDist(1, 2).inv_cdf(share) for share in _QUARTERS]),
    gamma_shape_3_rate_40: lambda: Gamma(3, rate=40).ppf(_QUARTERS),
}
_DRAWS = 5000


def _shares(chain: Array, log_density: Any, start: float, step: float, draws: int, _: Any) -> Probe:
    """Shares below the exact median, in the exact middle half, repeated, and delivered."""
    low, median, high = _QUARTILES[log_density]()
    return (
        np.mean(chain < median),
        np.mean((low < chain) & (chain < high)),
        np.mean(chain[1:] == chain[:-1]),
        len(chain) / draws,
    )


@lru_cache(maxsize=8)  # several mistakes share a chain
def _log_chain(
    log_density: Any, start: float, step: float, draws: int, power: int, seed: int
) -> Array:
    # Multiplying r is adding to log r, where the jumps are symmetric.
    rng = np.random.default_rng(seed)
    return metropolis(
        lambda u: log_density(math.exp(u)) + power * u,
        math.log(start),
        rng.normal(0, step, draws),
        rng,
    )


def _walk(power: int = 1, repeats: bool = True) -> Callable[..., Array]:
    """A sampler that multiplies the ratio of heights by (proposal / here) ** power."""

    def chain(
        log_density: Any, start: float, step: float, draws: int, rng: np.random.Generator
    ) -> Array:
        logs = _log_chain(log_density, start, step, draws, power, int(rng.integers(2**32)))
        return np.exp(logs if repeats else np.resize(logs[1:][np.diff(logs) != 0], draws))

    return chain


def _factor_not_logged(
    log_density: Any, start: float, step: float, draws: int, rng: np.random.Generator
) -> Array:
    here, chain = start, []
    factors, thresholds = np.exp(rng.normal(0, step, draws)), -rng.exponential(size=draws)
    for factor, threshold in zip(factors.tolist(), thresholds.tolist(), strict=True):
        if threshold < log_density(here * factor) - log_density(here) + factor:
            here *= factor
        chain.append(here)
    return np.array(chain)


def _chain_probe(which: int, seed: int) -> Probe:
    target = [(wide_log_normal, 4.0, 6.0), (gamma_shape_3_rate_40, 0.07, 1.5)][which]
    return *target, _DRAWS, np.random.default_rng(seed)


_NO_CORRECTION = (
    "Your draws are too small. A multiplying jump is not as likely as its reverse, and the plain "
    "Metropolis ratio does not allow for that."
)
_NO_REPEATS = "Your chain never repeats a value. What should it record after a rejection?"

multiplying_chain = FunctionExercise(
    name="multiplying_chain",
    title="6(b). Find the bugs",
    reference=_walk(),
    probes=[_chain_probe(0, 1), _chain_probe(1, 2)],
    random_probe=lambda rng: _chain_probe(int(rng.integers(2)), int(rng.integers(2**32))),
    summary=_shares,
    mistakes=[
        Mistake("both faults remain", _walk(0, repeats=False), f"{_NO_CORRECTION} {_NO_REPEATS}"),
        Mistake("lopsided proposal not corrected", _walk(0), _NO_CORRECTION),
        Mistake("rejections not recorded", _walk(repeats=False), _NO_REPEATS),
        Mistake(
            "correction upside down",
            _walk(-1),
            "Your correction pushes the chain further towards zero. The move that is harder to "
            "propose should be the easier to accept.",
        ),
        Mistake(
            "only the moves are kept",
            lambda *probe: np.array(list(dict.fromkeys(_walk()(*probe)))),
            "Your chain is too short, because a rejected proposal adds nothing to it. Every "
            "proposal should end with a position being recorded.",
        ),
        Mistake(
            "logarithms returned",
            lambda *probe: np.log(_walk()(*probe)),
            "Those look like draws of log r. Walking on that scale is fine, but convert back.",
        ),
        Mistake(
            "correction applied twice",
            _walk(2),
            "Your draws are too large. The stretching factor of a walk on log r and the Hastings "
            "ratio are the same correction, so use only one.",
        ),
        Mistake(
            "correction not on the log scale",
            _factor_not_logged,
            "Your chain accepts too many long jumps upwards. The test compares logarithms, so on "
            "what scale must the correction enter it?",
        ),
    ],
    rtol=0,
    atol=0.15,  # over six standard errors of the difference between two right chains
)
