"""The results that unit 3 prints, against exact fractions."""

from fractions import Fraction
from math import comb, log

import pytest
from support.printed import printed

from helpers import check
from helpers.explore import unit03_map as explore

HALF = Fraction(1, 2)


def mode(alpha, beta, successes=0, trials=0):
    return Fraction(successes + alpha - 1) / (trials + alpha + beta - 2)


def exact_mse(alpha, beta, trials, truth):
    return sum(
        comb(trials, k)
        * truth**k
        * (1 - truth) ** (trials - k)
        * (max(mode(alpha, beta, k, trials), 0) - truth) ** 2
        for k in range(trials + 1)
    )


@pytest.mark.parametrize(
    ("scenario", "exact", "quoted"),
    [
        ("Confident owner", mode(2, 38, 5, 50), "6.82%"),
        ("Unsure owner", mode(HALF, 19 * HALF, 5, 50), "7.76%"),
        ("More data", mode(2, 38, 50, 500), "9.48%"),
    ],
)
def test_the_three_scenarios(scenario, exact, quoted):
    assert f"{float(exact):.2%}" == quoted
    (line,) = [row for row in printed("lectures/03_map").splitlines() if row.startswith(scenario)]
    assert line.endswith(f"MAP {quoted}")
    explorer = explore.churn_map()
    explorer.move(**explorer.presets[scenario])
    assert f"MLE 10.00%, MAP {quoted}" in explorer.readout


@pytest.mark.parametrize(
    ("notebook", "line", "exact"),
    [
        ("lectures", "prior mode {:.2%}", mode(2, 38)),
        ("lectures", "3 of 50: MLE 6%, MAP {:.2%}", mode(2, 38, 3, 50)),
        ("lectures", "after 50 of 500: {:.2%}", mode(500, 9500, 50, 500)),
        ("lectures", "as a rate: {:.2%}", Fraction(7, 90)),
        ("lectures", "the MAP by {:.2%}", exact_mse(2, 38, 50, Fraction(1, 5)) ** 0.5),
        ("solutions", "unsure {:.2%}", exact_mse(HALF, 19 * HALF, 50, Fraction(1, 20)) ** 0.5),
        ("solutions", "strength 550, MAP {:.2%}", mode(5 * HALF, 95 * HALF, 50, 500)),
    ],
)
def test_printed_results(notebook, line, exact):
    assert line.format(float(exact)) in printed(f"{notebook}/03_map")


def test_the_formula_fails_at_the_boundary():
    assert mode(HALF, 19 * HALF, 0, 50) == Fraction(-1, 116)
    assert "-1/116\n" in printed("lectures/03_map")
    assert "Beta(0.5, 59.5): mode 0," in printed("lectures/03_map")


def test_the_shaded_range_is_where_the_exact_error_is_lower():
    assert "from 0.6% to 11.1%" in explore.when_a_prior_helps().readout
    for per_ten_thousand, wins in [(55, False), (65, True), (1105, True), (1115, False)]:
        truth = Fraction(per_ten_thousand, 10_000)
        assert (exact_mse(2, 38, 50, truth) < exact_mse(1, 1, 50, truth)) is wins


@pytest.mark.parametrize(
    ("loss_sign", "prior_sign", "mistake"),
    [
        (1, -1, "brackets missing from the loss"),
        (-1, 1, "brackets missing from the regulariser"),
        (1, 1, "minus sign on the first term only"),
    ],
)
def test_a_minus_sign_that_misses_a_second_term_is_named(loss_sign, prior_sign, mistake):
    def objective(theta, alpha, beta, k, n):
        loss = -k * log(theta) + loss_sign * (n - k) * log(1 - theta)
        return loss - (alpha - 1) * log(theta) + prior_sign * (beta - 1) * log(1 - theta)

    assert check("map_objective", objective, quiet=True).mistake == mistake
