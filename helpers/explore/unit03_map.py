"""The explorers of lecture 3."""

import numpy as np
from matplotlib.axes import Axes

from helpers.explore import Explorer, slider, steps
from helpers.inference import Beta
from helpers.plots import (
    LIKELIHOOD,
    MAP,
    MLE,
    POSTERIOR,
    PRIOR,
    Style,
    legend,
    mark,
    new_axes,
    percent,
)
from helpers.plots.unit03_map import draw_update, update_axes

_CUSTOMERS = [10, 20, 30, 40, 50, 70, 100, 150, 200, 300, 500, 1000, 2000]


def loss_and_regulariser() -> Explorer:
    """The two terms of the MAP objective, and their sum."""
    # Crowded towards zero, so that a weak regulariser's wall reaches the top of the frame.
    theta = 0.25 * np.linspace(1e-5, 1, 300) ** 2

    def setup() -> Axes:
        ax = new_axes(
            "The sum is lowest where the two slopes cancel",
            xlabel="churn rate θ",
            ylabel="cost above the lowest point",
            xlim=(0, 0.25),
            ylim=(0, 8),
        )
        percent(ax.xaxis)
        terms = {"loss (NLL)": LIKELIHOOD, "regulariser (−log prior)": PRIOR, "sum": POSTERIOR}
        legend(ax, terms | {"MLE": MLE, "MAP": MAP})
        return ax

    def draw(ax: Axes, trials: int, strength: int) -> str:
        successes, prior = trials // 10, Beta.from_mean(0.05, strength=strength)
        loss = -successes * np.log(theta) - (trials - successes) * np.log1p(-theta)
        regulariser = -prior.logpdf(theta)
        for cost, style in [
            (loss, LIKELIHOOD),
            (regulariser, PRIOR),
            (loss + regulariser, POSTERIOR),
        ]:
            ax.plot(theta, cost - cost.min(), **style)
        estimate = prior.update(successes=successes, trials=trials).mode()
        mark(ax, successes / trials, MLE)
        mark(ax, estimate, MAP)
        return (
            f"{successes} of {trials} left; the prior is {prior}. The regulariser is lowest at "
            f"{prior.mode():.2%}, the loss at {successes / trials:.0%}, the sum at {estimate:.2%}."
        )

    return Explorer(
        draw,
        {
            "trials": steps("customers N", 50, _CUSTOMERS),
            "strength": steps("prior strength α + β", 40, [30, 40, 60, 100, 200, 400, 1000, 2000]),
        },
        setup=setup,
        alt="Three bowl-shaped curves over churn rate: the loss, the regulariser and their sum.",
    )


def churn_map() -> Explorer:
    """Prior, likelihood and posterior of the churn rate, with the three scenarios as presets."""

    def draw(ax: Axes, alpha: float, beta: float, trials: int, successes: int) -> str:
        prior = Beta(alpha, beta)
        posterior = draw_update(ax, prior, successes, trials)
        return (
            f"Prior {prior}, mean {prior.mean():.2%}. Posterior {posterior}. "
            f"MLE {successes / trials:.2%}, MAP {posterior.mode():.2%}."
        )

    return Explorer(
        draw,
        {
            "alpha": slider("prior α", 2.0, 0.5, 20, 0.5, shown_as=".1f"),
            "beta": slider("prior β", 38.0, 0.5, 100, 0.5, shown_as=".1f"),
            "trials": slider("customers N", 50, 1, 500),
            "successes": slider("churners k", 5, 0, 500),
        },
        setup=lambda: update_axes("The MAP is a compromise between prior and data"),
        alt="Prior, likelihood and posterior over churn rate, with the MLE and the MAP marked.",
        presets={
            "Confident owner": {"alpha": 2, "beta": 38, "trials": 50, "successes": 5},
            "Unsure owner": {"alpha": 0.5, "beta": 9.5, "trials": 50, "successes": 5},
            "More data": {"alpha": 2, "beta": 38, "trials": 500, "successes": 50},
        },
        at_most={"successes": "trials"},
    )


