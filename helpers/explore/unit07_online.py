"""The explorers of lecture 7."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from scipy import special

from helpers import data
from helpers.explore import Explorer, choice, slider, steps
from helpers.inference import Beta, Gamma
from helpers.inference.inputs import Array
from helpers.plots import (
    DATA,
    LIKELIHOOD,
    MEAN,
    POSTERIOR,
    SERIES,
    TRUTH,
    Style,
    bars,
    legend,
    mark,
    new_panels,
    percent,
)
from helpers.plots.unit07_online import BAND, OWNER_STYLES, coal_axes, draw_path


def rival_priors_stream() -> Explorer:
    """Three priors updated by one stream of customers."""
    length = 500
    luck = np.random.default_rng(3).random(length)  # at a true rate of 10%, the lecture's stream
    theta = np.linspace(0.001, 0.45, 180)

    def setup() -> Sequence[Axes]:
        now, history = new_panels("The same customers bring rival priors together")
        now.set(xlabel="churn rate θ", ylabel="posterior density", xlim=(0, 0.45), ylim=(0, 50))
        history.set(xlabel="customers seen", ylabel="posterior mean", ylim=(0, 0.45))
        percent(now.xaxis)
        percent(history.yaxis)
        legend(now, OWNER_STYLES | {"true rate": TRUTH})
        return now, history

    def draw(axes: Sequence[Axes], seen: int, strength: int, truth: float) -> str:
        now, history = axes
        churners = np.append(0, np.cumsum(luck[:seen] < truth))
        priors = [Beta(2, 38), Beta(0.5, 9.5), Beta.from_mean(0.3, strength=strength)]
        posteriors = [prior.update(successes=churners[-1], trials=seen) for prior in priors]
        customers = np.arange(seen + 1)
        for prior, posterior, style in zip(priors, posteriors, OWNER_STYLES.values(), strict=True):
            now.plot(theta, posterior.pdf(theta), **style)
            means = (prior.alpha + churners) / (prior.strength + customers)
            history.plot(customers, means, **style, marker="o", markevery=[seen])
        # One change of scale, so that the first steps can be seen.
        history.set_xlim(0, 1.02 * (50 if seen <= 50 else length))
        now.plot([truth, truth], now.get_ylim(), **TRUTH)
        history.plot([0, length], [truth, truth], **TRUTH)
        latest = f"; the latest {'left' if luck[seen - 1] < truth else 'stayed'}" if seen else ""
        summaries = ", ".join(
            f"{name} {posterior.mean():.1%} ({posterior.std():.2%})"
            for name, posterior in zip(OWNER_STYLES, posteriors, strict=True)
        )
        return f"{churners[-1]} of {seen} have left{latest}.\nMean (sd): {summaries}."

    return Explorer(
        draw,
        {
            "seen": slider("customers seen", 20, 0, length),
            "strength": steps("investor's strength", 20, [10, 20, 40, 100, 200, 500, 1000]),
            "truth": slider("true rate", 0.1, 0.05, 0.25, 0.01, shown_as=".0%"),
        },
        setup=setup,
        alt="Three posteriors over churn rate, and the history of their means, for one stream.",
        play="seen",
    )


def ruled_out_rates() -> Explorer:
    """A prior that gives rates above a ceiling little probability, or none."""
    ceiling, right = 0.06, 0.16
    sizes = [0, 50, 100, 200, 300, 500, 700, 1000, 1200, 1500, 2000, 2500, 3000]
    customers = np.linspace(0, sizes[-1], 151)
    theta = np.sort(np.append(np.linspace(0, right, 320), [ceiling, ceiling + 1e-9]))

    def flat_prior_masses(trials: Array | int) -> tuple[Array, Array]:
        """The mass below and above the ceiling under a flat prior, when a tenth have left."""
        alpha, beta = 1 + 0.1 * trials, 1 + 0.9 * trials
        return special.betainc(alpha, beta, ceiling), special.betainc(beta, alpha, 1 - ceiling)

    masses = flat_prior_masses(customers)

    def setup() -> Sequence[Axes]:
        now, history = new_panels("A tiny prior probability recovers, and zero never does")
        now.set(xlabel="churn rate θ", ylabel="density ÷ its peak", xlim=(0, right), ylim=(0, 1.04))
        history.set(
            xlabel="customers N",
            ylabel=f"probability of θ > {ceiling:.0%}",
            xlim=(-60, sizes[-1] + 60),
            ylim=(-0.04, 1.04),
        )
        percent(now.xaxis)
        percent(history.yaxis)
        now.axvline(0.1, **LIKELIHOOD)
        legend(now, {"posterior": POSTERIOR, "share who leave": LIKELIHOOD, "this N": MEAN})
        return now, history

    def draw(axes: Sequence[Axes], trials: int, doubt: float) -> str:
        now, history = axes
        # The prior's height below the ceiling, and above it.
        low, high = (1 - doubt) / ceiling, doubt / (1 - ceiling)
        below, above = flat_prior_masses(trials)
        area = low * below + high * above
        likelihood = Beta(1, 1).update(successes=trials // 10, trials=trials).pdf(theta)
        density = np.where(theta <= ceiling, low, high) * likelihood
        now.plot(theta, density / density.max(), **POSTERIOR)
        history.plot(
            customers, high * masses[1] / (low * masses[0] + high * masses[1]), **POSTERIOR
        )
        chance = high * above / area
        history.plot(trials, chance, **MEAN)
        shown = "over 0.999" if chance > 0.999 else f"{chance:.3g}"
        return (
            f"{trials // 10} of {trials:,} have left. The probability that churn exceeds "
            f"{ceiling:.0%} has gone from {doubt:g} to {shown}."
        )

    return Explorer(
        draw,
        {
            "trials": steps("customers N", 500, sizes),
            "doubt": steps("prior P(θ > 6%)", 0, [0, 1e-12, 1e-9, 1e-6, 1e-3, 0.1]),
        },
        setup=setup,
        alt="A posterior over churn rate, and its probability above 6% as customers accumulate.",
    )


def coal_forgetting() -> Explorer:
    """The rate of coal disasters under each forgetting factor, and the weights behind it."""
    coal = data.load("coal_disasters")[1:-1]  # the first and last years are partial
    years, counts = coal["year"].to_numpy(), coal["disasters"].to_numpy()
    weight_style: Style = {"facecolor": SERIES[1]["color"], "alpha": 0.45}

    def setup() -> Axes:
        ax = coal_axes("A shorter memory is quicker to follow, and less sure", years, counts)
        key = {"disasters": DATA, "posterior mean": POSTERIOR, "95% interval": BAND}
        legend(ax, key | {"weight": weight_style, "this year": MEAN})
        return ax

    def draw(ax: Axes, forgetting: float, year: int) -> str:
        path = Gamma(2, rate=1).path(counts, forgetting=forgetting)
        past = years[years <= year]
        weights = forgetting ** (year - past)
        belief = path[len(past) - 1]
        bars(ax, past, weights, **weight_style)
        draw_path(ax, years, path)
        ax.plot(year, belief.mean(), **MEAN)
        low, high = belief.interval(0.95)
        return (
            f"At the end of {year} the years so far have a total weight of {weights.sum():.1f}.\n"
            f"The rate is put at {belief.mean():.2f} a year, with 95% between {low:.2f} and "
            f"{high:.2f}."
        )

    return Explorer(
        draw,
        {
            "forgetting": slider("forgetting factor λ", 0.95, 0.3, 1, 0.01, shown_as=".2f"),
            "year": slider("year", 1920, int(years[0]), int(years[-1])),
        },
        setup=setup,
        alt="Yearly coal disasters, with the estimated rate and the weight of each past year.",
    )


_OFFERS = {"A": SERIES[1], "B": SERIES[2], "C": POSTERIOR}
_MARKERS = {
    name: {"color": style["color"], "marker": shape, "markersize": 9, "linestyle": "none"}
    for (name, style), shape in zip(_OFFERS.items(), "osv", strict=True)
}
_STAY_RATES = np.array([0.4, 0.5, 0.6])


def _campaign(sampling: bool, world: int, length: int) -> tuple[Array, Array]:
    """Before each customer: the offers' Beta parameters, and the scores that choose among them."""
    rng = np.random.default_rng(world)
    # Drawn first, so that both rules meet the same customers.
    stays = rng.random((length + 1, 1)) < _STAY_RATES
    parameters = np.ones((length + 2, 2, len(_OFFERS)))
    scores = 1e-9 * rng.random(stays.shape)  # breaks ties
    for customer, stay in enumerate(stays):
        alpha, beta = parameters[customer]
        scores[customer] += rng.beta(alpha, beta) if sampling else alpha / (alpha + beta)
        offer = scores[customer].argmax()
        parameters[customer + 1] = alpha, beta
        parameters[customer + 1, 0 if stay[offer] else 1, offer] += 1
    return parameters, scores


