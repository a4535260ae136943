"""The explorers of lecture 11."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from matplotlib.axes import Axes

from helpers import data
from helpers.explore import Explorer, choice, slider, steps
from helpers.inference.inputs import Array
from helpers.inference.markov import HiddenMarkov, fit_hidden_markov
from helpers.inference.mixture import FLAT, Mixture, Prior, em_path
from helpers.plots import (
    DATA,
    LIKELIHOOD,
    MAP,
    POSTERIOR,
    PREDICTIVE,
    SERIES,
    TRUTH,
    Style,
    bars,
    legend,
    new_axes,
    new_panels,
    percent,
)
from helpers.plots.unit11_latent_structure import (
    COMPONENT,
    CURRENT,
    DURATION,
    HISTOGRAM,
    WHOLE,
    draw_churn_network,
    draw_mixture,
    duration_histogram,
)

_DURATION_PRIOR = Prior(gamma=2, mu0=3.5, kappa=0.01, alpha=1, beta=0.1)
_WAIT_PRIOR = Prior(gamma=2, mu0=70, kappa=0.01, alpha=1, beta=25)
_EM_STEPS = 60
_NO_MEMORY: Style = SERIES[3] | {"linewidth": 2}


@cache
def _geyser(column: str) -> Array:
    return data.load("old_faithful")[column].to_numpy(dtype=float)


@cache
def _climb(components: int, prior: Prior) -> tuple[list[Mixture], Array]:
    """EM's path on the durations, and the log posterior along it."""
    durations = _geyser("duration_min")
    path = em_path(durations, components, prior, _EM_STEPS)
    return path, np.array([fit.logpdf(durations).sum() + prior.log_kernel(*fit) for fit in path])


def em_step_by_step() -> Explorer:
    """EM on the durations, with and without a prior."""
    priors = {"ours (β = 0.1)": _DURATION_PRIOR, "flat (the MLE)": FLAT}
    climbs = {(k, name): _climb(k, priors[name]) for k in range(2, 6) for name in priors}

    def setup() -> Sequence[Axes]:
        fit, climb = new_panels("EM only ever climbs", width_ratios=[3, 2])
        duration_histogram(fit, _geyser("duration_min"))
        climb.set(xlabel="EM step", ylabel="gain in log posterior", xlim=(-2, 62), ylim=(-12, 450))
        curves = {"components": COMPONENT, "mixture": WHOLE, "log posterior": POSTERIOR}
        legend(fit, {"eruptions": HISTOGRAM} | curves)
        return fit, climb

    def draw(axes: Sequence[Axes], step: int, components: int, prior: str) -> str:
        path, heights = climbs[components, prior]
        shown = min(step, len(path) - 1)
        draw_mixture(axes[0], path[shown])
        axes[1].plot(heights[: shown + 1] - heights[0], **POSTERIOR)
        axes[1].plot(shown, heights[shown] - heights[0], **CURRENT)
        sds = ", ".join(f"{sd:.3f}" for sd in path[shown].sds[path[shown].means.argsort()])
        ending = " At the next step a component collapses, so EM stops." if step > shown else ""
        return f"Step {shown}: log posterior {heights[shown]:.1f}; sds {sds}.{ending}"

    return Explorer(
        draw,
        {
            "step": slider("EM step", 2, 0, _EM_STEPS),
            "components": slider("components K", 2, 2, 5),
            "prior": choice("prior", list(priors)),
        },
        setup=setup,
        alt="A mixture over the histogram of durations, and its log posterior after each EM step.",
        presets={
            "Two, with our prior": {"step": 0, "components": 2, "prior": "ours (β = 0.1)"},
            "Four, with no prior": {"step": 0, "components": 4, "prior": "flat (the MLE)"},
        },
        play="step",
    )


