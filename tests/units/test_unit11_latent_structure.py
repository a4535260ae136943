"""Unit 11's own functions, taken from the lecture, against independent methods."""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import prod

import numpy as np
import pytest
from scipy import optimize, special, stats
from sklearn.mixture import GaussianMixture
from support.definitions import definitions
from support.oracles import assert_close
from support.printed import printed

from helpers import data
from helpers.checks import catalogue
from helpers.explore import unit11_latent_structure as explore
from helpers.inference import markov, mixture

LECTURE = "lectures/11_latent_structure"
GEYSER = data.load("old_faithful")
DURATIONS, WAITS = (GEYSER[name].to_numpy(float) for name in ("duration_min", "waiting_min"))


@pytest.fixture
def lecture():
    return definitions(LECTURE, "Prior", "ours", "flat", "telco", "customers", "parents")


def assert_within(tolerance, *pairs):
    for ours, theirs in pairs:
        assert_close(ours, theirs, tolerance)


def log_posterior(x, prior, weights, means, sds):
    """From SciPy's normalised densities, sharing nothing with the lecture."""
    return (
        np.log(stats.norm.pdf(x[:, None], means, sds) @ weights).sum()
        + stats.dirichlet.logpdf(weights, np.full(len(weights), prior.gamma))
        + stats.invgamma.logpdf(sds**2, prior.alpha, scale=prior.beta).sum()
        + stats.norm.logpdf(means, prior.mu0, sds / prior.kappa**0.5).sum()
    )


@pytest.mark.parametrize(
    ("start", "settings"),
    [
        ([[0.4, 0.6], [2, 4], [0.3, 0.5]], {}),
        ([[0.4, 0.6], [2, 4], [0.3, 0.5]], {"gamma": 30, "kappa": 8, "alpha": 6, "beta": 2}),
        ([[0.3, 0.1, 0.4, 0.2], [1.9, 2.8, 4.5, 4], [0.15, 0.7, 0.3, 0.1]], {}),
    ],
    ids=["two", "strong prior", "four"],
)
def test_mixture_against_direct_optimisation(lecture, start, settings):
    prior, (weights, means, sds) = lecture.ours._replace(**settings), np.array(start)

    def unpack(free):
        logits, means, log_sds = np.append(0, free).reshape(3, -1)
        return special.softmax(logits), means, np.exp(log_sds)

    best = optimize.minimize(
        lambda free: -log_posterior(DURATIONS, prior, *unpack(free)),
        np.concatenate([np.log(weights[1:] / weights[0]), means, np.log(sds)]),
        jac="3-point",
    )
    fit, _ = lecture.fit_mixture(DURATIONS, lecture.spread_out(DURATIONS, len(means)), prior, 400)
    assert_within(1e-5, (fit, unpack(best.x)))
    if not settings:
        assert f"[{' '.join(f'{sd:.3f}' for sd in unpack(best.x)[2])}]" in printed(LECTURE)


@pytest.mark.parametrize("x", [DURATIONS, WAITS], ids=["durations", "waits"])
def test_mixture_against_scikit_learn_as_the_prior_vanishes(lecture, x):
    theirs = GaussianMixture(2, reg_covar=0, tol=1e-14, max_iter=500, random_state=0).fit(
        x[:, None]
    )
    mle = np.array([theirs.weights_, theirs.means_.ravel(), theirs.covariances_.ravel() ** 0.5])
    mle = mle[:, mle[1].argsort()]
    fits = []
    for share in (1, 1e-2, 1e-9):
        prior = lecture.Prior(
            *np.add(lecture.flat, share * np.subtract(lecture.ours, lecture.flat))
        )
        fits.append(lecture.fit_mixture(x, lecture.spread_out(x, 2), prior)[0])
    assert np.abs(fits[1] - mle).max() < np.abs(fits[0] - mle).max() / 50
    assert_within(1e-5, (fits[2], mle))


def test_four_components_collapse_onto_the_ties_and_three_do_not(lecture):
    def fit(components, prior, steps):
        start = lecture.spread_out(DURATIONS, components)
        return lecture.fit_mixture(DURATIONS, start, prior, steps)[0]

    _, means, sds = fit(4, lecture.flat, 46)
    assert sds.min() < 1e-6 and means[sds.argmin()] == pytest.approx(4)
    assert fit(3, lecture.flat, 200)[2].min() > 0.1
    assert len(mixture.em_path(DURATIONS, 4, mixture.FLAT)) == 46


