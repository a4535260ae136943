"""What every distribution shares: equality, display, and methods that follow from a few others.

A family supplies its formulas, as `_logpdf`, `_cdf` and so on. The public methods here check the
input and deal with points outside the support. The formulas also work on arrays of parameters,
which is how a path summarises all its entries at once.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from helpers.inference import inputs

Values: TypeAlias = Any  # a float for a number, an array for an array
Size: TypeAlias = int | tuple[int, ...] | None
Seed: TypeAlias = int | np.random.Generator | None

# Up to this size of parameter, a log density as the lectures write it keeps ten digits.
MODERATE = 1e4


def plain(values: Any) -> Values:
    """Give a lone number as a Python float, and an array as it is."""
    return values if isinstance(values, np.ndarray) and values.ndim else float(values)


def _text(value: Any) -> str:
    if np.ndim(value):
        shown = value if len(value) <= 12 else [*value[:3], None, *value[-3:]]
        return f"[{', '.join('...' if item is None else _text(item) for item in shown)}]"
    return f"{value:.0f}" if 1e5 <= abs(value) < 1e13 else f"{value + 0.0:.6g}"


def _latex(value: Any) -> str:
    terms = _text(value).strip("[]").replace("...", r"\ldots").split(", ")
    parts = (term.partition("e") for term in terms)
    body = r",\ ".join(rf"{m} \times 10^{{{int(power)}}}" if e else m for m, e, power in parts)
    return f"({body})" if np.ndim(value) else body


class Distribution(ABC):
    """An immutable value, known by its family and its parameters."""

    _symbols: ClassVar[dict[str, str]]  # each parameter's attribute, and its LaTeX
    _keywords: ClassVar[tuple[str, ...]] = ()  # those that the repr names

    @classmethod
    def _unchecked(cls, *parameters: Any) -> Self:
        """Build from parameters known to be valid: numbers, or for a path, arrays."""
        self = object.__new__(cls)
        self._store(*parameters)
        return self

    def _store(self, *parameters: Any) -> None:
        for name, value in zip(self._symbols, parameters, strict=True):
            if isinstance(value, np.ndarray):
                value.flags.writeable = False
            self.__dict__[name] = value

    def _parameters(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._symbols}

    def _select(self, index: Any) -> Self:
        """Pick entries out of arrays of parameters."""
        return self._unchecked(*(plain(value[index]) for value in self._parameters().values()))

    def _refuse(self, bad: Any, reason: str) -> None:
        """Raise if `bad` holds for this distribution, or for any entry of a path."""
        if np.ndim(bad) == 0 and bad:
            raise ValueError(f"{self!r} {reason}")
        if np.any(bad):
            index = tuple(np.argwhere(bad)[0])
            raise ValueError(f"Entry {index[0]} of the path, {self._select(index)!r}, {reason}")

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"A distribution never changes: make a new one to set {name}.")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"A distribution never changes: {name} cannot be deleted.")

    def _key(self) -> tuple[Any, ...]:
        return type(self), *np.hstack(list(self._parameters().values())).tolist()

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Distribution) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[Any, ...]:
        # Through _store, so that a copy's arrays are read-only too.
        return self._unchecked, tuple(self._parameters().values())

    def __repr__(self) -> str:
        arguments = (
            f"{name}={_text(value)}" if name in self._keywords else _text(value)
            for name, value in self._parameters().items()
        )
        return f"{type(self).__name__}({', '.join(arguments)})"

    def _repr_latex_(self) -> str:
        arguments = r",\ ".join(
            f"{self._symbols[name]} = {_latex(value)}" for name, value in self._parameters().items()
        )
        return rf"$\mathrm{{{type(self).__name__}}}({arguments})$"

    @abstractmethod
    def mean(self) -> Values:
        """The expected value."""

    @abstractmethod
    def var(self) -> Values:
        """The variance."""

    def std(self) -> Values:
        """The standard deviation."""
        return plain(np.sqrt(self.var()))

    @abstractmethod
    def _draw(self, rng: np.random.Generator, size: Size) -> Any: ...

    def rvs(self, size: Size = None, random_state: Seed = None) -> Values:
        """Draw at random: once, or an array of shape `size`. Pass a seed or a Generator."""
        shape = inputs.draws(size, width=np.size(getattr(self, "alpha", 1)))
        with np.errstate(all="ignore"):
            sample = self._draw(np.random.default_rng(random_state), shape)
        overflowed = not np.isfinite(sample).all()
        self._refuse(overflowed, "is so wide that some draws are too large for a float.")
        return sample.item() if isinstance(sample, np.generic) else sample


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
    def _ppf(self, q: Any) -> Any: ...

    def _isf(self, q: Any) -> Any:
        return self._ppf(1 - q)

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

    def _quantile(self, formula: Callable[..., Any], q: Any, ends: tuple[float, float]) -> Values:
        q = np.asarray(inputs.probabilities("q", q))
        with np.errstate(all="ignore"):
            inside = formula(np.where((q == 0) | (q == 1), 0.5, q))
        x = np.where(q == 0, ends[0], np.where(q == 1, ends[1], inside))
        inputs.require(x == x, "q", q, "less far into the tail for its quantile to be computed")
        return plain(x)

    def ppf(self, q: ArrayLike) -> Values:
        """The quantile: the least x for which cdf(x) reaches q."""
        return self._quantile(self._ppf, q, self.support())

    def isf(self, q: ArrayLike) -> Values:
        """The least x with no more than probability q above it."""
        return self._quantile(self._isf, q, self.support()[::-1])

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
    def mode(self) -> Values:
        """Where the density is highest. Of a posterior, this is the MAP estimate."""

    def logpdf(self, x: ArrayLike) -> Values:
        """The log of the density."""
        return self._evaluate(self._logpdf, x, below=-np.inf, above=-np.inf)

    def pdf(self, x: ArrayLike) -> Values:
        """The density: a height, not a probability, so it can exceed 1."""
        with np.errstate(over="ignore"):
            return plain(np.exp(self.logpdf(x)))

    def hdi(self, mass: ArrayLike = 0.95) -> tuple[Values, Values]:
        """The highest-density interval: the shortest one that holds `mass`."""
        outside = 1 - inputs.proportions("mass", mass)

        def ends(split: Any, outside: Any, of: Continuous) -> tuple[Any, Any]:
            # `split` is the log-odds of the two tails, so that either one can be tiny.
            return of._ppf(outside / (1 + np.exp(-split))), of._isf(outside / (1 + np.exp(split)))

        def tilt(split: Any, outside: Any, *parameters: Any) -> Any:
            of = self._unchecked(*parameters)
            low, high = ends(split, outside, of)
            return np.arctan(of._logpdf(low) - of._logpdf(high))  # finite even at an edge

        # The interval is shortest when the density is level at its two ends. If it never
        # is, the density is highest at an edge of the support, and the interval starts there.
        with np.errstate(all="ignore"):
            split = _crossing(tilt, 50.0, outside, *self._parameters().values())
        below, above = outside / (1 + np.exp(-split)), outside / (1 + np.exp(split))
        return self.ppf(below), self.isf(above)


def _crossing(rising: Callable[..., Any], reach: float, *args: Any) -> Any:
    """Find where a function rises through 0 within ±reach, or give ±inf if it does not."""
    from scipy import optimize
    from scipy.optimize import elementwise

    before, after = rising(-reach, *args) >= 0, rising(reach, *args) <= 0
    if np.ndim(before):
        root = elementwise.find_root(
            rising, (-reach, reach), args=args, tolerances={"xatol": 1e-12}
        ).x
    else:  # many times as fast, for the one root that a slider needs
        root = 0.0 if before or after else optimize.brentq(rising, -reach, reach, args, maxiter=500)
    return np.where(before, -np.inf, np.where(after, np.inf, root))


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

    def _ppf(self, q: Any) -> Any:
        return self._least_count(q, 1 - q)

    def _isf(self, q: Any) -> Any:
        return self._least_count(1 - q, q)

    def _least_count(self, below: Any, above: Any) -> Any:
        """Bisect for the least k with cdf(k) ≥ below, which is to say sf(k) ≤ above."""
        slack = 1e-12  # so that rounding cannot break an exact tie

        def reached(k: Any) -> Any:
            # Judge by the smaller tail, which is the one known to full precision.
            by_cdf = self._cdf(k) >= below * (1 - slack) if np.any(below <= 0.5) else False
            by_sf = self._sf(k) <= above * (1 + slack) if np.any(below > 0.5) else False
            return np.where(below <= 0.5, by_cdf, by_sf)

        top = self.support()[1]
        low = np.full(np.shape(below), -1.0)
        high = np.full(np.shape(below), min(np.ceil(self.mean() + 3 * self.std()), top))
        while not np.all(enough := reached(high)):
            high = np.where(enough, high, np.minimum(2 * high + 1, top))
        while np.any((low < (middle := np.floor((low + high) / 2))) & (middle < high)):
            enough = (middle > low) & reached(np.maximum(middle, 0))
            low, high = np.where(enough, low, middle), np.where(enough, middle, high)
        return high
