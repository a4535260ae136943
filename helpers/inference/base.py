"""What every distribution shares: immutability, equality, display and sampling.

A family's formulas also work on arrays of parameters, which is how a path summarises all its
entries at once.
"""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np

from helpers.inference import inputs

Values: TypeAlias = Any  # a float for a number, an array for an array
Size: TypeAlias = int | tuple[int, ...] | None
Seed: TypeAlias = int | np.random.Generator | None

# Up to this size of parameter, a log density as the lectures write it keeps ten digits.
MODERATE = 1e4


def plain(values: Any) -> Values:
    """Give a lone number as a Python float, and an array as it is."""
    return values if isinstance(values, np.ndarray) and values.ndim else float(values)


def _text(value: Any) -> str:
    if np.ndim(value):
        shown = value if len(value) <= 12 else [*value[:3], None, *value[-3:]]
        return f"[{', '.join('...' if item is None else _text(item) for item in shown)}]"
    return f"{value:.0f}" if 1e5 <= abs(value) < 1e13 else f"{value + 0.0:.6g}"


def _latex(value: Any) -> str:
    terms = _text(value).strip("[]").replace("...", r"\ldots").split(", ")
    parts = (term.partition("e") for term in terms)
    body = r",\ ".join(rf"{m} \times 10^{{{int(power)}}}" if e else m for m, e, power in parts)
    return f"({body})" if np.ndim(value) else body


class Distribution(ABC):
    """An immutable value, known by its family and its parameters."""

    _symbols: ClassVar[dict[str, str]]  # each parameter's attribute, and its LaTeX
    _keywords: ClassVar[tuple[str, ...]] = ()  # those that the repr names

    @classmethod
    def _unchecked(cls, *parameters: Any) -> Self:
        """Build from parameters known to be valid: numbers, or for a path, arrays."""
        self = object.__new__(cls)
        self._store(*parameters)
        return self

    def _store(self, *parameters: Any) -> None:
        for name, value in zip(self._symbols, parameters, strict=True):
            if isinstance(value, np.ndarray):
                value.flags.writeable = False
            self.__dict__[name] = value

    def _parameters(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._symbols}

    def _select(self, index: Any) -> Self:
        """Pick entries out of arrays of parameters."""
        return self._unchecked(*(plain(value[index]) for value in self._parameters().values()))

    def _refuse(self, bad: Any, reason: str) -> None:
        """Raise if `bad` holds for this distribution, or for any entry of a path."""
        if np.ndim(bad) == 0 and bad:
            raise ValueError(f"{self!r} {reason}")
        if np.any(bad):
            index = tuple(np.argwhere(bad)[0])
            raise ValueError(f"Entry {index[0]} of the path, {self._select(index)!r}, {reason}")

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"A distribution never changes: make a new one to set {name}.")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"A distribution never changes: {name} cannot be deleted.")

    def _key(self) -> tuple[Any, ...]:
        return type(self), *np.hstack(list(self._parameters().values())).tolist()

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Distribution) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[Any, ...]:
        # Through _store, so that a copy's arrays are read-only too.
        return self._unchecked, tuple(self._parameters().values())

    def __repr__(self) -> str:
        arguments = (
            f"{name}={_text(value)}" if name in self._keywords else _text(value)
            for name, value in self._parameters().items()
        )
        return f"{type(self).__name__}({', '.join(arguments)})"

    def _repr_latex_(self) -> str:
        arguments = r",\ ".join(
            f"{self._symbols[name]} = {_latex(value)}" for name, value in self._parameters().items()
        )
        return rf"$\mathrm{{{type(self).__name__}}}({arguments})$"

    @abstractmethod
    def mean(self) -> Values:
        """The expected value."""

    @abstractmethod
    def var(self) -> Values:
        """The variance."""

    def std(self) -> Values:
        """The standard deviation."""
        return plain(np.sqrt(self.var()))

    @abstractmethod
    def _draw(self, rng: np.random.Generator, size: Size) -> Any: ...

    def rvs(self, size: Size = None, random_state: Seed = None) -> Values:
        """Draw at random: once, or an array of shape `size`. Pass a seed or a Generator."""
        shape = inputs.draws(size, width=max(map(np.size, self._parameters().values())))
        with np.errstate(all="ignore"):
            sample = self._draw(np.random.default_rng(random_state), shape)
        overflowed = not np.isfinite(sample).all()
        self._refuse(overflowed, "is so wide that some draws are too large for a float.")
        return sample.item() if isinstance(sample, np.generic) else sample
