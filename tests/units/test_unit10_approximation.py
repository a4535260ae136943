"""Unit 10's own functions and printed results, against quadrature and exact distributions."""

import math
import re
from functools import cache, partial

import mpmath
import numpy as np
import pytest
from scipy import integrate, signal, stats
from scipy.special import expit, log_expit, logit
from statsmodels.tsa.stattools import acf
from support.definitions import definitions
from support.printed import printed

from helpers import check, data
from helpers.checks import catalogue
from helpers.checks.judge import expected
from helpers.explore import unit10_approximation as explore
from helpers.inference import sampling

LAUNCHES = data.load("challenger_orings")
DEGREES, DISTRESSED = LAUNCHES["temperature_f"].to_numpy(), LAUNCHES["distressed"].to_numpy()
TENS, CALLS = (DEGREES - 70) / 10, np.array([-3, -2, -1, 1, 2, 3])
COLD = np.array([1, -3.9])
VETERAN = stats.beta(7, 83)


def model(first, second, successes, trials, prior_sd):
    return (
        np.column_stack(np.broadcast_arrays(first, second)),
        successes,
        trials,
        np.array(prior_sd),
    )


# Each model, and a box that holds its posterior.
MODELS = {
    "challenger": (model(1, TENS, DISTRESSED, 6, [5, 2]), [(-7, 0), (-5, 3)]),
    "unscaled": (model(1, 1000 * DEGREES, DISTRESSED, 6, [30, 1]), [(-14, 26), (-5e-4, 2e-4)]),
    "separable": (model(1, CALLS, CALLS > 0, 1, [2, 10]), [(-12, 12), (-4, 60)]),
    "collinear": (model(CALLS, 2 * CALLS, np.array([0, 1, 0, 1, 0, 1]), 1, [1, 1]), [(-6, 6)] * 2),
    "more features than rows": (model([1], [2], np.array([3]), 4, [1, 2]), [(-7, 7), (-8, 12)]),
    "troubled": (
        model(1, TENS[DISTRESSED > 0], DISTRESSED[DISTRESSED > 0], 6, [5, 2]),
        [(-6, 4)] * 2,
    ),
}


lecture = partial(definitions, "lectures/10_approximation")


def shown(pattern):
    return [
        float(each) for each in re.search(pattern, printed("lectures/10_approximation")).groups()
    ]


def log_posterior(w, X, successes, trials, prior_sd):
    z = w @ X.T
    likelihood = successes * log_expit(z) + (trials - successes) * log_expit(-z)
    return likelihood.sum(axis=-1) + stats.norm.logpdf(w, 0, prior_sd).sum(axis=-1)


@cache
def quadrature(name):
    """Gauss-Legendre nodes, and the posterior mass that each stands for."""
    problem, box = MODELS[name]
    nodes, weights = np.polynomial.legendre.leggauss(160)
    first, second = (low + (high - low) * (nodes + 1) / 2 for low, high in box)
    w = np.column_stack([np.repeat(first, len(nodes)), np.tile(second, len(nodes))])
    mass = np.outer(weights, weights).ravel() * np.exp(log_posterior(w, *problem))
    return w, mass / mass.sum()


def moments(w, mass):
    return mass @ w, np.sqrt(mass @ (w - mass @ w) ** 2)


@pytest.mark.parametrize("name", MODELS)
def test_the_grid_matches_quadrature(name):
    problem, box = MODELS[name]
    mean, sd = moments(*quadrature(name))
    by_grid = moments(*lecture().grid(lecture().logistic_log_q(*problem), box, 200))
    assert np.abs((np.array(by_grid) - [mean, sd]) / sd).max() < 1e-6


@pytest.mark.parametrize("name", list(MODELS)[:-1])
def test_metropolis_matches_quadrature_within_its_own_error(name):
    problem, _ = MODELS[name]
    log_density, fit = lecture().logistic_log_q(*problem), lecture().laplace(*problem)
    chains = lecture().four_chains(log_density, *fit, 2500, np.random.default_rng(0))
    for values, mean, sd in zip(
        chains.transpose(2, 0, 1), *moments(*quadrature(name)), strict=True
    ):
        assert lecture().r_hat(values) < 1.02
        for f, exact in [(values.ravel(), mean), ((values.ravel() - mean) ** 2, sd**2)]:
            assert abs(f.mean() - exact) < 4 * lecture().monte_carlo_error(f)
        assert lecture().effective_size(values.ravel()) > 400


