"""The explorers of lecture 4."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator
from scipy import special

from helpers import data
from helpers.explore import Explorer, choice, slider, steps
from helpers.inference import Beta
from helpers.inference.inputs import Array
from helpers.plots import (
    MAP,
    MEAN,
    POSTERIOR,
    PRIOR,
    SERIES,
    TRUTH,
    Style,
    bars,
    headroom,
    legend,
    new_axes,
    new_panels,
    percent,
)
from helpers.plots.unit04_posterior import AREA, draw_interval, shade

_VETERAN = Beta(2, 38)
_PRIORS = {"veteran": _VETERAN, "new owner": Beta(0.5, 9.5), "flat": Beta(1, 1)}


def _midpoints(cells: int, right: float = 1) -> Array:
    return (np.arange(cells) + 0.5) * right / cells


def grid_mass_and_density() -> Explorer:
    """A grid's probabilities shrink with its cells, while its densities settle on a curve."""
    posterior, right = _VETERAN.update(successes=5, trials=50), 0.25

    def setup() -> Sequence[Axes]:
        panels = new_panels("Finer cells hold less probability, but the density settles")
        for ax, ylabel, top in zip(
            panels, ["probability of the cell", "probability ÷ width"], [1.02, 17], strict=True
        ):
            ax.set(xlabel="churn rate θ", ylabel=ylabel, xlim=(0, right), ylim=(0, top))
            percent(ax.xaxis)
        theta = np.linspace(0, right, 200)
        panels[1].plot(theta, posterior.pdf(theta), **POSTERIOR)
        legend(panels[0], {"grid": AREA, "exact density": POSTERIOR})
        return panels

    def draw(panels: Sequence[Axes], cells: int) -> str:
        theta, width = _midpoints(cells), 1 / cells
        heights = np.asarray(posterior.pdf(theta))
        mass, shown = heights / heights.sum(), theta - width / 2 < right
        for ax, values in zip(panels, [mass, mass / width], strict=True):
            bars(ax, theta[shown], values[shown], 0.92 * width, **AREA | {"alpha": 0.5})
        return (
            f"The tallest cell has probability {mass.max():.4f} and density "
            f"{mass.max() / width:.2f}. The cells above 10% add up to "
            f"{mass[theta > 0.1].sum():.1%}."
        )

    return Explorer(
        draw,
        {"cells": steps("cells from 0 to 1", 50, [10, 20, 30, 50, 100, 200, 500, 1000])},
        setup=setup,
        alt="One grid posterior drawn twice: as the probability of each cell, and as a density.",
    )


