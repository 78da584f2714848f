"""The best of three readings of generated tables: a column of names, and numbers with three decimals. pandas
is told each file's separator and decimal mark, and checks nothing; `read_table` finds the encoding,
separator, header, totals and footnotes by itself. pandas reads workbooks with calamine, its quickest engine.
Both must return the same numbers.
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from benchmarks.harness import Timing, best_time
from urbanlab.tables.reading.table import read_table


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    csv.write_csv(pa.table(frame), path)


def write_european(frame: pd.DataFrame, path: Path) -> None:
    write_csv(frame, path)
    path.write_bytes(path.read_bytes().translate(bytes.maketrans(b",.", b";,")))


def write_excel(frame: pd.DataFrame, path: Path) -> None:
    with path.open("wb") as file:
        frame.to_excel(file, index=False, engine="xlsxwriter")


CASES = (
    ("CSV", 300, 50, write_csv, pd.read_csv),
    ("CSV", 2_264, 1_008, write_csv, pd.read_csv),
    ("CSV", 200_000, 50, write_csv, pd.read_csv),
    ("CSV, decimal commas", 50_000, 50, write_european, partial(pd.read_csv, sep=";", decimal=",")),
    ("Parquet", 200_000, 50, pd.DataFrame.to_parquet, pd.read_parquet),
    ("Excel", 5_000, 50, write_excel, partial(pd.read_excel, engine="calamine")),
)


def generated(rows: int, columns: int) -> pd.DataFrame:
    values = np.random.default_rng(0).lognormal(3, 2, (rows, columns - 1)).round(3)
    frame = pd.DataFrame(values).add_prefix("x")
    frame.insert(0, "city", [f"城市{row}" for row in range(rows)])
    return frame


def measure() -> Iterator[Timing]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table")
        for kind, rows, columns, write, peer in CASES:
            write(generated(rows, columns), path)
            np.testing.assert_allclose(read_table(path).frame.iloc[:, 1:], peer(path).iloc[:, 1:], rtol=1e-12)
            ours, theirs = best_time(partial(read_table, path)), best_time(partial(peer, path))
            yield Timing(f"{kind}, {rows:,} x {columns:,}", ours, None, "pandas", theirs)
