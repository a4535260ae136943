"""The figures of lecture 8."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from scipy import stats

from helpers.inference.inputs import Array
from helpers.plots import (
    DATA,
    MAP,
    POSTERIOR,
    PRIOR,
    SERIES,
    TRUTH,
    Picture,
    Style,
    legend,
    new_axes,
    new_panels,
)

# A two-dimensional Normal has 95% of its probability within this many sds of its mean.
_RADIUS_95 = float(np.sqrt(-2 * np.log(0.05)))


def ellipse(centre: Array, covariance: Array, radius: float = _RADIUS_95) -> Array:
    """Two rows of coordinates: the contour of a two-dimensional Normal, `radius` sds out."""
    angle = np.linspace(0, 2 * np.pi, 120)
    circle = radius * np.array([np.cos(angle), np.sin(angle)])
    return centre[:, None] + np.linalg.cholesky(covariance) @ circle


def feature_rows(ax: Axes, names: Sequence[str]) -> None:
    """Give each feature a row, from the top down, and rule a line at a weight of zero."""
    ax.set_yticks(range(len(names)), names)
    ax.set(ylim=(len(names) - 0.4, -0.6), xlabel="weight (points per sd)")
    ax.axvline(0, color=DATA["color"], linewidth=0.8)


def fit_and_forecast(seen: tuple[Array, Array], unseen: tuple[Array, Array]) -> Picture:
    """Predictions against outcomes. Each pair is (outcomes, predictions)."""
    panels = new_panels(
        "Least squares fits the patients it has seen, and fails on the rest", sharey=True
    )
    for ax, (outcomes, predictions), who in zip(
        panels, [seen, unseen], ["the clinic's {} patients", "{} new patients"], strict=True
    ):
        ax.plot(outcomes, predictions, **DATA, alpha=0.6, markeredgewidth=0)
        ax.plot([0, 360], [0, 360], **TRUTH)
        ax.set(title=who.format(len(outcomes)), xlabel="actual progression", xlim=(0, 360))
    panels[0].set_ylabel("predicted progression")
    legend(panels[0], {"a patient": DATA, "a perfect prediction": TRUTH})
    return Picture(
        panels[0],
        "Two scatter plots of predicted against actual progression. The clinic's own patients lie "
        "near the diagonal. The new patients scatter widely, and some predictions are negative.",
    )


def two_priors(prior_sd: float, scale: float) -> Picture:
    """A Normal and a Laplace prior on one weight, and the regulariser that each becomes."""
    density, cost = new_panels("The Laplace prior has a corner at zero, and so has its regulariser")
    weight = np.linspace(-60, 60, 481)
    styles = {f"Normal, τ = {prior_sd:g}": PRIOR, f"Laplace, b = {scale:g}": SERIES[0]}
    priors = [stats.norm(0, prior_sd), stats.laplace(0, scale)]
    for prior, style in zip(priors, styles.values(), strict=True):
        density.plot(weight, prior.pdf(weight), **style)
        cost.plot(weight, prior.logpdf(0) - prior.logpdf(weight), **style)
    for ax, height in [(density, "prior density"), (cost, "−log prior, above its minimum")]:
        ax.set(xlabel="weight (points per sd)", ylabel=height, xlim=(-60, 60), ylim=(0, None))
    legend(density, styles)
    return Picture(
        density,
        "Left: a rounded Normal density and a pointed Laplace density of about the same spread. "
        "Right: their regularisers, a parabola that is level at zero and a V that is not.",
    )


def lasso_path(scales: Array, path: Array, names: Sequence[str]) -> Picture:
    """The lasso's weights, one row of `path` for each Laplace scale."""
    ax = new_axes(
        "As the prior widens, the weights leave zero one at a time",
        height=4.4,
        xlabel="Laplace scale b",
        ylabel="weight (points per sd)",
        xscale="log",
        xlim=(scales[0], scales[-1]),
    )
    ax.set_xticks([0.1, 0.2, 0.5, 1, 2, 5])
    ax.xaxis.set_major_formatter("{x:g}")
    ax.minorticks_off()
    # From the lowest label up, each pushed clear of the one below it.
    height = -np.inf
    for rank, j in enumerate(j for j in np.argsort(path[-1]) if path[-1, j]):
        style = SERIES[rank % len(SERIES)]
        height = max(path[-1, j], height + 2.3)
        ax.plot(scales, path[:, j], **style)
        ax.annotate(
            f"{names[j]} ({j + 1})",
            (1.01, height),
            xycoords=ax.get_yaxis_transform(),
            color=style["color"],
            verticalalignment="center",
        )
    ax.set_ylim(top=height + 2)
    return Picture(
        ax,
        "The lasso's weights against the Laplace scale. All are zero at the left. The weights of "
        "bmi and ltg leave zero first and grow largest, then bp, then hdl, which is negative.",
    )


def normal_clouds(covariances: Mapping[str, Sequence[Sequence[float]]]) -> Picture:
    """Draws from two-dimensional Normals with mean zero, each under its own caption."""
    panels = new_panels(
        "The covariance matrix stretches and tilts the cloud",
        columns=len(covariances),
        height=3.6,
        sharey=True,
    )
    dots: Style = DATA | {"markersize": 2.5}
    standard = np.random.default_rng(8).standard_normal((2, 200))
    for ax, (caption, entries) in zip(panels, covariances.items(), strict=True):
        covariance = np.array(entries, dtype=float)
        ax.plot(*np.linalg.cholesky(covariance) @ standard, **dots)
        ax.plot(*ellipse(np.zeros(2), covariance), **SERIES[0])
        ax.set(title=caption, xlabel="w₁", xlim=(-7, 7), ylim=(-7, 7), aspect="equal")
    panels[0].set_ylabel("w₂")
    legend(panels[0], {"simulated draws": DATA, "95% of the probability": SERIES[0]})
    return Picture(
        panels[0],
        "Three clouds of simulated draws, each in its 95% contour: a circle, an ellipse stretched "
        "sideways, and a thin ellipse that slopes downwards.",
    )


def weight_intervals(means: Array, sds: Array, prior_sd: float, names: Sequence[str]) -> Picture:
    """Each weight's 95% credible interval, against the prior's."""
    ax = new_axes("A few patients leave most of the prior's doubt in place", height=4.4)
    feature_rows(ax, names)
    rows, reach = np.arange(len(names)), stats.norm.ppf(0.975)
    ax.hlines(rows, means - reach * sds, means + reach * sds, **POSTERIOR)
    ax.plot(means, rows, **MAP)
    for side in (-1, 1):
        ax.axvline(side * reach * prior_sd, **PRIOR)
    legend(ax, {"prior's 95% limits": PRIOR, "posterior's 95% interval": POSTERIOR, "ridge": MAP})
    clear = ", ".join(np.array(names)[np.abs(means) > reach * sds])
    return Picture(
        ax,
        "A 95% credible interval for each of the ten weights, centred on its ridge estimate. All "
        f"are more than half as wide as the prior's. Only that of {clear} leaves out zero.",
    )
