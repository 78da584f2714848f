"""What a map of buildings shows around them: streets, venues, and whose data it is."""

import re
from pathlib import Path

import geopandas as gpd
import numpy as np
import shapely

from urbanlab.core.files import atomic
from urbanlab.geo.buildings.overlays import Overlay
from urbanlab.geo.buildings.study_area import StudyArea
from urbanlab.tables.dataset import SIMULATED

BACKDROP = "backdrop.parquet"
CREDIT = "© OpenStreetMap contributors, ODbL 1.0 (openstreetmap.org/copyright)"
_MARGIN = 500  # metres
_EXTRACT = re.compile(r"\.(osm|pbf)\b", re.IGNORECASE)
# The columns, ids and kinds by which osmnx, Overpass, Geofabrik and vector tiles betray their source.
_COLUMNS = re.compile(r"osm_?(way_)?id|@id|fclass|building[:_]levels", re.IGNORECASE)
_IDS = re.compile(r"(way|relation)/\d+")
_KINDS = {"fast_food", "food_court", "tertiary", "trunk", "living_street"}


def write_backdrop(area: StudyArea, folder: Path) -> None:
    """The layers of lines and the venues, near the buildings, each under its name in `layer`."""
    city = area.survey.city
    layers = {layer.name: layer.shapes for layer in _overlays(area) if layer.form == "lines"}
    layers["venues"] = shapely.points(area.labels.venues if area.labels else np.empty((0, 2)))
    box = city.footprints.total_bounds + _MARGIN * np.array([-1, -1, 1, 1])
    shapes = shapely.clip_by_rect(np.concatenate(list(layers.values())), *box)
    names = np.repeat(list(layers), [len(own) for own in layers.values()])
    frame = gpd.GeoDataFrame({"layer": names}, geometry=shapes, crs=city.footprints.crs)
    with atomic(folder / BACKDROP) as partial:
        frame[~frame.is_empty].to_parquet(partial, index=False)


def credit(area: StudyArea) -> str | None:
    """OpenStreetMap's, for an extract or for files that show its marks."""
    city, dataset = area.survey.city, area.dataset
    if (
        any(map(_EXTRACT.search, [city.name, *city.sources]))
        or any(_COLUMNS.fullmatch(str(name)) for name in city.table.frame)
        or _IDS.fullmatch(str(dataset.ids[0]))
    ):
        return f"Map data {CREDIT}."
    kinds = [area.labels.kinds if area.labels else (), *(layer.features["kind"] for layer in _overlays(area))]
    if dataset.source != SIMULATED and not all(map(_KINDS.isdisjoint, kinds)):
        return f"These layers carry the tags of OpenStreetMap, whose data is {CREDIT}."
    return None


def _overlays(area: StudyArea) -> list[Overlay]:
    return [layer for layer in area.survey.overlays if isinstance(layer, Overlay)]
