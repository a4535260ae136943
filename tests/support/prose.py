"""Holding the numbers in a notebook's prose to the numbers that it computes."""

import ast
import re
from decimal import Decimal

_NUMBER = re.compile(
    r"(?<![\w.])(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(\.\d+)?(e[-+]?\d+)?(?!\w)(\\?%)?", re.ASCII
)
_NOT_PROSE = re.compile(r"```.*?```|\]\([^)]*\)", re.DOTALL)
# Small whole numbers count sections, exercises and units, and fill every formula.
_LARGEST_UNCHECKED = 13


def _numbers(text):
    """Each number as written, with its value: 6.82% and 0.0682 have the same one."""
    text = re.sub(r"\\(?!%)[a-zA-Z]+", " ", text.replace("{,}", ","))
    for match in _NUMBER.finditer(text):
        whole, decimals, exponent, percent = match.groups("")
        value = Decimal(whole.replace(",", "") + decimals + exponent)
        if decimals or exponent or percent or value > _LARGEST_UNCHECKED:
            yield match[0], value / 100 if percent else value


def _printed(cell):
    """The text that nbval compares. A figure's text is its alt text, which is prose itself."""
    for output in cell.outputs:
        text = output.get("text") or output.get("data", {}).get("text/plain", "")
        if text.startswith("Explorer:"):
            yield text.partition("\n")[2]
        elif not text.startswith("Figure:"):
            yield text


def _literals(cell):
    for node in ast.walk(ast.parse(cell.source)):
        if isinstance(node, ast.Constant) and type(node.value) in (int, float):
            yield Decimal(repr(node.value))


def unsupported_numbers(notebook):
    """Numbers in the prose that are not printed, not an input in code, and not listed as given."""
    known = set()
    for cell in notebook.cells:
        if cell.cell_type == "code":
            known.update(_literals(cell))
            known.update(value for text in _printed(cell) for _, value in _numbers(text))
    return [
        f"{written} in the cell that starts {cell.source[:40]!r}"
        for cell in notebook.cells
        if cell.cell_type == "markdown"
        for written, value in _numbers(_NOT_PROSE.sub(" ", cell.source))
        if value not in known and written.rstrip("\\%") not in cell.metadata.get("given", [])
    ]
