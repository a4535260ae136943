"""Small regression problems, on which the answers to sheet 8 are tried."""

from typing import Any

import numpy as np

from helpers.checks.exercise import Probe


def floats(*lists: Any) -> Probe:
    return tuple(np.array(each, dtype=float) for each in lists)


# Pairs of X and y. No column is centred, so an intercept that nobody asked for shows.
TALL = floats([[1, 2], [3, -1], [0, 4], [2, 1]], [5, -2, 9, 3])
THREE = floats([[2, 0, 1], [-1, 3, 2], [1, 1, -2], [4, -2, 0], [0, 2, 3]], [-7, 4, 1, -12, 2])
SINGLE = np.array([[1.0], [2.0], [4.0]]), np.array([3.0, 5.0, 11.0])
SQUARE = floats([[3, 1], [-1, 2]], [-8, 5])
WIDE = floats([[1, 2, -1], [3, 0, 2]], [4, -6])
COLLINEAR = floats([[1, 2], [2, 4], [-1, -2]], [4, 9, -3])


def random_table(rng: np.random.Generator) -> Probe:
    rows, columns = rng.integers(2, 9), rng.integers(2, 5)
    return rng.normal(0.5, 2, (rows, columns)), rng.normal(2, 5, rows)


def random_table_and_sds(rng: np.random.Generator) -> Probe:
    return *random_table(rng), rng.uniform(0.5, 4), rng.uniform(0.3, 3)
