"""The figures of lecture 1."""

import numpy as np
from numpy.typing import NDArray

from helpers.plots import (
    DATA,
    LIKELIHOOD,
    MLE,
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

PALE_BARS: Style = {"facecolor": "#D4D4D4", "edgecolor": DATA["color"], "linewidth": 0.6}
CANDIDATE: Style = DATA | {"color": SERIES[0]["color"], "markersize": 8}


def three_views(theta: NDArray[np.float64], likelihood: NDArray[np.float64]) -> Picture:
    """A likelihood, its logarithm and minus its logarithm, side by side."""
    panels = new_panels("Three curves, one best rate", columns=3, height=3.4)
    best = theta[likelihood.argmax()]
    views = {
        "likelihood": likelihood,
        "log-likelihood": np.log(likelihood),
        "minus log-likelihood": -np.log(likelihood),
    }
    for ax, (name, curve) in zip(panels, views.items(), strict=True):
        ax.plot(theta, curve, **LIKELIHOOD)
        ax.set(title=name, xlabel="churn rate θ", xlim=(0, theta[-1]))
        ax.set_ylim(ax.get_ylim())
        percent(ax.xaxis)
        mark(ax, best, MLE, curve[likelihood.argmax()])
    legend(panels[0], {"best rate": MLE})
    return Picture(
        panels[0],
        f"Three panels against churn rate. The likelihood and its logarithm both peak at "
        f"{best:.0%}, and minus the logarithm is a bowl with its lowest point at {best:.0%}.",
    )


def poisson_fit(observed: NDArray[np.int64], expected: NDArray[np.float64]) -> Picture:
    """How often each count of deaths occurred, and how often the fitted model expects it."""
    counts = np.arange(len(observed))
    ax = new_axes(
        "With one fitted number, the model comes close to every bar",
        xlabel="deaths in one corps in one year",
        ylabel="corps-years",
        xlim=(-0.6, counts[-1] + 0.6),
        ylim=(0, 1.1 * observed.max()),
        xticks=counts,
    )
    bars(ax, counts, observed, **PALE_BARS)
    ax.plot(counts, expected, clip_on=False, **MLE)
    legend(ax, {"observed": PALE_BARS, "expected by the Poisson model at the MLE": MLE})
    return Picture(
        ax,
        "Bars show how many corps-years had each number of deaths, falling steeply from none to "
        "four. The fitted Poisson model's expected numbers lie close to the top of every bar.",
    )


def peaks_at_the_edge(tosses: int, customers: int) -> Picture:
    """The likelihoods of nothing but heads, and of no churners."""
    coin, churn = new_panels("The peak is at the edge, but ordinary rates are not ruled out")
    theta = np.linspace(0, 1, 400)
    for ax, curve, best, rival, title, name in [
        (coin, lambda t: t**tosses, 1, 0.5, f"{tosses} heads in {tosses}", "chance of heads θ"),
        (churn, lambda t: (1 - t) ** customers, 0, 0.05, f"0 of {customers} leave", "churn rate θ"),
    ]:
        ax.set(title=title, xlabel=name, ylabel="likelihood", ylim=(0, 1.05))
        ax.set_xlim(0, 1 if best else 0.3)
        percent(ax.xaxis)
        ax.plot(theta, curve(theta), **LIKELIHOOD)
        ax.plot(rival, curve(rival), **CANDIDATE)
        text = f"{curve(rival):.3f} at {rival:.0%}"
        label(ax, rival, curve(rival), text, offset=(-6 if best else 8, 4))
        mark(ax, best, MLE)
    legend(coin, {"likelihood": LIKELIHOOD, "MLE": MLE})
    return Picture(
        coin,
        f"Two likelihood curves. For {tosses} heads in {tosses} tosses the curve rises all the way "
        f"to 100%. For no churners among {customers} it falls all the way from 0%. Neither is "
        "negligible at ordinary rates.",
    )
