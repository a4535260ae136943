"""The figures of lecture 4."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from helpers.inference import Beta
from helpers.inference.inputs import Array
from helpers.plots import (
    DATA,
    MEAN,
    POSTERIOR,
    SERIES,
    TRUTH,
    Picture,
    Style,
    bars,
    label,
    legend,
    new_axes,
    new_panels,
    percent,
)

AREA: Style = {"facecolor": POSTERIOR["color"], "alpha": 0.25}


def shade(ax: Axes, x: Array, heights: Array) -> None:
    """Fill the area under a curve, more cheaply than `Axes.fill_between`."""
    corners = np.column_stack([np.r_[x[0], x, x[-1]], np.r_[0, heights, 0]])
    ax.add_artist(Polygon(corners, **AREA))


def draw_interval(ax: Axes, ends: ArrayLike, level: float, style: Style) -> None:
    """An interval as a horizontal line with a tick at each end."""
    ticks: Style = {"marker": "|", "markersize": 11, "markeredgewidth": 2.5}
    ax.plot(ends, [level, level], **style | ticks)


def grid_masses(theta: Array, mass: Array, limit: float) -> Picture:
    """A grid posterior as bars, with those above `limit` picked out."""
    above, width = theta > limit, 0.88 * (theta[1] - theta[0])
    ax = new_axes(
        f"A probability is a sum of bars: those above {limit:.0%} add up to "
        f"{mass[above].sum():.0%}",
        xlabel="churn rate θ",
        ylabel="probability of the cell",
        xlim=(0, 0.25),
        ylim=(0, 1.1 * mass.max()),
    )
    percent(ax.xaxis)
    bars(ax, theta[~above], mass[~above], width, **AREA)
    bars(ax, theta[above], mass[above], width, facecolor=POSTERIOR["color"])
    ax.axvline(limit, **TRUTH)
    label(ax, limit, 0.85 * mass.max(), "the service loses money →", offset=(8, 0))
    return Picture(
        ax,
        "Bars show the posterior probability of each cell of churn rates. They peak near "
        f"{theta[mass.argmax()]:.1%} and trail off to the right. Those above {limit:.0%} are dark.",
    )


def height_and_area(posterior: Beta, limit: float) -> Picture:
    """The density at `limit`, and the probability up to it."""
    peak, height = posterior.pdf(posterior.mode()), posterior.pdf(limit)
    ax = new_axes(
        "The height is a density; the probability is the area",
        xlabel="churn rate θ",
        ylabel="density",
        xlim=(0, 0.25),
        ylim=(0, 1.15 * peak),
    )
    percent(ax.xaxis)
    theta, below = np.linspace(0, 0.25, 400), np.linspace(0, limit, 200)
    shade(ax, below, np.asarray(posterior.pdf(below)))
    ax.plot(theta, posterior.pdf(theta), **POSTERIOR)
    ax.plot(limit, height, **POSTERIOR, marker="o", markersize=8)
    label(ax, posterior.mode(), float(peak), f"height {peak:.2f}", POSTERIOR)
    label(ax, limit, float(height), f"height {height:.2f}: pdf({limit})", POSTERIOR, (10, 0))
    label(ax, posterior.mode(), 0.2 * peak, f"area {posterior.cdf(limit):.3f}:\ncdf({limit})")
    return Picture(
        ax,
        f"The density of {posterior} peaks at a height of {peak:.2f}. At {limit:.0%} its height is "
        f"{height:.2f}, and the shaded area to the left of that is {posterior.cdf(limit):.3f}.",
    )


def sensitivity(posteriors: Mapping[str, Mapping[str, Beta]], limit: float) -> Picture:
    """A panel for each data set, with the mean and 95% interval that each prior leads to."""
    panels = new_panels(
        "The choice of prior matters when the data are few",
        columns=len(posteriors),
        height=3.4,
        sharey=True,
    )
    for ax, (observed, by_prior) in zip(panels, posteriors.items(), strict=True):
        for row, posterior in enumerate(by_prior.values()):
            draw_interval(ax, posterior.interval(0.95), row, POSTERIOR)
            ax.plot(posterior.mean(), row, **MEAN)
        ax.axvline(limit, **TRUTH)
        ax.set(title=observed, xlabel="churn rate θ", xlim=(0, 0.24))
        ax.set_ylim(len(by_prior) - 0.5, -0.5)
        ax.set_yticks(range(len(by_prior)), list(by_prior))
        percent(ax.xaxis)
    summaries = {"95% equal-tailed interval": POSTERIOR, "posterior mean": MEAN}
    legend(panels[0], summaries | {"break-even": TRUTH})
    return Picture(
        panels[0],
        "Posterior means and intervals under four priors. With the smaller data set they are wide "
        "and disagree, most of all at their upper ends. With the larger they nearly coincide.",
    )


def yearly_intervals(years: ArrayLike, low: Array, high: Array, pooled: float) -> Picture:
    """Each year's interval for the share of boys, against the estimate from all years."""
    years, misses = np.asarray(years), (high < pooled) | (low > pooled)
    ax = new_axes(
        f"Boys lead throughout, but {misses.sum()} of {len(years)} intervals miss the pooled rate",
        xlabel="year",
        ylabel="chance of a boy, θ",
    )
    percent(ax.yaxis)
    covering: Style = {"color": DATA["color"], "linewidth": 1.2}
    missing: Style = POSTERIOR | {"linewidth": 4}
    ax.vlines(years[~misses], low[~misses], high[~misses], **covering)
    ax.vlines(years[misses], low[misses], high[misses], **missing)
    ax.axhline(pooled, **TRUTH)
    ax.axhline(0.5, **SERIES[1])
    intervals = {"a year's 95% interval": covering, "one that misses": missing}
    legend(ax, intervals | {"pooled rate": TRUTH, "even odds": SERIES[1]})
    return Picture(
        ax,
        f"A vertical interval for each year. All are centred above 50%, and {misses.sum()} lie "
        f"wholly above or below the pooled rate of {pooled:.1%}.",
    )
