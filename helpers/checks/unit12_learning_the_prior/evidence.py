"""The evidence of several groups: maximised, averaged over, and compared."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy

from helpers import data
from helpers.checks import Choice, FunctionExercise, Mistake, Option, ValueExercise
from helpers.checks.exercise import Probe
from helpers.inference import Gamma


def _count_terms(shape: float, rate: float, counts: Any, exposures: Any) -> Any:
    log_gamma = scipy.special.gammaln
    return (
        log_gamma(shape + counts)
        - log_gamma(shape)
        - log_gamma(counts + 1)
        - shape * np.log1p(exposures / rate)
        - counts * np.log1p(rate / exposures)
    )


def _counts_evidence(mean: float, strength: float, counts: Any, exposures: Any) -> float:
    return _count_terms(mean * strength, strength, counts, exposures).sum()


groups_log_evidence = FunctionExercise(
    name="groups_log_evidence",
    title="4. The evidence of several rates",
    reference=_counts_evidence,
    probes=[
        (0.7, 12, np.array([10, 3, 7]), np.array([10, 8, 5])),
        (2.5, 0.6, np.array([0, 9, 4, 1]), np.array([0.5, 2, 3, 1.5])),
        (0.2, 40, np.array([6, 0]), np.array([9, 4])),
        (30, 8, np.array([310, 95, 420]), np.array([10, 4, 12])),
    ],
    random_probe=lambda rng: (
        rng.uniform(0.2, 4),
        rng.uniform(0.5, 50),
        rng.poisson(6, 4),
        rng.uniform(1, 9, 4),
    ),
    mistakes=[
        Mistake(
            "one rate shared by all groups",
            lambda m, s, k, t: Gamma(m * s, rate=s).log_evidence(k, exposure=t),
            "That is the evidence if all the groups have the very same rate. They share a prior, "
            "and each draws its own rate from it, so each has its own integral.",
        ),
        Mistake(
            "counts pooled first",
            lambda m, s, k, t: _counts_evidence(m, s, k.sum(), t.sum()),
            "The totals cannot show how much the groups differ, which is what the strength "
            "describes. Score each group, then combine.",
        ),
        Mistake(
            "negative binomial's p flipped",
            lambda m, s, k, t: _count_terms(m * s, t, k, s).sum(),
            "In yours, a longer exposure predicts fewer events. SciPy's p is the number that is "
            "raised to the power of the shape.",
        ),
        Mistake(
            "mean used as the shape",
            lambda m, s, k, t: _count_terms(m, s, k, t).sum(),
            "A Gamma's mean is its shape divided by its rate. Which shape gives this mean?",
        ),
        Mistake(
            "exposures ignored",
            lambda m, s, k, t: _counts_evidence(m, s, k, 1),
            "Each count was gathered over its own exposure, and a longer one predicts more events.",
        ),
        Mistake(
            "sign reversed",
            lambda *given: -_counts_evidence(*given),
            "The log of a probability is never positive. This is a score to maximise, not a loss.",
        ),
        Mistake(
            "k! left out",
            lambda m, s, k, t: _counts_evidence(m, s, k, t) + scipy.special.gammaln(k + 1).sum(),
            "That would find the right peak, but the question wants every constant. One factor "
            "depends on the counts alone.",
        ),
        Mistake(
            "Γ(k) given for k!",
            lambda m, s, k, t: _counts_evidence(m, s, k, t) + np.log(k).sum(),
            "Γ(k) is (k − 1)!, so a factorial needs gammaln of one more.",
        ),
        Mistake(
            "probabilities added",
            lambda m, s, k, t: np.logaddexp.reduce(_count_terms(m * s, s, k, t)),
            "All the counts happened together, so their probabilities multiply. Add the logs.",
        ),
        Mistake(
            "groups not combined",
            lambda m, s, k, t: _count_terms(m * s, s, k, t),
            "Those are the groups' own log evidences. Combine them into one number.",
        ),
        Mistake(
            "averaged, not summed",
            lambda m, s, k, t: _counts_evidence(m, s, k, t) / len(k),
            "The log probability of all the counts is a sum over the groups.",
        ),
        Mistake(
            "rate read as a scale",
            lambda m, s, k, t: _count_terms(m * s, 1 / s, k, t).sum(),
            "The strength is the Gamma's rate, an imaginary exposure. You have used its "
            "reciprocal.",
        ),
        Mistake(
            "mean rate plugged in",
            lambda m, s, k, t: scipy.stats.poisson.logpmf(k, m * t).sum(),
            "That gives every group exactly the mean rate, and the strength does nothing. Average "
            "over each group's own rate.",
        ),
    ],
)


def _corps(
    pick: Callable[..., float] = lambda strength, evidence, miss: evidence,
    estimate: Callable[..., Any] = lambda k, mean, s: (k + mean * s) / (10 + s),
    unit: int = 1,
    power: float = 1,
    centre: Callable[[Any, Any], float] = lambda early, later: early.mean() / 10,
    score: Callable[[Any], float] = lambda misses: np.mean(misses**2),
) -> tuple[float, float]:
    kicks = data.load("horse_kicks")
    corps = np.unique(kicks["corps"], return_inverse=True)[1]
    deaths, first = kicks["deaths"].to_numpy(), kicks["year"].to_numpy() < 1885
    early, later = np.bincount(corps, deaths * first), np.bincount(corps, deaths * ~first) / 10
    mean = centre(early, later)
    rows = [
        (s, _counts_evidence(mean, s, early, 10), score(estimate(early, mean, s) - later))
        for s in (1, 3, 10, 30, 100, 300)
    ]
    strength, _, miss = max(rows, key=lambda row: pick(*row))
    return strength, (unit**2 * miss) ** power


corps_pooling = ValueExercise(
    name="corps_pooling",
    title="5. Between one rate and fourteen",
    reference=_corps,
    mistakes=[
        Mistake(
            "chosen with hindsight",
            partial(_corps, pick=lambda strength, evidence, miss: -miss),
            "That strength has the best score on the second decade, which nobody knew in 1884. "
            "Choose from the first decade alone.",
        ),
        Mistake(
            "mode given for the mean",
            partial(_corps, estimate=lambda k, mean, s: (k + mean * s - 1) / (10 + s)),
            "The strength is right, but you scored each posterior's mode. Score its mean.",
        ),
        Mistake(
            "totals scored, not rates",
            partial(_corps, unit=10),
            "The strength is right, but that score is for deaths in a decade. Use deaths a year.",
        ),
        Mistake(
            "square root taken",
            partial(_corps, power=0.5),
            "The strength is right, and that is the typical miss. Give the mean squared miss.",
        ),
        Mistake(
            "μ is a decade's deaths",
            partial(_corps, centre=lambda early, later: early.mean()),
            "The rates are deaths a year, so their mean must be too. Each total covers ten years.",
        ),
        Mistake(
            "μ from all twenty years",
            partial(_corps, centre=lambda early, later: (early.mean() / 10 + later.mean()) / 2),
            "The second decade has leaked into your prior's mean. Use the first alone.",
        ),
        Mistake(
            "exposure left out of the update",
            partial(_corps, estimate=lambda k, mean, s: (k + mean * s) / (1 + s)),
            "The strength is right. The Gamma's rate gains the whole exposure, not 1.",
        ),
        Mistake(
            "yearly rate used as the count",
            partial(_corps, estimate=lambda k, mean, s: (k / 10 + mean * s) / (10 + s)),
            "The strength is right. The Gamma's shape gains all the deaths, not the deaths a year.",
        ),
        Mistake(
            "own rates scored",
            partial(_corps, estimate=lambda k, mean, s: k / 10),
            "The strength is right, but you scored each corps' own rate. Shrink it first.",
        ),
        Mistake(
            "squares added, not averaged",
            partial(_corps, score=lambda misses: np.sum(misses**2)),
            "The strength is right, and that is the total over the corps. Give the mean.",
        ),
        Mistake(
            "absolute misses scored",
            partial(_corps, score=lambda misses: np.abs(misses).mean()),
            "The strength is right, but the score squares each miss.",
        ),
        Mistake(
            "weakest prior chosen",
            partial(_corps, pick=lambda strength, evidence, miss: -evidence),
            "That strength makes the data least probable. Choose the highest log evidence, and "
            "check that each exposure in it is ten years.",
        ),
    ],
)


def _log_sequences(alpha: Any, beta: Any, successes: Any, trials: Any) -> Any:
    log_beta = scipy.special.betaln
    return log_beta(alpha + successes, beta + trials - successes) - log_beta(alpha, beta)


def _log_ways(k: Any, n: Any) -> Any:
    return -np.log1p(n) - scipy.special.betaln(k + 1, n - k + 1)


def _rates(
    mean: float,
    strengths: Any,
    hyperprior: Any,
    successes: Any,
    trials: Any,
    weigh: Callable[[Any, Any], Any] = lambda logs, prior: logs.sum(axis=1, keepdims=True) + prior,
    plug_in: Callable[[Any, Any], float] | None = None,
    masses: Callable[[Any], Any] = lambda logs: scipy.special.softmax(logs, axis=0),
    less: int = 0,
) -> Any:
    """`weigh` turns log evidences (strength by group) and a log hyperprior into log weights."""
    s = strengths[:, None]
    logs = _log_sequences(mean * s, (1 - mean) * s, successes, trials)
    weights = masses(weigh(logs, np.log(hyperprior)[:, None]))
    if plug_in:
        s = plug_in(weights, s)
    return np.sum(weights * (successes + mean * s - less) / (trials + s - 2 * less), axis=0)


def _unequal_groups(rng: np.random.Generator) -> Probe:
    trials = rng.integers(4, 60, size=rng.integers(2, 6))
    return rng.binomial(trials, rng.beta(2, 6, len(trials))), trials


def _rates_from_counts(
    combine: Callable[..., Any], mean: float, strengths: Any, hyperprior: Any, k: Any, n: Any
) -> Any:
    """`combine` turns the counts' probabilities and a hyperprior into the weights themselves."""
    return _rates(
        mean,
        strengths,
        hyperprior,
        k,
        n,
        weigh=lambda logs, prior: combine(np.exp(logs + _log_ways(k, n)), np.exp(prior[:, 0])),
        masses=lambda weights: weights[:, None],
    )


