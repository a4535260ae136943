"""How `check` and `progress` treat answers, right, wrong and strange."""

import io
import math
import pickle
from contextlib import redirect_stdout
from decimal import Decimal
from fractions import Fraction
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

from helpers import Beta, check, progress
from helpers.checks import FunctionExercise, Mistake, catalogue
from helpers.checks.judge import judge
from helpers.checks.observe import observe


def verdict(name, answer):
    return check(name, answer, quiet=True)


def formula(alpha, beta, successes, trials):
    return (successes + alpha - 1) / (trials + alpha + beta - 2)


def by_optimiser(alpha, beta, successes, trials):
    posterior = stats.beta(alpha + successes, beta + trials - successes)
    return optimize.minimize_scalar(
        lambda theta: -posterior.logpdf(theta), bounds=(0, 1), options={"xatol": 1e-8}
    ).x


def by_root_finder(alpha, beta, mass):
    """Each end is an array of one number, as `fsolve` returns it."""
    belief = stats.beta(alpha, beta)
    tails = (1 - mass) / 2, (1 + mass) / 2
    return [optimize.fsolve(lambda x, q: belief.cdf(x) - q, belief.ppf(q), q) for q in tails]


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("beta_map", by_optimiser),
        ("beta_map", lambda a, b, k, n: np.array([Beta(a + k, b + n - k).mode()])),
        ("beta_update", lambda a, b, k, n: [Fraction(a) + k, Fraction(b) + n - k]),
        ("beta_update", lambda a, b, k, n: np.float32([a + k, b + n - k])),
        ("beta_update", lambda a, b, k, n: pd.Series([a + k, b + n - k])),
        ("beta_update", lambda a, b, k, n, unused=None: (a + k, b + n - k)),
        ("credible_interval", by_root_finder),
        ("share_of_ones", np.mean),
        ("two_heads", Fraction(189, 1000) + Fraction(1, 3) ** 10_000),
        ("two_heads", Fraction(189, 1000)),
        ("two_heads", Decimal("0.189")),
        ("two_heads", stats.binom.pmf(2, 3, 0.3)),
    ],
)
def test_any_correct_method_passes(name, answer):
    result = verdict(name, answer)
    assert result and result.passed and result.mistake is None


@given(st.floats() | st.text() | st.lists(st.floats()) | st.complex_numbers() | st.binary())
def test_only_the_right_value_passes(value):
    number = value[0] if isinstance(value, list) and len(value) == 1 else value
    right = isinstance(number, float) and abs(number - 0.189) < 3e-5
    assert verdict("two_heads", value).passed == right


def test_a_mistake_is_named_though_the_answer_treats_the_edges_its_own_way():
    def mean_inside(alpha, beta, successes, trials):
        if alpha + successes < 1:
            return 0
        return (alpha + successes) / (alpha + beta + trials)

    assert verdict("beta_map", mean_inside).mistake == "mean given for the MAP"
    assert verdict("beta_map", formula).mistake == "mode formula used at a boundary"


@pytest.mark.parametrize("constant", [0, 1, 0.1, math.nan])
def test_a_coincidence_names_no_mistake(constant):
    assert verdict("beta_map", lambda a, b, k, n: constant).mistake is None


@pytest.mark.parametrize(
    ("name", "answer", "slip"),
    [
        ("two_heads", 1 - 0.189, "complement given"),
        ("two_heads", 18.9, "percentage given for a proportion"),
        ("two_heads", math.log(0.189), "left as a logarithm"),
        ("best_x", -0.75, "sign reversed"),
        ("beta_update", lambda a, b, k, n: (b + n - k, a + k), "order reversed"),
        ("share_of_ones", lambda outcomes: np.mean(outcomes) ** 2, "square root missing"),
    ],
)
def test_a_slip_that_any_exercise_allows_is_named(name, answer, slip):
    assert verdict(name, answer).mistake == slip


def test_an_unknown_mistake_shows_an_input_and_both_results():
    message = verdict("beta_update", lambda a, b, k, n: (a * k, b * n)).message
    assert "alpha=2, beta=38, successes=5, trials=50" in message
    assert "returned: (10, 1900)" in message and "expected: [7, 83]" in message


@pytest.mark.parametrize("answer", [0.5, 0.063, 18.9, 0.19, None, [1, 2], "x", math.nan])
def test_a_one_value_question_keeps_its_answer(answer):
    result = verdict("two_heads", answer)
    assert not result and "189" not in result.message + result.html()


