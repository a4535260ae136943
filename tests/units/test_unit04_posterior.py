"""The results that unit 4 prints, against exact fractions and quadrature."""

from fractions import Fraction
from math import comb, factorial

import numpy as np
import pytest
from scipy import integrate, optimize, stats
from statsmodels.stats.proportion import proportion_confint
from support.explorers import positions
from support.printed import printed

from helpers import Beta, check, data
from helpers.checks import catalogue
from helpers.explore import unit04_posterior as explore

LECTURE, SOLUTIONS = "lectures/04_posterior", "solutions/04_posterior"
TENTH = Fraction(1, 10)
COUNTS = np.arange(51)


def beta_function(a, b):
    return Fraction(factorial(a - 1) * factorial(b - 1), factorial(a + b - 1))


def cdf(a, b, x):
    """For whole parameters, a Beta's cdf is a binomial tail."""
    n = a + b - 1
    return sum(comb(n, j) * x**j * (1 - x) ** (n - j) for j in range(a, n + 1))


def density(x):
    return x**6 * (1 - x) ** 82 / beta_function(7, 83)


def quantile(level):
    return optimize.brentq(lambda x: cdf(7, 83, x) - level, 0, 1)


def chance_of_gap(white, black, below):
    """The chance that the first rate is less than `below(the second)`."""
    theta = np.linspace(0, 0.3, 3001)
    return integrate.simpson(black.pdf(theta) * white.cdf(below(theta)), x=theta)


@pytest.mark.parametrize(
    ("line", "exact", "quoted"),
    [
        ("density at the peak:   {:.2f}", density(Fraction(6, 88)), "14.81"),
        ("density at 10%:                {:.4f}", density(TENTH), "8.5353"),
        ("exact:     {:.4f}", 1 - cdf(7, 83, TENTH), "0.2017"),
        ("formula: {:.4f}", comb(50, 5) * beta_function(7, 83) / beta_function(2, 38), "0.0651"),
        ("sequence: {:.2e}", beta_function(7, 83) / beta_function(2, 38), "3.07e-08"),
        ("{:.4f} to 0.1410", quantile(0.025), "0.0322"),
        ("0.0322 to {:.4f}", quantile(0.975), "0.1410"),
        ("the median is {:.2%}", quantile(0.5), "7.47%"),
        ("sd {:.2%}", Fraction(7 * 83, 90**2 * 91) ** 0.5, "2.81%"),
        ("pessimist {:.0%}", 1 - cdf(11, 79, TENTH), "72%"),
    ],
)
def test_printed_results(line, exact, quoted):
    assert quoted in line.format(float(exact))
    assert line.format(float(exact)) in printed(LECTURE)


def test_the_highest_density_interval_is_level_and_holds_its_mass():
    def conditions(ends):
        low, high = ends
        return density(low) - density(high), cdf(7, 83, high) - cdf(7, 83, low) - 0.95

    ends = "{:.2%} to {:.2%}".format(*optimize.fsolve(conditions, [0.03, 0.13]))
    assert printed(LECTURE).count(ends) == 3  # the grid, the method and the explorer
    assert f"0.000000 to {stats.beta.ppf(0.95, 0.5, 59.5):.4f}" in printed(SOLUTIONS)


@pytest.mark.parametrize(
    ("loss", "cost"),
    [("squared", np.square), ("absolute", np.abs), ("all or nothing", lambda x: abs(x) > 0.25)],
)
def test_the_expected_losses_match_a_direct_sum(loss, cost):
    theta = (np.arange(100_000) + 0.5) / 100_000
    explorer = explore.guess_and_loss()
    explorer.move(loss=loss)
    direct = np.mean(cost(100 * (0.05 - theta)) * stats.beta.pdf(theta, 7, 83))
    assert f"expected loss {direct:.3f}" in explorer.readout


@pytest.mark.parametrize(
    ("build", "menu"),
    [(explore.guess_and_loss, "loss"), (explore.equal_tails_or_highest_density, "prior")],
)
def test_a_menu_leaves_the_axes_still(build, menu):
    explorer, limits = build(), set()
    for value in positions(explorer.controls[menu]):
        explorer.move(**{menu: value})
        limits.add(tuple(ax.axis() for ax in explorer.stage.figure.axes))
    assert len(limits) == 1


