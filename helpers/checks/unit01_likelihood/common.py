"""What several of the exercises share."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]

SIGN = "sign of the NLL"
LOSS_IS_POSITIVE = (
    "That is the log-likelihood. The logarithm of a probability is never positive, and the loss "
    "is its negative, so that lower is better."
)
AVERAGED = "averaged, not summed"
NLL_IS_SUM = "That is the loss for an average observation. In this course the NLL is the total."
