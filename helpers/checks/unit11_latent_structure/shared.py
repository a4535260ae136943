"""What the groups of exercises have in common."""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.checks import Mistake
from helpers.inference.inputs import Array

ODDS = "Those are odds: one case divided by the other. A probability divides by the total of both."
ROWS_ARE_FROM = (
    "Rows and columns have changed places. Entry [i, j] is the chance of going from i to j."
)
FLAT_TOTALS = (
    "You have the right totals, but NumPy lines a flat array up with the columns. Keep the "
    "totals as a column, and check that each row of the result adds up to 1."
)


def normalised(table: Any, axis: int | None = -1) -> Array:
    """`table`, rescaled to add up to 1 along `axis`."""
    table = np.asarray(table, dtype=float)
    return table / table.sum(axis=axis, keepdims=True)


def wrong_pseudo_counts(with_added: Callable[..., Any]) -> list[Mistake]:
    """The usual slips in a Dirichlet's mode. `with_added(added, ...)` pads counts by added(γ)."""
    return [
        Mistake(
            "mean given for the MAP",
            lambda *given: with_added(lambda gamma: gamma, *given),
            "Those are posterior means. The mode has different pseudo-counts: a flat prior, with "
            "γ = 1, should add nothing.",
        ),
        Mistake(
            "prior ignored",
            lambda *given: with_added(lambda gamma: 0, *given),
            "Those are plain shares of the counts, which is the MLE. Where is the Dirichlet prior?",
        ),
    ]
