"""Online updating: the posterior after each observation, computed all at once."""

from collections.abc import Iterator
from typing import Any, Generic, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike

from helpers.inference import inputs
from helpers.inference.base import Distribution
from helpers.inference.inputs import Array

Family = TypeVar("Family", bound=Distribution)


def running_total(statistic: Any, forgetting: float, start: Any = 0.0) -> Array:
    """Total the observations so far, each weighted by λ^age, on top of a start that never fades.

    >>> running_total([1, 1, 0], forgetting=0.5)
    array([1.  , 1.5 , 0.75])
    """
    factor = inputs.number("forgetting", forgetting)
    rule = "greater than 0 and at most 1 (1 forgets nothing)"
    inputs.require(0 < factor <= 1, "forgetting", factor, rule)
    statistic = np.asarray(statistic)
    if factor == 1 and statistic.dtype == bool:  # integers add several times as fast as floats
        totals = statistic.astype(np.int32)
        return start + np.cumsum(totals, axis=0, out=totals)
    if factor == 1 or not statistic.size:
        return start + np.cumsum(statistic, axis=0, dtype=float)
    from scipy.signal import lfilter  # slow to import, and only forgetting needs it

    # The filter's recursion is total ← λ · total + statistic.
    return start + lfilter([1.0], [1.0, -factor], statistic.astype(float, copy=False), axis=0)


class Path(Generic[Family]):
    """The posterior after each observation in turn, as made by a prior's `path` method.

    It has the parameters and summaries of its family, as arrays with one entry for each
    observation. Given an array of points, a method returns one row for each observation.

    >>> from helpers import Beta
    >>> path = Beta(1, 1).path([1, 0, 0])
    >>> path.mean().round(2)
    array([0.67, 0.5 , 0.4 ])
    >>> path.beta
    array([1., 2., 3.])
    >>> path[-1]
    Beta(2, 3)
    """

    def __init__(self, entries: Family) -> None:
        self._entries: Any = entries  # one distribution whose parameters are arrays

    def __len__(self) -> int:
        return len(next(iter(self._entries._parameters().values())))

    @overload
    def __getitem__(self, index: int) -> Family: ...
    @overload
    def __getitem__(self, index: slice) -> "Path[Family]": ...
    def __getitem__(self, index: Any) -> Any:
        chosen = self._entries._select(index)
        return Path(chosen) if isinstance(index, slice) or np.ndim(index) else chosen

    def __iter__(self) -> Iterator[Family]:
        return (self[index] for index in range(len(self)))

    def __getattr__(self, name: str) -> Array:
        if not name.startswith("_") and name in (*self._entries._symbols, "strength"):
            return getattr(self._entries, name)
        raise AttributeError(f"A path has no {name!r}. For one of its entries, use path[i].")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Path):
            return NotImplemented
        mine, theirs = self._entries._parameters(), other._entries._parameters()
        same_family = type(self._entries) is type(other._entries)
        return same_family and all(np.array_equal(mine[name], theirs[name]) for name in mine)

    def __repr__(self) -> str:
        return f"<Path of length {len(self)}{f', ending at {self[-1]!r}' if len(self) else ''}>"

    def _at(self, method: str, *points: Any) -> Any:
        """Call a method with room in the parameters for the axes of the points."""
        axes = max(np.ndim(inputs.numbers("x", point)) for point in points)
        axes -= max(value.ndim for value in self._entries._parameters().values()) - 1
        return getattr(self._entries._select((slice(None), *[None] * axes)), method)(*points)

    def mean(self) -> Any:
        """Each entry's mean."""
        return self._entries.mean()

    def mode(self) -> Any:
        """Each entry's mode. If one has no single mode, the error says which."""
        return self._entries.mode()

    def median(self) -> Array:
        """Each entry's median."""
        return self._entries.median()

    def var(self) -> Any:
        """Each entry's variance."""
        return self._entries.var()

    def std(self) -> Any:
        """Each entry's standard deviation."""
        return self._entries.std()

    def interval(self, mass: ArrayLike = 0.95) -> tuple[Array, Array]:
        """The low ends and the high ends of the equal-tailed intervals."""
        return self._at("interval", mass)

    def hdi(self, mass: ArrayLike = 0.95) -> tuple[Array, Array]:
        """The low ends and the high ends of the highest-density intervals."""
        return self._at("hdi", mass)

    def pdf(self, *point: ArrayLike) -> Array:
        """Each entry's density."""
        return self._at("pdf", *point)

    def logpdf(self, *point: ArrayLike) -> Array:
        """Each entry's log density."""
        return self._at("logpdf", *point)

    def cdf(self, x: ArrayLike) -> Array:
        """Each entry's probability of x or less."""
        return self._at("cdf", x)

    def sf(self, x: ArrayLike) -> Array:
        """Each entry's probability of more than x."""
        return self._at("sf", x)

    def ppf(self, q: ArrayLike) -> Array:
        """Each entry's quantile."""
        return self._at("ppf", q)

    def isf(self, q: ArrayLike) -> Array:
        """Each entry's quantile, counted from the top."""
        return self._at("isf", q)

    def marginal(self, category: int) -> "Path[Any]":
        """Of a Dirichlet path: the path of one category's probability."""
        return Path(self._entries.marginal(category))

    def marginal_mean(self) -> "Path[Any]":
        """Of a Normal-inverse-Gamma path: the path of μ."""
        return Path(self._entries.marginal_mean())

    def marginal_variance(self) -> "Path[Any]":
        """Of a Normal-inverse-Gamma path: the path of σ²."""
        return Path(self._entries.marginal_variance())
