"""The explorers of lecture 12."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import special

from helpers import data
from helpers.explore import Explorer, choice, slider, steps, switch
from helpers.inference import Beta
from helpers.inference.inputs import Array
from helpers.plots import (
    LIKELIHOOD,
    MEAN,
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
from helpers.plots.unit12_learning_the_prior import log_axis

_AT_BATS = 45


def _log_evidence(alpha: Any, beta: Any, successes: Any, trials: Any) -> Any:
    """Of a sequence, for whole arrays of priors at once."""
    failures = trials - successes
    return special.betaln(alpha + successes, beta + failures) - special.betaln(alpha, beta)


def pooling_the_batters() -> Explorer:
    """Each player's early average, his shrunken estimate, and what he went on to do."""
    batters = data.load("efron_morris_batting")
    early = batters["hits"].to_numpy() / _AT_BATS
    later = (batters["rest_hits"] / batters["rest_at_bats"]).to_numpy()
    rows = np.arange(len(early))[::-1]
    season: Style = {
        "color": SERIES[2]["color"],
        "markeredgewidth": 1.8,
        "marker": "x",
        "linestyle": "none",
        "markersize": 7,
    }
    raw: Style = MLE | {"markersize": 7}
    shrunk: Style = MEAN | {"markersize": 6}

    def setup() -> Axes:
        ax = new_axes(
            "A shared prior pulls every player the same share of the way",
            height=4.6,
            xlabel="batting average",
            xlim=(0.14, 0.42),
            ylim=(-0.8, len(rows) - 0.2),
        )
        ax.set_yticks(rows, [name.split()[-1] for name in batters["player"]], fontsize=10)
        percent(ax.xaxis)
        ax.plot(early, rows, **raw)
        key = {
            "first 45": raw,
            "posterior mean": shrunk,
            "prior mean": PRIOR,
            "rest of season": season,
        }
        legend(ax, key)
        return ax

    def draw(ax: Axes, strength: int, mean: float, reveal: bool) -> str:
        kept = _AT_BATS / (_AT_BATS + strength)
        estimates = mean + kept * (early - mean)
        ax.axvline(mean, **PRIOR | {"linewidth": 1.5})
        ax.hlines(rows, early, estimates, color=MEAN["color"], linewidth=1)
        ax.plot(estimates, rows, **shrunk)
        readout = f"Share kept {kept:.2f}. Clemente {estimates[0]:.1%}, Alvis {estimates[-1]:.1%}."
        if not reveal:
            return readout
        ax.plot(later, rows, **season)
        return f"{readout} Typical miss {np.mean((estimates - later) ** 2) ** 0.5:.2%}."

    stops = [1, 3, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 3000, 10_000]
    return Explorer(
        draw,
        {
            "strength": steps("prior strength s", 10, stops),
            "mean": slider("prior mean μ", 0.265, 0.2, 0.35, 0.005, shown_as=".1%"),
            "reveal": switch("reveal the season"),
        },
        setup=setup,
        alt="A row for each of 18 batters, with his early average and an estimate nearer the mean.",
    )


def stein_errors(players: int, lead: Array, spread: float) -> tuple[Array, Array]:
    """James–Stein's exact mean squared error as a multiple of the MLE's: overall, and for a star.

    The other players' true chances have sd `spread`, and the star's is `lead` above their average,
    both in sds of luck. The share kept is not clipped at zero.
    """
    free, pull, share = players - 1, players - 3, 1 - 1 / players
    # The sum of squares is a noncentral chi-squared: a Poisson mixture of central ones.
    rate = (free * spread**2 + share * lead**2)[:, None] / 2
    extra = np.arange(int(rate.max() + 8 * rate.max() ** 0.5) + 10)
    weights = np.exp(special.xlogy(extra, rate) - rate - special.gammaln(extra + 1))
    degrees = free + 2 * extra
    inverse = weights @ (1 / (degrees - 2))
    # The expectation of (the star's deviation ÷ the sum of squares)².
    own = share * (weights @ (1 / (degrees * (degrees - 2))))
    own += (share * lead) ** 2 * (weights @ (1 / (degrees * (degrees + 2))))
    return 1 - pull**2 * inverse / players, 1 - 2 * pull * share * inverse + pull * (pull + 4) * own