def guess_and_loss() -> Explorer:
    """The expected loss of every guess, under each of three losses."""
    right, near = 0.18, 0.0025  # all-or-nothing loss counts a guess this near as a hit
    guesses = np.linspace(0, right, 300)
    median: Style = SERIES[1] | {"marker": "o", "linestyle": "none", "markersize": 8}
    stem: Style = {"linestyle": "solid", "linewidth": 1.2}
    # Each summary's name, how to find it and its marker, under the loss that it minimises.
    best: dict[str, tuple[str, Callable[[Beta], float], Style]] = {
        "squared": ("mean", Beta.mean, MEAN),
        "absolute": ("median", lambda posterior: float(posterior.median()), median),
        "all or nothing": ("mode", Beta.mode, MAP),
    }

    def expected_loss(posterior: Beta, loss: str, guess: Array) -> Array:
        """With misses in percentage points."""
        mean = posterior.mean()
        if loss == "squared":
            return 100**2 * (posterior.var() + (guess - mean) ** 2)
        if loss == "absolute":
            # θ times a Beta density is the mean times the density with α one higher.
            mean_below = mean * Beta(posterior.alpha + 1, posterior.beta).cdf(guess)
            return 100 * (guess * (2 * posterior.cdf(guess) - 1) + mean - 2 * mean_below)
        return np.asarray(1 - posterior.cdf(guess + near) + posterior.cdf(guess - near))

    def setup() -> Sequence[Axes]:
        belief, cost = new_panels("Each loss is lowest at a different summary of the posterior")
        belief.set(xlabel="churn rate θ", ylabel="posterior density", ylim=(0, 36))
        cost.set(xlabel="guess g", ylabel="expected loss (rescaled)", ylim=(0, 1), yticks=[])
        for ax in (belief, cost):
            ax.set(xlim=(0, right), xticks=[0, 0.05, 0.1, 0.15])
            percent(ax.xaxis)
        summaries = {name: style for name, _, style in reversed(best.values())}
        legend(belief, summaries | {"your guess": TRUTH})
        return belief, cost

    def to_fit(loss: str, expected: Array) -> Array:
        """The losses have different units, so each has its own range on the one axis."""
        bottom, top = {"squared": (0, 50), "absolute": (0, 8), "all or nothing": (0.8, 1.005)}[loss]
        return (expected - bottom) / (top - bottom)

    def draw(panels: Sequence[Axes], loss: str, guess: float, successes: int) -> str:
        belief, cost = panels
        posterior = _VETERAN.update(successes=successes, trials=50)
        belief.plot(guesses, posterior.pdf(guesses), **POSTERIOR)
        cost.plot(guesses, to_fit(loss, expected_loss(posterior, loss, guesses)), **SERIES[0])
        # At three heights, since the summaries can be closer than a marker is wide.
        for height, (_, summary, style) in zip((2, 5, 8), best.values(), strict=True):
            at = summary(posterior)
            belief.plot([at, at], [0, height], **style | stem, markevery=[1])
        for ax in panels:
            ax.plot([guess, guess], ax.get_ylim(), **TRUTH)
        name, summary, style = best[loss]
        winner = summary(posterior)
        yours, least = expected_loss(posterior, loss, np.array([guess, winner]))
        cost.plot(winner, to_fit(loss, least), **style)
        return (
            f"Under {posterior}, a guess of {guess:.1%} has expected loss {yours:.3f}. "
            f"The {name}, {winner:.2%}, has {least:.3f}."
        )

    return Explorer(
        draw,
        {
            "loss": choice("loss", list(best)),
            "guess": slider("your guess g", 0.05, 0.01, 0.12, 0.001, shown_as=".1%"),
            "successes": slider("churners of 50", 5, 0, 8),
        },
        setup=setup,
        alt="A posterior with its mode, median and mean, beside the expected loss of each guess.",
    )


def equal_tails_or_highest_density() -> Explorer:
    """The two credible intervals of one posterior."""
    equal_style, highest_style = SERIES[1], SERIES[0]

    def setup() -> Axes:
        ax = new_axes(
            "The more lopsided the posterior, the more the intervals differ",
            xlabel="churn rate θ",
            ylabel="density",
        )
        percent(ax.xaxis)
        intervals = {"equal-tailed": equal_style, "highest-density": highest_style}
        legend(ax, {"posterior": POSTERIOR} | intervals)
        return ax

    def draw(ax: Axes, prior: Beta, successes: int, mass: float) -> str:
        posterior = prior.update(successes=successes, trials=50)
        right = min(headroom(float(posterior.ppf(0.995)), least=0.15), 1)
        top = 8 / right
        ax.set(xlim=(-0.01 * right, right), ylim=(-0.2 * top, top))
        # The strip below zero holds the intervals, and has no density to label.
        ax.yaxis.set_major_locator(FixedLocator([tick / right for tick in (0, 3, 6)]))
        # Just inside zero, where the density may be infinite.
        theta = np.linspace(1e-4, 1, 300) * right
        shade(ax, theta, density := np.asarray(posterior.pdf(theta)))
        ax.plot(theta, density, **POSTERIOR)
        lines = []
        for name, ends, level, style in [
            ("Equal-tailed", posterior.interval(mass), -0.06 * top, equal_style),
            ("Highest-density", posterior.hdi(mass), -0.14 * top, highest_style),
        ]:
            low, high = ends
            draw_interval(ax, ends, level, style)
            at_low, at_high = np.minimum(posterior.pdf(ends), 2 * top)
            posts = [low, low, np.nan, high, high], [level, at_low, np.nan, level, at_high]
            ax.plot(*posts, **style, linewidth=1.3, marker="o", markevery=[1, 4])
            digits = 4 if 0 < low < 1e-4 else 2  # so that a sliver does not read as zero
            lines.append(
                f"{name}: {low:.{digits}%} to {high:.2%}, width {high - low:.2%}; "
                f"leaves out {posterior.cdf(low):.1%} below and {posterior.sf(high):.1%} above."
            )
        return "\n".join(lines)

    return Explorer(
        draw,
        {
            "successes": slider("churners of 50", 5, 0, 25),
            "prior": choice("prior", _PRIORS),
            "mass": slider("mass inside", 0.95, 0.5, 0.99, 0.01, shown_as=".0%"),
        },
        setup=setup,
        alt="A posterior density, with its equal-tailed and highest-density intervals beneath it.",
    )


