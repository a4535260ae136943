"""The exercises of sheet 3. They stay in one module, to which docs/extending.md has users add."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from math import comb, lgamma, log
from typing import Any

import numpy as np

from helpers import data
from helpers.checks import Choice, FunctionExercise, Mistake, Option, ValueExercise
from helpers.checks.exercise import Probe
from helpers.inference import Beta

Estimator = Callable[[float, float, Any, int], Any]


def _prior_and_data(rng: np.random.Generator) -> Probe:
    trials = int(rng.integers(1, 80))
    successes = int(rng.choice([0, trials, *rng.integers(0, trials + 1, size=3)]))
    return rng.uniform(0.1, 3), rng.uniform(0.1, 6), successes, trials


def _peaked_prior(rng: np.random.Generator) -> Probe:
    return rng.uniform(1.1, 8), rng.uniform(1.1, 60)


def _mode(alpha: float, beta: float, successes: int, trials: int) -> float:
    return Beta(alpha, beta).update(successes=successes, trials=trials).mode()


def _formula(alpha: float, beta: float, successes: Any, trials: int) -> Any:
    return (successes + alpha - 1) / (trials + alpha + beta - 2)


def _floored(*given: Any) -> float:
    return max(_formula(*given), 0)


def _clipped(*given: Any) -> float:
    return min(_floored(*given), 1)


def _edge_from_prior(alpha: float, beta: float, successes: int, trials: int) -> float:
    return 0 if alpha <= 1 else 1 if beta <= 1 else _formula(alpha, beta, successes, trials)


def _edge_from_data(alpha: float, beta: float, successes: int, trials: int) -> float:
    if successes in (0, trials):
        return successes / trials
    return _formula(alpha, beta, successes, trials)


def _mean(alpha: float, beta: float, successes: Any, trials: int) -> Any:
    return (successes + alpha) / (trials + alpha + beta)


def _mle(alpha: float, beta: float, successes: Any, trials: int) -> Any:
    return successes / trials


_MEAN_FOR_MAP = "mean given for the MAP"
_MEAN_IS_NOT_PEAK = (
    "That uses the posterior's mean, its balance point. The MAP is its highest point, and for a "
    "lopsided Beta the two differ. Which pseudo-counts belong to the mode?"
)
_ALL_TRIALS = "β gains N, not N − k"
_ONLY_STAYERS = (
    "The second parameter has gained every trial, so the successes are counted on both sides. "
    "What is the exponent of 1 − θ in the likelihood?"
)

_SWAPPED = "successes and failures swapped"
_SUCCESS_IS_THETA = (
    "A success is a factor of θ, so it should move the posterior towards 1. Which parameter "
    "does that?"
)
_WRONG_EDGE = "formula clipped to the wrong edge"
_NEGATIVE_DENOMINATOR = (
    "Clipping the formula fails when its denominator is negative: it lands on the wrong edge. "
    "Decide from the posterior's parameters whether the density falls or rises."
)
_ONE_EDGE = "clipped at zero only"
_TWO_EDGES = "You keep the formula from going below 0. When can it go above 1?"
_PRIOR_EDGE = "edge decided from the prior"
_TEST_AFTER_UPDATE = (
    "A prior that is highest at an edge need not give a posterior that is. Test the parameters "
    "after the update."
)
_DATA_EDGE = "edge decided from the data"
_PRIOR_KEEPS_AWAY = (
    "No successes put the MLE at an edge, but a prior can keep the MAP away from it. Test the "
    "posterior's parameters."
)

# Each takes the prior and the data.
_WRONG_MODES = [
    Mistake(_MEAN_FOR_MAP, _mean, _MEAN_IS_NOT_PEAK),
    Mistake(
        "prior ignored",
        _mle,
        "That is the MLE, the peak of the likelihood alone. Multiply by the prior before you look "
        "for the peak.",
    ),
    Mistake(
        "data ignored",
        lambda a, b, k, n: _mode(a, b, 0, 0),
        "That is the mode of the prior. Update it with the data first.",
    ),
    Mistake(_ALL_TRIALS, lambda a, b, k, n: _mode(a, b + k, k, n), _ONLY_STAYERS),
    Mistake(
        "only one 1 taken from the denominator",
        lambda a, b, k, n: _clipped(a, b, k, n + 1),
        "The denominator is the sum of both exponents, and each is 1 less than its parameter.",
    ),
    Mistake(
        "1 not taken from the numerator",
        lambda a, b, k, n: _formula(a, b, k + 1, n),
        "The numerator is the exponent of θ, which is 1 less than the posterior's first parameter.",
    ),
    Mistake(
        "2 not taken from the denominator",
        lambda a, b, k, n: _clipped(a, b, k, n + 2),
        "Your denominator is the posterior's strength. The mode's is the sum of the two exponents.",
    ),
    Mistake(
        "1 taken away twice",
        lambda a, b, k, n: _clipped(a - 1, b - 1, k, n),
        "You have put the exponents into a formula that expects the parameters.",
    ),
    Mistake(_SWAPPED, lambda a, b, k, n: _mode(a, b, n - k, n), _SUCCESS_IS_THETA),
]

gym_map = ValueExercise(
    name="gym_map",
    title="1. By hand",
    reference=lambda: _mode(3, 27, 4, 25),
    mistakes=[
        Mistake(each.name, partial(each.wrong, 3, 27, 4, 25), each.message) for each in _WRONG_MODES
    ],
    rtol=1e-3,
)

beta_update = FunctionExercise(
    name="beta_update",
    title="2. The update",
    reference=lambda alpha, beta, successes, trials: (alpha + successes, beta + trials - successes),
    probes=[(2, 38, 5, 50), (0.5, 9.5, 3, 20), (7, 3, 11, 12), (3, 5, 0, 9), (2.5, 4, 0, 0)],
    random_probe=_prior_and_data,
    mistakes=[
        Mistake(_ALL_TRIALS, lambda a, b, k, n: (a + k, b + n), _ONLY_STAYERS),
        Mistake(
            "exponents read as parameters",
            lambda a, b, k, n: (a + k - 1, b + n - k - 1),
            "Those are the exponents of θ and 1 − θ. How do a Beta's parameters relate to its "
            "exponents? With no data you should get the prior back.",
        ),
        Mistake(_SWAPPED, lambda a, b, k, n: (a + n - k, b + k), _SUCCESS_IS_THETA),
        Mistake(
            "prior left out",
            lambda a, b, k, n: (k, n - k),
            "Those are the counts alone. The prior's kernel is a factor of the posterior too.",
        ),
        Mistake(
            "failures left out",
            lambda a, b, k, n: (a + k, b),
            "A failure is evidence too. Each one brings a factor of 1 − θ.",
        ),
        Mistake(
            "both parameters gain k",
            lambda a, b, k, n: (a + k, b + k),
            "The second parameter goes with 1 − θ. Which trials bring that factor?",
        ),
        Mistake(
            "α gains N, not k",
            lambda a, b, k, n: (a + n, b + n - k),
            "The first parameter has gained every trial. What is the exponent of θ in the "
            "likelihood?",
        ),
        Mistake(
            "β gains k − N",
            lambda a, b, k, n: (a + k, b + k - n),
            "Your second parameter shrinks with every failure, and can even go negative. Data "
            "only add to it: check the order of your subtraction.",
        ),
        Mistake(
            "β gains N + k",
            lambda a, b, k, n: (a + k, b + n + k),
            "The strength should grow by exactly N. How many of the trials were failures?",
        ),
        Mistake(
            "1 added to each parameter",
            lambda a, b, k, n: (a + k + 1, b + n - k + 1),
            "α and β are parameters already, so there is no 1 to add. With no data you should get "
            "the prior back.",
        ),
    ],
)

beta_map = FunctionExercise(
    name="beta_map",
    title="3. The MAP, edges included",
    reference=_mode,
    probes=[
        (2, 38, 5, 50),
        (0.5, 9.5, 5, 50),
        (7, 3, 11, 12),
        (4, 0.5, 2, 9),
        (3, 12, 0, 20),
        (0.5, 9.5, 0, 50),
        (3, 0.5, 8, 8),
        (1, 4, 0, 10),
        (0.2, 0.3, 0, 1),
        (0.3, 0.2, 1, 1),
    ],
    random_probe=_prior_and_data,
    mistakes=[
        *_WRONG_MODES,
        Mistake(
            "mode formula used at a boundary",
            _formula,
            "The formula finds where the slope is zero, which is a peak only if both posterior "
            "parameters exceed 1. Otherwise it leaves the range from 0 to 1. Sketch this "
            "posterior: where is it highest?",
        ),
        Mistake(_WRONG_EDGE, _clipped, _NEGATIVE_DENOMINATOR),
        Mistake(_ONE_EDGE, _floored, _TWO_EDGES),
        Mistake(_PRIOR_EDGE, _edge_from_prior, _TEST_AFTER_UPDATE),
        Mistake(
            "upper edge forgotten",
            lambda a, b, k, n: 0 if a + k <= 1 else _formula(a, b, k, n),
            "You handle a density that only falls. What about one that only rises?",
        ),
        Mistake(_DATA_EDGE, _edge_from_data, _PRIOR_KEEPS_AWAY),
        Mistake(
            "edges swapped",
            lambda a, b, k, n: 1 if a + k <= 1 else 0 if b + n - k <= 1 else _formula(a, b, k, n),
            "A first parameter below 1 makes the power of θ negative. At which end does that blow "
            "up?",
        ),
        Mistake(
            "every edge put at zero",
            lambda a, b, k, n: _mode(a, b, k, n) if b + n - k > 1 else 0,
            "The formula fails at both edges, but only a density that falls is highest at 0.",
        ),
    ],
)


def _cost(theta: float, successes: float, failures: float) -> float:
    return -successes * log(theta) - failures * log(1 - theta)


def _objective(theta: float, alpha: float, beta: float, successes: int, trials: int) -> float:
    return _cost(theta, successes + alpha - 1, trials - successes + beta - 1)


_BRACKETS = "The minus sign applies to the whole logarithm. Check your brackets."

map_objective = FunctionExercise(
    name="map_objective",
    title="4. Loss plus regulariser",
    reference=_objective,
    probes=[
        (0.1, 2, 38, 5, 50),
        (0.03, 0.5, 9.5, 2, 20),
        (0.8, 7, 3, 11, 12),
        (0.2, 3, 5, 0, 9),
        (0.4, 3, 6, 700, 2000),
    ],
    random_probe=lambda rng: (rng.uniform(0.01, 0.99), *_prior_and_data(rng)),
    mistakes=[
        Mistake(
            "sign reversed",
            lambda *given: -_objective(*given),
            "That is the log posterior, which is highest at the MAP. An objective to minimise "
            "should be lowest there.",
        ),
        Mistake(
            "log prior added",
            lambda t, a, b, k, n: _cost(t, k, n - k) - _cost(t, a - 1, b - 1),
            "Your regulariser rewards the rates that the prior finds implausible. Both terms come "
            "from the same logarithm of a product, and get the same sign.",
        ),
        Mistake(
            "parameters used as exponents",
            lambda t, a, b, k, n: _objective(t, a + 1, b + 1, k, n),
            "With α = β = 1 the prior is flat and should cost nothing, but yours does. Look at the "
            "exponents in the kernel.",
        ),
        Mistake(
            "loss averaged",
            lambda t, a, b, k, n: _cost(t, k, n - k) / n + _cost(t, a - 1, b - 1),
            "With an averaged loss, more customers bring no more weight, so the prior is never "
            "outvoted. The NLL is a sum.",
        ),
        Mistake(
            "constants kept",
            lambda t, a, b, k, n: (
                _objective(t, a, b, k, n) - log(comb(n, k)) + lgamma(a) + lgamma(b) - lgamma(a + b)
            ),
            "This has the right minimum, but it includes C(N, k) and B(α, β), as SciPy's logpmf "
            "and logpdf do. The exercise asks for the terms that contain θ.",
        ),
        Mistake(
            "product first, then log",
            lambda t, a, b, k, n: -np.log(t ** (k + a - 1) * (1 - t) ** (n - k + b - 1)),
            "With many trials the product underflows to zero before its logarithm is taken. Take "
            "logarithms first.",
        ),
        Mistake(
            "exponent N, not N − k",
            lambda t, a, b, k, n: _objective(t, a, b, k, n + k),
            "Your loss charges every trial as a failure, the successes included.",
        ),
        Mistake(
            "regulariser left out",
            lambda t, a, b, k, n: _objective(t, 1, 1, k, n),
            "That is the loss alone, which is lowest at the MLE.",
        ),
        Mistake(
            "loss left out",
            lambda t, a, b, k, n: _objective(t, a, b, 0, 0),
            "That is the regulariser alone, which never looks at the data.",
        ),
        Mistake(
            "log-likelihood used as the loss",
            lambda t, a, b, k, n: _objective(t, a, b, -k, -n),
            "Your first term rewards a bad fit. The NLL is minus the log-likelihood.",
        ),
        Mistake(
            "minus sign on the first term only",
            lambda t, a, b, k, n: _cost(t, k + a - 1, -(n - k + b - 1)),
            f"Your terms in log(1 − θ) have the wrong sign: failures lower the cost. {_BRACKETS}",
        ),
        Mistake(
            "brackets missing from the loss",
            lambda t, a, b, k, n: _cost(t, k, k - n) + _cost(t, a - 1, b - 1),
            f"Your regulariser is right, but failures lower your loss. {_BRACKETS}",
        ),
        Mistake(
            "brackets missing from the regulariser",
            lambda t, a, b, k, n: _cost(t, k, n - k) + _cost(t, a - 1, 1 - b),
            f"Your loss is right, but the prior's term in β has the wrong sign. {_BRACKETS}",
        ),
        Mistake(
            "prior not logged",
            lambda t, a, b, k, n: _cost(t, k, n - k) - t ** (a - 1) * (1 - t) ** (b - 1),
            "You take the kernel itself from a logarithm. Both terms must be logarithms.",
        ),
        Mistake(
            "B(α, β) kept",
            lambda t, a, b, k, n: _cost(t, k, n - k) - Beta(a, b).logpdf(t),
            "This has the right minimum, but it uses the whole prior density. The exercise asks "
            "for the kernel.",
        ),
    ],
)

customers_needed = FunctionExercise(
    name="customers_needed",
    title="5. How much data is enough?",
    reference=lambda alpha, beta, weight: (alpha + beta - 2) * weight / (1 - weight),
    probes=[(2, 38, 0.9), (3, 10, 0.7), (1.5, 4, 0.2), (50, 950, 0.35)],
    random_probe=lambda rng: (*_peaked_prior(rng), rng.uniform(0.05, 0.95)),
    mistakes=[
        Mistake(
            "pseudo-counts of the mean",
            lambda a, b, w: (a + b) * w / (1 - w),
            "That is right for the posterior mean. For the mode, the prior is worth fewer "
            "imaginary customers than its strength.",
        ),
        Mistake(
            "weight given to the prior",
            lambda a, b, w: (a + b - 2) * (1 - w) / w,
            "Yours asks for fewer customers as the weight rises. Here w is the weight on the data.",
        ),
        Mistake(
            "share of the imaginary customers",
            lambda a, b, w: (a + b - 2) * w,
            "The weight is N's share of all the customers, real and imaginary, so N appears in "
            "the denominator too. Solve for it.",
        ),
        Mistake(
            "imaginary customers included",
            lambda a, b, w: (a + b - 2) / (1 - w),
            "That is the real and the imaginary customers together. She has to watch only the "
            "real ones.",
        ),
        Mistake(
            "only one 1 taken from the strength",
            lambda a, b, w: (a + b - 1) * w / (1 - w),
            "The imaginary customers are both exponents together, and each is 1 less than its "
            "parameter.",
        ),
        Mistake(
            "imaginary customers divided by the weight",
            lambda a, b, w: (a + b - 2) / w,
            "Yours asks for fewer customers as the weight rises. Start from w = N/(N + n₀).",
        ),
        Mistake(
            "sign lost in solving",
            lambda a, b, w: (a + b - 2) * w / (1 + w),
            "As w nears 1, N should grow without bound. Check the sign as you collect the terms "
            "in N.",
        ),
        Mistake(
            "rounded up",
            lambda a, b, w: np.ceil(round((a + b - 2) * w / (1 - w), 9)),
            "Sensible for real customers, but the exercise asks you not to round.",
        ),
    ],
)


def _pooled(alpha: float, beta: float, churners: Sequence[int], customers: Sequence[int]) -> float:
    return _mode(alpha, beta, sum(churners), sum(customers))


pooled_map = FunctionExercise(
    name="pooled_map",
    title="6. Find the bug",
    reference=_pooled,
    probes=[
        (2, 38, [5, 9, 1], [50, 70, 20]),
        (3, 7, [0, 4], [6, 15]),
        (1.5, 4, [2, 0, 7, 3], [9, 4, 30, 11]),
        (2, 38, [5], [50]),
    ],
    random_probe=lambda rng: (
        *_peaked_prior(rng),
        rng.integers(0, 10, size=4).tolist(),
        rng.integers(10, 90, size=4).tolist(),
    ),
    mistakes=[
        Mistake(
            "prior counted every month",
            lambda a, b, ks, ns: _pooled(1 + len(ks) * (a - 1), 1 + len(ks) * (b - 1), ks, ns),
            "This is still the colleague's bug: a new set of imaginary customers arrives with "
            "every month. Averaging the months' counts has the same effect. How many priors does "
            "the posterior contain?",
        ),
        Mistake(
            "monthly MAPs averaged",
            lambda a, b, ks, ns: np.mean([_mode(a, b, k, n) for k, n in zip(ks, ns, strict=True)]),
            "Each monthly MAP is shrunk by the whole prior, so their average is too, however many "
            "months there are. Combine the data before you estimate.",
        ),
        Mistake(
            "only the last month used",
            lambda a, b, ks, ns: _mode(a, b, ks[-1], ns[-1]),
            "The earlier months have been overwritten. Every customer is evidence about the rate.",
        ),
        Mistake(
            _MEAN_FOR_MAP, lambda a, b, ks, ns: _mean(a, b, sum(ks), sum(ns)), _MEAN_IS_NOT_PEAK
        ),
        Mistake(
            "prior ignored",
            lambda a, b, ks, ns: sum(ks) / sum(ns),
            "That is the pooled MLE. The prior was counted too often, but it should still count.",
        ),
        Mistake(
            "only the first month used",
            lambda a, b, ks, ns: _mode(a, b, ks[0], ns[0]),
            "The later months never count. Is your `return` inside the loop?",
        ),
        Mistake(
            "imaginary customers still added monthly",
            lambda a, b, ks, ns: _pooled(a, b + (len(ks) - 1) * (a + b - 2), ks, ns),
            "You have mended `top`, and `bottom` has the same fault.",
        ),
        Mistake(
            "imaginary churners still added monthly",
            lambda a, b, ks, ns: _formula(a, b, sum(ks) + (len(ks) - 1) * (a - 1), sum(ns)),
            "You have mended `bottom`, and `top` has the same fault.",
        ),
        Mistake(_ALL_TRIALS, lambda a, b, ks, ns: _pooled(a, b + sum(ks), ks, ns), _ONLY_STAYERS),
        Mistake(
            "monthly shares averaged",
            lambda a, b, ks, ns: np.mean(np.divide(ks, ns)),
            "That gives a small month as much say as a large one, and the prior none.",
        ),
    ],
)

writeup_prior = ValueExercise(
    name="writeup_prior",
    title="7(b). A write-up that does not add up",
    reference=lambda: (52.5 - 50, 497.5 - 450),
    mistakes=[
        Mistake(
            "N taken from β, not N − k",
            lambda: (52.5 - 50, 497.5 - 500),
            "A Beta's parameters are positive. Not all 500 customers were added to the second one.",
        ),
        Mistake(
            "exponents read as parameters",
            lambda: (52.5 - 1 - 50, 497.5 - 1 - 450),
            "Those are the prior's exponents. The update turns parameters into parameters, with no "
            "1 to add or take away.",
        ),
        Mistake(
            "the stated prior repeated",
            lambda: (2, 38),
            "That is the prior which the report claims. Update it, and you will not get the "
            "report's posterior. Work backwards from that posterior.",
        ),
        Mistake(
            "1 added to each parameter",
            lambda: (52.5 + 1 - 50, 497.5 + 1 - 450),
            "The −1 belongs to the mode's formula. The update has no 1 to undo.",
        ),
        Mistake(
            "difference of the posteriors",
            lambda: (52.5 - 52, 497.5 - 488),
            "That is how far the report is from the right posterior. What was there before the "
            "data?",
        ),
        Mistake(
            "k taken from both",
            lambda: (52.5 - 50, 497.5 - 50),
            "The second parameter collected those who stayed. How many were they?",
        ),
        Mistake(
            "data added again",
            lambda: (52.5 + 50, 497.5 + 450),
            "That updates the report's posterior once more. Go backwards.",
        ),
        Mistake(
            "mean and strength given",
            lambda: (0.05, 50),
            "That describes the right prior. The question asks for its α and β.",
        ),
    ],
    remark="Work out its mean and its strength. Which of the two did the consultant get wrong?",
)


@cache
def _bad_years() -> tuple[Any, Any]:
    """Each corps' count of bad years before 1880, and its share of them afterwards."""
    kicks = data.load("horse_kicks")
    bad, early = kicks["deaths"] > 0, kicks["year"] < 1880
    seen = bad[early].groupby(kicks["corps"]).sum()
    later = bad[~early].groupby(kicks["corps"]).mean()
    return seen.to_numpy(), later.to_numpy()


