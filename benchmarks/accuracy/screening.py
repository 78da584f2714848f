"""Screening: how well a smaller set of indicators keeps the ranking.

Spearman's correlation between the ranks of held-out places by the smaller set and by all indicators, over
five folds. "Census, 12" is the system of `benchmarks/inputs/census.py`, and "census, 60" the last 60 census
columns, counts taken per head. Columns are the ways to order the indicators; `forward`, the best of
them here, is the default. With equal weights, `weight` is only the order of the system. The networks'
logarithmic inputs and the criterion of forward selection were chosen on these sources.
"""

import pandas as pd

import urbanlab
from benchmarks.harness import real_data
from benchmarks.inputs.census import (
    SYSTEM,
    census_cities,
    sixty_indicators,
)


def measure() -> pd.DataFrame:
    counties = pd.read_csv(real_data() / "xu2023/counties.csv")
    cases = {
        "census, 12": (census_cities(real_data()), SYSTEM),
        "census, 60": sixty_indicators(),
        "counties, 45": (
            counties.assign(id=counties.index),
            {"id": "id", "indicators": list(counties.filter(regex=r"^f\d"))},
        ),
    }
    rows = []
    for name, (frame, system) in cases.items():
        sizes = urbanlab.grade(frame, system, rank_draws=1).screening.sizes
        rows.append(sizes[sizes["size"].isin([len(sizes) // 4, len(sizes) // 2])].assign(table=name))
    return pd.concat(rows).set_index("table").reset_index()
