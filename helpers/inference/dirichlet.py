"""The Dirichlet distribution: belief about the probabilities of several categories."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from helpers.inference import inputs, stable
from helpers.inference.base import MODERATE, Distribution, Size, Values, plain
from helpers.inference.beta import Beta
from helpers.inference.beta_binomial import BetaBinomial
from helpers.inference.inputs import Array
from helpers.inference.online import Path, running_total


class Dirichlet(Distribution):
    """Dirichlet(α), with density ∏ θᵢ^(αᵢ − 1) / B(α) over probabilities θ that sum to 1.

    >>> posterior = Dirichlet([1, 1, 1]).update([4, 0, 3])
    >>> posterior
    Dirichlet([5, 1, 4])
    >>> posterior.mean()  # also the probability of each category on the next draw
    array([0.5, 0.1, 0.4])
    """

    alpha: Array
    _symbols: ClassVar = {"alpha": r"\alpha"}

    def __init__(self, alpha: ArrayLike) -> None:
        values = inputs.sequence("alpha", inputs.numbers("alpha", alpha))
        if len(values) < 2:
            raise ValueError(f"alpha must list two categories or more, but got {values.tolist()}.")
        self._store(inputs.positive("alpha", values, inputs.MAX_COUNT).copy())

    @property
    def strength(self) -> float:
        """Σα: how many observations the distribution is worth."""
        return plain(self.alpha.sum(axis=-1))

    def update(
        self, counts: ArrayLike | None = None, *, categories: ArrayLike | None = None
    ) -> "Dirichlet":
        """The posterior, Dirichlet(α + counts).

        Give a count for each category, or rows of such counts, or the category of each draw,
        numbered from 0.

        >>> Dirichlet([1, 1, 1]).update(categories=[2, 0, 2])
        Dirichlet([2, 1, 3])
        """
        return Dirichlet(self.alpha + self._tally(counts, categories).sum(axis=0))

    def path(
        self,
        counts: ArrayLike | None = None,
        forgetting: float = 1.0,
        *,
        categories: ArrayLike | None = None,
    ) -> "Path[Dirichlet]":
        """The posterior after each row of counts, or after each draw.

        >>> list(Dirichlet([1, 1, 1]).path(categories=[2, 0]))
        [Dirichlet([1, 1, 2]), Dirichlet([2, 1, 2])]
        """
        rows: Any = self._tally(counts, categories, separately=True)
        alpha = running_total(rows, forgetting, start=self.alpha)
        inputs.pseudo_count("alpha", alpha.max(initial=1))  # within the limits?
        return Path(Dirichlet._unchecked(alpha))

    def log_evidence(
        self, counts: ArrayLike | None = None, *, categories: ArrayLike | None = None
    ) -> float:
        """The log of B(α + counts) / B(α), times N! / ∏ kᵢ! if the data are counts.

        >>> round(Dirichlet([1, 1, 1]).log_evidence([1, 0, 1]), 4)  # log 1/6
        -1.7918
        """
        rows = self._tally(counts, categories)
        theta, log_ratio = stable.dirichlet_ratio(self.alpha, rows.sum(axis=0))
        if categories is None:
            log_likelihood = stable.log_multinomial(rows, theta).sum()
        else:
            log_likelihood = rows.sum(axis=0) @ np.log(theta)
        return min(float(log_likelihood + log_ratio), 0.0)

    def _tally(self, counts: Any, categories: Any, separately: bool = False) -> Any:
        """Give rows of counts from either form of data; `separately`, one for each observation."""
        width = len(self.alpha)
        if (counts is None) == (categories is None):
            raise ValueError("Give either a count for each category, or categories=[...].")
        if counts is None:
            labels = inputs.sequence("categories", inputs.counts("categories", categories))
            inputs.require(labels < width, "categories", labels, f"from 0 to {width - 1}")
            if not separately:
                return np.bincount(labels.astype(int), minlength=width)[None].astype(float)
            most = inputs.MAX_LENGTH // width
            inputs.require(len(labels) <= most, "the path's length", len(labels), f"at most {most}")
            return labels[:, None] == np.arange(width)
        rows = np.asarray(inputs.counts("counts", counts))
        if rows.shape == (0,):
            return np.zeros((0, width))
        if rows.shape[-1:] != (width,) or rows.ndim not in ((2,) if separately else (1, 2)):
            wanted = "rows, each with one count" if separately else "one count"
            raise ValueError(
                f"counts must hold {wanted} for each of the {width} categories, but got shape "
                f"{rows.shape}. To list the category of each draw, write categories=[...]."
            )
        return np.atleast_2d(rows)

    def marginal(self, category: int) -> Beta:
        """The distribution of one category's probability: Beta(αᵢ, the sum of the rest).

        >>> Dirichlet([5, 1, 4]).marginal(0)
        Beta(5, 5)
        """
        i, width = inputs.count("category", category), self.alpha.shape[-1]
        inputs.require(i < width, "category", i, f"from 0 to {width - 1}")
        return Beta._unchecked(plain(self.alpha[..., i]), plain(_rest(self.alpha)[..., i]))

    def predictive(self, trials: int = 1) -> "DirichletMultinomial":
        """The distribution of the counts in future draws."""
        return DirichletMultinomial._unchecked(inputs.count("trials", trials), self.alpha)

    def mean(self) -> Array:
        """αᵢ / Σα for each category."""
        return self.alpha / self.alpha.sum(axis=-1, keepdims=True)

    def var(self) -> Array:
        """The variance of each category's probability."""
        total = self.alpha.sum(axis=-1, keepdims=True)
        return self.alpha * _rest(self.alpha) / (total**2 * (total + 1))

    def mode(self) -> Array:
        """(αᵢ − 1) / Σ(α − 1), if no α is below 1 and some α is above it."""
        if self.alpha.shape[-1] == 2:  # a Beta, for which an edge is a single point
            return stable.pair(self.marginal(0).mode(), self.marginal(1).mode())
        flat, unbounded = (self.alpha == 1).all(axis=-1), (self.alpha < 1).any(axis=-1)
        self._refuse(flat, "has no single mode: it is flat, so every θ is as good as another.")
        reason = "has no single mode: an alpha below 1 makes the density infinite on a whole edge."
        self._refuse(unbounded, reason)
        return (self.alpha - 1) / (self.alpha - 1).sum(axis=-1, keepdims=True)

    def logpdf(self, theta: ArrayLike) -> Values:
        """The log density at θ, or at each row of an array of them."""
        x, alpha = _points("theta", theta, self.alpha.shape[-1]), self.alpha
        with np.errstate(all="ignore"):
            total = x.sum(axis=-1)
            inputs.require(abs(total - 1) < 1e-6, "the sum of theta", total, "1")
            x = np.where(abs(x) < 1e-15, np.maximum(x, 0), x)  # 1 − a − b can round to below 0
            x = x / total[..., None]
            terms = special.xlogy(alpha - 1, x)
            log_b = special.gammaln(alpha).sum(axis=-1) - special.gammaln(self.strength)
            log_density = terms.sum(axis=-1) - log_b
            if np.any(self.strength >= MODERATE):
                careful = stable.log_dirichlet(alpha, x) - np.log(x).sum(axis=-1)
                log_density = np.where(np.isfinite(careful), careful, log_density)
        # At a corner where a factor of 0 meets an infinite one, the density is taken as 0.
        vanishes = ((x < 0) | (terms == -np.inf)).any(axis=-1)
        return plain(np.where(vanishes, -np.inf, log_density))

    def pdf(self, theta: ArrayLike) -> Values:
        """The density at θ, or at each row of an array of them.

        >>> round(Dirichlet([1, 1, 1]).pdf([0.2, 0.3, 0.5]), 6)
        2.0
        """
        with np.errstate(over="ignore"):
            return plain(np.exp(self.logpdf(theta)))

    def _draw(self, rng: np.random.Generator, size: Size) -> Any:
        return rng.dirichlet(self.alpha, size)


