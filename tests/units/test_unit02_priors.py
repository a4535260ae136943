"""The results that unit 2 prints, against exact fractions, mpmath and SciPy."""

import re
from fractions import Fraction
from math import comb

import mpmath
import numpy as np
import pytest
from scipy import stats
from support.printed import printed

from helpers import check
from helpers.explore import unit02_priors as explore

LECTURE, SOLUTIONS = "lectures/02_priors", "solutions/02_priors"


def area(alpha, beta, low, high):
    return float(mpmath.betainc(alpha, beta, low, high, regularized=True))


def posterior(percents, weights, successes, trials):
    rates = [Fraction(each, 100) for each in percents]
    products = [
        weight * comb(trials, successes) * rate**successes * (1 - rate) ** (trials - successes)
        for rate, weight in zip(rates, weights, strict=True)
    ]
    return [float(each / sum(products)) for each in products]


def readout(build, **values):
    explorer = build()
    explorer.move(**values)
    return explorer.readout


def test_the_new_owner_has_a_sixth_of_his_belief_above_ten_percent():
    assert f"{area(0.5, 9.5, 0.1, 1):.1%}" == "16.3%"
    assert "Beta(2, 38) and Beta(0.5, 9.5)" in printed(LECTURE)
    assert f"below 1%: {area(0.5, 9.5, 0, 0.01):.1%}   above 10%: 16.3%" in printed(LECTURE)
    assert "16.3% above 10%" in readout(explore.prior_against_words, strength=10)


def test_the_five_point_table():
    exact = posterior(range(25, 66, 10), [1, 2, 4, 2, 1], 16, 34)
    column = re.findall(r"^0\.\d5 .* (\S+)$", printed(LECTURE), re.MULTILINE)
    assert column == [f"{each:.4f}" for each in exact]
    assert ", ".join(f"{each:.3f}" for each in exact) in explore.five_point_shooter().readout


@pytest.mark.parametrize(
    ("notebook", "line", "exact"),
    [
        (LECTURE, "log(0.2) + (-3) = {:.4f}", mpmath.log(0.2 * mpmath.exp(-3))),
        (LECTURE, "from 0.4 to 0.6: {:.3f}", area(2, 2, 0.4, 0.6)),
        (LECTURE, "height at 10%: {:.4f}", 38 * 39 * Fraction(1, 10) * Fraction(9, 10) ** 37),
        (LECTURE, "area to 10%:   {:.4f}", area(2, 38, 0, 0.1)),
        (LECTURE, "above 10%: {:.1%}", area(2, 38, 0.1, 1)),
        (LECTURE, "log-odds from 2 to 4: {:.0%}", stats.logistic.cdf(4) - stats.logistic.cdf(2)),
        (LECTURE, "from the log-odds {:.4f}", 2 * mpmath.asin(0.1**0.5) / mpmath.pi),
        (SOLUTIONS, "posterior   {:.3f}", posterior([5, 10, 20], [6, 3, 1], 2, 20)[0]),
        (
            SOLUTIONS,
            "after {:.4f}",
            sum(posterior(range(30, 61, 5), [1, 1, 2, 4, 6, 4, 2], 42, 99)[4:]),
        ),
        (SOLUTIONS, "at 0.5: {:.4f}", Fraction(2001 * comb(2000, 1000), 2**2000)),
        (SOLUTIONS, "width 0.04: area {:.3f}", area(2, 38, 0.03, 0.07)),
        (SOLUTIONS, "Beta(0.5, 9.5): correlation {:.1f}", Fraction(50, 50 + 10)),
    ],
)
def test_printed_results(notebook, line, exact):
    assert line.format(float(exact)) in printed(notebook)


@pytest.mark.parametrize(
    ("name", "alpha", "beta"),
    [("veteran owner", 2, 38), ("new owner", 0.5, 9.5), ("flat prior", 1, 1)],
)
def test_the_simulated_predictions_are_near_the_exact_ones(name, alpha, beta):
    found = re.search(rf"{name} +nobody leaves +(\d+)% +10 or more leave +(\d+)%", printed(LECTURE))
    exact = stats.betabinom(50, alpha, beta)
    shown = [int(each) / 100 for each in found.groups()]
    assert shown == pytest.approx([exact.pmf(0), exact.sf(9)], abs=0.008)


def test_the_strength_that_leaves_one_chance_in_twenty():
    assert "by root finder 66.5" in printed(SOLUTIONS)
    weaker, stronger = (area(0.05 * s, 0.95 * s, 0.1, 1) for s in (66.45, 66.55))
    assert weaker > 0.05 > stronger


def test_a_doubted_rate_finishes_second():
    even = posterior([35, 45], [1, 1], 58, 133)
    assert round(even[1] / even[0]) == 8
    doubting = explore.five_point_shooter().controls["prior"].options["doubts 45%"]
    exact = posterior(range(25, 66, 10), map(Fraction, doubting), 58, 133)
    assert np.argsort(exact)[-2:].tolist() == [2, 1]


def test_the_tail_is_largest_near_a_strength_of_seven():
    assert max(range(1, 41), key=lambda s: area(0.05 * s, 0.95 * s, 0.1, 1)) == 7


def test_real_batters_fit_strengths_from_a_hundred_to_a_thousand():
    explorer = explore.batting_spread()
    for strength, fits in [(40, False), (100, True), (1000, True), (10_000, False)]:
        explorer.move(strength=strength)
        low, high, real = map(float, re.findall(r"([\d.]+)%", explorer.readout))
        assert (low <= real <= high) is fits


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        (
            "prior_probability_between",
            lambda a, b, low, high: stats.beta.pdf(high, a, b) - stats.beta.pdf(low, a, b),
            "density given for a probability",
        ),
        (
            "posterior_from_logs",
            lambda prior, logs: np.exp(np.add(prior, logs)) / np.exp(np.add(prior, logs)).sum(),
            "a probability added to a log",
        ),
    ],
)
def test_the_two_classic_mistakes_are_named(name, answer, mistake):
    assert check(name, answer, quiet=True).mistake == mistake
