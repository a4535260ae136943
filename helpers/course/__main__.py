"""`python -m helpers.course` is `bayes-course`, for where scripts are not on the PATH."""

from helpers.course.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
