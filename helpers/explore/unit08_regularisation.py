"""The explorers of lecture 8."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from helpers import data
from helpers.explore import Explorer, choice, slider, steps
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
    Style,
    legend,
    mark,
    new_panels,
)
from helpers.plots.unit08_regularisation import ellipse, feature_rows

_NOISE_SD = 55
_CLINIC = 25


def _diabetes(seen: int) -> tuple[list[str], Array, Array]:
    """Every patient's features and outcome, standardised and centred by the first `seen`."""
    table = data.load("diabetes")
    values = table.to_numpy(float)
    values = values - values[:seen].mean(axis=0)
    return list(table.columns[:-1]), values[:, :-1] / values[:seen, :-1].std(axis=0), values[:, -1]


def _ridge(X: Array, y: Array, prior_sd: float) -> Array:
    penalty = (_NOISE_SD / prior_sd) ** 2
    return np.linalg.solve(X.T @ X + penalty * np.eye(X.shape[1]), X.T @ y).astype(float)


def _signed(value: float) -> str:
    return f"{value:z.1f}".replace("-", "−")


def ridge_shrinkage() -> Explorer:
    """The ridge weights, and the error on old and on new patients, as the prior narrows."""
    widths = [1, 1.5, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 1000]
    fits = {}
    for seen in (_CLINIC, 40, 60, 100, 200):
        names, X, y = _diabetes(seen)
        weights = np.array([_ridge(X[:seen], y[:seen], width) for width in [*widths, np.inf]])
        squares = (y - weights[:-1] @ X.T) ** 2
        misses = np.sqrt([squares[:, :seen].mean(axis=1), squares[:, seen:].mean(axis=1)])
        fits[seen] = weights, misses

    def setup() -> Sequence[Axes]:
        left, right = new_panels("A prior worsens the fit and can improve the forecast", height=4.2)
        feature_rows(left, names)
        left.set_xlim(-140, 140)
        right.set(
            xlabel="prior sd τ",
            ylabel="typical miss",
            xscale="log",
            xlim=(0.8, 1250),
            ylim=(0, 100),
        )
        right.xaxis.set_major_formatter("{x:,.0f}")
        right.minorticks_off()
        curves = {"patients seen": SERIES[3], "new patients": PREDICTIVE}
        legend(left, {"least squares": MLE, "ridge": MAP} | curves)
        return left, right

    def draw(panels: Sequence[Axes], prior_sd: float, seen: int) -> str:
        left, right = panels
        weights, misses = fits[seen]
        at, rows = widths.index(prior_sd), np.arange(len(names))
        left.plot(weights[-1], rows, **MLE)
        left.plot(weights[at], rows, **MAP)
        right.plot(widths, misses[0], **SERIES[3])
        right.plot(widths, misses[1], **PREDICTIVE)
        right.plot([prior_sd, prior_sd], misses[:, at], **MAP)
        return (
            f"τ = {prior_sd:,g}, so λ = {(_NOISE_SD / prior_sd) ** 2:,.4g}. Typical miss: "
            f"{misses[0, at]:.1f} on the {seen} patients seen, {misses[1, at]:.1f} on the rest."
        )

    return Explorer(
        draw,
        {"prior_sd": steps("prior sd τ", 1000, widths), "seen": steps("patients N", 25, [*fits])},
        setup=setup,
        alt="Ten ridge weights, beside the typical miss on old and new patients against prior sd.",
    )


def _lasso_of_two(X: Array, y: Array, penalty: float) -> Array:
    """The exact lasso: each weight is negative, zero or positive, so try all nine cases."""
    candidates = np.zeros((9, 2))
    for weights, signs in zip(candidates, np.array([*product((-1, 0, 1), repeat=2)]), strict=True):
        free = signs != 0
        kept = X[:, free]
        weights[free] = np.linalg.solve(kept.T @ kept, kept.T @ y - penalty * signs[free])
    losses = ((y - candidates @ X.T) ** 2).sum(axis=1) / 2
    return candidates[np.argmin(losses + penalty * np.abs(candidates).sum(axis=1))]


