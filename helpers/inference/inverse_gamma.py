"""The inverse-Gamma distribution: belief about a variance."""

from typing import Any, ClassVar

import numpy as np
from scipy import special

from helpers.inference import stable, tails
from helpers.inference.base import Size, plain
from helpers.inference.univariate import Continuous


class InverseGamma(Continuous):
    """The distribution of σ² when the precision 1 / σ² is Gamma with shape α and rate β.

    >>> from helpers import NormalInverseGamma
    >>> variance = NormalInverseGamma(0, 1, 3, 8).marginal_variance()
    >>> variance.mean(), variance.mode()
    (4.0, 2.0)
    """

    alpha: float
    beta: float
    _symbols: ClassVar = {"alpha": r"\alpha", "beta": r"\beta"}
    _support = (0.0, np.inf)

    def mean(self) -> float:
        """β / (α − 1) if α exceeds 1; otherwise infinite."""
        with np.errstate(divide="ignore"):
            return plain(self.beta / np.maximum(self.alpha - 1, 0))

    def var(self) -> float:
        """mean² / (α − 2) if α exceeds 2; otherwise infinite."""
        with np.errstate(divide="ignore"):
            return plain(self.mean() ** 2 / np.maximum(self.alpha - 2, 0))

    def mode(self) -> float:
        """β / (α + 1)."""
        return self.beta / (self.alpha + 1)

    def _logpdf(self, x: Any) -> Any:
        ratio = self.beta / x
        return np.where(np.isinf(ratio), -np.inf, stable.log_gamma(self.alpha, ratio) - np.log(x))

    def _cdf(self, x: Any) -> Any:
        return tails.gamma_sf(self.alpha, self.beta / np.abs(x))  # abs, for −0.0

    def _sf(self, x: Any) -> Any:
        return tails.gamma_cdf(self.alpha, self.beta / np.abs(x))

    def _ppf(self, q: Any) -> Any:
        return self.beta / special.gammainccinv(self.alpha, q)

    def _isf(self, q: Any) -> Any:
        return self.beta / special.gammaincinv(self.alpha, q)

    def _draw(self, rng: np.random.Generator, size: Size) -> Any:
        return np.divide(self.beta, rng.standard_gamma(self.alpha, size))
