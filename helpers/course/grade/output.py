"""The folder of results, in which a run replaces only what an earlier run wrote."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from helpers.course.layout import CourseError

LEDGER = ".written_by_grade.json"


class OutputFolder:
    """`folder`, which may neither lie in nor hold any of `apart_from`."""

    def __init__(self, folder: Path, apart_from: Sequence[Path]) -> None:
        self._folder = folder.resolve()
        for other in (path.resolve() for path in apart_from):
            if self._folder.is_relative_to(other) or other.is_relative_to(self._folder):
                raise CourseError(
                    f"--out {folder} would mix results with the submissions in {other}. "
                    "Name a folder beside that one."
                )
        nearest = next(path for path in (self._folder, *self._folder.parents) if path.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise CourseError(f"--out {folder}: {nearest} is not a folder that you can write in.")

    def check(self, names: Iterable[str]) -> None:
        """Stop if writing any of `names` would destroy something."""
        ledger = self._ledger()
        if in_the_way := [name for name in names if not self._is_replaceable(name, ledger)]:
            raise CourseError(
                f"{self._folder} holds files that grade did not write, or that were edited since: "
                f"{', '.join(in_the_way[:5])}. Move them, or name another --out."
            )

    def write(self, files: Mapping[str, str]) -> None:
        """Store `files`, and remove what an earlier run wrote and this one does not."""
        self.check(files)
        ledger = self._ledger()
        contents = {name: text.encode(errors="replace") for name, text in files.items()}
        digests = {name: [_digest(content)] for name, content in contents.items()}
        # Both editions are listed first, so that a rerun after an interruption knows either.
        either = {name: ledger.get(name, []) + digests.get(name, []) for name in ledger | digests}
        self._folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".draft-", dir=self._folder) as drafts:

            def store(name: str, content: bytes) -> None:
                Path(drafts, "draft").write_bytes(content)
                (self._folder / name).parent.mkdir(exist_ok=True)
                Path(drafts, "draft").replace(self._folder / name)

            store(LEDGER, json.dumps(either).encode())
            for name in ledger.keys() - files.keys():
                if self._is_replaceable(name, ledger):
                    (self._folder / name).unlink(missing_ok=True)
            for name, content in contents.items():
                store(name, content)
            store(LEDGER, json.dumps(digests).encode())

    def _ledger(self) -> dict[str, list[str]]:
        try:
            stored = json.loads((self._folder / LEDGER).read_bytes())
            return {name: list(digests) for name, digests in stored.items()}
        except (FileNotFoundError, ValueError, AttributeError, TypeError):
            return {}

    def _is_replaceable(self, name: str, ledger: Mapping[str, Sequence[str]]) -> bool:
        path = self._folder / name
        if path.is_symlink() or not path.resolve().is_relative_to(self._folder):
            return False
        if not path.exists():
            return not path.parent.is_file()
        return path.is_file() and _digest(path.read_bytes()) in ledger.get(name, ())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