def _kick_scores(
    estimator: Estimator = _formula,
    score: Callable[[Any], float] = lambda miss: np.mean(miss**2),
    years: int = 5,
) -> tuple[float, float]:
    seen, later = _bad_years()
    return score(seen / years - later), score(estimator(4, 4, seen, years) - later)


horse_kick_scores = ValueExercise(
    name="horse_kick_scores",
    title="8. Does a prior help on real data?",
    reference=_kick_scores,
    mistakes=[
        Mistake(_MEAN_FOR_MAP, lambda: _kick_scores(_mean), _MEAN_IS_NOT_PEAK),
        Mistake(
            "summed, not averaged",
            lambda: _kick_scores(score=lambda miss: np.sum(miss**2)),
            "Those are totals over the corps. The score is the squared miss for an average corps.",
        ),
        Mistake(
            "averaged before squaring",
            lambda: _kick_scores(score=lambda miss: np.mean(miss) ** 2),
            "Misses in opposite directions have cancelled. Square each one first.",
        ),
        Mistake(
            "square root taken",
            lambda: _kick_scores(score=lambda miss: np.mean(miss**2) ** 0.5),
            "Those are typical misses, the roots of the scores that were asked for.",
        ),
        Mistake(
            "pair in the wrong order",
            lambda: _kick_scores()[::-1],
            "The MLE's score comes first. Lower is better: which one did you expect to be lower?",
        ),
        Mistake(
            "corps counted as trials",
            lambda: _kick_scores(years=14),
            "Each corps has its own estimate, and its trials are its years, not the 14 corps.",
        ),
        Mistake(
            "later years counted as trials",
            lambda: _kick_scores(years=15),
            "The estimates are made in 1879. How many years have been seen by then?",
        ),
        Mistake(
            "misses not squared",
            lambda: _kick_scores(score=lambda miss: np.mean(abs(miss))),
            "Those are the average sizes of the misses. The score averages their squares.",
        ),
        Mistake(
            "2 not taken from the denominator",
            lambda: _kick_scores(lambda a, b, k, n: _formula(a, b, k, n + 2)),
            "The MLE's score is right. The MAP's denominator is the sum of the two exponents.",
        ),
    ],
    rtol=1e-3,
)