def circle_and_diamond() -> Explorer:
    """Where a contour of the loss touches a contour of each prior, in a model of two features."""
    names, features, outcomes = _diabetes(_CLINIC)
    y = outcomes[:_CLINIC]
    diamond = np.array([[1, 0, -1, 0, 1], [0, 1, 0, -1, 0]])

    def setup() -> Sequence[Axes]:
        panels = new_panels(
            "A diamond's corner can catch the MAP; a circle has no corners", height=4.4, sharey=True
        )
        for ax, title in zip(panels, ["Normal prior: ridge", "Laplace prior: lasso"], strict=True):
            ax.set(title=title, xlabel="weight of ltg", xlim=(-80, 115), ylim=(-85, 80))
            ax.set_aspect("equal")
            ax.axhline(0, color=DATA["color"], linewidth=0.8)
            ax.axvline(0, color=DATA["color"], linewidth=0.8)
        panels[0].set_ylabel("weight of second feature")
        legend(panels[0], {"equal loss": LIKELIHOOD, "equal prior": PRIOR, "MLE": MLE, "MAP": MAP})
        return panels

    def draw(panels: Sequence[Axes], prior_sd: float, second: str) -> str:
        X = features[:_CLINIC, [names.index("ltg"), names.index(second)]]
        scale = prior_sd / np.sqrt(2)
        mle, ridge = _ridge(X, y, np.inf), _ridge(X, y, prior_sd)
        lasso = _lasso_of_two(X, y, _NOISE_SD**2 / scale)
        circle = ellipse(np.zeros(2), np.eye(2), float(np.hypot(*ridge)))
        contours = [circle, np.abs(lasso).sum() * diamond]
        for ax, estimate, contour in zip(panels, [ridge, lasso], contours, strict=True):
            radius = float(np.linalg.norm(X @ (estimate - mle)))
            ax.plot(*ellipse(mle, np.linalg.inv(X.T @ X).astype(float), radius), **LIKELIHOOD)
            ax.plot(*contour, **PRIOR)
            ax.plot(*mle, **MLE)
            ax.plot(*estimate, **MAP)
        pairs = [
            ", ".join(_signed(weight) if weight else "exactly 0" for weight in estimate)
            for estimate in (mle, ridge, lasso)
        ]
        return "Weights of ltg and {}: MLE ({}), ridge ({}), lasso ({}).".format(second, *pairs)

    return Explorer(
        draw,
        {
            "prior_sd": steps("sd of both priors", 30, [10, 12, 15, 17, 20, 25, 30, 40, 50]),
            "second": choice("second feature", ["glu", "age", "bmi"]),
        },
        setup=setup,
        alt="An ellipse of equal loss touches a circle on the left and a diamond on the right.",
    )


def sparse_mode() -> Explorer:
    """The posterior of one weight under a Laplace prior, with its mode and its mean."""
    error = _NOISE_SD / np.sqrt(_CLINIC)
    step = 0.1
    weight = np.arange(-1200, 1201) * step
    estimates = np.arange(-40, 41)
    likelihoods = np.exp(-(((weight - estimates[:, None]) / error) ** 2) / 2)
    likelihoods /= step * likelihoods.sum(axis=1, keepdims=True)
    shown = slice(600, 1801, 4)
    posteriors = {}
    for scale in (5, 7, 10, 15, 20, 30):
        products = likelihoods * np.exp(-np.abs(weight) / scale)
        densities = products / (step * products.sum(axis=1, keepdims=True))
        posteriors[scale] = densities, weight[densities.argmax(axis=1)], step * densities @ weight

    tracks: dict[str, Style] = {
        "MAP": MAP | {"linestyle": "solid", "linewidth": 1.3},
        "mean": MEAN | {"linestyle": "dashed", "linewidth": 1.3},
    }

    def setup() -> Sequence[Axes]:
        left, right = new_panels("A weak pull moves the posterior, but leaves its mode at zero")
        left.set(xlabel="weight w", ylabel="density", xlim=(-60, 60), ylim=(0, 0.13))
        right.set(
            xlabel="least-squares estimate", ylabel="estimate of w", xlim=(-42, 42), ylim=(-42, 42)
        )
        right.plot([-40, 40], [-40, 40], color=DATA["color"], linewidth=0.8)
        roles = {"prior": PRIOR, "likelihood (rescaled)": LIKELIHOOD, "posterior": POSTERIOR}
        legend(left, roles | tracks)
        return left, right

    def draw(panels: Sequence[Axes], estimate: int, scale: int) -> str:
        left, right = panels
        densities, modes, means = posteriors[scale]
        at = estimate - estimates[0]
        left.plot(weight[shown], np.exp(-np.abs(weight[shown]) / scale) / (2 * scale), **PRIOR)
        left.plot(weight[shown], likelihoods[at, shown], **LIKELIHOOD)
        left.plot(weight[shown], densities[at, shown], **POSTERIOR)
        for curve, style, track in zip([modes, means], [MAP, MEAN], tracks.values(), strict=True):
            mark(left, curve[at], style)
            line: Style = {"markevery": [at]}
            right.plot(estimates, curve, **track | line)
        positive = step * densities[at] @ np.heaviside(weight, 0.5)
        return (
            f"The MAP is {_signed(modes[at]) if modes[at] else 'exactly 0'} and the posterior mean "
            f"is {_signed(means[at])}. The probability that w is positive is {positive:.2%}."
        )

    return Explorer(
        draw,
        {
            "estimate": slider("least-squares w", 0, -40, 40),
            "scale": steps("Laplace scale b", 10, [*posteriors]),
        },
        setup=setup,
        alt="One weight's posterior, beside its mode and mean against the least-squares estimate.",
    )


