"""The results that unit 7 prints, against exact fractions, quadrature and scipy.stats."""

from fractions import Fraction
from math import comb, log, prod

import mpmath
import numpy as np
import pytest
from scipy import stats
from support.printed import printed

from helpers import check, data
from helpers.checks import catalogue
from helpers.explore import unit07_online as explore


@pytest.fixture(scope="module")
def lecture():
    return printed("lectures/07_online")


def variance(alpha, beta):
    return Fraction(alpha * beta, (alpha + beta) ** 2 * (alpha + beta + 1))


def faded_before(values, forgetting):
    """The weighted total of the values that came before each one."""
    age = np.subtract.outer(np.arange(len(values)), np.arange(len(values))) - 1
    return np.tril(forgetting ** abs(age), -1) @ values


def test_one_churner_raises_the_variance(lecture):
    expected = (variance(3, 38) + 19 * variance(2, 39)) / 20
    assert expected == variance(2, 38) * Fraction(40, 41)
    for line, exact, quoted in [
        ("variance before:     ", variance(2, 38), "0.001159"),
        ("after one churner:   ", variance(3, 38), "0.001615"),
        ("expected afterwards: ", expected, "0.001130"),
    ]:
        assert f"{float(exact):.6f}" == quoted
        assert line + quoted in lecture


def test_the_sheets_condition_for_a_rise_is_exact():
    for alpha in range(1, 15):
        for beta in range(1, 30):
            s = alpha + beta
            rises = variance(alpha + 1, beta) > variance(alpha, beta)
            assert rises == (Fraction(alpha, s) < Fraction(s, 3 * s + 2))


def test_the_two_mistakes(lecture):
    assert "counted again: Beta(9, 101)\nprior reset on Tuesday: Beta(5, 65)" in lecture
    for wrong, name in [
        ([(4, 56), (9, 101)], "old data counted again"),
        ([(4, 56), (5, 65)], "prior reset at each step"),
    ]:
        exercise = catalogue()["dashboard_posteriors"]
        (mistake,) = [each for each in exercise.mistakes if each.name == name]
        np.testing.assert_array_equal(mistake.wrong(2, 38, [2, 5], [20, 50]), wrong)


def test_the_one_step_scores_sum_to_the_evidence(lecture):
    evidence = Fraction(prod(range(2, 7)) * prod(range(38, 83)), prod(range(40, 90)))
    assert lecture.count(f" {log(evidence):.4f}\n") == 3
    assert f"C(50, 5):        {float(evidence * comb(50, 5)):.4f}" in lecture


def test_the_coal_scores(lecture):
    counts = data.load("coal_disasters").query("1852 <= year <= 1961")["disasters"].to_numpy()
    scores = {}
    for forgetting in (1, 0.9, 0.8, 0.7, 0.3):
        shape = 2 + faded_before(counts, forgetting)
        rate = 1 + faded_before(np.ones(len(counts)), forgetting)
        scores[forgetting] = stats.nbinom.logpmf(counts, shape, rate / (rate + 1))
        assert f"λ = {forgetting:.1f}: {scores[forgetting].sum():.1f}\n" in lecture
    assert f"on the last 55 it scores {scores[0.8][55:].sum():.1f}" in lecture
    low, high = stats.gamma.interval(0.95, 2 + counts.sum(), scale=1 / (1 + len(counts)))
    assert f"in 1961, 95% between {low:.2f} and {high:.2f}" in lecture


@pytest.mark.parametrize("forgetting", [1, 0.7])
def test_the_nile_scores(lecture, forgetting):
    flows = data.load("nile_flow")["volume"].to_numpy()
    precision = 300**-2 + faded_before(np.ones(len(flows)), forgetting) / 130**2
    mean = (1000 / 300**2 + faded_before(flows, forgetting) / 130**2) / precision
    score = stats.norm.logpdf(flows, mean, np.sqrt(1 / precision + 130**2)).sum()
    assert f"λ = {forgetting:.1f}: score {score:.1f}," in lecture


def test_the_explorer_plays_the_lectures_stream(lecture):
    (outcomes,) = [line for line in lecture.splitlines() if len(line) == 50 and line.isdigit()]
    explorer = explore.rival_priors_stream()
    for seen in (1, 20, 21, 50):
        explorer.move(seen=seen)
        assert explorer.readout.startswith(f"{outcomes[:seen].count('1')} of {seen} have left")


def test_a_tiny_prior_recovers_and_zero_does_not():
    def area(*ends):
        return mpmath.quad(lambda t: (t / 0.1) ** 150 * ((1 - t) / 0.9) ** 1350, ends)

    above = 1e-6 / 0.94 * area(0.06, 0.1, 0.2, 1)
    below = (1 - 1e-6) / 0.06 * area(0, 0.05, 0.06)
    explorer = explore.ruled_out_rates()
    explorer.move(trials=1500, doubt=1e-6)
    assert explorer.readout.endswith(f"to {float(above / (above + below)):.3g}.")
    explorer.move(trials=3000, doubt=0)
    assert explorer.readout.endswith("from 0 to 0.")


def test_what_the_lecture_says_of_the_ten_worlds():
    explorer = explore.thompson_offers()
    favourites = []
    for world in range(1, 11):
        explorer.move(seen=400, sampling=False, world=world)
        favourites.append(explorer.readout[-2])
        assert world != 1 or "C 0 of 1." in explorer.readout
    assert favourites.count("C") == 3


def test_the_basketball_scores():
    hits = data.load("basketball_shots")["hit"].to_numpy()
    for forgetting in (1, 0.9, 0.6):
        alpha = 9 + faded_before(hits, forgetting)
        beta = 11 + faded_before(1 - hits, forgetting)
        score = stats.betabinom.logpmf(hits, 1, alpha, beta).sum()
        assert f"λ = {forgetting:.1f}: {score:.2f};" in printed("solutions/07_online")


def customer_by_customer(alphas, betas, customers, rng):
    return [int(np.argmax(rng.beta(alphas, betas))) for _ in range(customers)]


def offer_by_offer(alphas, betas, customers, rng):
    draws = [stats.beta(*pair).rvs(customers, rng) for pair in zip(alphas, betas, strict=True)]
    return np.argmax(draws, axis=0)


def by_the_chance_of_being_best(alphas, betas, customers, rng):
    theta = np.linspace(0.0005, 0.9995, 1000)[:, None]
    below = stats.beta.cdf(theta, alphas, betas)
    others_below = [np.delete(below, offer, axis=1).prod(axis=1) for offer in range(len(alphas))]
    best = (stats.beta.pdf(theta, alphas, betas).T * others_below).sum(axis=1)
    return rng.choice(len(alphas), customers, p=best / best.sum())


@pytest.mark.parametrize(
    "answer", [customer_by_customer, offer_by_offer, by_the_chance_of_being_best]
)
def test_any_valid_use_of_the_generator_passes(answer):
    assert check("thompson_mailing", answer, quiet=True).passed


def test_parameters_taken_for_counts_do_not_pass():
    def answer(alphas, betas, customers, rng):
        return customer_by_customer(np.add(alphas, 1), np.add(betas, 1), customers, rng)

    assert check("thompson_mailing", answer, quiet=True).mistake == "flat prior added again"
