"""The values of map tags, read in one way whatever the file's format."""

import re

import numpy as np
import pandas as pd

FOOT = 0.3048
IDENTIFIER = re.compile(r"(.*[_ :@])?id|fid|gid|uid|uuid|objectid|index|fold|split", re.IGNORECASE)
_HEIGHTS = re.compile(r"((building|roof|min|max|est)[:_ ])?height", re.IGNORECASE)
_LEVELS = re.compile(r"((building|roof|min|num)[:_ ])?(levels?|floors|storeys|stories)", re.IGNORECASE)
_AMOUNT = (
    r"^\s*(?:~|ca?\.?)?\s*(-?\d+(?:[.,]\d+)?)\s*('|′|ft|feet|foot)?\.?\s*(?:(\d+(?:\.\d+)?)\s*(?:\"|″|in))?"
)
# The columns that tell features apart: ours, then OpenStreetMap's, Geofabrik's and Overture's.
_KINDS = ("kind", "amenity", "shop", "highway", "fclass", "class", "category", "type", "landuse")
_MINOR_ROADS = dict.fromkeys(("residential", "unclassified", "living_street", "road"), "minor")


def with_amounts(frame: pd.DataFrame, height: str | None) -> pd.DataFrame:
    """Heights in metres and counts of levels as numbers. `height` names one more column of heights."""
    found = {}
    for name, column in frame.items():
        key = str(name).strip()
        if _HEIGHTS.fullmatch(key) or _LEVELS.fullmatch(key) or key.casefold() == str(height).casefold():
            numbers = amounts(column)
            # A column such as low, mid and high is one of categories.
            if column.dtype.kind in "iuf" or 2 * numbers.count() >= column.replace("", None).count():
                found[name] = numbers.where(numbers >= 0)
    frame = frame.copy()
    for name, numbers in found.items():
        frame[name] = numbers
    return frame


def amounts(column: pd.Series) -> pd.Series:
    """The number that each value starts with, as in `12,5 m` or `2;3`. `98 ft` and `12'6"` become metres."""
    if column.dtype.kind in "iuf":
        return column.astype(float)
    codes, texts = pd.factorize(column.astype("str"))
    parts = pd.Series(texts, dtype="str").str.extract(_AMOUNT, flags=re.IGNORECASE)
    number, inches = (pd.to_numeric(parts[n].str.replace(",", ".")).astype(float) for n in (0, 2))
    metres = number.where(parts[1].isna(), (number + inches.fillna(0) / 12) * FOOT)
    return pd.Series(np.append(metres, np.nan)[codes], column.index)


def column_named(frame: pd.DataFrame, name: str) -> str | None:
    return next((own for own in frame if str(own).strip().casefold() == name.strip().casefold()), None)


def as_kinds(column: pd.Series) -> pd.Series:
    """In one spelling: `Fast Food` is `fast_food`, and the code 3.0 is `3`."""
    text = column.astype("str").str.normalize("NFKC").str.strip().str.removesuffix(".").str.casefold()
    text = text.str.replace(r"[\s-]+", "_", regex=True)
    return text.str.replace(r"^(\d+)\.0$", r"\1", regex=True).replace("", None)


def kinds_of(frame: pd.DataFrame) -> pd.Series:
    """Each feature's kind, from the first of the usual columns that has one for it."""
    kinds = pd.Series(None, frame.index, "str")
    for column in filter(None, (column_named(frame, name) for name in _KINDS)):
        kinds = kinds.fillna(as_kinds(frame[column]))
    return kinds


def road_classes(kinds: pd.Series) -> pd.Series:
    """OpenStreetMap's roads in the classes that vector tiles have, so that a model reads both."""
    return kinds.str.removesuffix("_link").replace(_MINOR_ROADS)
