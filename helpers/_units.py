"""Finding a package's unit modules, so that adding a unit means adding files and editing none."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType


def unit_modules(package: str) -> Iterator[tuple[str, ModuleType]]:
    """Each `unitNN_name` module of `package` with its sheet's name, `NN_name`, imported lazily."""
    for found in pkgutil.iter_modules(import_module(package).__path__):
        if found.name.startswith("unit"):
            yield found.name.removeprefix("unit"), import_module(f"{package}.{found.name}")
