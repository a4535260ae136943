"""The Metropolis sampler, and the diagnostics of its chains."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.inference import inputs
from helpers.inference.inputs import Array


def metropolis(
    log_density: Callable[[Any], float], start: Any, jumps: Any, rng: np.random.Generator
) -> Array:
    """The position of a Metropolis chain after each proposed jump.

    Parameters
    ----------
    log_density
        The log of the target at one position, up to a constant; `-np.inf` where it is impossible.
    start
        A number, or a vector of d parameters.
    jumps
        The proposed moves, one in each row. They must be independent draws from a distribution
        that is symmetric about zero.
    rng
        Decides which moves are accepted.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> chain = metropolis(lambda x: -((x - 3) ** 2) / 2, 0, rng.normal(0, 2.4, 10_000), rng)
    >>> print(f"{chain.mean():.1f} {chain.std():.1f}")
    3.0 1.0
    """
    here, jumps = inputs.finite("start", start), inputs.finite("jumps", jumps)
    if np.ndim(jumps) == 0 or jumps.shape[1:] != np.shape(here):
        raise ValueError(
            f"jumps must hold a row for each move, shaped like start, {np.shape(here)}, but got "
            f"shape {np.shape(jumps)}."
        )
    height = log_density(here)
    if np.ndim(height) or not math.isfinite(height):
        raise ValueError(f"log_density must be one finite number at start, but got {height}.")
    chain = np.empty_like(jumps)
    # Python's floats add several times faster than NumPy's.
    moves = jumps.tolist() if jumps.ndim == 1 else jumps
    for index, log_u in enumerate(np.log(rng.random(len(jumps))).tolist()):
        proposal = here + moves[index]
        new_height = log_density(proposal)
        if not new_height < math.inf:
            raise ValueError(
                f"log_density gave {new_height} at {proposal}. It must be finite, or -np.inf "
                "where a position is impossible."
            )
        if log_u < new_height - height:
            here, height = proposal, new_height
        chain[index] = here
    return chain


def autocorrelations(values: Any) -> Array:
    """The correlation of a chain with itself at each lag from 0. All 1 if it never moves.

    >>> print(autocorrelations([1, 2, 3, 4]).round(2))
    [ 1.    0.25 -0.3  -0.45]
    """
    values = inputs.measurements(values)
    if len(values) < 2:
        raise ValueError(f"values must hold at least 2 draws, but got {len(values)}.")
    if np.ptp(values) == 0:
        return np.ones(len(values))
    # Every lag at once. The padding stops the chain's end from wrapping round to its start.
    spectrum = np.fft.rfft(values - values.mean(), 2 * len(values))
    sums = np.fft.irfft(np.abs(spectrum) ** 2)[: len(values)]
    return sums / sums[0]


def effective_size(values: Any) -> float:
    """How many independent draws would estimate the mean as well as this chain does.

    The autocorrelations are summed up to the first that is not positive. A chain that never moves
    counts as one draw.

    >>> print(f"{effective_size([1, 2, 3, 4]):.2f} {effective_size([5, 5, 5]):.2f}")
    2.67 1.00
    """
    rho = autocorrelations(values)
    if rho.min() > 0:
        return 1.0
    return float(len(rho) / (1 + 2 * rho[1 : np.argmax(rho <= 0)].sum()))


def r_hat(chains: Any) -> float:
    """The sd of all chains together over the sd within one. Each row is a chain, taken whole.

    >>> print(f"{r_hat([[1, 2, 3], [4, 5, 6]]):.2f}")
    2.27
    """
    chains = inputs.finite("chains", chains)
    if np.ndim(chains) != 2 or min(chains.shape) < 2:
        raise ValueError(
            "chains must be a table of at least 2 rows, each a chain of at least 2 draws, but got "
            f"shape {np.shape(chains)}."
        )
    if not np.ptp(chains, axis=1).any():
        return math.inf
    within, between = chains.var(axis=1, ddof=1).mean(), chains.mean(axis=1).var(ddof=1)
    return math.sqrt(1 - 1 / chains.shape[1] + between / within)