def shrinking_spike() -> Explorer:
    """The likelihood and the posterior as one extra component narrows."""
    durations, sds = _geyser("duration_min"), np.geomspace(1e-6, 1, 121)
    base = _climb(2, _DURATION_PRIOR)[0][-1]
    places = {"4 minutes": 4, "2 minutes": 2, "the shortest eruption": durations.min()}
    places["3.1 minutes"] = 3.1

    def log_likelihoods(place: float) -> Array:
        weight = max(np.mean(durations == place), 1 / len(durations))
        spikes = Mixture(np.full(len(sds), weight), np.full(len(sds), place), sds)
        rest = np.log1p(-weight) + base.logpdf(durations)
        return np.logaddexp(rest[:, None], spikes.log_joint(durations)).sum(axis=0)

    curves = {name: log_likelihoods(place) for name, place in places.items()}

    def setup() -> Sequence[Axes]:
        # Ties gain some fifty times as much as one point, so no single scale shows both.
        title = "A spike on the data raises the likelihood without limit"
        whole, close = new_panels(title, width_ratios=[3, 2])
        whole.set(title="Whole range", ylabel="gain over an sd of 1", ylim=(-150, 600))
        close.set(title="Close-up", ylim=(-12, 48))
        for ax in (whole, close):
            ax.set(xlabel="the spike's sd (minutes)", xscale="log", xlim=(1e-6, 1))
            ax.set_xticks([1e-6, 1e-4, 1e-2, 1])
            ax.minorticks_off()
        legend(whole, {"log-likelihood": LIKELIHOOD, "log posterior": POSTERIOR, "MAP": MAP})
        return whole, close

    def draw(panels: Sequence[Axes], place: str, beta: float) -> str:
        ties, likelihood = np.sum(durations == places[place]), curves[place]
        prior = replace(_DURATION_PRIOR, mu0=0, beta=beta)
        posterior = likelihood + [prior.log_kernel(np.ones(1), np.zeros(1), sd) for sd in sds]
        for ax in panels:
            ax.plot(sds, likelihood - likelihood[-1], **LIKELIHOOD)
            ax.plot(sds, np.maximum(posterior - posterior[-1], -1000), **POSTERIOR)
            ax.plot(sds[posterior.argmax()], posterior.max() - posterior[-1], **MAP)
        return (
            f"Eruptions exactly there: {ties}. In the end, each tenfold narrowing adds "
            f"{likelihood[0] - likelihood[20]:z.1f} to the log-likelihood. The posterior peaks "
            f"near an sd of {sds[posterior.argmax()]:.1g}."
        )

    return Explorer(
        draw,
        {
            "place": choice("centred on", list(places)),
            "beta": steps("prior β", 0.001, [0.000001, 0.00001, 0.0001, 0.001, 0.01, 0.1]),
        },
        setup=setup,
        alt="The log-likelihood and the log posterior against the sd of one extra component, in "
        "full and in close-up.",
    )


def two_short_eruptions() -> Explorer:
    """What the previous eruption does to the filter's verdict on this one."""
    fit, grid = _climb(2, _DURATION_PRIOR)[0][-1], np.linspace(1.5, 3.5, 160)
    labels = (_geyser("duration_min") >= 3).astype(int)
    counts = np.bincount(2 * labels[:-1] + labels[1:]).reshape(2, 2).astype(float)

    def setup() -> Axes:
        ax = new_axes(
            "The previous eruption sets the prior for this one",
            xlabel=f"this eruption's {DURATION}",
            ylabel="chance of the short kind",
            xlim=(1.47, 3.53),
            ylim=(-0.04, 1.04),
        )
        percent(ax.yaxis)
        ax.plot(grid, fit.responsibilities(grid)[:, 0], **_NO_MEMORY)
        legend(
            ax, {"mixture (no memory)": _NO_MEMORY, "filter": POSTERIOR, "this eruption": CURRENT}
        )
        return ax

    def draw(ax: Axes, previous: float, current: float, gamma: float) -> str:
        transitions = replace(_DURATION_PRIOR, gamma=gamma).map_shares(counts)
        beliefs, _ = HiddenMarkov(transitions, fit.means, fit.sds).filter([previous])
        predicted = fit._replace(weights=beliefs[0] @ transitions)
        verdict = predicted.responsibilities(current)[0, 0]
        ax.plot(grid, predicted.responsibilities(grid)[:, 0], **POSTERIOR)
        ax.plot(current, verdict, **CURRENT)
        return (
            f"Chance of the short kind: {beliefs[0, 0]:.1%} for the previous eruption; for this "
            f"one, {predicted.weights[0]:.2%} before it is timed and {verdict:.1%} after."
        )

    return Explorer(
        draw,
        {
            "previous": slider("previous duration", 1.8, 1.5, 4.5, 0.1, shown_as=".1f"),
            "current": slider("this duration", 2.2, 1.5, 3.5, 0.1, shown_as=".1f"),
            "gamma": steps("prior γ (1 is flat)", 2, [1, 1.001, 1.01, 1.1, 2, 10, 100, 1000]),
        },
        setup=setup,
        alt="The chance that an eruption is of the short kind against its duration, for the "
        "mixture and for the filter.",
    )


