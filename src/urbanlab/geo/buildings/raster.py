"""A city drawn once, in square tiles that exist only where there are buildings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise, product

import numpy as np
import shapely
from affine import Affine
from numpy.typing import NDArray
from rasterio.features import rasterize

from urbanlab.core.errors import UserError

PIXEL = 2.0  # metres
TILE = 256  # pixels
CELL = 4  # pixels on the side of a cell of the further layers
MAX_AREA_KM2 = 10_000  # the tiles take 1 MB for each square kilometre
WINDOW = 64  # pixels on the side of a window; the wide one takes every fourth pixel
BUILT, WALL, HEIGHT, LAND_USE = range(4)
LAND_USES = 32  # codes on that plane, with 0 for none

Shapes = NDArray[np.object_]
Pixels = NDArray[np.uint8]
_NO_LAND, _NO_USES = np.empty(0, object), np.empty(0, np.uint8)


@dataclass(frozen=True)
class Raster:
    """Square tiles of shape (row, column, plane), by column and row. Rows run from south to north."""

    tiles: dict[tuple[int, int], Pixels]

    def crop(self, corner: Iterable[int], size: int) -> Pixels:
        """The square with this corner, in pixels from the origin. Empty land is zero."""
        _, side, planes = next(iter(self.tiles.values())).shape
        out, (left, bottom) = np.zeros((size, size, planes), np.uint8), map(int, corner)
        for (column, x_from, x_to), (row, y_from, y_to) in product(
            _overlaps(left, size, side), _overlaps(bottom, size, side)
        ):
            if (tile := self.tiles.get((column, row))) is not None:
                out[y_to, x_to] = tile[y_from, x_from]
        return out

    def windows(self, places: NDArray[np.float64]) -> Pixels:
        """For each place, the footprints within squares of 128 m and 512 m, north up."""
        out = np.empty((len(places), 2, WINDOW, WINDOW), np.uint8)
        near = slice(3 * WINDOW // 2, 5 * WINDOW // 2)
        for window, (x, y) in zip(out, np.rint(places / PIXEL).astype(int).tolist(), strict=True):
            built = self.crop((x - 2 * WINDOW, y - 2 * WINDOW), 4 * WINDOW)[..., BUILT]
            window[0, ::-1], window[1, ::-1] = built[near, near], built[2::4, 2::4]
        return out


def draw(footprints: Shapes, heights: Pixels, land: Shapes = _NO_LAND, uses: Pixels = _NO_USES) -> Raster:
    """Draw footprints with their walls and heights, and land with its uses, at pixel centres."""
    keys = covered_tiles(footprints)
    side = TILE * PIXEL
    boxes = shapely.box(*(keys * side - PIXEL).T, *((keys + 1) * side).T)
    buildings, parcels = _Painter(footprints), _Painter(land)
    heights, uses = np.append(heights, np.uint8(0)), np.append(uses, np.uint8(0))
    tiles = {}
    for (column, row), box in zip(keys.tolist(), boxes, strict=True):
        wide = buildings.paint(box)
        owner = wide[1:, 1:]
        wall = (owner != wide[:-1, 1:]) | (owner != wide[1:, :-1])
        planes = [owner >= 0, wall, heights[owner], uses[parcels.paint(box)[1:, 1:]]]
        tiles[column, row] = np.stack(planes, axis=-1, dtype=np.uint8)
    return Raster(tiles)


def covered_tiles(footprints: Shapes) -> NDArray[np.int64]:
    """Column and row of each tile that a footprint's bounds reach."""
    spans = np.unique(np.floor(shapely.bounds(footprints) / (TILE * PIXEL)).astype(int), axis=0)
    most = int(MAX_AREA_KM2 / (TILE * PIXEL / 1000) ** 2)
    keys: set[tuple[int, int]] = set()
    for left, bottom, right, top in spans.tolist():
        keys.update(islice(product(range(left, right + 1), range(bottom, top + 1)), most + 1))
        if len(keys) > most:
            raise UserError(
                f"The footprints are spread over more than {MAX_AREA_KM2:,} km² of built land, "
                "which is the most that one map holds. Cut the file into regions."
            )
    return np.array(sorted(keys))


def by_square(places: NDArray[np.float64], side: float) -> Iterator[tuple[int, int, NDArray[np.intp]]]:
    """Column, row and the positions of its places, for each square of a grid that holds any."""
    squares = np.floor(places / side).astype(int)
    order = np.lexsort(squares.T)
    for members in np.split(order, np.flatnonzero(np.diff(squares[order], axis=0).any(axis=1)) + 1):
        column, row = squares[members[0]].tolist()
        yield column, row, members


def _overlaps(start: int, size: int, side: int) -> list[tuple[int, slice, slice]]:
    """Along one axis: each tile that a span crosses, the part of it and the part of the span."""
    parts = []
    for tile in range(start // side, (start + size - 1) // side + 1):
        low, high = max(start, tile * side), min(start + size, (tile + 1) * side)
        parts.append((tile, slice(low - tile * side, high - tile * side), slice(low - start, high - start)))
    return parts


class _Painter:
    """Marks each pixel of a box with the position of the smallest shape on it, or -1."""

    def __init__(self, shapes: Shapes) -> None:
        self.tree = shapely.STRtree(shapes)
        self.areas = shapely.area(shapes)

    def paint(self, box: shapely.Polygon) -> NDArray[np.int32]:
        owner = np.full((TILE + 1, TILE + 1), -1, np.int32)
        found = self.tree.query(box)
        if len(found):
            found = found[np.argsort(-self.areas[found], kind="stable")]
            left, bottom = box.bounds[:2]
            shapes = zip(_as_geojson(self.tree.geometries[found]), found.tolist(), strict=True)
            rasterize(shapes, out=owner, transform=Affine(PIXEL, 0, left, 0, PIXEL, bottom))
        return owner


def _as_geojson(shapes: Shapes) -> list[dict[str, object]]:
    """What `__geo_interface__` gives, several times faster."""
    kind, points, offsets = shapely.to_ragged_array(shapes, include_z=False)
    nested = points.tolist()
    for ends in offsets:
        nested = [nested[start:end] for start, end in pairwise(ends.tolist())]
    name = "Polygon" if kind == shapely.GeometryType.POLYGON else "MultiPolygon"
    return [{"type": name, "coordinates": coordinates} for coordinates in nested]