def callback_gap() -> Explorer:
    """Two posteriors and the posterior of their difference, as the study shrinks."""
    table = data.load("resume_callbacks").set_index("name_group")
    shares = (table["callbacks"] / table["resumes"])[["white_sounding", "black_sounding"]].tolist()
    full_size = int(table["resumes"].iloc[0])
    cells, right = 600, 0.3
    theta, width = _midpoints(cells, right), right / cells
    gaps: Array = np.arange(1 - cells, cells, dtype=float) * width
    styles = {"white-sounding names": SERIES[0], "Black-sounding names": SERIES[1]}

    def setup() -> Sequence[Axes]:
        rates, gap = new_panels("Judge a difference by its own posterior, not by overlap")
        rates.set(xlabel="callback rate, with 95% intervals", ylabel="density")
        rates.set(xlim=(0, 0.2), ylim=(-15, 85), yticks=range(0, 81, 20))
        gap.set(xlabel="difference δ", xlim=(-0.08, 0.14), ylim=(0, 55))
        gap.axvline(0, **TRUTH)
        for ax in (rates, gap):
            percent(ax.xaxis)
        legend(rates, styles | {"δ > 0": AREA})
        return rates, gap

    def draw(panels: Sequence[Axes], resumes: int) -> str:
        rates, gap = panels
        callbacks = [round(share * resumes) for share in shares]
        white, black = (Beta(1, 1).update(successes=k, trials=resumes) for k in callbacks)
        for posterior, level, style in zip((white, black), (-4, -10), styles.values(), strict=True):
            rates.plot(theta, posterior.pdf(theta), **style)
            draw_interval(rates, posterior.interval(0.95), level, style)
        density: Array = np.correlate(white.pdf(theta), black.pdf(theta), "full").astype(float)
        density *= width
        shade(gap, gaps[gaps >= 0], density[gaps >= 0])
        gap.plot(gaps, density, **POSTERIOR)
        chance = np.sum(white.pdf(theta) * black.cdf(theta)) * width
        overlap = white.interval(0.95)[0] < black.interval(0.95)[1]
        return (
            f"{callbacks[0]} and {callbacks[1]} callbacks. The two intervals "
            f"{'overlap' if overlap else 'do not overlap'}, and P(δ > 0) is "
            f"{'above 99.9%' if chance > 0.999 else f'{chance:.1%}'}."
        )

    sizes = [100, 200, 300, 400, 600, 800, 1000, 1500, 2000, full_size]
    return Explorer(
        draw,
        {"resumes": steps("résumés per group", full_size, sizes)},
        setup=setup,
        alt="The posteriors of two callback rates, beside the posterior of their difference.",
    )


