"""The class report's figures."""

from collections.abc import Sequence
from textwrap import shorten

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from helpers.course.grade.summary import Summary
from helpers.plots import LIKELIHOOD, POSTERIOR, Picture, Style, legend, new_axes

_MOST_MISTAKES = 8
_WRONG = LIKELIHOOD["color"]
_KINDS: dict[str, Style] = {
    "passed": {"facecolor": POSTERIOR["color"], "edgecolor": "white"},
    "named mistake": {"facecolor": _WRONG, "edgecolor": "white", "hatch": "//"},
    "otherwise wrong": {"facecolor": "#EDB88F", "edgecolor": "white"},
    "not attempted": {"facecolor": "#E2E2E2", "edgecolor": "white"},
}


def charts(summary: Summary) -> list[Picture]:
    """The figures for one sheet: none for what has nothing to show."""
    if not (summary.graded and summary.tallies):
        return []
    any_named = any(tally.mistakes for tally in summary.tallies)
    return [_outcomes(summary), *([_mistakes(summary)] if any_named else [])]


def _outcomes(summary: Summary) -> Picture:
    tallies, students = summary.tallies, len(summary.graded)
    hardest = min(tallies, key=lambda tally: tally.passed)
    title = f"The hardest exercise was passed by {hardest.passed} of {students}"
    if hardest.passed == students:
        title = "Everyone passed every exercise"
    ax = _rows(title, [shorten(tally.title, 42, placeholder="…") for tally in tallies], 0.3, 1.5)
    counts = np.array([[t.passed, t.named, t.otherwise_wrong, t.not_attempted] for t in tallies])
    starts = counts.cumsum(axis=1) - counts
    for widths, left, look in zip(counts.T, starts.T, _KINDS.values(), strict=True):
        ax.barh(range(len(tallies)), widths, left=left, height=0.75, **look)
    ax.set_xlim(0, students)
    legend(ax, _KINDS)
    return Picture(
        ax, f"A bar for each exercise, split by outcome. {title}. The table has the counts."
    )


def _mistakes(summary: Summary) -> Picture:
    made = [(count, name, t.title) for t in summary.tallies for name, count in t.mistakes]
    made = sorted(made, key=lambda each: -each[0])[:_MOST_MISTAKES]
    title = f"The commonest mistake was made by {made[0][0]} of {len(summary.graded)}"
    labels = [
        "\n".join(shorten(line, 48, placeholder="…") for line in (name, f"in {exercise}"))
        for _, name, exercise in made
    ]
    ax = _rows(title, labels, 0.5, 1.1)
    counts = [count for count, *_ in made]
    ax.bar_label(
        ax.barh(range(len(made)), counts, height=0.6, **_KINDS["named mistake"]), padding=4
    )
    ax.set_xlim(0, 1.08 * counts[0])
    return Picture(ax, f"A bar for each of the commonest mistakes. {title}: {made[0][1]}.")


def _rows(title: str, labels: Sequence[str], row_inches: float, margin_inches: float) -> Axes:
    ax = new_axes(title, height=margin_inches + row_inches * len(labels), xlabel="students")
    ax.set_yticks(range(len(labels)), labels, parse_math=False)
    ax.set_ylim(len(labels) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, nbins=7, steps=[1, 2, 5, 10]))
    return ax
