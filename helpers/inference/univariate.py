"""Distributions over one number: the methods that follow from a family's few formulas.

A family supplies `_logpdf` or `_logpmf`, `_cdf` and so on. The public methods here check the
input and deal with points outside the support.
"""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from helpers.inference import inputs, search
from helpers.inference.base import Distribution, Values, plain


def _by_smaller_tail(below: Any, lower: Callable[[], Any], upper: Callable[[], Any]) -> Any:
    """Work from whichever tail is smaller, since only that one is known to full precision."""
    if np.ndim(below) == 0:
        return lower() if below <= 0.5 else upper()
    return np.where(below <= 0.5, lower(), upper())


class Univariate(Distribution):
    """A distribution over one number."""

    _support: ClassVar[tuple[float, float]] = (-np.inf, np.inf)

    def support(self) -> tuple[float, float]:
        """The least and the greatest possible value."""
        return self._support

    @abstractmethod
    def _cdf(self, x: Any) -> Any: ...

    @abstractmethod
    def _sf(self, x: Any) -> Any: ...

    @abstractmethod
    def _quantile(self, below: Any, above: Any) -> Any:
        """The least x with these probabilities on its two sides, neither of them 0."""

    def _overshoot(self, x: Any, below: Any, above: Any) -> Any:
        """How far x is past that quantile, as a fraction of the smaller tail."""
        return _by_smaller_tail(
            below, lambda: self._cdf(x) / below - 1, lambda: 1 - self._sf(x) / above
        )

    def _evaluate(self, formula: Callable[..., Any], x: Any, below: float, above: float) -> Values:
        x = np.asarray(inputs.numbers("x", x))
        low, high = self.support()
        under, over = (x < low) | (x == -np.inf), (x > high) | (x == np.inf)
        with np.errstate(all="ignore"):
            inside = formula(np.where(under | over, 0.0, x))
        return plain(np.where(under, below, np.where(over, above, inside)))

    def cdf(self, x: ArrayLike) -> Values:
        """The probability of x or less."""
        return self._evaluate(self._cdf, x, below=0.0, above=1.0)

    def sf(self, x: ArrayLike) -> Values:
        """The probability of more than x: 1 − cdf(x), but accurate far into the tail."""
        return self._evaluate(self._sf, x, below=1.0, above=0.0)

    def _split(self, below: Any, above: Any) -> Values:
        low, high = self.support()
        end = (below == 0) | (above == 0)
        with np.errstate(all="ignore"):
            inside = self._quantile(np.where(end, 0.5, below), np.where(end, 0.5, above))
        return plain(np.where(below == 0, low, np.where(above == 0, high, inside)))

    def ppf(self, q: ArrayLike) -> Values:
        """The quantile: the least x for which cdf(x) reaches q."""
        below = inputs.probabilities("q", q)
        return self._split(below, 1 - below)

    def isf(self, q: ArrayLike) -> Values:
        """The least x with no more than probability q above it."""
        above = inputs.probabilities("q", q)
        return self._split(1 - above, above)

    def median(self) -> Values:
        """The value with half the probability on each side."""
        return self.ppf(0.5)

    def interval(self, mass: ArrayLike = 0.95) -> tuple[Values, Values]:
        """The equal-tailed interval: it leaves out (1 − mass) / 2 at each end."""
        tail = (1 - inputs.proportions("mass", mass)) / 2
        return self.ppf(tail), self.isf(tail)


