"""The exercises on library settings, and the priors that they stand for."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np
import scipy

from helpers import data
from helpers.checks import Choice, FunctionExercise, Mistake, Option, ValueExercise
from helpers.inference.inputs import Array
from helpers.inference.logistic import logistic_map

_C_IS_A_VARIANCE = "scikit-learn's C is neither the prior's sd nor its precision. What is it?"
_DEFAULT_FIT = "default fit taken for the MLE"


@cache
def _launch_fit(
    prior_sd: Sequence[float] = (np.inf, np.inf), *, rescaled: bool = True, rings: bool = False
) -> Array:
    launches = data.load("challenger_orings")
    degrees, distressed = launches["temperature_f"], launches["distressed"]
    X = np.c_[np.ones(len(launches)), (degrees - 70) / 10 if rescaled else degrees]
    successes, trials = (distressed, 6) if rings else (distressed > 0, 1)
    return logistic_map(X, successes, trials, prior_sd=prior_sd)[0]


any_distress_mle = ValueExercise(
    name="any_distress_mle",
    title="7. The MLE from scikit-learn",
    reference=_launch_fit,
    mistakes=[
        Mistake(
            _DEFAULT_FIT,
            partial(_launch_fit, (np.inf, 1)),
            "That is the MAP under a Normal(0, 1) prior on the slope, which LogisticRegression "
            "uses unless told otherwise. Which argument sets the prior's width?",
        ),
        Mistake(
            "C made tiny",
            partial(_launch_fit, (np.inf, 1e-4)),
            "The slope is squashed to zero. Does a small C mean a wide prior or a narrow one?",
        ),
        Mistake(
            "temperature left in degrees",
            partial(_launch_fit, rescaled=False),
            "That is the MLE against the temperature in °F. Use the feature warmth.",
        ),
        Mistake(
            "rings counted, not launches",
            partial(_launch_fit, rings=True),
            "That is the lecture's model, of six rings a launch. Here a launch is one 0/1 label.",
        ),
        Mistake(
            "C not large enough",
            partial(_launch_fit, (np.inf, 10**0.5)),
            "That is still a MAP: the prior is wider, but it is felt. Raise C until the weights "
            "stop changing.",
        ),
        Mistake(
            "intercept left out",
            lambda: (0, _launch_fit((1e-9, np.inf))[1]),
            "This model has an intercept. Leave fit_intercept at its default.",
        ),
        Mistake(
            "odds ratios given",
            lambda: np.exp(_launch_fit()),
            "Those are factors on the odds. Give the weights themselves.",
        ),
    ],
    rtol=5e-3,  # scikit-learn's default solver stops at about three digits
    atol=1e-3,
)


def _sd_and_c(variance: float) -> tuple[float, float]:
    return variance**0.5, variance


implied_prior_and_c = FunctionExercise(
    name="implied_prior_and_c",
    title="8. Whose prior is this?",
    reference=lambda gamma, rows: _sd_and_c(0.5 / gamma / rows),
    probes=[(0.01, 200), (0.0001, 350), (0.3, 12)],
    random_probe=lambda rng: (rng.uniform(0.001, 0.1), int(rng.integers(10, 1000))),
    mistakes=[
        Mistake(
            "mean taken for a sum",
            lambda gamma, rows: _sd_and_c(0.5 / gamma),
            "That would be right for a summed NLL. What must you multiply the objective by first?",
        ),
        Mistake(
            "the half dropped",
            lambda gamma, rows: _sd_and_c(1 / gamma / rows),
            "A Normal prior's regulariser has a half in it, and the colleague's penalty has none.",
        ),
        Mistake(
            "N on the wrong side",
            lambda gamma, rows: _sd_and_c(0.5 * rows / gamma),
            "Multiplying through by N makes the penalty larger. Is that a wider prior?",
        ),
        Mistake(
            "variance given for the sd",
            lambda gamma, rows: (0.5 / gamma / rows,) * 2,
            "C is right, but the first number should be a standard deviation.",
        ),
        Mistake(
            "sd given for C",
            lambda gamma, rows: ((2 * gamma * rows) ** -0.5,) * 2,
            f"The sd is right. {_C_IS_A_VARIANCE}",
        ),
        Mistake(
            "precision given for C",
            lambda gamma, rows: ((2 * gamma * rows) ** -0.5, 2 * gamma * rows),
            f"The sd is right. {_C_IS_A_VARIANCE}",
        ),
        Mistake(
            "N and the half both dropped",
            lambda gamma, rows: _sd_and_c(1 / gamma),
            "The colleague's objective differs from J in two ways: a mean for a sum, and no half "
            "in the penalty.",
        ),
        Mistake(
            "the half on the wrong side",
            lambda gamma, rows: _sd_and_c(2 / gamma / rows),
            "Set Nγ equal to the coefficient of w² in J, and solve again. Where does the 2 end up?",
        ),
        Mistake(
            "N on the wrong side, and no half",
            lambda gamma, rows: _sd_and_c(rows / gamma),
            "Multiplying through by N makes the penalty larger. And J's regulariser has a half in "
            "it.",
        ),
        Mistake(
            "C taken for 1/γ",
            lambda gamma, rows: ((2 * gamma * rows) ** -0.5, 1 / gamma),
            "The sd is right. C is the inverse of a penalty only when the loss is a sum and the "
            "penalty has a half.",
        ),
        Mistake(
            "C taken for a mean loss",
            lambda gamma, rows: ((2 * gamma * rows) ** -0.5, 0.5 / gamma),
            "The sd is right. LogisticRegression multiplies the summed NLL by C, so C depends on N"
            " too.",
        ),
        Mistake(
            "the half dropped from C",
            lambda gamma, rows: ((2 * gamma * rows) ** -0.5, 1 / gamma / rows),
            "The sd is right. LogisticRegression's penalty has the same half as J's.",
        ),
    ],
)


@cache
def _customers() -> tuple[Array, Array]:
    first = data.load("telco_churn_fictional")[:40]
    return first[["tenure_months", "monthly_charges"]].to_numpy(), first["churned"].to_numpy()


@cache
def _risk(
    sd: float = 0.5, *, intercept_sd: float = np.inf, scale_old: bool = True, scale_new: bool = True
) -> float:
    records, churned = _customers()

    def design(rows: Array, scaled: bool) -> Array:
        standardised = (rows - records.mean(axis=0)) / records.std(axis=0)
        return np.c_[np.ones(len(rows)), standardised if scaled else rows]

    w, _ = logistic_map(design(records, scale_old), churned, prior_sd=[intercept_sd, sd, sd])
    return scipy.special.expit(design(np.array([[3, 95]]), scale_new) @ w)[0]


new_customer_risk = ValueExercise(
    name="new_customer_risk",
    title="9. One customer's risk",
    reference=_risk,
    mistakes=[
        Mistake(
            "new customer not standardised",
            partial(_risk, scale_new=False),
            "A risk of 1 is what comes of feeding in the new customer's raw features, when the "
            "weights are for standardised ones. (Or did you call predict for predict_proba?)",
        ),
        Mistake(
            "prior hardly felt",
            partial(_risk, scale_old=False, scale_new=False),
            "That is the MLE, or nearly. Either the prior is missing, or it is on weights per "
            "month and per dollar, where it is hardly felt. Standardise the columns first.",
        ),
        Mistake("sd passed as C", partial(_risk, 0.5**0.5), _C_IS_A_VARIANCE),
        Mistake("precision passed as C", partial(_risk, 2), _C_IS_A_VARIANCE),
        Mistake(
            "default prior used",
            partial(_risk, 1),
            "That is the fit with a prior sd of 1, scikit-learn's default. Pass the stated prior.",
        ),
        Mistake(
            "intercept penalised",
            partial(_risk, intercept_sd=0.5),
            "The intercept has been shrunk too, which pulls every risk towards a half. Give it a "
            "flat prior.",
        ),
        Mistake(
            "chance of staying",
            lambda: 1 - _risk(),
            "That is the chance of staying. Which column of predict_proba is for the label 1?",
        ),
        Mistake(
            "variance passed as the sd",
            partial(_risk, 0.25),
            "Only scikit-learn wants a variance. prior_sd takes the sd as it stands.",
        ),
        Mistake(
            "intercept left out",
            partial(_risk, intercept_sd=1e-9),
            "This model has no intercept. logistic_map needs a column of ones.",
        ),
        Mistake(
            "log-odds given",
            lambda: scipy.special.logit(_risk()),
            "That is the score z. The sigmoid turns it into a probability.",
        ),
    ],
    rtol=2e-3,
)

dollars_to_cents = Choice(
    name="dollars_to_cents",
    title="10. A change of units",
    right="b",
    wrong={
        "a": Option(
            _DEFAULT_FIT,
            "That is how the MLE behaves. The default fit also pays for the square of the weight. "
            "Is that charge the same after the change?",
        ),
        "c": Option(
            "larger feature taken for a larger weight",
            "That would take a stronger pull towards zero. When the feature's numbers grow, does "
            "the weight that it needs grow or shrink?",
        ),
        "d": Option(
            "likelihood thought to depend on units",
            "The likelihood sees only the log-odds, and a rescaled weight gives the same ones. "
            "Which term of the objective sees the weight itself?",
        ),
    },
)


adam_resting_places = ValueExercise(
    name="adam_resting_places",
    title="12. Where Adam comes to rest",
    reference=lambda: (16 / 2.25, 1 / 0.25),
    mistakes=[
        Mistake(
            "decay taken for L2",
            lambda: (16 / 2.25, 16 / 2.25),
            "The two are the same under plain SGD. AdamW divides the gradient by r, and the decay "
            "not at all. What is a steady gradient divided by r?",
        ),
        Mistake(
            "the two swapped",
            lambda: (4, 16 / 2.25),
            "Which rule puts δw inside the gradient, and so rests at the MAP? That one goes first.",
        ),
        Mistake(
            "a factor of 2 lost from one gradient",
            lambda: (16 / 2.5, 4),
            "AdamW is right. In the other, δw is twice too strong beside the loss's gradient. "
            "Differentiate (w − 8)² and δw²/2 again.",
        ),
        Mistake(
            "decay thought to vanish",
            lambda: (16 / 2.25, 8),
            "The first is right. But at w = 8 the decay is still shrinking the weight. How hard "
            "can the gradient, divided by r, push back?",
        ),
        Mistake(
            "penalty left out",
            lambda: (8, 4),
            "AdamW is right. In the other, δw is part of the gradient that must vanish.",
        ),
        Mistake(
            "both at the MLE",
            lambda: (8, 8),
            "That is where the loss alone is lowest. Both rules also pull the weight towards zero.",
        ),
        Mistake(
            "the penalty's half kept",
            lambda: (16 / 2.125, 4),
            "AdamW is right. In the other, the slope of δw²/2 is δw.",
        ),
        Mistake(
            "decay taken for L2, and a 2 lost",
            lambda: (16 / 2.5, 16 / 2.5),
            "Differentiate (w − 8)² and δw²/2 again. And AdamW divides the gradient by r, but not "
            "the decay.",
        ),
        Mistake(
            "sign of the gradient",
            lambda: (16 / 2.25, -4),
            "The first is right. Below 8 the gradient is negative, so the step pushes the weight "
            "up.",
        ),
        Mistake(
            "decay thought to win",
            lambda: (16 / 2.25, 0),
            "The first is right. But near zero the decay is tiny, while the gradient divided by r "
            "is as large as ever.",
        ),
    ],
    rtol=5e-3,
)
