"""Super-efficiency against the global frontier for the 5,613 complete rows of `china_panel`: inputs
`population` and `loans`, output `gdp`, undesirable `co2`. Our time is all of `urbanlab.efficiency`, with both
returns to scale, the index and its parts, targets and influence. The peer only gives the global scores, by a
call of SciPy's `linprog` for each row; it is timed on 200 rows and scaled, and must agree to 1e-6. Ten times
the rows are simulated, as ten copies of each city with 10% noise. The command also writes the report.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

import urbanlab
from benchmarks.harness import Timing, best_time, real_data, run_anew
from benchmarks.inputs import plain_dea

COLUMNS = {"inputs": ["population", "loans"], "outputs": ["gdp"], "undesirable": ["co2"]}
AMOUNTS = [name for names in COLUMNS.values() for name in names]
OPTIONS = {"id": "code", "time": "year", "method": "super_sbm", "frontier": "global"}
SAMPLE = 200


def ours(table: pd.DataFrame) -> np.ndarray:
    return urbanlab.efficiency(table, **COLUMNS, **OPTIONS).scores["efficiency"].to_numpy()


def one_by_one(amounts: np.ndarray, rows: np.ndarray) -> list[float]:
    return [
        plain_dea.super_efficiency(
            np.split(np.ones(4), [2, 3]),
            np.split(np.delete(amounts, row, 0) / amounts[row], [2, 3], 1),
            False,
        )
        for row in rows
    ]


def measure() -> Iterator[Timing]:
    path, rng = real_data() / "china_panel" / "cities.csv", np.random.default_rng(0)
    table = pd.read_csv(path, usecols=["code", "year", *AMOUNTS]).dropna()
    amounts, scores = table[AMOUNTS].to_numpy(), ours(table)
    best, sample = np.flatnonzero(scores >= 1), rng.choice(len(table), SAMPLE, replace=False)
    checked = np.r_[best, sample]
    np.testing.assert_allclose(scores[checked], one_by_one(amounts, checked), atol=1e-6)
    peer = best_time(lambda: one_by_one(amounts, sample), 1) * len(table) / SAMPLE
    yield Timing(f"{len(table):,} rows, in Python", best_time(lambda: ours(table), 2), None, "linprog", peer)

    larger = pd.concat(table.assign(code=table["code"] * 10 + copy) for copy in range(10))
    larger[AMOUNTS] *= rng.lognormal(0, 0.1, (len(larger), len(AMOUNTS)))
    yield Timing(f"{len(larger):,} rows, in Python", best_time(lambda: ours(larger), 1))

    words = [f"{role}=[{','.join(names)}]" for role, names in COLUMNS.items()]
    words += [f"table={path}", *map("=".join, OPTIONS.items())]
    yield Timing.of("the command", run_anew("efficiency", *words))
    boundaries = real_data() / "china_census" / "prefectures.geojson"
    yield Timing.of("the command, with maps", run_anew("efficiency", *words, f"boundaries={boundaries}"))
