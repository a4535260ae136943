"""Exercise checks: the judge, and one module of exercises a unit."""

from helpers.checks.exercise import (
    Choice,
    Exercise,
    FunctionExercise,
    Mistake,
    Option,
    ValueExercise,
)
from helpers.checks.feedback import Result
from helpers.checks.registry import catalogue, sheets
from helpers.checks.student import check, progress

__all__ = [
    "Choice",
    "Exercise",
    "FunctionExercise",
    "Mistake",
    "Option",
    "Result",
    "ValueExercise",
    "catalogue",
    "check",
    "progress",
    "sheets",
]
