"""Unit 8's own functions and printed results, against scikit-learn, statsmodels and mpmath."""

from functools import partial

import mpmath
import numpy as np
import pytest
from scipy import optimize, stats
from sklearn import linear_model
from statsmodels.regression.linear_model import OLS, WLS
from support.definitions import definitions
from support.oracles import assert_close
from support.printed import printed

from helpers import check, data
from helpers.explore import unit08_regularisation as explore

NOISE_SD, PRIOR_SD, SCALE = 55, 15, 10
TABLE = data.load("diabetes").to_numpy(float)
RAW, Y = TABLE[:, :10], TABLE[:, 10]
BY_CLINIC = stats.zmap(RAW, RAW[:25])
CLINIC = BY_CLINIC[:25]

FULL_RANK = {
    "clinic": (CLINIC, Y[:25]),
    "all patients": (stats.zscore(RAW), Y),
    "unscaled": (RAW, Y),
}
REDUNDANT = {
    "collinear": (np.column_stack([CLINIC, 2 * CLINIC[:, 8], CLINIC[:, 2] - CLINIC[:, 3]]), Y[:25]),
    "constant column": (np.column_stack([CLINIC, np.full(25, 3.0)]), Y[:25]),
    "more features than rows": (stats.zscore(RAW[:7]), Y[:7]),
}


def each(tables):
    return pytest.mark.parametrize(("X", "y"), tables.values(), ids=tables)


lecture = partial(definitions, "lectures/08_regularisation")


def fitted(name, X, y, *settings):
    return np.append(*lecture().with_intercept(getattr(lecture(), name), X, y, *settings))


def coefficients(model):
    return np.append(model.intercept_, model.coef_)


def ones(X):
    return np.column_stack([np.ones(len(X)), X])


def ridge_oracle(X, y, prior_sd=PRIOR_SD):
    return linear_model.Ridge(NOISE_SD**2 / prior_sd**2, solver="svd").fit(X, y)


def lasso_oracle(X, y, scale=SCALE):
    """Least-angle regression, which shares nothing with coordinate descent."""
    return linear_model.LassoLars(NOISE_SD**2 / (len(y) * scale)).fit(X, y)


def posterior_oracle(rows, y, means, sds, noise_sd=NOISE_SD):
    """Weighted least squares, with each weight's prior as one more observation."""
    errors = np.append(np.full(len(y), noise_sd), sds)
    model = WLS(np.append(y, means), np.vstack([rows, np.eye(len(sds))]), weights=1 / errors**2)
    return model.fit(cov_type="fixed scale")


def free_intercept_oracle(X, y):
    sds = np.array([np.inf] + [PRIOR_SD] * X.shape[1])
    return posterior_oracle(ones(X), y, np.zeros(len(sds)), sds)


def flat_intercept_prior(X):
    return np.zeros(X.shape[1] + 1), np.diag([0] + [PRIOR_SD**-2] * X.shape[1])


@each(FULL_RANK)
def test_least_squares(X, y):
    assert_close(fitted("least_squares", X, y), OLS(y, ones(X)).fit().params)


@each(REDUNDANT)
def test_without_a_prior_redundant_columns_are_refused(X, y):
    for settings in [("least_squares", X, y), ("ridge", X, y, 0)]:
        with pytest.raises(ValueError, match="columns are redundant"):
            fitted(*settings)


def test_wildly_different_scales_are_refused():
    with pytest.raises(ValueError, match="differ wildly in scale"):
        fitted("ridge", RAW * np.logspace(-6, 6, 10), Y, 1)


@each(FULL_RANK | REDUNDANT)
def test_ridge(X, y):
    assert_close(fitted("ridge", X, y, NOISE_SD**2 / PRIOR_SD**2), coefficients(ridge_oracle(X, y)))


@each(FULL_RANK | REDUNDANT | {"wild scales": (CLINIC * np.logspace(-3, 3, 10), Y[:25])})
def test_lasso(X, y):
    oracle = linear_model.Lasso(NOISE_SD**2 / (len(y) * SCALE), tol=1e-14, max_iter=100_000)
    got, wanted = fitted("lasso", X, y, NOISE_SD**2 / SCALE), coefficients(oracle.fit(X, y))
    assert_close(got, wanted)
    assert np.array_equal(got == 0, wanted == 0)


def test_lasso_finds_one_of_the_tied_modes_of_a_repeated_column():
    got = fitted("lasso", np.column_stack([CLINIC, CLINIC[:, 8]]), Y[:25], NOISE_SD**2 / SCALE)
    assert_close(got[-1], 0)
    assert_close(got[:-1], coefficients(lasso_oracle(CLINIC, Y[:25])))


def test_lasso_says_when_it_has_not_settled():
    nearly_equal = np.array([[1, 1], [1, 1.0001]])
    with pytest.raises(ValueError, match="not settled"):
        lecture().lasso(nearly_equal, np.array([1.0, 2.0]), 1e-9)


@each(FULL_RANK | REDUNDANT)
def test_posterior_and_predictive(X, y):
    oracle, new_rows = free_intercept_oracle(X, y), ones(1.5 * X[:5])
    mean, precision = lecture().update(*flat_intercept_prior(X), ones(X), y, NOISE_SD)
    assert_close(mean, oracle.params)
    assert_close(np.linalg.inv(precision), oracle.cov_params())
    forecast, sd = lecture().predictive(mean, precision, new_rows, NOISE_SD)
    line = oracle.t_test(new_rows)
    assert_close(forecast, line.effect)
    assert_close(sd, np.hypot(line.sd, NOISE_SD))


