"""ordinal_ensemble against LightGBM on other tables.

Out-of-fold accuracy in %, over three folds by place, with default settings. `lightgbm` is ours, which chooses
its number of trees and its objective on inner folds. The last column is the paired difference with its 95%
interval. Tables marked * were used while the defaults were chosen. The others were not.
"""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from plotnine import data as samples
from sklearn import datasets

import urbanlab
from benchmarks.harness import real_data
from urbanlab.studies.compare import compare


def tables() -> Iterator[tuple[str, pd.DataFrame, dict[str, Any]]]:
    folder = real_data() / "china_census"
    people = pd.read_csv(folder / "population.csv")
    growth = people[["code"]].assign(growth=people["population_2020"] / people["population_2010"])
    old, new = (
        pd.read_csv(folder / f"indicators_{year}.csv").drop(columns=["name", "province"])
        for year in (2010, 2020)
    )
    yield (
        "Census 2010: growth to 2020, 5 levels*",
        old.merge(growth),
        {"target": "growth", "levels": 5, "id": "code"},
    )
    yield "Census 2010: region*", old, {"target": "region", "id": "code"}
    yield (
        "Census 2020: floor area a head, 5 levels",
        new,
        {"target": "人均住房建筑面积", "levels": 5, "id": "code"},
    )
    midwest = samples.midwest.drop(columns=["county", "category"])
    poverty = [name for name in midwest if "pov" in name and name != "percbelowpoverty"]
    yield (
        "Midwest counties: poverty, 5 levels*",
        midwest,
        {"target": "percbelowpoverty", "levels": 5, "id": "PID", "drop": poverty},
    )
    yield "Midwest counties: metropolitan or not", midwest, {"target": "inmetro", "id": "PID"}
    yield (
        "Texas housing: median price, 5 levels",
        samples.txhousing,
        {"target": "median", "levels": 5, "id": "city", "drop": ["volume"]},
    )
    yield "Diamonds: cut*", samples.diamonds.sample(6000, random_state=0), {"target": "cut", "id": False}
    yield "Cars: class", samples.mpg, {"target": "class", "id": "model"}
    yield (
        "Diabetes: progression, 4 levels",
        datasets.load_diabetes(as_frame=True).frame,
        {"target": "target", "levels": 4},
    )
    yield "Digits, wrongly taken as ordered*", datasets.load_digits(as_frame=True).frame, {"target": "target"}


def measure() -> pd.DataFrame:
    rows = []
    for name, frame, roles in tables():
        split = {"name": "kfold", "folds": 3}
        ours, peer = (
            urbanlab.fit(frame, **roles, model=model, split=split)
            for model in ("ordinal_ensemble", "lightgbm")
        )
        pair = compare([ours.folder, peer.folder], "accuracy").differences.iloc[0]
        sign = 100 if pair["first"] == "ordinal_ensemble" else -100
        low, gain, high = sorted(sign * pair[end] for end in ("low", "difference", "high"))
        scores = (f"{100 * run.metrics['test']['accuracy']:.1f}" for run in (ours, peer))
        rows.append((name, f"{len(frame):,}", *scores, f"{gain:+.1f} ({low:+.1f} to {high:+.1f})"))
    return pd.DataFrame(rows, columns=["Table", "Rows", "ordinal_ensemble", "lightgbm", "Difference"])
