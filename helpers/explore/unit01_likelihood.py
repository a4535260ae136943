"""The explorers of lecture 1."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from scipy import special, stats

from helpers import data
from helpers.explore import Explorer, slider, steps
from helpers.plots import (
    DATA,
    LIKELIHOOD,
    MLE,
    SERIES,
    Style,
    bars,
    legend,
    mark,
    new_axes,
    new_panels,
    percent,
)
from helpers.plots.unit01_likelihood import CANDIDATE, PALE_BARS

_CUSTOMERS = 20
_DARK_BARS: Style = {"facecolor": LIKELIHOOD["color"]}


def probability_and_likelihood() -> Explorer:
    """The binomial formula read both ways: over the counts, and over the rates."""
    counts, rates = np.arange(_CUSTOMERS + 1), np.linspace(0, 1, 201)
    table = stats.binom.pmf(counts[:, None], _CUSTOMERS, rates)

    def setup() -> Sequence[Axes]:
        left, right = new_panels("One formula, read in two directions", sharey=True)
        left.set(title="Probability: θ fixed", xlabel="churners k", ylabel="p(k | θ)")
        left.set(xlim=(-0.7, _CUSTOMERS + 0.7), ylim=(0, 0.57), xticks=counts[::5])
        right.set(title="Likelihood: k fixed", xlabel="churn rate θ", xlim=(0, 1))
        percent(right.xaxis)
        key = {"count seen": _DARK_BARS, "other counts": PALE_BARS, "likelihood": LIKELIHOOD}
        legend(left, key | {"your θ": CANDIDATE})
        return left, right

    def draw(panels: Sequence[Axes], theta: float, successes: int) -> str:
        left, right = panels
        chances = table[:, np.abs(rates - theta).argmin()]
        height = chances[successes]
        bars(left, counts, chances, **PALE_BARS)
        bars(left, [successes], [height], **_DARK_BARS)
        right.plot(rates, table[successes], **LIKELIHOOD)
        right.plot(theta, height, clip_on=False, **CANDIDATE)
        chance = f"{height:.4f}" if height >= 1e-4 else "below 0.0001"
        return (
            f"At θ = {theta:.0%}, {successes} of {_CUSTOMERS} has probability {chance}. The "
            f"bars add up to 1; the area under the curve is {1 / len(counts):.4f}."
        )

    return Explorer(
        draw,
        {
            "theta": slider("churn rate θ", 0.2, 0.03, 0.97, 0.01, shown_as=".0%"),
            "successes": slider("churners seen k", 2, 1, _CUSTOMERS - 1),
        },
        setup=setup,
        alt="Bars give the probability of each count at one rate. Beside them, a curve gives the "
        "probability of one count at each rate.",
    )


def loss_per_customer() -> Explorer:
    """What each customer charges a rate, and the total."""
    customers, rates = np.arange(1, _CUSTOMERS + 1), np.linspace(0.002, 0.998, 250)

    def setup() -> Sequence[Axes]:
        left, right = new_panels("Churners pull the best rate up, and stayers pull it down")
        left.set(xlabel="customer, churners first", ylabel="loss", xticks=[1, 5, 10, 15, 20])
        left.set(xlim=(0.3, _CUSTOMERS + 0.7), ylim=(0, 4.8))
        right.set(xlabel="churn rate θ", ylabel="total loss, NLL", xlim=(0, 0.62), ylim=(0, 25))
        percent(right.xaxis)
        key = {"left": _DARK_BARS, "stayed": PALE_BARS, "NLL": LIKELIHOOD, "your θ": CANDIDATE}
        legend(left, key)
        return left, right

    def draw(panels: Sequence[Axes], theta: float, successes: int) -> str:
        left, right = panels
        failures = _CUSTOMERS - successes
        if_left, if_stayed = -np.log(theta), -np.log1p(-theta)
        total = successes * if_left + failures * if_stayed
        bars(left, customers[:successes], np.full(successes, if_left), **_DARK_BARS)
        bars(left, customers[successes:], np.full(failures, if_stayed), **PALE_BARS)
        right.plot(rates, -successes * np.log(rates) - failures * np.log1p(-rates), **LIKELIHOOD)
        right.plot(theta, total, clip_on=False, **CANDIDATE)
        return (
            f"At θ = {theta:.0%} a churner costs {if_left:.3f} and a stayer {if_stayed:.3f}. "
            f"With {successes} and {failures} of them, the NLL is {total:.3f}."
        )

    return Explorer(
        draw,
        {
            "theta": slider("churn rate θ", 0.3, 0.01, 0.6, 0.01, shown_as=".0%"),
            "successes": slider("churners k", 2, 0, 5),
        },
        setup=setup,
        alt="One bar of loss for each of twenty customers, and their total against churn rate.",
    )


def normal_by_hand() -> Explorer:
    """A Normal curve to fit to Michelson's measurements."""
    speeds = data.load("michelson_light")["speed_km_s"].to_numpy() - 299_000
    x, sds = np.linspace(500, 1200, 250), np.linspace(30, 210, 150)

    def setup() -> Sequence[Axes]:
        left, right = new_panels("The best σ is the typical distance of the data from μ")
        density, edges = np.histogram(speeds, np.arange(595, 1100, 50), density=True)
        bars(left, edges[:-1] + 25, density, width=50, **PALE_BARS)
        left.set(xlabel="speed − 299,000 (km/s)", ylabel="density", yticks=[0, 0.005, 0.01])
        left.set(xlim=(500, 1200), ylim=(0, 0.0105))
        right.set(xlabel="σ (km/s)", ylabel="NLL at your μ", xlim=(30, 210), ylim=(550, 1050))
        key = {"data": PALE_BARS, "model": SERIES[0], "NLL": LIKELIHOOD}
        legend(left, key | {"your σ": CANDIDATE, "best σ": MLE})
        return left, right

    def draw(panels: Sequence[Axes], mu: int, sigma: int) -> str:
        left, right = panels
        best = np.mean((speeds - mu) ** 2) ** 0.5
        sigmas = np.append(sds, [sigma, best])
        *curve, yours, lowest = len(speeds) * (
            np.log(sigmas * np.sqrt(2 * np.pi)) + (best / sigmas) ** 2 / 2
        )
        left.plot(x, stats.norm.pdf(x, mu, sigma), **SERIES[0])
        right.plot(sds, curve, **LIKELIHOOD)
        right.plot(sigma, yours, **CANDIDATE)
        mark(right, best, MLE, lowest)
        return (
            f"With μ = {mu} and σ = {sigma} the NLL is {yours:.1f}. "
            f"For this μ the best σ is {best:.1f}, where the NLL is {lowest:.1f}."
        )

    return Explorer(
        draw,
        {"mu": slider("mean μ", 850, 750, 950, 5), "sigma": slider("sd σ", 50, 40, 200, 5)},
        setup=setup,
        alt="A Normal curve over a histogram of measured speeds, and its NLL against σ.",
    )


