"""The Normal distribution: belief about a mean μ, learnt from values with known noise."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from helpers.inference import inputs, stable
from helpers.inference.base import Size, Values, plain
from helpers.inference.inputs import Array
from helpers.inference.online import Path, running_total
from helpers.inference.univariate import Continuous


class Normal(Continuous):
    """Normal with mean `mu` and standard deviation `sigma`.

    >>> posterior = Normal(0, sigma=3).update([1, 2, 3, 4], noise_sd=2)
    >>> posterior
    Normal(2.25, sigma=0.948683)
    >>> round(posterior.predictive(noise_sd=2).var(), 6)
    4.9
    """

    mu: float
    sigma: float
    _symbols: ClassVar = {"mu": r"\mu", "sigma": r"\sigma"}
    _keywords = ("sigma",)

    def __init__(self, mu: float, *, sigma: float = 1.0) -> None:
        mu = inputs.bounded("mu", inputs.number("mu", mu))
        self._store(mu, inputs.positive("sigma", inputs.number("sigma", sigma)))

    def update(self, values: ArrayLike, *, noise_sd: ArrayLike) -> "Normal":
        """The posterior: precisions add, and the mean is a precision-weighted average.

        `noise_sd` is the known sd of each value about μ: one number for all, or one for each.
        """
        x, precisions = _observations(values, noise_sd)
        if not len(x):
            return self
        centre, precision = stable.centre(x), precisions.sum()
        mu, sigma = self._combine(centre + precisions @ (x - centre) / precision, precision)
        return Normal._unchecked(float(mu), float(sigma))

    def path(
        self, values: ArrayLike, *, noise_sd: ArrayLike, forgetting: float = 1.0
    ) -> "Path[Normal]":
        """The posterior after each value.

        >>> Normal(0, sigma=1).path([2, 4], noise_sd=1).mean()
        array([1., 2.])
        """
        x, precisions = _observations(values, noise_sd)
        centre, precision = stable.centre(x), running_total(precisions, forgetting)
        average = centre + running_total(precisions * (x - centre), forgetting) / precision
        return Path(Normal._unchecked(*self._combine(average, precision)))

    def _combine(self, average: Any, data_precision: Any) -> tuple[Any, Any]:
        prior_precision = self.sigma**-2
        precision = prior_precision + data_precision
        mu = stable.blend(self.mu, prior_precision, average, data_precision)
        return mu, precision**-0.5

    def log_evidence(self, values: ArrayLike, *, noise_sd: ArrayLike) -> float:
        """The log of the values' joint density, averaged over μ.

        >>> round(Normal(0, sigma=3).log_evidence([1, 2, 3, 4], noise_sd=2), 4)
        -8.5371
        """
        x, precisions = _observations(values, noise_sd)
        if not len(x):
            return 0.0
        centre, precision = stable.centre(x), precisions.sum()
        offset = precisions @ (x - centre) / precision
        scatter = precisions @ (x - centre - offset) ** 2
        surprise = (centre - self.mu + offset) ** 2 / (self.sigma**2 + 1 / precision)
        narrowing = np.log1p(precision * self.sigma**2)
        constant = np.sum(stable.LOG_2PI - np.log(precisions))
        return float(-(constant + narrowing + scatter + surprise) / 2)

    def predictive(self, *, noise_sd: float) -> "Normal":
        """The distribution of the next value: doubt about μ and noise add as variances."""
        noise_sd = inputs.positive("noise_sd", inputs.number("noise_sd", noise_sd))
        return Normal._unchecked(self.mu, float(np.hypot(self.sigma, noise_sd)))

    def mean(self) -> float:
        """The centre, `mu`."""
        return plain(np.copy(self.mu))

    def mode(self) -> float:
        """The same as the mean."""
        return self.mean()

    def var(self) -> float:
        """The square of `sigma`."""
        return self.sigma**2

    def hdi(self, mass: ArrayLike = 0.95) -> tuple[Values, Values]:
        """The highest-density interval, which by symmetry is the equal-tailed one."""
        return self.interval(mass)

    def _logpdf(self, x: Any) -> Any:
        z = (x - self.mu) / self.sigma
        return -(z**2 + stable.LOG_2PI) / 2 - np.log(self.sigma)

    def _cdf(self, x: Any) -> Any:
        return special.ndtr((x - self.mu) / self.sigma)

    def _sf(self, x: Any) -> Any:
        return special.ndtr((self.mu - x) / self.sigma)

    def _ppf(self, q: Any) -> Any:
        return self.mu + self.sigma * special.ndtri(q)

    def _isf(self, q: Any) -> Any:
        return self.mu - self.sigma * special.ndtri(q)

    def _draw(self, rng: np.random.Generator, size: Size) -> Any:
        return rng.normal(self.mu, self.sigma, size)


def _observations(values: Any, noise_sd: Any) -> tuple[Array, Array]:
    """Give the values, and the precision of each."""
    x = inputs.measurements(values)
    sd = inputs.positive("noise_sd", inputs.numbers("noise_sd", noise_sd))
    return x, inputs.one_each("noise_sd", sd**-2, len(x))