def stein_and_the_star() -> Explorer:
    """James–Stein wins in total wherever the truth is, and can lose for one player."""
    lead = np.linspace(0, 10, 101)

    def setup() -> Axes:
        ax = new_axes(
            "The group always gains, and an exceptional player can pay for it",
            xlabel="the star's true lead over the others, in sds of luck",
            ylabel="squared error ÷ the MLE's",
            xlim=(0, 10),
            yscale="log",
            ylim=(0.05, 10),
        )
        ax.set_yticks([0.1, 0.2, 0.5, 1, 2, 5, 10])
        ax.yaxis.set_major_formatter("{x:g}")
        ax.minorticks_off()
        ax.axhline(1, **LIKELIHOOD)
        key = {"MLE": LIKELIHOOD, "James–Stein, all players": POSTERIOR}
        legend(ax, key | {"James–Stein, the star alone": SERIES[2]})
        return ax

    def draw(ax: Axes, players: int, spread: float) -> str:
        overall, star = stein_errors(players, lead, spread)
        ax.plot(lead, overall, **POSTERIOR)
        ax.plot(lead, star, **SERIES[2])
        return (
            f"Over all players the error is {overall[0]:.2f} to {overall[-1]:.2f} times the MLE's. "
            f"For the star it reaches {star.max():.2f} times."
        )

    return Explorer(
        draw,
        {
            "players": slider("players J", 18, 4, 30),
            "spread": slider("sd of the others", 0.5, 0, 3, 0.25),
        },
        setup=setup,
        alt="James–Stein's error relative to the MLE's, overall and for a star, against his lead.",
    )


