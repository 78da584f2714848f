"""CNNCustom against the same network in a plain fp32 PyTorch loop. The published recipe is 1,250 epochs over
a fold's 3,320 mirrored rows; its time is 1,250 times the fastest of three epochs, with no start-up. Ours is
the whole command on four folds, which fits twice and writes the report. Steps are timed at 32 x 32, ours
through Lightning over a whole short run. The fp32 row is what a CPU without bf16 runs, measured on this one.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.harness import Timing, real_data, run_anew
from benchmarks.inputs.plain_cnn import plain_epoch_seconds
from urbanlab.config import node
from urbanlab.runs.catalogue import build_data
from urbanlab.runs.fitting.fit import fit_split
from urbanlab.runs.job import Job

ROWS = 10_000


def our_rate(folder: Path, **options: object) -> float:
    data = build_data(node("data", "city10"), node("split", "holdout"))
    model = node("model", "cnn_custom") | {"epochs": 5} | options
    history = fit_split(data.on(replace(data.split, val=data.split.val[:0])), Job(model), folder).history
    return 5 * history["rows_per_epoch"] / history["seconds"]


def measure() -> Iterator[Timing]:
    with TemporaryDirectory() as name:
        scratch = Path(name)
        pd.read_csv(real_data() / "xu2023/counties.csv").query("fold != 0").to_csv(
            scratch / "t.csv", index=False
        )
        data = "data=table", f"data.path={scratch}/t.csv", "data.target=level10", "data.drop=[level5,fold]"
        cost = run_anew("train", "model=cnn_custom", *data, "split=all")
        published = 1250 * plain_epoch_seconds(7, 3320)
        yield Timing.of(
            "`train split=all`, real counties", cost, "The published recipe, extrapolated", published
        )
        plain = plain_epoch_seconds(32, 2048) / 2048
        recipes = {
            "bf16": {},
            "bf16, published dropout and batch size": {"dropout": 0.5, "batch_size": 1024},
            "fp32": {"bf16": False},
        }
        for label, options in recipes.items():
            seconds = ROWS / our_rate(scratch / label, **options)
            yield Timing(f"Training on {ROWS:,} rows, {label}", seconds, None, "Plain loop", ROWS * plain)
    yield Timing.of(
        "`make demo`, simulated", run_anew("train", "model=cnn_custom", "data=city10", "-m", "seed=1,2,3")
    )
