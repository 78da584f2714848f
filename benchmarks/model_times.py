"""Training time of each model on the real counties.

One fit with default settings on four of the five folds, through `urbanlab.fit`: reading, training, scoring
and the report, without Python's start-up.
"""

import time

import pandas as pd

import urbanlab
from benchmarks.county_models import MODELS
from benchmarks.harness import real_data


def measure() -> pd.DataFrame:
    counties = pd.read_csv(real_data() / "xu2023/counties.csv").drop(columns="level5")
    counties["fold"] = counties["fold"].eq(0).map({True: "test", False: "train"})
    split, rows = {"column": "fold", "val": 0.0}, []
    urbanlab.fit(counties, "level10", model={"name": "logistic", "steps": 1}, split=split)
    for model in MODELS:
        start = time.perf_counter()
        metrics = urbanlab.fit(counties, "level10", model=model, split=split).metrics
        costs = metrics["times"]["train_seconds"], time.perf_counter() - start, metrics["size_mb"]
        rows.append((model, *(f"{cost:.1f}" for cost in costs)))
    return pd.DataFrame(rows, columns=["Model", "Training, s", "Whole call, s", "Weights, MB"])
