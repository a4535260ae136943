"""The explorers of lecture 9."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from scipy.special import expit, logsumexp

from helpers import data
from helpers.explore import Explorer, choice, slider, steps, switch
from helpers.inference.inputs import Array
from helpers.inference.logistic import logistic_derivatives, logistic_map, logistic_nll
from helpers.plots import (
    DATA,
    LIKELIHOOD,
    MAP,
    MLE,
    POSTERIOR,
    PRIOR,
    SERIES,
    TRUTH,
    Style,
    legend,
    mark,
    new_axes,
    new_panels,
    percent,
)
from helpers.plots.unit09_classification import (
    CERTAIN,
    HINGE,
    draw_launches,
    draw_pixels,
    pixel_axes,
)


def smoothing_the_digits() -> Explorer:
    """What imaginary images do to a naive Bayes template, and to predictions on unseen digits."""
    from sklearn.datasets import load_digits

    grey, labels = load_digits(return_X_y=True)
    images = (grey >= 8).astype(float)
    unseen, answers = images[1000:], labels[1000:]
    pseudo_counts, sizes = [0, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100], [20, 50, 100, 300, 1000]

    @cache
    def fit(size: int, extra: float) -> tuple[Array, float, float, int]:
        """The templates, then accuracy, log loss and the number of true digits ruled out."""
        member = np.eye(10)[labels[:size]]
        theta = (member.T @ images[:size] + extra) / (member.sum(axis=0)[:, None] + 2 * extra)
        # Stands in for log 0, which a matrix product would multiply by 0.
        never = -1e9
        ink, blank = (
            np.log(p, out=np.full_like(p, never), where=p > 0) for p in (theta, 1 - theta)
        )
        scores = np.log(member.mean(axis=0)) + unseen @ ink.T + (1 - unseen) @ blank.T
        of_truth = scores[np.arange(len(answers)), answers]
        ruled_out = int(np.sum(of_truth <= never))
        loss = np.inf if ruled_out else np.mean(logsumexp(scores, axis=1) - of_truth)
        return theta, np.mean(scores.argmax(axis=1) == answers), loss, ruled_out

    def setup() -> Sequence[Axes]:
        template, losses = panels = new_panels(
            "Too little smoothing is overconfident, and too much is blind", width_ratios=[2, 3]
        )
        pixel_axes(template)
        template.set_xlabel("θ: white is 0, black is 1")
        losses.set(xlabel="pseudo-count α − 1", ylabel="held-out log loss")
        losses.set(xlim=(-0.5, 9.5), ylim=(0, 4))
        losses.set_xticks([0, 1, 3, 5, 7, 9], ["0", "0.01", "0.1", "1", "10", "100"])
        legend(losses, {"θ is exactly 0 or 1": CERTAIN, "MLE (infinite loss)": MLE, "MAP": MAP})
        return panels

    def draw(panels: Sequence[Axes], extra: float, size: int, digit: int) -> str:
        template, losses = panels
        theta, accuracy, loss, ruled_out = fit(size, extra)
        draw_pixels(template, theta[digit])
        rows, columns = np.divmod(np.flatnonzero(np.isin(theta[digit], [0, 1])), 8)
        template.plot(columns + 0.5, rows + 0.5, markeredgewidth=2, **CERTAIN)
        losses.plot([fit(size, each)[2] for each in pseudo_counts], **POSTERIOR)
        if ruled_out:
            losses.plot(0, 3.85, **MLE)
            return (
                f"The MLE gives the true digit probability 0 for {ruled_out} of the "
                f"{len(answers)} held-out images, so the log loss is infinite."
            )
        losses.plot(pseudo_counts.index(extra), loss, **MAP)
        return (
            f"Prior Beta({extra + 1:g}, {extra + 1:g}): {accuracy:.1%} of the held-out images are "
            f"read correctly, and the log loss is {loss:.2f}."
        )

    return Explorer(
        draw,
        {
            "extra": steps("pseudo-count α − 1", 1, pseudo_counts),
            "size": steps("training images", 100, sizes),
            "digit": slider("template shown", 3, 0, 9),
        },
        setup=setup,
        alt="One digit's template of ink probabilities, and the held-out log loss against the "
        "pseudo-count: a U-shaped curve.",
    )


def newton_against_gradient() -> Explorer:
    """Two ways down the Challenger NLL, with the temperature in two kinds of unit."""
    launches = data.load("challenger_orings")
    degrees, distressed, rings = (
        launches[column].to_numpy(float) for column in ("temperature_f", "distressed", "orings")
    )
    # Every path is drawn as (log-odds at 70 °F, slope per °F), whatever units it was taken in.
    shown = np.c_[np.ones_like(degrees), degrees - 70]
    units = {"°F": degrees, "standardised units": (degrees - degrees.mean()) / degrees.std()}
    last = 30

    def descend(feature: Array, newton: bool) -> Array:
        X = np.c_[np.ones_like(feature), feature]
        path = np.zeros((last + 1, 2))
        # The NLL is most curved at the start, where every probability is a half.
        rate = 1 / np.linalg.eigvalsh(logistic_derivatives(path[0], X, distressed, rings)[1])[-1]
        for step in range(last):
            gradient, hessian = logistic_derivatives(path[step], X, distressed, rings)
            move = np.linalg.solve(hessian, gradient) if newton else rate * gradient
            path[step + 1] = path[step] - move
        return np.linalg.lstsq(shown, X @ path.T)[0].T

    paths = {name: (descend(x, True), descend(x, False)) for name, x in units.items()}
    best, _ = logistic_map(shown, distressed, rings, prior_sd=np.inf)
    lowest = logistic_nll(shown @ best, distressed, rings)
    styles = {"Newton": SERIES[0], "gradient descent": SERIES[1]}
    axis = np.linspace(50, 84, 60)

    def excess(weights: Array) -> Array:
        return np.maximum(logistic_nll(weights @ shown.T, distressed, rings) - lowest, 0)

    def setup() -> Sequence[Axes]:
        bowl, fit = panels = new_panels("Newton's method uses the curvature, and ignores the units")
        grid = np.meshgrid(np.linspace(-4.2, 0.3, 60), np.linspace(-0.22, 0.12, 60))
        levels = [0.5, 2, 5, 10, 20, 40]
        bowl.contour(*grid, excess(np.stack(grid, -1)), levels, colors="#BBBBBB", linewidths=1)
        bowl.plot(*best, **MLE)
        bowl.set(xlabel="log-odds at 70 °F", ylabel="slope per °F", title="contours of the NLL")
        draw_launches(fit, degrees, distressed / rings)
        fit.set(xlim=(50, 84), ylim=(0, 0.6), title="the fit so far")
        legend(bowl, styles | {"MLE": MLE, "launches": DATA})
        return panels

    def draw(panels: Sequence[Axes], step: int, unit: str) -> str:
        bowl, fit = panels
        for path, style, marker in zip(paths[unit], styles.values(), "os", strict=True):
            bowl.plot(*path[: step + 1].T, marker=marker, markersize=4, linewidth=1.5, **style)
            fit.plot(axis, expit(path[step, 0] + path[step, 1] * (axis - 70)), **style)
        newton, gradient = (excess(path[step]) for path in paths[unit])
        return (
            f"At step {step} the NLL is above its minimum by {newton:.4f} for Newton's method, "
            f"and by {gradient:.4f} for gradient descent."
        )

    return Explorer(
        draw,
        {"step": slider("steps taken", 2, 0, last), "unit": choice("temperature in", list(units))},
        setup=setup,
        alt="The paths of Newton's method and of gradient descent over the contours of the NLL, "
        "and the curve that each has fitted to the launches so far.",
        play="step",
    )


def separable_customers() -> Explorer:
    """A loss with no lowest point, and the prior that gives it one."""
    weights, axis = np.linspace(0, 13, 200), np.linspace(-3.3, 3.3, 200)

    def setup() -> Sequence[Axes]:
        fit, costs = panels = new_panels("On separable data, only the prior stops the weight")
        fit.set(xlabel="support calls, less the average", ylabel="chance of leaving")
        fit.set(xlim=(-3.3, 3.3), ylim=(-0.04, 1.04))
        percent(fit.yaxis)
        costs.set(xlabel="weight w", ylabel="cost", xlim=(0, 13), ylim=(-0.2, 8))
        terms = {"loss (NLL)": LIKELIHOOD, "regulariser": PRIOR, "sum, and its fit": POSTERIOR}
        legend(fit, terms | {"MAP": MAP, "MLE": MLE})
        return panels

    @cache
    def estimate(prior_sd: float, exception: bool) -> float:
        x, y = customers(exception)
        return logistic_map(x[:, None], y, prior_sd=prior_sd)[0][0]

    def customers(exception: bool) -> tuple[Array, Array]:
        x, y = np.array([[-3.0, -2, -1, 1, 2, 3, -2], [0, 0, 0, 1, 1, 1, 1]])[:, : 6 + exception]
        return x, y

    def draw(panels: Sequence[Axes], prior_sd: float, exception: bool) -> str:
        fit, costs = panels
        x, y = customers(exception)
        w = estimate(prior_sd, exception)
        fit.plot(axis, expit(w * axis), **POSTERIOR)
        fit.plot(x, y, **DATA)
        loss, regulariser = logistic_nll(np.outer(weights, x), y), weights**2 / (2 * prior_sd**2)
        costs.plot(weights, loss + regulariser, **POSTERIOR)
        costs.plot(weights, regulariser, **PRIOR)
        costs.plot(weights, loss, **LIKELIHOOD)
        verdict = "There is no MLE."
        if exception:
            mark(costs, estimate(np.inf, True), MLE)
            verdict = f"The MLE is {estimate(np.inf, True):.2f}."
        mark(costs, w, MAP)
        chance = f"{expit(w):.0%}" if expit(w) < 0.99 else f"{expit(w):.3%}"
        return (
            f"The MAP is w = {w:.2f}: at one call above average, the chance of leaving is "
            f"{chance}. {verdict}"
        )

    return Explorer(
        draw,
        {
            "prior_sd": steps("prior sd τ", 1, [0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000]),
            "exception": switch("add one exception"),
        },
        setup=setup,
        alt="An S-shaped curve fitted to six customers, and the loss, the regulariser and their "
        "sum against the weight.",
    )


def support_vectors() -> Explorer:
    """The boundaries of the SVM and of logistic regression, as one point moves."""
    from sklearn.svm import SVC

    y = np.arange(16) % 2
    cloud = np.random.default_rng(3).uniform(-1, 1, (16, 2)) * [1.2, 2.4]
    cloud[:, 0] += 1.5 * (2 * y - 1)
    heights = np.array([-3.0, 3.0])
    looks: list[Style] = [DATA, DATA | {"marker": "s", "color": SERIES[0]["color"]}]
    mover: Style = looks[1] | {"marker": "*", "markersize": 14}
    ring: Style = DATA | {"color": HINGE["color"], "markersize": 17, "markerfacecolor": "none"}
    band: Style = {"facecolor": HINGE["color"], "alpha": 0.12}

    @cache
    def fits(position: float, C: float) -> tuple[Array, Array, Array, Array]:
        """The points, each model's weights with the intercept first, and the support vectors."""
        X, labels = np.vstack([cloud, [position, 2]]), np.append(y, 1)
        svm = SVC(kernel="linear", C=C, tol=1e-6).fit(X, labels)
        sds = [np.inf, C**0.5, C**0.5]
        logistic, _ = logistic_map(np.c_[np.ones(len(X)), X], labels, prior_sd=sds)
        return X, np.r_[svm.intercept_, svm.coef_[0]], logistic, X[svm.support_]

    def line(w: Array, score: float = 0) -> Array:
        return (score - w[0] - w[2] * heights) / w[1]

    def setup() -> Axes:
        ax = new_axes(
            "Only the ringed points hold the SVM's line in place",
            xlabel="feature 1",
            ylabel="feature 2",
            xlim=(-4.3, 4.3),
            ylim=tuple(heights),
        )
        for group, look in enumerate(looks):
            ax.plot(*cloud[y == group].T, **look)
        points = {"y = 0": looks[0], "y = 1": looks[1], "y = 1, movable": mover}
        models = {"support vector": ring, "SVM": HINGE, "score within ±1": band}
        legend(ax, points | models | {"logistic MAP": POSTERIOR}, columns=4)
        return ax

    def draw(ax: Axes, position: float, C: float) -> str:
        X, svm, logistic, support = fits(round(position, 2), C)
        ax.fill([*line(svm, -1), *line(svm, 1)[::-1]], [*heights, *heights[::-1]], **band)
        ax.plot(line(svm), heights, **HINGE)
        ax.plot(line(logistic), heights, **POSTERIOR)
        ax.plot(*support.T, **ring)
        ax.plot(*X[-1], **mover)
        return (
            f"SVM: weights ({svm[1]:z.2f}, {svm[2]:z.2f}), from {len(support)} support vectors. "
            f"Logistic MAP: weights ({logistic[1]:z.2f}, {logistic[2]:z.2f})."
        ).replace("-", "−")

    return Explorer(
        draw,
        {
            "position": slider("star's feature 1", 4.0, -2, 4, 0.25, shown_as=".2f"),
            "C": steps("C", 1, [0.03, 0.1, 0.3, 1, 3, 10, 100]),
        },
        setup=setup,
        alt="Two simulated groups of points, divided by the SVM's line inside its band and by "
        "the line of logistic regression. Support vectors are ringed.",
    )