def _mse(
    alpha: float,
    beta: float,
    trials: int,
    truth: float,
    estimator: Estimator = _mode,
    power: int = 2,
) -> float:
    return sum(
        comb(trials, k)
        * truth**k
        * (1 - truth) ** (trials - k)
        * abs(estimator(alpha, beta, k, trials) - truth) ** power
        for k in range(trials + 1)
    )


map_mse = FunctionExercise(
    name="map_mse",
    title="9. The exact error, edges included",
    reference=lambda alpha, beta, trials, truth: _mse(alpha, beta, trials, truth),
    probes=[
        (2, 38, 50, 0.2),
        (0.5, 9.5, 20, 0.05),
        (3, 0.5, 6, 0.9),
        (4, 2, 3, 0.7),
        (0.2, 0.3, 1, 0.3),
    ],
    random_probe=lambda rng: (
        *_prior_and_data(rng)[:2],
        int(rng.integers(2, 40)),
        rng.uniform(0.02, 0.98),
    ),
    mistakes=[
        Mistake(
            "mode formula used at a boundary",
            partial(_mse, estimator=_formula),
            "For a count of 0 or N the formula can leave the range from 0 to 1, and so can the "
            "closed form with w and m. Score the true mode at each count.",
        ),
        Mistake(_MEAN_FOR_MAP, partial(_mse, estimator=_mean), _MEAN_IS_NOT_PEAK),
        Mistake(
            "last count left out",
            lambda a, b, n, t: _mse(a, b, n, t) - t**n * (_mode(a, b, n, n) - t) ** 2,
            "Every trial can succeed. Does your range of counts reach N?",
        ),
        Mistake(
            "counts weighted equally",
            lambda a, b, n, t: np.mean([(_mode(a, b, k, n) - t) ** 2 for k in range(n + 1)]),
            "Some counts are far more probable than others. Weigh each miss by its probability.",
        ),
        Mistake(
            "square root taken",
            lambda *given: _mse(*given) ** 0.5,
            "That is the typical miss. The exercise asks for the mean of the squares itself.",
        ),
        Mistake(_WRONG_EDGE, partial(_mse, estimator=_clipped), _NEGATIVE_DENOMINATOR),
        Mistake(_ONE_EDGE, partial(_mse, estimator=_floored), _TWO_EDGES),
        Mistake(_PRIOR_EDGE, partial(_mse, estimator=_edge_from_prior), _TEST_AFTER_UPDATE),
        Mistake(_DATA_EDGE, partial(_mse, estimator=_edge_from_data), _PRIOR_KEEPS_AWAY),
        Mistake(
            "prior ignored",
            partial(_mse, estimator=_mle),
            "That is the MLE's error. Score the MAP at each count.",
        ),
        Mistake(
            "misses not squared",
            partial(_mse, power=1),
            "That is the average size of the miss. The MSE averages its square.",
        ),
        Mistake(
            "first count left out",
            lambda a, b, n, t: _mse(a, b, n, t) - (1 - t) ** n * (_mode(a, b, 0, n) - t) ** 2,
            "Every trial can fail. Does your range of counts start at 0?",
        ),
        Mistake(
            "averaged twice",
            lambda a, b, n, t: _mse(a, b, n, t) / (n + 1),
            "The probabilities add up to 1, so the weighted sum is an average already.",
        ),
    ],
    atol=1e-8,
)