hierarchical_rates = FunctionExercise(
    name="hierarchical_rates",
    title="9. A hierarchy for branches of any size",
    reference=lambda mean, strengths, hyperprior, successes, trials: _rates(
        mean, strengths, hyperprior, successes, trials
    ),
    probes=[
        (mean, *map(np.array, lists))
        for mean, *lists in [
            (0.1, [5, 30, 200], [0.2, 0.5, 0.3], [5, 2, 9], [20, 45, 80]),
            (0.3, [2, 50], [0.3, 0.7], [0, 7, 4, 3], [6, 12, 30, 5]),
            (0.08, [3, 10, 100, 1000], [0.4, 0.3, 0.2, 0.1], [0, 4], [15, 18]),
            (0.2, [10, 60], [0.6, 0.4], [300, 520, 4], [2000, 1900, 9]),
        ]
    ],
    random_probe=lambda rng: (
        rng.uniform(0.05, 0.5),
        np.sort(rng.uniform(1, 200, 3)),
        rng.dirichlet([3, 3, 3]),
        *_unequal_groups(rng),
    ),
    mistakes=[
        Mistake(
            "best strength plugged in",
            partial(_rates, plug_in=lambda weights, s: s.flat[weights.argmax()]),
            "That keeps only the most probable strength, as empirical Bayes does. Every strength "
            "should count, in proportion to its posterior probability.",
        ),
        Mistake(
            "mean strength plugged in",
            partial(_rates, plug_in=lambda weights, s: np.sum(weights * s)),
            "The estimate is not linear in s, so the estimate at the average strength is not the "
            "average of the estimates. Shrink first, then average.",
        ),
        Mistake(
            "hyperprior ignored",
            partial(_rates, weigh=lambda logs, prior: logs.sum(axis=1, keepdims=True)),
            "You weigh the strengths by their evidence alone, but they were not equally probable "
            "beforehand.",
        ),
        Mistake(
            "hyperprior never updated",
            partial(_rates, weigh=lambda logs, prior: prior),
            "You weigh the strengths as you did before seeing the data. The groups show which "
            "strengths are plausible.",
        ),
        Mistake(
            "each group weighs the strengths alone",
            partial(_rates, weigh=lambda logs, prior: logs + prior),
            "Your groups learn nothing from each other. They share one strength, and all of "
            "their data are evidence about it.",
        ),
        Mistake(
            "a probability added to a log",
            partial(
                _rates, weigh=lambda logs, prior: logs.sum(axis=1, keepdims=True) + np.exp(prior)
            ),
            "Multiplying the evidence by the hyperprior means adding the logarithms of both.",
        ),
        Mistake(
            "strengths weighted equally",
            partial(_rates, weigh=lambda logs, prior: 0 * prior),
            "A plain average ignores both the hyperprior and the evidence. Weigh each strength by "
            "its posterior probability.",
        ),
        Mistake(
            "modes averaged",
            partial(_rates, less=1),
            "You have averaged MAPs. The mean of a mixture is the average of its means.",
        ),
        Mistake(
            "log evidences averaged",
            partial(_rates, weigh=lambda logs, prior: logs.mean(axis=1, keepdims=True) + prior),
            "That gives all the branches together the say of one. Their log evidences add.",
        ),
        Mistake(
            "sequence's probability underflows",
            partial(_rates, masses=lambda logs: np.exp(logs) / np.exp(logs).sum()),
            "With thousands of members every evidence underflows to 0. Subtract the largest log "
            "before you exponentiate.",
        ),
        Mistake(
            "weights not normalised",
            partial(_rates_from_counts, lambda each, prior: each.prod(axis=1) * prior),
            "Evidence × hyperprior is only proportional to the posterior. Divide by the total.",
        ),
        Mistake(
            "probabilities added",
            partial(_rates_from_counts, lambda p, prior: p.sum(axis=1) * prior / (prior @ p).sum()),
            "All the branches' counts happened together, so their probabilities multiply.",
        ),
    ],
)

