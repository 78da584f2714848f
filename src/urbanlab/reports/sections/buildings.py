"""Where venues fit: curves, the map, the likeliest buildings without one, and example windows."""

from pathlib import Path

import pandas as pd

from urbanlab.core.files import read_json
from urbanlab.geo.buildings.results import read_geopackage
from urbanlab.reports.figures.building_map import map_values
from urbanlab.reports.figures.buildings import detection_curves, example_windows
from urbanlab.reports.page import Page

_LISTED = 30
_EXAMPLES = 3


def add(page: Page, folder: Path) -> None:
    metrics, buildings = read_json(folder / "metrics.json"), read_geopackage(folder / "predictions.gpkg")
    known = buildings[buildings["target"].notna()]
    tested = known[known["split"] == "test"]
    if tested["target"].nunique() == 2:
        threshold = metrics["threshold"]
        source = (
            ""
            if threshold is None
            else f" The dot is the threshold of {threshold:.3f}, from validation blocks."
        )
        page.figure(
            detection_curves(tested),
            "curves",
            f"ROC and precision-recall curves on the test buildings.{source}",
        )

    likeliest = known[known["target"] == 0].nlargest(_LISTED, "p_1")
    page.heading("Where venues fit")
    page.text(
        "Drag to pan, scroll or pinch to zoom, and point at a building for its figures. "
        "The model has seen the labels of the training buildings. predictions.gpkg has the map for QGIS."
    )
    page.embed("building_map.html", **map_values(buildings, likeliest.index), notice=metrics["notice"])

    page.heading("The likeliest buildings with no venue yet")
    places = likeliest.representative_point().to_crs("EPSG:4326")
    listed = {
        "Rank": range(1, len(likeliest) + 1),
        "Id": likeliest["id"],
        "Probability": likeliest["p_1"],
        "Area (m²)": likeliest.area.round().astype(int),
        "Latitude, longitude": [f"{place.y:.5f}, {place.x:.5f}" for place in places],
        "Split": likeliest["split"],
    }
    page.table(
        pd.DataFrame(listed), "They are numbered on the map. A venue may also be missing from the data."
    )

    shown = tested if len(tested) else known
    examples = {
        "Venue, found": shown[shown["target"] == 1].nlargest(_EXAMPLES, "p_1").index,
        "Venue, missed": shown[shown["target"] == 1].nsmallest(_EXAMPLES, "p_1").index,
        "None, but likely": shown[shown["target"] == 0].nlargest(_EXAMPLES, "p_1").index,
    }
    page.heading("Example windows")
    side = "test buildings" if len(tested) else "buildings"
    caption = f"The {side} with the highest and lowest probabilities, in windows of 128 m (above) and 512 m."
    page.figure(example_windows(buildings, examples), "windows", caption)
