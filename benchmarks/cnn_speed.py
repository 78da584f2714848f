"""CNNCustom against a plain PyTorch loop.

The published recipe is 1250 epochs over a fold's 3,320 mirrored rows; its time is 1250 times the fastest of
three epochs, with no start-up. Ours is the whole `train split=all` command on four folds, which fits twice
and writes the report, and the accuracy is that of `predict` on the fifth. Rates are at 32 x 32, ours
through Lightning over a whole short run. The fp32 row is what a CPU without bf16 runs, measured on this
one.
"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.harness import real_data, run_verb
from benchmarks.plain import plain_epoch_seconds
from urbanlab.core.settings import defaults
from urbanlab.runs.catalogue import build_data
from urbanlab.runs.fitting.fit import Job, fit_split


def by_folds(scratch: Path) -> tuple[float, float]:
    counties, seconds, right = pd.read_csv(real_data() / "xu2023/counties.csv"), [], []
    for fold, tested in counties.groupby("fold"):
        counties.drop(tested.index).to_csv(scratch / "train.csv", index=False)
        tested.to_csv(scratch / "new.csv", index=False)
        data = (
            "data=table",
            f"data.path={scratch}/train.csv",
            "data.target=level10",
            "data.drop=[level5,fold]",
        )
        seconds.append(
            run_verb("train", "model=cnn_custom", *data, "split=all", f"output_dir={scratch}/{fold}").seconds
        )
        run_verb(
            "predict", f"run={scratch}/{fold}", f"input={scratch}/new.csv", f"output={scratch}/{fold}.csv"
        )
        right += list(pd.read_csv(scratch / f"{fold}.csv")["prediction"] == tested["level10"].to_numpy())
    return float(np.median(seconds)), float(np.mean(right))


def our_rate(folder: Path, **options: object) -> float:
    data = build_data(defaults("data", "city10"), defaults("split", "holdout"))
    model = defaults("model", "cnn_custom") | {"epochs": 5} | options
    (split,) = data.splits()
    history = fit_split(data, replace(split, val=split.val[:0]), Job(model), folder).history
    return 5 * history["rows_per_epoch"] / history["seconds"]


def measure() -> pd.DataFrame:
    with TemporaryDirectory() as name:
        scratch = Path(name)
        published, (seconds, accuracy) = 1250 * plain_epoch_seconds(7, 3320), by_folds(scratch)
        rows = [
            (
                f"One fold of the counties ({accuracy:.1%} right over five)",
                f"{seconds:.1f} s",
                f"{published:,.0f} s",
                published / seconds,
            )
        ]
        plain = 2048 / plain_epoch_seconds(32, 2048)
        recipes = {
            "default recipe, bf16": {},
            "published dropout and batch size, bf16": {"dropout": 0.5, "batch_size": 1024},
            "default recipe, fp32": {"bf16": False},
        }
        for label, options in recipes.items():
            rate = our_rate(scratch / label, **options)
            rows.append((f"Training rows a second: {label}", f"{rate:,.0f}", f"{plain:,.0f}", rate / plain))
        headline = run_verb(
            "train", "model=cnn_custom", "data=city10", "-m", "seed=1,2,3", f"output_dir={scratch}/demo"
        )
    rows.append(
        (
            "`make demo`'s command (simulated)",
            f"{headline.seconds:.0f} s, {headline.peak_mb / 1024:.1f} GB",
            "",
            np.nan,
        )
    )
    rows.append(("`--help`", f"{run_verb('train', '--help').seconds:.2f} s", "", np.nan))
    table = pd.DataFrame(rows, columns=["What", "urbanlab", "Plain loop", "Times faster"])
    return table.assign(**{"Times faster": table["Times faster"].map("{:.1f}".format, na_action="ignore")})
