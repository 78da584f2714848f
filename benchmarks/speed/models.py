"""One `urbanlab.fit` at its defaults on four of the real counties' five folds: reading, training, scoring and
the report, without Python's start-up.
"""

from collections.abc import Iterator
from functools import partial

import pandas as pd

import urbanlab
from benchmarks.accuracy.county_models import MODELS
from benchmarks.harness import Timing, best_time, real_data


def measure() -> Iterator[Timing]:
    counties = pd.read_csv(real_data() / "xu2023/counties.csv").drop(columns="level5")
    counties["fold"] = counties["fold"].eq(0).map({True: "test", False: "train"})
    fit = partial(urbanlab.fit, counties, "level10", split={"column": "fold", "val": 0.0})
    fit(model={"name": "logistic", "steps": 1})
    for model in MODELS:
        yield Timing(f"`{model}`", best_time(partial(fit, model=model), 1))
