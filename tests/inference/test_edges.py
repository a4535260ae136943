"""Awkward input gives the right value or an error that names it, and never a NaN."""

import copy
import pickle
import re
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import inf, nan

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from helpers.inference import Beta, Dirichlet, Gamma, Normal, NormalInverseGamma

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

NIG = NormalInverseGamma(0, 1, 2, 2)
THREE = Dirichlet([1, 2, 3])
PRIORS = [Beta(2, 38), THREE, Gamma(2, rate=3), Normal(1, sigma=3), NIG]
every_family = pytest.mark.parametrize("prior", PRIORS, ids=repr)
every_use_of_data = pytest.mark.parametrize("method", ["update", "path", "log_evidence"])


def feed(prior, method, data, **options):
    if isinstance(prior, Dirichlet):
        return getattr(prior, method)(categories=data, **options)
    if isinstance(prior, Normal):
        options["noise_sd"] = 2
    return getattr(prior, method)(data, **options)


@pytest.mark.parametrize(
    ("distribution", "mode"),
    [
        (Beta(0.5, 59.5), 0),
        (Beta(1, 51), 0),
        (Beta(3, 0.5), 1),
        (Beta(0.5, 1), 0),
        (Beta(1, 0.5), 1),
        (Beta(0.5, 1.5), 0),
        (Gamma(0.5, rate=2), 0),
        (Dirichlet([0.5, 3]), [0, 1]),
        (Dirichlet([1, 3, 3]), [0, 0.5, 0.5]),
    ],
    ids=repr,
)
def test_a_mode_on_the_boundary(distribution, mode):
    assert np.array_equal(distribution.mode(), mode)


def test_values_that_are_easy_to_get_wrong():
    assert Beta(2, 9998).hdi(0.95) == pytest.approx((4.24e-6, 4.76e-4), rel=2e-3)
    assert Beta(1001, 1001).pdf(0.5) == pytest.approx(35.6958613, abs=1e-7)
    assert Gamma(12, rate=5).predictive(exposure=10).var() == pytest.approx(72)
    assert Beta(1e12, 1e12).predictive(10).pmf(5) == pytest.approx(0.24609375, rel=1e-9)
    assert Dirichlet([1e12, 1e-12]).marginal(0) == Beta(1e12, 1e-12)


def test_densities_at_and_beyond_the_edges():
    assert Beta(0.5, 2).pdf([-1, 0, 1, 2]).tolist() == [0, inf, 0, 0]
    assert_allclose([Beta(1, 3).pdf(0), Beta(1e9, 1).pdf(1), Gamma(1, rate=4).pdf(0)], [3, 1e9, 4])
    assert Gamma(0.5).pdf([-1, 0, inf]).tolist() == [0, inf, 0]
    corners = [[0, 0.5, 0.5], [0.5, 0, 0.5], [0, 0, 1], [-0.5, 1, 0.5]]
    assert Dirichlet([0.5, 2, 2]).pdf(corners).tolist() == [inf, 0, 0, 0]
    assert Dirichlet([1, 1, 1]).pdf([0.8, 0.2, 1 - 0.8 - 0.2]) == pytest.approx(2)
    assert NIG.pdf([0, 0, 0, inf], [0, -1, inf, 1]).tolist() == [0, 0, 0, 0]


def test_an_infinite_moment_is_inf():
    heavy = NormalInverseGamma(3, 1, 1, 1)
    assert (heavy.mean(), heavy.var(), heavy.predictive().std()) == ((3, inf), (inf, inf), inf)


@pytest.mark.parametrize(
    ("shift", "dtype"), [(1e9, np.float64), (1e4, np.float32), (1e3, np.float16)]
)
def test_a_shift_in_the_data_only_shifts_the_posterior(shift, dtype):
    data = (np.array([1, 2, 3]) + shift).astype(dtype)
    prior = NormalInverseGamma(shift, 1, 2, 2)
    expected = NormalInverseGamma(shift + 1.5, 4, 3.5, 4.5)
    assert prior.update(data) == prior.path(data)[-1] == expected
    assert prior.log_evidence(data) == pytest.approx(NIG.log_evidence([1, 2, 3]), rel=1e-12)
    assert feed(Normal(shift, sigma=2), "update", data) == Normal(shift + 1.5, sigma=1)
    assert feed(Normal(shift), "log_evidence", data) == feed(Normal(0), "log_evidence", [1, 2, 3])


