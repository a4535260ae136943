"""The explorers of lecture 5, one for each conjugate family."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import NullLocator
from scipy import special

from helpers import data
from helpers.explore import Explorer, slider, steps
from helpers.inference import Beta, Dirichlet, Gamma, Normal, NormalInverseGamma
from helpers.inference.inputs import Array
from helpers.plots import (
    DATA,
    LIKELIHOOD,
    POSTERIOR,
    PRIOR,
    SERIES,
    Style,
    headroom,
    legend,
    new_axes,
    new_panels,
    percent,
)
from helpers.plots.unit05_conjugacy import DRAWS, draw_simplex, on_simplex


def _quantiles(columns: int) -> Array:
    """Evenly spaced levels, shuffled once. Draws made from them glide with a slider."""
    levels = np.tile(np.arange(0.001, 1, 0.002), (columns, 1))
    return np.random.default_rng(5).permuted(levels, axis=1).T


def _plain_ticks(axis: Axis, ticks: Sequence[float]) -> None:
    """Label a logarithmic axis with ordinary numbers."""
    axis.set_ticks(ticks, [f"{tick:g}" for tick in ticks])
    axis.set_minor_locator(NullLocator())


def exponents_add() -> Explorer:
    """Multiplying Beta kernels, as adding steps in the plane of their exponents."""
    theta = np.linspace(0, 1, 150)

    def setup() -> Sequence[Axes]:
        plane, curves = panels = new_panels(
            "Multiplying the curves adds their exponents", width_ratios=[2, 3]
        )
        plane.set(xlabel="exponent of θ", ylabel="exponent of 1 − θ", xlim=(-1, 25), ylim=(-1, 25))
        plane.set(xticks=range(0, 25, 6), yticks=range(0, 25, 6))
        plane.grid(color="#EEEEEE")
        curves.set(xlabel="chance of heads θ", ylabel="kernel ÷ its peak")
        curves.set(xlim=(0, 1), ylim=(0, 1.05))
        percent(curves.xaxis)
        legend(plane, {"prior": PRIOR, "likelihood": LIKELIHOOD, "posterior": POSTERIOR})
        return panels

    def draw(panels: Sequence[Axes], alpha: int, beta: int, heads: int, tails: int) -> str:
        plane, curves = panels
        origin, before = np.zeros(2), np.array([alpha - 1, beta - 1])
        after = before + np.array([heads, tails])
        for start, end, style in [
            (origin, after, POSTERIOR),
            (origin, before, PRIOR),
            (before, after, LIKELIHOOD),
        ]:
            plane.plot(*np.transpose([start, end]), marker="o", markevery=[1], **style)
            of_heads, of_tails = end - start
            kernel = theta**of_heads * (1 - theta) ** of_tails
            curves.plot(theta, kernel / kernel.max(), **style)
        posterior = Beta(alpha, beta).update(successes=heads, trials=heads + tails)
        shape = f"peak at {posterior.mode():.0%}" if after.any() else "flat"
        return (
            f"Exponents ({alpha - 1}, {beta - 1}) + ({heads}, {tails}) = ({after[0]}, {after[1]}). "
            f"Posterior {posterior}: {shape}, sd {posterior.std():.1%}."
        )

    return Explorer(
        draw,
        {
            "alpha": slider("prior α", 3, 1, 13),
            "beta": slider("prior β", 7, 1, 13),
            "heads": slider("heads k", 9, 0, 12),
            "tails": slider("tails N − k", 3, 0, 12),
        },
        setup=setup,
        alt="The exponents of prior and likelihood as two steps in a plane, whose sum is the "
        "posterior's, beside the three kernels as curves over θ.",
    )


def dirichlet_simplex() -> Explorer:
    """Draws from a Dirichlet posterior on its triangle, beside its three marginals."""
    names, quantiles = ["θ₁", "θ₂", "θ₃"], _quantiles(3)
    theta = np.linspace(0.002, 0.998, 120)

    def setup() -> Sequence[Axes]:
        triangle, margins = panels = new_panels("Each dot is one whole set of three probabilities")
        draw_simplex(triangle, [f"{name} = 1" for name in names])
        margins.set(xlabel="one probability on its own", ylabel="density", xlim=(0, 1))
        percent(margins.xaxis)
        legend(margins, {"posterior draws": DRAWS} | dict(zip(names, SERIES, strict=False)))
        return panels

    def draw(panels: Sequence[Axes], alpha: float, first: int, second: int, third: int) -> str:
        triangle, margins = panels
        posterior = Dirichlet([alpha] * 3).update([first, second, third])
        # Independent Gamma draws, divided by their sum, are a Dirichlet draw.
        gammas = special.gammaincinv(posterior.alpha, quantiles)
        triangle.plot(*on_simplex(gammas / gammas.sum(axis=1, keepdims=True)), **DRAWS)
        marginals = [posterior.marginal(i) for i in range(3)]
        # A spike at an edge may leave the frame; a peak may not.
        tallest = 0.0
        for marginal, style in zip(marginals, SERIES, strict=False):
            density = marginal.pdf(theta)
            margins.plot(theta, density, **style)
            if min(marginal.alpha, marginal.beta) >= 1:
                tallest = max(tallest, np.max(density))
        margins.set_ylim(0, headroom(tallest, least=6))
        means = ", ".join(f"{mean:.0%}" for mean in posterior.mean())
        return f"Posterior {posterior}, with means {means}. On its own, θ₁ is {marginals[0]}."

    return Explorer(
        draw,
        {
            "alpha": steps("each prior αᵢ", 1, [0.1, 0.2, 0.5, 1, 2, 5, 10, 20]),
            "first": slider("count k₁", 5, 0, 30),
            "second": slider("count k₂", 3, 0, 30),
            "third": slider("count k₃", 2, 0, 30),
        },
        setup=setup,
        alt="A cloud of draws from a Dirichlet in a triangle, beside each share's own density.",
        presets={
            "No data": {"alpha": 1, "first": 0, "second": 0, "third": 0},
            "Ten plants": {"alpha": 1, "first": 5, "second": 3, "third": 2},
            "Fifty plants": {"alpha": 1, "first": 25, "second": 15, "third": 10},
        },
    )


def events_and_exposure() -> Explorer:
    """A Gamma posterior, whose width on a logarithmic axis depends on its shape alone."""

    def setup() -> Sequence[Axes]:
        curves, strip = panels = new_panels(
            "The shape collects events, and the rate collects exposure",
            rows=2,
            columns=1,
            height_ratios=[4, 1],
        )
        curves.set(xlabel="rate r, in deaths per corps-year", ylabel="density")
        strip.set(xscale="log", xlim=(0.003, 12), ylim=(-0.7, 1.7))
        strip.set_xlabel("95% intervals for r, on a logarithmic axis")
        _plain_ticks(strip.xaxis, [0.01, 0.03, 0.1, 0.3, 1, 3, 10])
        strip.set_yticks([0, 1], ["posterior", "prior"])
        legend(
            curves, {"prior": PRIOR, "likelihood (rescaled)": LIKELIHOOD, "posterior": POSTERIOR}
        )
        return panels

    def draw(panels: Sequence[Axes], shape: int, rate: int, events: int, exposure: int) -> str:
        curves, strip = panels
        prior, likelihood = Gamma(shape, rate=rate), Gamma(events + 1, rate=exposure)
        posterior = prior.update(events, exposure=exposure)
        beliefs = prior, likelihood, posterior
        right = headroom(max(each.mean() + each.std() for each in beliefs), least=2)
        r = np.linspace(0, 1, 150) ** 2 * right  # closest together where the peaks are narrowest
        densities = [each.pdf(r) for each in beliefs]
        curves.set(xlim=(0, right), ylim=(0, headroom(np.max(densities), least=4)))
        for density, style in zip(densities, (PRIOR, LIKELIHOOD, POSTERIOR), strict=True):
            curves.plot(r, density, **style)
        low, high = np.asarray(posterior.ppf([0.025, 0.975]))
        strip.plot(prior.ppf([0.025, 0.975]), [1, 1], **PRIOR)
        strip.plot([low, high], [0, 0], **POSTERIOR)
        return (
            f"Posterior {posterior}, mean {posterior.mean():.2f}. The 95% interval is {low:.3f} "
            f"to {high:.3f}: its top is {high / low:.1f} times its bottom."
        )

    return Explorer(
        draw,
        {
            "shape": slider("prior shape a", 2, 2, 10),
            "rate": slider("prior rate b", 4, 2, 20),
            "events": slider("deaths Σk", 6, 0, 30),
            "exposure": slider("corps-years Σt", 10, 5, 40),
        },
        setup=setup,
        alt="Prior, likelihood and posterior of a Poisson rate, above their credible intervals "
        "on a logarithmic axis.",
    )


def precisions_add() -> Explorer:
    """A Normal prior against the first few of Michelson's runs."""
    speeds = data.load("michelson_light")["speed_km_s"].to_numpy()
    z = np.linspace(-4.5, 4.5, 91)

    def setup() -> Axes:
        ax = new_axes(
            "The posterior's centre is pulled towards the narrower curve",
            xlabel="speed of light μ, km/s",
            ylabel="density ÷ its peak",
            xlim=(299_250, 300_350),
            ylim=(-0.04, 1.05),
        )
        ax.xaxis.set_major_formatter("{x:,.0f}")
        legend(ax, {"prior": PRIOR, "likelihood": LIKELIHOOD, "posterior": POSTERIOR, "runs": DATA})
        return ax

    def draw(ax: Axes, mean: int, sd: int, runs: int, noise_sd: int) -> str:
        prior, values = Normal(mean, sigma=sd), speeds[:runs]
        likelihood = Normal(values.mean(), sigma=noise_sd / runs**0.5)
        posterior = prior.update(values, noise_sd=noise_sd)
        for each, style in [(prior, PRIOR), (likelihood, LIKELIHOOD), (posterior, POSTERIOR)]:
            ax.plot(each.mu + each.sigma * z, np.exp(-(z**2) / 2), **style)
        ax.plot(values, np.zeros(runs), **DATA)
        return (
            f"The runs average {likelihood.mu:,.0f} and get "
            f"{posterior.var() / likelihood.var():.0%} of the weight. "
            f"Posterior mean {posterior.mu:,.0f}, sd {posterior.sigma:.1f}."
        )

    return Explorer(
        draw,
        {
            "mean": slider("prior mean μ₀", 299_800, 299_400, 300_200, 20, shown_as=",d"),
            "sd": steps("prior sd σ₀", 40, [10, 20, 30, 40, 60, 80, 120, 200, 500]),
            "runs": slider("runs N", 4, 1, 100),
            "noise_sd": slider("noise sd σ", 80, 20, 200, 10),
        },
        setup=setup,
        alt="Three bell curves over the speed of light: prior, likelihood and posterior.",
    )


