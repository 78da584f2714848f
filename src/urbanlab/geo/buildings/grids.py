"""A raster file as a layer, read only where there are buildings."""

import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from pyproj import Transformer
from rasterio.windows import Window

from urbanlab.core.errors import UserError, absent
from urbanlab.geo.buildings.city import City
from urbanlab.geo.buildings.raster import by_square

RASTERS = (".tif", ".tiff", ".asc", ".img", ".jp2", ".vrt", ".nc", ".hgt", ".bil", ".png", ".jpg")
MOST_BANDS = 16
_WINDOW = 1024  # pixels


def is_raster(path: str | Path) -> bool:
    return Path(path).suffix.lower() in RASTERS


@dataclass(frozen=True, eq=False)
class Grid:
    name: str
    path: Path
    to_file: Transformer
    """From the city's metres."""
    ranges: list[list[float]]
    """For each band, the usual lowest and highest value under the training city's buildings."""
    form = "a raster"

    @classmethod
    def open(cls, name: str, path: Path, city: City, saved: dict[str, Any] | None) -> "Grid":
        with _opened(path) as file:
            if not file.crs or file.transform.is_identity:
                raise UserError(
                    f"{path.name}: the raster has no coordinate system, so its place is unknown. "
                    "Assign the right one in a GIS and save it again."
                )
            crs, bands = file.crs.to_wkt(), file.count
        if bands > MOST_BANDS or (saved and bands != len(saved["ranges"])):
            wanted = f"the model's had {len(saved['ranges'])}" if saved else f"a layer may have {MOST_BANDS}"
            raise UserError(f"{path.name} has {bands} bands, and {wanted}.")
        grid = cls(name, path, Transformer.from_crs(city.footprints.crs, crs, always_xy=True), [])
        values = grid.at(city.places)
        if np.isnan(values).all(axis=0).any():
            raise UserError(
                f"{path.name} and {city.name} do not overlap: the raster has no value under any building. "
                "Check that they are of one place, and their coordinate systems."
            )
        if blank := np.isnan(values[:, 0]).sum():
            city.notes.append(f"{path.name}: {blank:,} buildings have no value.")
        ranges = saved["ranges"] if saved else np.nanquantile(values, [0.001, 0.999], axis=0).T.tolist()
        return replace(grid, ranges=ranges)

    def saved(self) -> dict[str, Any]:
        return {"name": self.name, "form": self.form, "ranges": self.ranges}

    def at(self, places: np.ndarray) -> np.ndarray:
        """(place, band): the value of the pixel under each place, or NaN."""
        with _opened(self.path) as file, np.errstate(invalid="ignore"):
            pixels = np.floor(np.column_stack(~file.transform @ self.to_file.transform(*places.T)))
            inside = np.flatnonzero(((pixels >= 0) & (pixels < [file.width, file.height])).all(axis=1))
            values = np.full((len(places), file.count), np.nan)
            for _, _, members in by_square(pixels[inside], _WINDOW) if len(inside) else ():
                column, row = pixels[inside[members]].astype(int).T
                window = Window.from_slices((row.min(), row.max() + 1), (column.min(), column.max() + 1))
                found = file.read(window=window, masked=True)[:, row - row.min(), column - column.min()]
                values[inside[members]] = found.astype(float).filled(np.nan).T * file.scales + file.offsets
        return np.where(np.isfinite(values), values, np.nan)


def _opened(path: Path) -> Any:
    if not path.exists():
        raise absent(path)
    try:
        with warnings.catch_warnings(action="ignore"):
            return rasterio.open(path)
    except rasterio.errors.RasterioError as error:
        raise UserError(f"{path}: cannot be read as a raster ({error}).") from error
