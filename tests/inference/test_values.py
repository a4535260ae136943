"""Each family's numbers, against fractions, scipy.stats and high-precision arithmetic."""

from fractions import Fraction
from math import comb, inf, log

import mpmath as mp
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from helpers.inference import Beta, Dirichlet, Gamma, Normal, NormalInverseGamma

NIG = NormalInverseGamma(1.5, 2, 3.5, 4)


def close(expected, rel=1e-9):
    return pytest.approx(float(expected), rel=rel, abs=0)


@pytest.fixture(autouse=True)
def high_precision():
    with mp.workdps(50):
        yield


def log_b(*alpha):
    return sum(map(mp.loggamma, alpha)) - mp.loggamma(mp.fsum(alpha))


def log_arrangements(*counts):
    return mp.loggamma(sum(counts) + 1) - sum(mp.loggamma(k + 1) for k in counts)


def test_the_churn_story():
    prior = Beta(2, 38)
    posterior = prior.update(successes=5, trials=50)
    assert (posterior, posterior.strength) == (Beta(7, 83), 90)
    assert posterior.mode() == close(Fraction(3, 44))
    assert posterior.mean() == close(Fraction(7, 90))
    assert posterior.pdf(0.1) == close(8.5353, 1e-4)
    assert posterior.cdf(0.1) == close(0.79825, 1e-4)
    assert posterior.interval(0.95) == pytest.approx((0.0322, 0.1410), abs=5e-5)
    assert posterior.predictive(trials=100).sf(14) == pytest.approx(0.0566, abs=5e-5)
    assert np.exp(prior.log_evidence(successes=5, trials=50)) == close(0.065102, 1e-4)
    assert np.exp(prior.log_evidence([1] * 5 + [0] * 45)) == close(0.065102 / comb(50, 5), 1e-4)
    assert Beta(9, 13).predictive().pmf(1) == close(Fraction(9, 22))
    assert Beta(9, 13).predictive(2).pmf(2) == close(Fraction(45, 253))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (Beta(7, 83), stats.beta(7, 83)),
        (Beta(0.5, 9.5), stats.beta(0.5, 9.5)),
        (Gamma(12, rate=5), stats.gamma(12, scale=0.2)),
        (Gamma(0.4, rate=3), stats.gamma(0.4, scale=1 / 3)),
        (Normal(-2, sigma=3), stats.norm(-2, 3)),
        (NIG.marginal_mean(), stats.t(7, 1.5, (4 / 7) ** 0.5)),
        (NIG.predictive(), stats.t(7, 1.5, (12 / 7) ** 0.5)),
        (NIG.marginal_variance(), stats.invgamma(3.5, scale=4)),
        (Beta(7, 83).predictive(100), stats.betabinom(100, 7, 83)),
        (Gamma(12, rate=5).predictive(10), stats.nbinom(12, 1 / 3)),
        (Gamma(2.5, rate=5).predictive(2), stats.nbinom(2.5, 5 / 7)),
    ],
    ids=lambda value: type(value).__name__,
)
def test_agrees_with_scipy(ours, theirs):
    q = np.array([0.001, 0.2, 0.5, 0.9, 0.999])
    x = np.append(theirs.ppf(q), [-1, 0.5, 2.5])
    densities = ("pdf", "logpdf") if hasattr(ours, "pdf") else ("pmf", "logpmf")
    calls = dict.fromkeys((*densities, "cdf", "sf"), (x,)) | dict.fromkeys(("ppf", "isf"), (q,))
    calls |= dict.fromkeys(("mean", "var", "std", "median", "support"), ()) | {"interval": (0.9,)}
    for name, args in calls.items():
        assert_allclose(
            getattr(ours, name)(*args), getattr(theirs, name)(*args), 1e-9, err_msg=name
        )


def test_dirichlet_agrees_with_scipy():
    alpha, theta, counts = [2.5, 1.2, 7], [0.3, 0.1, 0.6], [3, 0, 5]
    ours, theirs = Dirichlet(alpha), stats.dirichlet(alpha)
    assert_allclose(ours.pdf([theta, theta]), [theirs.pdf(theta)] * 2)
    assert_allclose([ours.mean(), ours.var()], [theirs.mean(), theirs.var()])
    assert_allclose(ours.mode(), np.array([1.5, 0.2, 6]) / 7.7)
    assert ours.marginal(1) == Beta(1.2, 9.5)
    future, theirs = ours.predictive(8), stats.dirichlet_multinomial(alpha, 8)
    assert future.pmf(counts) == close(theirs.pmf(counts))
    assert future.pmf([1, 1, 1]) == 0
    assert_allclose([future.mean(), future.var()], [theirs.mean(), theirs.var()])
    assert_allclose(future.probabilities, ours.predictive().pmf(np.eye(3)))
    assert future.marginal(0).pmf(3) == close(stats.betabinom.pmf(3, 8, 2.5, 8.2))


