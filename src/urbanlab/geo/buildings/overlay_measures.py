"""What a layer says of each building, of each facade point, and of each cell of the map."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from urbanlab.core.errors import UserError
from urbanlab.geo.buildings.city import City
from urbanlab.geo.buildings.grids import Grid
from urbanlab.geo.buildings.measures import smallest_around, totals_near
from urbanlab.geo.buildings.overlays import Overlay
from urbanlab.geo.buildings.raster import CELL, PIXEL, TILE
from urbanlab.geo.buildings.venues import match_venues

RADII = (20, 50, 100, 200, 400)
FRONT = 25.0  # metres within which a wall faces a line
HORIZON = 200.0  # metres that a facade point looks for features
SIDE, METRES = TILE // CELL, CELL * PIXEL
_NEAREST = [1, 2, 4]
_RING = np.array([[x, y] for x in (-1, 0, 1) for y in (-1, 0, 1)]) * 2 / 3


def widths(layer: Overlay | Grid) -> tuple[int, int]:
    """The number of its channels on the map, and of its readings at a facade point."""
    if isinstance(layer, Grid):
        return len(layer.ranges), 0
    readings = {"points": len(_NEAREST), "lines": 2 + len(layer.kinds), "polygons": 1}
    return 1 + len(layer.kinds), readings[layer.form]


@dataclass(eq=False)
class Measured:
    """A layer over a city, whose facade points are `walls`: (building, point, xy)."""

    layer: Overlay | Grid
    city: City
    walls: np.ndarray

    def attributes(self) -> pd.DataFrame:
        layer = self.layer
        columns = self._of_raster(layer) if isinstance(layer, Grid) else self._of_features(layer)
        return pd.DataFrame({f"{layer.name}_{name}": column for name, column in columns.items()})

    @cached_property
    def readings(self) -> np.ndarray:
        """(building, point, reading): how near the features are, from 0 beyond the horizon to 30."""
        layer, walls = self.layer, self.walls.reshape(-1, 2)
        if isinstance(layer, Grid):
            return np.zeros((*self.walls.shape[:2], 0), np.uint8)
        places, _, owner = layer.marks
        gaps, nearest = _near(places, walls, _NEAREST if layer.form == "points" else [1])
        columns = [_nearness(gaps)]
        if layer.form == "lines":
            faced = np.where(gaps < FRONT, np.append(layer.codes[owner], -1)[nearest], -1)
            columns += [_nearness(_near(layer.junctions, walls, [1])[0])]
            columns += [(faced == np.arange(len(layer.kinds))) * np.uint8(16)]
        return np.concatenate(columns, axis=1).reshape(*self.walls.shape[:2], -1)

    def planes(self, tiles: np.ndarray) -> np.ndarray:
        """(tile, row, column, channel) at cells of 8 m: every feature and then each kind, or each band."""
        layer, steps = self.layer, (np.arange(SIDE) + 0.5) * METRES
        planes = np.zeros((len(tiles), SIDE * SIDE, widths(layer)[0]), np.uint8)
        if isinstance(layer, Overlay) and layer.form != "polygons":
            return _counted(layer, tiles, planes).reshape(len(tiles), SIDE, SIDE, -1)
        cells = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
        for part in np.array_split(np.arange(len(tiles)), len(tiles) // 64 + 1):
            centres = (tiles[part, None] * TILE * PIXEL + cells).reshape(-1, 2)
            if isinstance(layer, Grid):
                low, high = np.array(layer.ranges).T
                shades = np.nan_to_num(20 + 160 * (layer.at(centres) - low) / np.maximum(high - low, 1e-12))
            else:
                around = smallest_around(centres, layer.shapes)[:, None]
                kinds = np.append(layer.codes, -1)[around] == np.arange(len(layer.kinds))
                shades = 64 * np.hstack([around >= 0, kinds])
            planes[part] = shades.clip(0, 255).reshape(len(part), SIDE * SIDE, -1)
        return planes.reshape(len(tiles), SIDE, SIDE, -1)

    def _of_raster(self, grid: Grid) -> dict[str, np.ndarray]:
        places, columns = self.city.places, {}
        found = {"value": grid.at(places)}
        for radius in (50, 200):
            ring = np.ma.masked_invalid([grid.at(places + radius * step) for step in _RING])
            found[f"mean_{radius}m"] = ring.mean(axis=0).filled(np.nan)
        for name, values in found.items():
            for band, column in enumerate(values.T, start=1):
                columns[name if values.shape[1] == 1 else f"band_{band}_{name}"] = column
        return columns

    def _of_features(self, layer: Overlay) -> dict[str, np.ndarray]:
        centres, (places, weights, owner) = self.city.places, layer.marks
        if not len(places):
            raise UserError(f"{layer.name}: the layer holds nothing but the target under another name.")
        distance, nearest = _tree(places).query(centres)
        columns, source = {"distance": distance}, owner[nearest]
        columns["nearness_to_wall"] = self.readings[..., 0].max(axis=1).astype(float)
        for code, kind in enumerate(layer.kinds):
            own = places[layer.codes[owner] == code]
            # A kind that another city lacks is more likely named otherwise there than far away.
            columns[f"{kind}_distance"] = _tree(own).query(centres)[0] if len(own) else distance * np.nan
        if layer.form == "polygons":
            source = smallest_around(centres, layer.shapes)
            columns["distance"] = distance * (source < 0)
            for code, kind in enumerate(layer.kinds):
                columns[f"{kind}_distance"] *= np.append(layer.codes, -1)[source] != code
            if layer.kinds:
                columns["kind"] = layer.features["kind"].reindex(source).array
        else:
            columns |= {f"{radius}m": totals_near(centres, places, weights, radius) for radius in RADII}
        if layer.form == "points":
            holder = match_venues(self.city.shapes, places, 3.0)[0]
            columns["inside"] = np.bincount(holder[holder >= 0], minlength=len(centres)).astype(float)
        if layer.form == "lines" and len(layer.junctions):
            columns["junction_distance"] = _tree(layer.junctions).query(centres)[0]
        elif layer.form == "lines":
            columns["junction_distance"] = distance * np.nan
        for code, kind in enumerate(layer.kinds if layer.form == "lines" else ()):
            columns[f"{kind}_frontage"] = (self.readings[..., 2 + code] > 0).mean(axis=1)
        return columns | {
            f"{name}_value": layer.features[name].reindex(source).to_numpy() for name in layer.values
        }


def _tree(places: np.ndarray) -> KDTree:
    return KDTree(places, balanced_tree=False)


def _near(places: np.ndarray, walls: np.ndarray, ranks: list[int]) -> tuple[np.ndarray, np.ndarray]:
    return _tree(places).query(walls, ranks, distance_upper_bound=HORIZON)


def _nearness(gaps: np.ndarray) -> np.ndarray:
    return np.rint(7 * np.log((HORIZON + 3) / (gaps.clip(0, HORIZON) + 3))).astype(np.uint8)


def _counted(layer: Overlay, tiles: np.ndarray, planes: np.ndarray) -> np.ndarray:
    """The features' count or length in each cell, on a scale of logarithms."""
    places, weights, owner = layer.marks
    tile, cell = np.divmod(np.floor(places / METRES).astype(np.int64), SIDE)
    position = pd.Index(tiles @ [1 << 32, 1]).get_indexer(tile @ [1 << 32, 1])
    spots = position * SIDE * SIDE + cell @ [1, SIDE]
    amounts = weights / (METRES if layer.form == "lines" else 1)
    for channel in range(planes.shape[-1]):
        chosen = (position >= 0) & ((layer.codes[owner] == channel - 1) | (channel == 0))
        filled, which = np.unique(spots[chosen], return_inverse=True)
        sums = np.bincount(which, amounts[chosen], len(filled))
        planes.reshape(-1, planes.shape[-1])[filled, channel] = (92 * np.log1p(sums)).clip(0, 255)
    return planes