@pytest.mark.parametrize("name", MODELS)
def test_laplace_has_the_posteriors_peak_and_curvature(name):
    problem, _ = MODELS[name]
    mode, root = lecture().laplace(*problem)
    # In Laplace's own coordinates, every direction should fall away like a standard Normal.
    for direction in [(1, 0), (0, 1), (0.6, 0.8)]:
        line = mode + np.outer([-1e-3, 0, 1e-3], root @ direction)
        before, peak, after = log_posterior(line, *problem)
        assert (after - before) / 2e-3 == pytest.approx(0, abs=1e-5)
        assert (after - 2 * peak + before) / 1e-6 == pytest.approx(-1, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "least", "most"), [("challenger", 0, 0.3), ("unscaled", 0, 0.3), ("separable", 0.7, 1)]
)
def test_how_many_sds_laplace_misses_the_mean_by(name, least, most):
    mean, sd = moments(*quadrature(name))
    assert least < np.abs((lecture().laplace(*MODELS[name][0])[0] - mean) / sd).max() < most


def test_a_flat_prior_on_separable_data_is_refused_by_laplace_but_not_by_a_bare_chain():
    problem = CALLS[:, None], CALLS > 0, 1, np.inf
    with pytest.raises(ValueError, match="no finite optimum"):
        lecture().laplace(*problem)
    rng = np.random.default_rng(0)
    jumps = rng.normal(0, 10, (2000, 1))
    chain = lecture().metropolis(lecture().logistic_log_q(*problem), np.ones(1), jumps, rng)
    assert chain.max() > 200


def test_the_veterans_answers():
    tail = integrate.quad(lambda p: stats.binom.sf(14, 100, p) * VETERAN.pdf(p), 0, 1)[0]
    line = f"mean {7 / 90:.2%}   P(θ > 10%) {VETERAN.sf(0.1):.3f}   P(15 or more) {tail:.3f}"
    for method in ("exact", "grid"):
        assert f"{method:18} {line}" in printed("lectures/10_approximation")
    estimate, error = shown(r"= (\S+) ± (\S+)")
    assert abs(estimate - VETERAN.sf(0.1)) < 2 * error
    real, claimed = shown(r"real typical miss: +(\S+)%\nclaimed by the chains: +(\S+)%")
    assert claimed == pytest.approx(real, rel=0.2)


def test_laplace_for_a_rate_on_both_scales():
    def on_log_odds(phi):
        return 7 * phi - 90 * mpmath.log(1 + mpmath.exp(phi))

    for fit, log_density, limit, name in [
        (lecture().laplace_for_rate, lambda p: mpmath.log(p**6 * (1 - p) ** 82), 0.1, "Laplace"),
        (lecture().laplace_for_log_odds, on_log_odds, logit(0.1), "Laplace, log-odds"),
    ]:
        mode, sd = fit(7, 83)
        _, slope, curvature = map(float, mpmath.diffs(log_density, mode, 2))
        assert (slope * sd, curvature * sd**2) == pytest.approx((0, -1), abs=1e-12)
        tail = shown(rf"{name} +mean \S+ +P\(θ > 10%\) (\S+)")
        assert tail == pytest.approx([stats.norm.sf(limit, mode, sd)], abs=6e-4)


def test_with_no_churners_zero_stays_one_sd_from_the_peak():
    assert shown(r"0 of 2,000: (\S+)%") == [round(100 * stats.norm.cdf(-1), 1)]


def test_the_forecast_at_31_degrees():
    w, mass = quadrature("challenger")
    risk = expit(w @ COLD)
    low, high = np.quantile(risk, [0.025, 0.975], weights=mass, method="inverted_cdf")
    unharmed = mass * (1 - risk) ** 6
    exact = 100 * np.array([mass @ risk, low, high, unharmed.sum()])
    row = r" +risk (\d+)% \(95%: (\d+)% to (\d+)%\) +all six unharmed (\S+)%"
    assert shown("grid" + row) == [*exact[:3].round(), exact[3].round(1)]
    assert shown("Metropolis" + row) == pytest.approx(exact, abs=1.5)
    assert shown("Laplace" + row) == pytest.approx(exact, abs=2.5)
    assert shown(r"colder is worse\) = (\S+)") == [round(mass @ (w[:, 1] < 0), 2)]
    gentle = risk < 0.4
    assert mass[gentle].sum() < 0.2 and unharmed[gentle].sum() > 0.8 * unharmed.sum()
    (_, covariance), (_, variance) = np.cov(w.T, aweights=mass, ddof=0)
    assert 63 < 70 - 10 * covariance / variance < 67  # where the log-odds are known best


