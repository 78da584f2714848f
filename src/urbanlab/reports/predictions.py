"""Every place's prediction, beside the truth."""

from pathlib import Path
from typing import Any

import pandas as pd

from urbanlab.data.places import NAMES
from urbanlab.reports.page import Page
from urbanlab.reports.scores import SIDES
from urbanlab.tables.writing import read_csv

_HEADERS = {
    "id": "Place",
    "code": "Id",
    "time": "Period",
    "split": "Used for",
    "target": "True",
    "prediction": "Predicted",
    "error": "True less predicted",
    "probability": "Probability of the prediction",
}


def add_predictions(page: Page, folder: Path, metrics: dict[str, Any], classes: list[str]) -> None:
    """The test rows come first. Buildings have their map instead, and forecasts a table of their own."""
    if "buildings" in metrics["sections"] or (folder / "forecasts.csv").exists():
        return
    rows = read_csv(folder / "predictions.csv", ("id", "time", "target", "prediction"))
    if "prediction" not in rows:  # A generator predicts nothing.
        return
    if not classes and "target" in rows and rows["target"].notna().any():
        rows = rows.astype({"target": float, "prediction": float})
        rows = rows.assign(error=rows["target"] - rows["prediction"])
    if len((probabilities := rows.filter([f"p_{name}" for name in classes])).columns):
        chosen = pd.Index(classes).get_indexer(rows["prediction"].astype("str"))
        rows = rows.assign(probability=probabilities.to_numpy()[range(len(rows)), chosen])
    shown = by_name(rows, folder).filter(list(_HEADERS)).dropna(axis=1, how="all")
    shown = shown.sort_values("split", key=lambda split: split != "test", kind="stable")
    seen = "The model has seen the true values of the training rows." * bool(shown["split"].eq("train").any())
    page.heading("Each place")
    shown = shown.assign(split=shown["split"].replace(SIDES))
    page.table(shown.rename(columns=_HEADERS), seen or None, "predictions")


def by_name(rows: pd.DataFrame, folder: Path) -> pd.DataFrame:
    """Indexed by id. Where the run knows names, they stand in `id`, and the ids move to `code`."""
    rows = rows.set_axis(pd.Index(rows["id"]))
    if not (folder / NAMES).exists():
        return rows
    names = read_csv(folder / NAMES, ("id", "name")).set_index("id")["name"]
    return rows.assign(id=rows["id"].map(names).fillna(rows["id"]), code=rows["id"])