def _wald(counts: Array, trials: int) -> tuple[Array, Array]:
    share = counts / trials
    margin = 1.96 * np.sqrt(share * (1 - share) / trials)
    return share - margin, share + margin


def _clopper_pearson(counts: Array, trials: int) -> tuple[Array, Array]:
    """A binomial tail is a Beta cdf in θ, so each end is a Beta quantile."""
    low = np.r_[0, special.betaincinv(counts[1:], trials - counts[1:] + 1, 0.025)]
    return low, 1 - low[::-1]


def interval_coverage() -> Explorer:
    """The exact chance that a credible and a confidence interval contain each true rate."""
    truths = np.arange(1, 601) / 2000
    rules = {"Clopper–Pearson": _clopper_pearson, "Wald": _wald}

    def coverage(low: Array, high: Array) -> Array:
        """From the ends of the interval that each count, from 0 to N, would give."""
        trials, counts, theta = len(low) - 1, np.arange(len(low)), truths[:, None]
        log_ways = -np.log1p(trials) - special.betaln(counts + 1, trials - counts + 1)
        chances = np.exp(log_ways + counts * np.log(theta) + (trials - counts) * np.log1p(-theta))
        return np.asarray(np.sum(chances, axis=1, where=(low <= theta) & (theta <= high)))

    @cache
    def of_credible(prior: str, trials: int) -> Array:
        counts, belief = np.arange(trials + 1), _PRIORS[prior]
        posteriors = belief.alpha + counts, belief.beta + trials - counts
        return coverage(*(special.betaincinv(*posteriors, tail) for tail in (0.025, 0.975)))

    @cache
    def of_confidence(rule: str, trials: int) -> Array:
        return coverage(*rules[rule](np.arange(trials + 1.0), trials))

    thin: Style = {"linewidth": 1.8}
    credible_style, confidence_style = POSTERIOR | thin, SERIES[1] | thin

    def setup() -> Axes:
        ax = new_axes(
            "A “95% interval” need not cover the truth 95% of the time",
            xlabel="true churn rate θ",
            ylabel="coverage",
            xlim=(0, 0.3),
            ylim=(0, 1.03),
        )
        percent(ax.xaxis)
        percent(ax.yaxis)
        ax.axhline(0.95, **TRUTH)
        curves = {"credible": credible_style, "confidence": confidence_style, "95%": TRUTH}
        legend(ax, curves | {"prior (rescaled)": PRIOR})
        return ax

    def draw(ax: Axes, prior: str, rule: str, trials: int, truth: float) -> str:
        credible, confidence = of_credible(prior, trials), of_confidence(rule, trials)
        at = np.abs(truths - truth).argmin()
        ax.plot(truths, np.minimum(_PRIORS[prior].pdf(truths) / 50, 2), **PRIOR)
        for curve, style, marker in [
            (confidence, confidence_style, "s"),
            (credible, credible_style, "o"),
        ]:
            ax.plot(truths, curve, **style, marker=marker, markersize=8, markevery=[at])
        return (
            f"If the true rate is {truth:.0%}, the credible interval covers it with probability "
            f"{credible[at]:.1%}, and the {rule} interval with {confidence[at]:.1%}."
        )

    return Explorer(
        draw,
        {
            "prior": choice("prior", list(_PRIORS)),
            "rule": choice("confidence rule", list(rules)),
            "trials": steps("customers N", 50, [10, 20, 50, 100, 200, 500]),
            "truth": slider("true rate θ", 0.05, 0.01, 0.29, 0.01, shown_as=".0%"),
        },
        setup=setup,
        alt="The coverage of a credible and of a confidence interval against the true churn rate.",
    )


EXPLORERS = [
    grid_mass_and_density,
    guess_and_loss,
    equal_tails_or_highest_density,
    callback_gap,
    interval_coverage,
]
