"""Features as they lie from a facade point: along its street, on its side or across, before it or behind."""

import numpy as np
from scipy.spatial import KDTree

_NEAREST, _REACH = 16, 120.0
# Metres outwards from the point. A shop is mapped a few metres behind its wall.
_SIDES = ((-14, 1), (1, 40))
_FADES = (5, 15, 50)  # metres along the street
ALONG_THE_STREET = 2 * len(_SIDES) * len(_FADES)
_AT_ONCE = 50_000


def along_the_street(features: np.ndarray, walls: np.ndarray, normals: np.ndarray) -> np.ndarray:
    """(wall, reading): how many features line each side of its street, in the busier direction and the other.

    Left and right are not told apart, so a mirrored map has the same readings.
    """
    tree, padded = KDTree(features, balanced_tree=False), np.vstack([features, [0, 0]])
    readings = np.empty((len(walls), ALONG_THE_STREET), np.uint8)
    for start in range(0, len(walls), _AT_ONCE):
        part, sums = slice(start, start + _AT_ONCE), []
        nearest = tree.query(walls[part], _NEAREST, distance_upper_bound=_REACH)[1]
        along, outwards = _seen_from(padded[nearest], walls[part], normals[part])
        weights = [np.exp(-np.abs(along) / fade) for fade in _FADES]
        for low, high in _SIDES:
            side = (nearest < len(features)) & (outwards >= low) & (outwards < high)
            ways = [(side & way).astype(np.float32) for way in (along < 0, along >= 0)]
            for weight in weights:
                left, right = (np.einsum("ij,ij->i", weight, way) for way in ways)
                sums += [np.maximum(left, right), np.minimum(left, right)]
        readings[part] = as_reading(np.column_stack(sums))
    return readings


def facing(features: np.ndarray, walls: np.ndarray, normals: np.ndarray) -> np.ndarray:
    """(wall, 1): from 0 for a feature behind the wall to 24 for one straight before it."""
    along, outwards = _seen_from(features[:, None], walls, normals)
    return np.rint(12 + 12 * outwards / (np.hypot(along, outwards) + 1)).astype(np.uint8)


def as_reading(counts: np.ndarray) -> np.ndarray:
    return np.rint(16 * np.sqrt(counts.clip(0, 16))).astype(np.uint8)


def _seen_from(features: np.ndarray, walls: np.ndarray, normals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Metres along each wall and outwards from it, of its (wall, feature, xy)."""
    x, y = ((features[..., axis] - walls[:, axis, None]).astype(np.float32) for axis in (0, 1))
    cos, sin = np.cos(normals)[:, None], np.sin(normals)[:, None]
    return y * cos - x * sin, x * cos + y * sin