def overfitted_shots() -> Explorer:
    """One chance of scoring for each stretch of shots, fitted to half and tested on the rest."""
    hits = data.load("basketball_shots")["hit"].to_numpy()[:128]
    training, held_out, shot = hits[0::2], hits[1::2], np.arange(1, len(hits) + 1)
    fitted: Style = LIKELIHOOD | {"linestyle": "solid", "linewidth": 2}
    trained_on: Style = DATA | {"markersize": 4}
    tested_on: Style = trained_on | {"markerfacecolor": "white"}
    ruled_out: Style = CANDIDATE | {"marker": "X"}
    # Hits sit above the range of chances and misses below it, held-out shots furthest out.
    training_row, held_out_row = np.where(training, 1.08, -0.08), np.where(held_out, 1.17, -0.17)

    def setup() -> Axes:
        ax = new_axes(
            "More parameters fit the training shots better, and new shots worse",
            xlabel="shot (hits along the top, misses along the bottom)",
            ylabel="fitted chance of scoring",
            xlim=(0, len(hits) + 1),
            ylim=(-0.25, 1.25),
            yticks=[0, 0.5, 1],
        )
        percent(ax.yaxis)
        ax.plot(shot[0::2], training_row, **trained_on)
        ax.plot(shot[1::2], held_out_row, **tested_on)
        key = {"MLE": fitted, "training shot": trained_on, "held-out shot": tested_on}
        legend(ax, key | {"called impossible": ruled_out})
        return ax

    def draw(ax: Axes, stretches: int) -> str:
        theta = training.reshape(stretches, -1).mean(axis=1).repeat(len(training) // stretches)
        seen, unseen = (np.where(shots, theta, 1 - theta) for shots in (training, held_out))
        impossible = unseen == 0
        ax.plot(shot, theta.repeat(2), drawstyle="steps-mid", **fitted)
        ax.plot(shot[1::2][impossible], held_out_row[impossible], **ruled_out)
        on_new = (
            f"infinite, as the fit calls {impossible.sum()} of them impossible"
            if impossible.any()
            else f"{-np.log(unseen).mean():.3f}"
        )
        return (
            f"Loss per training shot: {-np.log(seen).mean():z.3f}. "
            f"Loss per held-out shot: {on_new}."
        )

    return Explorer(
        draw,
        {"stretches": steps("stretches", 8, [1, 2, 4, 8, 16, 32, 64])},
        setup=setup,
        alt="A stepped line of fitted chances runs between a row of hits and a row of misses.",
    )


def standard_error_bar() -> Explorer:
    """The MLE with two standard errors each side, against the likelihood that it summarises."""
    rates = np.linspace(0, 0.65, 326)
    error_bar: Style = SERIES[0] | {"marker": "|", "markersize": 12, "markeredgewidth": 2}
    impossible: Style = {"facecolor": "#E4E4E4"}

    def setup() -> Axes:
        ax = new_axes(
            "The error bar describes the likelihood only when churners are many",
            xlabel="churn rate θ",
            ylabel="likelihood ÷ its peak",
            xlim=(-0.12, 0.65),
            ylim=(0, 1.05),
        )
        percent(ax.xaxis)
        ax.axvspan(-0.12, 0, **impossible)
        key = {"likelihood": LIKELIHOOD, "MLE": MLE, "± 2 standard errors": error_bar}
        legend(ax, key | {"impossible rates": impossible})
        return ax

    def draw(ax: Axes, trials: int, share: float) -> str:
        successes = round(share * trials)
        estimate = successes / trials
        error = (estimate * (1 - estimate) / trials) ** 0.5
        low, high = estimate - 2 * error, estimate + 2 * error
        logs = special.xlogy(successes, rates) + (trials - successes) * np.log1p(-rates)
        ax.plot(rates, np.exp(logs - logs.max()), **LIKELIHOOD)
        # A bell curve falls to this share of its peak at two standard deviations.
        ax.plot([low, high], [np.exp(-2)] * 2, **error_bar)
        mark(ax, estimate, MLE)
        return (
            f"{successes} of {trials}: MLE {estimate:.0%}, standard error {error:.1%}. "
            f"The bar runs from {low:z.1%} to {high:.1%}."
        )

    return Explorer(
        draw,
        {
            "trials": steps("customers N", 20, [10, 20, 40, 80, 160, 320, 640, 1280]),
            "share": slider("share who leave k/N", 0.1, 0, 0.3, 0.1, shown_as=".0%"),
        },
        setup=setup,
        alt="A likelihood curve over churn rate, crossed by an error bar centred on the MLE.",
    )


EXPLORERS = [
    probability_and_likelihood,
    loss_per_customer,
    normal_by_hand,
    overfitted_shots,
    standard_error_bar,
]
