"""Shape, neighbourhood and distance measures of each footprint, in metres."""

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray
from scipy.spatial import KDTree

from urbanlab.geo.buildings.raster import Shapes

Floats = NDArray[np.float64]
RADII = (25, 50, 100, 250, 500, 1000)
STATION_RADII = (250, 500, 1000, 2000)
MOST_CENTRES = 10
_AT_ONCE = 20_000


def shape_measures(footprints: Shapes, open_share: Floats) -> pd.DataFrame:
    """Size and form. With area A and perimeter P, compactness is 4 pi A / P^2."""
    if len(footprints) > _AT_ONCE:  # hulls, boxes and shells take several times the footprints' memory
        halves = zip(np.array_split(footprints, 2), np.array_split(open_share, 2), strict=True)
        return pd.concat([shape_measures(*half) for half in halves], ignore_index=True)
    area, perimeter = shapely.area(footprints), shapely.length(footprints)
    hull = shapely.convex_hull(footprints)
    box = shapely.get_coordinates(shapely.oriented_envelope(hull)).reshape(-1, 5, 2)
    width, length = np.sort(np.linalg.norm(np.diff(box[:, :3], axis=1), axis=-1), axis=1).T
    parts, owner = shapely.get_parts(footprints, return_index=True)
    shells = shapely.polygons(shapely.get_exterior_ring(parts))
    return pd.DataFrame(
        {
            "perimeter": perimeter,
            "width": width,
            "length": length,
            "elongation": width / length,
            "compactness": 4 * np.pi * area / perimeter**2,
            "convexity": area / shapely.area(hull),
            "rectangularity": area / (width * length),
            "vertices": shapely.get_num_coordinates(footprints),
            "courtyard_area": (np.bincount(owner, shapely.area(shells)) - area).round(2),
            "shared_wall_share": 1 - open_share,
            "open_wall_length": open_share * np.bincount(owner, shapely.length(shells)),
        }
    )


def neighbourhood_measures(places: Floats, area: Floats) -> pd.DataFrame:
    """Spacing and size of the nearest buildings, and the count and cover within each radius."""
    distances, nearest = KDTree(places).query(places, k=list(range(1, min(len(places), 9) + 1)))
    measures = {
        "nearest_building": distances[:, :2].max(axis=1),
        "building_spacing": distances.mean(axis=1),
        "relative_area": area / area[nearest].mean(axis=1),
    }
    for radius in RADII:
        count, built = sums_within(places, np.column_stack([np.ones_like(area), area]), radius).T
        measures[f"buildings_{radius}m"] = count
        measures[f"cover_{radius}m"] = built / (np.pi * radius**2)
    return pd.DataFrame(measures)


def station_measures(places: Floats, stations: Floats, counts: bool) -> pd.DataFrame:
    """Distance to the nearest station, and the number of stations within walking distances."""
    tree = KDTree(stations)
    within = {
        f"stations_{radius}m": tree.query_ball_point(places, radius, return_length=True)
        for radius in (STATION_RADII if counts else ())
    }
    return pd.DataFrame({"station_distance": tree.query(places)[0], **within})


def centre_distances(places: Floats, centres: Floats) -> pd.DataFrame:
    """Distance to each centre, in their order. Of many centres, only the nearest counts."""
    if len(centres) > MOST_CENTRES:
        return pd.DataFrame({"centre_distance": KDTree(centres).query(places)[0]})
    distances = (np.linalg.norm(places - centre, axis=1) for centre in centres)
    return pd.DataFrame({f"centre_{n}_distance": column for n, column in enumerate(distances, start=1)})


def smallest_around(places: Floats, polygons: Shapes) -> NDArray[np.int64]:
    """The position of the smallest polygon that holds each place, or -1."""
    polygon, place = shapely.STRtree(shapely.points(places)).query(polygons, "contains")
    largest_first = np.argsort(-shapely.area(polygons)[polygon], kind="stable")
    found = np.full(len(places), -1)
    found[place[largest_first]] = polygon[largest_first]
    return found


def sums_within(places: Floats, values: Floats, radius: float) -> Floats:
    """Sums of the values around each place.

    Places are gathered in cells a fifth of the radius wide, so the cost does not grow with the radius.
    """
    squares = np.floor(places / (radius / 5)).astype(np.int64)
    _, first, cell = np.unique((squares[:, 0] << 32) + squares[:, 1], return_index=True, return_inverse=True)
    one, other = KDTree(squares[first]).query_pairs(5.01, output_type="ndarray").T
    sums = []
    for column in values.T:
        own = np.bincount(cell, column)
        sums.append(own + np.bincount(one, own[other], len(own)) + np.bincount(other, own[one], len(own)))
    return np.column_stack(sums)[cell]


def totals_near(places: Floats, others: Floats, weights: Floats, radius: float) -> Floats:
    """The sum of the others' weights around each place, on the cells of `sums_within`."""
    keys, own = (
        np.floor(points / (radius / 5)).astype(np.int64) @ [1 << 32, 1] for points in (others, places)
    )
    order, (cells, cell) = np.argsort(keys), np.unique(own, return_inverse=True)
    keys, running = keys[order], np.append(0, weights[order].cumsum())
    totals = np.zeros(len(cells))
    for column in range(-5, 6):
        middle, reach = cells + (column << 32), int((25 - column**2) ** 0.5)
        totals += (
            running[keys.searchsorted(middle + reach, "right")] - running[keys.searchsorted(middle - reach)]
        )
    return totals.round(3)[cell]
