"""Fit a peer on one table and predict another, in any Python that has the peer and not urbanlab.

python table_peers.py PEER FOLDER reads train.csv and test.csv there, and writes the predictions of `y` and
the CPU seconds of the fit to result.json.
"""

import json
import sys
import time
from pathlib import Path

import pandas as pd


def lightgbm(folder):
    """Many slow trees, as many as do best on a tenth of the rows, and then fitted on all."""
    from lightgbm import LGBMRegressor, early_stopping

    def fit(rows, y):
        settings = {"learning_rate": 0.03, "colsample_bytree": 0.7, "n_jobs": 1, "verbose": -1}
        held = rows.index.isin(rows.sample(frac=0.1, random_state=0).index)
        pilot = LGBMRegressor(n_estimators=5000, **settings)
        stop = early_stopping(100, verbose=False)
        pilot.fit(rows[~held], y[~held], eval_set=[(rows[held], y[held])], callbacks=[stop])
        return LGBMRegressor(n_estimators=pilot.best_iteration_, **settings).fit(rows, y)

    return fit


def autogluon(folder):
    from autogluon.tabular import TabularPredictor

    return lambda rows, y: TabularPredictor("y", "regression", path=str(folder / "models"), verbosity=0).fit(
        rows.assign(y=y), presets="medium_quality", excluded_model_types=["NN_TORCH", "FASTAI"], num_cpus=1
    )


def realmlp(folder):
    from pytabkit import RealMLP_TD_Regressor

    return RealMLP_TD_Regressor(device="cpu", n_threads=1, random_state=0, tmp_folder=folder / "models").fit


if __name__ == "__main__":
    folder = Path(sys.argv[2])
    train, test = (pd.read_csv(folder / f"{side}.csv") for side in ("train", "test"))
    y, both = train.pop("y"), pd.concat([train, test[train.columns]], ignore_index=True)
    both = both.astype(dict.fromkeys(both.select_dtypes(exclude="number"), "category"))
    if sys.argv[1] == "realmlp":  # it takes no gaps
        both = both.fillna(train.median(numeric_only=True))
    fit = {"lightgbm": lightgbm, "autogluon": autogluon, "realmlp": realmlp}[sys.argv[1]](folder)
    start = time.process_time()
    model = fit(both[: len(train)], y)
    seconds = time.process_time() - start
    predicted = [float(value) for value in model.predict(both[len(train) :])]
    (folder / "result.json").write_text(json.dumps({"seconds": seconds, "predicted": predicted}))
