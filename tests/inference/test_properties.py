"""The laws of Bayesian updating, which every family must obey."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from helpers.inference import Beta, Dirichlet, Gamma, Normal, NormalInverseGamma

quick = settings(max_examples=30)


def nodes(low, high):
    """Give Gauss-Legendre points and weights."""
    x, w = np.polynomial.legendre.leggauss(200)
    return low + (x + 1) * (high - low) / 2, w * (high - low) / 2


def simplex_grid():
    (u, du), (v, dv) = (nodes(0, 1),) * 2
    u, du = u[:, None], du[:, None]
    theta = np.stack(np.broadcast_arrays(u, (1 - u) * v, (1 - u) * (1 - v)), axis=-1)
    return (theta.reshape(-1, 3),), (du * dv * (1 - u)).ravel()


def mean_and_variance_grid():
    (z, dz), (log_v, dlog_v) = nodes(-8, 8), nodes(-4, 8)
    v = np.exp(log_v)[:, None]
    mean, variance = np.broadcast_arrays(1 + z * v**0.5, v)
    return (mean.ravel(), variance.ravel()), (dz * v**1.5 * dlog_v[:, None]).ravel()


def line_grid(low, high):
    x, w = nodes(low, high)
    return (x,), w


def weighted_normal(x, w):
    precision = 1 / 9 + w.sum() / 4
    return Normal((1 / 9 + w @ x / 4) / precision, sigma=precision**-0.5)


def weighted_normal_inverse_gamma(x, w):
    kappa = 2 + w.sum()
    mu = (2 * 1 + w @ x) / kappa
    return NormalInverseGamma(mu, kappa, 3 + w.sum() / 2, 4 + (w @ x**2 + 2 - kappa * mu**2) / 2)


@dataclass
class Model:
    """A prior, with its model written out again without the library's help."""

    prior: object
    observation: st.SearchStrategy
    prior_density: Callable
    likelihood: Callable  # (x, *parameters)
    simulate: Callable  # (rng, *parameters): one observation for each
    weighted: Callable  # (x, weights): the posterior
    grid: tuple
    options: dict = field(default_factory=dict)

    def feed(self, method, data, start=None, **more):
        call = getattr(start or self.prior, method)
        if isinstance(self.prior, Dirichlet):
            return call(categories=data, **more)
        return call(data, **self.options, **more)

    def draw(self, size, rng):
        sample = self.prior.rvs(size, rng)
        return sample if isinstance(sample, tuple) else (sample,)


MODELS = [
    Model(
        Beta(2, 5),
        st.integers(0, 1),
        stats.beta(2, 5).pdf,
        stats.bernoulli.pmf,
        lambda rng, theta: rng.binomial(1, theta),
        lambda x, w: Beta(2 + w @ x, 5 + w @ (1 - x)),
        line_grid(0, 1),
    ),
    Model(
        Dirichlet([2, 3, 4]),
        st.integers(0, 2),
        lambda theta: 3360 * np.prod(theta ** [1, 2, 3], axis=-1),  # 8! / (1! 2! 3!)
        lambda x, theta: theta[:, x],
        lambda rng, theta: rng.multinomial(1, theta).argmax(axis=-1),
        lambda x, w: Dirichlet(np.add([2, 3, 4], w @ np.eye(3)[x])),
        simplex_grid(),
    ),
    Model(
        Gamma(3, rate=2),
        st.integers(0, 9),
        stats.gamma(3, scale=0.5).pdf,
        lambda x, r: stats.poisson.pmf(x, 1.5 * r),
        lambda rng, r: rng.poisson(1.5 * r),
        lambda x, w: Gamma(3 + w @ x, rate=2 + 1.5 * w.sum()),
        line_grid(0, 25),
        {"exposure": 1.5},
    ),
    Model(
        Normal(1, sigma=3),
        st.floats(-4, 4),
        stats.norm(1, 3).pdf,
        lambda x, mu: stats.norm.pdf(x, mu, 2),
        lambda rng, mu: rng.normal(mu, 2),
        weighted_normal,
        line_grid(-25, 25),
        {"noise_sd": 2},
    ),
    Model(
        NormalInverseGamma(1, 2, 3, 4),
        st.floats(-4, 4),
        stats.normal_inverse_gamma(1, 2, 3, 4).pdf,
        lambda x, mu, variance: stats.norm.pdf(x, mu, variance**0.5),
        lambda rng, mu, variance: rng.normal(mu, variance**0.5),
        weighted_normal_inverse_gamma,
        mean_and_variance_grid(),
    ),
]
pytestmark = pytest.mark.parametrize("model", MODELS, ids=lambda model: repr(model.prior))


def assert_same(first, second):
    assert type(first) is type(second)
    for name, value in vars(first).items():
        assert_allclose(value, getattr(second, name), rtol=1e-10, atol=1e-12)


def marginals(d):
    family = d[0] if hasattr(d, "__len__") else d
    if isinstance(family, Dirichlet):
        return [d.marginal(i) for i in range(3)]
    return [d.marginal_mean(), d.marginal_variance()] if hasattr(family, "kappa") else [d]


