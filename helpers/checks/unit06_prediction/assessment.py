"""Testing forecasts on held-out data, and a model against its replicates."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import groupby
from typing import Any

import numpy as np

from helpers import data
from helpers.checks import FunctionExercise, Mistake, ValueExercise
from helpers.checks.exercise import Probe
from helpers.checks.unit06_prediction.names import NO_NOISE
from helpers.checks.variants import one_replaced
from helpers.inference import Normal, NormalInverseGamma


@cache
def _blocks() -> Any:
    return data.load("michelson_light")["speed_km_s"].to_numpy().reshape(20, 5)


_PRIOR = NormalInverseGamma(299_800, 0.01, 1, 50**2)


@cache
def _plug_ins(runs: int, spread: Callable[[Any], float]) -> tuple[Any, ...]:
    return tuple(Normal(seen.mean(), sigma=spread(seen)) for seen in _blocks()[:, :runs])


@cache
def _posteriors(runs: int, carried: bool) -> tuple[NormalInverseGamma, ...]:
    seen = _blocks()[:, :runs]
    return tuple(_PRIOR.update(seen[0 if carried else i : i + 1].ravel()) for i in range(len(seen)))


@cache
def _at_fifth_run(
    method: str,
    runs: int = 4,
    spread: Callable[[Any], float] = np.std,
    forecast: Callable[[NormalInverseGamma], Any] = NormalInverseGamma.predictive,
    carried: bool = False,
) -> Any:
    """A method of each forecast at the held-out run: a row of plug-ins, and one of predictives."""
    rows = _plug_ins(runs, spread), map(forecast, _posteriors(runs, carried))
    return np.array(
        [
            [getattr(each, method)(run) for each, run in zip(row, _blocks()[:, 4], strict=True)]
            for row in rows
        ]
    )


def _bell(posterior: NormalInverseGamma) -> Normal:
    student = posterior.predictive()
    return Normal(student.loc, sigma=student.scale)


def _scores(**options: Any) -> Any:
    return _at_fifth_run("logpdf", **options).mean(axis=1)


def _hits(mass: float = 0.9, **options: Any) -> Any:
    return np.sum(abs(_at_fifth_run("cdf", **options) - 0.5) <= mass / 2, axis=1)


def _wrong_forecasts(judge: Callable[..., Any]) -> list[Mistake]:
    return [
        Mistake(
            NO_NOISE,
            partial(judge, forecast=NormalInverseGamma.marginal_mean),
            "Your second forecast is the posterior of the mean. You need that of the next run.",
        ),
        Mistake(
            "variance MLE with n − 1",
            partial(judge, spread=partial(np.std, ddof=1)),
            "Your plug-in's variance divides by N − 1. The maximum-likelihood one divides by N.",
        ),
        Mistake(
            "variance passed as an sd",
            partial(judge, spread=np.var),
            "Your plug-in is far too wide. SciPy's scale is the sd, and not the variance.",
        ),
        Mistake(
            "standard error used for the sd",
            partial(judge, spread=lambda seen: np.std(seen) / 2),
            "Your plug-in has the sd of an average of four runs. It is forecasting one run.",
        ),
        Mistake("pair in the wrong order", lambda: judge()[::-1], "The plug-in comes first."),
    ]


michelson_log_scores = ValueExercise(
    name="michelson_log_scores",
    title="9(a). Forecasting Michelson: the log score",
    reference=_scores,
    mistakes=[
        *_wrong_forecasts(_scores),
        Mistake(
            "summed, not averaged",
            lambda: 20 * _scores(),
            "Those are totals over the blocks. The score is for an average block.",
        ),
        Mistake(
            "sign reversed",
            lambda: -_scores(),
            "Those are losses. The score is the log density itself, so that higher is better.",
        ),
        Mistake(
            "averaged before the log",
            lambda: np.log(np.exp(_at_fifth_run("logpdf")).mean(axis=1)),
            "Averaging the densities first forgives a forecast that called the outcome all but "
            "impossible. Take each logarithm first.",
        ),
        Mistake(
            "held-out run used in the fit",
            partial(_scores, runs=5),
            "Your forecasts have seen the run that they are forecasting. Fit on four runs only.",
        ),
        Mistake(
            "held-out run used in the plug-in",
            one_replaced(_scores, 0, lambda: _scores(runs=5)[0]),
            "Your plug-in has seen the run that it is forecasting. Take its mean and sd from four "
            "runs only.",
        ),
        Mistake(
            "held-out run used in the update",
            one_replaced(_scores, 1, lambda: _scores(runs=5)[1]),
            "Your predictive has seen the run that it is forecasting. Update on four runs only.",
        ),
        Mistake(
            "prior not updated",
            partial(_scores, forecast=lambda posterior: _PRIOR.predictive()),
            "Your second forecast is the prior's. `update` returns a new belief, and leaves the "
            "old one as it was.",
        ),
        Mistake(
            "posterior carried between blocks",
            partial(_scores, carried=True),
            "Each block is a separate experiment. Start again from the prior.",
        ),
        Mistake(
            "Normal used for the t",
            partial(_scores, forecast=_bell),
            "Your second forecast has the t's centre and scale, but not its heavy tails.",
        ),
        Mistake(
            "densities averaged, with no log",
            lambda: np.exp(_at_fifth_run("logpdf")).mean(axis=1),
            "Those are average densities. The score is the average of their logarithms.",
        ),
    ],
    rtol=1e-3,
)

michelson_hits = ValueExercise(
    name="michelson_hits",
    title="9(b). Forecasting Michelson: calibration",
    reference=_hits,
    mistakes=[
        *_wrong_forecasts(_hits),
        Mistake("misses counted", lambda: 20 - _hits(), "Those are the runs that fall outside."),
        Mistake(
            "shares given, not counts",
            lambda: _hits() / 20,
            "Those are the right shares. The exercise asks for numbers of blocks.",
        ),
        # The two slips give the same pair of counts, so one message covers both.
        Mistake(
            "95% intervals, or the fifth run in the fit",
            partial(_hits, 0.95),
            "Two slips give these counts. Check that your intervals hold 90%, and that each "
            "forecast is fitted to four runs only.",
        ),
        Mistake(
            "95% predictive interval, or the fifth run in the update",
            one_replaced(_hits, 1, lambda: _hits(0.95)[1]),
            "Two slips give that second count. Check that the predictive's interval holds 90%, "
            "and that the prior is updated on four runs only.",
        ),
        Mistake(
            "10% left in each tail",
            partial(_hits, 0.8),
            "Your intervals are too narrow. A 90% interval leaves 5% in each tail.",
        ),
    ],
)


def _streaks(sequence: Sequence[int], of: Sequence[int] = (1,)) -> list[int]:
    return [len(list(run)) for value, run in groupby(sequence) if value in of]


def _longest(sequence: Sequence[int], of: Sequence[int] = (1,)) -> int:
    return max(_streaks(sequence, of), default=0)


def _longest_finished(sequence: Sequence[int]) -> int:
    return max(_streaks(sequence)[: -1 if sequence[-1] else None], default=0)


def _p_value(
    shots: Any,
    replicates: Any,
    statistic: Callable[[Any], int] = _longest,
    compare: Callable[[int, int], Any] = np.greater_equal,
) -> Any:
    real = statistic(shots.tolist())
    return np.mean([compare(statistic(row), real) for row in replicates.tolist()])


def _shots(rng: np.random.Generator, shots: Sequence[int] | None = None) -> Probe:
    real = rng.integers(0, 2, size=9) if shots is None else np.array(shots)
    return real, rng.integers(0, 2, size=(40, len(real)))


streak_p_value = FunctionExercise(
    name="streak_p_value",
    title="10. A check for the hot hand",
    reference=lambda shots, replicates: _p_value(shots, replicates),
    probes=[
        (
            np.array([1, 1, 0, 0, 1]),
            np.array([[0, 0, 1, 1, 1], [1, 0, 1, 0, 1], [0, 1, 1, 0, 0], [0, 0, 0, 1, 1]]),
        ),
        _shots(np.random.default_rng(1), [1, 0, 1, 0, 0, 1, 1, 1]),
        _shots(np.random.default_rng(2), [1, 1, 1, 1, 0, 1, 0, 1, 1, 0]),
        _shots(np.random.default_rng(3), [0, 0, 0, 0, 1, 1, 0]),
        _shots(np.random.default_rng(4), [0, 0, 0]),
    ],
    random_probe=_shots,
    mistakes=[
        Mistake(
            "ties left out",
            partial(_p_value, compare=np.greater),
            "A replicate whose streak equals the real one is at least as long, and should count.",
        ),
        Mistake(
            "lower tail",
            partial(_p_value, compare=np.less_equal),
            "You are counting the replicates whose streak is no longer than the real one.",
        ),
        Mistake(
            "streak never reset",
            partial(_p_value, statistic=sum),
            "Your statistic is the total number of hits. A miss should end a streak.",
        ),
        Mistake(
            "final streak forgotten",
            partial(_p_value, statistic=_longest_finished),
            "You record a streak only when a miss ends it. What if the sequence ends first?",
        ),
        Mistake(
            "streaks of misses counted",
            partial(_p_value, statistic=partial(_longest, of=(0, 1))),
            "Your statistic is the longest run of either kind. Only hits make a streak here.",
        ),
        Mistake(
            "count given, not a share",
            lambda shots, replicates: len(replicates) * _p_value(shots, replicates),
            "That is a number of replicates. A p-value is their share of all the rows.",
        ),
        Mistake(
            "last streak, not the longest",
            partial(_p_value, statistic=lambda row: _streaks(row)[-1] if row[-1] else 0),
            "You return the streak in progress at the end. Keep the best so far as well.",
        ),
        Mistake(
            "first streak, not the longest",
            partial(_p_value, statistic=lambda row: sum(_streaks(row)[:1])),
            "You stop at the first streak. A later one may be longer.",
        ),
        Mistake(
            "streaks counted, not measured",
            partial(_p_value, statistic=lambda row: len(_streaks(row))),
            "Your statistic is the number of streaks. It should be the length of the longest.",
        ),
        Mistake(
            "longest streak of misses",
            partial(_p_value, statistic=partial(_longest, of=(0,))),
            "Your streaks are made of 0s. A hit is a 1.",
        ),
        Mistake(
            "only ties counted",
            partial(_p_value, compare=np.equal),
            "A replicate with a longer streak than the real one should count too.",
        ),
        Mistake(
            "columns taken for replicates",
            lambda shots, replicates: _p_value(shots, replicates.T),
            "You are walking down the columns. Each row is one replicated sequence.",
        ),
    ],
)
