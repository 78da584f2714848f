"""Features of a layer that are the target under another name."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import shapely
from scipy.spatial import KDTree
from scipy.stats import binom

from urbanlab.core.wording import listing
from urbanlab.geo.buildings.city import City
from urbanlab.geo.buildings.overlays import Overlay
from urbanlab.geo.buildings.venues import match_venues

_RADII = (0.25, 0.5, 1, 2, 3, 4, 6, 8, 12, 16)  # metres that two records of one venue may lie apart
_SAME_SPOT = 0.025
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
    """Each venue's nearest feature, at the radii where such pairs are too many to be neighbours."""
    found = np.zeros(len(places), bool)
    for radius in (_SAME_SPOT, *_RADII):
        rest = np.flatnonzero(~found)
        if len(rest) and len(venues) and (radius == _SAME_SPOT or _too_many(places[rest], venues, radius)):
            gaps, nearest = KDTree(places[rest]).query(venues)
            # One venue for each feature. Another that shares it looks again at the next radius.
            close = np.flatnonzero(gaps <= 1.5 * radius)
            taken, first = np.unique(nearest[close], return_index=True)
            found[rest[taken]], venues = True, np.delete(venues, close[first], axis=0)
    return found


def _too_many(places: np.ndarray, venues: np.ndarray, radius: float) -> bool:
    """Pairs of true neighbours grow with the radius along a street, and with its square over an area.

    The rings from r to 2r and from 2r to 4r tell which, and so how many to expect within r.
    """
    disc, double, fourfold = KDTree(places).count_neighbors(KDTree(venues), radius * np.array([1, 2, 4]))
    growth = np.clip((fourfold - double) / max(double - disc, 1), 2, 3.5)
    return bool(binom.sf(disc - 1, double, 1 / growth) < _CHANCE)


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
