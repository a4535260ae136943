"""Choosing the site's pages, and writing them out for Sphinx.

They keep their places in the course, so that links between them work as they do in JupyterLab.
Sphinx sees nothing else, so it cannot index, copy or link to a solution that was not asked for.
"""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Template
from nbformat import NotebookNode, v4

from helpers.course.layout import CHECKOUT, MATERIAL, CourseError, notebooks
from helpers.course.notebook import read, write
from helpers.course.sheet import make_sheet
from helpers.course.site.cells import for_reading

FORMULAS = "docs/formulas"
CREDITS = "helpers/data/SOURCES"
_KINDS = {"lectures": "Lecture", "exercises": "Sheet", "solutions": "Solutions"}
_PICTURES = {".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp"}
_TITLE = re.compile(r"\A\s*# +(?:(?:Unit|Sheet) \d+: +)?(?P<topic>.+)")


@dataclass(frozen=True)
class Page:
    """A page that has a handout. Its name is its path without the ending."""

    name: str
    handout: str
    topic: str = ""


def write_pages(root: Path, source: Path, *, solutions: bool, pdf: bool) -> list[Page]:
    """Fill `source` from the course at `root`."""
    paths = {
        "lectures": notebooks(root / "lectures"),
        "exercises": _sheet_sources(root),
        "solutions": notebooks(root / "solutions") if solutions else [],
    }
    if not any(paths.values()):
        raise CourseError(f"There are no lectures or sheets in {root}.")
    if solutions and not paths["solutions"]:
        raise CourseError(
            f"{root} has no solutions. Leave out --solutions, or add them first:\n"
            f'    bayes-course start "{root}" --copy-only'
        )
    pages = {
        folder: {path.stem: _write_notebook(path, source, folder) for path in paths[folder]}
        for folder in paths
        if paths[folder]
    }
    formulas = Page(FORMULAS, "handouts/formulas.pdf")
    _copy(_own_or_installed(root, f"{FORMULAS}.md"), source / f"{FORMULAS}.md")
    _copy(CHECKOUT / f"{CREDITS}.md", source / f"{CREDITS}.md")
    for folder in pages:
        _copy_pictures(
            root / ("lectures" if folder == "lectures" else "solutions"), source / folder
        )

    home = Template((Path(__file__).parent / "templates" / "home.md.jinja").read_text("utf-8"))
    units = sorted({unit for group in pages.values() for unit in group})
    text = home.render(
        pages=pages, units=units, kinds=_KINDS, formulas=formulas, credits=CREDITS, pdf=pdf
    )
    (source / "index.md").write_text(text, encoding="utf-8")
    return [*(page for group in pages.values() for page in group.values()), formulas]


def _sheet_sources(root: Path) -> list[Path]:
    """The solutions to make sheets from. exercises/ may hold answers, so it gives only names."""
    names = {path.name for kind in ("solutions", "exercises") for path in notebooks(root / kind)}
    sources = []
    for name in sorted(names):
        if (path := _own_or_installed(root, f"solutions/{name}")).exists():
            sources.append(path)
        else:
            print(f"Left out exercises/{name}: there is no solutions/{name} to make it from.")
    return sources


def _own_or_installed(root: Path, name: str) -> Path:
    return root / name if (root / name).exists() else MATERIAL / name


def _write_notebook(path: Path, source: Path, folder: str) -> Page:
    notebook, kind = read(path), _KINDS[folder]
    try:
        notebook = for_reading(make_sheet(notebook) if folder == "exercises" else notebook)
    except CourseError as error:
        raise CourseError(f"{path}: {error}") from error
    topic = _retitle(notebook, path, "Unit" if folder == "lectures" else kind)
    write(notebook, source / folder / path.name)
    return Page(f"{folder}/{path.stem}", f"handouts/{kind.lower()}_{path.stem}.pdf", topic)


def _retitle(notebook: NotebookNode, path: Path, label: str) -> str:
    """Open with a title that tells a sheet from its solutions, and return the title's topic."""
    texts = (cell for cell in notebook.cells if cell.cell_type == "markdown")
    if (first := next(texts, None)) and (title := _TITLE.match(first.source)):
        topic, first.source = title["topic"], first.source[title.end() :]
    else:
        topic = path.stem[3:].replace("_", " ").capitalize()
    notebook.cells.insert(0, v4.new_markdown_cell(f"# {label} {int(path.name[:2])}: {topic}"))
    return topic


def _copy_pictures(folder: Path, destination: Path) -> None:
    # Sphinx publishes only those that a page shows.
    for path in folder.rglob("*"):
        if path.suffix.lower() in _PICTURES:
            _copy(path, destination / path.relative_to(folder))


def _copy(path: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(path, destination)