endless_hyperprior = Choice(
    name="endless_hyperprior",
    title="10. Where does the grid end?",
    right="b",
    wrong={
        "a": Option(
            "evidence assumed to vanish",
            "A huge strength says that the players are identical. Are the batters' counts "
            "improbable if they are?",
        ),
        "c": Option(
            "strength read backwards",
            "The new cells are at large strengths. Does a strong shared prior keep more of a "
            "player's own deviation, or less?",
        ),
        "d": Option(
            "average confused with peak",
            "The peak stays where it was, but a posterior mean depends on where the mass is. "
            "Count the cells near the peak, and the cells far beyond it.",
        ),
    },
)


def _log_factor(alpha: float, beta: float, successes: Any, trials: Any) -> float:
    same = _log_sequences(alpha, beta, successes.sum(), trials.sum())
    return _log_sequences(alpha, beta, successes, trials).sum() - same


def _verdict(
    alpha: float,
    beta: float,
    successes: Any,
    trials: Any,
    prior_chance: float,
    log_factor: Callable[..., float] = _log_factor,
    log_odds: Callable[[float], float] = lambda chance: np.log(chance / (1 - chance)),
) -> tuple[float, float]:
    found = log_factor(alpha, beta, successes, trials)
    return found, scipy.special.expit(found + log_odds(prior_chance))