def test_normal_inverse_gamma_agrees_with_scipy():
    theirs = stats.normal_inverse_gamma(1.5, 2, 3.5, 4)
    assert_allclose(NIG.pdf([0, 2], [0.7, 3]), theirs.pdf([0, 2], [0.7, 3]))
    assert_allclose(
        [NIG.mean(), NIG.var(), np.square(NIG.std())], [theirs.mean(), *[theirs.var()] * 2]
    )
    mean, variance = NIG.mode()
    around = theirs.pdf(
        mean + np.array([-1e-3, 1e-3, 0, 0]), variance + np.array([0, 0, -1e-3, 1e-3])
    )
    assert (around < theirs.pdf(mean, variance)).all()


SIZES = [0.01, 2.5, 1000, 9000, 1e5, 1e8, 1e11]


@pytest.mark.parametrize("a", SIZES)
@pytest.mark.parametrize("b", [2, 900.5, 1e9])
def test_beta_keeps_its_digits(a, b):
    prior = Beta(a, b)
    a, b = mp.mpf(a), mp.mpf(b)
    for x in prior.ppf([0.05, 0.9]):
        exact = (a - 1) * mp.log(x) + (b - 1) * mp.log1p(-x) - log_b(a, b)
        assert prior.pdf(x) == close(mp.exp(exact))
    for n in (10, 10**4, 10**11):
        k = round(n * prior.mean())
        exact = log_arrangements(k, n - k) + log_b(a + k, b + n - k) - log_b(a, b)
        assert prior.predictive(n).pmf(k) == close(mp.exp(exact))
        assert np.exp(prior.log_evidence(successes=k, trials=n)) == close(mp.exp(exact))


@pytest.mark.parametrize("size", SIZES)
def test_gamma_keeps_its_digits(size):
    prior = Gamma(size, rate=3)
    a, b, t = mp.mpf(size), mp.mpf(3), 2
    for x in prior.ppf([0.05, 0.9]):
        exact = a * mp.log(b) + (a - 1) * mp.log(x) - b * x - mp.loggamma(a)
        assert prior.pdf(x) == close(mp.exp(exact))
    k = round(prior.mean() * t + prior.std())
    exact = mp.binomial(a + k - 1, k) * (b / (b + t)) ** a * (t / (b + t)) ** k
    assert prior.predictive(t).pmf(k) == close(exact)
    assert np.exp(prior.log_evidence([k], t)) == close(exact)


@pytest.mark.parametrize("size", SIZES)
def test_dirichlet_keeps_its_digits(size):
    prior, counts = Dirichlet([size, size, 2 * size]), [2, 0, 5]
    alpha = [mp.mpf(a) for a in prior.alpha]
    theta = [0.25 + 2**-20, 0.25 - 2**-20, 0.5]
    exact = sum((a - 1) * mp.log(x) for a, x in zip(alpha, theta, strict=True)) - log_b(*alpha)
    assert prior.pdf(theta) == close(mp.exp(exact))
    exact = log_arrangements(*counts) + log_b(*np.add(alpha, counts)) - log_b(*alpha)
    assert prior.log_evidence(counts) == close(exact)


@pytest.mark.parametrize("size", SIZES)
def test_normal_inverse_gamma_keeps_its_digits(size):
    prior, a = NormalInverseGamma(0, 1, size, size), mp.mpf(size)
    # One value of 3 has a Student t density, with 2a degrees of freedom and scale √2.
    exact = mp.gammaprod([a + 0.5], [a]) / mp.sqrt(4 * a * mp.pi) * (1 + 9 / (4 * a)) ** (-a - 0.5)
    assert prior.predictive().pdf(3) == close(exact)
    assert prior.log_evidence([3]) == close(mp.log(exact))


@pytest.mark.parametrize(("a", "b"), [(7, 83), (2, 1e9), (30, 1e12), (1000, 1e7), (1000, 1e9)])
def test_beta_tails_and_quantiles_where_scipy_slips(a, b):
    for q in (1e-6, 0.025, 0.6):
        x = Beta(a, b).ppf(q)
        exact = mp.betainc(a, b, 0, x, regularized=True)
        assert (q, Beta(a, b).cdf(x), 1 - q) == (close(exact), close(exact), close(1 - exact))
        assert Beta(a, b).sf(x) == close(1 - exact)