def one_prior_or_all() -> Explorer:
    """A player's posterior under the best prior, and averaged over all priors."""
    batters = data.load("efron_morris_batting")
    hits = batters["hits"].to_numpy()
    kept, theta = np.linspace(0.005, 0.995, 100), np.linspace(0.1, 0.55, 151)
    means, strengths = np.linspace(0.18, 0.36, 46)[:, None], _AT_BATS * (1 - kept) / kept
    alpha, beta = means * strengths, (1 - means) * strengths
    log_evidences = {k: _log_evidence(alpha, beta, k, _AT_BATS) for k in set(hits)}
    log_total = np.sum([log_evidences[k] for k in hits], axis=0)
    logs = np.array([np.log(theta), np.log1p(-theta)])
    exponents = np.column_stack([alpha.ravel() - 1, beta.ravel() - 1])
    # Floored, because arithmetic on numbers that have nearly underflowed is slow.
    priors = np.exp(
        (np.einsum("ij,jk", exponents, logs) - special.betaln(alpha, beta).reshape(-1, 1)).clip(
            -100
        )
    )
    # Copying the data multiplies the log evidence, so its peak stays where the lecture found it.
    best = Beta.from_mean(hits.mean() / _AT_BATS, strength=793.3)
    plug_ins = {k: best.update(successes=k, trials=_AT_BATS) for k in set(hits)}
    plug_in_densities = {k: posterior.pdf(theta) for k, posterior in plug_ins.items()}
    hyperpriors = {"flat": (1, 1), "players are alike": (1, 6), "players differ a lot": (4, 2)}
    hyperdensities = {pair: Beta(*pair).pdf(kept) for pair in hyperpriors.values()}

    def setup() -> Sequence[Axes]:
        share, player = new_panels("Doubt about the prior widens the posterior of a player")
        share.set(xlabel="share kept, c", ylabel="density", xlim=(0, 1), ylim=(0, 12))
        player.set(xlabel="his chance of a hit", xlim=(0.12, 0.46), ylim=(0, 32))
        player.set_xticks([0.2, 0.3, 0.4])
        percent(player.xaxis)
        key = {"hyperprior": PRIOR, "hierarchical posterior": POSTERIOR}
        legend(share, key | {"empirical Bayes": SERIES[2]})
        share.axvline(_AT_BATS / (_AT_BATS + best.strength), **SERIES[2])
        return share, player

    def draw(panels: Sequence[Axes], k: int, hyperprior: tuple[int, int], players: int) -> str:
        share, player = panels
        before = hyperdensities[hyperprior]
        log_mass = log_total * players / len(hits) + np.log(before)
        mass = special.softmax(log_mass.clip(log_mass.max() - 100))
        # Each posterior is its prior, times the likelihood, over its evidence.
        density = np.einsum("i,ij", (mass / np.exp(log_evidences[k])).ravel(), priors)
        density *= np.exp([k, _AT_BATS - k] @ logs)
        plug_in = plug_ins[k]
        share.plot(kept, before, **PRIOR)
        share.plot(kept, mass.sum(axis=0) * len(kept), **POSTERIOR)
        player.plot(theta, plug_in_densities[k], **SERIES[2])
        player.plot(theta, density, **POSTERIOR)
        centre = np.average(theta, weights=density)
        sd = np.average((theta - centre) ** 2, weights=density) ** 0.5
        return (
            f"Mean share kept {np.sum(mass * kept):.2f}. Hierarchical: mean {centre:.1%}, sd "
            f"{sd:.1%}. Empirical Bayes: mean {plug_in.mean():.1%}, sd {plug_in.std():.1%}."
        )

    shown = batters.iloc[[0, 4, 7, 12, 17]]
    names = {f"{row.player}, {row.hits} hits": row.hits for row in shown.itertuples()}
    return Explorer(
        draw,
        {
            "k": choice("player", names),
            "hyperprior": choice("hyperprior on c", hyperpriors),
            "players": steps("players, by copying", 18, [18, 36, 72, 144, 288, 576]),
        },
        setup=setup,
        alt="The posterior of the share kept, and one player's posterior by two methods.",
    )


def penalty_scores(raw: Array, y: Array, seen: int, penalties: Array) -> tuple[Array, Array, Array]:
    """Ridge on the first `seen` rows: its leave-one-out miss, miss on the rest, and log evidence.

    The evidence takes the best noise sd for each penalty, and leaves out a constant. One singular
    value decomposition serves every penalty.
    """
    X = (raw - raw[:seen].mean(axis=0)) / raw[:seen].std(axis=0)
    y = y - y[:seen].mean()
    left, singular, right = np.linalg.svd(X[:seen], full_matrices=False)
    kept = singular[:, None] ** 2 / (singular[:, None] ** 2 + penalties)
    weights = right.T @ (kept * (left.T @ y[:seen] / singular)[:, None])
    residuals = y[:seen, None] - X[:seen] @ weights
    new_X, new_y = X[seen:], y[seen:]
    # The square, multiplied out, needs no table of hidden patients by penalties.
    cross = new_X.T @ new_X @ weights - 2 * (new_y @ new_X)[:, None]
    hidden = (new_y @ new_y + np.sum(weights * cross, axis=0)) / len(new_y)
    # Leaving a row out divides its residual by 1 minus its own share in its fitted value.
    left_out = residuals / (1 - 1 / seen - left**2 @ kept)
    log_evidence = (np.log1p(-kept).sum(axis=0) - seen * np.log(y[:seen] @ residuals)) / 2
    return np.mean(left_out**2, axis=0) ** 0.5, hidden**0.5, log_evidence


