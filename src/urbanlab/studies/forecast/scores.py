"""Forecasts as a table, and their scores beside those of the simple methods."""

from typing import Any

import numpy as np
import pandas as pd

from urbanlab.data.forecasting.origins import Origins
from urbanlab.methods.evaluation.intervals import scored
from urbanlab.methods.evaluation.scores import point_scores
from urbanlab.methods.forecasting.baselines import BASELINES
from urbanlab.methods.forecasting.blend import MODEL, Blend
from urbanlab.methods.forecasting.trends import GUESS

COVERAGE = 0.9
"""Of the intervals that a run writes and scores."""


def forecast_table(places: Origins, said: pd.DataFrame) -> pd.DataFrame:
    """The forecasts of some rows, with their place, periods, truth and baselines."""
    dataset, rows = places.dataset, places.outlook.loc[said.index]
    assert dataset.time is not None
    keys = {
        "id": dataset.ids[said.index],
        "split": "unused",
        "time": dataset.time[said.index],
        "origin": places.history.timeline.labels(rows["step"].to_numpy()),
    }
    parts = pd.DataFrame(keys, index=said.index), rows["target"], said, rows[list(BASELINES)]
    return pd.concat(parts, axis=1)


def scores_of(table: pd.DataFrame) -> dict[str, Any]:
    """The entries of `metrics.json` for each side. The column `linear` is the rival's forecast."""
    scores: dict[str, Any] = {}
    for side in ("test", "val"):
        if len(rows := table[table["split"] == side]):
            scores |= scored(side, rows, (), True)
            scores[f"{side}_rival"] = _scores(rows, rows["linear"])
            scores[f"{side}_baselines"] = {name: _scores(rows, rows[name]) for name in BASELINES}
            scores[f"{side}_coverage"] = {"asked": COVERAGE, "reached": _covered(rows)}
    relative = all("percentage_error" in scores[side] for side in ("test", "val") if side in scores)
    return scores | {"judged_by": "percentage_error" if relative else "mae"}


def summary_of(places: Origins, table: pd.DataFrame, outputs: np.ndarray) -> dict[str, Any]:
    """The horizon, each scored origin's errors, and each guess's final weight and its error alone."""
    side = "test" if table["split"].eq("test").any() else "val"
    rows = table[table["split"] == side]
    outlook = places.outlook.assign(**{MODEL: outputs}).loc[rows.index]
    score = "percentage_error" if len(rows) and rows["target"].min() > 0 else "mae"
    guesses = [
        {
            "guess": name.removeprefix(GUESS),
            "weight": weight,
            "error": _scores(rows, Blend({name: 1}, []).forecast(outlook))[score] if len(rows) else None,
        }
        for name, weight in places.blend.weights.items()
    ]
    origins = [
        {"origin": own["origin"].iloc[0], "time": own["time"].iloc[0], "places": len(own)}
        | {name: _scores(own, own[name])[score] for name in ("prediction", *BASELINES)}
        | {"covered": _covered(own)}
        for _, own in rows.groupby("origin", sort=False)
    ]
    return {
        "horizon": places.horizon,
        "step": places.history.timeline.step,
        "score": score,
        "origins": origins,
        "guesses": guesses,
    }


def _scores(rows: pd.DataFrame, prediction: pd.Series | np.ndarray) -> dict[str, float]:
    return point_scores(rows.assign(prediction=prediction), (), True)


def _covered(rows: pd.DataFrame) -> float:
    """The share of the intervals that hold the truth."""
    rows = rows.dropna(subset="lower")
    return rows["target"].between(rows["lower"], rows["upper"]).mean()
