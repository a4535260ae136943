"""The figures of lecture 7."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from helpers.inference import Beta, Normal
from helpers.inference.inputs import Array
from helpers.inference.online import Path
from helpers.plots import (
    DATA,
    LIKELIHOOD,
    MEAN,
    POSTERIOR,
    SERIES,
    TRUTH,
    Picture,
    Style,
    label,
    legend,
    new_axes,
    percent,
)

_YEARLY: Style = DATA | {"markersize": 4}
BAND: Style = {"facecolor": POSTERIOR["color"], "alpha": 0.18}
OWNER_STYLES = {"veteran": POSTERIOR, "new owner": SERIES[1], "investor": SERIES[2]}
RULE_STYLES = {"equal shares": SERIES[3], "greedy": SERIES[1], "Thompson": POSTERIOR}


def draw_path(ax: Axes, times: Array, path: Path[Any]) -> None:
    """Draw a path's mean inside its 95% intervals."""
    ax.fill_between(times, *path.interval(0.95), **BAND)
    ax.plot(times, path.mean(), **POSTERIOR)


def orders(paths: Mapping[str, Path[Beta]]) -> Picture:
    """The posterior mean along three orderings of the same customers."""
    ax = new_axes(
        "The order changes the route, but not the destination",
        xlabel="customers seen",
        ylabel="posterior mean of churn rate",
        ylim=(0, 0.17),
    )
    percent(ax.yaxis)
    styles = dict(zip(paths, [POSTERIOR, SERIES[1], SERIES[2]], strict=True))
    for name, path in paths.items():
        ax.plot(np.arange(1, len(path) + 1), path.mean(), **styles[name])
    end = path[-1]
    ax.plot(len(path), end.mean(), **MEAN)
    label(ax, len(path), end.mean(), f"{end}", offset=(8, 0))
    ax.set_xlim(0, 1.17 * len(path))
    legend(ax, styles)
    return Picture(
        ax,
        "The posterior mean against customers seen, for three orders of the same data. With the "
        "churners first it shoots up and sinks; with them last it sinks and shoots up. All three "
        f"curves end at the mean of {end}.",
    )


def concentration(path: Path[Beta], outcomes: Array, truth: float) -> Picture:
    """A posterior closing in on the MLE, and both on the true rate."""
    seen = np.arange(1, len(path) + 1, dtype=float)
    ax = new_axes(
        "The posterior closes in on the MLE, and both on the true rate",
        xlabel="customers seen (simulated)",
        ylabel="churn rate θ",
        xlim=(0, len(path)),
        ylim=(0, 0.25),
    )
    percent(ax.yaxis)
    ax.axhline(truth, **TRUTH)
    draw_path(ax, seen, path)
    ax.plot(seen, outcomes.cumsum() / seen, **LIKELIHOOD)
    key = {"posterior mean": POSTERIOR, "95% interval": BAND, "MLE": LIKELIHOOD}
    legend(ax, key | {"true rate": TRUTH})
    return Picture(
        ax,
        "The posterior mean with its 95% interval, and the MLE, against customers seen. The MLE "
        "starts off the top of the picture, then joins the mean near the true rate. The interval "
        "narrows overall, but jumps wider at each early churner.",
    )


def running_lead(scores: Mapping[str, Array]) -> Picture:
    """How far the veteran's total log score is ahead of each rival's."""
    ax = new_axes(
        "The cost of a poor prior does not keep growing",
        xlabel="customers seen (simulated)",
        ylabel="veteran's lead in total log score",
        xlim=(0, len(scores["veteran"])),
    )
    ax.axhline(0, color=DATA["color"], linewidth=1)
    rivals = [name for name in scores if name != "veteran"]
    for name in rivals:
        lead = np.cumsum(scores["veteran"] - scores[name])
        ax.plot(np.arange(1, len(lead) + 1), lead, **OWNER_STYLES[name])
    legend(ax, {f"over the {name}": OWNER_STYLES[name] for name in rivals})
    return Picture(
        ax,
        "The veteran's lead in total log score over each rival, against customers seen. Both "
        "curves jump about at first, then move in ever smaller steps and stay within four points.",
    )


