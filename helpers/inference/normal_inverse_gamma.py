"""The Normal-inverse-Gamma distribution: belief about a mean and a variance together."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from helpers.inference import inputs, stable
from helpers.inference.base import Distribution, Size, Values, plain
from helpers.inference.inputs import Array
from helpers.inference.inverse_gamma import InverseGamma
from helpers.inference.online import Path, running_total
from helpers.inference.student_t import StudentT


class NormalInverseGamma(Distribution):
    """σ² ~ InverseGamma(alpha, beta), and μ given σ² ~ Normal(mu, sd σ / √kappa).

    Summaries and draws are pairs: the first of each is for μ, and the second for σ².

    >>> posterior = NormalInverseGamma(0, 1, 2, 2).update([1, 2, 3])
    >>> posterior
    NormalInverseGamma(mu=1.5, kappa=4, alpha=3.5, beta=4.5)
    >>> posterior.mean()
    (1.5, 1.8)
    """

    mu: float
    kappa: float
    alpha: float
    beta: float
    _symbols: ClassVar = {name: f"\\{name}" for name in ("mu", "kappa", "alpha", "beta")}
    _keywords = ("mu", "kappa", "alpha", "beta")

    def __init__(self, mu: float, kappa: float, alpha: float, beta: float) -> None:
        self._store(
            inputs.bounded("mu", inputs.number("mu", mu)),
            inputs.pseudo_count("kappa", kappa),
            inputs.pseudo_count("alpha", alpha),
            inputs.positive("beta", inputs.number("beta", beta), 1e100),  # in squared units
        )

    def update(self, values: ArrayLike) -> "NormalInverseGamma":
        """The posterior after values drawn from Normal(μ, σ)."""
        x = inputs.measurements(values)
        return NormalInverseGamma(*self._combine(*_summarise(x))) if len(x) else self

    def path(self, values: ArrayLike, forgetting: float = 1.0) -> "Path[NormalInverseGamma]":
        """The posterior after each value.

        >>> NormalInverseGamma(0, 1, 2, 2).path([1, 2, 3]).marginal_mean().mean()
        array([0.5, 1. , 1.5])
        """
        x = inputs.measurements(values)
        centre = stable.centre(x)
        x = x - centre
        n = running_total(np.ones(len(x)), forgetting)
        offset = running_total(x, forgetting) / n
        # Welford's method: each value adds its squared distance from the average before it.
        # Subtracting N x̄² from Σx² instead would cancel away the digits that matter.
        added = np.zeros(len(x))
        added[1:] = (1 - 1 / n[1:]) * (x[1:] - offset[:-1]) ** 2
        scatter = running_total(added, forgetting)
        return Path(NormalInverseGamma._unchecked(*self._combine(n, centre, offset, scatter)))

    def _combine(self, n: Any, centre: float, offset: Any, scatter: Any) -> tuple[Any, ...]:
        """Update on n values with average x̄ = centre + offset and scatter Σ(x − x̄)²."""
        mu = stable.blend(self.mu, self.kappa, centre + offset, n)
        beta = self.beta + self._gain(n, centre, offset, scatter)
        return mu, self.kappa + n, self.alpha + n / 2, beta

    def _gain(self, n: Any, centre: float, offset: Any, scatter: Any) -> Any:
        """What β gains: the values' own scatter, and their distance from the prior mean."""
        distance = centre - self.mu + offset
        return (scatter + self.kappa * n / (self.kappa + n) * distance**2) / 2

    def log_evidence(self, values: ArrayLike) -> float:
        """The log of the values' joint density, averaged over μ and σ².

        >>> round(NormalInverseGamma(0, 1, 2, 2).log_evidence([1, 2, 3]), 4)
        -6.127
        """
        x = inputs.measurements(values)
        if not len(x):
            return 0.0
        n, gain = len(x), self._gain(*_summarise(x))
        return float(
            stable.log_rising(self.alpha, n / 2)
            - self.alpha * np.log1p(gain / self.beta)
            - n / 2 * (np.log(self.beta + gain) + stable.LOG_2PI)
            - np.log1p(n / self.kappa) / 2
        )

    def marginal_mean(self) -> StudentT:
        """The distribution of μ, with σ² averaged out."""
        scale = (self.beta / (self.alpha * self.kappa)) ** 0.5
        return StudentT._unchecked(2 * self.alpha, self.mu, scale)

    def marginal_variance(self) -> InverseGamma:
        """The distribution of σ², with μ averaged out."""
        return InverseGamma._unchecked(self.alpha, self.beta)

    def predictive(self) -> StudentT:
        """The distribution of the next value.

        >>> NormalInverseGamma(10, 1, 2, 9).predictive()
        StudentT(df=4, loc=10, scale=3)
        """
        scale = (self.beta * (self.kappa + 1) / (self.alpha * self.kappa)) ** 0.5
        return StudentT._unchecked(2 * self.alpha, self.mu, scale)

    def mean(self) -> tuple[float, float]:
        """The means of μ and of σ²."""
        self._refuse(self.alpha <= 0.5, "has no mean for μ: that needs alpha above 0.5.")
        return self.marginal_mean().mean(), self.marginal_variance().mean()

    def var(self) -> tuple[float, float]:
        """The variances of μ and of σ²."""
        self._refuse(self.alpha <= 0.5, "has no variance for μ: that needs alpha above 0.5.")
        return self.marginal_mean().var(), self.marginal_variance().var()

    def std(self) -> tuple[float, float]:
        """The standard deviations of μ and of σ²."""
        of_mean, of_variance = self.var()
        return of_mean**0.5, of_variance**0.5

    def mode(self) -> tuple[float, float]:
        """The joint peak: mu, and β / (α + 3/2). On its own, σ² peaks at β / (α + 1)."""
        return self.marginal_mean().mode(), self.beta / (self.alpha + 1.5)

    def logpdf(self, mean: ArrayLike, variance: ArrayLike) -> Values:
        """The log of the joint density at μ = mean and σ² = variance."""
        m, v = np.asarray(inputs.numbers("mean", mean)), inputs.numbers("variance", variance)
        of_variance = self.marginal_variance().logpdf(v)
        with np.errstate(all="ignore"):
            squared_z = self.kappa * (m - self.mu) ** 2 / v
            of_mean = (np.log(self.kappa) - np.log(v) - stable.LOG_2PI - squared_z) / 2
            return plain(np.where(of_variance == -np.inf, -np.inf, of_variance + of_mean))

    def pdf(self, mean: ArrayLike, variance: ArrayLike) -> Values:
        """The joint density at μ = mean and σ² = variance."""
        return plain(np.exp(self.logpdf(mean, variance)))

    def _draw(self, rng: np.random.Generator, size: Size) -> Any:
        variance = self.marginal_variance()._draw(rng, size)
        mean = self.mu + np.sqrt(variance / self.kappa) * rng.standard_normal(size)
        return plain(mean), plain(variance)


def _summarise(x: Array) -> tuple[int, float, float, float]:
    """Give N, the average as a centre plus an offset, and the scatter Σ(x − x̄)²."""
    centre = stable.centre(x)
    offset = float(np.mean(x - centre))
    return len(x), centre, offset, float(np.sum((x - centre - offset) ** 2))