def evidence_in_a_network() -> Explorer:
    """The churn network's beliefs, given any of its four variables."""
    telco = data.load("telco_churn_fictional")
    columns = {
        "single": telco["partner"] == 0,
        "fibre": telco["internet_service"] == "Fiber optic",
        "monthly": telco["contract"] == "Month-to-month",
        "churned": telco["churned"] == 1,
    }
    counts = np.zeros((2, 2, 2, 2))
    np.add.at(counts, tuple(np.array(list(columns.values()), dtype=int)), 1)
    families = ["s", "f", "sfm", "fmc"]
    tables = [_DURATION_PRIOR.map_shares(np.einsum(f"sfmc->{each}", counts)) for each in families]
    joint = np.einsum(f"{','.join(families)}->sfmc", *tables)
    cases = np.indices(joint.shape).reshape(4, -1)
    inferred: Style = {"facecolor": POSTERIOR["color"], "alpha": 0.55}
    given: Style = {"facecolor": "white", "edgecolor": DATA["color"], "hatch": "//"}

    def setup() -> Sequence[Axes]:
        graph, chart = new_panels("Evidence flows both ways along an arrow", width_ratios=[1, 2])
        draw_churn_network(graph)
        chart.set(ylabel="chance of yes", xlim=(-0.6, 3.6), ylim=(0, 1.02))
        chart.set_xticks(range(4), list(columns))
        percent(chart.yaxis)
        chart.hlines(cases @ joint.ravel(), np.arange(4) - 0.47, np.arange(4) + 0.47, **TRUTH)
        roles = {"network": inferred, "known": given, "knowing nothing": TRUTH}
        legend(chart, roles | {"share in the data": CURRENT})
        return graph, chart

    def draw(axes: Sequence[Axes], **answers: str) -> str:
        said = np.array([answers[name] for name in columns])
        known = said != "unknown"
        fits = (cases[known] == (said[known] == "yes")[:, None]).all(axis=0)
        model, seen = joint.ravel() * fits, counts.ravel() * fits
        chances, shares = cases @ model / model.sum(), cases @ seen / seen.sum()
        for which, look in [(~known, inferred), (known, given)]:
            bars(axes[1], np.flatnonzero(which), np.maximum(chances[which], 0.02), 0.7, **look)
        axes[1].plot(np.flatnonzero(~known), shares[~known], **CURRENT)
        beliefs = [f"{n} {p:.1%}" for n, p, k in zip(columns, chances, known, strict=True) if not k]
        return (
            f"Network: {', '.join(beliefs) or 'nothing is left to infer'}. "
            f"{seen.sum():,.0f} of the fictional customers match."
        )

    return Explorer(
        draw,
        {name: choice(name, ["unknown", "yes", "no"]) for name in columns},
        setup=setup,
        alt="The churn network, and a bar for the chance of each variable given those known.",
    )


@cache
def _wait_models() -> tuple[Mixture, HiddenMarkov]:
    waits = _geyser("waiting_min")
    return em_path(waits, 2, _WAIT_PRIOR)[-1], fit_hidden_markov(waits, 2, _WAIT_PRIOR)


def forecasting_the_wait() -> Explorer:
    """The fitted hidden Markov model's prediction of each wait, from those before it."""
    waits, grid, window = _geyser("waiting_min"), np.linspace(35, 112, 120), 10
    mixture, model = _wait_models()
    beliefs, scores = model.filter(waits)
    gains = scores - mixture.logpdf(waits)
    joined: Style = DATA | {"linestyle": "solid", "linewidth": 1}
    arrived: Style = CURRENT | {"marker": "*", "markersize": 14}

    def setup() -> Sequence[Axes]:
        past, forecast = new_panels("The forecast changes with every wait", sharey=True)
        past.set(xlabel="waits ago", ylabel="wait (minutes)", xlim=(window - 0.5, -0.5))
        forecast.set(xlabel="density of the next wait", xlim=(0, 0.07), ylim=(35, 112))
        forecast.set_xticks([0, 0.02, 0.04, 0.06])
        forecast.plot(np.exp(mixture.logpdf(grid)), grid, **_NO_MEMORY)
        roles = {"mixture (no memory)": _NO_MEMORY, "hidden Markov model": PREDICTIVE}
        legend(past, roles | {"what came next": arrived})
        return past, forecast

    def draw(axes: Sequence[Axes], seen: int) -> str:
        recent = waits[:seen][::-1][:window]
        predicted = Mixture(beliefs[seen - 1] @ model.transitions, model.means, model.sds)
        axes[0].plot(recent, **joined)
        axes[0].plot(0, recent[0], **CURRENT)
        axes[1].plot(np.exp(predicted.logpdf(grid)), grid, **PREDICTIVE)
        axes[1].plot(np.exp(scores[seen]), waits[seen], **arrived)
        return (
            f"After a wait of {recent[0]:.0f} minutes, the next is of the short kind with chance "
            f"{predicted.weights[0]:.0%}. It was {waits[seen]:.0f} minutes. Total lead over the "
            f"mixture in log score: {gains[1 : seen + 1].sum():z.1f}."
        )

    return Explorer(
        draw,
        {"seen": slider("waits seen", 30, 1, len(waits) - 1)},
        setup=setup,
        alt="The latest waits, and two predictive densities for the next one.",
        play="seen",
    )


EXPLORERS = [
    em_step_by_step,
    shrinking_spike,
    two_short_eruptions,
    evidence_in_a_network,
    forecasting_the_wait,
]
