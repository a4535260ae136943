"""Reading a user's own table of yes-or-no outcomes."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from helpers.data.header import key

if TYPE_CHECKING:
    import pandas as pd


def read_outcomes(
    path: str | PathLike[str],
    column: str,
    event: str | int | None = None,
    by: str | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.Series:
    """One column of a CSV file or an .xlsx workbook, as a Series of 0 and 1.

    Letter case and stray spaces do not matter, in names or in labels. Empty rows, and a title
    above the header, are skipped; every other row is counted.

    Parameters
    ----------
    path
        The file, of up to 500 MB.
    column
        The name of the column of outcomes.
    event
        The label that counts as 1. Yes/no, true/false and 1/0 need none.
    by
        The name of a column of segments. Its labels, as text, become the index.
    sheet
        The sheet to read, if more than one has these columns.
    encoding
        A CSV file's encoding, such as "cp1252", in place of a guess.

    Raises
    ------
    ValueError
        If the file could be read in more than one way. The message names the row, as a
        spreadsheet numbers it, or lists the columns.

    Examples
    --------
    >>> from helpers.data import CHURN_SAMPLE
    >>> customers = read_outcomes(CHURN_SAMPLE, "churn", by="contract")
    >>> len(customers), int(customers.sum()), int(customers["One year"].sum())
    (50, 14, 2)
    """
    names = [column] if by is None else [column, by]
    for name in names:
        if not isinstance(name, str) or not key(name):
            raise ValueError(f"Give a column by its name, in quotes, not as {name!r}.")
    if by is not None and key(by) == key(column):
        raise ValueError(f"by= needs a column of segments, but {by!r} is the outcome itself.")
    file = Path(path).expanduser()
    if not file.is_file():
        raise FileNotFoundError(f"There is no file at {file.absolute()}.")

    import pandas as pd

    from helpers.data import labels, tables

    try:
        table = tables.read_table(file, names, None if sheet is None else str(sheet), encoding)
        if not len(table.rows):
            raise ValueError(f"There are no rows under the header in row {table.header.row}.")
        values = labels.outcomes(table, column, None if event is None else str(event))
        index = None if by is None else labels.segments(table, by)
    except ValueError as error:
        # The cause is in the file, so the reader's own calls would only bury the message.
        raise ValueError(f"{file.name}: {error}") from None
    return pd.Series(values, index=index, name=column)