def two_ways_to_a_penalty() -> Explorer:
    """The ridge penalty by cross-validation and by evidence, in one clinic after another."""
    table = data.load("diabetes").to_numpy(float)
    penalties = np.logspace(-1, 3, 401)

    def setup() -> Sequence[Axes]:
        misses, evidence = new_panels("Small clinics choose noisily, by either method")
        for ax in (misses, evidence):
            log_axis(ax, 0.1, 1000, "penalty λ")
        misses.set(ylabel="typical miss, points", ylim=(35, 115))
        evidence.set(ylabel="evidence ÷ its maximum", ylim=(0, 1.05))
        key = {"leave one out": SERIES[1], "hidden patients": TRUTH, "evidence": LIKELIHOOD}
        legend(misses, key | {"choice": MEAN})
        return misses, evidence

    def draw(panels: Sequence[Axes], seen: int, clinic: int) -> str:
        misses, evidence = panels
        rows = np.roll(table, -50 * (clinic - 1), axis=0)
        left_out, hidden, log_evidence = penalty_scores(rows[:, :-1], rows[:, -1], seen, penalties)
        by_folds, by_evidence = left_out.argmin(), log_evidence.argmax()
        misses.plot(penalties, left_out, **SERIES[1])
        misses.plot(penalties, hidden, **TRUTH)
        evidence.plot(penalties, np.exp(log_evidence - log_evidence.max()), **LIKELIHOOD)
        mark(misses, penalties[by_folds], MEAN, left_out[by_folds])
        mark(evidence, penalties[by_evidence], MEAN, 1)
        picks = {
            "cross-validation": by_folds,
            "evidence": by_evidence,
            "hindsight": hidden.argmin(),
        }
        listed = (f"{name} {penalties[at]:.1f} ({hidden[at]:.1f})" for name, at in picks.items())
        return f"λ (and the miss on hidden patients) by {', '.join(listed)}."

    return Explorer(
        draw,
        {
            "clinic": slider("which clinic", 1, 1, 8),
            "seen": steps("patients N", 25, [25, 35, 50, 75, 100, 150, 200]),
        },
        setup=setup,
        alt="Ridge's leave-one-out miss, miss on hidden patients and evidence, by penalty.",
    )


def price_of_vagueness() -> Explorer:
    """The Bayes factor against an even sex ratio, as the rival's prior narrows."""
    births = data.load("arbuthnot_christenings").set_index("year")
    strengths = np.geomspace(0.1, 1e6, 200)

    def setup() -> Axes:
        ax = new_axes(
            "The Bayes factor depends heavily on the rival's prior",
            ylabel="Bayes factor, uneven : even",
            yscale="log",
            ylim=(1e-3, 1e3),
        )
        log_axis(ax, 0.1, 1e6, "strength of the rival's prior, Beta(s/2, s/2)")
        ax.yaxis.set_major_formatter("{x:,.10g}")
        ax.axhline(1, **TRUTH)
        legend(ax, {"Bayes factor": SERIES[2], "your prior": MEAN, "no preference": TRUTH})
        return ax

    def draw(ax: Axes, strength: float, year: int) -> str:
        boys, girls = births.loc[year].to_numpy()
        total = boys + girls

        def factor(s: Any) -> Any:
            return np.exp(_log_evidence(s / 2, s / 2, boys, total) + total * np.log(2))

        ax.plot(strengths, factor(strengths), **SERIES[2])
        ax.plot(strength, factor(strength), **MEAN)
        share = Beta(strength / 2 + boys, strength / 2 + girls).mean()
        return (
            f"{boys:,} boys and {girls:,} girls. Bayes factor {factor(strength):,.3g}. "
            f"Under the rival, the posterior mean share of boys is {share:.2%}."
        )

    stops = [0.2, 2, 20, 200, 2000, 20_000, 200_000]
    return Explorer(
        draw,
        {
            "strength": steps("prior strength s", 2, stops),
            "year": choice("year", {str(year): year for year in (1637, 1703, 1633, 1655)}),
        },
        setup=setup,
        alt="The Bayes factor for an uneven sex ratio against the strength of its prior.",
    )


EXPLORERS = [
    pooling_the_batters,
    stein_and_the_star,
    one_prior_or_all,
    two_ways_to_a_penalty,
    price_of_vagueness,
]
