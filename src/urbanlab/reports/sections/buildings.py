"""A city's results: the map and, for venues, curves, the likeliest buildings without one, and windows."""

from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd

from urbanlab.core.files import read_json
from urbanlab.core.wording import percent
from urbanlab.geo.buildings.backdrop import BACKDROP
from urbanlab.geo.buildings.city import in_metres
from urbanlab.geo.buildings.results import with_footprints
from urbanlab.reports.figures.building_map import building_map, still_building_map
from urbanlab.reports.figures.buildings import detection_curves, example_windows
from urbanlab.reports.page import Page
from urbanlab.runs.results.parts import PARTS
from urbanlab.tables.writing import read_csv

_LISTED = 100
_EXAMPLES = 3
_NEARLY_ALL = 0.9


def add(page: Page, folder: Path) -> None:
    metrics = read_json(folder / "metrics.json")
    buildings = with_footprints(read_csv(folder / "predictions.csv"), folder / "predictions.gpkg")
    buildings = in_metres(buildings, "predictions.gpkg")
    # Two levels of a rent have the same columns as an event, but another score.
    if metrics["judged_by"] != "roc_auc":
        if not (probabilities := list(buildings.filter(regex="^p_"))):
            buildings[["target", "prediction"]] = buildings[["target", "prediction"]].astype(float)
        buildings = buildings.drop(columns=probabilities)
        _add_map(page, "The predictions on the map", buildings, buildings[:0], folder)
        return
    buildings["target"] = pd.to_numeric(buildings["target"])
    known = buildings[buildings["target"].notna()]
    tested = known[known["split"] == "test"]
    if tested["target"].nunique() == 2:
        threshold = metrics["threshold"]
        source = (
            ""
            if threshold is None
            else f" The dot is the threshold of {threshold:.3f}, from validation blocks."
        )
        page.heading("Venues found, against false alarms")
        page.figure(
            detection_curves(tested),
            "curves",
            "ROC and precision-recall curves on the test buildings, as the threshold falls. Higher is "
            f"better.{source}",
        )
    if PARTS in metrics:
        _add_kinds(page, metrics[PARTS])
    # A model has been told that its training buildings have no venue, and so ranks the likeliest too low.
    unseen = known[known["split"].isin(["test", "unused"]) & (known["target"] == 0)]
    likeliest = unseen.nlargest(_LISTED, "p_1")
    _add_map(page, "Where venues fit", buildings, unseen, folder)
    _add_likeliest(page, likeliest, len(unseen) / max(int((known["target"] == 0).sum()), 1))
    _add_windows(
        page, buildings, tested if len(tested) else known, "test buildings" if len(tested) else "buildings"
    )


def _add_map(page: Page, title: str, buildings: pd.DataFrame, candidates: pd.DataFrame, folder: Path) -> None:
    page.heading(title)
    seen = "The model has seen the labels of the training buildings. " * ("train" in set(buildings["split"]))
    backdrop = gpd.read_parquet(folder / BACKDROP) if (folder / BACKDROP).exists() else None
    credit = read_json(folder / "metrics.json").get("credit")
    page.still(still_building_map(buildings, backdrop, credit), "building_map")
    page.live_map(
        *building_map(buildings, candidates, backdrop),
        f"Point at a building for its figures. {seen}predictions.gpkg has the map for QGIS.",
        name="building_map",
        credit=credit,
    )


def _add_kinds(page: Page, kinds: dict[str, Any]) -> None:
    rows = []
    for kind, scores in kinds.items():
        side = "test" if "test" in scores else "val"
        low, high = scores.get(f"{side}_intervals", {}).get("roc_auc", (None, None))
        rows.append(
            {
                "Kind": kind,
                "ROC AUC": scores[side].get("roc_auc"),
                "95% interval": "" if None in (low, high) else f"{low:.3f} to {high:.3f}",
                "Area alone": scores.get(f"{side}_rival", {}).get("roc_auc"),
                "Average precision": scores[side].get("average_precision"),
            }
        )
    page.heading("Each kind of venue")
    page.table(
        pd.DataFrame(rows),
        "Each has its own model, scored on the same buildings. The map shows each.",
        "kinds",
    )


def _add_likeliest(page: Page, likeliest: gpd.GeoDataFrame, share: float) -> None:
    if likeliest.empty:
        return
    page.heading("The likeliest buildings with no venue yet")
    part = f": here {share:.0%} of the buildings. split=kfold ranks the whole city" * (share <= _NEARLY_ALL)
    page.text(f"Only predictions that did not see the building's own label are ranked{part}.")
    places = likeliest.representative_point().to_crs("EPSG:4326")
    listed = {
        "Rank": range(1, len(likeliest) + 1),
        "Building": likeliest["id"],
        "Probability": likeliest["p_1"],
        "Area (m²)": likeliest.area.round().astype(int),
        "Latitude, longitude": [f"{place.y:.5f}, {place.x:.5f}" for place in places],
    }
    among = f" Only the {share:.0%} that the model did not learn from are ranked." * (share <= _NEARLY_ALL)
    page.findings(
        [
            f"The likeliest building with no venue yet is {likeliest['id'].iloc[0]}, at "
            f"{listed['Latitude, longitude'][0]}, with a probability of "
            f"{percent(likeliest['p_1'].iloc[0], 0)}.{among}"
        ]
    )
    page.table(
        pd.DataFrame(listed).set_axis(pd.Index(likeliest["id"])),
        "The map ranks the rest, in the part that is in view. A venue may also be missing from the data.",
        "likeliest",
    )


def _add_windows(page: Page, buildings: pd.DataFrame, shown: pd.DataFrame, side: str) -> None:
    examples = {
        "Venue, found": shown[shown["target"] == 1].nlargest(_EXAMPLES, "p_1").index,
        "Venue, missed": shown[shown["target"] == 1].nsmallest(_EXAMPLES, "p_1").index,
        "None, but likely": shown[shown["target"] == 0].nlargest(_EXAMPLES, "p_1").index,
    }
    page.heading("Some buildings and their surroundings")
    caption = f"The {side} with the highest and lowest probabilities, in windows of 128 m (above) and 512 m."
    page.figure(example_windows(buildings, examples), "windows", caption)