def _wave(x: Array) -> Array:
    return expit(3 * np.cos(1.5 * x))


def simulated_wave(size: int, *, seed: int) -> tuple[Array, Array]:
    """Inputs x from −3 to 3, and 0/1 labels whose log-odds are 3 cos(1.5 x)."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(-3, 3, size)
    return x, (rng.random(size) < _wave(x)).astype(float)


_NETWORK_SDS = [0.3, 0.5, 1, 2, 3, 10, 100]
_NETWORK_STEPS = [30, 100, 300, 600, 1500]


def _forward(w: Array, x: Array) -> tuple[Array, Array]:
    """The hidden units and the log-odds of many networks. `w` has each one along its last axis."""
    hidden = np.tanh(w[..., :10, None] * x + w[..., 20:30, None])
    return hidden, (w[..., None, 10:20] @ hidden)[..., 0, :] + w[..., 30:]


@cache
def _trained_networks() -> dict[int, Array]:
    """The lecture's network after some numbers of steps, by prior sd and then by training rule.

    All are trained side by side, since a step costs little more for 21 networks than for one.
    """
    x, y = simulated_wave(60, seed=1)
    w = np.tile(np.random.default_rng(1).normal(size=31), (len(_NETWORK_SDS), 3, 1))
    decay = (np.arange(31) < 20) / (len(y) * np.square(_NETWORK_SDS))[:, None, None]
    rate, adam, decoupled = np.array([[0.2, 0.03, 0.03], [0, 1, 1], [0, 0, 1]])[..., None]
    mean, square, kept = np.zeros_like(w), np.zeros_like(w), {}
    for step in range(1, _NETWORK_STEPS[-1] + 1):
        inputs, labels = x.reshape(3, 20)[(step - 1) % 3], y.reshape(3, 20)[(step - 1) % 3]
        hidden, z = _forward(w, inputs)
        error = (expit(z) - labels)[..., None] / 20
        back = w[..., 10:20, None] * (1 - hidden**2)
        parts = [back * inputs @ error, hidden @ error, back @ error, error.sum(-2, keepdims=True)]
        gradient = np.concatenate(parts, axis=-2)[..., 0] + (1 - decoupled) * decay * w
        mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        scaled = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-12)
        w = w - rate * (np.where(adam, scaled, gradient) + decoupled * decay * w)
        if step in _NETWORK_STEPS:
            kept[step] = w
    return kept


def decay_in_a_network() -> Explorer:
    """One network trained by three rules with the same decay."""
    x, y = simulated_wave(60, seed=1)
    new_x, new_y = simulated_wave(2000, seed=2)
    axis = np.linspace(-3, 3, 200)
    networks = _trained_networks()
    rules = {"SGD": POSTERIOR, "Adam with L2": SERIES[1], "AdamW": SERIES[2]}

    def setup() -> Axes:
        ax = new_axes(
            "Wherever the decay matters, AdamW gives a different fit",
            xlabel="input x",
            ylabel="chance that y = 1",
            xlim=(-3, 3),
            ylim=(-0.04, 1.04),
        )
        percent(ax.yaxis)
        ax.plot(x, y, **DATA)
        ax.plot(axis, _wave(axis), **TRUTH)
        legend(ax, rules | {"truth": TRUTH, "data": DATA})
        return ax

    def draw(ax: Axes, prior_sd: float, step: int) -> str:
        w = networks[step][_NETWORK_SDS.index(prior_sd)]
        for z, style in zip(_forward(w, axis)[1], rules.values(), strict=True):
            ax.plot(axis, expit(z), **style)
        losses = logistic_nll(_forward(w, new_x)[1], new_y) / len(new_y)
        scores = ", ".join(f"{name} {loss:.2f}" for name, loss in zip(rules, losses, strict=True))
        return f"Decay δ = {1 / (len(y) * prior_sd**2):.2g}. Held-out log loss: {scores}."

    return Explorer(
        draw,
        {
            "prior_sd": steps("prior sd τ", 1, _NETWORK_SDS),
            "step": steps("training steps", 1500, _NETWORK_STEPS),
        },
        setup=setup,
        alt="Simulated labels, the wave of probabilities behind them, and the curves that a small "
        "network learns under SGD, Adam with an L2 penalty, and AdamW.",
    )


EXPLORERS = [
    smoothing_the_digits,
    newton_against_gradient,
    separable_customers,
    support_vectors,
    decay_in_a_network,
]
