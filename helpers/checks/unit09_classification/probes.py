"""Writing probes that hold arrays."""

from typing import Any

import numpy as np

from helpers.checks.exercise import Probe


def arrays(*values: Any) -> Probe:
    """A probe in which each list has become an array of floats."""
    return tuple(np.array(each, float) if isinstance(each, list) else each for each in values)