@pytest.mark.parametrize("seed", range(5))
def test_em_never_lowers_the_log_posterior(lecture, seed):
    rng = np.random.default_rng(seed)
    x, size = DURATIONS[: rng.integers(5, 120)], rng.integers(2, 6)
    prior = lecture.Prior(*rng.uniform([1, 0, 0.01, 0.1, 0.001], [5, 6, 3, 4, 0.5]))
    start = rng.dirichlet(np.ones(size)), rng.uniform(1, 5, size), rng.uniform(0.2, 2, size)
    fit, heights = lecture.fit_mixture(x, start, prior, 30)
    assert np.diff(heights).min() > -1e-9
    gain = log_posterior(x, prior, *fit) - log_posterior(x, prior, *start)
    assert lecture.fit_mixture(x, fit, prior, 1)[1][0] - heights[0] == pytest.approx(gain)
    transitions = rng.dirichlet(np.ones(size), size)
    assert np.diff(lecture.fit_hmm(x, (transitions, *start[1:]), prior, 15)[1]).min() > -1e-9


def hmmlearn_model(transitions, means, sds, **settings):
    hmm = pytest.importorskip("hmmlearn.hmm", reason="hmmlearn has no build for this Python")
    model = hmm.GaussianHMM(len(means), params="tmc", init_params="", tol=-np.inf, **settings)
    model.startprob_, model.transmat_ = np.full(len(means), 1 / len(means)), transitions
    model.means_, model.covars_ = means[:, None], sds[:, None] ** 2
    return model


WAIT_MODEL = (
    np.array([[0.1, 0.2, 0.7], [0.3, 0.3, 0.4], [0.6, 0.3, 0.1]]),
    np.array([55.0, 75, 85]),
    np.array([6.0, 4, 5]),
)


def test_filter_and_smoother_against_hmmlearn(lecture):
    theirs, x = hmmlearn_model(*WAIT_MODEL), WAITS[:, None]
    beliefs, log_steps = lecture.forward(WAITS, *WAIT_MODEL)
    assert_within(
        1e-9,
        (log_steps.sum(), theirs.score(x)),
        (lecture.backward(beliefs, WAIT_MODEL[0])[0], theirs.predict_proba(x)),
        *[(beliefs[t], theirs.predict_proba(x[: t + 1])[-1]) for t in (0, 1, 50, 298)],
    )


@pytest.mark.parametrize(
    ("x", "settings", "steps", "line"),
    [
        (DURATIONS, {}, 30, "short to short {:.2%}, long to short {:.2%}"),
        (WAITS, {"mu0": 70, "beta": 25}, 60, "short to short {:.0%}, long to short {:.0%}"),
    ],
    ids=["durations", "waits"],
)
def test_baum_welch_against_hmmlearn(lecture, x, settings, steps, line):
    prior = lecture.ours._replace(**settings)
    start = np.full((2, 2), 0.5), *lecture.fit_mixture(x, lecture.spread_out(x, 2), prior)[0][1:]
    theirs = hmmlearn_model(
        *start,
        n_iter=steps,
        transmat_prior=prior.gamma,
        means_prior=prior.mu0,
        means_weight=prior.kappa,
        covars_prior=2 * prior.beta,
        covars_weight=2 * prior.alpha + 4,
    ).fit(x[:, None])
    expected = theirs.transmat_, theirs.means_.ravel(), theirs.covars_.ravel() ** 0.5
    assert_within(1e-8, *zip(lecture.fit_hmm(x, start, prior, steps)[0], expected, strict=True))
    assert line.format(*theirs.transmat_[:, 0]) in printed(LECTURE)


def test_the_sheets_m_step_against_hmmlearn():
    x, gamma = np.array([2.1, 4.4, 2.9, 3.2, 1.8, 4.0]), 2.5
    transitions, means, sds = np.array([[0.2, 0.8], [0.6, 0.4]]), np.array([2.0, 4]), np.ones(2)
    pairs = np.zeros((len(x) - 1, 2, 2))
    for path in map(np.array, product([0, 1], repeat=len(x))):
        joint = transitions[path[:-1], path[1:]].prod() * stats.norm.pdf(x, means[path]).prod()
        pairs[np.arange(len(pairs)), path[:-1], path[1:]] += joint
    ours = catalogue()["hmm_m_step"].reference(x, pairs / pairs[0].sum(), gamma)
    theirs = hmmlearn_model(transitions, means, sds, n_iter=1, transmat_prior=gamma).fit(x[:, None])
    assert_within(1e-10, *zip(ours, [theirs.transmat_, theirs.means_.ravel()], strict=True))


def test_100_000_steps_do_not_underflow(lecture):
    x = np.resize(WAITS, 100_000)
    score, posteriors = hmmlearn_model(*WAIT_MODEL).score_samples(x[:, None])
    beliefs, log_steps = lecture.forward(x, *WAIT_MODEL)
    smoothed, counts = lecture.backward(beliefs, WAIT_MODEL[0])
    assert counts.sum() == pytest.approx(99_999)
    assert_within(1e-8, (log_steps.sum() / score, 1), (smoothed, posteriors))


