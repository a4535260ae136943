"""The project's default file: a sample of the fictional Telco customers, and the rest of them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from helpers.data.bundled import load

if TYPE_CHECKING:
    import pandas as pd

CHURN_SAMPLE = Path(__file__).parent / "samples" / "telco_sample_fictional.csv"


def rest_of_telco() -> pd.Series:
    """The outcomes of the customers who are not in `CHURN_SAMPLE`, indexed by contract.

    >>> len(rest_of_telco())
    6993
    """
    import pandas as pd

    # An account's number is its place in the whole table, counted from 1.
    sampled = pd.read_csv(CHURN_SAMPLE)["account"].sub(1).tolist()
    return load("telco_churn_fictional").drop(index=sampled).set_index("contract")["churned"]
