"""A CSV file's bytes as text, and a second opinion on labels whose code page was guessed."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import charset_normalizer

from helpers.data.header import quoted

# A table holds too little language to choose among more code pages: "España" becomes "Espańa".
# Latin-1 decodes anything, so plain columns are read whatever the rest of the file is in.
_UNICODE = ["ascii", "utf_8", "utf_16", "utf_32"]
_WESTERN = ["cp1252", "latin_1"]
_RIVALS = [
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp874", "cp932", "gb18030", "cp949", "cp950", "mac_roman"),
]
_CLEARLY = 1.5  # one reading is clearly the better if it scores this many times as high


@dataclass(frozen=True)
class Rival:
    """Another reading of some cells, which is not clearly worse than the one that was taken."""

    advice: str
    clearly_better: bool


def decode(raw: bytes) -> tuple[str, str | None]:
    """The text, and its code page if it is not Unicode."""
    # A table is rightly full of symbols, so no reading is ruled out for being untidy.
    matches = charset_normalizer.from_bytes(
        raw, cp_isolation=_UNICODE + _WESTERN, threshold=math.inf
    )
    best = min(matches, key=lambda match: match.encoding not in _UNICODE)
    return str(best), None if best.encoding in _UNICODE else best.encoding


def rival_reading(cells: Iterable[str], guessed: str | None) -> Rival | None:
    """What else `cells` may say. Judged alone, they are not drowned by digits and plain names."""
    accented = (cell for cell in cells if not cell.isascii())
    if guessed is None or not (doubtful := list(islice(accented, 1000))):
        return None
    import chardet

    ours = "\n".join(doubtful)
    raw = ours.encode(guessed)
    readings: dict[str, tuple[float, str]] = {}
    for each in chardet.detect_all(raw, ignore_threshold=True, include_encodings=_RIVALS):
        if name := each["encoding"]:
            readings.setdefault(raw.decode(name, "replace"), (each["confidence"], name.lower()))
    our_score, _ = readings.pop(ours, (0.0, guessed))
    for theirs, (score, name) in readings.items():  # best first
        if score * _CLEARLY >= our_score:
            return Rival(
                f"The file does not record its encoding. With encoding={name!r} it has "
                f"{quoted(theirs.splitlines(), most=5)}, and with encoding={guessed!r}, "
                f"{quoted(doubtful, most=5)}. Give the right one, or save it as CSV UTF-8.",
                clearly_better=score >= our_score * _CLEARLY,
            )
    return None