def test_a_path_forgets_a_huge_first_value_without_a_trace():
    values = [1e12, *[1, 2, 4] * 100]
    ends = [NIG.path(data, forgetting=0.5)[-1] for data in (values, values[1:])]
    assert_allclose(ends[0].mean(), ends[1].mean(), 1e-12)


def test_a_vague_distant_prior_leaves_the_data_their_digits():
    assert Normal(1e12, sigma=1e30).update([0.1], noise_sd=1).mu == pytest.approx(0.1, rel=1e-12)


@every_family
@pytest.mark.parametrize("empty", [[], np.array([], dtype=int), pd.Series([], dtype=object)])
def test_no_data_leaves_the_prior(prior, empty):
    assert feed(prior, "update", empty) == prior
    assert feed(prior, "log_evidence", empty) == pytest.approx(0, abs=1e-14)
    for forgetting in (1, 0.5):
        path = feed(prior, "path", empty, forgetting=forgetting)
        assert len(path) == np.size(path.mean()) == np.size(path.mode()) == 0


def test_no_trials():
    assert Beta(2, 38).update(successes=0, trials=0) == Beta(2, 38)
    assert THREE.update([]) == THREE.update([0, 0, 0]) == THREE
    assert (Beta(2, 38).predictive(0).pmf(0), Beta(2, 38).predictive(0).interval()) == (1, (0, 0))


@every_family
@every_use_of_data
def test_every_container_and_number_type_gives_one_answer(prior, method):
    data = [1, 1, 0] * 1500  # sums past what int8 holds, and what float16 holds exactly
    forms = [np.array(data, dtype) for dtype in "?bBhLefdgO"]
    forms += [
        pd.Series(data, index=range(7, 4507), dtype=t) for t in ("Int8", "boolean", "Float32")
    ]
    forms += [tuple(data), pd.Series(data, dtype="category"), [Fraction(1), Decimal(1), *data[2:]]]
    expected = feed(prior, method, data)
    for form in forms:
        assert feed(prior, method, form) == expected


def test_small_integer_types_do_not_overflow():
    big = np.array([200, 200], dtype=np.uint8)
    assert Beta(big[0], big[1]).update(successes=big, trials=big) == Beta(600, 200)
    assert Gamma(1).update(big, exposure=big) == Gamma(401, rate=401)
    assert Dirichlet(big).update(big) == Dirichlet([400, 400])


