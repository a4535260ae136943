"""The course's library: distributions, data, figures, explorers and exercise checks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from helpers.checks import check, progress
    from helpers.explore import Explorer
    from helpers.inference import Beta, Dirichlet, Gamma, Normal, NormalInverseGamma

__all__ = [
    "Beta",
    "Dirichlet",
    "Explorer",
    "Gamma",
    "Normal",
    "NormalInverseGamma",
    "check",
    "progress",
]

_SUBPACKAGES = ("checks", "data", "explore", "inference", "plots")
_HOME = {"check": "checks", "progress": "checks", "Explorer": "explore"}


def __getattr__(name: str) -> Any:
    # On first use, so that a notebook pays only for the libraries that it needs.
    if name in _SUBPACKAGES:
        return import_module(f"helpers.{name}")
    if name in __all__:
        return getattr(import_module(f"helpers.{_HOME.get(name, 'inference')}"), name)
    raise AttributeError(f"module 'helpers' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *_SUBPACKAGES]
