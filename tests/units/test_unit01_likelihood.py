"""The results that unit 1 prints, against exact fractions, mpmath and SciPy's own fits."""

from fractions import Fraction
from itertools import pairwise
from math import comb, factorial, log

import mpmath
import numpy as np
import pytest
from scipy import optimize, special, stats
from support.printed import printed

from helpers import check, data
from helpers.explore import unit01_likelihood as explore

LECTURE, SOLUTIONS = "lectures/01_likelihood", "solutions/01_likelihood"


def binomial(theta, successes, trials):
    return comb(trials, successes) * theta**successes * (1 - theta) ** (trials - successes)


def searched_rate(counts, bound):
    def loss(rate):
        chances = [rate**x / np.expm1(rate) for x in counts]
        return sum(np.log(factorial(x)) for x in counts) - np.log(chances).sum()

    return optimize.minimize_scalar(loss, bounds=(0, bound), method="bounded").x


def exact_coverage(trials, truth):
    shares = [Fraction(k, trials) for k in range(trials + 1)]
    return sum(
        binomial(truth, k, trials)
        for k, share in enumerate(shares)
        if (share - truth) ** 2 <= 4 * share * (1 - share) / trials
    )


@pytest.mark.parametrize(("percent", "quoted"), [(5, "0.1887"), (10, "0.2852"), (20, "0.1369")])
def test_the_likelihood_of_two_churners(percent, quoted):
    assert f"{float(binomial(Fraction(percent, 100), 2, 20)):.4f}" == quoted
    line = f"is {percent / 100:.2f}, 2 of 20 has probability {quoted}"
    assert line in printed(LECTURE)
    explorer = explore.probability_and_likelihood()
    explorer.move(theta=percent / 100)
    assert quoted in explorer.readout


@pytest.mark.parametrize(
    ("notebook", "line", "exact"),
    [
        (
            LECTURE,
            "under the likelihood: {:.4f}",
            mpmath.quad(lambda t: binomial(t, 2, 20), [0, 1]),
        ),
        (LECTURE, "by the area, {:.4f}", 21 * binomial(Fraction(1, 10), 2, 20)),
        (LECTURE, " 0, sum of logs {:.1f}", mpmath.log(mpmath.mpf(2) ** -2000)),
        (LECTURE, "NLL(0.10) = {:.3f}", -log(Fraction(9**18, 10**20))),
        (LECTURE, "optimiser: θ = {:.3f}", Fraction(58, 133)),
        (LECTURE, "against that: {:.1f}", Fraction(2**133 * 58**58 * 75**75, 133**133)),
        (LECTURE, "observed 144, expected {:.1f}", 280 * mpmath.exp(-0.7)),
        (LECTURE, "interval {:.1%} to", 0.1 - 2 * stats.binom(20, 0.1).std() / 20),
        (LECTURE, "2 of 20, 10000 steps: φ = {:.2f}", log(Fraction(2, 18))),
        (SOLUTIONS, "20 customers at 5%: coverage {:.1%}", exact_coverage(20, Fraction(1, 20))),
        (SOLUTIONS, "100 customers at 5%: coverage {:.1%}", exact_coverage(100, Fraction(1, 20))),
        (SOLUTIONS, "limit 2: {:.5f}", mpmath.ncdf(1)),
        (SOLUTIONS, "passed as the sd: {:.5f}", mpmath.ncdf(0.5)),
    ],
)
def test_printed_results(notebook, line, exact):
    assert line.format(float(exact)) in printed(notebook)


def test_the_normal_fit_and_its_explorer():
    speeds = data.load("michelson_light")["speed_km_s"] - 299_000
    assert "mean {:.1f}, sd {:.1f}".format(*stats.norm.fit(speeds)) in printed(LECTURE)
    explorer = explore.normal_by_hand()
    explorer.move(mu=750)
    misplaced = stats.norm.fit(speeds, floc=750)
    loss = stats.norm.nnlf(misplaced, speeds)
    assert f"best σ is {misplaced[1]:.1f}, where the NLL is {loss:.1f}" in explorer.readout


