"""Putting a finished site in its folder, in place of an earlier one and of nothing else."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from helpers.course.layout import CourseError

RECEIPT = ".bayes-course-site"
_DRAFT = f"{RECEIPT}.tmp"
# What a host or a file browser keeps in a site's folder. These are never touched.
_BYSTANDERS = {".git", "CNAME", ".DS_Store", "Thumbs.db"}


def earlier_site(target: Path) -> list[Path]:
    """The files of the site in `target`. Raises if it holds any that no build wrote."""
    if not target.exists():
        return []
    if not target.is_dir():
        raise CourseError(f"{target} is a file. Name a new or empty folder for the site.")
    receipt = target / RECEIPT
    written = set(receipt.read_bytes().splitlines()) if receipt.is_file() else set()
    files = list(_files(target))
    for path in files:
        if path.is_symlink() or not (written and _entry(target, path) in written):
            raise CourseError(
                f"{target} holds {path.relative_to(target)}, which this command did not write or "
                "which has been edited since. Nothing was changed. Move it away, or name a new "
                "or empty folder."
            )
    return files


def publish(site: Path, target: Path) -> None:
    """Make `target` hold `site`. After an interruption, the next build still knows every file."""
    old, new = earlier_site(target), list(_files(site))
    entries = [_entry(site, path) for path in new]
    target.mkdir(parents=True, exist_ok=True)
    _write_receipt(target, [*entries, *(_entry(target, path) for path in old)])
    for path in old:
        path.unlink()
    folders = {target / parent for path in old for parent in path.relative_to(target).parents[:-1]}
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):  # it holds a bystander
            folder.rmdir()
    for path in new:
        place = target / path.relative_to(site)
        place.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target / _DRAFT).replace(place)
    _write_receipt(target, entries)


def _files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name in (*_BYSTANDERS, RECEIPT, _DRAFT):
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _files(path)
        else:
            yield path


def _entry(folder: Path, path: Path) -> bytes:
    line = f"{sha256(path.read_bytes()).hexdigest()}  {path.relative_to(folder).as_posix()}"
    return line.encode(errors="surrogateescape")


def _write_receipt(target: Path, entries: Iterable[bytes]) -> None:
    (target / _DRAFT).write_bytes(b"".join(entry + b"\n" for entry in entries))
    (target / _DRAFT).replace(target / RECEIPT)
