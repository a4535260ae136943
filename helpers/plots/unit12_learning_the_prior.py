"""The figures of lecture 12."""

from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from helpers.inference import Beta
from helpers.inference.inputs import Array
from helpers.plots import (
    DATA,
    LIKELIHOOD,
    MAP,
    MEAN,
    MLE,
    POSTERIOR,
    PREDICTIVE,
    PRIOR,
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

_PALE: Style = {"facecolor": "#D5D5D5"}


def log_axis(ax: Axes, low: float, high: float, name: str) -> None:
    """A logarithmic horizontal axis with plain numbers on it."""
    ax.set(xscale="log", xlim=(low, high), xlabel=name)
    ax.xaxis.set_major_formatter("{x:,.10g}")
    ax.minorticks_off()


def evidence_is_a_bet(hits: NDArray[np.int64], at_bats: int, mean: float) -> Picture:
    """The counts that a wide and a narrow prior predict, over the counts that came."""
    counts = np.arange(31)
    ax = new_axes(
        "A wide prior wastes its probability on counts that never came",
        xlabel=f"hits in {at_bats} at-bats",
        ylabel="share of players",
        xlim=(-0.5, 30.5),
        ylim=(0, 0.3),
    )
    percent(ax.yaxis)
    bars(ax, counts, np.bincount(hits, minlength=len(counts)) / len(hits), **_PALE)
    styles = {5: SERIES[1], 500: PREDICTIVE}
    for strength, style in styles.items():
        forecast = Beta.from_mean(mean, strength=strength).predictive(trials=at_bats)
        ax.plot(counts, forecast.pmf(counts), **style)
    names = {f"predicted at strength {strength}": style for strength, style in styles.items()}
    legend(ax, {"the real players": _PALE} | names)
    return Picture(
        ax,
        f"A histogram of the players' hits, from {hits.min()} to {hits.max()}. The prediction of "
        "a prior of strength 500 covers about that range. That of strength 5 is spread from 0 "
        "to beyond 30, and is less than half as high in the middle of their range.",
    )


def flat_evidence(kept: Array, relative: Array, by_evidence: float, by_stein: float) -> Picture:
    """The evidence, as a share of its maximum, against the share of a deviation that is kept."""
    ax = new_axes(
        "The evidence can hardly tell the two answers apart",
        xlabel="share kept, c",
        ylabel="evidence ÷ its maximum",
        xlim=(0, 1),
        ylim=(0, 1.2),
    )
    ax.plot(kept, relative, **LIKELIHOOD)
    for share, name, style in [(by_evidence, "maximum", MLE), (by_stein, "James–Stein", MEAN)]:
        height = float(np.interp(share, kept, relative))
        mark(ax, share, style, height)
        label(ax, share, height, f"{name}, {share:.3f}", style, (4, 7))
    return Picture(
        ax,
        f"The evidence against the share kept. It is nearly level from 0 to {by_stein:.3f}, with "
        f"a slight peak at {by_evidence:.3f}, and falls to almost nothing by 0.7.",
    )


def hyperposterior(means: Array, kept: Array, mass: Array, peak: tuple[float, float]) -> Picture:
    """The posterior over the two hyperparameters; `peak` is the best (mean, share kept)."""
    ax = new_axes(
        "Empirical Bayes keeps one point of a broad posterior",
        xlabel="share kept, c",
        ylabel="prior mean μ",
        xlim=(0, 0.8),
        ylim=(0.2, 0.34),
    )
    percent(ax.yaxis)
    heights = np.sort(mass, axis=None)[::-1]
    # Take cells from the highest down, until they hold the wanted share.
    outer, inner = heights[np.searchsorted(heights.cumsum(), [0.9, 0.5])]
    shades = {"90% of the posterior": "#CDE6DE", "50%": "#74B5A2"}
    ax.contourf(kept, means, mass, [outer, inner, 1], colors=list(shades.values()))
    centre = mass.sum(axis=0) @ kept, mass.sum(axis=1) @ means
    ax.plot(peak[1], peak[0], **MLE)
    ax.plot(*centre, **MEAN)
    regions = {name: {"facecolor": shade} for name, shade in shades.items()}
    legend(ax, regions | {"highest evidence": MLE, "posterior mean": MEAN})
    return Picture(
        ax,
        "The posterior over the prior's mean and the share kept. Nine tenths of it lie in a "
        "region from a share of 0 to about a half, with means from about 23% to 30%. The point of "
        f"highest evidence is near its left edge, and its mean is at a share of {centre[0]:.2f}.",
    )


def course_in_one_picture(
    mle: float, posterior: Beta, empirical: Beta, hierarchical: Callable[[float], float]
) -> Picture:
    """Five ways to treat one model, each with what it says about the same player."""
    scheme, beliefs = new_panels(
        "One model, and one choice at each level: fix it, maximise or average",
        height=4.9,
        width_ratios=[2.05, 1],
    )
    rungs = {
        "Maximum likelihood\nunit 1": ("no prior", "maximise"),
        "MAP\nunits 3, 8, 9, 11": ("fix", "maximise"),
        "Whole posterior\nunits 2, 4–8, 10": ("fix", "average"),
        "Empirical Bayes\nunit 12": ("maximise", "average"),
        "Hierarchical model\nunit 12": ("average", "average"),
    }
    _draw_scheme(scheme, rungs)
    theta = np.linspace(0.18, 0.45, 120)
    densities = [posterior.pdf(theta), empirical.pdf(theta), [hierarchical(x) for x in theta]]
    floors = np.arange(len(rungs))[::-1] - 0.4
    beliefs.set(xlim=(0.18, 0.45), ylim=scheme.get_ylim(), yticks=[], xlabel="his chance of a hit")
    beliefs.spines["left"].set_visible(False)
    percent(beliefs.xaxis)
    beliefs.text(0.315, 5.05, "What it says\nabout Clemente", ha="center", va="center")
    beliefs.hlines(floors, 0.18, 0.45, color=DATA["color"], linewidth=0.6)
    for floor, point, style in [(floors[0], mle, MLE), (floors[1], posterior.mode(), MAP)]:
        beliefs.plot([point, point], [floor, floor + 0.5], color=style["color"])
        beliefs.plot(point, floor + 0.5, **style)
    for floor, density in zip(floors[2:], densities, strict=True):
        top = floor + 0.85 * np.asarray(density) / np.max(densities)
        beliefs.fill_between(theta, floor, top, color=POSTERIOR["color"], alpha=0.15)
        beliefs.plot(theta, top, **POSTERIOR)
    return Picture(
        scheme,
        "A model runs from hyperparameters to parameters to data. Maximum likelihood has no prior "
        "and maximises over the parameters. The MAP fixes the prior and maximises. The whole "
        "posterior fixes the prior and averages. Empirical Bayes maximises over the prior and "
        "averages over the parameters. A hierarchical model averages over both. Beside each is "
        "its answer for Clemente: two points, then a wide curve, a narrow one and a wider one.",
    )


def _draw_scheme(ax: Axes, rungs: Mapping[str, tuple[str, str]]) -> None:
    ax.set(xlim=(0, 1), ylim=(-0.55, 5.6))
    ax.set_axis_off()
    columns = [0.485, 0.725, 0.95]
    fills = {"fix": "#D6E8F4", "maximise": "#F7DDCB", "average": "#CDE6DE"}
    levels = [("prior\nη", PRIOR), ("parameters\nθ", POSTERIOR), ("data\nD", DATA)]
    for x, (name, style) in zip(columns, levels, strict=True):
        box = {"boxstyle": "round", "facecolor": "white", "edgecolor": style["color"]}
        ax.text(x, 5.05, name, ha="center", va="center", fontsize=11, bbox=box)
    for x in (0.577, 0.866):
        ax.text(x, 5.05, "→", ha="center", va="center", fontsize=15)
    for row, (name, choices) in enumerate(reversed(list(rungs.items()))):
        method, units = name.split("\n")
        ax.text(0, row + 0.03, method, fontsize=11, fontweight="bold", va="bottom")
        ax.text(0, row - 0.03, units, fontsize=11, va="top")
        for x, action in zip(columns, [*choices, "observe"], strict=True):
            box = {"boxstyle": "round", "facecolor": fills.get(action, "none"), "edgecolor": "none"}
            ax.text(x, row, action, ha="center", va="center", fontsize=11, bbox=box)