def test_every_comparison_that_the_lecture_prints_holds():
    text = printed("lectures/08_regularisation")
    assert text.count("agrees to 1e-6: True") == 4 and "False" not in text
    assert "free intercept:      10.0\npenalised intercept: 7.5" in text


def test_the_order_of_the_lasso_path():
    _, _, path = linear_model.lars_path(stats.zscore(RAW), Y - Y.mean(), method="lasso")
    order = np.argsort((path != 0).argmax(axis=1)) + 1
    assert list(order[:4]) == [3, 9, 4, 7]
    assert f"order {' '.join(map(str, order[:7]))}\n" in printed("lectures/08_regularisation")


def miss(model, X, y):
    return np.sqrt(np.mean((model.predict(X) - y) ** 2))


def test_printed_misses():
    least_squares = linear_model.LinearRegression().fit
    for fit in (least_squares, ridge_oracle, lasso_oracle):
        model = fit(CLINIC, Y[:25])
        seen, unseen = miss(model, CLINIC, Y[:25]), miss(model, BY_CLINIC[25:], Y[25:])
        assert f"{seen:.1f} in the clinic, {unseen:.1f} on" in printed("lectures/08_regularisation")
    X = stats.zmap(RAW, RAW[-17:])
    pair = [miss(fit(X[-17:], Y[-17:]), X[:-17], Y[:-17]) for fit in (least_squares, ridge_oracle)]
    assert "least squares {:.2f}, ridge {:.2f}".format(*pair) in printed(
        "solutions/08_regularisation"
    )


def test_printed_coverage():
    line = free_intercept_oracle(CLINIC, Y[:25]).t_test(ones(BY_CLINIC[25:]))
    for method, sd in [("plug-in", NOISE_SD), ("predictive", np.hypot(line.sd, NOISE_SD))]:
        share = np.mean(abs(Y[25:] - line.effect) < 1.96 * sd)
        assert f"{method}: 95% intervals hold {share:.1%}" in printed("lectures/08_regularisation")


def test_only_the_mode_is_sparse():
    def kernel(w):
        return mpmath.npdf(w, 10, 11) * mpmath.exp(-abs(w) / SCALE)

    whole = mpmath.quad(kernel, [-120, 0, 120])
    mean = float(mpmath.quad(lambda w: w * kernel(w), [-120, 0, 120]) / whole)
    positive = float(mpmath.quad(kernel, [0, 120]) / whole)
    text = printed("lectures/08_regularisation")
    assert f"mode 0.0, mean {mean:.1f}\nP(w > 0) = {positive:.0%}" in text
    explorer = explore.sparse_mode()
    explorer.move(estimate=10)
    assert f"exactly 0 and the posterior mean is {mean:.1f}." in explorer.readout
    assert f"{positive:.2%}" in explorer.readout


def test_the_ridge_explorer():
    explorer = explore.ridge_shrinkage()
    explorer.move(prior_sd=7, seen=60)
    X = stats.zmap(RAW, RAW[:60])
    model = ridge_oracle(X[:60], Y[:60], prior_sd=7)
    assert f"{miss(model, X[60:], Y[60:]):.1f} on the rest" in explorer.readout


@pytest.mark.parametrize("prior_sd", [20, 50])
def test_the_explorer_of_two_weights(prior_sd):
    explorer = explore.circle_and_diamond()
    explorer.move(prior_sd=prior_sd)
    X, y = CLINIC[:, [8, 9]], Y[:25]
    models = {"ridge": ridge_oracle(X, y, prior_sd), "lasso": lasso_oracle(X, y, prior_sd / 2**0.5)}
    for name, model in models.items():
        weights = ", ".join(f"{w:.1f}" if w else "exactly 0" for w in model.coef_)
        assert f"{name} ({weights})" in explorer.readout.replace("−", "-")


def test_the_explorer_of_lines():
    explorer = explore.posterior_over_lines()
    explorer.move(seen=12)
    oracle = posterior_oracle(ones(RAW[:12, 2] - 26), Y[:12], [150, 0], [50, 10], noise_sd=60)
    assert f"slope {oracle.params[1]:.1f}, with sd {oracle.bse[1]:.1f}" in explorer.readout
    assert f"{np.hypot(oracle.t_test([1, 14]).sd.item(), 60):.0f} at 40" in explorer.readout


def by_optimiser(X, y, noise_sd, prior_sd):
    def objective(w):
        return np.sum((y - X @ w) ** 2) / noise_sd**2 / 2 + w @ w / prior_sd**2 / 2

    return optimize.minimize(objective, np.zeros(X.shape[1])).x


def by_scikit_learn(X, y, noise_sd, prior_sd):
    return linear_model.Ridge((noise_sd / prior_sd) ** 2, fit_intercept=False).fit(X, y).coef_


@pytest.mark.parametrize("answer", [by_optimiser, by_scikit_learn])
def test_any_correct_ridge_passes(answer):
    assert check("ridge_map", answer, quiet=True).passed
