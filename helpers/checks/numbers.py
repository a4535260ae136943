"""Answers as plain numbers, so that lists, tuples, arrays and fractions all compare alike."""

from collections.abc import Iterator, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

# An array, or a tuple of parts of different shapes, such as a mean vector and a covariance matrix.
Numbers = NDArray[np.float64] | tuple["Numbers", ...]


def as_numbers(value: Any) -> Numbers | None:
    """`value` as floats, or None if it is not made of real numbers."""
    if isinstance(value, (Iterator, Mapping, Set)):
        return None
    try:
        array = np.asarray(value)
    except ValueError:
        parts = tuple(as_numbers(part) for part in value)
        kept = tuple(part for part in parts if part is not None)
        return kept if len(kept) == len(parts) else None
    # Fraction, Decimal and very large ints arrive as objects; so does None, which has no __float__.
    real = array.dtype.kind in "biuf" or (
        array.dtype.kind == "O" and all(hasattr(item, "__float__") for item in array.flat)
    )
    try:
        return array.astype(float) if real else None
    except (TypeError, ValueError, OverflowError):
        return None


def flat(numbers: Numbers) -> NDArray[np.float64]:
    """All the numbers in one row."""
    if isinstance(numbers, tuple):
        return np.concatenate([flat(part) for part in numbers])
    return numbers.ravel()


def same_shape(got: Numbers, wanted: Numbers) -> bool:
    """Whether the shapes agree. An optimiser's one-element array counts as its number."""
    if isinstance(got, tuple) or isinstance(wanted, tuple):
        return (
            all(isinstance(each, tuple) or each.ndim > 0 for each in (got, wanted))
            and len(got) == len(wanted)
            and all(map(same_shape, got, wanted))
        )
    return got.shape == wanted.shape or (wanted.ndim <= 1 and got.shape == (*wanted.shape, 1))


def agree(got: Numbers | None, wanted: Numbers | None, rtol: float, atol: float) -> bool:
    """Whether both are the same numbers. NaN matches NaN, so that a mistake can be to return it."""
    return (
        got is not None
        and wanted is not None
        and same_shape(got, wanted)
        and np.allclose(flat(got), flat(wanted), rtol=rtol, atol=atol, equal_nan=True)
    )


def describe_shape(numbers: Numbers) -> str:
    """The shape in words."""
    if isinstance(numbers, tuple):
        return f"{len(numbers)} things ({'; '.join(map(describe_shape, numbers))})"
    if numbers.ndim == 0:
        return "a single number"
    if numbers.ndim == 1:
        return f"a sequence of {len(numbers)} number{'' if len(numbers) == 1 else 's'}"
    return f"an array of shape {numbers.shape}"


def show(value: Any) -> str:
    """A short rendering of an argument or a result."""
    if isinstance(value, np.random.Generator):
        return "<a random generator>"
    if callable(value):
        return f"<the function {getattr(value, '__name__', 'given')}>"
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, (list, tuple)):
        items = [show(item) for item in value[: 12 if len(value) <= 12 else 6]]
        if len(items) < len(value):
            items.append(f"... {len(value):,} in all")
        return ("({})" if isinstance(value, tuple) else "[{}]").format(", ".join(items))
    if isinstance(value, (int, Fraction)) and max(map(abs, value.as_integer_ratio())) > 10**20:
        return f"{Decimal(value.numerator) / value.denominator:.7g}"  # repr refuses 4,301 digits
    text = f"{value:.7g}" if isinstance(value, float) else repr(value)
    return text if len(text) <= 200 else f"{text[:200]}..."