def data_against_prior() -> Explorer:
    """How many customers it takes to move the MAP from the prior's mode to the MLE."""
    trials = np.geomspace(1, 1e6, 200)
    prior_mode = 0.05

    def setup() -> Axes:
        ax = new_axes(
            "The MAP is halfway when real customers equal imaginary ones",
            xlabel="customers N",
            ylabel="estimated churn rate",
            xscale="log",
            xlim=(1, 1e6),
            ylim=(-0.005, 0.21),
        )
        ax.xaxis.set_major_formatter("{x:,.0f}")
        ax.set_yticks(np.linspace(0, 0.2, 5))
        percent(ax.yaxis)
        ax.axhline(prior_mode, **PRIOR)
        legend(ax, {"prior mode": PRIOR, "MLE": LIKELIHOOD, "MAP": POSTERIOR, "halfway": MAP})
        return ax

    def draw(ax: Axes, imaginary: int, share: float) -> str:
        weight = trials / (trials + imaginary)
        halfway = (share + prior_mode) / 2
        ax.plot(trials[[0, -1]], [share, share], **LIKELIHOOD)
        ax.plot(trials, weight * share + (1 - weight) * prior_mode, **POSTERIOR)
        ax.plot(imaginary, halfway, **MAP)
        return (
            f"From the prior mode, {prior_mode:.0%}, to the MLE, {share:.0%}: halfway "
            f"({halfway:.1%}) at N = {imaginary:,}, and nine tenths of the way at "
            f"N = {9 * imaginary:,}."
        )

    stops = [size * 10**power for power in range(4) for size in (2, 4, 10)]
    return Explorer(
        draw,
        {
            "imaginary": steps("prior's worth n₀", 40, stops),
            "share": slider("share who leave k/N", 0.15, 0, 0.2, 0.01, shown_as=".0%"),
        },
        setup=setup,
        alt="The MAP against the number of customers: an S-curve from the prior mode to the MLE.",
    )


def when_a_prior_helps() -> Explorer:
    """The exact error of the MAP and of the MLE, at every true rate."""
    truth = np.linspace(0, 0.4, 200)
    shaded: Style = {"facecolor": POSTERIOR["color"], "alpha": 0.15}

    def setup() -> Axes:
        ax = new_axes(
            "A prior helps near its mode and hurts far from it",
            xlabel="true churn rate θ",
            ylabel="typical miss, √MSE",
            xlim=(0, 0.4),
            ylim=(0, 0.18),
        )
        percent(ax.xaxis)
        percent(ax.yaxis)
        legend(ax, {"MLE": LIKELIHOOD, "MAP": POSTERIOR, "prior mode": PRIOR, "MAP wins": shaded})
        return ax

    def draw(ax: Axes, mean: float, strength: int, trials: int) -> str:
        prior = Beta.from_mean(mean, strength=strength)
        mode, weight = prior.mode(), trials / (trials + strength - 2)
        variance = truth * (1 - truth) / trials
        error = weight**2 * variance + ((1 - weight) * (mode - truth)) ** 2
        # The two errors are equal where (m − θ)² = c θ(1 − θ), a quadratic in θ.
        c = (1 + weight) / (1 - weight) / trials
        low, high = np.sort(np.roots([1 + c, -2 * mode - c, mode**2]))
        ax.axvspan(low, high, **shaded)
        ax.axvline(mode, **PRIOR)
        ax.plot(truth, variance**0.5, **LIKELIHOOD)
        ax.plot(truth, error**0.5, **POSTERIOR)
        return (
            f"With {prior} (mode {mode:.2%}) and {trials} customers, the MAP beats the MLE "
            f"for true rates from {low:.1%} to {high:.1%}."
        )

    return Explorer(
        draw,
        {
            "strength": steps("prior strength α + β", 40, [20, 30, 40, 60, 100, 200, 400, 1000]),
            "mean": slider("prior mean", 0.05, 0.05, 0.2, 0.01, shown_as=".0%"),
            "trials": steps("customers N", 50, _CUSTOMERS[:-2]),
        },
        setup=setup,
        alt="The typical miss of the MLE and of the MAP against the true churn rate.",
    )


EXPLORERS = [loss_and_regulariser, churn_map, data_against_prior, when_a_prior_helps]