poisson_map = FunctionExercise(
    name="poisson_map",
    title="10(b). The four steps on a new model",
    reference=lambda counts, prior_mean: sum(counts) / (len(counts) + 1 / prior_mean),
    probes=[([0, 2, 1, 0, 1], 0.4), ([7, 4, 9], 3), ([5], 20), ([0, 0, 0, 0], 0.5)],
    random_probe=lambda rng: (rng.poisson(3, rng.integers(1, 9)).tolist(), rng.uniform(0.1, 9)),
    mistakes=[
        Mistake(
            "prior's mean used as its rate",
            lambda counts, mean: sum(counts) / (len(counts) + mean),
            "In yours, expecting a higher rate lowers the estimate. What multiplies r in the "
            "prior's exponent?",
        ),
        Mistake(
            _MEAN_FOR_MAP,
            lambda counts, mean: (sum(counts) + 1) / (len(counts) + 1 / mean),
            "That is the posterior's mean. For the mode, set the slope of the log posterior to "
            "zero. Does the prior bring any power of r?",
        ),
        Mistake(
            "prior ignored",
            lambda counts, mean: np.mean(counts),
            "That is the MLE. The log prior depends on r, so it adds to the slope.",
        ),
        Mistake(
            "log prior's sign reversed",
            lambda counts, mean: sum(counts) / (len(counts) - 1 / mean),
            "This prior falls as r grows, so it should pull the estimate below the MLE.",
        ),
        Mistake(
            "one factor of e^−r for all the counts",
            lambda counts, mean: sum(counts) / (1 + 1 / mean),
            "Your estimate grows with the number of counts. Each count brings its own factor e^−r.",
        ),
        Mistake(
            "prior counted with every count",
            lambda counts, mean: np.mean(counts) / (1 + 1 / mean),
            "In yours the prior pulls as hard after many counts as after one. Is it inside your "
            "product over the counts, or have you averaged the loss?",
        ),
        Mistake(
            "average used for the sum",
            lambda counts, mean: np.mean(counts) / (len(counts) + 1 / mean),
            "Your estimate shrinks as counts add up. Multiplying the likelihoods adds the powers "
            "of r.",
        ),
        Mistake(
            "prior's mean added as a count",
            lambda counts, mean: (sum(counts) + mean) / (len(counts) + 1),
            "That is a guess at the imaginary data. Derive them: does this prior bring any power "
            "of r?",
        ),
        Mistake(
            "1 taken from the sum",
            lambda counts, mean: (sum(counts) - 1) / (len(counts) + 1 / mean),
            "The sum of the counts is the exponent of r already, so there is no 1 to take away.",
        ),
    ],
)

scale_agreement = Choice(
    name="scale_agreement",
    title="11. Which statement always holds?",
    right="c",
    wrong={
        "a": Option(
            "likelihood treated as a density",
            "A change of scale stretches densities. The likelihood is not a density over the "
            "parameter: it gives a hypothesis the same score under any name.",
        ),
        "b": Option(
            "stretching factor forgotten",
            "A density is probability per unit length, and the log-odds stretch some lengths more "
            "than others. What does that do to a peak?",
        ),
        "d": Option(
            "height confused with area",
            "The two curves have different heights, but a probability is an area. Where the axis "
            "is stretched, what happens to the height?",
        ),
    },
)

EXERCISES = [
    gym_map,
    beta_update,
    beta_map,
    map_objective,
    customers_needed,
    pooled_map,
    writeup_prior,
    horse_kick_scores,
    map_mse,
    poisson_map,
    scale_agreement,
]
