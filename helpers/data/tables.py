"""The wanted columns of a CSV file or a workbook, as text, with a spreadsheet's row numbers."""

import csv
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.data.encoding import decode, rival_reading
from helpers.data.header import (
    HEADER_ROWS,
    Header,
    Row,
    describe_missing,
    extent,
    find_header,
    key,
    quoted,
    tidy,
)

MAX_FILE_BYTES = 500 * 10**6
MAX_UNPACKED_BYTES = 2000 * 10**6

# The comma is last because it also turns up inside names, as in "Revenue, EUR".
_SEPARATORS = "\t;|,"
# Of the columns that are not wanted, a few bytes are enough to tell whether a row is empty.
_START = "S4"
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAVE_AGAIN = "Open it in a spreadsheet and save it as .xlsx or as CSV UTF-8."
_NOT_A_TABLE = f"This is neither a workbook nor text in a common encoding. {_SAVE_AGAIN}"


@dataclass(frozen=True)
class Table:
    """Each row under the header that is not empty."""

    header: Header
    rows: NDArray[np.intp]
    columns: Sequence[Any]  # of pd.Categorical
    guessed_encoding: str | None = None  # set if it is not Unicode, and so may be wrong


def read_table(path: Path, names: Sequence[str], sheet: str | None, encoding: str | None) -> Table:
    """The columns called `names`. The file's content, not its suffix, says what kind it is."""
    _refuse_past(MAX_FILE_BYTES, path.stat().st_size, "The file takes")
    with path.open("rb") as file:
        signature = file.read(4)
    if signature == _OLD_OFFICE:
        raise ValueError(f"This is an old .xls workbook, or one with a password. {_SAVE_AGAIN}")
    if signature == _ZIP:
        return _read_workbook(path, names, sheet)
    if sheet is not None:
        raise ValueError("This is not a workbook, so it has no sheets. Leave out sheet=.")
    return _read_csv(path, names, encoding)


def _refuse_past(limit: int, size: int, subject: str) -> None:
    if size > limit:
        raise ValueError(
            f"{subject} {-(-size // 10**6):,} MB, and the limit is {limit // 10**6:,} MB. "
            "Save only the columns that you need, or a random sample of the rows."
        )


def _read_csv(path: Path, names: Sequence[str], encoding: str | None) -> Table:
    content, guessed = _as_utf8(path.read_bytes(), encoding)
    separator = _separator(content, names)
    top = list(islice(_records(content, separator, strict=False), HEADER_ROWS))
    header = find_header(top, names)
    if header is None:
        if re.search(rb"[\x01-\x08]", content[:10_000]):  # such as a PDF: no columns to list
            raise ValueError(_NOT_A_TABLE)
        rival = rival_reading(dict.fromkeys(chain.from_iterable(top)), guessed)
        raise ValueError(describe_missing(top, names) + (f"\n{rival.advice}" if rival else ""))

    # Some programs end each row with a separator, but not the header.
    shortest = min((len(row) for row in top[header.row :] if extent(row)), default=0)
    width = max(len(header.cells), shortest)
    cells = _parse(content, separator, header, width)
    columns = [cells[place].array[1:] for place in header.positions]
    rows = np.arange(1, len(cells)) + header.row

    for place in range(len(header.cells), width):
        if (surplus := _has_text(cells[place].to_numpy()[1:])).any():
            raise _too_many_cells(rows[surplus.argmax()], separator)

    filled = np.zeros(len(rows), dtype=bool)
    for column in columns:
        filled |= np.array([bool(tidy(text)) for text in column.categories])[column.codes]
    if not filled.all():
        doubtful = np.flatnonzero(~filled)
        for place in set(range(width)) - set(header.positions):
            filled[doubtful] |= _has_text(cells[place].to_numpy()[1:][doubtful])
        rows, columns = rows[filled], [column[filled] for column in columns]
    return Table(header, rows, columns, guessed)


def _has_text(starts: NDArray[Any]) -> NDArray[np.bool_]:
    return np.strings.strip(starts.astype(_START)) != b""


def _as_utf8(raw: bytes, encoding: str | None) -> tuple[bytes, str | None]:
    """The text in UTF-8, and the code page that was guessed for it, if any."""
    guessed = None
    if encoding is not None:
        try:
            text = raw.decode(encoding)
        except (LookupError, UnicodeError) as error:
            raise ValueError(f"It cannot be read with encoding={encoding!r}: {error}.") from None
    else:
        text, guessed = decode(raw)
    # Fixed-width exports pad with NULs, at which pandas would cut a cell short.
    return text.removeprefix("\ufeff").replace("\0", "").encode(), guessed


