"""Time read_outcomes beside a bare pandas.read_csv: python benchmarks/reading.py"""

import csv
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers import data

ROWS = 10**6
WORKBOOK_ROWS = 50_000


def seconds(*tasks: Callable[[], Any], rounds: int = 5) -> list[float]:
    """Give each task's best processor time. They take turns, so that all meet the same machine."""
    times = [
        [timeit.timeit(task, timer=time.process_time, number=1) for task in tasks]
        for _ in range(rounds)
    ]
    return np.min(times, axis=0).tolist()


def files(wide: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame, dict[str, Any]]]:
    """Each file's description, its table, and the options that both write and read it."""
    narrow = wide[["account", "contract", "churn"]]
    accented = narrow.replace({"contract": {"One year": "Une année"}})
    notes = np.where(narrow["account"] % 100 == 0, "Called twice.\nNo answer.", "None")
    yield "1 column", narrow[["churn"]], {}
    yield "2 columns", narrow[["contract", "churn"]], {}
    yield "3 columns", narrow, {}
    yield f"{wide.shape[1]} columns", wide, {}
    yield "3 columns, UTF-8, semicolons", accented, {"sep": ";"}
    yield "3 columns, UTF-16, tabs", accented, {"sep": "\t", "encoding": "utf-16"}
    yield "3 columns, cp1252", accented, {"encoding": "cp1252"}
    yield "4 columns, line breaks in cells", narrow.assign(notes=notes), {}
    yield "the same, every cell quoted", narrow.assign(notes=notes), {"quoting": csv.QUOTE_ALL}


def report(label: str, path: Path, bare: Callable[[], Any], **options: Any) -> None:
    theirs, ours = seconds(bare, partial(data.read_outcomes, path, "churn", **options))
    size = path.stat().st_size / 1e6
    print(f"  {label:<34}{size:6.0f} MB{theirs:8.2f} s{ours:8.2f} s{ours / theirs:7.1f}x")


def main() -> None:
    wide = data.load("telco_churn_fictional").sample(ROWS, replace=True, random_state=0)
    wide = wide.reset_index(drop=True).rename_axis("account").reset_index()
    wide["churn"] = np.where(wide.pop("churned"), "Yes", "No")
    with tempfile.TemporaryDirectory() as folder:
        print(f"{ROWS:,} rows: size, pandas, read_outcomes, ratio (target: within 3x)")
        path = Path(folder) / "customers.csv"
        for label, table, options in files(wide):
            table.to_csv(path, index=False, **options)
            by = "contract" if "contract" in table else None
            bare = partial(pd.read_csv, path, **options)
            report(label, path, bare, by=by)

        print(f"A workbook of {WORKBOOK_ROWS:,} rows, beside pandas.read_excel")
        path = path.with_suffix(".xlsx")
        wide[["account", "contract", "churn"]][:WORKBOOK_ROWS].to_excel(path, index=False)
        report("3 columns", path, partial(pd.read_excel, path), by="contract")


if __name__ == "__main__":
    main()
