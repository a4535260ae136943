"""Sheet 5's exercises on measurements: the Normal and the Normal-inverse-Gamma."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from helpers import data
from helpers.checks import FunctionExercise, Mistake, ValueExercise
from helpers.checks.unit05_conjugacy.shared import Pair
from helpers.checks.variants import one_replaced
from helpers.inference import Normal, NormalInverseGamma


def _normal_update(mu: float, sigma: float, values: ArrayLike, noise_sd: float) -> Pair:
    posterior = Normal(mu, sigma=sigma).update(values, noise_sd=noise_sd)
    return posterior.mu, posterior.sigma


def _sd_raised_to(power: float, *given: Any) -> Pair:
    mean, sd = _normal_update(*given)
    return mean, sd**power


def _weighted(mu: float, average: Any, prior_weight: float, data_weight: float) -> float:
    return (prior_weight * mu + data_weight * average) / (prior_weight + data_weight)


def _sd_replaced(sd: Callable[[float, float, int], float]) -> Callable[..., Pair]:
    """The right mean, with `sd(prior sd, noise sd, number of values)` beside it."""
    return lambda mu, s, xs, noise: (_normal_update(mu, s, xs, noise)[0], sd(s, noise, len(xs)))


normal_update = FunctionExercise(
    name="normal_update",
    title="3. The Normal update",
    reference=_normal_update,
    probes=[
        (10, 3, [1, 2, 3, 4], 2),
        (0, 3, [1, 2, 3, 4], 2),
        (-2, 0.5, [1.5, -0.5, 4], 3),
        (50, 20, [31, 45], 0.4),
        (7, 4, [12], 6),
    ],
    random_probe=lambda rng: (
        rng.normal(0, 9),
        rng.uniform(0.2, 9),
        rng.normal(3, 5, rng.integers(1, 9)).tolist(),
        rng.uniform(0.2, 9),
    ),
    mistakes=[
        Mistake(
            "variance returned for the sd",
            partial(_sd_raised_to, 2),
            "The mean is right, but your second number is the posterior's variance.",
        ),
        Mistake(
            "precision returned for the sd",
            partial(_sd_raised_to, -2),
            "Your second number grows as data arrive: it is the precision. Convert it back.",
        ),
        Mistake(
            "sds used as variances",
            lambda mu, s, xs, noise: _normal_update(mu, s**0.5, xs, noise**0.5),
            "Both sigma and noise_sd are standard deviations, and a precision is one over a "
            "variance.",
        ),
        Mistake(
            "sds in place of variances throughout",
            lambda mu, s, xs, noise: _sd_raised_to(2, mu, s**0.5, xs, noise**0.5),
            "You added reciprocals of sds. It is the reciprocals of variances that add.",
        ),
        Mistake(
            "average counted as one measurement",
            lambda mu, s, xs, noise: _normal_update(mu, s, [sum(xs) / len(xs)], noise),
            "An average of several values is more precise than one value. Where is N in yours?",
        ),
        Mistake(
            "weights swapped",
            lambda mu, s, xs, noise: (
                _weighted(mu, np.mean(xs), s**2, noise**2 / len(xs)),
                _normal_update(mu, s, xs, noise)[1],
            ),
            "In yours the vaguer source pulls harder. Weigh each mean by its own precision.",
        ),
        Mistake(
            "N left out of the mean",
            lambda mu, s, xs, noise: _normal_update(mu, s, np.divide(xs, len(xs)), noise),
            "The sd is right, but the two weights in your mean do not add up to 1. What is the "
            "precision of an average of N values?",
        ),
        Mistake(
            "sum used for the average",
            lambda mu, s, xs, noise: _normal_update(mu, s, [sum(xs)] * len(xs), noise),
            "N has been counted twice in the mean: the data's precision already contains it.",
        ),
        Mistake(
            "prior's sd not squared",
            lambda mu, s, xs, noise: _normal_update(mu, s**0.5, xs, noise),
            "sigma is a standard deviation. The prior's precision is one over its square.",
        ),
        Mistake(
            "noise sd not squared",
            lambda mu, s, xs, noise: _normal_update(mu, s, xs, noise**0.5),
            "noise_sd is a standard deviation. A measurement's precision is one over its square.",
        ),
        Mistake(
            "N squared",
            lambda mu, s, xs, noise: _normal_update(mu, s, xs, noise / len(xs) ** 0.5),
            "Averaging divides the noise's variance by N, and not its sd.",
        ),
        Mistake(
            "noise taken from the values",
            lambda mu, s, xs, noise: _normal_update(mu, s, xs, float(np.std(xs))),
            "The noise sd is known, and is the last argument. The values' own spread plays no "
            "part.",
        ),
        Mistake(
            "prior ignored",
            lambda mu, s, xs, noise: (np.mean(xs), noise / len(xs) ** 0.5),
            "That is the average and its standard error. The prior has a precision too.",
        ),
        Mistake(
            "prior mean left out",
            lambda mu, s, xs, noise: _normal_update(0, s, xs, noise),
            "Yours shrinks the average towards 0. It should be pulled towards mu.",
        ),
        Mistake(
            "only the last value used",
            lambda mu, s, xs, noise: _normal_update(mu, s, xs[-1:], noise),
            "Each pass of your loop starts again from the prior. Carry the result forward.",
        ),
        Mistake(
            "means weighted equally",
            lambda mu, s, xs, noise: (
                _weighted(mu, np.mean(xs), 1, 1),
                _normal_update(mu, s, xs, noise)[1],
            ),
            "The sd is right, but the more precise source should pull harder on the mean.",
        ),
        Mistake(
            "weights not divided by their total",
            lambda mu, s, xs, noise: (
                mu / s**2 + sum(xs) / noise**2,
                _normal_update(mu, s, xs, noise)[1],
            ),
            "The sd is right, but your mean is a weighted total. Divide by the total weight.",
        ),
        Mistake(
            "root of the precision returned",
            partial(_sd_raised_to, -1),
            "Your second number grows as data arrive. It is one over the sd.",
        ),
        Mistake(
            "variances added",
            _sd_replaced(lambda s, noise, n: (s**2 + noise**2 / n) ** 0.5),
            "Your posterior is wider than the prior. It is the precisions that add.",
        ),
        Mistake(
            "N left out of the sd",
            _sd_replaced(lambda s, noise, n: (s**-2 + noise**-2) ** -0.5),
            "The mean is right, but your sd is the one after a single measurement.",
        ),
    ],
)


def _chance_below(mean: float, precision: float, limit: float, power: float = -0.5) -> Any:
    return Normal(mean, sigma=precision**power).cdf(limit)


chance_mean_below = FunctionExercise(
    name="chance_mean_below",
    title="4(b). A Normal in SciPy",
    reference=lambda mean, precision, limit: _chance_below(mean, precision, limit),
    probes=[(0, 0.25, 2), (5, 9, 4.8), (-3, 0.04, 4), (26, 0.6, 24)],
    random_probe=lambda rng: (rng.normal(), rng.uniform(0.1, 5), rng.normal()),
    mistakes=[
        Mistake(
            "variance passed as an sd",
            partial(_chance_below, power=-1),
            "This is still the colleague's bug. One over a precision is a variance. What does "
            "SciPy's scale stand for?",
        ),
        Mistake(
            "precision passed as an sd",
            partial(_chance_below, power=1),
            "In yours a higher precision gives a wider curve. Go from precision to variance, and "
            "from there to the sd.",
        ),
        Mistake(
            "reciprocal forgotten",
            partial(_chance_below, power=0.5),
            "The square root is right, but a higher precision should give a smaller sd.",
        ),
        Mistake(
            "squared in place of the root",
            partial(_chance_below, power=-2),
            "The variance is the square of the sd, so going back needs the opposite operation.",
        ),
        Mistake(
            "wrong tail",
            lambda *given: 1 - _chance_below(*given),
            "The sd is right, but that is the probability of being above the limit.",
        ),
        Mistake(
            "density given for a probability",
            lambda mean, precision, limit: Normal(mean, sigma=precision**-0.5).pdf(limit),
            "The sd is right, but that is a height. You want the area below the limit.",
        ),
        Mistake(
            "distance given for a probability",
            lambda mean, precision, limit: (limit - mean) * precision**0.5,
            "That is how many sds the limit lies above the mean. Turn it into an area.",
        ),
        Mistake(
            "tail changed, scale not",
            lambda mean, precision, limit: 1 - _chance_below(mean, precision, limit, -1),
            "The colleague had the right tail. The fault is in the scale.",
        ),
        Mistake(
            "precision left out",
            partial(_chance_below, power=0),
            "Your sd is always 1. Did it go into SciPy as `scale`?",
        ),
    ],
)


def _from_summary(
    mu: float, kappa: float, alpha: float, beta: float, n: int, average: float, sd: float
) -> tuple[float, ...]:
    # Any values with this size, average and sd give the same posterior.
    pattern = np.arange(n) - (n - 1) / 2
    values = average + sd * pattern / pattern.std(ddof=1)
    posterior = NormalInverseGamma(mu, kappa, alpha, beta).update(values)
    return posterior.mu, posterior.kappa, posterior.alpha, posterior.beta


def _beta_gains(gain: Callable[[float, float, float, int], float]) -> Callable[..., Any]:
    """The update, but β gains `gain(scatter, average − prior mean, κ, n)`."""

    def wrong(mu: Any, kappa: Any, alpha: Any, beta: Any, n: Any, average: Any, sd: Any) -> Any:
        *rest, _ = _from_summary(mu, kappa, alpha, beta, n, average, sd)
        return *rest, beta + gain((n - 1) * sd**2, average - mu, kappa, n)

    return wrong


def _remainder_as(remainder: Callable[[float, float, int], float]) -> Callable[..., Any]:
    """The update, but with `remainder(average − prior mean, κ, n)` for R."""
    return _beta_gains(lambda scatter, *rest: (scatter + remainder(*rest)) / 2)


def _remainder(gap: float, kappa: float, n: int) -> float:
    return kappa * n / (kappa + n) * gap**2


def _scatter_as(scatter: Callable[[int, float], float]) -> Callable[..., Any]:
    """The update, but with `scatter(n, sd)` for S."""

    def wrong(mu: Any, kappa: Any, alpha: Any, beta: Any, n: Any, average: Any, sd: Any) -> Any:
        return _from_summary(mu, kappa, alpha, beta, n, average, (scatter(n, sd) / (n - 1)) ** 0.5)

    return wrong


update_from_summary = FunctionExercise(
    name="update_from_summary",
    title="7(a). From a published summary",
    reference=_from_summary,
    probes=[(10, 2, 3, 8, 5, 14, 3), (0, 0.01, 1, 25, 66, 26.2, 10.7), (-4, 6, 1.5, 2, 3, 1, 0.5)],
    random_probe=lambda rng: (
        rng.normal(0, 5),
        *rng.uniform(0.2, 6, size=3),
        int(rng.integers(2, 40)),
        rng.normal(0, 5),
        rng.uniform(0.2, 6),
    ),
    mistakes=[
        Mistake(
            "scatter taken as n × sd²",
            _scatter_as(lambda n, sd: n * sd**2),
            "Your β is slightly too large. Look again at what the published sd divides by.",
        ),
        Mistake(
            "variance used for the scatter",
            _scatter_as(lambda n, sd: sd**2),
            "S is a sum over all the values, and grows with their number. The variance does not.",
        ),
        Mistake(
            "sd used as the variance",
            _scatter_as(lambda n, sd: (n - 1) * sd),
            "S is a sum of squares, so it has the units of a variance.",
        ),
        Mistake(
            "remainder dropped",
            _remainder_as(lambda gap, kappa, n: 0),
            "Your β does not care how far the data lie from the prior's guess. With σ unknown, "
            "the remainder of the completed square is no longer a constant.",
        ),
        Mistake(
            "halves forgotten",
            _beta_gains(lambda scatter, *rest: scatter + _remainder(*rest)),
            "Your β gains twice too much. A Normal's exponent has a 2 in its denominator.",
        ),
        Mistake(
            "α gains n",
            one_replaced(_from_summary, 2, lambda mu, kappa, alpha, beta, n, *_: alpha + n),
            "Each value brings a factor of 1/σ. What power of the precision, 1/σ², is that?",
        ),
        Mistake(
            "remainder not halved",
            _remainder_as(lambda *given: 2 * _remainder(*given)),
            "The scatter is halved in your β, but the term for the distance from the prior's "
            "guess is not.",
        ),
        Mistake(
            "scatter not halved",
            _scatter_as(lambda n, sd: 2 * (n - 1) * sd**2),
            "Your β gains the whole scatter. A Normal's exponent has a 2 in its denominator.",
        ),
        Mistake(
            "scatter left out",
            _beta_gains(lambda scatter, *rest: _remainder(*rest) / 2),
            "Your β never looks at sd, which is the main evidence about the noise.",
        ),
        Mistake(
            "new mean used in the remainder",
            _remainder_as(lambda gap, kappa, n: _remainder(gap * kappa / (kappa + n), kappa, n)),
            "The distance is from the prior's guess. Have you overwritten mu before using it?",
        ),
        Mistake(
            "new κ used in the remainder",
            _remainder_as(lambda gap, kappa, n: _remainder(gap, kappa + n, n)),
            "The remainder uses the prior's κ. Have you overwritten kappa before using it?",
        ),
        Mistake(
            "new mean and κ used in the remainder",
            _remainder_as(
                lambda gap, kappa, n: _remainder(gap * kappa / (kappa + n), kappa + n, n)
            ),
            "The remainder uses the prior's mean and κ. Give the new values new names.",
        ),
        Mistake(
            "remainder's weight left out",
            _remainder_as(lambda gap, kappa, n: gap**2),
            "A distance from a weak guess says little about the noise. Where are κ and n in that "
            "term?",
        ),
        Mistake(
            "distance not squared",
            _remainder_as(lambda gap, kappa, n: _remainder(gap, kappa, n) / gap),
            "β has the units of a variance, so the distance from the guess must be squared.",
        ),
        Mistake(
            "prior's β left out",
            lambda mu, kappa, alpha, beta, *rest: _from_summary(mu, kappa, alpha, 1e-12, *rest),
            "Your last number is what β gains. Add it to the prior's β.",
        ),
        Mistake(
            "α gains (n − 1)/2",
            one_replaced(
                _from_summary, 2, lambda mu, kappa, alpha, beta, n, *_: alpha + (n - 1) / 2
            ),
            "n − 1 belongs to the published sd alone. Every value brings a factor of 1/σ.",
        ),
        Mistake(
            "κ gains 1",
            one_replaced(_from_summary, 1, lambda mu, kappa, *_: kappa + 1),
            "κ counts measurements, and the average stands for n of them.",
        ),
        Mistake(
            "means weighted equally",
            one_replaced(_from_summary, 0, lambda mu, *rest: (mu + rest[-2]) / 2),
            "The guess is worth κ measurements, and the average n. Weigh them so.",
        ),
        Mistake(
            "average given for the new mean",
            one_replaced(_from_summary, 0, lambda *given: given[-2]),
            "The prior's guess is worth κ measurements, and should pull the mean towards it.",
        ),
    ],
)


@cache
def _trimmed_fit(above: float = 0) -> NormalInverseGamma:
    times = data.load("newcomb_light")["deviation_ns"]
    return NormalInverseGamma(0, 0.01, 1, 25).update(times[times > above])


def _margin(above: float = 0, stretch: float = 1) -> Pair:
    marginal = _trimmed_fit(above).marginal_mean()
    return marginal.loc, stretch * (marginal.ppf(0.975) - marginal.loc)


def _scales_wide(multiple: float) -> Pair:
    marginal = _trimmed_fit().marginal_mean()
    return marginal.loc, multiple * marginal.scale


newcomb_margin = ValueExercise(
    name="newcomb_margin",
    title="7(b). Newcomb without the strays",
    reference=_margin,
    mistakes=[
        Mistake(
            "Normal used for the t",
            lambda: _scales_wide(scipy.special.ndtri(0.975)),
            "Slightly too narrow: that multiple of the scale is right only if σ is known.",
        ),
        Mistake(
            "α degrees of freedom",
            lambda: _scales_wide(scipy.special.stdtrit(_trimmed_fit().alpha, 0.975)),
            "Slightly too wide. α′ gains only half for each measurement: how many degrees of "
            "freedom does the t have?",
        ),
        Mistake(
            "scale given for the margin",
            lambda: _scales_wide(1),
            "That is the t's scale. How many scales from the centre does a 95% interval reach?",
        ),
        Mistake(
            "κ left out of the scale",
            lambda: _margin(stretch=_trimmed_fit().kappa ** 0.5),
            "That is about the spread of single measurements. Their mean is known far better.",
        ),
        Mistake(
            "whole width given",
            lambda: _margin(stretch=2),
            "That is the distance from one end to the other. The margin starts at the centre.",
        ),
        Mistake(
            "strays kept",
            lambda: _margin(above=-100),
            "That is the lecture's fit, to all the measurements. Leave out the negative ones.",
        ),
        Mistake(
            "one stray kept",
            lambda: _margin(above=-10),
            "There are two negative values, and one is still in your fit.",
        ),
        Mistake(
            "5% left in each tail",
            lambda: _scales_wide(scipy.special.stdtrit(2 * _trimmed_fit().alpha, 0.95)),
            "That interval holds 90%. Only 2.5% should lie above its upper end.",
        ),
        Mistake(
            "upper end given for the margin",
            lambda: (_margin()[0], sum(_margin())),
            "The second number is the interval's upper end. Take the centre away.",
        ),
        Mistake(
            "ends given",
            lambda: _margin()[0] + np.array([-1, 1]) * _margin()[1],
            "Those are the interval's two ends. The question asks for its centre and its margin.",
        ),
        Mistake(
            "next measurement's interval",
            lambda: _margin(stretch=(_trimmed_fit().kappa + 1) ** 0.5),
            "That is the margin for one more measurement. The question is about their mean, μ.",
        ),
        Mistake(
            "scale's root not taken",
            lambda: _margin(stretch=_scales_wide(1)[1]),
            "β′/(α′κ′) is the square of the t's scale.",
        ),
        Mistake(
            "α left out of the scale",
            lambda: _margin(stretch=_trimmed_fit().alpha ** 0.5),
            "β′ alone is not an estimate of the noise's variance. What must it be divided by?",
        ),
    ],
    rtol=1e-3,
)