def _lines(content: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8")


def _separator(content: bytes, names: Sequence[str]) -> str:
    """What `csv.Sniffer` makes of the line that looks most like the header."""
    wanted = {key(name) for name in names}

    def likeness(line: str) -> tuple[int, int]:
        pieces = re.split(f"[{_SEPARATORS}]", line)
        return len(wanted & {key(piece.replace('"', "")) for piece in pieces}), len(pieces)

    top = (line[:10_000] for line in islice(_lines(content), HEADER_ROWS))
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    try:
        return sniffer.sniff(max(top, key=likeness, default=""), _SEPARATORS).delimiter
    except csv.Error:  # a table of one column has no separator
        return ","


def _records(content: bytes, separator: str, *, strict: bool) -> Iterator[Row]:
    reader = csv.reader(_lines(content), delimiter=separator, skipinitialspace=True, strict=strict)
    done = 0
    try:
        for row in reader:
            yield row
            done += 1
    except csv.Error as error:
        raise ValueError(
            f"Row {done + 1} cannot be split into cells ({error}). "
            "Look there for a quotation mark that is not closed."
        ) from None


def _parse(content: bytes, separator: str, header: Header, width: int) -> Any:
    """The header and every row under it. `usecols` would hide a row that has too many cells."""
    source = _lines(content)
    skipped = csv.reader(source, delimiter=separator, skipinitialspace=True)
    for _ in header.above:
        next(skipped)
    types = {place: "category" if place in header.positions else _START for place in range(width)}
    try:
        cells = pd.read_csv(
            source,
            sep=separator,
            header=None,
            names=range(width),
            dtype=types,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,  # in pieces, pandas 2 does not count the cells of a piece's first row
        )
    except pd.errors.ParserError as error:
        for number, row in enumerate(_records(content, separator, strict=False), start=1):
            if number > header.row and len(row) > width:
                raise _too_many_cells(number, separator) from None
        _check_quotes(content, separator)
        raise ValueError(f"It cannot be split into cells: {error}") from None
    has_long_cells = b'"' in content and skipped.line_num + len(cells) < _count_lines(content)
    if has_long_cells and not _quotes_enclose_cells(content, separator):
        _check_quotes(content, separator)
    return cells


def _count_lines(content: bytes) -> int:
    ends = content.count(b"\n")
    if b"\r" in content:
        ends += content.count(b"\r") - content.count(b"\r\n")
    return ends + (not content.endswith((b"\n", b"\r")))


def _quotes_enclose_cells(content: bytes, separator: str) -> bool:
    """Whether each pair of quotes begins and ends a cell. This spares most files a second pass."""
    codes = np.frombuffer(b"\n%b\n" % content, dtype=np.uint8)
    quotes = np.flatnonzero(codes == ord('"'))
    outside = np.concatenate([codes[quotes[::2] - 1], codes[quotes[1::2] + 1]])
    return len(quotes) % 2 == 0 and bool(np.isin(outside, list(f'{separator}\r\n"'.encode())).all())


def _check_quotes(content: bytes, separator: str) -> None:
    """A cell may run over several lines, but so does a stray quote, which swallows whole rows."""
    for _ in _records(content, separator, strict=True):
        pass


def _too_many_cells(row: int, separator: str) -> ValueError:
    return ValueError(
        f"Row {row} has more cells than the header, so they may be under the wrong names. "
        f"A cell that holds {separator!r} needs quotation marks around it."
    )


def _read_workbook(path: Path, names: Sequence[str], sheet: str | None) -> Table:
    import openpyxl  # type: ignore[import-untyped, unused-ignore]

    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
        _refuse_past(MAX_UNPACKED_BYTES, unpacked, "Unpacked, the workbook takes")
        # openpyxl warns of styles and extensions that it skips, none of which holds data.
        with (
            path.open("rb") as file,
            warnings.catch_warnings(action="ignore", category=UserWarning),
            closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book,
        ):
            return _read_sheet(*_choose_sheet(book.worksheets, names, sheet))
    # A missing part is a KeyError or an OSError, and broken XML is a SyntaxError.
    except (zipfile.BadZipFile, zlib.error, KeyError, OSError, SyntaxError, TypeError) as error:
        raise ValueError(f"This is not a readable .xlsx workbook. {_SAVE_AGAIN}") from error


def _choose_sheet(pages: Sequence[Any], names: Sequence[str], sheet: str | None) -> tuple[Any, Any]:
    """The one sheet that has the columns, and its header."""
    chosen = [page for page in pages if sheet is None or key(page.title) == key(sheet)]
    if not chosen:
        titles = quoted(page.title for page in pages)
        raise ValueError(f"There is no sheet called {sheet!r}. The sheets are {titles}.")
    found, reasons = [], []
    for page in chosen:
        page.reset_dimensions()  # some programs record too small a size, which would cut rows off
        top = [list(map(_text, row)) for row in islice(page.values, HEADER_ROWS)]
        if header := find_header(top, names):
            found.append((page, header))
        else:
            reasons.append(f"Sheet {page.title!r}: {describe_missing(top, names)}")
    if not found:
        raise ValueError("\n".join(reasons))
    if len(found) > 1:
        raise ValueError(
            f"The sheets {quoted(page.title for page, _ in found)} each have a column called "
            f"{names[0]!r}. Choose one, as in sheet={found[0][0].title!r}."
        )
    return found[0]


def _read_sheet(page: Any, header: Header) -> Table:
    rows = []
    columns: list[list[str]] = [[] for _ in header.positions]
    for number, row in enumerate(page.values, start=1):
        if number > header.row and any(tidy(_text(cell)) for cell in row):
            rows.append(number)
            for column, place in zip(columns, header.positions, strict=True):
                column.append(_text(row[place]) if place < len(row) else "")
    return Table(header, np.array(rows, dtype=np.intp), [pd.Categorical(each) for each in columns])


def _text(cell: object) -> str:
    """A workbook's cell as a CSV file would hold it."""
    if isinstance(cell, datetime):
        return str(cell).removesuffix(" 00:00:00")
    return "" if cell is None else str(cell)