class DirichletMultinomial(Distribution):
    """The counts in N future draws: P(k) = N! / ∏ kᵢ! × B(α + k) / B(α).

    >>> future = Dirichlet([5, 1, 4]).predictive(trials=20)
    >>> future.mean()
    array([10.,  2.,  8.])
    >>> future.probabilities
    array([0.5, 0.1, 0.4])
    """

    trials: int
    alpha: Array
    _symbols: ClassVar = {"trials": "N", "alpha": r"\alpha"}
    _keywords = ("trials", "alpha")

    @property
    def probabilities(self) -> Array:
        """The probability of each category on any one draw."""
        return self.alpha / self.alpha.sum()

    def marginal(self, category: int) -> BetaBinomial:
        """The distribution of one category's count."""
        return Dirichlet._unchecked(self.alpha).marginal(category).predictive(self.trials)

    def mean(self) -> Array:
        """The expected count in each category."""
        return self.trials * self.probabilities

    def var(self) -> Array:
        """The variance of each category's count."""
        return BetaBinomial._unchecked(self.trials, self.alpha, _rest(self.alpha)).var()  # type: ignore[return-value]

    def logpmf(self, counts: ArrayLike) -> Values:
        """The log probability of these counts, or of each row of them."""
        k = inputs.counts("counts", _points("counts", counts, len(self.alpha)))
        theta, log_ratio = stable.dirichlet_ratio(self.alpha, k)
        log_p = np.minimum(stable.log_multinomial(k, theta) + log_ratio, 0.0)
        return plain(np.where(k.sum(axis=-1) == self.trials, log_p, -np.inf))

    def pmf(self, counts: ArrayLike) -> Values:
        """The probability of these counts, or of each row: 0 unless they sum to `trials`."""
        return plain(np.exp(self.logpmf(counts)))

    def _draw(self, rng: np.random.Generator, size: Size) -> Any:
        return rng.multinomial(self.trials, rng.dirichlet(self.alpha, size))


def _rest(alpha: Array) -> Array:
    """Sum the other categories' α, without the subtraction that would lose a small sum."""
    rest = np.zeros_like(alpha)
    rest[..., 1:] += np.cumsum(alpha[..., :-1], axis=-1)
    rest[..., :-1] += np.cumsum(alpha[..., :0:-1], axis=-1)[..., ::-1]
    return rest


def _points(name: str, data: Any, width: int) -> Array:
    points = np.asarray(inputs.numbers(name, data))
    if points.shape[-1:] != (width,):
        raise ValueError(
            f"{name} must hold one number for each of the {width} categories, in rows if there "
            f"are several points, but got shape {points.shape}."
        )
    return points
