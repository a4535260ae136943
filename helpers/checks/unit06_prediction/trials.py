"""Forecasts of future trials from a Beta, and a decision made with one."""

from collections.abc import Callable
from functools import cache, partial
from math import prod
from typing import Any

import numpy as np
import scipy

from helpers.checks import FunctionExercise, Mistake, ValueExercise
from helpers.checks.exercise import Probe
from helpers.checks.unit06_prediction.names import PLUG_IN
from helpers.inference import Beta

_INDEPENDENT = "future draws treated as independent"
_ONE_RATE = (
    "That forecasts from one rate, the MAP, as if it were known. The predictive averages the "
    "forecasts of all the rates, weighted by the posterior."
)
_TOO_NARROW = (
    "A binomial at the posterior mean has the right centre, but it is too narrow: it leaves out "
    "the doubt about θ. Which distribution includes it?"
)


def _belief(rng: np.random.Generator) -> Probe:
    return rng.uniform(1.5, 12), rng.uniform(1.5, 40)


def _mode(alpha: float, beta: float) -> float:
    return Beta(alpha, beta).mode()


bent_coin_next = ValueExercise(
    name="bent_coin_next",
    title="1. The next toss",
    reference=lambda: Beta(1, 1).update(successes=8, trials=20).predictive().pmf(1),
    mistakes=[
        Mistake(
            "a flat prior predicts k/N",
            lambda: 8 / 20,
            "That is where the posterior peaks. A prediction averages θ over the whole posterior, "
            "and this one is not symmetric.",
        ),
        Mistake(
            "smoothing denominator off by one",
            lambda: 9 / 21,
            "Work out tails in the same way, and the two will not sum to 1. How many imaginary "
            "tosses does the flat prior add altogether?",
        ),
        Mistake(
            "β gains N, not N − k",
            lambda: 9 / 30,
            "The second parameter has gained every toss. It should gain only the tails.",
        ),
        Mistake("tails predicted", lambda: 13 / 22, "That is the chance of tails."),
        Mistake(
            "data ignored",
            lambda: 1 / 2,
            "That is the prediction before any toss. Update the prior first.",
        ),
        Mistake(
            "imaginary head left out",
            lambda: 8 / 22,
            "The prior's two imaginary tosses are in your denominator. One of them is a head.",
        ),
        Mistake(
            "imaginary tosses left out of the total",
            lambda: 9 / 20,
            "The prior's imaginary head is on top. Its tosses belong underneath as well.",
        ),
        Mistake(
            "Beta(2, 2) taken as flat",
            lambda: 10 / 24,
            "That starts from Beta(2, 2), which is a hump. Which Beta is level?",
        ),
        Mistake(
            "odds given",
            lambda: 9 / 13,
            "That is heads against tails. A probability is heads out of all the tosses.",
        ),
    ],
    rtol=1.5e-3,
)


def _run(alpha: float, beta: float, steps: range) -> float:
    return prod((alpha + i) / (alpha + beta + i) for i in steps)