def test_eight_weights_against_importance_sampling():
    telco = data.load("telco_churn_fictional")[:100]
    flags = [
        telco["contract"] == "One year",
        telco["contract"] == "Two year",
        telco["internet_service"] == "Fiber optic",
        telco["tech_support"] == "Yes",
        telco["payment_method"] == "Electronic check",
    ]
    amounts = stats.zscore(telco[["tenure_months", "monthly_charges"]].to_numpy())
    X = np.column_stack([np.ones(100), amounts, *flags])
    problem = X, telco["churned"].to_numpy(), 1, np.array([5] + [1] * 7)
    mode, root = lecture().laplace(*problem)
    proposal = stats.multivariate_t(mode, root @ root.T, df=8, seed=0)
    w = proposal.rvs(20_000)
    weights = np.exp(log_posterior(w, *problem) - proposal.logpdf(w))
    exact = np.average(expit(w @ [1, -1, 1, 0, 1, 1, 0, 1]), weights=weights)
    assert shown(r"Metropolis risk (\d+)%") == pytest.approx([100 * exact], abs=2)


def test_the_troubled_launches():
    w, mass = quadrature("troubled")
    exact = mass @ expit(w @ np.array([COLD, [1, 0]]).T)
    assert catalogue()["troubled_launch_risks"].reference() == pytest.approx(exact, abs=1e-6)
    assert "31 °F: {:.0%}, 70 °F: {:.0%}".format(*exact) in printed("solutions/10_approximation")


@pytest.mark.parametrize(
    ("build", "settings", "quoted"),
    [
        (explore.laplace_against_exact, {"trials": 2000, "share": 0}, "15.9% to negative"),
        (explore.step_size_and_mixing, {"step": 0.06}, "46% were accepted"),
        (
            explore.chains_between_two_peaks,
            {"start": "close together"},
            "R-hat is 1.00. P(μ > 0) is 1.00",
        ),
    ],
)
def test_folded_answers(build, settings, quoted):
    explorer = build()
    explorer.move(**settings)
    assert quoted in explorer.readout


def test_the_forecast_under_other_assumptions():
    explorer = explore.beyond_the_coldest_launch()
    assert "plug-in 78%, averaged 71%, 95% interval 12% to 99%" in explorer.readout
    w, mass = quadrature("challenger")
    assert f"{mass @ expit(w @ [1, -1.7]):.0%}" == "25%"
    for kept, sd, quoted in [(0, 2, "25%"), (1, 10, "73%"), (1, 0.25, "18%")]:
        explorer.move(kept=kept, slope_sd=sd)
        assert re.search(rf"averaged {quoted},.*averaged [56]%", explorer.readout)


@pytest.mark.parametrize("slope_sd", [0.25, 2, 10])
def test_the_printed_risks_under_each_prior(slope_sd):
    w, mass = quadrature("challenger")
    reweighted = mass * stats.norm.pdf(w[:, 1], 0, slope_sd) / stats.norm.pdf(w[:, 1], 0, 2)
    risks = expit(w @ [[1, 1, 1], [-3.9, -1.7, 0]])
    exact = 100 * np.average(risks, axis=0, weights=reweighted)
    assert shown(rf"τ₁ = {slope_sd} +(\d+)% +(\d+)% +(\d+)%") == exact.round().tolist()


@pytest.mark.parametrize("memory", [0, 0.5, 0.9])
def test_effective_size_of_a_chain_whose_memory_is_known(memory):
    chain = signal.lfilter([1], [1, -memory], np.random.default_rng(0).normal(size=100_000))
    size = lecture().effective_size(chain)
    assert size == pytest.approx(len(chain) * (1 - memory) / (1 + memory), rel=0.1)
    assert sampling.effective_size(chain) == pytest.approx(size)
    rho = acf(chain, nlags=5)
    assert [lecture().autocorrelation(chain, lag) for lag in range(6)] == pytest.approx(rho)
    assert sampling.autocorrelations(chain)[:6] == pytest.approx(rho)


def test_r_hat_against_an_analysis_of_variance():
    chains = np.random.default_rng(0).normal(size=(4, 50)) + np.arange(4)[:, None] / 2
    exact = math.sqrt((49 + stats.f_oneway(*chains).statistic) / 50)
    assert [lecture().r_hat(chains), sampling.r_hat(chains)] == pytest.approx([exact] * 2)


