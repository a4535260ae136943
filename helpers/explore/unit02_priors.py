"""The explorers of lecture 2."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from scipy import special

from helpers import data
from helpers.explore import Explorer, choice, slider, steps
from helpers.inference import Beta
from helpers.plots import (
    DATA,
    MEAN,
    MLE,
    POSTERIOR,
    PREDICTIVE,
    PRIOR,
    Style,
    bars,
    headroom,
    legend,
    mark,
    new_axes,
    new_panels,
    percent,
)
from helpers.plots.unit02_priors import HIGH_CHURN, PRIOR_AREA, draw_high_churn, finite_peak

_MODE: Style = MEAN | {"color": PRIOR["color"], "marker": "v", "markersize": 10}


def five_point_shooter() -> Explorer:
    """The five-point table after any number of real shots, from four priors."""
    rates = np.array([0.25, 0.35, 0.45, 0.55, 0.65])
    priors = {
        "the fan's": (0.1, 0.2, 0.4, 0.2, 0.1),
        "all five equal": (0.2, 0.2, 0.2, 0.2, 0.2),
        "doubts 45%": (0.19, 0.3, 0.02, 0.3, 0.19),
        "rules out 45%": (0.2, 0.3, 0.0, 0.3, 0.2),
    }
    hits = data.load("basketball_shots")["hit"].to_numpy()
    before: Style = PRIOR_AREA | {
        "edgecolor": PRIOR["color"],
        "linestyle": PRIOR["linestyle"],
        "linewidth": 1.5,
    }
    after: Style = {"facecolor": POSTERIOR["color"]}

    def setup() -> Axes:
        ax = new_axes(
            "Shots move belief between the rates that the prior allows",
            xlabel="chance of scoring θ",
            ylabel="probability",
            xlim=(0.18, 0.72),
            ylim=(0, 1),
            xticks=rates,
        )
        percent(ax.xaxis)
        legend(ax, {"prior": before, "posterior": after, "MLE (if within the axis)": MLE})
        return ax

    def draw(ax: Axes, shots: int, prior: Sequence[float]) -> str:
        made = hits[:shots].sum()
        product = np.array(prior) * rates**made * (1 - rates) ** (shots - made)
        posterior = product / product.sum()
        bars(ax, rates - 0.017, prior, 0.03, **before)
        bars(ax, rates + 0.017, posterior, 0.03, **after)
        if shots:
            mark(ax, made / shots, MLE)
        listed = ", ".join(f"{each:.3f}" for each in posterior)
        return f"{made} of {shots} scored. The posterior, from left to right: {listed}."

    return Explorer(
        draw,
        {"shots": slider("shots seen N", 34, 0, len(hits)), "prior": choice("prior", priors)},
        setup=setup,
        alt="Pairs of bars for the prior and posterior probability of five chances of scoring.",
        play="shots",
    )


def _at_edge(parameter: float, other: float) -> str:
    """What a Beta's density does at the edge that `parameter` governs."""
    return "is 0" if parameter > 1 else f"is {other:g}" if parameter == 1 else "is unbounded"


def beta_shapes() -> Explorer:
    """A Beta's density, mean and mode, with stops on both sides of 1."""
    # Crowded towards the edges, where a parameter near 1 does its work.
    theta = np.sin(np.linspace(0, np.pi / 2, 250)) ** 2
    stops = [0.2, 0.5, 0.7, 0.9, 1, 1.1, 1.5, 2, 3, 4, 6, 8, 12, 20, 30]

    def setup() -> Axes:
        ax = new_axes(
            "The shape changes at an edge as its parameter passes 1",
            xlabel="rate θ",
            ylabel="density",
            xlim=(-0.015, 1.015),
        )
        percent(ax.xaxis)
        ax.locator_params(axis="y", nbins=5, integer=True)
        # Padded, so that the layout leaves room for two digits.
        ax.yaxis.set_major_formatter("{x:\N{FIGURE SPACE}>2.0f}")
        legend(ax, {"density": PRIOR, "mean": MEAN, "mode": _MODE})
        return ax

    def draw(ax: Axes, alpha: float, beta: float) -> str:
        prior = Beta(alpha, beta)
        ax.set_ylim(0, headroom(finite_peak(prior), least=5))
        ax.plot(theta, np.minimum(prior.pdf(theta), 2 * ax.get_ylim()[1]), **PRIOR)
        if max(alpha, beta) < 1 or alpha == beta == 1:
            mode = "no single mode"
        else:
            mode = f"mode {prior.mode():.1%}"
            mark(ax, prior.mode(), _MODE)
        mark(ax, prior.mean(), MEAN)
        return (
            f"{prior}: mean {prior.mean():.1%}, {mode}, sd {prior.std():.1%}. The density "
            f"{_at_edge(alpha, beta)} at θ = 0 and {_at_edge(beta, alpha)} at θ = 1."
        )

    return Explorer(
        draw,
        {"alpha": steps("α", 2, stops), "beta": steps("β", 4, stops)},
        setup=setup,
        alt="A Beta density over rates from 0 to 100%, with its mean and mode marked.",
    )


