"""The copy of `helpers` that students' code imports: everything but the answers."""

import shutil
from pathlib import Path

from helpers.course.grade.worker.serve import FONT_CACHE

_HELPERS = Path(__file__).parents[2]
_WORKER = Path("course", "grade", "worker")


def build_stage(stage: Path) -> None:
    """Fill the folder `stage`."""
    shutil.copytree(_HELPERS, stage / "helpers", ignore=_secret)
    shutil.copytree(_HELPERS / _WORKER, stage / "helpers" / _WORKER)

    # Without its list of fonts, matplotlib would make one for every sheet.
    import matplotlib.font_manager

    (stage / FONT_CACHE).mkdir()
    for fonts in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):
        shutil.copy(fonts, stage / FONT_CACHE)


def _secret(folder: str, names: list[str]) -> list[str]:
    if Path(folder) == _HELPERS:
        return ["course"]
    # Compiled copies in __pycache__ go too.
    in_checks = Path(folder).is_relative_to(_HELPERS / "checks")
    return [name for name in names if in_checks and name.startswith("unit")]