class Continuous(Univariate):
    """A distribution with a density."""

    @abstractmethod
    def _logpdf(self, x: Any) -> Any: ...

    @abstractmethod
    def _ppf(self, q: Any) -> Any: ...

    @abstractmethod
    def _isf(self, q: Any) -> Any: ...

    @abstractmethod
    def mode(self) -> Values:
        """Where the density is highest. Of a posterior, this is the MAP estimate."""

    def logpdf(self, x: ArrayLike) -> Values:
        """The log of the density."""
        return self._evaluate(self._logpdf, x, below=-np.inf, above=-np.inf)

    def pdf(self, x: ArrayLike) -> Values:
        """The density: a height, not a probability, so it can exceed 1."""
        with np.errstate(over="ignore"):
            return plain(np.exp(self.logpdf(x)))

    def _quantile(self, below: Any, above: Any) -> Any:
        # SciPy's inverses fail in places, such as α = 1000 with a huge β, and do not say so.
        # So check each answer against the cdf, and search for any that is off.
        tolerance = 1e-10
        x = _by_smaller_tail(below, lambda: self._ppf(below), lambda: self._isf(above))
        if (abs(self._overshoot(x, below, above)) < tolerance).all():
            return x
        low, high = self.support()
        finite = np.clip(x, -1e308, 1e308)
        rounding = 1e-15 * abs(finite) + 1e-307  # no float need hit the probability exactly
        left, right = (
            np.clip(np.minimum(x, finite - rounding), low, high),
            np.clip(np.maximum(x, finite + rounding), low, high),
        )
        off = ~(
            (self._overshoot(left, below, above) < tolerance)
            & (self._overshoot(right, below, above) > -tolerance)
        )
        if off.any():
            x, *rest = np.broadcast_arrays(x, below, above, *self._parameters().values())
            below, above, *parameters = (value[off] for value in rest)
            of, x = self._unchecked(*parameters), x.copy()
            x[off] = search.least_float(
                lambda guess: of._overshoot(guess, below, above) >= 0, low, high, len(below)
            )
        return x

    def hdi(self, mass: ArrayLike = 0.95) -> tuple[Values, Values]:
        """The highest-density interval: the shortest one that holds `mass`."""
        inside = inputs.proportions("mass", mass)

        def tails(log_odds: Any, inside: Any) -> tuple[Any, Any]:
            """Share out the rest between the two tails, so that either one can be tiny."""
            return (1 - inside) / (1 + np.exp(-log_odds)), (1 - inside) / (1 + np.exp(log_odds))

        def tilt(log_odds: Any, inside: Any, *parameters: Any) -> Any:
            of, (below, above) = self._unchecked(*parameters), tails(log_odds, inside)
            ends = of._quantile(below, above + inside), of._quantile(below + inside, above)
            at_low, at_high = of._logpdf(np.array(ends))
            return np.where(at_low == at_high, 0.0, np.arctan(at_low - at_high))  # never infinite

        # The interval is shortest when the density is level at its two ends. If it never
        # is, the density is highest at an edge of the support, and the interval starts there.
        with np.errstate(all="ignore"):
            log_odds = search.crossing(tilt, 40.0, inside, *self._parameters().values())
        below, above = tails(log_odds, inside)
        return self._split(below, above + inside), self._split(below + inside, above)


class Discrete(Univariate):
    """A distribution over the counts 0, 1, 2, ..."""

    _support = (0.0, np.inf)

    @abstractmethod
    def _logpmf(self, k: Any) -> Any: ...

    def logpmf(self, k: ArrayLike) -> Values:
        """The log of the probability of exactly k."""

        def formula(k: Any) -> Any:
            return np.where(k == np.floor(k), np.minimum(self._logpmf(k), 0.0), -np.inf)

        return self._evaluate(formula, k, below=-np.inf, above=-np.inf)

    def pmf(self, k: ArrayLike) -> Values:
        """The probability of exactly k."""
        return plain(np.exp(self.logpmf(k)))

    def _quantile(self, below: Any, above: Any) -> Any:
        def reached(k: Any) -> Any:
            # With a little slack, so that rounding cannot break an exact tie.
            return self._overshoot(k, below, above) > -1e-12

        high = np.full(np.shape(below), int(self.mean() + 3 * self.std()))
        while not np.all(enough := reached(high)):
            high = np.where(enough, high, 2 * high + 1)
        return search.least_integer(reached, np.full_like(high, -1), high).astype(float)
