"""What several exercises of sheet 5 have in common."""

from typing import Any

import numpy as np

from helpers.inference import Beta, Gamma

Pair = tuple[Any, Any]

TWO_TAILS = "That interval holds 90%. The 5% that is left out is shared between two tails."
BELL = "The mean plus or minus 1.96 sds suits a symmetric bell. Use the posterior's own quantiles."


def bell_interval(belief: Beta | Gamma) -> Any:
    return belief.mean() + np.array([-1.96, 1.96]) * belief.std()
