"""Conformal sets on held-out counties.

`ordinal_ensemble` with `split=all` on four folds of `counties.csv`, then `predict coverage=...` on the fifth,
over the five folds. A set always holds the predicted level, so coverage never falls below the accuracy.
"""

import pandas as pd

import urbanlab
from benchmarks.harness import real_data


def measure() -> pd.DataFrame:
    counties, parts = pd.read_csv(real_data() / "xu2023/counties.csv"), []
    for _, tested in counties.groupby("fold"):
        run = urbanlab.fit(counties.drop(tested.index), "level10", drop=["level5", "fold"], split="all")
        truth = tested["level10"]
        for coverage in (0.9, 0.95, 0.99):
            out = run.predict(tested, coverage=coverage)
            covered = [str(level) in held.split("|") for level, held in zip(truth, out["set"], strict=True)]
            columns = {
                "Covered": covered,
                "level": truth,
                "Mean levels in a set": out["set_size"],
                "Accuracy": out["prediction"] == truth,
            }
            parts.append(pd.DataFrame(columns).assign(Asked=coverage))
    rows = pd.concat(parts)
    table = rows.drop(columns="level").groupby("Asked").mean()
    by_level = rows.groupby(["Asked", "level"])["Covered"].mean()
    table.insert(1, "Least covered level", by_level.groupby("Asked").min())
    return table.reset_index()
