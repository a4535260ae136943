"""The figures of lecture 9."""

from collections.abc import Mapping
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from scipy import special

from helpers.inference.inputs import Array
from helpers.plots import (
    DATA,
    LIKELIHOOD,
    MLE,
    POSTERIOR,
    SERIES,
    Picture,
    Style,
    label,
    legend,
    new_axes,
    new_panels,
    percent,
)

CERTAIN: Style = {"color": MLE["color"], "marker": "x", "linestyle": "none", "markersize": 7}
HINGE: Style = SERIES[2]


def pixel_axes(ax: Axes) -> None:
    """Square, unmarked axes for `draw_pixels`."""
    ax.set(xlim=(0, 8), ylim=(8, 0), xticks=[], yticks=[], aspect="equal")
    ax.spines[:].set_visible(True)


def draw_pixels(ax: Axes, ink: Array) -> None:
    """64 numbers as an 8 × 8 image, from white at 0 to black at 1."""
    ax.pcolormesh(ink.reshape(8, 8), cmap="Greys", vmin=0, vmax=1)


def digit_templates(images: Array, labels: Array, theta: Array) -> Picture:
    """The first image of each digit, over the model's ink probabilities for it."""
    panels = new_panels(
        "Naive Bayes learns one template of ink probabilities for each digit",
        rows=2,
        columns=10,
        height=2.3,
    )
    layout = ConstrainedLayoutEngine(w_pad=0.03, rect=(0.01, 0, 0.98, 1))
    cast(Figure, panels[0].figure).set_layout_engine(layout)
    for digit in range(10):
        example, template = panels[digit], panels[10 + digit]
        for ax, ink in [(example, images[labels == digit][0]), (template, theta[digit])]:
            pixel_axes(ax)
            draw_pixels(ax, ink)
        template.set_xlabel(str(digit))
    panels[0].set_ylabel("image")
    panels[10].set_ylabel("θ")
    return Picture(
        panels[0],
        "Above, a black and white image of 8 by 8 pixels for each digit from 0 to 9. Below, each "
        "digit's template in shades of grey, a blurred picture of the digit.",
    )


def draw_launches(ax: Axes, temperature: Array, share: Array) -> None:
    """Each launch's share of distressed O-rings. Launches that coincide get a larger dot."""
    places, repeats = np.unique(np.c_[temperature, share], axis=0, return_counts=True)
    ax.scatter(places[:, 0], places[:, 1], s=28 * repeats, color=DATA["color"], clip_on=False)
    ax.set(xlabel="temperature at launch (°F)", ylabel="chance of distress")
    percent(ax.yaxis)


def challenger(temperature: Array, share: Array, weights: Array) -> Picture:
    """The launches and the fitted curve, carried down to the forecast of 31 °F."""
    ax = new_axes(
        "The colder the launch, the higher the risk; 31 °F is far outside the data",
        xlim=(28, 84),
        ylim=(0, 1),
    )
    ax.axvspan(28, temperature.min(), color="#EEEEEE", zorder=0)
    draw_launches(ax, temperature, share)
    degrees = np.linspace(28, 84, 200)
    ax.plot(degrees, special.expit(weights[0] + weights[1] * degrees), **LIKELIHOOD)
    forecast = special.expit(weights[0] + weights[1] * 31)
    ax.plot(31, forecast, **MLE)
    label(ax, 31, forecast, f"{forecast:.0%} at 31 °F", MLE, offset=(8, 4))
    label(ax, 39, 0.05, "no launch was this cold")
    legend(ax, {"share of six O-rings (larger dot: more launches)": DATA, "MLE": LIKELIHOOD})
    return Picture(
        ax,
        "The share of O-rings distressed against temperature for launches from 53 to 81 °F, with "
        f"an S-shaped curve that rises as it gets colder and reaches {forecast:.0%} at 31 °F.",
    )


def churn_weights(names: list[str], fits: Mapping[str, Array]) -> Picture:
    """The weights, without the intercept, under each of three priors."""
    ax = new_axes(
        "The prior matters most for the weights that the data leave open",
        xlabel="weight: change in the log-odds of leaving",
    )
    rows = np.arange(len(names))
    styles: dict[str, Style] = {
        name: style | {"marker": marker, "linestyle": "none", "markersize": 8}
        for name, style, marker in zip(fits, [SERIES[0], POSTERIOR, SERIES[1]], "sDo", strict=True)
    }
    ax.axvline(0, color=DATA["color"], linewidth=1)
    for shift, (name, weights) in zip([-0.22, 0, 0.22], fits.items(), strict=True):
        ax.plot(weights[1:], rows + shift, **styles[name])
    for row in rows[::2]:
        ax.axhspan(row - 0.5, row + 0.5, color="#F3F3F3", zorder=0)
    ax.set_yticks(rows, names)
    ax.set_ylim(len(names) - 0.5, -0.5)
    legend(ax, styles)
    return Picture(
        ax,
        "Each feature's weight under a narrow, a moderate and a very wide prior. Under the widest, "
        "the two contract weights run far out to the left, while the rest stay near zero.",
    )


def margin_losses() -> Picture:
    """The logistic and hinge losses, and the total 'probability' that each gives the two labels."""
    losses, totals = new_panels("The hinge is close to an NLL, but it is not one")
    margin = np.linspace(-4, 4, 401)
    curves = {"logistic": np.logaddexp(0, -margin), "hinge": np.maximum(0, 1 - margin)}
    styles = {"logistic": LIKELIHOOD, "hinge": HINGE}
    for name, loss in curves.items():
        losses.plot(margin, loss, **styles[name])
        totals.plot(margin, np.exp(-loss) + np.exp(-loss[::-1]), **styles[name])
    losses.set(xlabel="margin m (right if positive)", ylabel="loss", xlim=(-3, 4), ylim=(-0.1, 4))
    totals.set(xlabel="score z", ylabel="both labels' exp(−loss)", ylim=(0.6, 1.25))
    legend(losses, styles)
    return Picture(
        losses,
        "Left, both losses fall with the margin; the hinge reaches zero at 1, and the logistic "
        "loss never does. Right, the logistic total is always 1, while the hinge's dips to 0.74 "
        "at a score of 0 and peaks at 1.14 at scores of plus and minus 1.",
    )
