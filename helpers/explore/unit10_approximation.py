"""The explorers of lecture 10."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from scipy import special

from helpers import data
from helpers.explore import Explorer, choice, slider, steps
from helpers.inference import Beta
from helpers.inference.inputs import Array
from helpers.inference.logistic import logistic_map, logistic_nll
from helpers.inference.sampling import autocorrelations, effective_size, metropolis, r_hat
from helpers.plots import (
    DATA,
    MAP,
    POSTERIOR,
    PREDICTIVE,
    SERIES,
    Style,
    bars,
    headroom,
    label,
    legend,
    new_axes,
    new_panels,
    percent,
)
from helpers.plots.unit10_approximation import HISTOGRAM, LAPLACE, TRACE, histogram

_VETERAN = Beta(7, 83)
_SHADED: Style = {"facecolor": "#EEEEEE"}


def _log_veteran(theta: float) -> float:
    return 6 * math.log(theta) + 82 * math.log(1 - theta) if 0 < theta < 1 else -math.inf


def laplace_against_exact() -> Explorer:
    """The Laplace approximation to the veteran's posterior, on either of two scales."""

    def setup() -> Axes:
        ax = new_axes(
            "Laplace works only as far as the posterior is bell-shaped",
            xlabel="churn rate θ",
            ylabel="density over θ",
            xlim=(-0.04, 0.25),
        )
        percent(ax.xaxis)
        ax.axvspan(-0.04, 0, **_SHADED)
        legend(ax, {"exact": POSTERIOR, "Laplace": LAPLACE, "impossible rates": _SHADED})
        return ax

    def draw(ax: Axes, trials: int, share: float, on_log_odds: bool) -> str:
        successes = round(share * trials)
        exact = Beta(2, 38).update(successes=successes, trials=trials)
        a, b = exact.alpha, exact.beta
        # Rates crowd towards zero, where the narrowest posteriors are.
        rates = np.linspace(0.01, 0.5, 300) ** 2
        if on_log_odds:
            mode, sd = math.log(a / b), math.sqrt(1 / a + 1 / b)
            theta, x, stretch = rates, special.logit(rates), rates * (1 - rates)
            limit, below_zero = special.logit(0.1), 0.0
        else:
            mode = exact.mode()
            sd = math.sqrt(mode * (1 - mode) / (a + b - 2))
            theta = x = np.append(-rates[120::-2], rates)
            stretch, limit, below_zero = np.ones_like(x), 0.1, special.ndtr(-mode / sd)
        bell = np.exp(-(((x - mode) / sd) ** 2) / 2) / (sd * math.sqrt(2 * math.pi) * stretch)
        density = exact.pdf(rates)
        ax.set_ylim(0, headroom(max(bell.max(), density.max()), least=20))
        ax.plot(rates, density, **POSTERIOR)
        ax.plot(theta, bell, **LAPLACE)
        return (
            f"{successes} of {trials} left: {exact}. P(θ > 10%) is {1 - exact.cdf(0.1):.3f}, and "
            f"Laplace says {special.ndtr((mode - limit) / sd):.3f}. It gives {below_zero:.1%} to "
            "negative rates."
        )

    return Explorer(
        draw,
        {
            "trials": steps("customers N", 50, [0, 50, 100, 200, 500, 1000, 2000]),
            "share": slider("share who leave k/N", 0.1, 0, 0.16, 0.02, shown_as=".0%"),
            "on_log_odds": choice("fit the Normal to", {"the rate": False, "the log-odds": True}),
        },
        setup=setup,
        alt="The exact posterior of the churn rate, and its Laplace approximation.",
    )


def metropolis_step_by_step() -> Explorer:
    """Each proposal of a chain on the veteran's posterior, and the histogram so far."""
    start, length = 0.12, 400
    rng = np.random.default_rng(3)
    jumps = rng.normal(0, 0.04, length)
    chain = metropolis(_log_veteran, start, jumps, rng)
    before = np.append(start, chain)
    theta = np.linspace(0, 0.26, 200)
    density = _VETERAN.pdf(theta)
    accepted: Style = {**DATA, "color": SERIES[2]["color"], "markersize": 11}
    rejected: Style = {**DATA, "color": SERIES[1]["color"], "marker": "X", "markersize": 12}
    present: Style = {**DATA, "color": SERIES[0]["color"], "marker": "s", "markersize": 9}

    def setup() -> Axes:
        ax = new_axes(
            "Uphill always, downhill sometimes: the visits build the posterior",
            xlabel="churn rate θ",
            ylabel="density",
            xlim=(-0.08, 0.26),
            ylim=(-1, 18),
        )
        percent(ax.xaxis)
        moves = {"from": present, "accepted": accepted, "rejected": rejected}
        legend(ax, {"exact": POSTERIOR, "draws so far": HISTOGRAM} | moves)
        return ax

    def draw(ax: Axes, count: int) -> str:
        here = before[count - 1]
        ends = [here, here + jumps[count - 1]]
        heights = [_VETERAN.pdf(end) for end in ends]
        moved = chain[count - 1] != here
        # Early bars are drawn at the scale of 50 draws, or one draw would fill the frame.
        padded = np.append(chain[:count], np.full(max(50 - count, 0), np.inf))
        histogram(ax, padded, np.linspace(0, 0.26, 14))
        ax.plot(theta, density, **POSTERIOR)
        ax.plot(ends, heights, **TRACE)
        ax.plot(ends[0], heights[0], **present)
        ax.plot(ends[1], heights[1], **(accepted if moved else rejected))
        return (
            f"Step {count}: from {here:.1%}, propose {ends[1]:.1%}. The ratio of heights is "
            f"{heights[1] / heights[0]:.2f}. {'Accepted' if moved else 'Rejected'}: record "
            f"{chain[count - 1]:.1%}{'' if moved else ' again'}."
        )

    return Explorer(
        draw,
        {"count": slider("step", 1, 1, length)},
        setup=setup,
        alt="A proposed move along the posterior curve, over a histogram of the draws so far.",
        play="count",
    )


