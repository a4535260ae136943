"""The figures of lecture 10."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from scipy import stats

from helpers.inference import Beta
from helpers.inference.inputs import Array
from helpers.plots import (
    MAP,
    MEAN,
    POSTERIOR,
    SERIES,
    Picture,
    Style,
    bars,
    label,
    legend,
    mark,
    new_axes,
    new_panels,
    percent,
)
from helpers.plots.unit08_regularisation import ellipse

LAPLACE: Style = SERIES[2]
HISTOGRAM: Style = {"facecolor": "#C4C4C4", "edgecolor": "none"}
TRACE: Style = {"color": "#444444", "linewidth": 0.8}


def histogram(ax: Axes, draws: Array, edges: Array) -> None:
    """Draws as a density. Those beyond the edges still count in the total."""
    width = edges[1] - edges[0]
    heights = np.histogram(draws, edges)[0] / (len(draws) * width)
    bars(ax, edges[:-1] + width / 2, heights, width, **HISTOGRAM)


def coarse_grids(grids: Mapping[int, tuple[Array, Array]], exact: Beta) -> Picture:
    """The first parameter's posterior, from a grid's points and masses in each dimension."""
    panels = new_panels(
        "The same number of cells sees less as parameters are added",
        columns=len(grids),
        height=3.6,
        sharey=True,
    )
    theta = np.linspace(0, 0.25, 200)
    for ax, (dimension, (points, mass)) in zip(panels, grids.items(), strict=True):
        centres, which = np.unique(points[:, 0], return_inverse=True)
        width = centres[1] - centres[0]
        bars(ax, centres, np.bincount(which, mass) / width, 0.94 * width, **HISTOGRAM)
        ax.plot(theta, exact.pdf(theta), **POSTERIOR)
        ax.set(xlim=(0, 0.25), ylim=(0, 16), xticks=[0, 0.1, 0.2], xlabel="first churn rate")
        ax.set_title(f"d = {dimension}: {len(centres)} cells a side")
        percent(ax.xaxis)
    panels[0].set_ylabel("density")
    legend(panels[0], {"exact": POSTERIOR, "grid": HISTOGRAM})
    return Picture(
        panels[0],
        "The exact posterior of one churn rate, over bars from grids of equal size. With two "
        "parameters the bars follow the curve. With six, one wide bar holds nearly all the mass.",
    )


def parabola(exact: Beta, mode: float, sd: float) -> Picture:
    """A posterior and its Laplace approximation, as log densities and as densities."""
    logs, densities = new_panels("A parabola on the log scale is a Normal curve", height=3.8)
    theta = np.linspace(0.002, 0.18, 300)
    logs.plot(theta, exact.logpdf(theta) - exact.logpdf(mode), **POSTERIOR)
    logs.plot(theta, -(((theta - mode) / sd) ** 2) / 2, **LAPLACE)
    logs.set(ylim=(-6, 0.4), ylabel="log density, less its peak")
    densities.plot(theta, exact.pdf(theta), **POSTERIOR)
    densities.plot(theta, stats.norm.pdf(theta, mode, sd), **LAPLACE)
    densities.set(ylim=(0, 16), ylabel="density")
    for ax in (logs, densities):
        ax.set(xlim=(0, 0.18), xticks=[0, 0.05, 0.1, 0.15], xlabel="churn rate θ")
        percent(ax.xaxis)
        mark(ax, mode, MAP)
    legend(logs, {"exact": POSTERIOR, "Laplace": LAPLACE, "MAP": MAP})
    return Picture(
        logs,
        "The exact log posterior and a parabola touch at the MAP. The parabola is too high on the "
        "left and too low on the right, and so is the Normal density that it turns into.",
    )


def three_answers(points: Array, mass: Array, mode: Array, root: Array, draws: Array) -> Picture:
    """Two weights' posterior by a square grid, by Laplace and by draws. root @ root.T is H⁻¹."""
    ax = new_axes(
        "The three methods agree, but the ellipses miss a slight skew",
        xlabel="w₀: log-odds of distress at 70 °F",
        ylabel="w₁: change for each 10 °F",
        xlim=(-4.8, -1.5),
        ylim=(-2.8, 0.6),
        height=4.4,
    )
    dots: Style = {"color": "#909090", "marker": ".", "linestyle": "none", "markersize": 3}
    ax.plot(*draws.T, **dots, zorder=1)
    shares = np.array([0.95, 0.5])
    tallest_first = np.sort(mass)[::-1]
    levels = tallest_first[np.searchsorted(tallest_first.cumsum(), shares)]
    side = round(len(mass) ** 0.5)
    tables = [column.reshape(side, side) for column in (*points.T, mass)]
    ax.contour(*tables, levels, colors=POSTERIOR["color"])
    for radius in np.sqrt(-2 * np.log(1 - shares)):
        ax.plot(*ellipse(mode, root @ root.T, radius), **LAPLACE)
    ax.plot(*mode, **MAP)
    key = {"grid (50% and 95%)": POSTERIOR, "Laplace": LAPLACE}
    legend(ax, key | {"Metropolis draws": dots | {"markersize": 7}, "MAP": MAP})
    return Picture(
        ax,
        "The posterior of intercept and slope is a tilted oval. The draws fill the grid's "
        "contours. Laplace's ellipses have nearly the same shape, but lie a little to the right.",
    )


def risk_at_launch(risks: Array, plug_in: float) -> Picture:
    """Draws of one ring's chance of distress, with their mean and the plug-in."""
    ax = new_axes(
        "At 31 °F the risk is probably high, and far from pinned down",
        xlabel="chance of distress for one ring",
        ylabel="posterior density",
        xlim=(0, 1),
        ylim=(0, 3.6),
        height=3.6,
    )
    percent(ax.xaxis)
    histogram(ax, risks, np.linspace(0, 1, 26))
    for x, text, style, side in [
        (risks.mean(), "averaged", MEAN, -1),
        (plug_in, "plug-in", MAP, 1),
    ]:
        mark(ax, x, style, 3.1)
        label(ax, x, 3.1, f"{text} {x:.0%}", style, (side, 3))
    return Picture(
        ax,
        "A histogram of the risk piles up above 85%, with a long tail that reaches almost to zero. "
        "The tail pulls the averaged risk below the plug-in.",
    )


def wall_and_slope(weights: Array, mass: Array, mode: float, sd: float, draws: Array) -> Picture:
    """The lopsided posterior of one weight on separable data, by all three methods."""
    ax = new_axes(
        "On separable data, the peak says little about the posterior",
        xlabel="weight w",
        ylabel="density",
        xlim=(-10, 32),
        ylim=(0, 0.11),
        height=3.6,
    )
    histogram(ax, draws, np.linspace(-10, 32, 43))
    ax.plot(weights, mass / (weights[1] - weights[0]), **POSTERIOR)
    ax.plot(weights, stats.norm.pdf(weights, mode, sd), **LAPLACE)
    mark(ax, mode, MAP)
    legend(ax, {"grid": POSTERIOR, "Laplace": LAPLACE, "Metropolis draws": HISTOGRAM, "MAP": MAP})
    return Picture(
        ax,
        "The posterior rises like a wall just above zero, then falls slowly. The draws follow it. "
        "Laplace's bell spills over the wall into negative weights, and misses the long tail.",
    )