@quick
@given(st.data())
def test_sequential_equals_batch_in_any_order_and_split(model, source):
    data = source.draw(st.lists(model.observation, min_size=1, max_size=20))
    shuffled = source.draw(st.permutations(data))
    cuts = sorted(source.draw(st.lists(st.integers(0, len(data)), max_size=5)))
    belief, log_evidence = model.prior, 0
    for batch in np.split(shuffled, cuts):
        log_evidence += model.feed("log_evidence", batch, start=belief)
        belief = model.feed("update", batch, start=belief)
    assert_same(belief, model.feed("update", data))
    assert_same(belief, model.feed("path", data)[-1])
    assert log_evidence == pytest.approx(model.feed("log_evidence", data), rel=1e-10)


@settings(quick, max_examples=10)
@given(st.data())
def test_posterior_and_evidence_equal_numerical_integration(model, source):
    data = source.draw(st.lists(model.observation, min_size=1, max_size=6))
    points, weights = model.grid
    joint = model.prior_density(*points) * np.prod([model.likelihood(x, *points) for x in data], 0)
    evidence = joint @ weights
    assert model.feed("log_evidence", data) == pytest.approx(np.log(evidence), abs=1e-8)
    assert_allclose(model.feed("update", data).pdf(*points), joint / evidence, 1e-8, 1e-100)


@quick
@given(st.data(), st.floats(0.01, 1))
def test_forgetting_weights_each_observation_by_its_age(model, source, forgetting):
    data = np.array(source.draw(st.lists(model.observation, min_size=1, max_size=12)))
    path = model.feed("path", data, forgetting=forgetting)
    assert len(path) == len(data)
    for seen, entry in enumerate(path, start=1):
        assert_same(entry, model.weighted(data[:seen], forgetting ** np.arange(seen)[::-1]))


def test_a_path_summarises_each_of_its_entries(model):
    path = model.feed("path", [1, 0, 0, 1], forgetting=0.9)
    assert list(path[1:3]) == [path[1], path[2]]
    for name in ("mean", "mode", "var", "std"):
        together = getattr(path, name)()
        together = np.transpose(together) if isinstance(together, tuple) else together
        assert_allclose(together, [getattr(entry, name)() for entry in path])
    points = model.draw(4, np.random.default_rng(0))  # as many points as entries
    assert_allclose(path.pdf(*points), [entry.pdf(*points) for entry in path])
    for part in marginals(path):
        assert_allclose(part.median(), [entry.median() for entry in part])
        for name, x in product(("logpdf", "cdf", "sf", "ppf", "isf"), (0.3, [0.2, 0.7])):
            assert_allclose(getattr(part, name)(x), [getattr(entry, name)(x) for entry in part])
        for name in ("interval", "hdi"):
            each = [getattr(entry, name)(0.9) for entry in part]
            assert_allclose(np.transpose(getattr(part, name)(0.9)), each, 1e-8)


def test_the_predictive_sums_to_one_and_matches_simulation(model):
    rng, size, trials = np.random.default_rng(1), 40_000, 6
    parameters = model.draw(size, rng)
    if isinstance(model.prior, Beta | Dirichlet):
        predictive = model.prior.predictive(trials)
        simulate = rng.binomial if isinstance(model.prior, Beta) else rng.multinomial
        simulated = simulate(trials, *parameters)
    else:
        predictive = model.prior.predictive(**model.options)
        simulated = model.simulate(rng, *parameters)
    samples = simulated, predictive.rvs(size, rng)
    if hasattr(predictive, "pdf"):
        angle, weights = nodes(-np.pi / 2, np.pi / 2)
        assert predictive.pdf(np.tan(angle)) @ (weights / np.cos(angle) ** 2) == pytest.approx(1)
        for sample in samples:
            assert stats.kstest(sample, predictive.cdf).statistic < 0.01
        return
    several = isinstance(model.prior, Dirichlet)
    outcomes = list(product(range(trials + 1), repeat=3)) if several else list(range(80))
    pmf = predictive.pmf(outcomes)
    assert pmf.sum() == pytest.approx(1, rel=1e-12)
    for sample in samples:
        index = np.ravel_multi_index(sample.T, [trials + 1] * 3) if several else sample
        assert_allclose(np.bincount(index, minlength=len(pmf)) / size, pmf, atol=0.01)


def test_intervals_cover_parameters_drawn_from_the_prior(model):
    rng, repeats = np.random.default_rng(2), 1500
    parameters = model.draw(repeats, rng)
    data = np.transpose([model.simulate(rng, *parameters) for _ in range(5)])
    covered = []
    for truth, observed in zip(np.column_stack(parameters), data, strict=True):
        ends = [part.interval(0.95) for part in marginals(model.feed("update", observed))]
        covered.append([low <= t <= high for t, (low, high) in zip(truth, ends, strict=True)])
    assert_allclose(np.mean(covered, axis=0), 0.95, atol=3.5 * (0.95 * 0.05 / repeats) ** 0.5)
