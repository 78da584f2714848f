"""Features of a layer that are the target under another name."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import shapely
from scipy.spatial import KDTree
from scipy.stats import binom, poisson

from urbanlab.core.wording import listing
from urbanlab.geo.buildings.city import City
from urbanlab.geo.buildings.overlays import Overlay
from urbanlab.geo.buildings.venues import match_venues

# Metres that two records of one venue may lie apart. The first is the same spot.
_RINGS = np.array([0.025, 0.25, 0.5, 1, 2, 3, 4, 6, 8, 12, 16, 24])
_DOOR_TO_DOOR = 4  # metres
_CLEARLY = 1.5
_PREMISES = 5000  # m²: a larger polygon is a district, not a venue
_CHANCE = 1e-4


def without_target(
    layer: Overlay, city: City, positive: np.ndarray, venues: np.ndarray, kinds: Sequence[str]
) -> Overlay:
    """The layer less the target's own kinds, the kinds that mostly coincide with it, and single copies.

    `positive` marks the buildings with the target, `venues` are its points if it has any.
    """
    if layer.form == "lines":
        return layer
    places = shapely.get_coordinates(shapely.point_on_surface(layer.shapes))
    small, kind = shapely.area(layer.shapes) < _PREMISES, layer.features["kind"].fillna("")
    copies = np.zeros(len(places), bool)
    copies[small] = _copies(places[small], venues)
    holder = match_venues(city.shapes, places, 5.0)[0]
    held = small & (holder >= 0) & ~copies
    # Left out whole, or the few that stayed would mark buildings with no venue.
    alike = pd.Series(copies).groupby(kind).agg(["mean", "sum"]).query("mean > 0.5 and sum > 2").index
    whole = {*kinds, *alike.drop("", errors="ignore"), *_sure_kinds(kind[held], holder[held], positive, city)}
    gone = kind.isin(whole).to_numpy(copy=True)
    # Again without those kinds, whose radius may have taken true neighbours.
    gone[small & ~gone] = _copies(places[small & ~gone], venues)
    if not gone.any():
        return replace(layer, left_out=sorted({*layer.left_out, *kinds}))
    named = sorted(whole & set(kind) - {""})
    city.notes.append(
        f"{layer.name}: {gone.sum():,} of {len(gone):,} features are the target under another name, and are "
        + (f"left out, with all of the kinds {listing(named)}." if named else "left out.")
    )
    left_out = sorted({*layer.left_out, *whole} - {""})
    return replace(layer, features=layer.features[~gone].reset_index(drop=True), left_out=left_out)


def _copies(places: np.ndarray, venues: np.ndarray) -> np.ndarray:
    """The features at a venue's spot, and as many of those around one as are too many to be neighbours.

    A copy that is metres off cannot be told from a neighbour. Taking both would leave a gap around each
    venue, which gives it away as a copy does. So each ring keeps as many as neighbours would have put there.
    """
    found, copied = np.zeros(len(places), bool), np.zeros(len(venues), bool)
    if not (len(places) and len(venues)):
        return found
    pairs = KDTree(venues).sparse_distance_matrix(KDTree(places), _RINGS[-1], output_type="ndarray")
    pairs = np.random.default_rng(0).permutation(np.sort(pairs, order=["i", "j"]))

    def take(ring: np.ndarray, count: float) -> None:
        for venue, feature, _ in pairs[ring].tolist():
            if count >= 0.5 and not (copied[venue] or found[feature]):
                copied[venue], found[feature], count = True, True, count - 1

    take(pairs["v"] <= _RINGS[0], np.inf)
    for ring, excess in enumerate(_excess(KDTree(places[~found]), KDTree(venues)), start=1):
        take(_RINGS.searchsorted(pairs["v"]) == ring, excess)
    return found


def _excess(features: KDTree, venues: KDTree) -> np.ndarray:
    """In each ring that copies reach, the pairs of a venue and a feature beyond those of true neighbours.

    Neighbours are spaced as the venues are among themselves, and the features among themselves. Beyond the
    next door they are at least as many as if they were scattered at random.
    """

    def within(one: KDTree, other: KDTree, radii: np.ndarray) -> np.ndarray:
        return np.asarray(one.count_neighbors(other, radii) - one.count_neighbors(other, _RINGS[0]))

    radii = np.append(_RINGS, 2 * _RINGS[-1])
    pairs, alike = (
        within(features, venues, radii),
        within(features, features, radii) + within(venues, venues, radii),
    )
    spaced, scattered = (np.diff(law) / max(law[-1] - law[-2], 1) for law in (alike, radii**2))
    shares = np.maximum(spaced, scattered * (radii[:-1] >= _DOOR_TO_DOOR))
    neighbours = np.append(0, shares.cumsum()) * (pairs[-1] - pairs[-2])
    # Pairs of neighbours also double with the radius along a street, and grow fourfold over an area.
    disc, double, fourfold = (within(features, venues, times * _RINGS) for times in (1, 2, 4))
    growth = np.clip((fourfold - double) / np.maximum(double - disc, 1), 2, 3.5)
    too_many = (binom.sf(disc - 1, double, 1 / growth) < _CHANCE) & (disc > _CLEARLY * neighbours[:-1])
    most = np.maximum(neighbours, radii**2 / (radii[-1] ** 2 - radii[-2] ** 2) * (pairs[-1] - pairs[-2]))[:-1]
    too_many |= poisson.sf(disc - 1, 2 * _CLEARLY * most) < _CHANCE
    if not too_many.any():
        return np.empty(0)
    surest = np.argmax((disc - neighbours[:-1]) / np.sqrt(double + 1) * too_many)
    return np.diff(pairs - neighbours)[: (_RINGS[1:] <= 2 * _RINGS[surest]).sum()]


def _sure_kinds(kind: pd.Series, holder: np.ndarray, positive: np.ndarray, city: City) -> list[str]:
    """The kinds whose buildings are nearly all positive, far more often than others of their size."""
    size = pd.qcut(shapely.area(city.shapes), 20, labels=False, duplicates="drop")
    usual = pd.Series(positive).groupby(np.nan_to_num(size)).transform("mean").to_numpy()
    rows = pd.DataFrame({"kind": kind.to_numpy(), "holder": holder}).drop_duplicates()
    rows = rows.assign(hit=positive[rows["holder"]], usual=usual[rows["holder"]])
    found = rows.groupby("kind").agg(hits=("hit", "sum"), n=("hit", "size"), usual=("usual", "mean"))
    missed = 1 - found["hits"] / found["n"]
    unlikely = binom.sf(found["hits"] - 1, found["n"], found["usual"]) * len(found) < _CHANCE
    return list(found.index[(missed <= (1 - found["usual"]) / 10) & unlikely])