success_run_chance = FunctionExercise(
    name="success_run_chance",
    title="2. A run of successes",
    reference=lambda alpha, beta, length: Beta(alpha, beta).predictive(length).pmf(length),
    probes=[(9, 13, 2), (7, 83, 3), (4, 1.5, 10), (2.5, 6, 5), (3, 8, 1)],
    random_probe=lambda rng: (*_belief(rng), int(rng.integers(1, 7))),
    mistakes=[
        Mistake(
            _INDEPENDENT,
            lambda a, b, m: (a / (a + b)) ** m,
            "The trials are independent only given θ. Each success is evidence that θ is high, "
            "so what happens to the chance of the next one?",
        ),
        Mistake(PLUG_IN, lambda a, b, m: _mode(a, b) ** m, _ONE_RATE),
        Mistake(
            "denominator not updated",
            lambda a, b, m: prod((a + i) / (a + b) for i in range(m)),
            "A success raises α, and so it raises the strength α + β as well.",
        ),
        Mistake(
            "numerator not updated",
            lambda a, b, m: prod(a / (a + b + i) for i in range(m)),
            "Your chance falls after each success, as if it had been a failure. Which parameter "
            "does a success raise?",
        ),
        Mistake(
            "updated one trial early",
            lambda a, b, m: _run(a, b, range(1, m + 1)),
            "Each trial is being counted before it is predicted. What should a run of 1 give?",
        ),
        Mistake(
            "only the last trial predicted",
            lambda a, b, m: (a + m - 1) / (a + b + m - 1),
            "That is the chance of the last success, given all the others. They must happen too.",
        ),
        Mistake(
            "one trial too few",
            lambda a, b, m: _run(a, b, range(m - 1)),
            "Your product is one factor short. What should a run of 1 give?",
        ),
        Mistake(
            "one trial too many",
            lambda a, b, m: _run(a, b, range(m + 1)),
            "Your product has one factor too many. What should a run of 1 give?",
        ),
        Mistake(
            "first trial left out",
            lambda a, b, m: _run(a, b, range(1, m)),
            "Your product starts at the second trial. The first must succeed too.",
        ),
        Mistake(
            "only the first trial predicted",
            lambda a, b, m: a / (a + b),
            "That is the chance of one success, whatever the length of the run.",
        ),
        Mistake(
            "chances added",
            lambda a, b, m: sum((a + i) / (a + b + i) for i in range(m)),
            "A longer run should be less likely. The chain rule multiplies.",
        ),
        Mistake(
            "run of failures",
            lambda a, b, m: _run(b, a, range(m)),
            "That is the chance that every trial fails. Which parameter counts successes?",
        ),
        Mistake(
            "both parameters updated",
            lambda a, b, m: prod((a + i) / (a + b + 2 * i) for i in range(m)),
            "A success raises α and leaves β alone.",
        ),
        Mistake(
            "flat prior added",
            lambda a, b, m: _run(a + 1, b + 1, range(m)),
            "The parameters already hold the whole belief. Add nothing to them at the start.",
        ),
        Mistake(
            "normaliser dropped",
            lambda a, b, m: scipy.special.beta(a + m, b),
            "You have averaged over the Beta's kernel, whose area is not 1.",
        ),
    ],
    atol=1e-10,
)


def _tail(alpha: float, beta: float, trials: int, at_least: int) -> Any:
    return Beta(alpha, beta).predictive(trials).sf(at_least - 1)


def _binomial_tail(rate: float, trials: int, at_least: int) -> Any:
    return scipy.special.bdtrc(at_least - 1, trials, rate)


def _tail_by_formula(a: float, b: float, m: int, k: int, ways: Callable[..., Any]) -> Any:
    """The lecture's sum, with `ways(trials, counts)` for the binomial coefficient."""
    counts = np.arange(k, m + 1)
    log_ratio = scipy.special.betaln(a + counts, b + m - counts) - scipy.special.betaln(a, b)
    return np.sum(ways(m, counts) * np.exp(log_ratio))


