"""The packages that only instructors need."""

import sys
from importlib.metadata import requires
from importlib.util import find_spec

from helpers.course.layout import CourseError


def require(*modules: str) -> None:
    """Stop with the install command unless all of `modules` can be imported."""
    if missing := [module for module in modules if find_spec(module) is None]:
        # By name, since the course itself is on no package index.
        wanted = [
            line.partition(";")[0]
            for line in requires("bayes-course") or []
            if "instructor" in line
        ]
        raise CourseError(
            f"This command needs the instructor's extras ({', '.join(missing)} not found):\n"
            f'    "{sys.executable}" -m pip install ' + " ".join(f'"{each}"' for each in wanted)
        )
