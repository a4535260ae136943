"""The data sets that ship with the course."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_FOLDER = Path(__file__).parent


def names() -> list[str]:
    """The names that `load` accepts."""
    return sorted(path.stem for path in _FOLDER.glob("*.csv"))


def load(name: str) -> pd.DataFrame:
    """A fresh copy of one bundled table.

    >>> int(load("horse_kicks")["deaths"].sum())
    196
    """
    if name not in names():
        raise ValueError(
            f"There is no data set called {name!r}. Choose from: {', '.join(names())}."
        )
    import pandas as pd

    return pd.read_csv(_FOLDER / f"{name}.csv")