def mean_and_noise_together() -> Explorer:
    """Draws of μ and σ after Newcomb's first measurements, and the marginal of μ."""
    times = data.load("newcomb_light")["deviation_ns"].to_numpy()
    for_noise, for_mean = _quantiles(2).T
    z, window = special.ndtri(for_mean), (-45, 75)
    plug_in: Style = SERIES[1]
    funnel: Style = {"facecolor": POSTERIOR["color"], "alpha": 0.2}
    sds = np.geomspace(1, 150, 40)

    def setup() -> Sequence[Axes]:
        joint, margin = panels = new_panels(
            "The larger the noise, the less is known about the mean"
        )
        joint.set(xlabel="mean μ, ns", ylabel="noise sd σ, ns", yscale="log")
        joint.set(xlim=window, ylim=(1, 150))
        _plain_ticks(joint.yaxis, [1, 3, 10, 30, 100])
        margin.set(xlabel="mean μ, ns", ylabel="density, on a log scale", yscale="log")
        margin.set(xlim=window, ylim=(1e-4, 1))
        _plain_ticks(margin.yaxis, [0.0001, 0.001, 0.01, 0.1, 1])
        legend(
            joint,
            {
                "draws": DRAWS,
                "95% of μ, given σ": funnel,
                "μ alone: t": POSTERIOR,
                "if σ were known": plug_in,
            },
        )
        return panels

    def draw(panels: Sequence[Axes], count: int, mean: int, kappa: float) -> str:
        joint, margin = panels
        posterior = NormalInverseGamma(mean, kappa, 1, 25).update(times[:count])
        noise = np.sqrt(posterior.beta / special.gammaincinv(posterior.alpha, for_noise))
        reach = 1.96 * sds / posterior.kappa**0.5
        joint.fill_betweenx(sds, posterior.mu - reach, posterior.mu + reach, **funnel)
        joint.plot(posterior.mu + z * noise / posterior.kappa**0.5, noise, **DRAWS)
        t = posterior.marginal_mean()
        mu = t.loc + t.scale * np.sinh(np.linspace(-3.5, 3.5, 121))  # closest together at the peak
        margin.plot(mu, t.pdf(mu), **POSTERIOR)
        margin.plot(mu, Normal(t.loc, sigma=t.scale).pdf(mu), **plug_in)
        low, high = t.interval(0.95)
        return (
            f"The latest value is {times[count - 1]}. σ is about "
            f"{(posterior.beta / posterior.alpha) ** 0.5:.1f}. μ has a t with {t.df:.0f} degrees "
            f"of freedom and 95% interval {low:z.1f} to {high:z.1f}."
        ).replace("-", "−")

    return Explorer(
        draw,
        {
            "count": slider("measurements N", 5, 1, len(times)),
            "mean": slider("prior mean μ₀", 0, 0, 50),
            "kappa": steps("prior's worth κ", 0.01, [0.01, 0.1, 1, 3, 10]),
        },
        setup=setup,
        alt="Draws of the mean and the noise sd lie in a shaded funnel that opens upwards. Beside "
        "it, the mean's Student t density has heavier tails than a Normal of the same scale.",
    )


EXPLORERS = [
    exponents_add,
    dirichlet_simplex,
    events_and_exposure,
    precisions_add,
    mean_and_noise_together,
]
