"""Outcomes as JSON. Student code can write anything to the grader, so reading trusts nothing."""

import math
from typing import Any

import numpy as np

from helpers.checks.numbers import Numbers
from helpers.checks.observe import Outcome

LONGEST_REPLY = 16 * 10**6
MOST_NUMBERS = 10**6
_LONGEST_TEXT = 2000
_DEEPEST = 8


def encode(outcome: Outcome) -> dict[str, Any]:
    """`outcome` as plain lists and strings."""
    if outcome.numbers is not None and _count(outcome.numbers) > MOST_NUMBERS:
        outcome = Outcome(problem=f"Your answer has more than {MOST_NUMBERS:,} numbers.")
    return {
        "numbers": None if outcome.numbers is None else _pack(outcome.numbers),
        "shown": _text(outcome.shown),
        "text": _text(outcome.text),
        "problem": _text(outcome.problem),
        "blank": outcome.blank,
    }


def decode(data: Any) -> Outcome:
    """The outcome that `data` holds. Raises ValueError if it holds none."""
    try:
        return Outcome(
            numbers=None if data["numbers"] is None else _unpack(data["numbers"], _DEEPEST),
            shown=_text(data["shown"]) or "",
            text=_text(data["text"]),
            problem=_text(data["problem"]),
            blank=data["blank"] is True,
        )
    except (TypeError, LookupError, OverflowError) as error:
        raise ValueError("not an outcome") from error


def _count(numbers: Numbers) -> int:
    return sum(map(_count, numbers)) if isinstance(numbers, tuple) else numbers.size


def _pack(numbers: Numbers) -> Any:
    if isinstance(numbers, tuple):
        return [_pack(part) for part in numbers]
    return {"shape": numbers.shape, "values": numbers.ravel().tolist()}


def _unpack(data: Any, depth: int) -> Numbers:
    if isinstance(data, list) and data and depth:
        return tuple(_unpack(part, depth - 1) for part in data)
    shape, values = data["shape"], data["values"]
    # An empty array can claim any length along its other axes.
    if len(shape) > _DEEPEST or math.prod(max(side, 1) for side in shape) > MOST_NUMBERS:
        raise ValueError("too large")
    return np.fromiter(values, dtype=float).reshape(shape)


def _text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value and value[:_LONGEST_TEXT]
    raise TypeError("not text")