def posterior_over_lines() -> Explorer:
    """Bayesian regression of progression on BMI, one patient at a time."""
    table = data.load("diabetes")
    bmi, y = table["bmi"].to_numpy(float), table["progression"].to_numpy(float)
    grid = np.arange(17.0, 41.0)
    X, grid_rows = (np.vander(values - 26, 2, increasing=True) for values in (bmi, grid))
    prior_mean, prior_covariance = np.array([150.0, 0.0]), np.diag([50.0**2, 10.0**2])
    prior_precision = np.linalg.inv(prior_covariance)
    # The same draws in every frame, so that each line moves smoothly as patients arrive.
    standard = np.random.default_rng(39).standard_normal((8, 2))
    thin: Style = POSTERIOR | {"linewidth": 1}
    drawn_dots: Style = POSTERIOR | {"linestyle": "none", "marker": "."}
    patient_dots: Style = DATA | {"markersize": 4}
    edge: Style = PREDICTIVE | {"linewidth": 2}

    def setup() -> Sequence[Axes]:
        left, right = new_panels(
            "The lines close up, but the predictive band stays wide", width_ratios=[2, 3]
        )
        left.set(xlabel="intercept w₀", ylabel="slope w₁", xlim=(15, 285), ylim=(-27, 27))
        left.plot(*ellipse(prior_mean, prior_covariance), **PRIOR)
        right.set(xlabel="BMI", ylabel="progression", xlim=(17, 40), ylim=(-200, 500))
        roles = {"prior 95%": PRIOR, "posterior 95%": POSTERIOR, "drawn lines": thin}
        legend(left, roles | {"predictive 95%": edge})
        return left, right

    def draw(panels: Sequence[Axes], seen: int, noise_sd: int) -> str:
        left, right = panels
        covariance = np.linalg.inv(prior_precision + X[:seen].T @ X[:seen] / noise_sd**2)
        mean = covariance @ (prior_precision @ prior_mean + X[:seen].T @ y[:seen] / noise_sd**2)
        draws = mean + standard @ np.linalg.cholesky(covariance).T
        doubt = np.sum(grid_rows @ covariance * grid_rows, axis=1)
        spread = np.sqrt(doubt + noise_sd**2)
        left.plot(*ellipse(mean, covariance), **POSTERIOR)
        left.plot(*draws.T, **drawn_dots)
        right.plot(bmi[:seen], y[:seen], **patient_dots)
        lines = [np.column_stack([grid, grid_rows @ drawn])[[0, -1]] for drawn in draws]
        right.add_collection(LineCollection(lines, **thin), autolim=False)
        for side in (-1.96, 1.96):
            right.plot(grid, grid_rows @ mean + side * spread, **edge)
        middle, far = np.searchsorted(grid, [26, 40])
        return (
            f"N = {seen}: slope {_signed(mean[1])}, with sd {covariance[1, 1] ** 0.5:.1f}. "
            f"Predictive sd: {spread[middle]:.0f} at a BMI of 26, {spread[far]:.0f} at 40."
        )

    return Explorer(
        draw,
        {"seen": slider("patients N", 0, 0, 150), "noise_sd": slider("noise sd σ", 60, 30, 90, 5)},
        setup=setup,
        alt="An ellipse over intercept and slope, beside sampled lines and a predictive band.",
        play="seen",
    )


EXPLORERS = [ridge_shrinkage, circle_and_diamond, sparse_mode, posterior_over_lines]
