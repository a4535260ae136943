"""The figures of lecture 6."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from helpers.inference.inputs import Array
from helpers.plots import (
    DATA,
    PREDICTIVE,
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

PLUG_IN: Style = SERIES[0] | {"linewidth": 1.8}
PREDICTIVE_BARS: Style = {"facecolor": PREDICTIVE["color"], "alpha": 0.4}
OBSERVED: Style = DATA | {"color": SERIES[0]["color"], "marker": "X", "markersize": 11}


def draw_forecasts(ax: Axes, plug_in: Array, full: Array) -> None:
    """Draw two forecasts of the counts 0, 1, 2, ...: the full one as bars, the plug-in as steps."""
    counts = np.arange(len(full))
    bars(ax, counts, full, **PREDICTIVE_BARS)
    ax.plot(counts, plug_in, drawstyle="steps-mid", **PLUG_IN)


def deaths_forecast(plug_in: Any, full: Any, observed: int) -> Picture:
    """Two forecasts of one corps' deaths in fifteen years, and the number that came."""
    ax = new_axes(
        "With the same mean, the predictive leaves more room for surprise",
        xlabel="deaths in corps I, 1880 to 1894",
        ylabel="probability",
        xlim=(-0.6, 25.5),
        ylim=(0, 0.16),
    )
    percent(ax.yaxis)
    counts = np.arange(27)
    draw_forecasts(ax, plug_in.pmf(counts), full.pmf(counts))
    mark(ax, observed, OBSERVED, 0.07)
    label(ax, observed, 0.07, f"{observed} died")
    legend(ax, {"plug-in: Poisson": PLUG_IN, "predictive: negative binomial": PREDICTIVE_BARS})
    return Picture(
        ax,
        "A Poisson and a wider negative binomial distribution over the number of deaths. The "
        f"observed {observed} is far out in the Poisson's tail and well within the other's.",
    )


def speed_forecast(plug_in: Any, full: Any, seen: Array, following: float) -> Picture:
    """Two forecasts of Michelson's next run, with the runs seen so far and the one that came."""
    plain, magnified = new_panels("The two forecasts look alike, until you magnify their tails")
    plain.set(ylabel="density", ylim=(0, 0.0065))
    magnified.set(ylabel="density, on a log scale", yscale="log", ylim=(1e-6, 0.01))
    speed = np.linspace(299_480, 300_180, 400)
    dots = DATA | {"markersize": 8}
    for ax in (plain, magnified):
        ax.set(xlabel="measured speed (km/s)", xlim=speed[[0, -1]])
        ax.set_xticks([299_600, 299_800, 300_000])
        ax.xaxis.set_major_formatter("{x:,.0f}")
        ax.plot(speed, plug_in.pdf(speed), **PLUG_IN)
        ax.plot(speed, full.pdf(speed), **PREDICTIVE)
        for run in seen:
            mark(ax, run, dots)
        mark(ax, following, OBSERVED, full.pdf(following))
    curves = {"plug-in: Normal": PLUG_IN, "predictive: Student t": PREDICTIVE}
    legend(plain, curves | {"runs seen": dots, "fourth run": OBSERVED})
    return Picture(
        plain,
        "A Normal curve and a Student t over the measured speed of light. On a plain scale they "
        "look alike. On a log scale the Normal plunges, and at the fourth run the t is far higher.",
    )


def replicated_statistics(checks: Mapping[str, tuple[Array, float]]) -> Picture:
    """For each named statistic, its values in the replicated data sets and in the real one."""
    panels = new_panels("The model reproduces Newcomb's spread, but not his lowest value")
    for ax, (name, (replicated, observed)) in zip(panels, checks.items(), strict=True):
        heights, edges = np.histogram(replicated, bins=25)
        width = edges[1] - edges[0]
        bars(ax, edges[:-1] + width / 2, heights, width, **PREDICTIVE_BARS)
        low, high = min(edges[0], observed), max(edges[-1], observed)
        margin = 0.08 * (high - low)
        ax.set(xlabel=f"{name} (ns)", xlim=(low - margin, high + margin))
        ax.set_ylim(0, 1.1 * heights.max())
        mark(ax, observed, OBSERVED, 1.05 * heights.max())
    panels[0].set_ylabel("replicated data sets")
    legend(panels[0], {"replicated": PREDICTIVE_BARS, "Newcomb's data": OBSERVED})
    return Picture(
        panels[0],
        "Two histograms of replicated data sets. Newcomb's standard deviation is in the middle of "
        "the replicated ones. His minimum is far to the left of the replicated minima.",
    )
