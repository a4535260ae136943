"""The figures of lecture 5."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers.inference import Dirichlet, Gamma, Normal, NormalInverseGamma
from helpers.inference.inputs import Array
from helpers.plots import (
    DATA,
    POSTERIOR,
    PRIOR,
    SERIES,
    TRUTH,
    Picture,
    Style,
    label,
    legend,
    new_axes,
    new_panels,
)

DRAWS: Style = DATA | {"color": POSTERIOR["color"], "markersize": 3, "markeredgewidth": 0}
_CORNERS = np.array([[0.5, 3**0.5 / 2], [0, 0], [1, 0]])


def on_simplex(shares: ArrayLike) -> Array:
    """The x and y in `draw_simplex`'s triangle of three shares, or of each row of them."""
    return (np.asarray(shares) @ _CORNERS).T


def draw_simplex(ax: Axes, names: Sequence[str]) -> None:
    """An empty triangle, ruled at every quarter, with its top, left and right corners named."""
    ax.set(xlim=(-0.14, 1.14), ylim=(-0.11, 0.97), aspect="equal")
    ax.set_axis_off()
    for corner, (name, up) in enumerate(zip(names, (4, -5, -5), strict=True)):
        x, y = _CORNERS[corner]
        label(ax, x, y, name, offset=(0, up))
        for share in (0, 0.25, 0.5, 0.75):
            ends = np.roll([[share, 1 - share, 0], [share, 0, 1 - share]], corner, axis=1)
            ax.plot(*on_simplex(ends), color="#DDDDDD" if share else DATA["color"], linewidth=1)


def peas(prior: Dirichlet, posterior: Dirichlet, theory: ArrayLike) -> Picture:
    """Draws from the prior and the posterior of Mendel's three shares."""
    panels = new_panels("The plants shrink a triangle of possibilities to a spot")
    rng = np.random.default_rng(5)
    circles = DRAWS | {"color": PRIOR["color"], "fillstyle": "none", "markeredgewidth": 0.7}
    cross: Style = DATA | {"color": TRUTH["color"], "marker": "+", "markersize": 16}
    for ax, belief, style in zip(panels, (prior, posterior), (circles, DRAWS), strict=True):
        draw_simplex(ax, ["both", "one", "neither"])
        ax.plot(*on_simplex(belief.rvs(500, random_state=rng)), **style)
        ax.plot(*on_simplex(theory), **cross)
        ax.set_title(f"{belief}", loc="center")
    legend(panels[0], {"prior draws": circles, "posterior draws": DRAWS, "theory, 9:6:1": cross})
    return Picture(
        panels[0],
        "Two triangles whose corners are both dominant traits, one and neither. Draws from the "
        "prior cover most of the first. Draws from the posterior form a small spot near the "
        "left edge of the second, on top of the cross that marks Mendel's theory.",
    )


def kick_rate(prior: Gamma, posterior: Gamma, rates: Array, density: Array) -> Picture:
    """The Gamma posterior of the rate of deaths, with some of a grid's heights on top."""
    ax = new_axes(
        "Two additions give the curve that the grid works out point by point",
        xlabel="rate r, in deaths per corps-year",
        ylabel="density",
        xlim=(0, 1.2),
        ylim=(-0.15, 8),
    )
    ax.plot(rates, prior.pdf(rates), **PRIOR)
    ax.plot(rates, posterior.pdf(rates), **POSTERIOR)
    ax.plot(rates[::20], density[::20], **DATA)
    legend(ax, {f"prior, {prior}": PRIOR, f"posterior, {posterior}": POSTERIOR, "grid": DATA})
    return Picture(
        ax,
        f"The broad prior {prior} and the narrow posterior {posterior}, which peaks at "
        f"{posterior.mode():.2f} deaths per corps-year. The grid's points lie on the posterior.",
    )


def michelson(speeds: Array, posterior: Normal, truth: float) -> Picture:
    """Michelson's runs in order, with the credible interval and the true speed."""
    ax = new_axes(
        "The interval is narrow, and the true speed is far outside it",
        xlabel="run, in order",
        ylabel="speed of light in air, km/s",
        xlim=(0, len(speeds) + 1),
    )
    ax.yaxis.set_major_formatter("{x:,.0f}")
    band: Style = {"facecolor": POSTERIOR["color"], "alpha": 0.35}
    joined: Style = DATA | {"linestyle": "solid", "linewidth": 0.7, "markersize": 4}
    ax.axhspan(*np.array(posterior.interval(0.95)), **band)
    ax.axhline(truth, **TRUTH)
    ax.plot(np.arange(1, len(speeds) + 1), speeds, **joined)
    legend(ax, {"measurements": joined, "95% credible interval for μ": band, "true speed": TRUTH})
    return Picture(
        ax,
        "Michelson's measurements in order wander up and down in streaks around a thin band, the "
        "credible interval. The true speed lies well below the band and below nearly every run.",
    )


def newcomb(times: Array, posterior: NormalInverseGamma) -> Picture:
    """Newcomb's measurements as stacked dots, above the posterior of their mean."""
    top, bottom = new_panels(
        "One Normal has to cover both a tight cluster and two strays",
        rows=2,
        columns=1,
        sharex=True,
    )
    ordered = np.sort(times)
    top.plot(ordered, 1 + np.arange(len(ordered)) - np.searchsorted(ordered, ordered), **DATA)
    top.set(ylabel="count", ylim=(0, 8), yticks=[0, 4, 8])
    for stray in ordered[:2]:
        label(top, stray, 1, f"{stray:.0f}".replace("-", "−"))
    mu, marginal = np.linspace(-50, 45, 800), posterior.marginal_mean()
    bottom.plot(mu, marginal.pdf(mu), **POSTERIOR)
    bottom.set(xlabel="travel time less 24,800 ns", ylabel="density", xlim=(-50, 45))
    label(bottom, marginal.loc, 0.2, "posterior of μ", POSTERIOR, offset=(-14, 0))
    return Picture(
        top,
        "Newcomb's measurements pile up between 16 and 40, apart from two at −44 and −2. Below "
        f"them, the posterior of the mean is a narrow peak at {marginal.loc:.1f}.",
    )


def two_kinds_of_noise(mu: Array, cases: Mapping[str, tuple[Array, Array, Array]]) -> Picture:
    """For each case: its values, and the posteriors under Normal and under Cauchy noise."""
    panels = new_panels(
        "Cauchy noise can ignore a stray value, or keep two answers open",
        rows=len(cases),
        columns=1,
        height=4.6,
        sharex=True,
    )
    for ax, (name, (values, normal, cauchy)) in zip(panels, cases.items(), strict=True):
        ax.plot(mu, normal, **SERIES[1])
        ax.plot(mu, cauchy, **POSTERIOR)
        ax.plot(values, np.zeros(len(values)), **DATA)
        ax.set(title=name, ylabel="density", xlim=(-60, 45))
    panels[-1].set_xlabel("μ, travel time less 24,800 ns")
    legend(
        panels[0], {"values": DATA, "with Normal noise": SERIES[1], "with Cauchy noise": POSTERIOR}
    )
    return Picture(
        panels[0],
        "With five values near 29 and one at −44, the posterior under Cauchy noise stays with the "
        "five, and the one under Normal noise moves into the gap. With only 28 and −44, the first "
        "has a peak at each value, and the second has one peak midway, where there are no data.",
    )
