"""The bundled data sets, and a reader for your own. SOURCES.md gives their credits and terms."""

from helpers.data.bundled import load, names
from helpers.data.outcomes import read_outcomes
from helpers.data.sample import CHURN_SAMPLE, rest_of_telco

__all__ = ["CHURN_SAMPLE", "load", "names", "read_outcomes", "rest_of_telco"]
