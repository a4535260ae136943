"""The Gamma distribution: belief about a Poisson rate r, learnt from counts."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from helpers.inference import inputs, stable, tails
from helpers.inference.base import MODERATE, Size, plain
from helpers.inference.inputs import Array
from helpers.inference.negative_binomial import NegativeBinomial
from helpers.inference.online import Path, running_total
from helpers.inference.univariate import Continuous


class Gamma(Continuous):
    """Gamma with shape a and rate b, and density b^a r^(a − 1) e^(−b r) / Γ(a).

    >>> posterior = Gamma(2, rate=1).update([3, 1, 4, 2])
    >>> posterior
    Gamma(12, rate=5)
    >>> posterior.mean(), posterior.mode()
    (2.4, 2.2)
    """

    shape: float
    rate: float
    _symbols: ClassVar = {"shape": r"\text{shape}", "rate": r"\text{rate}"}
    _keywords = ("rate",)
    _support = (0.0, np.inf)

    def __init__(self, shape: float, *, rate: float = 1.0) -> None:
        shape = inputs.pseudo_count("shape", shape)
        self._store(shape, inputs.positive("rate", inputs.number("rate", rate)))

    def update(self, counts: ArrayLike, exposure: ArrayLike = 1.0) -> "Gamma":
        """The posterior: the shape gains the counts, and the rate gains their exposures.

        `exposure` is that of each count: one number for all, or one for each.

        >>> Gamma(2, rate=1).update([3, 7], exposure=[1, 3])
        Gamma(12, rate=5)
        """
        k, t = _observations(counts, exposure)
        return Gamma(self.shape + float(k.sum()), rate=self.rate + float(t.sum()))

    def path(
        self, counts: ArrayLike, exposure: ArrayLike = 1.0, *, forgetting: float = 1.0
    ) -> "Path[Gamma]":
        """The posterior after each count.

        >>> list(Gamma(2, rate=1).path([4, 1], forgetting=0.5))
        [Gamma(6, rate=2), Gamma(5, rate=2.5)]
        """
        k, t = _observations(counts, exposure)
        shape = running_total(k, forgetting, start=self.shape)
        rate = running_total(t, forgetting, start=self.rate)
        Gamma(shape.max(initial=self.shape), rate=rate.max(initial=self.rate))  # within the limits?
        return Path(Gamma._unchecked(shape, rate))

    def log_evidence(self, counts: ArrayLike, exposure: ArrayLike = 1.0) -> float:
        """The log probability of these counts, averaged over r.

        >>> round(Gamma(1, rate=1).log_evidence([0]), 4)  # log ½
        -0.6931
        """
        k, t = _observations(counts, exposure)
        r, log_ratio = stable.gamma_ratio(self.shape, self.rate, k.sum(), t.sum())
        return min(float(stable.log_poisson(k, r * t).sum() + log_ratio), 0.0)

    def predictive(self, exposure: float = 1.0) -> NegativeBinomial:
        """The distribution of the count over a future exposure.

        >>> Gamma(12, rate=5).predictive(exposure=10).var()
        72.0
        """
        t = inputs.positive("exposure", inputs.number("exposure", exposure))
        rule = f"small enough to keep the predicted count within {inputs.MAX_COUNT:g}"
        inputs.require(max(self.shape, 1) * t / self.rate <= inputs.MAX_COUNT, "exposure", t, rule)
        return NegativeBinomial._unchecked(self.shape, self.rate, t)

    def mean(self) -> float:
        """a / b."""
        return self.shape / self.rate

    def var(self) -> float:
        """a / b²."""
        return self.shape / self.rate**2

    def mode(self) -> float:
        """(a − 1) / b if a exceeds 1; otherwise 0."""
        return plain(np.maximum(self.shape - 1, 0) / self.rate)

    def _logpdf(self, x: Any) -> Any:
        a, b = self.shape, self.rate
        direct = a * np.log(b) + special.xlogy(a - 1, x) - b * x - special.gammaln(a)
        if np.all(a < MODERATE):
            return direct
        careful = stable.log_gamma(a, b * x) - np.log(x)
        return np.where(np.isfinite(careful), careful, direct)

    def _cdf(self, x: Any) -> Any:
        return tails.gamma_cdf(self.shape, self.rate * x)

    def _sf(self, x: Any) -> Any:
        return tails.gamma_sf(self.shape, self.rate * x)

    def _ppf(self, q: Any) -> Any:
        return special.gammaincinv(self.shape, q) / self.rate

    def _isf(self, q: Any) -> Any:
        return special.gammainccinv(self.shape, q) / self.rate

    def _draw(self, rng: np.random.Generator, size: Size) -> Any:
        return rng.standard_gamma(self.shape, size) / self.rate


def _observations(counts: Any, exposure: Any) -> tuple[Array, Array]:
    k = inputs.sequence("counts", inputs.counts("counts", counts))
    t = inputs.positive("exposure", inputs.numbers("exposure", exposure))
    return k, inputs.one_each("exposure", t, len(k))
