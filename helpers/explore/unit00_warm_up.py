"""The explorer of the warm-up sheet."""

import numpy as np
from matplotlib.axes import Axes

from helpers.explore import Explorer, slider
from helpers.plots import SERIES, TRUTH, legend, new_axes, percent


def coin_tosses() -> Explorer:
    """The running share of heads in simulated tosses."""
    most = 300
    luck = np.random.default_rng(29).random(most)

    def setup() -> Axes:
        ax = new_axes(
            "The share of heads settles near the chance of heads",
            xlabel="simulated tosses",
            ylabel="share of heads so far",
            xlim=(0, most),
            ylim=(-0.02, 1.02),
        )
        percent(ax.yaxis)
        legend(ax, {"share of heads": SERIES[0], "chance of heads": TRUTH})
        return ax

    def draw(ax: Axes, chance: float, tosses: int) -> str:
        heads, so_far = np.cumsum(luck[:tosses] < chance), np.arange(1, tosses + 1)
        ax.axhline(chance, **TRUTH)
        ax.plot(so_far, heads / so_far, **SERIES[0])
        return f"Heads in {heads[-1]} of {tosses} tosses: a share of {heads[-1] / tosses:.1%}."

    return Explorer(
        draw,
        {
            "chance": slider("chance of heads", 0.5, 0, 1, 0.01, shown_as=".0%"),
            "tosses": slider("tosses", 100, 2, most),
        },
        setup=setup,
        alt="The share of heads after each toss swings at first, then settles near a level line.",
    )


EXPLORERS = [coin_tosses]
