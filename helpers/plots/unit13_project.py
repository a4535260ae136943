"""The figures of the project, which must cope with any student's segments."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers.inference import Beta
from helpers.plots import (
    MEAN,
    MLE,
    POSTERIOR,
    PREDICTIVE,
    PRIOR,
    Picture,
    Style,
    legend,
    new_axes,
    percent,
)

_LONGEST_LABEL = 22
_LATER: Style = MEAN | {"marker": "X", "markersize": 10}


def segment_axes(title: str, names: Sequence[str], reach: float, key: Mapping[str, Style]) -> Axes:
    """A row for each segment, the first on top, over churn rates from 0 to beyond `reach`."""
    right = next(
        end for end in (0.02, 0.05, 0.1, 0.25, 0.5, 0.75, 1) if end >= min(1.05 * reach, 1)
    )
    ax = new_axes(
        title,
        height=2 + 0.36 * len(names),
        xlabel="share of customers who leave",
        xlim=(-0.02 * right, 1.02 * right),
        ylim=(len(names) - 0.4, -0.6),
    )
    percent(ax.xaxis)
    # Between two dollar signs, as in "$5 to $10", matplotlib would look for mathematics.
    ax.set_yticks(range(len(names)), labels=short_names(names), parse_math=False)
    legend(ax, key)
    return ax


def short_names(names: Sequence[str]) -> list[str]:
    """Labels that fit beside an axis and differ; a number stands in for one that the font lacks.

    >>> short_names(["$5 to $10", "東京", "Small businesses in the north"])
    ['$5 to $10', 'segment 2', '3: Small businesses i…']
    """
    font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))

    def short(number: int, name: str) -> str:
        if not all(font.get_char_index(ord(letter)) for letter in name):
            return f"segment {number}"
        if len(name) > _LONGEST_LABEL:
            return f"{number}: {name}"[: _LONGEST_LABEL - 1] + "…"
        return name

    return [short(number, name) for number, name in enumerate(names, start=1)]


def draw_intervals(ax: Axes, lows: ArrayLike, highs: ArrayLike, style: Style) -> None:
    """A level line in each row, all as one artist."""
    ends = np.column_stack([lows, highs, np.full(np.shape(lows), np.nan)])
    ax.plot(ends.ravel(), np.repeat(np.arange(len(ends)), 3), solid_capstyle="butt", **style)


def _draw_points(ax: Axes, shares: ArrayLike, style: Style, drop: float = 0) -> None:
    ax.plot(shares, np.arange(np.size(shares)) + drop, **style)


def read_back(prior: Beta) -> Picture:
    """The prior, as the owner should see it."""
    low, high = prior.interval(0.9)
    right = min(1.25 * prior.ppf(0.995), 1)
    ax = new_axes(
        f"This prior is 90% sure that a segment's rate is {low:.1%} to {high:.1%}",
        height=3,
        xlabel="share of customers who leave",
        ylabel="density",
        xlim=(0, right),
    )
    percent(ax.xaxis)
    # Just inside the ends, where a density may be infinite.
    theta = np.linspace(0.002, 0.998, 400) * right
    density, inside = prior.pdf(theta), (low <= theta) & (theta <= high)
    ax.plot(theta, density, **PRIOR)
    ax.fill_between(theta, density, where=inside.tolist(), color=PRIOR["color"], alpha=0.15)
    ax.set_ylim(bottom=0)
    return Picture(ax, "The prior's density over the churn rate, with its middle 90% shaded.")


def estimates(
    names: Sequence[str], shares: ArrayLike, means: ArrayLike, lows: ArrayLike, highs: ArrayLike
) -> Picture:
    """Each segment's posterior beside its observed share."""
    ax = segment_axes(
        "The prior pulls each observed share towards the owner's guess",
        names,
        np.max(np.array([shares, highs])),
        {"observed share (MLE)": MLE, "posterior mean": MEAN, "90% interval": POSTERIOR},
    )
    draw_intervals(ax, lows, highs, POSTERIOR)
    _draw_points(ax, means, MEAN)
    _draw_points(ax, shares, MLE, drop=0.3)
    return Picture(
        ax, "A row for each segment, with its posterior mean, 90% interval and observed share."
    )


def scored(
    names: Sequence[str],
    tested: Sequence[int],
    shares: ArrayLike,
    lows: ArrayLike,
    highs: ArrayLike,
) -> Picture:
    """Each tested segment's forecast of a share, beside what the unseen customers did."""
    # Shortened first, so that a numbered segment has the same number as in the other figures.
    names = [short_names(names)[row] for row in tested]
    share, low, high = np.array([shares, lows, highs])
    inside = np.sum((low <= share) & (share <= high))
    ax = segment_axes(
        f"The forecast's interval held the outcome in {inside} of {len(names)} "
        + ("segments" if len(names) > 1 else "segment"),
        names,
        max(share.max(), high.max()),
        {"90% predictive interval": PREDICTIVE, "share among the unseen customers": _LATER},
    )
    draw_intervals(ax, low, high, PREDICTIVE)
    _draw_points(ax, share, _LATER)
    return Picture(
        ax, "A row for each segment, with its forecast interval and the share that really left."
    )
