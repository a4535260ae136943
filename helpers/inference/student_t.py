"""Student's t distribution: a Normal whose variance is uncertain."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from helpers.inference import stable, tails
from helpers.inference.base import Size, Values, plain
from helpers.inference.univariate import Continuous


class StudentT(Continuous):
    """Student's t with `df` degrees of freedom, moved to `loc` and stretched by `scale`.

    >>> from helpers import NormalInverseGamma
    >>> NormalInverseGamma(10, 1, 2, 8).marginal_mean()
    StudentT(df=4, loc=10, scale=2)
    """

    df: float
    loc: float
    scale: float
    _symbols: ClassVar = {"df": r"\nu", "loc": r"\text{loc}", "scale": r"\text{scale}"}
    _keywords = ("df", "loc", "scale")

    def mean(self) -> float:
        """`loc`, if df exceeds 1."""
        self._refuse(self.df <= 1, "has no mean: its tails are too heavy unless df exceeds 1.")
        return self.mode()

    def mode(self) -> float:
        """The centre, `loc`."""
        return plain(np.copy(self.loc))

    def var(self) -> float:
        """scale² df / (df − 2) if df exceeds 2; infinite if it exceeds only 1."""
        self._refuse(self.df <= 1, "has no variance: it has no mean unless df exceeds 1.")
        with np.errstate(divide="ignore"):
            return plain(self.scale**2 * self.df / np.maximum(self.df - 2, 0))

    def hdi(self, mass: ArrayLike = 0.95) -> tuple[Values, Values]:
        """The highest-density interval, which by symmetry is the equal-tailed one."""
        return self.interval(mass)

    def _logpdf(self, x: Any) -> Any:
        df = self.df
        log_z = np.log(np.abs(x - self.loc)) - np.log(self.scale)  # z² itself can overflow
        constant = stable.log_rising(df / 2, 0.5) - np.log(np.pi * df) / 2 - np.log(self.scale)
        return constant - (df + 1) / 2 * np.logaddexp(0, 2 * log_z - np.log(df))

    def _cdf(self, x: Any) -> Any:
        return tails.student_cdf(self.df, self.scale, x - self.loc)

    def _sf(self, x: Any) -> Any:
        return tails.student_cdf(self.df, self.scale, self.loc - x)

    def _ppf(self, q: Any) -> Any:
        return self.loc + self.scale * special.stdtrit(self.df, q)

    def _isf(self, q: Any) -> Any:
        return self.loc - self.scale * special.stdtrit(self.df, q)

    def _draw(self, rng: np.random.Generator, size: Size) -> Any:
        return self.loc + self.scale * rng.standard_t(self.df, size)