def test_splitting_lowers_the_training_loss_until_new_shots_are_impossible():
    explorer = explore.overfitted_shots()
    losses = []
    for stretches in (1, 2, 4, 8, 16, 32, 64):
        explorer.move(stretches=stretches)
        losses.append(float(explorer.readout.split()[4].rstrip(".")))
        assert ("infinite" in explorer.readout) is (stretches > 8)
    assert all(before >= after for before, after in pairwise(losses))
    assert losses[-1] == 0
    assert f"cut into 8: training loss {losses[3]:.3f}" in printed(LECTURE)


def test_the_gap_after_a_hit_and_after_a_miss():
    gap = Fraction(35, 73) - Fraction(20, 55)
    error = (Fraction(35 * 38, 73**3) + Fraction(20 * 35, 55**3)) ** 0.5
    assert f"gap {float(gap):.1%}, standard error {error:.1%}" in printed(SOLUTIONS)


def test_the_rate_without_the_zeros():
    rate = mpmath.findroot(lambda r: r / (1 - mpmath.exp(-r)) - 196 / 136, 1)
    assert f"136 reports, average 1.44, MLE {float(rate):.2f}" in printed(SOLUTIONS)


def by_counts(theta, x):
    return -sum(x) * np.log(theta) - (len(x) - sum(x)) * np.log(1 - theta)


def term_by_term(theta, x, nudge=0):
    return -np.sum(x * np.log(theta + nudge) + (1 - x) * np.log(1 - theta + nudge))


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        ("bernoulli_nll", by_counts, "0 · log 0"),
        ("bernoulli_nll", term_by_term, "0 · log 0"),
        ("bernoulli_nll", lambda t, x: term_by_term(t, x, 1e-12), "θ nudged by 1e-12"),
        ("bernoulli_nll", lambda t, x: -term_by_term(t, x), "sign of the NLL"),
        ("bernoulli_nll", lambda t, x: term_by_term(t, x) / len(x), "averaged, not summed"),
        (
            "bernoulli_nll",
            lambda t, x: -np.log(np.prod(np.where(x, t, 1 - t))),
            "product first, then log",
        ),
        (
            "binomial_likelihood",
            lambda t, k, n: stats.beta.pdf(t, k + 1, n - k + 1),
            "likelihood rescaled to unit area",
        ),
        (
            "hot_hand_rates",
            lambda p, c: (p[c == 1].mean(), p[c == 0].mean()),
            "conditioned on the wrong shot",
        ),
        ("normal_mle", lambda x: stats.describe(x)[2:4], "variance MLE with n − 1"),
        (
            "fitted_normal_cdf",
            lambda x, limit: stats.norm.cdf(limit, x.mean(), x.var()),
            "variance passed as an sd",
        ),
        ("truncated_poisson_mle", lambda x: searched_rate(x, 10), "rate bounded by 10"),
    ],
)
def test_wrong_answers_as_students_write_them_are_named(name, answer, mistake):
    assert check(name, answer, quiet=True).mistake == mistake


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("bernoulli_nll", lambda t, x: -np.sum(special.xlogy(x, t) + special.xlog1py(1 - x, -t))),
        ("binomial_likelihood", lambda t, k, n: stats.binom.pmf(k, n, t)),
        ("truncated_poisson_mle", lambda x: searched_rate(x, x.mean())),
        ("hot_hand_rates", lambda p, c: (p @ c / p.sum(), (1 - p) @ c / (1 - p).sum())),
        (
            "truncated_poisson_mle",
            lambda x: optimize.brentq(lambda r: r + x.mean() * np.expm1(-r), 1e-3, 50),
        ),
    ],
)
def test_other_right_methods_pass(name, answer):
    assert check(name, answer, quiet=True).passed
