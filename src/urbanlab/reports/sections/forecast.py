"""The forecasts: some places' series, the errors at each origin, and what the backtest trusts."""

from pathlib import Path

import numpy as np
import pandas as pd

from urbanlab.core.files import read_json
from urbanlab.data.forecasting.reading import PANEL
from urbanlab.methods.evaluation.scores import label
from urbanlab.reports.figures.forecast import series_with_forecasts
from urbanlab.reports.figures.maps import number_map
from urbanlab.reports.page import Page
from urbanlab.reports.predictions import by_name
from urbanlab.runs.results.geography import MAP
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
            "origins",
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
        "weights",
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
    series, ahead = by_name(series, folder).reset_index(drop=True), by_name(ahead, folder)
    page.findings([_outlook(ahead)])
    page.heading("The forecasts")
    page.figure(
        series_with_forecasts(series, line, read_json(folder / "data.json")["target"]),
        "forecasts",
        "Places from the largest to the smallest, evenly spaced. The bars are 90% intervals.",
    )
    if (folder / MAP).exists():
        _add_map(page, ahead, folder)
    listed = ahead.filter(["id", "code", "origin", "last_value", "time", "prediction", "lower", "upper"])
    names = {
        "id": "Place",
        "code": "Id",
        "time": "Forecast of",
        "prediction": "Forecast",
        "lower": "90% interval, from",
        "upper": "90% interval, to",
    }
    page.table(
        listed.rename(columns=lambda name: names.get(name, label(name))),
        "Each place's forecast from its last known period.",
        "forecasts",
    )


def _add_map(page: Page, ahead: pd.DataFrame, folder: Path) -> None:
    from urbanlab.geo.basemap import Basemap
    from urbanlab.geo.layers import gpd

    basemap, (shown, relative) = (
        Basemap(gpd.read_parquet(folder / MAP).set_index("id").geometry),
        _changes(ahead),
    )
    page.map(
        number_map(basemap, shown["change"], "Forecast\nchange", diverging=True, percent=relative),
        "forecast_map",
        f"The change from each place's last value to its forecast for {_key(shown['time'].iloc[0])}.",
    )


def _changes(ahead: pd.DataFrame) -> tuple[pd.DataFrame, bool]:
    """The places that reach the last period, with their forecast `change`, and whether that is a share."""
    ahead = ahead.dropna(subset=["prediction", "last_value"])
    ahead = ahead[ahead["time"] == ahead["time"].mode().iloc[0]]
    relative = bool((ahead["last_value"] > 0).all())
    change = ahead["prediction"] - ahead["last_value"]
    return ahead.assign(change=change / ahead["last_value"] if relative else change), relative


def _outlook(ahead: pd.DataFrame) -> str:
    ahead, relative = _changes(ahead)
    change = ahead.set_index("id")["change"]

    def said(amount: float) -> str:
        return f"{amount:+.1%}" if relative else ("+" if amount > 0 else "") + cell_text(amount)

    return (
        f"By {_key(ahead['time'].iloc[0])}, the median place is forecast to change by "
        f"{said(change.median())} from its last value. The forecasts run from {said(change.min())} for "
        f"{change.idxmin()} to {said(change.max())} for {change.idxmax()}."
    )


def _key(period: object) -> str:
    """A file writes 2020.0 as 2020."""
    return str(period).removesuffix(".0")
