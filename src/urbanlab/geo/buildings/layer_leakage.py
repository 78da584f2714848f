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

_RADII = np.array([0.25, 0.5, 1, 2, 3, 4, 6, 8, 12, 16])  # metres that two records of one venue may lie apart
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
    gone = copies | kind.isin(whole).to_numpy()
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
    """Each venue's nearest feature, within the radius at which such pairs are too many to be neighbours.

    Neighbours along a street fill the ring from r to 2r at least as well as the disc within r.
    """
    found = np.zeros(len(places), bool)
    if not len(places) or not len(venues):
        return found
    tree = KDTree(places)
    disc, both = (tree.count_neighbors(KDTree(venues), radii) for radii in (_RADII, 2 * _RADII))
    excess = np.where(binom.sf(disc - 1, both, 0.5) < 10 * _CHANCE, 2 * disc - both, 0)
    # The least radius that holds nearly all of them, so that true neighbours stay.
    radius = _RADII[np.argmax(excess >= 0.98 * excess.max())] * 2 if excess.any() else 0.0
    gaps, nearest = tree.query(venues)
    found[nearest[gaps <= radius]] = True
    return found | (KDTree(venues).query(places)[0] < 0.05)


def _sure_kinds(kind: pd.Series, holder: np.ndarray, positive: np.ndarray, city: City) -> list[str]:
    """The kinds whose buildings are nearly all positive, far more often than others of their size."""
    size = pd.qcut(shapely.area(city.shapes), 20, labels=False, duplicates="drop")
    usual = pd.Series(positive).groupby(np.nan_to_num(size)).transform("mean").to_numpy()
    rows = pd.DataFrame({"kind": kind.to_numpy(), "holder": holder}).drop_duplicates()
    rows = rows.assign(hit=positive[rows["holder"]], usual=usual[rows["holder"]])
    found = rows.groupby("kind").agg(hits=("hit", "sum"), n=("hit", "size"), usual=("usual", "mean"))
    missed = 1 - found["hits"] / found["n"]
    unlikely = binom.sf(found["hits"] - 1, found["n"], found["usual"]) * len(found) < _CHANCE
    return list(found.index[(missed <= (1 - found["usual"]) / 5) & unlikely])
