"""Points from a spreadsheet with columns of longitude and latitude."""

from itertools import chain
from pathlib import Path

import geopandas as gpd

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing
from urbanlab.tables.reading.table import ReadOptions, Table, read_table

TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
# Plain x and y could be in any coordinate system.
_AXES = {
    "longitude": ("longitude", "lon", "lng", "long", "stop_lon", "经度", "経度", "경도"),
    "latitude": ("latitude", "lat", "stop_lat", "纬度", "緯度", "위도"),
}


def read_points(path: Path, sheet: str | None) -> gpd.GeoDataFrame:
    """In WGS 84, with the table's other columns. A row that lacks either number has no geometry."""
    typed = read_table(path, ReadOptions(sheet), text=chain(*_AXES.values()))
    columns = [_column(typed, axis) for axis in _AXES]
    # Degrees have no thousands, so whichever mark they hold is the decimal mark.
    comma = any(typed.labels(name).str.contains(",").any() for name in columns)
    table = read_table(path, ReadOptions(sheet, decimal="comma" if comma else "point"))
    longitude, latitude = map(table.numbers, columns)
    points = gpd.GeoSeries.from_xy(longitude, latitude, crs="EPSG:4326")
    others = table.frame.drop(columns=[*columns, "geometry"], errors="ignore")
    return gpd.GeoDataFrame(others, geometry=points.where(longitude.notna() & latitude.notna()))


def _column(table: Table, axis: str) -> str:
    if len(found := [column for name in _AXES[axis] if (column := table.find(name))]) != 1:
        raise UserError(
            f"{table.name}: a table of points needs one column named {axis} or {_AXES[axis][1]}, in degrees "
            f"of WGS 84. Its columns are {listing(table.frame)}."
        )
    return found[0]
