"""Exercises 10 and 11: Bayesian networks."""

from functools import cache

import numpy as np

from helpers import data
from helpers.checks import Mistake, ValueExercise
from helpers.checks.unit11_latent_structure.shared import normalised, wrong_pseudo_counts
from helpers.inference.inputs import Array


@cache
def _contract_counts() -> Array:
    few = data.load("telco_churn_fictional")[:30]
    fibre, contract = few["internet_service"] == "Fiber optic", few["contract"]
    names = ["Month-to-month", "One year", "Two year"]
    return np.array([[sum((fibre == f) & (contract == name)) for name in names] for f in (0, 1)])


contract_table = ValueExercise(
    name="contract_table",
    title="10. A table with three columns",
    reference=lambda: normalised(_contract_counts() + 2),
    mistakes=[
        *wrong_pseudo_counts(lambda added: normalised(_contract_counts() + added(3))),
        Mistake(
            "one imaginary customer in each cell",
            lambda: normalised(_contract_counts() + 1),
            "That is the lecture's prior, with γ = 2. This one is stronger.",
        ),
        Mistake(
            "denominator for two categories",
            lambda: (_contract_counts() + 2) / (_contract_counts().sum(axis=1, keepdims=True) + 4),
            "Your rows add up to more than 1. Each of the three contracts brings pseudo-counts.",
        ),
        Mistake(
            "columns normalised",
            lambda: normalised(_contract_counts() + 2, axis=0),
            "That is the chance of fibre given the contract. The arrow points the other way.",
        ),
        Mistake(
            "whole table normalised",
            lambda: normalised(_contract_counts() + 2, axis=None),
            "That is a joint distribution. Each setting of the parent has a distribution of its "
            "own.",
        ),
        Mistake(
            "rows in the wrong order",
            lambda: normalised(_contract_counts() + 2)[::-1],
            "The row without fibre comes first.",
        ),
        Mistake(
            "prior left out of the total",
            lambda: (_contract_counts() + 2) / _contract_counts().sum(axis=1, keepdims=True),
            "Your rows add up to more than 1. Imaginary customers count in the total as well.",
        ),
        Mistake(
            "denominator of the posterior mean",
            lambda: (_contract_counts() + 2) / (_contract_counts().sum(axis=1, keepdims=True) + 9),
            "Your rows add up to less than 1. What the mode takes from each cell, the total loses.",
        ),
        Mistake(
            "only two taken from the denominator",
            lambda: (_contract_counts() + 2) / (_contract_counts().sum(axis=1, keepdims=True) + 7),
            "Your rows add up to less than 1. A Beta's mode takes 2 from the total because it has "
            "two categories. How many are there here?",
        ),
        Mistake(
            "counts not normalised",
            lambda: _contract_counts() + 2,
            "Those are the padded counts. Turn each row into probabilities.",
        ),
        Mistake(
            "table transposed",
            lambda: normalised(_contract_counts() + 2).T,
            "The numbers are right. Give a row to each value of fibre, and a column to each "
            "contract.",
        ),
    ],
    rtol=2e-3,
)

# Rows: no outage, outage. Columns: no offer, offer.
_WAVE = np.array([[0.02, 0.6], [0.7, 0.9]])
_OUTAGE, _OFFER = np.array([[0.9], [0.1]]), np.array([0.8, 0.2])


def _given_wave(joint: Array) -> tuple[float, float]:
    return normalised(joint.sum(axis=1))[1], normalised(joint[:, 1])[1]


def _outage_chances() -> tuple[float, float]:
    return _given_wave(_OUTAGE * _OFFER * _WAVE)


outage_explained_away = ValueExercise(
    name="outage_explained_away",
    title="11(b). Explaining away",
    reference=_outage_chances,
    mistakes=[
        Mistake(
            "parents still independent",
            lambda: (_outage_chances()[0],) * 2,
            "The outage and the offer are independent only while the wave is unknown. Keep just "
            "the cases with an offer, and rescale.",
        ),
        Mistake(
            "wave forgotten",
            lambda: (_outage_chances()[0], 0.1),
            "Your second number is the prior. She still knows about the wave, and an outage makes "
            "one more likely even when there is an offer.",
        ),
        Mistake(
            "offer's prior left out",
            lambda: _given_wave(_OUTAGE * _WAVE),
            "When you sum over the offer, weigh its two cases by their probabilities.",
        ),
        Mistake(
            "unknown offer taken as no offer",
            lambda: (normalised((_OUTAGE * _WAVE)[:, 0])[1], _outage_chances()[1]),
            "At first she does not know whether there was an offer. Sum over both cases.",
        ),
        Mistake(
            "outage's prior left out",
            lambda: _given_wave(_OFFER * _WAVE),
            "That treats an outage as an even bet. The joint has a factor for every variable.",
        ),
        Mistake(
            "not normalised",
            lambda: (0.1 * _OFFER @ _WAVE[1], 0.1 * _OFFER[1] * _WAVE[1, 1]),
            "Those are joint probabilities. Divide each by the probability of what is known.",
        ),
        Mistake(
            "pair in the wrong order",
            lambda: _outage_chances()[::-1],
            "The chance given the wave alone comes first.",
        ),
        Mistake(
            "both priors left out",
            lambda: _given_wave(_WAVE),
            "The table holds likelihoods. Weigh each case by the chances of its outage and its "
            "offer.",
        ),
        Mistake(
            "second stage not rescaled",
            lambda: (_outage_chances()[0], normalised(_OUTAGE * _OFFER * _WAVE, axis=None)[1, 1]),
            "Your second number is the chance of an outage and an offer, given the wave. The "
            "offer is known by then, so only the cases with an offer belong in the total.",
        ),
        Mistake(
            "chance of the offer, given an outage",
            lambda: (_outage_chances()[0], normalised(_OFFER * _WAVE[1])[1]),
            "Your second number takes the outage as known, and asks about the offer. The total "
            "should hold the two cases with an offer.",
        ),
        Mistake(
            "condition reversed",
            lambda: (_OFFER @ _WAVE[1], _WAVE[1, 1]),
            "Those are chances of a wave, given an outage. She has seen the wave.",
        ),
        Mistake(
            "outage with an offer left out",
            lambda: (normalised(_OUTAGE * _OFFER * _WAVE, axis=None)[1, 0], _outage_chances()[1]),
            "Your first number counts only an outage with no offer. Both can happen at once.",
        ),
        Mistake(
            "table transposed",
            lambda: _given_wave(_OUTAGE * _OFFER * _WAVE.T),
            "The table's rows are the outage and its columns the offer. Check the two mixed cases.",
        ),
    ],
    rtol=2e-3,
)