@pytest.mark.parametrize(("rule", "method"), [("Wald", "normal"), ("Clopper–Pearson", "beta")])
def test_coverage(rule, method):
    def coverage(low, high, truth):
        return stats.binom.pmf(COUNTS, 50, truth) @ ((low <= truth) & (truth <= high))

    confidence = proportion_confint(COUNTS, 50, method=method)
    credible = stats.beta.interval(0.95, 2 + COUNTS, 88 - COUNTS)
    for name, ends in [(rule, confidence), ("credible", credible)]:
        row = " ".join(f"{coverage(*ends, truth):6.1%}" for truth in (0.02, 0.05, 0.2))
        assert f"{name:16} {row}" in printed(LECTURE)
        inside = np.diff(stats.beta.cdf(ends, 2 + COUNTS, 88 - COUNTS), axis=0)[0]
        average = stats.betabinom.pmf(COUNTS, 50, 2, 38) @ inside
        assert f"{name:15} average coverage {average:.1%}" in printed(LECTURE)
    explorer = explore.interval_coverage()
    explorer.move(rule=rule, truth=0.2)
    for ends in (confidence, credible):
        assert f"{coverage(*ends, 0.2):.1%}" in explorer.readout


def test_the_callback_rates_by_quadrature():
    white, black = stats.beta(236, 2201), stats.beta(158, 2279)

    def end(combine, level):
        return optimize.brentq(
            lambda x: chance_of_gap(white, black, lambda theta: combine(theta, x)) - level, 0, 3
        )

    gap = [100 * end(np.add, level) for level in (0.025, 0.975)]
    assert "95% interval:    {:.1f} to {:.1f}".format(*gap) in printed(LECTURE)
    ratio = [end(np.multiply, level) for level in (0.05, 0.95)]
    assert "90% interval {:.2f} to {:.2f}".format(*ratio) in printed(SOLUTIONS)
    assert catalogue()["callback_ratio"].reference() == pytest.approx(ratio, rel=3e-4)


def test_the_intervals_first_overlap_at_a_thousand_resumes():
    explorer = explore.callback_gap()
    explorer.move(resumes=1500)
    assert "do not overlap" in explorer.readout
    explorer.move(resumes=1000)
    chance = 1 - chance_of_gap(stats.beta(98, 904), stats.beta(65, 937), lambda theta: theta)
    assert f"intervals overlap, and P(δ > 0) is {chance:.1%}" in explorer.readout
    assert "99.7%" in explorer.readout


def test_the_christenings_vary_more_than_one_rate_allows():
    table = data.load("arbuthnot_christenings").query("year != 1704")
    children = table["boys"] + table["girls"]
    pooled = table["boys"].sum() / children.sum()
    low, high = proportion_confint(table["boys"], children, method="wilson")
    assert f"misses: {sum((pooled < low) | (pooled > high))} of 81" in printed(LECTURE)
    assert stats.chi2_contingency(table[["boys", "girls"]]).pvalue < 1e-6


def masses(theta, prior, successes, trials):
    product = stats.binom.pmf(successes, trials, theta) * prior
    return product / product.sum()


@pytest.mark.parametrize(
    ("exercise", "answer", "mistake"),
    [
        (
            "chance_at_most",
            lambda a, b, k, n, limit: stats.beta.pdf(limit, a + k, b + n - k),
            "density given for a probability",
        ),
        (
            "chance_at_most",
            lambda a, b, k, n, limit: stats.beta.cdf(a + k, b + n - k, limit),
            "limit passed last",
        ),
        ("grid_density", masses, "grid mass given for a density"),
        (
            "count_evidence",
            lambda a, b, k, n: np.exp(Beta(a, b).log_evidence([1] * k + [0] * (n - k))),
            "C(N, k) dropped from a count's evidence",
        ),
        (
            "shortest_interval",
            lambda a, b, mass: stats.beta.interval(mass, a, b),
            "equal-tailed given for highest-density",
        ),
    ],
)
def test_the_classic_mistakes_are_named(exercise, answer, mistake):
    assert check(exercise, answer, quiet=True).mistake == mistake


def test_draws_of_the_ratio_from_a_wrong_update_are_named():
    draw = np.random.default_rng(1).beta
    ends = np.quantile(draw(236, 2436, 200_000) / draw(158, 2436, 200_000), [0.05, 0.95])
    assert check("callback_ratio", ends, quiet=True).mistake == "β gains N, not N − k"


def test_the_lectures_grid_methods_pass_on_the_sheet():
    theta = (np.arange(100_000) + 0.5) / 100_000

    def tallest_cells(a, b, mass):
        heights = stats.beta.pdf(theta, a, b)
        order = np.argsort(-heights)
        kept = theta[order[heights[order].cumsum() <= mass * heights.sum()]]
        return kept.min(), kept.max()

    def evidence(a, b, k, n):
        return np.mean(stats.binom.pmf(k, n, theta) * stats.beta.pdf(theta, a, b))

    assert check("shortest_interval", tallest_cells, quiet=True).passed
    assert check("count_evidence", evidence, quiet=True).passed
