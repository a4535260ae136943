"""Looking up exercises and sheets by name."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from helpers._units import unit_modules
from helpers.checks.exercise import Exercise

_PACKAGE = "helpers.checks"


def sheets() -> dict[str, Sequence[Exercise]]:
    """Each sheet's checked exercises, in order."""
    return {sheet: module.EXERCISES for sheet, module in unit_modules(_PACKAGE)}


def catalogue() -> dict[str, Exercise]:
    """Every checked exercise by name."""
    return {exercise.name: exercise for listed in sheets().values() for exercise in listed}


def find_exercise(name: str) -> Exercise:
    """The exercise called `name`, importing no more units than it takes to find it."""
    if not isinstance(name, str):
        raise ValueError('The exercise\'s name comes first, in quotes: check("its_name", answer).')
    for _, module in unit_modules(_PACKAGE):
        for exercise in module.EXERCISES:
            if exercise.name == name:
                return exercise
    raise ValueError(
        f"There is no exercise called {name!r}. "
        + _suggest(name, catalogue(), "Its name is in the check cell under the question.")
    )


def find_sheet(name: str) -> Sequence[Exercise]:
    """The exercises of the sheet called `name`."""
    known = sheets()
    if name not in known:
        raise ValueError(
            f"There is no sheet called {name!r}. "
            + _suggest(str(name), known, f"The sheets are {', '.join(known)}.")
        )
    return known[name]


def _suggest(name: str, known: Iterable[str], otherwise: str) -> str:
    close = get_close_matches(name, list(known), n=1)
    return f"Did you mean {close[0]!r}?" if close else otherwise