def _tail_probe(rng: np.random.Generator) -> Probe:
    trials = int(rng.integers(1, 120))
    return *_belief(rng), trials, int(rng.integers(0, trials // 2 + 2))


predictive_tail = FunctionExercise(
    name="predictive_tail",
    title="3. The tail of the predictive",
    reference=_tail,
    probes=[
        (7, 83, 100, 15),
        (9, 13, 10, 7),
        (1.5, 6, 30, 4),
        (0.5, 59.5, 40, 1),
        (5, 2, 6, 6),
        (3, 8, 12, 0),
        (7, 13, 2000, 900),
    ],
    random_probe=_tail_probe,
    mistakes=[
        Mistake(PLUG_IN, lambda a, b, m, k: _binomial_tail(_mode(a, b), m, k), _ONE_RATE),
        Mistake(_INDEPENDENT, lambda a, b, m, k: _binomial_tail(a / (a + b), m, k), _TOO_NARROW),
        Mistake(
            "threshold left out",
            lambda a, b, m, k: _tail(a, b, m, k + 1),
            "That is the chance of more than at_least, as sf and 1 − cdf both give. The threshold "
            "itself should count.",
        ),
        Mistake(
            "lower tail",
            lambda a, b, m, k: 1 - _tail(a, b, m, k),
            "That is the chance of falling short of the threshold.",
        ),
        Mistake(
            "at most, not at least",
            lambda a, b, m, k: 1 - _tail(a, b, m, k + 1),
            "The cdf adds up the counts from 0 to the threshold. You need those from it upwards.",
        ),
        Mistake(
            "one count, not the tail",
            lambda a, b, m, k: Beta(a, b).predictive(m).pmf(k),
            "That is the chance of exactly at_least. Every larger count belongs in the tail too.",
        ),
        Mistake(
            "last count left out",
            lambda a, b, m, k: _tail(a, b, m, k) - _tail(a, b, m, m),
            "Every customer might leave. Does your range of counts reach trials?",
        ),
        Mistake(
            "tail of the rate, not of the count",
            lambda a, b, m, k: Beta(a, b).sf(k / m),
            "That is the chance that θ itself passes the threshold. Even at a known rate the "
            "count would vary, and you have left that noise out.",
        ),
        Mistake(
            "binomial coefficient overflows",
            partial(_tail_by_formula, ways=lambda m, k: scipy.special.comb(m, k)),
            "With thousands of trials the binomial coefficient overflows, and the Beta function "
            "underflows. Add their logarithms, and only then exponentiate.",
        ),
        Mistake(
            "binomial coefficient dropped",
            partial(_tail_by_formula, ways=lambda m, k: 1),
            "Each of your terms is for one particular sequence. How many sequences give that "
            "count?",
        ),
        Mistake(
            "plug-in, and threshold left out",
            lambda a, b, m, k: _binomial_tail(a / (a + b), m, k + 1),
            "Two things: a binomial leaves out the doubt about θ, and sf leaves out the threshold "
            "itself.",
        ),
        Mistake(
            "one count too many",
            lambda a, b, m, k: _tail(a, b, m, k - 1),
            "Your tail starts one count below the threshold.",
        ),
        Mistake(
            "parameters in the wrong order",
            lambda a, b, m, k: _tail(b, a, m, k),
            "That counts the customers who stay. SciPy's order is the trials, then α, then β.",
        ),
    ],
    atol=1e-8,
)


def _simulation(alpha: float, beta: float, trials: int, futures: int) -> Probe:
    # Enough futures that rtol is six standard errors of the difference between two right answers.
    return alpha, beta, trials, futures, np.random.default_rng(trials)


def _one_rate_for_all(a: float, b: float, m: int, n: int, rng: np.random.Generator) -> Any:
    return rng.binomial(m, rng.beta(a, b), n)


simulate_churners = FunctionExercise(
    name="simulate_churners",
    title="4. Find the bug",
    reference=lambda alpha, beta, trials, futures, rng: (
        Beta(alpha, beta).predictive(trials).rvs(futures, random_state=rng)
    ),
    probes=[
        _simulation(7, 83, 100, 10_000),
        _simulation(9, 4, 20, 10_000),
        _simulation(3, 6, 12, 10_000),
    ],
    random_probe=lambda rng: _simulation(
        rng.uniform(5, 12), rng.uniform(4, 20), int(rng.integers(20, 90)), 10_000
    ),
    summary=lambda counts, *_: (np.mean(counts), np.std(counts), len(counts)),
    mistakes=[
        Mistake(
            "a fresh rate for every customer",
            lambda a, b, m, n, rng: rng.binomial(m, a / (a + b), n),
            "Your counts have the right mean, but only a binomial's spread. That happens if each "
            "customer gets a separate rate, or if all get the posterior mean. Who should share "
            "a draw of θ?",
        ),
        Mistake(
            "one rate for every future",
            _one_rate_for_all,
            "All your futures share a single draw of θ, so this is a plug-in at a random rate. "
            "The futures should disagree about the rate.",
        ),
        Mistake(PLUG_IN, lambda a, b, m, n, rng: rng.binomial(m, _mode(a, b), n), _ONE_RATE),
        Mistake(
            "noise left out",
            lambda a, b, m, n, rng: m * rng.beta(a, b, n),
            "Those are the expected counts at each rate. Once the rate is drawn, the customers "
            "still have to decide.",
        ),
        Mistake(
            "shares returned, not counts",
            lambda a, b, m, n, rng: rng.binomial(m, rng.beta(a, b, n)) / m,
            "Those are proportions. Return the number of churners in each future.",
        ),
        Mistake(
            "stayers counted",
            lambda a, b, m, n, rng: rng.binomial(m, rng.beta(b, a, n)),
            "Those are the customers who stay. Check the order of α and β, and the direction of <.",
        ),
        Mistake(
            "one customer in each future",
            lambda a, b, m, n, rng: rng.binomial(1, a / (a + b), n),
            "Each of your futures holds one customer. It should hold `trials` of them.",
        ),
    ],
    rtol=0.06,
)


def _best_sale(
    turned_away: Callable[[int], float], price: float = 30, charge: float = 200
) -> tuple[int, float]:
    sales = [(sold, price * sold - charge * turned_away(sold)) for sold in range(40, 61)]
    return max(sales, key=lambda sale: sale[1])


@cache
def _overflow(sold: int) -> Any:
    """The chances that at least 1, 2, ... people are turned away. They sum to the mean number."""
    return Beta(9, 3).predictive(sold).sf(np.arange(40, 61))


def _turned_away(sold: int) -> Any:
    return _overflow(sold).sum()


def _plug_in_sale(rate: float) -> tuple[int, float]:
    return _best_sale(lambda sold: sum(_binomial_tail(rate, sold, k + 1) for k in range(40, sold)))


workshop_tickets = ValueExercise(
    name="workshop_tickets",
    title="11. How many tickets?",
    reference=lambda: _best_sale(_turned_away),
    mistakes=[
        Mistake(PLUG_IN, lambda: _plug_in_sale(_mode(9, 3)), _ONE_RATE),
        Mistake("posterior mean plugged in", lambda: _plug_in_sale(9 / 12), _TOO_NARROW),
        Mistake(
            "cost of the average, not average cost",
            lambda: _best_sale(lambda sold: max(sold * 9 / 12 - 40, 0)),
            "You have assumed that exactly the expected number turn up. Cost each possible "
            "turnout, and then average.",
        ),
        Mistake(
            "one charge, however many are turned away",
            lambda: _best_sale(lambda sold: _overflow(sold)[0]),
            "You charge £200 if anyone is turned away. He pays it for each of them.",
        ),
        Mistake(
            "empty seats earn money",
            lambda: _best_sale(lambda sold: sold * 9 / 12 - 40),
            "When fewer than 40 come, your number turned away is negative, and pays him £200 a "
            "seat. It should be zero.",
        ),
        Mistake(
            "only those who come pay",
            lambda: _best_sale(_turned_away, price=30 * 9 / 12),
            "He keeps the price of every ticket, whether or not its holder comes.",
        ),
        Mistake(
            "ticket refunded as well",
            lambda: _best_sale(_turned_away, charge=230),
            "He keeps the £30 even from someone who is turned away.",
        ),
        Mistake(
            "fortieth person turned away",
            lambda: _best_sale(
                lambda sold: _turned_away(sold) + Beta(9, 3).predictive(sold).sf(39)
            ),
            "When exactly 40 come, everyone has a seat.",
        ),
        Mistake(
            "first person over is seated",
            lambda: _best_sale(lambda sold: _overflow(sold)[1:].sum()),
            "When 41 come, one of them has no seat.",
        ),
        Mistake(
            "every extra ticket charged for",
            lambda: _best_sale(lambda sold: (sold - 40) * _overflow(sold)[0]),
            "When the room overflows he pays for those who came and found no seat, not for every "
            "extra ticket.",
        ),
        Mistake(
            "costs left out of the income",
            lambda: (best := _best_sale(_turned_away)[0], 30 * best),
            "The number of tickets is right, but the income is before the expected costs.",
        ),
        Mistake(
            "everyone taken to come",
            lambda: (40, 1200),
            "That is best only if every ticket holder comes. How likely is a 41st ticket to cost "
            "him anything?",
        ),
    ],
    rtol=5e-4,
)