@pytest.mark.parametrize("decorate", [lambda function: function, np.vectorize])
def test_an_exception_is_shown_with_its_line(decorate):
    def share(outcomes):
        total = np.sum(outcomes)
        return total / len(total)

    message = verdict("share_of_ones", decorate(share)).message
    assert "return total / len(total)" in message and "TypeError" in message
    assert f"line {share.__code__.co_firstlineno + 2}" in message


def interrupted(outcomes):
    raise KeyboardInterrupt


def leaves(outcomes):
    raise SystemExit


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("share_of_ones", 0.4, "Pass the function's name"),
        ("share_of_ones", lambda: 0.4, "should take the arguments (outcomes)"),
        ("share_of_ones", lambda outcomes: None, "`return` missing"),
        ("share_of_ones", lambda outcomes: 100 * np.mean(outcomes), "percentage"),
        ("share_of_ones", lambda outcomes: str(np.mean(outcomes)), "should be a single number"),
        ("share_of_ones", lambda outcomes: iter(outcomes), "iterator"),
        ("share_of_ones", interrupted, "You interrupted"),
        ("share_of_ones", leaves, "SystemExit"),
        ("beta_update", lambda a, b, k, n: Beta(a + k, b + n - k), "a sequence of 2 numbers"),
        ("two_heads", lambda: 0.189, "wants a value"),
        ("two_heads", 0.19, "close"),
        ("two_heads", [math.factorial(2000)], "3.316275e+5735"),
        ("log_of_product", 2, "one letter in quotes"),
    ],
)
def test_a_strange_answer_gets_advice(name, answer, advice):
    result = verdict(name, answer)
    assert not result.passed and advice in result.message


def test_an_answer_may_change_its_arguments():
    def destructive(outcomes):
        share = np.mean(outcomes)
        outcomes.clear()
        return share

    assert verdict("share_of_ones", destructive) and verdict("share_of_ones", destructive)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: check("beta_mpa", formula), "Did you mean 'beta_map'"),
        (lambda: check(formula, "beta_map"), "name comes first"),
        (lambda: progress("3_map"), "Did you mean '03_map'"),
        (lambda: progress(3), "The sheets are 00_warm_up"),
    ],
)
def test_a_wrong_name_is_an_error_that_helps(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_students_text_stays_text():
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append(tag)
    html = verdict("two_heads", "<script>1</script>`<img src=x>`").html()
    parser.feed(html)
    assert set(tags) == {"div", "b", "span"} and "&lt;script&gt;" in html


def test_feedback_prints_on_a_console_without_greek_letters():
    console = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    with redirect_stdout(console):
        check("beta_update", lambda a, b, k, n: (a + k, b + n))
    console.seek(0)
    assert "successes are counted on both sides" in console.read()


def test_progress_follows_the_latest_checks(capsys):
    for exercise in ("share_of_ones", "two_heads", "leaves_given_monthly", "log_of_product"):
        verdict(exercise, ...)
    verdict("peak_location", ...)
    verdict("best_x", 0.75)
    verdict("two_heads", 0.189)
    verdict("two_heads", 0.063)
    report = progress("00_warm_up")
    assert (report.passed, report.total) == (1, 6)
    assert "Independent events [not yet] (one order only)" in capsys.readouterr().out


def test_judging_needs_only_the_returned_values():
    exercise = catalogue()["beta_map"]
    outcomes = pickle.loads(pickle.dumps(observe(exercise, formula, exercise.probes)))
    assert judge(exercise, outcomes, exercise.probes) == verdict("beta_map", formula)


def test_a_sampler_is_judged_by_its_summary():
    exercise = FunctionExercise(
        name="tosses",
        title="Tosses",
        reference=lambda theta, rng: rng.random(10_000) < theta,
        probes=[(0.3, np.random.default_rng(0))],
        random_probe=lambda rng: (rng.random(), rng),
        summary=lambda sample, theta, rng: sample.reshape(10_000).mean(),
        mistakes=[Mistake("flipped", lambda theta, rng: rng.random(10_000) > theta, "")],
        atol=0.04,
    )

    def judged(answer):
        return judge(exercise, observe(exercise, answer, exercise.probes), exercise.probes)

    assert judged(lambda theta, rng: rng.binomial(1, theta, 10_000)).passed
    assert judged(lambda theta, rng: rng.binomial(1, 1 - theta, 10_000)).mistake == "flipped"
    assert "not the sample" in judged(lambda theta, rng: theta).message
