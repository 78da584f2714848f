"""Which footprint holds each venue, and which columns would give that away."""

import re

import numpy as np
import pandas as pd
import shapely
from scipy.stats import binom

# OpenStreetMap's and Overture's keys for what a building is used for, and Geofabrik's `fclass`.
_USE_TAGS = re.compile(
    r"amenity|shop|cuisine|tourism|leisure|office|craft|building|building[:_]use|fclass|subtype|other_tags|"
    r"names?(:.*)?|brand|operator|opening_ho(urs)?|(contact[:_])?(phone|website)|takeaway|outdoor_se(ating)?",
    re.IGNORECASE,
)
_VENUE_WORDS = r"\b(?:restaurant|caf[eé]|fast[_ ]food|food[_ ]court)s?\b"
_CHANCE = 1e-6
_TOO_GOOD_AUC = 0.98


def match_venues(footprints: np.ndarray, venues: np.ndarray, snap: float) -> tuple[np.ndarray, np.ndarray]:
    """For each venue, the nearest footprint within `snap` metres or -1, and how far off it lies.

    Of footprints that are equally near, such as two that overlap, the smallest takes it.
    """
    (venue, footprint), gaps = shapely.STRtree(footprints).query_nearest(
        shapely.points(venues), max_distance=max(snap, 1e-9), return_distance=True
    )
    largest_first = np.argsort(-shapely.area(footprints[footprint]), kind="stable")
    owner, distance = np.full(len(venues), -1), np.full(len(venues), np.nan)
    owner[venue[largest_first]], distance[venue] = footprint[largest_first], gaps
    return owner, distance


def gives_away(column: pd.Series, positive: np.ndarray) -> bool:
    """Whether a column tells of the venue itself: by its name, by its words, or by being too often right."""
    if _USE_TAGS.fullmatch(str(column.name).strip()):
        return True
    if column.dtype.kind == "f":
        if abs(_auc(column, positive) - 0.5) > _TOO_GOOD_AUC - 0.5:
            return True
    elif column.drop_duplicates().str.contains(_VENUE_WORDS, case=False).any():
        return True
    groupings = [column, column.isna(), column.eq(column.mode().iloc[0])]
    return any(_has_sure_value(groups, positive) for groups in groupings)


def _auc(column: pd.Series, positive: np.ndarray) -> float:
    ranks = column.rank(pct=True, na_option="top").to_numpy()
    return float(ranks[positive].mean() - ranks[~positive].mean() + 0.5)


def _has_sure_value(groups: pd.Series, positive: np.ndarray) -> bool:
    """Whether some value has a tenth of the usual share of negatives, and not by chance."""
    found = pd.Series(positive).groupby(groups.to_numpy()).agg(["sum", "size"])
    sure = found[1 - found["sum"] / found["size"] <= (1 - positive.mean()) / 10]
    return bool((binom.sf(sure["sum"] - 1, sure["size"], positive.mean()) * len(found) < _CHANCE).any())
