"""Sheet 10: what a chain is worth."""

from collections.abc import Callable

import numpy as np

from helpers.checks import Choice, FunctionExercise, Mistake, Option
from helpers.inference.inputs import Array
from helpers.inference.sampling import r_hat


def _drifting(rng: np.random.Generator, *shape: int) -> Array:
    return rng.normal(0.2, 1.5, shape).cumsum(axis=-1).round(1)


def _batch_means(chain: Array, batches: int) -> Array:
    return np.array([part.mean() for part in np.split(chain, batches)])


def _batch_error(chain: Array, batches: int) -> float:
    misses = _batch_means(chain, batches) - chain.mean()
    return np.sqrt(misses @ misses / (batches * (batches - 1)))


def _batch_probe(rng: np.random.Generator) -> tuple[Array, int]:
    batches = int(rng.integers(2, 12))
    return _drifting(rng, batches * int(rng.integers(1, 30))), batches


batch_means_error = FunctionExercise(
    name="batch_means_error",
    title="7. An error bar from batches",
    reference=_batch_error,
    probes=[
        (np.array([2.0, 2, 3, 5, 6, 6, 9, 8, 8, 7, 4, 4]), 3),
        (np.sin(np.arange(40) / 5) * 3 + 10, 5),
        (np.sqrt(np.arange(14)), 2),
    ],
    random_probe=_batch_probe,
    mistakes=[
        Mistake(
            "draws treated as independent",
            lambda chain, m: chain.std(ddof=1) / np.sqrt(len(chain)),
            "That is the standard error of independent draws. It is the batch means that are "
            "nearly independent.",
        ),
        Mistake(
            "the error of one batch",
            lambda chain, m: _batch_error(chain, m) * np.sqrt(m),
            "That is how far one batch's mean strays. The chain's mean averages all of them.",
        ),
        Mistake(
            "divided by the root of the wrong count",
            lambda chain, m: _batch_error(chain, m) * np.sqrt(m / len(chain)),
            "The sd is that of the batch means, so the count must be the number of batches too.",
        ),
        Mistake(
            "variance without ddof=1",
            lambda chain, m: _batch_error(chain, m) * np.sqrt((m - 1) / m),
            "NumPy divides by the number of values unless told otherwise. Use the sample sd.",
        ),
        Mistake(
            "batches interleaved",
            lambda chain, m: _batch_error(chain.reshape(-1, m).T.ravel(), m),
            "Your batches take turns along the chain, so neighbours land in different batches and "
            "the means agree too well. Each batch should be one unbroken stretch.",
        ),
        Mistake(
            "number of batches read as their length",
            lambda chain, m: _batch_error(chain, len(chain) // m),
            "`batches` is how many batches there are, not how many draws each one holds.",
        ),
        Mistake(
            "divided by the count, not its root",
            lambda chain, m: _batch_error(chain, m) / np.sqrt(m),
            "Averaging m numbers divides the variance by m, and so the sd by only √m.",
        ),
        Mistake(
            "divided by the root of a batch's length",
            lambda chain, m: _batch_error(chain, m) * m / np.sqrt(len(chain)),
            "The batches' length is already in their means. How many means are you averaging?",
        ),
        Mistake(
            "sd of the draws, not of the means",
            lambda chain, m: chain.std(ddof=1) / np.sqrt(m),
            "That takes each batch to be worth a single draw. Measure how much the batch means "
            "vary.",
        ),
        Mistake(
            "one fewer batch in the root",
            lambda chain, m: _batch_error(chain, m) * np.sqrt(m / (m - 1)),
            "ddof=1 has already made the correction. The average is of all the batches.",
        ),
    ],
)


def _halves(chains: Array) -> Array:
    return chains.reshape(2 * len(chains), -1)


def _variant(
    ddof: tuple[int, int] = (1, 1),
    stretch: float = 1,
    between: Callable[[float, int], float] = lambda ratio, length: ratio,
) -> Callable[[Array], float]:
    """Split R-hat with other divisors in W and B, another S in (S − 1)/S, or another B/W."""

    def statistic(chains: Array) -> float:
        halves = _halves(chains)
        ratio = halves.mean(axis=1).var(ddof=ddof[1]) / halves.var(axis=1, ddof=ddof[0]).mean()
        return np.sqrt(1 - 1 / (stretch * halves.shape[1]) + between(ratio, halves.shape[1]))

    return statistic


split_r_hat = FunctionExercise(
    name="split_r_hat",
    title="8. Chains that drift together",
    reference=lambda chains: r_hat(_halves(chains)),
    probes=[
        (np.array([[1.0, 3, 2, 5, 4, 7], [2, 1, 4, 4, 7, 5]]),),
        (np.sin(np.arange(24.0) ** 2).reshape(3, 8) * [[1], [2], [4]] + np.arange(8) / 2,),
        (np.cos(np.arange(40.0)).reshape(4, 10) + np.arange(4)[:, None] / 3,),
    ],
    random_probe=lambda rng: (
        _drifting(rng, int(rng.integers(1, 6)), 2 * int(rng.integers(3, 40))),
    ),
    mistakes=[
        Mistake(
            "chains not split",
            r_hat,
            "That is the lecture's R-hat. Each half should count as a chain of its own.",
        ),
        Mistake(
            "square root left out",
            lambda chains: r_hat(_halves(chains)) ** 2,
            "That is a ratio of variances. R-hat compares sds.",
        ),
        Mistake(
            "variance without ddof=1",
            _variant(ddof=(0, 0)),
            "W and B are sample variances, which divide by one less than the number of values.",
        ),
        Mistake(
            "length from before the split",
            _variant(stretch=2),
            "S is the length of the chains that you compare, and splitting has changed it.",
        ),
        Mistake(
            "alternate draws taken as halves",
            lambda chains: r_hat(np.vstack([chains[:, ::2], chains[:, 1::2]])),
            "Odd and even steps drift together. Compare early draws with late ones.",
        ),
        Mistake(
            "first halves thrown away",
            lambda chains: r_hat(_halves(chains)[1::2]),
            "You have kept only the second halves. To see a drift you need both.",
        ),
        Mistake(
            "W without ddof=1",
            _variant(ddof=(0, 1)),
            "B is right, but W averages sample variances too.",
        ),
        Mistake(
            "B without ddof=1",
            _variant(ddof=(1, 0)),
            "W is right, but B is a sample variance too.",
        ),
        Mistake(
            "(S − 1)/S left out",
            _variant(stretch=np.inf),
            "In the numerator, W is multiplied by a factor just below 1.",
        ),
        Mistake(
            "B multiplied by the length",
            _variant(between=lambda ratio, length: ratio * length),
            "Some books multiply B by S and divide again later. The lecture's B is simply the "
            "variance of the means.",
        ),
        Mistake(
            "B divided by the length",
            _variant(between=lambda ratio, length: ratio / length),
            "The lecture's B is the variance of the means, which needs no further division by S.",
        ),
        Mistake(
            "each half judged apart",
            lambda chains: np.mean([r_hat(half) for half in np.hsplit(chains, 2)]),
            "You compare early with early and late with late, which hides a shared drift. Put all "
            "the halves into one table.",
        ),
        Mistake(
            "each chain judged apart",
            lambda chains: np.mean([r_hat(chain.reshape(2, -1)) for chain in chains]),
            "You compare each chain only with itself, which hides chains that have settled in "
            "different places. Put all the halves into one table.",
        ),
        Mistake(
            "second halves thrown away",
            lambda chains: r_hat(_halves(chains)[::2]),
            "You have kept only the first halves. To see a drift you need both.",
        ),
    ],
)

what_a_long_chain_buys = Choice(
    name="what_a_long_chain_buys",
    title="11. A hundred times the steps",
    right="c",
    wrong={
        "a": Option(
            "Monte Carlo error confused with posterior doubt",
            "The interval's width belongs to the posterior, and more steps bring no new launches. "
            "What do they make more precise?",
        ),
        "b": Option(
            "error taken to fall as 1/S",
            "The variance of an average falls in proportion to the number of draws. An error is "
            "the square root of a variance.",
        ),
        "d": Option(
            "correlated draws taken to be worthless",
            "Only draws that are close together are correlated. The effective size is S divided by "
            "a factor that does not grow with S.",
        ),
    },
)
