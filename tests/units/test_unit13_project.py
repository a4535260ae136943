"""The project's printed results against exact fractions, and its code on other people's files."""

import re
from fractions import Fraction
from math import comb, log, prod, sqrt

import mpmath
import pytest
from support.printed import printed

from helpers import Explorer, data
from helpers.course.layout import CHECKOUT
from helpers.course.notebook import read
from helpers.course.sheet import make_sheet
from helpers.explore.unit13_project import offer_by_segment
from helpers.plots import Picture

SOLUTION = CHECKOUT / "solutions" / "13_project.ipynb"
# Churners and customers in the sample, then in the whole table.
SEGMENTS = {
    "Month-to-month": (12, 21, 1655, 3875),
    "One year": (2, 12, 166, 1473),
    "Two year": (0, 17, 48, 1695),
}


def rising(start, length):
    return prod(range(start, start + length))


def predictive(alpha, beta, trials):
    return [
        Fraction(comb(trials, k) * rising(alpha, k) * rising(beta, trials - k))
        / rising(alpha + beta, trials)
        for k in range(trials + 1)
    ]


def assert_printed(text):
    assert text in re.sub(" +", " ", printed("solutions/13_project"))


@pytest.mark.parametrize("name", SEGMENTS)
def test_a_segment(name):
    k, n, all_k, all_n = SEGMENTS[name]
    before = predictive(2, 8, n)
    few, many = float(sum(before[: k + 1])), float(sum(before[k:]))
    assert_printed(f"{name} {k} of {n} left; so few {few:.1%}, so many {many:.1%}")

    alpha, beta = 2 + k, 8 + n - k
    gain = 125 * Fraction(alpha, alpha + beta) - 20
    chance = float(mpmath.betainc(alpha, beta, 0.16, 1, regularized=True))
    assert_printed(
        f"{name} gain {float(gain):+.2f} each, {float(20 * n * gain):+,.0f} in all; "
        f"above break-even {chance:.1%}"
    )

    later = sum(
        weight * max(125 * Fraction(alpha + found, alpha + beta + 100) - 20, 0)
        for found, weight in enumerate(predictive(alpha, beta, 100))
    )
    assert_printed(f"{name} 100 more records are worth {float(later - max(gain, 0)):.2f} each")
    assert_printed(f"{name} {(all_k - k) / (all_n - n):.1%} of the unseen customers left")


def test_the_total_forecast():
    mean = variance = 0
    for k, n, _, _ in SEGMENTS.values():
        chances = list(enumerate(predictive(2 + k, 8 + n - k, 20 * n)))
        centre = sum(count * chance for count, chance in chances)
        mean += centre
        variance += sum((count - centre) ** 2 * chance for count, chance in chances)
    assert_printed(f"Total: {float(mean):.0f} with sd {sqrt(variance):.0f}")


def test_the_score_customer_by_customer():
    chance = {name: (2 + k) / (10 + n) for name, (k, n, _, _) in SEGMENTS.items()}
    scores = [
        log(chance[name] if left else 1 - chance[name])
        for name, left in data.rest_of_telco().items()
    ]
    assert_printed(f"the posterior of each segment {sum(scores) / len(scores):.3f}")


@pytest.mark.parametrize(
    ("keeps", "tips", "offers"),
    [
        ({"guess": 0.16}, {"guess": 0.15}, "Month-to-month."),
        ({"guess": 0.43}, {"guess": 0.44}, "Month-to-month, One year, Two year."),
        ({"share_saved": 0.23}, {"share_saved": 0.21}, "Month-to-month."),
    ],
)
def test_the_explorer_tips_where_the_solution_says(keeps, tips, offers):
    explorer = offer_by_segment()
    assert_printed(explorer.readout)
    explorer.move(**keeps)
    assert explorer.readout.endswith("Offer to: Month-to-month, One year.")
    explorer.move(**tips)
    assert explorer.readout.endswith(f"Offer to: {offers}")


def test_the_model_memo_keeps_to_its_length():
    (memo,) = (cell for cell in read(SOLUTION).cells if cell.id == "memo_to_the_owner")
    assert 200 <= len(memo.source.split()) <= 300


def run_with(notebook, line):
    """Run every cell, with the student's line in place of the default, and draw every figure."""
    default = 'customers = data.read_outcomes(data.CHURN_SAMPLE, "churn", by="contract")'
    sources = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    sources[sources.index(default)] = line
    namespace, shown = {}, []
    for source in sources:
        exec(re.sub(r"(?m)^((?:figures|explore)\..*)", r"display(\1)", source), namespace)
        namespace["display"] = shown.append
    for each in shown:
        if isinstance(each, Picture):
            each.figure.canvas.draw()
        assert not isinstance(each, Explorer) or each.error is None
    return namespace


ODD_LABELS = ["$5_^ to $10", "東京", "_new", "NA", "7", "Small businesses, " * 4]
ODD_ROWS = [f"{label};{status}" for label in ODD_LABELS for status in ("Gone", "here", "HERE")]
OWN_FILES = {
    "odd labels": (
        "\n".join(["May", "", " Plan ;Status", *ODD_ROWS, ";", "alone;Gone"]),
        '"status", event="gone", by="plan"',
        7,
    ),
    "no segments, no churners": ("left\n" + "No\n" * 9, '"left"', 1),
    "too many segments": (
        "id,left\n" + "".join(f"{number % 30},{number % 2}\n" for number in range(45)),
        '"left", by="id"',
        12,
    ),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", OWN_FILES)
def test_one_line_puts_a_students_file_through_the_project(tmp_path, capsys, case):
    text, arguments, segments = OWN_FILES[case]
    path = tmp_path / "mine.csv"
    path.write_text(text, encoding="utf-8-sig")
    line = f"customers = data.read_outcomes({str(path)!r}, {arguments})"
    for notebook in (make_sheet(read(SOLUTION)), read(SOLUTION)):
        result = run_with(notebook, line)
        assert len(result["names"]) == segments
        assert result["sizes"].sum() == len(result["customers"])
        assert (result["seen_k"] + result["unseen_k"]).sum() == result["customers"].sum()
        assert not re.search(r"\bnan\b", capsys.readouterr().out)
