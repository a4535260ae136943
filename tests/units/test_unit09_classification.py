"""Unit 9's own functions and printed results, against scikit-learn, statsmodels and mpmath."""

from functools import partial

import mpmath
import numpy as np
import pytest
from scipy import optimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB
from sklearn.svm import SVC
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM
from support.definitions import definitions
from support.oracles import assert_close
from support.printed import printed

from helpers import check, data
from helpers.explore import unit09_classification as explore
from helpers.inference.logistic import logistic_map

LECTURE = "lectures/09_classification"
FLAT = np.inf
VARIABLES = """digits images seen unseen launches degrees X_launch
telco amounts standardised features table X_train x_wave start its_start"""
lecture = partial(definitions, LECTURE, *VARIABLES.split())


@pytest.fixture(params=["lecture", "helpers"])
def fit(request):
    if request.param == "lecture":
        return lecture().fit_logistic
    return lambda *args, **prior: logistic_map(*args, **prior)[0]


def problem(kind):
    """A table whose first column is ones, and its labels."""
    rng = np.random.default_rng(9)
    X = rng.normal(size=(12, 30) if kind == "wide" else (60, 3))
    y = (X[:, 0] + (kind != "separable") * rng.logistic(size=len(X)) > 0).astype(int)
    if kind == "collinear":
        X = np.c_[X, X[:, 0] - 2 * X[:, 1]]
    if kind == "quasi-separable":
        X = np.c_[X, (y == 0) & (X[:, 1] > 0)]
    if kind == "unscaled":
        X = X * [1000, 1, 0.01] + [2000, 50, 0]
    return np.c_[np.ones(len(X)), X], y


NO_MLE = {
    "separable": "no finite",
    "quasi-separable": "no finite",
    "collinear": "no unique",
    "wide": "no unique",
}
each_problem = pytest.mark.parametrize("kind", ["ordinary", "unscaled", *NO_MLE])


def weights_of(model):
    return np.append(model.intercept_, model.coef_)


@pytest.mark.parametrize(("size", "alpha"), [(20, 1.01), (100, 2), (1000, 7.5)])
def test_naive_bayes_is_bernoulli_nb_with_one_less_alpha(size, alpha):
    unit = lecture()
    X, y = unit.images[:size], unit.digits[:size]
    theirs = BernoulliNB(alpha=alpha - 1).fit(X, y).predict_joint_log_proba(unit.unseen)
    assert_close(unit.class_scores(unit.unseen, *unit.fit_naive_bayes(X, y, alpha)), theirs)


def test_the_mle_rules_out_exactly_the_classes_with_a_pixel_never_seen_that_way():
    unit = lecture()
    by_class = [unit.seen[unit.seen_digits == digit] for digit in range(10)]
    possible = np.array([(unit.unseen[:, None] == rows).any(1).all(1) for rows in by_class])
    truth, every = np.sum(~possible[unit.unseen_digits, range(797)]), np.sum(~possible.any(0))
    assert f"ruled out {truth} times, and all ten {every} times" in printed(LECTURE)
    explorer = explore.smoothing_the_digits()
    accuracy = BernoulliNB().fit(unit.seen, unit.seen_digits).score(unit.unseen, unit.unseen_digits)
    assert f"{accuracy:.1%}" in explorer.readout and f"MAP: {accuracy:.1%}" in printed(LECTURE)
    explorer.move(extra=0)
    assert f"for {truth} of" in explorer.readout
    explorer.move(size=1000)
    assert "for 54 of" in explorer.readout


def test_challenger_matches_statsmodels_and_the_published_fit(fit):
    X, k = lecture().X_launch, lecture().distressed
    theirs = GLM(np.c_[k, 6 - k], X, family=Binomial()).fit(tol=1e-13)
    assert_close(fit(X, k, 6, prior_sd=FLAT), theirs.params)
    assert_close(np.linalg.inv(logistic_map(X, k, 6, prior_sd=FLAT)[1]), theirs.cov_params())
    assert "{:.3f} {:.4f}".format(*theirs.params) == "5.085 -0.1156"
    assert "5.085 − 0.1156 t" in printed(LECTURE)


@pytest.mark.parametrize("kind", ["ordinary", "unscaled"])
def test_the_mle_matches_statsmodels(fit, kind):
    X, y = problem(kind)
    assert_close(fit(X, y, prior_sd=FLAT), GLM(y, X, family=Binomial()).fit(tol=1e-13).params)