def coal_axes(title: str, years: Array, counts: Array) -> Axes:
    """The yearly counts of coal disasters, ready for a path to be drawn over them."""
    ax = new_axes(
        title,
        xlabel="year",
        ylabel="disasters a year",
        xlim=(years[0] - 1, years[-1] + 1),
        ylim=(-0.25, 7),
    )
    ax.plot(years, counts, **_YEARLY)
    return ax


def stale_posterior(years: Array, counts: Array, path: Path[Any]) -> Picture:
    """A posterior that forgets nothing, left behind by a falling rate."""
    ax = coal_axes("With a perfect memory, the posterior is confident and wrong", years, counts)
    draw_path(ax, years, path)
    legend(ax, {"disasters": DATA, "posterior mean": POSTERIOR, "95% interval for the rate": BAND})
    return Picture(
        ax,
        "Coal disasters in each year fall from about three to about one around 1890. The posterior "
        "mean sinks only slowly, inside an ever narrower interval that stays above most counts.",
    )


def score_by_forgetting(totals: Mapping[float, float]) -> Picture:
    """The total one-step log score at each forgetting factor."""
    ax = new_axes(
        "Forgetting too little costs more here than forgetting too much",
        xlabel="forgetting factor λ",
        ylabel="total one-step log score",
    )
    ax.plot(list(totals), list(totals.values()), **SERIES[0], marker="o", markersize=5)
    best = max(totals, key=lambda factor: totals[factor])
    ax.plot(best, totals[best], **MEAN)
    label(ax, best, totals[best], f"best: λ = {best:g}", offset=(0, 9))
    label(ax, 1, totals[1], "no forgetting", offset=(-9, 0))
    ax.margins(y=0.15)
    return Picture(
        ax,
        f"The total log score against the forgetting factor rises gently to a broad top at {best:g}"
        ", then falls steeply to its lowest value at 1, where nothing is forgotten.",
    )


def nile(years: Array, volumes: Array, remembering: Path[Normal], fading: Path[Normal]) -> Picture:
    """The Nile's mean flow, estimated with and without forgetting."""
    ax = new_axes(
        "Forgetting follows the Nile's drop, and then chases its noise",
        xlabel="year",
        ylabel="yearly flow (10⁸ m³)",
        xlim=(years[0] - 1, years[-1] + 1),
    )
    ax.plot(years, volumes, **_YEARLY)
    draw_path(ax, years, fading)
    ax.plot(years, remembering.mean(), **SERIES[2])
    key = {"flow": DATA, "with forgetting": POSTERIOR, "its 95% interval": BAND}
    legend(ax, key | {"without": SERIES[2]})
    return Picture(
        ax,
        "The Nile's yearly flow drops after 1898. The mean with forgetting follows within a few "
        "years and keeps wobbling. The mean without is smooth, and stays too high for decades.",
    )


def regret(losses: Mapping[str, Array]) -> Picture:
    """Each rule's average regret as customers accumulate, from a row of worlds for each."""
    ax = new_axes(
        "Thompson sampling pays to learn, and then nearly stops paying",
        xlabel="customers seen (simulated)",
        ylabel="average regret (customers lost)",
    )
    for name, loss in losses.items():
        total = loss.mean(axis=1).cumsum()
        ax.plot(np.arange(1, len(total) + 1), total, **RULE_STYLES[name])
    ax.set(xlim=(0, len(total)), ylim=(0, None))
    legend(ax, RULE_STYLES)
    return Picture(
        ax,
        "Average regret against customers seen. Equal shares climbs in a steep straight line. "
        "Greedy climbs about half as steeply. Thompson sampling bends over, and ends lowest.",
    )
