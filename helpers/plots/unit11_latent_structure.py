"""The figures of lecture 11."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch

from helpers.inference.inputs import Array
from helpers.inference.mixture import FLAT, Mixture
from helpers.plots import (
    DATA,
    POSTERIOR,
    SERIES,
    Picture,
    Style,
    bars,
    label,
    legend,
    new_axes,
    new_panels,
    percent,
)

Parameters = tuple[Array, Array, Array]

HISTOGRAM: Style = {"facecolor": "#CFCFCF"}
COMPONENT: Style = SERIES[2] | {"linewidth": 1.6}
WHOLE: Style = SERIES[0] | {"linewidth": 2}
CURRENT: Style = DATA | {"color": "black", "markersize": 8}
DURATION = "duration (minutes)"


def duration_histogram(ax: Axes, durations: Array, top: float = 2.2) -> None:
    """The durations as a density, in bins a tenth of a minute wide and centred on whole minutes."""
    edges = np.arange(0.551, 5.7, 0.1)
    bars(ax, edges[:-1] + 0.05, np.histogram(durations, edges, density=True)[0], 0.1, **HISTOGRAM)
    ax.set(xlabel=DURATION, ylabel="density", xlim=(0.5, 5.7), ylim=(0, top), xticks=range(1, 6))


def draw_mixture(ax: Axes, mixture: Mixture, whole: Style = WHOLE) -> None:
    """Each weighted component, and their sum."""
    # Extra points around each mean, so that a spike cannot fall between two of them.
    near = mixture.means[:, None] + mixture.sds[:, None] * np.linspace(-4, 4, 17)
    x = np.sort(np.concatenate([np.linspace(0.5, 5.7, 160), near.ravel()]))
    parts = np.minimum(np.exp(mixture.log_joint(x)), 10)
    ax.plot(x, parts.sum(axis=1), **whole)
    # One line, broken between the components.
    gaps = np.vstack([np.where(parts > 0.003, parts, np.nan), np.full(len(mixture.means), np.nan)])
    ax.plot(np.tile(np.append(x, np.nan), len(mixture.means)), gaps.T.ravel(), **COMPONENT)


def two_kinds(durations: Array) -> Picture:
    """The durations, with the one Normal that fits them best."""
    ax = new_axes("One Normal puts its peak where eruptions are rare")
    duration_histogram(ax, durations)
    x = np.linspace(0.5, 5.7, 200)
    single = Mixture(np.ones(1), durations.mean(keepdims=True), durations.std(keepdims=True))
    ax.plot(x, np.exp(single.logpdf(x)), **WHOLE)
    label(ax, 3.1, 0.35, "best single Normal")
    label(ax, 4.05, 1.8, f"{np.sum(durations == 4)} are exactly 4", offset=(6, 0))
    return Picture(
        ax,
        "A histogram of eruption durations has one cluster near 2 minutes and one near 4, with a "
        "very tall bar at exactly 4. A single Normal curve peaks in the gap between them.",
    )


def climbing_bounds(durations: Array) -> Picture:
    """Two EM steps on one mean, under a flat prior and with the other parameters held fixed."""

    def with_mean(mean: float) -> Mixture:
        return Mixture(np.array([0.35, 0.65]), np.array([mean, 4.2]), np.ones(2))

    ax = new_axes(
        "Each step climbs a bound that touches the log posterior",
        xlabel="mean of the first component, μ₁ (the other parameters are held fixed)",
        ylabel="log posterior",
        xlim=(1.2, 4.6),
        ylim=(-585, -450),
    )
    grid = np.linspace(1.2, 4.6, 120)
    ax.plot(grid, [with_mean(mean).logpdf(durations).sum() for mean in grid], **POSTERIOR)
    styles = {"log posterior": POSTERIOR, "first bound": SERIES[1], "second bound": SERIES[2]}
    visited = [4.2]
    for style in SERIES[1:3]:
        shares = with_mean(visited[-1]).responsibilities(durations)
        bound = [
            np.sum(shares * (with_mean(mean).log_joint(durations) - np.log(shares)))
            for mean in grid
        ]
        ax.plot(grid, bound, **style)
        visited.append(FLAT.map_components(durations, shares)[0][0])
        ax.vlines(
            visited[-1], max(bound), with_mean(visited[-1]).logpdf(durations).sum(), "k", lw=1
        )
    for mean, text in zip(visited, ["start", "step 1", "step 2"], strict=True):
        height = with_mean(mean).logpdf(durations).sum()
        ax.plot(mean, height, **CURRENT)
        label(ax, mean, height, text, offset=(4, 5))
    legend(ax, styles)
    return Picture(
        ax,
        "The log posterior against one mean, with two arches below it. The first touches it at "
        "the start. The second touches it directly above the first one's top. Each step is higher.",
    )


def fitted_mixture(durations: Array, parameters: Parameters) -> Picture:
    """A two-component fit, and the responsibility of its first component."""
    mixture = Mixture(*parameters)
    density, share = new_panels("EM finds two kinds of eruption, and doubts only a few")
    duration_histogram(density, durations)
    x = np.linspace(0.5, 5.7, 300)
    density.plot(x, np.exp(mixture.logpdf(x)), **WHOLE)
    share.plot(x, mixture.responsibilities(x)[:, 0], **POSTERIOR)
    share.plot(durations, mixture.responsibilities(durations)[:, 0], **DATA)
    share.set(xlabel=DURATION, ylabel="chance of the short kind", xticks=range(1, 6))
    percent(share.yaxis)
    legend(share, {"mixture": WHOLE, "responsibility": POSTERIOR, "eruptions": DATA})
    return Picture(
        density,
        "Left, a curve with two humps follows the histogram. Right, the chance that an eruption "
        "is of the short kind falls steeply from 1 to 0 between 2.5 and 3 minutes.",
    )


def collapse_and_cure(durations: Array, mle: Parameters, estimate: Parameters) -> Picture:
    """Four components, without a prior and with one."""
    panels = new_panels("Without a prior, one component shrinks to a spike", sharey=True)
    for ax, fit, title in zip(panels, [mle, estimate], ["Flat prior", "Our prior"], strict=True):
        mixture = Mixture(*fit)
        duration_histogram(ax, durations)
        draw_mixture(ax, mixture)
        ax.set_title(f"{title}: smallest sd {mixture.sds.min():.3f}")
    label(panels[0], 4, 2.05, f"height {np.exp(Mixture(*mle).logpdf(4)[0]):.0f}", offset=(6, 0))
    panels[1].set_ylabel("")
    legend(panels[0], {"eruptions": HISTOGRAM, "components": COMPONENT, "mixture": WHOLE})
    return Picture(
        panels[0],
        "Two fits of four components to the durations. Under a flat prior one component is a "
        "needle at 4 minutes that leaves the frame. Under our prior it is a narrow hump.",
    )


def consecutive_pairs(durations: Array) -> Picture:
    """Each duration against the one before it."""
    ax = new_axes(
        "In this record, no short eruption follows another",
        xlabel=f"this eruption's {DURATION}",
        ylabel="the next one's duration",
        xlim=(0.5, 5.7),
        ylim=(0.5, 5.7),
    )
    ax.fill_between([0.5, 3], 0.5, 3, color="#EEEEEE", linewidth=0)
    ax.plot(durations[:-1], durations[1:], **DATA, alpha=0.6)
    label(ax, 1.75, 1.6, "short, then short: empty")
    return Picture(
        ax,
        "Each eruption's duration against the previous one's. Three corners hold a cluster: short "
        "then long, long then short, and long then long. The fourth corner is empty.",
    )


def _graph(
    ax: Axes,
    places: dict[str, tuple[float, float]],
    arrows: Sequence[tuple[str, str]],
    hidden: Sequence[str] = (),
) -> None:
    """Named boxes joined by arrows. A hidden variable's box is dashed and unshaded."""
    ax.set(xlim=(0, 1), ylim=(0, 1))
    ax.set_axis_off()
    boxes = {}
    for name, (x, y) in places.items():
        look = {"fc": "white", "ls": "--"} if name in hidden else {"fc": "#E4E4E4"}
        box = {"boxstyle": "round,pad=0.45", **look}
        boxes[name] = ax.text(x, y, name, ha="center", va="center", bbox=box).get_bbox_patch()
    for start, end in arrows:
        # Above the text, so that the boxes have their size by the time the arrows are clipped.
        arrow = FancyArrowPatch(places[start], places[end], arrowstyle="-|>", mutation_scale=16)
        arrow.set(patchA=boxes[start], patchB=boxes[end], color="#222222", zorder=4)
        ax.add_patch(arrow)


