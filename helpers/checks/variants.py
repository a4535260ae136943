"""Wrong answers that are built from a right one, for the mistakes of any unit."""

from collections.abc import Callable, Iterable
from typing import Any


def one_replaced(
    right: Callable[..., Iterable[Any]], position: int, value: Callable[..., float]
) -> Callable[..., list[Any]]:
    """The function `right`, but with `value(the same arguments)` at `position` of its answer."""

    def wrong(*given: Any) -> list[Any]:
        answer = list(right(*given))
        answer[position] = value(*given)
        return answer

    return wrong
