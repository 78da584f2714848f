"""Whole commands on simulated points with six indicators, in Parquet: `train` with `ordinal_ensemble` on a
number, with neighbours, both scores and the maps.
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.harness import Timing, run_anew

SIZES = (10_000, 100_000, 1_000_000)


def simulated_points(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    towns = rng.uniform([-120, 30], [-80, 48], (500, 2))
    lon, lat = (towns[rng.integers(0, 500, rows)] + rng.normal(0, 0.3, (rows, 2))).T
    table = pd.DataFrame(rng.normal(size=(rows, 6)), columns=list("abcdef")).assign(lon=lon, lat=lat)
    field = np.sin(5 * lon) * np.cos(7 * lat)
    return table.assign(price=table["a"] + table["b"] * table["c"] / 2 + field + rng.normal(0, 0.3, rows))


def measure() -> Iterator[Timing]:
    with TemporaryDirectory() as folder:
        for rows in SIZES:
            simulated_points(rows).to_parquet(table := Path(folder, "points.parquet"))
            data = "data=table", f"data.path={table}", "data.target=price"
            yield Timing.of(
                f"`train`, {rows:,} located rows", run_anew("train", "model=ordinal_ensemble", *data)
            )
