"""The figures of lecture 3."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray
from scipy import special

from helpers.inference import Beta
from helpers.plots import (
    LIKELIHOOD,
    MAP,
    MEAN,
    MLE,
    POSTERIOR,
    PRIOR,
    SERIES,
    Picture,
    headroom,
    label,
    legend,
    mark,
    new_axes,
    new_panels,
    percent,
)
from helpers.plots.unit02_priors import finite_peak


def update_axes(title: str) -> Axes:
    """Empty axes and a key for `draw_update`."""
    ax = new_axes(title, xlabel="churn rate θ", ylabel="density")
    percent(ax.xaxis)
    roles = {"prior": PRIOR, "likelihood (rescaled)": LIKELIHOOD, "posterior": POSTERIOR}
    legend(ax, roles | {"MLE": MLE, "MAP": MAP})
    return ax


def draw_update(ax: Axes, prior: Beta, successes: int, trials: int) -> Beta:
    """Draw prior, likelihood and posterior with the MLE and the MAP, and return the posterior."""
    posterior = prior.update(successes=successes, trials=trials)
    likelihood = Beta(1, 1).update(successes=successes, trials=trials)
    reach = max(each.mean() + 2 * each.std() for each in (prior, likelihood, posterior))
    right = 0.25 if reach < 0.25 else 0.5 if reach < 0.5 else 1.0
    # Just inside the ends, where a density may be infinite.
    theta = np.linspace(0.001, 0.999, 250) * right
    before, scaled, density = prior.pdf(theta), likelihood.pdf(theta), posterior.pdf(theta)
    peak = max(map(finite_peak, (prior, likelihood, posterior)))
    ax.set_xlim(0, right)
    ax.set_ylim(0, headroom(peak, least=9 / right))
    ax.plot(theta, before, **PRIOR)
    ax.plot(theta, scaled, **LIKELIHOOD)
    ax.plot(theta, density, **POSTERIOR)
    mark(ax, successes / trials, MLE, scaled.max())
    mark(ax, posterior.mode(), MAP, density.max())
    return posterior


def scenario(name: str, prior: Beta, successes: int, trials: int) -> Picture:
    """One of the three churn scenarios."""
    estimate = prior.update(successes=successes, trials=trials).mode()
    mle = successes / trials
    ax = update_axes(f"{name}: the data say {mle:.0%}, and the MAP says {estimate:.2%}")
    posterior = draw_update(ax, prior, successes, trials)
    label(ax, estimate, posterior.pdf(estimate), f"{posterior}", POSTERIOR, offset=(14, 2))
    return Picture(
        ax,
        f"The prior {prior}, the likelihood of {successes} churners in {trials} and the posterior "
        f"{posterior}, against churn rate. The posterior peaks at {estimate:.2%}, between the "
        f"prior's peak and the likelihood's at {mle:.0%}.",
    )


def boundary_mode(posterior: Beta) -> Picture:
    """A posterior that is highest at zero, and the formula's answer to the left of that."""
    formula = (posterior.alpha - 1) / (posterior.alpha + posterior.beta - 2)
    ax = new_axes(
        "This posterior is never level: its highest point is the edge",
        xlabel="churn rate θ",
        ylabel="density",
        xlim=(-0.02, 0.05),
        ylim=(0, 200),
    )
    percent(ax.xaxis)
    theta = np.linspace(1e-4, 0.05, 500)
    ax.axvspan(-0.02, 0, color="#EEEEEE")
    ax.plot(theta, posterior.pdf(theta), **POSTERIOR)
    label(ax, -0.01, 170, "impossible rates")
    label(ax, 0.003, posterior.pdf(0.003), f"posterior, {posterior}", POSTERIOR, offset=(8, 4))
    for x, text, style, offset in [
        (formula, "the formula", SERIES[0] | {"marker": "X", "markersize": 10}, (0, 9)),
        (posterior.mode(), "MAP", MAP, (3, 7)),
        (posterior.mean(), "mean", MEAN, (0, 6)),
    ]:
        mark(ax, x, style)
        label(ax, x, 0, text, style, offset)
    return Picture(
        ax,
        f"The density of {posterior} falls steeply from a churn rate of zero, where the MAP is. "
        "The formula's answer is marked to the left of zero, among impossible rates.",
    )


def running_estimates(running: Mapping[str, NDArray[np.float64]]) -> Picture:
    """The MLE and two MAP estimates, in that order, after each shot."""
    ax = new_axes(
        "A prior steadies the estimate, whether or not it is right",
        xlabel="shots taken",
        ylabel="estimated chance of scoring",
        ylim=(0.25, 1.02),
    )
    percent(ax.yaxis)
    styles = dict(zip(running, [LIKELIHOOD, POSTERIOR, SERIES[2]], strict=True))
    for name, estimate in running.items():
        ax.plot(np.arange(1, len(estimate) + 1), estimate, **styles[name])
    ax.set_xlim(left=0)
    legend(ax, styles)
    return Picture(
        ax,
        "Three estimates against the number of shots. The MLE starts at 100% and swings widely. "
        "The MAP with a sensible prior stays near 45%. The MAP with a misled prior starts near "
        "80% and comes down slowly, still above the other two at the end.",
    )


def two_scales(posterior: Beta) -> Picture:
    """One posterior as a density over the rate and over the log-odds."""
    rate, log_odds = new_panels("One posterior on two scales: the peaks are at different rates")
    theta = np.linspace(0.012, 0.22, 2000)
    density = posterior.pdf(theta)
    peaks = []
    for ax, x, height in [
        (rate, theta, density),
        (log_odds, special.logit(theta), density * theta * (1 - theta)),
    ]:
        top = height.argmax()
        peaks.append(theta[top])
        ax.plot(x, height, **POSTERIOR)
        ax.set_ylim(0, 1.2 * height[top])
        mark(ax, x[top], MAP, height[top])
        label(ax, x[top], height[top], f"peak at θ = {theta[top]:.2%}", POSTERIOR, (0, 5))
    rate.set(xlabel="churn rate θ", ylabel="density over θ", xlim=(0, 0.22))
    log_odds.set(xlabel="log-odds ϕ", ylabel="density over ϕ", xticks=[-4, -3, -2])
    percent(rate.xaxis)
    return Picture(
        rate,
        f"Two panels show {posterior}. As a density over the churn rate it peaks at "
        f"{peaks[0]:.2%}. As a density over the log-odds it peaks at a rate of {peaks[1]:.2%}.",
    )
