"""The results that unit 6 prints, against exact fractions, quadrature and SciPy."""

from fractions import Fraction
from math import comb, prod

import numpy as np
import pytest
from scipy import integrate, stats
from support.printed import printed

from helpers import Beta, check, data
from helpers.explore import unit06_prediction as explore

LECTURE, SOLUTIONS = "lectures/06_prediction", "solutions/06_prediction"


def urn(alpha, beta, trials):
    """Each count's exact predictive probability, by the chain rule."""
    total = prod(range(alpha + beta, alpha + beta + trials))
    return [
        Fraction(
            comb(trials, k) * prod(range(alpha, alpha + k)) * prod(range(beta, beta + trials - k)),
            total,
        )
        for k in range(trials + 1)
    ]


def binomial(rate, trials):
    return [comb(trials, k) * rate**k * (1 - rate) ** (trials - k) for k in range(trials + 1)]


def excess(forecast, limit):
    return sum(max(k - limit, 0) * chance for k, chance in enumerate(forecast))


FULL, PLUG_IN = urn(7, 83, 100), binomial(Fraction(3, 44), 100)


def test_the_plug_in_against_the_full_predictive():
    plug_in, full = (f"{float(sum(forecast[15:])):.4f}" for forecast in (PLUG_IN, FULL))
    assert (plug_in, full) == ("0.0032", "0.0566")
    assert f"MAP plug-in {plug_in}, full predictive {full}" in printed(LECTURE)
    readout = explore.plug_in_against_predictive().readout
    assert f"plug-in {plug_in}, full predictive {full}" in readout


@pytest.mark.parametrize(
    ("notebook", "line", "exact"),
    [
        (LECTURE, "predictive {:.2%}", urn(7, 83, 1)[1]),
        (LECTURE, "predictive:        {:.5f}", urn(7, 83, 2)[2]),
        (LECTURE, "posterior mean {:.4f}", sum(binomial(Fraction(7, 90), 100)[15:])),
        (LECTURE, "beta-binomial: {:.1f}", stats.betabinom.var(100, 7, 83)),
        (LECTURE, "book 10, expected cost £{:.0f}", 100 + 100 * excess(FULL, 10)),
        (LECTURE, "book 13, expected cost £{:.0f}", 130 + 100 * excess(FULL, 13)),
        (LECTURE, "MLE 0, predictive {:.0%}", Fraction(11, 17)),
        (SOLUTIONS, "2 heads: {:.5f}", Fraction(45, 253)),
        (SOLUTIONS, "net income £{:,.0f}", 30 * 45 - 200 * excess(urn(9, 3, 45), 40)),
    ],
)
def test_printed_results(notebook, line, exact):
    assert line.format(float(exact)) in printed(notebook)


def test_the_negative_binomial_is_an_average_of_poissons():
    tail, _ = integrate.quad(
        lambda r: stats.poisson.sf(13, 15 * r) * stats.gamma.pdf(r, 3, scale=1 / 6), 0, 10
    )
    assert f"sd 5.1, P(as many or more) {tail:.3f}" in printed(LECTURE)


def test_the_student_t_is_prior_times_likelihood_summed_on_a_grid():
    speeds = data.load("michelson_light")["speed_km_s"].to_numpy()
    assert speeds.argmax() == 3
    mean, sd = np.linspace(297_800, 301_800, 1601)[:, None], np.geomspace(10, 3000, 200)
    weight = stats.invgamma.pdf(sd**2, 1, scale=2500) * sd**2  # the grid is even in log variance
    weight = weight * stats.norm.pdf(mean, 299_800, sd / 0.1)
    weight = weight * prod(stats.norm.pdf(run, mean, sd) for run in speeds[:3])
    tail = np.average(stats.norm.sf(speeds[3], mean, sd), weights=weight)
    assert f"plug-in 0.0002, predictive {tail:.4f}" in printed(LECTURE)


def test_the_calibration_explorer_agrees_with_scipy():
    seen, future = np.arange(51), stats.binom(100, 0.2)
    explorer = explore.interval_calibration()
    for prior in (Beta(1, 1), Beta(2, 38)):
        low, high = stats.betabinom.interval(0.9, 100, prior.alpha + seen, prior.beta + 50 - seen)
        achieved = stats.binom.pmf(seen, 50, 0.2) @ (future.cdf(high) - future.cdf(low - 1))
        explorer.move(prior=prior)
        assert explorer.readout.endswith(f"achieves {achieved:.0%}.")


@pytest.mark.parametrize(
    ("build", "values", "texts"),
    [
        (explore.averaging_forecasts, {"slices": 2}, ["is 0.0253"]),
        (explore.plug_in_against_predictive, {"estimate": "MLE"}, ["plug-in 0.0726"]),
        (
            explore.plug_in_against_predictive,
            {"estimate": "MLE", "at_least": 17},
            ["plug-in 0.0206, full predictive 0.0253"],
        ),
        (explore.noise_and_doubt, {"future": 100_000}, ["has sd 2.81%"]),
        (explore.booking_replacements, {"late_price": 20}, ["books 7,", "books 7 and"]),
        (explore.booking_replacements, {"late_price": 500}, ["of £192", "costs £302"]),
    ],
)
def test_the_folded_answers(build, values, texts):
    explorer = build()
    explorer.move(**values)
    assert all(text in explorer.readout for text in texts), explorer.readout


def test_the_longest_streak_is_four():
    shots = "".join(map(str, data.load("basketball_shots")["hit"]))
    assert max(map(len, shots.split("0"))) == 4


def test_the_colleagues_simulation_is_named_and_a_customer_by_customer_repair_passes():
    def simulation(shared):
        def simulate(alpha, beta, trials, futures, rng):
            rates = rng.beta(alpha, beta, size=(futures, 1 if shared else trials))
            return (rng.random(size=(futures, trials)) < rates).sum(axis=1)

        return check("simulate_churners", simulate, quiet=True)

    assert simulation(shared=True).passed
    assert simulation(shared=False).mistake == "a fresh rate for every customer"
