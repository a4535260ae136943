"""The beta-binomial distribution: what a Beta predicts."""

from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from helpers.inference import inputs, stable
from helpers.inference.base import Size
from helpers.inference.inputs import Array
from helpers.inference.univariate import Discrete

# The cdf has no closed form, so it sums a table with a row for each possible count.
MAX_TABLE = 10**6


class BetaBinomial(Discrete):
    """Successes in N future trials: P(k) = C(N, k) B(α + k, β + N − k) / B(α, β).

    >>> from helpers import Beta
    >>> Beta(1, 1).predictive(trials=3).pmf([0, 1, 2, 3])
    array([0.25, 0.25, 0.25, 0.25])
    """

    trials: int
    alpha: float
    beta: float
    _symbols: ClassVar = {"trials": "N", "alpha": r"\alpha", "beta": r"\beta"}
    _keywords = ("trials", "alpha", "beta")

    def support(self) -> tuple[float, float]:
        """From none of the trials to all of them."""
        return 0.0, float(self.trials)

    def mean(self) -> float:
        """N α / (α + β)."""
        return self.trials * self.alpha / (self.alpha + self.beta)

    def var(self) -> float:
        """The binomial's variance, widened by (α + β + N) / (α + β + 1) for doubt about θ."""
        strength = self.alpha + self.beta
        binomial = self.trials * self.alpha * self.beta / strength**2
        return binomial * (strength + self.trials) / (strength + 1)

    def _logpmf(self, k: Any) -> Any:
        counts = stable.pair(k, self.trials - k)
        theta, log_ratio = stable.dirichlet_ratio(stable.pair(self.alpha, self.beta), counts)
        return stable.log_multinomial(counts, theta) + log_ratio

    @cached_property
    def _table(self) -> tuple[Array, Array]:
        """P(k or fewer) and P(more than k), each summed from its own end to keep its digits."""
        rule = f"at most {MAX_TABLE:,} for tail probabilities and quantiles"
        inputs.require(self.trials <= MAX_TABLE, "trials", self.trials, rule)
        pmf = np.exp(self._logpmf(np.arange(self.trials + 1.0)))
        at_most, at_least = np.cumsum(pmf), np.cumsum(pmf[::-1])[::-1]
        return at_most / at_most[-1], np.append(at_least[1:] / at_least[0], 0.0)

    def _cdf(self, x: Any) -> Any:
        return self._table[0][np.minimum(x, self.trials).astype(int)]

    def _sf(self, x: Any) -> Any:
        return self._table[1][np.minimum(x, self.trials).astype(int)]

    def _draw(self, rng: np.random.Generator, size: Size) -> Any:
        return rng.binomial(self.trials, rng.beta(self.alpha, self.beta, size))
