"""The figures of lecture 2."""

from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from numpy.typing import NDArray

from helpers.inference import Beta
from helpers.plots import (
    PREDICTIVE,
    PRIOR,
    SERIES,
    Picture,
    Style,
    bars,
    label,
    legend,
    new_axes,
    new_panels,
    percent,
)

PRIOR_AREA: Style = {"facecolor": to_rgba(PRIOR["color"], 0.25), "linewidth": 0}
HIGH_CHURN = 0.10


def finite_peak(belief: Beta) -> float:
    """The height that a frame must clear. It is 0 for a spike, which may leave the frame."""
    peaked = min(belief.alpha, belief.beta) >= 1 and belief.strength > 2
    return float(belief.pdf(belief.mode())) if peaked else 0


def slices(density: Callable[[NDArray[np.float64]], NDArray[np.float64]]) -> Picture:
    """One belief cut into 5 and into 20 slices, as probabilities and as densities."""
    probability, per_width = new_panels("Thinner slices hold less probability, at the same density")
    looks: dict[int, Style] = {
        5: {"facecolor": "none", "edgecolor": SERIES[0]["color"], "linewidth": 1.3},
        20: PRIOR_AREA | {"edgecolor": "white", "linewidth": 0.8},
    }
    for count, look in reversed(looks.items()):
        width, within = 1 / count, 100
        theta = ((np.arange(count * within) + 0.5) * width / within).reshape(count, within)
        height = density(theta).mean(axis=1)
        bars(probability, theta.mean(axis=1), height * width, width, **look)
        bars(per_width, theta.mean(axis=1), height, width, **look)
    theta = np.linspace(0, 1, 200)
    per_width.plot(theta, density(theta), **PRIOR)
    probability.set(ylabel="probability of the slice", ylim=(0, 0.32))
    per_width.set(ylabel="probability ÷ width", ylim=(0, 1.6))
    for ax in (probability, per_width):
        ax.set(xlabel="chance of heads θ", xlim=(0, 1))
    key = {f"{count} slices": look for count, look in looks.items()}
    legend(per_width, key | {"density": PRIOR})
    return Picture(
        probability,
        "On the left, the bars of 20 slices are about a quarter as high as those of 5 slices. On "
        "the right, divided by their widths, both sets of bars follow the same arched density.",
    )


def shapes(named: Mapping[str, Beta]) -> Picture:
    """Six Betas, each under the name of its shape."""
    panels = new_panels(
        "α decides what happens at 0, and β what happens at 1",
        rows=2,
        columns=3,
        height=4.4,
        sharex=True,
        sharey=True,
    )
    theta = np.linspace(0.001, 0.999, 400)
    for ax, (name, prior) in zip(panels, named.items(), strict=True):
        ax.plot(theta, prior.pdf(theta), **PRIOR)
        ax.fill_between(theta, prior.pdf(theta), **PRIOR_AREA)
        ax.set(title=f"{name}: {prior}", xlim=(0, 1), ylim=(0, 3.2), xticks=[0, 0.5, 1])
    for ax in panels[::3]:
        ax.set_ylabel("density")
    for ax in panels[3:]:
        ax.set_xlabel("θ")
    described = "; ".join(f"{prior}, {name}" for name, prior in named.items())
    return Picture(panels[0], f"Six Beta densities between 0 and 1: {described}.")


def translations(priors: Mapping[str, Beta]) -> Picture:
    """Three priors made from much the same words."""
    ax = new_axes(
        "Three readings of “about 5%” give three different priors",
        xlabel="churn rate θ",
        ylabel="density",
        xlim=(0, 0.2),
        ylim=(0, 19),
        xticks=np.linspace(0, 0.2, 5),
        yticks=[0, 5, 10, 15],
    )
    percent(ax.xaxis)
    theta = np.linspace(0, 0.2, 400)
    styles = dict(zip(priors, [PRIOR, *SERIES[:2]], strict=True))
    for name, prior in priors.items():
        ax.plot(theta, prior.pdf(theta), **styles[name])
    legend(ax, styles)
    peaks = ", ".join(f"{name} at {prior.mode():.1%}" for name, prior in priors.items())
    return Picture(ax, f"Three humps over churn rate, each with a tail to the right: {peaks}.")


def draw_high_churn(ax: Axes, prior: Beta) -> None:
    """Draw a prior across the axes, and shade its area above `HIGH_CHURN`."""
    right = ax.get_xlim()[1]
    # Just inside zero, where the density may be infinite.
    theta, tail = np.linspace(0.0002, right, 300), np.linspace(HIGH_CHURN, right, 200)
    ax.fill_between(tail, prior.pdf(tail), **PRIOR_AREA)
    ax.plot(theta, prior.pdf(theta), **PRIOR)


def owners(priors: Mapping[str, Beta]) -> Picture:
    """The two owners' priors, with the probability that each gives to high churn."""
    panels = new_panels("The same mean, but very different beliefs", sharey=True)
    for ax, (name, prior) in zip(panels, priors.items(), strict=True):
        ax.set(title=f"{name}: {prior}", xlabel="churn rate θ", xlim=(0, 0.3), ylim=(0, 25))
        percent(ax.xaxis)
        draw_high_churn(ax, prior)
        text = f"{prior.sf(HIGH_CHURN):.1%} above {HIGH_CHURN:.0%}"
        label(ax, 0.12, prior.pdf(0.12), text, PRIOR, offset=(4, 6))
    panels[0].set_ylabel("density")
    return Picture(
        panels[0],
        "The veteran's prior is a hump that peaks near 3%. The new owner's shoots up at zero and "
        "has a longer tail. The area above 10% is shaded in each, and his is about twice hers.",
    )


def predicted_counts(simulated: Mapping[str, NDArray[np.int64]], trials: int) -> Picture:
    """How often each count of churners came up, under each of three priors."""
    panels = new_panels(
        "Both owners expect a few churners; a flat prior expects anything",
        rows=3,
        columns=1,
        height=4.6,
        sharex=True,
        sharey=True,
    )
    for ax, (name, counts) in zip(panels, simulated.items(), strict=True):
        shares = np.bincount(counts, minlength=trials + 1) / len(counts)
        bars(ax, np.arange(trials + 1), shares, facecolor=PREDICTIVE["color"])
        ax.set(xlim=(-0.8, trials + 0.8), ylim=(0, 0.42), yticks=[0, 0.2, 0.4])
        percent(ax.yaxis)
        label(ax, trials / 2, 0.2, name)
    panels[1].set_ylabel("share of simulations")
    panels[2].set_xlabel(f"churners among {trials} customers")
    return Picture(
        panels[0],
        f"Three bar charts of simulated churners among {trials}. The veteran's peaks at one. The "
        "new owner's has a tall bar at zero and a longer tail. The flat prior's is level.",
    )
