"""Names alone on their row: headings, or places with no data."""

import numpy as np
import pyarrow as pa

from urbanlab.tables.reading.grid import Grid
from urbanlab.tables.reading.layout.vocabulary import GROUP, PLACE, REGION, year_in
from urbanlab.tables.reading.text import matches, tidy_text
from urbanlab.tables.reading.values.numbers import read_numbers

_CAPITALS = "^[^a-z]*[A-Z]{4}[^a-z]*$"
_ONLY_A_GROUP = rf"{REGION}|^(?:(?:{GROUP})[ -]?)+\w?$|^[(（]?[一二三四五六七八九十]+[)）、]?$"
_DASHES = "^[-–—―－.…·]+$"


def find_headings(
    body: Grid, numeric: np.ndarray, lone: np.ndarray, valued: np.ndarray, dressed: bool, yearbook: bool
) -> np.ndarray:
    """A heading needs some sign that it is one. A `yearbook` has a header of several rows."""
    data = np.flatnonzero(valued)
    rows = np.flatnonzero(lone[: data.max(initial=0)])
    headings = np.zeros(len(body), bool)
    if not len(rows):
        return headings
    names = list(map(body.first_cell, rows.tolist()))
    texts, columns = tidy_text(pa.array(names)), body.filled[:, rows].argmax(axis=0)
    first = body.filled.any(axis=1).argmax()
    places = tidy_text(body.columns[first].take(data))
    # Headings divide the whole table, so the first comes before any data but a yearbook's whole country.
    from_top = np.searchsorted(data, rows[0]) <= (yearbook and len(rows) > 1)

    regions = matches(texts, REGION) & (matches(places, REGION).mean() < 0.1)
    if not (dressed or regions.sum() > 1):
        # Alone in a clean table, a province may be a place, and Eastern is a district of Hong Kong.
        regions &= matches(texts, "(?i)部|地区|region|[:：]") | (from_top & ~matches(texts, "^[A-Za-z]+$"))
    merged = [(body.rows[row], column) in body.spans for row, column in zip(rows, columns, strict=True)]
    among_codes = read_numbers(texts).is_word & numeric[columns] & (columns == first)
    sure = regions | among_codes | np.array(merged) | np.array([bool(year_in(name)) for name in names])

    likely = sure | (matches(texts, GROUP) & (matches(places, GROUP).mean() < 0.5))
    likely |= matches(texts, _CAPITALS) & ~matches(places, _CAPITALS).any()
    if from_top and (yearbook or len(rows) > 1) and (dressed or likely.mean() > 0.5):
        # Where most headings show what they are, a name that does not is a place.
        # So it is beside a single column of numbers, where one missing value leaves a name alone.
        sure |= (
            likely if sure.mean() > 0.5 or numeric[first + 1 :].sum() < 2 else ~matches(texts, PLACE)
        ) & ~numeric[columns]
    headings[rows] = sure
    return headings


def named_groups(body: Grid, numeric: np.ndarray, label: int, valueless: np.ndarray) -> np.ndarray:
    """Rows such as `East, -, -` or `东部, East`. Places look alike, so the whole name must be a group's."""
    named = matches(tidy_text(body.columns[label]), _ONLY_A_GROUP)
    rows = np.flatnonzero(named & valueless & (10 * (named & ~valueless).sum() < len(body)))
    for column in np.flatnonzero(numeric[label + 1 :]) + label + 1:
        rows = rows[~body.filled[column, rows] | matches(body.columns[column].take(rows), _DASHES)]
    return np.isin(np.arange(len(body)), rows)
