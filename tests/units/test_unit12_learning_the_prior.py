"""Lecture 12's own functions, against quadrature, mpmath, scipy.stats and scikit-learn."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from scipy import integrate, optimize, special, stats
from sklearn import linear_model, model_selection
from support.definitions import definitions
from support.oracles import assert_close
from support.printed import printed

from helpers import data
from helpers.checks import catalogue
from helpers.explore import unit12_learning_the_prior as explore

LECTURE = "lectures/12_learning_the_prior"
HITS, AT_BATS = data.load("efron_morris_batting")[["hits", "at_bats"]].to_numpy().T
UNEQUAL = np.array([0, 7, 4, 3, 1]), np.array([6, 12, 30, 3, 1])
PATIENTS = data.load("diabetes").to_numpy(float)


@pytest.fixture
def lecture():
    return definitions(LECTURE)


def clinic(size):
    return stats.zscore(PATIENTS[:size, :10]), PATIENTS[:size, 10]


@pytest.mark.parametrize(("mean", "strength"), [(0.3, 8), (0.1, 0.5), (0.6, 900)])
def test_leave_one_out_against_hiding_each_trial(lecture, mean, strength):
    total = 0
    for k, n in zip(*UNEQUAL, strict=True):
        outcomes = np.arange(n) < k
        for i, outcome in enumerate(outcomes):
            rest = np.delete(outcomes, i)
            belief = mean * strength + rest.sum(), (1 - mean) * strength + (~rest).sum()
            total += stats.betabinom.logpmf(int(outcome), 1, *belief)
    assert_close(lecture.leave_one_out(mean, strength, *UNEQUAL), total, 1e-9)


@pytest.mark.parametrize(("mean", "strength"), [(0.3, 8), (0.1, 0.5), (0.6, 40)])
def test_evidence_against_quadrature(lecture, mean, strength):
    def area(k, n):
        powers = mean * strength - 1, (1 - mean) * strength - 1
        options = {"weight": "alg", "wvar": powers, "epsabs": 0, "epsrel": 1e-12}
        return integrate.quad(
            lambda t: special.comb(n, k) * t**k * (1 - t) ** (n - k), 0, 1, **options
        )[0]

    wanted = sum(np.log(area(k, n) / area(0, 0)) for k, n in zip(*UNEQUAL, strict=True))
    assert_close(lecture.log_evidence(mean, strength, *UNEQUAL), wanted, 1e-9)


def test_empirical_bayes_against_the_root_of_the_slopes(lecture):
    def slopes(alpha, beta):
        # Each hit and each miss is one factor of the evidence.
        both = 18 * sum(1 / (alpha + beta + i) for i in range(45))
        return [
            sum(1 / (start + i) for count in counts for i in range(count)) - both
            for start, counts in [(alpha, HITS), (beta, 45 - HITS)]
        ]

    with mpmath.workdps(30):
        alpha, beta = map(float, mpmath.findroot(slopes, (200, 560)))
    mean, strength = lecture.best_prior(lecture.log_evidence, HITS, AT_BATS)
    kept = 45 / (45 + alpha + beta)
    assert_close([mean, 45 / (45 + strength)], [alpha / (alpha + beta), kept], 5e-5)
    assert f"{kept:.3f}" == "0.054" and "share kept 0.054\n" in printed(LECTURE)
    best = stats.beta(alpha + 18, beta + 27)
    assert "empirical Bayes: {:.1%} to {:.1%}".format(*best.interval(0.9)) in printed(LECTURE)
    assert f"Bayes: mean {best.mean():.1%}, sd {best.std():.1%}" in printed(LECTURE)


def test_one_hit_fewer_would_pool_completely(lecture):
    fewer = HITS - (HITS == 18)
    assert lecture.best_prior(lecture.log_evidence, fewer, AT_BATS)[1] > 1e5


def test_james_stein_against_fractions(lecture):
    averages = [Fraction(int(k), 45) for k in HITS]
    mean = sum(averages) / 18
    luck = mean * (1 - mean) / 45
    exact = 1 - 15 * luck / sum((p - mean) ** 2 for p in averages)
    assert_close(lecture.stein_share(HITS / 45, float(luck)), exact, 1e-12)
    assert f"{float(exact):.3f}" == "0.212" and "James–Stein keeps 0.212" in printed(LECTURE)
    assert lecture.stein_share(np.full(5, 0.25), 0.01) == 0


@pytest.mark.parametrize(("players", "lead", "spread"), [(18, 5, 0.5), (8, 0, 0), (10, 2, 1.5)])
def test_stein_errors_against_simulation(players, lead, spread):
    others = spread * stats.zscore(np.arange(players - 1))
    truth = np.append(others, lead)
    seen = np.random.default_rng(12).normal(truth, size=(100_000, players))
    deviations = seen - seen.mean(axis=1, keepdims=True)
    pull = (players - 3) / np.sum(deviations**2, axis=1, keepdims=True)
    errors = (seen - pull * deviations - truth) ** 2
    exact = np.ravel(explore.stein_errors(players, np.array([lead]), spread))
    for value, sample in zip(exact, [errors.mean(axis=1), errors[:, -1]], strict=True):
        assert_close(value, sample.mean(), 5 * stats.sem(sample))


def test_the_hierarchy_against_gaussian_quadrature(lecture):
    nodes, weights = special.roots_sh_legendre(60)
    mean, strength = (0.15 + 0.25 * nodes)[:, None], 45 * (1 - nodes) / nodes
    alpha, beta = mean * strength, (1 - mean) * strength
    terms = [special.betaln(alpha + k, beta + 45 - k) - special.betaln(alpha, beta) for k in HITS]
    joint = np.outer(weights, weights) * np.exp(np.sum(terms, axis=0))
    belief = joint / joint.sum()

    def quantile(share):
        return optimize.bisect(
            lambda x: np.sum(belief * special.betainc(alpha + 18, beta + 27, x)) - share,
            0,
            1,
            xtol=1e-9,
        )

    wanted = [np.sum(belief * (alpha + 18) / (strength + 45)), quantile(0.05), quantile(0.95)]
    kept = (np.arange(100) + 0.5) / 100
    grid = np.linspace(0.15, 0.40, 101)[:, None], 45 * (1 - kept) / kept
    given = special.softmax(lecture.log_evidence(*grid, HITS, AT_BATS)), *grid, 18, 45
    assert_close(
        [lecture.hierarchical_mean(*given), *lecture.hierarchical_interval(*given)], wanted, 5e-5
    )

    same = weights @ (mean ** HITS.sum() * (1 - mean) ** (45 - HITS).sum()).ravel()
    for line in [
        f"share kept: mean {np.sum(belief * nodes):.2f}",
        f"hierarchical      Clemente {wanted[0]:.1%}",
        f"Hierarchical: mean {wanted[0]:.1%}",
        "hierarchical:    {:.1%} to {:.1%}".format(*wanted[1:]),
        f"from 0 to 1:   {joint.sum() / same:.2f}",
    ]:
        assert line in printed(LECTURE)


@pytest.mark.parametrize("size", [25, 50])
def test_ridge_cross_validation_against_scikit_learn(lecture, size):
    X, y = clinic(size)
    penalties = np.array([0.1, 2.5, 40, 1000])
    wanted = [-linear_model.RidgeCV(alphas=[p]).fit(X, y).best_score_ for p in penalties]
    assert_close([lecture.ridge_loo(X, y, p) for p in penalties], wanted, 1e-7)
    shown = explore.penalty_scores(PATIENTS[:, :10], PATIENTS[:, 10], size, penalties)[0]
    assert_close(shown**2, wanted, 1e-7)


@pytest.mark.parametrize("size", [25, 50])
def test_ridge_evidence_against_scipy(lecture, size):
    X, y = clinic(size)
    wanted = stats.multivariate_normal(cov=15**2 * X @ X.T + 55**2 * np.eye(size))
    assert_close(lecture.ridge_log_evidence(X + 3, y, 55, 15), wanted.logpdf(y - y.mean()), 1e-9)


@pytest.mark.parametrize("size", [25, 50])
def test_best_sds_against_bayesian_ridge(lecture, size):
    X, y = clinic(size)
    flat = dict.fromkeys(["alpha_1", "alpha_2", "lambda_1", "lambda_2"], 0)
    model = linear_model.BayesianRidge(**flat, tol=1e-10).fit(X, y)
    assert_close(lecture.best_sds(X, y), [model.alpha_**-0.5, model.lambda_**-0.5], 1e-4)

    penalties = model.lambda_ / model.alpha_ * np.array([0.99, 1, 1.01])
    _, hidden, evidence = explore.penalty_scores(PATIENTS[:, :10], PATIENTS[:, 10], size, penalties)
    raw = PATIENTS[:, :10]
    rows = (raw[size:] - raw[:size].mean(axis=0)) / raw[:size].std(axis=0)
    assert evidence.argmax() == 1
    assert hidden[1] == pytest.approx(
        np.mean((model.predict(rows) - PATIENTS[size:, 10]) ** 2) ** 0.5
    )


def test_the_sheets_folds_against_scikit_learn():
    X, y = PATIENTS[:23, :10], PATIENTS[:23, 10]
    folds = np.arange(23) % 4
    split = model_selection.PredefinedSplit(folds)
    forecasts = model_selection.cross_val_predict(linear_model.Ridge(alpha=30), X, y, cv=split)
    assert_close(
        catalogue()["fold_error"].reference(X, y, 30, folds), np.mean((forecasts - y) ** 2), 1e-5
    )


@pytest.mark.parametrize("strength", [2, 2000])
def test_the_bayes_factor_against_mpmath(lecture, strength):
    boys, girls, half = 4703, 4457, strength // 2

    def area(k, rest):
        def ratio(t):
            return (2 * t) ** (k + half - 1) * (2 - 2 * t) ** (rest + half - 1)

        return mpmath.quad(ratio, [0, 0.45, 0.5, 0.53, 0.58, 1])

    wanted = float(area(boys, girls) / area(0, 0))
    assert_close(lecture.factor_against_even(strength, boys, boys + girls), wanted, 1e-8)
    assert f"{strength:,}: Bayes factor {wanted:.2f}" in printed(LECTURE)
