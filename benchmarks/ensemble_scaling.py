"""ordinal_ensemble as the table grows.

The whole `train` command on simulated tables with ten levels, with `lightgbm` beside it on the same split
up to a million cells.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.harness import run_verb
from benchmarks.simulated_tables import simulated_places
from urbanlab.core.files import read_json

SIZES = ((200, 10), (2_000, 45), (20_000, 45), (200_000, 45), (1_000, 2_000))


def measure() -> pd.DataFrame:
    rows = []
    for places, indicators in SIZES:
        row = {"Simulated rows x indicators": f"{places:,} x {indicators:,}"}
        with TemporaryDirectory() as scratch:
            simulated_places(places, indicators).to_parquet(f"{scratch}/t.parquet")
            data = "data=table", f"data.path={scratch}/t.parquet", "data.target=target", "data.levels=10"
            for model in ("ordinal_ensemble", "lightgbm")[: 1 + (places * indicators <= 1e6)]:
                cost = run_verb("train", f"model={model}", *data, f"output_dir={scratch}/{model}")
                metrics = read_json(Path(scratch, model, "metrics.json"))
                row[model] = (
                    f"{metrics['test']['accuracy']:.1%}; {cost.seconds:.0f} s, of which training "
                    f"{metrics['times']['train_seconds']:.1f} s; {cost.peak_mb / 1024:.1f} GB"
                )
        rows.append(row)
    return pd.DataFrame(rows)
