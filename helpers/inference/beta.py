"""The Beta distribution: belief about a probability θ, learnt from successes and failures."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from helpers.inference import inputs, stable, tails
from helpers.inference.base import MODERATE, Size, Values, plain
from helpers.inference.beta_binomial import BetaBinomial
from helpers.inference.online import Path, running_total
from helpers.inference.univariate import Continuous


class Beta(Continuous):
    """Beta(α, β), with density θ^(α − 1) (1 − θ)^(β − 1) / B(α, β).

    >>> posterior = Beta(2, 38).update(successes=5, trials=50)
    >>> posterior
    Beta(7, 83)
    >>> round(posterior.mode(), 4), round(posterior.mean(), 4)
    (0.0682, 0.0778)
    """

    alpha: float
    beta: float
    _symbols: ClassVar = {"alpha": r"\alpha", "beta": r"\beta"}
    _support = (0.0, 1.0)

    def __init__(self, alpha: float, beta: float) -> None:
        self._store(inputs.pseudo_count("alpha", alpha), inputs.pseudo_count("beta", beta))

    @classmethod
    def from_mean(cls, mean: float, strength: float) -> "Beta":
        """The Beta with this mean, and α + β = strength.

        >>> Beta.from_mean(0.05, strength=40)
        Beta(2, 38)
        """
        mean = inputs.proportions("mean", inputs.number("mean", mean))
        strength = inputs.pseudo_count("strength", strength)
        return cls(mean * strength, (1 - mean) * strength)

    @classmethod
    def from_mode(cls, mode: float, strength: float) -> "Beta":
        """The Beta that peaks at `mode`, with α + β = strength.

        >>> Beta.from_mode(0.05, strength=40)
        Beta(2.9, 37.1)
        """
        mode = inputs.probabilities("mode", inputs.number("mode", mode))
        strength = inputs.pseudo_count("strength", strength)
        inputs.require(strength > 2, "strength", strength, "greater than 2 to give a peak")
        return cls(1 + mode * (strength - 2), 1 + (1 - mode) * (strength - 2))

    @classmethod
    def from_interval(cls, low: float, high: float, mass: float = 0.9) -> "Beta":
        """The Beta whose equal-tailed interval of this mass runs from `low` to `high`.

        >>> prior = Beta.from_interval(0.02, 0.10, mass=0.9)
        >>> round(prior.cdf(0.02), 6), round(prior.sf(0.10), 6)
        (0.05, 0.05)
        """
        from scipy.optimize import brentq

        low = inputs.probabilities("low", inputs.number("low", low))
        high = inputs.probabilities("high", inputs.number("high", high))
        each_tail = (1 - inputs.proportions("mass", inputs.number("mass", mass))) / 2
        span = f"{inputs.show(low)} to {inputs.show(high)}"
        if low >= high:
            raise ValueError(f"low must be less than high, but got {span}.")
        if low == 0 or high == 1:
            raise ValueError(
                f"Every Beta lies between 0 and 1, so {span} gives one bound at most, and one "
                "bound does not fix a prior. Add a low end above 0 and a high end below 1, or "
                "give a best guess and a strength to Beta.from_mean."
            )

        def fit_low(log_strength: float) -> tuple[float, float]:
            """At this strength, slide the mean until the lower tail is right."""

            def parameters(log_odds: float) -> tuple[float, float]:
                strength = np.exp(log_strength)
                return strength * special.expit(log_odds), strength * special.expit(-log_odds)

            return parameters(
                brentq(lambda t: tails.beta_cdf(*parameters(t), low) - each_tail, -60, 60)
            )

        try:  # then tighten until the upper tail is right too
            log_strength = brentq(lambda s: tails.beta_sf(*fit_low(s), high) - each_tail, -20, 28)
            return cls(*fit_low(log_strength))
        except ValueError:
            raise ValueError(
                f"No Beta within this library's limits has a mass of {mass} from {span}. "
                "Try a less extreme interval."
            ) from None

    @property
    def strength(self) -> float:
        """α + β: how many observations the distribution is worth."""
        return self.alpha + self.beta

    def update(
        self,
        outcomes: ArrayLike | None = None,
        *,
        successes: ArrayLike | None = None,
        trials: ArrayLike | None = None,
    ) -> "Beta":
        """The posterior, Beta(α + k, β + N − k), from 0/1 outcomes or from counts.

        >>> Beta(1, 1).update([1, 0, 0])
        Beta(2, 3)
        """
        k, failures = map(_total, _tally(outcomes, successes, trials))
        return Beta(self.alpha + k, self.beta + failures)

    def path(
        self,
        outcomes: ArrayLike | None = None,
        forgetting: float = 1.0,
        *,
        successes: ArrayLike | None = None,
        trials: ArrayLike | None = None,
    ) -> "Path[Beta]":
        """The posterior after each outcome, or after each batch of counts.

        >>> list(Beta(2, 38).path(successes=[2, 3], trials=[20, 30]))
        [Beta(4, 56), Beta(7, 83)]
        """
        k, failures = np.atleast_1d(*_tally(outcomes, successes, trials))
        alpha = running_total(k, forgetting, start=self.alpha)
        beta = running_total(failures, forgetting, start=self.beta)
        Beta(alpha.max(initial=self.alpha), beta.max(initial=self.beta))  # within the limits?
        return Path(Beta._unchecked(alpha, beta))

    def log_evidence(
        self,
        outcomes: ArrayLike | None = None,
        *,
        successes: ArrayLike | None = None,
        trials: ArrayLike | None = None,
    ) -> float:
        """The log of B(α + k, β + N − k) / B(α, β), times C(N, k) if the data are counts.

        >>> round(Beta(2, 38).log_evidence(successes=5, trials=50), 4)
        -2.7318
        """
        k, failures = _tally(outcomes, successes, trials)
        totals = stable.pair(_total(k), _total(failures))
        theta, log_ratio = stable.dirichlet_ratio(stable.pair(self.alpha, self.beta), totals)
        if outcomes is None:
            log_likelihood = stable.log_multinomial(stable.pair(k, failures), theta).sum()
        else:
            log_likelihood = totals @ np.log(theta)
        return min(float(log_likelihood + log_ratio), 0.0)

    def predictive(self, trials: int = 1) -> BetaBinomial:
        """The distribution of the number of successes in future trials.

        >>> round(Beta(7, 83).predictive(trials=100).sf(14), 4)
        0.0566
        """
        return BetaBinomial._unchecked(inputs.count("trials", trials), self.alpha, self.beta)

    def mean(self) -> float:
        """α / (α + β)."""
        total: Any = self.strength
        if isinstance(total, float):
            return self.alpha / total
        return plain(np.divide(self.alpha, total, out=total))  # spares a long path one more array

    def var(self) -> float:
        """αβ / ((α + β)² (α + β + 1))."""
        return self.alpha * self.beta / (self.strength**2 * (self.strength + 1))

    def mode(self) -> float:
        """(α − 1) / (α + β − 2) if both exceed 1; otherwise the edge where the density peaks.

        >>> Beta(0.5, 59.5).mode()
        0.0
        """
        self._require_one_peak("mode")
        a, b = self.alpha - 1, self.beta - 1
        inside = (a > 0) & (b > 0)
        return plain(np.where(inside, a / np.where(inside, a + b, 1), a > b))

    def hdi(self, mass: ArrayLike = 0.95) -> tuple[Values, Values]:
        """The highest-density interval: the shortest one that holds `mass`.

        >>> [round(end, 4) for end in Beta(0.5, 59.5).hdi(0.95)]
        [0.0, 0.0319]
        """
        self._require_one_peak("highest-density interval")
        return super().hdi(mass)

    def _require_one_peak(self, wanted: str) -> None:
        flat, u_shaped = (self.alpha == 1) & (self.beta == 1), (self.alpha < 1) & (self.beta < 1)
        self._refuse(flat, f"has no single {wanted}: it is flat, so every θ is as good as another.")
        self._refuse(u_shaped, f"has no single {wanted}: it is U-shaped, with peaks at 0 and 1.")

    def _logpdf(self, x: Any) -> Any:
        a, b = self.alpha, self.beta
        direct = special.xlogy(a - 1, x) + special.xlog1py(b - 1, -x) - special.betaln(a, b)
        if np.all(a + b < MODERATE):
            return direct
        careful = stable.log_dirichlet(stable.pair(a, b), stable.pair(x, 1 - x))
        return np.where((x > 1e-290) & (x < 1), careful - np.log(x * (1 - x)), direct)

    def _cdf(self, x: Any) -> Any:
        return tails.beta_cdf(self.alpha, self.beta, x)

    def _sf(self, x: Any) -> Any:
        return tails.beta_sf(self.alpha, self.beta, x)

    def _ppf(self, q: Any) -> Any:
        return special.betaincinv(self.alpha, self.beta, q)

    def _isf(self, q: Any) -> Any:
        return special.betainccinv(self.alpha, self.beta, q)

    def _draw(self, rng: np.random.Generator, size: Size) -> Any:
        return rng.beta(self.alpha, self.beta, size)


def _tally(outcomes: Any, successes: Any, trials: Any) -> tuple[Any, Any]:
    """Give the successes and the failures of each observation, from either form of data."""
    if outcomes is not None and successes is None and trials is None:
        ones = inputs.outcomes(outcomes)
        return ones, ~ones
    if outcomes is not None or successes is None or trials is None:
        raise ValueError("Give either a list of 0/1 outcomes, or both successes=... and trials=...")
    k, n = inputs.counts("successes", successes), inputs.counts("trials", trials)
    if isinstance(k, float) and isinstance(n, float):
        rule = f"no more than the {n:.0f} trials"
    else:
        k = inputs.sequence("successes", k)
        n, rule = inputs.one_each("trials", n, len(k)), "no more than trials"
    inputs.require(k <= n, "successes", k, rule)
    return k, n - k


def _total(counts: Any) -> float:
    return counts if isinstance(counts, float) else float(counts.sum())
