"""Finding the header among a table's first rows, and comparing cells as a person would."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

HEADER_ROWS = 100  # how far down the header may be

Row = Sequence[str]

_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")
# Not 1.000 or 1,000, either of which may be a thousand.
_WHOLE_NUMBER = re.compile(r"(\d+)[.,]00?")


@dataclass(frozen=True)
class Header:
    """The row that names the columns, and where the wanted ones stand in it."""

    above: Sequence[Row]
    cells: Row
    positions: Sequence[int]

    @property
    def row(self) -> int:
        """Its number in a spreadsheet."""
        return len(self.above) + 1


def tidy(cell: str) -> str:
    """The cell without what a spreadsheet does not show.

    >>> tidy(" One  year "), tidy("12.0")
    ('One year', '12')
    """
    text = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(text)) else text


def key(cell: str) -> str:
    """What two spellings of one name or label have in common."""
    return tidy(unicodedata.normalize("NFKC", cell)).casefold()


def extent(row: Row) -> int:
    """How many columns it takes to reach the row's last filled cell."""
    return max((place + 1 for place, cell in enumerate(row) if tidy(cell)), default=0)


def quoted(cells: Iterable[str], most: int = 60) -> str:
    """The filled cells, for a message."""
    shown = [repr(text[:60]) for text in map(tidy, cells) if text]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def find_header(rows: Sequence[Row], names: Sequence[str]) -> Header | None:
    """The first of `rows` that holds all of `names` and is not a title, if there is one."""
    wanted = [key(name) for name in names]
    found = None
    for number, row in enumerate(rows):
        keys = [key(cell) for cell in row]
        if not set(wanted) <= set(keys):
            continue
        header = Header(rows[:number], row, [keys.index(name) for name in wanted])
        # A title may hold the column's name too. Only a wider row that holds the name in another
        # place displaces it: in the same place, the name could be an outcome.
        if found is None or (
            header.positions != found.positions and extent(row) > extent(found.cells)
        ):
            found = header
    if found:
        for name in names:
            if [key(cell) for cell in found.cells].count(key(name)) > 1:
                raise ValueError(
                    f"Row {found.row} has more than one column called {name!r}. Rename all but "
                    f"one. The columns are {quoted(found.cells)}."
                )
    return found


def describe_missing(rows: Sequence[Row], names: Sequence[str]) -> str:
    """Why `rows` have no header, with the columns of the row that looks most like one."""
    if not any(map(extent, rows)):
        return f"There is no table: the first {HEADER_ROWS} rows are empty."
    wanted = {key(name) for name in names}
    best = max(rows, key=lambda row: (len(wanted & set(map(key, row))), extent(row)))
    missing = [repr(name) for name in names if key(name) not in map(key, best)]
    return (
        f"There is no column called {' or '.join(missing)}. "
        f"The columns, going by row {rows.index(best) + 1}, are {quoted(best)}."
    )
