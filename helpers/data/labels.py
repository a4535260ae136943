"""From a table's text to outcomes and segments, refusing whatever could be read in two ways."""

import warnings
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.data.encoding import rival_reading
from helpers.data.header import extent, key, quoted, tidy
from helpers.data.tables import Table

# The pairs that need no `event`, each with its event first.
_PAIRS = (("yes", "no"), ("true", "false"), ("1", "0"))
_OPPOSITE = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_INITIALS = {"y": "yes", "n": "no", "t": "true", "f": "false"}
_NAME_THE_EVENT = "Say which label means that the customer left, with event=."


@dataclass(frozen=True)
class _Labels:
    """A column's distinct labels, commonest first, and which of them each row has."""

    keys: list[str]
    spellings: list[str]
    codes: NDArray[np.intp]


def outcomes(table: Table, name: str, event: str | None) -> NDArray[np.int64]:
    """The table's first column, as 1 for the event and 0 for its opposite."""
    labels = _labels(table, 0, name, "Fill in the outcome, or delete the row.", _INITIALS)
    try:
        pair = _pair(labels, f"Under {name!r} in row {table.header.row}, the column", event)
    except ValueError as error:
        rival = rival_reading(table.columns[0].categories, table.guessed_encoding)
        raise ValueError(f"{error}\n{rival.advice}" if rival else error) from None
    if strangers := [code for code, label in enumerate(labels.keys) if label not in pair]:
        odd = np.isin(labels.codes, strangers)
        spelling = dict(zip(labels.keys, labels.spellings, strict=True))
        advice = "Correct it, or delete the row if it is not a customer."
        if len(labels.keys) == 2:  # such as 1 and 2, which may be meant
            advice += f" If the column is right: {_NAME_THE_EVENT.lower()}"
        raise ValueError(
            f"Row {table.rows[odd.argmax()]} has "
            f"{quoted([labels.spellings[labels.codes[odd.argmax()]]])} in the column {name!r}, "
            f"which is neither {' nor '.join(repr(spelling.get(each, each)) for each in pair)}"
            f"{_others(odd)}. {advice}"
        )
    _refuse_data_above_header(table, pair)
    return np.array([label == pair[0] for label in labels.keys], dtype=np.int64)[labels.codes]


def segments(table: Table, name: str) -> pd.Index:
    """The table's second column, each label in its commonest spelling."""
    if rival := rival_reading(table.columns[1].categories, table.guessed_encoding):
        if rival.clearly_better:
            raise ValueError(rival.advice)
        warnings.warn(rival.advice, UnicodeWarning, stacklevel=3)
    labels = _labels(table, 1, name, "Give it a label, such as 'unknown', or leave out by=.", {})
    return pd.Index(labels.spellings, name=name).take(labels.codes)


def _labels(table: Table, which: int, name: str, if_blank: str, aliases: dict[str, str]) -> _Labels:
    """Work on the distinct cells, which are few, and touch the rows only through NumPy."""
    column = table.columns[which]
    cells = column.categories.tolist()
    counts = np.bincount(column.codes, minlength=len(cells))
    spelt: dict[str, Counter[str]] = {}
    label_of = {}
    # In order of appearance, so that the earlier spelling or label wins a tie.
    for code in pd.unique(column.codes).tolist():
        label = key(cells[code])
        label = label_of[code] = aliases.get(label, label)
        spelt.setdefault(label, Counter())[tidy(cells[code])] += int(counts[code])

    keys = sorted(spelt, key=lambda label: -sum(spelt[label].values()))
    rank = {label: place for place, label in enumerate(keys)}
    recoded = np.zeros(len(cells), dtype=np.intp)
    recoded[list(label_of)] = [rank[label] for label in label_of.values()]
    codes = recoded[column.codes]
    if "" in rank:
        blank = codes == rank[""]
        raise ValueError(
            f"Row {table.rows[blank.argmax()]} has nothing in the column {name!r}"
            f"{_others(blank)}. {if_blank}"
        )
    return _Labels(keys, [spelt[label].most_common(1)[0][0] for label in keys], codes)


def _pair(labels: _Labels, column: str, event: str | None) -> tuple[str, ...]:
    """The label that counts as 1, then the one that counts as 0."""
    held = f"{column} holds {quoted(labels.spellings, most=8)}"
    if event is None:
        for label in labels.keys[:2]:
            for pair in _PAIRS:
                if label in pair:
                    return pair
        raise ValueError(f"{held}. {_NAME_THE_EVENT}")
    wanted = _INITIALS.get(key(event), key(event))
    others = [label for label in labels.keys if label != wanted]
    if _OPPOSITE.get(wanted) in others:
        return wanted, _OPPOSITE[wanted]
    if wanted not in labels.keys:
        raise ValueError(f"{held}, but never the event {event!r}.")
    return wanted, *others[:1]


def _refuse_data_above_header(table: Table, pair: tuple[str, ...]) -> None:
    """Sorting a whole sheet moves its header down, and the rows above would pass for a title."""
    header = table.header
    for number, row in enumerate(header.above, start=1):
        if extent(row) >= extent(header.cells):
            label = key(row[header.positions[0]])
            if _INITIALS.get(label, label) in pair:
                raise ValueError(
                    f"Row {number} looks like a customer, but it is above the header in row "
                    f"{header.row}. Move it below the header, or delete it."
                )


def _others(flagged: NDArray[np.bool_]) -> str:
    count = np.count_nonzero(flagged)
    return f" (the first of {count:,} such rows)" if count > 1 else ""
