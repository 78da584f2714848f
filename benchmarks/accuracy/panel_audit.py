"""How many planted misprints the audit of `panel` finds.

One hundred cells of the ten measured columns of `china_panel` are multiplied or divided by a factor, in all
24 years, or in 2017 alone (20 cells, five times). Each column counts those found. "Others" are the most
further suspects at any factor: they are in the table as compiled, and were not checked against the yearbooks.
This table was seen while the rules were made, so it is no independent test.
"""

import numpy as np
import pandas as pd

from benchmarks.harness import real_data
from urbanlab.studies.panel.recipe import read_recipe
from urbanlab.studies.panel.study import build


def trial(cities: pd.DataFrame, factor: int, count: int, rng: np.random.Generator) -> tuple[int, int]:
    cells = cities.stack().dropna()
    planted = cells.sample(count, random_state=rng).index
    cells[planted] *= float(factor) ** rng.choice([-1, 1], count)
    source = {"path": cells.unstack().reset_index(), "id": "city", "time": "year", "missing": []}
    suspects = build(read_recipe({"sources": [source]})).suspects.set_index(["id", "time", "column"])
    found = int(planted.isin(suspects.index).sum())
    return found, len(suspects) - found


def measure() -> pd.DataFrame:
    cities = pd.read_csv(real_data() / "china_panel/cities.csv", index_col=["city", "year"])
    cities, rng, rows = cities.drop(columns=["code", "province"]), np.random.default_rng(0), []
    for name, table, runs in (("2000 to 2023", cities, 1), ("2017 alone", cities.query("year == 2017"), 5)):
        row, others = {"Years": name, "Cells": f"{table.count().sum():,}"}, []
        for factor in (3, 10, 100, 10_000):
            found, further = np.array([trial(table, factor, 100 // runs, rng) for _ in range(runs)]).T
            row[f"Factor {factor:,}"] = found.sum()
            others.append(round(further.mean()))
        rows.append(row | {"Others": max(others)})
    return pd.DataFrame(rows)
