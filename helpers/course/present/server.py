"""Starting the JupyterLab that shows the slides."""

import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from jupyterlab.commands import get_app_dir

from helpers.course.layout import CourseError, notebooks
from helpers.course.notebook import read
from helpers.course.present.contents import Decks
from helpers.course.present.deck import make_deck
from helpers.course.start import serve

_HEAD = """
<meta name="lecture" content="{lecture}">
<link rel="stylesheet" href="{{{{ base_url | escape }}}}static/slides.css">
<script type="module" src="{{{{ base_url | escape }}}}static/slides.js"></script>
</head>"""

# The slides borrow each cell's output, so no cell may wait to be scrolled into view.
_SETTINGS = {"@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"}}


def present(root: Path, unit: int, options: Sequence[str]) -> None:
    """Show lecture `unit` until interrupted. `options` are JupyterLab's own arguments."""
    lecture = _find_lecture(root, unit)
    if not make_deck(read(lecture)).metadata.slides:
        raise CourseError(f"{lecture} has no slides: each cell is empty, skipped or a note.")
    print(f"Presenting {lecture}. Press Ctrl+C twice here to stop.", flush=True)
    with TemporaryDirectory(prefix="bayes-course-") as folder:
        scratch = Path(folder)
        _write_page(scratch / "index.html", lecture.relative_to(root))
        _write_settings(scratch / "settings")
        serve(
            root,
            [
                f"--ServerApp.contents_manager_class={Decks.__module__}.{Decks.__name__}",
                f"--ServerApp.extra_static_paths={Path(__file__).parent / 'static'}",
                f"--LabApp.templates_dir={scratch}",
                f"--LabApp.user_settings_dir={scratch / 'settings'}",
                f"--LabApp.workspaces_dir={scratch / 'workspaces'}",
                "--LabApp.default_url=/lab",
                "--LabApp.expose_app_in_browser=True",
                *options,
            ],
        )


def _find_lecture(root: Path, unit: int) -> Path:
    folder = root / "lectures"
    if found := notebooks(folder, [unit]):
        # The shortest name, since a copy such as 03_map_old adds to the original's.
        return min(found, key=lambda path: len(path.name))
    numbers = sorted({int(path.name[:2]) for path in notebooks(folder)})
    choices = f" Choose from {', '.join(map(str, numbers))}." if numbers else ""
    raise CourseError(f"There is no lecture {unit} in {folder}.{choices}")


def _write_page(path: Path, lecture: Path) -> None:
    """JupyterLab's own page template, with the slides' script and stylesheet added."""
    page = Path(get_app_dir(), "static", "index.html").read_text(encoding="utf-8")
    head = _HEAD.format(lecture=quote(lecture.as_posix()))
    path.write_text(page.replace("</head>", head, 1), encoding="utf-8")


def _write_settings(folder: Path) -> None:
    for plugin, values in _SETTINGS.items():
        path = folder / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")
