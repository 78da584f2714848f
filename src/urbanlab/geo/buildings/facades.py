"""Points on each building's open walls, and how far one can see from them."""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

from urbanlab.geo.buildings.raster import BUILT, PIXEL, Raster, Shapes, by_square

PROBES = 24  # points tried around an outline
POINTS = 6  # points kept on its open walls
STANDOFF = 2.0  # metres from the wall: more than half a pixel's diagonal, so clear of the building
# Sight lines, as angles from the wall's normal, and the distances in pixels at which they are tested.
AROUND = np.radians([-120, -90, -75, -55, -30, 0, 30, 55, 75, 90, 120])
AROUND_STEPS = np.unique(np.round(np.geomspace(1, 150, 36)))
ALONG = np.radians([-100, -94, -90, -86, -80, 80, 86, 90, 94, 100])
ALONG_STEPS = np.unique(np.round(np.geomspace(2, 500, 48)))
SIGHT_LINES = len(AROUND) + len(ALONG)
_REGION, _MARGIN = 1024, 600  # pixels

Built = NDArray[np.bool_]
Coordinates = NDArray[np.float32]


@dataclass(frozen=True)
class Facades:
    points: NDArray[np.float64]  # (building, point, xy) in metres
    normals: NDArray[np.float32]  # (building, point): the angle that the wall faces
    sight: NDArray[np.uint8]  # (building, point, direction): steps before a building is met
    open_share: NDArray[np.float64]  # (building,) share of the outline that has no building against it

    def nearest(self, places: np.ndarray, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For places in those buildings: the buildings, and the nearest of their points."""
        return owners, np.linalg.norm(self.points[owners] - places[:, None], axis=-1).argmin(axis=1)


def find_facades(footprints: Shapes, raster: Raster) -> Facades:
    """Spread points evenly over the open part of each outline, and look outwards from them."""
    count = len(footprints)
    points, sight = np.empty((count, POINTS, 2)), np.empty((count, POINTS, SIGHT_LINES), np.uint8)
    facing, open_share = np.empty((count, POINTS), np.float32), np.empty(count)
    for column, row, members in by_square(shapely.bounds(footprints)[:, :2], _REGION * PIXEL):
        corner = np.array([column, row]) * _REGION - _MARGIN
        built = raster.crop(corner, _REGION + 2 * _MARGIN)[..., BUILT].astype(bool)
        probes, normals = _around(footprints[members])
        pixels = (probes / PIXEL - corner).astype(np.float32)
        is_open = ~_at(built, pixels[..., 0], pixels[..., 1])
        kept = np.arange(len(members))[:, None], _spread(is_open)
        points[members], facing[members] = probes[kept], normals[kept]
        open_share[members] = is_open.mean(axis=1)
        sight[members] = _views(built, pixels[kept], normals[kept])
    return Facades(points, facing, sight, open_share)


def _around(footprints: Shapes) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Evenly spaced points just outside each outline, and the angle that the wall faces there."""
    # Normalised rings run clockwise from a fixed vertex, whatever the file's format did to them.
    parts, owner = shapely.get_parts(shapely.normalize(footprints), return_index=True)
    xy, ring = shapely.get_coordinates(shapely.get_exterior_ring(parts), return_index=True)
    edges = np.diff(xy, axis=0)
    lengths = np.hypot(*edges.T) * (np.diff(ring) == 0)
    outlines = np.bincount(owner[ring[:-1]], lengths)
    along = outlines.cumsum()[:, None] - outlines[:, None] * (np.arange(PROBES, 0, -1) - 0.5) / PROBES
    ends = lengths.cumsum()
    edge = np.searchsorted(ends, along)
    direction = edges[edge] / lengths[edge, None]
    on_wall = xy[edge + 1] - direction * (ends[edge] - along)[..., None]
    normal = np.stack([-direction[..., 1], direction[..., 0]], axis=-1)
    return on_wall + STANDOFF * normal, np.arctan2(normal[..., 1], normal[..., 0])


def _spread(is_open: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Positions spread evenly over each row's open probes, or over all where none is open."""
    rank = (is_open | ~is_open.any(axis=1, keepdims=True)).cumsum(axis=1)
    wanted = rank[:, -1:] * (np.arange(POINTS) + 0.5) / POINTS
    return np.asarray((rank[:, None, :] <= wanted[..., None]).sum(axis=-1))


def _views(built: Built, pixels: Coordinates, normals: NDArray[np.float64]) -> NDArray[np.uint8]:
    """Around from the wall, and along the street from its middle. Reversed, they are the mirror image's."""
    around = _look(built, pixels, normals[..., None] + AROUND, AROUND_STEPS)
    across = np.append(1, AROUND_STEPS)[around[..., len(AROUND) // 2]]
    outwards = np.minimum((across - 1) / 2, 4)[..., None] * np.stack(
        [np.cos(normals), np.sin(normals)], axis=-1
    )
    along = _look(built, pixels + outwards.astype(np.float32), normals[..., None] + ALONG, ALONG_STEPS)
    right, left = np.split(along, 2, axis=-1)
    return np.concatenate([right, around, left], axis=-1)


def _look(built: Built, pixels: Coordinates, angles: np.ndarray, steps: np.ndarray) -> NDArray[np.uint8]:
    """March all sight lines at once, dropping each at the first built pixel."""
    angles = angles.astype(np.float32)
    x, y = (np.repeat(pixels[..., axis].ravel(), angles.shape[-1]) for axis in (0, 1))
    rays = np.stack([x, y, np.cos(angles).ravel(), np.sin(angles).ravel()])
    sight, alive = np.zeros(angles.size, np.uint8), np.arange(angles.size)
    for count, step in enumerate(steps.tolist(), start=1):
        clear = np.flatnonzero(~_at(built, rays[0] + step * rays[2], rays[1] + step * rays[3]))
        rays, alive = rays.take(clear, axis=1), alive[clear]
        sight[alive] = count
    return sight.reshape(angles.shape)


def _at(built: Built, x: Coordinates, y: Coordinates) -> NDArray[np.bool_]:
    column, row = (axis.astype(np.int32).clip(0, len(built) - 1) for axis in (x, y))
    return built.take(row * len(built) + column)
