"""Time the conjugate families beside SciPy and bare NumPy: python benchmarks/inference.py"""

import timeit
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import stats

from helpers.inference import Beta, Dirichlet, Gamma, Normal, NormalInverseGamma

Task = Callable[[], Any]


def seconds(*tasks: Task, number: int = 1, rounds: int = 15) -> list[float]:
    """Give each task's best time. They take turns, so that a busy machine slows all alike."""
    times = [[timeit.timeit(task, number=number) for task in tasks] for _ in range(rounds)]
    return (np.min(times, axis=0) / number).tolist()


def peak_megabytes(task: Task) -> float:
    tracemalloc.start()
    task()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def one_update() -> None:
    prior = Beta(2, 38)
    frozen, counts, outcome = seconds(
        lambda: stats.beta(7, 83).mean(),
        lambda: prior.update(successes=5, trials=50).mean(),
        lambda: prior.update([1]).mean(),
        number=100,
    )
    print("One update and mean (target: 10x as fast as a frozen scipy.stats.beta and its mean)")
    print(f"  {'scipy.stats.beta':<18}{frozen * 1e6:8.1f} us")
    for label, ours in (("from counts", counts), ("from an outcome", outcome)):
        print(f"  {label:<18}{ours * 1e6:8.1f} us {frozen / ours:6.1f}x as fast")


def path_beside_cumsum(rng: np.random.Generator) -> None:
    print("\nBeta.path(x).mean() (target: within 3x of cumsum and divide at the two large sizes)")
    for n in (10**3, 10**5, 10**6):
        x = rng.binomial(1, 0.1, n)
        bare, ours = seconds(
            lambda x=x: (2 + np.cumsum(x)) / np.arange(41, 41 + len(x)),
            lambda x=x: Beta(2, 38).path(x).mean(),
        )
        print(f"  {n:>9,} {ours * 1e3:8.3f} ms, NumPy {bare * 1e3:7.3f} ms {ours / bare:5.1f}x")


def paths(rng: np.random.Generator, n: int) -> dict[str, Callable[..., Any]]:
    values = rng.normal(10, 2, n)
    return {
        "Beta": partial(Beta(2, 38).path, rng.binomial(1, 0.1, n)),
        "Dirichlet, K = 3": partial(Dirichlet([1, 2, 3]).path, categories=rng.integers(3, size=n)),
        "Gamma": partial(Gamma(2, rate=1).path, rng.poisson(3, n)),
        "Normal": partial(Normal(0, sigma=10).path, values, noise_sd=2),
        "NormalInverseGamma": partial(NormalInverseGamma(0, 1, 2, 2).path, values),
    }


def path_growth(rng: np.random.Generator) -> None:
    print("\npath(x).mean(): time and peak memory (linear growth is 10x)")
    print(f"  {'':<20}{'forgetting':>10}{'100,000':>22}{'1,000,000':>22}{'growth':>16}")
    small, large = paths(rng, 10**5), paths(rng, 10**6)
    for family in small:
        for forgetting in (1.0, 0.99):
            tasks = [
                lambda path=path, forgetting=forgetting: path(forgetting=forgetting).mean()
                for path in (small[family], large[family])
            ]
            times, peaks = seconds(*tasks, rounds=5), [peak_megabytes(task) for task in tasks]
            cells = (f"{t * 1e3:10.1f} ms{mb:6.1f} MB" for t, mb in zip(times, peaks, strict=True))
            growth = f"{times[1] / times[0]:9.1f}x{peaks[1] / peaks[0]:5.1f}x"
            print(f"  {family:<20}{forgetting:>10}{''.join(cells)}{growth}")


def slider_calls() -> None:
    posterior, x = Beta(7, 83), np.linspace(0, 1, 500)
    tasks = {
        "pdf at 500 points": lambda: posterior.pdf(x),
        "cdf at 500 points": lambda: posterior.cdf(x),
        "interval": posterior.interval,
        "hdi": posterior.hdi,
        "predictive(100).sf": lambda: posterior.predictive(100).sf(14),
        "predictive(100).interval": lambda: posterior.predictive(100).interval(),
    }
    print(f"\nWhat a slider move asks of {posterior} (budget: about 2 ms)")
    for label, time in zip(tasks, seconds(*tasks.values(), number=5), strict=True):
        print(f"  {label:<26}{time * 1e3:6.2f} ms")


def main() -> None:
    rng = np.random.default_rng(0)
    one_update()
    path_beside_cumsum(rng)
    path_growth(rng)
    slider_calls()


if __name__ == "__main__":
    main()