@pytest.mark.parametrize("size", [50, 7043])
def test_network_against_enumeration(lecture, size):
    rows = lecture.customers[:size]
    names, counts = list(rows), rows.value_counts().to_dict()
    cases = [dict(zip(names, values, strict=True)) for values in product([0, 1], repeat=4)]

    def count(case, family):
        return sum(
            n for row, n in counts.items() if all(row[names.index(v)] == case[v] for v in family)
        )

    parents = [[], [], ["single", "fibre"], ["fibre", "monthly"]]
    joint = [
        prod(
            Fraction(count(case, [*above, name]) + 1, count(case, above) + 2)
            for name, above in zip(names, parents, strict=True)
        )
        for case in cases
    ]

    def total(known):
        return sum(p for case, p in zip(cases, joint, strict=True) if known.items() <= case.items())

    tables, pairs = lecture.map_tables(rows, 2), []
    for target, *answers in product(names, *[[None, 0, 1]] * 4):
        known = {n: a for n, a in zip(names, answers, strict=True) if a is not None}
        if target not in known:
            exact = total(known | {target: 1}) / total(known)
            pairs.append((lecture.chance(tables, target, **known), float(exact)))
    assert_within(1e-14, *pairs)


def test_the_network_explorer_agrees_with_the_lecture(lecture):
    explorer, tables = explore.evidence_in_a_network(), lecture.map_tables(lecture.customers, 2)
    explorer.move(monthly="yes", fibre="no")
    for name in ("single", "churned"):
        assert f"{name} {lecture.chance(tables, name, monthly=1, fibre=0):.1%}" in explorer.readout


def test_a_short_eruption_never_follows_another():
    record = "".join("s" if duration < 3 else "l" for duration in DURATIONS)
    assert ("ss" in record, record.count("sl")) == (False, 104)
    # Under a flat prior the posterior is Beta(1, 105), whose tail is (1 − θ)¹⁰⁵.
    line = f"chance next time {1 / 106:.2%}, 95% sure it is below {1 - 0.05 ** (1 / 105):.1%}"
    assert line in printed(LECTURE)


def test_the_spike_gains_log_ten_for_each_tie_on_axes_that_hold_still():
    explorer = explore.shrinking_spike()
    limits = [ax.get_ylim() for ax in explorer.stage.axes]
    ties = {"4 minutes": 53, "2 minutes": 23, "the shortest eruption": 1, "3.1 minutes": 0}
    for place, count in ties.items():
        explorer.move(place=place)
        assert f"adds {count * np.log(10):.1f} to" in explorer.readout
        assert [ax.get_ylim() for ax in explorer.stage.axes] == limits


def test_a_transition_of_zero_makes_the_filter_absurd():
    explorer = explore.two_short_eruptions()
    for gamma, low, high in [(1, 0, 1), (1.01, 85, 95), (2, 99, 100)]:
        explorer.move(gamma=gamma)
        assert low < float(explorer.readout.split()[-2].removesuffix("%")) < high


def test_the_library_agrees_with_the_lecture(lecture):
    ours, library = lecture.ours, mixture.Prior(*lecture.ours)
    fit, heights = lecture.fit_mixture(DURATIONS, lecture.spread_out(DURATIONS, 2), ours)
    path = mixture.em_path(DURATIONS, 2, library)
    start = np.tile(fit[0], (2, 1)), *fit[1:]
    model = markov.fit_hidden_markov(DURATIONS, 2, library, steps=5)
    assert_within(
        1e-9,
        (path[-1], fit),
        (path[3].logpdf(DURATIONS).sum() + library.log_kernel(*path[3]), heights[3]),
        *zip(model, lecture.fit_hmm(DURATIONS, start, ours, 5)[0], strict=True),
        *zip(model.filter(DURATIONS), lecture.forward(DURATIONS, *model), strict=True),
    )


def test_the_library_filter_survives_a_wild_value():
    x = np.array([60, 5000, 80.0])
    _, log_steps = markov.HiddenMarkov(*WAIT_MODEL).filter(x)
    assert log_steps.sum() == pytest.approx(hmmlearn_model(*WAIT_MODEL).score(x[:, None]))


STUCK = markov.HiddenMarkov(np.eye(2), np.array([0, 100]), np.ones(2))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: replace(mixture.FLAT, gamma=0.5), "gamma must be at least 1, but got 0.5"),
        (lambda: replace(mixture.FLAT, beta=np.nan), "beta must be a number"),
        (lambda: mixture.em_path([1, np.nan], 1, mixture.FLAT), "missing value"),
        (lambda: mixture.em_path([4, 4], 1, mixture.FLAT), "at least 2 different"),
        (lambda: mixture.em_path([1, 2], 0, mixture.FLAT), "components must be from 1 to 2"),
        (lambda: mixture.FLAT.map_shares(np.zeros(2)), "no counts"),
        (lambda: mixture.FLAT.map_components(np.ones(2), np.zeros((2, 1))), "no data"),
        (lambda: STUCK.filter([0, 100]), "position 1 fits only states that cannot be reached"),
        (lambda: markov.fit_hidden_markov([0, 5, 0, 6, 0, 7], 2, mixture.FLAT), "collapsed"),
    ],
)
def test_the_library_says_what_is_wrong(call, message):
    with pytest.raises(ValueError, match=message):
        call()
