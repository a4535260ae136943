"""A verdict, as plain text and as HTML."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from html import escape

from helpers.checks.display import Shown


class Status(Enum):
    """Each status has words and a sign as well as a colour."""

    PASSED = ("Passed", "✓", "#2E9E6B")
    WRONG = ("Not yet", "✗", "#D9622B")
    NOT_ATTEMPTED = ("Not attempted", "○", "#8A8A8A")

    def __init__(self, words: str, sign: str, colour: str) -> None:
        self.words, self.sign, self.colour = words, sign, colour


@dataclass(frozen=True, repr=False)
class Result(Shown):
    """What a check found. `mistake` is the name of a known mistake, or None."""

    title: str
    status: Status
    explanation: str = ""
    mistake: str | None = None
    evidence: str = ""

    @property
    def passed(self) -> bool:
        """Whether the answer is right."""
        return self.status is Status.PASSED

    @property
    def message(self) -> str:
        """The whole feedback as plain text."""
        parts = [f"[{self.status.words.lower()}] {self.title}", self._named, self.explanation]
        return "\n".join(filter(None, [*parts, self.evidence]))

    @property
    def _named(self) -> str:
        return f"Mistake: {self.mistake}." if self.mistake else ""

    def __bool__(self) -> bool:
        # Otherwise `assert check(...)` would pass on every answer.
        return self.passed

    def __repr__(self) -> str:
        return self.message

    def html(self) -> str:
        """The whole feedback as a box."""
        status = self.status
        parts = [f"<b>{status.sign} {status.words}</b> &nbsp;{escape(self.title)}"]
        if self.mistake:
            parts.append(f"<b>{escape(self._named)}</b>")
        if self.explanation:
            parts.append(re.sub(r"`([^`\n]+)`", rf"{_CODE}\1</span>", escape(self.explanation)))
        if self.evidence:
            parts.append(f"{_CODE}{escape(self.evidence)}</span>")
        return _box(status, parts)


@dataclass(frozen=True, repr=False)
class Progress(Shown):
    """Where a sheet stands: each exercise's title, and its latest result if it was checked."""

    sheet: str
    rows: Sequence[tuple[str, Result | None]]

    @property
    def passed(self) -> int:
        """How many exercises have passed."""
        return sum(bool(result) for _, result in self.rows)

    @property
    def total(self) -> int:
        """How many checked exercises the sheet has."""
        return len(self.rows)

    def _lines(self) -> list[str]:
        lines = [f"{self.sheet}: {self.passed} of {self.total} passed"]
        for title, result in self.rows:
            status = result.status if result is not None else Status.NOT_ATTEMPTED
            words = status.words.lower() if result is not None else "not checked"
            named = f" ({result.mistake})" if result is not None and result.mistake else ""
            lines.append(f"{status.sign} {title} [{words}]{named}")
        if any(result is None for _, result in self.rows):
            lines.append("Only checks run since the kernel started count. Run > Run All Cells.")
        return lines

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def html(self) -> str:
        """The same, as a box."""
        heading, *rows = map(escape, self._lines())
        status = Status.PASSED if self.passed == self.total else Status.NOT_ATTEMPTED
        return _box(status, [f"<b>{heading}</b>", *rows])


_CODE = '<span style="font-family: monospace">'


def _box(status: Status, parts: Sequence[str]) -> str:
    # The text inherits its colour and the tint is translucent, so any theme shows through.
    # The two classes stop MathJax from reading a dollar sign in an answer as maths.
    rows = "".join(f'<div style="white-space: pre-wrap; margin: 3px 0">{p}</div>' for p in parts)
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="border-left: 5px solid {status.colour};'
        f' background: {status.colour}1F; padding: 6px 12px; max-width: 56em">{rows}</div>'
    )
