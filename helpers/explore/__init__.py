"""Figures that follow their controls: the `Explorer` frame, and one module of them a unit."""

from collections.abc import Callable

from helpers._units import unit_modules
from helpers.explore.controls import choice, slider, steps, switch
from helpers.explore.explorer import Explorer

__all__ = ["Explorer", "catalogue", "choice", "slider", "steps", "switch"]


def catalogue() -> dict[str, Callable[[], Explorer]]:
    """Every explorer of the course by name. Call one to get a new widget."""
    return {
        build.__name__: build for _, module in unit_modules(__name__) for build in module.EXPLORERS
    }
