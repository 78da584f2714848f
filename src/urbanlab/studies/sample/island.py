"""The map of a simulated island, in open sea so that no one takes it for a real place."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from scipy.spatial import Voronoi

_MIDDLE, _DEGREES = np.array([-38.0, 32.0]), np.array([2.4, 1.6])
_STARTS = "Ash Birch Clay Elm Fern Hazel Iron King Lark Mill Oak Reed Salt Stone Thorn Wolf".split()  # noqa: SIM905
_ENDS = "brook bury dale field ford gate haven mere moor wick".split()  # noqa: SIM905
_PROVINCES = np.array(["Eastmark", "Highland", "Norvale", "Westmark", "Lakeland", "Southvale"])


def on_land(points: np.ndarray) -> np.ndarray:
    """Points are in a square from -1 to 1."""
    angle = np.arctan2(points[:, 1], points[:, 0])
    return np.hypot(*points.T) < 0.74 + 0.12 * np.sin(3 * angle + 1) + 0.07 * np.cos(5 * angle)


def in_degrees(points: np.ndarray) -> np.ndarray:
    return (_MIDDLE + _DEGREES * points).round(4)


def province_of(points: np.ndarray) -> np.ndarray:
    turn = np.arctan2(points[:, 1], points[:, 0]) % (2 * np.pi) / (2 * np.pi)
    return _PROVINCES[(turn * len(_PROVINCES)).astype(int)]


def smooth_field(random: np.random.Generator, waves: float) -> Callable[[np.ndarray], np.ndarray]:
    """A random surface with a variance of about 1, which is rougher with more `waves`."""
    directions, phases = random.normal(0, waves, (2, 40)), random.uniform(0, 2 * np.pi, 40)
    return lambda points: np.cos(points @ directions + phases).sum(axis=1) / np.sqrt(20)


def city_map(random: np.random.Generator) -> tuple[list[str], np.ndarray, dict[str, Any]]:
    """The cities' names, their points, and their boundaries as GeoJSON."""
    steps = np.linspace(-1.2, 1.2, 22)
    points = np.array(list(product(steps, steps))) + random.uniform(-0.05, 0.05, (len(steps) ** 2, 2))
    cells, land = Voronoi(points), np.flatnonzero(on_land(points))
    names = random.permutation(["".join(parts) for parts in product(_STARTS, _ENDS)])[: len(land)].tolist()
    features = []
    for name, cell in zip(names, cells.point_region[land], strict=True):
        corners = in_degrees(cells.vertices[cells.regions[cell]]).tolist()
        shape = {"type": "Polygon", "coordinates": [[*corners, corners[0]]]}
        features.append({"type": "Feature", "properties": {"city": name}, "geometry": shape})
    return names, points[land], {"type": "FeatureCollection", "features": features}