def step_size_and_mixing() -> Explorer:
    """The trace and the autocorrelation of a chain, for each size of step."""
    start, length, shown, lags = 0.07, 5000, 400, 50
    runs = {}
    for step in [0.001, 0.003, 0.01, 0.03, 0.06, 0.1, 0.3, 1]:
        rng = np.random.default_rng(1)
        chain = metropolis(_log_veteran, start, rng.normal(0, step, length), rng)
        accepted = np.mean(np.diff(chain, prepend=start) != 0)
        readout = (
            f"Of {length:,} proposals, {accepted:.0%} were accepted. The draws "
            f"are worth about {float(f'{effective_size(chain):.2g}'):,.0f} independent ones."
        )
        runs[step] = chain[:shown], autocorrelations(chain)[: lags + 1], readout

    def setup() -> Sequence[Axes]:
        trace, memory = new_panels(
            "Steps that are too short or too long both make a chain slow", width_ratios=[5, 3]
        )
        trace.set(xlabel=f"step (the first {shown})", ylabel="churn rate θ")
        trace.set(xlim=(0, shown), ylim=(0, 0.23), yticks=np.linspace(0, 0.2, 5))
        percent(trace.yaxis)
        band: Style = {"facecolor": POSTERIOR["color"], "alpha": 0.15}
        trace.axhspan(*_VETERAN.ppf([0.025, 0.975]), **band)
        memory.set(xlabel="lag ℓ", ylabel="autocorrelation", xlim=(-1, lags), ylim=(-0.1, 1.03))
        memory.axhline(0, **TRACE)
        legend(trace, {"the chain": TRACE, "exact 95% interval": band})
        return trace, memory

    def draw(axes: Sequence[Axes], step: float) -> str:
        chain, rho, readout = runs[step]
        axes[0].plot(chain, **TRACE)
        bars(axes[1], np.arange(len(rho)), rho, facecolor=DATA["color"])
        return readout

    return Explorer(
        draw,
        {"step": steps("step size δ", 0.003, list(runs))},
        setup=setup,
        alt="A trace plot of the chain, beside its autocorrelation at each lag.",
    )


def chains_between_two_peaks() -> Explorer:
    """Four chains on the posterior from two of Newcomb's measurements under t-shaped noise."""
    first, sixth = data.load("newcomb_light")["deviation_ns"][[0, 5]].tolist()
    length, warm_up = 1100, 100
    starts = {"far apart": (-60, -30, 15, 45), "close together": (24, 26, 30, 32)}
    sizes = [3, 10, 30, 60]

    def log_density(mu: float) -> float:
        # A Normal(0, 50) prior, and noise with 4 degrees of freedom and scale 3.
        misfit = (36 + (first - mu) ** 2) * (36 + (sixth - mu) ** 2)
        return -((mu / 50) ** 2) / 2 - 2.5 * math.log(misfit)

    def run(positions: Sequence[float], step: float) -> Array:
        rng = np.random.default_rng(4)
        return np.array(
            [metropolis(log_density, at, rng.normal(0, step, length), rng) for at in positions]
        )

    runs = {(name, step): run(starts[name], step) for name in starts for step in sizes}
    mu = np.arange(-199.75, 200, 0.5)
    mass = special.softmax([log_density(each) for each in mu])
    styles: list[Style] = [style | {"linewidth": 1.1} for style in SERIES]

    def setup() -> Axes:
        ax, side = new_panels(
            "R-hat can warn only of places that some chain has visited",
            width_ratios=[5, 1],
            sharey=True,
        )
        ax.set(xlabel="step (every fifth is drawn)", ylabel="μ (ns)")
        ax.set(xlim=(0, length), ylim=(-85, 70))
        ax.axvspan(0, warm_up, **_SHADED)
        side.plot(mass, mu, **POSTERIOR)
        side.set(xticks=[], xlabel="posterior", xlim=(0, 1.1 * mass.max()))
        chains = {f"chain {number}": style for number, style in enumerate(styles, 1)}
        legend(ax, chains | {"warm-up": _SHADED})
        return ax

    def draw(ax: Axes, start: str, step: int) -> str:
        chains = runs[start, step]
        for chain, style in zip(chains, styles, strict=True):
            ax.plot(np.arange(0, length, 5), chain[::5], **style)
        kept = chains[:, warm_up:]
        return (
            f"R-hat is {r_hat(kept):.2f}. P(μ > 0) is {np.mean(kept > 0):.2f} by the chains, and "
            f"{mass[mu > 0].sum():.2f} by a fine grid."
        )

    return Explorer(
        draw,
        {"start": choice("the chains start", list(starts)), "step": steps("step size δ", 3, sizes)},
        setup=setup,
        alt="Trace plots of four chains, beside a posterior that has two separate peaks.",
    )


