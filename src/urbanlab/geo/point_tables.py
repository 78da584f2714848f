"""Points from a spreadsheet with columns of longitude and latitude."""

from pathlib import Path

import geopandas as gpd

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing
from urbanlab.tables.reading.table import read_table

TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
# Plain x and y could be in any coordinate system.
_AXES = {
    "longitude": ("longitude", "lon", "lng", "long", "stop_lon", "经度", "経度", "경도"),
    "latitude": ("latitude", "lat", "stop_lat", "纬度", "緯度", "위도"),
}


def read_points(path: Path) -> gpd.GeoDataFrame:
    """In WGS 84. A row that lacks either number has no geometry."""
    table, coordinates = read_table(path), []
    for axis, names in _AXES.items():
        if len(found := [column for name in names if (column := table.find(name))]) != 1:
            raise UserError(
                f"{path}: a table of points needs one column named {axis} or {names[1]}, in degrees of "
                f"WGS 84. Its columns are {listing(table.frame)}."
            )
        coordinates.append(table.numbers(found[0]))
    points = gpd.GeoSeries.from_xy(*coordinates, crs="EPSG:4326")
    return gpd.GeoDataFrame(geometry=points.where(coordinates[0].notna() & coordinates[1].notna()))
