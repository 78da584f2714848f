"""What a layer says of each building, of each facade point, and of each cell of the map."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from urbanlab.core.errors import UserError
from urbanlab.geo.buildings.city import City
from urbanlab.geo.buildings.facades import Facades
from urbanlab.geo.buildings.frontage import ALONG_THE_STREET, along_the_street, as_reading, facing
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
    readings = {"points": len(_NEAREST) + ALONG_THE_STREET + 1, "lines": 4 + len(layer.kinds), "polygons": 1}
    return 1 + len(layer.kinds), readings[layer.form]


@dataclass(eq=False)
class Measured:
    """A layer over a city and its facades."""

    layer: Overlay | Grid
    city: City
    facades: Facades

    def attributes(self) -> pd.DataFrame:
        layer = self.layer
        columns = self._of_raster(layer) if isinstance(layer, Grid) else self._of_features(layer)
        return pd.DataFrame({f"{layer.name}_{name}": column for name, column in columns.items()})

    def readings(self) -> np.ndarray:
        """(building, point, reading): how near the features are, and how they lie along the street."""
        layer, (walls, normals), shape = self.layer, self._walls, self.facades.normals.shape
        if isinstance(layer, Grid):
            return np.zeros((*shape, 0), np.uint8)
        places, (gaps, nearest) = layer.marks[0], self._nearest
        columns = [_nearness(gaps)]
        if layer.form == "points":
            held, doors = self._holders >= 0, np.zeros(shape)
            np.add.at(doors, self.facades.nearest(places[held], self._holders[held]), 1)
            columns += [along_the_street(places, walls, normals), as_reading(doors.reshape(-1, 1))]
        elif layer.form == "lines":
            to_junction, junction = _near(layer.junctions, walls, [1])
            columns += [_nearness(to_junction), self._faced(layer) * np.uint8(16)]
            for points, chosen in ((places, nearest[:, 0]), (layer.junctions, junction[:, 0])):
                found = np.where(chosen[:, None] < len(points), np.vstack([points, [0, 0]])[chosen], walls)
                columns += [facing(found, walls, normals)]
        return np.concatenate(columns, axis=1).reshape(*shape, -1)

    @property
    def _walls(self) -> tuple[np.ndarray, np.ndarray]:
        return self.facades.points.reshape(-1, 2), self.facades.normals.ravel()

    @cached_property
    def _nearest(self) -> tuple[np.ndarray, np.ndarray]:
        assert isinstance(self.layer, Overlay)
        gaps, marks = _near(
            self.layer.marks[0], self._walls[0], _NEAREST if self.layer.form == "points" else [1]
        )
        return gaps.astype(np.float32), marks[:, :1].astype(np.int32)

    @cached_property
    def _holders(self) -> np.ndarray:
        assert isinstance(self.layer, Overlay)
        return match_venues(self.city.shapes, self.layer.marks[0], 3.0)[0]

    def _faced(self, layer: Overlay) -> np.ndarray:
        """(facade point, kind): whether it stands on a line of that kind."""
        gaps, nearest = self._nearest
        faced = np.where(gaps < FRONT, np.append(layer.codes[layer.marks[2]], -1)[nearest], -1)
        return faced == np.arange(len(layer.kinds))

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
        columns["nearness_to_wall"] = _nearness(self._nearest[0][:, 0].reshape(len(centres), -1).min(1)) * 1.0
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
            holder = self._holders
            columns["inside"] = np.bincount(holder[holder >= 0], minlength=len(centres)).astype(float)
        if layer.form == "lines" and len(layer.junctions):
            columns["junction_distance"] = _tree(layer.junctions).query(centres)[0]
        elif layer.form == "lines":
            columns["junction_distance"] = distance * np.nan
        if layer.form == "lines":
            shares = self._faced(layer).reshape(*self.facades.normals.shape, len(layer.kinds)).mean(axis=1)
            columns |= {f"{kind}_frontage": share for kind, share in zip(layer.kinds, shares.T, strict=True)}
        return columns | {
            f"{name}_value": layer.features[name].reindex(source).to_numpy() for name in layer.values
        }


def _tree(places: np.ndarray) -> KDTree:
    return KDTree(places, balanced_tree=False)


def _near(places: np.ndarray, walls: np.ndarray, ranks: list[int]) -> tuple[np.ndarray, np.ndarray]:
    return _tree(places).query(walls, ranks, distance_upper_bound=HORIZON)


def _nearness(gaps: np.ndarray) -> np.ndarray:
    """From 0 beyond the horizon to 30."""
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
