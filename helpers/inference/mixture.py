"""A mixture of Normals in one dimension, fitted by EM to a peak of its posterior (unit 11)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from helpers.inference import inputs
from helpers.inference.inputs import Array

# An sd this small a share of the data's has collapsed; a step later it would be 0 or rounding.
_COLLAPSED = 1e-6


@dataclass(frozen=True)
class Prior:
    """Dirichlet(γ, ..., γ) on the weights, and one Normal-inverse-Gamma for every component.

    The lowest values that are allowed make the prior flat, and so give the MLE: see `FLAT`.
    """

    gamma: float
    mu0: float
    kappa: float
    alpha: float
    beta: float

    def __post_init__(self) -> None:
        lowest = {"gamma": 1, "mu0": -np.inf, "kappa": 0, "alpha": -1.5, "beta": 0}
        for name, least in lowest.items():
            value = inputs.bounded(name, inputs.number(name, getattr(self, name)))
            inputs.require(value >= least, name, value, f"at least {least:g}")

    def log_kernel(self, shares: Array, means: Array, sds: Array) -> float:
        """The log density, up to a constant. `shares` are weights, or rows of transitions."""
        squares = 2 * self.beta + self.kappa * (means - self.mu0) ** 2
        components = -(2 * self.alpha + 3) * np.log(sds) - squares / (2 * sds**2)
        return components.sum() + ((self.gamma - 1) * np.log(shares).sum() if self.gamma > 1 else 0)

    def map_shares(self, counts: Array) -> Array:
        """The Dirichlet posterior's mode, for each row of `counts`."""
        padded = counts + (self.gamma - 1)
        totals = padded.sum(axis=-1, keepdims=True)
        if not totals.all():
            raise ValueError("A row has no counts, so every value ties. Use a gamma above 1.")
        return padded / totals

    def map_components(self, values: Array, responsibilities: Array) -> tuple[Array, Array]:
        """Each component's most probable mean and sd, given its share of every value."""
        counts = responsibilities.sum(axis=0)
        if not (np.all(counts + self.kappa) and np.all(counts + (2 * self.alpha + 3))):
            raise ValueError("A component has no data. Use fewer, or a positive kappa and alpha.")
        means = (self.kappa * self.mu0 + values @ responsibilities) / (self.kappa + counts)
        scatter = (responsibilities * (values[:, None] - means) ** 2).sum(axis=0)
        squares = 2 * self.beta + scatter + self.kappa * (means - self.mu0) ** 2
        return means, np.sqrt(squares / (counts + (2 * self.alpha + 3)))


FLAT = Prior(gamma=1, mu0=0, kappa=0, alpha=-1.5, beta=0)


class Mixture(NamedTuple):
    """One weight, one mean and one sd for each component."""

    weights: Array
    means: Array
    sds: Array

    def log_joint(self, values: ArrayLike) -> Array:
        """log(weight × density), with a row for each value and a column for each component."""
        return np.log(self.weights) + log_densities(values, self.means, self.sds)

    def logpdf(self, values: ArrayLike) -> Array:
        """The log density of the whole mixture at each value."""
        return np.logaddexp.reduce(self.log_joint(values), axis=1)

    def responsibilities(self, values: ArrayLike) -> Array:
        """The posterior over components, in a row for each value."""
        return np.exp(self.log_joint(values) - self.logpdf(values)[:, None])


def log_densities(values: ArrayLike, means: Array, sds: Array) -> Array:
    """Normal log densities, with a row for each value and a column for each mean and sd."""
    standardised = (inputs.measurements(values)[:, None] - means) / sds
    return -(standardised**2 + np.log(2 * np.pi)) / 2 - np.log(sds)


def collapsed(values: Array, sds: Array) -> bool:
    """Whether a component has shrunk onto a single value."""
    return bool(sds.min() < _COLLAPSED * values.std())


def em_path(values: ArrayLike, components: int, prior: Prior, steps: int = 100) -> list[Mixture]:
    """The starting mixture, then the mixture after each EM step.

    The start has equal weights, means at evenly spaced quantiles and the data's own sd. If a
    component collapses, as it may when `prior.beta` is 0, the path ends early, at the last mixture
    before the collapse.

    >>> fit = em_path([1, 2, 3, 11, 13], 2, FLAT)[-1]
    >>> print(fit.weights.round(2), fit.means.round(2), fit.sds.round(2))
    [0.6 0.4] [ 2. 12.] [0.82 1.  ]
    """
    x, size = inputs.measurements(values), inputs.count("components", components)
    distinct = len(np.unique(x))
    if distinct < 2:
        raise ValueError(f"values must hold at least 2 different numbers, but got {distinct}.")
    rule = f"from 1 to {distinct}, the number of different values"
    inputs.require(1 <= size <= distinct, "components", size, rule)
    means = np.quantile(x, (np.arange(size) + 0.5) / size)
    path = [Mixture(np.full(size, 1 / size), means, np.full(size, x.std()))]
    for _ in range(inputs.count("steps", steps)):
        shares = path[-1].responsibilities(x)
        fit = Mixture(prior.map_shares(shares.sum(axis=0)), *prior.map_components(x, shares))
        if collapsed(x, fit.sds):
            break
        path.append(fit)
    return path
