"""Screening: how well a smaller set of indicators keeps the ranking.

Spearman's correlation between the ranks of held-out places by the smaller set and by all indicators, over
five folds. "Census, 12" is the system of `benchmarks/inputs/census.py`, and "census, 60" the last 60 census
columns, counts taken per head. Columns are the ways to order the indicators; `miv_bp` is the default. That
default, the networks' logarithmic inputs and the criterion of forward selection were settled after trials
on these sources.
"""

import pandas as pd

from benchmarks.harness import real_data
from benchmarks.inputs.census import (
    SYSTEM,
    census_cities,
    sixty_indicators,
)
from urbanlab.core.settings import defaults
from urbanlab.studies.grade.options import GradeOptions
from urbanlab.studies.grade.study import grade
from urbanlab.tables.indicators.system import read_system
from urbanlab.tables.reading.table import Table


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
        sizes = grade(
            Table.of(frame), read_system(system), GradeOptions.of(defaults("grade"))
        ).screening.sizes
        rows.append(sizes[sizes["size"].isin([len(sizes) // 4, len(sizes) // 2])].assign(table=name))
    return pd.concat(rows).set_index("table").reset_index()
