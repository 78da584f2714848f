"""Which footprint holds each venue, and which columns would give that away."""

import re

import numpy as np
import pandas as pd
import shapely
from scipy.stats import binom, mannwhitneyu

# OpenStreetMap's and Overture's keys for what a building is used for, and Geofabrik's `fclass`.
_USE_TAGS = re.compile(
    r"amenity|shop|cuisine|tourism|leisure|office|craft|building|building[:_]use|fclass|subtype|other_tags|"
    r"names?(:.*)?|brand|operator|opening_ho(urs)?|(contact[:_])?(phone|website)|takeaway|outdoor_se(ating)?",
    re.IGNORECASE,
)
_VENUE_WORDS = r"\b(?:restaurant|caf[eé]|fast[_ ]food|food[_ ]court|outdoor_seating)s?(?:$|[^a-z])"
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


def names_a_venue(texts: pd.Series) -> pd.Series:
    return texts.str.contains(_VENUE_WORDS, case=False)


def describes_the_venue(column: pd.Series) -> bool:
    """By its name or by its words. No label is looked at."""
    if _USE_TAGS.fullmatch(str(column.name).strip()):
        return True
    return column.dtype.kind != "f" and bool(names_a_venue(column.drop_duplicates()).any())


def too_often_right(column: pd.Series, positive: np.ndarray, is_height: bool = False) -> bool:
    """Whether a column follows the labels as only a record of the venues themselves would.

    One value of a measurement proves nothing: the wings of a food market share a height, and all hold venues.
    """
    if column.dtype.kind == "f" and _parts_the_classes(column, positive):
        return True
    measured = is_height or (column.dtype.kind == "f" and (column % 1 > 0).any())
    groupings = [column.isna(), column.isin(column.mode()[:1]), *([] if measured else [column])]
    return any(_has_sure_value(groups, positive) for groups in groupings)


def _parts_the_classes(column: pd.Series, positive: np.ndarray) -> bool:
    values = column.fillna(-np.inf).to_numpy()
    test = mannwhitneyu(values[positive], values[~positive], method="asymptotic")
    auc = test.statistic / positive.sum() / (~positive).sum()
    return bool(max(auc, 1 - auc) > _TOO_GOOD_AUC and test.pvalue < _CHANCE)


def _has_sure_value(groups: pd.Series, positive: np.ndarray) -> bool:
    """Whether some value has a tenth of the usual share of negatives, and not by chance."""
    found = pd.Series(positive).groupby(groups.to_numpy()).agg(["sum", "size"])
    sure = found[1 - found["sum"] / found["size"] <= (1 - positive.mean()) / 10]
    return bool((binom.sf(sure["sum"] - 1, sure["size"], positive.mean()) * len(found) < _CHANCE).any())