@every_family
@every_use_of_data
@pytest.mark.parametrize(
    ("data", "named"),
    [
        ([1, nan], "(nan) at position 1"),
        ([1, inf], "inf at position 1"),
        ([1, None], "None at position 1"),
        ([1, "yes"], "'yes' at position 1"),
        (["1"], "'1'"),
        ([1j], "1j"),
        ([1e200], "1e+200"),
        ([10**400], "too large"),
        ([[1, 0], [0, 1]], "(2, 2)"),
        (pd.DataFrame({"left": [1, 0]}), "Pick one column"),
        ([[1, 0], [0]], "one length"),
        ({0, 1}, "{0, 1}"),
        (range(10**15), "at most"),
        (pd.Series([1, None], dtype="Int64"), "missing"),
        (pd.Series([True, None], dtype="boolean"), "missing"),
        (np.ma.array([1, 0], mask=[False, True]), "missing"),
        (np.array([1], dtype="timedelta64[ns]"), "must be a number"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_data_are_named(prior, method, data, named):
    with pytest.raises(ValueError, match=re.escape(named)):
        feed(prior, method, data)


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: Beta(0, 0), "alpha must be greater than 0, but got 0"),
        (lambda: Beta(1, nan), "beta must be a number"),
        (lambda: Beta([1, 2], 1), "single number"),
        (lambda: Beta(1e15, 1e15), "1e+12, but got 1000000000000000"),
        (lambda: Beta(1e12, 1).path([1]), "1000000000001"),
        (lambda: Beta(1, 1).update(successes=6, trials=5), "5 trials, but got 6"),
        (lambda: Beta(1, 1).path(successes=[1, 6], trials=5), "6 at position 1"),
        (lambda: Beta(1, 1).update(successes=[1, 2], trials=[5, 5, 5]), "(3,)"),
        (lambda: Beta(1, 1).update(successes=-1, trials=5), "-1"),
        (lambda: Beta(1, 1).update(successes=1, trials=2.5), "2.5"),
        (lambda: Beta(1, 1).update(successes=1), "both"),
        (lambda: Beta(1, 1).update([1], successes=1, trials=1), "either"),
        (lambda: Beta(1, 1).update([0, 2]), "got 2 at position 1"),
        (lambda: Beta(1, 1).update([-1]), "got -1"),
        (lambda: Beta(1, 1).update([0.3]), "got 0.3"),
        (lambda: Beta(1, 1).mode(), "flat"),
        (lambda: Beta(1, 1).hdi(), "flat"),
        (lambda: Beta(0.5, 0.5).mode(), "U-shaped"),
        (lambda: Beta(0.5, 0.5).hdi(), "U-shaped"),
        (lambda: Beta(2, 3).interval(95), "got 95"),
        (lambda: Beta(2, 3).hdi(95), "got 95"),
        (lambda: Beta(2, 3).ppf(1.0000001), "got 1.0000001"),
        (lambda: Beta(2, 3).pdf([0.5, nan]), "nan"),
        (lambda: Beta(2, 3).predictive(2.5), "2.5"),
        (lambda: Beta(2, 3).predictive(10**9).sf(5), "at most 1,000,000"),
        (lambda: Beta(2, 3).rvs(10**12), "at most"),
        (lambda: Beta(2, 3).rvs(-1), "-1"),
        (lambda: Beta(2, 3).path([1], forgetting=0), "got 0"),
        (lambda: Beta(2, 3).path([1], forgetting=1.5), "got 1.5"),
        (lambda: Beta.from_mean(5, strength=40), "got 5"),
        (lambda: Beta.from_mode(0.05, strength=2), "greater than 2"),
        (lambda: Beta.from_interval(0, 0.1), "one bound does not fix a prior. Add"),
        (lambda: Beta.from_interval(0.2, 0.1), "0.2 to 0.1"),
        (lambda: Beta.from_interval(0.5, 0.5 + 1e-12), "limits"),
        (lambda: Dirichlet([1]), "two categories"),
        (lambda: Dirichlet([1, 0]), "0 at position 1"),
        (lambda: Dirichlet([1, 1, 1]).mode(), "flat"),
        (lambda: Dirichlet([0.5, 2, 2]).mode(), "whole edge"),
        (lambda: Dirichlet([0.5, 2, 2]).path(categories=[1, 0]).mode(), "Entry 0 of the path"),
        (lambda: Dirichlet([1, 1]).path([[1, 0], [0, 0]]).marginal(2), "got 2"),
        (lambda: Beta(1, 1).path(successes=[0, 1], trials=[0, 1]).mode(), "path, Beta(1, 1),"),
        (lambda: THREE.update([1, 2]), "3 categories"),
        (lambda: THREE.update([1, 2, 0.5]), "0.5"),
        (lambda: THREE.update(categories=[3]), "got 3"),
        (lambda: THREE.path([0, 1, 2]), "categories=[...]"),
        (lambda: THREE.pdf([0.5, 0.5, 0.5]), "got 1.5"),
        (lambda: Gamma(1, rate=-2), "-2"),
        (lambda: Gamma(1).update([1, -3]), "-3"),
        (lambda: Gamma(1).update([1.5]), "1.5"),
        (lambda: Gamma(1).update([1], exposure=0), "exposure must be greater than 0"),
        (lambda: Gamma(1).update([1, 2], exposure=[1, 2, 3]), "(3,)"),
        (lambda: Gamma(1).predictive(1e30), "1e+30"),
        (lambda: Normal(inf), "inf"),
        (lambda: Normal(0, sigma=0), "sigma"),
        (lambda: Normal(0).update([1], noise_sd=-2), "-2"),
        (lambda: NormalInverseGamma(0, 0, 1, 1), "kappa"),
        (lambda: NormalInverseGamma(0, 1, 0.5, 1).mean(), "no mean"),
        (lambda: NormalInverseGamma(0, 1, 0.5, 1).predictive().var(), "no variance"),
        (lambda: NormalInverseGamma(0, 1, 1e-3, 1).rvs(100, 0), "too large for a float"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_says_what_is_wrong(call, named):
    with pytest.raises(ValueError, match=re.escape(named)):
        call()


def test_the_classic_slips_need_a_keyword():
    for call in (lambda: Gamma(12, 5), lambda: Normal(0, 4), lambda: Normal(0).update([1], 2)):
        with pytest.raises(TypeError):
            call()


def extreme_distributions():
    counts, scales = [1e-12, 0.001, 1, 2.5, 1000, 1e12], [1e-50, 1, 1e50]
    for a, b in product(counts, counts):
        yield from (Beta(a, b), Beta(a, b).predictive(7))
    for a, scale in product(counts, scales):
        joint = NormalInverseGamma(-scale, 1 / a, a, scale**2 / 2 if scale > 1 else scale)
        yield from (Gamma(a, rate=scale), Normal(-a, sigma=scale))
        yield from (joint.predictive(), joint.marginal_variance())
    for a, exposure in product(counts, [1e-50, 0.5, 1e9]):
        if a * exposure <= 1e12:
            yield Gamma(a).predictive(exposure)


def test_extreme_parameters_never_give_nan_or_leave_the_support():
    x = [-inf, -1e308, -1, -0.0, 1e-300, 1e-200, 0.3, 1 - 1e-16, 1, 7, 1e18, 1e200, 1e308, inf]
    for d in extreme_distributions():
        low, high = d.support()
        density = d.pdf(x) if hasattr(d, "pdf") else d.pmf(x)
        assert (density >= 0).all(), d
        assert (np.diff([0, *d.cdf(x), 1]) >= -1e-13).all(), d
        assert_allclose(d.cdf(x) + d.sf(x), 1, err_msg=repr(d))
        points = [low, *d.ppf([0, 1e-300, 0.025, 0.6, 1 - 1e-12, 1]), high]
        assert points == sorted(points) and not np.isnan(points).any(), d
        if hasattr(d, "hdi") and not (isinstance(d, Beta) and max(d.alpha, d.beta) <= 1):
            start, stop = d.hdi()
            assert low <= start <= stop <= high, d


def test_a_number_in_gives_a_float_out_and_an_array_keeps_its_shape():
    for d in (Beta(2, 3), Gamma(2), Normal(0), NIG.predictive(), NIG.marginal_variance()):
        methods = (d.pdf, d.logpdf, d.cdf, d.sf, d.ppf, d.isf)
        results = [
            d.mean(),
            d.var(),
            d.std(),
            d.mode(),
            d.median(),
            d.rvs(),
            *d.hdi(),
            *d.interval(),
        ]
        assert {type(r) for r in results + [f(np.float32(0.5)) for f in methods]} == {float}
        assert {f(np.full((2, 3), 0.5)).shape for f in methods} == {d.rvs((2, 3)).shape}
        assert_allclose(d.hdi([0.5, 0.9]), np.transpose([d.hdi(0.5), d.hdi(0.9)]), 1e-8)
    for d in (Beta(2, 3).predictive(5), Gamma(2).predictive()):
        assert {type(r) for r in (d.pmf(1), d.cdf(1), d.mean(), d.var(), d.median())} == {float}
        assert type(d.rvs()) is int


@every_family
def test_a_distribution_is_an_immutable_value(prior):
    assert len({prior, copy.deepcopy(prior), pickle.loads(pickle.dumps(prior))}) == 1
    assert prior != feed(prior, "update", [1])
    assert eval(repr(prior)) == prior
    assert np.array_equal(prior.rvs(3, random_state=1), prior.rvs(3, np.random.default_rng(1)))
    with pytest.raises(AttributeError, match="never changes"):
        prior.alpha = 5


def test_arrays_are_not_shared_with_the_caller():
    alpha, counts = np.array([1.0, 2.0]), np.array([[1.0, 0.0], [0.0, 1.0]])
    prior = Dirichlet(alpha)
    alpha[0] = 9
    assert prior.path(counts)[-1] == Dirichlet([2, 3])
    assert counts.tolist() == [[1, 0], [0, 1]]
    with pytest.raises(ValueError, match="read-only"):
        prior.alpha[0] = 9


def test_display():
    assert repr(Beta(1 / 3, 1234567)) == "Beta(0.333333, 1234567)"
    assert repr(Dirichlet(range(1, 99))) == "Dirichlet([1, 2, 3, ..., 96, 97, 98])"
    assert repr(Beta(1, 1).path([1, 0])) == "<Path of length 2, ending at Beta(2, 2)>"
    assert Beta(7, 2e-9)._repr_latex_() == r"$\mathrm{Beta}(\alpha = 7,\ \beta = 2 \times 10^{-9})$"
    assert THREE._repr_latex_() == r"$\mathrm{Dirichlet}(\alpha = (1,\ 2,\ 3))$"


def test_everyday_use_loads_no_heavy_module():
    code = (
        "import sys; from helpers.inference import Beta;"
        "Beta(2, 3).path([1]).interval(); Beta(2, 3).predictive(5).sf(1);"
        "assert not {'scipy.stats', 'scipy.optimize', 'scipy.signal', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
