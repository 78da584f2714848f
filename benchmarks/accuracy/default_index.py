"""Does one wild cell change the grades or the types of other places?

Each indicator of `benchmarks/inputs/census.py` in turn gets one wild cell, in a random shrinking city: 32
times the column's largest value. Kept is the share of the other cities that keep their grade, or their type
once the types are matched one to one. The fullest grade or type is that of the table as it is.
"""

import numpy as np
import pandas as pd

import urbanlab
from benchmarks.harness import real_data
from benchmarks.inputs.census import POPULATIONS, SYSTEM, census_cities
from urbanlab.methods.som.consensus import aligned

PUBLISHED = {"weighting": "entropy", "outliers": "keep", "fill": "median", "most_filled": 1}
CHOICES = [
    ("grade", "default", {}),
    ("grade", "weighting=critic", {"weighting": "critic"}),
    ("grade", "weighting=entropy", {"weighting": "entropy"}),
    ("grade", "outliers=keep", {"outliers": "keep"}),
    ("grade", "as published", PUBLISHED | {"method": "set_pair_ratios", "cuts": [0.7, 0.6, 0.5, 0.4]}),
    ("typology", "default", {}),
    ("typology", "weighting=entropy outliers=keep", PUBLISHED),
]


def classes(verb: str, table: pd.DataFrame, options: dict) -> pd.Series:
    if verb == "grade":
        rows = urbanlab.grade(table, SYSTEM, screening=False, rank_draws=1, **options).scores
    else:
        rows = urbanlab.typology(table, SYSTEM, compare_sizes=[], **POPULATIONS, **options).types
    return rows.set_index("id")["grade" if verb == "grade" else "type"].dropna().astype(int) - 1


def measure() -> pd.DataFrame:
    table, rows = census_cities(real_data()).astype(dict.fromkeys(SYSTEM["indicators"], float)), []
    shrinking = table.index[table[POPULATIONS["after"]] < table[POPULATIONS["before"]]]
    for verb, choice, options in CHOICES:
        clean, kept, rng = classes(verb, table, options), [], np.random.default_rng(0)
        for name in SYSTEM["indicators"]:
            wild, row = table.copy(), rng.choice(shrinking)
            wild.loc[row, name] = 32 * table[name].max()
            city = str(table["code"][row])
            before, after = (each.drop(city).to_numpy() for each in (clean, classes(verb, wild, options)))
            kept.append(np.mean(before == (after if verb == "grade" else aligned(after, before, 4))))
        shares = {"kept, mean": np.mean(kept), "kept, worst": min(kept)}
        fullest = clean.value_counts(normalize=True).max()
        rows.append({"verb": verb, "options": choice, **shares, "share in the fullest": fullest})
    return pd.DataFrame(rows)
