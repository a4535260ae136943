"""The explorers of lecture 6."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from scipy import special

from helpers.explore import Explorer, choice, slider, steps
from helpers.inference import Beta
from helpers.inference.inputs import Array
from helpers.plots import (
    POSTERIOR,
    PREDICTIVE,
    SERIES,
    TRUTH,
    Style,
    bars,
    legend,
    mark,
    new_axes,
    new_panels,
    percent,
)
from helpers.plots.unit06_prediction import PLUG_IN, PREDICTIVE_BARS, draw_forecasts

_VETERAN = Beta(2, 38)
_FUTURE = 100
_COUNTS = np.arange(_FUTURE + 1)
_SHOWN = 32  # counts from 0 that reach past the right edge of a panel
_CHURNERS = "churners among the next 100"
_SEEN = [10, 20, 50, 100, 200, 500, 1000, 2000, 5000]

_PLUG_IN_POINT: Style = PLUG_IN | {"marker": "s", "linestyle": "none", "markersize": 8}
_PREDICTIVE_POINT: Style = PREDICTIVE | {"marker": "o", "linestyle": "none", "markersize": 10}


def _posterior(seen: int) -> Beta:
    """The veteran's belief after a tenth of `seen` customers have left."""
    return _VETERAN.update(successes=seen // 10, trials=seen)


def _normalised_counts(log_kernel: Array) -> Array:
    """Rows of probabilities for the next 100 customers, from their logs without C(100, k)."""
    log_weight = log_kernel - special.gammaln(_COUNTS + 1) - special.gammaln(_COUNTS[::-1] + 1)
    return np.asarray(special.softmax(log_weight, axis=-1))


def _binomial(rates: float | Array) -> Array:
    """The plug-in forecast of the next 100 customers, in a row for each rate."""
    return _normalised_counts(np.multiply.outer(special.logit(rates), _COUNTS))


def _full(posterior: Beta) -> Array:
    return np.asarray(posterior.predictive(trials=_FUTURE).pmf(_COUNTS))


def _at_least(forecast: Array) -> Array:
    return np.cumsum(forecast[::-1])[::-1]


def _chance(probability: float) -> str:
    if probability >= 0.0001:
        return f"{probability:.4f}"
    to_two_figures = float(f"{1 / probability:.2g}")
    return f"1 in {to_two_figures:,.0f}"


def averaging_forecasts() -> Explorer:
    """The predictive, built up as an average of binomials at rates that share out the posterior."""
    posterior = _posterior(50)
    theta = np.linspace(0, 0.2, 200)
    one_rate: Style = {"color": SERIES[3]["color"], "linewidth": 0.9}
    tick: Style = one_rate | {"marker": "|", "linestyle": "none", "markersize": 16}

    def setup() -> Sequence[Axes]:
        left, right = new_panels(
            "Narrow forecasts at different rates average to a wide one", width_ratios=[2, 3]
        )
        left.set(xlabel="churn rate θ", ylabel="density", xlim=(0, 0.2), ylim=(0, 16))
        left.plot(theta, posterior.pdf(theta), **POSTERIOR)
        percent(left.xaxis)
        right.set(xlabel=_CHURNERS, ylabel="probability", xlim=(-0.6, 25.5), ylim=(0, 0.27))
        percent(right.yaxis)
        right.axvline(14.5, **TRUTH)
        key = {"posterior": POSTERIOR, "one rate's forecast": one_rate}
        legend(left, key | {"their average": PREDICTIVE_BARS, "threshold": TRUTH})
        return left, right

    def draw(axes: Sequence[Axes], slices: int) -> str:
        left, right = axes
        rates = np.asarray(posterior.ppf((np.arange(slices) + 0.5) / slices))
        forecasts = _binomial(rates)
        average = forecasts.mean(axis=0)
        left.plot(rates, np.full(slices, 0.7), **tick)
        curves = [np.column_stack([_COUNTS, each])[:_SHOWN] for each in forecasts]
        right.add_collection(
            LineCollection(curves, alpha=min(1, 2 / slices**0.5), **one_rate), autolim=False
        )
        bars(right, _COUNTS[:_SHOWN], average[:_SHOWN], **PREDICTIVE_BARS)
        used = (
            f"One rate, {rates[0]:.1%}"
            if slices == 1
            else f"{slices} rates, from {rates[0]:.1%} to {rates[-1]:.1%}"
        )
        return f"{used}: the chance of 15 or more churners is {average[15:].sum():.4f}."

    return Explorer(
        draw,
        {"slices": steps("rates averaged", 1, [1, 2, 3, 5, 10, 20, 50])},
        setup=setup,
        alt="The posterior with some rates marked, and the binomial at each with their average.",
    )


def plug_in_against_predictive() -> Explorer:
    """The two forecasts of the next 100 customers, and the tail probability under each."""

    def setup() -> Sequence[Axes]:
        left, right = new_panels("A plug-in forecast is too narrow, and it shows most in the tail")
        left.set(xlabel=_CHURNERS, ylabel="probability", xlim=(-0.6, 25.5), ylim=(0, 0.21))
        left.set_yticks(np.linspace(0, 0.2, 5))
        percent(left.yaxis)
        right.set(xlabel=_CHURNERS, ylabel="chance of this many or more", yscale="log")
        right.set(xlim=(0, 25.5), ylim=(1e-9, 3), yticks=[1e-8, 1e-6, 1e-4, 1e-2, 1])
        right.minorticks_off()
        legend(
            left,
            {
                "plug-in": PLUG_IN,
                "full predictive (left)": PREDICTIVE_BARS,
                "full predictive (right)": PREDICTIVE,
                "threshold": TRUTH,
            },
        )
        return left, right

    def draw(axes: Sequence[Axes], at_least: int, seen: int, estimate: str) -> str:
        left, right = axes
        posterior = _posterior(seen)
        rate = {"MAP": posterior.mode(), "posterior mean": posterior.mean(), "MLE": 0.1}[estimate]
        plug_in, full = _binomial(rate), _full(posterior)
        draw_forecasts(left, plug_in[:_SHOWN], full[:_SHOWN])
        left.plot([at_least - 0.5] * 2, left.get_ylim(), **TRUTH)
        right.plot([at_least] * 2, right.get_ylim(), **TRUTH)
        chances = []
        for tails, line, point in [
            (_at_least(full), PREDICTIVE, _PREDICTIVE_POINT),
            (_at_least(plug_in), PLUG_IN, _PLUG_IN_POINT),
        ]:
            right.plot(_COUNTS[:_SHOWN], tails[:_SHOWN], **line)
            right.plot(at_least, tails[at_least], **point)
            chances.append(tails[at_least])
        return (
            f"{seen // 10} of {seen:,} left, so the posterior is {posterior} and the {estimate} is "
            f"{rate:.2%}.\nP({at_least} or more of the next 100): plug-in {_chance(chances[1])}, "
            f"full predictive {_chance(chances[0])}."
        )

    return Explorer(
        draw,
        {
            "at_least": slider("churners, at least", 15, 1, 20),
            "seen": steps("customers seen N", 50, _SEEN),
            "estimate": choice("plug in the", ["MAP", "posterior mean", "MLE"]),
        },
        setup=setup,
        alt="The plug-in and the full forecast of the churners among 100 customers, and their "
        "tail probabilities on a logarithmic scale.",
    )


def noise_and_doubt() -> Explorer:
    """The two parts of the predictive variance, for the share of M future customers who leave."""
    futures = np.geomspace(10, 100_000, 200)
    noise_style, doubt_style = SERIES[1], POSTERIOR

    def setup() -> Axes:
        ax = new_axes(
            "Noise averages out over many customers, and doubt about θ does not",
            xlabel="future customers M",
            ylabel="sd of the share who leave",
            xscale="log",
            xlim=(10, 100_000),
            ylim=(0, 0.1),
        )
        ax.xaxis.set_major_formatter("{x:,.0f}")
        percent(ax.yaxis)
        legend(
            ax, {"noise alone": noise_style, "doubt alone": doubt_style, "predictive": PREDICTIVE}
        )
        return ax

    def draw(ax: Axes, future: int, seen: int) -> str:
        posterior = _posterior(seen)
        doubt = posterior.var()
        noise_of_one = posterior.mean() * (1 - posterior.mean()) - doubt
        ax.plot(futures[[0, -1]], [doubt**0.5] * 2, **doubt_style)
        ax.plot(futures, (noise_of_one / futures) ** 0.5, **noise_style)
        ax.plot(futures, (noise_of_one / futures + doubt) ** 0.5, **PREDICTIVE)
        total = noise_of_one / future + doubt
        ax.plot(future, total**0.5, clip_on=False, **_PREDICTIVE_POINT)
        return (
            f"With {posterior}, the share of {future:,} customers who leave has sd "
            f"{total**0.5:.2%}.\nDoubt is {doubt / total:.1%} of the variance; alone, it would "
            f"give an sd of {doubt**0.5:.2%}."
        )

    stops = [size * 10**power for power in range(1, 5) for size in (1, 2, 5)]
    return Explorer(
        draw,
        {
            "future": steps("future customers M", 100, [*stops, 100_000]),
            "seen": steps("customers seen N", 50, _SEEN),
        },
        setup=setup,
        alt="The predictive standard deviation against the number of future customers. It falls "
        "with the noise at first, then levels off at the posterior's standard deviation.",
    )


def booking_replacements() -> Explorer:
    """The expected cost of each booking, as the plug-in and as the predictive reckon it."""
    early_price, bookings = 10, np.arange(26)
    shortfalls = np.maximum(_COUNTS - bookings[:, None], 0)

    def setup() -> Axes:
        ax = new_axes(
            "With few data and a dear shortfall, the plug-in books too few",
            xlabel="replacements booked R",
            ylabel="expected cost",
            xlim=(0, 25),
            ylim=(0, 500),
        )
        ax.yaxis.set_major_formatter("£{x:.0f}")
        key = {"by the plug-in": PLUG_IN, "its choice": _PLUG_IN_POINT}
        legend(ax, key | {"by the predictive": PREDICTIVE, "its choice ": _PREDICTIVE_POINT})
        return ax

    def draw(ax: Axes, late_price: int, seen: int) -> str:
        posterior = _posterior(seen)
        hoped, expected = (
            early_price * bookings + late_price * shortfalls @ forecast
            for forecast in (_binomial(posterior.mode()), _full(posterior))
        )
        hasty, best = int(hoped.argmin()), int(expected.argmin())
        ax.plot(bookings, hoped, **PLUG_IN)
        ax.plot(bookings, expected, **PREDICTIVE)
        mark(ax, best, _PREDICTIVE_POINT, expected[best])
        mark(ax, hasty, _PLUG_IN_POINT, expected[hasty])
        return (
            f"The predictive books {best}, at an expected cost of £{expected[best]:.0f}.\n"
            f"The MAP plug-in books {hasty} and promises £{hoped[hasty]:.0f}; by the predictive, "
            f"that booking costs £{expected[hasty]:.0f}."
        )

    return Explorer(
        draw,
        {
            "late_price": steps("late price in £", 100, [12, 15, 20, 30, 50, 100, 200, 500]),
            "seen": steps("customers seen N", 50, _SEEN[2:]),
        },
        setup=setup,
        alt="Expected cost against the number of replacements booked, under the plug-in and under "
        "the predictive, with the lowest point of each marked.",
    )


def interval_calibration() -> Explorer:
    """How often forecast intervals hold the count, exactly, over all data that could be seen."""
    masses = np.array([0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 0.99])
    quoted = masses.tolist().index(0.9)
    tails = (1 - masses[:, None, None]) / 2

    def setup() -> Axes:
        ax = new_axes(
            "Below the diagonal, a forecaster is too sure",
            xlabel="probability claimed for the interval",
            ylabel="how often it holds the count",
            xlim=(0, 1.02),
            ylim=(-0.03, 1.03),
        )
        percent(ax.xaxis)
        percent(ax.yaxis)
        ax.plot([0, 1], [0, 1], **TRUTH)
        legend(
            ax,
            {"calibrated": TRUTH, "plug-in (posterior mean)": PLUG_IN, "predictive": PREDICTIVE},
        )
        return ax

    def draw(ax: Axes, seen: int, prior: Beta, truth: float) -> str:
        churners = np.arange(seen + 1)
        weights = special.softmax(
            churners * special.logit(truth) - special.betaln(churners + 1, seen - churners + 1)
        )
        likely = weights > 1e-7
        churners, weights = churners[likely], weights[likely]
        alpha, beta = prior.alpha + churners, prior.beta + seen - churners
        full = _normalised_counts(
            special.gammaln(alpha[:, None] + _COUNTS)
            + special.gammaln(beta[:, None] + _COUNTS[::-1])
        )
        reports = []
        for name, forecasts, line, point in [
            ("plug-in", _binomial(alpha / (alpha + beta)), PLUG_IN, _PLUG_IN_POINT),
            ("predictive", full, PREDICTIVE, _PREDICTIVE_POINT),
        ]:
            at_most = forecasts.cumsum(axis=1)
            inside = (at_most >= tails) & (at_most - forecasts < 1 - tails)
            claimed = (inside * forecasts).sum(axis=2) @ weights
            achieved = inside @ _binomial(truth) @ weights
            ax.plot(claimed, achieved, **line)
            ax.plot(claimed[quoted], achieved[quoted], **point)
            reports.append(
                f"the {name} claims {claimed[quoted]:.0%} and achieves {achieved[quoted]:.0%}"
            )
        return (
            f"True rate {truth:.0%}, {seen:,} customers seen.\n"
            f"For the 90% interval (marked), {reports[0]}; {reports[1]}."
        )

    return Explorer(
        draw,
        {
            "seen": steps("customers seen N", 50, _SEEN[:-2]),
            "truth": slider("true churn rate", 0.2, 0.02, 0.3, 0.01, shown_as=".0%"),
            "prior": choice("prior", {"flat, Beta(1, 1)": Beta(1, 1), "veteran's": _VETERAN}),
        },
        setup=setup,
        alt="How often intervals hold the future count, against the probability claimed for them, "
        "for the plug-in and for the predictive.",
    )


EXPLORERS = [
    averaging_forecasts,
    plug_in_against_predictive,
    noise_and_doubt,
    booking_replacements,
    interval_calibration,
]