def _risk_curves(x: Array, launches: Array, distressed: Array, slope_sd: float) -> Array:
    """One ring's risk at each x, by a grid: the plug-in, the mean, and a 95% interval's ends."""
    X, prior_sd = np.column_stack([np.ones(len(launches)), launches]), np.array([5, slope_sd])
    mode, hessian = logistic_map(X, distressed, 6, prior_sd=prior_sd)
    reach = np.linspace(-5.5, 5.5, 56)
    square = np.stack(np.meshgrid(reach, reach), axis=-1).reshape(-1, 2)
    w = mode + square @ np.linalg.cholesky(np.linalg.inv(hessian)).T
    log_prior = -np.sum((w / prior_sd) ** 2, axis=1) / 2
    mass = special.softmax(log_prior - logistic_nll(w @ X.T, distressed, 6))
    rows = np.column_stack([np.ones(len(x)), x])
    risks = special.expit(rows @ w.T)
    ends = np.quantile(risks, [0.025, 0.975], axis=1, weights=mass, method="inverted_cdf")
    return np.vstack([special.expit(rows @ mode), risks @ mass, ends])


def beyond_the_coldest_launch() -> Explorer:
    """The forecast for Challenger, under assumptions that its data can and cannot test."""
    launches = data.load("challenger_orings")
    seen, distressed = launches["temperature_f"].to_numpy(), launches["distressed"].to_numpy()
    coldest, degrees = seen.min(), np.arange(31, 84, 2)
    curves = {
        sd: _risk_curves((degrees - 70) / 10, (seen - 70) / 10, distressed, sd)
        for sd in [0.25, 0.5, 1, 2, 10]
    }
    plug_in: Style = SERIES[0] | {"color": MAP["color"], "linewidth": 1.5}
    band: Style = {"facecolor": POSTERIOR["color"], "alpha": 0.15}

    def setup() -> Axes:
        ax = new_axes(
            "Below the coldest launch, the forecast rests on our assumptions",
            xlabel="temperature (°F)",
            ylabel="chance of distress for one ring",
            xlim=(31, 83),
            ylim=(-0.03, 1.02),
            xticks=[31, 40, 50, 60, 70, 80],
        )
        percent(ax.yaxis)
        ax.axvline(coldest, **TRACE)
        label(ax, coldest, 0.96, "coldest launch", offset=(5, 0))
        ax.plot(seen, distressed / 6, **DATA)
        key = {"launches": DATA, "plug-in": plug_in, "averaged": PREDICTIVE, "95% interval": band}
        legend(ax, key)
        return ax

    def draw(ax: Axes, slope_sd: float, kept: float) -> str:
        # Keeping part of the slope is the same as feeling only part of the extra cold.
        felt = np.where(degrees < coldest, coldest + kept * (degrees - coldest), degrees)
        best, mean, low, high = (np.interp(felt, degrees, curve) for curve in curves[slope_sd])
        ax.fill_between(degrees, low, high, **band)
        ax.plot(degrees, best, **plug_in)
        ax.plot(degrees, mean, **PREDICTIVE)
        return (
            f"At 31 °F: plug-in {best[0]:.0%}, averaged {mean[0]:.0%}, 95% interval {low[0]:.0%} "
            f"to {high[0]:.0%}. At 70 °F: averaged {np.interp(70, degrees, mean):.0%}."
        )

    return Explorer(
        draw,
        {
            "kept": slider("slope kept in cold", 1.0, 0, 1, 0.1, shown_as=".0%"),
            "slope_sd": steps("slope's prior sd τ₁", 2, list(curves)),
        },
        setup=setup,
        alt="The risk of distress against temperature, in a band that is widest in the cold.",
    )


EXPLORERS = [
    laplace_against_exact,
    metropolis_step_by_step,
    step_size_and_mixing,
    chains_between_two_peaks,
    beyond_the_coldest_launch,
]
