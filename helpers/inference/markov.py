"""A hidden Markov model with Normal emissions, fitted by EM to a posterior peak (unit 11)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from helpers.inference import inputs
from helpers.inference.inputs import Array
from helpers.inference.mixture import Prior, collapsed, em_path, log_densities


class HiddenMarkov(NamedTuple):
    """`transitions[i, j]` is the chance of moving from state i to j. The first state is uniform."""

    transitions: Array
    means: Array
    sds: Array

    def filter(self, values: ArrayLike) -> tuple[Array, Array]:
        """After each value, the posterior over states and that value's log predictive density."""
        logs = log_densities(values, self.means, self.sds)
        # Scaled so that a value far from every mean does not underflow in all states at once.
        shifts = logs.max(axis=1)
        beliefs, evidence = np.exp(logs - shifts[:, None]), np.empty(len(logs))
        predicted = np.full(len(self.means), 1 / len(self.means))
        for t, belief in enumerate(beliefs):
            evidence[t] = total = predicted @ belief
            if total == 0:
                raise ValueError(
                    f"The value at position {t} fits only states that cannot be reached there. "
                    "Make every transition probability positive."
                )
            belief *= predicted / total
            predicted = belief @ self.transitions
        return beliefs, np.log(evidence) + shifts

    def smooth(self, values: ArrayLike) -> tuple[Array, Array]:
        """Each state's posterior given all the values, and the expected count of each move."""
        beliefs, _ = self.filter(values)
        pairs = beliefs[:-1, :, None] * self.transitions
        predicted = pairs.sum(axis=1, keepdims=True)
        came_from = pairs / np.where(predicted > 0, predicted, 1)
        for t in reversed(range(len(pairs))):
            beliefs[t] = came_from[t] @ beliefs[t + 1]
        return beliefs, (came_from * beliefs[1:, None, :]).sum(axis=0)


def fit_hidden_markov(
    values: ArrayLike, states: int, prior: Prior, steps: int = 60
) -> HiddenMarkov:
    """The model after `steps` EM steps from the fitted mixture. Each row gets Dirichlet(γ, ..., γ).

    >>> prior = Prior(gamma=2, mu0=5, kappa=0.01, alpha=1, beta=1)
    >>> print(fit_hidden_markov([1, 9, 2, 8, 1, 9, 9], 2, prior).transitions.round(2))
    [[0.2 0.8]
     [0.6 0.4]]
    """
    x = inputs.measurements(values)
    weights, means, sds = em_path(x, states, prior)[-1]
    model = HiddenMarkov(np.tile(weights, (len(weights), 1)), means, sds)
    for _ in range(inputs.count("steps", steps)):
        shares, moves = model.smooth(x)
        model = HiddenMarkov(prior.map_shares(moves), *prior.map_components(x, shares))
        if collapsed(x, model.sds):
            raise ValueError("A state has collapsed onto one value. Use a larger beta.")
    return model