def draw_churn_network(ax: Axes) -> None:
    """The four variables of the churn network, and its arrows."""
    places = {"single": (0.2, 0.88), "fibre": (0.8, 0.88)}
    places |= {"monthly": (0.35, 0.5), "churned": (0.65, 0.12)}
    arrows = [("single", "monthly"), ("fibre", "monthly")]
    _graph(ax, places, [*arrows, ("fibre", "churned"), ("monthly", "churned")])


def three_networks() -> Picture:
    """The mixture, the hidden Markov model and the churn network as graphs."""
    mixture, markov, churn = new_panels(
        "Three models, one language (dashed boxes are hidden)", columns=3, height=3.2
    )
    states, values = ["z₁", "z₂", "z₃"], ["x₁", "x₂", "x₃"]
    places = {
        name: (0.15 + 0.33 * t, y)
        for row, y in [(states, 0.75), (values, 0.25)]
        for t, name in enumerate(row)
    }
    emissions = list(zip(states, values, strict=True))
    _graph(mixture, places, emissions, states)
    _graph(markov, places, [*emissions, ("z₁", "z₂"), ("z₂", "z₃")], states)
    draw_churn_network(churn)
    for ax, title in [(mixture, "Mixture"), (markov, "Hidden Markov model"), (churn, "Churn")]:
        ax.set_title(title, loc="center")
    return Picture(
        mixture,
        "Three graphs. In the mixture each hidden z points to its own x. In the hidden Markov "
        "model each z also points to the next z. In the churn network, single and fibre point to "
        "monthly, and fibre and monthly point to churned.",
    )