@pytest.mark.parametrize("shape", [1e4, 1e6, 1e7])
def test_far_lower_tail_of_a_large_gamma(shape):
    x, a = Gamma(shape).ppf(1e-7), mp.mpf(shape)
    steps = [x - sds * mp.sqrt(a) for sds in (8, 2, 0)]
    exact = mp.quad(lambda r: mp.exp((a - 1) * mp.log(r) - r - mp.loggamma(a)), steps)
    assert (1e-7, Gamma(shape).cdf(x)) == (close(exact), close(exact))
    assert Gamma(shape).sf(x) == close(1 - exact)


def test_tails_of_a_very_vague_student_t():
    vague = NormalInverseGamma(0, 1, 0.001, 0.001).marginal_mean()
    x, df = vague.ppf(0.2), mp.mpf(vague.df)
    assert x < -1e190
    assert mp.betainc(df / 2, 0.5, 0, df / (df + mp.mpf(x) ** 2), regularized=True) / 2 == close(
        0.2
    )
    assert vague.interval() == (-inf, inf)


def test_far_tails_of_the_predictives():
    assert Beta(1, 50).predictive(100).sf(99) == close(Fraction(1, comb(150, 50)))
    assert Gamma(1, rate=1).predictive().sf(199) == close(2.0**-200)
    assert Gamma(1, rate=1e14).predictive().sf(0) == close(1e-14)
    assert Gamma(1, rate=1e-11).predictive().cdf(0) == close(1e-11)


def test_a_discrete_quantile_is_not_moved_by_a_rounded_tie():
    uniform = Beta(1, 1).predictive(9)
    assert uniform.ppf(np.arange(11) / 10).tolist() == [0, *range(10)]


@pytest.mark.parametrize(
    "distribution",
    [Beta(7, 83), Beta(83, 1.3), Beta(1000, 1e9), Gamma(3, rate=5), NIG.marginal_variance()],
    ids=repr,
)
@pytest.mark.parametrize("mass", [0.01, 0.5, 0.95])
def test_an_hdi_holds_its_mass_between_equal_heights(distribution, mass):
    low, high = distribution.hdi(mass)
    assert distribution.cdf(high) - distribution.cdf(low) == close(mass, 1e-7)
    assert distribution.pdf(low) == close(distribution.pdf(high), 1e-6)
    assert low < distribution.mode() < high


def test_an_hdi_starts_at_the_edge_where_the_density_peaks():
    assert Beta(1, 3).hdi(0.875) == (0, close(0.5))
    assert Beta(3, 1).hdi(0.875) == (close(0.5), 1)
    assert Beta(0.5, 1).hdi(0.5) == (0, close(0.25))
    assert Gamma(1, rate=2).hdi(0.95) == (0, close(log(20) / 2))
    assert Beta(1 + 1e-9, 3).hdi(0.875) == (0, close(0.5, 1e-6))


def test_priors_from_an_owners_words():
    assert Beta.from_mean(0.05, strength=40) == Beta(2, 38)
    by_mode = Beta.from_mode(0.05, strength=40)
    assert (by_mode.mode(), by_mode.strength) == (close(0.05), close(40))


@pytest.mark.parametrize(
    ("low", "high", "mass"),
    [
        (0.02, 0.1, 0.9),
        (0.001, 0.999, 0.5),
        (0.4999, 0.5001, 0.99),
        (1e-7, 2e-7, 0.9),
        (0.9, 0.99, 0.1),
    ],
)
def test_a_prior_from_an_interval_has_that_interval(low, high, mass):
    prior = Beta.from_interval(low, high, mass=mass)
    assert_allclose(stats.beta.interval(mass, prior.alpha, prior.beta), (low, high), 1e-7)


def test_observations_of_unequal_weight():
    values, sds = [1, 4, 2], np.array([1, 2, 0.5])
    prior = Normal(1, sigma=2)
    joint = stats.multivariate_normal([1, 1, 1], 4 + np.diag(sds**2))
    assert prior.log_evidence(values, noise_sd=sds) == close(joint.logpdf(values))
    for posterior in (prior.update(values, noise_sd=sds), prior.path(values, noise_sd=sds)[-1]):
        assert (posterior.mu, posterior.var()) == (close(10.25 / 5.5), close(1 / 5.5))
    in_turn = stats.nbinom.logpmf([3, 7], [2, 5], [1 / 3, 3 / 6]).sum()
    assert Gamma(2).log_evidence([3, 7], exposure=[2, 3]) == close(in_turn)
    in_turn = stats.betabinom.logpmf([2, 3], [20, 30], [2, 4], [38, 56]).sum()
    assert Beta(2, 38).log_evidence(successes=[2, 3], trials=[20, 30]) == close(in_turn)
    assert Dirichlet([2, 38]).log_evidence([[2, 18], [3, 27]]) == close(in_turn)
