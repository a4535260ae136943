"""The negative binomial distribution: what a Gamma predicts."""

from typing import Any, ClassVar

import numpy as np

from helpers.inference import stable, tails
from helpers.inference.base import Size
from helpers.inference.univariate import Discrete


class NegativeBinomial(Discrete):
    """The count over an exposure t: P(k) = Γ(a + k) / (Γ(a) k!) p^a (1 − p)^k, p = b / (b + t).

    >>> from helpers import Gamma
    >>> Gamma(1, rate=1).predictive().pmf([0, 1, 2])
    array([0.5  , 0.25 , 0.125])
    """

    shape: float
    rate: float
    exposure: float
    _symbols: ClassVar = {name: rf"\text{{{name}}}" for name in ("shape", "rate", "exposure")}
    _keywords = ("shape", "rate", "exposure")

    def mean(self) -> float:
        """t a / b."""
        return self.exposure * self.shape / self.rate

    def var(self) -> float:
        """The Poisson's variance, widened by 1 + t / b for doubt about the rate."""
        return self.mean() * (1 + self.exposure / self.rate)

    def _logpmf(self, k: Any) -> Any:
        r, log_ratio = stable.gamma_ratio(self.shape, self.rate, k, self.exposure)
        return stable.log_poisson(k, r * self.exposure) + log_ratio

    # Both tails are incomplete Beta functions. Pass whichever of p and 1 − p is the smaller,
    # since the other has lost digits to rounding.

    def _cdf(self, x: Any) -> Any:
        a, b, t, k = self.shape, self.rate, self.exposure, np.floor(x)
        if b < t:
            return tails.beta_cdf(a, k + 1, b / (b + t))
        return tails.beta_sf(k + 1, a, t / (b + t))

    def _sf(self, x: Any) -> Any:
        a, b, t, k = self.shape, self.rate, self.exposure, np.floor(x)
        if b < t:
            return tails.beta_sf(a, k + 1, b / (b + t))
        return tails.beta_cdf(k + 1, a, t / (b + t))

    def _draw(self, rng: np.random.Generator, size: Size) -> Any:
        return rng.poisson(rng.standard_gamma(self.shape, size) / self.rate * self.exposure)
