"""Random inputs that several of the project's exercises share."""

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]


def some_beta(rng: np.random.Generator) -> tuple[float, float]:
    """A Beta's two parameters."""
    return rng.uniform(0.5, 9), rng.uniform(3, 30)


def some_segments(rng: np.random.Generator) -> tuple[Counts, Counts]:
    """The churners and the customers of a few segments."""
    sizes = rng.integers(1, 60, size=rng.integers(1, 6))
    return rng.binomial(sizes, 0.25), sizes
