"""Turn what a student passes in into float64, or say what is wrong with it."""

from decimal import Decimal
from numbers import Real
from reprlib import repr as brief
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

# Counts and pseudo-counts: past this, SciPy's quantiles lose their digits.
MAX_COUNT = 1e12
# Measurements, rates and sds: within this, even the variance of a variance fits in a float.
MAX_SIZE = 1e50
# Observations in one call, or draws: 800 MB an array.
MAX_LENGTH = 10**8


def show(value: Any) -> str:
    """Write a number for a message, with every digit: 1.0000001 must not read as 1."""
    return repr(float(value)).removesuffix(".0")


def require(ok: Any, name: str, values: Any, rule: str) -> None:
    """Raise a ValueError that names the first of `values` for which `ok` is false."""
    if ok is True or np.all(ok):
        return
    index = np.unravel_index(np.argmin(ok), np.shape(ok))
    value = np.broadcast_to(values, np.shape(ok))[index]
    place = f" at position {', '.join(map(str, index))}" if index else ""
    found = "a missing value (nan)" if np.isnan(value) else show(value)
    raise ValueError(f"{name} must be {rule}, but got {found}{place}.")


def _numeric(name: str, data: Any) -> NDArray[Any]:
    """Give `data` as an array of booleans, integers or floats, without copying it."""
    if isinstance(data, range) and data[MAX_LENGTH:]:
        raise ValueError(f"{name} can hold at most {MAX_LENGTH:,} values, but got {data}.")
    if isinstance(data, np.ndarray) and type(data) is not np.ndarray and np.ma.is_masked(data):
        raise ValueError(f"{name} has masked (missing) values. Drop them with .compressed().")
    try:
        array = np.asarray(data)
    except ValueError:
        raise ValueError(f"{name} must have rows of one length, but got {brief(data)}.") from None
    if array.size > MAX_LENGTH:
        raise ValueError(f"{name} can hold at most {MAX_LENGTH:,} values, but got {array.size:,}.")
    if array.dtype.kind in "biuf":
        return array
    # From the original: NumPy would turn the 1 in [1, "yes"] into text too.
    for position, item in enumerate(np.asarray(data, dtype=object).flat):
        if array.dtype.kind in "mM" or not isinstance(item, Real | Decimal | np.bool_):
            place = f" at position {position}" if array.ndim else ""
            raise ValueError(
                f"{name} must be a number, or a list or array of numbers with none missing, "
                f"but got {brief(item)}{place}."
            )
    try:
        return array.real.astype(float)
    except OverflowError:
        raise ValueError(f"{name} holds a number too large for a float.") from None


def numbers(name: str, data: Any) -> Any:
    """Read numbers of any shape, none missing: a float for one, a float64 array for several."""
    if type(data) is float or (type(data) is int and abs(data) <= MAX_SIZE):
        values: Any = float(data)  # a student's loop should not pay for NumPy
    else:
        # float64 before any arithmetic: int8 sums overflow and float32 sums round.
        array = _numeric(name, data).astype(float, copy=False)
        values = array if array.ndim else float(array)
    require(values == values, name, values, "a number")
    return values


def number(name: str, value: Any) -> float:
    """Read exactly one number."""
    result = numbers(name, value)
    if not isinstance(result, float):
        raise ValueError(f"{name} must be a single number, but got {brief(result.tolist())}.")
    return result


def positive(name: str, values: Any, limit: float = MAX_SIZE) -> Any:
    """Check that numbers already read lie between 1 / limit and limit."""
    require(values > 0, name, values, "greater than 0")
    within = (values >= 1 / limit) & (values <= limit)
    require(within, name, values, f"within this library's limits of {1 / limit:g} to {limit:g}")
    return values


def pseudo_count(name: str, value: Any) -> float:
    """Read a parameter that counts imagined observations."""
    return positive(name, number(name, value), MAX_COUNT)


def bounded(name: str, values: Any, limit: float = MAX_SIZE) -> Any:
    """Check that numbers already read are finite and of a size that is safe to work with."""
    require(abs(values) <= limit, name, values, f"within this library's limit of ±{limit:g}")
    return values


def finite(name: str, data: Any) -> Any:
    """Read numbers of any shape and of a safe size."""
    return bounded(name, numbers(name, data))


def counts(name: str, data: Any) -> Any:
    """Read whole numbers that are 0 or more."""
    values = bounded(name, numbers(name, data), MAX_COUNT)
    whole = values.is_integer() if isinstance(values, float) else values == np.floor(values)
    require((values >= 0) & whole, name, values, "whole and not negative (0, 1, 2, ...)")
    return values


def count(name: str, value: Any) -> int:
    """Read one whole number that is 0 or more."""
    return int(counts(name, number(name, value)))


def sequence(name: str, values: Any) -> NDArray[Any]:
    """Give one entry for each observation. A lone number is one observation."""
    array = np.atleast_1d(values)
    if array.ndim > 1:
        raise ValueError(
            f"{name} must be a flat list, but got a table of shape {array.shape}. "
            'Pick one column, as in table["name"] or array[:, 0].'
        )
    return array


def measurements(data: Any) -> Array:
    """Read a sequence of real-valued observations."""
    return sequence("values", finite("values", data))


def outcomes(data: Any) -> NDArray[np.bool_]:
    """Read a sequence of 0s and 1s."""
    array = sequence("outcomes", _numeric("outcomes", data))
    ones = array == 1
    if np.count_nonzero(ones) != np.count_nonzero(array):
        rule = "0 or 1 (for totals, write successes=..., trials=...)"
        require(ones | (array == 0), "outcomes", array, rule)
    return ones


def one_each(name: str, values: Any, length: int) -> Array:
    """Spread one number over all the observations, or check that there is one for each."""
    if np.ndim(values) and np.shape(values) != (length,):
        raise ValueError(
            f"{name} must be one number, or one for each of the {length} observations, "
            f"but got shape {np.shape(values)}."
        )
    return np.broadcast_to(values, length)


def probabilities(name: str, data: Any) -> Any:
    """Read numbers from 0 to 1."""
    values = numbers(name, data)
    require((values >= 0) & (values <= 1), name, values, "from 0 to 1 (write 5% as 0.05)")
    return values


def proportions(name: str, data: Any) -> Any:
    """Read numbers strictly between 0 and 1."""
    values = numbers(name, data)
    rule = "strictly between 0 and 1 (write 95% as 0.95)"
    require((values > 0) & (values < 1), name, values, rule)
    return values


def draws(size: Any, width: int = 1) -> tuple[int, ...] | None:
    """Read the shape of a sample in which each draw holds `width` numbers."""
    if size is None:
        return None
    lengths = sequence("size", counts("size", size))
    total = lengths.prod()
    require(total * width <= MAX_LENGTH, "size", total, f"at most {MAX_LENGTH // width:,}")
    return tuple(int(length) for length in lengths)
