"""Buildings as the rows of a Dataset: their ids, labels, blocks and attributes."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
import shapely

from urbanlab.core.errors import UserError
from urbanlab.core.wording import counted, listing
from urbanlab.geo.buildings.city import City
from urbanlab.geo.buildings.venues import describes_the_venue, match_venues
from urbanlab.tables.features.transform import MOST_CATEGORIES
from urbanlab.tables.target import Target

_IDENTIFIER = re.compile(r"(.*[_ :@])?id|fid|gid|uid|uuid|objectid|index|fold|split", re.IGNORECASE)
_LEAST_FILLED = 0.01
_MOST_BEYOND_VENUES = 0.25
_LABELS = {"0": 0, "false": 0, "no": 0, "1": 1, "true": 1, "yes": 1}


def named_column(city: City, name: str | None, usual: str) -> str | None:
    """A column that the user names must exist. The usual one may be absent."""
    if name is None:
        return None
    return city.table.find(name) if name == usual else city.table.column(str(name))


def ids_of(city: City, column: str | None) -> np.ndarray:
    if column is None:
        city.notes.append(f"{city.name}: the ids are feature numbers, since no column of ids is named.")
        return city.footprints.index.to_numpy().astype(str).astype(object)
    ids = labels_of(city, column, "Fill it in, or train with data.id=null to number the features.")
    if repeats := int(ids.duplicated().sum()):
        city.notes.append(
            f"{city.name}: ids repeat in {counted(repeats, 'footprint')}: {listing(ids[ids.duplicated()])}."
        )
    return ids.to_numpy(dtype=object)


def labels_of(city: City, column: str, remedy: str) -> pd.Series:
    labels = city.table.labels(column).loc[city.footprints.index]
    if labels.isna().any():
        raise UserError(
            f"{city.name}, column '{labels.name}', feature {labels.isna().idxmax()}: the value is missing. "
            f"{remedy}"
        )
    return labels


def numbers_of(city: City, column: str | None) -> np.ndarray | None:
    found = column and city.table.find(column)
    return city.table.numbers(found).loc[city.footprints.index].to_numpy() if found else None


def target_from_venues(city: City, venues: np.ndarray, name: str, snap: float) -> Target:
    """1 for a footprint that holds a venue, or is the nearest within `snap` metres of one."""
    owner, distance = match_venues(city.shapes, venues, snap)
    if (owner < 0).all():
        if not _in_extent(venues, city.places).any():
            raise city.apart(name, shapely.points(venues))
        raise UserError(
            f"{name}: no venue lies within {snap:g} m of a footprint of {city.name}, so no building is "
            "positive. Check the coordinate systems, or raise data.snap."
        )
    city.notes.append(
        f"{name}: {len(venues):,} venues, of which {(distance == 0).sum():,} lie in a footprint, "
        f"{(distance > 0).sum():,} were snapped to one within {snap:g} m, "
        f"and {(owner < 0).sum():,} are unmatched."
    )
    if (beyond := 1 - _in_extent(city.places, venues).mean()) > _MOST_BEYOND_VENUES:
        city.notes.append(
            f"{beyond:.0%} of the buildings lie beyond the extent of {name}, and count as having no venue. "
            "If venues were not mapped there, the scores are too high: cut the footprints to the mapped area."
        )
    city.venues = venues[owner >= 0], owner[owner >= 0]
    codes = np.isin(np.arange(len(city.shapes)), owner).astype(int)
    return _target(city, "venue", codes)


def _in_extent(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.asarray(((points >= others.min(axis=0)) & (points <= others.max(axis=0))).all(axis=1))


def target_from_column(city: City, column: str) -> Target:
    """From 0 and 1, true and false, yes and no, or counts of venues. An empty cell is unknown."""
    labels = city.table.labels(column).loc[city.footprints.index]
    codes = labels.str.casefold().map(_LABELS).mask(labels.str.fullmatch(r"[1-9]\d*"), 1)
    if len(strange := labels[labels.notna() & codes.isna()]):
        raise UserError(
            f"{city.name}, column '{labels.name}', feature {strange.index[0]}: '{strange.iloc[0]}' "
            "is no label. Give 0 and 1, true and false, yes and no, or a count of venues."
        )
    return _target(city, str(labels.name), codes.fillna(-1).to_numpy(dtype=int))


def _target(city: City, name: str, codes: np.ndarray) -> Target:
    for code, kind in ((1, "positive"), (0, "negative")):
        if code not in codes:
            raise UserError(f"{city.name}: no building is {kind} for '{name}', and a model needs both kinds.")
    target = Target.of_codes(name, codes, ("0", "1"), ordered=False)
    city.notes += target.describe()
    return target


def own_attributes(city: City, taken: Sequence[str]) -> pd.DataFrame:
    """The file's columns that describe a building. A note says why each of the others is left out."""
    frame = city.table.frame.drop(columns=[city.table.column(str(name)) for name in taken])
    frame = frame.loc[city.footprints.index]
    tests = {
        "identifiers": lambda column: _IDENTIFIER.fullmatch(column.name),
        "nearly empty": lambda column: column.notna().mean() < _LEAST_FILLED,
        "giving the label away": describes_the_venue,
        "free text": lambda column: (
            column.dtype.kind != "f"
            and column.name not in city.table.faults
            and column.value_counts(normalize=True).head(MOST_CATEGORIES).sum() < 0.5
        ),
    }
    for reason, applies in tests.items():
        if names := [name for name in frame if applies(frame[name])]:
            frame = frame.drop(columns=names)
            city.notes.append(f"Left out as {reason}: {listing(names)}.")
    return city.table.indicators(frame.columns).loc[city.footprints.index].reset_index(drop=True)


def measured_name(name: str, own: Collection[str]) -> str:
    """A measure whose name one of the user's columns has taken is marked as measured."""
    return f"{name} (measured)" if name in own else name


def joined(own: pd.DataFrame, measured: pd.DataFrame) -> pd.DataFrame:
    return own.join(measured.rename(columns=lambda name: measured_name(name, own.columns)))