def _log_factor_of_counts(alpha: float, beta: float, successes: Any, trials: Any) -> float:
    extra = _log_ways(successes, trials).sum() - _log_ways(successes.sum(), trials.sum())
    return _log_factor(alpha, beta, successes, trials) + extra


def _unnormalised_factor(alpha: float, beta: float, successes: Any, trials: Any) -> float:
    spare = (len(trials) - 1) * scipy.special.betaln(alpha, beta)
    return _log_factor(alpha, beta, successes, trials) + spare


def _read_as(probability: Callable[[float, float], float], *given: Any) -> tuple[float, float]:
    """The right log Bayes factor, with what `probability` makes of it and the prior chance."""
    found = _log_factor(*given[:-1])
    return found, probability(found, given[-1])


def _log_ratio_of_fits(alpha: float, beta: float, successes: Any, trials: Any) -> float:
    def best(k: Any, n: Any) -> float:
        return np.sum(scipy.special.xlogy(k, k / n) + scipy.special.xlogy(n - k, 1 - k / n))

    return best(successes, trials) - best(successes.sum(), trials.sum())


differ_or_same = FunctionExercise(
    name="differ_or_same",
    title="11. Do the groups differ?",
    reference=lambda alpha, beta, successes, trials, prior_chance: _verdict(
        alpha, beta, successes, trials, prior_chance
    ),
    probes=[
        (2, 18, np.array([9, 2]), np.array([40, 55]), 0.2),
        (0.5, 3, np.array([3, 0, 5]), np.array([12, 9, 30]), 0.7),
        (4, 2, np.array([7, 15]), np.array([10, 19]), 0.4),
        (1, 3, np.array([610, 540]), np.array([3000, 3100]), 0.1),
    ],
    random_probe=lambda rng: (
        *rng.uniform(0.5, 9, 2),
        *_unequal_groups(rng),
        rng.uniform(0.05, 0.95),
    ),
    mistakes=[
        Mistake(
            "evidences of different data compared",
            partial(_verdict, log_factor=_log_factor_of_counts),
            "One evidence is for the separate counts and the other for their total, so their "
            "binomial coefficients differ. Both models must explain the very same data.",
        ),
        Mistake(
            "ratio upside down",
            partial(_verdict, log_factor=lambda *given: -_log_factor(*given)),
            "Yours is high when the groups look alike. The model in which they differ goes on top.",
        ),
        Mistake(
            "rates fitted, not averaged",
            partial(_verdict, log_factor=_log_ratio_of_fits),
            "That compares the two best fits, which the larger model can never lose. An evidence "
            "averages the likelihood over the prior.",
        ),
        Mistake(
            "prior odds left out",
            partial(_verdict, log_odds=lambda chance: 0),
            "The Bayes factor is right, but your probability assumes that the two models started "
            "level.",
        ),
        Mistake(
            "probability used as odds",
            partial(_verdict, log_odds=np.log),
            "The Bayes factor is right, but it multiplies odds. A chance of 1/2 is odds of 1.",
        ),
        Mistake(
            "logarithm not taken",
            lambda *given: (np.exp(_verdict(*given)[0]), _verdict(*given)[1]),
            "That is the Bayes factor itself. The first number should be its natural logarithm.",
        ),
        Mistake(
            "prior's normaliser left out",
            partial(_verdict, log_factor=_unnormalised_factor),
            "B(α, β) does not cancel. One model divides by it for every group, and the other once.",
        ),
        Mistake(
            "β gains N, not N − k",
            partial(_verdict, log_factor=lambda a, b, k, n: _log_factor(a, b, k, n + k)),
            "The second argument of B gains the failures, not all the trials.",
        ),
        Mistake(
            "prior odds upside down",
            partial(_verdict, log_odds=lambda chance: np.log(1 / chance - 1)),
            "The Bayes factor is right, but `prior_chance` belongs to M1, which goes on top.",
        ),
        Mistake(
            "odds given for the probability",
            partial(_read_as, lambda log, chance: np.exp(log) * chance / (1 - chance)),
            "The Bayes factor is right, and the second number is the posterior odds. Convert them.",
        ),
        Mistake(
            "log factor used as the factor",
            partial(_read_as, lambda log, chance: log * chance / (log * chance + 1 - chance)),
            "The first number is right, but it is a logarithm. Undo that before you multiply the "
            "odds.",
        ),
        Mistake(
            "probability of M0",
            lambda *given: (_verdict(*given)[0], 1 - _verdict(*given)[1]),
            "The Bayes factor is right, but the second number belongs to the shared rate.",
        ),
        Mistake(
            "factor multiplies the probability",
            partial(_read_as, lambda log, chance: np.exp(log) * chance),
            "A Bayes factor multiplies odds. Go from probability to odds, and back.",
        ),
    ],
)
