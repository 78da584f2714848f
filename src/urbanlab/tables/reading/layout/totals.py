"""Rows that sum up other rows."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from urbanlab.tables.reading.grid import Grid
from urbanlab.tables.reading.layout.vocabulary import MAYBE_MEAN, MAYBE_TOTAL, REGION, STATISTIC, TOTAL
from urbanlab.tables.reading.text import flags, matches
from urbanlab.tables.reading.values.numbers import read_numbers

_CHECKED_COLUMNS = 9
_ROUNDING = 2e-3
_MOST_PARTS = 5000
_ANY_WORD = "|".join((TOTAL, MAYBE_TOTAL, MAYBE_MEAN, STATISTIC, REGION))


@dataclass(frozen=True)
class Totals:
    sure: np.ndarray
    by_name_only: np.ndarray
    by_numbers_only: np.ndarray


def find_totals(
    body: Grid, numeric: np.ndarray, labels: list[int], valued: np.ndarray, dressed: bool
) -> Totals:
    """A total needs a name that no place has, or a doubtful name and numbers that bear it out."""
    at, names = _telling_names(body, numeric, labels)

    def named(pattern: str) -> np.ndarray:
        found = np.zeros(len(body), bool)
        if len(at):
            found[at[matches(names, pattern)]] = True
        return found & valued

    sure, maybe, means, regions = map(named, (TOTAL, MAYBE_TOTAL, MAYBE_MEAN, REGION))
    sure &= 3 * sure.sum() <= 2 * valued.sum()
    maybe |= regions & (2 * regions.sum() < valued.sum())
    statistics = named(STATISTIC)
    others = np.flatnonzero(valued & ~(sure | statistics))
    if len(others) > 1:
        sure |= statistics & (statistics.sum() > 1 and statistics.argmax() > others[-1])
        if not dressed and sure.sum() == 1 and _may_be_a_place(body, numeric, int(sure.argmax()), others):
            sure &= ~named("(?i)^total$")
    means &= means.sum() == 1
    means[1:-3] = False
    sums = maybe.copy()
    nameless = np.all(~body.filled[[column for column in labels if not numeric[column]]], axis=0)
    sums[-1] |= np.flatnonzero(nameless).tolist() == [len(body) - 1]

    wholes = np.zeros(len(body), bool)
    if (sums | means).any() or 3 < len(others) < _MOST_PARTS:
        values = _values(body, numeric)
        sure |= _borne_out(values, sure, sums, means) if (sums | means).any() else False
        if len(parts := np.flatnonzero(valued & ~sure)) > 3:
            ends = parts[[0, -1]]
            wholes[ends] = _agree(values[ends], values[parts].sum(axis=0) - values[ends], named=False)
    return Totals(sure, maybe & ~sure & ~wholes, wholes)


def _telling_names(body: Grid, numeric: np.ndarray, labels: list[int]) -> tuple[np.ndarray, pa.Array]:
    """The rows whose name could be a total's, and those names. `Total` as an age group does not count."""
    hits = {column: matches(body.columns[column], _ANY_WORD) for column in labels}
    if any(rows.any() for rows in hits.values()):
        places = ~np.any([matches(body.columns[column], TOTAL) for column in labels], axis=0)
        variety = {
            column: pc.count_distinct(body.columns[column].filter(places)).as_py()
            for column in labels
            if not numeric[column]
        }
        naming = max(variety, key=variety.__getitem__, default=labels[0])
        names = body.columns[naming]
        for column in variety.keys() - {naming}:
            # A second name, such as a code or a translation, varies as much and belongs to this row alone.
            names_too = column in labels[:2] and variety[column] >= 0.9 * variety[naming]
            shared = flags(pc.is_in(names, names.filter(~hits[column])))
            hits[column] &= (names_too & ~shared) | ~body.filled[naming]
    at = np.concatenate([np.flatnonzero(rows) for rows in hits.values()])
    return at, pa.concat_arrays([body.columns[column].filter(rows) for column, rows in hits.items()])


def _may_be_a_place(body: Grid, numeric: np.ndarray, row: int, others: np.ndarray) -> bool:
    """A total stands first or last or exceeds every place, and never lies below all of its parts."""
    values = _values(body, numeric)
    below = (values[row] > 0) & (values[row] < values[others].min(axis=0))
    above = values[row] > values[others].max(axis=0)
    return bool((others[0] < row < others[-1] and above.mean() <= 0.5) or below.mean() > 0.5)


def _values(body: Grid, numeric: np.ndarray) -> np.ndarray:
    """The first number columns, by row, with 0 for what is missing or too large to add."""
    columns = [body.columns[column] for column in np.flatnonzero(numeric)[:_CHECKED_COLUMNS]]
    readings = read_numbers(pa.concat_arrays(columns))
    values = readings.values("," if "," in readings.marks else ".").reshape(-1, len(body)).T
    return np.where(np.abs(values) < 1e200, values, 0)


def _agree(values: np.ndarray, expected: np.ndarray, named: bool = True) -> np.ndarray:
    """Which rows are as expected in a third of the columns: in two of them, or in one long and exact value.

    Without a name that suggests a total, both are needed, as small counts add up by chance.
    """
    close = np.isclose(values, expected, rtol=_ROUNDING, atol=0) & (values != 0)
    telling = (np.abs(values) >= 100) | (values != values.round(1))
    exact = (np.isclose(values, expected, rtol=_ROUNDING / 20, atol=0) & telling).any(axis=1)
    count, columns = close.sum(axis=1), values.shape[1]
    twice = count >= min(2, columns)
    return (3 * count >= columns) & (exact | twice if named else exact & twice)


def _borne_out(values: np.ndarray, sure: np.ndarray, sums: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Which rows equal the sum of the rows before, after or all around them, or the mean of all."""
    marked = sure | sums | means
    at = np.flatnonzero(marked)
    block = np.cumsum(marked)[~marked]
    counts = np.bincount(block, minlength=len(at) + 1)
    blocks = np.column_stack([np.bincount(block, column, len(at) + 1) for column in values[~marked].T])

    def agree(expected: np.ndarray, count: np.ndarray) -> np.ndarray:
        return _agree(values[at], expected) & (count > 1)

    whole, count = blocks.sum(axis=0), counts.sum()
    is_sum = agree(blocks[:-1], counts[:-1]) | agree(blocks[1:], counts[1:]) | agree(whole, count)
    # In a yearbook, a city of no province can follow a province's cities, as Shanghai does.
    is_sum |= agree(blocks[1:] - values[np.append(at[1:], len(values)) - 1], counts[1:] - 1)
    found = np.zeros(len(values), bool)
    found[at] = (sums[at] & is_sum) | (means[at] & agree(whole / max(count, 1), count))
    return found
