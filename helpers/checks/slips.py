"""Mistakes that can be made in any exercise. Each is a function of the right answer."""

import numpy as np

from helpers.checks.exercise import Mistake

SLIPS = [
    Mistake(
        "percentage given for a proportion",
        lambda right: 100 * right,
        "This looks like a percentage. Give proportions as fractions of 1.",
    ),
    Mistake(
        "sign reversed",
        np.negative,
        "Look for a lost minus sign, or a subtraction that is the wrong way round.",
    ),
    Mistake(
        "order reversed",
        np.flip,
        "The numbers are in the wrong order. Reread which one the question wants first.",
    ),
    Mistake(
        "complement given",
        lambda right: np.where((right >= 0) & (right <= 1), 1 - right, np.inf),
        "This counts what is left over from 1. Which side, event or weight is asked for?",
    ),
    Mistake(
        "ratio upside down",
        np.reciprocal,
        "Something has been inverted. Which quantity belongs on top?",
    ),
    Mistake(
        "square root missing",
        np.square,
        "This is a square, such as a variance where a standard deviation is wanted.",
    ),
    Mistake(
        "square root too many",
        np.sqrt,
        "This is a square root, such as a standard deviation where a variance is wanted.",
    ),
    Mistake(
        "left as a logarithm",
        np.log,
        "This is still on the log scale. The question wants the quantity itself.",
    ),
    Mistake(
        "logarithm not taken",
        np.exp,
        "The question wants its answer on the log scale, and this is not.",
    ),
    Mistake(
        "logarithm to base 10",
        lambda right: right / np.log(10),
        "This is what base-10 logarithms would give. The course uses natural ones, `np.log`.",
    ),
    Mistake(
        "logarithm to base 2",
        lambda right: right / np.log(2),
        "This is what base-2 logarithms would give. The course uses natural ones, `np.log`.",
    ),
    Mistake(
        "a factor of 2 too large",
        lambda right: 2 * right,
        "Look for a half that has been dropped, or for something that is counted twice.",
    ),
    Mistake(
        "a factor of 2 too small",
        lambda right: right / 2,
        "Look for a 2 that has been dropped, or for a halving that does not belong.",
    ),
]
