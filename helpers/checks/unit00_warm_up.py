"""The exercises of the warm-up sheet."""

from math import comb, log

import numpy as np

from helpers.checks import Choice, FunctionExercise, Mistake, Option, ValueExercise

share_of_ones = FunctionExercise(
    name="share_of_ones",
    title="1. How a check works",
    reference=lambda outcomes: np.mean(outcomes),
    probes=[([0, 1, 0, 0, 1],), ([1, 1, 1, 0],), ([0, 0, 1, 0, 0, 0, 0],), ([0, 0],), ([1],)],
    random_probe=lambda rng: (rng.integers(0, 2, rng.integers(1, 30)).tolist(),),
    mistakes=[
        Mistake(
            "count given for a share",
            sum,
            "That is how many ones there are. A share lies between 0 and 1, however long the list.",
        ),
        Mistake(
            "share of zeros",
            lambda outcomes: 1 - np.mean(outcomes),
            "That is the share of the outcomes that are 0.",
        ),
        Mistake(
            "whole-number division",
            lambda outcomes: sum(outcomes) // len(outcomes),
            "In Python, `//` rounds down to a whole number. There is another division sign.",
        ),
        Mistake(
            "divided by the zeros",
            lambda outcomes: np.divide(sum(outcomes), outcomes.count(0)),
            "That compares the ones with the zeros. A share compares them with all the outcomes.",
        ),
        Mistake(
            "length off by one",
            lambda outcomes: np.divide(sum(outcomes), len(outcomes) - 1),
            "You divide by one less than the number of outcomes. A list of ones should give 1.",
        ),
        Mistake(
            "length fixed at four",
            lambda outcomes: sum(outcomes) / 4,
            "That suits the example, but the check tries lists of other lengths too.",
        ),
    ],
    remark="That is all there is to it: write, run, check.",
)

two_heads = ValueExercise(
    name="two_heads",
    title="2. Independent events",
    reference=lambda: comb(3, 2) * 0.3**2 * 0.7,
    mistakes=[
        Mistake(
            "one order only",
            lambda: 0.3**2 * 0.7,
            "That is the probability of one particular order, such as heads, heads, tails. The "
            "question allows any order.",
        ),
        Mistake(
            "third toss ignored",
            lambda: 0.3**2,
            "That is two heads in two tosses. The remaining toss has to land a certain way too.",
        ),
        Mistake(
            "the tail's probability left out",
            lambda: 3 * 0.3**2,
            "You have the orders and the heads. For exactly two, the other toss must be tails.",
        ),
        Mistake(
            "at least two, not exactly two",
            lambda: 3 * 0.3**2 * 0.7 + 0.3**3,
            "That includes the case of three heads.",
        ),
        Mistake(
            "heads and tails swapped", lambda: 3 * 0.7**2 * 0.3, "That is two tails and one head."
        ),
        Mistake(
            "coin taken to be fair",
            lambda: 3 / 8,
            "Three of the eight sequences have two heads, but a bent coin makes some sequences "
            "more probable than others.",
        ),
        Mistake(
            "probabilities added",
            lambda: 0.3 + 0.3,
            "Adding is for 'this or that'. Here one toss and another must both land heads.",
        ),
    ],
)

leaves_given_monthly = ValueExercise(
    name="leaves_given_monthly",
    title="3. Conditional probability",
    reference=lambda: 15 / 50,
    mistakes=[
        Mistake(
            "condition reversed",
            lambda: 15 / 20,
            "That is the probability of paying monthly, given that the customer leaves. Which "
            "group does the question tell you to look at?",
        ),
        Mistake(
            "joint given for conditional",
            lambda: 15 / 200,
            "That is the probability of paying monthly and leaving, among all the customers. We "
            "know already that this one pays monthly.",
        ),
        Mistake(
            "condition ignored",
            lambda: 20 / 200,
            "That is the probability of leaving for a customer of whom we know nothing.",
        ),
        Mistake(
            "the condition's own probability",
            lambda: 50 / 200,
            "That is the probability of paying monthly. Of those who do, what share leave?",
        ),
        Mistake(
            "yearly leavers included",
            lambda: 20 / 50,
            "That is the right group, but not all of those who left belong to it.",
        ),
        Mistake(
            "independence assumed",
            lambda: 20 / 200 * 50 / 200,
            "Multiplying gives 'both', and only for independent events. Count within one group.",
        ),
    ],
)

log_of_product = Choice(
    name="log_of_product",
    title="4. Logarithms",
    right="b",
    wrong={
        "a": Option(
            "product kept as a product",
            "With y = 1 this is 0 whatever x is. What does a logarithm turn a product into?",
        ),
        "c": Option(
            "power kept as a power",
            "The logarithm of a cube is not the cube of the logarithm. Try x = e and y = 1.",
        ),
        "d": Option("power applied to both factors", "That is log(x³y³), and only x is cubed."),
    },
)

best_x = ValueExercise(
    name="best_x",
    title="5. Finding a maximum",
    reference=lambda: 3 / 4,
    mistakes=[
        Mistake(
            "height given for the location",
            lambda: 3 * log(3 / 4) - 3,
            "That is how large f gets. The question asks where.",
        ),
        Mistake(
            "fraction upside down",
            lambda: 4 / 3,
            "Put your x back into the derivative: it does not give zero. Redo the last step.",
        ),
        Mistake(
            "factor 3 dropped", lambda: 1 / 4, "The 3 in front of log x stays in the derivative."
        ),
        Mistake("factor 4 dropped", lambda: 3, "The slope of 4x is 4, not 1."),
    ],
)

peak_location = FunctionExercise(
    name="peak_location",
    title="6. Arrays",
    reference=lambda x, heights: max(zip(heights, x, strict=True))[1],
    probes=[
        (np.array([0.1, 0.2, 0.3, 0.4]), np.array([2.0, 7.0, 5.0, 1.0])),
        (np.array([10.0, 20.0, 30.0]), np.array([-4.0, -9.0, -6.0])),
        (np.array([-2.5, -1.5, 0.5, 1.5, 6.0]), np.array([0.3, 0.1, 0.4, 0.8, 0.2])),
        (np.array([8.0, 3.0, 5.0]), np.array([1.0, 4.0, 6.0])),
    ],
    random_probe=lambda rng: (np.sort(rng.normal(size=9)), rng.normal(size=9)),
    mistakes=[
        Mistake(
            "height given for the location",
            lambda x, heights: heights.max(),
            "That is the greatest height. The question asks for the x that goes with it.",
        ),
        Mistake(
            "index given for the location",
            lambda x, heights: heights.argmax(),
            "That is the peak's position in the array. Use it to look something up.",
        ),
        Mistake(
            "largest x",
            lambda x, heights: x.max(),
            "That is the largest x, whatever the heights are.",
        ),
        Mistake(
            "lowest point found",
            lambda x, heights: x[heights.argmin()],
            "That is where the height is least.",
        ),
        Mistake(
            "arrays swapped",
            lambda x, heights: heights[x.argmax()],
            "That is the height at the largest x. Search the heights, and look the place up in x.",
        ),
        Mistake(
            "index off by one",
            lambda x, heights: x[heights.argmax() - 1],
            "That is the entry before the peak. Both argmax and indexing count from 0.",
        ),
    ],
)

EXERCISES = [share_of_ones, two_heads, leaves_given_monthly, log_of_product, best_x, peak_location]
