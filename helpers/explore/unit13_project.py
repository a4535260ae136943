"""The explorer of the project."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy import special

from helpers.explore import Explorer, slider, steps
from helpers.inference import Beta
from helpers.plots import MEAN, POSTERIOR, TRUTH, Style
from helpers.plots.unit13_project import draw_intervals, segment_axes, short_names

_STRENGTHS = (1, 2, 5, 10, 20, 50, 100, 200, 500)
_OWNERS_PRIOR = Beta(2, 8)
_NO_OFFER: Style = MEAN | {"markerfacecolor": "white"}


def offer_by_segment(
    names: Sequence[str] = ("Month-to-month", "One year", "Two year"),
    churners: ArrayLike = (12, 2, 0),
    sizes: ArrayLike = (21, 12, 17),
    prior: Beta = _OWNERS_PRIOR,
    cost: float = 20,
    saved: float = 0.25,
    value: float = 500,
) -> Explorer:
    """Who gets the retention offer as the assumptions move. The defaults are the sample's."""
    left, stayed = np.asarray(churners), np.subtract(sizes, churners)
    labels = short_names(names)
    start = float(f"{prior.strength:.3g}")
    # As far as the data or the break-even rate could plausibly ask, so that low rates stay legible.
    reach = 2 * max(np.max((left + 1) / (left + stayed + 2)), prior.mean(), cost / (saved * value))
    top_guess = max(min(reach, 0.9), prior.mean())
    step = 0.01 if top_guess > 0.2 else 0.001

    def setup() -> Axes:
        key = {"mean: offer": MEAN, "mean: no offer": _NO_OFFER, "90% interval": POSTERIOR}
        title = "The offer goes to segments whose mean is right of break-even"
        return segment_axes(title, names, reach, key | {"break-even": TRUTH})

    def draw(ax: Axes, guess: float, strength: float, share_saved: float) -> str:
        alphas, betas = guess * strength + left, (1 - guess) * strength + stayed
        means, break_even = alphas / (alphas + betas), cost / (share_saved * value)
        offered, rows = means > break_even, np.arange(len(names))
        lows, highs = special.betaincinv(alphas, betas, [[0.05], [0.95]])
        draw_intervals(ax, lows, highs, POSTERIOR)
        ax.axvline(break_even, **TRUTH)
        ax.plot(means[offered], rows[offered], **MEAN)
        ax.plot(means[~offered], rows[~offered], **_NO_OFFER)
        chosen = [labels[row] for row in rows[offered]]
        who = ", ".join(chosen) if len(chosen) <= 3 else f"{len(chosen)} of {len(names)} segments"
        return f"The offer breaks even at a rate of {break_even:.1%}. Offer to: {who or 'nobody'}."

    guess = prior.mean()
    return Explorer(
        draw,
        {
            "guess": slider("prior mean", guess, min(step, guess), top_guess, step, shown_as=".1%"),
            "strength": steps("prior strength α + β", start, sorted({*_STRENGTHS, start})),
            "share_saved": slider("share saved", saved, min(0.05, saved), 1, 0.01, shown_as=".0%"),
        },
        setup=setup,
        alt="Each segment's posterior mean and interval, beside the offer's break-even rate.",
    )


EXPLORERS = [offer_by_segment]
