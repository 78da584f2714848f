"""The forecasts: some places' series, the errors at each origin, and what the backtest trusts."""

from pathlib import Path

import numpy as np
import pandas as pd

from urbanlab.core.files import read_json
from urbanlab.data.forecasting.reading import PANEL
from urbanlab.methods.evaluation.scores import label
from urbanlab.reports.figures.forecast import series_with_forecasts
from urbanlab.reports.page import Page
from urbanlab.tables.history import History
from urbanlab.tables.writing import cell_text, read_csv

_DRAWN, _PERIODS_DRAWN = 6, 60
_TEXT = ("id", "time", "origin")


def add(page: Page, folder: Path) -> None:
    metrics = read_json(folder / "metrics.json")
    summary = metrics["forecast"]
    if (folder / "forecasts.csv").exists():
        _add_forecasts(page, folder)
    score = label(summary["score"])
    if summary["origins"]:
        page.heading("How the forecasts did from each origin")
        origins = pd.DataFrame(summary["origins"]).astype({"origin": "str", "time": "str"})
        names = {"time": "Forecast of", "prediction": "This run", "covered": "Inside the 90% interval (%)"}
        page.table(
            origins.assign(covered=100 * origins["covered"]).rename(columns=lambda n: names.get(n, label(n))),
            f"{score} of forecasts made with nothing from after the origin. All places share an origin's "
            "surprises, so errors differ more between origins than the interval of the score shows.",
        )
    page.heading("What the forecast is made of")
    guesses = pd.DataFrame(summary["guesses"]).sort_values("weight", ascending=False)
    page.table(
        pd.DataFrame(
            {
                "Guess": guesses["guess"].str.capitalize(),
                "Weight (%)": (100 * guesses["weight"]).round().astype(int),
                f"{score}, if used alone": guesses["error"].astype(float),
            }
        ),
        "A forecast is the common trend, plus a weighted mean of these guesses at how far the place will "
        "depart from it. The weights are those that erred least on earlier origins.",
    )


def _add_forecasts(page: Page, folder: Path) -> None:
    history, ahead = History.load(folder / PANEL), read_csv(folder / "forecasts.csv", _TEXT)
    line, tested = history.timeline, read_csv(folder / "predictions.csv", _TEXT).query("split == 'test'")
    by_size = ahead.dropna(subset="prediction").sort_values("last_value", ascending=False)["id"]
    drawn = by_size.iloc[np.linspace(0, len(by_size) - 1, _DRAWN).round().astype(int)].unique()
    steps = np.arange(line.steps.max() + read_json(folder / "metrics.json")["forecast"]["horizon"] + 1)
    step_of = dict(zip(map(_key, line.labels(steps)), steps, strict=True))
    said = pd.concat([tested.assign(kind="tested"), ahead.assign(kind="ahead")])
    said = said[said["id"].isin(drawn)]
    known = history.frame[["id", "target"]].assign(step=line.steps, kind="known")
    series = pd.concat([known, said.assign(step=said["time"].map(_key).map(step_of))])
    series = pd.concat(series[series["id"] == place].nlargest(_PERIODS_DRAWN, "step") for place in drawn)
    page.findings([_outlook(ahead)])
    page.heading("The forecasts")
    page.figure(
        series_with_forecasts(series, line, read_json(folder / "data.json")["target"]),
        "forecasts",
        "Places from the largest to the smallest, evenly spaced. The bars are 90% intervals.",
    )
    listed = ahead[["id", "origin", "last_value", "time", "prediction", "lower", "upper"]]
    names = {
        "id": "Place",
        "time": "Forecast of",
        "prediction": "Forecast",
        "lower": "90% interval, from",
        "upper": "90% interval, to",
    }
    page.table(
        listed.set_index("id", drop=False).rename(columns=lambda name: names.get(name, label(name))),
        "Each place's forecast from its last known period.",
        "forecasts",
    )


def _outlook(ahead: pd.DataFrame) -> str:
    """How the places that reach the last period are forecast to change."""
    ahead = ahead.dropna(subset=["prediction", "last_value"])
    ahead = ahead[ahead["time"] == ahead["time"].mode().iloc[0]].set_index("id")
    relative = (ahead["last_value"] > 0).all()
    change = (
        ahead["prediction"] / ahead["last_value"] - 1
        if relative
        else ahead["prediction"] - ahead["last_value"]
    )

    def said(amount: float) -> str:
        return f"{amount:+.1%}" if relative else "+" * (amount > 0) + cell_text(amount)

    return (
        f"By {_key(ahead['time'].iloc[0])}, the median place is forecast to change by "
        f"{said(change.median())} from its last value. The forecasts run from {said(change.min())} for "
        f"{change.idxmin()} to {said(change.max())} for {change.idxmax()}."
    )


def _key(period: object) -> str:
    """A file writes 2020.0 as 2020."""
    return str(period).removesuffix(".0")
