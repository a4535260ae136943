"""Holding a result to an independent one. `pytest -rP` shows each largest difference."""

import numpy as np


def assert_close(ours, theirs, within=1e-6):
    ours, theirs = np.asarray(ours, dtype=float), np.asarray(theirs, dtype=float)
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=within)
    largest = np.abs(ours - theirs).max()
    print(f"largest difference {largest:.1e}")
    assert largest < within  # which a NaN on both sides does not pass
