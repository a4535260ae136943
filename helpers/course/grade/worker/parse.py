"""A cell as Python statements, so that one that goes wrong need not take the rest with it."""

import ast
import linecache
import re
from functools import cache

_RUNS_ITS_BODY = re.compile(r"\A\s*(?:%%(?:time|capture|prun)\b.*\s*)+")
_STARTS_A_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")


@cache
def parse(source: str, filename: str) -> tuple[list[ast.stmt], str | None]:
    """The statements that are valid, and the first syntax error, if there is one."""
    source = _RUNS_ITS_BODY.sub(lambda magic: "\n" * magic[0].count("\n"), source)
    try:
        statements, problem = ast.parse(source).body, None
    except (SyntaxError, ValueError):
        source = _without_magics(source)
        statements, problem = _salvage(source.split("\n"))
    # Feedback quotes the line at which an answer failed.
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    return statements, problem


def _without_magics(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

    # A blanked `%%time` line must keep its place, or line numbers would be out.
    blank_lines = len(source) - len(source.lstrip("\n"))
    try:
        return "\n" * blank_lines + TransformerManager().transform_cell(source)
    except Exception:  # its tokeniser raises all sorts on code that is not valid
        return source


def _salvage(lines: list[str]) -> tuple[list[ast.stmt], str | None]:
    """Blank each top-level statement that has a syntax error, until the rest parses."""
    problem = None
    while True:
        try:
            return ast.parse("\n".join(lines)).body, problem
        except (SyntaxError, ValueError) as error:
            at = min(getattr(error, "lineno", None) or 1, len(lines)) - 1
            problem = problem or (
                f"The cell that holds your answer has a syntax error at line {at + 1}:\n"
                f"    {lines[at].strip()}\n{type(error).__name__}: {error.args[0]}"
            )
        starts = [i for i, line in enumerate(lines) if _STARTS_A_STATEMENT.match(line)]
        first = max((i for i in starts if i <= at), default=0)
        end = min((i for i in starts if i > at), default=len(lines))
        if not any(lines[first:end]):
            return [], problem
        lines[first:end] = [""] * (end - first)