def test_a_chain_that_never_moves_is_not_trusted():
    stuck = np.full((4, 100), 0.1)
    assert lecture().effective_size(stuck[0]) == sampling.effective_size(stuck[0]) == 1
    assert sampling.r_hat(stuck) == math.inf


@pytest.mark.parametrize(("start", "shape"), [(0.3, 200), ([0.3, -1], (200, 2))])
def test_the_librarys_sampler_is_the_lectures(start, shape):
    jumps = np.random.default_rng(0).normal(size=shape)
    ours, theirs = (
        each.metropolis(lambda x: -np.sum(np.abs(x)), start, jumps, np.random.default_rng(1))
        for each in (sampling, lecture())
    )
    assert np.array_equal(ours, theirs)


@pytest.mark.parametrize(
    ("log_density", "start", "jumps", "message"),
    [
        (lambda x: -math.inf, 0, [1], "finite number at start"),
        (lambda x: -x, [0, 0], [[1, 1]], "one finite number"),
        (lambda x: math.nan if x else 0, 0, [1], "gave nan at 1"),
        (lambda x: 0, [0, 0], [1, 2], "shaped like start"),
        (lambda x: 0, 0, 0.5, "a row for each move"),
        (lambda x: 0, math.nan, [1], "start must be a number"),
    ],
)
def test_the_sampler_refuses_bad_input(log_density, start, jumps, message):
    with pytest.raises(ValueError, match=message):
        sampling.metropolis(log_density, start, jumps, np.random.default_rng(0))


@pytest.mark.parametrize(
    ("diagnostic", "values"),
    [
        (sampling.effective_size, [1]),
        (sampling.effective_size, [[1, 2], [3, 4]]),
        (sampling.effective_size, [1, math.nan]),
        (sampling.r_hat, [1, 2, 3]),
        (sampling.r_hat, [[1, 2, 3]]),
    ],
)
def test_the_diagnostics_refuse_bad_input(diagnostic, values):
    with pytest.raises(ValueError, match="must"):
        diagnostic(values)


def one_draw_at_a_time(log_density, start, step, draws, rng, power=1, repeats=True):
    here, chain = start, []
    while len(chain) < draws:
        new = here * math.exp(step * rng.standard_normal())
        ratio = log_density(new) - log_density(here) + power * math.log(new / here)
        if moved := math.log(rng.random()) < ratio:
            here = new
        if moved or repeats:
            chain.append(here)
    return chain


def with_log_normal_factors(log_density, start, step, draws, rng):
    chain = [start]
    for factor, u in zip(rng.lognormal(0, step, draws - 1), rng.random(draws - 1), strict=True):
        here = chain[-1]
        ratio = factor * math.exp(log_density(here * factor) - log_density(here))
        chain.append(here * factor if u < ratio else here)
    return chain


def on_the_log_scale(log_density, start, step, draws, rng):
    jumps = rng.normal(0, step, draws)
    logs = sampling.metropolis(lambda u: log_density(math.exp(u)) + u, math.log(start), jumps, rng)
    return np.exp(logs)


def test_a_right_sampler_almost_never_fails_its_check():
    exercise = catalogue()["multiplying_chain"]
    samplers = [one_draw_at_a_time, with_log_normal_factors, on_the_log_scale]
    for probe in exercise.probes:
        wanted = expected(exercise, exercise.reference, probe)
        summaries = np.array(
            [
                expected(exercise, sampler, (*probe[:-1], np.random.default_rng(seed)))
                for seed, sampler in enumerate(10 * samplers)
            ]
        )
        # Five sds is one failure in a million for each statistic.
        reach = np.abs(summaries.mean(axis=0) - wanted) + 5 * summaries.std(axis=0, ddof=1)
        assert np.all(reach < exercise.atol)


@pytest.mark.parametrize(
    ("power", "repeats", "mistake"),
    [
        (0, False, "both faults remain"),
        (0, True, "lopsided proposal not corrected"),
        (1, False, "rejections not recorded"),
        (-1, True, "correction upside down"),
    ],
)
def test_a_wrong_sampler_is_named_however_it_uses_the_generator(power, repeats, mistake):
    def answer(log_density, start, step, draws, rng):
        return one_draw_at_a_time(log_density, start, step, draws, rng, power, repeats)

    assert check("multiplying_chain", answer, quiet=True).mistake == mistake