@each_problem
@pytest.mark.parametrize("tau", [0.3, 5])
def test_the_map_is_logistic_regression_with_c_the_prior_variance(fit, kind, tau):
    X, y = problem(kind)
    theirs = LogisticRegression(C=tau**2, solver="newton-cholesky", tol=1e-12).fit(X[:, 1:], y)
    assert_close(fit(X, y, prior_sd=[FLAT] + [tau] * (X.shape[1] - 1)), weights_of(theirs))


@pytest.mark.parametrize(("kind", "reason"), NO_MLE.items())
def test_a_missing_mle_is_an_error(kind, reason):
    X, y = problem(kind)
    with pytest.raises(ValueError, match="No single best"):
        lecture().fit_logistic(X, y, prior_sd=FLAT)
    with pytest.raises(ValueError, match=reason):
        logistic_map(X, y, prior_sd=FLAT)


def test_the_churn_data_have_no_mle_and_one_label_has_no_free_intercept(fit):
    X, y = lecture().X_train, lecture().y_train
    for labels, prior_sd in [(y, FLAT), (0 * y, [FLAT] + [1] * 7), (0 * y + 1, [FLAT] + [1] * 7)]:
        with pytest.raises(ValueError, match=r"No single best|no finite"):
            fit(X, labels, prior_sd=prior_sd)


@pytest.mark.parametrize("tau", [0.1, 1, 100])
def test_the_printed_churn_scores(tau):
    unit = lecture()
    model = LogisticRegression(C=tau**2, solver="newton-cholesky", tol=1e-12)
    logs = model.fit(unit.X_train[:, 1:], unit.y_train).predict_log_proba(unit.X_test[:, 1:])
    loss = -logs[range(len(logs)), unit.y_test].mean()
    assert f"τ = {tau:<3}  log loss {loss:.3f}" in printed(LECTURE)


def test_the_default_fit_is_not_the_mle():
    root = float(mpmath.findroot(lambda w: 4 / (1 + mpmath.exp(-w)) - 3 + w, 0.5))
    assert f"{root:.3f}" == "0.505"
    for line in ["our MLE:                1.0986", "scikit-learn's default: 0.505"]:
        assert line in printed(LECTURE)
    launches = data.load("challenger_orings")
    X, y = (launches[["temperature_f"]] - 70) / 10, launches["distressed"] > 0
    default, flat = (weights_of(LogisticRegression(C=C).fit(X, y)) for C in (1, 1e6))
    assert check("any_distress_mle", flat, quiet=True).passed
    named = check("any_distress_mle", default, quiet=True).mistake
    assert named == "default fit taken for the MLE"


@pytest.mark.parametrize("tau", [1e-3, 1, 1e3, 1e20])
def test_logistic_map_follows_a_widening_prior_on_separable_data(tau):
    (w,), _ = logistic_map([[-1], [1]], [0, 1], prior_sd=tau)
    assert w == pytest.approx(2 * tau**2 * expit(-w), rel=1e-9)


def test_logistic_map_returns_the_derivative_of_the_gradient():
    X, y = problem("collinear")
    trials, sd = np.arange(len(y)) % 4, np.array([FLAT, 0.5, 2, 3, 1])
    w, hessian = logistic_map(X, y * trials, trials, prior_sd=sd)

    def gradient(w):
        return X.T @ (trials * (expit(X @ w) - y)) + w / sd**2

    assert_close(gradient(w), 0, 1e-10)
    assert_close(hessian, optimize.approx_fprime(w, gradient), 1e-4)


def test_logistic_map_ignores_units_and_refuses_what_rounding_would_spoil():
    X, y = problem("ordinary")
    units = np.array([1, 1e12, 1e-12, 1])
    plain, _ = logistic_map(X, y, prior_sd=FLAT)
    assert_close(logistic_map(X * units, y, prior_sd=FLAT)[0] * units, plain)
    with pytest.raises(ValueError, match="too nearly collinear"):
        logistic_map(X + np.array([0, 1e9, 0, 0]), y, prior_sd=FLAT)


