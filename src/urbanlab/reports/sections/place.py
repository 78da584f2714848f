"""Where the model says what, and where it errs."""

from pathlib import Path
from typing import Any

from urbanlab.core.files import read_json
from urbanlab.geo.basemap import Basemap
from urbanlab.geo.layers import gpd
from urbanlab.reports.figures.maps import category_map, number_map
from urbanlab.reports.page import Page
from urbanlab.runs.results.geography import MAP

_CHANCE = 0.05


def add(page: Page, folder: Path) -> None:
    metrics, about = read_json(folder / "metrics.json"), read_json(folder / "data.json")
    layer, name, classes = gpd.read_parquet(folder / MAP).set_index("id"), about["target"], about["classes"]
    basemap, places = Basemap(layer.geometry), layer[layer.index.notna() & ~layer.index.duplicated()]
    page.heading("On the map")
    label, said, residuals = f"Predicted\n{name}", places["prediction"].dropna(), places["residual"].dropna()
    page.map(
        category_map(basemap, said, label, classes, about["ordered"])
        if classes
        else number_map(basemap, said, label),
        "prediction_map",
        "The model's prediction for every place, whether it was trained on or held out"
        + (", in their last period." if about["periods"] else "."),
    )
    if residuals.empty:
        return
    # Points that were trained on would hide the others, and polygons would leave holes.
    aside = said.drop(residuals.index).map(lambda _: "not held out") if basemap.of_polygons else None
    basemap = basemap if basemap.of_polygons else Basemap(layer.geometry[layer["residual"].notna()])
    ordered = about["ordered"]
    label = "True less\npredicted" + " level" * bool(classes) if ordered else "Share wrong"
    page.map(
        number_map(basemap, residuals, label, diverging=ordered, aside=aside),
        "residual_map",
        "Residuals of the held-out places." + " Red is predicted too high, and blue too low." * ordered,
    )
    if metrics["residuals"].get("morans_i") is not None:
        page.text(_autocorrelation(metrics["residuals"]))


def _autocorrelation(found: dict[str, Any]) -> str:
    if found["p_value"] >= _CHANCE:
        meaning = "There is no sign that neighbours err alike."
    elif found["morans_i"] > found["expected"]:
        meaning = "Neighbours err alike, so the model misses something that varies over the map."
    else:
        meaning = "Neighbours err in opposite ways."
    return (
        f"{meaning} The residuals' Moran's I is {found['morans_i']:.3f} (p = {found['p_value']:.3f}), among "
        f"{found['places']:,} held-out places and the eight nearest to each."
    )
