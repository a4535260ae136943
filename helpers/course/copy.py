"""Giving a student a copy of the course, and bringing it up to date without touching their work."""

from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from nbformat import NotebookNode

from helpers.course.layout import MATERIAL, CourseError, notebooks
from helpers.course.notebook import fingerprint, handed_out, holds_work, read, stamp, write
from helpers.course.sheet import make_sheet


def copy_course(target: Path, *, solutions: bool = True) -> None:
    """Add what is missing and update what is unedited. Say what was kept though it is outdated."""
    if target.resolve() == MATERIAL:
        raise CourseError(f"{target} is the course's own source. Name another folder, or none.")
    if target.is_file():
        raise CourseError(f"{target} is a file. Name a folder for the course.")
    added = updated = 0
    for name, notebook in _material(solutions):
        path = target / name
        stamp(notebook)
        if not path.exists():
            added += write(notebook, path)
        elif _is_edition(path, fingerprint(notebook)):
            continue
        elif holds_work(path):
            print(f"Kept your {name}. For the newer one, rename yours and run this again.")
        else:
            updated += write(notebook, path)
    _copy_page(target, "docs/formulas.md")
    print(f"{target}: {added} notebooks added, {updated} updated.", flush=True)


def _material(solutions: bool) -> Iterator[tuple[str, NotebookNode]]:
    for path in notebooks(MATERIAL / "lectures"):
        yield f"lectures/{path.name}", read(path)
    for path in notebooks(MATERIAL / "solutions"):
        notebook = read(path)
        # Made afresh, because a checkout's exercises/ may hold its owner's answers.
        yield f"exercises/{path.name}", make_sheet(notebook)
        if solutions:
            yield f"solutions/{path.name}", notebook


def _copy_page(target: Path, name: str) -> None:
    """The same for a page of Markdown, whose fingerprint is a comment on its last line."""

    def stamped(text: bytes) -> bytes:
        return text + f"\n<!-- {sha256(text).hexdigest()[:16]} -->".encode()

    path = target / name
    if not path.exists() or (old := path.read_bytes()) == stamped(old.rpartition(b"\n")[0]):
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(stamped((MATERIAL / name).read_bytes()))


def _is_edition(path: Path, edition: str) -> bool:
    """Whether the file began as this edition, or has its text with no stamp, as in a clone."""
    try:
        notebook = read(path)
        return edition in (handed_out(notebook), fingerprint(notebook))
    except (CourseError, AttributeError):
        return False
