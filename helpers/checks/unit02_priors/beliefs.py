"""Building a prior from words, and checking it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from helpers import data
from helpers.checks import FunctionExercise, Mistake, ValueExercise
from helpers.checks.exercise import Probe
from helpers.checks.unit02_priors.wording import ALPHA_GOES_WITH_THETA, HEIGHT_FOR_AREA, SWAPPED
from helpers.inference import Beta


def _from_mode_and_mean(mode: float, mean: float) -> Any:
    # The two definitions, as linear equations in α and β.
    return np.linalg.solve([[1 - mean, -mean], [1 - mode, -mode]], [0, 1 - 2 * mode])


def _split(share: float, strength: float) -> tuple[float, float]:
    return share * strength, (1 - share) * strength


def _mode_then_mean(rng: np.random.Generator) -> Probe:
    mode = rng.uniform(0.01, 0.3)
    return mode, mode + rng.uniform(0.01, 0.15)


beta_from_mode_and_mean = FunctionExercise(
    name="beta_from_mode_and_mean",
    title="7(b). A prior from two guesses",
    reference=_from_mode_and_mean,
    probes=[(0.04, 0.06), (0.1, 0.25), (0.3, 0.32), (0.9, 0.8)],
    random_probe=_mode_then_mean,
    mistakes=[
        Mistake(
            "mode and mean swapped",
            lambda mode, mean: _from_mode_and_mean(mean, mode),
            "These parameters are negative. The two guesses have changed places: which formula "
            "has the −1 and the −2?",
        ),
        Mistake(
            "strength split by the mode",
            lambda mode, mean: _split(mode, _from_mode_and_mean(mode, mean).sum()),
            "The strength is right. But α/(α + β) is the mean, and yours comes out as the mode.",
        ),
        Mistake(
            "only one 1 taken from the denominator",
            lambda mode, mean: _split(mean, (1 - mode) / (mean - mode)),
            "The mode's denominator is the sum of both exponents, and each is 1 less than its "
            "parameter.",
        ),
        Mistake(
            "sign lost in the strength",
            lambda mode, mean: _split(mean, (1 + 2 * mode) / (mean - mode)),
            "The mean is right and the mode is not. Check the signs as you collect the terms that "
            "have no strength in them.",
        ),
        Mistake(
            SWAPPED,
            lambda mode, mean: _from_mode_and_mean(mode, mean)[::-1],
            ALPHA_GOES_WITH_THETA,
        ),
        Mistake(
            "mean on top of the strength",
            lambda mode, mean: _split(mean, (1 - 2 * mean) / (mean - mode)),
            "The mean is right and the mode is not. In α = 1 + m(s − 2), what does the 2 multiply?",
        ),
        Mistake(
            "−2 left out of the mode",
            lambda mode, mean: _split(mean, 1 / (mean - mode)),
            "The mean is right and the mode is not. The mode's denominator is not the whole "
            "strength.",
        ),
        Mistake(
            "strength given for β",
            lambda mode, mean: np.cumsum(_from_mode_and_mean(mode, mean)),
            "α is right, but your second number is α + β.",
        ),
    ],
)


def _strength(
    tail: float = 0.05,
    build: Callable[[float, float], Beta] = Beta.from_mean,
    measure: Callable[[Beta, float], Any] = Beta.sf,
) -> float:
    return scipy.optimize.brentq(lambda s: measure(build(0.05, s), 0.1) - tail, 10, 1000, xtol=1e-4)


one_in_twenty_strength = ValueExercise(
    name="one_in_twenty_strength",
    title="8. Make the prior keep his word",
    reference=_strength,
    mistakes=[
        Mistake(
            HEIGHT_FOR_AREA,
            lambda: _strength(measure=Beta.pdf),
            "At that strength the density's height at 10% is 0.05. His one in twenty is an area.",
        ),
        Mistake(
            "5% taken for the mode",
            lambda: _strength(build=Beta.from_mode),
            "That prior peaks at 5%, and its mean is higher. He wants the mean kept at 5%.",
        ),
        Mistake(
            "tail halved",
            lambda: _strength(tail=0.025),
            "That leaves one chance in forty above 10%. He spoke of one tail, so nothing is to be "
            "shared between two.",
        ),
        Mistake(
            "threshold used as the tail",
            lambda: _strength(tail=0.1),
            "That leaves one chance in ten above 10%. The 10% is a churn rate, not a probability.",
        ),
        Mistake(
            "α given for the strength",
            lambda: 0.05 * _strength(),
            "That is the right prior's α. The strength counts both parameters.",
        ),
        Mistake(
            "β given for the strength",
            lambda: 0.95 * _strength(),
            "That is the right prior's β. The strength counts both parameters.",
        ),
        Mistake(
            "one in twenty taken for the strength",
            lambda: 20,
            "The twenty describes a probability. Search for the strength that gives that "
            "probability.",
        ),
        Mistake(
            "the veteran's strength",
            lambda: 40,
            "That is the veteran's prior, which still leaves 8.8% above 10%.",
        ),
        Mistake(
            "strength used as β",
            lambda: _strength(build=lambda mean, strength: Beta(mean * strength, strength)),
            "Your candidates' mean is a little under 5%. The two parameters share the strength.",
        ),
    ],
    rtol=2e-3,
)

_WORLDS = 10_000


def _two_groups(alpha: float, beta: float, trials: int, size: int, rng: np.random.Generator) -> Any:
    return rng.binomial(trials, Beta(alpha, beta).rvs(size, rng), (2, size))


def _means_sds_and_correlation(sample: Any, *probe: Any) -> Any:
    if sample.shape != (2, _WORLDS):
        raise ValueError("Expected two groups, with a count for each simulation.")
    return [*sample.mean(axis=1), *sample.std(axis=1), np.corrcoef(sample)[0, 1]]


simulate_two_groups = FunctionExercise(
    name="simulate_two_groups",
    title="9. Two groups, one rate",
    reference=_two_groups,
    probes=[
        (2, 6, 12, _WORLDS, np.random.default_rng(1)),
        (7, 3, 8, _WORLDS, np.random.default_rng(2)),
    ],
    random_probe=lambda rng: (*rng.uniform(2, 6, size=2), int(rng.integers(5, 20)), _WORLDS, rng),
    summary=_means_sds_and_correlation,
    mistakes=[
        Mistake(
            "a new rate for each group",
            lambda a, b, n, size, rng: rng.binomial(n, rng.beta(a, b, (2, size))),
            "Each group looks right alone, but your two are unrelated. They are customers of one "
            "business: within a simulation, how many churn rates are there?",
        ),
        Mistake(
            "one rate for every simulation",
            lambda a, b, n, size, rng: rng.binomial(n, rng.beta(a, b), (2, size)),
            "You drew one rate and used it throughout, so the counts show none of the doubt about "
            "the rate. Each simulation needs its own.",
        ),
        Mistake(
            "prior mean plugged in",
            lambda a, b, n, size, rng: rng.binomial(n, a / (a + b), (2, size)),
            "That treats the rate as known to equal the prior's mean, so the counts vary too "
            "little. Draw the rate too.",
        ),
        Mistake(
            "one count used twice",
            lambda *given: _two_groups(*given)[[0, 0]],
            "Your two groups always lose the same number. They share a rate, but each has its own "
            "customers and its own luck.",
        ),
        Mistake(
            "expected counts given for counts",
            lambda a, b, n, size, rng: [n * rng.beta(a, b, size)] * 2,
            "N × θ is the average count at that rate. The actual count varies around it, and "
            "needs a draw of its own.",
        ),
        Mistake(SWAPPED, lambda a, b, *rest: _two_groups(b, a, *rest), ALPHA_GOES_WITH_THETA),
        Mistake(
            "shares given for counts",
            lambda a, b, n, *rest: _two_groups(a, b, n, *rest) / n,
            "Those are the shares who leave. The question asks how many.",
        ),
        Mistake(
            "rates given for counts",
            lambda a, b, n, size, rng: [rng.beta(a, b, size)] * 2,
            "Those are the rates. Each group's churners still have to be drawn.",
        ),
    ],
    rtol=0.07,
    atol=0.06,
)


def _years_inside(below: float = 0.05, above: float = 0.05, counted: str = "boys") -> Any:
    """For each prior, the years inside the interval that leaves out these two tails."""
    births = data.load("arbuthnot_christenings")
    shares = (births[counted] / (births["boys"] + births["girls"])).to_numpy()
    priors = Beta(5, 5), Beta(5000, 5000), Beta(2585, 2415)
    ranks = np.array([prior.cdf(shares) for prior in priors])
    return ((below <= ranks) & (ranks <= 1 - above)).sum(axis=1)


_YEARS = 82

christening_years_inside = ValueExercise(
    name="christening_years_inside",
    title="10. Three priors meet the record",
    reference=_years_inside,
    mistakes=[
        Mistake(
            "95% interval used",
            lambda: _years_inside(0.025, 0.025),
            "Those intervals leave 2.5% in each tail, which is the default. The question asks for "
            "5% in each.",
        ),
        Mistake(
            "10% left in each tail",
            lambda: _years_inside(0.1, 0.1),
            "Those intervals hold only 80%. The 10% that is left out is shared by the two tails.",
        ),
        Mistake(
            "years outside counted",
            lambda: _YEARS - _years_inside(),
            "Those are the years that fall outside each interval.",
        ),
        Mistake(
            "shares given for counts",
            lambda: _years_inside() / _YEARS,
            "Those are shares of the years. The question asks how many.",
        ),
        Mistake(
            "share of girls used",
            lambda: _years_inside(counted="girls"),
            "The third prior is not symmetric about a half, so it matters which share you take. "
            "Here θ is the chance of a boy.",
        ),
        Mistake(
            "upper end ignored",
            lambda: _years_inside(above=0),
            "Those years are above the lower end. They must be below the upper end as well.",
        ),
        Mistake(
            "lower end ignored",
            lambda: _years_inside(below=0),
            "Those years are below the upper end. They must be above the lower end as well.",
        ),
        Mistake(
            "tail given for the interval's mass",
            lambda: _years_inside(0.475, 0.475),
            "Those intervals hold only 5%. `interval` takes the probability inside.",
        ),
        Mistake(
            "not a share of all the children",
            lambda: [0, 0, 0],
            "No year fits any prior, so look at your shares: they should be near a half. Boys "
            "divided by girls is the odds.",
        ),
    ],
    remark="Which prior describes these rates best? It is not the one with the highest count.",
)
