"""Numbers: ordinal_ensemble against LightGBM, AutoGluon and RealMLP.

The RMSE of a logarithm on a fifth of the rows, and in brackets the CPU seconds of one fit on one thread,
which for ours include the search for neighbours. Every model gets the same other four fifths, with the
coordinates as columns, and its default settings. LightGBM takes as many trees at a rate of 0.03 as do best
on a tenth of them. AutoGluon 1.6 has its `medium_quality` and its tree models, and RealMLP is pytabkit's
`RealMLP_TD`. They are run by the Python that `URBANLAB_PEERS` names, which needs `autogluon.tabular`,
`catboost`, `xgboost` and `pytabkit`. Our defaults were chosen on the training rows of these and other tables,
never on these test rows. The two small tables test 59 and 87 rows, so gaps of under a fifth may be chance.
"""

import json
import os
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import torch

from benchmarks.harness import ROOT, UnavailableError
from benchmarks.inputs.number_tables import number_tables
from urbanlab.config import node
from urbanlab.data import TableDataModule
from urbanlab.runs.fitting.fit import train_model
from urbanlab.runs.job import Job
from urbanlab.tables.plans import holdout

PEERS = ("LightGBM", "AutoGluon", "RealMLP")


def ours(table: pd.DataFrame, model: str) -> dict:
    data = TableDataModule(table, "y", id=False, plan=holdout(column="split", val=0))
    start = time.process_time()
    predictor = train_model(data, Job(node("model", model)), None).predictor()
    seconds = time.process_time() - start
    return {"seconds": seconds, "predicted": predictor.predict(data.places, data.transform, data.split.test)}


def theirs(table: pd.DataFrame, peer: str) -> dict:
    if "URBANLAB_PEERS" not in os.environ:
        raise UnavailableError("it needs URBANLAB_PEERS, a Python that has the peers")
    with TemporaryDirectory() as folder:
        for side, rows in table.groupby("split"):
            rows.drop(columns="split").to_csv(Path(folder, f"{side}.csv"), index=False)
        command = (
            os.environ["URBANLAB_PEERS"],
            ROOT / "benchmarks/inputs/table_peers.py",
            peer.lower(),
            folder,
        )
        subprocess.run(command, check=True, cwd=folder, env=os.environ | {"OMP_NUM_THREADS": "1"})
        return json.loads(Path(folder, "result.json").read_text("utf-8"))


def measure() -> pd.DataFrame:
    threads, rows = torch.get_num_threads(), []
    torch.set_num_threads(1)
    for name, table in number_tables():
        results = {peer: theirs(table, peer) for peer in PEERS}
        results = {f"`{model}`": ours(table, model) for model in ("ordinal_ensemble", "lightgbm")} | results
        truth = table.query("split == 'test'")["y"].to_numpy()
        errors = {
            model: np.sqrt(np.mean((truth - each["predicted"]) ** 2)) for model, each in results.items()
        }
        cells = {model: f"{error:.4f} ({results[model]['seconds']:.1f})" for model, error in errors.items()}
        gain = 1 - errors["`ordinal_ensemble`"] / errors["LightGBM"]
        rows.append({"Table": name, "Rows": f"{len(table):,}", **cells, "Below LightGBM": f"{gain:.0%}"})
    torch.set_num_threads(threads)
    return pd.DataFrame(rows)