def prior_against_words() -> Explorer:
    """The probability of high churn, as a prior's mean and strength change."""

    def setup() -> Axes:
        ax = new_axes(
            "The mean alone does not fix the chance of high churn",
            xlabel="churn rate θ",
            ylabel="density",
            xlim=(0, 0.4),
        )
        percent(ax.xaxis)
        legend(ax, {"prior": PRIOR, "mean": MEAN, f"churn above {HIGH_CHURN:.0%}": PRIOR_AREA})
        return ax

    def draw(ax: Axes, strength: float, mean: float) -> str:
        prior = Beta.from_mean(mean, strength=strength)
        ax.set_ylim(0, headroom(finite_peak(prior), least=25))
        draw_high_churn(ax, prior)
        mark(ax, mean, MEAN)
        return (
            f"{prior} has {prior.cdf(0.01):.1%} of its probability below 1%, "
            f"{prior.sf(HIGH_CHURN):.1%} above {HIGH_CHURN:.0%}, and {prior.sf(0.5):.1%} above 50%."
        )

    stops = [1, 2, 3, 5, 7, 10, 15, 20, 30, 40, 60, 80, 100, 200, 400]
    return Explorer(
        draw,
        {
            "strength": steps("strength α + β", 40, stops),
            "mean": slider("mean", 0.05, 0.02, 0.15, 0.01, shown_as=".0%"),
        },
        setup=setup,
        alt="A prior over churn rate, with its mean marked and the area above 10% shaded.",
        presets={
            "Veteran owner": {"strength": 40, "mean": 0.05},
            "New owner": {"strength": 10, "mean": 0.05},
        },
    )


def batting_spread() -> Explorer:
    """Real batting averages above those of players simulated from a prior."""
    batters = data.load("efron_morris_batting")
    at_bats = batters["rest_at_bats"].to_numpy()
    real = batters["rest_hits"].to_numpy() / at_bats
    rows = 6
    tick: Style = DATA | {"marker": "|", "markersize": 13, "markeredgewidth": 1.5}
    simulated_tick: Style = tick | {"color": PREDICTIVE["color"]}

    def simulate(strength: int) -> tuple[np.ndarray, np.ndarray]:
        rng = np.random.default_rng(2)
        abilities = Beta.from_mean(0.26, strength=strength).rvs((1000, len(real)), rng)
        averages = rng.binomial(at_bats, abilities) / at_bats
        return averages[:rows], np.quantile(averages.std(axis=1), [0.05, 0.95])

    leagues = {each: simulate(each) for each in (5, 10, 20, 40, 100, 200, 400, 1000, 10_000)}

    def setup() -> Axes:
        ax = new_axes(
            "Under a good prior, the real row does not stand out",
            xlabel=f"batting averages of {len(real)} players",
            xlim=(-0.01, 1),
            ylim=(rows + 0.6, -0.6),
        )
        ax.set_yticks(range(rows + 1), ["real", *(f"simulated {n + 1}" for n in range(rows))])
        percent(ax.xaxis)
        ax.axhspan(-0.45, 0.45, color="#EEEEEE")
        ax.plot(real, np.zeros(len(real)), **tick)
        return ax

    def draw(ax: Axes, strength: int) -> str:
        averages, (low, high) = leagues[strength]
        ax.plot(averages.ravel(), np.arange(1, rows + 1).repeat(len(real)), **simulated_tick)
        return (
            f"With {Beta.from_mean(0.26, strength=strength)}, nine in ten simulated groups have an "
            f"sd from {low:.1%} to {high:.1%}. The real group's is {real.std():.1%}."
        )

    return Explorer(
        draw,
        {"strength": steps("strength α + β", 10, list(leagues))},
        setup=setup,
        alt="One row of real batting averages above six rows simulated from the prior.",
    )


def flat_on_which_scale() -> Explorer:
    """A symmetric Beta over the rate and over the log-odds, cut into tenths of probability."""
    reach = 8
    phi = np.linspace(-reach, reach, 161)
    band_colours = [PRIOR_AREA["facecolor"], "#F2F2F2"]

    def setup() -> Sequence[Axes]:
        rate, log_odds = panels = new_panels("No prior is flat on both scales")
        rate.set(xlabel="rate θ", ylabel="density over θ", xlim=(0, 1), ylim=(0, 2.5))
        log_odds.set(
            xlabel="log-odds ϕ", ylabel="density over ϕ", xlim=(-reach, reach), ylim=(0, 0.55)
        )
        percent(rate.xaxis)
        legend(rate, {"prior": PRIOR, "each band, dark or light, holds a tenth": PRIOR_AREA})
        return panels

    def draw(panels: Sequence[Axes], shape: float) -> str:
        prior = Beta(shape, shape)
        cuts = np.clip(special.logit(prior.ppf(np.linspace(0, 1, 11))), -reach, reach)
        # A row for the whole curve, and a row for each band's top edge.
        curve, bands = special.expit(phi), special.expit(np.linspace(cuts[:-1], cuts[1:], 20).T)
        scales = [
            lambda theta: (theta, prior.pdf(theta)),
            lambda theta: (special.logit(theta), prior.pdf(theta) * theta * (1 - theta)),
        ]
        for ax, scale in zip(panels, scales, strict=True):
            x, height = scale(bands)
            sides = np.pad(x, [(0, 0), (1, 1)], mode="edge"), np.pad(height, [(0, 0), (1, 1)])
            outlines = list(np.stack(sides, axis=-1))
            ax.add_collection(PolyCollection(outlines, facecolors=band_colours), autolim=False)
            ax.plot(*scale(curve), **PRIOR)
        return (
            f"{prior} has {2 * prior.cdf(0.01):.1%} of its probability on rates below 1% or above "
            f"99%, and {2 * prior.cdf(special.expit(-reach)):.1%} beyond the log-odds axis."
        )

    return Explorer(
        draw,
        {"shape": steps("α = β", 1, [0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3])},
        setup=setup,
        alt="One prior as a density over the rate and over the log-odds, in ten bands.",
        presets={"Flat in θ": {"shape": 1}, "Jeffreys": {"shape": 0.5}},
    )


EXPLORERS = [
    five_point_shooter,
    beta_shapes,
    prior_against_words,
    batting_spread,
    flat_on_which_scale,
]