def thompson_offers() -> Explorer:
    """Three retention offers, chosen one customer at a time."""
    length = 400
    theta = np.linspace(0, 1, 200)
    campaigns = {key: _campaign(*key, length) for key in product((True, False), range(1, 11))}

    def setup() -> Sequence[Axes]:
        beliefs, tally = new_panels(
            "An offer is learnt about only while it is being made", width_ratios=[5, 2]
        )
        beliefs.set(
            xlabel="chance that the customer stays",
            ylabel="posterior density",
            xlim=(0, 1),
            ylim=(0, 18),
            yticks=range(0, 16, 5),
        )
        tally.set(
            xlabel="offer (true rate)", ylabel="times made", xlim=(-0.6, 2.6), ylim=(0, length)
        )
        names = [f"{name}\n({rate:.0%})" for name, rate in zip(_OFFERS, _STAY_RATES, strict=True)]
        tally.set_xticks(range(len(names)), names)
        percent(beliefs.xaxis)
        key = {f"offer {name}": style for name, style in _OFFERS.items()}
        legend(beliefs, key | {f"score {name}": style for name, style in _MARKERS.items()})
        return beliefs, tally

    def draw(axes: Sequence[Axes], seen: int, sampling: bool, world: int) -> str:
        beliefs, tally = axes
        parameters, scores = campaigns[sampling, world]
        alpha, beta = parameters[seen]
        made = alpha + beta - 2
        records, values = [], []
        for j, (name, style) in enumerate(_OFFERS.items()):
            beliefs.plot(theta, Beta(alpha[j], beta[j]).pdf(theta), **style)
            mark(beliefs, scores[seen, j], _MARKERS[name])
            records.append(f"{name} {alpha[j] - 1:.0f} of {made[j]:.0f}")
            values.append(f"{name} {scores[seen, j]:.0%}")
        bars(tally, range(len(made)), made, facecolors=[each["color"] for each in _OFFERS.values()])
        chosen = list(_OFFERS)[scores[seen].argmax()]
        return (
            f"Kept so far: {', '.join(records)}.\n{'Draws' if sampling else 'Means'}: "
            f"{', '.join(values)}, so the next customer gets {chosen}."
        )

    return Explorer(
        draw,
        {
            "seen": slider("customers seen", 30, 0, length),
            "sampling": choice("rule", {"Thompson sampling": True, "greedy": False}),
            "world": slider("simulated world", 1, 1, 10),
        },
        setup=setup,
        alt="The posteriors of three offers with a draw from each, and how often each was made.",
        play="seen",
    )


EXPLORERS = [rival_priors_stream, ruled_out_rates, coal_forgetting, thompson_offers]
