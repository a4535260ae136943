"""The results that unit 5 prints, against SciPy, grids and quadrature."""

from fractions import Fraction
from math import comb

import numpy as np
import pytest
from scipy import integrate, stats
from support.printed import printed

from helpers import check, data
from helpers.checks import catalogue
from helpers.explore import unit05_conjugacy as explore

LECTURE, SOLUTIONS = "lectures/05_conjugacy", "solutions/05_conjugacy"
SPEEDS = data.load("michelson_light")["speed_km_s"].to_numpy()
TIMES = data.load("newcomb_light")["deviation_ns"].to_numpy()


def grid_interval(points, log_height):
    area = integrate.cumulative_trapezoid(np.exp(log_height - log_height.max()), points, initial=0)
    return np.interp([0.025, 0.975], area / area[-1], points)


def newcomb_interval(values):
    """The interval for μ, with the precision y summed out on a grid over log y."""
    mu, y = np.linspace(15, 40, 2001), np.geomspace(1e-3, 0.2, 300)[:, None]
    squares = ((values[:, None] - mu) ** 2).sum(axis=0)
    log_joint = (
        stats.gamma.logpdf(y, 1, scale=1 / 25)
        + stats.norm.logpdf(mu, 0, (0.01 * y) ** -0.5)
        + (len(values) * np.log(y) - y * squares) / 2
    )
    return grid_interval(mu, np.log((y * np.exp(log_joint - log_joint.max())).sum(axis=0)))


def test_every_formula_agrees_with_its_grid():
    verdicts = [row for row in printed(LECTURE).splitlines() if row.startswith("grid matches")]
    assert len(verdicts) == 10 and all(row.endswith("True") for row in verdicts)


def test_mendels_intervals_hold_his_theory():
    for plants, sixteenths in zip([367, 122, 113, 37], [9, 3, 3, 1], strict=True):
        low, high = stats.beta.interval(0.95, 1 + plants, 3 + 639 - plants)
        assert low < sixteenths / 16 < high
        assert f"{low:5.1%} to {high:5.1%}" in printed(LECTURE)


def test_the_horse_kick_interval():
    low, high = stats.chi2.interval(0.95, 2 * 124, scale=1 / (2 * 204))
    assert "122 deaths in 200 corps-years" in printed(LECTURE)
    assert f"95% interval {low:.3f} to {high:.3f}" in printed(LECTURE)


def test_michelsons_interval_misses_and_his_runs_are_correlated():
    mu = np.linspace(299_780, 299_920, 5001)
    log_likelihood = stats.norm.logpdf(SPEEDS[:, None], mu, 80).sum(axis=0)
    low, high = grid_interval(mu, stats.norm.logpdf(mu, 300_000, 1000) + log_likelihood)
    assert low > 299_734.5
    assert f"95% interval {low:,.1f} to {high:,.1f}" in printed(LECTURE)
    deviations = SPEEDS - SPEEDS.mean()
    assert f"next: {deviations[1:] @ deviations[:-1] / (deviations @ deviations):.2f}" in printed(
        LECTURE
    )


def test_newcombs_intervals():
    assert "for the mean: {:.1f} to {:.1f}".format(*newcomb_interval(TIMES)) in printed(LECTURE)
    low, high = newcomb_interval(TIMES[TIMES > 0])
    assert check("newcomb_margin", ((low + high) / 2, (high - low) / 2), quiet=True).passed


def test_the_mean_under_cauchy_noise():
    def moment(power):
        def height(mu):
            return mu**power * np.exp(-(mu**2) / 5000) / np.prod(9 + (TIMES[:6] - mu) ** 2)

        return integrate.quad(height, -100, 100, points=[-44, 28], epsabs=0)[0]

    assert f"{moment(1) / moment(0):.1f} with Cauchy" in printed(LECTURE)


def test_lost_dates_against_an_exact_sum():
    """With x = 1 − θ, the prior is (1 − x) x³⁷ and the likelihood is a polynomial in x."""

    def area(power):
        terms = [(comb(20, j) * (-1) ** j, 37 + 6 * 30 + 6 * j + power) for j in range(21)]
        return sum(Fraction(weight, (n + 1) * (n + 2)) for weight, n in terms)

    mean = float(1 - area(1) / area(0))
    assert f"after 6 months: mean {mean:.2%}" in printed(SOLUTIONS)
    assert catalogue()["undated_churn_mean"].reference(2, 38, 20, 50, 6) == pytest.approx(mean)


def test_a_shared_error_as_a_full_covariance_matrix():
    precision = np.linalg.inv(80**2 * np.eye(100) + 60**2).sum()
    assert f"100 runs: sd {precision**-0.5:.1f}" in printed(SOLUTIONS)


def test_the_coal_interval():
    r = np.linspace(1.5, 5, 5001)
    prior = stats.gamma(6.25, scale=0.32)
    assert (prior.mean(), prior.std()) == pytest.approx((2, 0.8))
    log_likelihood = stats.poisson.logpmf([21, 70, 28], np.outer(r, [8, 20, 10])).sum(axis=1)
    interval = grid_interval(r, prior.logpdf(r) + log_likelihood)
    assert check("coal_rate_interval", interval, quiet=True).passed


@pytest.mark.parametrize(
    ("build", "setting", "reads"),
    [
        (explore.exponents_add, {"heads": 3, "tails": 9}, "peak at 25%"),
        (explore.exponents_add, {"alpha": 10, "beta": 4, "heads": 2, "tails": 6}, "Beta(12, 10)"),
        (explore.dirichlet_simplex, {"first": 0, "second": 0, "third": 0}, "Beta(1, 2)"),
        (explore.events_and_exposure, {"exposure": 40}, "4.2 times"),
        (explore.precisions_add, {"mean": 299_400}, "sd 28.3"),
    ],
)
def test_folded_answers(build, setting, reads):
    explorer = build()
    explorer.move(**setting)
    assert reads in explorer.readout


def test_newcombs_sixth_value_widens_the_interval_about_five_times():
    explorer, widths = explore.mean_and_noise_together(), []
    for count in (5, 6):
        explorer.move(count=count)
        low, _, high = explorer.readout.replace("−", "-").removesuffix(".").split()[-3:]
        widths.append(float(high) - float(low))
    assert round(widths[1] / widths[0]) == 5


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        (
            "rate_summary",
            lambda a, b, x: (a * b, stats.gamma.sf(x, a, scale=b)),
            "rate passed as scale",
        ),
        ("rate_summary", lambda a, b, x: (a + b, stats.gamma.sf(x, a, b)), "rate passed as loc"),
        (
            "chance_mean_below",
            lambda mean, precision, x: stats.norm.cdf(x, mean, 1 / precision),
            "variance passed as an sd",
        ),
    ],
)
def test_the_classic_scipy_slips_are_named(name, answer, mistake):
    assert check(name, answer, quiet=True).mistake == mistake
