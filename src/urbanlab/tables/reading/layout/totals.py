"""Rows that sum up other rows."""

import numpy as np
import pyarrow.compute as pc

from urbanlab.tables.reading.grid import Grid
from urbanlab.tables.reading.text import matches
from urbanlab.tables.reading.values.numbers import read_numbers
from urbanlab.tables.reading.vocabulary import MAYBE_MEAN, MAYBE_TOTAL, REGION, TOTAL

_CHECKED_COLUMNS = 9
_ROUNDING = 2e-3


def find_totals(body: Grid, numeric: np.ndarray, labels: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """The rows that are totals, and the rows named like totals whose numbers say otherwise."""
    sure = _named(body, numeric, labels, TOTAL)
    maybe, means = _named(body, numeric, labels, MAYBE_TOTAL), _named(body, numeric, labels, MAYBE_MEAN)
    regions = _named(body, numeric, labels[:2], REGION)
    maybe |= regions & (2 * regions.sum() < len(body))
    doubtful = maybe.copy()
    texts = [column for column in labels if not numeric[column]]
    doubtful[-1] |= bool(texts) and not body.filled[texts, -1].any()
    means &= means.sum() == 1
    means[1:-3] = False
    if (doubtful | means).any():
        sure |= _borne_out(body, numeric, sure, doubtful, means)
    return sure, maybe & ~sure


def _named(body: Grid, numeric: np.ndarray, labels: list[int], pattern: str) -> np.ndarray:
    """Rows with this word in place of their name. `Total` as the age group of a place does not count."""
    hits = {column: matches(body.columns[column], pattern) for column in labels}
    found = np.zeros(len(body), bool)
    if not any(rows.any() for rows in hits.values()):
        return found
    variety = {
        column: pc.count_distinct(body.columns[column]).as_py() for column in labels if not numeric[column]
    }
    naming = max(variety, key=variety.__getitem__, default=None)
    for column, rows in hits.items():
        if naming is None or numeric[column] or column == naming:
            found |= rows
        else:
            names_too = column in labels[:2] and variety[column] >= 0.9 * variety[naming]
            found |= rows & (names_too | ~body.filled[naming])
    return found


def _borne_out(
    body: Grid, numeric: np.ndarray, sure: np.ndarray, sums: np.ndarray, means: np.ndarray
) -> np.ndarray:
    """Which rows equal, in a third of the columns, the sum of the rows before, after or all around them."""
    readings = [read_numbers(body.columns[column]) for column in np.flatnonzero(numeric)[:_CHECKED_COLUMNS]]
    decimal = "," if any("," in column.marks for column in readings) else "."
    values = np.nan_to_num(
        np.column_stack([column.values(decimal) for column in readings]), posinf=0, neginf=0
    )
    marked = sure | sums | means
    at = np.flatnonzero(marked)
    block = np.cumsum(marked)[~marked]
    counts = np.bincount(block, minlength=len(at) + 1)[:, None]
    blocks = np.column_stack([np.bincount(block, column, len(at) + 1) for column in values[~marked].T])

    def agree(expected: np.ndarray, count: np.ndarray) -> np.ndarray:
        close = np.isclose(values[at], expected, rtol=_ROUNDING, atol=0) & (values[at] != 0) & (count > 1)
        return 3 * close.sum(axis=1) >= len(readings)

    with np.errstate(all="ignore"):
        whole, count = blocks.sum(axis=0), counts.sum()
        is_sum = agree(blocks[:-1], counts[:-1]) | agree(blocks[1:], counts[1:]) | agree(whole, count)
        # In a yearbook, a city of no province can follow a province's cities, as Shanghai does.
        before_next = np.append(at[1:], len(body)) - 1
        is_sum |= agree(blocks[1:] - values[before_next], counts[1:] - 1)
        is_mean = agree(whole / count, count)
    found = np.zeros(len(body), bool)
    found[at] = (sums[at] & is_sum) | (means[at] & is_mean)
    return found