def test_logistic_map_gives_the_prior_when_there_are_no_data():
    w, hessian = logistic_map(np.empty((0, 2)), [], prior_sd=[2, 0.5])
    assert_close(w, 0)
    assert_close(hessian, np.diag([0.25, 4]))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [1, 2]}, "X must be a table"),
        ({"X": [[1], [np.nan]]}, "missing value"),
        ({"X": [[1], [np.inf]]}, "got inf"),
        ({"successes": [0, 1, 1]}, "2 rows, but successes has 3"),
        ({"successes": [-1, 1]}, "got -1"),
        ({"successes": [0.3, 1]}, "got 0.3"),
        ({"successes": [0, 2]}, "at most trials, but got 2"),
        ({"trials": [1, 2, 3]}, "one for each of the 2"),
        ({"prior_sd": 0}, "greater than 0"),
        ({"prior_sd": -np.inf}, "greater than 0"),
        ({"prior_sd": [1, 2]}, "one for each of the 1"),
    ],
)
def test_logistic_map_names_bad_input(change, message):
    with pytest.raises(ValueError, match=message):
        logistic_map(**{"X": [[1], [2]], "successes": [0, 1], "prior_sd": 1} | change)


@pytest.mark.parametrize("kind", ["ordinary", *NO_MLE])
@pytest.mark.parametrize("C", [0.3, 5])
def test_the_svm_is_svc_with_the_same_c(kind, C):
    X, y = problem(kind)
    theirs = SVC(kernel="linear", C=C, tol=1e-9).fit(X[:, 1:], y)
    assert_close(lecture().fit_svm(X, y, C), weights_of(theirs), 1e-4)


@pytest.mark.parametrize("stretch", [1, 1e6])
def test_the_svm_on_unscaled_columns_is_right_or_says_so(stretch):
    X, y = problem("unscaled")
    X[:, 1] *= stretch
    try:
        w = lecture().fit_svm(X, y, C=1)
    except ValueError as error:
        assert "Standardise" in str(error)
        return
    # w is optimal if it stays so when the regulariser is replaced by its tangent there.
    signed, ones = (2 * y - 1)[:, None] * X, np.ones(len(y))
    bounds = [(each - 1, each + 1) for each in w] + [(0, None)] * len(y)
    best = optimize.linprog(
        np.r_[0, w[1:], ones], -np.c_[signed, np.diag(ones)], -ones, bounds=bounds
    )
    assert_close(np.maximum(0, 1 - signed @ w).sum() + w[1:] @ w[1:], best.fun, 1e-3)


def test_the_hinge_is_not_normalised():
    for score, total in [(0, 2 / np.e), (1, 1 + np.e**-2)]:
        assert f"z = {score}: logistic 1.000, hinge {total:.3f}" in printed(LECTURE)


def test_backpropagation_is_the_gradient_of_the_mean_loss():
    unit = lecture()
    x, y = unit.x_wave, unit.y_wave
    slope = optimize.approx_fprime(unit.start, lambda w: unit.log_loss(unit.network(w, x)[0], y))
    assert_close(unit.mean_gradient(unit.start, x, y), slope)


@pytest.mark.parametrize(
    ("solver", "rate", "decay"), [("sgd", 0.2, False), ("sgd", 0.2, True), ("adam", 0.03, False)]
)
def test_the_network_is_mlp_classifier_with_alpha_the_batch_size_times_delta(solver, rate, decay):
    unit = lecture()
    settings = {"rate": rate, "adam": solver == "adam", "decay": decay, "steps": 150}
    ours = unit.train(unit.its_start, unit.x_wave, unit.y_wave, unit.delta, **settings)
    assert_close(ours, unit.library_network(solver, rate, passes=50))


def test_the_explorer_trains_the_lectures_networks():
    unit, explorer = lecture(), explore.decay_in_a_network()
    x, y = explore.simulated_wave(2000, seed=2)
    for name, settings in {
        "SGD": {"rate": 0.2},
        "Adam with L2": {"rate": 0.03, "adam": True},
        "AdamW": {"rate": 0.03, "adam": True, "decay": True},
    }.items():
        w = unit.train(unit.start, unit.x_wave, unit.y_wave, unit.delta, **settings)
        assert f"{name} {unit.log_loss(unit.network(w, x)[0], y):.2f}" in explorer.readout


def test_every_comparison_in_the_lecture_holds():
    assert printed(LECTURE).count(": True") == 6 and "False" not in printed(LECTURE)
